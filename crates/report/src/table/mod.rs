//! Tables, and their forms for spreadsheets, Markdown and LaTeX, in each of which text stays text.

mod block;
mod cell;
mod forms;
mod latex;

pub use block::TableBlock;
pub use cell::{ShownCell, ShownColumn, Value};

use crate::format::printable;

/// Figures under headings, which can be written as CSV, Markdown and LaTeX.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// All of one length.
    pub columns: Vec<ShownColumn>,
    /// Whether the last row sums up the others, and so stays last in any order.
    pub has_summary: bool,
}

impl Table {
    pub fn with(mut self, name: &str, cells: impl IntoIterator<Item = impl Into<ShownCell>>) -> Self {
        let cells = cells.into_iter().map(Into::into).collect();
        self.columns.push(ShownColumn { name: printable(name), cells });
        self
    }

    /// Adds a column that only some scenarios have.
    pub fn with_if(
        self,
        wanted: bool,
        name: &str,
        cells: impl IntoIterator<Item = impl Into<ShownCell>>,
    ) -> Self {
        if wanted { self.with(name, cells) } else { self }
    }

    /// With numbers at full precision, and shares as fractions.
    pub fn csv(&self) -> String {
        forms::csv(&self.columns)
    }

    /// With numbers as the report shows them.
    pub fn markdown(&self) -> String {
        self.markdown_block().to_string()
    }

    /// One `tabular`, or several if one would not fit a page of the class `article`. It needs `booktabs`.
    pub fn latex(&self) -> String {
        self.latex_blocks().iter().map(TableBlock::to_string).collect()
    }

    pub fn markdown_block(&self) -> TableBlock {
        forms::markdown(&self.columns)
    }

    pub fn latex_blocks(&self) -> Vec<TableBlock> {
        latex::blocks(&self.columns, self.has_summary)
    }

    /// With its headings as the first column, which is called `corner`, and that column as its headings.
    pub fn transposed(&self, corner: &str) -> Self {
        let headings = self.columns.iter().skip(1).map(|column| column.name.as_str());
        let mut table = Self::default().with(corner, headings);
        for row in self.rows() {
            table = table.with(&row[0].text, row[1..].iter().copied().cloned());
        }
        table
    }

    pub fn rows(&self) -> Vec<Vec<&ShownCell>> {
        cell::rows(&self.columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_every_form() {
        let table = Table::default()
            .with("Solver", ["=1--1", "[a_b]|<i>\n\\x%"])
            .with("Loss", ShownCell::numbers([-1.23456, f64::NAN]));
        assert_eq!(table.csv(), "\"Solver\",\"Loss\"\n\"'=1--1\",-1.23456\n\"[a_b]|<i> \\x%\",\n");
        assert_eq!(
            table.markdown(),
            "| Solver | Loss |\n| --- | ---: |\n| =1--1 | -1.235 |\n| \\[a\\_b\\]\\|\\<i\\> \\\\x% | – |\n"
        );
        let body = "=1-{}-1 & $-$1.235 \\\\\n{[}a\\_b]\\textbar{}\\textless{}i\\textgreater{} \\textbackslash{}x\\% & --";
        assert!(table.latex().contains(body), "{}", table.latex());
    }

    #[test]
    fn a_word_among_numbers_is_saved_as_the_word() {
        let table = Table::default()
            .with("Time", [ShownCell::number("2.5", 2.5), ShownCell::ranked("unsolved", 50000.0)]);
        assert_eq!(table.csv(), "\"Time\"\n2.5\n\"unsolved\"\n");
    }

    #[test]
    fn a_large_table_is_split_and_loses_no_cell() {
        let mut table = Table::default().with("Row", 0..50_usize);
        for column in 1..=20_usize {
            table = table.with("Count", (0..50).map(|row| 1000 * column + row));
        }
        let latex = table.latex();
        assert_eq!(latex.matches("\\toprule").count(), 4);
        assert!(
            table.columns[1..].iter().flat_map(|column| &column.cells).all(|cell| latex.contains(&cell.text))
        );
    }
}
