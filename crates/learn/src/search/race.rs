//! Comparing configurations on shared instances, with no more runs than it takes.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{Configuration, History, Measurement, Search, SearchProgress, Target, Trial};

/// A challenger may trail by this many times the root of the sum of the defender's squared times.
const SLACK: f64 = 0.7;
/// Where costs are not times, it may trail by this many standard errors.
const STANDARD_ERRORS: f64 = 0.5;
/// A defender other than the incumbent is stopped at this many times the incumbent's time.
const DETOUR_CAP: f64 = 2.0;

/// The budget is used up, or the target has ended the search.
pub struct Ended;

/// The state of a search, apart from its strategy.
pub struct Race<'a> {
    pub search: &'a Search<'a>,
    pub history: History,
    pub rng: crate::Rng,
    /// Whether a challenger that trails is dropped before it has surely lost.
    pub hasty: bool,
    target: &'a dyn Target,
    report: &'a (dyn Fn(SearchProgress) + Sync),
    known: HashMap<Configuration, usize>,
    /// The order in which defenders take on instances.
    order: Vec<usize>,
    start: Duration,
    /// The incumbents before the present one, the latest last.
    former: Vec<usize>,
    /// How many instances the incumbent must make up for, since the one that had run on them was deposed.
    arrears: usize,
}

/// How a challenger fared.
#[derive(Default)]
struct Heat {
    runs: Vec<(usize, Measurement)>,
    /// Its total cost less the defender's, if it ran on all of the defender's instances.
    excess: Option<f64>,
    stopped: bool,
}

impl<'a> Race<'a> {
    pub fn new(
        search: &'a Search,
        target: &'a dyn Target,
        report: &'a (dyn Fn(SearchProgress) + Sync),
    ) -> Self {
        let mut rng = crate::rng(search.seed, 0);
        let mut order = (0..target.instances()).collect_vec();
        order.shuffle(&mut rng);
        let history =
            History { trials: Vec::new(), incumbent: 0, runs: 0, seconds: 0.0, timed: target.is_timed() };
        let mut race = Self {
            search,
            history,
            rng,
            hasty: search.racing,
            target,
            report,
            known: HashMap::new(),
            order,
            start: search.supervisor.now(),
            former: Vec::new(),
            arrears: 0,
        };
        race.enter(&search.space.default_configuration());
        race
    }

    pub fn has_tried(&self, configuration: &Configuration) -> bool {
        self.known.contains_key(configuration)
    }

    /// The index of a configuration's trial, which is added if it is new and the budget has room for it.
    pub fn enter(&mut self, configuration: &Configuration) -> Option<usize> {
        let trials = &mut self.history.trials;
        if !self.known.contains_key(configuration) && trials.len() < self.search.budget.trials.max(1) {
            self.known.insert(configuration.clone(), trials.len());
            trials.push(Trial { configuration: configuration.clone(), runs: vec![None; self.order.len()] });
        }
        self.known.get(configuration).copied()
    }

    fn elapsed(&self) -> Duration {
        self.search.supervisor.now().saturating_sub(self.start)
    }

    fn trusts(&self, trial: usize) -> bool {
        self.search.supervisor.trusts(&self.history.trials[trial].configuration)
    }

    /// Runs the target unless the time is up. `pending` seconds are spent but not yet on record.
    fn run(&self, trial: usize, instance: usize, cap: f64, pending: f64) -> Option<Measurement> {
        let in_time = self.search.budget.time_used(self.elapsed(), self.history.seconds + pending) < 1.0;
        in_time.then(|| self.target.run(&self.history.trials[trial].configuration, instance, cap))?
    }

    fn record(&mut self, trial: usize, instance: usize, run: Measurement) {
        self.history.trials[trial].runs[instance] = Some(run);
        self.history.runs += 1;
        self.history.seconds += run.seconds;
        self.depose_untrusted();
        self.announce();
    }

    fn announce(&self) {
        let trials = self.history.trials.len();
        let used = self.search.budget.used(trials, self.elapsed(), self.history.seconds);
        (self.report)(SearchProgress { trials, incumbent: &self.history.best().configuration, used });
    }

    /// Voids the runs of an incumbent that has lost trust, and goes back to the one before it.
    fn depose_untrusted(&mut self) {
        while !self.trusts(self.history.incumbent) {
            let deposed = &mut self.history.trials[self.history.incumbent];
            for run in deposed.runs.iter_mut().flatten() {
                run.cost = f64::INFINITY;
            }
            let reach = deposed.runs.iter().flatten().count() + self.arrears;
            let Some(earlier) = self.former.pop() else { return };
            self.history.incumbent = earlier;
            self.arrears = reach.saturating_sub(self.history.best().runs.iter().flatten().count());
        }
    }

    /// Runs a defender on up to `count` more instances. Only the incumbent takes on instances that are new to all.
    pub fn extend(&mut self, defender: usize, count: usize) -> Result<(), Ended> {
        let History { trials, incumbent, timed, .. } = &self.history;
        let cap = |instance: usize| match trials[*incumbent].runs[instance] {
            _ if defender == *incumbent => Some(f64::INFINITY),
            best => best.map(|best| if *timed { DETOUR_CAP * best.cost } else { f64::INFINITY }),
        };
        let lacking = self.order.iter().filter(|&&instance| trials[defender].runs[instance].is_none());
        let wanted =
            lacking.filter_map(|&instance| Some((instance, cap(instance)?))).take(count).collect_vec();
        for batch in wanted.chunks(self.search.parallel.max(1)) {
            let runs: Vec<_> =
                batch.par_iter().map(|&(instance, cap)| self.run(defender, instance, cap, 0.0)).collect();
            for (&(instance, _), run) in batch.iter().zip(runs) {
                self.record(defender, instance, run.ok_or(Ended)?);
            }
        }
        Ok(())
    }

    /// Races each challenger against the defender, and gives the one that beats it by most. Beating the incumbent
    /// makes it the incumbent.
    pub fn challenge(
        &mut self,
        defender: usize,
        challengers: &[Configuration],
    ) -> Result<Option<usize>, Ended> {
        // Challengers must face the instance that exposed a wrong answer, or the next liar would win in turn.
        let arrears = std::mem::take(&mut self.arrears);
        self.extend(self.history.incumbent, arrears)?;
        let entered = challengers.iter().filter_map(|challenger| self.enter(challenger)).collect_vec();
        let mut stopped = entered.len() < challengers.len();
        let instances = self.history.trials[defender].runs.iter().positions(Option::is_some).collect_vec();
        let shuffled =
            |trial| (trial, instances.choose_multiple(&mut self.rng, instances.len()).copied().collect_vec());
        let lanes =
            entered.into_iter().filter(|&trial| trial != defender).unique().map(shuffled).collect_vec();
        let heats: Vec<_> =
            lanes.par_iter().map(|(trial, order)| self.heat(*trial, defender, order)).collect();

        let mut finishers = Vec::new();
        for (&(trial, _), heat) in lanes.iter().zip(heats) {
            for (instance, run) in heat.runs {
                self.record(trial, instance, run);
            }
            stopped |= heat.stopped;
            finishers.extend(heat.excess.map(|excess| (trial, excess)));
        }
        finishers.retain(|&(trial, excess)| excess < 0.0 && self.trusts(trial));
        let winner = finishers.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|&(trial, _)| trial);
        if let Some(winner) = winner.filter(|_| defender == self.history.incumbent) {
            self.former.push(defender);
            self.history.incumbent = winner;
            self.announce();
        }
        if stopped { Err(Ended) } else { Ok(winner) }
    }

    fn heat(&self, challenger: usize, defender: usize, instances: &[usize]) -> Heat {
        let own = &self.history.trials[challenger].runs;
        let theirs = &self.history.trials[defender].runs;
        let theirs = instances.iter().filter_map(|&instance| theirs[instance]).collect_vec();
        let mut heat = Heat::default();
        let mut tally = Excesses::default();
        for (done, &instance) in instances.iter().enumerate() {
            let cap = self.cap(&theirs, done, tally.sum);
            let run = match own[instance] {
                _ if cap <= 0.0 && tally.sum > 0.0 => return heat,
                Some(run) if !run.capped || run.cost >= cap => run,
                _ => {
                    let pending = heat.runs.iter().map(|(_, run)| run.seconds).sum();
                    let Some(run) = self.run(challenger, instance, cap, pending) else {
                        return Heat { stopped: true, ..heat };
                    };
                    heat.runs.push((instance, run));
                    run
                }
            };
            tally.add(run.excess(theirs[done]));
            if run.capped || run.cost > cap || self.hasty && !self.history.timed && tally.trails() {
                return heat;
            }
        }
        Heat { excess: Some(tally.sum), ..heat }
    }

    /// Adaptive capping: the time after which a challenger that has an `excess` over `done` runs trails too far.
    fn cap(&self, defender: &[Measurement], done: usize, excess: f64) -> f64 {
        if !self.history.timed || !self.search.racing {
            return f64::INFINITY;
        }
        let (seen, unseen) = defender.split_at(done + 1);
        let surely_lost: f64 = unseen.iter().map(|run| run.cost).sum();
        // Chance makes a sum stray by the root of its squares, and has less room as the instances run out.
        let squares: f64 = seen.iter().map(|run| run.seconds.min(run.cost).powi(2)).sum();
        let chance = SLACK * (squares * unseen.len() as f64 / defender.len() as f64).sqrt();
        defender[done].cost - excess + if self.hasty { chance.min(surely_lost) } else { surely_lost }
    }
}

/// A challenger's excess costs so far.
#[derive(Default)]
struct Excesses {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Excesses {
    fn add(&mut self, excess: f64) {
        self.count += 1.0;
        self.sum += excess;
        self.squares += excess * excess;
    }

    fn trails(&self) -> bool {
        let variance = (self.squares - self.sum * self.sum / self.count).max(0.0) / (self.count - 1.0);
        self.count >= 2.0 && self.sum > STANDARD_ERRORS * (variance * self.count).sqrt()
    }
}
