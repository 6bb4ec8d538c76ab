//! The options that limit a solver's runs.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use solvefolio_run::{Clock, usable_memory};

/// Seconds for a run that is learned from, if the user names none.
pub const DEFAULT_CUTOFF: f64 = 60.0;

#[derive(clap::Args)]
pub struct LimitOptions {
    /// The time that is limited and counted; CPU time changes little with other load on the machine
    #[arg(long, default_value = "wall", value_parser = clock())]
    pub clock: Clock,
    /// Memory for each run: MiB, or with a unit as in 8G [default: an equal share of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<u64>,
}

impl LimitOptions {
    /// The memory of each of `runs` runs at once. A tenth of the machine's is left to the system and to us.
    pub fn memory_for(&self, runs: usize) -> Option<u64> {
        self.memory.or_else(|| Some(usable_memory()? / 10 * 9 / runs as u64))
    }
}

fn clock() -> impl TypedValueParser<Value = Clock> {
    PossibleValuesParser::new(["wall", "cpu"])
        .map(|name| if name == "cpu" { Clock::Cpu } else { Clock::Wall })
}

/// Parses a time limit.
pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds.filter(|&seconds| seconds > 0.0 && seconds <= 1e9).ok_or("give a positive number of seconds")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &*text[number.len()..].to_uppercase() {
        "K" | "KB" | "KIB" => 1u64 << 10,
        "" | "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        "T" | "TB" | "TIB" => 1 << 40,
        _ => 0,
    };
    let bytes = number.trim().parse().map(|number: f64| (number * unit as f64) as u64);
    bytes.ok().filter(|&bytes| bytes >= 1 << 20).ok_or("give a size of at least 1M, such as 500M or 8G")
}
