//! `run`, in domains other than SAT.

use super::fixture::{Folder, runs_in};
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        the_feature_command_decides_which_solver_runs,
        the_best_quality_of_all_cores_counts,
        built_in_steps_go_with_a_command
    ]
}

const SIZE: &str = r#"features.command = ["sh", "-c", 'echo size $(cat "$0")', "{instance}"]"#;

/// A model from instances that each hold one number from 1 to 20.
fn trained(head: &str, scripts: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    (1..=20).for_each(|size| _ = folder.write(&format!("in/{size}"), &format!("{size}\n")));
    folder.portfolio(&format!("domain = 'generic'\n{head}"), scripts).collect("").succeeds();
    folder.call("train out -o m --selector regression").succeeds();
    folder
}

fn the_feature_command_decides_which_solver_runs() {
    let scripts = [
        ("small", r#"[ $(cat "$1") -le 10 ] && echo plan small"#),
        ("large", r#"[ $(cat "$1") -gt 10 -a $(cat "$1") -lt 99 ] && echo plan large; true"#),
    ];
    let head = format!("success.pattern = '^plan'\n{SIZE}");
    let folder = trained(&head, &scripts);
    let run = |options: &str| folder.call(&format!("run m {options} --portfolio p.toml"));
    assert_eq!(run("in/2").succeeds(), "plan small\n");
    assert_eq!(runs_in(&run("in/2 --json").succeeds()), ["small:ok"]);
    assert_eq!(runs_in(&run("in/19 --json").succeeds()), ["large:ok"]);
    folder.write("huge", "100\n");
    assert_eq!(runs_in(&run("huge --json").exits_with(1)), ["large:other", "small:crash"]);
    assert!(folder.call("run m in/2").fails().contains("needs a feature command"));
    folder.portfolio(&format!("domain = 'generic'\n{}", head.replace("echo", "exec echo")), &scripts);
    assert!(run("in/2").fails().contains("trained on the features of"));
}

fn the_best_quality_of_all_cores_counts() {
    let head = r"success = { quality = 'value (\S+)', maximize = true }";
    let folder = trained(head, &[("steady", "echo value 30"), ("lucky", r#"echo value $(cat "$1")"#)]);
    folder.write("new", "50\n");
    let quality = |cores: usize| {
        folder.call(&format!("run m new --portfolio p.toml --json --cores {cores}")).json()["quality"].clone()
    };
    assert_eq!([quality(1), quality(2)], [30.0, 50.0]);
}

fn built_in_steps_go_with_a_command() {
    let scripts = [("short", r#"[ $(cat "$1") -lt 10 ]"#), ("long", r#"[ $(cat "$1") -ge 10 ]"#)];
    let folder = trained(&format!("features.steps = ['bytes']\n{SIZE}"), &scripts);
    assert_eq!(runs_in(&folder.call("run m in/19 --portfolio p.toml --json").succeeds()), ["long:ok"]);
}
