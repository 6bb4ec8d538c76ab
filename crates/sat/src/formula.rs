//! A formula in conjunctive normal form, as its file states it.

use std::io::{self, Read, Write};
use std::path::Path;

use solvefolio_scenario::{Error, files};

use crate::lists::Lists;
use crate::{dimacs, input};

/// Clauses of non-zero DIMACS literals, with nothing simplified, reordered or renumbered.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub(crate) clauses: Lists<i32>,
    pub(crate) variables: u32,
    pub(crate) plain: bool,
}

impl Formula {
    /// Reads a DIMACS file, plain or compressed; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = input::name(path);
        let (text, compressed) = files::decompress(input::open_raw(path)?).map_err(Error::io(name))?;
        let (mut formula, strict) = dimacs::read(text, name)?;
        formula.plain = strict && !compressed && input::can_reopen(path) && !formula.is_sparse();
        Ok(formula)
    }

    /// Reads DIMACS, plain or compressed. Messages call the input `name`.
    pub fn parse(reader: impl Read, name: &Path) -> Result<Self, Error> {
        let (text, _) = files::decompress(reader).map_err(Error::io(name))?;
        Ok(dimacs::read(text, name)?.0)
    }

    /// Writes DIMACS that any solver reads. Clauses and numbers stay the same, so a model or proof
    /// of the copy is one of the original.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // Solvers allocate for what the header claims.
        let largest = || self.clauses.items.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
        let variables = if self.is_sparse() { largest() } else { self.variables };
        writeln!(out, "p cnf {variables} {}", self.len())?;
        let mut lines = dimacs::LiteralLines::new(out);
        self.clauses().try_for_each(|clause| lines.write("", clause.iter().copied(), "0\n"))?;
        lines.finish()
    }

    /// Whether it was read from an uncompressed file so regular that solvers can be given that file.
    pub fn is_plain(&self) -> bool {
        self.plain
    }

    /// The number of variables that the header states; some may occur in no clause.
    pub fn variables(&self) -> u32 {
        self.variables
    }

    /// The number of clauses.
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    /// Whether there is no clause.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of literals in all clauses.
    pub fn literals(&self) -> usize {
        self.clauses.items.len()
    }

    /// The clauses, in order.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[i32]> + Clone {
        self.clauses.iter()
    }

    /// Adds a clause, and any variable that is new.
    ///
    /// # Panics
    /// If a literal is 0 or `i32::MIN`.
    pub fn push(&mut self, clause: impl IntoIterator<Item = i32>) {
        for literal in clause {
            assert!(literal != 0 && literal != i32::MIN, "{literal} is no literal");
            self.variables = self.variables.max(literal.unsigned_abs());
            self.clauses.items.push(literal);
        }
        self.clauses.close();
        self.plain = false;
    }

    /// Hands over the clauses in order, and gives back their memory on the way.
    pub(crate) fn drain(self, mut take: impl FnMut(&[i32])) {
        /// Memory is given back after so many clauses.
        const BATCH: usize = 1 << 16;
        // Only the end of an array can be cut off.
        let Lists { mut items, mut bounds } = self.clauses;
        items.reverse();
        bounds.reverse();
        while let [.., end, start] = bounds[..] {
            let rest = items.len() - (end - start) as usize;
            items[rest..].reverse();
            take(&items[rest..]);
            items.truncate(rest);
            bounds.pop();
            if bounds.len() % BATCH == 0 {
                items.shrink_to_fit();
                bounds.shrink_to_fit();
            }
        }
    }

    /// Whether an array over the stated variables would be far larger than the formula.
    pub(crate) fn is_sparse(&self) -> bool {
        self.variables as usize > 2 * self.literals() + (1 << 16)
    }
}

impl<Clause: IntoIterator<Item = i32>> FromIterator<Clause> for Formula {
    fn from_iter<Clauses: IntoIterator<Item = Clause>>(clauses: Clauses) -> Self {
        let mut formula = Self::default();
        clauses.into_iter().for_each(|clause| formula.push(clause));
        formula
    }
}
