//! Numbers and names as a reader wants to see them.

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

/// A share as a whole percentage. What is not all or nothing does not look it.
pub fn percent(share: f64) -> String {
    let decimals = usize::from((0.995..1.0).contains(&share) || (share > 0.0 && share < 0.005));
    format!("{:.*}%", decimals, 100.0 * share).replace('-', "−")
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

/// At most `most` characters. Names of solvers and files often differ only at their ends, so both are kept.
pub fn shortened(name: &str, most: usize) -> String {
    let letters = name.chars().collect_vec();
    if letters.len() <= most {
        return name.into();
    }
    let tail = most * 2 / 5;
    letters[..most - tail - 1].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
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
        assert_eq!(shown, ["12346", "3.24", "0.0123", "0", "2.0e-9"]);
        assert_eq!([0.624, 0.997, 1.0, 0.002, -0.1].map(percent), ["62%", "99.7%", "100%", "0.2%", "−10%"]);
    }
}
