//! The core of local search: a full assignment, its falsified clauses, and flips that keep scores current.

use rand::Rng;

use crate::Random;
use crate::cnf::Cnf;
use crate::literal::Lit;

/// What a search keeps about variables, told of each change to a clause.
pub(crate) trait FlipScores {
    /// `variable` became (`sign` 1) or ceased to be (-1) the only one that satisfies `clause`.
    fn critical(&mut self, clause: usize, variable: usize, sign: i32);

    /// `clause` became (`sign` 1) or ceased to be (-1) falsified.
    fn falsified(&mut self, _clause: usize, _sign: i32) {}
}

/// A set of small numbers with constant-time changes, and its members in a slice to draw from.
pub(crate) struct IndexSet {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl IndexSet {
    pub fn new(bound: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; bound] }
    }

    #[inline]
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    /// Adds a number that is not a member.
    #[inline]
    pub fn insert(&mut self, number: usize) {
        self.places[number] = self.members.len() as u32;
        self.members.push(number as u32);
    }

    /// Removes a member.
    #[inline]
    pub fn remove(&mut self, number: usize) {
        let place = self.places[number];
        let last = self.members[self.members.len() - 1];
        self.places[last as usize] = place;
        self.members.swap_remove(place as usize);
    }
}

/// The true literals of a clause.
#[derive(Clone, Copy, Default)]
struct Support {
    count: u32,
    /// The exclusive or of their variables, which is the variable itself when there is one.
    variables: u32,
}

/// A point in the space of assignments.
pub(crate) struct Walk<'a> {
    cnf: &'a Cnf,
    values: Vec<bool>,
    support: Vec<Support>,
    falsified: IndexSet,
}

impl<'a> Walk<'a> {
    /// Starts at a random assignment, and reports every clause to `scores`.
    pub fn new(cnf: &'a Cnf, random: &mut Random, scores: &mut impl FlipScores) -> Self {
        let values: Vec<bool> = (0..cnf.variables()).map(|_| random.r#gen()).collect();
        let add = |Support { count, variables }, literal: &Lit| {
            let is_true = u32::from(values[literal.variable()] == literal.is_positive());
            Support { count: count + is_true, variables: variables ^ (is_true * literal.variable() as u32) }
        };
        let support: Vec<_> =
            cnf.clauses.iter().map(|clause| clause.iter().fold(Support::default(), add)).collect();
        let mut falsified = IndexSet::new(support.len());
        (0..support.len())
            .filter(|&clause| support[clause].count == 0)
            .for_each(|clause| falsified.insert(clause));
        let walk = Self { cnf, values, support, falsified };
        walk.report(scores);
        walk
    }

    /// Tells fresh `scores` the state of every clause.
    pub fn report(&self, scores: &mut impl FlipScores) {
        for (clause, support) in self.support.iter().enumerate() {
            match support.count {
                0 => scores.falsified(clause, 1),
                1 => scores.critical(clause, support.variables as usize, 1),
                _ => {}
            }
        }
    }

    #[inline]
    pub fn falsified(&self) -> &[u32] {
        self.falsified.members()
    }

    pub fn into_values(self) -> Vec<bool> {
        self.values
    }

    #[inline]
    pub fn flip(&mut self, variable: usize, scores: &mut impl FlipScores) {
        self.values[variable] ^= true;
        let now_true = Lit::new(variable, self.values[variable]);
        for &clause in self.cnf.with(now_true) {
            let clause = clause as usize;
            let support = &mut self.support[clause];
            if support.count == 0 {
                self.falsified.remove(clause);
                scores.falsified(clause, -1);
                scores.critical(clause, variable, 1);
            } else if support.count == 1 {
                scores.critical(clause, support.variables as usize, -1);
            }
            support.count += 1;
            support.variables ^= variable as u32;
        }
        for &clause in self.cnf.with(!now_true) {
            let clause = clause as usize;
            let support = &mut self.support[clause];
            support.count -= 1;
            support.variables ^= variable as u32;
            if support.count == 0 {
                self.falsified.insert(clause);
                scores.critical(clause, variable, -1);
                scores.falsified(clause, 1);
            } else if support.count == 1 {
                scores.critical(clause, support.variables as usize, 1);
            }
        }
    }
}
