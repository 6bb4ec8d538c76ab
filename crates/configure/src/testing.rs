//! What the tests of several readers share.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Seeded copies of `text`, each with a few characters lost, changed or added.
pub fn mutations(text: &str) -> impl Iterator<Item = String> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(6);
    let alphabet: Vec<_> = text.chars().chain("-09e.,\n{}[]()|=\"é".chars()).collect();
    (0..2000).map(move |_| {
        let mut characters: Vec<_> = text.chars().collect();
        for _ in 0..rng.gen_range(1..4) {
            let at = rng.gen_range(0..characters.len());
            let new = rng.gen_bool(0.7).then(|| alphabet[rng.gen_range(0..alphabet.len())]);
            characters.splice(at..at + rng.gen_range(0..2), new);
        }
        characters.into_iter().collect()
    })
}
