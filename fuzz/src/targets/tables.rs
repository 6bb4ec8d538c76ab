//! One table of runs, in any form.

use std::io::{Cursor, Write};
use std::path::Path;

use solvefolio_scenario::table::{self, Goal, Sheet, Tables};
use solvefolio_scenario::{Dataset, Scenario, Scoring, Status, aslib};
use zip::write::SimpleFileOptions;

use crate::scratch::Scratch;

/// All of a workbook but its one sheet.
const BOOK: [(&str, &str); 3] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="b" Target="xl/workbook.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="runs" sheetId="1" r:id="s"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="s" Target="worksheets/sheet1.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
];

pub fn runs(input: &[u8]) -> Option<()> {
    check(Sheet::parse(Path::new("runs.csv"), str::from_utf8(input).ok()?).ok()?, input.len())
}

/// The input is the sheet's XML, since no change to an archive would get past its checksums.
pub fn workbook(input: &[u8]) -> Option<()> {
    let mut book = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let parts = BOOK.map(|(name, text)| (name, text.as_bytes()));
    for (name, content) in parts.into_iter().chain([("xl/worksheets/sheet1.xml", input)]) {
        book.start_file(
            name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        book.write_all(content).unwrap();
    }
    let scratch = Scratch::new();
    check(Sheet::read(&scratch.write("runs.xlsx", book.finish().unwrap().get_ref())).ok()?, input.len())
}

/// A run that counts has a value.
fn check(performance: Sheet, choice: usize) -> Option<()> {
    let join = |goal| {
        Tables { performance: performance.clone(), goal, measure: None, features: None, feature_costs: None }
            .join()
    };
    let scenario = join(Goal::Runtime(100.0)).or_else(|_| join(Goal::Maximize)).ok()?.scenario;
    let least = if scenario.cutoff.is_some() { 0.0 } else { f64::NEG_INFINITY };
    assert!(scenario.runs.iter().all(|run| run.status != Status::Ok || run.values[0] >= least));
    // Writing takes far longer than reading, so most inputs go without.
    if choice.is_multiple_of(4) {
        assert_folders_keep(&scenario);
    }
    Some(())
}

/// Either kind of folder gives back the runs that it took.
fn assert_folders_keep(scenario: &Scenario) {
    let Ok(data) = Dataset::new(scenario, &Scoring::default()) else { return };
    let scratch = Scratch::new();
    let [arff, csv] = ["arff", "csv"].map(|name| scratch.path(name));
    let from_arff = aslib::write(scenario, &arff).map(|()| aslib::read(&arff).unwrap());
    let from_csv =
        table::write_folder(scenario, &csv).map(|()| table::read_folder(&csv, None).unwrap().scenario);
    for copy in [from_arff, from_csv].into_iter().flatten() {
        let copy = Dataset::new(&copy, &Scoring::default()).unwrap();
        assert_eq!((&copy.algorithms, &copy.instances.names), (&data.algorithms, &data.instances.names));
        assert_eq!((&copy.loss, copy.coverage()), (&data.loss, data.coverage()));
    }
}
