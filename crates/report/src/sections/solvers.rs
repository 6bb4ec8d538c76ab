//! Each solver by itself: its scores, and how its runs ended.

use itertools::Itertools;
use solvefolio_scenario::Status;

use crate::page::Exhibit;
use crate::plot::{Bars, GREY, INK, Layer, PALETTE, WIDE};
use crate::survey::Survey;
use crate::table::{Cell, Table};

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    vec![scores(survey), statuses(survey)]
}

fn scores(survey: &Survey) -> Exhibit {
    let (solvers, picks) = (|| survey.ranking.iter().copied(), survey.picks());
    let contributions = || solvers().map(|solver| &survey.contributions[solver]);
    let picked = solvers().map(|solver| Cell::share(picks[solver] as f64 / survey.data.len() as f64));
    let table = Table::default()
        .with("Solver", solvers().map(|solver| survey.solver(solver)))
        .with(&survey.measure(), Cell::numbers(solvers().map(|solver| survey.value(survey.means[solver]))))
        .with_if(survey.is_runtime(), "Solved", solvers().map(|solver| survey.solved(&survey.losses(solver))))
        .with("Wins", contributions().map(|contribution| contribution.wins.len()))
        .with(
            "Marginal contribution",
            Cell::numbers(contributions().map(|contribution| contribution.marginal)),
        )
        .with("Shapley value", Cell::numbers(contributions().map(|contribution| contribution.shapley)))
        .with_if(!survey.selectors.is_empty(), "Selected", picked);
    let caption = "Best first. A solver wins an instance if it is better there than every other. Click a heading to sort.";
    Exhibit::table("solvers", "Scores", caption, table)
}

fn statuses(survey: &Survey) -> Exhibit {
    const KINDS: [(&str, &[Status], &str); 5] = [
        ("Finished", &[Status::Ok], PALETTE[0]),
        ("Timeout", &[Status::Timeout], GREY),
        ("Out of memory", &[Status::Memout], PALETTE[4]),
        ("Crash", &[Status::Crash], INK),
        (
            "Other failure",
            &[Status::Other, Status::NotApplicable, Status::Unknown, Status::Presolved],
            PALETTE[3],
        ),
    ];
    let names = survey.ranking.iter().map(|&solver| survey.solver(solver)).collect_vec();
    let layer = |(name, statuses, colour): (&str, &[Status], _)| {
        let count = |&solver: &usize| {
            statuses.iter().filter_map(|status| survey.study.statuses[solver].get(status)).sum::<usize>()
                as f64
        };
        Layer { name: name.into(), colour, values: survey.ranking.iter().map(count).collect() }
    };
    let layers = KINDS
        .into_iter()
        .map(layer)
        .filter(|layer| layer.values.iter().any(|&runs| runs > 0.0))
        .collect_vec();
    let caption = match &layers[..] {
        [only] => format!("All runs have the same status: {}.", only.name.to_lowercase()),
        _ => "How each solver's runs ended. One that finished after the cutoff counts as a timeout.".into(),
    };
    let bars = Bars { width: WIDE, label: "Runs", names, layers, whiskers: Vec::new(), reach: 0.0 };
    Exhibit::plot("statuses", "Run statuses", caption, bars.draw())
}
