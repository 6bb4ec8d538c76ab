//! The answer from the leading selector's scores.

use itertools::Itertools;
use solvefolio_scenario::{Bounds, Scores};
use solvefolio_select::experiment::{Baseline, BaselineKind, Entrant, Verdict};

use crate::format::{and_list, counted, expected, percent, rounded};
use crate::page::PageAnswer;
use crate::survey::{Evaluated, Survey, mean};

/// On fewer instances than this, bootstrap intervals come out too narrow.
const FEW: usize = 50;

pub fn answer(survey: &Survey, evaluated: Evaluated) -> PageAnswer {
    let (_, standing) = evaluated.leading();
    let tone = match standing.verdict {
        Verdict::Pays => "pays",
        Verdict::Unclear | Verdict::Unknown => "unclear",
        Verdict::DoesNotPay | Verdict::NoGap => "loses",
    };
    let mut figures = match &standing.scores.bounds {
        Some(bounds) => bounded_figures(survey, bounds),
        None => exact_figures(survey, evaluated),
    };
    figures.extend(solved(survey, evaluated));
    let points =
        vec![("Against what?", baselines(survey, evaluated)), ("How sure?", certainty(survey, evaluated))];
    PageAnswer { verdict: verdict(survey, evaluated), tone, figures, points }
}

/// The conclusion, with the two scores that decide it.
fn verdict(survey: &Survey, evaluated: Evaluated) -> String {
    let (entrant, standing) = evaluated.leading();
    if standing.verdict == Verdict::NoGap {
        return standing.conclusion.clone();
    }
    let rival = &evaluated.baselines()[standing.rival];
    let [own, other] = [&standing.scores, &rival.scores].map(|scores| score(survey, scores));
    let measure = survey.terms.measure();
    format!(
        "{} Its {measure}{} is {own}, against {other} for the {}.",
        standing.conclusion,
        on_cores(entrant),
        rival.name
    )
}

fn on_cores(entrant: &Entrant) -> String {
    if entrant.cores > 1 { format!(" on {} cores", entrant.cores) } else { String::new() }
}

/// The baseline that is chosen in training and has as many cores as the leading selector.
fn peer<'a>(evaluated: Evaluated<'a>) -> &'a Baseline {
    let cores = evaluated.leading().0.cores;
    let mut trained = evaluated.baselines().iter().filter(|baseline| baseline.kind == BaselineKind::Trained);
    trained.find(|baseline| baseline.cores == cores).unwrap_or(evaluated.single_best())
}

fn exact_figures(survey: &Survey, evaluated: Evaluated) -> Vec<(String, String)> {
    let (entrant, standing) = evaluated.leading();
    let scores = &standing.scores;
    let terms = survey.terms;
    let peer = peer(evaluated);
    let cores = on_cores(entrant);
    let mut figures = vec![(
        terms.amount(scores.score),
        format!(
            "{}{cores} over all instances; the {} has {}",
            terms.measure(),
            peer.name,
            terms.amount(peer.scores.score)
        ),
    )];
    if let Some(gap) = scores.gap_closed {
        let beside = peer.scores.gap_closed.filter(|_| peer.cores > 1);
        let beside =
            beside.map(|gap| format!("; the {} closes {}", peer.name, percent(gap))).unwrap_or_default();
        figures
            .push((percent(gap), format!("of the gap from single best to virtual best is closed{beside}")));
    }
    if let Some((own, other)) = scores.speedup.zip(peer.scores.speedup) {
        let [before, after] = [&peer.entrant, entrant].map(|entrant| terms.amount(mean_if_solvable(entrant)));
        let solvable = counted(evaluated.findings.setup.solvable, "instance");
        figures.push((
            format!("{}×", rounded(own / other, 2)),
            format!(
                "speedup over the {} on the {solvable} that some solver solves: {before} to {after}",
                peer.name
            ),
        ));
    }
    figures
}

/// The mean loss on the instances that a speedup counts.
fn mean_if_solvable(entrant: &Entrant) -> f64 {
    let losses = entrant.evaluations.iter().map(|evaluation| &evaluation.losses);
    let losses = losses.flat_map(|losses| losses.selector.iter().zip(&losses.details));
    mean(losses.filter(|(_, detail)| detail.solvable).map(|(&loss, _)| loss))
}

fn bounded_figures(survey: &Survey, bounds: &Bounds) -> Vec<(String, String)> {
    let terms = survey.terms;
    let meaning =
        format!("{} over all instances; the single best has {}", terms.measure(), terms.range(bounds.sbs));
    let mut figures = vec![(terms.range(bounds.score), meaning)];
    if let [Some(low), Some(high)] = bounds.gap_closed {
        let range = [low, high].map(percent).iter().dedup().join(" to ");
        figures.push((range, "of the gap from single best to virtual best is closed".into()));
    }
    figures
}

fn solved(survey: &Survey, evaluated: Evaluated) -> Option<(String, String)> {
    let peer = peer(evaluated);
    let own = expected(evaluated.leading().1.scores.solved?);
    let other = expected(peer.scores.solved?);
    let perfect = expected(evaluated.baselines().last()?.scores.solved?);
    let known = if survey.is_complete() { "" } else { "known to be " };
    Some((
        own,
        format!("instances {known}solved; the {} solves {other}, the virtual best {perfect}", peer.name),
    ))
}

fn score(survey: &Survey, scores: &Scores) -> String {
    survey.terms.range(scores.bounds.as_ref().map_or([scores.score; 2], |bounds| bounds.score))
}

fn baselines(survey: &Survey, evaluated: Evaluated) -> String {
    let all = evaluated.baselines();
    let sentences = all.iter().enumerate().map(|(index, baseline)| {
        if baseline.kind == BaselineKind::Hindsight && all[index - 1].algorithms == baseline.algorithms {
            return format!("That is also the {}.", baseline.name);
        }
        let is_fixed = baseline.algorithms.iter().all(|chosen| chosen.share == 1.0);
        let names = and_list(&baseline.algorithms.iter().map(|chosen| &chosen.algorithm).collect_vec());
        let what = match baseline.kind {
            BaselineKind::VirtualBest => "each instance's best solver".into(),
            BaselineKind::Hindsight => format!("{names}, chosen on the scored instances themselves"),
            BaselineKind::Trained if is_fixed => format!("{names}, chosen in training"),
            BaselineKind::Trained => {
                format!(
                    "chosen anew in each fold's training, most often {}",
                    baseline.algorithms[0].algorithm
                )
            }
        };
        format!("The {} ({what}) scores {}.", baseline.name, score(survey, &baseline.scores))
    });
    sentences.collect_vec().join(" ")
}

fn certainty(survey: &Survey, evaluated: Evaluated) -> String {
    let (_, standing) = evaluated.leading();
    let scores = &standing.scores;
    let setup = &evaluated.findings.setup;
    let mut sentences = Vec::new();
    if let Some(gap) = standing.gap {
        let [low, high] = [gap.low, gap.high].map(percent);
        sentences.push(format!("With 95% confidence, the gap closed is between {low} and {high}."));
    }
    if scores.instances < FEW {
        sentences.push("With so few instances, take intervals as a rough guide.".into());
    }
    if let Some(bounds) = scores.bounds.as_ref().filter(|bounds| bounds.known_instances > 0) {
        let [own, other] = [scores.score, scores.sbs].map(|loss| survey.terms.amount(loss));
        sentences.push(format!(
            "On the {} where both results are known, the selector scores {own} and the single best {other}; \
             such instances tend to be the easy ones.",
            counted(bounds.known_instances, "instance")
        ));
    }
    if evaluated.seeds() > 1 {
        let each = and_list(&standing.by_seed.iter().map(|scores| score(survey, scores)).collect_vec());
        sentences.push(format!("Figures are means over {} seeds, which score {each}.", evaluated.seeds()));
    }
    if setup.test.is_none() {
        let kind = if setup.groups.is_some() { "families" } else { "instances" };
        sentences.push(format!(
            "Each instance was planned by a selector that had not seen it ({}-fold cross-validation), so this holds \
             for new {kind} like these.",
            setup.folds
        ));
    }
    sentences.join(" ")
}
