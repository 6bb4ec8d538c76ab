//! Models that version 1 of the format wrote. Every later release must open them and plan alike.

use super::fixture::Toy;
use crate::support::{Expect, Trial, root, tests};

pub fn tests() -> Vec<Trial> {
    tests![models_of_version_1_still_plan]
}

fn models_of_version_1_still_plan() {
    let toy = Toy::new();
    toy.write("new.csv", "instance,size,depth\nsmall,3,0\nlarge,35,1\n");
    let models: Vec<_> = root()
        .join("tests/selection/models-v1")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(models.len() >= 20);
    for model in models {
        let predictions = toy.run("predict --json").arg(&model).arg("new.csv").json();
        let featureless = ["single-best", "schedule"].iter().any(|name| model.file_stem().unwrap() == *name);
        let expected = ["left", if featureless { "left" } else { "right, #2" }];
        assert_eq!(
            [&predictions[0]["algorithm"], &predictions[1]["algorithm"]],
            expected,
            "{}",
            model.display()
        );
    }
}
