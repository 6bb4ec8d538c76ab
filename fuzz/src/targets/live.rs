//! What solvers and feature commands print, and the files of `collect`.

use solvefolio_run::{
    Clock, CollectTerms, Collection, Domain, Features, Instance, Portfolio, ScenarioLayout, Solver, Success,
};
use solvefolio_sat::{Answer, Formula};
use solvefolio_scenario::{Status, aslib};

use crate::scratch::Scratch;

/// No output makes a false model count. The input is the output and, after a form feed, the result file.
pub fn output(input: &[u8]) -> Option<()> {
    let (output, result) = input.split_at(input.iter().position(|&byte| byte == 0x0c).unwrap_or(input.len()));
    let code = [10, 10, 20, 0, 30, 1][input.len() % 6];
    let rule = Success { quality: r"cost (\S+)".parse().ok(), ..Success::default() };
    let scratch = Scratch::new();
    let file = scratch.write("f.cnf", b"p cnf 12 3\n1 2 0\n-1 0\n3 -12 0\n");
    let read_run = |domain: Domain| {
        let instance = Instance::open(&file, &domain).unwrap();
        Portfolio { domain, ..Portfolio::default() }.read_run(&instance, output, result, code)
    };
    assert!(read_run(Domain::Generic(rule)).quality.is_none_or(f64::is_finite));

    let formula = Formula::from_iter([vec![1, 2], vec![-1], vec![3, -12]]);
    let outcome = read_run(Domain::Sat);
    assert_eq!(outcome.status == Status::Ok, outcome.answer != Answer::Unknown);
    let Answer::Satisfiable(model) = outcome.answer else { return None };
    assert!(formula.clauses().all(|clause| clause.iter().any(|literal| model.literals().contains(literal))));
    Some(())
}

/// Two solvers that do nothing, and features that are the instance's own text.
fn echoing() -> Portfolio {
    Portfolio {
        domain: Domain::Generic(Success::default()),
        features: Features { command: vec!["cat".into()], ..Features::default() },
        solvers: ["a", "b"].map(|name| (name.into(), Solver::command(vec!["true".into()]))).into(),
        ..Portfolio::default()
    }
}

pub fn printed(input: &[u8]) -> Option<()> {
    let (scratch, portfolio) = (Scratch::new(), echoing());
    let measured = portfolio.measure_features(&scratch.write("input", input), None).unwrap();
    let table = portfolio.feature_table(&[measured]).ok()?;
    assert!(!table.records[0].values.iter().any(|value| value.is_infinite()));
    Some(())
}

pub fn portfolio(input: &[u8]) -> Option<()> {
    let scratch = Scratch::new();
    let named = |error: &solvefolio_run::Error| assert!(error.to_string().contains("given.toml"), "{error}");
    let portfolio = Portfolio::read(&scratch.write("given.toml", input)).inspect_err(named).ok()?;
    portfolio.write(&scratch.path("copy.toml")).unwrap();
    assert_eq!(Portfolio::read(&scratch.path("copy.toml")).unwrap().solvers, portfolio.solvers);
    Some(())
}

/// A journal that has every job of [`echoing`] gives a scenario that can be read.
pub fn journal(input: &[u8]) -> Option<()> {
    let (scratch, portfolio) = (Scratch::new(), echoing());
    let files = [scratch.write("x", b"n=1\n"), scratch.write("y", b"n=2\n")];
    let instances = portfolio.find_instances(&files).unwrap();
    let terms = CollectTerms { cutoff: 10.0, clock: Clock::Wall, memory: None, repetitions: 1, seed: 1 };
    let mut collection = Collection::new(portfolio, instances, terms, &scratch.path("runs")).unwrap();
    scratch.write("runs/journal/0001-0.jsonl", input);
    collection.read_journal(false).ok()?;
    collection
        .lacking(&[collection.all_features(), collection.all_runs()].concat())
        .is_empty()
        .then_some(())?;
    let (scenario, _) =
        collection.assemble(&ScenarioLayout { name: "runs".into(), folds: 2, families: false }).ok()?;
    aslib::write(&scenario, &scratch.path("runs")).ok()?;
    aslib::read(&scratch.path("runs")).unwrap();
    Some(())
}
