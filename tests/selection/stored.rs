//! Models that each version of the format wrote. Every later release must open them and plan alike.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::PathBuf;

use serde_json::Value;
use solvefolio::{Dataset, Model, Scoring};
use solvefolio_select::SELECTORS;

use super::fixture::Toy;
use crate::support::{Expect, Trial, root, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        every_selector_has_a_stored_model,
        models_of_version_1_plan_as_they_did,
        models_of_later_versions_open
    ]
}

fn models() -> Vec<PathBuf> {
    let entries = root().join("tests/selection/models-v1").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn every_selector_has_a_stored_model() {
    let mut stored = BTreeSet::new();
    // The tests of formulas check the plans of the image selector, which needs files to look at.
    for path in models().into_iter().chain([root().join("tests/formulas/image-1.model.xz")]) {
        let mut bytes = Vec::new();
        solvefolio_sat::open(&path).unwrap().read_to_end(&mut bytes).unwrap();
        stored.insert(Model::from_bytes(&bytes).unwrap().config.selector);
    }
    assert_eq!(stored, SELECTORS.iter().map(|selector| selector.about.name.to_string()).collect());
}

/// `plans-v1.json` holds what the release that wrote the models planned with them.
fn models_of_version_1_plan_as_they_did() {
    let toy = Toy::new();
    toy.write("new.csv", "instance,size,depth\nsmall,3,0\nlarge,35,1\nlow,35,0\ndeep,3,1\n");
    let recorded: Value = serde_json::from_str(include_str!("plans-v1.json")).unwrap();
    for model in models() {
        let name = model.file_stem().unwrap().to_str().unwrap();
        toy.run("predict --plans plans.csv").arg(&model).arg("new.csv").succeeds();
        assert_eq!(recorded[name], toy.read("plans.csv"), "{name}");
    }
}

/// Later versions hold all selectors but the default in the forms of version 1, so one model stands for all.
fn models_of_later_versions_open() {
    let data = Dataset::new(&solvefolio::load(Toy::new().path("toy")).unwrap().scenario, &Scoring::default())
        .unwrap();
    for (version, bytes) in
        [(2, &include_bytes!("default-2.model")[..]), (3, include_bytes!("default-3.model"))]
    {
        let model = Model::from_bytes(bytes).unwrap();
        assert_eq!(model.version, version);
        let plans = model.plan(&data.instances, &model.resources()).unwrap();
        assert!(plans.iter().enumerate().all(|(row, plan)| data.play(row, plan) == 60.0));
    }
}
