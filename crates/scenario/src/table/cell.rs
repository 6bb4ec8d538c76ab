//! What one cell holds.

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

/// Whether text that is no number was meant as one: `1,234.5`, `1 234`, `12 s` or `93%`.
pub(super) fn is_dressed_number(text: &str) -> bool {
    let digits = ["ms", "sec", "s", "%"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    let digits = digits.trim_start_matches(['-', '−', '>', '<']);
    digits.starts_with(char::is_numeric)
        && digits.chars().all(|sign| sign.is_numeric() || sign.is_whitespace() || ".,'".contains(sign))
}

/// Whether the comma of a number may as well set off thousands, as in `12,345`.
pub(super) fn may_group_thousands(number: &str) -> bool {
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
