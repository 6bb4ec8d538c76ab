//! Instances in the plane of their features, by the solver that wins them.

use itertools::Itertools;
use solvefolio_learn::{Inputs, Projection};

use crate::Error;
use crate::page::Exhibit;
use crate::plot::style::PALETTE;
use crate::plot::{Map, Plot, Region, Scale};
use crate::survey::Survey;

const MOST_SMALL_MAPS: usize = 30;

/// Each instance's first two principal components, from 0 to 1 in thousandths. Empty if no feature varies.
pub fn points(survey: &Survey) -> Result<Vec<(f64, f64)>, Error> {
    let inputs = Inputs::new(survey.data.instances.values.view())?;
    if inputs.width() == 0 {
        return Ok(Vec::new());
    }
    let coordinates = Projection::fit(&inputs, 2)?.project_all(&inputs);
    let [x, y] = [0, 1].map(|axis| {
        let values = (0..inputs.len()).map(|row| coordinates.get([row, axis]).copied().unwrap_or(0.0));
        let scale = Scale::linear(values.clone());
        values.map(|value| (1000.0 * scale.share(value)).round() / 1000.0).collect_vec()
    });
    Ok(x.into_iter().zip(y).collect())
}

pub fn exhibits(survey: &Survey, points: &[(f64, f64)]) -> Vec<Exhibit> {
    if points.is_empty() {
        return Vec::new();
    }
    let wins = survey.winners.iter().flatten().counts();
    let regions = wins.into_iter().sorted_by_key(|&(solver, count)| (std::cmp::Reverse(count), solver));
    let regions = regions
        .map(|(&solver, _)| Region {
            label: survey.solvers[solver].label.clone(),
            winners: vec![Some(solver)],
        })
        .collect_vec();
    let (marked, others) = regions.split_at(regions.len().min(PALETTE.len()));
    let unclaimed = match (survey.is_complete(), survey.terms.is_runtime()) {
        (false, _) => "no known winner",
        (true, true) => "tied or unsolved",
        (true, false) => "tied",
    };
    let plain = [
        Region {
            label: "another solver".into(),
            winners: others.iter().map(|region| region.winners[0]).collect(),
        },
        Region { label: unclaimed.into(), winners: vec![None] },
    ];

    let map = Map { points, winners: &survey.winners };
    let caption = "Instances with similar features lie close together. Each is marked with the solver that wins it; \
        patches of one mark are what a selector can learn. Click a mark for its instance.";
    let plot = Plot::full(|width| map.draw(marked, &plain, width));
    let mut exhibits = vec![Exhibit::plot("instance-map", "Instance map", caption, plot)];
    if regions.len() > 2 {
        let plot = Plot::full(|width| map.draw_each(&regions[..regions.len().min(MOST_SMALL_MAPS)], width));
        let cut = if regions.len() > MOST_SMALL_MAPS {
            format!(" The top {MOST_SMALL_MAPS}.")
        } else {
            String::new()
        };
        let caption =
            format!("The same map for one solver at a time, with the number of instances that it wins.{cut}");
        exhibits.push(Exhibit::plot("solver-maps", "Where each solver wins", caption, plot));
    }
    exhibits
}
