//! Features of real formulas.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use itertools::Itertools;
use solvefolio_sat::Formula;

use super::rows;
use crate::support::{Expect, Need, Trial, shared, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        every_formula_gives_features_and_no_probe_answers_wrongly: [Need::Shared, Need::Program("cadical")],
        values_depend_on_neither_threads_nor_seed: [Need::Shared],
    ]
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).sorted()
}

fn every_formula_gives_features_and_no_probe_answers_wrongly() {
    let paths = entries(shared().join("cnf")).flat_map(entries).collect_vec();
    let json = solvefolio().args(["features", "--json"]).args(&paths).json();
    let instances = json["instances"].as_array().unwrap();
    let (copy, mut refuted) = (tempfile::NamedTempFile::new().unwrap(), 0);
    for (path, instance) in paths.iter().zip_eq(instances) {
        let values = instance["features"].as_object().unwrap();
        assert!(values["nclausesOrig"].as_f64().unwrap() > 0.0);
        let missing = values.iter().filter(|(_, value)| !value.is_number()).collect_vec();
        assert!(
            missing.is_empty() || instance["steps"]["base"]["status"] == "presolved",
            "{path:?}: {missing:?}"
        );
        // Models are checked as they are found; a refutation needs a second opinion.
        if instance["satisfiable"] == false {
            Formula::read(path).unwrap().write(&mut File::create(&copy).unwrap()).unwrap();
            Command::new("cadical").arg(copy.path()).exits_with(20);
            refuted += 1;
        }
    }
    assert!(refuted > 0);
}

fn values_depend_on_neither_threads_nor_seed() {
    let paths = entries(shared().join("cnf/random")).step_by(5).collect_vec();
    let table =
        |count| solvefolio().args(["features", "--threads", count, "--seed", count]).args(&paths).succeeds();
    let first = table("1");
    assert_eq!(rows(&first).len(), paths.len());
    assert_eq!(first, table("3"));
}
