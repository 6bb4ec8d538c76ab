//! Does each job through the library, and prints its result as a line of JSON.
//!
//! `test_interfaces.py` of the Python package writes the inputs, and compares with the binary and with Python.

use serde::Serialize;
use solvefolio::jobs::source::Source;
use solvefolio::jobs::{self, Silent};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    solvefolio::act_as_host();
    on_scenarios()?;
    on_programs()
}

fn show(job: &str, result: impl Serialize) -> Result {
    println!("{}", serde_json::to_string(&(job, result))?);
    Ok(())
}

fn on_scenarios() -> Result {
    let source = || Source::named("scenario");

    let options = jobs::check::CheckOptions { source: source() };
    show("check", jobs::check::check(&options, &Silent)?)?;

    let options =
        jobs::convert::ConvertOptions { source: source(), output: "tables".into(), ..Default::default() };
    show("convert", jobs::convert::convert(&options, &Silent)?)?;

    let mut options = jobs::evaluate::EvaluateOptions { source: source(), ..Default::default() };
    options.plans = Some("plans.json".into());
    options.protocol.seeds = Some(2);
    options.selector.selector = Some("sunny".into());
    show("evaluate", jobs::evaluate::evaluate(&options, &Silent)?)?;

    let options =
        jobs::score::ScoreOptions { source: source(), schedules: "plans.json".into(), ..Default::default() };
    show("score", jobs::score::score(&options, &Silent)?)?;

    let mut options = jobs::compare::CompareOptions { source: source(), ..Default::default() };
    options.source.par = Some(2.0);
    options.selectors.selectors = vec!["knn".into(), "default".into()];
    show("compare", jobs::compare::compare(&options, &Silent)?)?;

    let mut options = jobs::report::ReportOptions { source: source(), ..Default::default() };
    options.selectors.selectors = vec!["knn".into()];
    show("report", jobs::report::report(&options, &Silent)?.verdicts)?;

    let mut options =
        jobs::tune::TuneOptions { source: source(), output: Some("tuned.toml".into()), ..Default::default() };
    options.budget.trials = Some(4.try_into()?);
    options.selector.selector = Some("knn".into());
    show("tune", jobs::tune::tune(&options, &Silent)?)?;

    let options =
        jobs::train::TrainOptions { source: source(), output: Some("model".into()), ..Default::default() };
    show("train", jobs::train::train(&options, &Silent)?)?;

    let options = jobs::predict::PredictOptions {
        model: "model".into(),
        features: "scenario".into(),
        explain: true,
        ..Default::default()
    };
    show("predict", jobs::predict::predict(&options, &Silent)?)?;

    let options = jobs::online::OnlineOptions { source: source(), ..Default::default() };
    show("online", jobs::online::online(&options, &Silent)?)
}

fn on_programs() -> Result {
    let options = jobs::init::InitOptions { builtin: true, ..Default::default() };
    show("init", jobs::init::init(&options, &Silent)?)?;

    let options = jobs::features::FeaturesOptions {
        files: vec!["problems".into()],
        portfolio: Some("guessers.toml".into()),
        output: Some("features.csv".into()),
        ..Default::default()
    };
    jobs::features::features(&options, &Silent)?;

    let options = jobs::collect::CollectOptions {
        portfolio: "guessers.toml".into(),
        instances: vec!["problems".into()],
        output: "collected".into(),
        ..Default::default()
    };
    show("collect", jobs::collect::collect(&options, &Silent)?)?;

    let mut options = jobs::train::TrainOptions { source: Source::named("collected"), ..Default::default() };
    options.output = Some("guessers.model".into());
    jobs::train::train(&options, &Silent)?;
    let mut options =
        jobs::play::RunOptions { model: options.output, instance: "problems/1".into(), ..Default::default() };
    options.play.portfolio = Some("guessers.toml".into());
    show("run", jobs::play::run(&options, &Silent)?)?;

    let options = jobs::play::SolveOptions { file: "formula.cnf".into(), ..Default::default() };
    show("solve", jobs::play::solve(&options, &Silent)?)?;

    let mut options = jobs::configure::BestOptions::default();
    options.program.space = "space.pcs".into();
    options.program.instances = vec!["problems".into()];
    options.program.portfolio = Some("guessers.toml".into());
    options.program.solver = Some("low".into());
    options.program.flag = Some("{value}".into());
    options.budget.trials = Some(4.try_into()?);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    show("configure", one_thread.install(|| jobs::configure::best(&options, &Silent))?)
}
