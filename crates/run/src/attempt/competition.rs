//! Reading a SAT solver's answer, and checking it.

use solvefolio_sat::{Answer, Formula};
use solvefolio_scenario::Status;

use super::Outcome;
use crate::process::{Ending, Exit};

/// What a solver has said so far.
pub struct Claim<'a> {
    formula: &'a Formula,
    satisfiable: bool,
    unsatisfiable: bool,
    literals: Vec<i32>,
    garbled: bool,
}

impl<'a> Claim<'a> {
    pub fn new(formula: &'a Formula) -> Self {
        Self { formula, satisfiable: false, unsatisfiable: false, literals: Vec::new(), garbled: false }
    }

    /// More literals than this are a flood. There is room for a model in both the output and the result file.
    fn most_literals(&self) -> usize {
        2 * self.formula.variables() as usize + 1024
    }

    /// The length of the longest line that can be a model.
    pub fn longest_line(&self) -> usize {
        12 * self.most_literals()
    }

    /// Takes in a line of standard output. MiniSat leaves out the `s`.
    pub fn read(&mut self, line: &str) {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.clone().next()) {
            (Some("v"), _) => self.read_literals(words),
            (Some("s"), Some(word)) | (Some(word), None) => {
                self.satisfiable |= word == "SATISFIABLE";
                self.unsatisfiable |= word == "UNSATISFIABLE";
            }
            _ => {}
        }
    }

    /// Takes in a line of a result file, which may be in MiniSat's form: `SAT`, and then bare literals.
    pub fn read_result(&mut self, line: &str) {
        match line.trim() {
            "SAT" => self.satisfiable = true,
            "UNSAT" => self.unsatisfiable = true,
            line if line.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                self.read_literals(line.split_ascii_whitespace());
            }
            line => self.read(line),
        }
    }

    fn read_literals<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        for word in words {
            match word.parse() {
                Ok(0) => {}
                Ok(literal) if self.literals.len() < self.most_literals() => self.literals.push(literal),
                _ => self.garbled = true,
            }
        }
    }

    /// A checked model counts however the solver exits. UNSAT cannot be checked, so it needs a clean exit.
    pub fn judge(self, exit: &Exit) -> Outcome {
        let outcome = Outcome::failed(exit);
        let solved = |answer| Outcome { answer, ..Outcome::succeeded(exit) };
        let unsolved =
            |remark: &str| Outcome { status: Status::Other, remark: remark.into(), ..outcome.clone() };
        let wrong = |remark: &str| Outcome { wrong: true, ..unsolved(remark) };
        if !matches!(exit.ending, Ending::Finished(_)) {
            return outcome;
        }
        let model = (self.satisfiable && !self.unsatisfiable && !self.garbled)
            .then(|| self.formula.check(&self.literals));
        match (model, exit.code()) {
            (Some(Ok(model)), _) => solved(Answer::Satisfiable(model)),
            // clasp exits with 30 if it has found a model and knows that there is no other.
            (_, code) if !matches!(code, Some(0 | 10 | 20 | 30)) => outcome,
            (Some(Err(_)), _) if self.literals.is_empty() => {
                unsolved("said SATISFIABLE, but printed no model")
            }
            (Some(Err(fault)), _) => wrong(&format!("wrong model: {fault}")),
            _ if self.satisfiable && self.unsatisfiable => wrong("said both SATISFIABLE and UNSATISFIABLE"),
            _ if self.satisfiable => wrong("printed a model that is not a list of literals"),
            (_, Some(0 | 20)) if self.unsatisfiable => solved(Answer::Unsatisfiable),
            _ if self.unsatisfiable => wrong("said UNSATISFIABLE, but exited as for SATISFIABLE"),
            _ => unsolved("gave no answer"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn judge(output: &str, result: &str, code: u8) -> Outcome {
        let formula = Formula::parse(&b"p cnf 3 2\n1 2 0\n-1 0\n"[..], Path::new("f.cnf")).unwrap();
        crate::Domain::Sat.judge(Some(&formula), output.as_bytes(), result.as_bytes(), code).unwrap()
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
