//! Counting features: sizes, balance, Horn proximity, clause lengths and graph degrees.

use std::collections::HashMap;

use super::statistics::{Moments, SPREAD, WITH_ENTROPY, ratio};
use super::{SatStep, StepFindings, StepMethod, feature_names, graphs};
use crate::Formula;
use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::simplify::{Simplified, unpropagated};
use crate::work::{Deadline, spread};

pub(super) const STEP: SatStep = SatStep { name: "base", features, method: StepMethod::Formula(compute) };

const COUNTS: &[(&str, &[&str])] = &[
    ("", &["vars-clauses-ratio"]),
    ("POSNEG-RATIO-CLAUSE", WITH_ENTROPY),
    ("VCG-CLAUSE", WITH_ENTROPY),
    ("", &["UNARY", "BINARY+", "TRINARY+"]),
    ("VCG-VAR", WITH_ENTROPY),
    ("POSNEG-RATIO-VAR", &["-mean", "-stdev", "-min", "-max", "-entropy"]),
    ("HORNY-VAR", WITH_ENTROPY),
    ("", &["horn-clauses-fraction"]),
];
const LENGTHS: &[(&str, &[&str])] =
    &[("", &["clause-length-mean", "clause-length-max", "occurrences-mean", "positive-literals-fraction"])];

fn features() -> Vec<String> {
    let sizes = ["nvarsOrig", "nclausesOrig", "nvars", "nclauses", "reducedVars", "reducedClauses"];
    let graphs = [("VG", SPREAD), ("CG", WITH_ENTROPY), ("cluster-coeff", WITH_ENTROPY)];
    feature_names(&[&[("", &sizes[..])], COUNTS, &graphs, LENGTHS].concat())
}

/// The features of `base` that one pass gives, by name, of a formula in which no unit is propagated.
pub fn clause_counts(formula: &Formula) -> Vec<(String, f64)> {
    let cnf = unpropagated(formula);
    let names = feature_names(&[&[("", &["nvars", "nclauses"][..])], COUNTS, LENGTHS].concat());
    let (counts, lengths) = count(&cnf);
    let sizes = [cnf.variables() as f64, cnf.clauses.len() as f64];
    names.into_iter().zip([&sizes[..], &counts, &lengths].concat()).collect()
}

/// The values of a huge formula, from its sizes and a sample of its clauses. Those of single variables and of the
/// graphs are missing, since they would take many times as long as reading it.
pub(super) fn estimate(formula: &Formula) -> Vec<f64> {
    const SAMPLE: usize = 100_000;
    const OF_CLAUSES: [&str; 7] = [
        "POSNEG-RATIO-CLAUSE",
        "UNARY",
        "BINARY+",
        "TRINARY+",
        "horn-clauses",
        "clause-length",
        "positive-literals",
    ];
    let sample = spread(formula.len()).take(SAMPLE).map(|index| formula.clauses[index].iter().copied());
    let sampled: HashMap<_, _> = clause_counts(&sample.collect()).into_iter().collect();
    let variables = f64::from(formula.variables());
    let clauses = formula.len() as f64;
    let value = |name: &String| match name.as_str() {
        "nvarsOrig" | "nvars" => variables,
        "nclausesOrig" | "nclauses" => clauses,
        "vars-clauses-ratio" => ratio(variables, clauses),
        "occurrences-mean" => ratio(formula.literals() as f64, variables),
        _ if OF_CLAUSES.iter().any(|start| name.starts_with(start)) => sampled[name],
        _ => f64::NAN,
    };
    features().iter().map(value).collect()
}

/// 0 for as many positive as negative, 1 for all of one sign.
#[inline]
fn imbalance(positive: usize, all: usize) -> f64 {
    f64::from((2 * positive).abs_diff(all) as u32) / f64::from(all as u32)
}

/// The values of [`COUNTS`] and of [`LENGTHS`].
fn count(cnf: &Cnf) -> (Vec<f64>, [f64; 4]) {
    let [mut clause_balance, mut lengths, mut degrees, mut variable_balance, mut horn_degrees] =
        <[Moments; 5]>::default();
    let mut in_horn = vec![0u32; cnf.variables()];
    let (mut horn_clauses, mut positives) = (0, 0);
    for clause in cnf.clauses.iter() {
        let positive = clause.iter().filter(|literal| literal.is_positive()).count();
        let horn = u32::from(positive <= 1);
        clause.iter().for_each(|literal| in_horn[literal.variable()] += horn);
        horn_clauses += horn;
        positives += positive;
        clause_balance.add_fraction(imbalance(positive, clause.len()));
        lengths.add_count(clause.len());
    }
    for (variable, horn) in in_horn.into_iter().enumerate() {
        let degree = cnf.with_variable(variable).len();
        degrees.add_count(degree);
        variable_balance.add_fraction(imbalance(cnf.with(Lit::new(variable, true)).len(), degree));
        horn_degrees.add_count(horn as usize);
    }
    let variables = cnf.variables() as f64;
    let clauses = cnf.clauses.len() as f64;
    let [mean, _, min, max, entropy] = variable_balance.with_entropy(1.0);
    let [mean_length, _, _, max_length] = lengths.spread(1.0);
    let counts: &[&[f64]] = &[
        &[ratio(variables, clauses)],
        &clause_balance.with_entropy(1.0),
        &lengths.with_entropy(variables),
        &[1, 2, 3].map(|length| ratio(lengths.at_most(length), clauses)),
        &degrees.with_entropy(clauses),
        &[mean, variable_balance.deviation(), min, max, entropy],
        &horn_degrees.with_entropy(clauses),
        &[ratio(horn_clauses.into(), clauses)],
    ];
    (
        counts.concat(),
        [mean_length, max_length, degrees.mean(), ratio(positives as f64, cnf.literals() as f64)],
    )
}

fn compute(simplified: &Simplified, deadline: Deadline) -> StepFindings {
    let cnf = &simplified.cnf;
    let (counts, lengths) = count(cnf);
    let neighbours = graphs::variable_degrees(cnf, deadline);
    let (clashes, clustering) = graphs::clause_degrees_and_clustering(cnf, deadline);

    let variables = cnf.variables() as f64;
    let clauses = cnf.clauses.len() as f64;
    let all_variables = simplified.original_variables as f64;
    let all_clauses = simplified.original_clauses as f64;
    let values: &[&[f64]] = &[
        &[all_variables, all_clauses, variables, clauses],
        &[ratio(all_variables - variables, variables), ratio(all_clauses - clauses, clauses)],
        &counts,
        &neighbours.spread(clauses),
        &clashes.with_entropy(clauses),
        &clustering.with_entropy(1.0),
        &lengths,
    ];
    values.concat().into()
}
