//! The commands that the README and the manual show, run as a reader would: in an empty folder, top to bottom.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use solvefolio::library::Library;

use crate::support::{Expect, Need, Trial, root, shared, solvefolio, test};

pub fn tests() -> Vec<Trial> {
    let manual = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        manual.chain([root().join("README.md")]).filter(|page| page.extension().is_some_and(|e| e == "md"));
    pages.filter_map(trial).collect()
}

fn trial(page: PathBuf) -> Option<Trial> {
    let text = std::fs::read_to_string(&page).unwrap();
    let script = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).join("");
    let programs =
        ["cadical", "cvc5", "minisat", "z3"].into_iter().filter(|&program| script.contains(program));
    let uses_aslib = Library::from_env().names.iter().any(|name| script.contains(name));
    let needs = programs.map(Need::Program).chain(uses_aslib.then_some(Need::Shared)).collect_vec();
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
    // A reader gets this file from its link, and ASlib by download.
    std::fs::copy(root().join("docs/minisat.toml"), folder.path().join("minisat.toml")).unwrap();
    let mut shell = Command::new("bash");
    shell
        .args(["-e", "-c", script])
        .current_dir(&folder)
        .env("PATH", path)
        .env("SOLVEFOLIO_ASLIB", shared().join("aslib"));
    shell.env("SOLVEFOLIO_CACHE", folder.path().join(".cache")).succeeds();
}
