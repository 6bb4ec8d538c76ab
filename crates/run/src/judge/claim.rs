//! An answer in any domain: a verdict, an objective value, or both.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a solver says of an instance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    /// In lower case: `sat`, `unsat`, `optimal`, `infeasible`, `unbounded`, or a generic solver's own word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// The value that it calls optimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<f64>,
    /// Whether a higher objective is better on this instance.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub maximize: bool,
    /// What the checks of the run itself found.
    pub evidence: Evidence,
}

/// How far a claim was checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// It is false, for this reason.
    Refuted(String),
    /// Nothing speaks for it but the solver.
    #[default]
    Unchecked,
    /// The user's checker accepted it.
    Checker,
    /// Its model, solution or proof was checked. A solution shows that its objective is reached, not that it is optimal.
    Witness,
}

impl Claim {
    /// A verdict as a solver or a table spells it.
    pub(crate) fn stated(verdict: &str) -> Self {
        let verdict = verdict.trim().to_lowercase();
        let usual = match verdict.as_str() {
            "satisfiable" => "sat",
            "unsatisfiable" => "unsat",
            "optimum" | "optimum found" => "optimal",
            other => other,
        };
        Self { verdict: Some(usual.into()), ..Self::default() }
    }

    /// A verdict whose witness was checked.
    pub fn proven(verdict: &str) -> Self {
        Self { evidence: Evidence::Witness, ..Self::stated(verdict) }
    }

    /// The answer of a SAT solver: a checked model, or a bare UNSAT.
    pub fn satisfiable(satisfiable: bool) -> Self {
        if satisfiable { Self::proven("sat") } else { Self::stated("unsat") }
    }

    pub(crate) fn optimal(objective: f64) -> Self {
        Self { objective: Some(objective), ..Self::stated("optimal") }
    }

    pub(crate) fn refuted(self, reason: impl Into<String>) -> Self {
        Self { evidence: Evidence::Refuted(reason.into()), ..self }
    }

    /// What a solver is no longer trusted with, once such an answer was false: the verdict if it is one word.
    pub fn kind(&self) -> &str {
        match self.verdict.as_deref() {
            Some(word) if !word.is_empty() && word.chars().all(char::is_alphabetic) => word,
            _ => "other",
        }
    }

    /// Whether it is true whoever made it.
    pub fn is_proven(&self) -> bool {
        self.evidence == Evidence::Witness && self.objective.is_none()
    }

    /// Whether it comes with a checked solution that reaches its objective.
    pub(super) fn is_reached(&self) -> bool {
        matches!(self.evidence, Evidence::Witness | Evidence::Checker) && self.objective.is_some()
    }

    /// The objective, signed so that less is better.
    pub(super) fn cost(&self) -> Option<f64> {
        self.objective.map(|objective| if self.maximize { -objective } else { objective })
    }

    /// Whether the two cannot both be true.
    pub(super) fn contradicts(&self, other: &Self, tolerance: f64) -> bool {
        if let (Some(ours), Some(theirs)) = (self.objective, other.objective)
            && differ(ours, theirs, tolerance)
        {
            return true;
        }
        match (&self.verdict, &other.verdict) {
            (Some(ours), Some(theirs)) => !go_together(ours, theirs, tolerance),
            (Some(_), None) => other.objective.is_some() && self.denies_optimum(),
            (None, Some(_)) => self.objective.is_some() && other.denies_optimum(),
            (None, None) => false,
        }
    }

    /// Whether what was checked of this claim shows that `other` is false.
    pub(super) fn disproves(&self, other: &Self, tolerance: f64) -> bool {
        match (self.objective, other.objective) {
            _ if self.is_proven() => self.contradicts(other, tolerance),
            _ if !self.is_reached() => false,
            (Some(ours), Some(theirs)) => differ(ours, theirs, tolerance) && (ours > theirs) == self.maximize,
            _ => other.verdict.as_deref().is_some_and(denies_solution),
        }
    }

    fn denies_optimum(&self) -> bool {
        self.verdict.as_deref().is_some_and(|verdict| denies_solution(verdict) || verdict == "unbounded")
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.verdict, self.objective) {
            (Some(verdict), Some(objective)) => write!(f, "{verdict:.80} {objective}"),
            (Some(verdict), None) => write!(f, "{verdict:.80}"),
            (None, Some(objective)) => write!(f, "{objective}"),
            (None, None) => f.write_str("solved"),
        }
    }
}

/// Whether two values are further apart than `tolerance`, relative to the larger of them or to one.
fn differ(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() > tolerance * a.abs().max(b.abs()).max(1.0)
}

fn denies_solution(verdict: &str) -> bool {
    matches!(verdict, "unsat" | "infeasible")
}

fn go_together(a: &str, b: &str, tolerance: f64) -> bool {
    if let (Ok(a), Ok(b)) = (a.parse(), b.parse()) {
        return !differ(a, b, tolerance);
    }
    a == b || (denies_solution(a) && denies_solution(b)) || implies(a, b) || implies(b, a)
}

fn implies(strong: &str, weak: &str) -> bool {
    matches!(strong, "sat" | "feasible" | "optimal" | "unbounded") && matches!(weak, "sat" | "feasible")
}
