//! The `p` line.

use super::{Fault, excerpt};

pub(super) const WCNF: &str = "a WCNF (MaxSAT) file";

/// What a file claims. Nothing is allocated on its word.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub variables: u32,
    pub clauses: usize,
}

impl Header {
    pub fn parse(line: &[u8]) -> Result<Self, Fault> {
        let bad = || Fault::BadHeader(excerpt(line.trim_ascii()));
        let text = String::from_utf8_lossy(line).to_ascii_lowercase();
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        match words[..] {
            ["p", "wcnf", ..] => Err(Fault::OtherFormat(WCNF)),
            ["p", "cnf", variables, clauses] | ["p", "cnf", variables, clauses, "c", ..] => {
                let variables: u64 = variables.parse().map_err(|_| bad())?;
                let too_many = |_| Fault::TooLarge(i32::MAX as usize, "variables");
                let variables = i32::try_from(variables).map_err(too_many)? as u32;
                Ok(Self { variables, clauses: clauses.parse().map_err(|_| bad())? })
            }
            _ => Err(bad()),
        }
    }

    /// Whether `line` is the one spelling that every solver takes.
    pub fn is_spelt(self, line: &[u8]) -> bool {
        line == format!("p cnf {} {}", self.variables, self.clauses).as_bytes()
    }
}
