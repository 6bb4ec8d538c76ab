//! What is left after Solvefolio is killed or suspended.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::time::Duration;

use itertools::Itertools;
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use rand::{Rng, SeedableRng};
use solvefolio_scenario::Status;

use super::fixture::{Background, Folder, HONEST, SATISFIABLE, wait_until};
use crate::support::{Expect, Trial, tests};

/// Ignores signals, and starts a child and a daemon. All three write their ids to `ids`.
const STUBBORN: &str = "trap '' TERM INT HUP; sleep 100 & echo $! >> ids; \
    (setsid sh -c 'echo $$ >> ids; exec sleep 100' &); echo $$ >> ids; wait";

pub fn tests() -> Vec<Trial> {
    tests![
        no_solver_outlives_collect,
        no_solver_outlives_solve,
        twenty_kills_lose_no_run_and_repeat_none,
        twenty_suspensions_store_no_false_time
    ]
}

fn all_gone(folder: &Folder) -> bool {
    folder.lines("ids").iter().all(|id| kill(Pid::from_raw(id.parse().unwrap()), None).is_err())
}

/// Sends each signal to the command alone, and to its process group as a terminal does.
fn assert_no_survivor(folder: &Folder, arguments: &str) {
    for (signal, group) in
        [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL].into_iter().cartesian_product([false, true])
    {
        let mut running = Background::start(folder.write("ids", "").call(arguments).process_group(0));
        wait_until("the solver runs", || folder.lines("ids").len() == 3);
        assert!(!all_gone(folder));
        let id = Pid::from_raw(running.0.id() as i32);
        if group { killpg(id, signal) } else { kill(id, signal) }.unwrap();
        assert!(!running.0.wait().unwrap().success());
        wait_until(&format!("all are gone after {signal}"), || all_gone(folder));
        if signal != Signal::SIGKILL {
            assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
        }
    }
}

fn no_solver_outlives_collect() {
    let folder = Folder::new();
    // The SATLIB ending calls for a temporary copy.
    folder.write("in/a.cnf", &format!("{SATISFIABLE}%\n0\n")).portfolio("", &[("stubborn", STUBBORN)]);
    assert_no_survivor(&folder, "collect p.toml in -o out --cutoff 100");
    assert_eq!(folder.journal().len(), 1, "an interrupted run is no result");
    folder.write("ids", "").collect("--cutoff 1").succeeds();
    assert!(folder.lines("ids").len() == 3 && all_gone(&folder));
}

fn no_solver_outlives_solve() {
    let folder = Folder::new();
    folder.write("a.cnf", &format!("{SATISFIABLE}%\n0\n"));
    folder.portfolio("", &[("stubborn", STUBBORN)]).ranking(&["stubborn", "absent"]);
    let solve = "solve a.cnf --model m --portfolio p.toml";
    assert_no_survivor(&folder, solve);
    assert!(
        folder.write("ids", "").call(&format!("{solve} --timeout 1")).succeeds().ends_with("s UNKNOWN\n")
    );
    assert!(folder.lines("ids").len() == 3 && all_gone(&folder));
}

fn twenty_kills_lose_no_run_and_repeat_none() {
    const THREADS: usize = 2;
    let folder = Folder::new();
    let script = format!("sleep 0.03; echo $0 $(basename \"$1\") >> finished; {HONEST}");
    folder.formulas(70).portfolio("", &[("a", &script), ("b", &script)]);
    let options = format!("--steps base --threads {THREADS}");
    let mut rng = rand::rngs::StdRng::seed_from_u64(1);
    let mut kept = HashSet::new();
    for _ in 0..20 {
        let finished = folder.lines("finished").len();
        let running = Background::start(&mut folder.collect(&options));
        // On a busy machine, too, half of the kills fall among the runs.
        if rng.gen_bool(0.5) {
            wait_until("a run ends", || folder.lines("finished").len() > finished || kept.len() == 210);
        }
        std::thread::sleep(Duration::from_millis(rng.gen_range(0..80)));
        drop(running);
        let journal: HashSet<_> = folder.journal().into_iter().collect();
        assert!(journal.is_superset(&kept));
        kept = journal;
    }
    let journalled = kept.iter().filter(|key| !key.contains(r#""solver":null"#)).count();
    let finished = folder.lines("finished").len();
    // Only a run that ends in the instant of a kill can miss the journal.
    assert!(journalled > 0 && finished <= journalled + 20 * THREADS / 2, "{journalled} of {finished}");
    assert_eq!(folder.collect(&options).json()["new_runs"], 140 - journalled);
    assert_eq!((folder.journal().len(), folder.journal().iter().unique().count()), (210, 210));
    assert_eq!(folder.scenario().runs.len(), 140);
}

/// A shell whose child was stopped between `vfork` and `exec` waits for it in state D.
fn is_stopped(id: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{id}/stat"))
        .is_ok_and(|stat| stat.contains(") T ") || stat.contains(") D "))
}

fn twenty_suspensions_store_no_false_time() {
    const SUSPENSIONS: usize = 20;
    let folder = Folder::new();
    // Each run waits until its id is in `go`, and logs how long it took on the system's clock.
    let script = format!(
        "start=$(date +%s%N); echo $$ >> ids; until grep -qx $$ go; do sleep 0.01; done; \
         echo $$ $(($(date +%s%N) - start)) >> finished; {HONEST}"
    );
    folder.formulas(SUSPENSIONS).write("go", "").portfolio("", &[("a", &script)]);
    let mut running = Background::start(folder.collect("--steps bytes --threads 1").process_group(0));
    let group = Pid::from_raw(running.0.id() as i32);
    let run_number = |number: usize| {
        wait_until("the next run begins", || folder.lines("ids").len() > number);
        folder.lines("ids")[number].clone()
    };
    let mut undisturbed = Vec::new();
    for (round, signal) in (0..SUSPENSIONS).zip([Signal::SIGTSTP, Signal::SIGSTOP].into_iter().cycle()) {
        let solver = run_number(2 * round);
        killpg(group, signal).unwrap();
        wait_until(&format!("the solver stops with {signal}"), || is_stopped(&solver));
        // In half of the rounds the run could end as soon as it is continued.
        if round % 4 < 2 {
            folder.write("go", &solver);
        }
        killpg(group, Signal::SIGCONT).unwrap();
        let again = run_number(2 * round + 1);
        folder.write("go", &again);
        undisturbed.push(again);
    }
    assert!(running.0.wait().unwrap().success());
    assert_eq!((folder.lines("ids").len(), folder.journal().len()), (2 * SUSPENSIONS, 2 * SUSPENSIONS));
    assert_eq!(folder.statuses("a"), [Status::Ok; SUSPENSIONS]);

    // No stored time is shorter than the solver's own measure of the run that was left alone.
    let finished = folder.lines("finished");
    let own = finished.iter().filter_map(|line| line.split_once(' '));
    let own = own.filter(|(id, _)| undisturbed.iter().any(|other| other == id));
    let own = own.map(|(_, nanoseconds)| nanoseconds.parse::<f64>().unwrap() / 1e9).sorted_by(f64::total_cmp);
    let stored = folder.scenario().runs.into_iter().map(|run| run.values[0]).sorted_by(f64::total_cmp);
    assert!(own.zip_eq(stored).all(|(own, stored)| own <= stored));
}
