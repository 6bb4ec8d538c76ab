//! The library without its default features.

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::support::{cargo, run, timed};

const BARE: [&str; 4] = ["--quiet", "--locked", "--package=solvefolio", "--no-default-features"];
/// Crates that compile C or C++, or that are only for Unix.
const UNWANTED: [&str; 5] = ["cc", "cmake", "cxx", "nix", "signal-hook"];

/// Checks that it compiles without a warning, a C compiler or a crate for Unix.
pub fn check() -> Result<()> {
    let (tree, _) = timed(cargo().arg("tree").args(BARE).args(["--edges=normal,build", "--prefix=none"]))?;
    let crates = tree.lines().map(|line| line.trim_end_matches(" (*)")).unique().collect_vec();
    let names = crates.iter().filter_map(|line| line.split(' ').next());
    let unwanted = names.filter(|name| UNWANTED.contains(name)).collect_vec();
    ensure!(unwanted.is_empty(), "without default features, the library still needs {}", unwanted.join(", "));
    run(cargo().arg("clippy").args(BARE).args(["--release", "--", "--deny=warnings"]))?;
    println!("Without default features, the library takes {} crates.", crates.len());
    Ok(())
}
