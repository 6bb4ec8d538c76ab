//! How a configuration is spelled on a program's command line.

use std::collections::BTreeMap;

use solvefolio_learn::search::{Configuration, Parameter, Space};

const SWITCHES: [[&str; 2]; 3] = [["on", "off"], ["true", "false"], ["yes", "no"]];

/// Patterns in which `{name}` and `{value}` stand for a parameter's. Blanks in a pattern separate arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flags {
    /// The usual pattern; none for `--{name}={value}`.
    pub flag: Option<String>,
    /// The pattern for a switch that is on. A switch has the values on and off, true and false, or yes and no.
    pub on: Option<String>,
    /// The pattern for a switch that is off. If only one of the two is given, the other is no argument at all.
    pub off: Option<String>,
    /// The patterns of single parameters, by name.
    pub own: BTreeMap<String, String>,
}

impl Flags {
    /// The arguments for the active parameters of `configuration`.
    pub fn arguments(&self, space: &Space, configuration: &Configuration) -> Vec<String> {
        let mut arguments = Vec::new();
        for (parameter, value) in space.settings(configuration) {
            let fill = |word: &str| {
                let parts: Vec<_> =
                    word.split("{value}").map(|part| part.replace("{name}", &parameter.name)).collect();
                parts.join(&value)
            };
            let words = self.pattern(parameter, &value).split_whitespace();
            arguments.extend(words.map(fill).filter(|argument| !argument.is_empty()));
        }
        arguments
    }

    fn pattern(&self, parameter: &Parameter, value: &str) -> &str {
        let names = parameter.domain.names().unwrap_or_default();
        let is_pair = |pair: &&[&str; 2]| {
            !names.is_empty()
                && names.iter().all(|name| pair.iter().any(|word| name.eq_ignore_ascii_case(word)))
        };
        let switch = SWITCHES.iter().find(is_pair).filter(|_| self.on.is_some() || self.off.is_some());
        match (self.own.get(&parameter.name), switch) {
            (Some(own), _) => own,
            (None, Some([on, _])) if value.eq_ignore_ascii_case(on) => self.on.as_deref().unwrap_or_default(),
            (None, Some(_)) => self.off.as_deref().unwrap_or_default(),
            (None, None) => self.flag.as_deref().unwrap_or("--{name}={value}"),
        }
    }
}
