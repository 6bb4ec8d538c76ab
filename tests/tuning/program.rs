//! `configure` on a user's own program.

use serde_json::json;
use solvefolio_run::Portfolio;
use tempfile::TempDir;

use super::{call, folder_with, interrupted_after};
use crate::support::{Expect, Need, Trial, root, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        each_strategy_finds_the_best_allowed_configuration,
        held_out_instances_are_never_searched_on,
        a_portfolio_has_a_configuration_for_each_family,
        clusters_get_their_own_configurations,
        a_model_suggests_for_new_instances,
        models_of_every_version_open,
        a_space_of_config_space_is_searched,
        slow_configurations_are_capped,
        an_interrupt_keeps_the_best_so_far,
        a_broken_command_is_reported,
        minisat_takes_its_switches: [Need::Program("minisat")],
    ]
}

const SPACE: &str = "x [0, 6] [0]i\nmode {plain, boost} [plain]\ngain {1, 2, 3} [1]\n\
                     gain | mode in {boost}\n{mode=boost, gain=3}\n";

/// Costs (x − the instance's first number)² + 10 − gain, and logs its calls.
const SCRIPT: &str = r#"echo "$@" >> calls; read -r wanted _ < "$1"; x=$2; gain=${4:-0}
echo "cost $(( (x - wanted) * (x - wanted) + 10 - gain ))""#;

const PORTFOLIO: &str = r#"domain = "generic"
success = { quality = 'cost (\S+)' }
features = { command = ["sh", "features.sh"] }
solvers.mine = { command = ["sh", "solve.sh", "{instance}", "{args}"] }"#;

const CALL: &str = r"--flag {value} --json --quality cost.(\S+) -- sh solve.sh {instance} {args}";
const BY_NAME: &str = "--flag {value} --json --portfolio mine.toml --solver mine";

/// Twelve instances in `in`, of which the even ones want an x of 1 and the odd ones an x of 5.
fn workshop() -> TempDir {
    let instances =
        (0..12).map(|index| (format!("in/{index:02}"), format!("{} {index}\n", 1 + index % 2 * 4)));
    let features = r#"read -r wanted _ < "$1"; echo "wanted=$wanted""#;
    let files =
        [("space.pcs", SPACE), ("solve.sh", SCRIPT), ("mine.toml", PORTFOLIO), ("features.sh", features)];
    folder_with(instances.chain(files.map(|(name, text)| (name.into(), text.into()))))
}

fn each_strategy_finds_the_best_allowed_configuration() {
    let folder = workshop();
    for strategy in ["model", "local", "random"] {
        let arguments =
            format!("configure best space.pcs in --test in/00 --test in/01 --strategy {strategy} {CALL}");
        let found = call(&folder, &arguments).json();
        assert_eq!(found["configurations"][0]["parameters"], json!({ "x": 3, "mode": "boost", "gain": "2" }));
        assert_eq!([0, 1].map(|row| found["held_out"][row]["score"].as_f64().unwrap()), [23.0, 12.0]);
    }
    let calls = std::fs::read_to_string(folder.path().join("calls")).unwrap();
    assert!(!calls.contains("boost 3") && !calls.contains("plain "));
}

fn held_out_instances_are_never_searched_on() {
    let folder = workshop();
    let found =
        call(&folder, &format!("configure best space.pcs in --test ./in/07 --trials 9 {CALL}")).json();
    assert_eq!((found["trials"].as_u64(), found["train_instances"].as_u64()), (Some(9), Some(11)));
    let calls = std::fs::read_to_string(folder.path().join("calls")).unwrap();
    let on_test: Vec<_> = calls.lines().map(|line| line.contains("in/07")).collect();
    assert!(on_test.is_sorted() && on_test.iter().filter(|&&on_test| on_test).count() == 2);
}

fn a_portfolio_has_a_configuration_for_each_family() {
    let folder = workshop();
    let found = call(&folder, &format!("configure portfolio space.pcs in -o out.toml {BY_NAME}")).json();
    let rows = found["held_out"].as_array().unwrap();
    assert_eq!(rows.last().unwrap()["score"], 8.0, "{found}");
    let written = Portfolio::read(&folder.path().join("out.toml")).unwrap();
    assert_eq!(written.solvers.len(), found["configurations"].as_array().unwrap().len());
    call(&folder, "collect out.toml in -o scenario --cutoff 10").succeeds();
    let scores = call(&folder, "evaluate scenario --selector single-best --json").json();
    assert_eq!(scores["vbs"], 8.0);
}

fn clusters_get_their_own_configurations() {
    let folder = workshop();
    for index in 12..40 {
        std::fs::write(folder.path().join(format!("in/{index}")), format!("{}\n", 1 + index % 2 * 4))
            .unwrap();
    }
    std::fs::write(folder.path().join("space.pcs"), "x [0, 6] [0]i").unwrap();
    let found =
        call(&folder, &format!("configure portfolio space.pcs in --by clusters -o out.toml {BY_NAME}"))
            .json();
    let mut chosen = [0, 1].map(|member| found["configurations"][member]["parameters"]["x"].as_u64());
    chosen.sort();
    assert_eq!(chosen, [Some(1), Some(5)]);
}

fn a_model_suggests_for_new_instances() {
    let folder = workshop();
    let found = call(&folder, &format!("configure per-instance space.pcs in -o m {BY_NAME}")).json();
    assert!(found["held_out"][1]["score"].as_f64().unwrap() < 9.0, "{found}");
    std::fs::write(folder.path().join("new"), "5 99\n").unwrap();
    assert_eq!(call(&folder, "configure suggest m new --portfolio mine.toml").succeeds(), "5 boost 2\n");
    assert!(call(&folder, "configure suggest m new").fails().contains("--portfolio"));
    assert!(call(&folder, "configure suggest space.pcs new").fails().contains("space.pcs: not a Solvefolio"));
}

fn models_of_every_version_open() {
    let folder = workshop();
    for version in [1, 2] {
        let model = root().join(format!("tests/tuning/per-instance-{version}.model"));
        std::fs::copy(model, folder.path().join("m")).unwrap();
        let suggested = call(&folder, "configure suggest m in/00 in/01 --portfolio mine.toml --json").json();
        assert_eq!([0, 1].map(|row| suggested[row]["parameters"]["x"].as_u64().unwrap()), [1, 5]);
    }
}

fn a_space_of_config_space_is_searched() {
    let folder = workshop();
    let x = json!({ "type": "uniform_int", "name": "x", "lower": 0, "upper": 6, "default_value": 0 });
    let forbidden = json!({ "type": "CLAUSE_GT", "name": "x", "value": 2 });
    let space = json!({ "hyperparameters": [x], "conditions": [], "forbiddens": [forbidden] });
    std::fs::write(folder.path().join("space.json"), space.to_string()).unwrap();
    let found = call(&folder, &format!("configure best space.json in --hold-out 0 {CALL}")).json();
    assert_eq!(found["configurations"][0]["parameters"], json!({ "x": 2 }));
}

fn slow_configurations_are_capped() {
    let folder = folder_with([
        ("space.pcs", "nap {0.2, 0, 500} [0.2]"),
        ("a", ""),
        ("solve.sh", "sleep $1; echo $1 >> woke"),
    ]);
    let arguments =
        "configure best space.pcs a --flag {value} --wall-clock --cutoff 1000 --json -- sh solve.sh";
    assert!(call(&folder, arguments).json()["configurations"][0]["arguments"][0] != "500");
    assert!(!std::fs::read_to_string(folder.path().join("woke")).unwrap().contains("500"));
}

fn an_interrupt_keeps_the_best_so_far() {
    let folder = workshop();
    std::fs::write(folder.path().join("space.pcs"), "x [0, 1000000] [0]i").unwrap();
    let mut command = call(&folder, &format!("configure best space.pcs in --time 1000 -o best.toml {CALL}"));
    assert_eq!(interrupted_after(&mut command, &folder.path().join("calls"))["interrupted"], true);
    assert!(Portfolio::read(&folder.path().join("best.toml")).unwrap().solvers.contains_key("best"));
}

fn a_broken_command_is_reported() {
    let folder = workshop();
    std::fs::write(folder.path().join("fail.sh"), "echo unknown option >&2; exit 3").unwrap();
    for (rest, expected) in [
        ("-o out.toml -- sh fail.sh", "unknown option"),
        ("-o out.toml -- ./absent", "./absent"),
        ("-o out.toml -- sh solve.sh --x={x}", "{x} is no placeholder"),
        ("-o absent/out.toml -- sh solve.sh", "cannot be written"),
        ("-o space.pcs -- sh solve.sh", "is an input"),
        ("--solver minisad", "did you mean 'minisat'?"),
    ] {
        let message = call(&folder, &format!("configure best space.pcs in {rest}")).fails();
        assert!(message.contains(expected), "{message}");
    }
    assert!(!folder.path().join("out.toml").exists());
}

fn minisat_takes_its_switches() {
    let folder = folder_with([("a.cnf", "p cnf 2 2\n1 2 0\n-1 0\n"), ("b.cnf", "p cnf 1 2\n1 0\n-1 0\n")]);
    let mut command = call(&folder, "configure best --solver minisat --trials 20 --json");
    let output = command.arg(root().join("docs/minisat.toml")).args(["a.cnf", "b.cnf"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(found["held_out"][1]["solved"], 1);
}
