//! `configure` when it is killed or suspended, or cannot write.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::Value;
use solvefolio_run::Portfolio;
use tempfile::TempDir;

use super::{call, folder_with, send, wait_until};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        kills_lose_only_the_runs_under_way,
        a_search_without_an_output_resumes_too,
        a_resumed_search_has_spent_its_time,
        a_changed_program_is_run_again,
        a_suspension_stores_no_false_time,
        a_failed_write_loses_no_result,
    ]
}

const SOLVER: &str =
    r#"echo "$*" >> calls; sleep 0.01; read -r n _ < "$1"; echo "cost $(( ($2 - n) * ($2 - n) ))""#;

const PORTFOLIO: &str = r#"domain = "generic"
success = { quality = 'cost (\S+)' }
features = { command = ["sed", "s/ .*//; s/^/n=/"] }
solvers.mine = { command = ["sh", "solve.sh", "{instance}", "{args}"] }"#;

const PROGRAM: &str = "space.pcs in --portfolio mine.toml --solver mine --flag {value} --threads 1 --json";

fn workshop() -> TempDir {
    let instances = (0..9).map(|index| (format!("in/{index}"), format!("{} {index}\n", 10 + index % 2 * 40)));
    let files = [("space.pcs", "x integer [0, 99] [90]"), ("solve.sh", SOLVER), ("mine.toml", PORTFOLIO)];
    folder_with(instances.chain(files.map(|(name, text)| (name.into(), text.into()))))
}

fn calls(folder: &TempDir) -> Vec<String> {
    std::fs::read_to_string(folder.path().join("calls")).unwrap_or_default().lines().map(Into::into).collect()
}

/// Starts `command`, and returns once it has begun so many more `runs`.
fn started(command: &mut Command, folder: &TempDir, runs: usize) -> Child {
    let goal = calls(folder).len() + runs;
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(&mut child, || calls(folder).len() >= goal);
    child
}

fn kill_after(command: &mut Command, folder: &TempDir, runs: usize, signal: Signal) {
    let mut child = started(command, folder, runs);
    send(&child, signal);
    child.wait().unwrap();
}

fn kills_lose_only_the_runs_under_way() {
    let signals = [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGKILL, Signal::SIGINT];
    for search in ["best", "portfolio", "per-instance"] {
        let arguments = format!("configure {search} {PROGRAM} --trials 30 -o out");
        let undisturbed = workshop();
        let expected = call(&undisturbed, &arguments).json();

        let folder = workshop();
        for signal in signals {
            kill_after(&mut call(&folder, &arguments), &folder, 7, signal);
            match search {
                "per-instance" => {
                    _ = call(&folder, "configure suggest out in/0 --portfolio mine.toml").succeeds()
                }
                _ => assert!(!Portfolio::read(&folder.path().join("out")).unwrap().solvers.is_empty()),
            }
        }
        let found = call(&folder, &arguments).json();
        for key in ["configurations", "held_out", "trials"] {
            assert_eq!(found[key], expected[key], "{search}");
        }
        assert!(calls(&folder).len() <= calls(&undisturbed).len() + signals.len(), "{search}");
        assert_eq!(call(&folder, &arguments).json()["new_runs"], 0);
    }
}

fn a_search_without_an_output_resumes_too() {
    let folder = workshop();
    let arguments = format!("configure best {PROGRAM} --trials 20");
    kill_after(&mut call(&folder, &arguments), &folder, 10, Signal::SIGKILL);
    call(&folder, &arguments).json();
    let calls = calls(&folder);
    let distinct = calls.iter().collect::<HashSet<_>>().len();
    assert!(calls.len() <= distinct + 1);
    // Its journal is gone once it has ended.
    assert_eq!(call(&folder, &arguments).json()["new_runs"], distinct);
}

fn a_resumed_search_has_spent_its_time() {
    let folder = workshop();
    std::fs::write(folder.path().join("space.pcs"), "x integer [0, 999999] [90]").unwrap();
    std::fs::write(folder.path().join("solve.sh"), SOLVER.replace("0.01", "0.1")).unwrap();
    let search = |time| call(&folder, &format!("configure best {PROGRAM} --hold-out 0 --time {time} -o out"));
    kill_after(&mut search(1000), &folder, 15, Signal::SIGKILL);
    assert_eq!(search(1).json()["new_runs"], 0);
}

fn a_changed_program_is_run_again() {
    let folder = workshop();
    let arguments = format!("configure best {PROGRAM} --trials 2 -o out");
    let before = call(&folder, &arguments).json();
    std::fs::write(folder.path().join("solve.sh"), "echo cost 7").unwrap();
    let after = call(&folder, &arguments).json();
    assert!(before["held_out"][0]["score"] != 7.0 && after["held_out"][0]["score"] == 7.0);
}

fn a_suspension_stores_no_false_time() {
    let folder = workshop();
    std::fs::write(folder.path().join("solve.sh"), r#"echo "$*" >> calls; sleep 0.2"#).unwrap();
    let arguments =
        "configure best space.pcs in --trials 1 --wall-clock --cutoff 3 --threads 1 -o out -- sh solve.sh";
    // In an orphaned group of processes, which ours may be, Ctrl-Z stops nothing.
    let mut child = started(call(&folder, arguments).process_group(0), &folder, 1);
    for signal in [Signal::SIGTSTP, Signal::SIGSTOP] {
        let goal = calls(&folder).len() + 1;
        wait_until(&mut child, || calls(&folder).len() >= goal);
        send(&child, signal);
        std::thread::sleep(Duration::from_secs_f64(3.2));
        send(&child, Signal::SIGCONT);
    }
    assert!(child.wait().unwrap().success());
    let lines = journal(&folder);
    assert!(lines.len() >= 8);
    for line in lines {
        assert!(line["run"]["status"] == "ok" && line["run"]["wall"].as_f64().unwrap() < 3.0, "{line}");
        assert!(line["allowed"]["memory"].is_u64(), "memory is limited by default: {line}");
    }
}

fn journal(folder: &TempDir) -> Vec<Value> {
    let files = std::fs::read_dir(folder.path().join("out.journal")).unwrap();
    let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn a_failed_write_loses_no_result() {
    let folder = workshop();
    std::fs::create_dir(folder.path().join("gone")).unwrap();
    std::fs::write(folder.path().join("solve.sh"), format!("rm -rf gone; {SOLVER}")).unwrap();
    let printed = call(&folder, &format!("configure best {PROGRAM} --trials 5 -o gone/out")).exits_with(1);
    let found: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(found["held_out"][1]["solved"], 3);
    assert!(found["write_error"].as_str().unwrap().contains("gone/out"));
}
