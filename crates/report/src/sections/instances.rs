//! Instances: where each solver wins, and where the selector loses most.

use itertools::Itertools;
use solvefolio_learn::{Inputs, Projection};
use solvefolio_scenario::{Plan, Step};

use crate::Error;
use crate::format::rounded;
use crate::page::Exhibit;
use crate::plot::{Region, instance_map, map_per_region};
use crate::survey::{Survey, descending};
use crate::table::{Cell, Table};

const MOST_SMALL_MAPS: usize = 72;
const MOST_COSTLY: usize = 20;
/// A longer plan is cut short.
const MOST_STEPS: usize = 12;

pub fn exhibits(survey: &Survey) -> Result<Vec<Exhibit>, Error> {
    Ok(maps(survey)?.into_iter().chain(costly(survey)).collect())
}

fn maps(survey: &Survey) -> Result<Vec<Exhibit>, Error> {
    let inputs = Inputs::new(survey.data.instances.values.view())?;
    if inputs.width() == 0 {
        return Ok(Vec::new());
    }
    let coordinates = Projection::fit(&inputs, 2)?.project_all(&inputs);
    let along = |row: usize, axis: usize| coordinates.get([row, axis]).copied().unwrap_or(0.0);
    let points = (0..inputs.len()).map(|row| (along(row, 0), along(row, 1))).collect_vec();

    let wins = || survey.contributions.iter().map(|contribution| &contribution.wins);
    let region = |solver: usize| Region {
        name: survey.solver(solver),
        rows: survey.contributions[solver].wins.clone(),
    };
    let regions = descending(wins().map(|rows| rows.len() as f64)).into_iter().map(region);
    let regions = regions.filter(|region| !region.rows.is_empty()).collect_vec();
    let mut is_won = vec![false; points.len()];
    wins().flatten().for_each(|&row| is_won[row] = true);
    let name = if survey.is_runtime() { "tied or unsolved" } else { "tied" };
    let unclaimed = Region { name, rows: is_won.iter().positions(|is_won| !is_won).collect() };

    let caption = "Instances with similar features lie close together. Each is marked with the solver that wins it; \
        patches of one mark are what a selector can learn. Point at a mark for the instance.";
    let map = instance_map(&points, &survey.data.instances.names, &regions, &unclaimed);
    let mut exhibits = vec![Exhibit::plot("instance-map", "Instance map", caption, map)];
    if regions.len() > 2 {
        let maps = map_per_region(&points, &regions[..regions.len().min(MOST_SMALL_MAPS)]);
        let caption = "The same map for one solver at a time, with the number of instances that it wins.";
        exhibits.push(Exhibit::plot("solver-maps", "Where each solver wins", caption, maps));
    }
    Ok(exhibits)
}

fn costly(survey: &Survey) -> Option<Exhibit> {
    let (leading, data) = (survey.selectors.first()?, survey.data);
    let (losses, best) = (&leading.losses.selector, &survey.virtual_best);
    // Of instances that are lost altogether, the easiest comes first.
    let rows = descending(losses.iter().zip(best).map(|(loss, best)| loss - best)).into_iter();
    let rows = rows.take(MOST_COSTLY).filter(|&row| losses[row] > best[row]).collect_vec();
    let table = Table::default()
        .with("Instance", rows.iter().map(|&row| data.instances.names[row].as_str()))
        .with("Selector", rows.iter().map(|&row| outcome(survey, losses[row])))
        .with("Best", rows.iter().map(|&row| outcome(survey, best[row])))
        .with("Best solver", rows.iter().map(|&row| survey.solver(data.single_best([row]))))
        .with("Plan", rows.iter().map(|&row| Cell::from(&*describe(survey, row, &leading.plans[row]))));
    let caption = format!(
        "Where the {} selector falls furthest behind the best solver, and what it planned.",
        leading.name
    );
    (!rows.is_empty())
        .then(|| Exhibit::table("costly-instances", "The instances that cost most", caption, table))
}

fn outcome(survey: &Survey, loss: f64) -> Cell {
    let text = if survey.data.objective.solves(loss) { survey.amount(loss) } else { "unsolved".into() };
    Cell { text, number: Some(survey.value(loss)) }
}

/// `a 2 s → features (0.3 s) → b`.
fn describe(survey: &Survey, row: usize, plan: &Plan) -> String {
    let both_features = |a: &Step, b: &Step| matches!((a, b), (Step::Features(_), Step::Features(_)));
    let cost = |step: &Step| {
        if let Step::Features(step) = *step { survey.data.instances.costs[[row, step]] } else { 0.0 }
    };
    let stage = |steps: &[Step]| match (steps[0], steps.iter().map(cost).sum::<f64>()) {
        (Step::Run(slot), _) => {
            let budget = slot.budget.map(|seconds| format!(" ({} s)", rounded(seconds, 2)));
            format!("{}{}", survey.solver(slot.algorithm), budget.unwrap_or_default())
        }
        (_, seconds) if seconds > 0.0 && survey.is_runtime() => {
            format!("features ({} s)", rounded(seconds, 2))
        }
        _ => "features".into(),
    };
    let core = |steps: &Vec<Step>| {
        let mut stages = steps.chunk_by(both_features).map(stage).collect_vec();
        if stages.len() > MOST_STEPS {
            let more = stages.drain(MOST_STEPS..).count();
            stages.push(format!("{more} more"));
        }
        stages.join(" → ")
    };
    plan.cores.iter().map(core).join("; beside it: ")
}
