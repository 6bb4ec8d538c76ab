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
    ("adders", "cnf/beijing/3bit", 1),
    ("job-shop", "cnf/beijing/e", 2),
    ("blocks", "cnf/beijing/4", 1),
    ("blocks", "cnf/planning/bw", 1),
    ("logistics", "cnf/planning/logistics", 2),
    ("hanoi", "cnf/dimacs/hanoi", 1),
    ("bmc", "cnf/bmc/", 1),
    ("bmc", "cnf-hard/application/cmu-bmc", 1),
    ("bmc", "cnf/competition/hoons", 1),
    ("hashes", "cnf/competition/gus", 1),
    ("multipliers", "cnf/competition/eq", 1),
    ("faults", "cnf/dimacs/ssa", 4),
    ("faults", "cnf/dimacs/bf", 2),
    ("bits", "cnf-hard/application/32bits", 1),
    ("bits", "cnf-hard/application/44bits", 1),
    ("colouring", "cnf/colouring/", 9),
    ("colouring", "cnf/dimacs/g", 1),
    ("parity-learning", "cnf/dimacs/par16", 2),
    ("quasigroup", "cnf/quasigroup/", 2),
    ("threshold", "cnf/random/", 9),
    ("underconstrained", "cnf/dimacs/f", 1),
];

/// Calls of CNFgen. The first word names the family.
const TRAINING_CNFGEN: &[&str] = &[
    "bphp 9 8",
    "bphp 11 10",
    "bphp 13 12",
    "cpls 4 4 4",
    "cpls 8 8 8",
    "cpls 6 16 16",
    "domset 6 gnp 40 0.12",
    "domset 7 gnp 50 0.12",
    "domset 12 gnp 70 0.08",
    "domset 16 gnp 90 0.08",
    "iso gnp 30 0.5",
    "iso gnd 40 4",
    "kcolor 3 gnp 400 0.0116",
    "kcolor 4 gnp 150 0.056",
    "kcolor 5 gnp 100 0.135",
    "kcolor 5 gnp 300 0.042",
    "kcolor 9 gnp 60 0.45",
    "peb pyramid 30 -T xor 3",
    "peb pyramid 60 -T or 4",
    "peb pyramid 25 -T maj 5",
    "pitfall 20 4 20 4 6",
    "pitfall 35 4 30 5 8",
    "rphp 8 16 7",
    "rphp 9 20 8",
    "stone 18 pyramid 5",
    "stone 40 pyramid 8 --sparse 10",
    "vdw 97 3 10",
    "vdw 112 3 11",
    "vdw 130 3 12",
    "vdw 73 4 6",
    "vdw 175 5 5",
    "vdw 76 3 3 3 3",
];

/// The widths of multipliers that ABC generates, each against an optimised copy.
const MITERS: [usize; 4] = [5, 6, 7, 8];

/// Bounded model checks: a module of `designs.v`, its width in bits, and the steps.
const MODEL_CHECKS: &[(&str, usize, usize)] = &[
    ("queues", 2, 10),
    ("queues", 4, 12),
    ("queues", 32, 9),
    ("queues", 8, 14),
    ("serial", 5, 12),
    ("serial", 7, 10),
    ("serial", 16, 5),
    ("serial", 8, 12),
    ("window", 3, 12),
    ("window", 4, 8),
    ("window", 5, 8),
    ("window", 8, 6),
    ("preimage", 16, 14),
    ("preimage", 20, 16),
    ("preimage", 22, 18),
    ("preimage", 48, 9),
];

/// Uniform random formulas: clause length, variables, clauses per variable, and how many.
const TRAINING_RANDOM: &[(usize, usize, f64, u64)] = &[
    (3, 280, 4.26, 4),
    (3, 330, 4.26, 5),
    (3, 370, 4.26, 5),
    (3, 410, 4.26, 3),
    (3, 600, 4.2, 2),
    (3, 300, 5.0, 2),
    (3, 500, 5.5, 1),
    (3, 5000, 4.1, 2),
    (3, 40_000, 4.0, 1),
    (4, 100, 9.93, 3),
    (4, 130, 9.93, 4),
    (4, 2000, 9.0, 1),
    (5, 60, 21.1, 3),
    (5, 80, 21.1, 4),
    (5, 130, 20.0, 2),
    (6, 55, 43.4, 3),
    (7, 34, 87.8, 2),
    (7, 45, 87.8, 4),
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
    for family in FAMILIES {
        write_family(folder, family, 7, 0.15..1.2, 3)?;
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
    for &(design, width, steps) in MODEL_CHECKS {
        write_model_check(design, width, steps, &place(folder, design, &format!("{width}-{steps}"))?)?;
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
    let script = format!(
        "gen -m -N {width} c.blif; read c.blif; strash; write a.aig; dch; if -K 4; strash; dc2; write b.aig; \
         miter a.aig b.aig"
    );
    write_from_abc(tempfile::tempdir()?.path(), &script, path)
}

fn write_model_check(design: &str, width: usize, steps: usize, path: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("designs.v"), include_str!("designs.v"))?;
    let synthesis = format!(
        "read_verilog designs.v; chparam -set WIDTH {width} {design}; synth -flatten -noabc -top {design}; \
         dffunmap; setundef -zero -init; aigmap; write_aiger -zinit design.aig"
    );
    timed(Command::new("yosys").current_dir(&scratch).args(["-q", "-p", &synthesis]))?;
    write_from_abc(scratch.path(), &format!("read design.aig; frames -F {steps} -i; orpos"), path)
}

/// Writes the circuit that ABC's `script` leaves, as a formula that is satisfiable if its output can be true.
fn write_from_abc(scratch: &Path, script: &str, path: &Path) -> Result<()> {
    let script = format!("{script}; write_cnf circuit.cnf");
    timed(Command::new("berkeley-abc").current_dir(scratch).args(["-q", &script]))?;
    Ok(Formula::read(&scratch.join("circuit.cnf"))?.write(&mut File::create(path)?)?)
}
