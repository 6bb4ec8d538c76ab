//! Tasks on tuning and configuration.

mod configure;
mod guarantees;
mod tune;

#[derive(clap::Subcommand)]
#[allow(clippy::enum_variant_names, reason = "the variants name the tasks")]
pub enum Task {
    /// Exact minimisation against a grid, and the regret of the online learners
    BenchGuarantees(guarantees::Arguments),
    /// Configuring MiniSat: the searches against each other, or one configuration against one per instance
    BenchConfigure(configure::Arguments),
    /// Tuning under outer cross-validation, against the default selector and random search
    BenchTune(tune::Arguments),
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::BenchGuarantees(arguments) => arguments.run(),
            Self::BenchConfigure(arguments) => arguments.run(),
            Self::BenchTune(arguments) => arguments.run(),
        }
    }
}
