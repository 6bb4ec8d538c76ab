//! The DIMACS CNF format, and its weighted form WCNF.

mod header;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::{HARD, read, read_weighted};
pub(crate) use write::LiteralLines;

/// The most clauses, and the most literals, that a formula may have.
const SIZE_LIMIT: usize = 1_000_000_000;

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("no 'p cnf VARIABLES CLAUSES' header: the file holds no formula")]
    Empty,
    #[error(
        "a clause comes before any 'p cnf VARIABLES CLAUSES' header (WCNF has none, and needs the domain maxsat)"
    )]
    NoHeader,
    #[error("expected the header 'p cnf VARIABLES CLAUSES', found '{0}'")]
    BadHeader(String),
    #[error("a second 'p' header; a file holds one formula")]
    SecondHeader,
    #[error("this is {0}, not plain CNF")]
    OtherFormat(&'static str),
    #[error("this is UTF-16 text; save the file as UTF-8 or ASCII")]
    Utf16,
    #[error("expected a literal, found '{0}'")]
    BadToken(String),
    #[error("expected a whole number as the clause's weight, or 'h', found '{0}'")]
    BadWeight(String),
    #[error("the weights of the soft clauses add up to more than the limit of 2^63 - 1")]
    TooHeavy,
    #[error("literal {0} is past the header's count of {1} variables")]
    PastVariables(String, u32),
    #[error("more clauses than the {0} that the header states")]
    PastClauses(usize),
    #[error("the file is cut short: its last clause has no closing 0")]
    OpenClause,
    #[error("the file is cut short: it has {0} of the {1} clauses that the header states")]
    MissingClauses(usize, usize),
    #[error("found '{0}' after the '%' line that ends the formula")]
    AfterEnd(String),
    #[error("more than the limit of {0} {1}")]
    TooLarge(usize, &'static str),
}

/// The start of some input, fit for a message.
fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if bytes.len() > SHOWN { "..." } else { "" };
    format!("{}{more}", bytes[..bytes.len().min(SHOWN)].escape_ascii())
}
