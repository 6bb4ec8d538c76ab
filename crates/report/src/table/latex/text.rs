//! Text in LaTeX: how it is escaped, how wide it is set, and where it can be broken.

/// Accented letters that LaTeX's default font encoding lacks.
const BEYOND_OT1: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// Whether pdfLaTeX sets `sign` with no further package.
fn is_available(sign: char) -> bool {
    sign.is_ascii() || ('À'..='ž').contains(&sign) && !BEYOND_OT1.contains(sign)
}

/// `text` as LaTeX that prints it, and does nothing else.
pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for sign in text.chars() {
        // Two hyphens would become a dash.
        if sign == '-' && latex.ends_with('-') {
            latex += "{}";
        }
        latex += &match sign {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{sign}"),
            // After `\\` the first two would be taken for its arguments. The others form ligatures.
            '[' | '*' | '\'' | '`' => format!("{{{sign}}}"),
            '"' => "\\texttt{\\char34}".into(),
            '\\' => "\\textbackslash{}".into(),
            '^' => "\\textasciicircum{}".into(),
            '~' => "\\textasciitilde{}".into(),
            '<' => "\\textless{}".into(),
            '>' => "\\textgreater{}".into(),
            '|' => "\\textbar{}".into(),
            '–' => "--".into(),
            '−' => "$-$".into(),
            '±' => "$\\pm$".into(),
            '×' => "$\\times$".into(),
            '÷' => "$\\div$".into(),
            '→' => "$\\to$".into(),
            _ if is_available(sign) => sign.into(),
            // XeLaTeX and LuaLaTeX set any letter. pdfLaTeX would stop, so it gets the letter's number.
            _ => format!("\\ifdefined\\Umathcode {sign}\\else{{[U+{:04X}]}}\\fi{{}}", u32::from(sign)),
        };
    }
    latex
}

/// No less than the width of `sign` in Computer Modern, in em.
fn sign_width(sign: char) -> f64 {
    match sign {
        'i' | 'j' | 'l' | '-' | ',' | '.' => 0.34,
        'f' | 'r' | 's' | 't' | 'I' | '(' | ')' | '[' | ']' | ' ' => 0.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '_' | '/' | '–' => 0.51,
        'm' | '%' | '#' => 0.84,
        'w' | '−' | '±' | '×' => 0.79,
        'a'..='z' => 0.56,
        'M' | 'W' | '→' => 1.03,
        _ if sign.is_ascii() => 0.79,
        _ if is_available(sign) => 1.03,
        _ => 6.0,
    }
}

pub fn width(text: &str) -> f64 {
    text.chars().map(sign_width).sum()
}

/// `text` in lines of at most `most` em. It is broken at spaces, else after punctuation, else anywhere.
pub fn wrapped(text: &str, most: f64) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    while let Some(end) = first_beyond(rest, most) {
        let after_space = rest[..end].rfind(' ').map(|place| place + 1);
        let after_space = if rest[end..].starts_with(' ') { Some(end) } else { after_space };
        let after_punctuation = rest[..end].rfind(['-', '_', '/', '.', '+']).map(|place| place + 1);
        let (line, next) = rest.split_at(after_space.or(after_punctuation).unwrap_or(end));
        lines.push(line.trim_end());
        rest = next.trim_start();
    }
    lines.push(rest);
    lines
}

/// Where the first sign starts that no longer fits, if it is not the very first.
fn first_beyond(text: &str, most: f64) -> Option<usize> {
    let mut used = 0.0;
    let mut signs = text.char_indices();
    let beyond = signs.find(|&(place, sign)| {
        used += sign_width(sign);
        place > 0 && used > most + 1e-9
    });
    beyond.map(|(place, _)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_where_a_reader_expects() {
        assert_eq!(wrapped("kissat, maple-lcm-dist", 6.0), ["kissat,", "maple-lcm-", "dist"]);
        assert_eq!(wrapped("0123456789", 2.1), ["0123", "4567", "89"]);
    }
}
