//! The cactus plot and the ECDF: of runtimes, or of the distance from the best value on each instance.

use itertools::Itertools;
use solvefolio_select::experiment::{BaselineKind, Entrant};

use crate::analysis::Finishes;
use crate::format::capitalised;
use crate::label::Label;
use crate::page::Exhibit;
use crate::plot::{Axis, Curve, Plot, Scale, curves};
use crate::survey::{Survey, all_plans};

/// With no selector to show, this many solvers get a colour.
const HIGHLIGHTED_SOLVERS: usize = 5;
/// Beside selectors, the legend names the solvers only if they are this few.
const NAMED_SOLVERS: usize = 3;

/// A curve that has no points yet, and what it is to show.
type SolverLine<'a> = (Curve, &'a Finishes);

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let contenders = contenders(survey);
    let solvers = survey.ranking.iter().enumerate().map(|(rank, &solver)| {
        let solver = &survey.solvers[solver];
        (solver_curve(survey, solver.label.clone(), rank), &solver.finishes)
    });
    let lines =
        contenders.iter().map(|(curve, finishes)| (curve.clone(), finishes)).chain(solvers).collect_vec();
    let longest = lines.iter().filter_map(|(_, finishes)| finishes.steps.last()).map(|step| step.0);
    let end = survey.data.objective.cutoff().unwrap_or_else(|| longest.fold(0.0, f64::max));
    vec![cactus(survey, &lines, end), ecdf(survey, &lines, end)]
}

/// The virtual best, the selectors, and the baselines that are chosen in training.
fn contenders(survey: &Survey) -> Vec<(Curve, Finishes)> {
    let mut lines = vec![(Curve::baseline("Virtual best".into(), 0), survey.best_finishes())];
    let Some(evaluated) = survey.evaluated else { return lines };
    let entrants = &evaluated.experiment.entrants;
    let labels = Label::distinct(entrants.iter().map(|entrant| entrant.name.as_str()));
    for (index, (entrant, label)) in entrants.iter().zip(labels).enumerate() {
        lines.push((Curve::highlighted(label, index), finishes(survey, entrant)));
    }
    let trained = evaluated.baselines().iter().filter(|baseline| baseline.kind == BaselineKind::Trained);
    for (baseline, index) in trained.zip(1..) {
        let label = capitalised(&baseline.name).as_str().into();
        lines.push((Curve::baseline(label, index), finishes(survey, &baseline.entrant)));
    }
    lines
}

fn finishes(survey: &Survey, entrant: &Entrant) -> Finishes {
    Finishes::of(survey.data, all_plans(entrant), entrant.evaluations.len(), &survey.virtual_best)
}

fn solver_curve(survey: &Survey, label: Label, rank: usize) -> Curve {
    if survey.evaluated.is_none() && rank < HIGHLIGHTED_SOLVERS {
        Curve::highlighted(label, rank)
    } else if survey.solvers.len() <= NAMED_SOLVERS {
        Curve::beside(label, rank)
    } else {
        Curve::background(label, if survey.evaluated.is_some() { "Each solver" } else { "Other solvers" })
    }
}

/// What the two axes measure, and what their instances do.
fn words(survey: &Survey) -> (String, &'static str, &'static str) {
    match (survey.terms.is_runtime(), survey.is_complete()) {
        (true, true) => {
            ("Time per instance (s)".into(), "Instances solved", "are solved within a given time each")
        }
        (true, false) => (
            "Time per instance (s)".into(),
            "Instances known to be solved",
            "are solved within a given time each",
        ),
        (false, _) => (
            format!("Distance from the best {}", survey.terms.measure()),
            "Instances within that distance",
            "come within a given distance of their best value",
        ),
    }
}

/// What a reader must know of how the lines count.
fn counting(survey: &Survey) -> String {
    let mut sentences = String::new();
    if survey.data.runs().most_repetitions() > 1 {
        sentences += " Each repetition counts with its share.";
    }
    if !survey.is_complete() {
        sentences +=
            " Only recorded results count, so a line with missing or capped runs may in truth be better.";
    }
    sentences
}

fn cactus(survey: &Survey, lines: &[SolverLine], end: f64) -> Exhibit {
    let drawn = lines.iter().map(|(curve, finishes)| {
        let points = finishes.steps.iter().map(|&(time, count)| (count, time));
        curve.clone().through([(0.0, 0.0)].into_iter().chain(points))
    });
    let drawn = drawn.collect_vec();
    // The part in which all lines lie on the axis would only take room.
    let flat =
        lines.iter().map(|(_, finishes)| finishes.solved_before(end / 100.0)).fold(f64::INFINITY, f64::min);
    let most = lines.iter().map(|(_, finishes)| finishes.solved()).fold(0.0, f64::max);
    let (quantity, reached, limit) = words(survey);
    let x = Axis::counting(reached, (0.9 * flat) as usize, most.ceil() as usize);
    let y = Axis::new(quantity, Scale::linear([0.0, end]));
    let caption = format!("How many instances {limit}. Further right is better.{}", counting(survey));
    Exhibit::plot("cactus", "Cactus plot", caption, Plot::full(|width| curves(&x, &y, &drawn, width)))
}

fn ecdf(survey: &Survey, lines: &[SolverLine], end: f64) -> Exhibit {
    let times = lines.iter().flat_map(|(_, finishes)| &finishes.steps).map(|step| step.0);
    let is_runtime = survey.terms.is_runtime();
    let scale = if is_runtime { Scale::logarithmic(times, end) } else { Scale::linear([0.0, end]) };
    let drawn = lines.iter().map(|(curve, finishes)| {
        let mut points = Vec::new();
        let mut share = 0.0;
        for &(time, count) in &finishes.steps {
            points.push((time, share));
            share = 100.0 * count / survey.data.len() as f64;
            points.push((time, share));
        }
        curve.clone().through(points.into_iter().chain([(scale.high(), share)]))
    });
    let drawn = drawn.collect_vec();
    let (quantity, reached, limit) = words(survey);
    let x = Axis::new(quantity, scale);
    let y = Axis::new(format!("{reached} (%)"), Scale::linear([0.0, 100.0]));
    let detail = if is_runtime { " The logarithmic axis shows what easy instances pay." } else { "" };
    let caption =
        format!("The share of all instances that {limit}. Higher is better.{detail}{}", counting(survey));
    Exhibit::plot(
        "ecdf",
        "Empirical distribution",
        caption,
        Plot::full(|width| curves(&x, &y, &drawn, width)),
    )
}
