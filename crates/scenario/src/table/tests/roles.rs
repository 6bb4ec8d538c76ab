//! What columns are taken for, and what answers, limits and gaps mean.

use itertools::Itertools;
use ndarray::array;

use super::*;

fn statuses(runs: &str) -> Vec<Status> {
    let loaded = load(runs, None, None).unwrap_or_else(|error| panic!("{runs}\n{error}"));
    loaded.scenario.runs.iter().map(|run| run.status).collect()
}

fn algorithms(runs: &str) -> Vec<String> {
    load(runs, None, None).unwrap().scenario.algorithms
}

fn granted(text: &str, wishes: &[&str]) -> Sheet {
    let mut sheet = sheet(text).unwrap();
    assert!(wishes.iter().all(|wish| sheet.grant(&wish.parse().unwrap())));
    sheet
}

#[test]
fn summaries_and_row_numbers_are_no_algorithms() {
    for name in ["VBS", "Virtual Best Solver", "min", "index", "id", "Fold", "pair id", "nvars", "mean"] {
        let runs = format!("instance,a,{name},b\nx,1,7,9\ny,8,3,2\n");
        assert_eq!(algorithms(&runs), ["a", "b"], "{name}");
        let kept = runtimes(granted(&runs, &[&format!("algorithm={name}")])).join().unwrap();
        assert_eq!(kept.scenario.algorithms, ["a", name, "b"]);
    }
    assert_eq!(algorithms("n,formula,instance,a\n1,f,x,5\n2,g,y,6\n3,h,z,7\n"), ["a"]);
    assert_eq!(algorithms("instance,solver,time\nx,a,1\nx,Virtual Best,1\n"), ["a"]);
}

#[test]
fn the_best_of_the_others_is_no_algorithm() {
    let runs = "instance,a,b,ideal\nw,1,9,1\nx,8,2,2\ny,timeout,3,3\nz,100,200,150\n";
    assert_eq!(algorithms(runs), ["a", "b"]);
    assert_eq!(algorithms(&runs.replace("8,2,2", "8,2,1.9")), ["a", "b", "ideal"]);
    assert_eq!(algorithms("instance,a,b,twin\nx,1,9,1\ny,2,8,2\nz,3,7,3\n"), ["a", "b", "twin"]);
    let scores = sheet("instance,a,b,top\nx,1,9,9\ny,8,2,8\nz,3,7,7\n").unwrap();
    assert_eq!(
        Tables { goal: Goal::Maximize, ..runtimes(scores) }.join().unwrap().scenario.algorithms,
        ["a", "b"]
    );
}

#[test]
fn no_column_is_both_result_and_feature() {
    let names = |loaded: Loaded| {
        let features = loaded.scenario.features.schema.features.into_iter().map(|feature| feature.name);
        format!("{} | {}", loaded.scenario.algorithms.join(" "), features.format(" "))
    };
    let combined = "Instances,Source,weight,feature_n,algo_a,algo_b\nx,p,7,1,2,3\ny,q,8,4,6,5\nz,q,9,4,6,5\n";
    assert_eq!(names(load(combined, Some(combined), None).unwrap()), "a b | feature_n");
    assert_eq!(names(load(combined, None, None).unwrap()), "a b | feature_n");

    let plain = "instance,n,a,b\nx,1,2,3\ny,4,6,5\n";
    assert!(load(plain, Some(plain), None).unwrap_err().to_string().contains("--column feature=NAME"));
    let told = granted(plain, &["feature=n"]);
    assert_eq!(names(Tables { features: Some(told.clone()), ..runtimes(told) }.join().unwrap()), "a b | n");
    assert_eq!(names(load("instance,a,b\nx,2,3\ny,6,5\n", Some(plain), None).unwrap()), "a b | n");
    assert_eq!(names(load("instance,a,b\nx,7,8\ny,9,1\n", Some(plain), None).unwrap()), "a b | n a b");
}

#[test]
fn a_failure_is_seen_under_any_heading() {
    for (heading, good, bad) in [
        ("outcome", "ok", "crash"),
        ("State", "Finished", "SegFault"),
        ("solver_status", "complete", "Birch::OutOfMemoryException"),
        ("how it went", "solved", "error"),
        ("success", "True", "False"),
        ("crashed", "0", "1"),
        ("timeout", "no", "yes"),
        ("exit code", "10", "0"),
        ("return_code", "0", "-11"),
        ("status", "ok", ""),
        ("status", "", "memout"),
        ("result", "SAT", ""),
        ("correct", "true", "false"),
    ] {
        let runs = format!("instance,solver,time,{heading}\nx,a,60,{good}\ny,a,3,{bad}\n");
        assert_eq!(losses(&runs), array![[60.0], [1000.0]], "{runs}");
    }
    for (heading, cells) in [("experiment", "timeout60"), ("proof", "false"), ("proof file", "invalid.drat")]
    {
        assert_eq!(
            losses(&format!("instance,solver,time,{heading}\nx,a,60,{cells}\n")),
            array![[60.0]],
            "{heading}"
        );
    }
    assert_eq!(losses("instance,solver,result\nx,a,60\n"), array![[60.0]]);
    assert!(refusal("instance,solver,time,outcome\nx,a,1,ok\ny,a,2,meh\n").contains("unknown status 'meh'"));
    let odd = "instance,solver,time,status,result\nx,a,100,stuck,UNKNOWN\ny,a,7,lost,UNKNOWN\n";
    assert_eq!(statuses(odd), [Status::Timeout, Status::Other]);
}

#[test]
fn wrong_and_rejected_answers_are_unsolved() {
    let solved = |heading: &str, hasty: &str, sound: &str| {
        let runs = format!("instance,solver,time,result,{heading}\nx,hasty,1,{hasty}\nx,sound,9,{sound}\n");
        statuses(&runs).iter().map(|&status| status == Status::Ok).collect_vec()
    };
    for (heading, hasty, sound) in [
        ("expected", "unsat,sat", "sat,sat"),
        ("status", "unsat,sat", "sat,sat"),
        ("known to be", "unsat,sat", "sat,sat"),
        ("expected", "7665,7615", "7615.01,7615"),
        ("verifier result", "UNSAT,RATcfoapp", "UNSAT,UNSAT-VERIFIED"),
        ("verifier-result", "SAT,SAT-INCORRECT", "SAT,--"),
        ("drat", "UNSAT,NOT VERIFIED", "UNSAT,DRATtimeout"),
        ("remark", "UNSAT,", "SAT-VERIFIED,"),
        ("remark", "SATISFIABLE,", "OPTIMUM FOUND,"),
    ] {
        assert_eq!(solved(heading, hasty, sound), [false, true], "{heading}: {hasty}");
    }
    assert_eq!(solved("verifier status", "UNSAT,memout", "UNSAT,complete"), [true, true]);
    let disputed = "instance,solver,time,result,expected\nx,a,1,sat,starexec-unknown\nx,b,2,unsat,unknown\n";
    assert!(
        warnings(&load(disputed, None, None).unwrap()).contains("'a' and 'b' contradict each other on 'x'")
    );
    assert_eq!(statuses(disputed), [Status::Ok; 2]);
}

#[test]
fn a_gap_is_unknown_unless_it_is_said_to_be_unsolved() {
    let gaps = |runs: &str, missing| {
        let extras = Extras { missing, ..Extras::default() };
        runtimes(sheet(runs).unwrap()).join_with(extras).map(|loaded| loaded.scenario.unknown_pairs()).ok()
    };
    let unmarked = "instance,a,b\nx,1,2\ny,,3\n";
    assert_eq!(gaps(unmarked, None), None);
    assert_eq!(gaps(unmarked, Some(Missing::Unknown)), Some(vec![(1, 0)]));
    assert_eq!(gaps(unmarked, Some(Missing::Unsolved)), Some(vec![]));
    assert_eq!(gaps(WIDE, None), Some(vec![(1, 0)]));
    for last in ["", "y,a,,ok\n", "y,a,0,skipped\n"] {
        let long = format!("instance,solver,time,status\nx,a,1,ok\nx,b,2,ok\ny,b,3,ok\n{last}");
        assert_eq!(gaps(&long, None), Some(vec![(1, 0)]), "{last}");
    }
}

#[test]
fn a_lower_limit_caps_a_run() {
    use Status::{Capped, Ok, Timeout};
    let limited = "instance,solver,time,time limit\nw,a,10,10\nx,a,9,10\ny,a,100,100\nz,a,timeout,20\n";
    assert_eq!(statuses(limited), [Capped, Ok, Timeout, Capped]);
    assert!(refusal(&limited.replace("9,10", "9,ten")).contains("'ten' in column 'time limit'"));
    assert_eq!(statuses("instance,a,b,c\nx,>60,>100,3\n"), [Capped, Timeout, Ok]);
    let timeouts = |times: &[f64]| {
        let rows = times.iter().zip(0..).map(|(time, row)| format!("i{row},a,{time},timeout\n"));
        statuses(&format!("instance,solver,time,status\n{}", rows.format("")))
    };
    assert_eq!(timeouts(&[60.0, 60.1, 60.02, 100.0]), [Capped, Capped, Capped, Timeout]);
    for times in [&[99.0, 99.0, 99.0][..], &[12.0, 47.0, 80.0], &[50.0], &[0.0, 0.0, 0.0]] {
        assert!(timeouts(times).iter().all(|&status| status == Timeout), "{times:?}");
    }
}

#[test]
fn a_cutoff_above_the_tables_own_is_refused() {
    let table = |fast: fn(usize) -> f64, slow: f64| {
        let row = |row: usize| match row % 2 {
            0 => format!("i{row},{},{slow}\n", fast(row)),
            _ => format!("i{row},{slow},{}\n", fast(row)),
        };
        format!("instance,a,b\n{}", (0..20).map(row).format(""))
    };
    let measured = |row| 1.0 + row as f64 / 7.0;
    assert!(refusal(&table(measured, 60.0)).contains("20 runs of 'b', 'a' end at 60"));
    assert!(
        load(&table(measured, 61.7), None, None).is_ok() && load(&table(|_| 1.0, 60.0), None, None).is_ok()
    );
}

#[test]
fn the_key_tells_instances_apart_and_joins() {
    let instances = |runs: &str, features| load(runs, features, None).unwrap().scenario.instances;
    let repeated = "hash,benchmark,a\nh1,f.cnf,1\nh2,f.cnf,2\n";
    let distinct = "hash,benchmark,a\nh1,f.cnf,1\nh2,g.cnf,2\n";
    assert_eq!(instances(repeated, None), ["h1", "h2"]);
    assert_eq!(instances(distinct, None), ["f.cnf", "g.cnf"]);
    assert_eq!(instances(distinct, Some("hash,n\nh2,1\nh1,2\n")), ["h1", "h2"]);
    assert!(refusal("id,instance,solver,time\nr1,x,a,1\nr2,x,a,2\nr3,x,b,3\n").contains("also on line 2"));

    let mut scenario = load(repeated, None, None).unwrap().scenario;
    assign_folds(&mut scenario, None, Some(&sheet("benchmark,kind,hash\nf.cnf,q,h2\nf.cnf,p,h1\n").unwrap()))
        .unwrap();
    assert_eq!(scenario.groups, ["p", "q"]);
}

#[test]
fn tables_of_runs_add_up() {
    let join = |tables: &[(&str, &str)]| {
        let mut more_runs =
            tables.iter().map(|(path, text)| Sheet::parse(Path::new(path), text).unwrap()).collect_vec();
        runtimes(more_runs.remove(0)).join_with(Extras { more_runs, ..Extras::default() })
    };
    let own = "file,time,nodes\nx,1,77\ny,100,88\n";
    let loaded =
        join(&[("a.csv.gz", own), ("b.csv", "instance,status,cpu time\ny,ok,4\nx,crash,2\n")]).unwrap();
    assert_eq!(loaded.scenario.algorithms, ["a", "b"]);
    assert_eq!(dataset(&loaded.scenario).loss, array![[1.0, 1000.0], [1000.0, 4.0]]);
    assert_eq!(join(&[("p/runs.csv", own), ("q/runs.csv", own)]).unwrap().scenario.algorithms, ["p", "q"]);

    let seeded = |seed| format!("instance,solver,seed,time\nx,a,{seed},{seed}\n");
    assert_eq!(dataset(&join(&[("1", &seeded(7)), ("2", &seeded(9))]).unwrap().scenario).loss, array![[8.0]]);
    let twice = join(&[("one", &seeded(7)), ("two", &seeded(7))]).unwrap_err().to_string();
    assert!(twice.starts_with("two:2: the run of 'a' on 'x' is also on line 2 of one"), "{twice}");
}

#[test]
fn the_roles_are_told_in_one_line() {
    let runs = "pair id,benchmark,solver,status,cpu time,memory,result\n1,x,a,complete,1,900,sat\n";
    assert_eq!(
        load(runs, None, None).unwrap().readings[0].to_string(),
        "t.csv: instance 'benchmark'; algorithm 'solver'; time 'cpu time'; status 'status'; answer 'result'; \
         left out 'pair id', 'memory'"
    );
    let odd = granted("p,q,r,s\na,x,1,n\nb,x,2,y\n", &["instance=q", "algorithm=p", "time=r", "solved=s"]);
    assert_eq!(dataset(&runtimes(odd).join().unwrap().scenario).loss, array![[1000.0, 2.0]]);
}
