//! Selectors beside the single best and virtual best solver.

use itertools::Itertools;

use crate::page::Exhibit;
use crate::plot::{Axis, Bars, Curve, PALETTE, Scale, WIDE, curves};
use crate::survey::{Survey, mean};
use crate::table::{Cell, Table};

/// With no selector to show, this many solvers get a colour.
const HIGHLIGHTED_SOLVERS: usize = 4;
/// Beside selectors, the legend names the solvers only if they are this few.
const NAMED_SOLVERS: usize = 3;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let mut exhibits = distributions(survey);
    if !survey.selectors.is_empty() {
        exhibits.splice(..0, [scores(survey)].into_iter().chain(gaps(survey)));
    }
    exhibits
}

fn scores(survey: &Survey) -> Exhibit {
    let outcomes = &survey.selectors;
    let first = &outcomes[0].losses;
    let unknown = (f64::NAN, f64::NAN);
    let selectors = outcomes.iter().map(|e| (e.name, &e.losses.selector, e.interval.unwrap_or(unknown)));
    let rows = [("Virtual best", &first.virtual_best, unknown)].into_iter().chain(selectors);
    let rows = rows.chain([("Single best", &first.single_best, unknown)]).collect_vec();
    let (sbs, vbs) = (mean(&first.single_best), mean(&first.virtual_best));
    let table = Table::default()
        .with("Selector", rows.iter().map(|row| row.0))
        .with(&survey.measure(), Cell::numbers(rows.iter().map(|row| survey.value(mean(row.1)))))
        .with_if(survey.is_runtime(), "Solved", rows.iter().map(|row| survey.solved(row.1)))
        .with("Gap closed", rows.iter().map(|row| Cell::share((sbs - mean(row.1)) / (sbs - vbs))))
        .with("95% interval from", rows.iter().map(|row| Cell::share(row.2.0)))
        .with("to", rows.iter().map(|row| Cell::share(row.2.1)));
    let caption = "Cross-validated. The single best solver is chosen on each fold's training instances; neither it nor \
        the virtual best pays for features. Intervals come from a paired bootstrap over instances.";
    Exhibit::table("selectors", "Scores", caption, table)
}

fn gaps(survey: &Survey) -> Option<Exhibit> {
    let outcomes = &survey.selectors;
    let gaps: Option<Vec<_>> =
        outcomes.iter().map(|e| Some((e.name, 100.0 * e.scores.gap_closed?))).collect();
    let whiskers: Option<Vec<_>> =
        outcomes.iter().map(|e| e.interval.map(|(low, high)| (100.0 * low, 100.0 * high))).collect();
    let bars = Bars {
        whiskers: whiskers?,
        reach: 100.0,
        ..Bars::plain(WIDE, "Gap closed (%)", PALETTE[5], gaps?.into_iter())
    };
    let caption = "0% is the single best solver and 100% the virtual best. Whiskers are 95% intervals.";
    (outcomes.len() > 1).then(|| Exhibit::plot("gap-closed", "Gap closed", caption, bars.draw()))
}

/// Every line to be drawn, with the losses behind it.
fn lines(survey: &Survey) -> Vec<(Curve, Vec<f64>)> {
    let (outcomes, best) = (&survey.selectors, survey.ranking[0]);
    let mut lines = vec![(Curve::baseline("Virtual best", 0), survey.virtual_best.clone())];
    let selectors =
        outcomes.iter().zip(0..).map(|(e, i)| (Curve::highlighted(e.name, i), e.losses.selector.clone()));
    lines.extend(selectors);
    let single_best = match outcomes.first() {
        Some(leading) => (Curve::baseline("Single best", 1), leading.losses.single_best.clone()),
        None => (Curve::baseline(&format!("Single best: {}", survey.solver(best)), 1), survey.losses(best)),
    };
    let is_drawn = |&&solver: &&usize| solver == best && single_best.1 == survey.losses(best);
    let others = survey.ranking.iter().skip_while(is_drawn).enumerate().map(|(index, &solver)| {
        let curve = match outcomes.is_empty() && index < HIGHLIGHTED_SOLVERS {
            true => Curve::highlighted(survey.solver(solver), index),
            false if survey.ranking.len() <= NAMED_SOLVERS => Curve::beside(survey.solver(solver), index),
            false => Curve::background(survey.solver(solver), "Other solvers"),
        };
        (curve, survey.losses(solver))
    });
    let others = others.collect_vec();
    lines.into_iter().chain([single_best]).chain(others).collect()
}

/// The cactus plot and the ECDF: of runtimes, or of the distance from the best value on each instance.
fn distributions(survey: &Survey) -> Vec<Exhibit> {
    let (count, objective) = (survey.data.len(), survey.data.objective);
    let ascending = |losses: Vec<f64>| {
        let values = losses.into_iter().zip(&survey.virtual_best).filter(|(loss, _)| objective.solves(*loss));
        let values = values.map(|(loss, best)| if survey.is_runtime() { loss } else { loss - best });
        values.sorted_by(f64::total_cmp).collect_vec()
    };
    let (mut lines, values): (Vec<_>, Vec<_>) =
        lines(survey).into_iter().map(|(curve, losses)| (curve, ascending(losses))).unzip();
    let all = || values.iter().flatten().copied();
    let most = objective.cutoff().unwrap_or_else(|| all().fold(0.0, f64::max));
    let linear = Scale::linear([0.0, most]);
    let (quantity, reached, spread) = match survey.is_runtime() {
        true => ("Time per instance (s)".into(), "Instances solved", Scale::logarithmic(all(), most)),
        false => {
            (format!("Distance from the best {}", survey.measure()), "Instances within that distance", linear)
        }
    };

    for (line, values) in lines.iter_mut().zip(&values) {
        line.points =
            [(0.0, 0.0)].into_iter().chain(values.iter().zip(1..).map(|(&y, x)| (f64::from(x), y))).collect();
    }
    // The part in which all lines lie on the axis would only take room.
    let flat = values.iter().map(|values| values.partition_point(|&value| value < most / 100.0)).min();
    let cactus = curves(
        &Axis::counting(reached, flat.unwrap_or(0) * 9 / 10, values[0].len()),
        &Axis::new(&quantity, linear),
        &lines,
    );

    let share = |solved: usize| 100.0 * solved as f64 / count as f64;
    for (line, values) in lines.iter_mut().zip(&values) {
        let steps =
            values.iter().enumerate().flat_map(|(below, &x)| [(x, share(below)), (x, share(below + 1))]);
        line.points = steps.chain([(spread.ends().1, share(values.len()))]).collect();
    }
    let percentages = Axis::new(format!("{reached} (%)"), Scale::linear([0.0, 100.0]));
    let ecdf = curves(&Axis::new(quantity, spread), &percentages, &lines);

    let (limit, detail) = match survey.is_runtime() {
        true => {
            ("are solved within a given time each", " The logarithmic axis shows what easy instances pay.")
        }
        false => ("come within a given distance of their best value", ""),
    };
    let cactus_caption =
        format!("How many instances {limit}. Further right is better. Point at a line for its name.");
    let ecdf_caption = format!("The share of all instances that {limit}. Higher is better.{detail}");
    vec![
        Exhibit::plot("cactus", "Cactus plot", cactus_caption, cactus),
        Exhibit::plot("ecdf", "Empirical distribution", ecdf_caption, ecdf),
    ]
}
