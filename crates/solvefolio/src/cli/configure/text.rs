//! The results of `configure`, in words.

use itertools::Itertools;

use crate::cli::output::{figure, table};
use crate::jobs::configure::{BestExponent, ConfigureResult, GreedyResult, PrivateExponent, Spelled};

pub fn findings(result: &ConfigureResult) -> String {
    let tried = result.trials.map(|trials| format!(" with {trials} configurations")).unwrap_or_default();
    let ending = if result.interrupted { ", until interrupted" } else { "" };
    let mut lines = vec![format!("Searched on {} instances{tried}{ending}.", result.train_instances)];
    if result.inconclusive {
        lines.push("No run succeeded, so no configuration is best. Raise --cutoff or --memory.".into());
    }
    lines.extend(result.configurations.iter().map(|one| format!("{}: {}", one.name, one.line())));
    lines.extend(result.importance.sentence());
    if result.held_out.is_empty() {
        return lines.join("\n") + "\nNothing was scored on held-out instances.";
    }
    let [score, speedup] = if result.timed { ["PAR10", "speedup"] } else { ["quality", ""] };
    let instances = format!("{} held-out instances", result.test_instances);
    let mut rows = vec![vec![instances, score.into(), "solved".into(), speedup.into()]];
    for row in &result.held_out {
        let score = if row.summary.score.is_nan() { "none".into() } else { figure(row.summary.score) };
        let speedup = row.speedup.map(|speedup| format!("{speedup:.2}x")).unwrap_or_default();
        rows.push(vec![
            row.name.clone(),
            score,
            format!("{}/{}", row.summary.solved, row.summary.runs),
            speedup,
        ]);
    }
    lines.push(format!("\n{}", table(1, rows)));
    for overhead in result.held_out.iter().filter_map(|row| row.overhead) {
        lines.push(format!("That includes {} s per instance for features and the choice.", figure(overhead)));
    }
    lines.join("\n")
}

pub fn suggestions(suggestions: &[Spelled]) -> String {
    match suggestions {
        [only] => only.line(),
        all => all.iter().map(|one| format!("{}\t{}", one.name, one.line())).join("\n"),
    }
}

pub fn exponent(result: &GreedyResult) -> String {
    match result {
        GreedyResult::Best(best) => best_exponent(best),
        GreedyResult::Private(private) => private_exponent(private),
    }
}

fn private_exponent(result: &PrivateExponent) -> String {
    let PrivateExponent { instances, rho, epsilon, seeded, max_value, utility } = result;
    let source = if *seeded { "the seed, so that it is not private" } else { "the system's randomness" };
    format!(
        "rho {rho}, chosen on {instances} instances with epsilon {epsilon} and {source}.\n\
         With confidence {}, its mean value, on a scale of 0 to {max_value}, is at most {} below the best that \
         holds on a whole stretch of width {}.",
        utility.confidence,
        figure(utility.loss),
        utility.width
    )
}

fn best_exponent(best: &BestExponent) -> String {
    let BestExponent { rho, interval: [from, to], pieces, bound, .. } = best;
    let [low, high] = best.values_at_ends.map(figure);
    let target = figure(bound.target_error);
    let mut rows = vec![
        ("instances", best.instances.to_string()),
        ("best rho", format!("{rho}, as good from {from:.6} to {to:.6}; one of {pieces} pieces")),
        ("mean value", format!("{}; {low} and {high} at the range's ends", figure(best.value))),
        ("error", format!("at most {} below the best rho's expected value", figure(bound.error))),
        ("", format!("with confidence {}, for values up to {}", bound.confidence, figure(bound.max_value))),
        ("", format!("and a pseudo-dimension of at most {}", bound.pseudo_dimension)),
        ("needed", format!("{} instances for an error of {target}", bound.instances_needed)),
    ];
    for one in &best.dispersion {
        let counts = format!("{} instances jump at the best rho, {} at worst", one.at_best, one.anywhere);
        rows.push(("dispersion", format!("within {}: {counts}", one.radius)));
    }
    if let Some(regret) = &best.regret {
        let [drawn, expected, bound] = [regret.drawn, regret.expected, regret.bound].map(figure);
        let text = format!("{drawn} in all; {expected} in expectation, which is bounded by {bound}");
        rows.push(("online regret", text));
    }
    table(2, rows.into_iter().map(|(name, text)| vec![name.into(), text]))
}
