//! Instances or algorithms by name, and the rows of a table that belong to each.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::cell::Cell;
use super::role::Role;
use super::sheet::{Row, Sheet};
use crate::names::{Interner, bare, listed};
use crate::{Error, Problem};

/// Names in their first spelling. An accent is the same whether or not it is a character of its own.
#[derive(Default)]
pub(super) struct Roster {
    composed: Interner,
    pub names: Vec<String>,
}

fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// What is left of a name when its case, punctuation and letter forms are set aside.
pub(super) fn outline(name: &str) -> String {
    bare(&name.nfkc().collect::<String>())
}

impl Roster {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut roster = Self::default();
        names.into_iter().for_each(|name| _ = roster.add(name));
        roster
    }

    pub fn add(&mut self, name: &str) -> usize {
        let index = self.composed.intern(&composed(name));
        if index == self.names.len() {
            self.names.push(name.into());
        }
        index
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.composed.get(&composed(name))
    }

    /// Gives the role of naming the instances to the column of `sheet` that has most of these names.
    pub fn claim_key(&self, sheet: &mut Sheet) -> Result<usize, Error> {
        let usual = sheet.instance_column();
        let shared = |column| sheet.cells(column).filter_map(|name| self.get(name)).unique().count();
        let key = match usual {
            Ok(usual) if sheet.role(usual).is_some() || shared(usual) == self.names.len() => usual,
            usual => {
                let texts = sheet.open_columns().into_iter().filter(|&column| sheet.is_text(column));
                let best = texts.map(|column| (shared(column), Reverse(column))).max();
                let to_beat = usual.as_ref().map_or(0, |&usual| shared(usual));
                best.filter(|&(count, _)| count > to_beat).map_or(usual, |(_, Reverse(column))| Ok(column))?
            }
        };
        sheet.assign(key, Role::Instance);
        Ok(key)
    }

    /// The rows of `sheet` whose instance has one of these names. The others are named in a warning.
    pub fn join<'a>(
        &self,
        sheet: &'a Sheet,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<JoinedRow<'a>>, Error> {
        let key = sheet.instance_column()?;
        let mut entries = Vec::new();
        let mut strangers = Vec::new();
        let mut lines = HashMap::new();
        for (row, repetition) in sheet.rows().zip(repetitions(&[sheet])) {
            let name = sheet.label(row, key, "instance")?;
            let Some(subject) = self.get(name) else {
                strangers.push(name);
                continue;
            };
            if let Some(line) = lines.insert((subject, repetition), row.line()) {
                return Err(sheet.fault(row, format!("'{name}' is also on line {line}")));
            }
            entries.push(JoinedRow { subject, repetition, row });
        }
        if entries.is_empty() {
            return Err(sheet.fault(sheet.row(0), self.mismatch(strangers[0])));
        }
        if !strangers.is_empty() {
            let strangers = strangers.into_iter().unique().collect_vec();
            warnings.push(sheet.remark(format!("left out for lack of runs: {}", listed(&strangers))));
        }
        Ok(entries)
    }

    /// Why nothing joins, with the first name of the other side.
    pub fn mismatch(&self, stranger: &str) -> String {
        let wanted = self.names.first().map_or("", String::as_str);
        format!(
            "no name here is in the table of runs: compare '{stranger}' with '{wanted}' there; \
             --column instance=NAME joins on another column"
        )
    }

    /// The names that are not among the `present` ones, as a list for a message.
    pub fn absent(&self, present: impl IntoIterator<Item = usize>) -> Option<String> {
        let mut seen = vec![false; self.names.len()];
        present.into_iter().for_each(|subject| seen[subject] = true);
        let absent =
            self.names.iter().zip(seen).filter(|(_, seen)| !seen).map(|(name, _)| name).collect_vec();
        (!absent.is_empty()).then(|| listed(&absent))
    }
}

/// A row, and whom it is about.
pub(super) struct JoinedRow<'a> {
    pub subject: usize,
    pub repetition: u32,
    pub row: Row<'a>,
}

/// The repetition of each row of all `sheets`, counted from 1. A label means the same in all of them.
pub(super) fn repetitions(sheets: &[&Sheet]) -> Vec<u32> {
    let columns = sheets.iter().map(|sheet| sheet.column(Role::Repetition)).collect_vec();
    if columns.iter().all(Option::is_none) {
        return vec![1; sheets.iter().map(|sheet| sheet.rows().len()).sum()];
    }
    let mut labels = Vec::new();
    let mut are_counted = true;
    for (sheet, column) in sheets.iter().zip(columns) {
        labels.extend(sheet.rows().map(|row| column.map_or("1", |column| row.cell(column))));
        are_counted &= column.is_none_or(|column| Role::Repetition.matches(sheet.name(column)));
    }
    if are_counted { numbered(&labels) } else { ranked(&labels) }
}

/// Labels as they are if they count from 1, and their ranks otherwise.
pub(super) fn numbered(labels: &[&str]) -> Vec<u32> {
    let whole = |label: &&str| match Cell::of(label) {
        Cell::Number(number) if number >= 1.0 && f64::from(number as u32) == number => Some(number as u32),
        _ => None,
    };
    labels.iter().map(whole).collect::<Option<_>>().unwrap_or_else(|| ranked(labels))
}

fn ranked(labels: &[&str]) -> Vec<u32> {
    // Shorter first, so that 9 comes before 10.
    let distinct = labels.iter().unique().sorted_by_key(|label| (label.len(), **label));
    let ranks: HashMap<_, _> = distinct.zip(1..).collect();
    labels.iter().map(|label| ranks[label]).collect()
}
