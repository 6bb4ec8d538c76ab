//! Running the checks of the `fuzz` crate under libFuzzer.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use solvefolio_fuzz::{TARGETS, Target};
use solvefolio_scenario::names;

use crate::support::{cargo, print_header, print_row, root, run};

#[derive(clap::Args)]
pub struct Fuzz {
    /// The readers [default: all]
    targets: Vec<String>,
    /// How long each is fuzzed
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        let named = |name: &String| names::position("target", name, TARGETS.iter().map(|target| target.name));
        let chosen: Vec<_> = self.targets.iter().map(named).collect::<Result<_, _>>()?;
        let chosen = if chosen.is_empty() { (0..TARGETS.len()).collect() } else { chosen };
        let build = ["build", "--quiet", "--release", "--workspace", "--bin", "fuzz"];
        run(cargo().args(build).env("RUSTC_WORKSPACE_WRAPPER", root().join("fuzz/instrument")))?;
        // Another build would put a binary without coverage in its place.
        let scratch = tempfile::tempdir()?;
        let binary = scratch.path().join("fuzz");
        fs::copy(root().join("target/release/fuzz"), &binary)?;

        print_header(&["Reader", "Seconds", "Inputs", "Edges covered", "Result"]);
        let fuzz = |&index: &usize| self.fuzz(&binary, &TARGETS[index]);
        let passed: Vec<_> = chosen.par_iter().with_max_len(1).map(fuzz).collect::<Result<_>>()?;
        ensure!(
            !passed.contains(&false),
            "a reader failed; once it is mended, keep its input in fuzz/regressions"
        );
        Ok(())
    }

    /// The corpus, the log and any failing input stay in `target/fuzz`.
    fn fuzz(&self, binary: &Path, target: &Target) -> Result<bool> {
        let folder = root().join("target/fuzz").join(target.name);
        fs::create_dir_all(folder.join("corpus"))?;
        for seed in target.seeds().into_iter().chain(target.regressions()) {
            fs::copy(&seed, folder.join("corpus").join(seed.file_name().context("a seed has a name")?))?;
        }
        let limits = ["-rss_limit_mb=1024", "-timeout=10", "-max_len=8192", "-print_final_stats=1"];
        // libFuzzer can deadlock while it reports a slow input.
        let mut command = Command::new("timeout");
        command.args(["--signal=KILL", &(self.seconds + 60).to_string()]).arg(binary);
        command.arg("corpus").args(limits).arg(format!("-max_total_time={}", self.seconds));
        let output = command.current_dir(&folder).env("FUZZ_TARGET", target.name).output()?;
        fs::write(folder.join("log"), &output.stderr)?;

        let log = String::from_utf8_lossy(&output.stderr);
        let last = |label: &str| {
            log.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next()).unwrap_or("")
        };
        let result = if output.status.success() {
            "passed".into()
        } else {
            format!("see {}", folder.join("log").display())
        };
        print_row(&[target.name, last("runs in"), last("number_of_executed_units:"), last("cov:"), &result]);
        Ok(output.status.success())
    }
}
