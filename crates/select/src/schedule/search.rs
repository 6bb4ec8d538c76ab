//! Local search for a good schedule: add a run, then shift time and order, until nothing gains.

use std::borrow::Cow;

use itertools::Itertools;
use solvefolio_scenario::{Observation, Schedule, Slot};

use super::belief::{Belief, Run};
use super::runtimes::SHORTEST;
use super::{Runtimes, open_ended};

pub const MOST_RUNS: usize = 12;
/// The budgets that a new run is tried with, as shares of all the time.
pub const SHARES: [f32; 8] = [0.001, 0.003, 0.01, 0.03, 0.07, 0.15, 0.27, 0.45];
/// A change must lower the expected loss by this share of it.
const WORTHWHILE: f32 = 1e-3;

struct ScheduleSearch<'a> {
    belief: &'a Belief,
    /// Their budgets sum to all the time.
    runs: Vec<Run>,
    loss: f32,
    /// An algorithm that must come last and keep at least this budget.
    anchor: Option<(usize, f32)>,
}

impl Belief {
    /// The belief after what has been `seen`: with the time that is left, and knowing which runs failed.
    pub fn seen(runtimes: &Runtimes, rows: &[(u32, f32)], seen: &Observation) -> Self {
        let mut belief =
            Self::new(runtimes, rows, seen.elapsed() + seen.remaining().unwrap_or(runtimes.cutoff));
        // A run that broke down says nothing of how hard the instance is.
        for slot in seen.failed().iter().filter(|slot| seen.available()[slot.algorithm]) {
            belief.observe_failure(belief.run_of(slot));
        }
        belief.spend(seen.elapsed());
        belief
    }

    /// Schedules of the available algorithms for all the time that is left.
    pub fn schedules_for(&self, seen: &Observation) -> Vec<Schedule> {
        let available = seen.available().iter().positions(|&available| available).collect_vec();
        self.best_schedules(&available, seen.cores())
    }

    /// One schedule of these algorithms per core, no algorithm on two.
    pub fn best_schedules(&self, algorithms: &[usize], cores: usize) -> Vec<Schedule> {
        let mut plan = vec![Vec::<Run>::new(); cores.min(algorithms.len())];
        // Each core in turn looks to what the others leave costly. All first get one algorithm, so that none
        // hedges with what deserves a core of its own.
        let rounds: &[bool] = if plan.len() == 1 { &[true] } else { &[false, true, true] };
        for (&hedge, core) in rounds.iter().cartesian_product(0..plan.len()) {
            plan[core].clear();
            let mut belief = Cow::Borrowed(self);
            plan.iter().filter(|runs| !runs.is_empty()).for_each(|runs| belief.to_mut().beside(runs));
            let free =
                algorithms.iter().copied().filter(|&a| plan.iter().flatten().all(|run| run.algorithm != a));
            let free = free.collect_vec();
            let starts = ScheduleSearch::starts(&belief, &free).take(if hedge { self.starts } else { 1 });
            let searches =
                starts.map(|search| if hedge && self.time > 0.0 { search.improved(&free) } else { search });
            plan[core] =
                searches.min_by(|a, b| a.loss.total_cmp(&b.loss)).expect("some algorithm is free").runs;
        }
        plan.iter().map(|runs| open_ended(self.schedule(runs))).collect()
    }

    /// The best runs to put before the algorithm `last`, in at most `share` of the time.
    pub fn best_before(&self, last: usize, share: f64) -> Schedule {
        let mut search = ScheduleSearch::starts(self, &[last]).next().expect("there is one algorithm");
        search.anchor = Some((last, self.time * (1.0 - share as f32)));
        let runs = search
            .improved(&(0..self.algorithms()).filter(|&algorithm| algorithm != last).collect_vec())
            .runs;
        self.schedule(&runs[..runs.len() - 1])
    }

    /// Budgets get three digits, which is all that they deserve and all that a reader wants.
    pub fn schedule(&self, runs: &[Run]) -> Schedule {
        let seconds =
            |run: &Run| format!("{:.2e}", f64::from(run.budget) * self.unit).parse().expect("a number");
        runs.iter().map(|run| Slot::timed(run.algorithm, seconds(run))).collect()
    }
}

impl<'a> ScheduleSearch<'a> {
    /// Each of `algorithms` alone, the best first.
    fn starts(belief: &'a Belief, algorithms: &[usize]) -> impl Iterator<Item = Self> {
        let mut losses = Vec::new();
        belief.losses_with_first(algorithms, belief.time, &[], &mut losses);
        let ranked = algorithms.iter().copied().zip(losses).sorted_by(|a, b| a.1.total_cmp(&b.1));
        ranked.map(move |(algorithm, loss)| Self {
            belief,
            runs: vec![belief.run(algorithm, belief.time)],
            loss,
            anchor: None,
        })
    }

    fn improved(mut self, algorithms: &[usize]) -> Self {
        while self.runs.len() < MOST_RUNS - 1
            && (self.add_algorithm(algorithms) || self.replace_algorithm(algorithms))
        {
            self.reorder();
            self.shift_time();
        }
        self.add_first_try();
        self.shift_time();
        self.reorder();
        self
    }

    /// Moves to `runs` if they are better by the share `margin`.
    fn accept(&mut self, runs: &[Run], margin: f32) -> bool {
        let last = runs[runs.len() - 1];
        if self.anchor.is_some_and(|(algorithm, least)| last.algorithm != algorithm || last.budget < least) {
            return false;
        }
        let loss = self.belief.loss(runs);
        // Only a crafted model has a negative loss, but the search must end on that too.
        let better = loss < self.loss.min(self.loss * (1.0 - margin));
        if better {
            self.loss = loss;
            runs.clone_into(&mut self.runs);
        }
        better
    }

    fn longest(&self) -> usize {
        self.runs.iter().position_max_by(|a, b| a.budget.total_cmp(&b.budget)).unwrap_or(0)
    }

    /// The runs with `budget` taken from the longest or, if that is short of it, from all alike.
    fn making_room(&self, budget: f32) -> Option<Vec<Run>> {
        let (mut runs, longest) = (self.runs.clone(), self.longest());
        let left = runs[longest].budget - budget;
        if left >= self.anchor.map_or(budget / 2.0, |(_, least)| least) {
            runs[longest] = self.belief.run(runs[longest].algorithm, left);
            return Some(runs);
        }
        let shrunk =
            |run: &Run| self.belief.run(run.algorithm, run.budget * (1.0 - budget / self.belief.time));
        self.anchor.is_none().then(|| runs.iter().map(shrunk).collect())
    }

    fn unused(&self, algorithms: &[usize]) -> Vec<usize> {
        algorithms.iter().copied().filter(|&a| self.runs.iter().all(|run| run.algorithm != a)).collect()
    }

    /// Hands a run's time to another algorithm: what was best alone may not be best beside the others.
    fn replace_algorithm(&mut self, algorithms: &[usize]) -> bool {
        let (new, mut losses) = (self.unused(algorithms), Vec::new());
        (0..self.runs.len()).any(|index| {
            let mut runs = self.runs.clone();
            let budget = runs.remove(index).budget;
            self.belief.losses_with_first(&new, budget, &runs, &mut losses);
            let Some(best) = losses.iter().position_min_by(|a, b| a.total_cmp(b)) else { return false };
            runs.insert(index, self.belief.run(new[best], budget));
            self.accept(&runs, WORTHWHILE)
        })
    }

    /// Adds the best run of an algorithm that is not there yet.
    fn add_algorithm(&mut self, algorithms: &[usize]) -> bool {
        let new = self.unused(algorithms);
        let (mut best, mut losses) = (None::<(f32, Vec<Run>)>, Vec::new());
        for budget in SHARES.into_iter().chain([0.65]).map(|share| share * self.belief.time) {
            let Some(mut runs) = self.making_room(budget) else { break };
            self.belief.losses_with_first(&new, budget, &runs, &mut losses);
            let Some(index) = losses.iter().position_min_by(|a, b| a.total_cmp(b)) else { return false };
            // The algorithm is chosen for the front, but a hedge may do better at the back.
            runs.push(self.belief.run(new[index], budget));
            let at_back = if self.anchor.is_none() { self.belief.loss(&runs) } else { f32::INFINITY };
            if losses[index] <= at_back {
                runs.rotate_right(1);
            }
            let loss = losses[index].min(at_back);
            if best.as_ref().is_none_or(|(lowest, _)| loss < *lowest) {
                best = Some((loss, runs));
            }
        }
        best.is_some_and(|(_, runs)| self.accept(&runs, WORTHWHILE))
    }

    /// Gives the longest run's algorithm a short try at the front, so that easy instances need not wait for the hedges.
    fn add_first_try(&mut self) {
        if self.runs.len() == 1 || self.anchor.is_some() {
            return;
        }
        let (longest, time) = (self.longest(), self.belief.time);
        let algorithm = self.runs[longest].algorithm;
        let tries = SHARES[..5].iter().filter_map(|share| {
            let mut runs = self.making_room(share * time)?;
            let main = runs.remove(longest);
            runs.sort_by(|a, b| a.budget.total_cmp(&b.budget));
            let place = runs.partition_point(|run| run.budget < share * time / 4.0);
            runs.insert(place, self.belief.run(algorithm, share * time));
            runs.push(main);
            Some(runs)
        });
        tries.collect_vec().iter().for_each(|runs| _ = self.accept(runs, WORTHWHILE));
    }

    /// Tries each run at each other place.
    fn reorder(&mut self) {
        let mut runs = Vec::new();
        for (from, to) in (0..self.runs.len())
            .cartesian_product(0..self.runs.len())
            .filter(|&(from, to)| from != to && from != to + 1)
        {
            self.runs.clone_into(&mut runs);
            let run = runs.remove(from);
            runs.insert(to, run);
            self.accept(&runs, 0.0);
        }
    }

    /// Scales each run's budget at the expense of the longest, and drops a run that no longer earns its time.
    fn shift_time(&mut self) {
        let mut runs = Vec::new();
        for index in (0..self.runs.len()).rev() {
            for factor in [1.6, 0.6, 1.2, 0.85, 0.0] {
                loop {
                    let longest = self.longest();
                    let (own, giver) = (self.runs[index], self.runs[longest]);
                    let (budget, left) = (own.budget * factor, giver.budget + own.budget * (1.0 - factor));
                    if index == longest
                        || left <= 0.0
                        || factor > 0.0 && budget < SHORTEST as f32 * self.belief.time
                    {
                        break;
                    }
                    self.runs.clone_into(&mut runs);
                    runs[index] = self.belief.run(own.algorithm, budget);
                    runs[longest] = self.belief.run(giver.algorithm, left);
                    if factor == 0.0 {
                        runs.remove(index);
                    }
                    if !self.accept(&runs, 0.0) || factor == 0.0 {
                        break;
                    }
                }
            }
        }
    }
}
