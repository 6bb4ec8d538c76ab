//! Colouring, matching and design problems.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rand::Rng;
use rand::seq::{SliceRandom, index};
use solvefolio_sat::Formula;

use super::{Hardness, Random, at_most_one, exactly_one, table};

/// A random graph, with a mean degree a little to either side of where it stops being colourable.
pub(super) fn colouring(hardness: Hardness, random: &mut Random) -> Formula {
    let kinds = [(3, 4.5, 200, 600), (4, 8.2, 70, 170), (5, 12.8, 45, 95)];
    let &(colours, degree, easy, hard) = kinds.choose(random).expect("a kind");
    let vertices = hardness.size(easy, hard);
    let wanted = (degree * random.gen_range(0.96..1.04) * vertices as f64 / 2.0) as usize;
    let mut edges = BTreeSet::new();
    while edges.len() < wanted {
        edges.insert(index::sample(random, vertices, 2).into_iter().sorted().collect_vec());
    }
    let has = table(vertices, colours);
    let mut formula = Formula::default();
    has.iter().for_each(|vertex| exactly_one(&mut formula, vertex));
    iproduct!(&edges, 0..colours)
        .for_each(|(edge, colour)| formula.push(edge.iter().map(|&v| -has[v][colour])));
    formula
}

/// One pigeon more than there are holes, each with a few holes to choose from.
pub(super) fn pigeonhole(hardness: Hardness, random: &mut Random) -> Formula {
    let &(choices, easy, hard) = [(4, 16, 40), (5, 11, 21), (6, 9, 15)].choose(random).expect("a kind");
    let holes = hardness.size(easy, hard);
    let mut guests = vec![Vec::new(); holes];
    let mut formula = Formula::default();
    for pigeon in table(holes + 1, choices) {
        index::sample(random, holes, choices)
            .into_iter()
            .zip(&pigeon)
            .for_each(|(hole, &v)| guests[hole].push(v));
        formula.push(pigeon);
    }
    guests.iter().for_each(|hole| at_most_one(&mut formula, hole));
    formula
}

/// A Latin square with holes, at about the number of holes that is hardest.
pub(super) fn quasigroup(hardness: Hardness, random: &mut Random) -> Formula {
    let order = hardness.size(24, 40);
    let [rows, columns, symbols] = [(); 3].map(|()| index::sample(random, order, order).into_vec());
    let holes = index::sample(random, order * order, (1.65 * (order as f64).powf(1.55)) as usize).into_vec();
    let holes = holes.into_iter().sorted().map(|cell| (cell / order, cell % order)).collect_vec();
    // A symbol is open in a row or column if it was taken out of it.
    let mut open = vec![[BTreeSet::new(), BTreeSet::new()]; order];
    for &(row, column) in &holes {
        let symbol = symbols[(rows[row] + columns[column]) % order];
        open[row][0].insert(symbol);
        open[column][1].insert(symbol);
    }
    let mut groups = vec![Vec::new(); 3 * order * order];
    let options =
        holes.iter().flat_map(|&(r, c)| open[r][0].intersection(&open[c][1]).map(move |&s| (r, c, s)));
    for ((row, column, symbol), variable) in options.zip(1..) {
        for (kind, (a, b)) in [(row, column), (row, symbol), (column, symbol)].into_iter().enumerate() {
            groups[(kind * order + a) * order + b].push(variable);
        }
    }
    let mut formula = Formula::default();
    groups.iter().filter(|group| !group.is_empty()).for_each(|group| exactly_one(&mut formula, group));
    formula
}

/// Two colours for the first numbers, with no long arithmetic progression in either; a few are given.
pub(super) fn waerden(hardness: Hardness, random: &mut Random) -> Formula {
    let kinds = [([3, 11], 104, 116), ([4, 7], 96, 110), ([5, 5], 150, 178), ([3, 14], 155, 184)];
    let &(lengths, easy, hard) = kinds.choose(random).expect("a kind");
    let numbers = hardness.size(easy, hard) as i32;
    let mut formula = Formula::default();
    for ((length, sign), first, step) in iproduct!(lengths.into_iter().zip([1, -1]), 1..=numbers, 1..numbers)
    {
        if first + (length - 1) * step <= numbers {
            formula.push((0..length).map(|term| sign * (first + term * step)));
        }
    }
    index::sample(random, numbers as usize, 2).into_iter().for_each(|given| formula.push([given as i32 + 1]));
    formula
}
