//! Iterated local search, in the manner of ParamILS.

use rand::Rng;
use rand::seq::SliceRandom;

use super::race::{Ended, Race};

/// Random changes that lead out of a local optimum.
const PERTURBATION: usize = 3;
const RESTART_CHANCE: f64 = 0.05;
/// After so many descents in a row that tried nothing new, the space counts as searched.
const MOST_IDLE: usize = 200;

pub fn search(race: &mut Race) -> Result<(), Ended> {
    let space = race.search.space;
    let mut current = race.history.incumbent;
    let mut idle = 0;
    while idle < MOST_IDLE {
        let tried = race.history.trials.len();
        while let Some(better) = first_improvement(race, current)? {
            current = better;
        }
        let start = match race.rng.gen_bool(RESTART_CHANCE) {
            true => space.sample(&mut race.rng),
            false => space.walk(&race.history.best().configuration, PERTURBATION, &mut race.rng),
        };
        race.challenge(race.history.incumbent, std::slice::from_ref(&start))?;
        current = race.enter(&start).ok_or(Ended)?;
        race.extend(current, race.search.first_instances)?;
        idle = if race.history.trials.len() == tried { idle + 1 } else { 0 };
    }
    Ok(())
}

/// The first untried neighbour that beats `current`. It also gets its chance against the incumbent.
fn first_improvement(race: &mut Race, current: usize) -> Result<Option<usize>, Ended> {
    let mut neighbours =
        race.search.space.neighbours(&race.history.trials[current].configuration, &mut race.rng);
    neighbours.retain(|neighbour| !race.has_tried(neighbour));
    neighbours.shuffle(&mut race.rng);
    for batch in neighbours.chunks(race.search.parallel.max(1)) {
        if let Some(winner) = race.challenge(current, batch)? {
            let configuration = race.history.trials[winner].configuration.clone();
            race.challenge(race.history.incumbent, &[configuration])?;
            race.extend(race.history.incumbent, 1)?;
            return Ok(Some(winner));
        }
        race.extend(current, batch.len())?;
    }
    Ok(None)
}
