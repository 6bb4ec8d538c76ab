//! What one cell holds.

use std::borrow::Cow;

use super::role::is_among;

const MISSING: [&str; 11] = ["", "?", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "[none]"];

/// A cell's content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell<'a> {
    Missing,
    /// With a decimal point or a decimal comma.
    Number(f64),
    Text(&'a str),
}

impl<'a> Cell<'a> {
    pub fn of_number(number: f64) -> Self {
        if number.is_nan() { Self::Missing } else { Self::Number(number) }
    }

    pub fn of(text: &'a str) -> Self {
        let with_comma = || text.contains(',').then(|| text.replacen(',', ".", 1).parse().ok()).flatten();
        match text.parse::<f64>().ok().or_else(with_comma) {
            Some(number) => Self::of_number(number),
            None if MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(text)) => Self::Missing,
            None => Self::Text(text),
        }
    }
}

/// Whether text that is no number was meant as one: `1,234.5`, `1 234`, `12 s`, `5kB`, `0:01:30` or `93%`.
pub(super) fn is_dressed_number(text: &str) -> bool {
    const UNITS: &str = "% ns us µs ms s sec secs min h b k m g kb mb gb tb kib mib gib hz khz mhz ghz € $ £";
    let number = text.trim_start_matches(['-', '+', '−', '>', '<', '=', '~', '$', '€', '£', ' ']);
    let is_digit = |sign: char| sign.is_numeric() || sign.is_whitespace() || ".,':’".contains(sign);
    let unit = number.trim_start_matches(is_digit);
    let is_set_off = number[..number.len() - unit.len()].ends_with(char::is_whitespace);
    number.starts_with(char::is_numeric)
        && (unit.is_empty()
            || is_among(&unit.to_lowercase(), UNITS)
            || is_set_off && unit.chars().all(|sign| sign.is_alphabetic() || sign == '/'))
}

/// `name` as a cell that a spreadsheet shows and does not evaluate. Every [`Sheet`](super::Sheet) reads it
/// back as `name`.
pub fn as_text(name: &str) -> Cow<'_, str> {
    if looks_like_formula(name) { format!("'{name}").into() } else { name.into() }
}

/// Undoes [`as_text`].
pub(super) fn unguarded(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'\'', ..] if looks_like_formula(cell) => &cell[1..],
        _ => cell,
    }
}

fn looks_like_formula(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Whether the comma of a number may as well set off thousands, as in `12,345`.
pub(super) fn may_group_thousands(number: &str) -> bool {
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
