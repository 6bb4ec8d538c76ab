//! A parameter space in TOML.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use solvefolio_learn::search::ValueSet;
use toml::{Spanned, Value};

use super::{Draft, SpaceFile};
use crate::Flags;
use crate::error::TextFault;

const VERSION: u32 = 1;

/// What every version of the file has.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

/// Version 1 of the file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TomlSpaceV1 {
    #[serde(rename = "version")]
    _version: Option<u32>,
    flag: Option<String>,
    on: Option<String>,
    off: Option<String>,
    #[serde(default)]
    forbidden: Vec<Spanned<String>>,
    #[serde(default)]
    parameters: BTreeMap<Spanned<String>, TomlParameterV1>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TomlParameterV1 {
    real: Option<Vec<f64>>,
    integer: Option<Vec<f64>>,
    choices: Option<Vec<Value>>,
    ordered: Option<Vec<Value>>,
    #[serde(default)]
    log: bool,
    default: Value,
    when: Option<Spanned<String>>,
    flag: Option<String>,
}

pub fn parse(text: &str) -> Result<SpaceFile, TextFault> {
    let line_ends = text.bytes().positions(|byte| byte == b'\n').collect_vec();
    let line_of = |span: std::ops::Range<usize>| line_ends.partition_point(|&end| end < span.start) + 1;
    let fault =
        |error: toml::de::Error| TextFault::new(error.span().map(line_of), error.message().trim_end());
    let Versioned { version } = toml::from_str(text).map_err(fault)?;
    if let Some(version) = version.filter(|version| *version.get_ref() != VERSION) {
        let message = format!("only version {VERSION} of the format is known");
        return Err(TextFault::new(line_of(version.span()), message));
    }
    let file: TomlSpaceV1 = toml::from_str(text).map_err(fault)?;
    let mut draft = Draft {
        forbidden: file.forbidden.into_iter().map(|text| (line_of(text.span()), text.into_inner())).collect(),
        flags: Flags { flag: file.flag, on: file.on, off: file.off, own: BTreeMap::new() },
        ..Draft::default()
    };
    for (name, entry) in file.parameters.into_iter().sorted_by_key(|(name, _)| name.span().start) {
        let line = line_of(name.span());
        let name = name.into_inner();
        let domain =
            entry.domain().map_err(|cause| TextFault::new(line, format!("parameter '{name}': {cause}")))?;
        draft.declare(Some(line), &name, domain, &spelling(&entry.default))?;
        draft
            .conditions
            .extend(entry.when.map(|when| (line_of(when.span()), name.clone(), when.into_inner())));
        draft.flags.own.extend(entry.flag.map(|flag| (name, flag)));
    }
    draft.finish()
}

impl TomlParameterV1 {
    fn domain(&self) -> Result<ValueSet, &'static str> {
        let names = |values: &[Value]| values.iter().map(spelling).collect();
        let numeric = |ends: &[f64], integer| match *ends {
            [low, high] => Ok(ValueSet::Numeric { low, high, integer, log: self.log }),
            _ => Err("a range is two numbers, as in [1, 100]"),
        };
        match (&self.real, &self.integer, &self.choices, &self.ordered) {
            (Some(ends), None, None, None) => numeric(ends, false),
            (None, Some(ends), None, None) => numeric(ends, true),
            _ if self.log => Err("`log` goes with `real` or `integer`"),
            (None, None, Some(values), None) => Ok(ValueSet::Categorical(names(values))),
            (None, None, None, Some(values)) => Ok(ValueSet::Ordinal(names(values))),
            (None, None, None, None) if self.default.is_bool() => {
                Ok(ValueSet::Categorical(names(&[false.into(), true.into()])))
            }
            _ => Err("give one of `real`, `integer`, `choices` and `ordered`, or a default of true or false"),
        }
    }
}

fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
