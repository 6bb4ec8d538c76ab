//! The words in which tables say how a run ended, what it answered, and what a checker made of that.

use super::cell::Cell;
use super::role::is_among;
use crate::Status;
use crate::names::bare;

const YES: &str = "sat satisfiable satverified feasible countersatisfiable";
const NO: &str = "unsat unsatisfiable unsatverified infeasible unsolvable theorem";
const OPTIMAL: &str = "optimal optimum opt optimumfound optimalsolution";

/// Whether `word` contains one of `parts`, which have spaces between them.
pub(super) fn has_any(word: &str, parts: &str) -> bool {
    parts.split_ascii_whitespace().any(|part| word.contains(part))
}

/// The status that `word` stands for, in ASlib's terms, StarExec's, BenchExec's or everyday ones.
pub(super) fn parse(word: &str) -> Option<Status> {
    if let Ok(status) = word.parse() {
        return Some(status);
    }
    // BenchExec names the property that is false, which may be one about errors.
    if word.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("false(")) {
        return None;
    }
    // StarExec's result where there is none.
    let word = if word == "--" { "other".into() } else { bare(word) };
    let is = |list| is_among(&word, list);
    let has = |parts| has_any(&word, parts);
    Some(if has("incorrect wrong invalid") {
        Status::Other
    } else if has("timeout timedout timelimit outoftime unkillable") || is("to tle resourceout") {
        Status::Timeout
    } else if has("memout memoryout memlimit memorylimit outofmemory outofjavamemory badalloc")
        || is("mo mle oom")
    {
        Status::Memout
    } else if is("noerror noerrors") {
        Status::Ok
    } else if has("crash fail abort segfault segmentation sigsegv killed error exception assertion") {
        Status::Crash
    } else if is("ok complete completed solved success successful succeeded done finished correct")
        || [YES, NO, OPTIMAL].into_iter().any(is)
    {
        Status::Ok
    } else if is("notapplicable unsupported") {
        Status::NotApplicable
    } else if is("unknown starexecunknown") {
        Status::Unknown
    } else if is("other unsolved notsolved unsuccessful indet indeterminate gaveup dnf filewriteexceeded") {
        Status::Other
    } else {
        return None;
    })
}

/// The status of a run that failed, if `word` stands for one.
pub(super) fn failure(word: &str) -> Option<Status> {
    parse(word).filter(|&status| status != Status::Ok).map(|status| match status {
        // ASlib keeps these for feature steps.
        Status::Unknown | Status::Presolved => Status::Other,
        status => status,
    })
}

/// Whether `word` says that the run was not made.
pub(super) fn is_not_run(word: &str) -> bool {
    is_among(&bare(word), "notrun skipped pending pendingsubmission enqueued queued notstarted missing")
}

/// A yes or no.
pub(super) fn flag(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" | "1,0" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" | "0,0" => Some(false),
        _ => None,
    }
}

/// What an algorithm answered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StatedAnswer {
    /// There is a solution, or the property holds.
    Yes,
    No,
    /// There is a solution, and the best one was found.
    Optimal,
    Number(f64),
}

impl StatedAnswer {
    pub fn parse(word: &str) -> Option<Self> {
        if let Cell::Number(number) = Cell::of(word) {
            return Some(Self::Number(number));
        }
        // BenchExec adds the property that does not hold, as in `false(reach)`.
        match bare(word.split('(').next().unwrap_or(word)).as_str() {
            word if is_among(word, YES) || is_among(word, "true yes") => Some(Self::Yes),
            word if is_among(word, NO) || is_among(word, "false no") => Some(Self::No),
            word if is_among(word, OPTIMAL) => Some(Self::Optimal),
            _ => None,
        }
    }

    pub fn contradicts(self, other: Self) -> bool {
        // The relative gap at which most solvers of mixed-integer programs stop.
        const TOLERANCE: f64 = 1e-4;
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a - b).abs() > TOLERANCE * a.abs().max(b.abs()).max(1.0),
            (Self::Number(_), _) | (_, Self::Number(_)) => false,
            _ => (self == Self::No) != (other == Self::No),
        }
    }
}

/// What a checker made of an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CheckerVerdict {
    Accepted,
    Rejected,
    /// It was not asked, or ran out of time or memory.
    Open,
}

impl CheckerVerdict {
    /// None for a word that is not known, as checkers have many of their own for what they reject.
    pub fn parse(word: &str) -> Option<Self> {
        const OPEN: &str = "unknown unchecked notchecked unverified complete completed done finished noproof";
        if let Some(accepted) = flag(word) {
            return Some(if accepted { Self::Accepted } else { Self::Rejected });
        }
        let letters = bare(word);
        let status = parse(word);
        if letters.is_empty()
            || Cell::of(word) == Cell::Missing
            || is_among(&letters, OPEN)
            || letters.contains("unconfirmed")
            || is_not_run(word)
            || matches!(
                status,
                Some(Status::Timeout | Status::Memout | Status::NotApplicable | Status::Unknown)
            )
        {
            Some(Self::Open)
        } else if has_any(&letters, "notverified notvalid reject") || failure(word).is_some() {
            Some(Self::Rejected)
        } else if has_any(&letters, "verified valid correct accept pass") || status == Some(Status::Ok) {
            Some(Self::Accepted)
        } else {
            None
        }
    }
}
