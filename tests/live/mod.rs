//! Tests of real solvers.

mod collect;
mod fixture;
mod slurm;
mod survivors;

use crate::support::Trial;

pub fn tests() -> Vec<Trial> {
    [collect::tests, slurm::tests, survivors::tests].into_iter().flat_map(|tests| tests()).collect()
}
