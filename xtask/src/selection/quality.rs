//! How much of the gap selectors close, on the scenarios' own folds.

use std::collections::HashMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use solvefolio::{Config, Dataset, Selector};
use solvefolio_select::{Ablated, Part, SELECTORS};
use strum::VariantArray;

use super::{GapTable, gap, mean, scores};
use crate::support::{Results, print_header, print_row, shared};

const SEEDS: u64 = 3;
/// The best speedup of the seven approaches that Lindauer et al. compare in the AutoFolio lecture.
const LECTURE: [(&str, f64); 11] = [
    ("ASP-POTASSCO", 4.2),
    ("CPMP-2015", 3.6),
    ("CSP-2010", 3.1),
    ("MAXSAT12-PMS", 8.6),
    ("QBF-2011", 9.8),
    ("SAT11-HAND", 3.6),
    ("SAT11-INDU", 1.3),
    ("SAT11-RAND", 4.7),
    ("SAT12-ALL", 1.8),
    ("SAT12-HAND", 1.9),
    ("SAT12-INDU", 1.3),
];

pub fn selectors(datasets: &[Dataset]) -> Result<()> {
    let abouts = SELECTORS
        .iter()
        .map(|entry| entry.about)
        .filter(|about| datasets.iter().any(|d| about.applies_to(d)))
        .collect_vec();
    let mut table = GapTable::create("selectors", &abouts.iter().map(|about| about.name).collect_vec())?;
    for data in datasets {
        let gaps = abouts.iter().map(|about| {
            let keep = about.settings.contains(&"model").then_some(12);
            if about.applies_to(data) {
                gap(data, &Config { keep, ..Config::named(about.name) }, 1)
            } else {
                Ok(f64::NAN)
            }
        });
        table.add(&data.name, data.objective.cutoff().is_some(), gaps.try_collect()?)?;
    }
    table.print_means();
    Ok(())
}

pub fn default(datasets: &[Dataset]) -> Result<()> {
    let peer: Vec<HashMap<String, String>> =
        csv::Reader::from_path(shared().join("referee/peer-results.csv"))?.deserialize().try_collect()?;
    let columns = ["default", "ASF's better", "2 cores", "static set of 2", "4 cores", "static set of 4"];
    let mut table = GapTable::create("default", &columns)?;
    let mut speedups = Vec::new();
    let mut wins = 0;
    for data in datasets {
        let own = scores(data, &Config::default(), SEEDS)?;
        let row = peer
            .iter()
            .find(|row| row["scenario"].eq_ignore_ascii_case(&data.name))
            .with_context(|| data.name.clone())?;
        let mut gaps = vec![
            mean(own.iter().filter_map(|s| s.gap_closed)),
            f64::max(row["pairwise"].parse()?, row["regression"].parse()?),
        ];
        for (cores, selector) in [2, 4].into_iter().cartesian_product(["default", "single-best"]) {
            gaps.push(gap(data, &Config { cores: Some(cores), ..Config::named(selector) }, 1)?);
        }
        let runtime = data.objective.cutoff().is_some();
        wins += usize::from(runtime && gaps[0] > gaps[1]);
        table.add(&data.name, runtime, gaps)?;
        let lecture = LECTURE.iter().find(|(name, _)| *name == data.name);
        speedups.extend(
            lecture.map(|(name, best)| (name, best, mean(own.iter().filter_map(|scores| scores.speedup)))),
        );
    }
    table.print_means();
    println!("\nIt beats the better of ASF's two selectors on {wins} runtime scenarios.\n");
    let mut results = Results::create("speedups", &["scenario", "default", "best of seven approaches"])?;
    speedups.iter().try_for_each(|(name, best, own)| {
        results.add(&[name.to_string(), format!("{own:.2}"), best.to_string()])
    })
}

pub fn ablation(datasets: &[Dataset]) -> Result<()> {
    let datasets = datasets.iter().filter(|data| data.objective.cutoff().is_some()).collect_vec();
    let gaps = |selector: &dyn Selector| {
        datasets.iter().map(|data| gap(data, selector, SEEDS)).collect::<Result<Vec<_>>>()
    };
    let whole = gaps(&Config::default())?;
    print_header(&["Without", "Mean gap closed", "Change", "Scenarios worse", "Scenarios better"]);
    let row = |label: String, gaps: &[f64]| {
        let changes = gaps.iter().zip(&whole).map(|(gap, whole)| gap - whole).collect_vec();
        let count = |sign: f64| changes.iter().filter(|&change| change * sign > 0.001).count().to_string();
        let (gap, change) = (mean(gaps.iter().copied()), mean(changes.iter().copied()));
        print_row(&[label, format!("{gap:.3}"), format!("{change:+.3}"), count(-1.0), count(1.0)]);
    };
    row("nothing".into(), &whole);
    Part::VARIANTS.iter().try_for_each(|&part| gaps(&Ablated(part)).map(|gaps| row(part.to_string(), &gaps)))
}
