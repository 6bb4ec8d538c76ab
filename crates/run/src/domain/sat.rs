//! SAT: DIMACS formulas, answers in the competitions' form, and checked models.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use solvefolio_sat::{Answer, Formula};

use super::definition::{Content, Definition, Reader, Statement};
use super::preset::{Preset, PresetForm};
use crate::{Claim, Error};

pub const DEFINITION: Definition = Definition {
    name: "sat",
    endings: &["cnf", "dimacs"],
    // clasp exits with 30 if it has found a model and knows that there is no other.
    exit_codes: &[0, 10, 20, 30],
    tolerance: None,
    presets,
    read,
    features: None,
};

/// CryptoMiniSat's proofs are FRAT and PicoSAT's are traces, which DRAT checkers do not read.
fn presets() -> Vec<Preset> {
    const TEXT_PROOF: &[&str] = &["--no-binary", "{proof}"];
    // MiniSat and Glucose draw no random number unless they are told where to use one.
    const RANDOM_START: &[&str] = &["-rnd-init", "-rnd-seed={seed}"];
    let builtin = solvefolio_sat::Solver::ALL.iter().map(|solver| Preset {
        name: format!("builtin-{}", solver.name()),
        arguments: vec!["builtin", solver.name(), "--seed={seed}", "{args}", "{instance}"],
        proof: if solver.writes_proofs() { &["--proof={proof}"] } else { &[] },
        incomplete: !solver.is_complete(),
        ..Preset::default()
    });
    let outside = [
        Preset {
            proof: TEXT_PROOF,
            ..Preset::new("cadical", &["-q", "--seed={seed}", "{args}", "{instance}"])
        },
        // A competition build of Kissat has no options, not even `-q`.
        Preset {
            seeding: &["--seed={seed}"],
            proof: TEXT_PROOF,
            ..Preset::new("kissat", &["{args}", "{instance}"])
        },
        Preset {
            seeding: RANDOM_START,
            ..Preset::new("minisat", &["-verb=0", "{args}", "{instance}", "{result}"])
        },
        Preset::new("cryptominisat5", &["--verb=0", "--random={seed}", "{args}", "{instance}"]),
        Preset::new("picosat", &["-s", "{seed}", "{args}", "{instance}"]),
        Preset::clasp(),
        Preset {
            seeding: RANDOM_START,
            proof: &["-certified", "-certified-output={proof}"],
            ..Preset::new("glucose", &["-verb=0", "-model", "{args}", "{instance}"])
        },
    ];
    builtin.chain(outside).collect()
}

fn read(path: &Path) -> Result<Arc<dyn Content>, Error> {
    Ok(Arc::new(Arc::new(Formula::read(path)?)))
}

impl Content for Arc<Formula> {
    fn reader(&self) -> Box<dyn Reader + '_> {
        let literals = Literals::new(self);
        Box::new(SatOutput { formula: self, satisfiable: false, unsatisfiable: false, literals })
    }

    fn form(&self, _: PresetForm) -> PresetForm {
        if self.is_plain() { PresetForm::Given } else { PresetForm::Regular }
    }

    fn write(&self, _: PresetForm, out: &mut dyn Write) -> io::Result<()> {
        Formula::write(self, out)
    }

    fn formula(&self) -> Option<&Arc<Formula>> {
        Some(self)
    }
}

/// The literals of a model, as they are printed.
pub struct Literals {
    pub list: Vec<i32>,
    pub garbled: bool,
    /// More are a flood. There is room for a model in both the output and the result file.
    limit: usize,
}

impl Literals {
    pub fn new(formula: &Formula) -> Self {
        Self { list: Vec::new(), garbled: false, limit: 2 * formula.variables() as usize + 1024 }
    }

    /// The length of the longest line that can be a model.
    pub fn longest_line(&self) -> usize {
        12 * self.limit
    }

    pub fn read(&mut self, text: &str) {
        for word in text.split_ascii_whitespace() {
            match word.parse() {
                Ok(0) => {}
                Ok(literal) if self.list.len() < self.limit => self.list.push(literal),
                _ => self.garbled = true,
            }
        }
    }
}

/// What a solver has said so far.
struct SatOutput<'a> {
    formula: &'a Formula,
    satisfiable: bool,
    unsatisfiable: bool,
    literals: Literals,
}

impl Reader for SatOutput<'_> {
    /// MiniSat leaves out the `s`.
    fn read(&mut self, line: &str) {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.next()) {
            (Some("v"), _) => self.literals.read(&line.trim_ascii_start()[1..]),
            (Some("s"), Some(word)) | (Some(word), None) => {
                self.satisfiable |= word == "SATISFIABLE";
                self.unsatisfiable |= word == "UNSATISFIABLE";
            }
            _ => {}
        }
    }

    /// A result file may be in MiniSat's form: `SAT`, and then bare literals.
    fn read_result(&mut self, line: &str) {
        match line.trim() {
            "SAT" => self.satisfiable = true,
            "UNSAT" => self.unsatisfiable = true,
            line if line.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => self.literals.read(line),
            line => self.read(line),
        }
    }

    fn longest_line(&self) -> usize {
        self.literals.longest_line()
    }

    fn finish(self: Box<Self>, exit_code: Option<i32>) -> Result<Statement, String> {
        let wrong = |verdict, reason: &str| Ok(Claim::stated(verdict).refuted(reason).into());
        match (self.satisfiable, self.unsatisfiable) {
            (false, false) => Err("gave no answer".into()),
            (true, true) => wrong("unsat", "said both SATISFIABLE and UNSATISFIABLE"),
            (false, true) if matches!(exit_code, Some(10 | 30)) => {
                wrong("unsat", "said UNSATISFIABLE, but exited as for SATISFIABLE")
            }
            (false, true) => {
                Ok(Statement { answer: Answer::Unsatisfiable, ..Claim::satisfiable(false).into() })
            }
            (true, false) if self.literals.garbled => {
                wrong("sat", "printed a model that is not a list of literals")
            }
            (true, false) => match self.formula.check(&self.literals.list) {
                Ok(model) => {
                    Ok(Statement { answer: Answer::Satisfiable(model), ..Claim::satisfiable(true).into() })
                }
                Err(_) if self.literals.list.is_empty() => {
                    Err("said SATISFIABLE, but printed no model".into())
                }
                Err(fault) => wrong("sat", &format!("wrong model: {fault}")),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::Status;

    use crate::{Domain, Outcome};

    fn judge(output: &str, result: &str, code: u8) -> Outcome {
        crate::attempt::checked(Domain::Sat, "p cnf 3 2\n1 2 0\n-1 0\n", output, result, code)
    }

    #[test]
    fn answers_are_read_in_every_usual_form() {
        for (output, result, code, expected) in [
            ("c s UNSATISFIABLE\ns SATISFIABLE\nv -1\nv\t2 3 0", "", 10, 10),
            ("v -1 2 0\ns SATISFIABLE", "", 30, 10),
            ("SATISFIABLE", "SAT\n-1 2 -3 0", 10, 10),
            ("UNSATISFIABLE", "UNSAT", 20, 20),
            ("s UNSATISFIABLE", "", 0, 20),
        ] {
            let outcome = judge(output, result, code);
            assert_eq!((outcome.status, outcome.answer.exit_code()), (Status::Ok, expected), "{output}");
        }
    }

    #[test]
    fn a_doubtful_answer_does_not_count() {
        for (output, code, status, wrong) in [
            ("s SATISFIABLE\nv 1 2 0", 10, Status::Other, true),
            ("s SATISFIABLE\nv -1 1 2 0", 10, Status::Other, true),
            ("s SATISFIABLE\nv -1 2 x", 10, Status::Other, true),
            ("s SATISFIABLE\ns UNSATISFIABLE", 20, Status::Other, true),
            ("s UNSATISFIABLE", 10, Status::Other, true),
            ("s UNSATISFIABLE", 1, Status::Crash, false),
            ("s SATISFIABLE", 10, Status::Other, false),
            ("s UNKNOWN", 0, Status::Other, false),
            ("", 20, Status::Other, false),
        ] {
            let outcome = judge(output, "", code);
            assert_eq!(
                (outcome.status, outcome.wrong, outcome.answer.exit_code()),
                (status, wrong, 0),
                "{output}"
            );
        }
    }
}
