//! Argument lists with placeholders such as `{instance}`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use solvefolio_scenario::names;

use crate::Error;

pub(super) const ARGS: &str = "{args}";
pub(crate) const INSTANCE: &str = "{instance}";
pub(crate) const OUTPUT: &str = "{output}";
pub(crate) const PROOF: &str = "{proof}";
pub(crate) const RESULT: &str = "{result}";
pub(crate) const SEED: &str = "{seed}";
pub(crate) const SETTINGS: &str = "{preset settings}";
pub(crate) const TIMEOUT: &str = "{timeout}";

/// A program and its arguments, not yet filled in. No shell ever sees them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Template {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

impl Template {
    /// Puts `extra` in the place of `{args}` or else at the end, and appends `{instance}` if it is nowhere.
    pub fn new(program: PathBuf, arguments: &[impl AsRef<str>], extra: &[String]) -> Self {
        let mut arguments: Vec<String> = arguments.iter().map(|argument| argument.as_ref().into()).collect();
        let end = arguments.len();
        let place = arguments.iter().position(|argument| argument == ARGS).map_or(end..end, |at| at..at + 1);
        arguments.splice(place, extra.iter().cloned());
        let mut template = Self { program, arguments };
        if !template.mentions(INSTANCE) {
            template.arguments.push(INSTANCE.into());
        }
        template
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    /// Refuses an argument that looks like a placeholder and is none of `known`. Other braces are plain text.
    pub fn check_placeholders(&self, known: &[&str]) -> Result<(), Error> {
        for argument in &self.arguments {
            let word = argument.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or("");
            if !word.is_empty() && word.chars().all(char::is_alphabetic) {
                names::position("placeholder", argument, known.iter().copied())?;
            }
        }
        Ok(())
    }

    /// The program's file: on the PATH or, if its name has a slash, seen from `folder`.
    pub fn locate(&self, folder: Option<&Path>) -> Result<PathBuf, Error> {
        let found =
            which::which_in(&self.program, std::env::var_os("PATH"), folder.unwrap_or(Path::new(".")));
        let cause = match found {
            Ok(file) => return std::path::absolute(&file).map_err(Error::io(&file)),
            Err(_) if self.program.components().count() > 1 => "no such file, or not executable",
            Err(_) => "not on the PATH",
        };
        Err(Error::Start { program: self.program.display().to_string(), cause: io::Error::other(cause) })
    }

    /// The command, to be run in `folder`.
    pub fn command(&self, folder: Option<&Path>, values: &[(&str, &OsStr)]) -> Result<Command, Error> {
        let mut command = Command::new(self.locate(folder)?);
        command.args(self.arguments.iter().map(|argument| fill(argument, values)));
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

/// Replaces placeholders in one pass, so that braces in a file's name stay as they are.
fn fill(mut argument: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((at, (placeholder, value))) =
        values.iter().filter_map(|pair| Some((argument.find(pair.0)?, pair))).min()
    {
        filled.push(&argument[..at]);
        filled.push(value);
        argument = &argument[at + placeholder.len()..];
    }
    filled.push(argument);
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_text() {
        let values = [(INSTANCE, OsStr::new("a {seed};$(b).cnf")), (SEED, OsStr::new("7"))];
        assert_eq!(fill("{x}{seed}:{instance}:{seed}", &values), "{x}7:a {seed};$(b).cnf:7");
    }

    #[test]
    fn extra_arguments_and_the_instance_find_their_place() {
        let arguments = |given: &[&str]| Template::new("s".into(), given, &["-x".into()]).arguments;
        assert_eq!(arguments(&["-q"]), ["-q", "-x", "{instance}"]);
        assert_eq!(arguments(&["{args}", "--in={instance}"]), ["-x", "--in={instance}"]);
        assert_eq!(arguments(&["-f", "{instance}"]), ["-f", "{instance}", "-x"]);
    }
}
