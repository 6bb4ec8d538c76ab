//! Reports, opened in a browser and exported.

use serde_json::{Value, json};

use super::{Tables, fixture};
use crate::support::{Expect, Need, Trial, shared, tests};

const CHROMIUM: Need = Need::Program("chromium");
const SOLVER_PLOTS: [&str; 8] = [
    "cactus",
    "ecdf",
    "statuses",
    "scatter-complement",
    "scatter-pair",
    "correlation",
    "shapley",
    "marginal",
];

pub fn tests() -> Vec<Trial> {
    tests![
        names_stay_text_in_the_page: [CHROMIUM],
        names_stay_text_in_exports,
        names_stay_text_in_a_typeset_table: [Need::Program("pdflatex")],
        runs_alone_give_the_solver_analysis: [CHROMIUM],
        real_scenarios_are_drawn_and_compared: [CHROMIUM, Need::Shared],
        the_page_does_not_depend_on_the_threads,
    ]
}

/// Opens `report.html`, checks that it is sound, and gives the probe's findings.
fn open(tables: &Tables) -> Value {
    let probe = std::fs::read_to_string(fixture("probe.js")).unwrap();
    let page = tables.path("probed.html");
    std::fs::write(&page, format!("{}<script>{probe}</script>", tables.read("report.html"))).unwrap();
    let output = std::process::Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr", "--dump-dom"])
        .args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .arg(format!("--user-data-dir={}", tables.path("profile").display()))
        .arg(&page)
        .output()
        .unwrap();
    // A request that the page's policy blocks shows in the console, as does any error.
    let log = String::from_utf8_lossy(&output.stderr);
    let [message] = log.lines().filter(|line| line.contains(":CONSOLE")).collect::<Vec<_>>()[..] else {
        panic!("{log}")
    };
    let findings =
        message.split_once("FINDINGS ").and_then(|(_, rest)| rest.rsplit_once(" END")).expect(message);
    let findings: Value = serde_json::from_str(findings.0).unwrap();
    let faults = ["blank", "requests", "foreign", "works"].map(|key| findings[key].clone());
    assert_eq!(faults, [json!([]), json!(0), json!(0), json!(true)]);
    findings
}

fn has(findings: &Value, key: &str, name: &str) -> bool {
    findings[key].as_array().unwrap().contains(&name.into())
}

fn names_stay_text_in_the_page() {
    let tables = Tables::new();
    assert!(tables.run("report TABLES -o report.html").succeeds().starts_with("Selection pays here"));
    let findings = open(&tables);
    assert!(has(&findings, "solvers", "<script>alert(1)</script>") && has(&findings, "solvers", "=1+1"));
    let more = ["gap-closed", "scatter-single-best", "importance", "instance-map"];
    assert!(SOLVER_PLOTS.iter().chain(&more).all(|plot| has(&findings, "drawn", plot)), "{findings}");
}

fn names_stay_text_in_exports() {
    let tables = Tables::new();
    tables.run("report TABLES --selectors knn --export out").succeeds();
    assert!(tables.read("out/solvers.csv").contains("\n\"'=1+1\","));
    assert!(tables.read("out/solvers.md").contains(r"| \<script\>alert(1)\</script\> |"));
    assert!(tables.read("out/solvers.tex").contains(r"50\%\_\textbackslash{}x &"));
    assert!(!tables.read("out/shapley.svg").contains("<script"));
}

fn names_stay_text_in_a_typeset_table() {
    let tables = Tables::new();
    tables.run("report TABLES --export .").succeeds();
    let files = ["selectors", "solvers", "portfolios", "all-features", "feature-steps"];
    let inputs = files.map(|name| format!("\\input{{./{name}.tex}}\\par")).concat();
    // In place of booktabs, which a small installation lacks.
    let rules = r"\let\toprule\hline\let\midrule\hline\let\bottomrule\hline";
    let paper = format!("\\documentclass{{article}}{rules}\\begin{{document}}{inputs}\\end{{document}}");
    std::fs::write(tables.path("paper.tex"), paper).unwrap();
    let mut latex = std::process::Command::new("pdflatex");
    latex
        .current_dir(tables.path(""))
        .args(["-interaction=nonstopmode", "-halt-on-error", "paper.tex"])
        .succeeds();
}

fn runs_alone_give_the_solver_analysis() {
    let tables = Tables::new();
    assert!(
        tables
            .run("report --performance runs.csv --cutoff 100")
            .succeeds()
            .starts_with("Selection could at best")
    );
    assert_eq!(open(&tables)["drawn"], json!(SOLVER_PLOTS));
}

fn real_scenarios_are_drawn_and_compared() {
    let tables = Tables::new();
    let scenarios =
        ["CSP-2010", "SAT20-MAIN", "OPENML-WEKA-2017"].map(|name| shared().join("aslib").join(name));
    tables.run("report --selectors knn,isac").args(scenarios).succeeds();
    let findings = open(&tables);
    for plot in [
        "critical-difference",
        "2-SAT20-MAIN-portfolio-sizes",
        "2-SAT20-MAIN-solver-maps",
        "3-OPENML-WEKA-2017-cactus",
    ] {
        assert!(has(&findings, "drawn", plot), "{findings}");
    }
}

fn the_page_does_not_depend_on_the_threads() {
    let tables = Tables::new();
    tables.run("report TABLES -o one.html --threads 1").succeeds();
    tables.run("report TABLES -o three.html --threads 3").succeeds();
    assert!(tables.read("one.html") == tables.read("three.html"));
}
