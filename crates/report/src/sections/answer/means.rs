//! With which solvers and features the result is reached.

use itertools::Itertools;

use crate::format::{and_list, counted, percent, rounded};
use crate::survey::{Evaluated, Survey, descending};

/// A portfolio that closes this share of the gap counts as enough.
const ENOUGH: f64 = 0.9;
/// A feature with less of all importance than this is not worth naming.
const TELLING: f64 = 0.02;
/// How many solvers or features a sentence names.
const NAMED: usize = 4;

pub fn solvers(survey: &Survey) -> String {
    survey
        .evaluated
        .and_then(|evaluated| picks(survey, evaluated))
        .into_iter()
        .chain(portfolio(survey))
        .join(" ")
}

fn picks(survey: &Survey, evaluated: Evaluated) -> Option<String> {
    let picks = evaluated.picks();
    let used =
        descending(picks.iter().copied()).into_iter().filter(|&solver| picks[solver] > 0.0).collect_vec();
    let named = used
        .iter()
        .take(NAMED)
        .map(|&solver| format!("{} ({})", survey.name(solver), percent(picks[solver])));
    let most = and_list(&named.collect_vec());
    match used.len() {
        0 => None,
        1..=NAMED => Some(format!("The selector's main choice is {most}.")),
        count => Some(format!("The selector's main choice is one of {count} solvers, most often {most}.")),
    }
}

fn portfolio(survey: &Survey) -> Option<String> {
    let together = survey.together.as_ref().filter(|_| survey.is_complete())?;
    let enough =
        together.portfolios.iter().find(|portfolio| together.gap_closed(portfolio.loss) >= ENOUGH)?;
    let names = enough.members.iter().map(|&solver| survey.name(solver)).collect_vec();
    let members = match names.len() {
        1 => return None,
        count if count == survey.solvers.len() => return Some("No solver is redundant.".into()),
        2..=NAMED => and_list(&names),
        count => format!("just {count} solvers"),
    };
    let gap = percent(together.gap_closed(enough.loss));
    Some(format!("A perfect choice among {members} would close {gap} of the gap."))
}

pub fn features(survey: &Survey, evaluated: Evaluated) -> String {
    let instances = &survey.data.instances;
    let users = evaluated.step_users();
    let steps = users.iter().positions(|rows| !rows.is_empty()).collect_vec();
    if steps.is_empty() {
        return "The selector computes none.".into();
    }
    let provided = instances.schema.provided_by(&steps);
    let mut sentences = vec![format!("The selector uses {}.", counted(provided.len(), "feature"))];
    if let Some(together) = &survey.together {
        let telling = descending(together.importances.iter().copied()).into_iter();
        let telling =
            telling.filter(|feature| together.importances[*feature] > TELLING && provided.contains(feature));
        let names = telling.take(NAMED).map(|feature| &instances.schema.features[feature].name).collect_vec();
        sentences.push(match names[..] {
            [] => "None of them clearly tells the solvers apart.".into(),
            _ => format!("Most telling: {}.", and_list(&names)),
        });
    }
    if survey.terms.is_runtime() {
        let costs =
            steps.iter().flat_map(|&step| users[step].iter().map(move |&row| instances.costs[[row, step]]));
        sentences.push(match costs.sum::<f64>() / (instances.len() * evaluated.seeds()) as f64 {
            0.0 => "No cost is recorded for them, so none is charged.".into(),
            seconds => {
                format!(
                    "They cost up to {} s per instance on average, and the scores include that.",
                    rounded(seconds, 3)
                )
            }
        });
    }
    sentences.join(" ")
}
