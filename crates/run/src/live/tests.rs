//! Live play against replay, with scripts whose runtimes are known.

use std::fs;

use itertools::Itertools;
use solvefolio_scenario::Observed::{Censored, Failed, Solved};
use solvefolio_scenario::*;

use super::*;
use crate::{Clock, Instance, Limits, Portfolio, Stop};

const TIMEOUT: f64 = 100.0;
/// A solver's script, and what a scenario would record of it.
type Scripted = (&'static str, Observed);
const NEVER: Scripted = ("sleep 1000", Censored(TIMEOUT));
const SLOW: Scripted = ("sleep 0.5", Solved(0.5));
const CRASHES: Scripted = ("false", Failed(0.0));

/// Runs a pre-solver if it has one, then computes the features, and then runs the schedules.
struct Script {
    presolver: Schedule,
    schedules: Vec<Schedule>,
}

impl Policy for Script {
    fn decide(&self, seen: &Observation) -> Decision {
        match seen.has_paid(&[0]) {
            false if seen.failed().len() < self.presolver.len() => {
                Decision::Run(vec![self.presolver.clone()])
            }
            false => Decision::Compute(vec![0]),
            true if seen.failed().len() == self.presolver.len() => Decision::Run(self.schedules.clone()),
            true => Decision::Stop,
        }
    }
}

/// The record of live play, and the algorithms that each core reaches in replay.
struct Both {
    live: Record,
    replayed: Vec<Vec<usize>>,
}

impl Both {
    /// The solver `incomplete`, if there is one, is taken for local search, and the play has no timeout then.
    /// The feature command runs the script `features`.
    fn play(policy: &Script, solvers: &[Scripted], incomplete: Option<usize>, features: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let names = (0..solvers.len()).map(|number| format!("s{number}")).collect_vec();
        let table = |(number, (script, _)): (usize, &Scripted)| {
            let complete = incomplete != Some(number);
            format!("solvers.s{number} = {{ command = ['sh', '-c', '{script}'], complete = {complete} }}\n")
        };
        let tables: String = solvers.iter().enumerate().map(table).collect();
        let path = folder.path().join("p.toml");
        let command = format!("features.command = ['sh', '-c', '[ ! -e playing ] || {features}; echo n=1']");
        fs::write(&path, format!("domain = 'generic'\n{command}\n{tables}")).unwrap();
        let portfolio = Portfolio::read(&path).unwrap();
        let instance = Instance::open(&path, &portfolio.domain).unwrap();
        let schema = portfolio.feature_schema(&instance, Limits::default()).unwrap();
        fs::write(folder.path().join("playing"), "").unwrap();

        let chooser = Chooser {
            policy,
            algorithms: &names,
            schema: &schema,
            steps: &[0],
            cutoff: Some(0.1),
            horizon: Some(2.0),
            distrust: &Distrust::new(),
            on_probation: &[],
        };
        let session = Session {
            start: Start::now(),
            timeout: incomplete.is_none().then_some(TIMEOUT),
            clock: Clock::Wall,
            cores: policy.schedules.len(),
            memory: None,
            seed: 1,
            proof: false,
            verify: false,
            same_features: false,
        };
        let player = Player::new(&portfolio, chooser, session).unwrap();
        let live = player.play(&instance, &Stop::new().unwrap()).unwrap();

        let instances =
            Instances::new(&["i".into()], &FeatureTable { schema: schema.clone(), records: Vec::new() });
        let plan = instances.plan(0, policy, player.resources());
        let runs = Observations::from_fn(1, solvers.len(), |_, algorithm| [solvers[algorithm].1]);
        let objective = Objective::Runtime { cutoff: TIMEOUT, penalty: 10.0 };
        let data = Dataset::from_runs(instances, names.clone(), objective, runs);
        let finish = data.play(0, &plan);
        let reached = |steps: &Vec<Step>| {
            let mut clock = 0.0;
            let begun = data.trace(0, steps, 0.5).take_while(|(_, seconds, _)| {
                clock += seconds;
                clock - seconds < finish
            });
            begun.filter_map(|(step, ..)| Some(step.slot()?.algorithm)).collect()
        };
        Self { live, replayed: plan.cores.iter().map(reached).collect() }
    }

    /// The algorithms that each core ran live.
    fn played(&self) -> Vec<Vec<usize>> {
        let of =
            |core| self.live.runs.iter().filter(|run| run.core == core).map(|run| run.algorithm).collect();
        (0..self.replayed.len()).map(of).collect()
    }

    fn winner(&self) -> usize {
        self.live.runs[self.live.winner.unwrap()].algorithm
    }
}

#[test]
fn one_core_takes_the_steps_of_replay() {
    let schedule = vec![Slot::timed(1, 0.05), Slot::timed(2, 0.1), Slot::timed(3, 50.0), Slot::rest(0)];
    let policy = Script { presolver: vec![Slot::timed(0, 0.05)], schedules: vec![schedule] };
    let both = Both::play(&policy, &[NEVER, ("sleep 30", Solved(30.0)), CRASHES, SLOW], None, "true");
    assert_eq!(both.replayed, [[0, 1, 2, 3]]);
    assert_eq!(both.played(), both.replayed);
    assert_eq!(both.winner(), 3);
}

#[test]
fn no_core_waits_for_anothers_presolver() {
    let schedules = vec![vec![Slot::rest(1)], vec![Slot::timed(2, 0.05), Slot::rest(3)]];
    let policy = Script { presolver: vec![Slot::timed(0, 90.0)], schedules };
    let both = Both::play(&policy, &[NEVER, SLOW, NEVER, SLOW], None, "true");
    assert_eq!(both.replayed, [vec![0], vec![2, 3]]);
    assert_eq!(both.played(), both.replayed);
    assert_eq!(both.winner(), 3);
}

#[test]
fn a_presolver_that_succeeds_ends_the_features_of_another_core() {
    let policy = Script { presolver: vec![Slot::timed(0, 90.0)], schedules: vec![vec![Slot::rest(1)]; 2] };
    let both = Both::play(&policy, &[SLOW, NEVER], None, "sleep 1000");
    assert_eq!(both.played(), [vec![0], vec![]]);
    assert_eq!(both.live.steps[0].status, Status::Unknown);
}

#[test]
fn local_search_is_capped_and_followed_as_in_replay() {
    let policy = Script { presolver: Vec::new(), schedules: vec![vec![Slot::rest(0)]] };
    let both = Both::play(&policy, &[NEVER, SLOW], Some(0), "true");
    assert_eq!(both.replayed, [[0, 1]]);
    assert_eq!(both.played(), both.replayed);
    assert_eq!(both.live.runs[0].budget, Some(0.2));
}

#[test]
fn a_core_whose_run_breaks_down_moves_on_while_the_other_runs() {
    let policy = Script { presolver: Vec::new(), schedules: vec![vec![Slot::rest(0)], vec![Slot::rest(1)]] };
    let both = Both::play(&policy, &[NEVER, CRASHES, SLOW], None, "true");
    assert_eq!(both.replayed, [[0], [1]]);
    assert_eq!(both.played(), [vec![0], vec![1, 2]]);
}

#[test]
fn a_suspended_run_goes_on_where_it_was() {
    // Begun a second time, it would fail.
    let once = ("mkdir begun && until [ -e go ]; do sleep 0.01; done", Solved(1.0));
    let schedule = vec![Slot::timed(0, 0.3), Slot::timed(1, 50.0), Slot::rest(0)];
    let policy = Script { presolver: Vec::new(), schedules: vec![schedule] };
    let both = Both::play(&policy, &[once, ("touch go; false", Failed(0.0))], None, "true");
    assert_eq!(both.played(), both.replayed);
    assert_eq!(both.live.winner, Some(2));
    assert_eq!(both.live.runs[2].resumes, Some(0));
}
