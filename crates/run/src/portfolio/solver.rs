//! One solver of a portfolio: a preset or a command.

use serde::{Deserialize, Serialize};

use super::presets::Preset;
use super::template::{INSTANCE, PROOF, RESULT, SEED, TIMEOUT, Template};
use crate::Error;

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
}

impl Solver {
    /// A known SAT solver, such as `cadical` or `builtin-probsat`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(Self { preset: Some(Preset::named(name)?.name.clone()), ..Self::default() })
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
        self.known().is_some_and(|preset| preset.builtin)
    }

    /// Whether it can write a DRAT proof.
    pub fn writes_proofs(&self) -> bool {
        !self.proof_arguments().is_empty()
    }

    /// Whether it answers every instance in the end, as local search does not.
    pub fn is_complete(&self) -> bool {
        self.complete.unwrap_or_else(|| self.known().is_none_or(|preset| preset.complete))
    }

    fn known(&self) -> Option<&'static Preset> {
        Preset::named(self.preset.as_ref()?).ok()
    }

    fn proof_arguments(&self) -> Vec<String> {
        match self.known() {
            Some(preset) if self.proof.is_empty() => preset.proof.iter().map(|&text| text.into()).collect(),
            _ => self.proof.clone(),
        }
    }

    /// Its command line, with or without the arguments for a proof.
    pub(crate) fn template(&self, proof: bool) -> Result<Template, Error> {
        let mut template = match (&self.preset, self.command.split_first(), &self.program) {
            (Some(name), None, program) => {
                let preset = Preset::named(name)?;
                let program = program.as_ref().map_or_else(|| preset.program(), Into::into);
                Template::new(program, &preset.arguments, &self.args)
            }
            (None, Some((program, arguments)), None) => Template::new(program.into(), arguments, &self.args),
            (None, Some(_), Some(_)) => {
                return Err(Error::Unusable("`program` goes with `preset` only".into()));
            }
            _ => return Err(Error::Unusable("give either `preset` or `command`".into())),
        };
        template.check_placeholders(&[INSTANCE, SEED, TIMEOUT, RESULT])?;
        if proof {
            template.arguments.extend(self.proof_arguments());
        }
        Ok(template)
    }

    /// Checks an entry of a file. One with neither preset nor command stands for the preset of its `name`.
    pub(super) fn checked(mut self, name: &str) -> Result<Self, Error> {
        if self.preset.is_none() && self.command.is_empty() {
            self.preset = Preset::named(name).ok().map(|preset| preset.name.clone());
        }
        self.template(false)?;
        if !self.proof.is_empty() && !self.proof.iter().any(|argument| argument.contains(PROOF)) {
            return Err(Error::Unusable(format!("`proof` must name the file to write as {PROOF}")));
        }
        Ok(self)
    }

    /// The words that decide what a run does, the same on every machine.
    pub(crate) fn identity(&self) -> Vec<&str> {
        let words = self.preset.iter().chain(&self.program).chain(&self.command).chain(&self.args);
        words.map(String::as_str).collect()
    }
}
