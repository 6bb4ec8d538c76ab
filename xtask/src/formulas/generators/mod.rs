//! Families of formulas, each with a hardness knob and a seed.

mod arithmetic;
mod circuit;
mod combinatorics;
mod planning;
mod random;

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use rand::SeedableRng;
pub use random::random_ksat;
use solvefolio_sat::Formula;
use solvefolio_scenario::names;

/// Unlike `StdRng`, it gives the same formulas in every release.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A kind of formula.
pub struct Family {
    pub name: &'static str,
    build: fn(Hardness, &mut Random) -> Formula,
}

pub const FAMILIES: &[Family] = &[
    Family { name: "threshold", build: random::threshold },
    Family { name: "underconstrained", build: random::underconstrained },
    Family { name: "colouring", build: combinatorics::colouring },
    Family { name: "pigeonhole", build: combinatorics::pigeonhole },
    Family { name: "quasigroup", build: combinatorics::quasigroup },
    Family { name: "waerden", build: combinatorics::waerden },
    Family { name: "parity", build: arithmetic::parity },
    Family { name: "factoring", build: arithmetic::factoring },
    Family { name: "equivalence", build: arithmetic::equivalence },
    Family { name: "planning", build: planning::sliding_tiles },
];

impl Family {
    /// At hardness 0 CaDiCaL needs about ten milliseconds, and at 1 some seconds. More is allowed.
    pub fn generate(&self, hardness: f64, seed: u64) -> Formula {
        (self.build)(Hardness(hardness), &mut Random::seed_from_u64(seed))
    }
}

pub fn family(name: &str) -> Result<&'static Family> {
    Ok(&FAMILIES[names::position("family", name, FAMILIES.iter().map(|family| family.name))?])
}

#[derive(Clone, Copy)]
struct Hardness(f64);

impl Hardness {
    /// The size that is `easy` at 0 and `hard` at 1, growing by equal factors.
    fn size(self, easy: usize, hard: usize) -> usize {
        (easy as f64 * (hard as f64 / easy as f64).powf(self.0)).round() as usize
    }
}

/// Writes `per_family` formulas of each family, in even steps of hardness, as `FAMILY/FAMILY-SEED-N.cnf`.
pub fn write_suite(
    folder: &Path,
    per_family: usize,
    hardness: Range<f64>,
    seed: u64,
) -> Result<Vec<PathBuf>> {
    let written =
        FAMILIES.iter().map(|family| write_family(folder, family, per_family, hardness.clone(), seed));
    written.flatten_ok().collect()
}

/// One family's part of [`write_suite`].
pub fn write_family(
    folder: &Path,
    family: &Family,
    count: usize,
    hardness: Range<f64>,
    seed: u64,
) -> Result<Vec<PathBuf>> {
    let folder = folder.join(family.name);
    fs::create_dir_all(&folder)?;
    let write = |index: usize| {
        let level = hardness.start + (hardness.end - hardness.start) * (index as f64 + 0.5) / count as f64;
        let path = folder.join(format!("{}-{seed}-{index:03}.cnf", family.name));
        family.generate(level, seed.rotate_left(32) ^ index as u64).write(&mut File::create(&path)?)?;
        Ok(path)
    };
    (0..count).map(write).collect()
}

/// A table of variables, numbered row by row from 1.
fn table(rows: usize, columns: usize) -> Vec<Vec<i32>> {
    (0..rows).map(|row| (1..=columns).map(|column| (row * columns + column) as i32).collect()).collect()
}

fn at_most_one(formula: &mut Formula, literals: &[i32]) {
    literals.iter().tuple_combinations().for_each(|(a, b)| formula.push([-a, -b]));
}

fn exactly_one(formula: &mut Formula, literals: &[i32]) {
    formula.push(literals.iter().copied());
    at_most_one(formula, literals);
}

#[cfg(test)]
mod tests {
    use solvefolio_sat::{SolveOptions, Solver};

    use super::*;

    #[test]
    fn seeds_repeat_and_differ_and_hardness_adds_size() {
        for family in FAMILIES {
            let [first, again, other] = [1, 1, 2].map(|seed| family.generate(0.0, seed));
            assert!(first.clauses().eq(again.clauses()), "{}", family.name);
            assert!(first.clauses().ne(other.clauses()), "{}", family.name);
            assert!(family.generate(1.0, 1).literals() > first.literals(), "{}", family.name);
        }
    }

    #[test]
    fn encodings_have_the_answers_of_their_problems() {
        for (name, expected) in [
            ("pigeonhole", &[20][..]),
            ("parity", &[20]),
            ("equivalence", &[20]),
            ("quasigroup", &[10]),
            ("factoring", &[10, 20]),
            ("planning", &[10, 20]),
        ] {
            let solve = |seed| {
                Solver::Cadical.solve(&family(name).unwrap().generate(-0.2, seed), SolveOptions::default())
            };
            let codes = (0..10).map(|seed| solve(seed).unwrap().exit_code()).sorted().dedup().collect_vec();
            assert_eq!(codes, expected, "{name}");
        }
    }
}
