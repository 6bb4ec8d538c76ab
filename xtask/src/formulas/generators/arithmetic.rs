//! Formulas from circuits: parity, factoring and equivalence checking.

use rand::Rng;
use rand::seq::SliceRandom;
use solvefolio_sat::Formula;

use super::circuit::{Circuit, FALSE};
use super::{Hardness, Random};

/// That the parity of some bits depends on the order in which they are taken.
pub(super) fn parity(hardness: Hardness, random: &mut Random) -> Formula {
    let mut circuit = Circuit::new();
    let mut bits = circuit.inputs(hardness.size(18, 38));
    let [first, second] = [(); 2].map(|()| {
        bits.shuffle(random);
        bits.iter().fold(FALSE, |parity, &bit| circuit.xor(parity, bit))
    });
    circuit.miter(&[first], &[second])
}

/// Two proper factors of a product of two primes, or, one time in three, of a prime.
pub(super) fn factoring(hardness: Hardness, random: &mut Random) -> Formula {
    let bits = hardness.size(23, 40).min(62);
    let widths = [bits / 2, bits - bits / 2];
    let number = match random.gen_ratio(1, 3) {
        true => prime(bits - 1, random),
        false => prime(widths[0], random) * prime(widths[1], random),
    };
    let mut circuit = Circuit::new();
    let [a, b] = widths.map(|width| circuit.inputs(width));
    for (place, bit) in circuit.multiply(&a, &b, bits).into_iter().enumerate() {
        circuit.formula.push([if number >> place & 1 == 1 { bit } else { -bit }]);
    }
    circuit.formula
}

/// A prime of about so many bits, and no more.
fn prime(bits: usize, random: &mut Random) -> u64 {
    let is_prime = |number: &u64| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (2..random.gen_range(3 << (bits - 2)..1 << bits)).rev().find(is_prime).expect("two is prime")
}

/// That a sum, or a product plus a number, changes with the order of its operands.
pub(super) fn equivalence(hardness: Hardness, random: &mut Random) -> Formula {
    let mut circuit = Circuit::new();
    let (first, second) = if random.gen_ratio(1, 3) {
        let width = hardness.size(5, 10);
        let [a, b, c] = [width, width - random.gen_range(0..2), width].map(|width| circuit.inputs(width));
        let (ab, ba) = (circuit.multiply(&a, &b, width), circuit.multiply(&b, &a, width));
        (circuit.add(&ab, &c), circuit.add(&c, &ba))
    } else {
        let &(count, easy, hard) = [(3, 14, 500), (4, 4, 40), (5, 3, 12)].choose(random).expect("a kind");
        let mut terms: Vec<_> = (0..count).map(|_| circuit.inputs(hardness.size(easy, hard))).collect();
        let first = circuit.sum(&terms);
        // The last term comes first, so that the two sums share no partial sum.
        terms.rotate_right(1);
        terms[1..].shuffle(random);
        (first, circuit.sum(&terms))
    };
    let mut clauses: Vec<_> = circuit.miter(&first, &second).clauses().map(Vec::from).collect();
    // There are few such circuits of each size, so the order of clauses varies too.
    clauses.shuffle(random);
    clauses.into_iter().collect()
}
