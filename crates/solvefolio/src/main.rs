//! The `solvefolio` program.

fn main() -> std::process::ExitCode {
    solvefolio_run::let_forks_overlap();
    solvefolio::cli::main(std::env::args_os())
}
