//! Tables, and their forms for spreadsheets, Markdown and LaTeX, in each of which text stays text.

use itertools::Itertools;

use crate::format::{aligned, percent, printable};

/// A cell: what is shown, and the exact number behind it.
#[derive(Clone, Debug)]
pub struct Cell {
    pub text: String,
    pub number: Option<f64>,
}

impl Cell {
    /// A column of measurements.
    pub fn numbers(values: impl IntoIterator<Item = f64>) -> Vec<Self> {
        let values = values.into_iter().collect_vec();
        aligned(&values)
            .into_iter()
            .zip(values)
            .map(|(text, value)| Self { text, number: Some(value) })
            .collect()
    }

    pub fn share(share: f64) -> Self {
        Self { text: if share.is_finite() { percent(share) } else { "–".into() }, number: Some(share) }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self { text: printable(text), number: None }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self { text: count.to_string(), number: Some(count as f64) }
    }
}

/// A heading, and the cells below it.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub cells: Vec<Cell>,
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        self.cells.iter().all(|cell| cell.number.is_some())
    }
}

/// Columns of equal length.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
}

impl Table {
    pub fn with(mut self, name: &str, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.columns
            .push(Column { name: printable(name), cells: cells.into_iter().map(Into::into).collect() });
        self
    }

    /// Adds a column that only some scenarios have.
    pub fn with_if(self, wanted: bool, name: &str, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        if wanted { self.with(name, cells) } else { self }
    }

    pub fn rows(&self) -> Vec<Vec<&Cell>> {
        let length = self.columns.first().map_or(0, |column| column.cells.len());
        (0..length).map(|row| self.columns.iter().map(|column| &column.cells[row]).collect()).collect()
    }

    /// The header and each row, with `text` and `number` for the two kinds of cell.
    fn lines(&self, text: fn(&str) -> String, number: fn(&Cell, f64) -> String) -> Vec<Vec<String>> {
        let header = self.columns.iter().map(|column| text(&column.name)).collect();
        let cell = |cell: &Cell| cell.number.map_or_else(|| text(&cell.text), |value| number(cell, value));
        let rows = self.rows().into_iter().map(|row| row.into_iter().map(cell).collect());
        std::iter::once(header).chain(rows).collect()
    }

    /// With numbers at full precision. Text is quoted, for spreadsheets that split at semicolons.
    pub fn csv(&self) -> String {
        let exact =
            |_: &Cell, number: f64| if number.is_finite() { number.to_string() } else { String::new() };
        let mut out =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
        for line in self.lines(spreadsheet_text, exact) {
            out.write_record(line).expect("rows of equal length are written to memory");
        }
        out.flush().expect("memory is written");
        String::from_utf8_lossy(out.get_ref()).into()
    }

    pub fn markdown(&self) -> String {
        let mut lines = self.lines(markdown_text, |cell, _| cell.text.clone());
        let rule = |column: &Column| if column.is_numeric() { "---:" } else { "---" }.to_string();
        lines.insert(1, self.columns.iter().map(rule).collect());
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).join("")
    }

    /// A `tabular` that needs the `booktabs` package.
    pub fn latex(&self) -> String {
        let alignment: String =
            self.columns.iter().map(|column| if column.is_numeric() { 'r' } else { 'l' }).collect();
        let lines = self.lines(latex_text, |cell, _| latex_text(&cell.text.replace('-', "−")));
        let mut lines = lines.iter().map(|cells| format!("{} \\\\\n", cells.join(" & ")));
        let header = lines.next().unwrap_or_default();
        let body = lines.join("");
        format!(
            "\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
        )
    }
}

/// A spreadsheet takes a cell for a formula by its first sign, unless an apostrophe comes before it.
fn spreadsheet_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

fn markdown_text(text: &str) -> String {
    let escaped = |sign: char| "\\`*_[]<>|&~$".contains(sign).then_some('\\').into_iter().chain([sign]);
    text.chars().flat_map(escaped).collect()
}

fn latex_text(text: &str) -> String {
    let escaped = |sign: char| match sign {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{sign}"),
        // After `\\` these would be taken for its arguments.
        '[' | '*' => format!("{{{sign}}}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '−' => "$-$".into(),
        '→' => "$\\to$".into(),
        _ => sign.into(),
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_every_form() {
        let table = Table::default()
            .with("Solver", ["=1+1", "[a_b]|<i>\n\\x%"])
            .with("Loss", Cell::numbers([-1.23456, f64::NAN]));
        assert_eq!(table.csv(), "\"Solver\",\"Loss\"\n\"'=1+1\",-1.23456\n\"[a_b]|<i> \\x%\",\"\"\n");
        assert_eq!(
            table.markdown(),
            "| Solver | Loss |\n| --- | ---: |\n| =1+1 | -1.235 |\n| \\[a\\_b\\]\\|\\<i\\> \\\\x% | – |\n"
        );
        let body = "=1+1 & $-$1.235 \\\\\n{[}a\\_b]\\textbar{}\\textless{}i\\textgreater{} \\textbackslash{}x\\% & –";
        assert!(table.latex().starts_with("\\begin{tabular}{lr}") && table.latex().contains(body));
    }
}
