//! A MaxSAT instance: hard clauses, and soft ones with weights.

use std::io::{self, Read, Write};
use std::path::Path;

use solvefolio_scenario::{Error, files};

use crate::dimacs::{self, HARD};
use crate::{Formula, WrongModel};

/// What a WCNF file states. Both parts count all variables.
#[derive(Clone, Debug, Default)]
pub struct WeightedFormula {
    /// The clauses that must hold.
    pub hard: Formula,
    /// The clauses that cost their weight if they do not.
    pub soft: Formula,
    /// One per soft clause. Their sum is below 2^63.
    pub weights: Vec<u64>,
}

impl WeightedFormula {
    /// Reads WCNF with or without a `p` line, plain or compressed. Messages call the input `name`.
    pub fn parse(reader: impl Read, name: &Path) -> Result<Self, Error> {
        let (text, _) = files::decompress(reader).map_err(Error::io(name))?;
        let (all, weights) = dimacs::read_weighted(text, name)?;
        let empty = Formula { variables: all.variables, ..Formula::default() };
        let mut formula = Self { hard: empty.clone(), soft: empty, weights: Vec::new() };
        for (clause, weight) in all.clauses().zip(weights) {
            if weight == HARD {
                formula.hard.push(clause.iter().copied());
            } else {
                formula.soft.push(clause.iter().copied());
                formula.weights.push(weight);
            }
        }
        Ok(formula)
    }

    /// Writes WCNF with a `p` line. Soft clauses without weight are left out, as older solvers refuse them.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let top = self.weights.iter().sum::<u64>() + 1;
        let hard = self.hard.clauses().map(|clause| (clause, &top));
        let clauses = hard.chain(self.soft.clauses().zip(&self.weights)).filter(|&(_, &weight)| weight > 0);
        // Solvers allocate for what the header claims.
        let literals = self.hard.clauses().chain(self.soft.clauses()).flatten();
        let variables = literals.map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
        writeln!(out, "p wcnf {variables} {} {top}", clauses.clone().count())?;
        let mut lines = dimacs::LiteralLines::new(out);
        for (clause, weight) in clauses {
            lines.write(&format!("{weight} "), clause.iter().copied(), "0\n")?;
        }
        lines.finish()
    }

    /// The weight of the soft clauses that a model falsifies, once it is checked against the hard ones.
    /// Variables that it leaves out are false.
    pub fn cost(&self, literals: &[i32]) -> Result<u64, WrongModel> {
        self.hard.check(literals)?;
        let mut positive: Vec<_> = literals.iter().copied().filter(|&literal| literal > 0).collect();
        positive.sort_unstable();
        let holds = |&literal: &i32| positive.binary_search(&literal.abs()).is_ok() == (literal > 0);
        let falsified =
            self.soft.clauses().zip(&self.weights).filter(|(clause, _)| !clause.iter().any(holds));
        Ok(falsified.map(|(_, weight)| weight).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = "p wcnf 3 5 11\n11 1 2 0\n11 -1 -2 0\n3 1 0\n5 2 0\n2 -3 0\n";

    fn parse(text: &str) -> Result<WeightedFormula, Error> {
        WeightedFormula::parse(text.as_bytes(), Path::new("f"))
    }

    #[test]
    fn every_form_gives_the_same_formula() {
        for text in [
            WRITTEN,
            "c new\nh 1 2 0\n3 1 0\nh -1 -2 0\n5 2 0\n0 1 0\n2 -3 0",
            "\u{feff}p wcnf 3 5 99\r\n100\t1\r\n2 0 99 -1 -2 0\r\nc note\r\n3 1 0 \r\n5 2 0\r\n2 -3 0\r\n",
        ] {
            let mut written = Vec::new();
            parse(text).unwrap().write(&mut written).unwrap();
            assert_eq!(String::from_utf8(written).unwrap(), WRITTEN, "{text}");
        }
        assert_eq!(parse("p wcnf 1 2\n7 1 0\n9 -1 0\n").unwrap().weights, [7, 9]);
        assert_eq!(parse("p cnf 1 2\n1 0\n-1 0\n").unwrap().weights, [1, 1]);
    }

    #[test]
    fn a_model_costs_what_it_falsifies() {
        let formula = parse(WRITTEN).unwrap();
        assert_eq!(formula.cost(&[2]), Ok(3));
        assert_eq!(formula.cost(&[3, 1, -2]), Ok(7));
        assert_eq!(formula.cost(&[1, 2]), Err(WrongModel::Falsified(2)));
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, expected) in [
            ("h 1 0\n2.5 1 0\n", "f:2: expected a whole number as the clause's weight"),
            ("h 1 0\n3", "f:2: the file is cut short"),
            ("p wcnf 1 2 5\n5 1 0\n", "it has 1 of the 2 clauses"),
            ("p wcnf 1 1 5\n5 2 0\n", "f:2: literal 2 is past"),
            ("9223372036854775807 1 0\n1 1 0\n", "f:2: the weights of the soft clauses add up"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
