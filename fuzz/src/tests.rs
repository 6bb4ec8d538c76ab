//! Each target on its seeds, on the inputs that once broke it, and on seeded mutations.

use std::panic::catch_unwind;

use itertools::Itertools;
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::TARGETS;

const MUTATIONS: usize = 1000;
const SIGNS: &[u8] = b"\n\r\t ,;\"'.-019e?[]{}():=|%@\0\x01\x7f\xff";

/// `seed` with a few bytes changed, added or dropped. Stored files seldom survive a change of length.
fn mutated(seed: &[u8], rng: &mut impl Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..rng.gen_range(1..4) {
        let (at, new) =
            (rng.gen_range(0..bytes.len()), *[seed, SIGNS].choose(rng).unwrap().choose(rng).unwrap());
        match rng.gen_range(0..4) {
            0 => bytes.insert(at, new),
            1 => _ = bytes.remove(at),
            _ => bytes[at] = new,
        }
    }
    bytes
}

#[test]
fn every_reader_keeps_its_properties_on_damaged_input() {
    for target in TARGETS {
        let accepts = |input: &[u8]| {
            let outcome = catch_unwind(|| (target.check)(input));
            outcome.unwrap_or_else(|_| panic!("{} fails on {}", target.name, input.escape_ascii())).is_some()
        };
        let read = |path| std::fs::read(path).unwrap();
        target.regressions().into_iter().for_each(|path| _ = accepts(&read(path)));
        let seeds = target.seeds().into_iter().map(read).collect_vec();
        assert_eq!(seeds.iter().position(|seed| !accepts(seed)), None, "{} refuses a seed", target.name);

        let inputs = (0..MUTATIONS)
            .into_par_iter()
            .map(|index| mutated(&seeds[index % seeds.len()], &mut solvefolio_learn::rng(1, index)));
        let accepted = inputs.filter(|input| accepts(input)).count();
        assert!((10..MUTATIONS - 10).contains(&accepted), "{} accepts {accepted}", target.name);
    }
}
