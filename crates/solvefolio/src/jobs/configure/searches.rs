//! Searching for one configuration, for several, or for a model that chooses one per instance.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use solvefolio_configure::portfolio::{by_clusters, by_gain};
use solvefolio_configure::{PerInstance, Suggester, measure_features};
use solvefolio_learn::search::{Configuration, SearchProgress, Supervisor};
use solvefolio_run::Domain;
use solvefolio_scenario::Instances;
use solvefolio_scenario::files::Output;

use super::session::{Searching, with_search};
use super::{BestOptions, ConfigureResult, Grouping, HeldOut, PerInstanceOptions, PortfolioOptions, Spelled};
use crate::jobs::tune::Importance;
use crate::jobs::tune::budget::Gauge;
use crate::jobs::{JobError, Monitor};

const DEFAULT_SIZE: usize = 3;
/// If some configurations answer wrongly, so many of a model's best are cross-examined, for it to choose among.
const EXAMINED: usize = 10;

/// Finds one configuration of a program, and scores it on held-out instances.
pub fn best(options: &BestOptions, monitor: &dyn Monitor) -> Result<ConfigureResult, JobError> {
    with_search(&options.program, options.budget, options.output.as_deref(), monitor, |searching| {
        let search = options.method.apply(searching.search());
        let lineup = Lineup::new(searching, |_| "best".into());
        let history = search.run(&searching.training(), &|progress| lineup.follow(&[], progress));
        let result = lineup.conclude(vec![history.best().configuration.clone()])?;
        let names = search.space.parameters().iter().map(|parameter| parameter.name.as_str());
        let importance = Importance::new(names.zip(history.importance(search.space, search.seed)));
        Ok(ConfigureResult { trials: Some(history.trials.len()), importance, ..result })
    })
}

/// Finds configurations that complement each other, and scores them on held-out instances.
pub fn portfolio(options: &PortfolioOptions, monitor: &dyn Monitor) -> Result<ConfigureResult, JobError> {
    with_search(&options.program, options.budget, options.output.as_deref(), monitor, |searching| {
        let search = options.method.apply(searching.search());
        let size = options.size.map_or(DEFAULT_SIZE, |size| size.get().into());
        let features = match options.by {
            Grouping::Gain => None,
            Grouping::Clusters => Some(by_task(searching, &measure(searching, &options.steps)?)),
        };
        let lineup = Lineup::new(searching, |index| format!("config-{}", index + 1));
        let follow = |members: &[Configuration], progress: SearchProgress| lineup.follow(members, progress);
        lineup.conclude(match features {
            None => by_gain(&search, &searching.training(), size, &follow),
            Some(features) => by_clusters(&search, &searching.training(), features.view(), size, &follow)?,
        })
    })
}

/// The configurations that go into a portfolio file.
struct Lineup<'a> {
    searching: &'a Searching<'a>,
    name: fn(usize) -> String,
    gauge: Gauge<'a>,
    saved: Mutex<Vec<Configuration>>,
}

impl<'a> Lineup<'a> {
    fn new(searching: &'a Searching<'a>, name: fn(usize) -> String) -> Self {
        Self { searching, name, gauge: Gauge::start(searching.monitor), saved: Mutex::default() }
    }

    fn follow(&self, members: &[Configuration], progress: SearchProgress) {
        // A wish to stop reaches the runs by another way.
        let _ = self.gauge.show(progress.used);
        self.checkpoint(&[members, std::slice::from_ref(progress.incumbent)].concat());
    }

    fn checkpoint(&self, members: &[Configuration]) {
        let members = self.trusted(members);
        let is_gain = members != [self.searching.program.parameters.space.default_configuration()];
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        if *saved != members
            && self.searching.checkpoint(is_gain, |output| self.write(output, &self.named(&members)))
        {
            *saved = members;
        }
    }

    /// Those of `members` that have given no wrong answer, or else the default.
    fn trusted(&self, members: &[Configuration]) -> Vec<Configuration> {
        let Searching { workload, program, .. } = self.searching;
        let trusted = members.iter().filter(|member| workload.trusts(member)).unique().cloned().collect_vec();
        if trusted.is_empty() { vec![program.parameters.space.default_configuration()] } else { trusted }
    }

    fn named(&self, members: &[Configuration]) -> Vec<(String, Configuration)> {
        (0..).map(self.name).zip(members.iter().cloned()).collect()
    }

    fn write(&self, output: &Output, members: &[(String, Configuration)]) -> Result<(), JobError> {
        Ok(self.searching.program.portfolio(members).write(output.path())?)
    }

    /// Scores and writes what the search has `found`.
    fn conclude(&self, found: Vec<Configuration>) -> Result<ConfigureResult, JobError> {
        let searching = self.searching;
        let mut result = ConfigureResult::after(searching)?;
        self.checkpoint(&found);

        searching.monitor.stage("scoring on held-out instances", None);
        // These runs can still expose a wrong answer. The scores below then take them from the journal.
        for member in &found {
            searching.workload.cross_examine(member);
            searching.held_out().run_each(|_| member);
        }
        let members = match result.inconclusive {
            true => vec![("default".into(), searching.program.parameters.space.default_configuration())],
            false => self.named(&self.trusted(&found)),
        };
        result.score(searching, self.scores(&members).unwrap_or_default());
        let file = &searching.program.parameters;
        result.configurations =
            members.iter().map(|(name, member)| Spelled::new(name, file, member)).collect();
        Ok(result.finish(searching, searching.deliver(|output| self.write(output, &members))))
    }

    /// The held-out score of each member and, for several, that of the best on each instance.
    fn scores(&self, members: &[(String, Configuration)]) -> Option<Vec<HeldOut>> {
        let Searching { program, test, repeats, .. } = *self.searching;
        let mut rows = Vec::new();
        let mut lowest = vec![f64::INFINITY; test.len() * repeats];
        for (name, member) in members {
            let costs = self.searching.held_out().run_each(|_| member)?;
            lowest.iter_mut().zip(&costs).for_each(|(lowest, &cost)| *lowest = lowest.min(cost));
            rows.push(HeldOut::new(name, &costs, program));
        }
        rows.extend((members.len() > 1).then(|| HeldOut::new("virtual best", &lowest, program)));
        Some(rows)
    }
}

/// Learns which configuration suits which instance, and scores that on held-out instances.
pub fn per_instance(
    options: &PerInstanceOptions,
    monitor: &dyn Monitor,
) -> Result<ConfigureResult, JobError> {
    with_search(&options.program, options.budget, options.output.as_deref(), monitor, |searching| {
        let Searching { workload, program, .. } = searching;
        let known = measure(searching, &options.steps)?;
        let suggester = |model: &PerInstance| match workload.suspects() {
            0 => Suggester::new(program, &known, model.clone()),
            _ => Suggester::new(program, &known, model.clone().restricted_to(|one| workload.clears(one))),
        };
        let gauge = Gauge::start(monitor);
        let model = PerInstance::learn(
            &searching.search(),
            &searching.training(),
            by_task(searching, &known).view(),
            options.model,
            &|progress| _ = gauge.show(progress.used),
            &|model| _ = searching.checkpoint(true, |output| write_model(output, &suggester(model))),
        );
        let mut result = ConfigureResult::after(searching)?;
        let model = model?;

        monitor.stage("scoring on held-out instances", None);
        // A choice that answers wrongly there changes the model, which is then scored again.
        let (chosen, row) = loop {
            let suspects = workload.suspects();
            model.leaders().iter().take(EXAMINED).for_each(|leader| workload.cross_examine(leader));
            let chosen = suggester(&model);
            let row = score_model(searching, &chosen)?;
            if workload.suspects() == suspects {
                break (chosen, row);
            }
        };
        result.score(searching, row.into_iter().collect());
        Ok(result.finish(searching, searching.deliver(|output| write_model(output, &chosen))))
    })
}

fn write_model(output: &Output, suggester: &Suggester) -> Result<(), JobError> {
    Ok(output.write_all(suggester.to_bytes()?)?)
}

/// The held-out score of a model's choices, with the time for features and for choosing.
fn score_model(searching: &Searching, suggester: &Suggester) -> Result<Option<HeldOut>, JobError> {
    let Searching { program, test, repeats, seed, .. } = *searching;
    if test.is_empty() || searching.stop.is_raised() {
        return Ok(None);
    }
    let features = suggester.measure(&program.setting, test, &|text| searching.monitor.note(text))?;
    let choices = (0..features.len()).into_par_iter().map(|row| {
        let start = Instant::now();
        let choice = suggester.suggest(&features, row, seed);
        (choice, features.costs.row(row).sum() + start.elapsed().as_secs_f64())
    });
    let (choices, seconds): (Vec<_>, Vec<_>) = choices.unzip();
    let Some(costs) = searching.held_out().run_each(|task| &choices[task / repeats]) else { return Ok(None) };
    let mut row = HeldOut::new("per-instance", &costs, program);
    row.overhead = program.is_timed().then(|| seconds.iter().sum::<f64>() / seconds.len() as f64);
    row.summary.score += row.overhead.unwrap_or(0.0);
    Ok(Some(row))
}

/// The features of the instances to search on.
fn measure(searching: &Searching, steps: &Option<Vec<String>>) -> Result<Instances, JobError> {
    let mut setting = searching.program.setting.clone();
    let is_plain_sat = setting.domain == Domain::Sat && setting.features == Default::default();
    let unless_given = if is_plain_sat { Some(vec!["base".into()]) } else { setting.features.steps };
    setting.features.steps = steps.clone().or(unless_given);
    searching.monitor.stage("features", None);
    Ok(measure_features(&setting, searching.train, searching.program.cutoff)?)
}

/// Each instance's row of features, once for each of its seeds.
fn by_task(searching: &Searching, instances: &Instances) -> Array2<f64> {
    let rows = (0..instances.len() * searching.repeats).map(|task| task / searching.repeats);
    instances.values.select(Axis(0), &rows.collect_vec())
}
