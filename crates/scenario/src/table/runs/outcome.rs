//! How one run ended, from the words and numbers in its row.

use foldhash::{HashMap, HashSet};

use crate::table::cell::Cell;
use crate::table::role::Role;
use crate::table::sheet::{Row, Sheet};
use crate::table::status::{self, CheckerVerdict, StatedAnswer};
use crate::{Error, Status};

/// What the cells of a row say about its run, apart from its value.
#[derive(Clone, Copy, Default)]
pub(super) struct RowStatement {
    /// How the run ended, if that is said.
    pub status: Option<Status>,
    /// It did not succeed, and why is not said.
    pub unsolved: bool,
    pub not_run: bool,
    pub claim: Option<StatedAnswer>,
    pub expected: Option<StatedAnswer>,
    pub verified: bool,
    pub rejected: bool,
    /// A column that says `ok` of other runs is empty here.
    pub blank: bool,
    /// A column of statuses with a word that is not known.
    puzzle: Option<usize>,
}

impl RowStatement {
    fn of(role: Role, sheet: &Sheet, column: usize, word: &str, answers_by_code: bool) -> Self {
        let mut said = Self::default();
        if Cell::of(word) == Cell::Missing {
            return said;
        }
        let flag = status::flag(word);
        let failure = status::failure(word);
        match role {
            Role::Expected => said.expected = StatedAnswer::parse(word),
            Role::Verdict => {
                let verdict = CheckerVerdict::parse(word).unwrap_or(CheckerVerdict::Rejected);
                said.verified = verdict == CheckerVerdict::Accepted;
                said.rejected = verdict == CheckerVerdict::Rejected;
            }
            _ if status::is_not_run(word) => said.not_run = true,
            Role::Solved if flag == Some(true) => said.status = Some(Status::Ok),
            Role::Solved if flag == Some(false) => said.unsolved = true,
            Role::Failed if flag == Some(true) => {
                said.status = status::failure(sheet.name(column)).or(Some(Status::Other));
            }
            Role::Failed if flag == Some(false) => {}
            // Solvers in the form of the SAT competitions exit with 0 when they give up.
            Role::ExitCode => match Cell::of(word) {
                Cell::Number(10.0 | 20.0 | 30.0) => {}
                Cell::Number(0.0) if !answers_by_code => {}
                _ => said.unsolved = true,
            },
            Role::Answer if failure == Some(Status::Other) => said.unsolved = true,
            _ if failure.is_some() => said.status = failure,
            Role::Answer => said.take_claim(word),
            _ if status::parse(word).is_some() => {
                said.status = Some(Status::Ok);
                said.take_claim(word);
            }
            _ => said.puzzle = Some(column),
        }
        said
    }

    fn take_claim(&mut self, word: &str) {
        self.claim = StatedAnswer::parse(word);
        self.verified = word.to_lowercase().ends_with("verified");
    }

    fn speaks_for_success(self) -> bool {
        self.status == Some(Status::Ok)
            || matches!(self.claim, Some(StatedAnswer::Yes | StatedAnswer::No | StatedAnswer::Optimal))
    }

    /// A failure in any column outweighs an `ok` in another.
    fn and(self, other: Self) -> Self {
        Self {
            status: self.status.filter(|&status| status != Status::Ok).or(other.status).or(self.status),
            unsolved: self.unsolved || other.unsolved,
            not_run: self.not_run || other.not_run,
            claim: self.claim.or(other.claim),
            expected: self.expected.or(other.expected),
            verified: self.verified || other.verified,
            rejected: self.rejected || other.rejected,
            blank: self.blank || other.blank,
            puzzle: self.puzzle.or(other.puzzle),
        }
    }
}

/// The columns that speak of a run, each with the meaning of its words. Tables are long, and words few.
pub(super) struct Witnesses<'a>(Vec<(usize, HashMap<&'a str, RowStatement>)>);

impl<'a> Witnesses<'a> {
    pub fn of(sheet: &'a Sheet) -> Self {
        const ROLES: [Role; 7] = [
            Role::Status,
            Role::Failed,
            Role::Solved,
            Role::ExitCode,
            Role::Answer,
            Role::Expected,
            Role::Verdict,
        ];
        let columns = ROLES
            .into_iter()
            .flat_map(|role| sheet.assigned(role).into_iter().map(move |column| (role, column)));
        Self(columns.map(|(role, column)| (column, meanings(sheet, role, column))).collect())
    }

    pub fn hear(&self, row: Row) -> RowStatement {
        let statements = self.0.iter().map(|(column, meanings)| meanings[row.cell(*column)]);
        let mut said = statements.fold(RowStatement::default(), RowStatement::and);
        said.blank &= said.status.is_none() && !said.speaks_for_success();
        said
    }
}

fn meanings(sheet: &Sheet, role: Role, column: usize) -> HashMap<&str, RowStatement> {
    let words: HashSet<_> = sheet.cells(column).collect();
    let answers_by_code = words.iter().any(|word| matches!(Cell::of(word), Cell::Number(10.0 | 20.0)));
    let meaning = |word| (word, RowStatement::of(role, sheet, column, word, answers_by_code));
    let mut meanings: HashMap<_, _> = words.into_iter().map(meaning).collect();
    // Where a column names only failures, an empty cell is a success.
    if meanings.values().any(|said| said.speaks_for_success()) {
        meanings.iter_mut().for_each(|(word, said)| said.blank = Cell::of(word) == Cell::Missing);
    }
    meanings
}

/// The value and status of the run whose `column` has this `content`; none if the row does not say that it was made.
///
/// The cell may hold a word such as `timeout`, or a bound such as `>60`, in place of a number.
pub(super) fn outcome(
    sheet: &Sheet,
    row: Row,
    (column, content): (usize, Cell),
    said: &RowStatement,
    cutoff: Option<f64>,
) -> Result<Option<(f64, Status)>, Error> {
    let mut limit = cutoff;
    let mut stated = said.status;
    let value = match content {
        Cell::Number(value) => value,
        Cell::Text(word) if status::is_not_run(word) => return Ok(None),
        Cell::Text(word) if let Some(failure) = status::failure(word) => {
            stated = Some(failure);
            f64::NAN
        }
        Cell::Text(word) if let (Some(cutoff), Some(bound)) = (cutoff, lower_bound(word)) => {
            limit = Some(bound.min(cutoff));
            stated = Some(Status::Timeout);
            bound
        }
        _ => sheet.number(row, column)?,
    };
    let at_limit = limit.is_some_and(|limit| value >= limit);
    let status = match (stated, said.puzzle) {
        _ if said.not_run => return Ok(None),
        (Some(status), _) if status != Status::Ok => status,
        (None, _) if at_limit => Status::Timeout,
        _ if said.unsolved => Status::Other,
        (_, Some(puzzle)) => return Err(unknown_status(sheet, row, puzzle)),
        (None, _) if value.is_nan() => return Ok(None),
        _ if said.blank => Status::Other,
        _ => Status::Ok,
    };
    if cutoff.is_some() && value < 0.0 && status == Status::Ok {
        let cause = format!("the runtime {value} in column '{}' is negative", sheet.name(column));
        return Err(sheet.fault(row, format!("{cause}; write 'timeout' or 'crash' for a failed run")));
    }
    // A failed run's time is often -1.
    let value = if cutoff.is_some() && value < 0.0 { f64::NAN } else { value };
    Ok(Some((value, if status == Status::Timeout && limit < cutoff { Status::Capped } else { status })))
}

fn lower_bound(word: &str) -> Option<f64> {
    match Cell::of(word.strip_prefix(['>', '≥'])?.trim_start_matches(['=', ' '])) {
        Cell::Number(bound) if bound > 0.0 => Some(bound),
        _ => None,
    }
}

fn unknown_status(sheet: &Sheet, row: Row, column: usize) -> Error {
    let cause = format!("unknown status '{}' in column '{}'", row.cell(column), sheet.name(column));
    let fix = "use ok, timeout, memout, crash or other, or give the column another role, such as --column solved=NAME";
    sheet.fault(row, format!("{cause}; {fix}"))
}
