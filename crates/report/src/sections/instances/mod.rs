//! Instances: a row for every one, where each solver wins, and where the selector loses most.

mod maps;
mod plans;
mod runs;
mod table;

use itertools::Itertools;

pub use self::table::{InstanceTable, Results};
use crate::Error;
use crate::page::{Exhibit, ExhibitContent, InstanceData, instance_anchor};
use crate::survey::{Survey, descending};
use crate::table::{ShownCell, Table};

const MOST_COSTLY: usize = 20;

pub fn exhibits(survey: &Survey, table: InstanceTable) -> Result<Vec<Exhibit>, Error> {
    let points = maps::points(survey)?;
    let mut exhibits = maps::exhibits(survey, &points);
    exhibits.extend(costly(survey, &table));
    exhibits.insert(0, all(survey, table, points));
    Ok(exhibits)
}

fn costly(survey: &Survey, table: &InstanceTable) -> Option<Exhibit> {
    let (leading, _) = survey.evaluated?.leading();
    let evaluation = &leading.evaluations[0];
    let [own, .., best] = &table.results[..] else { return None };
    // Only what is sure to be lost counts. Of instances that are lost altogether, the easiest comes first.
    let details = evaluation.losses.details.iter();
    let lost =
        details.zip(&survey.virtual_best).map(|(detail, best)| detail.least_selector - best).collect_vec();
    let rows = descending(lost.iter().copied()).into_iter().take(MOST_COSTLY);
    let rows = rows.filter(|&row| lost[row] > 0.0).collect_vec();
    let names = rows.iter().map(|&row| {
        ShownCell::from(survey.data.instances.names[row].as_str())
            .linked(instance_anchor(&survey.prefix, row))
    });
    let choices = rows.iter().map(|&row| table::main_choice(survey, &evaluation.plans[row]));
    let table = Table::default()
        .with("Instance", names)
        .with("Selector", rows.iter().map(|&row| &own.readings[row]))
        .with("Main choice", choices)
        .with("Best", rows.iter().map(|&row| &best.readings[row]))
        .with("Best solver", rows.iter().map(|&row| survey.name(survey.best[row])));
    let caption =
        format!("Where {} falls furthest behind the best solver. A name leads to the plan.", leading.name);
    (!rows.is_empty())
        .then(|| Exhibit::table("costly-instances", "The instances that cost most", caption, table))
}

fn all(survey: &Survey, table: InstanceTable, map: Vec<(f64, f64)>) -> Exhibit {
    let entrants = survey.evaluated.map_or(&[][..], |evaluated| &evaluated.experiment.entrants);
    let is_repeated = survey.data.runs().most_repetitions() > 1;
    let mut caption = match survey.terms.is_runtime() {
        true => "Times are in seconds.".into(),
        false => format!("Figures are values of {}.", survey.terms.measure()),
    };
    caption += " Click a row for its runs";
    caption += match entrants {
        [] => ".",
        _ => " and plans, in which the green step solves the instance and dashed ones are not reached.",
    };
    if survey.evaluated.is_some_and(|evaluated| evaluated.seeds() > 1) {
        caption += " Folds, plans and their results are those of the first seed.";
    }
    if is_repeated {
        caption += " A figure is the mean of repetitions that all succeed. Plans are marked for the first.";
    }
    let digits = runs::digits(survey.data);
    if digits < runs::MOST_DIGITS {
        caption += &format!(" To keep the page small, runs have {digits} significant digits.");
    }
    let (runs, plans) = rayon::join(|| runs::coded(survey, digits), || plans::coded(survey, entrants));
    let data = InstanceData {
        table: table.table,
        solvers: survey.data.algorithms.clone(),
        selectors: entrants.iter().map(|entrant| entrant.name.clone()).collect(),
        runs,
        plans,
        map,
        winners: survey.winners.clone(),
        scale: table.scale,
        unit: survey.terms.unit().into(),
        maximize: survey.terms.is_maximised(),
    };
    Exhibit {
        id: "instances",
        title: "Every instance",
        caption,
        content: ExhibitContent::Instances(Box::new(data)),
    }
}
