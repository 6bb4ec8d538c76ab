//! ASlib folders and CSV tables.

use solvefolio::table::{self, Goal, Sheet, Tables};
use solvefolio::{Config, Dataset, Folds, Format, Model, Report, Scenario, Scoring, Study};
use solvefolio_scenario::aslib;
use solvefolio_select::SELECTORS;

use crate::scratch::Scratch;

const TABLES: [&str; 7] = [
    "scenario.json",
    "performance.csv",
    "features.csv",
    "feature_costs.csv",
    "folds.csv",
    "groups.csv",
    "plans.json",
];

pub fn aslib(input: &[u8]) -> Option<()> {
    let scratch = Scratch::unpacked(input, &aslib::FILES.map(|(name, _)| name));
    let scenario = aslib::read(&scratch.path("")).ok()?;
    aslib::suspicions(&scenario, &Scoring::default());
    let data = Dataset::new(&scenario, &Scoring::default()).ok()?;
    solvefolio::save(&scenario, scratch.path("copy"), Format::Aslib).ok()?;
    let copy = Dataset::new(&aslib::read(&scratch.path("copy")).unwrap(), &Scoring::default()).unwrap();
    assert_eq!((&copy.algorithms, &copy.instances.names), (&data.algorithms, &data.instances.names));
    assert_eq!((&copy.loss, copy.coverage()), (&data.loss, data.coverage()));
    study(&scenario, input.len())
}

/// A folder of tables if the input has a description, and else loose ones.
pub fn tables(input: &[u8]) -> Option<()> {
    let scratch = Scratch::unpacked(input, &TABLES);
    let sheet = |name| scratch.path(name).exists().then(|| Sheet::read(&scratch.path(name))).transpose().ok();
    let mut scenario = match table::is_folder(&scratch.path("")) {
        true => table::read_folder(&scratch.path(""), None).ok()?.scenario,
        false => {
            let goal = if input.len().is_multiple_of(5) { Goal::Maximize } else { Goal::Runtime(100.0) };
            let (features, feature_costs) = (sheet("features.csv")?, sheet("feature_costs.csv")?);
            Tables { performance: sheet("performance.csv")??, goal, measure: None, features, feature_costs }
                .join()
                .ok()?
                .scenario
        }
    };
    table::assign_folds(&mut scenario, sheet("folds.csv")?.as_ref(), sheet("groups.csv")?.as_ref()).ok()?;
    let data = Dataset::new(&scenario, &Scoring::default()).ok()?;
    let plans = table::read_schedules(&scratch.path("plans.json"), &data.instances, &data.algorithms);
    assert!(plans.iter().flatten().all(|(row, plan)| data.play(*row, plan) <= data.objective.unsolved()));
    study(&scenario, input.len())
}

/// Stores and evaluates some selector, and now and then makes a report.
fn study(scenario: &Scenario, choice: usize) -> Option<()> {
    let mut study = Study::new(scenario, &Scoring::default()).ok()?;
    let selector = Config { trees: Some(2), ..Config::named(SELECTORS[choice % SELECTORS.len()].about.name) };
    if let Ok(model) = Model::train(study.data(), &selector, 1) {
        Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    }
    let evaluated = Folds::of(study.data(), 1, 1)
        .ok()
        .and_then(|folds| study.evaluate("some", &selector, &folds, 1, &solvefolio::quietly).ok());
    if evaluated.is_none() || choice.is_multiple_of(3) {
        assert!(!Report::new(&[study], 1).unwrap().html().contains("<script>alert"));
    }
    Some(())
}
