//! All that changes what a report's claim means: cores, settings, families, and runs that are missing.

use itertools::Itertools;
use solvefolio_scenario::{Coverage, Observed};
use solvefolio_select::experiment::{Entrant, Setup};

use crate::format::{and_list, counted, percent};
use crate::survey::{Evaluated, FEWEST_COMPLETE, Survey};

/// Questions, each with its answer, which is empty where there is nothing to tell.
pub fn points(survey: &Survey) -> [(&'static str, String); 2] {
    let mut sentences = survey.evaluated.map(of_selectors).unwrap_or_default();
    sentences.extend(survey.study.notes.iter().cloned());
    sentences.extend(repetitions(survey));
    sentences.extend(failures(survey));
    [("What is missing?", missing(survey)), ("On what terms?", sentences.join(" "))]
}

/// The same in a few words, for a table of scenarios.
pub fn in_brief(survey: &Survey) -> String {
    let mut words = Vec::new();
    if let Some(evaluated) = survey.evaluated {
        let (entrant, _) = evaluated.leading();
        let setup = &evaluated.findings.setup;
        words.extend((entrant.cores > 1).then(|| counted(entrant.cores, "core")));
        words.extend(settings(entrant));
        words.extend(setup.test.as_ref().map(|_| format!("trained on {}", setup.scenario)));
        words.extend(unseen_groups(setup).map(|groups| format!("{groups} families, each unseen")));
    }
    let Coverage { unknown, capped, .. } = survey.coverage;
    words.extend((unknown > 0).then(|| format!("{} missing", counted(unknown, "run"))));
    words.extend((capped > 0).then(|| format!("{} capped", counted(capped, "run"))));
    words.extend(survey.study.notes.iter().map(|note| note.trim_end_matches('.').into()));
    words.join("; ")
}

fn unseen_groups(setup: &Setup) -> Option<usize> {
    setup.groups.filter(|_| setup.test.is_none())
}

fn of_selectors(evaluated: Evaluated) -> Vec<String> {
    let setup = &evaluated.findings.setup;
    let (leading, _) = evaluated.leading();
    let mut sentences = Vec::new();
    if leading.cores > 1 {
        sentences.push(format!(
            "The selector uses {} cores (--cores), and the single best and virtual best use one. \
             So it must also beat {0} solvers that simply run side by side.",
            leading.cores
        ));
    }
    if let Some(keep) = leading.config.as_ref().and_then(|config| config.keep) {
        let kept = leading.kept.iter().map(|chosen| match chosen.share < 1.0 {
            true => format!("{} (in {} of the folds)", chosen.algorithm, percent(chosen.share)),
            false => chosen.algorithm.clone(),
        });
        let kept = and_list(&kept.collect_vec());
        sentences.push(format!("It keeps {} (--keep), chosen in training: {kept}.", counted(keep, "solver")));
    }
    if let Some(groups) = unseen_groups(setup) {
        sentences.push(format!(
            "The instances come in {groups} families (--groups), and each is scored after training on other families only."
        ));
    }
    if let Some(test) = &setup.test {
        let instances = counted(evaluated.experiment.training.len(), "instance");
        sentences.push(format!(
            "Selectors learn from the {instances} of {}, and are scored on {test}.",
            setup.scenario
        ));
    }
    sentences.extend(setup.differences.iter().cloned());
    for entrant in &evaluated.experiment.entrants {
        sentences
            .extend(settings(entrant).map(|settings| format!("Settings of {}: {settings}.", entrant.name)));
    }
    sentences
}

/// Those that were given, if any.
fn settings(entrant: &Entrant) -> Option<String> {
    let settings = entrant.config.as_ref()?.settings();
    let given = settings.iter().filter(|(name, value)| *name != "selector" || **value != *entrant.name);
    Some(given.map(|(name, value)| format!("{name} = {value}")).join(", ")).filter(|text| !text.is_empty())
}

fn repetitions(survey: &Survey) -> Option<String> {
    let most = survey.data.runs().most_repetitions();
    (most > 1).then(|| {
        format!("Runs are repeated up to {most} times. Scores and counts are means over the repetitions.")
    })
}

/// A quality measure has no penalty that a reader would know of.
fn failures(survey: &Survey) -> Option<String> {
    let failed = survey.data.runs().iter().filter(|run| matches!(run, Observed::Failed(_))).count();
    (failed > 0 && !survey.terms.is_runtime()).then(|| {
        let penalty = survey.terms.amount(survey.penalty());
        format!(
            "{} gave no value. A failure counts as {penalty}, which is worse than any value.",
            counted(failed, "run")
        )
    })
}

fn missing(survey: &Survey) -> String {
    if survey.is_complete() {
        return String::new();
    }
    let Coverage { pairs, unknown, capped } = survey.coverage;
    let mut sentences = Vec::new();
    if unknown > 0 {
        let share = percent(unknown as f64 / pairs as f64);
        sentences.push(format!(
            "The run is missing for {unknown} of {pairs} pairs of instance and solver ({share})."
        ));
    }
    if capped > 0 {
        let verb = if capped == 1 { "was" } else { "were" };
        sentences.push(format!("{} {verb} capped: stopped before the cutoff.", counted(capped, "run")));
    }
    sentences.push("No figure assumes how those would end. A range holds whatever they would do.".into());
    if survey.together.is_none() {
        sentences.push(format!(
            "Fewer than {FEWEST_COMPLETE} instances have all their runs, so portfolios, correlations and the \
             importance of features are left out."
        ));
    }
    sentences.join(" ")
}
