//! Tables as LaTeX that fits a page, with no package but `booktabs`.
//!
//! A table that is too wide gets smaller type, then has its names broken into lines, and at last is split by
//! columns. One that is too long is split by rows.

mod text;

use itertools::Itertools;

use self::text::{escaped, width, wrapped};
use super::block::TableBlock;
use super::cell::{ShownCell, ShownColumn, Value};

/// Sizes of type, each with the em that a line of the class `article` holds at 10, 11 and 12 pt.
const SIZES: [(&str, f64); 3] = [("", 32.5), ("\\small", 35.5), ("\\footnotesize", 38.5)];
/// Used only where breaking names is not enough.
const SMALLEST: (&str, f64) = ("\\scriptsize", 42.0);
/// The lines that such a page holds beside the rules and a caption.
const PAGE_LINES: usize = 34;
/// The em between two columns.
const GAP: f64 = 1.0;
/// Names are not broken into lines of fewer em than this.
const NARROWEST: f64 = 9.0;
/// How much wider bold type is.
const BOLD: f64 = 1.16;

/// One block, or one for each group of columns. Each starts with the first column.
pub fn blocks(columns: &[ShownColumn], has_summary: bool) -> Vec<TableBlock> {
    let columns = columns.iter().map(MeasuredColumn::new).collect_vec();
    let Some((&first, others)) = columns.split_first() else { return Vec::new() };
    let mut groups = Vec::new();
    let mut group = vec![first];
    for &column in others {
        if group.len() > 1 && total(&group, NARROWEST) + GAP + column.width(NARROWEST) > SMALLEST.1 {
            groups.push(std::mem::replace(&mut group, vec![first]));
        }
        group.push(column);
    }
    groups.push(group);
    groups.iter().map(|group| block(group, has_summary)).collect()
}

/// A column with the widths of what it holds.
#[derive(Clone, Copy)]
struct MeasuredColumn<'a> {
    column: &'a ShownColumn,
    /// Of its widest figure, which is never broken.
    rigid: f64,
    /// Of its widest name, or word of its heading.
    flexible: f64,
}

impl<'a> MeasuredColumn<'a> {
    fn new(column: &'a ShownColumn) -> Self {
        let mut rigid: f64 = 0.0;
        let mut flexible = column.name.split(' ').map(width).fold(0.0, f64::max);
        for cell in &column.cells {
            let em = width(&shown(cell)) * if cell.is_best { BOLD } else { 1.0 };
            match cell.value {
                Value::Text => flexible = flexible.max(em),
                Value::Number(_) | Value::Rank(_) => rigid = rigid.max(em),
            }
        }
        Self { column, rigid, flexible }
    }

    /// Its width if names are broken at `cap`.
    fn width(self, cap: f64) -> f64 {
        self.flexible.min(cap).max(self.rigid)
    }
}

fn total(columns: &[MeasuredColumn], cap: f64) -> f64 {
    columns.iter().map(|column| column.width(cap) + GAP).sum::<f64>() - GAP
}

fn block(columns: &[MeasuredColumn], has_summary: bool) -> TableBlock {
    let unbroken = total(columns, f64::INFINITY);
    let fallback = if total(columns, NARROWEST) <= SIZES[2].1 { SIZES[2] } else { SMALLEST };
    let (size, room) = SIZES.into_iter().find(|&(_, room)| unbroken <= room).unwrap_or(fallback);
    let mut cap = room;
    while cap > NARROWEST && total(columns, cap) > room {
        cap -= 0.5;
    }
    // Room that is left over spares headings a line.
    let mut spare = (room - total(columns, cap)).max(0.0);
    let mut widths = columns.iter().map(|column| column.width(cap)).collect_vec();
    for (em, measured) in widths.iter_mut().zip(columns) {
        let more = width(&measured.column.name) - *em;
        if (0.0..=spare).contains(&more) {
            *em += more;
            spare -= more;
        }
    }

    let headings = columns.iter().zip(&widths).map(|(measured, &em)| broken(&measured.column.name, em));
    let heading = lines(&headings.collect_vec());
    let mut rows = Vec::new();
    for row in 0..columns[0].column.cells.len() {
        let cells = columns.iter().zip(&widths).map(|(measured, &em)| set(&measured.column.cells[row], em));
        rows.push(lines(&cells.collect_vec()));
    }
    if let Some(summary) = rows.last_mut().filter(|_| has_summary) {
        summary[0].insert_str(0, "\\midrule\n");
    }
    let alignment =
        columns.iter().map(|measured| if measured.column.is_numeric() { 'r' } else { 'l' }).join("");
    let opening = format!("{{{size}\\setlength{{\\tabcolsep}}{{{}em}}\\noindent\n", GAP / 2.0);
    TableBlock {
        head: format!(
            "{opening}\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule\n{}\\midrule\n",
            heading.concat()
        ),
        rows,
        foot: "\\bottomrule\n\\end{tabular}\\par\\medskip}\n".into(),
        height: PAGE_LINES.saturating_sub(heading.len()).max(1),
    }
}

/// A figure's hyphen is a minus sign.
fn shown(cell: &ShownCell) -> String {
    if matches!(cell.value, Value::Text) { cell.text.clone() } else { cell.text.replace('-', "−") }
}

fn broken(text: &str, em: f64) -> Vec<String> {
    wrapped(text, em).into_iter().map(escaped).collect()
}

fn set(cell: &ShownCell, em: f64) -> Vec<String> {
    let lines = broken(&shown(cell), em).into_iter();
    lines.map(|line| if cell.is_best { format!("\\textbf{{{line}}}") } else { line }).collect()
}

/// The lines of a row, from those of each of its cells.
fn lines(cells: &[Vec<String>]) -> Vec<String> {
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    (0..height)
        .map(|line| {
            cells.iter().map(|cell| cell.get(line).map_or("", String::as_str)).join(" & ") + " \\\\\n"
        })
        .collect()
}
