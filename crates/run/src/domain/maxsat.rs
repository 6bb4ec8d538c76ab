//! MaxSAT: WCNF in both forms, answers as in the MaxSAT Evaluation, and checked models and costs.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use solvefolio_sat::statistics::{Moments, ratio};
use solvefolio_sat::{WeightedFormula, clause_counts};

use super::definition::{Content, Definition, Named, Reader, Statement};
use super::preset::{Preset, PresetForm};
use super::sat::Literals;
use crate::{Claim, Error, Evidence};

pub const DEFINITION: Definition = Definition {
    name: "maxsat",
    endings: &["wcnf"],
    exit_codes: &[0, 10, 20, 30],
    tolerance: Some(0.0),
    presets,
    read,
    features: Some(|| WeightedFormula::default().features()),
};

fn presets() -> Vec<Preset> {
    // RC2 prints its model only when it is this verbose.
    let rc2 = Preset::new("rc2.py", &["-vv", "{args}", "{instance}"]);
    vec![Preset { name: "rc2".into(), form: PresetForm::Regular, ..rc2 }, Preset::clasp()]
}

fn read(path: &Path) -> Result<Arc<dyn Content>, Error> {
    Ok(Arc::new(WeightedFormula::parse(File::open(path).map_err(Error::io(path))?, path)?))
}

impl Content for WeightedFormula {
    fn reader(&self) -> Box<dyn Reader + '_> {
        let literals = Literals::new(&self.hard);
        Box::new(MaxsatOutput { formula: self, status: None, cost: None, literals, continues: false })
    }

    fn features(&self) -> Named {
        let soft = self.soft.len() as f64;
        let clauses = soft + self.hard.len() as f64;
        let weights: Moments = self.weights.iter().map(|&weight| weight as f64).collect();
        let distinct = self.weights.iter().sorted_unstable().dedup().count() as f64;
        let mut features: Named = vec![
            ("variables".into(), self.hard.variables().into()),
            ("clauses".into(), clauses),
            ("soft-fraction".into(), ratio(soft, clauses)),
            ("weights-distinct".into(), distinct),
            ("weights-distinct-fraction".into(), ratio(distinct, soft)),
        ];
        features.extend(weights.named("weight"));
        for (part, formula) in [("hard", &self.hard), ("soft", &self.soft)] {
            features.extend(
                clause_counts(formula).into_iter().map(|(name, value)| (format!("{part}-{name}"), value)),
            );
        }
        features
    }

    fn write(&self, _: PresetForm, out: &mut dyn Write) -> io::Result<()> {
        WeightedFormula::write(self, out)
    }
}

/// What a solver has said so far. Of each kind of line, the last counts.
struct MaxsatOutput<'a> {
    formula: &'a WeightedFormula,
    status: Option<String>,
    cost: Option<String>,
    literals: Literals,
    /// Whether the next `v` line adds to this model, and begins no better one.
    continues: bool,
}

impl MaxsatOutput<'_> {
    /// Takes in a list of literals or, as since 2020, a digit for each variable.
    fn read_model(&mut self, text: &str) {
        if !self.continues {
            self.literals = Literals::new(&self.formula.hard);
        }
        // `1` alone says the same in both forms.
        if !self.continues && text.len() > 1 && text.bytes().all(|digit| matches!(digit, b'0' | b'1')) {
            let digits = text.bytes().zip(1..=i32::MAX).take(self.formula.hard.variables() as usize);
            self.literals.list =
                digits.map(|(digit, name)| if digit == b'1' { name } else { -name }).collect();
        } else {
            self.literals.read(text);
            self.continues = text.split_ascii_whitespace().next_back() != Some("0");
        }
    }

    fn solution(&self, optimal: bool) -> Result<Claim, String> {
        let unchecked = Claim::stated(if optimal { "optimal" } else { "sat" });
        let stated = self.cost.as_deref();
        let is_stated = |cost: u64| stated.is_none_or(|text| text.parse() == Ok(cost));
        match self.formula.cost(&self.literals.list) {
            _ if self.literals.garbled => {
                Ok(unchecked.refuted("printed a model that is not a list of literals"))
            }
            // No cost is below zero, whatever the solver has proved.
            Ok(cost) if is_stated(cost) && (cost == 0 || (optimal && !self.literals.list.is_empty())) => {
                Ok(Claim { evidence: Evidence::Witness, ..Claim::optimal(cost as f64) })
            }
            _ if self.literals.list.is_empty() => Err("printed no model".into()),
            Ok(cost) if is_stated(cost) => {
                Err(format!("found a model of cost {cost}, and no proof that it is optimal"))
            }
            Ok(cost) => {
                Ok(unchecked
                    .refuted(format!("its model costs {cost}, not {:.40}", stated.unwrap_or_default())))
            }
            Err(fault) => Ok(unchecked.refuted(format!("wrong model: {fault} of the hard ones"))),
        }
    }
}

impl Reader for MaxsatOutput<'_> {
    fn read(&mut self, line: &str) {
        match line.trim_start().split_once([' ', '\t']) {
            Some(("v", text)) => self.read_model(text.trim()),
            Some(("s", text)) => self.status = Some(text.trim().into()),
            Some(("o", text)) => {
                self.cost = Some(text.trim().into());
                self.continues = false;
            }
            _ => {}
        }
    }

    fn longest_line(&self) -> usize {
        self.literals.longest_line()
    }

    fn finish(self: Box<Self>, _: Option<i32>) -> Result<Statement, String> {
        let claim = match self.status.as_deref() {
            Some("OPTIMUM FOUND") => self.solution(true)?,
            Some("SATISFIABLE") => self.solution(false)?,
            Some("UNSATISFIABLE") if self.formula.hard.is_empty() => {
                Claim::stated("unsat").refuted("said UNSATISFIABLE, but no clause is hard")
            }
            Some("UNSATISFIABLE") => Claim::stated("unsat"),
            _ => return Err("gave no answer".into()),
        };
        Ok(claim.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Domain;
    use crate::attempt::summed_up;

    const FORMULA: &str = "h 1 2 0\nh -1 -2 0\n3 1 0\n5 2 0\n2 -3 0\n";

    #[test]
    fn models_and_costs_are_checked_in_every_form() {
        for (output, expected) in [
            ("s OPTIMUM FOUND\no 3\nv -1 2 -3", "optimal 3"),
            ("o 5\nv 100\no 3\nv 010\ns OPTIMUM FOUND", "optimal 3"),
            ("v 1 -2 0\no 5\nv -1\nv 2\nv 0\no 3\ns OPTIMUM FOUND", "optimal 3"),
            ("s UNSATISFIABLE", "unsat"),
            ("o 0\nv 010\ns OPTIMUM FOUND", "wrong: its model costs 3, not 0"),
            (
                "o 0\nv 110\ns OPTIMUM FOUND",
                "wrong: wrong model: the model does not satisfy clause 2 of the hard ones",
            ),
            ("o 3\ns OPTIMUM FOUND", "printed no model"),
            ("o 5\nv 100\ns SATISFIABLE", "found a model of cost 5, and no proof that it is optimal"),
            ("o 3\nv 010\ns UNKNOWN", "gave no answer"),
        ] {
            assert_eq!(summed_up(Domain::Maxsat, FORMULA, output, ""), expected, "{output}");
        }
        assert_eq!(summed_up(Domain::Maxsat, "h 1 0", "v 1 0\ns SATISFIABLE", ""), "optimal 0");
    }

    #[test]
    fn features_are_those_worked_out_by_hand() {
        let features = WeightedFormula::parse(FORMULA.as_bytes(), Path::new("f")).unwrap().features();
        for (name, value) in [
            ("variables", 3.0),
            ("soft-fraction", 0.6),
            ("weights-distinct", 3.0),
            ("weight-max", 5.0),
            ("hard-nvars", 2.0),
            ("hard-horn-clauses-fraction", 0.5),
            ("soft-UNARY", 1.0),
            ("soft-positive-literals-fraction", 2.0 / 3.0),
        ] {
            assert!(features.contains(&(name.into(), value)), "{name}: {features:?}");
        }
    }
}
