//! Sizes, kinds of variables and rows, density and the ranges of coefficients.

use solvefolio_sat::statistics::{Moments, ratio};

use super::program::{Constraint, LinearProgram, Sense, Variable};
use crate::domain::definition::Named;

/// What one row holds.
#[derive(Clone, Copy, Default)]
struct MatrixTerms {
    all: usize,
    binary: usize,
    continuous: usize,
    /// Coefficients that are exactly one.
    ones: usize,
}

fn is_binary(column: &Variable) -> bool {
    column.integer && column.lower >= 0.0 && column.upper <= 1.0
}

/// The usual name of a row's shape, after MIPLIB's classes of constraints.
fn shape(row: &Constraint, terms: MatrixTerms) -> &'static str {
    let binary = terms.binary == terms.all;
    let unit = binary && terms.ones == terms.all && row.side == 1.0;
    match row.sense {
        Sense::Equal if unit => "partitioning",
        Sense::Less if unit => "packing",
        Sense::Greater if unit => "covering",
        _ if terms.all == 2 && terms.binary >= 1 => "variable-bound",
        _ if binary => "knapsack",
        _ if terms.continuous == terms.all => "continuous",
        _ => "mixed",
    }
}

const SHAPES: [&str; 7] =
    ["partitioning", "packing", "covering", "variable-bound", "knapsack", "continuous", "mixed"];

pub fn of(program: &LinearProgram) -> Named {
    let mut terms = vec![MatrixTerms::default(); program.rows.len()];
    for column in &program.columns {
        for &(row, coefficient) in program.entries_of(column) {
            terms[row].all += 1;
            terms[row].binary += usize::from(is_binary(column));
            terms[row].continuous += usize::from(!column.integer);
            terms[row].ones += usize::from(coefficient == 1.0);
        }
    }
    let rows: Vec<_> = program.rows.iter().zip(terms).filter(|(row, _)| row.sense != Sense::Free).collect();
    let columns = &program.columns;
    let coefficients = || program.entries.iter().map(|&(_, coefficient)| coefficient);
    let height = rows.len() as f64;
    let width = columns.len() as f64;
    let nonzeros = program.entries.len() as f64;

    let sizes = [
        ("rows", height),
        ("columns", width),
        ("nonzeros", nonzeros),
        ("integer-columns", columns.iter().filter(|column| column.integer).count() as f64),
        ("columns-per-row", ratio(width, height)),
        ("density", ratio(nonzeros, height * width)),
        ("columns-binary", share(columns, is_binary)),
        ("columns-general-integer", share(columns, |column| column.integer && !is_binary(column))),
        ("columns-continuous", share(columns, |column| !column.integer)),
        ("columns-unbounded", share(columns, |column| (column.upper - column.lower).is_infinite())),
        ("columns-with-cost", share(columns, |column| column.cost != 0.0)),
        ("rows-equal", share(&rows, |(row, _)| row.sense == Sense::Equal)),
        ("rows-less", share(&rows, |(row, _)| row.sense == Sense::Less)),
        ("rows-greater", share(&rows, |(row, _)| row.sense == Sense::Greater)),
        ("rows-ranged", share(&rows, |(row, _)| row.range.is_some())),
        ("rows-zero-side", share(&rows, |(row, _)| row.side == 0.0)),
        ("coefficients-unit", share(coefficients(), |value| value.abs() == 1.0)),
        ("coefficients-whole", share(coefficients(), is_whole)),
        ("coefficients-negative", share(coefficients(), |value| value < 0.0)),
        ("costs-whole", share(columns, |column| is_whole(column.cost))),
    ];
    let mut features: Named = sizes.map(|(name, value)| (name.into(), value)).into();
    for name in SHAPES {
        features.push((format!("rows-{name}"), share(&rows, |&(row, terms)| shape(row, terms) == name)));
    }
    features.extend(Moments::from_iter(rows.iter().map(|(_, terms)| terms.all as f64)).named("row-length"));
    features.extend(
        Moments::from_iter(columns.iter().map(|column| column.entries.len() as f64)).named("column-length"),
    );
    features.extend(magnitudes("coefficient", coefficients()));
    features.extend(magnitudes("cost", columns.iter().map(|column| column.cost)));
    features.extend(magnitudes("side", rows.iter().map(|(row, _)| row.side)));
    features
}

fn is_whole(value: f64) -> bool {
    value == value as i64 as f64
}

fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    let (passed, all) =
        items.into_iter().fold((0u64, 0u64), |(passed, all), item| (passed + u64::from(test(item)), all + 1));
    ratio(passed as f64, all as f64)
}

/// The spread of the absolute values other than zero, and the largest over the least.
fn magnitudes(name: &str, values: impl Iterator<Item = f64>) -> Named {
    let summary: Moments = values.filter(|&value| value != 0.0).map(f64::abs).collect();
    let [_, _, least, largest] = summary.spread(1.0);
    let mut features = summary.named(name);
    features.push((format!("{name}-range"), ratio(largest, least)));
    features
}
