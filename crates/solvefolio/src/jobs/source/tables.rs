//! Getting the tables that options name, from files, folders or memory.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_scenario::table::{self, ColumnRole, Sheet};

use crate::jobs::JobError;

/// The endings of the files in a folder that are taken for tables.
const ENDINGS: [&str; 9] = ["csv", "tsv", "txt", "arff", "xlsx", "gz", "bz2", "xz", "zst"];

/// The tables in the folder at `path`, or else `path` itself.
pub fn within(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.into()] };
    entries.flatten().map(|entry| entry.path()).filter(|path| is_table(path)).sorted().collect()
}

fn is_table(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    // Spreadsheets leave a file `~$name` beside one that is open.
    path.is_file()
        && ending.is_some_and(|ending| ENDINGS.contains(&ending))
        && !["~$", ".", "readme"].iter().any(|start| name.starts_with(start))
}

/// Hands out tables whose columns have the roles that the user gave them.
pub struct Shelf<'a> {
    in_memory: &'a [Sheet],
    /// Each with whether some table had that column.
    wishes: Vec<(ColumnRole, bool)>,
    /// Each table of runs, after its canonical path.
    runs: Vec<(PathBuf, Sheet)>,
}

impl<'a> Shelf<'a> {
    pub fn new(in_memory: &'a [Sheet], wishes: &[String]) -> Result<Self, JobError> {
        let wishes = wishes.iter().map(|wish| wish.parse().map(|wish| (wish, false))).try_collect()?;
        Ok(Self { in_memory, wishes, runs: Vec::new() })
    }

    fn remembered(&self, path: &Path) -> Option<&'a Sheet> {
        self.in_memory.iter().find(|sheet| sheet.path() == path)
    }

    /// Whether `path` is a scenario's folder or name, and no table.
    pub fn is_scenario(&self, path: &Path) -> bool {
        let is_name = !path.exists() && path.extension().is_none() && path.components().count() == 1;
        self.remembered(path).is_none() && (path.is_dir() || is_name)
    }

    fn sheet(&mut self, path: &Path) -> Result<Sheet, JobError> {
        let mut sheet = match self.remembered(path) {
            Some(sheet) => sheet.clone(),
            None => {
                // One file may hold both runs and features, and is then known for one under any name.
                let place = path.canonicalize().ok();
                let known = self.runs.iter().find(|(own, _)| Some(own) == place.as_ref());
                known.map_or_else(|| Sheet::read(path), |(_, sheet)| Ok(sheet.clone()))?
            }
        };
        self.wishes.iter_mut().for_each(|(wish, found)| *found |= sheet.grant(wish));
        Ok(sheet)
    }

    pub fn optional(&mut self, path: Option<&Path>) -> Result<Option<Sheet>, JobError> {
        path.map(|path| self.sheet(path)).transpose()
    }

    /// At least one table of runs. Those in a folder are all of its tables but for the `others`.
    pub fn runs(&mut self, paths: &[PathBuf], others: &[&PathBuf]) -> Result<Vec<Sheet>, JobError> {
        let others = others.iter().filter_map(|other| other.canonicalize().ok()).collect_vec();
        let mut sheets = Vec::new();
        for path in paths {
            let mut files = vec![path.clone()];
            if path.is_dir() && self.remembered(path).is_none() {
                if table::is_folder(path) || path.join("description.txt").exists() {
                    let cause = "is a scenario; name it without --performance";
                    return Err(JobError::Options(format!("{} {cause}", path.display())));
                }
                files = within(path);
                files.retain(|file| file.canonicalize().is_ok_and(|file| !others.contains(&file)));
            }
            if files.is_empty() {
                return Err(JobError::Options(format!("{} holds no table of runs", path.display())));
            }
            for file in files {
                let sheet = self.sheet(&file)?;
                self.runs.extend(file.canonicalize().ok().map(|place| (place, sheet.clone())));
                sheets.push(sheet);
            }
        }
        Ok(sheets)
    }

    /// Refuses a role for a column that no table had.
    pub fn check_wishes(self) -> Result<(), JobError> {
        match self.wishes.into_iter().find(|(_, found)| !found) {
            Some((ColumnRole { name, role }, _)) => {
                Err(JobError::Options(format!("--column {role}={name}: no table has a column '{name}'")))
            }
            None => Ok(()),
        }
    }
}
