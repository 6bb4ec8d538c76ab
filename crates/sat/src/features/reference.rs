//! The counting features straight from their definitions, with sets and no thought of speed.

use std::collections::{BTreeMap, BTreeSet};

use crate::Formula;
use crate::testing::{propagated, sets};

type Clause = BTreeSet<i32>;

/// The features of `base` and `diameter` by name; none if simplification decides the formula.
pub(super) fn counting_features(formula: &Formula) -> Option<BTreeMap<String, f64>> {
    let mut clauses = sets(formula);
    clauses.retain(|clause| !clause.iter().any(|literal| clause.contains(&-literal)));
    let clauses = propagated(clauses).filter(|clauses| !clauses.is_empty())?;
    let variables: BTreeSet<i32> = clauses.iter().flatten().map(|literal| literal.abs()).collect();
    let (n, m) = (variables.len() as f64, clauses.len() as f64);

    let count = |test: &dyn Fn(&Clause) -> bool| clauses.iter().filter(|clause| test(clause)).count() as f64;
    let has = |clause: &Clause, variable: i32| clause.contains(&variable) || clause.contains(&-variable);
    let positives = |clause: &Clause| clause.range(0..).count() as f64;
    let clash = |a: &Clause, b: &Clause| a.iter().any(|literal| b.contains(&-literal));
    let with_neighbours = |set: &BTreeSet<i32>| -> BTreeSet<i32> {
        let touched = clauses.iter().filter(|clause| set.iter().any(|&variable| has(clause, variable)));
        touched.flatten().map(|literal| literal.abs()).collect()
    };
    let clustering = |clause: &Clause| {
        let group: Vec<_> = clauses.iter().filter(|other| clash(clause, other)).chain([clause]).collect();
        let edges = group.iter().flat_map(|a| group.iter().filter(|b| clash(a, b))).count();
        edges as f64 / (group.len() * (group.len() - 1)).max(1) as f64
    };
    let eccentricity = |variable: i32| {
        let grow = |set: &BTreeSet<i32>| Some(with_neighbours(set)).filter(|grown| grown != set);
        std::iter::successors(Some(BTreeSet::from([variable])), grow).count() as f64 - 1.0
    };
    let per_clause = |value: &dyn Fn(&Clause) -> f64| Vec::from_iter(clauses.iter().map(value));
    let per_variable = |value: &dyn Fn(i32) -> f64| Vec::from_iter(variables.iter().copied().map(value));
    let degree = |variable| count(&|clause| has(clause, variable));
    let lengths = per_clause(&|clause| clause.len() as f64);
    let literals: f64 = lengths.iter().sum();

    let (all_variables, all_clauses) = (f64::from(formula.variables()), formula.len() as f64);
    let mut features = BTreeMap::from_iter(
        [
            ("nvarsOrig", all_variables),
            ("nclausesOrig", all_clauses),
            ("nvars", n),
            ("nclauses", m),
            ("reducedVars", all_variables / n - 1.0),
            ("reducedClauses", all_clauses / m - 1.0),
            ("vars-clauses-ratio", n / m),
            ("UNARY", count(&|clause| clause.len() <= 1) / m),
            ("BINARY+", count(&|clause| clause.len() <= 2) / m),
            ("TRINARY+", count(&|clause| clause.len() <= 3) / m),
            ("horn-clauses-fraction", count(&|clause| positives(clause) <= 1.0) / m),
            ("clause-length-mean", literals / m),
            ("clause-length-max", lengths.iter().copied().fold(0.0, f64::max)),
            ("occurrences-mean", literals / n),
            ("positive-literals-fraction", clauses.iter().map(positives).sum::<f64>() / literals),
        ]
        .map(|(name, value)| (name.to_owned(), value)),
    );
    // Each with the unit of its values, and the bins per value for the entropy.
    for (name, values, unit, bins) in [
        (
            "POSNEG-RATIO-CLAUSE",
            per_clause(&|c| 2.0 * (0.5 - positives(c) / c.len() as f64).abs()),
            1.0,
            100.0,
        ),
        ("VCG-CLAUSE", lengths, n, 1.0),
        ("VCG-VAR", per_variable(&degree), m, 1.0),
        (
            "POSNEG-RATIO-VAR",
            per_variable(&|v| 2.0 * (0.5 - count(&|c| c.contains(&v)) / degree(v)).abs()),
            1.0,
            100.0,
        ),
        ("HORNY-VAR", per_variable(&|v| count(&|c| has(c, v) && positives(c) <= 1.0)), m, 1.0),
        ("VG", per_variable(&|v| with_neighbours(&BTreeSet::from([v])).len() as f64 - 1.0), m, 1.0),
        ("CG", per_clause(&|clause| count(&|other| clash(clause, other))), m, 1.0),
        ("cluster-coeff", per_clause(&clustering), 1.0, 100.0),
        ("DIAMETER", per_variable(&eccentricity), 1.0, 1.0),
    ] {
        features.extend(
            summarise(&values, unit, bins).map(|(suffix, value)| (format!("{name}-{suffix}"), value)),
        );
    }
    Some(features)
}

fn summarise(values: &[f64], unit: f64, bins: f64) -> [(&'static str, f64); 6] {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    let bin = |value: &f64| (value * bins + 1e-9).floor();
    let share = |value| values.iter().filter(|other| bin(other) == bin(value)).count() as f64 / count;
    [
        ("mean", mean / unit),
        ("stdev", deviation / unit),
        ("coeff-variation", if mean == 0.0 { 0.0 } else { deviation / mean }),
        ("min", values.iter().copied().fold(f64::MAX, f64::min) / unit),
        ("max", values.iter().copied().fold(0.0, f64::max) / unit),
        ("entropy", -values.iter().map(|value| share(value).ln()).sum::<f64>() / count),
    ]
}
