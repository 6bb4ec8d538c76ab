//! Instances or algorithms by name, and the rows of a table that belong to each.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::cell::Cell;
use super::role::{Role, bare};
use super::sheet::{Row, Sheet};
use crate::names::{Interner, listed};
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

    /// The rows of `sheet` whose `key` column holds one of these names. The others are named in a warning.
    pub fn join<'a>(
        &self,
        sheet: &'a Sheet,
        key: usize,
        repetition: Option<usize>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Entry<'a>>, Error> {
        let (mut entries, mut strangers, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
        for (row, repetition) in sheet.rows().zip(repetitions(sheet, repetition)) {
            let name = sheet.label(row, key, "instance")?;
            let Some(subject) = self.composed.get(&composed(name)) else {
                strangers.push(name);
                continue;
            };
            if let Some(line) = lines.insert((subject, repetition), row.line()) {
                return Err(sheet.fault(row, format!("'{name}' is also on line {line}")));
            }
            entries.push(Entry { subject, repetition, row });
        }
        if entries.is_empty() {
            let (own, wanted) = (strangers[0], self.names.first().map_or("", String::as_str));
            let cause =
                format!("no name here is in the table of runs: compare '{own}' with '{wanted}' there");
            return Err(sheet.fault(sheet.row(0), cause));
        }
        if !strangers.is_empty() {
            let strangers = strangers.into_iter().unique().collect_vec();
            warnings.push(sheet.remark(format!("left out for lack of runs: {}", listed(&strangers))));
        }
        Ok(entries)
    }

    /// The names that none of `entries` has, as a list for a message.
    pub fn absent<'a>(&self, entries: impl IntoIterator<Item = &'a Entry<'a>>) -> Option<String> {
        let mut seen = vec![false; self.names.len()];
        entries.into_iter().for_each(|entry| seen[entry.subject] = true);
        let absent =
            self.names.iter().zip(seen).filter(|(_, seen)| !seen).map(|(name, _)| name).collect_vec();
        (!absent.is_empty()).then(|| listed(&absent))
    }
}

/// A row, and whom it is about.
pub(super) struct Entry<'a> {
    pub subject: usize,
    pub repetition: u32,
    pub row: Row<'a>,
}

/// Each row's repetition, counted from 1.
pub(super) fn repetitions(sheet: &Sheet, column: Option<usize>) -> Vec<u32> {
    let Some(column) = column else { return vec![1; sheet.rows().len()] };
    let labels = sheet.rows().map(|row| row.cell(column)).collect_vec();
    if Role::Repetition.matches(sheet.name(column)) { numbered(&labels) } else { ranked(&labels) }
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
