//! How a run ended, from the words and numbers in its row.

use super::cell::Cell;
use super::role::{Role, bare};
use super::sheet::{Row, Sheet};
use crate::{Error, Status};

/// The status that `word` stands for, in ASlib's terms, StarExec's or everyday ones.
pub(super) fn parse(word: &str) -> Option<Status> {
    // Most files use ASlib's own words, and tables of runs are long.
    if let Ok(status) = word.parse() {
        return Some(status);
    }
    // StarExec's result where there is none.
    let word = if word == "--" { "other".into() } else { bare(word) };
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    Some(match word.as_str() {
        _ if ["incorrect", "wrong", "invalid"].iter().any(|part| word.contains(part)) => Status::Other,
        _ if starts(&["timeout", "timedout", "timelimit", "outoftime"]) => Status::Timeout,
        _ if starts(&["memout", "memoryout", "memlimit", "memorylimit", "outofmemory"]) => Status::Memout,
        _ if starts(&["crash", "fail", "abort", "segfault", "killed"]) || word.ends_with("error") => {
            Status::Crash
        }
        "ok" | "complete" | "completed" | "solved" | "success" | "done" | "finished" | "optimal" | "sat"
        | "unsat" | "satisfiable" | "unsatisfiable" | "satverified" | "unsatverified" => Status::Ok,
        "to" | "tle" => Status::Timeout,
        "mo" | "mle" | "oom" => Status::Memout,
        "presolved" => Status::Presolved,
        "notapplicable" => Status::NotApplicable,
        "unknown" => Status::Unknown,
        "other" | "unsolved" | "indet" | "indeterminate" | "starexecunknown" | "filewriteexceeded" => {
            Status::Other
        }
        _ => return None,
    })
}

/// The status of a run that failed, if `word` stands for one.
pub(super) fn failure(word: &str) -> Option<Status> {
    parse(word).filter(|&status| status != Status::Ok).map(of_run)
}

/// ASlib keeps two of its statuses for feature steps.
fn of_run(status: Status) -> Status {
    match status {
        Status::Unknown | Status::Presolved => Status::Other,
        status => status,
    }
}

/// The status that a cell of a `solved` column stands for.
fn of_flag(word: &str) -> Option<Status> {
    match word.to_lowercase().as_str() {
        "true" | "yes" | "1" | "1.0" => Some(Status::Ok),
        "false" | "no" | "0" | "0.0" => Some(Status::Other),
        _ => None,
    }
}

/// What the `status` and `answer` columns say. A run that is complete may still have given no right answer.
pub(super) fn stated(
    sheet: &Sheet,
    row: Row,
    status: Option<usize>,
    answer: Option<usize>,
) -> Result<Option<Status>, Error> {
    let stated = match status.map(|column| (column, row.cell(column))) {
        Some((column, word)) if Cell::of(word) != Cell::Missing => {
            let is_flag = || Role::Solved.matches(sheet.name(column));
            let status = parse(word).or_else(|| of_flag(word).filter(|_| is_flag()));
            let cause = || format!("unknown status '{word}'; use ok, timeout, memout, crash or other");
            Some(status.ok_or_else(|| sheet.fault(row, cause()))?)
        }
        _ => None,
    };
    Ok(match (stated, answer.and_then(|column| failure(row.cell(column)))) {
        (None | Some(Status::Ok), Some(failure)) => Some(failure),
        _ => stated.map(of_run),
    })
}

/// The value and status of a run. Its cell may hold a word such as `timeout` in place of a number.
pub(super) fn outcome(
    sheet: &Sheet,
    row: Row,
    column: usize,
    stated: Option<Status>,
    cutoff: Option<f64>,
) -> Result<(f64, Status), Error> {
    let value = match row.content(column) {
        Cell::Number(value) => value,
        Cell::Text(word) if let Some(failure) = failure(word) => return Ok((f64::NAN, failure)),
        _ => sheet.number(row, column)?,
    };
    let status = stated.unwrap_or(match cutoff {
        _ if value.is_nan() => Status::Other,
        Some(cutoff) if value >= cutoff => Status::Timeout,
        _ => Status::Ok,
    });
    if cutoff.is_some() && status == Status::Ok && value < 0.0 {
        let cause = format!("the runtime {value} in column '{}' is negative", sheet.name(column));
        return Err(sheet.fault(row, format!("{cause}; leave the cell of a failed run empty")));
    }
    Ok((value, status))
}
