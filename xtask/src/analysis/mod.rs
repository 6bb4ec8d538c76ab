//! Tasks on tables, reports and packages.

mod bare;
mod install;
mod overhead;
pub mod python;

pub use python::test as test_python;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the Python package, and run its tests, ruff and mypy
    TestPython,
    /// Install the last commit in each of four ways outside the checkout, and run the main job
    InstallCheck,
    /// Check that without default features the library needs no C compiler and nothing of Unix
    BareCheck,
    /// Time a report against the evaluations in it
    BenchReport(overhead::Options),
    /// Time an evaluation through Python against the binary
    BenchPython(overhead::Options),
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::TestPython => test_python(),
            Self::InstallCheck => install::check(),
            Self::BareCheck => bare::check(),
            Self::BenchReport(options) => overhead::report(&options),
            Self::BenchPython(options) => overhead::python(&options),
        }
    }
}
