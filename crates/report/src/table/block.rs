//! A table that is written row by row, so that the page can save its rows in the reader's order.

use std::fmt;

use serde::Serialize;

/// Rows between a head and a foot. All of its texts end in a line break.
#[derive(Debug, Serialize)]
pub struct TableBlock {
    pub head: String,
    /// The lines of each row.
    pub rows: Vec<Vec<String>>,
    pub foot: String,
    /// After this many lines the table ends, and starts again under the same head.
    pub height: usize,
}

impl fmt::Display for TableBlock {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.head)?;
        let mut used = 0;
        for lines in self.rows.iter().flat_map(|row| row.chunks(self.height)) {
            if used + lines.len() > self.height {
                write!(out, "{}{}", self.foot, self.head)?;
                used = 0;
            }
            out.write_str(&lines.concat())?;
            used += lines.len();
        }
        out.write_str(&self.foot)
    }
}
