//! Planning as satisfiability.

use itertools::{Itertools, iproduct};
use rand::Rng;
use rand::seq::IteratorRandom;
use solvefolio_sat::Formula;

use super::{Hardness, Random, at_most_one, exactly_one, table};

const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;
const BLANK: usize = 0;

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    (0..CELLS)
        .filter(move |other| (cell / SIDE).abs_diff(other / SIDE) + (cell % SIDE).abs_diff(other % SIDE) == 1)
}

/// Solving a scrambled fifteen puzzle in as many moves as scrambled it, or in a few less.
pub(super) fn sliding_tiles(hardness: Hardness, random: &mut Random) -> Formula {
    let scramble = hardness.size(18, 50);
    let mut tiles = Vec::from_iter(0..CELLS);
    let (mut blank, mut previous) = (0, 0);
    for _ in 0..scramble {
        let next = neighbours(blank).filter(|&cell| cell != previous).choose(random).expect("a neighbour");
        tiles.swap(blank, next);
        (previous, blank) = (blank, next);
    }
    let moves = scramble - 2 * random.gen_range(0..2);

    // `states[time][cell][tile]`: the tile is in that cell then.
    let variables = table((moves + 1) * CELLS, CELLS);
    let states = variables.chunks(CELLS).collect_vec();
    let mut formula = Formula::default();
    for cell in 0..CELLS {
        formula.push([states[0][cell][tiles[cell]]]);
        formula.push([states[moves][cell][cell]]);
    }
    variables.iter().for_each(|cell| exactly_one(&mut formula, cell));
    for (now, next) in states.iter().tuple_windows() {
        at_most_one(&mut formula, &next.iter().map(|cell| cell[BLANK]).collect_vec());
        for cell in 0..CELLS {
            formula.push(neighbours(cell).map(|to| next[to][BLANK]).chain([-now[cell][BLANK]]));
        }
        for (cell, tile) in iproduct!(0..CELLS, 1..CELLS) {
            // A tile stays unless the blank takes its cell, and then it takes the blank's.
            formula.push([-now[cell][tile], next[cell][BLANK], next[cell][tile]]);
            for from in neighbours(cell) {
                formula.push([-now[cell][tile], -next[cell][BLANK], -now[from][BLANK], next[from][tile]]);
            }
        }
    }
    formula
}
