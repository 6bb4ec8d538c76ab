//! Which limit to give each run, and which runs to make first: the most value for the time that is left.

use itertools::{Itertools, iproduct};
use ndarray::Array2;
use solvefolio_scenario::Dataset;

use super::Request;
use crate::completion::RuntimeModel;
use crate::completion::hazard::{PerSpan, spans_at, survival};

/// The limits on offer, in cutoffs.
const LIMITS: [f64; 8] = [0.0005, 0.002, 0.007, 0.02, 0.06, 0.15, 0.4, 1.0];
/// A run of more than this share of the cutoff is long. A round makes few on one instance, since each informs the next.
const LONG: f64 = 0.03;
const LONG_RUNS_AT_ONCE: usize = 2;

/// A run's value grows with this power of its chance, since a success teaches more the less it was expected.
const SURPRISE: f32 = 0.7;

/// One run with one limit.
#[derive(Clone, Copy)]
struct Offer {
    /// In cutoffs.
    limit: f64,
    /// The demand for the run, times a power of its chance of success.
    value: f32,
    /// The expected time, in cutoffs.
    cost: f32,
}

/// Requests that are expected to take about `round` seconds, of those that the `left` seconds are best spent on.
pub fn best(
    known: &Dataset,
    model: &RuntimeModel,
    demand: &Array2<f32>,
    left: f64,
    round: f64,
) -> Vec<Request> {
    let cutoff = model.cutoff;
    let algorithms = known.algorithms.len();
    let pairs = iproduct!(0..known.len(), 0..algorithms).zip(&model.hazards).zip(demand);
    let offers = pairs.filter_map(|(((row, algorithm), hazard), &demand)| {
        let open = known.runs().of(row, algorithm).filter(|run| run.is_open(Some(cutoff)));
        let reached = open.map(|run| run.value() / cutoff).reduce(f64::max)?;
        Some((row, algorithm, offers(hazard, demand, reached, left / cutoff)))
    });
    let offers = offers.collect_vec();
    let price = price(offers.iter().map(|(.., offers)| &offers[..]), left / cutoff);

    let mut taken = offers
        .iter()
        .filter_map(|(row, algorithm, offers)| Some((*row, *algorithm, best_at(offers, price)?)))
        .collect_vec();
    // By value per cost alone, the long runs that teach the model most would all come last.
    let urgency = |offer: &Offer| offer.value / offer.cost.sqrt();
    taken.sort_by(|a, b| urgency(&b.2).total_cmp(&urgency(&a.2)));
    let mut long_runs = vec![0; known.len()];
    let (first, later): (Vec<_>, Vec<_>) = taken.into_iter().partition(|&(row, _, offer)| {
        long_runs[row] += usize::from(offer.limit > LONG);
        offer.limit <= LONG || long_runs[row] <= LONG_RUNS_AT_ONCE
    });

    let mut room = round / cutoff;
    let within = first.into_iter().chain(later).take_while_inclusive(|(.., offer)| {
        room -= f64::from(offer.cost);
        room > 0.0
    });
    within.map(|(row, algorithm, offer)| Request { row, algorithm, limit: offer.limit * cutoff }).collect()
}

/// The limits up to `most` for a run that is known to outlast `reached`, all in cutoffs.
fn offers(hazard: &PerSpan, demand: f32, reached: f64, most: f64) -> Vec<Offer> {
    let start = spans_at(reached);
    let mut offers = Vec::new();
    // The run starts again, so it first spends what it had reached.
    let mut cost = reached as f32;
    let mut earlier = (reached, 1.0);
    for limit in LIMITS.into_iter().filter(|&limit| limit > reached && limit <= most) {
        let unsolved = survival(hazard, start, spans_at(limit));
        // Successes come early between two limits, since hazards are even in the logarithm of time.
        cost += (limit - earlier.0) as f32 * (0.35 * earlier.1 + 0.65 * unsolved);
        earlier = (limit, unsolved);
        if limit == 1.0 || limit >= 2.0 * reached {
            offers.push(Offer { limit, value: demand * libm::powf(1.0 - unsolved, SURPRISE), cost });
        }
    }
    offers
}

/// The offer that is worth most beyond its cost at this price, if any is worth its cost.
fn best_at(offers: &[Offer], price: f32) -> Option<Offer> {
    let surplus = |offer: &Offer| offer.value - price * offer.cost;
    let best = offers.iter().max_by(|a, b| surplus(a).total_cmp(&surplus(b)));
    best.filter(|offer| surplus(offer) >= 0.0).copied()
}

/// The price of time at which the best offers together cost about `budget` cutoffs, by bisection of its logarithm.
fn price<'a>(offers: impl Iterator<Item = &'a [Offer]> + Clone, budget: f64) -> f32 {
    let mut low = -30f32;
    let mut high = 15.0;
    while high - low > 0.03 {
        let middle = low.midpoint(high);
        let price = libm::expf(middle);
        let taken = offers.clone().filter_map(|offers| best_at(offers, price));
        if taken.map(|offer| f64::from(offer.cost)).sum::<f64>() > budget {
            low = middle;
        } else {
            high = middle;
        }
    }
    libm::expf(low)
}
