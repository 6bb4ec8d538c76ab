//! Tables as CSV and Markdown.

use itertools::Itertools;

use super::block::TableBlock;
use super::cell::{ShownCell, ShownColumn, Value, rows};

/// All text is quoted, also a name that looks like a number, for spreadsheets that split at semicolons.
pub fn csv(columns: &[ShownColumn]) -> String {
    let header = columns.iter().map(|column| csv_text(&column.name)).join(",");
    let rows = rows(columns).into_iter().map(|row| row.into_iter().map(csv_cell).join(","));
    std::iter::once(header).chain(rows).map(|line| line + "\n").collect()
}

fn csv_cell(cell: &ShownCell) -> String {
    match cell.value {
        Value::Number(number) if number.is_nan() => String::new(),
        Value::Number(number) => number.to_string(),
        Value::Text | Value::Rank(_) => csv_text(&cell.text),
    }
}

/// A spreadsheet takes a cell for a formula by its first sign, unless an apostrophe comes before it.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

pub fn markdown(columns: &[ShownColumn]) -> TableBlock {
    let header = markdown_line(columns.iter().map(|column| markdown_text(&column.name)));
    let rules = columns.iter().map(|column| if column.is_numeric() { "---:" } else { "---" }.to_string());
    let rows = rows(columns).into_iter().map(|row| vec![markdown_line(row.into_iter().map(markdown_cell))]);
    let rows = rows.collect_vec();
    TableBlock { head: header + &markdown_line(rules), height: rows.len().max(1), rows, foot: String::new() }
}

fn markdown_line(mut cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn markdown_cell(cell: &ShownCell) -> String {
    let text = markdown_text(&cell.text);
    if cell.is_best { format!("**{text}**") } else { text }
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for sign in text.chars() {
        if "\\`*_[]<>|&~$".contains(sign) {
            escaped.push('\\');
        }
        escaped.push(sign);
    }
    escaped
}
