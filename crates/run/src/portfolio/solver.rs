//! One solver of a portfolio: a preset or a command.

use serde::{Deserialize, Serialize};

use super::template::{INSTANCE, PROOF, RESULT, SEED, SETTINGS, TIMEOUT, Template};
use crate::domain::preset::{Preset, PresetForm};
use crate::domain::{OwnSuccess, preset_named};
use crate::process::host;
use crate::{Domain, Error};

/// How a solver is called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solver {
    #[serde(skip_serializing_if = "Option::is_none")]
    preset: Option<String>,
    /// The file to run in place of the preset's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    command: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<String>,
    /// What to add for a DRAT proof.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    proof: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(skip_serializing_if = "OwnSuccess::is_empty")]
    pub(super) success: OwnSuccess,
}

/// Which of a preset's optional arguments a run has.
#[derive(Clone, Copy)]
pub(crate) struct Invocation {
    pub proof: bool,
    pub seeding: bool,
    pub switch: bool,
}

impl Solver {
    /// A known solver of any domain, such as `cadical`, `builtin-probsat` or `z3`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(Self { preset: Some(preset_named(name)?.name.clone()), ..Self::default() })
    }

    /// A program and its arguments, which may hold placeholders.
    pub fn command(command: Vec<String>) -> Self {
        Self { command, ..Self::default() }
    }

    /// A copy with more arguments.
    pub fn with_args(&self, args: impl IntoIterator<Item = String>) -> Self {
        let mut solver = self.clone();
        solver.args.extend(args);
        solver
    }

    /// Whether it comes with Solvefolio.
    pub fn is_builtin(&self) -> bool {
        self.known().is_some_and(|preset| preset.program.is_none())
    }

    /// Whether it can write a DRAT proof.
    pub fn writes_proofs(&self) -> bool {
        !self.proof_arguments().is_empty()
    }

    /// Whether it answers every instance in the end, as local search does not.
    pub fn is_complete(&self) -> bool {
        self.complete.unwrap_or_else(|| self.known().is_none_or(|preset| !preset.incomplete))
    }

    fn known(&self) -> Option<&'static Preset> {
        preset_named(self.preset.as_ref()?).ok()
    }

    /// The form of an instance that it reads.
    pub(crate) fn form(&self) -> PresetForm {
        self.known().map_or(PresetForm::Given, |preset| preset.form)
    }

    /// Its preset's option for a file of settings, and the file's text.
    pub(crate) fn settings(&self) -> Option<(&'static str, &'static str)> {
        self.known()?
            .settings
            .filter(|(option, _)| !self.args.iter().any(|argument| argument.starts_with(option)))
    }

    /// Whether a crash's `remark` names its preset's option for the seed, which some builds lack.
    pub(crate) fn refuses_seed(&self, remark: &str) -> bool {
        let seeding = self.known().map_or(&[][..], |preset| preset.seeding);
        seeding
            .iter()
            .filter_map(|argument| argument.strip_suffix("={seed}"))
            .any(|option| remark.contains(option))
    }

    fn proof_arguments(&self) -> Vec<String> {
        match self.known() {
            Some(preset) if self.proof.is_empty() => preset.proof.iter().map(|&text| text.into()).collect(),
            _ => self.proof.clone(),
        }
    }

    /// Its command line, with or without the arguments for a proof.
    pub(crate) fn template(&self, proof: bool) -> Result<Template, Error> {
        self.template_for(Invocation { proof, seeding: true, switch: false })
    }

    pub(crate) fn template_for(&self, call: Invocation) -> Result<Template, Error> {
        let mut template = match (&self.preset, self.command.split_first(), &self.program) {
            (Some(name), None, _) => self.preset_template(preset_named(name)?, call),
            (None, Some((program, arguments)), None) => Template::new(program.into(), arguments, &self.args),
            (None, Some(_), Some(_)) => {
                return Err(Error::Unusable("`program` goes with `preset` only".into()));
            }
            _ => return Err(Error::Unusable("give either `preset` or `command`".into())),
        };
        template.check_placeholders(&[INSTANCE, SEED, TIMEOUT, RESULT])?;
        if call.proof {
            template.arguments.extend(self.proof_arguments());
        }
        Ok(template)
    }

    fn preset_template(&self, preset: &Preset, call: Invocation) -> Template {
        let seeding = preset.seeding.iter().filter(|_| call.seeding);
        let switch = preset.switch.iter().filter(|_| call.switch);
        let settings = self.settings().into_iter().flat_map(|(option, _)| [option, SETTINGS]);
        let mut extra: Vec<String> =
            seeding.chain(switch).copied().chain(settings).map(String::from).collect();
        // The user's arguments come last, so that they overrule ours.
        extra.extend(self.args.clone());
        if let Some(program) = self.program.as_deref().or(preset.program) {
            return Template::new(program.into(), &preset.arguments, &extra);
        }
        let mut template = Template::new(host().program.clone(), &preset.arguments, &extra);
        template.arguments.splice(..0, host().arguments.clone());
        template
    }

    /// Checks an entry of a file. One with neither preset nor command stands for the preset of its `name`.
    pub(super) fn checked(mut self, name: &str, domain: &Domain) -> Result<Self, Error> {
        if self.preset.is_none() && self.command.is_empty() {
            self.preset = preset_named(name).ok().map(|preset| preset.name.clone());
        }
        self.template(false)?;
        if let Some(preset) = &self.preset
            && domain.definition().is_some()
            && !domain.presets().any(|own| own.name == *preset)
        {
            let home = Domain::of_preset(preset).unwrap_or_default().name();
            return Err(Error::Unusable(format!(r#"the preset '{preset}' needs domain = "{home}""#)));
        }
        if !self.proof.is_empty() && !self.proof.iter().any(|argument| argument.contains(PROOF)) {
            return Err(Error::Unusable(format!("`proof` must name the file to write as {PROOF}")));
        }
        self.check_success(domain).map_err(|fault| Error::Unusable(fault.into()))?;
        Ok(self)
    }

    fn check_success(&self, domain: &Domain) -> Result<(), &'static str> {
        let OwnSuccess { pattern, answer, objective, quality, .. } = &self.success;
        let reads_answers = answer.is_some() || objective.is_some();
        match domain {
            _ if quality.is_some() && domain.maximizes().is_none() => {
                Err("its own `quality` needs one in the portfolio's [success]")
            }
            Domain::Generic(_) => Ok(()),
            Domain::Sat if reads_answers || pattern.is_some() => {
                Err("a SAT solver must print its model, so it can set only `exit_codes`")
            }
            _ if pattern.is_some() && !reads_answers => {
                Err("in this domain, `pattern` needs `answer` or `objective`")
            }
            _ => Ok(()),
        }
    }

    /// The words that decide what a run does, the same on every machine.
    pub(crate) fn identity(&self) -> Vec<&str> {
        let words = self.preset.iter().chain(&self.program).chain(&self.command).chain(&self.args);
        words.map(String::as_str).collect()
    }
}
