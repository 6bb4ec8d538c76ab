//! Numbers and lists as a reader wants to see them.

use itertools::Itertools;

/// A number to about `digits` significant digits, and never fewer than its whole part has.
pub fn rounded(value: f64, digits: i32) -> String {
    let magnitude = if value.is_normal() { value.abs().log10().floor() as i32 } else { digits };
    match magnitude {
        _ if !value.is_finite() => "–".into(),
        -4..=8 => format!("{:.*}", (digits - 1 - magnitude).max(0) as usize, value + 0.0),
        _ => format!("{value:.1e}"),
    }
}

/// Numbers with the same decimals, so that they line up: enough for four digits of the largest, and some of small ones.
pub fn aligned(values: &[f64]) -> Vec<String> {
    let largest =
        values.iter().map(|value| value.abs()).filter(|value| value.is_finite()).fold(0.0, f64::max);
    let model = rounded(largest, 4);
    let has_small = values.iter().any(|value| value.is_normal() && value.abs() < 10.0);
    let decimals =
        model.split_once('.').map_or(0, |(_, decimals)| decimals.len()).max(2 * usize::from(has_small));
    let text = |&value: &f64| match value.is_finite() && !model.contains('e') {
        true => format!("{:.decimals$}", value + 0.0),
        false => rounded(value, 4),
    };
    values.iter().map(text).collect()
}

/// A share as a whole percentage. What is not all or nothing does not look it.
pub fn percent(share: f64) -> String {
    let tenths = (1000.0 * share).round() + 0.0;
    let decimals = usize::from((995.0..1000.0).contains(&tenths) || (1.0..=5.0).contains(&tenths.abs()));
    format!("{:.*}%", decimals, tenths / 10.0).replace('-', "−")
}

/// A count of instances, which repetitions can make an expected number.
pub fn expected(count: f64) -> String {
    let text = format!("{:.1}", count + 0.0);
    text.trim_end_matches(".0").into()
}

/// A p-value, to the three decimals that resampling can give.
pub fn p_value(value: f64) -> String {
    if value < 0.001 { "<0.001".into() } else { format!("{value:.3}") }
}

/// `text` as it starts a sentence or a cell.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a, b and c`.
pub fn and_list(items: &[impl AsRef<str>]) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().into(),
        [first @ .., last] => format!("{} and {}", first.iter().map(AsRef::as_ref).join(", "), last.as_ref()),
    }
}

/// `1 instance`, `2 instances`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` on one line. XML cannot hold control characters, and a line break would end a table's row.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_meaning_when_rounded() {
        let shown = [12345.6, 3.24159, 0.012345, -0.0, 2e-9].map(|value| rounded(value, 3));
        assert_eq!(aligned(&[261.04, 0.0067, f64::NAN]), ["261.04", "0.01", "–"]);
        assert_eq!(shown, ["12346", "3.24", "0.0123", "0", "2.0e-9"]);
        assert_eq!(
            [0.624, 0.997, 1.0 - 1e-15, 0.002, -1e-15, -0.1].map(percent),
            ["62%", "99.7%", "100%", "0.2%", "0%", "−10%"]
        );
    }
}
