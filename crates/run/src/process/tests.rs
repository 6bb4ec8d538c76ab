//! Real processes under limits.

use std::path::Path;

use super::*;

const SPIN: &str = "while :; do :; done";

fn shell(script: &str, watch: Watch) -> (Exit, String) {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    let mut output = Tail::new(1000);
    let exit = watch.run(command, &mut |chunk| output.feed(chunk)).unwrap();
    (exit, output.into_text())
}

fn under(limits: Limits) -> Watch<'static> {
    Watch { limits, ..Watch::default() }
}

fn assert_all_gone(ids: &str, count: usize) {
    assert_eq!(ids.split_whitespace().count(), count, "{ids}");
    for id in ids.split_whitespace() {
        assert!(!Path::new("/proc").join(id).exists(), "process {id} is still there");
    }
}

#[test]
fn output_errors_and_the_exit_code_come_back() {
    let (exit, output) = shell("echo out; echo one >&2; echo two >&2; exit 7", Watch::default());
    assert_eq!((exit.code(), &*output, &*exit.errors), (Some(7), "out\n", "one two"));
}

#[test]
fn a_missing_program_is_an_error() {
    let error = Watch::default().run(Command::new("/no/such/solver"), &mut |_| {}).unwrap_err();
    assert!(error.to_string().starts_with("cannot run '/no/such/solver'"), "{error}");
}

#[test]
fn children_count_towards_the_cpu_limit() {
    let (exit, _) = shell(&format!("({SPIN}) & ({SPIN}) & wait"), under(Limits::cpu(0.2)));
    assert_eq!(exit.ending, Ending::Timeout);
    assert!(exit.cpu >= 0.2, "{exit:?}");
}

#[test]
fn a_cpu_limit_ends_a_run_that_only_sleeps() {
    let (exit, _) = shell("sleep 100", under(Limits::cpu(0.1)));
    assert_eq!(exit.ending, Ending::Timeout);
}

#[test]
fn children_count_towards_the_memory_limit() {
    let limits = Limits { memory: Some(30 << 20), ..Limits::wall(60.0) };
    let (exit, _) = shell("(head -c 200000000 /dev/zero; sleep 100) | tail -n 1", under(limits));
    assert_eq!(exit.ending, Ending::Memout);
}

#[test]
fn children_that_leave_the_session_end_with_the_solver() {
    let script = "sleep 100 & echo $!; (setsid sh -c 'sleep 100 & echo $$ $!; wait' &) | head -n 1";
    let (exit, ids) = shell(script, Watch::default());
    assert_eq!(exit.code(), Some(0));
    assert_all_gone(&ids, 3);
}

#[test]
fn sigterm_comes_first_if_there_is_grace_and_cannot_be_ignored() {
    let watch = Watch { grace: Some(0.5), ..under(Limits::wall(0.5)) };
    let (exit, ids) = shell("trap 'echo $$' TERM; while :; do sleep 100 & wait; done", watch);
    assert_eq!(exit.ending, Ending::Timeout);
    assert_all_gone(&ids, 1);
}

#[test]
fn a_flood_does_not_hold_up_the_limit() {
    let (exit, output) = shell("yes >&2 & yes", under(Limits::wall(0.3)));
    assert_eq!((exit.ending, output.len()), (Ending::Timeout, 1000));
}

#[test]
fn another_thread_can_stop_a_run() {
    let stop = Stop::new().unwrap();
    std::thread::scope(|scope| {
        let run = scope.spawn(|| shell("sleep 100", Watch { stop: Some(&stop), ..Watch::default() }));
        stop.raise();
        assert_eq!(run.join().unwrap().0.ending, Ending::Stopped);
    });
}
