//! Holding the answers of all configurations against each other.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_run::{Claim, Judge, Ruling, Testimony};

/// What the default configuration is called before the judge.
pub const DEFAULT: &str = "the default";
/// Before a configuration is cleared, it must run on so many of the instances that exposed others.
const MOST_TRAPS: usize = 3;
/// So many configurations are named in warnings.
const MOST_NAMED: usize = 5;

/// A configuration's name as it stands in a sentence.
pub fn described(name: &str) -> String {
    if name == DEFAULT { name.into() } else { format!("the configuration `{name}`") }
}

/// The answers so far, and who has given one that does not count. Configurations go by their names.
pub struct Hearing {
    judge: Judge,
    /// For each file, who claimed what.
    claims: BTreeMap<PathBuf, Vec<(String, Claim)>>,
    /// Each configuration that is not trusted, and why.
    suspects: BTreeMap<String, String>,
    /// The first tasks on which an answer did not count.
    traps: Vec<usize>,
    /// Who has run on which task without being capped.
    attended: HashSet<(String, usize)>,
}

impl Hearing {
    pub fn new(judge: Judge) -> Self {
        Self {
            // Configurations of one program are no independent voters, so they cannot outvote its default.
            judge: judge.with_reference(DEFAULT),
            claims: BTreeMap::new(),
            suspects: BTreeMap::new(),
            traps: Vec::new(),
            attended: HashSet::new(),
        }
    }

    /// Takes in a run that was not capped, and rules anew on all answers for its file.
    pub fn hear(
        &mut self,
        name: &str,
        task: usize,
        file: &Path,
        claim: Option<&Claim>,
    ) -> Result<(), solvefolio_run::Error> {
        self.attended.insert((name.into(), task));
        let Some(claim) = claim else { return Ok(()) };
        let claims = self.claims.entry(file.into()).or_default();
        claims.push((name.into(), claim.clone()));
        let testimonies =
            claims.iter().map(|(solver, claim)| Testimony { instance: file, solver, claim }).collect_vec();
        let judgement = self.judge.rule(&testimonies)?;
        self.judge = std::mem::take(&mut self.judge).distrusting(judgement.distrust);
        for (testimony, ruling) in testimonies.iter().zip(judgement.rulings) {
            let charge = match ruling {
                Ruling::Wrong(remark) => format!("answered wrongly on {}: {remark}", file.display()),
                Ruling::Disputed(remark) => format!("is in a conflict on {}: {remark}", file.display()),
                Ruling::Counts | Ruling::Distrusted(_) => continue,
            };
            if !self.suspects.contains_key(testimony.solver) {
                self.suspects.insert(testimony.solver.into(), charge);
                if self.traps.len() < MOST_TRAPS && !self.traps.contains(&task) {
                    self.traps.push(task);
                }
            }
        }
        Ok(())
    }

    /// Whether it has run on `task` without being capped.
    pub fn has_attended(&self, name: &str, task: usize) -> bool {
        self.attended.contains(&(name.into(), task))
    }

    pub fn trusts(&self, name: &str) -> bool {
        !self.suspects.contains_key(name)
    }

    /// Whether it is trusted, although it has run where others were exposed.
    pub fn clears(&self, name: &str) -> bool {
        self.trusts(name) && self.traps.iter().all(|&task| self.has_attended(name, task))
    }

    pub fn traps(&self) -> &[usize] {
        &self.traps
    }

    pub fn suspects(&self) -> usize {
        self.suspects.len()
    }

    pub fn warnings(&self) -> Vec<String> {
        let default_first = self.suspects.iter().sorted_by_key(|(name, _)| *name != DEFAULT);
        let mut warnings = default_first
            .take(MOST_NAMED)
            .map(|(name, charge)| format!("{} {charge}", described(name)))
            .collect_vec();
        if self.suspects() > MOST_NAMED {
            warnings.push(format!("{} more configurations are not trusted", self.suspects() - MOST_NAMED));
        }
        warnings
    }
}
