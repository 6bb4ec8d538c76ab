//! A table of the answers that the user knows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_scenario::Problem;
use solvefolio_scenario::table::Sheet;

use super::claim::Claim;
use crate::Error;
use crate::domain::uncompressed;

const ANSWER_COLUMNS: [&str; 7] =
    ["answer", "expected", "verdict", "status", "result", "objective", "optimum"];
const UNKNOWN: [&str; 8] = ["", "?", "-", "na", "nan", "none", "open", "unknown"];

/// Answers by the end of an instance's path.
#[derive(Clone, Debug, Default)]
pub struct Expected(HashMap<PathBuf, Claim>);

impl Expected {
    /// Reads a table. Where solvers give `objectives`, a number in it is one; elsewhere it is a verdict.
    pub fn read(path: &Path, objectives: bool) -> Result<Self, Error> {
        let sheet = Sheet::read(path)?;
        let instance = sheet.instance_column()?;
        let is_answer = |name: &str| ANSWER_COLUMNS.iter().any(|known| name.eq_ignore_ascii_case(known));
        let columns = sheet.header().positions(is_answer).collect_vec();
        if columns.is_empty() {
            return Err(Problem::new(path, None, "has no column named 'answer' or 'objective'").into());
        }
        let mut answers = HashMap::new();
        for (line, cells) in sheet.records() {
            let claim = claim_in(columns.iter().map(|&column| cells[column]), objectives);
            let name = cells[instance].trim_start_matches("./");
            // A name that leads to a file means that file, and no namesake in another folder.
            let key = path.with_file_name("").join(name).canonicalize().unwrap_or_else(|_| name.into());
            if claim != Claim::default() && *answers.entry(key).or_insert_with(|| claim.clone()) != claim {
                return Err(
                    Problem::new(path, line, format!("a second, different answer for '{name}'")).into()
                );
            }
        }
        Ok(Self(answers))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The answer under the longest name that `instance` ends in, with or without the file's endings.
    pub fn of(&self, instance: &Path) -> Option<&Claim> {
        if self.is_empty() {
            return None;
        }
        if let Some(claim) = instance.canonicalize().ok().and_then(|real| self.0.get(&real)) {
            return Some(claim);
        }
        let plain = uncompressed(instance);
        let spellings = [instance.into(), plain.clone(), plain.with_extension("")];
        let mut names = (0..instance.iter().count()).flat_map(|skipped| {
            spellings.iter().map(move |path| path.iter().skip(skipped).collect::<PathBuf>())
        });
        names.find_map(|name| self.0.get(&name))
    }
}

fn claim_in<'a>(cells: impl Iterator<Item = &'a str>, objectives: bool) -> Claim {
    let mut claim = Claim::default();
    for cell in cells.filter(|cell| !UNKNOWN.contains(&cell.to_lowercase().as_str())) {
        match cell.parse::<f64>() {
            Ok(number) if objectives => claim.objective = Some(number).filter(|number| number.is_finite()),
            _ => claim.verdict = Claim::stated(cell).verdict,
        }
    }
    claim
}
