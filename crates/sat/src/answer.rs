//! What a solver says about a formula, and checking its model.

use std::io::{self, Write};

use crate::literal::Lit;
use crate::numbering::Numbering;
use crate::{Formula, dimacs};

/// Values that satisfy a formula. Only [`Formula::check`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment(Vec<i32>);

impl Assignment {
    /// The true literal of each variable, ascending. Where a header states far more variables than the
    /// clauses use, those that occur nowhere are left out.
    pub fn literals(&self) -> &[i32] {
        &self.0
    }
}

/// Why a claimed model is none.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WrongModel {
    /// A literal is past the header's count.
    #[error("the model sets variable {0}, which the formula does not have")]
    UnknownVariable(u32),
    /// A variable has both values.
    #[error("the model sets variable {0} both true and false")]
    Contradictory(u32),
    /// This clause, counted from 1, has no true literal.
    #[error("the model does not satisfy clause {0}")]
    Falsified(usize),
}

/// The result of solving.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Answer {
    /// With a checked model.
    Satisfiable(Assignment),
    /// There is no model.
    Unsatisfiable,
    /// No verdict.
    #[default]
    Unknown,
}

impl Answer {
    /// The exit code of the SAT competitions.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Satisfiable(_) => 10,
            Self::Unsatisfiable => 20,
            Self::Unknown => 0,
        }
    }

    /// Writes the `s` and `v` lines of the SAT competitions.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        const PER_LINE: usize = 10;
        match self {
            Self::Satisfiable(model) => {
                writeln!(out, "s SATISFIABLE")?;
                let mut lines = dimacs::LiteralLines::new(out);
                let (full, rest) = model.0.as_chunks::<PER_LINE>();
                full.iter().try_for_each(|line| lines.write("v ", line.iter().copied(), "\n"))?;
                lines.write("v ", rest.iter().copied(), "0\n")?;
                lines.finish()
            }
            Self::Unsatisfiable => writeln!(out, "s UNSATISFIABLE"),
            Self::Unknown => writeln!(out, "s UNKNOWN"),
        }
    }
}

impl Formula {
    /// Checks a model given as true literals. Zeros are skipped, and variables left out are false.
    pub fn check(&self, literals: &[i32]) -> Result<Assignment, WrongModel> {
        let numbering = Numbering::of(self);
        let mut values = vec![None; numbering.len()];
        for &literal in literals.iter().filter(|&&literal| literal != 0) {
            let number = literal.unsigned_abs();
            if number > self.variables() {
                return Err(WrongModel::UnknownVariable(number));
            }
            if let Some(known) = numbering.find(literal)
                && values[known.variable()].replace(literal > 0) == Some(literal < 0)
            {
                return Err(WrongModel::Contradictory(number));
            }
        }
        let values: Vec<_> = values.into_iter().map(|value| value == Some(true)).collect();
        self.check_values(&numbering, &values)
    }

    /// Checks a model given as one value per index of `numbering`.
    pub(crate) fn check_values(
        &self,
        numbering: &Numbering,
        values: &[bool],
    ) -> Result<Assignment, WrongModel> {
        let is_true = |literal: Lit| values[literal.variable()] == literal.is_positive();
        if let Some(clause) = self.clauses().position(|clause| !numbering.clause(clause).any(is_true)) {
            return Err(WrongModel::Falsified(clause + 1));
        }
        let literals =
            values.iter().enumerate().map(|(index, &value)| numbering.name(Lit::new(index, value)));
        Ok(Assignment(literals.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partial_models_are_completed_and_wrong_ones_explained() {
        let formula = Formula::from_iter([vec![1, 2], vec![-1, 4], vec![3, -3]]);
        assert_eq!(formula.check(&[4, 1, 1, 0]).unwrap().literals(), [1, -2, -3, 4]);
        assert_eq!(formula.check(&[1]), Err(WrongModel::Falsified(2)));
        assert_eq!(formula.check(&[2, 1, -1]), Err(WrongModel::Contradictory(1)));
        assert_eq!(formula.check(&[2, i32::MIN]), Err(WrongModel::UnknownVariable(1 << 31)));
    }

    #[test]
    fn huge_variable_numbers_need_no_huge_model() {
        let formula = Formula::from_iter([[-7, i32::MAX], [7, 7]]);
        assert_eq!(formula.check(&[5, 7, i32::MAX]).unwrap().literals(), [7, i32::MAX]);
    }

    #[test]
    fn answers_are_written_in_competition_form() {
        let mut text = Vec::new();
        Answer::Satisfiable(Formula::from_iter([[11]]).check(&[11]).unwrap()).write(&mut text).unwrap();
        assert_eq!(text, b"s SATISFIABLE\nv -1 -2 -3 -4 -5 -6 -7 -8 -9 -10 \nv 11 0\n");
    }
}
