//! Every run, as the page holds it.

use std::borrow::Cow;

use solvefolio_scenario::{Dataset, Plan};

use crate::page::{CodedLists, RunCell};
use crate::reading::ValueReading;
use crate::survey::Survey;
use crate::table::ShownCell;

/// Values keep this many significant digits, or fewer if more of them than `MOST_VALUES` would differ.
pub const MOST_DIGITS: i32 = 7;
const MOST_VALUES: usize = 120_000;

/// A reading that can be looked up: its words, if it has any, and the bits of its figure.
type RunKey = (Option<Cow<'static, str>>, u64);

/// The significant digits with which the page shows runs.
pub fn digits(data: &Dataset) -> i32 {
    (3..=MOST_DIGITS).rev().find(|&digits| has_few_values(data, digits)).unwrap_or(2)
}

fn has_few_values(data: &Dataset, digits: i32) -> bool {
    let mut seen = foldhash::HashSet::default();
    data.runs().iter().all(|run| {
        seen.insert(significant(run.value(), digits).to_bits());
        seen.len() <= MOST_VALUES
    })
}

pub fn coded(survey: &Survey, digits: i32) -> CodedLists<RunCell> {
    let data = survey.data;

    let penalty = survey.penalty();
    let pairs = itertools::iproduct!(0..data.len(), 0..data.algorithms.len());
    let lists = pairs
        .map(|(row, solver)| readings(survey, row, solver, penalty).map(move |reading| key(reading, digits)));
    CodedLists::new(lists, |(words, bits)| match words {
        Some(words) => RunCell::Words(ShownCell::ranked(words, f64::from_bits(*bits))),
        None => RunCell::Number(f64::from_bits(*bits)),
    })
}

/// The solver's result on the instance, and then each of its runs if it has several.
fn readings(survey: &Survey, row: usize, solver: usize, penalty: f64) -> impl Iterator<Item = ValueReading> {
    let runs = survey.data.runs().of(row, solver);
    let summary = match runs.len() {
        0 => Some(ValueReading::Open("not run".into())),
        1 => None,
        _ => Some(ValueReading::of_plan(survey.data, survey.terms, row, &Plan::only(solver))),
    };
    let mut failed = 0;
    let each = runs.map(move |run| {
        ValueReading::of_run(survey.terms, run, penalty, || {
            failed += 1;
            survey.study.failures(row, solver).nth(failed - 1)
        })
    });
    summary.into_iter().chain(each)
}

fn key(reading: ValueReading, digits: i32) -> RunKey {
    match reading {
        ValueReading::Value(value) => (None, significant(value, digits).to_bits()),
        ValueReading::Failed(words, rank) => (Some(words), significant(rank, digits).to_bits()),
        ValueReading::Open(words) => (Some(words), f64::NAN.to_bits()),
    }
}

/// `value` to so many significant `digits`.
fn significant(value: f64, digits: i32) -> f64 {
    let decimals = f64::from(digits - 1) - value.abs().log10().floor();
    // Only these powers of ten are exact, and so give short decimals.
    let scale = 10f64.powi(decimals.abs().min(22.0) as i32);
    let rounded =
        if decimals < 0.0 { (value / scale).round() * scale } else { (value * scale).round() / scale };
    rounded + 0.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_gives_short_decimals() {
        let rounded =
            [0.0, 0.1 + 0.2, -1234.567, 7654321.5, 3.24159e-9].map(|value| super::significant(value, 4));
        assert_eq!(rounded, [0.0, 0.3, -1235.0, 7654000.0, 3.242e-9]);
    }
}
