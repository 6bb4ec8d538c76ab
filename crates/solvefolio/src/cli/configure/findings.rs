//! What `configure` found for a program, and how that scores on held-out instances.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};
use solvefolio_configure::{Score, SpaceFile, Workload, run_each};
use solvefolio_learn::search::{Configuration, History, Target};

use super::program::Job;
use crate::cli::Global;
use crate::cli::output::{self, figure};

/// A configuration as it is shown.
#[derive(Serialize)]
pub struct Spelled {
    pub name: String,
    parameters: Map<String, Value>,
    arguments: Vec<String>,
}

impl Spelled {
    pub fn new(name: &str, file: &SpaceFile, configuration: &Configuration) -> Self {
        let parameters = file.space.settings(configuration).into_iter().map(|(parameter, text)| {
            let number = text.parse().ok().filter(|_| parameter.domain.names().is_none());
            (parameter.name.clone(), number.map_or(Value::String(text), Value::Number))
        });
        Self {
            name: name.into(),
            parameters: parameters.collect(),
            arguments: file.flags.arguments(&file.space, configuration),
        }
    }

    /// The arguments, as a shell reads them.
    pub fn line(&self) -> String {
        let is_plain = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_=+.,:/@%".contains(c));
        let quoted = |word: &String| {
            if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        self.arguments.iter().map(quoted).join(" ")
    }
}

#[derive(Serialize)]
pub struct Findings<'a> {
    #[serde(skip)]
    job: &'a Job<'a>,
    train_instances: usize,
    test_instances: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    trials: Option<usize>,
    interrupted: bool,
    configurations: Vec<Spelled>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    importance: Vec<(&'a str, f64)>,
    held_out: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(flatten)]
    score: Score,
    /// The default's score over this one, for times.
    speedup: Option<f64>,
    /// The part of the score that went to features and to choosing.
    #[serde(skip_serializing_if = "Option::is_none")]
    overhead: Option<f64>,
}

impl<'a> Findings<'a> {
    /// Begins once the search on `train` has ended, unless the program never worked there.
    pub fn after(job: &'a Job, train: &Workload) -> Result<Self> {
        warn(train)?;
        Ok(Self {
            job,
            train_instances: job.train.len(),
            test_instances: job.test.len(),
            trials: None,
            interrupted: job.stop.is_raised(),
            configurations: Vec::new(),
            importance: Vec::new(),
            held_out: Vec::new(),
        })
    }

    pub fn explain(&mut self, history: &History, shares: &[f64]) {
        let names =
            self.job.program.parameters.space.parameters().iter().map(|parameter| parameter.name.as_str());
        self.importance = names.zip(shares.iter().copied()).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
        self.trials = Some(history.trials.len());
    }

    /// Scores the default and the `members`, and the best of several members on each instance.
    pub fn score(&mut self, members: &[(String, Configuration)], test: &Workload) -> Result<()> {
        let file = &self.job.program.parameters;
        self.configurations = members.iter().map(|(name, member)| Spelled::new(name, file, member)).collect();
        if test.instances() == 0 {
            return Ok(());
        }
        let bar = output::progress("scoring on held-out instances", members.len() + 1);
        let default = file.space.default_configuration();
        let baseline = run_each(test, |_| &default);
        self.add("default", baseline.clone(), None);
        let mut lowest = Some(vec![f64::INFINITY; test.instances()]);
        for (name, member) in members {
            bar.inc(1);
            // Running the default twice would show noise as a gain.
            let costs = if *member == default { baseline.clone() } else { run_each(test, |_| member) };
            lowest =
                lowest.zip(costs.as_ref()).map(|(a, b)| a.iter().zip(b).map(|(a, &b)| a.min(b)).collect());
            self.add(name, costs, None);
        }
        self.add("virtual best", lowest.filter(|_| members.len() > 1), None);
        drop(bar);
        warn(test)
    }

    /// Adds a row, unless its runs were cut short.
    pub fn add(&mut self, name: &str, costs: Option<Vec<f64>>, overhead: Option<f64>) {
        let (Some(costs), program) = (costs, &self.job.program) else { return };
        let maximizes = program.setting.domain.maximizes();
        let mut score = Score::of(&costs, maximizes.is_none().then_some(program.cutoff));
        score.score =
            if maximizes == Some(true) { -score.score } else { score.score + overhead.unwrap_or(0.0) };
        let default = self.held_out.first().map_or(score.score, |row| row.score.score);
        let speedup = maximizes.is_none().then(|| default / score.score);
        self.held_out.push(Row { name: name.into(), score, speedup, overhead });
    }

    pub fn print(&self, global: &Global) -> Result<()> {
        if global.json {
            return output::print_json(self);
        }
        let tried = self.trials.map(|trials| format!(" with {trials} configurations")).unwrap_or_default();
        let ending = if self.interrupted { ", until interrupted" } else { "" };
        output::print(format_args!("Searched on {} instances{tried}{ending}.", self.train_instances))?;
        for configuration in &self.configurations {
            output::print(format_args!("{}: {}", configuration.name, configuration.line()))?;
        }
        super::what_mattered(&self.importance).map_or(Ok(()), output::print)?;
        if self.held_out.is_empty() {
            return Ok(output::print("Nothing was scored on held-out instances.")?);
        }
        let timed = self.job.program.setting.domain.maximizes().is_none();
        let (score, speedup) = if timed { ("PAR10", "speedup") } else { ("quality", "") };
        let head = vec![
            format!("{} held-out instances", self.test_instances),
            score.into(),
            "solved".into(),
            speedup.into(),
        ];
        let rows = self.held_out.iter().map(|Row { name, score, speedup, .. }| {
            let speedup = speedup.map(|speedup| format!("{speedup:.2}x")).unwrap_or_default();
            vec![name.clone(), figure(score.score), format!("{}/{}", score.solved, score.runs), speedup]
        });
        output::print(format_args!("\n{}", output::table(1, [head].into_iter().chain(rows))))?;
        for overhead in self.held_out.iter().filter_map(|row| row.overhead) {
            output::print(format_args!(
                "That includes {} s per instance for features and the choice.",
                figure(overhead)
            ))?;
        }
        Ok(())
    }
}

fn warn(workload: &Workload) -> Result<()> {
    workload.check()?.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
    Ok(())
}

fn as_object<S: serde::Serializer>(importance: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    super::shares(importance).serialize(serializer)
}
