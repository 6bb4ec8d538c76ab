//! The selectors' names and settings as flags, made from the registry.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use solvefolio_select::SELECTORS;
use solvefolio_select::settings::{Allowed, Readers, SETTINGS, Setting};

use super::Settings;

pub fn selector_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        SELECTORS.iter().map(|entry| PossibleValue::new(entry.about.name).help(entry.about.summary)),
    )
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.name).long(setting.name).help(setting.help).help_heading("Selector settings");
    let flag = flag.hide_short_help(!matches!(setting.readers, Readers::All));
    match setting.domain {
        Allowed::Flag => flag.action(ArgAction::SetTrue),
        Allowed::Choice(words) => flag.value_name("KIND").value_parser(words.to_vec()),
        Allowed::Steps => flag.value_name("A,B").value_delimiter(','),
        Allowed::Number { whole: true, .. } => flag.value_name("N").value_parser(clap::value_parser!(u64)),
        Allowed::Number { whole: false, .. } => flag.value_name("X").value_parser(finite),
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}

impl clap::Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |&Setting { name, domain, .. }: &Setting| {
            let value = match domain {
                Allowed::Flag => matches.get_flag(name).then_some(true)?.into(),
                Allowed::Choice(_) => matches.get_one::<String>(name)?.as_str().into(),
                Allowed::Steps => matches.get_many::<String>(name)?.map(String::as_str).collect(),
                Allowed::Number { whole: true, .. } => (*matches.get_one::<u64>(name)?).into(),
                Allowed::Number { whole: false, .. } => (*matches.get_one::<f64>(name)?).into(),
            };
            Some((name.into(), value))
        };
        Ok(Self(SETTINGS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}
