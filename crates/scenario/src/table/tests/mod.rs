//! Tables as people save them give the clean result, or a message with line and cause.

mod forms;
mod roles;

use std::path::Path;

use ndarray::{Array2, array};

use super::*;
use crate::{Dataset, Error, Plan, Scenario, Scoring, Slot, Status, Step};

const WIDE: &str = "instance,a,b\nx,1.5,100\ny,,20.25\n";
const LONG: &str = "benchmark,solver,configuration,time,status,result\n\
    x,a,default,1.5,complete,SAT-VERIFIED\nx,b,default,99.9,timeout (cpu),UNKNOWN\n\
    y,a,default,3,complete,SAT-INCORRECT\ny,b,default,20.25,complete,UNSAT\n";
const FEATURES: &str = "instance,size,kind\nx,10,red\ny,?,red\nz,3,blue\n";

fn sheet(text: &str) -> Result<Sheet, Error> {
    Sheet::parse(Path::new("t.csv"), text)
}

fn load(runs: &str, features: Option<&str>, costs: Option<&str>) -> Result<Loaded, Error> {
    let features = features.map(|text| Sheet::parse(Path::new("f.csv"), text)).transpose()?;
    Tables { features, feature_costs: costs.map(sheet).transpose()?, ..runtimes(sheet(runs)?) }.join()
}

fn runtimes(performance: Sheet) -> Tables {
    Tables { performance, goal: Goal::Runtime(100.0), measure: None, features: None, feature_costs: None }
}

fn refusal(runs: &str) -> String {
    load(runs, None, None).expect_err(runs).to_string()
}

fn warnings(loaded: &Loaded) -> String {
    loaded.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

fn dataset(scenario: &Scenario) -> Dataset {
    Dataset::new(scenario, &Scoring::default()).unwrap()
}

fn losses(runs: &str) -> Array2<f64> {
    dataset(&load(runs, None, None).unwrap_or_else(|error| panic!("{runs}\n{error}")).scenario).loss
}

#[test]
fn ordinary_tables_read_like_the_clean_one() {
    let ordinary = [
        WIDE,
        LONG,
        "instance;a;b\r\nx;1,5;100\r\n\r\n;;\r\ny;NA;20,25",
        "INSTANCE\tA\tB\rx\t1.5\t1e2\ry\t[None]\t20.25\r",
        "My runs\n\n  instance   a   b\n  x   1,5   timeout\n  y   ?   20,25 \n",
        "Runs, May,\n,Solvers,\nInstance , a , b ,\n\"x, 1\", 1.5, inf,\n\"y\", \"n/a\", 20.25,\n",
        ",a,b\nx,1.5,100\ny,,20.25\n",
        "instance,other,solver\nx,1.5,100\ny,None,20.25\n",
        ",formula,a,b\n0,y,,20.25\n1,x,1.5,100\n",
        ",0,1\n7,1.5,100\n8,,20.25\n",
        "\"a\" \"b\"\n\"x\" 1.5 100\n\"y\" NA 20.25\n",
        ",instance,a,b,remark\n0,x,1.5,100,fine\n1,y,,20.25,\n",
        "b,a,formula\n100,1.5,x\n20.25,,y\n",
        "instance,a,b\nx,\"1,5\",100\ninstance,a,b\ny,,\"20,25\"\n",
        "Time,Algorithm,Instance\n1.5,a,x\n100,b,x\n20.25,b,y\n",
        "instance,solver,seed,wallclock time\nx,a,0,1\nx,a,7,2\ny,b,0,20.25\n",
        "instance,algorithm,runtime,solved\nx,a,1.5,True\ny,a,-1,False\ny,b,20.25,1\n",
        "instance,algorithm,time,result\nx,a,1.5,SAT\nx,b,4,UNKNOWN\ny,b,20.25,UNSAT\n",
    ];
    for text in ordinary {
        assert_eq!(losses(text), array![[1.5, 1000.0], [1000.0, 20.25]], "{text}");
    }
}

#[test]
fn doubtful_tables_are_refused_with_line_and_cause() {
    let doubtful = [
        ("", "t.csv:1: the file is empty"),
        ("x,1.5,2\ny,3,4\n", "t.csv:1: no header"),
        ("instance,a\n", "t.csv:1: there is no row"),
        ("instance,a,a\nx,1,2\n", "t.csv:1: two columns are named 'a'"),
        ("instance,,b\nx,1,2\n", "t.csv:1: column 2 has values but no name"),
        ("a,b\n1.5,2\n", "t.csv:1: no column names the instances"),
        ("instance,a,b\r\n\r\nx,1,2\r\n\r\ny,1", "t.csv:5: the header names 3 columns, but this row has 2"),
        ("instance,a\nx,1,5\ny,2,5\n", "t.csv:2: the header names 2 columns, but this row has 3"),
        ("instance,a\nx,1\ny,#DIV/0!\n", "t.csv:3: '#DIV/0!' in column 'a' is not a number"),
        ("instance,a\nx,12 s\n", "t.csv:2: '12 s' in column 'a' is not a number"),
        ("instance\ta\nx\t1,234\n", "t.csv:2: the comma in '1,234' may be"),
        ("instance;a;b\nx;1,5;5.000\n", "t.csv:2: '1,5' has a comma, but '5.000'"),
        ("instance,a\nx,5 kB\ny,0:01:30\n", "t.csv:2: '5 kB' in column 'a' is not a number"),
        ("instance,a,b\nx,1,2\ny,,3\n", "t.csv:3: a runtime is missing, and no run is marked as a timeout"),
        ("solver,x,y\na,1.5,2\nb,3,4\n", "t.csv:1: the table has a row per algorithm"),
        ("{\"instance\": \"x\", \"a\": 1}\n", "t.csv: this is JSON or JSON Lines"),
        ("instance,a\nx,-1\n", "t.csv:2: the runtime -1"),
        ("instance,a\nx,1\nx,2\n", "t.csv:3: the run of 'a' on 'x' is also on line 2"),
        ("instance,a\nx,1\nTotal,1\n", "t.csv:3: the last row, 'Total'"),
        ("instance,a\n,s\nx,1\n", "t.csv:2: the row names no instance"),
        ("instance,solver,time,status\nx,a,1,fine\n", "t.csv:2: unknown status 'fine'"),
        ("instance,solver,time\nx,abc,1\ny,ABC,1\n", "t.csv:3: 'ABC' looks like 'abc'"),
        ("instance,solver,nodes,depth\nx,a,1,2\n", "t.csv:1: several columns hold numbers"),
    ];
    for (text, expected) in doubtful {
        let message = refusal(text);
        assert!(message.starts_with(expected), "{text}\n{message}");
    }
}

#[test]
fn columns_in_memory_read_like_a_file() {
    let header = ["instance", "a", "b"].map(String::from);
    let numbers = [[1.5, f64::NAN], [100.0, 20.25]].map(|numbers| Column::of_numbers(numbers.into()));
    let columns: Vec<_> = [Column::of_texts(["x", "y"])].into_iter().chain(numbers).collect();
    assert!(Sheet::of_columns("t", &header[..2], columns.clone()).is_err());
    let tables = runtimes(Sheet::of_columns("t", &header, columns).unwrap());
    assert_eq!(dataset(&tables.join().unwrap().scenario).loss, losses(WIDE));
}

#[test]
fn an_algorithm_is_solver_and_configuration() {
    let scenario = load(LONG, None, None).unwrap().scenario;
    assert_eq!(scenario.algorithms, ["a+default", "b+default"]);
    let statuses: Vec<_> = scenario.runs.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Ok, Status::Timeout, Status::Other, Status::Ok]);
}

#[test]
fn instances_that_one_table_lacks_are_named() {
    let Loaded { scenario, warnings, .. } =
        load("instance,a\nx,1\ny,2\nw,3\n", Some(FEATURES), None).unwrap();
    let messages: Vec<_> = warnings.iter().map(|warning| warning.message.as_str()).collect();
    assert_eq!(messages, ["left out for lack of runs: 'z'", "kept with no features for lack of a row: 'w'"]);
    assert_eq!(scenario.features.schema.features[1].levels, ["blue", "red"]);
    assert_eq!(scenario.features.records[0].values, [10.0, 1.0]);

    let error = load("instance,a\ndir/x,1\n", Some(FEATURES), None).unwrap_err();
    assert!(error.to_string().contains("compare 'x' with 'dir/x'"), "{error}");
}

#[test]
fn doubtful_levels_are_named() {
    let warning = |kinds: [&str; 3]| {
        let features = format!("instance,kind\nw,red\nx,{}\ny,{}\nz,{}\n", kinds[0], kinds[1], kinds[2]);
        load("instance,a\nw,1\nx,1\ny,1\nz,1\n", Some(&features), None).unwrap().warnings.remove(0).message
    };
    assert!(warning(["red", "Red.", "blue"]).starts_with("'Red.' and 'red' look alike"));
    assert!(warning(["red", "1.5", "blue"]).contains("'1.5' counts as a level"));
}

#[test]
fn a_short_table_cannot_ask_for_much_memory() {
    let rows: String = (0..10_001).map(|row| format!("i{row},a{row},1\n")).collect();
    let error = load(&format!("instance,solver,time\n{rows}"), None, None).unwrap_err();
    assert!(error.to_string().starts_with("t.csv:10002: more than the limit"), "{error}");
}

#[test]
fn features_are_charged_all_costs_but_those_of_other_features() {
    let charged = |costs: &str, feature: usize| {
        let data = dataset(&load(WIDE, Some(FEATURES), Some(costs)).unwrap().scenario);
        let schema = &data.instances.schema;
        let step = schema.steps.iter().position(|step| step.provides.contains(&feature)).unwrap();
        schema.with_requirements(&[step]).iter().map(|&step| data.instances.costs[[0, step]]).sum::<f64>()
    };
    assert_eq!(charged("instance,seconds\nx,2\ny,1\n", 0), 2.0);
    assert_eq!(charged("instance,parse,probe\nx,2,4\ny,1,1\n", 0), 6.0);
    assert_eq!(charged("instance,size,kind\nx,2,4\ny,1,1\n", 1), 2.0);
}

#[test]
fn costs_among_the_features_are_charged_and_not_learned_from() {
    let features = "instance,size,base-cost,base-status\nx,10,0.5,ok\ny,20,2,presolved\n";
    let instances = dataset(&load(WIDE, Some(features), None).unwrap().scenario).instances;
    assert_eq!((instances.values, instances.costs), (array![[10.0], [20.0]], array![[0.5], [2.0]]));
    assert_eq!(instances.presolved, array![[false], [true]]);
}

#[test]
fn folds_are_read_and_groups_kept_together() {
    let mut scenario = load("instance,a\nx,1\ny,2\nz,3\n", None, None).unwrap().scenario;
    let folds = sheet("id,split\nz,0\ny,1\nx,0\n").unwrap();
    let groups = sheet("instance,family\nx,p\ny,p\nz,q\n").unwrap();
    assign_folds(&mut scenario, Some(&folds), None).unwrap();
    assert_eq!(scenario.folds, [[1, 2, 1]]);
    assign_folds(&mut scenario, None, Some(&groups)).unwrap();
    assert!(scenario.folds.is_empty() && scenario.groups == ["p", "p", "q"]);
    let alike = sheet("instance,family\nx,alpha\ny,ALPHA\nz,q\n").unwrap();
    let refusal = assign_folds(&mut scenario, None, Some(&alike)).unwrap_err().to_string();
    assert!(refusal.starts_with("t.csv:3: the families 'ALPHA' and 'alpha' look alike"), "{refusal}");

    let split = assign_folds(&mut scenario, Some(&folds), Some(&groups)).unwrap_err();
    assert_eq!(split.to_string(), "t.csv:3: the given folds split the group 'p'");
    let short = sheet("instance,fold\nx,1\ny,2\n").unwrap();
    assert!(assign_folds(&mut scenario, Some(&short), None).unwrap_err().to_string().ends_with("'z'"));
}

#[test]
fn a_folder_of_tables_keeps_everything() {
    let runs = "instance,=1+1,\"b, \"\"c\"\"\"\nx,1.5,memout\nz,0.1,>20.25\ny,1e-9,\n";
    let mut scenario =
        load(runs, Some(FEATURES), Some("instance,p,q\nx,1,2\ny,,4\nz,5,6\n")).unwrap().scenario;
    scenario.features.records[1].statuses[0] = Status::Presolved;
    scenario.folds = vec![vec![1, 2, 1], vec![2, 1, 1]];
    scenario.groups = ["-p", "'-q", "@r"].map(String::from).into();
    scenario.distrust.insert("=1+1".into(), ["unsat".into()].into());
    scenario.ground_truth.columns = vec!["satunsat".into()];
    scenario.ground_truth.rows = vec![(0, vec![Some("SAT".into())]), (2, vec![None])];
    scenario.notes.insert("algorithm_cutoff_memory".into(), 4096.into());
    let folder = tempfile::tempdir().unwrap();
    write_folder(&scenario, folder.path()).unwrap();
    let written = std::fs::read_to_string(folder.path().join("performance.csv")).unwrap();
    assert!(written.contains("x,1,'=1+1,1.5,ok") && written.contains(",20.25,capped"), "{written}");
    // Compared as text, since NaN equals nothing.
    assert_eq!(format!("{:?}", read_folder(folder.path(), None).unwrap().scenario), format!("{scenario:?}"));
}

#[test]
fn a_folder_of_tables_keeps_what_has_no_run() {
    let mut scenario = load("instance,a,b\nx,1,100\ny,2,3\n", None, None).unwrap().scenario;
    scenario.runs.truncate(1);
    let folder = tempfile::tempdir().unwrap();
    write_folder(&scenario, folder.path()).unwrap();
    assert_eq!(read_folder(folder.path(), None).unwrap().scenario, scenario);
}

#[test]
fn a_gap_in_a_folder_of_version_1_is_still_unsolved() {
    let folder = tempfile::tempdir().unwrap();
    write_folder(&load(WIDE, None, None).unwrap().scenario, folder.path()).unwrap();
    let gaps = |missing| read_folder(folder.path(), missing).unwrap().scenario.unknown_pairs().len();
    assert_eq!([gaps(None), gaps(Some(Missing::Unsolved))], [1, 0]);
    let path = folder.path().join("scenario.json");
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("\"format\": 2", "\"format\": 1")).unwrap();
    assert_eq!([gaps(None), gaps(Some(Missing::Unknown))], [0, 1]);
}

#[test]
fn a_table_of_features_names_its_extractor() {
    let features = "instance,size,extractor\nx,10,probe 2\ny,20,probe 2\n";
    let trained = load(WIDE, Some(features), None).unwrap().scenario.features.schema;
    assert_eq!((trained.extractor.as_deref(), trained.features.len()), (Some("probe 2"), 1));
    assert_eq!(features_only(&sheet(features).unwrap()).unwrap().features.schema, trained);
    let mixed = features_only(&sheet(&features.replacen("probe 2", "probe 1", 1)).unwrap());
    assert!(mixed.unwrap_err().to_string().starts_with("t.csv:3: these features come from 'probe 2'"));
}

#[test]
fn only_satzillas_features_have_markers() {
    let value = |name: &str| {
        let features = format!("instance,{name}\nx,-512\ny,3\n");
        dataset(&load(WIDE, Some(&features), None).unwrap().scenario).instances.values[[0, 0]]
    };
    assert_eq!(value("offset"), -512.0);
    assert!(value("VCG-VAR-mean").is_nan() && value("MpSAT.nvarsOrig").is_nan());
}

#[test]
fn schedules_are_read_and_written() {
    let data = dataset(&load(WIDE, Some(FEATURES), None).unwrap().scenario);
    let parse = |text: &str| schedules::parse(Path::new("s.json"), text, &data.instances, &data.algorithms);
    let text = "{\n  \"y\": [\"all\",[\"a\",30.0],\"b\"]\n}\n";
    let plan = Plan {
        cores: vec![vec![Step::Features(0), Step::Run(Slot::timed(0, 30.0)), Step::Run(Slot::rest(1))]],
    };
    assert_eq!(parse(text).unwrap(), [(1, plan.clone())]);
    let mut written = Vec::new();
    write_schedules(&mut written, &data.instances, &data.algorithms, [(1, &plan)].into_iter()).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);

    let error = parse(&text.replace("all", "alll")).unwrap_err().to_string();
    assert!(error.starts_with("s.json:2: ") && error.ends_with("did you mean 'all'?"), "{error}");
    assert!(parse(&text.replace("30", "-30")).is_err() && parse(&"[".repeat(100_000)).is_err());
}

#[test]
fn a_newer_description_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    write_folder(&load(WIDE, Some(FEATURES), None).unwrap().scenario, folder.path()).unwrap();
    let path = folder.path().join("scenario.json");
    let text = std::fs::read_to_string(&path).unwrap();
    let read = |text: String| {
        std::fs::write(&path, text).unwrap();
        Dataset::new(&read_folder(folder.path(), None)?.scenario, &Scoring::default())
    };
    let newer = read(text.replace("\"format\": 2", "\"format\": 3, \"new\": 0")).unwrap_err();
    assert!(newer.to_string().contains("format 3 is not known"), "{newer}");
}
