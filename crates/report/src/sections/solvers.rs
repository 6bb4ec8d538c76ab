//! Each solver by itself: its scores, and how its runs ended.

use itertools::Itertools;
use solvefolio_scenario::Status;

use super::losses::{solved_heading, with_losses};
use crate::page::Exhibit;
use crate::plot::style::{GREY, GRID, INK, PALETTE};
use crate::plot::{Bars, Layer, Plot};
use crate::survey::Survey;
use crate::table::{ShownCell, Table};

/// A plot of more solvers would be longer than a page.
const MOST_BARS: usize = 80;

const ENDINGS: [(&str, &[Status], &str); 6] = [
    ("Finished", &[Status::Ok], PALETTE[0]),
    ("Timeout", &[Status::Timeout], GREY),
    ("Out of memory", &[Status::Memout], PALETTE[4]),
    ("Crash", &[Status::Crash], INK),
    (
        "Other failure",
        &[Status::Other, Status::NotApplicable, Status::Unknown, Status::Presolved],
        PALETTE[3],
    ),
    ("Capped", &[Status::Capped], PALETTE[2]),
];

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    vec![scores(survey), statuses(survey)]
}

/// How many of the solver's runs ended with one of `statuses`.
fn ended(survey: &Survey, solver: usize, statuses: &[Status]) -> usize {
    statuses.iter().filter_map(|status| survey.study.statuses[solver].get(status)).sum()
}

/// On how many instances the solver has no run.
fn missing(survey: &Survey, solver: usize) -> usize {
    (0..survey.data.len()).filter(|&row| survey.data.runs().of(row, solver).len() == 0).count()
}

fn scores(survey: &Survey) -> Exhibit {
    let ranking = &survey.ranking;
    let solvers = ranking.iter().map(|&solver| &survey.solvers[solver]).collect_vec();
    let means = solvers.iter().map(|solver| solver.known_mean);
    let bounded =
        solvers.iter().filter(|_| !survey.is_complete()).map(|solver| (solver.bounds, solver.known));
    let solved = solvers.iter().map(|solver| ShownCell::count(solver.finishes.solved()));
    let wins = survey.winners.iter().flatten().counts();

    let table = Table::default().with("Solver", ranking.iter().map(|&solver| survey.name(solver)));
    let mut table = with_losses(table, survey.terms, means, bounded)
        .with_if(survey.terms.is_runtime(), solved_heading(survey), solved)
        .with_if(
            survey.coverage.unknown > 0,
            "Missing",
            ranking.iter().map(|&solver| missing(survey, solver)),
        )
        .with_if(
            survey.coverage.capped > 0,
            "Capped",
            ranking.iter().map(|&s| ended(survey, s, &[Status::Capped])),
        )
        .with("Wins", ranking.iter().map(|solver| wins.get(solver).copied().unwrap_or(0)));
    if let Some(together) = survey.together.as_ref().filter(|_| survey.is_complete()) {
        let contributions = ranking.iter().map(|&solver| &together.contributions[solver]).collect_vec();
        table = table
            .with("Marginal contribution", ShownCell::numbers(contributions.iter().map(|own| own.marginal)))
            .with("Shapley value", ShownCell::numbers(contributions.iter().map(|own| own.shapley)));
    }
    if let Some(evaluated) = survey.evaluated {
        let picks = evaluated.picks();
        table = table.with("Selected", ranking.iter().map(|&solver| ShownCell::share(picks[solver])));
    }
    let order =
        if survey.is_complete() { "Best first" } else { "Ordered by the worst that the score can be" };
    let caption = format!(
        "{order}. A solver wins an instance if it is known to be better there than every other. Click a heading to sort."
    );
    Exhibit::table("solvers", "Scores", caption, table)
}

fn statuses(survey: &Survey) -> Exhibit {
    let shown = &survey.ranking[..survey.ranking.len().min(MOST_BARS)];
    let endings = ENDINGS.into_iter().map(|(name, statuses, colour)| Layer {
        name: name.into(),
        colour,
        values: shown.iter().map(|&solver| ended(survey, solver, statuses) as f64).collect(),
    });
    let values = shown.iter().map(|&solver| missing(survey, solver) as f64).collect();
    let layers = endings.chain([Layer { name: "Missing".into(), colour: GRID, values }]);
    let layers = layers.filter(|layer| layer.values.iter().any(|&runs| runs > 0.0)).collect_vec();
    let mut caption = match &layers[..] {
        [only] => format!("All runs have the same status: {}.", only.name.to_lowercase()),
        _ => "How each solver's runs ended. One that finished after the cutoff counts as a timeout.".into(),
    };
    if shown.len() < survey.ranking.len() {
        caption += &format!(" Shown are the first {MOST_BARS} of the table above.");
    }
    let names = shown.iter().map(|&solver| &survey.solvers[solver].label).collect();
    let bars = Bars { quantity: "Runs", names, layers, ..Bars::default() };
    Exhibit::plot("statuses", "Run statuses", caption, Plot::full(|width| bars.draw(width)))
}
