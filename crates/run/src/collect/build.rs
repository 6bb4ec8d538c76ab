//! Which files make up a solver, so that its runs are made again once one of them changes.
//!
//! An argument may as well name a log that every run writes, so only files that look like code or settings count.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Watched;
use crate::portfolio::template::{SEED, TIMEOUT, Template};
use crate::{Error, Portfolio, Solver, checksum};

const CODE: [&str; 14] =
    ["awk", "bash", "class", "jar", "jl", "js", "lua", "pl", "py", "r", "rb", "sh", "so", "tcl"];
/// These count only as whole arguments, since scripts often write such files for the solver that they call.
const SETTINGS: [&str; 11] =
    ["cfg", "conf", "config", "ini", "opt", "params", "prm", "set", "toml", "yaml", "yml"];
/// Their first argument is a script, whatever its name.
const INTERPRETERS: [&str; 7] = ["bash", "dash", "perl", "python", "python3", "ruby", "sh"];
/// So many bytes of a script are searched for the programs that it calls.
const SCRIPT_BYTES: u64 = 1 << 16;

/// The state of a command's program and scripts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    /// Changes when one of them does.
    pub checksum: u32,
    /// Those that the command itself names.
    pub(super) files: Vec<Watched>,
}

impl Build {
    /// Fails with [`Error::Changed`] if a file that the command names has changed since.
    pub fn check(&self) -> Result<(), Error> {
        self.files.iter().try_for_each(Watched::check)
    }

    /// Of a command that runs in `folder`.
    pub(super) fn of(command: &Template, folder: Option<&Path>) -> Result<Self, Error> {
        let program = command.locate(folder)?;
        let folder = folder.unwrap_or(Path::new("."));
        let folder = &std::path::absolute(folder).map_err(Error::io(folder))?;
        let interprets = INTERPRETERS.iter().any(|name| program.ends_with(name));
        let mut named = vec![program];
        let mut called = Vec::new();
        for (position, argument) in command.arguments.iter().enumerate() {
            let file = folder.join(argument.rsplit('=').next().unwrap_or(argument));
            if (interprets && position == 0) || has_ending(&file, &SETTINGS) || is_code(&file) {
                named.push(file);
            }
            // As in `timeout 10 z3`, or in the text after `sh -c`.
            called.extend(
                words(argument).filter(|word| !word.contains('/')).filter_map(|word| which::which(word).ok()),
            );
            called.extend(words(argument).map(|word| folder.join(word)));
        }
        // A program may be executable and not readable.
        named.retain(|file| file.is_file() && File::open(file).is_ok());
        for script in named.iter().filter(|file| !has_ending(file, &SETTINGS)) {
            called.extend(mentioned_in(script, folder));
        }
        let files: Vec<_> = named.iter().map(|file| Watched::new(file)).try_collect()?;
        let called = called.iter().unique().filter(|file| !named.contains(file) && is_code(file));
        let called: Vec<_> = called.map(|file| Watched::new(file)).try_collect()?;
        let contents = files.iter().chain(&called).map(|file| file.content).sorted().dedup().collect_vec();
        Ok(Self { checksum: checksum(&contents), files })
    }
}

/// The files that the words of `script` may name, in `folder` or beside the script; none for a compiled program.
fn mentioned_in(script: &Path, folder: &Path) -> Vec<PathBuf> {
    let start = start_of(script, SCRIPT_BYTES);
    if start.contains(&0) {
        return Vec::new();
    }
    let beside = script.parent().unwrap_or(folder);
    let text = String::from_utf8_lossy(&start);
    // In `$HERE/bin/solver`, the first part is most likely the script's own folder.
    let places =
        |word: &str| [folder.join(word), beside.join(word.split_once('/').map_or(word, |(_, rest)| rest))];
    words(&text).unique().flat_map(places).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"/._+-{}".contains(c)).filter(|word| !word.is_empty())
}

fn is_code(file: &Path) -> bool {
    if !file.is_file() {
        return false;
    }
    let start = start_of(file, 4);
    start.starts_with(b"#!") || start == b"\x7fELF" || (!start.is_empty() && has_ending(file, &CODE))
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The first bytes of a file; none if it cannot be read.
fn start_of(file: &Path, bytes: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(bytes).read_to_end(&mut start));
    start
}

impl Portfolio {
    /// The state of the files that make up `solver`. A built-in solver changes with our version, in any host.
    pub fn build_of(&self, solver: &Solver) -> Result<Build, Error> {
        if solver.is_builtin() {
            self.locate(solver)?;
            return Ok(Build { checksum: checksum(&env!("CARGO_PKG_VERSION")), files: Vec::new() });
        }
        Build::of(&solver.template(false)?, self.folder.as_deref())
    }

    /// A checksum of all else that decides what a run of `solver` gives: its command, how that is read, and the
    /// `cutoff` and `seed` where they matter.
    pub fn setup_of(&self, solver: &Solver, cutoff: f64, seed: u64) -> Result<u32, Error> {
        let template = solver.template(false)?;
        let cutoff = (template.mentions(TIMEOUT) || self.domain.maximizes().is_some()).then_some(cutoff);
        let seed = template.mentions(SEED).then_some(seed);
        Ok(checksum(&(solver.identity(), self.reading(solver), cutoff, seed)))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn code_counts_however_it_is_called_and_a_log_does_not() {
        for (command, changed, counts) in [
            (&["./bin/solver"][..], "bin/solver", true),
            (&["sh", "plain"], "plain", true),
            (&["env", "X=1", "sh", "my solve.py"], "my solve.py", true),
            (&["sh", "-c", r#"exec ./bin/solver "$0""#], "bin/solver", true),
            (&["./bin/wrapper"], "bin/solver", true),
            (&["./bin/solver", "--settings=fast.cfg"], "fast.cfg", true),
            (&["./bin/solver", "calls.log"], "calls.log", false),
            (&["sh", "-c", "echo x >> calls.log; echo y > fast.cfg"], "fast.cfg", false),
            (&["./bin/wrapper"], "calls.log", false),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::create_dir(folder.path().join("bin")).unwrap();
            let write = |name: &str, text: &str| {
                fs::write(folder.path().join(name), text).unwrap();
                fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
            };
            write("bin/solver", "#!/bin/sh\n");
            write("bin/wrapper", "#!/bin/sh\necho >> calls.log; exec \"$(dirname \"$0\")/solver\"");
            ["plain", "my solve.py", "fast.cfg", "calls.log"].iter().for_each(|name| write(name, "x"));
            let portfolio = Portfolio { folder: Some(folder.path().into()), ..Portfolio::default() };
            let solver = Solver::command(command.iter().map(|&word| word.into()).collect());
            let before = portfolio.build_of(&solver).unwrap().checksum;
            write(changed, &(fs::read_to_string(folder.path().join(changed)).unwrap() + "more"));
            assert_eq!(portfolio.build_of(&solver).unwrap().checksum != before, counts, "{command:?}");
        }
    }
}
