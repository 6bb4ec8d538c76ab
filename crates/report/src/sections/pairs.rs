//! Solvers and selectors two at a time: scatter plots and correlation.

use itertools::Itertools;
use ndarray::Axis;
use solvefolio_scenario::{Observed, Plan};

use super::instances::{InstanceTable, Results};
use crate::analysis::{rank_correlations, similar_together};
use crate::format::counted;
use crate::label::Label;
use crate::page::{Choice, Exhibit, ExhibitContent, Menus};
use crate::plot::{Plot, Scatter, ScatterSide, Series, heat_map};
use crate::reading::ValueReading;
use crate::survey::{Evaluated, Survey, Together, descending};

/// More solvers than this make a matrix that no one can read.
const MOST_CORRELATED: usize = 80;

pub fn exhibits(survey: &Survey, table: &InstanceTable) -> Vec<Exhibit> {
    if survey.ranking.len() < 2 {
        return Vec::new();
    }
    let pairs =
        SolverPairs { survey, table, scatter: Scatter { scale: table.scale, failure: failure(survey) } };
    let mut exhibits = survey.evaluated.map(|evaluated| pairs.of_selector(evaluated)).unwrap_or_default();
    let partner = complement(survey);
    exhibits.extend([pairs.of_complement(partner), pairs.of_any(partner)]);
    exhibits.extend(survey.together.as_ref().map(|together| correlation(survey, together)));
    exhibits
}

/// What the dots beyond the axes are called, if there can be any.
fn failure(survey: &Survey) -> Option<&'static str> {
    let runs = survey.data.runs();
    let is_repeated = runs.most_repetitions() > 1;
    match survey.terms.is_runtime() {
        true => Some(if is_repeated { "unsolved in some repetition" } else { "unsolved" }),
        false if runs.iter().any(|run| matches!(run, Observed::Failed(_))) => {
            Some(if is_repeated { "failed in some repetition" } else { "failed" })
        }
        false => None,
    }
}

/// The solver that is known to do best together with the best one.
fn complement(survey: &Survey) -> usize {
    let mut totals = vec![0.0; survey.solvers.len()];
    for row in survey.data.loss.rows() {
        let best = row[survey.ranking[0]];
        totals.iter_mut().zip(row).for_each(|(total, &loss)| *total += best.min(loss));
    }
    let others = survey.ranking[1..].iter().copied();
    others.min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0)
}

/// Makes the scatter plots of one scenario.
struct SolverPairs<'a> {
    survey: &'a Survey<'a>,
    table: &'a InstanceTable,
    scatter: Scatter,
}

impl SolverPairs<'_> {
    fn axis_label(&self, label: &Label) -> String {
        format!("{} ({})", label.short, Label::from(self.survey.terms.unit()).short)
    }

    fn side(&self, label: &Label, series: Series, readings: &[ValueReading]) -> ScatterSide {
        ScatterSide {
            label: self.axis_label(label),
            series,
            values: readings.iter().map(ValueReading::place).collect(),
        }
    }

    fn solver(&self, solver: usize) -> ScatterSide {
        let readings = self.survey.readings(std::iter::repeat(&Plan::only(solver)));
        self.side(&self.survey.solvers[solver].label, Series::Solver(solver), &readings)
    }

    fn column(&self, results: &Results) -> ScatterSide {
        self.side(&results.label, Series::Column(results.column), &results.readings)
    }

    fn plot(&self, x: &ScatterSide, y: &ScatterSide) -> Plot {
        Plot::half(|width| self.scatter.draw(x, y, width))
    }

    /// `winner` is what the upright axis shows.
    fn caption(&self, winner: &str) -> String {
        let side = if self.survey.terms.is_maximised() { "Above" } else { "Below" };
        format!("Each dot is an instance; click it for its runs. {side} the diagonal, {winner} is better.")
    }

    fn exhibit(
        &self,
        id: &'static str,
        title: &'static str,
        caption: String,
        sides: [ScatterSide; 2],
    ) -> Exhibit {
        let [x, y] = &sides;
        let open = x.values.iter().zip(&y.values).filter(|(x, y)| x.is_nan() || y.is_nan()).count();
        let left_out = match open {
            0 => String::new(),
            _ => format!(" Left out for a missing or capped run: {}.", counted(open, "instance")),
        };
        Exhibit::plot(id, title, caption + &left_out, self.plot(x, y))
    }

    fn of_selector(&self, evaluated: Evaluated) -> Vec<Exhibit> {
        let [leading, .., single_best, virtual_best] = &self.table.results[..] else { return Vec::new() };
        let seed = if evaluated.seeds() > 1 { " Shown is the first seed." } else { "" };
        let gain = self.caption("the selector") + seed;
        let loss = format!(
            "The distance from the diagonal is what the selector still loses.{}",
            self.beyond(evaluated)
        );
        let [against_single, against_virtual] =
            [single_best, virtual_best].map(|x| [self.column(x), self.column(leading)]);
        vec![
            self.exhibit("scatter-single-best", "Selector and single best", gain, against_single),
            self.exhibit("scatter-virtual-best", "Selector and virtual best", loss, against_virtual),
        ]
    }

    /// Why the selector is better than the virtual best on some instances, if it is.
    fn beyond(&self, evaluated: Evaluated) -> String {
        let losses = &evaluated.leading().0.evaluations[0].losses;
        let rows = (0..self.survey.data.len()).filter(|&row| losses.selector[row] < losses.virtual_best[row]);
        let (presolved, lucky): (Vec<_>, Vec<_>) =
            rows.partition(|&row| self.survey.data.instances.presolved.row(row).iter().any(|&is| is));
        let mut sentences = String::new();
        if !presolved.is_empty() {
            sentences += &format!(
                " It beats every solver on {} that computing features already solves (presolving).",
                counted(presolved.len(), "instance")
            );
        }
        if !lucky.is_empty() {
            sentences += &format!(
                " On {}, its solvers together beat any one of them, since each does well in other repetitions.",
                counted(lucky.len(), "instance")
            );
        }
        sentences
    }

    fn of_complement(&self, partner: usize) -> Exhibit {
        let sides = [self.survey.ranking[0], partner].map(|solver| self.solver(solver));
        self.exhibit(
            "scatter-complement",
            "The best solver and its best complement",
            self.caption("the complement"),
            sides,
        )
    }

    fn of_any(&self, partner: usize) -> Exhibit {
        let survey = self.survey;
        let columns =
            self.table.results.iter().map(|results| (&results.label, Series::Column(results.column)));
        let solvers =
            survey.solvers.iter().enumerate().map(|(index, solver)| (&solver.label, Series::Solver(index)));
        let solvers = solvers.sorted_by_key(|(label, _)| label.full.to_lowercase());
        let choices = columns.chain(solvers).map(|(label, series)| Choice {
            name: label.full.clone(),
            label: self.axis_label(label),
            series,
        });
        // The best solver and its complement have their plot already.
        let other = survey.ranking[1..].iter().copied().find(|&solver| solver != partner).unwrap_or(partner);
        let [x, y] = [survey.ranking[0], other].map(|solver| self.solver(solver));
        let menus = Menus { choices: choices.collect(), x: x.series, y: y.series };
        let open =
            if survey.is_complete() { "" } else { " An instance has no dot if a result is not known." };
        Exhibit {
            id: "scatter-pair",
            title: "Any pair",
            caption: format!("Choose the two below the plot.{open}"),
            content: ExhibitContent::Pair(self.plot(&x, &y), menus),
        }
    }
}

fn correlation(survey: &Survey, together: &Together) -> Exhibit {
    let mut solvers = descending(together.contributions.iter().map(|contribution| contribution.shapley));
    solvers.truncate(MOST_CORRELATED);
    let matrix = rank_correlations(together.loss.select(Axis(1), &solvers).view());
    let order = similar_together(&matrix);
    let names = order.iter().map(|&index| &survey.solvers[solvers[index]].label).collect_vec();
    let mut caption =
        "Spearman's rank correlation over instances, with similar solvers side by side. Solvers in one \
        blue block find the same instances hard; a portfolio gains from different blocks."
            .to_string();
    if solvers.len() < survey.ranking.len() {
        caption += &format!(" Shown are the {MOST_CORRELATED} with the highest Shapley values.");
    }
    let plot = heat_map(&names, &matrix.select(Axis(0), &order).select(Axis(1), &order));
    Exhibit::plot("correlation", "Solver correlation", caption + &survey.scope(), Plot::rigid(plot))
}
