//! What features tell, and what they cost.

use itertools::Itertools;

use crate::label::Label;
use crate::page::Exhibit;
use crate::plot::style::PALETTE;
use crate::plot::{Bars, Plot};
use crate::survey::{Survey, descending, mean};
use crate::table::{ShownCell, Table};

const MOST_BARS: usize = 15;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    if !survey.study.has_features() {
        return Vec::new();
    }
    let importances = survey.together.as_ref().map(|together| &together.importances[..]);
    match importances.filter(|importances| importances.iter().any(|&share| share > 0.0)) {
        Some(importances) => {
            vec![plot(survey, importances), steps(survey, Some(importances)), table(survey, importances)]
        }
        None => vec![steps(survey, None)],
    }
}

fn plot(survey: &Survey, importances: &[f64]) -> Exhibit {
    let labels =
        Label::distinct(survey.data.instances.schema.features.iter().map(|feature| feature.name.as_str()));
    let top = descending(importances.iter().copied()).into_iter().take(MOST_BARS);
    let rows = top.map(|feature| (&labels[feature], 100.0 * importances[feature]));
    let bars = Bars::plain("Importance (%)", PALETTE[0], rows);
    let caption = format!(
        "A forest learns which solvers do better or worse than the others on an instance. A feature's importance is \
         its share of the error that shuffling features adds on held-out instances. Features that say the same thing \
         split it between them.{}",
        survey.scope()
    );
    Exhibit::plot("importance", "Feature importance", caption, Plot::full(|width| bars.draw(width)))
}

fn table(survey: &Survey, importances: &[f64]) -> Exhibit {
    let instances = &survey.data.instances;
    let order = descending(importances.iter().copied());
    let mut steps_of = vec![Vec::new(); order.len()];
    for step in &instances.schema.steps {
        step.provides.iter().for_each(|&feature| steps_of[feature].push(step.name.as_str()));
    }
    let missing =
        order.iter().map(|&feature| mean(instances.values.column(feature).mapv(|v| f64::from(v.is_nan()))));
    let table = Table::default()
        .with("Feature", order.iter().map(|&feature| instances.schema.features[feature].name.as_str()))
        .with("Step", order.iter().map(|&feature| steps_of[feature].join(", ")))
        .with("Importance", order.iter().map(|&feature| ShownCell::share(importances[feature])))
        .with("Missing", missing.map(ShownCell::share));
    Exhibit::table("all-features", "All features", "Most important first.", table)
}

fn steps(survey: &Survey, importances: Option<&[f64]>) -> Exhibit {
    let instances = &survey.data.instances;
    let steps = &instances.schema.steps;
    let mut table = Table::default()
        .with("Step", steps.iter().map(|step| step.name.as_str()))
        .with("Features", steps.iter().map(|step| step.provides.len()));
    if let Some(importances) = importances {
        let sums = steps.iter().map(|step| step.provides.iter().map(|&feature| importances[feature]).sum());
        table = table.with("Importance", sums.map(ShownCell::share));
    }
    let costs = instances.costs.columns().into_iter().collect_vec();
    let has_costs = instances.costs.iter().any(|&cost| cost > 0.0);
    let presolved =
        instances.presolved.columns().into_iter().map(|column| column.iter().filter(|&&is| is).count());
    table = table
        .with_if(
            has_costs,
            "Mean cost (s)",
            ShownCell::numbers(costs.iter().map(|costs| mean(costs.iter().copied()))),
        )
        .with_if(
            has_costs,
            "Highest cost (s)",
            ShownCell::numbers(costs.iter().map(|c| c.fold(0.0, |a, &b| b.max(a)))),
        )
        .with_if(instances.presolved.iter().any(|&is| is), "Instances it solves", presolved);
    if let Some(evaluated) = survey.evaluated {
        let plans = (instances.len() * evaluated.seeds()) as f64;
        table = table.with(
            "Plans with it",
            evaluated.step_users().iter().map(|rows| ShownCell::share(rows.len() as f64 / plans)),
        );
    }
    let caption = match has_costs {
        true => "Features are computed, and paid for, a step at a time.",
        false => "No costs are recorded, so features count as free.",
    };
    Exhibit::table("feature-steps", "Feature cost", caption, table)
}
