//! The formulas that the built-in model is trained on, and those of other families that it is measured on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use solvefolio_sat::Formula;

use crate::formulas::generators::{FAMILIES, random_ksat, write_family};
use crate::support::{python_with, shared, timed};

/// A family of shared formulas: its name, what their paths begin with, and how many of them make one step.
type Shared = (&'static str, &'static str, usize);

const TRAINING_SHARED: &[Shared] = &[
    ("adders", "cnf/beijing/2bit", 2),
    ("blocks", "cnf/beijing/4", 1),
    ("blocks", "cnf/planning/bw", 1),
    ("hanoi", "cnf/dimacs/hanoi", 1),
    ("bmc", "cnf/bmc/", 1),
    ("bmc", "cnf-hard/application/cmu-bmc", 1),
    ("bmc", "cnf/competition/hoons", 1),
    ("faults", "cnf/dimacs/ssa", 4),
    ("bits", "cnf-hard/application/32bits", 1),
    ("colouring", "cnf/colouring/", 9),
    ("colouring", "cnf/dimacs/g1", 2),
    ("threshold", "cnf/random/", 9),
    ("underconstrained", "cnf/dimacs/f", 1),
];

/// Calls of CNFgen. The first word names the family.
const TRAINING_CNFGEN: &[&str] =
    &["domset 7 gnp 50 0.12", "domset 6 gnp 40 0.12", "cpls 4 4 4", "bphp 9 8", "bphp 11 10"];

/// The widths of multipliers that ABC generates, each against an optimised copy.
const MITERS: [usize; 3] = [5, 6, 7];

/// Uniform random formulas: clause length, variables, clauses per variable, and how many.
const TRAINING_RANDOM: &[(usize, usize, f64, u64)] = &[
    (3, 280, 4.26, 4),
    (3, 330, 4.26, 4),
    (3, 450, 4.2, 2),
    (3, 300, 5.0, 2),
    (3, 5000, 4.1, 1),
    (3, 40_000, 4.0, 1),
    (4, 100, 9.93, 3),
    (4, 2000, 9.0, 1),
    (5, 60, 21.1, 3),
    (5, 130, 20.0, 2),
    (7, 34, 87.8, 2),
    (7, 80, 75.0, 2),
];

const APPLICATIONS: &[Shared] = &[
    ("termination", "cnf-hard/application/AProVE09", 1),
    ("pipelines", "cnf-hard/application/manol", 1),
    ("queries", "cnf-hard/application/q_query", 1),
    ("associativity", "cnf-hard/application/assoc", 1),
    ("residues", "cnf-hard/application/quad_res", 1),
];

const CRAFTED: &[&str] = &[
    "tseitin 40 4",
    "tseitin 120 4",
    "randkxor 3 400 380",
    "subsetcard 30",
    "mchess 14 14",
    "ec gnd 51 6",
    "parity 17",
    "count 13 3",
    "op 40",
    "op 90 4",
    "ram 4 4 17",
    "ram 3 6 17",
    "kclique 11 gnp 80 0.5",
    "cliquecoloring 11 6 5",
    "ptn 6500",
    "subgraph -G gnp 30 0.3 -H gnp 12 0.5",
];

const RANDOM: Shared = ("uniform", "cnf-hard/random/", 1);

/// Writes the training formulas as `FAMILY/NAME.cnf`.
pub fn write_training(folder: &Path) -> Result<()> {
    for family in FAMILIES.iter().filter(|family| family.name != "quasigroup") {
        write_family(folder, family, 4, 0.2..0.85, 3)?;
    }
    for &(k, variables, ratio, count) in TRAINING_RANDOM {
        for seed in 0..count {
            let formula = random_ksat(k, variables, (ratio * variables as f64) as usize, seed);
            formula.write(&mut File::create(place(
                folder,
                &format!("random-{k}"),
                &format!("{variables}-{seed}"),
            )?)?)?;
        }
    }
    for width in MITERS {
        write_miter(width, &place(folder, "multipliers", &width.to_string())?)?;
    }
    write_shared(folder, TRAINING_SHARED)?;
    write_cnfgen(folder, TRAINING_CNFGEN)
}

/// The classes of the benchmark, each a folder that [`write_held_out`] fills.
pub const CLASSES: [&str; 3] = ["applications", "crafted", "random"];

/// Writes the benchmark's formulas as `CLASS/FAMILY/NAME.cnf`.
pub fn write_held_out(folder: &Path) -> Result<()> {
    let [applications, crafted, random] = CLASSES.map(|class| folder.join(class));
    write_shared(&applications, APPLICATIONS)?;
    write_cnfgen(&crafted, CRAFTED)?;
    write_shared(&random, &[RANDOM])
}

/// The formulas of all families in `folder`, in order.
pub fn formulas_in(folder: &Path) -> Result<Vec<PathBuf>> {
    entries(folder)?.iter().map(|family| entries(family)).flatten_ok().collect()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths: Vec<_> = folder.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
    Ok(paths.into_iter().sorted().collect())
}

fn place(folder: &Path, family: &str, name: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder.join(family))?;
    Ok(folder.join(format!("{family}/{name}.cnf")))
}

fn write_shared(folder: &Path, families: &[Shared]) -> Result<()> {
    for &(family, start, step) in families {
        let (parent, prefix) = start.rsplit_once('/').expect("a folder");
        let files = entries(&shared().join(parent))?;
        let named = files
            .iter()
            .filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".cnf.xz")?, path)));
        for (name, path) in named.filter(|(name, _)| name.starts_with(prefix)).step_by(step) {
            Formula::read(path)?.write(&mut File::create(place(folder, family, name)?)?)?;
        }
    }
    Ok(())
}

fn write_cnfgen(folder: &Path, calls: &[&str]) -> Result<()> {
    let cnfgen = python_with(&["cnfgen==0.9.6"])?.with_file_name("cnfgen");
    for call in calls {
        let words = call.split(' ').collect_vec();
        let (text, _) = timed(Command::new(&cnfgen).args(["--quiet", "--seed", "1"]).args(&words))?;
        fs::write(
            place(folder, words[0], &words.iter().map(|word| word.trim_start_matches('-')).join("-"))?,
            text,
        )?;
    }
    Ok(())
}

fn write_miter(width: usize, path: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let script = format!(
        "gen -m -N {width} c.blif; read c.blif; strash; write a.aig; dch; if -K 4; strash; dc2; write b.aig; \
         miter a.aig b.aig; write_cnf miter.cnf"
    );
    timed(Command::new("berkeley-abc").current_dir(&scratch).args(["-q", &script]))?;
    Ok(Formula::read(&scratch.path().join("miter.cnf"))?.write(&mut File::create(path)?)?)
}
