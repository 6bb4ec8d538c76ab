//! The scores of selectors beside their baselines, in the same words for every command.

use itertools::Itertools;
use solvefolio_scenario::{Objective, Scores};
use solvefolio_select::experiment::{BaselineKind, Chosen, Estimate, Setup, Standing, Summary};

use super::format::{figure, percent, sparse_table};

/// How many algorithms a line names.
const NAMED: usize = 12;

/// One selector: the [`table`], what it gains, and the verdict.
pub fn summary(Summary { setup, standing }: &Summary) -> String {
    let table = table(setup, std::slice::from_ref(standing));
    format!("{table}\n\n{}\n{}", gains(&standing.scores), standing.conclusion)
}

/// What was done, the selectors between the baselines, and which algorithms those stand for.
pub fn table(setup: &Setup, selectors: &[Standing]) -> String {
    let baselines = setup.baselines.iter().map(|baseline| row(setup, &baseline.name, &baseline.scores, None));
    let mut rows = baselines.collect_vec();
    let virtual_best = rows.pop();
    for standing in selectors {
        let mut row = row(setup, &standing.selector, &standing.scores, Some(standing));
        if selectors.len() > 1 {
            row.push(
                standing
                    .against_best
                    .filter(|_| standing.p_against_best.is_some())
                    .map(interval)
                    .unwrap_or_default(),
            );
            row.push(standing.p_against_best.map(|p| format!("{p:.4}")).unwrap_or_default());
            row.push(standing.verdict.to_string());
        }
        rows.push(row);
    }
    let measure = measure(setup.objective);
    let header =
        ["", &measure, "solved", "gap closed [95%]", "speedup", "against the best [95%]", "p", "verdict"];
    let table = sparse_table(&header, rows.into_iter().chain(virtual_best));
    let families = selectors.iter().filter(|standing| !standing.by_family.is_empty());
    let families = families.map(|standing| format!("\n\n{}", by_family(setup.objective, standing))).join("");
    format!("{}\n\n{table}\n\n{}{families}", heading(setup), notes(setup, selectors).join("\n"))
}

fn heading(setup: &Setup) -> String {
    let split = match (&setup.test, setup.groups) {
        (Some(_), _) => format!("trained on {}", setup.scenario),
        (None, Some(groups)) => format!("{} folds that keep {groups} families whole", setup.folds),
        (None, None) => format!("{} folds", setup.folds),
    };
    let seeds = match setup.seeds.len() {
        1 => String::new(),
        count => format!(", means of {count} seeds ± their standard deviation"),
    };
    let name = setup.test.as_ref().unwrap_or(&setup.scenario);
    let instances = setup.baselines[0].scores.instances;
    format!("{name}: {instances} instances, {} algorithms, {split}{seeds}", setup.algorithms)
}

fn row(setup: &Setup, name: &str, scores: &Scores, standing: Option<&Standing>) -> Vec<String> {
    let spread = standing.and_then(|standing| standing.spread).filter(|_| scores.bounds.is_none());
    let spread = spread.map(|spread| format!(" ± {}", figure(spread.score))).unwrap_or_default();
    let gap = standing.and_then(|standing| standing.gap).map(interval).or(scores.gap_closed.map(percent));
    let score = loss(setup.objective, scores.score, scores.bounds.as_ref().map(|bounds| bounds.score));
    let solved = scores.solved.map(|solved| ((solved * 100.0).round() / 100.0).to_string());
    let speedup = scores.speedup.map(|speedup| format!("{speedup:.2}x"));
    [Some(name.into()), Some(score + &spread), solved, gap, speedup].map(Option::unwrap_or_default).into()
}

fn notes(setup: &Setup, selectors: &[Standing]) -> Vec<String> {
    let named = setup.baselines.iter().filter(|baseline| baseline.kind != BaselineKind::VirtualBest);
    let mut notes = named.map(|b| format!("{}: {}", b.name, chosen(&b.algorithms, "folds"))).collect_vec();
    for Standing { selector, kept, planned, cores, scores, .. } in selectors {
        if let Some(known) =
            scores.bounds.as_ref().map(|bounds| bounds.known_instances).filter(|&known| known > 0)
        {
            let [own, sbs] = [scores.score, scores.sbs].map(|mean| loss(setup.objective, mean, None));
            notes.push(format!("{selector} scores {own} and the single best {sbs} on the {known} instances where both are known."));
        }
        if !kept.is_empty() {
            notes.push(format!("{selector} keeps: {}", chosen(kept, "folds")));
        }
        if *cores > 1 {
            notes.push(format!("{selector} runs, on {cores} cores: {}", chosen(planned, "plans")));
        }
    }
    if setup.objective.cutoff().is_some() {
        notes.push(format!("Speedups count the {} instances that some algorithm solves.", setup.solvable));
    }
    if let Some(bounds) = &setup.baselines[0].scores.bounds {
        let runs = bounds.coverage;
        notes.push(format!(
            "Of {} pairs of instance and algorithm, {} have no run, and {} runs are capped. Ranges and intervals hold \
             whatever those would do; other figures count only what is known.",
            runs.pairs, runs.unknown, runs.capped
        ));
    }
    notes
}

fn by_family(objective: Objective, standing: &Standing) -> String {
    let rows = standing.by_family.iter().map(|family| {
        let scores = &family.scores;
        let bounds = scores.bounds.as_ref();
        vec![
            family.family.clone(),
            scores.instances.to_string(),
            loss(objective, scores.sbs, bounds.map(|bounds| bounds.sbs)),
            loss(objective, scores.score, bounds.map(|bounds| bounds.score)),
            loss(objective, scores.vbs, bounds.map(|bounds| bounds.vbs)),
            scores.gap_closed.map(percent).unwrap_or_default(),
        ]
    });
    sparse_table(
        &["family", "instances", "single best", &standing.selector, "virtual best", "gap closed"],
        rows,
    )
}

/// What a selector gains, in a line.
pub fn gains(scores: &Scores) -> String {
    let gap = match (scores.gap_closed, &scores.bounds) {
        (Some(gap), _) => format!("gap closed {}", percent(gap)),
        (None, Some(_)) => return "the gap closed is not known".into(),
        (None, None) => "no gap to close".into(),
    };
    let speedup = scores.speedup.map(|speedup| format!(", speedup {speedup:.2}x")).unwrap_or_default();
    let known =
        scores.bounds.as_ref().map(|bounds| format!("on the {} known instances: ", bounds.known_instances));
    let penalty = figure(scores.misclassification_penalty);
    format!("{}{gap}{speedup}, misclassification penalty {penalty}", known.unwrap_or_default())
}

/// What a mean loss is called.
pub fn measure(objective: Objective) -> String {
    match objective {
        Objective::Runtime { penalty, .. } => format!("PAR{penalty}"),
        Objective::Quality { maximize: true } => "mean (higher is better)".into(),
        Objective::Quality { maximize: false } => "mean (lower is better)".into(),
    }
}

/// A loss as it was measured, or its `bounds` where it has some. A maximised measure gets its sign back.
pub fn loss(objective: Objective, loss: f64, bounds: Option<[f64; 2]>) -> String {
    let sign = if objective == (Objective::Quality { maximize: true }) { -1.0 } else { 1.0 };
    let ends = bounds.unwrap_or([loss; 2]).map(|end| sign * end);
    ends.into_iter().sorted_by(f64::total_cmp).map(figure).dedup().join(" to ")
}

/// A share of the gap with its interval.
pub fn interval(Estimate { value, low, high }: Estimate) -> String {
    format!("{} [{}, {}]", percent(value), percent(low), percent(high))
}

fn chosen(algorithms: &[Chosen], among: &str) -> String {
    let named = algorithms.iter().take(NAMED).map(|Chosen { algorithm, share }| match share {
        1.0 => algorithm.clone(),
        _ => format!("{algorithm} ({:.0}% of {among})", 100.0 * share),
    });
    let more = (algorithms.len() > NAMED).then(|| format!("and {} more", algorithms.len() - NAMED));
    named.chain(more).join(", ")
}
