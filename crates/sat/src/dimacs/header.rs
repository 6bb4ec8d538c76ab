//! The `p` line.

use super::{Fault, excerpt};

pub(super) const WCNF: &str = "a WCNF (MaxSAT) file";

/// What a file claims. Nothing is allocated on its word.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Header {
    pub variables: u32,
    pub clauses: usize,
    /// In WCNF, the least weight of a hard clause.
    pub top: Option<u64>,
}

impl Header {
    /// What holds for WCNF without a header, the form in use since 2022.
    pub const UNSTATED: Self = Self { variables: i32::MAX as u32, clauses: usize::MAX, top: Some(u64::MAX) };

    /// Reads `p cnf` and, if the caller takes `weights`, `p wcnf`.
    pub fn parse(line: &[u8], weights: bool) -> Result<Self, Fault> {
        let bad = || Fault::BadHeader(excerpt(line.trim_ascii()));
        let text = String::from_utf8_lossy(line).to_ascii_lowercase();
        let words: Vec<_> = text.split_ascii_whitespace().take_while(|&word| word != "c").collect();
        let (variables, clauses, top) = match words[..] {
            ["p", "wcnf", ..] if !weights => return Err(Fault::OtherFormat(WCNF)),
            ["p", "cnf", variables, clauses] => (variables, clauses, None),
            ["p", "wcnf", variables, clauses] => (variables, clauses, Some(u64::MAX)),
            ["p", "wcnf", variables, clauses, top] => {
                (variables, clauses, Some(top.parse().map_err(|_| bad())?))
            }
            _ => return Err(bad()),
        };
        let variables: u64 = variables.parse().map_err(|_| bad())?;
        let too_many = |_| Fault::TooLarge(i32::MAX as usize, "variables");
        let variables = i32::try_from(variables).map_err(too_many)? as u32;
        Ok(Self { variables, clauses: clauses.parse().map_err(|_| bad())?, top })
    }

    /// Whether `line` is the one spelling that every solver takes.
    pub fn is_spelt(self, line: &[u8]) -> bool {
        line == format!("p cnf {} {}", self.variables, self.clauses).as_bytes()
    }
}
