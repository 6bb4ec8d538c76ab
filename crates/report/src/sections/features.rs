//! What features tell, and what they cost.

use itertools::Itertools;

use crate::page::Exhibit;
use crate::plot::{Bars, PALETTE, WIDE};
use crate::survey::{Survey, descending, mean};
use crate::table::{Cell, Table};

const MOST_BARS: usize = 15;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let (instances, importances) = (&survey.data.instances, &survey.importances);
    if importances.is_empty() {
        return Vec::new();
    }
    let order = descending(importances.iter().copied());
    let name = |&feature: &usize| instances.schema.features[feature].name.as_str();
    let top = order.iter().take(MOST_BARS).map(|feature| (name(feature), 100.0 * importances[*feature]));
    let plot = Bars::plain(WIDE, "Importance (%)", PALETTE[0], top).draw();
    let caption = "A forest learns which solvers do better or worse than the others on an instance. A feature's \
        importance is its share of the error that shuffling features adds on held-out instances. Features that say the \
        same thing split it between them.";

    let mut steps_of = vec![Vec::new(); order.len()];
    for step in &instances.schema.steps {
        step.provides.iter().for_each(|&feature| steps_of[feature].push(step.name.as_str()));
    }
    let missing = |&feature: &usize| {
        Cell::share(
            instances.values.column(feature).iter().filter(|v| v.is_nan()).count() as f64
                / instances.len() as f64,
        )
    };
    let table = Table::default()
        .with("Feature", order.iter().map(name))
        .with("Step", order.iter().map(|&feature| Cell::from(&*steps_of[feature].join(", "))))
        .with("Importance", order.iter().map(|&feature| Cell::share(importances[feature])))
        .with("Missing", order.iter().map(missing));
    if importances[order[0]] == 0.0 {
        return vec![steps(survey)];
    }
    vec![
        Exhibit::plot("importance", "Feature importance", caption, plot),
        steps(survey),
        Exhibit::table("all-features", "All features", "Most important first.", table),
    ]
}

fn steps(survey: &Survey) -> Exhibit {
    let instances = &survey.data.instances;
    let steps = &instances.schema.steps;
    let costs = instances.costs.columns().into_iter().map(|column| column.to_vec()).collect_vec();
    let has_costs = costs.iter().flatten().any(|&cost| cost > 0.0);
    let importance = |provides: &[usize]| Cell::share(provides.iter().map(|&f| survey.importances[f]).sum());
    let presolved =
        instances.presolved.columns().into_iter().map(|column| column.iter().filter(|&&is| is).count());
    let used =
        survey.step_users().into_iter().map(|rows| Cell::share(rows.len() as f64 / instances.len() as f64));
    let table = Table::default()
        .with("Step", steps.iter().map(|step| step.name.as_str()))
        .with("Features", steps.iter().map(|step| step.provides.len()))
        .with("Importance", steps.iter().map(|step| importance(&step.provides)))
        .with_if(has_costs, "Mean cost (s)", Cell::numbers(costs.iter().map(|costs| mean(costs))))
        .with_if(
            has_costs,
            "Highest cost (s)",
            Cell::numbers(costs.iter().map(|costs| costs.iter().copied().fold(0.0, f64::max))),
        )
        .with_if(instances.presolved.iter().any(|&is| is), "Instances it solves", presolved)
        .with_if(!survey.selectors.is_empty(), "Plans with it", used);
    let caption = match has_costs {
        true => "Features are computed, and paid for, a step at a time.",
        false => "No costs are recorded, so features count as free.",
    };
    Exhibit::table("feature-steps", "Feature cost", caption, table)
}
