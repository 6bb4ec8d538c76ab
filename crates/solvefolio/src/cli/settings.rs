//! The flags that choose a selector and its settings, made from the registry.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};
use solvefolio_scenario::{files, names};
use solvefolio_select::parameters::{Domain, PARAMETERS, Parameter};
use solvefolio_select::{Config, Model, SELECTORS};

const CONFIG_SIZE_LIMIT: u64 = 1 << 20;

/// One selector with its settings.
#[derive(clap::Args)]
pub struct SelectorArgs {
    /// The selector [default: default]
    #[arg(long, value_name = "NAME", value_parser = selector_names())]
    selector: Option<String>,
    /// Take the selector and settings from this TOML file, as `tune` writes it; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// The settings that were given as flags.
pub struct Settings(Map<String, Value>);

pub fn selector_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        SELECTORS.iter().map(|entry| PossibleValue::new(entry.about.name).help(entry.about.summary)),
    )
}

impl SelectorArgs {
    /// Refuses a flag that would have no effect.
    pub fn config(&self) -> Result<Config> {
        let mut config = self.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        config.selector = self.selector.clone().unwrap_or(config.selector);
        let config = self.settings.applied_to(&config)?;
        self.settings.check_read(std::slice::from_ref(&config))?;
        Ok(config)
    }
}

impl Settings {
    pub fn applied_to(&self, config: &Config) -> Result<Config> {
        Ok(Config::from_settings(config.settings().into_iter().chain(self.0.clone()).collect())?)
    }

    /// Refuses a flag that none of `configs` reads.
    pub fn check_read(&self, configs: &[Config]) -> Result<()> {
        let unread = configs.iter().map(Config::unread).collect::<Result<Vec<_>, _>>()?;
        for name in self.0.keys() {
            let read = unread.iter().any(|unread| !unread.contains(&name.as_str()));
            ensure!(
                read,
                "--{name} has no effect on this selector or model; choose another with --selector or --model"
            );
        }
        Ok(())
    }
}

pub fn read_config(path: &Path) -> Result<Config> {
    let text = files::read_text(path, CONFIG_SIZE_LIMIT)?;
    let config = Config::from_toml(&text).with_context(|| path.display().to_string())?;
    let (unread, selector) = (config.unread()?, &config.selector);
    ensure!(
        unread.is_empty(),
        "{}: the selector '{selector}' does not read {}",
        path.display(),
        names::listed(&unread)
    );
    Ok(config)
}

pub fn read_model(path: &Path) -> Result<Model> {
    ensure!(
        !path.is_dir(),
        "{0} is a folder; `solvefolio train {0} -o FILE` makes a model of a scenario",
        path.display()
    );
    crate::cli::output::busy("reading the model", || {
        Model::from_bytes(&files::read_bytes(path, Model::SIZE_LIMIT)?)
            .with_context(|| path.display().to_string())
    })
}

fn flag(parameter: &Parameter) -> Arg {
    let flag =
        Arg::new(parameter.name).long(parameter.name).help(parameter.help).help_heading("Selector settings");
    match parameter.domain {
        Domain::Flag => flag.action(ArgAction::SetTrue),
        Domain::Choice(words) => flag.value_name("KIND").value_parser(words.to_vec()),
        Domain::Steps => flag.value_name("A,B").value_delimiter(','),
        Domain::Number { whole: true, .. } => flag.value_name("N").value_parser(clap::value_parser!(u64)),
        Domain::Number { whole: false, .. } => flag.value_name("X").value_parser(finite),
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}

impl clap::Args for Settings {
    fn augment_args(command: Command) -> Command {
        command.args(PARAMETERS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |&Parameter { name, domain, .. }: &Parameter| {
            let value = match domain {
                Domain::Flag => matches.get_flag(name).then_some(true)?.into(),
                Domain::Choice(_) => matches.get_one::<String>(name)?.as_str().into(),
                Domain::Steps => matches.get_many::<String>(name)?.map(String::as_str).collect(),
                Domain::Number { whole: true, .. } => (*matches.get_one::<u64>(name)?).into(),
                Domain::Number { whole: false, .. } => (*matches.get_one::<f64>(name)?).into(),
            };
            Some((name.into(), value))
        };
        Ok(Self(PARAMETERS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}
