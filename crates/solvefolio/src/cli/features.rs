//! The `features` command.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use solvefolio_sat::{Answer, Extractor, feature_schema};
use solvefolio_scenario::{FeatureRecord, FeatureSchema, files};

use crate::cli::{Global, output};

/// Compute features of SAT formulas, or of any files, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Steps on formulas: base, diameter, propagation, search-space, saps, gsat, learning, survey, lp.
Steps on any file: bytes, image. 'all' is every step but image.

Examples:
  solvefolio features formulas/*.cnf.xz -o features.csv
  solvefolio features problem.cnf --steps base,learning --json")]
pub struct Features {
    /// DIMACS files, plain or compressed; '-' is standard input [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The steps to compute, with those that they require
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "all")]
    steps: Vec<String>,
    /// Add two columns per step: its CPU seconds and its status
    #[arg(long)]
    costs: bool,
    /// Give up on a step after so many seconds, and leave its values missing
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    timeout: Option<Duration>,
    /// Write the rows of the good files even if others are broken; the exit code is still 1
    #[arg(long)]
    keep_going: bool,
    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

struct Row {
    instance: String,
    record: FeatureRecord,
    satisfiable: Option<bool>,
}

impl Features {
    pub fn run(mut self, global: &Global) -> Result<ExitCode> {
        let schema = feature_schema(&self.steps)?;
        if self.files.is_empty() {
            ensure!(!io::stdin().is_terminal(), "name at least one FILE, or pipe a formula in");
            self.files.push("-".into());
        }
        if let Some(target) = self.output.as_ref().and_then(|path| path.canonicalize().ok()) {
            let is_input = self.files.iter().any(|path| path.canonicalize().is_ok_and(|path| path == target));
            ensure!(!is_input, "{} is an input; choose another file for the output", target.display());
        }
        let paths = self.files.iter().unique().collect_vec();
        let progress = output::progress("features", paths.len());
        let compute = |path: &&PathBuf| {
            let (record, answer) = Extractor::new(path).record(&schema, 0, self.timeout)?;
            let satisfiable = (answer != Answer::Unknown).then_some(answer != Answer::Unsatisfiable);
            Ok(Row { instance: instance_name(path), record, satisfiable })
        };
        // Sizes differ by orders of magnitude, so each file is a job of its own.
        let results: Vec<Result<Row>> =
            paths.par_iter().with_max_len(1).map(compute).inspect(|_| progress.inc(1)).collect();
        drop(progress);

        let (rows, errors): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
        errors.iter().for_each(|error| output::note(format_args!("error: {error:#}")));
        if errors.is_empty() || self.keep_going {
            let write = |out: &mut dyn Write| match global.json {
                true => writeln!(out, "{}", as_json(&schema, &rows)),
                false => out.write_all(&as_csv(&schema, &rows, self.costs)?),
            };
            match &self.output {
                Some(path) => files::write_atomically(path, write)?,
                None => write(&mut io::stdout().lock())?,
            }
        } else if !rows.is_empty() {
            output::note("nothing was written; --keep-going writes the rows of the other files");
        }
        Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn duration(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// The path as given, in a spelling that no spreadsheet takes for a formula.
fn instance_name(path: &Path) -> String {
    match path.to_string_lossy() {
        name if name == "-" => "stdin".into(),
        name if name.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("./{name}"),
        name => name.into(),
    }
}

fn as_csv(schema: &FeatureSchema, rows: &[Row], costs: bool) -> io::Result<Vec<u8>> {
    let steps = if costs { &schema.steps[..] } else { &[] };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_field("instance")?;
    let accounts =
        steps.iter().flat_map(|step| ["cost", "status"].map(|kind| format!("{}-{kind}", step.name)));
    table.write_record(schema.features.iter().map(|feature| feature.name.clone()).chain(accounts))?;
    for Row { instance, record, .. } in rows {
        table.write_field(instance)?;
        let account = |step: usize| [format!("{:.6}", record.costs[step]), record.statuses[step].to_string()];
        table.write_record(record.values.iter().map(number).chain((0..steps.len()).flat_map(account)))?;
    }
    table.into_inner().map_err(|failure| failure.into_error())
}

/// The shortest text that reads back as the same value.
fn number(value: &f64) -> String {
    if value.is_normal() && value.abs() < 1e-5 { format!("{value:e}") } else { value.to_string() }
}

fn as_json(schema: &FeatureSchema, rows: &[Row]) -> Value {
    let describe = |Row { instance, record, satisfiable }: &Row| {
        let values = schema.features.iter().zip(&record.values);
        let features: Map<_, _> =
            values.map(|(feature, value)| (feature.name.clone(), json!(value))).collect();
        let account = |step: usize| json!({"status": record.statuses[step], "seconds": record.costs[step]});
        let steps = schema.steps.iter().enumerate();
        let steps: Map<_, _> = steps.map(|(index, step)| (step.name.clone(), account(index))).collect();
        json!({"instance": instance, "satisfiable": satisfiable, "steps": steps, "features": features})
    };
    json!({"extractor": schema.extractor, "instances": rows.iter().map(describe).collect_vec()})
}
