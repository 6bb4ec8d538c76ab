//! Finding where a cheap function of configurations, such as a model's prediction, is lowest.

use itertools::Itertools;
use rand::Rng;

use super::{Configuration, Space};

/// A space of at most this size is searched whole.
const MOST_ENUMERATED: usize = 2000;
const SAMPLES: usize = 300;
const DESCENTS: usize = 6;
const MOST_MOVES: usize = 30;

/// The allowed configuration with the lowest `cost`: exactly in a small space, and else by [`descend`].
pub fn minimise(
    space: &Space,
    starts: &[Configuration],
    cost: impl Fn(&Configuration) -> f64,
    rng: &mut impl Rng,
) -> Configuration {
    match space.enumerate(MOST_ENUMERATED) {
        Some(all) => lowest(all, &cost).expect("the default is allowed").0,
        None => descend(space, starts, cost, rng),
    }
}

/// The best end of steepest descents from the best few of `starts`, the default and random configurations.
pub fn descend(
    space: &Space,
    starts: &[Configuration],
    cost: impl Fn(&Configuration) -> f64,
    rng: &mut impl Rng,
) -> Configuration {
    let given = starts.iter().cloned().chain([space.default_configuration()]);
    let pool = given.chain((0..SAMPLES).map(|_| space.sample(rng))).unique();
    let best = pool.map(|start| rated(start, &cost)).sorted_by(|a, b| a.1.total_cmp(&b.1)).take(DESCENTS);
    let ends = best.map(|mut at| {
        for _ in 0..MOST_MOVES {
            match lowest(space.neighbours(&at.0, rng), &cost) {
                Some(next) if next.1 < at.1 => at = next,
                _ => break,
            }
        }
        at
    });
    ends.min_by(|a, b| a.1.total_cmp(&b.1)).expect("the default is a start").0
}

fn rated(configuration: Configuration, cost: impl Fn(&Configuration) -> f64) -> (Configuration, f64) {
    let cost = cost(&configuration);
    (configuration, cost)
}

fn lowest(batch: Vec<Configuration>, cost: impl Fn(&Configuration) -> f64) -> Option<(Configuration, f64)> {
    batch.into_iter().map(|configuration| rated(configuration, &cost)).min_by(|a, b| a.1.total_cmp(&b.1))
}
