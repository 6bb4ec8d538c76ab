//! The variable graph and the clause graph. Either can be quadratic, so nodes are sampled and no graph is built.

use super::statistics::{Moments, ratio};
use crate::cnf::Cnf;
use crate::work::{Deadline, Work, spread};

/// One node costs at most a pass over the formula, so this many keep the time linear.
const MINIMUM_SAMPLE: usize = 8;
/// Edges are counted among this many neighbours of a clause: one bit each.
const NEIGHBOURS: usize = u32::BITS as usize;

fn allowance(cnf: &Cnf, deadline: Deadline) -> Work {
    Work::new(400_000 + cnf.literals() / 16, deadline)
}

/// For each variable, the others with which it shares a clause.
pub(super) fn variable_degrees(cnf: &Cnf, deadline: Deadline) -> Moments {
    let mut degrees = Moments::default();
    let mut stamps = vec![0u32; cnf.variables()];
    allowance(cnf, deadline).sample(cnf.variables(), MINIMUM_SAMPLE, |variable| {
        let stamp = variable as u32 + 1;
        let (mut reached, mut work) = (0u32, 0);
        for &clause in cnf.with_variable(variable) {
            let clause = &cnf.clauses[clause as usize];
            work += clause.len();
            for literal in clause {
                reached += u32::from(std::mem::replace(&mut stamps[literal.variable()], stamp) != stamp);
            }
        }
        degrees.add(f64::from(reached - 1));
        work
    });
    degrees
}

/// For each clause, the others with which it clashes in a variable, and the density of clashes among all these.
pub(super) fn clause_degrees_and_clustering(cnf: &Cnf, deadline: Deadline) -> (Moments, Moments) {
    let (mut degrees, mut clustering) = (Moments::default(), Moments::default());
    let mut is_neighbour = vec![false; cnf.clauses.len()];
    let mut holders = vec![0u32; 2 * cnf.variables()];
    let (mut neighbours, mut chosen) = (Vec::new(), Vec::new());
    allowance(cnf, deadline).sample(cnf.clauses.len(), MINIMUM_SAMPLE, |clause| {
        let mut work = 0;
        neighbours.clear();
        for &literal in &cnf.clauses[clause] {
            let clashing = cnf.with(!literal);
            work += 1 + clashing.len();
            let is_new = |&&other: &&u32| !std::mem::replace(&mut is_neighbour[other as usize], true);
            neighbours.extend(clashing.iter().filter(is_new).copied());
        }
        neighbours.iter().for_each(|&other| is_neighbour[other as usize] = false);

        chosen.clear();
        chosen.extend(
            spread(neighbours.len()).take(NEIGHBOURS).map(|at| &cnf.clauses[neighbours[at] as usize]),
        );
        for (bit, other) in chosen.iter().enumerate() {
            work += 3 * other.len();
            other.iter().for_each(|literal| holders[literal.index()] |= 1 << bit);
        }
        let clashes = chosen.iter().map(|other| other.iter().fold(0, |all, &l| all | holders[(!l).index()]));
        let edges = f64::from(clashes.map(u32::count_ones).sum::<u32>()) / 2.0;
        chosen.iter().copied().flatten().for_each(|literal| holders[literal.index()] = 0);

        let pairs = |nodes: usize| (nodes * nodes.saturating_sub(1) / 2) as f64;
        let degree = neighbours.len();
        let among_neighbours = edges * ratio(pairs(degree), pairs(chosen.len()));
        degrees.add_count(degree);
        clustering.add_fraction(ratio(degree as f64 + among_neighbours, pairs(degree + 1)));
        work
    });
    (degrees, clustering)
}
