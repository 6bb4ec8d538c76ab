//! Input past the limits under a cap on memory, and writing that fails halfway.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use itertools::Itertools;
use nix::sys::signal::Signal;

use crate::selection::fixture::Toy;
use crate::support::{Expect, Need, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        scenarios_past_the_limits_are_refused_in_little_memory,
        other_files_past_the_limits_are_refused_in_little_memory,
        compression_bombs_are_refused_in_little_memory: [Need::Program("gzip"), Need::Program("xz")],
        a_full_disk_or_a_kill_leaves_the_earlier_file_whole,
        a_collection_that_cannot_be_written_leaves_the_earlier_scenario,
        a_closed_pipe_is_no_failure_and_a_full_device_is_one,
        a_model_cannot_name_a_command,
    ]
}

/// The binary with these arguments, after the shell has run `preamble`.
fn after(preamble: &str, toy: &Toy, arguments: &str) -> Command {
    let (plain, mut shell) = (toy.run(arguments), Command::new("bash"));
    shell.args(["-c", &format!("{preamble}; exec \"$@\" --threads 2"), "-"]);
    shell.arg(plain.get_program()).args(plain.get_args()).current_dir(toy.path(""));
    shell
}

fn is_refused(toy: &Toy, arguments: &str, cause: &str) {
    let message = after("ulimit -v 1000000", toy, arguments).fails();
    assert!(message.contains(cause) && message.len() < 10_000, "{arguments}: {message:.500}");
}

fn scenarios_past_the_limits_are_refused_in_little_memory() {
    let aliases =
        (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    let long = "9".repeat(5_000_000);
    for (file, addition, cause) in [
        ("description.txt", format!("a0: &a0 [x]\n{}", aliases.format("")), "aliases"),
        ("description.txt", format!("a: &a x{long}\nb: [{}]\n", "*a,".repeat(999)), "aliases"),
        ("description.txt", format!("a:\n{}x\n", "- ".repeat(100_000)), "nesting"),
        ("feature_values.arff", ",".repeat(50_000_000), "limit of 2000000 values"),
        ("feature_values.arff", format!("i0,2,{long}x,1\n"), "must be a number"),
    ] {
        let (toy, file) = (Toy::new(), format!("toy/{file}"));
        toy.write(&file, &(toy.read(&file) + &addition));
        is_refused(&toy, "evaluate toy", cause);
    }
    let toy = Toy::new();
    File::create(toy.path("toy/algorithm_runs.arff")).unwrap().set_len(5 << 30).unwrap();
    is_refused(&toy, "evaluate toy", "limit of 4096 MiB");
}

fn other_files_past_the_limits_are_refused_in_little_memory() {
    let table = "evaluate --cutoff 9 --performance input";
    let diagonal = |count| (0..count).map(|row| format!("i{row},a{row},1\n")).join("");
    let toy = Toy::new();
    for (arguments, content, cause) in [
        (table, format!("instance{}\nx\n", ",a".repeat(50_000_000)), "limit of 100000 columns"),
        (table, format!("instance,algorithm,time\n{}", diagonal(20_000)), "limit of 100000000 pairs"),
        (table, format!("instance,algorithm,time\n{}", diagonal(9000)), "fewer than one in 1000"),
        (
            "score toy --schedules input",
            format!("{{\"i1\": [{}1]}}", "1,".repeat(30_000_000)),
            "limit of 1 MiB",
        ),
        (
            "score toy --schedules input",
            format!("{{\"i1\": {}}}", "[".repeat(999) + &"]".repeat(999)),
            "recursion limit",
        ),
        (
            "configure best input toy -- true",
            format!("a {{x}} [x]\na | {}", "(".repeat(1_000_000)),
            "64 deep",
        ),
        ("configure mwis input", "p edge 9000000 0\n".into(), "past 1000000 vertices"),
        ("features input", "p cnf 2147483647 999999999\n1 0\n".into(), "cut short"),
    ] {
        toy.write("input", &content);
        is_refused(&toy, arguments, cause);
    }
}

fn compression_bombs_are_refused_in_little_memory() {
    let toy = Toy::new();
    for (program, unit) in [("gzip", "0\n"), ("xz", "0\n"), ("xz", "1 "), ("gzip", "c")] {
        let packed = |text: String| {
            toy.write("part", &text);
            Command::new(program).arg("-c").arg(toy.path("part")).output().unwrap().stdout
        };
        let mut bomb = File::create(toy.path("bomb")).unwrap();
        bomb.write_all(&packed("p cnf 1 999999999\n".into())).unwrap();
        bomb.write_all(&packed(unit.repeat(4_000_000)).repeat(1000)).unwrap();
        is_refused(&toy, "solve bomb", "500 times its size");
    }
}

fn a_full_disk_or_a_kill_leaves_the_earlier_file_whole() {
    let toy = Toy::new();
    toy.write("f.cnf", "p cnf 2 1\n1 2 0\n");
    for arguments in
        ["train toy -o", "evaluate toy --plans", "report toy -o", "online toy --plot", "features f.cnf -o"]
    {
        toy.write("earlier", "precious");
        let arguments = format!("{arguments} earlier");
        // Past this limit on a file's size, a write fails if the signal is ignored, and kills if it is not.
        assert!(
            after("trap '' XFSZ; ulimit -f 1", &toy, &arguments).fails().contains("earlier: File too large")
        );
        let status = after("ulimit -c 0 -f 1", &toy, &arguments).stdout(Stdio::null()).status().unwrap();
        assert_eq!(status.signal(), Some(Signal::SIGXFSZ as i32), "{arguments}");
        assert_eq!(toy.read("earlier"), "precious", "{arguments}");
    }
    after("trap '' XFSZ; ulimit -f 1", &toy, "convert toy -o tables").fails();
    assert!(!toy.path("tables").exists());
}

fn a_collection_that_cannot_be_written_leaves_the_earlier_scenario() {
    let (toy, arguments) =
        (Toy::new(), "collect any.toml toy/description.txt toy/feature_values.arff -o runs --cutoff 9");
    toy.write("any.toml", "domain = 'generic'\nsolvers.a = { command = ['true'] }\n");
    toy.run(arguments).succeeds();
    assert!(after("trap '' XFSZ; ulimit -f 1", &toy, arguments).fails().contains("File too large"));
    toy.run("check runs").succeeds();
}

fn a_closed_pipe_is_no_failure_and_a_full_device_is_one() {
    let toy = Toy::new();
    toy.run("train toy -o model").succeeds();
    toy.write("f.cnf", "p cnf 2 1\n1 2 0\n");
    for arguments in [
        "evaluate toy",
        "predict model toy",
        "predict model toy --json",
        "features f.cnf",
        "completions bash",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        toy.run(arguments).stdout(writer).succeeds();
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert!(toy.run(arguments).stdout(full).fails().contains("No space left"), "{arguments}");
    }
}

fn a_model_cannot_name_a_command() {
    let toy = Toy::new();
    toy.write("f.cnf", "p cnf 2 1\n1 2 0\n");
    toy.write("trap", "#!/bin/sh\ntouch sprung\n");
    fs::set_permissions(toy.path("trap"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    toy.write(
        "runs.csv",
        &format!("instance,./trap,trap,{},sh trap\nx,1,1,1,1\ny,2,2,2,2\n", toy.path("trap").display()),
    );
    toy.run("train --performance runs.csv --cutoff 9 --selector single-best -o model").succeeds();
    for arguments in ["solve f.cnf --model model", "run model f.cnf"] {
        assert!(after("PATH=$PWD:$PATH", &toy, arguments).fails().contains("none of the model's solvers"));
    }
    assert!(!toy.path("sprung").exists());
}
