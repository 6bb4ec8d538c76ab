//! Tests of tuning and configuration.

mod answers;
mod greedy;
mod program;
mod resume;
mod tune;

use std::path::Path;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::support::{Trial, solvefolio};

pub fn tests() -> Vec<Trial> {
    [answers::tests(), greedy::tests(), program::tests(), resume::tests(), tune::tests()]
        .into_iter()
        .flatten()
        .collect()
}

/// A folder with these files in it.
fn folder_with(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// The binary in `folder`, with arguments that blanks separate.
fn call(folder: &TempDir, arguments: &str) -> Command {
    let mut command = solvefolio();
    command
        .current_dir(folder)
        .env("SOLVEFOLIO_CACHE", folder.path().join("cache"))
        .args(arguments.split_whitespace());
    command
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Returns once `condition` holds, which must be before `child` ends.
fn wait_until(child: &mut Child, condition: impl Fn() -> bool) {
    while !condition() {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// Sends Ctrl-C once `file` exists, and gives the JSON that the command then prints.
fn interrupted_after(command: &mut Command, file: &Path) -> serde_json::Value {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(&mut child, || file.exists());
    send(&child, Signal::SIGINT);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    serde_json::from_slice(&output.stdout).unwrap()
}
