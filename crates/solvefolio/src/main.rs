//! The `solvefolio` program.

fn main() -> std::process::ExitCode {
    solvefolio::cli::main(std::env::args_os())
}
