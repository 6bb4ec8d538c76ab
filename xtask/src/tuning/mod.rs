//! Tasks on tuning and configuration.

#[derive(clap::Subcommand)]
pub enum Task {}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {}
    }
}
