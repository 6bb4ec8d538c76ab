//! Selectors beside the baselines, and the evidence for their differences.

use itertools::Itertools;
use solvefolio_scenario::Scores;
use solvefolio_select::experiment::{Baseline, Margin, Standing};

use super::losses::{solved_heading, with_losses};
use crate::format::{capitalised, p_value, rounded};
use crate::label::Label;
use crate::page::Exhibit;
use crate::plot::style::PALETTE;
use crate::plot::{Bars, Plot};
use crate::survey::{Evaluated, Survey};
use crate::table::{ShownCell, Table};

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let Some(evaluated) = survey.evaluated else { return Vec::new() };
    let mut exhibits = vec![scores(survey, evaluated)];
    exhibits.extend(gaps(survey, evaluated));
    exhibits.push(tests(survey, evaluated));
    exhibits.extend(families(survey, evaluated));
    exhibits
}

/// A selector or a baseline.
struct ScoreRow<'a> {
    name: String,
    cores: usize,
    scores: &'a Scores,
    standing: Option<&'a Standing>,
}

impl<'a> ScoreRow<'a> {
    fn of_baseline(baseline: &'a Baseline) -> Self {
        Self {
            name: capitalised(&baseline.name),
            cores: baseline.cores,
            scores: &baseline.scores,
            standing: None,
        }
    }

    fn of_selector(standing: &'a Standing) -> Self {
        let Standing { selector, cores, scores, .. } = standing;
        Self { name: selector.clone(), cores: *cores, scores, standing: Some(standing) }
    }
}

fn or_nan(figure: Option<f64>) -> f64 {
    figure.unwrap_or(f64::NAN)
}

/// Adds the mean loss of each of `scores`. On incomplete data that takes its bounds too.
fn with_scores(table: Table, survey: &Survey, scores: &[&Scores]) -> Table {
    let means = scores.iter().map(|scores| scores.score);
    let bounds = scores.iter().filter_map(|scores| scores.bounds.as_ref());
    with_losses(table, survey.terms, means, bounds.map(|b| (b.score, b.known_instances)))
}

fn scores(survey: &Survey, evaluated: Evaluated) -> Exhibit {
    let (rivals, limit) = evaluated.baselines().split_at(evaluated.baselines().len() - 1);
    let rows = itertools::chain!(
        limit.iter().map(ScoreRow::of_baseline),
        evaluated.findings.selectors.iter().map(ScoreRow::of_selector),
        rivals.iter().rev().map(ScoreRow::of_baseline),
    );
    let rows = rows.collect_vec();
    let scores = rows.iter().map(|row| row.scores).collect_vec();
    let spreads =
        rows.iter().map(|row| or_nan(row.standing.and_then(|s| s.spread).map(|spread| spread.score)));
    let gaps = rows.iter().map(|row| row.standing.and_then(|standing| standing.gap)).collect_vec();
    let is_runtime = survey.terms.is_runtime();
    let is_complete = survey.is_complete();

    let table = Table::default().with("Selector", rows.iter().map(|row| row.name.as_str())).with_if(
        rows.iter().any(|row| row.cores > 1),
        "Cores",
        rows.iter().map(|row| row.cores),
    );
    let table = with_scores(table, survey, &scores)
        .with_if(
            evaluated.seeds() > 1 && is_complete,
            "SD over seeds",
            spreads.map(|sd| ShownCell::number(&rounded(sd, 2), sd)),
        )
        .with_if(
            is_runtime,
            solved_heading(survey),
            scores.iter().map(|s| ShownCell::count(or_nan(s.solved))),
        )
        .with_if(
            is_runtime && is_complete,
            "Speedup",
            ShownCell::numbers(scores.iter().map(|s| or_nan(s.speedup))),
        )
        .with_if(is_complete, "Gap closed", scores.iter().map(|s| ShownCell::share(or_nan(s.gap_closed))))
        .with(
            if is_complete { "95% interval from" } else { "Gap closed, 95% from" },
            gaps.iter().map(|gap| ShownCell::share(or_nan(gap.map(|gap| gap.low)))),
        )
        .with("to", gaps.iter().map(|gap| ShownCell::share(or_nan(gap.map(|gap| gap.high)))));

    let mut caption = "The single best is chosen in training, and the gap is measured from it. The best in hindsight \
        is chosen on the scored instances, so it can be better. No baseline pays for features. Intervals are of the \
        gap closed."
        .to_string();
    if is_runtime && is_complete {
        let solvable = evaluated.findings.setup.solvable;
        caption += &format!(
            " Speedups are over the single best, on the {solvable} instances that some solver solves."
        );
    }
    if !is_complete {
        caption += " One is left out where missing runs could change its sign. An instance is known if the results of \
            that row and of the single best are; there, the virtual best is the best recorded run.";
    }
    Exhibit::table("selectors", "Scores", caption, table)
}

fn gaps(survey: &Survey, evaluated: Evaluated) -> Option<Exhibit> {
    let selectors = &evaluated.findings.selectors;
    let gaps: Vec<_> = selectors.iter().map(|standing| standing.gap).collect::<Option<_>>()?;
    if gaps.len() < 2 || !survey.is_complete() {
        return None;
    }
    let labels = Label::distinct(selectors.iter().map(|standing| standing.selector.as_str()));
    let bars = Bars {
        whiskers: gaps.iter().map(|gap| (100.0 * gap.low, 100.0 * gap.high)).collect(),
        reach: 100.0,
        ..Bars::plain(
            "Gap closed (%)",
            PALETTE[5],
            labels.iter().zip(gaps.iter().map(|gap| 100.0 * gap.value)),
        )
    };
    let caption = "0% is the single best and 100% the virtual best. Whiskers are 95% intervals.";
    Some(Exhibit::plot("gap-closed", "Gap closed", caption, Plot::full(|width| bars.draw(width))))
}

/// The leading selector against each baseline and each other selector.
fn tests(survey: &Survey, evaluated: Evaluated) -> Exhibit {
    let (_, leading) = evaluated.leading();
    let baselines = leading.margins.iter().map(|margin| (capitalised(&margin.over), margin, margin.p_value));
    let others = evaluated.findings.tests.iter().filter(|test| test.selector == leading.selector);
    let others = others.map(|test| (test.margin.over.clone(), &test.margin, test.corrected_p_value));
    let (names, margins, p_values): (Vec<_>, Vec<&Margin>, Vec<_>) = baselines.chain(others).multiunzip();
    let gain = if survey.is_complete() { "Gain" } else { "Gain where known" };
    let table = Table::default()
        .with("Against", names)
        .with(gain, ShownCell::numbers(margins.iter().map(|margin| margin.gain.value)))
        .with("95% interval from", ShownCell::numbers(margins.iter().map(|margin| margin.gain.low)))
        .with("to", ShownCell::numbers(margins.iter().map(|margin| margin.gain.high)))
        .with("p", p_values.into_iter().map(|p| ShownCell::number(&p_value(p), p)));
    let caption = format!(
        "By how much {} is ahead in {}. The p-values are of paired permutation tests; those against other selectors \
         have Holm's correction for all pairs.",
        leading.selector,
        survey.terms.measure()
    );
    Exhibit::table("tests", "Is it chance?", caption, table)
}

fn families(survey: &Survey, evaluated: Evaluated) -> Option<Exhibit> {
    let (_, leading) = evaluated.leading();
    let families = Some(&leading.by_family).filter(|families| families.len() > 1)?;
    let scores = families.iter().map(|family| &family.scores).collect_vec();
    let table = Table::default()
        .with("Family", families.iter().map(|family| family.family.as_str()))
        .with("Instances", scores.iter().map(|scores| scores.instances));
    let table = with_scores(table, survey, &scores)
        .with("Single best", ShownCell::numbers(scores.iter().map(|scores| survey.terms.value(scores.sbs))))
        .with("Virtual best", ShownCell::numbers(scores.iter().map(|scores| survey.terms.value(scores.vbs))))
        .with_if(
            survey.is_complete(),
            "Gap closed",
            scores.iter().map(|s| ShownCell::share(or_nan(s.gap_closed))),
        );
    let known = if survey.is_complete() { "" } else { " The baselines' scores are where known, too." };
    let caption = format!("The scores of {} in each family.{known}", leading.selector);
    Some(Exhibit::table("families", "Families", caption, table))
}
