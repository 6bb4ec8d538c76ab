//! Learns how far to trust a forecast in ski rental: `cargo run --release -p solvefolio-configure --example ski_rental`.
//!
//! Renting costs 1 a day and buying costs b. If at least b days are forecast, the skier buys on day ⌈λb⌉, and
//! otherwise on day ⌈b/λ⌉. A small λ trusts the forecast; λ = 1 ignores it.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Forecaster, Interval, Regret, StepFunction, minimise};

const PRICE: f64 = 20.0;
const LEAST_DOUBT: f64 = 0.1;

struct Season {
    days: f64,
    forecast: f64,
}

struct SkiRental(Interval);

impl Family for SkiRental {
    type Instance = Season;

    /// The competitive ratio. Where λb or b/λ is whole, the day is that of a slightly larger λ.
    fn cost(&self, season: &Season, doubt: f64) -> f64 {
        let day =
            if season.forecast >= PRICE { (doubt * PRICE).floor() + 1.0 } else { (PRICE / doubt).ceil() };
        let paid = if season.days < day { season.days } else { day - 1.0 + PRICE };
        paid / season.days.min(PRICE)
    }

    fn costs(&self, season: &Season) -> StepFunction {
        let days = (1..=(PRICE / LEAST_DOUBT) as u32).map(f64::from);
        let changes = days.map(|day| if season.forecast >= PRICE { day / PRICE } else { PRICE / day });
        StepFunction::between(self.0, changes, |doubt| self.cost(season, doubt))
    }
}

/// Seasons whose forecasts are off by up to `noise` days.
fn seasons(noise: f64, rng: &mut impl Rng) -> Vec<Season> {
    let season = |_| {
        let days = f64::from(rng.gen_range(1..=30));
        Season { days, forecast: days + rng.gen_range(-noise..=noise) }
    };
    (0..2000).map(season).collect()
}

fn main() -> Result<(), Error> {
    let rental = SkiRental(Interval::new(LEAST_DOUBT, 1.0)?);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for noise in [0.0, 30.0, 300.0] {
        let costs = rental.costs_on(&seasons(noise, &mut rng));
        let best = minimise(&costs)?;
        // The ratio lies between 1 and 1 + 1/λ.
        let mut forecaster = Forecaster::new(rental.0, 1.0 / LEAST_DOUBT, costs.len())?;
        let regret = Regret::of(&mut forecaster, &costs, &mut rng)?.expected / costs.len() as f64;
        println!(
            "noise {noise}: λ = {} has a ratio of {:.3}; online adds {regret:.3}",
            best.parameter, best.cost
        );
    }
    Ok(())
}

#[test]
fn worse_forecasts_earn_less_trust() {
    let rental = SkiRental(Interval::new(LEAST_DOUBT, 1.0).unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let [exact, useless] = [0.0, 300.0].map(|noise| {
        let seasons = seasons(noise, &mut rng);
        let best = minimise(&rental.costs_on(&seasons)).unwrap();
        let total: f64 = seasons.iter().map(|season| rental.cost(season, best.parameter)).sum();
        assert!((total / seasons.len() as f64 - best.cost).abs() < 1e-9);
        best
    });
    assert!(exact.parameter < 0.15 && exact.cost <= 1.0 + LEAST_DOUBT);
    assert!(useless.parameter > 0.3, "{useless:?}");
}
