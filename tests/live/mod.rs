//! Tests of real solvers.

mod answers;
mod budget;
mod collect;
mod domains;
mod fixture;
mod journal;
mod learning;
mod run;
mod slurm;
mod solve;
mod survivors;

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    [
        answers::tests,
        collect::tests,
        domains::tests,
        budget::tests,
        journal::tests,
        solve::tests,
        run::tests,
        learning::tests,
        slurm::tests,
        survivors::tests,
    ]
    .into_iter()
    .flat_map(|tests| tests())
    .collect()
}
