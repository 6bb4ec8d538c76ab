//! A folder with formulas, portfolios and solvers that are shell scripts.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use solvefolio_scenario::{Scenario, Status, aslib};

use crate::support::{Expect, solvefolio};

/// Its only model is -1 2 3.
pub const SATISFIABLE: &str = "p cnf 3 3\n1 2 0\n-1 0\n-2 3 0\n";
/// Unit propagation does not refute it.
pub const UNSATISFIABLE: &str = "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n";
/// A solver for [`SATISFIABLE`].
pub const HONEST: &str = "echo s SATISFIABLE; echo v -1 2 3 0; exit 10";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        // A name that breaks any command that passes through a shell.
        let folder = Self(tempfile::TempDir::with_prefix("a b'$(c)").unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// The lines of a file; none if it does not exist yet.
    pub fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.path(name)).unwrap_or_default().lines().map(String::from).collect()
    }

    /// Writes `p.toml`. Each script gets the instance as `$1` and the seed as `$2`.
    pub fn portfolio(&self, head: &str, scripts: &[(&str, &str)]) -> &Self {
        let table = |(name, script): &(&str, &str)| {
            format!(
                "[solvers.{name}]\ncommand = ['sh', '-c', '''{script} ''', '{name}', '{{instance}}', '{{seed}}']"
            )
        };
        self.write("p.toml", &format!("{head}\n{}\n", scripts.iter().map(table).join("\n")))
    }

    /// Writes `count` copies of [`SATISFIABLE`] into `in/`.
    pub fn formulas(&self, count: usize) -> &Self {
        (0..count).for_each(|number| _ = self.write(&format!("in/{number}.cnf"), SATISFIABLE));
        self
    }

    /// The binary with these arguments, run in the folder, with `tmp/` for its temporary files.
    pub fn call(&self, arguments: &str) -> Command {
        let mut command = solvefolio();
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp")).args(arguments.split_whitespace());
        command
    }

    /// `collect` from `p.toml` and `in/` into `out/`.
    pub fn collect(&self, options: &str) -> Command {
        self.call(&format!("collect p.toml in -o out --json {options}"))
    }

    /// Writes `m`, a model that needs no features and prefers the solvers in the order given.
    pub fn ranking(&self, solvers: &[&str]) -> &Self {
        self.train(solvers, "--selector single-best")
    }

    /// Writes `m`, a model from tables with a cutoff of 1 s, on which the solvers are ever slower.
    pub fn train(&self, solvers: &[&str], options: &str) -> &Self {
        let times = (1..=solvers.len()).map(|rank| rank as f64 / 100.0).join(",");
        self.write("times.csv", &format!("instance,{}\nx,{times}\ny,{times}\n", solvers.join(",")));
        self.write("features.csv", "instance,nvarsOrig\nx,1\ny,2\n");
        let tables = "--performance times.csv --features features.csv --cutoff 1";
        self.call(&format!("train {tables} -o m {options}")).succeeds();
        self
    }

    pub fn scenario(&self) -> Scenario {
        aslib::read(&self.path("out")).unwrap()
    }

    /// The statuses of a solver's runs in `out/`, by instance name.
    pub fn statuses(&self, solver: &str) -> Vec<Status> {
        let scenario = self.scenario();
        let runs = scenario.runs.iter().filter(|run| scenario.algorithms[run.algorithm] == solver);
        runs.sorted_by_key(|run| &scenario.instances[run.instance]).map(|run| run.status).collect()
    }

    /// The keys of the [`entries`](Self::entries).
    pub fn journal(&self) -> Vec<String> {
        self.entries().iter().map(|entry| entry["key"].to_string()).collect()
    }

    /// All whole entries in the journal of `out/`.
    pub fn entries(&self) -> Vec<serde_json::Value> {
        let files =
            fs::read_dir(self.path("out/journal")).into_iter().flatten().map(|file| file.unwrap().path());
        let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        let text = files.map(|path| fs::read_to_string(path).unwrap()).collect_vec();
        let lines =
            text.iter().flat_map(|text| text.split_inclusive('\n')).filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A process that is killed when the test ends, however it ends.
pub struct Background(pub Child);

impl Background {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The runs in the JSON of `solve` or `run`, each as `solver:status`.
pub fn runs_in(json: &str) -> Vec<String> {
    let result: serde_json::Value = serde_json::from_str(json).unwrap();
    let runs = result["runs"].as_array().unwrap().iter();
    runs.map(|run| format!("{}:{}", run["solver"], run["status"]).replace('"', "")).collect()
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The formula that `holes` + 1 pigeons fit into `holes` holes, which no probe refutes.
pub fn pigeonhole(holes: usize) -> String {
    let variable = |pigeon: usize, hole: usize| pigeon * holes + hole + 1;
    let somewhere = (0..=holes).map(|pigeon| (0..holes).map(|hole| variable(pigeon, hole)).join(" "));
    let pairs = (0..holes).cartesian_product((0..=holes).tuple_combinations::<(_, _)>());
    let alone = pairs.map(|(hole, (a, b))| format!("-{} -{}", variable(a, hole), variable(b, hole)));
    let clauses = somewhere.chain(alone).collect_vec();
    format!("p cnf {} {}\n{} 0\n", variable(holes, holes - 1), clauses.len(), clauses.join(" 0\n"))
}
