//! The portfolio file, in TOML.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Problem, files};
use toml::Spanned;

use super::{Check, Portfolio, Solver};
use crate::{Domain, Error, Features, FilePattern, Success};

const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    domain: Option<Spanned<String>>,
    folder: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    instances: Vec<FilePattern>,
    success: Option<Spanned<Success>>,
    check: Option<Spanned<Check>>,
    features: Option<Spanned<Features>>,
    #[serde(default)]
    solvers: BTreeMap<Spanned<String>, Solver>,
}

impl Portfolio {
    /// Reads a portfolio file. Its commands run in the file's folder, so that relative paths start there.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&files::read_text(path, SIZE_LIMIT)?, path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self, Error> {
        let problem = |at: Option<usize>, message: String| {
            let line = at.map(|at| text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1);
            Error::from(Problem::new(path, line, message))
        };
        let file: File = toml::from_str(text).map_err(|error| {
            let lone_string = error.message().contains("string") && error.message().ends_with("a sequence");
            let hint = if lone_string { r#"; write a list, as in ["solver", "--flag"]"# } else { "" };
            problem(error.span().map(|span| span.start), format!("{}{hint}", error.message().trim_end()))
        })?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() != VERSION) {
            let message = format!("this is version {version} of the format, and only {VERSION} is known");
            return Err(problem(Some(version.span().start), message));
        }
        let placed = |span: Range<usize>| move |error: Error| problem(Some(span.start), error.to_string());
        let mut domain = match &file.domain {
            Some(name) => name.get_ref().parse().map_err(placed(name.span()))?,
            None => Domain::Sat,
        };
        if let Some(success) = file.success {
            domain = with_rule(&domain, success.get_ref()).map_err(placed(success.span()))?;
        }
        let check = file.check.unwrap_or_else(|| unplaced(Check::default()));
        check.get_ref().validate().map_err(placed(check.span()))?;
        let features = file.features.unwrap_or_else(|| unplaced(Features::default()));
        features.get_ref().check(&domain).map_err(placed(features.span()))?;
        if file.solvers.is_empty() {
            return Err(problem(None, "names no solver; add a table such as [solvers.cadical]".into()));
        }
        let solvers = file.solvers.into_iter().map(|(name, solver)| {
            let (at, name) = (Some(name.span().start), name.into_inner());
            if name.is_empty() || name.trim() != name || name.contains(char::is_control) {
                return Err(problem(at, format!("{name:?} cannot be a solver's name")));
            }
            let solver = solver
                .checked(&name, &domain)
                .map_err(|error| problem(at, format!("solver '{name}': {error}")))?;
            Ok((name, solver))
        });
        let mut folder = folder_of(path)?;
        folder.extend(&file.folder);
        Ok(Self {
            solvers: solvers.collect::<Result<_, _>>()?,
            domain,
            instances: file.instances,
            check: check.into_inner(),
            features: features.into_inner(),
            folder: Some(folder),
        })
    }

    /// Writes a portfolio file that runs the same commands, wherever it lies.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let text = self.to_toml(path)?;
        Ok(files::Output::replacing(path).write_all(text)?)
    }

    fn to_toml(&self, path: &Path) -> Result<String, Error> {
        let success = match &self.domain {
            Domain::Generic(success) => Some(unplaced(success.clone())),
            _ => None,
        };
        let checks = self.check != Check::default();
        let bare_preset =
            |solver: &Solver| solver.identity().len() == 1 && Solver::preset(solver.identity()[0]).is_ok();
        let movable = !checks && self.features.command.is_empty() && self.solvers.values().all(bare_preset);
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        let folder = std::path::absolute(folder).map_err(Error::io(folder))?;
        let file = File {
            version: Some(unplaced(VERSION)),
            domain: Some(unplaced(self.domain.name().into())),
            folder: (!movable && folder != folder_of(path)?).then_some(folder),
            instances: self.instances.clone(),
            success,
            check: checks.then(|| unplaced(self.check.clone())),
            features: (self.features != Features::default()).then(|| unplaced(self.features.clone())),
            solvers: self
                .solvers
                .iter()
                .map(|(name, solver)| (unplaced(name.clone()), solver.clone()))
                .collect(),
        };
        // By way of a table, whose keys are plain strings.
        let text = serde_json::to_value(&file).map_err(|error| error.to_string()).and_then(|mut value| {
            value.as_object_mut().into_iter().for_each(|table| table.retain(|_, entry| !entry.is_null()));
            toml::to_string(&value).map_err(|error| error.to_string())
        });
        text.map_err(|cause| Problem::new(path, None, cause).into())
    }
}

fn with_rule(domain: &Domain, rule: &Success) -> Result<Domain, Error> {
    let fault = match domain {
        Domain::Generic(_) if rule.quality.is_some() && rule.objective.is_some() => {
            "give `objective` to score the time to an optimum, or `quality` to score the value, but not both"
        }
        Domain::Generic(_) if rule.relative && rule.quality.is_none() => "`relative` needs `quality`",
        Domain::Generic(_) => return Ok(Domain::Generic(rule.clone())),
        _ => r#"[success] needs domain = "generic"; in other domains, each solver may have its own"#,
    };
    Err(Error::Unusable(fault.into()))
}

fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

fn folder_of(file: &Path) -> Result<PathBuf, Error> {
    let mut folder = std::path::absolute(file).map_err(Error::io(file))?;
    folder.pop();
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../../testdata/portfolio-1.toml");

    fn parse(text: &str) -> Result<Portfolio, Error> {
        Portfolio::parse(text, Path::new("/p/solvers.toml"))
    }

    #[test]
    fn a_file_of_version_1_opens_and_survives_a_move() {
        let portfolio = parse(VERSION_1).unwrap();
        assert_eq!(portfolio.domain.maximizes(), Some(true));
        assert_eq!(portfolio.solvers["greedy"].template(false).unwrap().arguments, ["--fast", "{instance}"]);
        let moved = Path::new("/elsewhere/copy.toml");
        assert_eq!(Portfolio::parse(&portfolio.to_toml(moved).unwrap(), moved).unwrap(), portfolio);
    }

    #[test]
    fn checks_patterns_and_own_rules_survive_a_move() {
        let text = "domain = 'MIP'\ninstances = ['*.mps', '!x*']\ncheck = { expected = 'a.csv', tolerance = 0.01 }\n\
            [solvers.highs]\nsuccess = { exit_codes = [0, 1], objective = 'is (.*)' }";
        let portfolio = parse(text).unwrap();
        let moved = Path::new("/elsewhere/copy.toml");
        assert_eq!(Portfolio::parse(&portfolio.to_toml(moved).unwrap(), moved).unwrap(), portfolio);
        assert_eq!(portfolio.expected_file().unwrap(), Path::new("/p/a.csv"));
    }

    #[test]
    fn the_key_of_a_run_is_that_of_version_1_until_it_is_read_otherwise() {
        let reading = |success: &str| {
            let portfolio =
                parse(&format!("domain = 'generic'\n{success}\n[solvers.a]\ncommand = ['a']")).unwrap();
            portfolio.reading(&portfolio.solvers["a"]).to_string()
        };
        let old = r#"{"Generic":{"exit_codes":[0],"pattern":"(a|b)","maximize":false}}"#;
        assert_eq!(reading("success.pattern = '(a|b)'"), old);
        assert_eq!(reading("success.answer = '(a|b)'"), old);
        assert_ne!(reading("success.pattern = '(a|b)'\ncheck.command = ['c']"), old);
    }

    #[test]
    fn a_table_named_after_a_preset_needs_no_more() {
        let portfolio = parse("[solvers.kissat]\nprogram = '/opt/k'\nargs = ['--sat']").unwrap();
        let template = portfolio.solvers["kissat"].template(true).unwrap();
        assert_eq!(template.program, Path::new("/opt/k"));
        assert_eq!(template.arguments, ["--seed={seed}", "--sat", "{instance}", "--no-binary", "{proof}"]);
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        for (text, expected) in [
            (
                "[solvers.a]\ncommand = 'a -q'",
                ":2: invalid type: string \"a -q\", expected a sequence; write a list",
            ),
            (
                "\n[solvers.a]\npreset = 'cadicle'",
                ":2: solver 'a': unknown preset 'cadicle'; did you mean 'cadical'?",
            ),
            ("[solvers.a]\ncommand = ['a', '{instanse}']", "did you mean '{instance}'?"),
            ("[solvers.a]\ncomand = ['a']", ":2: unknown field `comand`"),
            ("[solvers.a]", ":1: solver 'a': give either `preset` or `command`"),
            ("[solvers.a]\ncommand = ['a']\nproof = ['-p']", "`proof` must name the file"),
            ("[solvers.clasp]\n[solvers.clasp]", ":2: duplicate key"),
            ("version = 2", ":1: this is version 2"),
            ("\n[success]\nexit_codes = [1]", ":2: [success] needs domain"),
            ("domain = 'generic'\n[success]\nquality = '('", ":3: regex parse error"),
            ("\n[features]\nsteps = ['bass']", ":2: unknown feature step 'bass'"),
            ("\ndomain = 'smtt'", ":2: unknown domain 'smtt'; did you mean 'smt'?"),
            ("[solvers.z3]", r#":1: solver 'z3': the preset 'z3' needs domain = "smt""#),
            ("[solvers.clasp]\nsuccess.answer = 'x'", "it can set only `exit_codes`"),
            ("\n[check]\ncommand = ['c', '{result}']", ":2: unknown placeholder"),
            ("\n[check]\ntolerance = nan", ":2: `tolerance` must be"),
            ("\ninstances = ['[a']", ":2: Pattern syntax error"),
            ("", "names no solver"),
            (&format!("a = {}", "[".repeat(100_000)), "solvers.toml:1: "),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
