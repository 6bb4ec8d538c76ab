//! A small scenario, read as it is and with changes.

use super::*;
use crate::{Dataset, Folds, Losses, Plan, Scoring, Slot, Status, Step};

const DESCRIPTION: &str = "\
scenario_id: toy
performance_measures: runtime
performance_type: [runtime]
maximize: no
algorithm_cutoff_time: 1.0e+02
algorithm_cutoff_memory: '?'
default_steps: [probe]
feature_steps:
  size:
    provides: [n]
  probe:
    requires: size
    provides: [kind, 'depth #1']
";
const RUNS: &str = "\
@RELATION runs
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE algorithm STRING
@ATTRIBUTE runtime NUMERIC
@ATTRIBUTE runstatus {ok, timeout, crash}
@DATA
b,1,slow,60,ok
b,1,fast,1,crash
'a, 1',1,fast,4,ok
'a, 1',2,fast,6,ok
'a, 1',1,slow,30,ok
c,1,fast,1000,timeout
c,1,slow,101,ok
";
const VALUES: &str = "\
@RELATION values
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE n NUMERIC
@ATTRIBUTE kind {y, x}
@ATTRIBUTE 'depth #1' NUMERIC
@DATA
c,1,3,?,?
'a, 1',1,1,y,NaN
b,1,2,x,7
";
const STEPS: &str = "\
@RELATION steps
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE size STRING
@ATTRIBUTE probe STRING
@DATA
";

/// Inspects the scenario after `change` has seen each file's name and text.
fn changed(mut change: impl FnMut(&str, String) -> String) -> Inspection {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("description.txt", DESCRIPTION.into()),
        ("algorithm_runs.arff", RUNS.into()),
        ("feature_values.arff", VALUES.into()),
        ("feature_runstatus.arff", format!("{STEPS}'a, 1',1,ok,ok\nb,1,ok,timeout\nc,1,ok,presolved\n")),
        ("feature_costs.arff", format!("{STEPS}'a, 1',1,1,2\nb,1,?,?\nc,1,1,8\n")),
    ];
    for (file, text) in files {
        std::fs::write(folder.path().join(file), change(file, text)).unwrap();
    }
    inspect(folder.path(), false)
}

fn dataset(inspection: Inspection) -> Dataset {
    Dataset::new(&inspection.into_scenario().unwrap(), &Scoring::default()).unwrap()
}

fn toy() -> Dataset {
    dataset(changed(|_, text| text))
}

#[test]
fn losses_features_and_costs_follow_the_rules() {
    let data = toy();
    assert_eq!(data.instances.names, ["a, 1", "b", "c"]);
    assert_eq!(data.loss, ndarray::array![[5.0, 30.0], [1000.0, 60.0], [1000.0, 1000.0]]);
    // Steps and features are sorted: probe, size; depth, kind, n.
    assert_eq!(data.instances.costs, ndarray::array![[2.0, 1.0], [8.0, 0.0], [8.0, 1.0]]);
    let values = data.instances.values.mapv(|value| if value.is_nan() { -1.0 } else { value });
    assert_eq!(values, ndarray::array![[-1.0, 1.0, 1.0], [7.0, 0.0, 2.0], [-1.0, -1.0, 3.0]]);
    assert_eq!(data.instances.schema.default_steps(), [1, 0]);
}

#[test]
fn plans_are_charged_for_features_and_failed_runs() {
    let data = toy();
    let steps =
        vec![Step::Features(1), Step::Features(0), Step::Run(Slot::timed(0, 10.0)), Step::Run(Slot::rest(1))];
    let plan = Plan { cores: vec![steps] };
    assert_eq!(plan.main_choice(Some(100.0)), Some(1));
    let losses = Losses::of(&data, &Folds::new(vec![1, 2, 3]).unwrap(), &vec![plan; 3]);
    assert_eq!(losses.selector, [3.0 + 5.0, 8.0 + 10.0 + 60.0, 9.0]);
    assert_eq!(losses.single_best, [30.0, 1000.0, 1000.0]);
    let scores = losses.scores(&data);
    assert_eq!((scores.solved, scores.speedup), (Some(3.0), Some(1030.0 / 86.0)));
    let late = Plan { cores: vec![vec![Step::Run(Slot::timed(0, 41.0)), Step::Run(Slot::rest(1))]] };
    assert_eq!(data.play(1, &late), 1000.0);
}

#[test]
fn windows_files_and_any_row_order_give_the_same_data() {
    let data = dataset(changed(|_, text| {
        let (head, rows) = text.split_once("@DATA\n").unwrap_or((&text, ""));
        let data = if rows.is_empty() { "" } else { "@data\n% rows\n\n" };
        format!("\u{feff}{head}{data}{}", rows.lines().rev().collect::<Vec<_>>().join("\n"))
            .replace('\n', "\r\n")
    }));
    assert_eq!(format!("{data:?}"), format!("{:?}", toy()));
}

#[test]
fn writing_and_reading_loses_nothing() {
    let scenario = changed(|_, text| text).into_scenario().unwrap();
    let folder = tempfile::tempdir().unwrap();
    write(&scenario, folder.path()).unwrap();
    let again = read(folder.path()).unwrap();
    assert_eq!(again.notes["algorithm_cutoff_memory"], "?");
    assert_eq!(format!("{:?}", Scenario { notes: scenario.notes.clone(), ..again }), format!("{scenario:?}"));
}

#[test]
fn unknown_and_capped_runs_have_stand_ins_and_come_back() {
    let mut scenario = changed(|_, text| text).into_scenario().unwrap();
    scenario.runs.remove(4);
    scenario.runs[0].status = Status::Capped;
    scenario.runs[1].values[0] = f64::NAN;
    scenario.groups = ["p", "q", "p"].map(String::from).into();
    scenario.distrust.insert("fast".into(), ["unsat".into()].into());
    let folder = tempfile::tempdir().unwrap();
    write(&scenario, folder.path()).unwrap();
    let again = Scenario { notes: scenario.notes.clone(), ..read(folder.path()).unwrap() };
    assert_eq!(format!("{again:?}"), format!("{scenario:?}"));

    let path = folder.path().join(runs::FILE);
    let standard = std::fs::read_to_string(&path).unwrap();
    let stand_ins = ["b,1,slow,100,timeout\n", "b,1,fast,100,crash\n", "'a, 1',1,slow,100,other\n"];
    assert!(stand_ins.iter().all(|row| standard.contains(row)) && !standard.contains('?'), "{standard}");
    for (row, cause) in
        [("", "no run of 'slow' on 'a, 1'"), ("'a, 1',1,slow,7,ok\n", "has no placeholder row")]
    {
        std::fs::write(&path, standard.replace(stand_ins[2], row)).unwrap();
        assert!(read(folder.path()).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_declared_status_must_still_be_one_and_an_ok_run_needs_a_value() {
    let declared = changed(|_, text| text.replace("crash", "solved")).into_scenario();
    assert!(
        declared.unwrap_err().to_string().contains("algorithm_runs.arff:9: 'runstatus' must be a status")
    );
    let valueless = changed(|_, text| text.replace("slow,60", "slow,?")).warnings.remove(0).to_string();
    assert!(
        valueless.contains("algorithm_runs.arff:8: 1 of 7 runs are 'ok' but have no value"),
        "{valueless}"
    );
}

#[test]
fn a_description_of_aslib_1_gives_the_same_data() {
    let old = "scenario_id: toy\nperformance_measures: runtime\nmaximize: false\nperformance_type: runtime\n\
        algorithm_cutoff_time: 100\nalgorithm_cutoff_memory: ?\nalgorithms_stochastic: \n\
        feature_step probe: kind, depth #1\nfeature_step size: n,kind,depth #1\ndefault_steps: probe\n";
    let data = dataset(changed(|file, text| if file == description::FILE { old.into() } else { text }));
    assert_eq!(format!("{data:?}"), format!("{:?}", toy()));
}

#[test]
fn each_fault_is_named_with_its_file_and_line() {
    let cases = [
        ("b,1,slow,60,ok", "b,1,slow,sixty,ok", "algorithm_runs.arff:8: 'runtime' must be a number"),
        ("b,1,slow,60,ok", "b,1,slow,-6,ok", "algorithm_runs.arff:8: 'runtime' must be a time"),
        ("b,1,slow,60,ok", "b,1,slow,60", "algorithm_runs.arff:8: 4 values"),
        ("b,1,slow,60,ok", "b,1,slow,60,okay", "algorithm_runs.arff:8: 'runstatus' must be a status"),
        ("b,1,ok,timeout", "b,1,okay,timeout", "feature_runstatus.arff:8: 'size' must be a status"),
        ("b,1,slow,60,ok", "", "no run of 'slow' on 'b'"),
        (
            "',2,fast",
            "',1,fast",
            "algorithm_runs.arff:11: the same instance, algorithm and repetition as on line 10",
        ),
        ("b,1,2,x,7", "", "feature_values.arff: no row for 'b'"),
        ("b,1,2,x,7", "b,1,2,z,7", "feature_values.arff:10: 'kind' must be a declared level"),
        ("c,1,1,8", "", "feature_costs.arff: no row for 'c'"),
        ("1.0e+02", "'?'", "description.txt:5: algorithm_cutoff_time"),
        ("requires: size", "requires: sise", "did you mean 'size'?"),
        ("requires: size", "requires: probe", "form a cycle"),
        ("maximize: no", "maximize: [", "not a YAML mapping"),
    ];
    for (from, to, expected) in cases {
        let message = changed(|_, text| text.replace(from, to)).into_scenario().unwrap_err().to_string();
        assert!(message.contains(expected), "{to}: {message}");
    }
}

#[test]
fn faults_in_several_files_are_listed_together() {
    let inspection = changed(|_, text| text.replace("b,1,", "b,one,"));
    assert_eq!(inspection.errors.len(), 5, "{:?}", inspection.errors);
}

#[test]
fn an_alias_bomb_is_refused() {
    let levels = (1..40).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}, *l{0}]\n", level - 1));
    let bomb = format!("l0: &l0 [x]\n{}", levels.collect::<String>());
    let inspection = changed(|file, text| if file == description::FILE { text + &bomb } else { text });
    assert!(inspection.errors[0].message.contains("aliases"));
}
