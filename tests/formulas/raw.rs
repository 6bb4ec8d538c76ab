//! Selection from raw files, from `features` to `predict`.

use std::fs;

use itertools::Itertools;

use super::rows;
use crate::support::{Expect, Trial, root, solvefolio, tests};

pub fn tests() -> Vec<Trial> {
    tests![bytes_and_images_tell_kinds_of_file_apart]
}

fn bytes_and_images_tell_kinds_of_file_apart() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| solvefolio().current_dir(&folder).args(arguments.split(' ')).succeeds();
    let (mut names, mut times) = (Vec::new(), String::from("instance,logic,table\n"));
    for (size, (kind, mark)) in (20..32).cartesian_product([("logic", "edge(a,b)."), ("table", " 7 12 0")]) {
        let name = format!("{size}.{kind}");
        fs::write(folder.path().join(&name), (0..size * size).map(|line| format!("{line}{mark}\n")).join(""))
            .unwrap();
        if size < 30 {
            times += &format!("{name},{}\n", if kind == "logic" { "1,50" } else { "50,1" });
        }
        names.push(name);
    }
    fs::write(folder.path().join("times.csv"), times).unwrap();
    let (known, new) = names.split_at(20);
    let picks_by_kind = |model: &str| {
        run(&format!("predict {model} new.csv --plans plans.csv"));
        let plans = rows(&fs::read_to_string(folder.path().join("plans.csv")).unwrap());
        let picks = plans.iter().filter(|step| step["action"] == "run").collect_vec();
        assert_eq!(picks.len(), new.len());
        assert!(picks.iter().all(|pick| pick["instance"].ends_with(&pick["name"])), "{model}: {picks:?}");
    };
    for (step, selector) in [("bytes", "regression"), ("image", "image")] {
        run(&format!("features --steps {step} -o known.csv {}", known.join(" ")));
        run(&format!("features --steps {step} -o new.csv {}", new.join(" ")));
        run(&format!(
            "train --performance times.csv --features known.csv --cutoff 100 --selector {selector} -o {step}"
        ));
        picks_by_kind(step);
    }

    // What version 1 of the model format wrote for the same files.
    let mut stored = solvefolio_sat::open(&root().join("tests/formulas/image-1.model.xz")).unwrap();
    std::io::copy(&mut stored, &mut fs::File::create(folder.path().join("stored")).unwrap()).unwrap();
    picks_by_kind("stored");
}
