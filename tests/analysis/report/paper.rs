//! Reports on paper: printed from the browser, and as tables in LaTeX.

use std::process::Command;

use super::super::Tables;
use super::CHROMIUM;
use super::browser::chromium;
use crate::support::{Expect, Need, Trial, shared, tests};

const LATEX: Need = Need::Program("pdflatex");
const PDF_TO_TEXT: Need = Need::Program("pdftotext");

pub fn tests() -> Vec<Trial> {
    tests![
        a_printed_table_has_its_heading_on_every_page: [CHROMIUM, PDF_TO_TEXT],
        names_stay_text_when_typeset: [LATEX, PDF_TO_TEXT],
        every_table_of_a_large_scenario_fits_the_page: [LATEX, Need::Shared],
    ]
}

fn text_of(tables: &Tables, pdf: &str) -> String {
    Command::new("pdftotext").arg("-layout").arg(tables.path(pdf)).arg("-").succeeds()
}

/// Typesets all exported tables into `paper.pdf`, at each size of type, with nothing beyond the margins.
fn typeset(tables: &Tables) -> usize {
    let files = std::fs::read_dir(tables.path("out")).unwrap().map(|file| file.unwrap().file_name());
    let files: Vec<_> =
        files.filter_map(|name| name.into_string().ok()).filter(|name| name.ends_with(".tex")).collect();
    let inputs: String = files.iter().map(|name| format!("\\input{{out/{name}}}\n")).collect();
    for size in [12, 11, 10] {
        let preamble = format!("\\documentclass[{size}pt]{{article}}\\usepackage{{booktabs}}");
        std::fs::write(
            tables.path("paper.tex"),
            format!("{preamble}\\begin{{document}}\n{inputs}\\end{{document}}"),
        )
        .unwrap();
        let mut latex = Command::new("pdflatex");
        let log =
            latex.current_dir(tables.path("")).args(["-interaction=nonstopmode", "paper.tex"]).succeeds();
        assert!(!log.contains("Overfull"), "{log}");
    }
    files.len()
}

/// Whether `line` is a name and five figures, as in the table of solvers.
fn is_solver_row(line: &str) -> bool {
    let figures = line.split_whitespace().filter(|word| word.parse::<f64>().is_ok());
    line.trim_start().starts_with("solver") && figures.count() == 5
}

fn a_printed_table_has_its_heading_on_every_page() {
    let tables = Tables::new();
    let names: Vec<_> = (0..150).map(|solver| format!("solver{solver}")).collect();
    tables.write("many.csv", &format!("instance,{}", names.join(",")), |row| {
        (0..150).map(|solver| (1 + (row * 31 + solver * 17) % 90).to_string()).collect::<Vec<_>>().join(",")
    });
    tables.run("report --performance many.csv --cutoff 90").succeeds();
    let mut print = chromium(&tables.path(""));
    print
        .arg(format!("--print-to-pdf={}", tables.path("report.pdf").display()))
        .arg(tables.path("report.html"));
    print.succeeds();

    let text = text_of(&tables, "report.pdf");

    let pages: Vec<_> = text.split('\u{c}').filter(|page| page.lines().any(is_solver_row)).collect();
    assert!(pages.len() > 1 && pages.iter().all(|page| page.contains("Shapley value")), "{text}");
    assert_eq!(pages.iter().flat_map(|page| page.lines()).filter(|line| is_solver_row(line)).count(), 150);
    assert!(!text.contains("Save as"));
}

fn names_stay_text_when_typeset() {
    let tables = Tables::new();
    let long = "W".repeat(90);
    let header = format!("instance,a--b,\\input{{x}}$&#,[1]*!`,Grün求解,{long}");
    tables
        .write("runs.csv", &header, |row| if row < 20 { "1,50,60,70,80" } else { "100,20,60,70,80" }.into());
    tables.run("report TABLES --selectors knn --export out").succeeds();
    typeset(&tables);
    let text = text_of(&tables, "paper.pdf");
    assert!(["a--b", "\\input{x}$&#", "[1]*!", "[U+6C42]"].iter().all(|name| text.contains(name)), "{text}");
}

fn every_table_of_a_large_scenario_fits_the_page() {
    let tables = Tables::new();
    tables
        .run("report --selectors knn,isac --seeds 2 --export out")
        .arg(shared().join("aslib/SAT20-MAIN"))
        .succeeds();
    assert!(typeset(&tables) >= 6);
}
