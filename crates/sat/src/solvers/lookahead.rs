//! Look-ahead search, which refutes small random formulas far sooner than clause learning.
//!
//! Each node tries both values of its most promising variables, all at once: a word holds one bit, or lane, for
//! each trial. The weights are those of Mijnders, de Wilde and Heule, "Symbiosis of search and heuristics for
//! random 3-SAT" (2010).

use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::simplify::Simplification;

/// One bit for each trial. Lane 2i makes candidate i true, and lane 2i + 1 false.
type Lanes = u64;

const ALL: Lanes = Lanes::MAX;
const EVEN: Lanes = ALL / 3;
const CANDIDATES: usize = Lanes::BITS as usize / 2;
/// A clause weighs this many times as much as one with a literal more.
const SHORTER: f32 = 3.5;
/// The least and the most that a literal weighs, where the mean is 1.
const WEIGHTS: (f32, f32) = (0.02, 8.0);
/// Each node on the path holds a copy of the clauses, so larger formulas are not tried.
const MOST_VARIABLES: usize = 2000;
const MOST_LITERALS: usize = 200_000;

/// None if the formula is too large.
pub(super) fn search(cnf: &Cnf) -> Option<Simplification> {
    if cnf.variables() > MOST_VARIABLES || cnf.literals() > MOST_LITERALS {
        return None;
    }
    let mut root = Node { weights: vec![1.0; 2 * cnf.variables()], ..Node::default() };
    root.free.extend(0..cnf.variables());
    for clause in cnf.clauses.iter() {
        root.groups.resize(root.groups.len().max(clause.len() + 1), Vec::new());
        root.groups[clause.len()].extend(clause);
    }
    let mut trials = Trials { truth: vec![0; 2 * cnf.variables()], failed: 0 };
    let mut open = vec![root];
    while let Some(mut node) = open.pop() {
        if node.groups.iter().all(Vec::is_empty) {
            let mut model = vec![false; cnf.variables()];
            for literal in node.assigned {
                model[literal.variable()] = literal.is_positive();
            }
            return Some(Simplification::Model(model));
        }
        node.reweigh();
        let candidates = node.candidates();
        if trials.propagate(&node, &candidates) {
            node.branch(&trials, candidates.len(), &mut open);
        }
    }
    Some(Simplification::Refuted)
}

/// What is left of the formula under a partial assignment.
#[derive(Default)]
struct Node {
    /// At each index from 2, the literals of all clauses of that length.
    groups: Vec<Vec<Lit>>,
    free: Vec<usize>,
    assigned: Vec<Lit>,
    /// Per literal, how much making it true constrains the rest.
    weights: Vec<f32>,
}

/// Evaluates `$body` for each clause of a node, in loops that are compiled for the usual lengths.
macro_rules! for_each_clause {
    ($node:expr, |$clause:ident| $body:block) => {
        for (length, group) in $node.groups.iter().enumerate().skip(2) {
            match length {
                2 => for $clause in group.chunks_exact(2) $body,
                3 => for $clause in group.chunks_exact(3) $body,
                4 => for $clause in group.chunks_exact(4) $body,
                5 => for $clause in group.chunks_exact(5) $body,
                _ => for $clause in group.chunks_exact(length) $body,
            }
        }
    };
}

impl Node {
    fn free_literals(&self) -> impl Iterator<Item = Lit> {
        self.free.iter().flat_map(|&variable| [true, false].map(|sign| Lit::new(variable, sign)))
    }

    /// The weight of a clause: how hard it is to satisfy. Very long ones all weigh next to nothing.
    #[inline(always)]
    fn weight_of(&self, clause: &[Lit]) -> f32 {
        clause.iter().take(12).map(|literal| self.weights[literal.index()] * (1.0 / SHORTER)).product()
    }

    /// Improves the weights that the parent had: a literal weighs as much as the clauses that it shortens.
    fn reweigh(&mut self) {
        let mut sums = vec![0.0; self.weights.len()];
        for_each_clause!(self, |clause| {
            let weight = self.weight_of(clause);
            for &literal in clause {
                sums[(!literal).index()] += weight;
            }
        });
        let mut total = f32::MIN_POSITIVE;
        for literal in self.free_literals() {
            sums[literal.index()] /= self.weights[(!literal).index()];
            total += sums[literal.index()];
        }
        let mean = total / (2 * self.free.len()) as f32;
        for literal in self.free_literals() {
            sums[literal.index()] = (sums[literal.index()] / mean).clamp(WEIGHTS.0, WEIGHTS.1);
        }
        self.weights = sums;
    }

    /// The free variables that weigh most with both values.
    fn candidates(&self) -> Vec<usize> {
        // Positive numbers are ordered as their bits are.
        let key = |variable: usize| !(self.weights[2 * variable] * self.weights[2 * variable + 1]).to_bits();
        let mut ranked: Vec<_> = self.free.iter().map(|&variable| (key(variable), variable as u32)).collect();
        if ranked.len() > CANDIDATES {
            ranked.select_nth_unstable(CANDIDATES);
        }
        ranked.iter().take(CANDIDATES).map(|&(_, variable)| variable as usize).collect()
    }

    /// Pushes what must be searched next, the likeliest to have a model last.
    fn branch(&self, trials: &Trials, candidates: usize, open: &mut Vec<Self>) {
        if self.free_literals().any(|literal| trials.truth[literal.index()] == ALL) {
            open.push(self.child(trials, ALL));
            return;
        }
        let scores = self.scores(trials);
        let merit = |candidate: usize| {
            let [yes, no] = [scores[2 * candidate], scores[2 * candidate + 1]];
            yes * no + 1e-9 * (yes + no)
        };
        let best = (0..candidates).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).expect("a free variable");
        let tighter = 2 * best + usize::from(scores[2 * best] < scores[2 * best + 1]);
        open.push(self.child(trials, 1 << tighter));
        open.push(self.child(trials, 1 << (tighter ^ 1)));
    }

    /// For each lane, the weight of the clauses that it shortens and does not satisfy.
    fn scores(&self, trials: &Trials) -> [f32; Lanes::BITS as usize] {
        let mut scores = [0.0; Lanes::BITS as usize];
        for_each_clause!(self, |clause| {
            let satisfied = clause.iter().fold(0, |lanes, literal| lanes | trials.truth[literal.index()]);
            let touched = clause.iter().fold(0, |lanes, &literal| lanes | trials.truth[(!literal).index()]);
            let mut shortened = touched & !satisfied;
            while shortened != 0 {
                let lane = shortened.trailing_zeros();
                shortened &= shortened - 1;
                let factors = clause.iter().take(12).map(|&literal| {
                    let is_false = trials.truth[(!literal).index()] >> lane & 1;
                    [self.weights[literal.index()] * (1.0 / SHORTER), 1.0][is_false as usize]
                });
                scores[lane as usize] += factors.product::<f32>();
            }
        });
        scores
    }

    /// What is left once all is assigned that holds in every one of `lanes`. That is closed under propagation.
    fn child(&self, trials: &Trials, lanes: Lanes) -> Self {
        let holds = |literal: Lit| trials.truth[literal.index()] & lanes == lanes;
        let mut groups: Vec<_> =
            self.groups.iter().map(|group| Vec::with_capacity(group.len() + 256)).collect();
        for_each_clause!(self, |clause| {
            if clause.iter().fold(false, |satisfied, &literal| satisfied | holds(literal)) {
                continue;
            }
            let length = clause.iter().filter(|&&literal| !holds(!literal)).count();
            if length == clause.len() {
                groups[length].extend_from_slice(clause);
            } else {
                groups[length].extend(clause.iter().filter(|&&literal| !holds(!literal)));
            }
        });
        let is_free =
            |&variable: &usize| !holds(Lit::new(variable, true)) && !holds(Lit::new(variable, false));
        let implied = self.free_literals().filter(|&literal| holds(literal));
        Self {
            groups,
            free: self.free.iter().copied().filter(is_free).collect(),
            assigned: self.assigned.iter().copied().chain(implied).collect(),
            weights: self.weights.clone(),
        }
    }
}

/// The assignments that follow from each trial.
struct Trials {
    /// Per literal, the lanes in which it is true.
    truth: Vec<Lanes>,
    /// The lanes that have reached a conflict.
    failed: Lanes,
}

impl Trials {
    /// Propagates both values of each candidate. False if that refutes the node.
    fn propagate(&mut self, node: &Node, candidates: &[usize]) -> bool {
        self.truth.fill(0);
        self.failed = 0;
        for (candidate, &variable) in candidates.iter().enumerate() {
            self.truth[Lit::new(variable, true).index()] = 1 << (2 * candidate);
            self.truth[Lit::new(variable, false).index()] = 2 << (2 * candidate);
        }
        loop {
            let mut changed = self.sweep(node);
            if self.failed & self.failed >> 1 & EVEN != 0 {
                return false;
            }
            // What follows from both values of a candidate, or from the only one left, holds in every lane.
            for &variable in &node.free {
                let pair = &mut self.truth[2 * variable..][..2];
                for truth in &mut *pair {
                    let lanes = *truth | self.failed;
                    if lanes & lanes >> 1 & EVEN != 0 {
                        changed |= !*truth;
                        *truth = ALL;
                    }
                }
                changed |= pair[0] & pair[1];
            }
            let failed_before = self.failed;
            for &variable in &node.free {
                self.failed |= self.truth[2 * variable] & self.truth[2 * variable + 1];
            }
            if changed & !failed_before == 0 {
                return true;
            }
        }
    }

    /// Visits each clause once, and makes its last open literal true. Gives the lanes in which something changed.
    fn sweep(&mut self, node: &Node) -> Lanes {
        let truth = &mut self.truth[..];
        let mut changed = 0;
        let mut conflicts = 0;
        for_each_clause!(node, |clause| {
            let mut one_open = 0;
            let mut two_open = 0;
            let mut satisfied = 0;
            for &literal in clause {
                let open = !truth[(!literal).index()];
                two_open |= one_open & open;
                one_open |= open;
                satisfied |= truth[literal.index()];
            }
            let forcing = !(two_open | satisfied | self.failed);
            if clause.len() == 2 || forcing != 0 {
                conflicts |= forcing & !one_open;
                changed |= forcing;
                for &literal in clause {
                    truth[literal.index()] |= forcing & !truth[(!literal).index()];
                }
            }
        });
        self.failed |= conflicts;
        // A new conflict is news for the other lanes too.
        if conflicts == 0 { changed } else { ALL }
    }
}
