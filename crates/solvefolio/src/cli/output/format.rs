//! Numbers and tables as text.

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;

/// Aligned columns: the first `labels` to the left, and numbers after them to the right.
pub fn table(labels: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < labels { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}

/// A number to about four significant digits.
pub fn figure(value: f64) -> String {
    let decimals = if value.is_normal() { (3.0 - value.abs().log10().floor()).clamp(0.0, 9.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

/// A share in percent.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0)
}

/// A [`table`] with one column of labels, and without the columns in which no row has anything.
pub fn sparse_table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut rows = rows.into_iter().collect_vec();
    let is_used =
        |&column: &usize| rows.iter().any(|row| row.get(column).is_some_and(|cell| !cell.is_empty()));
    let used = (0..header.len()).filter(is_used).collect_vec();
    rows.insert(0, header.iter().map(|&name| name.into()).collect());
    table(1, rows.iter().map(|row| used.iter().filter_map(|&column| row.get(column).cloned()).collect()))
}
