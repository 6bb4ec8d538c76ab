//! The formulas and solvers of the live benchmark.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use solvefolio_run::{Portfolio, Solver};
use solvefolio_scenario::files::create_folder_atomically;

use crate::formulas::generators::{family, random_ksat, write_family};
use crate::support::shared;

/// Uniform random formulas: clause length, variables, clauses per variable, and how many.
const RANDOM: [(usize, usize, f64, usize); 6] = [
    // Above the threshold, where runtimes vary little. CaDiCaL needs one to three seconds.
    (3, 256, 4.5, 66),
    (4, 88, 10.3, 50),
    (5, 54, 22.5, 50),
    // Below it, and large.
    (3, 3000, 4.15, 10),
    (5, 250, 19.5, 10),
    (7, 70, 75.0, 10),
];

/// A family, its least and greatest hardness, and how many.
const STRUCTURED: [(&str, f64, f64, usize); 5] = [
    ("pigeonhole", 0.8, 0.87, 50),
    ("parity", 0.65, 0.8, 20),
    ("equivalence", 0.6, 0.8, 10),
    ("colouring", 0.6, 0.8, 10),
    ("factoring", 0.6, 0.8, 10),
];

/// Fills `folder` with a folder per family, and a link to the shared formulas.
pub fn write_formulas(folder: &Path) -> Result<()> {
    create_folder_atomically(folder, |folder| {
        for (k, variables, ratio, count) in RANDOM {
            let name = format!("random-{k}-{variables}");
            fs::create_dir(folder.join(&name))?;
            for seed in 0..count as u64 {
                let mut file = File::create(folder.join(format!("{name}/{name}-{seed:03}.cnf")))?;
                random_ksat(k, variables, (ratio * variables as f64) as usize, seed).write(&mut file)?;
            }
        }
        for (name, from, to, count) in STRUCTURED {
            write_family(folder, family(name)?, count, from..to, 2)?;
        }
        Ok(std::os::unix::fs::symlink(shared().join("cnf").canonicalize()?, folder.join("shared"))?)
    })
}

/// The solvers that can be measured in half an hour on one core.
///
/// probSAT ends itself after a second: on unsatisfiable formulas it would use more time than all the rest.
pub fn small_portfolio(folder: &Path) -> Result<Portfolio> {
    let brief = ["sh", "-c", r#"ulimit -t 1; exec solvefolio builtin probsat "$0""#].map(String::from);
    let solvers = [
        ("cadical".into(), Solver::preset("cadical")?),
        ("clasp".into(), Solver::preset("clasp")?),
        ("probsat-1s".into(), Solver::command(brief.into())),
    ];
    Ok(Portfolio { solvers: solvers.into(), folder: Some(folder.into()), ..Portfolio::default() })
}
