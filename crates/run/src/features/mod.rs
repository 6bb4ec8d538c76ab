//! A portfolio's features: built-in steps, a command of the user's, or both.

mod printed;
mod steps;
mod table;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use serde::{Deserialize, Serialize};
use solvefolio_sat::{Answer, Computed, EXTRACTOR, Extractor, needs_formula};
use solvefolio_scenario::names::{Interner, listed};
use solvefolio_scenario::{FeatureSchema, Status};

use crate::domain::definition::{Content, Definition};
use crate::instance::ensure_file;
use crate::portfolio::template::{INSTANCE, Template};
use crate::process::{ProcessWatch, Stop, Tail};
use crate::{Domain, Error, Instance, Limits, Portfolio, checksum};
pub use table::FeatureRows;

/// The name of the step that a feature command provides.
pub(crate) const COMMAND_STEP: &str = "command";
/// A feature command may print this many bytes.
const PRINT_LIMIT: usize = 4 << 20;

/// Where a portfolio's features come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Features {
    /// Built-in steps. By default: none beside a command, or else all of a built-in domain, and `bytes` for `generic`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<String>>,
    /// A program that prints features, and its arguments; empty for none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// What models know the command by. By default, a checksum of its words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// One feature step on one instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// The step's name.
    pub step: String,
    /// How it ended.
    pub status: Status,
    /// Its cost.
    pub seconds: f64,
    /// The features that it got, by name.
    pub values: Vec<(Arc<str>, Option<f64>)>,
    /// Whether the formula is satisfiable, if the step found out.
    pub satisfiable: Option<bool>,
    /// Why it failed; empty if it did not.
    pub remark: String,
}

impl Measured {
    /// A warning if this is the feature command, and it ended well without printing all that is `wanted`.
    pub fn unprinted<'a>(&self, wanted: impl IntoIterator<Item = &'a String>) -> Option<String> {
        if self.step != COMMAND_STEP || self.status != Status::Ok {
            return None;
        }
        let printed: Interner = self.values.iter().map(|(name, _)| name).collect();
        let lacking: Vec<_> = wanted.into_iter().filter(|name| printed.get(name).is_none()).collect();
        (!lacking.is_empty()).then(|| format!("the feature command did not print {}", listed(&lacking)))
    }
}

impl Features {
    /// The built-in steps with their features.
    pub(crate) fn builtin(&self, domain: &Domain) -> Result<FeatureSchema, Error> {
        let steps = match (&self.steps, domain) {
            (Some(steps), _) => steps.clone(),
            _ if !self.command.is_empty() => Vec::new(),
            (None, Domain::Generic(_)) => vec!["bytes".into()],
            (None, _) => vec!["all".into()],
        };
        Ok(if steps.is_empty() { FeatureSchema::default() } else { domain.feature_schema(&steps)? })
    }

    pub(crate) fn template(&self) -> Option<Template> {
        self.command.split_first().map(|(program, arguments)| Template::new(program.into(), arguments, &[]))
    }

    pub(crate) fn check(&self, domain: &Domain) -> Result<(), Error> {
        if self.builtin(domain)?.steps.is_empty() && self.command.is_empty() {
            return Err(Error::Unusable("name at least one feature step, or a command".into()));
        }
        self.template().map_or(Ok(()), |template| template.check_placeholders(&[INSTANCE]))
    }

    /// The name of the extractor that computes the steps of `schema`; none if a command is needed and lacking.
    pub(crate) fn extractor(&self, schema: &FeatureSchema) -> Option<String> {
        let commands = schema.steps.iter().filter(|step| step.name == COMMAND_STEP).count();
        let command = || {
            let unnamed = || format!("command {:08x}", checksum(&self.command));
            (!self.command.is_empty()).then(|| self.name.clone().unwrap_or_else(unnamed))
        };
        match (schema.steps.len() - commands, commands) {
            (_, 0) => Some(EXTRACTOR.into()),
            (0, _) => command(),
            _ => Some(format!("{EXTRACTOR} + {}", command()?)),
        }
    }
}

/// Computes feature steps on one instance, one at a time.
pub(crate) struct Measurer<'a> {
    portfolio: &'a Portfolio,
    source: PathBuf,
    /// The instance as the portfolio's domain reads it, if it is open already.
    content: Option<Arc<dyn Content>>,
    extractor: Extractor,
}

impl<'a> Measurer<'a> {
    /// For an instance that is open already, so that no step pays for parsing.
    pub fn of(portfolio: &'a Portfolio, instance: &Instance) -> Result<Self, Error> {
        let source = instance.source()?;
        let extractor = match instance.formula() {
            Some(formula) => Extractor::with_formula(&source, formula.clone()),
            None => Extractor::new(&source),
        };
        Ok(Self { portfolio, source, content: instance.shared_content(), extractor })
    }

    /// Computes a built-in step of `schema` in at most about `limit` seconds.
    pub fn builtin(
        &mut self,
        schema: &FeatureSchema,
        step: usize,
        limit: Option<f64>,
    ) -> Result<(Measured, Answer), Error> {
        let deadline =
            limit.and_then(|limit| Instant::now().checked_add(Duration::try_from_secs_f64(limit).ok()?));
        let mut computed = match steps::providing(&schema.steps[step].name) {
            Some(definition) => self.describe(definition, schema, step, deadline)?,
            None => self.extractor.compute(&without_command(schema), step, deadline)?,
        };
        let step = &schema.steps[step];
        // In another domain, such as model counting, a formula's satisfiability is not what is asked.
        if self.portfolio.domain != Domain::Sat
            && needs_formula(&step.name)
            && computed.status == Status::Presolved
        {
            (computed.status, computed.answer) = (Status::Ok, Answer::Unknown);
        }
        let names = step.provides.iter().map(|&feature| schema.features[feature].name.as_str().into());
        let measured = Measured {
            step: step.name.clone(),
            status: computed.status,
            seconds: computed.seconds,
            values: names
                .zip(computed.values.iter().map(|&value| value.is_finite().then_some(value)))
                .collect(),
            satisfiable: satisfiable(&computed.answer),
            remark: String::new(),
        };
        Ok((measured, computed.answer))
    }

    /// Computes a domain's own step. Reading the file is nearly all of its work, and is not interrupted.
    fn describe(
        &self,
        definition: &Definition,
        schema: &FeatureSchema,
        step: usize,
        deadline: Option<Instant>,
    ) -> Result<Computed, Error> {
        let start = ThreadTime::now();
        let content = match &self.content {
            Some(content) if self.portfolio.domain.name() == definition.name => content.clone(),
            _ => (definition.read)(&self.source)?,
        };
        let late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let found: HashMap<_, _> =
            if late { HashMap::new() } else { content.features().into_iter().collect() };
        let names = schema.steps[step].provides.iter().map(|&feature| &schema.features[feature].name);
        Ok(Computed {
            values: names.map(|name| found.get(name).copied().unwrap_or(f64::NAN)).collect(),
            status: if late { Status::Timeout } else { Status::Ok },
            answer: Answer::Unknown,
            seconds: start.elapsed().as_secs_f64(),
        })
    }

    /// Runs the feature command. If it fails, its features are missing.
    pub fn command(
        &self,
        instance: &Instance,
        limits: Limits,
        stop: Option<&Stop>,
    ) -> Result<Measured, Error> {
        let template = self.portfolio.features.template();
        let template =
            template.ok_or_else(|| Error::Unusable("the portfolio has no feature command".into()))?;
        let file = instance.readable_file()?;
        let command = template.command(self.portfolio.folder.as_deref(), &[(INSTANCE, file.as_os_str())])?;
        let mut output = Tail::new(PRINT_LIMIT);
        let exit =
            ProcessWatch { limits, grace: None, stop }.run(command, &mut |chunk| output.feed(chunk))?;
        let values = match exit.code() {
            Some(0) if output.cut => {
                Err((Status::Crash, format!("printed more than {} MiB", PRINT_LIMIT >> 20)))
            }
            Some(0) => printed::parse(&output.into_text()).map_err(|remark| (Status::Crash, remark)),
            _ => Err(exit.failure()),
        };
        let (values, (status, remark)) = match values {
            Ok(values) => (
                values.into_iter().map(|(name, value)| (name.into(), value)).collect(),
                (Status::Ok, String::new()),
            ),
            Err(failure) => (Vec::new(), failure),
        };
        let seconds = if limits.cpu.is_some() { exit.cpu } else { exit.wall };
        Ok(Measured { step: COMMAND_STEP.into(), status, seconds, values, satisfiable: None, remark })
    }
}

impl Portfolio {
    /// Computes all feature steps on the instance at `path`, each in at most about `limit` seconds.
    pub fn measure_features(&self, path: &Path, limit: Option<f64>) -> Result<Vec<Measured>, Error> {
        self.measure_under(path, Limits { wall: limit, ..Limits::default() })
    }

    pub(crate) fn measure_under(&self, path: &Path, limits: Limits) -> Result<Vec<Measured>, Error> {
        let schema = self.features.builtin(&self.domain)?;
        // Only the steps on formulas and bytes can share a pipe.
        if !self.features.command.is_empty()
            || schema.steps.iter().any(|step| steps::providing(&step.name).is_some())
        {
            ensure_file(path)?;
        }
        let mut measurer =
            Measurer { portfolio: self, source: path.into(), content: None, extractor: Extractor::new(path) };
        let steps =
            (0..schema.steps.len()).map(|step| Ok(measurer.builtin(&schema, step, limits.seconds())?.0));
        let mut measured = steps.collect::<Result<Vec<_>, Error>>()?;
        if !self.features.command.is_empty() {
            measured.push(measurer.command(&Instance::open(path, &self.domain)?, limits, None)?);
        }
        Ok(measured)
    }
}

/// `schema` as that of the built-in extractor, if it is that of the built-in one and a command.
fn without_command(schema: &FeatureSchema) -> Cow<'_, FeatureSchema> {
    match schema.extractor.as_deref().and_then(|name| name.split_once(" + ")) {
        Some((builtin, _)) => Cow::Owned(FeatureSchema { extractor: Some(builtin.into()), ..schema.clone() }),
        None => Cow::Borrowed(schema),
    }
}

/// What an answer says of its formula.
pub(crate) fn satisfiable(answer: &Answer) -> Option<bool> {
    match answer {
        Answer::Satisfiable(_) => Some(true),
        Answer::Unsatisfiable => Some(false),
        Answer::Unknown => None,
    }
}
