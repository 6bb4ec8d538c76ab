//! Real processes under limits.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use super::*;

const SPIN: &str = "while :; do :; done";

fn shell(script: &str, watch: ProcessWatch) -> (Exit, String) {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    let mut output = Tail::new(1000);
    let exit = watch.run(command, &mut |chunk| output.feed(chunk)).unwrap();
    (exit, output.into_text())
}

fn under(limits: Limits) -> ProcessWatch<'static> {
    ProcessWatch { limits, ..ProcessWatch::default() }
}

fn assert_all_gone(ids: &str, count: usize) {
    assert_eq!(ids.split_whitespace().count(), count, "{ids}");
    for id in ids.split_whitespace() {
        assert!(!Path::new("/proc").join(id).exists(), "process {id} is still there");
    }
}

#[test]
fn output_errors_and_the_exit_code_come_back() {
    let (exit, output) = shell("echo out; echo one >&2; echo two >&2; exit 7", ProcessWatch::default());
    assert_eq!((exit.code(), &*output, &*exit.errors), (Some(7), "out\n", "one two"));
}

#[test]
fn a_missing_program_is_an_error() {
    let error = ProcessWatch::default().run(Command::new("/no/such/solver"), &mut |_| {}).unwrap_err();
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
    let (exit, ids) = shell(script, ProcessWatch::default());
    assert_eq!(exit.code(), Some(0));
    assert_all_gone(&ids, 3);
}

#[test]
fn sigterm_comes_first_if_there_is_grace_and_cannot_be_ignored() {
    let watch = ProcessWatch { grace: Some(0.5), ..under(Limits::wall(0.5)) };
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
fn a_thread_that_waits_for_a_core_is_not_asleep() {
    let script = "import threading, hashlib\n\
        worker = threading.Thread(target=hashlib.pbkdf2_hmac, args=('sha1', b'', b'', 10**9))\n\
        worker.start(); print(flush=True); worker.join()";
    let mut command = Command::new("python3");
    command.args(["-c", script]).stdout(Stdio::piped());
    let mut keeper = Keeper::spawn(command).unwrap();
    keeper.child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    for _ in 0..10 {
        std::thread::sleep(Duration::from_millis(10));
        assert!(usage::Usage::below(keeper.child.id()).runnable);
    }
}

#[test]
fn pages_that_forks_share_count_once() {
    let forks = |work: &str| {
        let script = format!(
            "python3 -c 'import os, time\ndata = bytearray(b\"x\") * (30 << 20)\n\
             for _ in range(3):\n  if os.fork() == 0: {work}; os._exit(0)\nfor _ in range(3): os.wait()'"
        );
        shell(&script, under(Limits { memory: Some(80 << 20), ..Limits::wall(60.0) })).0
    };
    assert_eq!(forks("time.sleep(0.5)").code(), Some(0));
    assert_eq!(forks("data.reverse(); time.sleep(100)").ending, Ending::Memout);
}

#[test]
fn a_run_stands_still_while_its_extension_is_decided() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut command = Command::new("sh");
    command.args(["-c", r#"setsid sh -c 'while :; do echo >> "$0"; done' "$0" & wait"#]).arg(&log);
    let size = || std::fs::metadata(&log).map_or(0, |file| file.len());
    let sizes = Mutex::new(Vec::new());
    let extend = |used: Used| {
        // A write that was under way may still land.
        let before = size();
        std::thread::sleep(Duration::from_millis(300));
        assert!(size() <= before + 1);
        let mut sizes = sizes.lock().unwrap();
        sizes.push((before, used.cpu));
        (sizes.len() < 3).then_some(0.05)
    };
    let start = Instant::now();
    let exit = under(Limits::cpu(0.05)).run_extending(command, Some(&extend), &mut |_| {}).unwrap();
    let sizes = sizes.into_inner().unwrap();
    assert_eq!((exit.ending, sizes.len()), (Ending::Timeout, 3));
    assert!(sizes.is_sorted_by(|a, b| a.0 < b.0 && a.1 + 0.049 < b.1), "{sizes:?}");
    assert!(exit.wall + 0.9 <= start.elapsed().as_secs_f64());
}

#[test]
fn another_thread_can_stop_a_run() {
    let stop = Stop::new().unwrap();
    std::thread::scope(|scope| {
        let run =
            scope.spawn(|| shell("sleep 100", ProcessWatch { stop: Some(&stop), ..ProcessWatch::default() }));
        stop.raise();
        assert_eq!(run.join().unwrap().0.ending, Ending::Stopped);
    });
}
