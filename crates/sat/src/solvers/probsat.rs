//! probSAT (Balint and Schöning): flip a variable of a falsified clause, the likelier the less it breaks.

use rand::{Rng, SeedableRng};

use super::SolveError;
use crate::cnf::Cnf;
use crate::walk::{FlipScores, Walk};
use crate::{Random, below};

/// Break counts from here on share one weight.
const BREAKS: usize = 64;

/// The parameters of probSAT. Each that is left out has its tuned value for the mean clause length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProbSat {
    /// How sharply breaking clauses is avoided; `cb` in the literature.
    pub base: Option<f64>,
    /// The offset of the polynomial weight.
    pub epsilon: Option<f64>,
    /// Whether a variable's weight is `base ^ -breaks`, and not `(epsilon + breaks) ^ -base`.
    pub exponential: Option<bool>,
    /// Flips between restarts. By default there are none.
    pub restart: Option<u64>,
}

impl ProbSat {
    pub(super) fn check(self) -> Result<(), SolveError> {
        if [self.base, self.epsilon].into_iter().flatten().any(|value| !(1e-3..=1e3).contains(&value)) {
            return Err(SolveError::Parameter("probSAT's base and epsilon must be between 0.001 and 1000"));
        }
        Ok(())
    }

    /// The weight of a variable by the number of clauses that its flip breaks.
    fn weights(self, cnf: &Cnf) -> [f32; BREAKS] {
        let length = (cnf.literals() as f64 / cnf.clauses.len() as f64).round() as usize;
        let exponential = self.exponential.unwrap_or(length > 3);
        let base = self.base.unwrap_or(match length {
            _ if !exponential => 2.06,
            ..=3 => 2.5,
            4 => 2.85,
            5 => 3.7,
            6 => 5.1,
            _ => 5.4,
        });
        let epsilon = self.epsilon.unwrap_or(0.9);
        std::array::from_fn(|breaks| {
            let breaks = breaks as f64;
            let weight =
                if exponential { libm::pow(base, -breaks) } else { libm::pow(1.0 + breaks / epsilon, -base) };
            // No variable is ruled out, and no sum overflows.
            weight.clamp(1e-25, 1e25) as f32
        })
    }

    pub(super) fn search(self, cnf: &Cnf, seed: u64) -> Vec<bool> {
        let weights = self.weights(cnf);
        let random = &mut Random::seed_from_u64(seed);
        let mut sums = Vec::new();
        loop {
            let mut breaks = Breaks(vec![0; cnf.variables()]);
            let mut walk = Walk::new(cnf, random, &mut breaks);
            for _ in 0..self.restart.filter(|&flips| flips > 0).unwrap_or(u64::MAX) {
                let falsified = walk.falsified();
                if falsified.is_empty() {
                    return walk.into_values();
                }
                let clause = &cnf.clauses[falsified[below(random, falsified.len())] as usize];
                let mut total = 0.0;
                sums.clear();
                sums.extend(clause.iter().map(|literal| {
                    total += weights[(breaks.0[literal.variable()] as usize).min(BREAKS - 1)];
                    total
                }));
                let drawn = random.r#gen::<f32>() * total;
                let chosen = sums.iter().filter(|&&sum| sum < drawn).count();
                walk.flip(clause[chosen].variable(), &mut breaks);
            }
        }
    }
}

/// Per variable, the clauses that it alone satisfies.
struct Breaks(Vec<i32>);

impl FlipScores for Breaks {
    #[inline]
    fn critical(&mut self, _clause: usize, variable: usize, sign: i32) {
        self.0[variable] += sign;
    }
}
