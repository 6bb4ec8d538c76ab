//! Standing in for the program `solvefolio`, whose child processes run the built-in solvers and Slurm tasks.

use std::ffi::OsString;

use crate::jobs::limits::{Host, set_host};

/// Lets your program run the built-in solvers and Slurm tasks, as child processes of itself. Call it first in `main`.
///
/// In such a child it does the work and exits. Without it, they need a `solvefolio` on the PATH.
pub fn act_as_host() {
    const MARKER: &str = "--as-solvefolio";
    let is_child = std::env::args_os().nth(1).is_some_and(|first| first == MARKER);
    if let Ok(program) = std::env::current_exe() {
        set_host(Host { program, arguments: vec![MARKER.into()] });
    }
    if is_child {
        exit_as_program(std::env::args_os().skip(2));
    }
}

/// Does what `solvefolio` does with these `arguments`, and ends the process with its exit code.
pub fn exit_as_program(arguments: impl IntoIterator<Item = OsString>) -> ! {
    let code = crate::cli::main(["solvefolio".into()].into_iter().chain(arguments));
    // An `ExitCode` does not tell its number.
    let number = (0..=u8::MAX).find(|&number| code == number.into());
    std::process::exit(number.map_or(1, i32::from))
}
