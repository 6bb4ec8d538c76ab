//! Deciding what each column of a table of runs is for, from its name and its content.
//!
//! Roles that the user gave stay as they are. The readers go by roles alone.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::goal::Goal;
use crate::names::{self, bare, listed};
use crate::table::cell::Cell;
use crate::table::role::{self, ASIDES, BOOKKEEPING, IDENTIFIERS, Role, SUMMARIES, TRIALS, is_among};
use crate::table::sheet::Sheet;
use crate::table::status::{self, CheckerVerdict, StatedAnswer};
use crate::{Error, Problem, Status};

/// Parts of the headings of columns about checking an answer.
const CHECKERS: &str = "verif check proof valid witness drat lrat cake";
/// A column with more different words than this holds names or remarks.
const MOST_WORDS: usize = 50;

/// What the choice of roles depends on, beside the table itself.
pub(in crate::table) struct Casting<'a> {
    pub goal: Goal,
    /// The name of the column to score.
    pub measure: Option<&'a str>,
    /// Whether there are several tables of runs, so that each may be of one algorithm.
    pub several: bool,
    /// Whether the features have an instance of this name.
    pub has_features: &'a dyn Fn(&str) -> bool,
}

impl Casting<'_> {
    /// Gives the columns of `sheet` their roles. It has a row per run if one of them is the goal's.
    pub fn cast(&self, sheet: &mut Sheet, warnings: &mut Vec<Problem>) -> Result<(), Error> {
        let algorithm = self.algorithm_column(sheet);
        if let Some(column) = algorithm {
            sheet.assign(column, Role::Algorithm);
            sheet.claim(Role::Configuration);
        }
        if let Some(column) = sheet.assigned(Role::Repetition).into_iter().chain(sheet.headed(TRIALS)).next()
        {
            sheet.assign(column, Role::Repetition);
        }
        let key = self.key(sheet, algorithm)?;
        sheet.assign(key, Role::Instance);
        refuse_summary_row(sheet, key)?;
        if let Some(column) = sheet.column(Role::Limit).filter(|&column| holds_limits(sheet, column))
            && self.goal.cutoff().is_some()
        {
            sheet.assign(column, Role::Limit);
        }
        if algorithm.is_some() || self.is_of_one_algorithm(sheet) {
            self.cast_long(sheet, key, warnings)
        } else {
            self.cast_wide(sheet, key, warnings)
        }
    }

    fn value_column(&self, sheet: &Sheet) -> Option<usize> {
        sheet.column(Role::Time).or(sheet.column(Role::Score))
    }

    /// In a wide table, an algorithm may be called `solver`.
    fn algorithm_column(&self, sheet: &Sheet) -> Option<usize> {
        let names_a_value = self.value_column(sheet).is_some() || self.measure.is_some();
        let holds_names = |&column: &usize| names_a_value || !holds_runs(sheet, column);
        match sheet.assigned(Role::Algorithm)[..] {
            [column] if holds_names(&column) => Some(column),
            _ => sheet.headed(Role::Algorithm.headings()).into_iter().find(holds_names),
        }
    }

    /// Whether a table that names no algorithm has a time and its like, and not a column per algorithm.
    fn is_of_one_algorithm(&self, sheet: &Sheet) -> bool {
        let is_measure =
            |&column: &usize| self.measure.is_some_and(|name| bare(name) == bare(sheet.name(column)));
        let may_be_algorithm = |&column: &usize| sheet.has_numbers(column) && !is_no_algorithm(sheet, column);
        let open = sheet.open_columns();
        !sheet.assigned(self.goal.role()).is_empty()
            || self.several && open.iter().any(is_measure)
            || self.value_column(sheet).is_some()
                && sheet.assigned(Role::Algorithm).is_empty()
                && (self.several
                    || sheet.column(Role::Status).is_some()
                    || !open.iter().any(may_be_algorithm))
    }

    /// Of the columns that may name the instances, the first that tells the rows apart and joins the features.
    fn key(&self, sheet: &Sheet, algorithm: Option<usize>) -> Result<usize, Error> {
        let usual = match (sheet.instance_column(), algorithm) {
            (Err(_), Some(0)) if sheet.cells(0).all_unique() => {
                return Err(sheet.header_fault(
                    "the table has a row per algorithm; transpose it, so that each instance has a row",
                ));
            }
            (usual, _) => usual?,
        };
        let mut others = [sheet.headed(Role::Instance.headings()), sheet.headed(IDENTIFIERS)].concat();
        // A name for each run, where there are several algorithms, is no name of an instance.
        let names_runs = |column| {
            algorithm.is_some_and(|algorithm| !sheet.cells(algorithm).all_equal())
                && sheet.cells(column).all_unique()
        };
        others.retain(|&column| column != usual && sheet.is_text(column) && !names_runs(column));
        if others.is_empty() || sheet.role(usual).is_some() {
            return Ok(usual);
        }
        let parts = algorithm
            .into_iter()
            .chain([Role::Configuration, Role::Repetition].map(|role| sheet.assigned(role)).concat());
        let parts = parts.collect_vec();
        let tells_apart = |key: &usize| {
            let keys =
                sheet.rows().map(|row| parts.iter().chain([key]).map(|&part| row.cell(part)).collect_vec());
            keys.into_iter().all_unique()
        };
        let unique = [usual].into_iter().chain(others).filter(tells_apart).collect_vec();
        let joining = unique.iter().find(|&&column| sheet.cells(column).any(self.has_features));
        Ok(*joining.or(unique.first()).unwrap_or(&usual))
    }

    fn cast_long(&self, sheet: &mut Sheet, key: usize, warnings: &mut Vec<Problem>) -> Result<(), Error> {
        let asked = self.measure.map(|name| column_called(sheet, name)).transpose()?;
        if let Some(column) = asked.or(sheet.column(self.goal.role())) {
            sheet.assign(column, self.goal.role());
            if asked.is_none() {
                warnings.extend(self.rivals(sheet, column));
            }
        }
        cast_outcomes(sheet, key, self.goal);
        let value = match sheet.assigned(self.goal.role())[..] {
            [] => only_numbers(sheet)?,
            [column] => column,
            _ => return Err(sheet.header_fault(format!("only one column can be the {}", self.goal.role()))),
        };
        sheet.assign(value, self.goal.role());
        let unit = role::split_unit(sheet.name(value)).1.to_lowercase();
        if self.goal.cutoff().is_some() && !unit.is_empty() && !unit.starts_with('s') {
            let name = sheet.name(value);
            warnings.push(
                sheet.remark(format!("'{name}' is in {unit}, so --cutoff and all costs are taken to be too")),
            );
        }
        Ok(())
    }

    /// Names the other columns that could be scored in place of `column`.
    fn rivals(&self, sheet: &Sheet, column: usize) -> Option<Problem> {
        let rivals = sheet.headed(self.goal.role().headings());
        let choice = listed(&rivals.iter().map(|&rival| sheet.name(rival)).collect_vec());
        let scored = sheet.name(column);
        (!rivals.is_empty())
            .then(|| sheet.remark(format!("scoring '{scored}' and not {choice}; choose with --measure")))
    }

    fn cast_wide(&self, sheet: &mut Sheet, key: usize, warnings: &mut Vec<Problem>) -> Result<(), Error> {
        sheet.split_by_prefix();
        let (kept, mut dropped): (Vec<_>, Vec<_>) =
            (sheet.open_columns().into_par_iter()).filter(|&column| holds_runs(sheet, column)).partition(
                |&column| !(is_no_algorithm(sheet, column) || column < key && counts_rows(sheet, column)),
            );
        let mut algorithms = [sheet.assigned(Role::Algorithm), kept].concat();
        if let Some(column) = best_of_the_others(sheet, &algorithms, self.goal)
            && sheet.role(column).is_none()
        {
            algorithms.retain(|&other| other != column);
            let name = sheet.name(column);
            warnings.push(sheet.remark(format!(
                "'{name}' is the best of the other columns in every row, and is left out; --column algorithm=NAME keeps it"
            )));
        }
        dropped.retain(|&column| sheet.has_numbers(column));
        if !dropped.is_empty() {
            let names = listed(&dropped.iter().map(|&column| sheet.name(column)).collect_vec());
            warnings.push(sheet.remark(format!(
                "not taken for algorithms, and left out: {names}; --column algorithm=NAME keeps one"
            )));
        }
        if algorithms.is_empty() {
            return Err(
                sheet.header_fault("no column holds an algorithm's numbers; give --column algorithm=NAME")
            );
        }
        algorithms.into_iter().for_each(|column| sheet.assign(column, Role::Algorithm));
        Ok(())
    }
}

fn column_called(sheet: &Sheet, name: &str) -> Result<usize, Error> {
    let columns = [sheet.open_columns(), sheet.assigned(Role::Time), sheet.assigned(Role::Score)].concat();
    let names = || columns.iter().map(|&column| sheet.name(column));
    let found = names().position(|own| bare(own) == bare(name) || role::heading(own) == bare(name));
    Ok(columns[found.map_or_else(|| names::position("column", name, names()), Ok)?])
}

fn only_numbers(sheet: &Sheet) -> Result<usize, Error> {
    let mut columns = sheet.open_columns();
    columns.retain(|&column| sheet.has_numbers(column) && !is_among(sheet.heading(column), BOOKKEEPING));
    let names = listed(&columns.iter().map(|&column| sheet.name(column)).collect_vec());
    match columns[..] {
        [] => Err(sheet.header_fault("no column holds numbers")),
        [only] => Ok(only),
        _ => Err(sheet.header_fault(format!("several columns hold numbers: {names}; choose with --measure"))),
    }
}

/// The distinct cells of `column` that hold anything.
fn words(sheet: &Sheet, column: usize) -> impl Iterator<Item = &str> {
    sheet.cells(column).unique().filter(|word| Cell::of(word) != Cell::Missing)
}

fn all_words(sheet: &Sheet, column: usize, test: impl Fn(&str) -> bool) -> bool {
    let mut words = words(sheet, column).peekable();
    words.peek().is_some() && words.all(test)
}

fn holds_flags(sheet: &Sheet, column: usize) -> bool {
    all_words(sheet, column, |word| status::flag(word).is_some())
}

fn holds_limits(sheet: &Sheet, column: usize) -> bool {
    let is_flag = || sheet.heading(column) == "timeout" && holds_flags(sheet, column);
    sheet.role(column).is_some() || sheet.has_numbers(column) && !is_flag()
}

/// Finds the columns that say how a run ended and whether its answer was right.
fn cast_outcomes(sheet: &mut Sheet, key: usize, goal: Goal) {
    for column in sheet.open_columns() {
        if let Some(role) =
            outcome_by_name(sheet, column, goal).or_else(|| outcome_by_words(sheet, column, key))
        {
            sheet.assign(column, role);
        }
    }
    if sheet.assigned(Role::Answer).is_empty() && sheet.assigned(Role::Status).is_empty() {
        sheet.claim(Role::ExitCode);
    }
}

fn outcome_by_name(sheet: &Sheet, column: usize, goal: Goal) -> Option<Role> {
    let name = sheet.name(column);
    let heading = sheet.heading(column);
    let is_timed = goal.cutoff().is_some();
    if Role::Expected.matches(name) {
        Some(Role::Expected)
    } else if Role::Verdict.matches(name) || status::has_any(heading, CHECKERS) {
        // How the checker itself ended says nothing of the run. Its numbers may still be what is scored.
        if holds_verdicts(sheet, column) {
            Some(Role::Verdict)
        } else {
            sheet.is_text(column).then_some(Role::Ignore)
        }
    } else if Role::Answer.matches(name) {
        // Numbers under `result` are what is scored, unless they stand beside a time.
        let is_beside_time = is_timed && !sheet.assigned(Role::Time).is_empty();
        (is_beside_time || !sheet.has_numbers(column)).then_some(Role::Answer)
    } else if Role::Solved.matches(name) && (is_timed || heading != "optimal") {
        let is_known = |word: &str| status::flag(word).is_some() || status::parse(word).is_some();
        all_words(sheet, column, is_known).then_some(Role::Solved)
    } else if status::failure(name).is_some() && holds_flags(sheet, column) {
        Some(Role::Failed)
    } else if !Role::Status.matches(name) || is_expected_answer(sheet, column) {
        None
    } else if heading.ends_with("status") {
        Some(Role::Status)
    } else if holds_flags(sheet, column) {
        Some(Role::Solved)
    } else {
        // A state or an outcome may be many things.
        words(sheet, column).any(|word| status::parse(word).is_some()).then_some(Role::Status)
    }
}

fn outcome_by_words(sheet: &Sheet, column: usize, key: usize) -> Option<Role> {
    if sheet.has_numbers(column) {
        None
    } else if !holds_answers(sheet, column) {
        holds_statuses(sheet, column).then_some(Role::Status)
    } else if is_constant_per_instance(sheet, column, key) || Role::Group.matches(sheet.name(column)) {
        Some(Role::Expected)
    } else {
        Some(Role::Answer)
    }
}

/// A column about checking may as well hold times, files, or whether a proof was asked for.
fn holds_verdicts(sheet: &Sheet, column: usize) -> bool {
    let heading = sheet.heading(column);
    if holds_flags(sheet, column) {
        return status::has_any(heading, "correct valid verified") && !heading.contains("time");
    }
    let words = words(sheet, column).take(MOST_WORDS + 1).collect_vec();
    let decides =
        |word: &&str| CheckerVerdict::parse(word).is_some_and(|verdict| verdict != CheckerVerdict::Open);
    !sheet.has_numbers(column)
        && words.len() <= MOST_WORDS
        && !status::has_any(heading, "file path")
        && (status::has_any(heading, "result verdict") || words.iter().any(decides))
}

/// Whether most words in `column` are statuses, and not all runs would fail by them. The other words are then
/// errors, and not passed over.
fn holds_statuses(sheet: &Sheet, column: usize) -> bool {
    let words = words(sheet, column).take(MOST_WORDS + 1).collect_vec();
    let known = words.iter().filter(|word| status::parse(word).is_some() || status::is_not_run(word)).count();
    let has_success = words.iter().any(|word| status::parse(word) == Some(Status::Ok))
        || sheet.census(column).texts < sheet.rows().len();
    words.len() <= MOST_WORDS && 2 * known > words.len() && has_success
}

fn holds_answers(sheet: &Sheet, column: usize) -> bool {
    let is_answer = |word: &str| StatedAnswer::parse(word).is_some() && status::flag(word).is_none();
    all_words(sheet, column, |word| is_answer(word) || status::parse(word) == Some(Status::Unknown))
}

/// SMT-LIB calls a benchmark's right answer its status.
fn is_expected_answer(sheet: &Sheet, column: usize) -> bool {
    let key = sheet.column(Role::Instance);
    sheet.column(Role::Answer).is_some()
        && holds_answers(sheet, column)
        && key.is_some_and(|key| is_constant_per_instance(sheet, column, key))
}

/// Whether `column` is the same in all rows of an instance, and some instance has several.
fn is_constant_per_instance(sheet: &Sheet, column: usize, key: usize) -> bool {
    let mut firsts = HashMap::new();
    sheet.rows().all(|row| *firsts.entry(row.cell(key)).or_insert(row.cell(column)) == row.cell(column))
        && firsts.len() < sheet.rows().len()
}

/// Whether `column` could be an algorithm's: it has numbers, or nothing but failures and gaps.
fn holds_runs(sheet: &Sheet, column: usize) -> bool {
    sheet.has_numbers(column) || words(sheet, column).all(|word| status::failure(word).is_some())
}

/// Whether the name of `column` says that it is something else.
fn is_no_algorithm(sheet: &Sheet, column: usize) -> bool {
    /// Families may be numbered, but logics and domains have names, so numbers under those are an algorithm's.
    const FAMILIES: &str = "group family families class category";
    const ROLES: [Role; 8] = [
        Role::Instance,
        Role::Time,
        Role::Score,
        Role::Status,
        Role::Solved,
        Role::ExitCode,
        Role::Answer,
        Role::Expected,
    ];
    let heading = sheet.heading(column);
    let name = sheet.name(column).to_lowercase();
    [BOOKKEEPING, SUMMARIES, ASIDES, TRIALS, FAMILIES]
        .into_iter()
        .chain(ROLES.map(Role::headings))
        .any(|list| is_among(heading, list))
        || role::is_virtual_best(heading)
        || sheet.has_numbers(column) && sheet.is_text(column) && is_among(heading, IDENTIFIERS)
        || name.ends_with(" id")
        || name == "#"
}

fn counts_rows(sheet: &Sheet, column: usize) -> bool {
    let counts_from = |first| {
        sheet.rows().zip(first..).all(|(row, count)| row.content(column) == Cell::Number(f64::from(count)))
    };
    sheet.rows().len() > 2 && (counts_from(0u32) || counts_from(1))
}

/// The column that equals the best of the `algorithms` in every row, unless one other column does so too.
fn best_of_the_others(sheet: &Sheet, algorithms: &[usize], goal: Goal) -> Option<usize> {
    let mut suspects = algorithms.to_vec();
    let mut solved_rows = 0;
    for row in sheet.rows() {
        let loss = |column: usize| match row.content(column) {
            Cell::Number(value) => goal.loss(value),
            _ => f64::INFINITY,
        };
        let best = algorithms.iter().map(|&column| loss(column)).fold(f64::INFINITY, f64::min);
        suspects.retain(|&column| loss(column) == best);
        if suspects.is_empty() || algorithms.iter().filter(|&&column| loss(column) == best).count() < 2 {
            return None;
        }
        solved_rows += usize::from(best.is_finite());
    }
    suspects.into_iter().exactly_one().ok().filter(|_| solved_rows > 2)
}

fn refuse_summary_row(sheet: &Sheet, key: usize) -> Result<(), Error> {
    const SUMMARY_ROWS: &str = "total totals grandtotal sum mean average avg median solved par2 par10";
    match sheet.rows().next_back() {
        Some(row) if is_among(&bare(row.cell(key)), SUMMARY_ROWS) => {
            let name = row.cell(key);
            Err(sheet
                .fault(row, format!("the last row, '{name}', looks like a summary; remove it or move it up")))
        }
        _ => Ok(()),
    }
}
