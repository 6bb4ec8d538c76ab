//! Cardinality constraints that are written out as all their clauses, such as "at most one" in pairs.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::parity::Xor;
use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::work::Work;

/// Clauses of more literals are taken as they are.
const LONGEST: usize = 5;
/// The work of looking up a clause.
const LOOKUP: usize = 8;

/// That at least `bound` of some literals are true.
#[derive(Debug, PartialEq)]
pub(crate) struct AtLeast {
    /// Ascending, and each of another variable.
    pub literals: Vec<Lit>,
    pub bound: usize,
}

/// A short clause's literals, ascending, with the first repeated to fill the places.
type Key = [Lit; LONGEST];

fn key(literals: impl IntoIterator<Item = Lit>) -> Key {
    let mut key = [Lit::new(0, true); LONGEST];
    let length = key.iter_mut().zip(literals).map(|(place, literal)| *place = literal).count();
    key[..length].sort_unstable();
    let first = key[0];
    key[length..].fill(first);
    key
}

/// Constraints that together say what the clauses say. If every k of n literals form a clause, then at most k - 1
/// are false; such sets are grown greedily from each clause while the work lasts (Biere et al., SAT 2014).
pub(crate) fn cardinality_constraints(cnf: &Cnf, work: &mut Work) -> Vec<AtLeast> {
    let short = cnf.clauses.iter().filter(|clause| clause.len() <= LONGEST);
    // For each short clause, whether a constraint has it.
    let mut covered: HashMap<Key, bool> = short.map(|clause| (key(clause.iter().copied()), false)).collect();
    let mut constraints = Vec::new();
    // Growing may take a wrong turn where sets overlap, so the usual "exactly one" is looked for first.
    for clause in cnf.clauses.iter().filter(|clause| clause.len() > 2) {
        let pairs = clause.iter().tuple_combinations().map(|(&a, &b)| key([!a, !b]));
        let is_exclusive = pairs.clone().all(|pair| {
            work.spend(1);
            work.remains() && covered.contains_key(&pair)
        });
        if is_exclusive {
            covered.extend(pairs.map(|pair| (pair, true)));
            let literals = clause.iter().map(|&literal| !literal).sorted_unstable().collect();
            constraints.push(AtLeast { literals, bound: clause.len() - 1 });
        }
    }
    for clause in cnf.clauses.iter() {
        let mut literals = clause.to_vec();
        if clause.len() <= LONGEST {
            if covered[&key(clause.iter().copied())] {
                continue;
            }
            grow(&mut literals, cnf, &covered, work);
            for subset in literals.iter().copied().combinations(clause.len()) {
                covered.insert(key(subset), true);
            }
        }
        literals.sort_unstable();
        constraints.push(AtLeast { bound: literals.len() + 1 - clause.len(), literals });
    }
    constraints
}

/// Adds to a clause's `literals` each other that makes a clause with every choice of the rest.
fn grow(literals: &mut Vec<Lit>, cnf: &Cnf, clauses: &HashMap<Key, bool>, work: &mut Work) {
    let length = literals.len();
    let rarest = *literals.iter().min_by_key(|&&literal| cnf.with(literal).len()).expect("a literal");
    for &other in cnf.with(rarest) {
        if !work.remains() {
            return;
        }
        let other = &cnf.clauses[other as usize];
        work.spend(length);
        if other.len() != length {
            continue;
        }
        let Ok(&candidate) =
            other.iter().filter(|literal| !literals[..length].contains(literal)).exactly_one()
        else {
            continue;
        };
        let is_new = literals.iter().all(|literal| literal.variable() != candidate.variable());
        let fits = is_new
            && literals.iter().copied().combinations(length - 1).all(|rest| {
                work.spend(LOOKUP);
                clauses.contains_key(&key(rest.into_iter().chain([candidate])))
            });
        if fits {
            literals.push(candidate);
        }
    }
}

/// The parity of each set of literals of which an exact number is true.
pub(crate) fn equations(constraints: &[AtLeast]) -> Vec<Xor> {
    let known: HashSet<_> =
        constraints.iter().map(|constraint| (&constraint.literals, constraint.bound)).collect();
    let mut xors = Vec::new();
    for AtLeast { literals, bound } in constraints.iter().filter(|found| found.literals[0].is_positive()) {
        let negated = literals.iter().map(|&literal| !literal).collect_vec();
        if known.contains(&(&negated, literals.len() - bound)) {
            let negative = literals.iter().filter(|literal| !literal.is_positive()).count();
            let variables = literals.iter().map(|literal| literal.variable() as u32).collect();
            xors.push(Xor { variables, odd: (bound + negative) % 2 == 1 });
        }
    }
    xors
}
