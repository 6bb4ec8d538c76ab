//! Solvers two at a time: scatter plots and correlation.

use itertools::Itertools;
use ndarray::Axis;

use crate::analysis::{rank_correlations, similar_together};
use crate::page::{Content, Exhibit, Series};
use crate::plot::{Scale, Scatter, heat_map};
use crate::survey::Survey;

/// More solvers than this make a matrix that no one can read.
const MOST_CORRELATED: usize = 80;
/// The most values that the page holds for the reader's own choice of a pair.
const MOST_EMBEDDED: usize = 250_000;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    if survey.ranking.len() < 2 {
        return Vec::new();
    }
    scatter_plots(survey).into_iter().chain([correlation(survey)]).collect()
}

fn scatter_plots(survey: &Survey) -> Vec<Exhibit> {
    let (objective, losses) = (survey.data.objective, &survey.data.loss);
    let scatter = match objective.cutoff() {
        Some(cutoff) => Scatter {
            scale: Scale::logarithmic(losses.iter().copied(), cutoff),
            unit: "s".into(),
            has_failures: true,
        },
        None => {
            let scale = Scale::linear(losses.iter().map(|&loss| survey.value(loss)));
            Scatter { scale, unit: survey.measure(), has_failures: false }
        }
    };
    let shown = |losses: &[f64]| {
        let value = |&loss: &f64| if objective.solves(loss) { survey.value(loss) } else { f64::INFINITY };
        losses.iter().map(value).collect_vec()
    };
    let solver = |solver: usize| (survey.solver(solver), shown(&survey.losses(solver)));
    let draw = |x: &(&str, Vec<f64>), y: &(&str, Vec<f64>)| scatter.draw((x.0, &x.1), (y.0, &y.1));
    let side = if survey.value(1.0) > 0.0 { "Below" } else { "Above" };
    let caption = |who: &str| format!("Each dot is an instance. {side} the diagonal, {who} is better.");

    let mut exhibits = Vec::new();
    let perfect = ("Virtual best", shown(&survey.virtual_best));
    let selectors = survey.selectors.iter().map(|e| (e.name, shown(&e.losses.selector))).collect_vec();
    if let Some(leading) = survey.selectors.first() {
        let plot = draw(&("Single best", shown(&leading.losses.single_best)), &selectors[0]);
        exhibits.push(Exhibit::plot(
            "scatter-single-best",
            "Selector and single best",
            caption("the selector"),
            plot,
        ));
        let caption = "The distance from the diagonal is what the selector still loses on an instance.";
        let plot = draw(&perfect, &selectors[0]);
        exhibits.push(Exhibit::plot("scatter-virtual-best", "Selector and virtual best", caption, plot));
    }
    let best = survey.ranking[0];
    let together = |other: usize| losses.rows().into_iter().map(|row| row[best].min(row[other])).sum::<f64>();
    let partner = survey.ranking[1..].iter().copied().min_by(|&a, &b| together(a).total_cmp(&together(b)));
    let partner = partner.unwrap_or(best);
    let plot = draw(&solver(best), &solver(partner));
    let title = "The best solver and its best complement";
    exhibits.push(Exhibit::plot("scatter-complement", title, caption("the complement"), plot));

    let solvers =
        survey.ranking.iter().take((MOST_EMBEDDED / survey.data.len()).max(2)).map(|&index| solver(index));
    let mut choices = solvers.chain(selectors).chain([perfect]).collect_vec();
    if partner == survey.ranking[1] {
        // The first two choices are drawn, and that pair has its plot already.
        choices[1..].rotate_left(1);
    }
    let series = choices.iter().map(|(name, values)| Series {
        name: name.to_string(),
        label: scatter.label(name),
        offsets: scatter.offsets(values).iter().join(" "),
    });
    let content = Content::Pairs(draw(&choices[0], &choices[1]), series.collect());
    let caption = "Choose the two below the plot.";
    exhibits.push(Exhibit::new("scatter-pair", "Any pair", caption, content));
    exhibits.into_iter().map(Exhibit::half).collect()
}

fn correlation(survey: &Survey) -> Exhibit {
    let solvers = survey.by_shapley_value().into_iter().take(MOST_CORRELATED).collect_vec();
    let matrix = rank_correlations(survey.data.loss.select(Axis(1), &solvers).view());
    let order = similar_together(&matrix);
    let names = order.iter().map(|&index| survey.solver(solvers[index])).collect_vec();
    let mut caption =
        "Spearman's rank correlation over instances, with similar solvers side by side. Solvers in one \
        dark block find the same instances hard; a portfolio gains from different blocks."
            .to_string();
    if solvers.len() < survey.ranking.len() {
        caption += &format!(" Shown are the {MOST_CORRELATED} with the highest Shapley values.");
    }
    let plot = heat_map(&names, &matrix.select(Axis(0), &order).select(Axis(1), &order));
    Exhibit::plot("correlation", "Solver correlation", caption, plot)
}
