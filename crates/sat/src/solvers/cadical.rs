//! CaDiCaL 3, whose proof is written as DRAT or checked as LRAT while it is derived.

use std::cell::RefCell;
use std::fs::File;
use std::rc::Rc;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};

use super::{SolveError, SolveOptions};
use crate::dimacs::LiteralLines;
use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::proof::LratChecker;
use crate::simplify::Simplification;

/// Options that differ from CaDiCaL's defaults.
pub(super) type CadicalMode = &'static [(&'static str, i32)];

pub(super) const DEFAULT: CadicalMode = &[];
/// Long phases without restarts, and light simplifying only at the start. `cargo xtask builtin-engines` found it.
pub(super) const SAT: CadicalMode = &[
    ("stabilizeonly", 1),
    ("chrono", 0),
    ("shrink", 0),
    ("reduceint", 75),
    ("reducetarget", 50),
    ("preprocesslight", 1),
    ("inprocessing", 0),
];
/// Frequent restarts, and no simplifying at all. The same search found it.
pub(super) const PLAIN: CadicalMode = &[
    ("stabilize", 0),
    ("target", 2),
    ("phase", 0),
    ("rephase", 0),
    ("restartint", 10),
    ("chrono", 0),
    ("shrink", 0),
    ("reducetarget", 50),
    ("inprocessing", 0),
];
/// CaDiCaL's `--unsat`, which restarts often, with early simplifying and bounded variable addition.
pub(super) const UNSAT: CadicalMode = &[("stabilize", 0), ("walk", 0), ("preprocesslight", 1), ("factor", 1)];

/// Solves the clauses that `load` hands over.
pub(super) fn solve(
    load: impl FnOnce(&mut dyn FnMut(&[i32])),
    numbering: &Numbering,
    configuration: CadicalMode,
    options: SolveOptions,
) -> Result<Simplification, SolveError> {
    let mut solver = CaDiCal::new();
    for &(name, value) in configuration.iter().chain(options.cadical) {
        if !solver.set(name, value) {
            return Err(SolveError::Failed(format!("CaDiCaL has no option '{name}'")));
        }
    }
    if matches!(numbering, Numbering::Sparse(_)) {
        // The file's numbering may have no room for further variables.
        solver.set("factor", 0);
    }
    let is_traced = options.verify || options.proof.is_some();
    let tracer = is_traced.then(|| Rc::new(RefCell::new(Tracer::new(numbering, options))));
    if let Some(tracer) = &tracer {
        let needs_hints = tracer.borrow().checker.is_some();
        solver.connect_proof_tracer1(tracer.clone(), needs_hints, false);
        solver.connect_terminator(tracer.clone());
    }

    let variables = solver.declare_more_variables(numbering.len() as i32);
    let mut literals = Vec::new();
    load(&mut |clause| {
        if let Some(tracer) = &tracer {
            tracer.borrow_mut().loading = Some(numbering.clause(clause).collect());
        }
        literals.clear();
        literals.extend(numbering.clause(clause).map(Lit::to_dimacs));
        solver.clause6(&literals);
    });
    let status = solver.solve();
    if let Some(tracer) = &tracer {
        tracer.borrow_mut().finish(status)?;
    }
    match status {
        Status::SATISFIABLE => {
            Ok(Simplification::Model((1..=variables).map(|number| solver.val(number) > 0).collect()))
        }
        Status::UNSATISFIABLE => Ok(Simplification::Refuted),
        Status::UNKNOWN => Err(SolveError::Failed("CaDiCaL stopped without an answer".into())),
    }
}

/// Takes the steps of a proof, and stops the search at the first that cannot be written or does not follow.
struct Tracer {
    numbering: Numbering,
    lines: Option<LiteralLines<File>>,
    checker: Option<LratChecker>,
    /// The clause that CaDiCaL is being given. The checker takes it from us, and only its number from CaDiCaL.
    loading: Option<Box<[Lit]>>,
    failure: Option<SolveError>,
}

impl Tracer {
    fn new(numbering: &Numbering, options: SolveOptions) -> Self {
        Self {
            numbering: numbering.clone(),
            lines: options.proof.map(LiteralLines::new),
            checker: options.verify.then(|| LratChecker::new(numbering.len())),
            loading: None,
            failure: None,
        }
    }

    fn write(&mut self, prefix: &str, clause: &[i32]) {
        let literals = clause.iter().map(|&literal| self.numbering.name(Lit::from_dimacs(literal)));
        if let Some(lines) = &mut self.lines
            && let Err(cause) = lines.write(prefix, literals, "0\n")
        {
            self.failure.get_or_insert(cause.into());
        }
    }

    fn finish(&mut self, status: Status) -> Result<(), SolveError> {
        if status == Status::UNSATISFIABLE {
            // CaDiCaL derives no empty clause if the formula has one.
            self.write("", &[]);
        }
        self.failure.take().map_or(Ok(()), Err)?;
        self.lines.as_mut().map(LiteralLines::finish).transpose()?;
        match &self.checker {
            Some(checker) if status == Status::UNSATISFIABLE => Ok(checker.conclude()?),
            _ => Ok(()),
        }
    }
}

impl Terminator for Tracer {
    fn terminated(&mut self) -> bool {
        self.failure.is_some()
    }
}

impl ProofTracer for Tracer {
    fn add_original_clause(&mut self, id: i64, _: bool, _: &[i32], _: bool) {
        if let (Some(checker), Some(clause)) = (&mut self.checker, self.loading.take()) {
            checker.assume(id, clause);
        }
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        if !clause.is_empty() {
            self.write("", clause);
        }
        if let Some(checker) = &mut self.checker
            && let Err(fault) =
                checker.derive(id, clause.iter().copied().map(Lit::from_dimacs).collect(), hints)
        {
            self.failure.get_or_insert(fault.into());
        }
    }

    fn delete_clause(&mut self, id: i64, _: bool, clause: &[i32]) {
        self.write("d ", clause);
        if let Some(checker) = &mut self.checker {
            checker.delete(id);
        }
    }

    // The rest serves incremental solving and other formats of proofs.
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
