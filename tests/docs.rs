//! The commands that the README and the manual show, run as a reader would: in an empty folder, top to bottom.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use crate::support::{Expect, Need, Trial, root, solvefolio, test};

pub fn tests() -> Vec<Trial> {
    let manual = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        manual.chain([root().join("README.md")]).filter(|page| page.extension().is_some_and(|e| e == "md"));
    pages.filter_map(trial).collect()
}

fn trial(page: PathBuf) -> Option<Trial> {
    let text = std::fs::read_to_string(&page).unwrap();
    let script = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).join("");
    let programs = ["cadical", "minisat"].into_iter().filter(|&program| script.contains(program));
    let needs = programs.map(Need::Program).collect_vec();
    (!script.is_empty()).then(|| {
        test(format!("docs::{}", page.file_stem().unwrap().display()), &needs, move || follow(&script))
    })
}

fn follow(script: &str) {
    let (folder, binary) = (tempfile::tempdir().unwrap(), solvefolio());
    let path = format!(
        "{}:{}",
        Path::new(binary.get_program()).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = Command::new("bash");
    shell.args(["-e", "-c", script]).current_dir(&folder).env("PATH", path);
    shell.env("SOLVEFOLIO_CACHE", folder.path().join(".cache")).succeeds();
}
