//! The cells of one column, held together: tables are long, and most questions are about a whole column.

use std::sync::OnceLock;

use super::cell::{self, Cell};

/// The cells of a column, given as text or as numbers. Both mean the same.
#[derive(Clone, Debug)]
pub struct Column {
    numbers: Option<Vec<f64>>,
    /// Numbers are spelled out only if they turn out to be names.
    texts: OnceLock<Texts>,
    census: OnceLock<Census>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Texts {
    joined: String,
    ends: Vec<u32>,
}

/// What the cells of a column hold.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub numbers: usize,
    pub texts: usize,
    /// The first row whose number is written with a point.
    pub point: Option<usize>,
    /// The first row whose number is written with a comma.
    pub comma: Option<usize>,
    /// Whether some comma cannot be one that sets off thousands.
    pub decimal_comma: bool,
}

impl Texts {
    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len().try_into().expect("a column is within the limit of a table"));
    }

    fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start as usize..self.ends[row] as usize]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut texts = Self::default();
        cells.into_iter().for_each(|cell| texts.push(cell.as_ref()));
        texts
    }
}

impl Column {
    /// A column of numbers, with NaN for a missing one.
    pub fn of_numbers(numbers: Vec<f64>) -> Self {
        Self { numbers: Some(numbers), texts: OnceLock::new(), census: OnceLock::new() }
    }

    /// A column of cells as a file would have them.
    pub fn of_texts(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(cells.into_iter().collect())
    }

    pub(super) fn new(texts: Texts) -> Self {
        Self { numbers: None, texts: texts.into(), census: OnceLock::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.as_ref().map_or_else(|| self.texts().ends.len(), Vec::len)
    }

    fn texts(&self) -> &Texts {
        self.texts.get_or_init(|| self.numbers.iter().flatten().map(f64::to_string).collect())
    }

    pub(super) fn text(&self, row: usize) -> &str {
        self.texts().get(row)
    }

    pub(super) fn cell(&self, row: usize) -> Cell<'_> {
        self.numbers
            .as_ref()
            .map_or_else(|| Cell::of(self.text(row)), |numbers| Cell::of_number(numbers[row]))
    }

    pub(super) fn census(&self) -> Census {
        *self.census.get_or_init(|| {
            let mut census = Census::default();
            for row in 0..self.len() {
                let written = self.numbers.is_none().then(|| self.text(row));
                if let Some(number) = written.filter(|text| is_plain_number(text)) {
                    census.add_written(row, number);
                    continue;
                }
                match self.cell(row) {
                    Cell::Missing => {}
                    Cell::Text(text) if !cell::is_dressed_number(text) => census.texts += 1,
                    Cell::Number(_) if self.numbers.is_none() => census.add_written(row, self.text(row)),
                    _ => census.numbers += 1,
                }
            }
            census
        })
    }
}

/// Most cells are digits around one point, which is quicker to see than to parse.
fn is_plain_number(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && (digits == text.len() || digits + 1 == text.len() && text.as_bytes().contains(&b'.'))
}

impl Census {
    fn add_written(&mut self, row: usize, number: &str) {
        self.numbers += 1;
        match number.bytes().find(|byte| matches!(byte, b'.' | b',')) {
            Some(b'.') => _ = self.point.get_or_insert(row),
            Some(_) => {
                self.comma.get_or_insert(row);
                self.decimal_comma = self.decimal_comma || !cell::may_group_thousands(number);
            }
            None => {}
        }
    }
}
