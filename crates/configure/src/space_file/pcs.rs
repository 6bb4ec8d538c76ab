//! The PCS format. Its two dialects can be told apart line by line, so one reader takes both.

use solvefolio_learn::search::Domain;

use super::{Draft, SpaceFile};
use crate::error::{Fault, numbered_lines};

const FORMS: &str =
    "expected 'NAME {A, B} [A]', 'NAME real [LOW, HIGH] [DEFAULT]', 'NAME | CONDITION' or '{FORBIDDEN}'";

pub fn parse(text: &str) -> Result<SpaceFile, Fault> {
    let mut draft = Draft::default();
    for (number, line) in numbered_lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim();
        // ParamILS puts headings above the last two kinds of line.
        if ["", "conditionals:", "forbidden:"].iter().any(|heading| line.eq_ignore_ascii_case(heading)) {
            continue;
        }
        if let Some(inside) = line.strip_prefix('{') {
            let inside =
                inside.strip_suffix('}').ok_or_else(|| Fault::new(number, "expected '}' at the end"))?;
            draft.forbidden.push((number, inside.into()));
        } else if let Some((child, condition)) =
            line.split_once('|').filter(|(child, _)| !child.contains(['{', '[']))
        {
            draft.conditions.push((number, unquoted(child).into(), condition.into()));
        } else {
            let (name, domain, default) = declaration(line).ok_or_else(|| Fault::new(number, FORMS))?;
            draft.declare(number, name, domain, default)?;
        }
    }
    draft.finish()
}

/// A parameter's name, domain and default.
fn declaration(line: &str) -> Option<(&str, Domain, &str)> {
    let (head, rest) = line.split_at(line.find(['{', '['])?);
    let (name, kind) = head.split_once(char::is_whitespace).unwrap_or((head, ""));
    let is_list = rest.starts_with('{');
    let (values, rest) = rest[1..].split_once(if is_list { '}' } else { ']' })?;
    let (default, suffix) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
    let values: Vec<_> = values.split(',').map(|value| unquoted(value).to_owned()).collect();
    let suffix: String = suffix.split_whitespace().collect();
    let numeric = |integer, log| match &values[..] {
        [low, high] => {
            Some(Domain::Numeric { low: low.parse().ok()?, high: high.parse().ok()?, integer, log })
        }
        _ => None,
    };
    let domain = match (is_list, kind.trim(), suffix.as_str()) {
        (true, "" | "categorical", "") => Domain::Categorical(values),
        (true, "ordinal", "") => Domain::Ordinal(values),
        (false, "", "" | "i" | "l" | "il" | "li") => numeric(suffix.contains('i'), suffix.contains('l'))?,
        (false, kind @ ("integer" | "real"), "" | "log") => numeric(kind == "integer", suffix == "log")?,
        _ => return None,
    };
    (!name.is_empty()).then_some((unquoted(name), domain, unquoted(default)))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
