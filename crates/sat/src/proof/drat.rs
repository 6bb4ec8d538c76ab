//! DRAT (Wetzler, Heule and Hunt, 2014), checked forwards by unit propagation with watched literals.

use std::io::BufRead;

use foldhash::HashMap;

use super::BadProof;
use crate::Formula;
use crate::literal::Lit;

/// Checks that `proof`, DRAT as text with one step to a line, refutes `formula`. Gives up once `stop` says so.
pub fn check_drat(formula: &Formula, proof: impl BufRead, stop: impl Fn() -> bool) -> Result<(), BadProof> {
    const BETWEEN_POLLS: u64 = 64;
    let mut checker = DratChecker::default();
    for (number, clause) in (0..).zip(formula.clauses()) {
        if number % BETWEEN_POLLS == 0 && stop() {
            return Err(BadProof::Stopped);
        }
        let clause = checker.import(clause);
        checker.add(clause);
    }
    for (number, line) in (1..).zip(proof.split(b'\n')) {
        if checker.refuted {
            break;
        }
        if number % BETWEEN_POLLS == 0 && stop() {
            return Err(BadProof::Stopped);
        }
        let line = line?;
        let line = line.trim_ascii();
        if matches!(line, [] | [b'c', ..]) {
            continue;
        }
        let deleted = line.strip_prefix(b"d");
        let clause = checker.import(&literals(deleted.unwrap_or(line)).ok_or(BadProof::Malformed(number))?);
        if deleted.is_some() {
            checker.delete(clause);
        } else if checker.is_implied(&clause) || checker.is_redundant(&clause) {
            checker.add(clause);
        } else {
            return Err(BadProof::Unjustified(number));
        }
    }
    if checker.refuted { Ok(()) } else { Err(BadProof::Incomplete) }
}

/// The numbers before the 0 that ends `line`.
fn literals(line: &[u8]) -> Option<Vec<i32>> {
    let words = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let mut numbers: Vec<i32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (numbers.pop() == Some(0) && !numbers.contains(&0)).then_some(numbers)
}

/// The clauses so far. Units are kept on the trail for good, even if the proof deletes their reasons.
#[derive(Default)]
struct DratChecker {
    /// The index of each variable number, so that memory does not follow the largest.
    indices: HashMap<u32, usize>,
    /// The first two literals of each are watched. A deleted one is empty.
    clauses: Vec<Box<[Lit]>>,
    /// The places in `clauses`, by the sorted literals with which a clause was added.
    places: HashMap<Vec<Lit>, Vec<usize>>,
    /// Per literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Lit)>>,
    /// Per literal, whether any clause has ever had it.
    occurs: Vec<bool>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    refuted: bool,
}

impl DratChecker {
    fn import(&mut self, clause: &[i32]) -> Vec<Lit> {
        let mut literals = Vec::with_capacity(clause.len());
        for &literal in clause {
            let next = self.indices.len();
            literals.push(Lit::new(*self.indices.entry(literal.unsigned_abs()).or_insert(next), literal > 0));
        }
        let count = 2 * self.indices.len();
        self.watches.resize(count, Vec::new());
        self.occurs.resize(count, false);
        self.is_true.resize(count, false);
        literals
    }

    fn add(&mut self, clause: Vec<Lit>) {
        let key = sorted(clause);
        if key.iter().any(|literal| self.is_true[literal.index()]) {
            return;
        }
        let open: Box<[Lit]> =
            key.iter().copied().filter(|&literal| !self.is_true[(!literal).index()]).collect();
        match *open {
            [] => self.refuted = true,
            [unit] => self.refuted |= !self.propagate([unit]),
            [first, second, ..] => {
                let place = self.clauses.len();
                self.watches[first.index()].push((place as u32, second));
                self.watches[second.index()].push((place as u32, first));
                for literal in &open {
                    self.occurs[literal.index()] = true;
                }
                self.clauses.push(open);
                self.places.entry(key).or_default().push(place);
            }
        }
    }

    fn delete(&mut self, clause: Vec<Lit>) {
        let Some((key, mut places)) = self.places.remove_entry(&sorted(clause)) else { return };
        if let Some(place) = places.pop() {
            self.clauses[place] = Box::default();
        }
        if !places.is_empty() {
            self.places.insert(key, places);
        }
    }

    /// Whether unit propagation from the negation of `clause` reaches a conflict.
    fn is_implied(&mut self, clause: &[Lit]) -> bool {
        let units = self.trail.len();
        let consistent = self.propagate(clause.iter().map(|&literal| !literal));
        for literal in self.trail.drain(units..) {
            self.is_true[literal.index()] = false;
        }
        !consistent
    }

    /// Whether every resolvent on the first literal of `clause` is implied.
    fn is_redundant(&mut self, clause: &[Lit]) -> bool {
        let Some(opposite) = clause.first().map(|&pivot| !pivot) else { return false };
        if self.is_true[opposite.index()] {
            return false;
        }
        if !self.occurs[opposite.index()] {
            return true;
        }
        let partners = self.clauses.iter().filter(|other| other.contains(&opposite));
        let rests = partners.map(|other| other.iter().filter(|&&literal| literal != opposite));
        let resolvents: Vec<Vec<Lit>> = rests.map(|rest| rest.chain(clause).copied().collect()).collect();
        resolvents.iter().all(|resolvent| self.is_implied(resolvent))
    }

    /// Makes `literals` true, with all that follows. False on a conflict.
    fn propagate(&mut self, literals: impl IntoIterator<Item = Lit>) -> bool {
        let mut next = self.trail.len();
        let mut consistent = literals.into_iter().all(|literal| self.assign(literal));
        while consistent && let Some(&literal) = self.trail.get(next) {
            next += 1;
            let mut watches = std::mem::take(&mut self.watches[(!literal).index()]);
            watches.retain(|&(place, other)| {
                !consistent || self.is_true[other.index()] || self.visit(place, !literal, &mut consistent)
            });
            self.watches[(!literal).index()] = watches;
        }
        consistent
    }

    /// Moves a clause's watch away from the `falsified` literal, or else propagates. Tells whether the watch stays.
    fn visit(&mut self, place: u32, falsified: Lit, consistent: &mut bool) -> bool {
        let [first, second, rest @ ..] = &mut *self.clauses[place as usize] else { return false };
        if *first == falsified {
            std::mem::swap(first, second);
        }
        let first = *first;
        if self.is_true[first.index()] {
            return true;
        }
        if let Some(open) = rest.iter_mut().find(|literal| !self.is_true[(!**literal).index()]) {
            std::mem::swap(second, open);
            self.watches[second.index()].push((place, first));
            return false;
        }
        *consistent = self.assign(first);
        true
    }

    /// False if `literal` is false already.
    fn assign(&mut self, literal: Lit) -> bool {
        if self.is_true[(!literal).index()] {
            return false;
        }
        if !std::mem::replace(&mut self.is_true[literal.index()], true) {
            self.trail.push(literal);
        }
        true
    }
}

fn sorted(mut clause: Vec<Lit>) -> Vec<Lit> {
    clause.sort_unstable();
    clause.dedup();
    clause
}
