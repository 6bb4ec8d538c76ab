//! One table of the scores of all selectors on all scenarios.

use itertools::Itertools;
use solvefolio_scenario::Scores;
use solvefolio_select::experiment::{BaselineKind, Comparison, Findings};

use crate::format::{capitalised, rounded};
use crate::table::{ShownCell, Table};
use crate::terms::Terms;

const MEAN: &str = "Mean gap closed";

/// The scores of `comparison` with their spread over seeds and the best in bold, as LaTeX that fits the width of a
/// page and needs `booktabs`. Selectors are columns, or rows where that keeps the table in fewer parts.
pub fn comparison_latex(comparison: &Comparison) -> String {
    let table = scoreboard(comparison);
    let turned = table.transposed("Selector");
    if turned.latex_blocks().len() < table.latex_blocks().len() { turned.latex() } else { table.latex() }
}

/// A row for each scenario, and a column for each baseline and selector.
pub fn scoreboard(comparison: &Comparison) -> Table {
    let scenarios = &comparison.scenarios;
    let baselines = scenarios.iter().flat_map(|findings| &findings.setup.baselines);
    let (limits, rivals): (Vec<_>, Vec<_>) = baselines
        .unique_by(|baseline| &baseline.name)
        .partition(|baseline| baseline.kind == BaselineKind::VirtualBest);
    let columns = itertools::chain!(
        rivals.iter().map(|baseline| Heading::Baseline(&baseline.name)),
        selector_names(comparison).into_iter().map(Heading::Selector),
        limits.iter().map(|baseline| Heading::Baseline(&baseline.name)),
    );

    let has_summary = scenarios.len() > 1 && !comparison.mean.is_empty();
    let names = scenarios.iter().map(scenario_name).chain(has_summary.then(|| MEAN.into()));
    let mut table = Table { has_summary, ..Table::default() }.with("Scenario", names);
    for heading in columns {
        let cells = scenarios.iter().map(|findings| cell(findings, heading));
        table = match heading {
            Heading::Baseline(name) => table
                .with(&capitalised(name), cells.chain(has_summary.then(|| ShownCell::number("", f64::NAN)))),
            Heading::Selector(name) => {
                table.with(name, cells.chain(has_summary.then(|| mean_gap(comparison, name))))
            }
        };
    }
    table
}

/// Every selector that ran on some scenario.
pub fn selector_names(comparison: &Comparison) -> Vec<&str> {
    let standings = comparison.scenarios.iter().flat_map(|findings| &findings.selectors);
    standings.map(|standing| standing.selector.as_str()).unique().collect()
}

/// A dash unless the selector has a gap closed on all scenarios that have a gap.
pub fn mean_gap(comparison: &Comparison, selector: &str) -> ShownCell {
    let mean = comparison.mean.iter().find(|mean| mean.selector == selector);
    ShownCell::share(mean.and_then(|mean| mean.gap).map_or(f64::NAN, |gap| gap.value))
}

#[derive(Clone, Copy)]
enum Heading<'a> {
    Baseline(&'a str),
    Selector(&'a str),
}

fn terms(findings: &Findings) -> Terms {
    Terms { objective: findings.setup.objective, quality: String::new() }
}

fn scenario_name(findings: &Findings) -> String {
    let setup = &findings.setup;
    let test = setup.test.as_ref().map(|test| format!(" → {test}")).unwrap_or_default();
    let direction = if terms(findings).is_maximised() { " (maximised)" } else { "" };
    format!("{}{test}{direction}", setup.scenario)
}

fn cell(findings: &Findings, heading: Heading) -> ShownCell {
    let found = match heading {
        Heading::Baseline(name) => {
            let baseline = findings.setup.baselines.iter().find(|baseline| baseline.name == name);
            baseline.map(|baseline| (&baseline.scores, None, baseline.kind == BaselineKind::Trained))
        }
        Heading::Selector(name) => {
            let standing = findings.selectors.iter().find(|standing| standing.selector == name);
            standing.map(|standing| (&standing.scores, standing.spread, true))
        }
    };
    let Some((scores, spread, competes)) = found else { return ShownCell::number("–", f64::NAN) };
    let terms = terms(findings);
    let value = terms.value(scores.score);
    let cell = match (&scores.bounds, spread) {
        (Some(bounds), _) => {
            let [low, high] = terms.values(bounds.score).map(|value| rounded(value, 3));
            return ShownCell::ranked(&format!("[{low}, {high}]"), value);
        }
        (None, Some(spread)) => ShownCell::ranked(&with_spread(value, spread.score), value),
        (None, None) => ShownCell::number(&rounded(value, 4), value),
    };
    ShownCell { is_best: competes && contenders(findings).all(|other| scores.score <= other.score), ..cell }
}

/// The scores that can be had without knowing the runs that are scored.
fn contenders(findings: &Findings) -> impl Iterator<Item = &Scores> {
    let baselines = findings.setup.baselines.iter().filter(|baseline| baseline.kind == BaselineKind::Trained);
    baselines
        .map(|baseline| &baseline.scores)
        .chain(findings.selectors.iter().map(|standing| &standing.scores))
}

/// Both to the decimals of the value.
fn with_spread(value: f64, spread: f64) -> String {
    let value = rounded(value, 4);
    match value.split_once('.').map_or("", |(_, decimals)| decimals) {
        decimals if decimals.contains('e') => format!("{value}±{}", rounded(spread, 1)),
        decimals => format!("{value}±{spread:.*}", decimals.len()),
    }
}
