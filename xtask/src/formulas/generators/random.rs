//! Uniform random k-SAT.

use rand::seq::{SliceRandom, index};
use rand::{Rng, SeedableRng};
use solvefolio_sat::Formula;

use super::{Hardness, Random};

/// Clauses of `k` distinct variables with random signs.
pub fn random_ksat(k: usize, variables: usize, clauses: usize, seed: u64) -> Formula {
    let random = &mut Random::seed_from_u64(seed);
    let mut formula = Formula::default();
    for _ in 0..clauses {
        let chosen = index::sample(random, variables, k).into_iter().map(|index| index as i32 + 1);
        formula.push(chosen.map(|variable| if random.r#gen() { variable } else { -variable }));
    }
    formula
}

/// At the ratio where about half are satisfiable.
pub(super) fn threshold(hardness: Hardness, random: &mut Random) -> Formula {
    from_table(&[(3, 4.26, 130, 260), (4, 9.93, 50, 95), (5, 21.1, 32, 58)], hardness, random)
}

/// Larger, below the threshold, and nearly always satisfiable.
pub(super) fn underconstrained(hardness: Hardness, random: &mut Random) -> Formula {
    from_table(&[(3, 4.15, 220, 2000), (4, 9.3, 80, 400), (5, 19.0, 50, 180)], hardness, random)
}

/// Each row: clause length, clauses per variable, and the variables when easy and when hard.
fn from_table(rows: &[(usize, f64, usize, usize)], hardness: Hardness, random: &mut Random) -> Formula {
    let &(k, ratio, easy, hard) = rows.choose(random).expect("a row");
    let variables = hardness.size(easy, hard);
    random_ksat(k, variables, (ratio * variables as f64) as usize, random.r#gen())
}
