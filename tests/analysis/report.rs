//! Reports, used in a browser as a reader would, and exported.

mod browser;
mod paper;

use std::path::Path;

use serde_json::json;

use self::browser::Browser;
use super::Tables;
use crate::support::{Expect, Need, Trial, shared, tests};

const CHROMIUM: Need = Need::Program("chromium");
const DESK: u32 = 1200;
const PHONE: u32 = 390;
const SCRIPT: &str = "<script>alert(1)</script>";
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
/// The first cell of each row of the table of instances.
const INSTANCES: &str = "#instances .instance button";

pub fn tests() -> Vec<Trial> {
    let own = tests![
        names_stay_text_in_the_page: [CHROMIUM],
        names_stay_text_in_exports,
        an_instance_is_found_by_its_name: [CHROMIUM],
        a_dot_leads_to_its_instances_and_back_returns: [CHROMIUM],
        the_page_draws_the_dots_that_are_exported: [CHROMIUM],
        repeated_missing_and_capped_runs_show_as_what_they_are: [CHROMIUM],
        a_table_is_saved_as_it_is_sorted: [CHROMIUM],
        the_pair_agrees_with_its_menus_after_back: [CHROMIUM],
        a_phone_gets_readable_plots_and_the_dark_gets_dark_ones: [CHROMIUM],
        runs_alone_give_the_solver_analysis: [CHROMIUM],
        real_scenarios_are_drawn_and_compared: [CHROMIUM, Need::Shared],
        the_answer_tells_what_changes_its_claim,
        the_page_does_not_depend_on_the_threads,
    ];
    own.into_iter().chain(paper::tests()).collect()
}

/// The usual tables, with a run for every pair.
fn complete_tables() -> Tables {
    let tables = Tables::new();
    let header = format!("instance,=1+1,{SCRIPT},50%_\\x");
    tables.write("runs.csv", &header, |row| if row < 20 { "1,50,100" } else { "100,20,99" }.into());
    tables
}

/// Reports on those tables with one quick selector, exports to `out`, and opens the page.
fn reported(width: u32) -> (Tables, Browser) {
    let tables = complete_tables();
    tables.run("report TABLES --selectors regression --seeds 1 --export out").succeeds();
    let browser = Browser::open(&tables.path("report.html"), width);
    (tables, browser)
}

/// The anchors of the plots, each of which must show text and shapes.
fn plots(browser: &mut Browser) -> Vec<String> {
    let blank = browser.eval(
        "$$('figure.plot').filter(figure => {
            const svg = [...figure.querySelectorAll('svg')].find(svg => svg.getBoundingClientRect().height > 40);
            const shapes = [...svg.querySelectorAll('path, rect')].filter(shape => shape.getBBox().width > 0);
            return svg.querySelector('text').getBBox().width === 0 || shapes.length < 2
                || svg.querySelector('[data-cloud]:not([d^=M])');
        }).map(figure => figure.id)",
    );
    assert_eq!(blank, json!([]));
    serde_json::from_value(browser.eval("$$('figure.plot').map(figure => figure.id)")).unwrap()
}

fn names_stay_text_in_the_page() {
    let (_tables, mut browser) = reported(DESK);
    browser.click(INSTANCES);
    assert_eq!(browser.texts("#solvers td:first-child"), [SCRIPT, "50%_\\x", "=1+1"]);
    assert_eq!(browser.eval("[$$('i, img').length, $$('script').length]"), json!([0, 2]));
    assert_eq!(browser.eval("performance.getEntriesByType('resource').length"), 0);
    let drawn = plots(&mut browser);
    let more = ["scatter-single-best", "importance", "instance-map"];
    assert!(SOLVER_PLOTS.iter().chain(&more).all(|&plot| drawn.contains(&plot.into())), "{drawn:?}");
}

fn names_stay_text_in_exports() {
    let tables = complete_tables();
    tables.run("report TABLES --selectors knn --export out").succeeds();
    assert!(tables.read("out/solvers.csv").contains("\n\"'=1+1\","));
    assert!(tables.read("out/instances.csv").contains(",\"'=1+1\","));
    assert!(tables.read("out/solvers.md").contains(r"| \<script\>alert(1)\</script\> |"));
    assert!(tables.read("out/solvers.tex").contains(r"50\%\_\textbackslash{}x &"));
    assert!(!tables.read("out/shapley.svg").contains("<script"));
}

fn an_instance_is_found_by_its_name() {
    let (_tables, mut browser) = reported(DESK);
    assert!(!browser.texts(INSTANCES).contains(&"<i>57".into()));
    browser.type_into("#instances input", "<I>57");
    assert_eq!(browser.texts(INSTANCES), ["<i>57"]);
    assert_eq!(browser.texts("#instances .runs span"), [SCRIPT, "20", "50%_\\x", "99", "=1+1", "timeout"]);
    assert_eq!(browser.texts("#instances .plan .solves b"), [SCRIPT]);
}

/// Clicks the first dot of a figure.
fn click_dot(browser: &mut Browser, figure: &str) {
    browser.eval(&format!("$('#{figure}').scrollIntoView({{ block: 'center' }})"));
    browser.click_at(&format!(
        "$$('#{figure} [data-cloud]').filter(dots => dots.checkVisibility())
            .map(dots => dots.getPointAtLength(0).matrixTransform(dots.getScreenCTM()))[0]"
    ));
    browser.wait_for("location.hash.startsWith('#instance-') && !$('#instances output + button').hidden");
}

fn a_dot_leads_to_its_instances_and_back_returns() {
    let (_tables, mut browser) = reported(DESK);
    // The first twenty instances have the same runs, and so share a dot.
    click_dot(&mut browser, "scatter-complement");
    let mut found = browser.texts(INSTANCES);
    found.sort_by_key(|name| name[3..].parse::<usize>().unwrap());
    assert_eq!(found, Vec::from_iter((0..20).map(|row| format!("<i>{row}"))));
    assert_eq!(browser.eval("$('#instances').getBoundingClientRect().top < innerHeight / 2"), true);

    browser.eval("history.back()");
    browser.wait_for("$('#instances output').value.endsWith('of 60 rows')");
    browser.wait_for("Math.abs($('#scatter-complement').getBoundingClientRect().top) < innerHeight");

    // On the map, only instances with the same features do.
    click_dot(&mut browser, "instance-map");
    let found = browser.texts(INSTANCES).into_iter().map(|name| name[3..].parse::<usize>().unwrap());
    let mut features: Vec<_> = found.map(|row| (row / 20, row % 7)).collect();
    features.dedup();
    assert_eq!(features.len(), 1);
}

/// The outline of each path of an SVG file.
fn outlines(svg: &str) -> Vec<&str> {
    svg.split(" d=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

fn the_page_draws_the_dots_that_are_exported() {
    let (tables, mut browser) = reported(DESK);
    for figure in ["scatter-single-best", "scatter-complement", "scatter-pair", "instance-map"] {
        let saved = browser.save(figure, "svg");
        assert_eq!(outlines(&saved), outlines(&tables.read(&format!("out/{figure}.svg"))), "{figure}");
    }
}

fn repeated_missing_and_capped_runs_show_as_what_they_are() {
    let tables = complete_tables();
    let runs = "instance,algorithm,repetition,runtime,status
        x,a,1,10,ok\nx,a,2,3,memout\nx,b,1,40,capped\nx,c,1,2,ok\nx,c,2,5,ok
        y,a,1,7,ok\ny,b,1,30,ok\ny,c,1,100,timeout\ny,d,1,1,crash\nz,a,1,8,ok\nz,c,1,9,ok\n";
    std::fs::write(tables.path("messy.csv"), runs.replace(' ', "")).unwrap();
    tables.run("report --performance messy.csv --cutoff 100 --export out").succeeds();
    let mut browser = Browser::open(&tables.path("report.html"), DESK);
    browser.click(INSTANCES);
    let shown = ["c3.52, 5", "asolved in 50%10, out of memory", "bcapped at 40.0", "dnot run"];
    assert_eq!(browser.texts("#instances .runs li"), shown);
    for figure in ["scatter-complement", "scatter-pair"] {
        assert_eq!(
            outlines(&browser.save(figure, "svg")),
            outlines(&tables.read(&format!("out/{figure}.svg")))
        );
    }
}

fn a_table_is_saved_as_it_is_sorted() {
    let (tables, mut browser) = reported(DESK);
    for extension in ["csv", "md", "tex"] {
        assert_eq!(browser.save("solvers", extension), tables.read(&format!("out/solvers.{extension}")));
    }
    assert_eq!(browser.save("instances", "csv"), tables.read("out/instances.csv"));

    let heading = "#solvers th:nth-child(2)";
    browser.click(heading);
    browser.click(heading);
    assert_eq!(
        browser.eval(&format!("getComputedStyle($('{heading}'), '::after').content.includes('▼')")),
        true
    );
    assert_eq!(browser.texts("#solvers td:first-child"), ["=1+1", "50%_\\x", SCRIPT]);
    for extension in ["csv", "md", "tex"] {
        let saved = browser.save("solvers", extension);
        assert!(["=1+1", "50", "alert"].map(|part| saved.find(part).unwrap()).is_sorted(), "{saved}");
    }
}

/// What the figure "Any pair" says in its menus, on its axes, and with its dots.
fn pair(browser: &mut Browser) -> [Vec<String>; 3] {
    let dots = browser.eval("$('#scatter-pair [data-cloud]').getAttribute('d')").to_string();
    let axes = browser.texts("#scatter-pair .wide :is(.x-label, .y-label)");
    let axes = axes.iter().map(|label| label.trim_end_matches(" (s)").into()).collect();
    [browser.texts("#scatter-pair option:checked"), axes, vec![dots]]
}

fn go_away_and_back(browser: &mut Browser, page: &Path) {
    let other = page.with_file_name("other.html");
    std::fs::write(&other, "<title>Elsewhere</title>").unwrap();
    browser.visit(&other);
    browser.eval("history.back()");
    browser.wait_until_at(page);
}

fn the_pair_agrees_with_its_menus_after_back() {
    let (tables, mut browser) = reported(DESK);
    let at_first = pair(&mut browser);
    browser.choose("#scatter-pair label:last-child select", "Virtual best");
    let chosen = pair(&mut browser);
    assert_eq!(chosen[..2], [[SCRIPT, "Virtual best"]; 2]);
    assert_ne!(chosen[2], at_first[2]);
    go_away_and_back(&mut browser, &tables.path("report.html"));
    assert!([at_first, chosen].contains(&pair(&mut browser)));

    browser.choose("#cactus select", "=1+1");
    assert_eq!(browser.texts("#cactus .wide .highlight text"), ["=1+1"]);
}

fn a_phone_gets_readable_plots_and_the_dark_gets_dark_ones() {
    let (_tables, mut browser) = reported(PHONE);
    click_dot(&mut browser, "scatter-single-best");
    assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    let smallest = browser.eval(
        "Math.min(...$$('svg text').filter(text => text.checkVisibility())
            .map(text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))",
    );
    assert!(smallest.as_f64().unwrap() > 11.0, "{smallest}");

    let colours = "[getComputedStyle(document.body).backgroundColor, getComputedStyle($('svg rect')).fill]";
    assert_eq!(browser.eval(colours), json!(["rgb(255, 255, 255)", "rgb(255, 255, 255)"]));
    browser.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_eq!(browser.eval(colours), json!(["rgb(20, 24, 29)", "rgb(20, 24, 29)"]));
}

fn runs_alone_give_the_solver_analysis() {
    let tables = complete_tables();
    assert!(
        tables
            .run("report --performance runs.csv --cutoff 100")
            .succeeds()
            .starts_with("Selection could at best")
    );
    let mut browser = Browser::open(&tables.path("report.html"), DESK);
    assert_eq!(plots(&mut browser), SOLVER_PLOTS);
    click_dot(&mut browser, "scatter-pair");
    browser.click(INSTANCES);
    assert_eq!(browser.texts("#instances .runs li").len(), 3);
}

fn real_scenarios_are_drawn_and_compared() {
    let tables = complete_tables();
    let scenarios =
        ["SAT20-MAIN", "CSP-2010", "OPENML-WEKA-2017"].map(|name| shared().join("aslib").join(name));
    tables.run("report --selectors knn,isac --seeds 1").args(scenarios).succeeds();
    let mut browser = Browser::open(&tables.path("report.html"), DESK);
    let drawn = plots(&mut browser);
    let wanted = ["critical-difference", "1-SAT20-MAIN-portfolio-sizes", "1-SAT20-MAIN-solver-maps"];
    assert!(wanted.iter().all(|&plot| drawn.contains(&plot.into())), "{drawn:?}");

    let mut labels = browser.texts("[id='1-SAT20-MAIN-correlation'] .rows text");
    labels.sort();
    labels.dedup();
    assert_eq!(labels.len(), 67);

    browser.click("#scenarios th");
    assert_eq!(
        browser.texts("#scenarios td:first-child"),
        ["CSP-2010", "OPENML-WEKA-2017", "SAT20-MAIN", "Mean"]
    );
    browser.click("#scenarios a");
    browser.click("[id='2-CSP-2010-top'] nav a");
    browser.wait_for("scrollY < 100");
}

fn the_answer_tells_what_changes_its_claim() {
    let tables = complete_tables();
    tables.write("families.csv", "instance,group", |row| format!("family{}", row % 7));
    tables
        .run("report TABLES --selectors default --seeds 1 --cores 2 --keep 2 --groups families.csv")
        .succeeds();
    let page = tables.read("report.html");
    let answer = page.split("class=\"answer").nth(1).unwrap().split("</section>").next().unwrap();
    for words in ["uses 2 cores", "keeps 2 solvers", "7 families", "speedup over the static set of 2"] {
        assert!(answer.contains(words), "{answer}");
    }
    assert!(!answer.contains("Selection pays"), "{answer}");
}

fn the_page_does_not_depend_on_the_threads() {
    let tables = complete_tables();
    tables.run("report TABLES -o one.html --threads 1").succeeds();
    tables.run("report TABLES -o three.html --threads 3").succeeds();
    assert!(tables.read("one.html") == tables.read("three.html"));
}
