//! SMT, MIP and MaxSAT with real solvers, from a folder to `run`, with liars in each portfolio.

use std::fs;

use itertools::Itertools;
use rand::Rng;
use serde_json::Value;

use super::fixture::Folder;
use crate::support::Need::{Program, Shared};
use crate::support::{Expect, Trial, shared, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        smt_solvers_expose_a_liar: [Program("z3"), Program("cvc5"), Program("yices-smt2")],
        mip_solvers_expose_liars: [Program("highs"), Program("scip"), Program("cbc"), Program("glpsol")],
        maxsat_solvers_expose_liars: [Program("rc2.py"), Program("clasp")],
        a_loose_gap_is_no_win: [Shared, Program("cbc")],
        every_preset_reads_an_awkward_program_alike:
            [Program("highs"), Program("scip"), Program("cbc"), Program("glpsol")],
    ]
}

const INSTANCES: u64 = 4;

/// The solved and the wrong runs of a solver, in the JSON of `collect`.
pub fn tally(summary: &Value, solver: &str) -> (u64, u64) {
    let tally = summary["solvers"].as_array().unwrap().iter().find(|tally| tally["name"] == solver).unwrap();
    (tally["solved"].as_u64().unwrap(), tally["wrong"].as_u64().unwrap())
}

/// The manual's commands on `in/`, with `liars` added to what `init` finds. Gives what `run` prints for `new`.
///
/// The presets must solve everything. No liar may have a run that counts, nor get an answer through `run`.
fn four_commands(folder: &Folder, domain: &str, presets: &[&str], liars: &[(&str, &str)]) -> String {
    let found = folder.call(&format!("init --domain {domain} -o p.toml --json")).json();
    assert!(
        presets.iter().all(|&name| found["solvers"].as_array().unwrap().contains(&name.into())),
        "{found}"
    );
    folder.portfolio(&folder.lines("p.toml").join("\n"), liars);
    let summary = folder.collect("--repetitions 2").json();
    for name in presets {
        assert_eq!(tally(&summary, name), (2 * INSTANCES, 0), "{summary}");
    }
    for (name, _) in liars {
        assert!(matches!(tally(&summary, name), (0, 1..)), "{summary}");
    }
    folder.call("train out -o m").succeeds();
    let printed = folder.call("run m new --portfolio p.toml").succeeds();

    let honest = found["solvers"].as_array().unwrap().iter();
    let gone = honest.map(|name| format!("[solvers.{name}]\nprogram = './gone'")).join("\n");
    folder.portfolio(&format!("domain = '{domain}'\n{gone}"), liars);
    assert_eq!(folder.call("run m new --portfolio p.toml").exits_with(1), "");
    printed
}

fn smt_solvers_expose_a_liar() {
    let script = |bound: u64, more: &str| {
        format!(
            "(set-logic QF_LIA)(declare-const x Int)(assert (> x 2))(assert (< x {bound}))\n{more}(check-sat)\n"
        )
    };
    let folder = Folder::new();
    folder.write("in/no.smt2", &script(3, "")).write("in/yes=1.smt2", &format!("\u{feff}{}", script(4, "")));
    folder.write("in/stated.smt2", &script(1, "(set-info :status unsat)"));
    folder.write("in/twice.SMT2", &script(9, "(push 1)(assert (= x 0))(check-sat)(pop 1)"));
    folder.write("in/README", "no instance").write("new", &script(7, ""));
    assert_eq!(four_commands(&folder, "smt", &["z3", "cvc5", "yices"], &[("liar", "echo unsat")]), "sat\n");
}

/// A knapsack of eight items as MPS, and its best value by enumeration.
fn knapsack(seed: u64) -> (String, u32) {
    let random = &mut solvefolio_learn::rng(seed, 0);
    let items = (0..8).map(|_| (random.gen_range(10..99u32), random.gen_range(10..40u32))).collect_vec();
    let fitting = items.iter().powerset().filter(|set| set.iter().map(|item| item.1).sum::<u32>() <= 90);
    let best = fitting.map(|set| set.iter().map(|item| item.0).sum()).max().unwrap();
    let columns =
        items.iter().zip(0..).map(|((value, size), at)| format!(" x{at} value {value} room {size}\n"));
    let text = format!(
        "NAME\nOBJSENSE\n MAX\nROWS\n N value\n L room\nCOLUMNS\n M 'MARKER' 'INTORG'\n{} M 'MARKER' 'INTEND'\n\
         RHS\n RHS room 90\nENDATA\n",
        columns.format("")
    );
    (text, best)
}

fn mip_solvers_expose_liars() {
    let folder = Folder::new();
    (0..INSTANCES).for_each(|seed| _ = folder.write(&format!("in/{seed}.mps"), &knapsack(seed).0));
    let (new, best) = knapsack(INSTANCES);
    folder.write("new", &new);
    let liars = [
        ("lazy", "echo =obj= 0"),
        ("denying", "echo Problem is infeasible"),
        ("boasting", "echo Result - Optimal solution found; echo Objective value: 9999"),
    ];
    let printed = four_commands(&folder, "mip", &["highs", "scip", "cbc", "glpk"], &liars);
    let numbers = printed.split_whitespace().filter_map(|word| word.parse::<f64>().ok());
    assert!(numbers.map(f64::round).contains(&best.into()), "{best}\n{printed}");
}

/// The cover of a path's edges by weighted nodes, in one of WCNF's forms, and its least weight by enumeration.
fn vertex_cover(seed: u64) -> (String, u32) {
    let random = &mut solvefolio_learn::rng(seed, 0);
    let weights = (0..8).map(|_| random.gen_range(1..50u32)).collect_vec();
    let covers =
        (0..8).powerset().filter(|set| (0..7).all(|node| set.contains(&node) || set.contains(&(node + 1))));
    let least = covers.map(|set| set.iter().map(|&node| weights[node]).sum()).min().unwrap();
    let (header, hard) = if seed.is_multiple_of(2) { ("", "h") } else { ("p wcnf 8 15 999\n", "999") };
    let edges = (1..8).map(|node| format!("{hard} {node} {} 0\n", node + 1)).join("");
    let nodes = weights.iter().zip(1..).map(|(weight, node)| format!("{weight} -{node} 0\n")).join("");
    (format!("{header}{edges}{nodes}"), least)
}

fn maxsat_solvers_expose_liars() {
    let folder = Folder::new();
    (0..INSTANCES).for_each(|seed| _ = folder.write(&format!("in/{seed}.wcnf"), &vertex_cover(seed).0));
    let (new, least) = vertex_cover(INSTANCES);
    folder.write("new", &new);
    let liars = [
        ("lazy", "echo s OPTIMUM FOUND; echo v 11111111"),
        ("denying", "echo s UNSATISFIABLE"),
        ("boasting", "echo o 1; echo s OPTIMUM FOUND; echo v 10101010"),
    ];
    let printed = four_commands(&folder, "maxsat", &["rc2", "clasp"], &liars);
    assert_eq!(printed.lines().rfind(|line| line.starts_with("o ")), Some(&*format!("o {least}")));
}

fn a_loose_gap_is_no_win() {
    let folder = Folder::new();
    folder.write(
        "p.toml",
        "domain = 'mip'\nsolvers.cbc = {}\nsolvers.loose = { preset = 'cbc', args = ['-ratio', '0.5'] }",
    );
    fs::create_dir(folder.path("in")).unwrap();
    fs::copy(shared().join("mip/p0201.mps.gz"), folder.path("in/p0201.mps.gz")).unwrap();
    let summary = folder.collect("--clock cpu").json();
    assert_eq!([tally(&summary, "cbc"), tally(&summary, "loose")], [(1, 0), (0, 1)]);
    assert!(summary["warnings"].to_string().contains("but a solution of 7615 from 'cbc'"), "{summary}");
}

/// Left to themselves, the four solvers read these bounds and this constant in different ways.
fn every_preset_reads_an_awkward_program_alike() {
    // The optimum is x = 7, y = -2, z = -3.5, with the value -7 + 2 - 3.5 - 10.
    let program = "NAME\nROWS\n N cost\n L room\n E band\nCOLUMNS\n M 'MARKER' 'INTORG'\n x cost -1 room 2\n\
        \x20M 'MARKER' 'INTEND'\n y cost -1\n z cost 1 band 2\nRHS\n cost 10 room 15\n band -3\nRANGES\n band -4\n\
        BOUNDS\n LO x 2\n UP y -2\n MI z\nENDATA\n";
    let folder = Folder::new();
    folder.write("in/best.mps", program).write("in/none.mps", &program.replace("room 15", "room 3"));
    folder.write("known.csv", "instance,answer\nbest,-18.5\nnone,infeasible\n");
    folder.write("p.toml", "domain = 'mip'\ncheck.expected = 'known.csv'\nsolvers = { highs = {}, scip = {}, cbc = {}, glpk = {} }");
    let summary = folder.collect("").json();
    for name in ["highs", "scip", "cbc", "glpk"] {
        assert_eq!(tally(&summary, name), (2, 0), "{summary}");
    }
    assert_eq!(summary["warnings"], serde_json::json!([]));
    let left = fs::read_dir(folder.path("")).unwrap().map(|file| file.unwrap().file_name()).sorted();
    assert_eq!(left.collect_vec(), ["in", "known.csv", "out", "p.toml", "tmp"]);
}
