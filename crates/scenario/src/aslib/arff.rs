//! The syntax of dense ARFF files.

use std::borrow::Cow;

use crate::limits::{MOST_COLUMNS, MOST_LEVELS};

/// A line's number, counted from 1, and what is wrong with it.
pub type SyntaxError = (usize, String);

/// A declared column.
#[derive(Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub kind: Kind,
    pub line: usize,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Numeric,
    Text,
    Nominal(Vec<String>),
}

/// The lines that hold anything, trimmed, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut start = 0;
    let line_up_to = move |end: usize| {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        let is_inside_break =
            line.is_empty() && bytes[..end].ends_with(b"\r") && bytes.get(end) == Some(&b'\n');
        (!is_inside_break).then(|| line.trim())
    };
    (1..)
        .zip(memchr::memchr2_iter(b'\n', b'\r', bytes).chain([text.len()]).filter_map(line_up_to))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// Takes the header from `lines`, up to and with `@DATA`.
pub fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Attribute>, SyntaxError> {
    let mut attributes = Vec::new();
    let mut last = 1;
    for (number, line) in lines {
        last = number;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match keyword.to_ascii_lowercase().as_str() {
            "@relation" => {}
            "@attribute" if attributes.len() == MOST_COLUMNS => {
                return Err((number, format!("more than the limit of {MOST_COLUMNS} columns")));
            }
            "@attribute" => attributes.push(attribute(number, rest).map_err(|cause| (number, cause))?),
            // Anything may follow, as in CPMP-2015.
            data if data.starts_with("@data") => return Ok(attributes),
            _ => return Err((number, "expected @RELATION, @ATTRIBUTE or @DATA".into())),
        }
    }
    Err((last, "the file ends before its @DATA line".into()))
}

fn attribute(line: usize, declaration: &str) -> Result<Attribute, String> {
    let (name, kind) = token(declaration, |byte| byte.is_ascii_whitespace() || byte == b'{')?;
    let kind = kind.trim();
    let kind = if let Some((levels, _)) = kind.strip_prefix('{').and_then(|rest| rest.rsplit_once('}')) {
        let mut split = Vec::new();
        cells(levels, &mut split)?;
        Kind::Nominal(split.into_iter().map(Cow::into_owned).collect())
    } else {
        match kind.split_whitespace().next().unwrap_or("").to_ascii_lowercase().as_str() {
            "numeric" | "real" | "integer" => Kind::Numeric,
            "string" | "date" => Kind::Text,
            _ => return Err(format!("'{name}' needs a type: NUMERIC, STRING or {{levels}}, not '{kind}'")),
        }
    };
    Ok(Attribute { name: name.into_owned(), kind, line })
}

/// Replaces the content of `out` with the comma-separated values of `line`.
pub fn cells<'a>(mut line: &'a str, out: &mut Vec<Cow<'a, str>>) -> Result<(), String> {
    out.clear();
    if line.len() < MOST_LEVELS && memchr::memchr2(b'\'', b'"', line.as_bytes()).is_none() {
        split_at_commas(line, out);
        return Ok(());
    }
    loop {
        let (cell, rest) = token(line, |byte| byte == b',')?;
        let rest = rest.trim_ascii_start();
        if !rest.is_empty() && !rest.starts_with(',') {
            return Err(format!("expected a comma after the quoted value '{cell}'"));
        }
        if out.len() == MOST_LEVELS {
            return Err(format!("more than the limit of {MOST_LEVELS} values in one line"));
        }
        out.push(cell);
        match rest.strip_prefix(',') {
            Some(rest) => line = rest,
            None => return Ok(()),
        }
    }
}

/// Most cells are too short for a search of their own to pay, so the commas of a whole block are found at once.
fn split_at_commas<'a>(line: &'a str, out: &mut Vec<Cow<'a, str>>) {
    const BLOCK: usize = u32::BITS as usize;
    let (blocks, rest) = line.as_bytes().as_chunks::<BLOCK>();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let mut start = 0;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let mut commas = (0..BLOCK).fold(0, |commas, at| commas | u32::from(block[at] == b',') << at);
        while commas != 0 {
            let end = index * BLOCK + commas.trailing_zeros() as usize;
            out.push(line[start..end].trim_ascii().into());
            start = end + 1;
            commas &= commas - 1;
        }
    }
    out.push(line[start..].trim_ascii().into());
}

/// Splits off a quoted value, or a bare one that stops before the first byte that `ends` it.
fn token(text: &str, ends: impl Fn(u8) -> bool) -> Result<(Cow<'_, str>, &str), String> {
    let text = text.trim_ascii_start();
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) else {
        let (bare, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
        return Ok((bare.trim_ascii_end().into(), rest));
    };
    let mut value = String::new();
    let mut chars = text[1..].chars();
    while let Some(char) = chars.next() {
        let escaped = match (char, chars.clone().next()) {
            ('\\', Some('n')) => '\n',
            ('\\', Some('r')) => '\r',
            ('\\', Some('t')) => '\t',
            ('\\', Some(next @ ('\\' | '\'' | '"' | '%'))) => next,
            // CSV writers double a quote, and ARFF files are often written with one.
            (_, Some(next)) if char == quote && next == quote => quote,
            _ if char == quote => return Ok((value.into(), chars.as_str())),
            _ => {
                value.push(char);
                continue;
            }
        };
        value.push(escaped);
        chars.next();
    }
    Err(format!("a quote ({quote}) is not closed"))
}

/// Whether a cell stands for no value.
#[inline]
pub fn is_missing(cell: &str) -> bool {
    matches!(cell, "?" | "" | "NA")
}

/// A cell's number: NaN if it is missing, none if it is other text.
#[inline]
pub fn number(cell: &str) -> Option<f64> {
    if is_missing(cell) { Some(f64::NAN) } else { cell.parse().ok() }
}

/// `text` as a name or value, quoted if it has to be.
pub fn quoted(text: &str) -> Cow<'_, str> {
    if !is_missing(text) && !text.contains(|c: char| c.is_whitespace() || ",'\"%{}\\".contains(c)) {
        return text.into();
    }
    let quote = if text.contains('\'') && !text.contains(['"', ',']) { "\"" } else { "'" };
    let escapes = [("\\", "\\\\"), (quote, &format!("\\{quote}")), ("\n", "\\n"), ("\r", "\\r")];
    let escaped = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("{quote}{escaped}{quote}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Result<Vec<Cow<'_, str>>, String> {
        let mut out = Vec::new();
        cells(line, &mut out).map(|()| out)
    }

    #[test]
    fn values_may_be_quoted_in_either_way() {
        let cells = split(r#"a b , 'c, #d' ,"e'f",'it''s','it\'s',o'clock,?"#).unwrap();
        assert_eq!(cells, ["a b", "c, #d", "e'f", "it's", "it's", "o'clock", "?"]);
        assert!(split("'open,1").unwrap_err().contains("not closed"));
        assert!(split("'a'b,1").unwrap_err().contains("comma"));
    }

    #[test]
    fn bare_values_split_alike_with_and_without_a_quoted_one() {
        for length in 0..70 {
            let line = format!("{},, é ,{}", "a".repeat(length), "1,".repeat(length));
            let quoted = format!("'first',{line}");
            assert_eq!(split(&line).unwrap(), split(&quoted).unwrap()[1..]);
        }
    }

    #[test]
    fn each_kind_of_line_break_counts_once() {
        let found = Vec::from_iter(lines("a\r\nb\rc\n\r\n% d\n e"));
        assert_eq!(found, [(1, "a"), (2, "b"), (3, "c"), (6, "e")]);
    }

    #[test]
    fn any_text_survives_quoting() {
        for text in ["plain", "", "?", " a ", "%a", "a,b", "'", "\"'", "','", "C:\\new\\", "a\r\nb", "{é}"] {
            assert_eq!(split(&format!("{},1", quoted(text))).unwrap(), [text, "1"]);
        }
    }

    #[test]
    fn header_takes_any_case_and_spacing() {
        let text = "% about\r@Relation r\n\n@attribute 'a b'\tREAL\n@ATTRIBUTE s{ok , 'no go'}\n@data\n";
        let attributes = header(&mut lines(text)).unwrap();
        assert_eq!(attributes[0], Attribute { name: "a b".into(), kind: Kind::Numeric, line: 4 });
        assert_eq!(attributes[1].kind, Kind::Nominal(vec!["ok".into(), "no go".into()]));
    }
}
