//! Tables of runs: wide, with a column per algorithm, or long, with a row per run.

mod answers;
mod cast;
mod gather;
mod goal;
mod outcome;
mod piles;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use smallvec::smallvec;

pub(super) use self::cast::Casting;
pub(super) use self::gather::Runs;
pub use self::goal::{Goal, Missing};
use super::role;
use super::roster;
use super::sheet::Sheet;
use crate::names::listed;
use crate::{Error, Measure, Problem, RunRecord, Scenario, Status};

/// Adds up the runs in `sheets`, whose columns have their roles, and settles what they leave open.
pub(super) fn read<'a>(
    sheets: &'a [Sheet],
    casting: &Casting,
    missing: Option<Missing>,
    warnings: &mut Vec<Problem>,
) -> Result<(Runs<'a>, Measure), Error> {
    let goal = casting.goal;
    let mut runs = Runs::new(goal.cutoff());
    let mut repetitions = &roster::repetitions(&sheets.iter().collect_vec())[..];
    let mut name = None;
    for (sheet, label) in sheets.iter().zip(labels(sheets)) {
        let own = repetitions.split_off(..sheet.rows().len()).expect("a repetition for each row");
        match sheet.assigned(goal.role())[..] {
            [] => runs.add_wide(sheet, own)?,
            ref values => {
                name.get_or_insert(sheet.name(values[0]));
                runs.add_long(sheet, values, own, &label)?;
            }
        }
    }
    runs.check()?;
    refuse_misspelt_algorithm(&runs)?;
    let first = &sheets[0];
    let mut findings = runs.judge();
    if let Some(cutoff) = goal.cutoff() {
        findings.extend(settle_limits(&mut runs, cutoff, first)?);
        let marks_timeouts =
            || runs.records.iter().any(|run| matches!(run.status, Status::Timeout | Status::Capped));
        if let (Some((sheet, row)), None) = (runs.first_empty, missing)
            && !marks_timeouts()
        {
            return Err(sheet.fault(
                row,
                "a runtime is missing, and no run is marked as a timeout; give --missing unsolved if such \
                 runs timed out, or --missing unknown if they were not made",
            ));
        }
    }
    warnings.extend(findings.into_iter().map(|finding| first.remark(finding)));
    Ok((runs, goal.measure(name.or(casting.measure))))
}

/// A file's name without its endings, such as `.csv.gz`.
pub(super) fn stem(path: &Path) -> String {
    const PACKED: &str = "gz bz2 xz zst";
    let is_packed = path.extension().is_some_and(|ending| role::is_among(&ending.to_string_lossy(), PACKED));
    let unpacked = if is_packed { path.with_extension("") } else { path.into() };
    unpacked.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The name of each table's algorithm, in case it has none: that of its file, or else of its folder.
fn labels(sheets: &[Sheet]) -> Vec<String> {
    let stems = sheets.iter().map(|sheet| stem(sheet.path())).collect_vec();
    if stems.iter().all_unique() {
        return stems;
    }
    let folder = |sheet: &Sheet| Some(sheet.path().parent()?.file_name()?.to_string_lossy().into_owned());
    let with_folder = |(sheet, stem): (&Sheet, &String)| match folder(sheet) {
        Some(folder) if stems.iter().all_equal() => folder,
        Some(folder) => format!("{folder}/{stem}"),
        None => stem.clone(),
    };
    sheets.iter().zip(&stems).map(with_folder).collect()
}

fn settle_limits(runs: &mut Runs, cutoff: f64, sheet: &Sheet) -> Result<Vec<String>, Error> {
    let algorithms = &runs.algorithms.names;
    let mut findings = Vec::new();
    let piles = piles::settle_timeouts(&mut runs.records, algorithms.len(), cutoff);
    if let Some(&(_, seconds)) = piles.first() {
        let names = piles.iter().map(|&(algorithm, _)| &algorithms[algorithm]).dedup().collect_vec();
        findings.push(format!(
            "timeouts of {} pile up before the cutoff, such as at {seconds}; those runs are known only to take longer",
            listed(&names)
        ));
    }
    if !runs.has_statuses
        && let Some(ceiling) = piles::ceiling(&runs.records, algorithms.len(), cutoff)
    {
        let names = listed(&ceiling.algorithms.iter().map(|&algorithm| &algorithms[algorithm]).collect_vec());
        let pile =
            format!("{} runs of {names} end at {}, and none of theirs later", ceiling.runs, ceiling.seconds);
        if ceiling.is_the_tables {
            let fix =
                format!("give --cutoff {}, or a column 'limit' with each row's real limit", ceiling.seconds);
            return Err(sheet.remark(format!("{pile}, so they look like timeouts; {fix}")).into());
        }
        findings.push(format!("{pile}; if they timed out, write '>{}' for them", ceiling.seconds));
    }
    Ok(findings)
}

/// Two names that look alike and share no instance are one algorithm, typed in two ways.
fn refuse_misspelt_algorithm(runs: &Runs) -> Result<(), Error> {
    let names = &runs.algorithms.names;
    let ran = LazyCell::new(|| runs.records.iter().map(|run| (run.algorithm, run.instance)).into_group_map());
    let mut first_spellings = HashMap::new();
    for (algorithm, name) in names.iter().enumerate() {
        let Some(other) = first_spellings.insert(roster::outline(name), algorithm) else { continue };
        let (Some(own), Some(others)) = (ran.get(&algorithm), ran.get(&other)) else { continue };
        let others: HashSet<_> = others.iter().collect();
        if !own.iter().any(|instance| others.contains(instance)) {
            let run = runs.records.iter().position(|run| run.algorithm == algorithm).unwrap_or(0);
            let cause = format!("'{name}' looks like '{}' spelt another way; make them alike", names[other]);
            return Err(runs.problem(run, cause).into());
        }
    }
    Ok(())
}

/// Gives each pair of instance and algorithm that has no run one that timed out or, without a cutoff, failed.
pub fn fill_unsolved(scenario: &mut Scenario) {
    let cutoff = scenario.cutoff.filter(|_| scenario.measures.first().is_some_and(|first| first.runtime));
    for (instance, algorithm) in scenario.unknown_pairs() {
        let values = smallvec![f64::NAN; scenario.measures.len()];
        let mut run = RunRecord { instance, algorithm, repetition: 1, values, status: Status::Other };
        if let Some(cutoff) = cutoff {
            run.values[0] = cutoff;
            run.status = Status::Timeout;
        }
        scenario.runs.push(run);
    }
}
