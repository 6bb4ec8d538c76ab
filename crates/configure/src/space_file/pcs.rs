//! The PCS format. Its two dialects can be told apart line by line, so one reader takes both.

use solvefolio_learn::search::ValueSet;

use super::{Draft, SpaceFile};
use crate::error::{TextFault, numbered_lines};

const FORMS: &str =
    "expected 'NAME {A, B} [A]', 'NAME real [LOW, HIGH] [DEFAULT]', 'NAME | CONDITION' or '{FORBIDDEN}'";
const IRACE: &str = "this is a parameter file of irace, which is not read; write the space as TOML or PCS, \
                     where each parameter has a default, or as the JSON or YAML of ConfigSpace";

pub fn parse(text: &str) -> Result<SpaceFile, TextFault> {
    if text.contains("\"hyperparameters\"") || text.lines().any(|line| line.starts_with("hyperparameters:")) {
        return Err(TextFault::new(None, "this is a file of ConfigSpace; end its name in .json or .yaml"));
    }
    let mut draft = Draft::default();
    for (number, line) in numbered_lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim();
        // ParamILS puts headings above the last two kinds of line.
        if ["", "conditionals:", "forbidden:"].iter().any(|heading| line.eq_ignore_ascii_case(heading)) {
            continue;
        }
        if is_irace(line) {
            return Err(TextFault::new(number, IRACE));
        }
        if let Some(inside) = line.strip_prefix('{') {
            let inside =
                inside.strip_suffix('}').ok_or_else(|| TextFault::new(number, "expected '}' at the end"))?;
            draft.forbidden.push((number, inside.into()));
        } else if let Some((child, condition)) =
            line.split_once('|').filter(|(child, _)| !child.contains(['{', '[']))
        {
            draft.conditions.push((number, unquoted(child).into(), condition.into()));
        } else {
            let (name, domain, default) = declaration(line).ok_or_else(|| TextFault::new(number, FORMS))?;
            draft.declare(Some(number), name, domain, default)?;
        }
    }
    draft.finish()
}

/// Whether the line is of the form `NAME "SWITCH" TYPE (VALUES)`.
fn is_irace(line: &str) -> bool {
    let after_switch = line.splitn(3, ['"', '\'']).nth(2).and_then(|rest| rest.split_once('('));
    after_switch.is_some_and(|(kind, _)| ["i", "r", "c", "o", "i,log", "r,log"].contains(&kind.trim()))
}

/// A parameter's name, domain and default.
fn declaration(line: &str) -> Option<(&str, ValueSet, &str)> {
    let (head, rest) = line.split_at(line.find(['{', '['])?);
    let (name, kind) = head.split_once(char::is_whitespace).unwrap_or((head, ""));
    let is_list = rest.starts_with('{');
    let (values, rest) = rest[1..].split_once(if is_list { '}' } else { ']' })?;
    let (default, suffix) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
    let values: Vec<_> = values.split(',').map(|value| unquoted(value).to_owned()).collect();
    let suffix: String = suffix.split_whitespace().collect();
    let numeric = |integer, log| match &values[..] {
        [low, high] => {
            Some(ValueSet::Numeric { low: low.parse().ok()?, high: high.parse().ok()?, integer, log })
        }
        _ => None,
    };
    let domain = match (is_list, kind.trim(), suffix.as_str()) {
        (true, "" | "categorical", "") => ValueSet::Categorical(values),
        (true, "ordinal", "") => ValueSet::Ordinal(values),
        (false, "", "" | "i" | "l" | "il" | "li") => numeric(suffix.contains('i'), suffix.contains('l'))?,
        (false, kind @ ("integer" | "real"), "" | "log") => numeric(kind == "integer", suffix == "log")?,
        _ => return None,
    };
    (!name.is_empty()).then_some((unquoted(name), domain, unquoted(default)))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
