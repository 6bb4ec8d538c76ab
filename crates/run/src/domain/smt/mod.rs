//! SMT: SMT-LIB 2 scripts, with their `:status` as the expected answer.

mod features;
mod script;

use std::path::Path;
use std::sync::Arc;

use super::definition::{Content, Definition, Named, Reader, Statement, open_text};
use super::preset::{Preset, PresetForm};
use crate::{Claim, Error};
use script::Script;

pub const DEFINITION: Definition = Definition {
    name: "smt",
    endings: &["smt2"],
    exit_codes: &[0],
    tolerance: None,
    presets,
    read,
    features: Some(|| Script::default().features()),
};

fn presets() -> Vec<Preset> {
    vec![
        // Before `--`, z3 takes a path with `=` for a parameter.
        Preset {
            seeding: &["smt.random_seed={seed}", "sat.random_seed={seed}"],
            ..Preset::new("z3", &["-smt2", "{args}", "--", "{instance}"])
        },
        Preset {
            seeding: &["--seed={seed}", "--sat-random-seed={seed}"],
            switch: &["--incremental"],
            ..Preset::new("cvc5", &["--lang=smt2", "{args}", "{instance}"])
        },
        Preset {
            name: "yices".into(),
            switch: &["--incremental"],
            ..Preset::new("yices-smt2", &["{args}", "{instance}"])
        },
        Preset { seeding: &["--seed", "{seed}"], ..Preset::new("bitwuzla", &["{args}", "{instance}"]) },
    ]
}

fn read(path: &Path) -> Result<Arc<dyn Content>, Error> {
    Ok(Arc::new(Script::read(open_text(path)?, path)?))
}

impl Content for Script {
    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(SmtOutput { queries: self.statuses.len(), verdicts: Vec::new(), error: None })
    }

    fn features(&self) -> Named {
        self.census.features()
    }

    fn form(&self, _: PresetForm) -> PresetForm {
        PresetForm::Given
    }

    fn needs_switch(&self) -> bool {
        self.incremental || self.statuses.len() > 1
    }

    fn objection(&self, claim: &Claim) -> Option<String> {
        let mut pairs = claim.verdict.as_ref()?.split(' ').zip(&self.statuses);
        pairs.find_map(|(said, &status)| {
            let status = status.filter(|&status| status != said)?;
            Some(format!("said {said:.40}, but the :status is {status}"))
        })
    }
}

/// What a solver has said so far.
struct SmtOutput {
    queries: usize,
    verdicts: Vec<String>,
    /// An error before the last verdict. z3 goes on after one, without the assertion that caused it.
    error: Option<String>,
}

impl Reader for SmtOutput {
    fn read(&mut self, line: &str) {
        let line = line.trim();
        if matches!(line, "sat" | "unsat" | "unknown") && self.verdicts.len() <= self.queries {
            self.verdicts.push(line.into());
        } else if line.starts_with("(error") && self.verdicts.len() < self.queries {
            self.error.get_or_insert_with(|| format!("{line:.200}"));
        }
    }

    fn finish(self: Box<Self>, _: Option<i32>) -> Result<Statement, String> {
        match self.error {
            Some(error) => Err(error),
            None if self.verdicts.iter().any(|verdict| verdict == "unknown") => Err("said unknown".into()),
            None if self.verdicts.is_empty() => Err("gave no answer".into()),
            None if self.verdicts.len() != self.queries => {
                Err("did not give one answer to each check-sat".into())
            }
            None => Ok(Claim::stated(&self.verdicts.join(" ")).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::Status;

    use crate::Domain;
    use crate::attempt::{checked, summed_up};

    const ONE: &str = "; (set-info :status unsat)\n(set-info :status sat)(check-sat)(get-model)";
    const TWO: &str = "(check-sat)(push 1)(set-info :status unsat)(check-sat-assuming (a))";

    #[test]
    fn answers_are_held_against_the_status() {
        for (script, output, expected) in [
            (ONE, "success\r\nsat\r\n(error \"no model\")", "sat"),
            (ONE, "unsat", "wrong: said unsat, but the :status is sat"),
            (ONE, "unknown", "said unknown"),
            (ONE, "(error \"unknown sort\")\nsat", "(error \"unknown sort\")"),
            (ONE, "sat\nunsat", "did not give one answer to each check-sat"),
            (TWO, "sat\nunsat", "sat unsat"),
            (TWO, "unsat\nsat", "wrong: said sat, but the :status is unsat"),
            (TWO, "sat", "did not give one answer to each check-sat"),
        ] {
            assert_eq!(summed_up(Domain::Smt, script, output, ""), expected, "{output}");
        }
    }

    #[test]
    fn what_comes_before_an_error_exit_is_no_answer() {
        let outcome = checked(Domain::Smt, ONE, "sat", "", 1);
        assert_eq!((outcome.status, outcome.claim), (Status::Crash, None));
    }
}
