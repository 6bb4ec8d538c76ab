//! Learns an auction's reserve price: `cargo run --release -p solvefolio-configure --example reserve_price`.
//!
//! The highest bid wins if it meets the reserve, and pays the reserve or the second bid, whichever is more. With one
//! bidder, the reserve is a posted price. Prices are whole cents, so revenue is a step function of the reserve.

use rand::Rng;
use solvefolio_configure::Error;
use solvefolio_configure::guarantees::{Family, Interval, PrivateChoice, StepFunction, minimise};

const MOST_CENTS: u32 = 100;

struct Auction(Interval);

impl Family for Auction {
    /// The bids in cents, the highest first.
    type Instance = Vec<u32>;

    /// Minus the revenue.
    fn cost(&self, bids: &Vec<u32>, reserve: f64) -> f64 {
        let reserve = reserve as u32;
        let second = bids.get(1).copied().unwrap_or(0);
        if bids[0] >= reserve { -f64::from(reserve.max(second)) } else { 0.0 }
    }

    fn costs(&self, bids: &Vec<u32>) -> StepFunction {
        StepFunction::follow(self.0, |reserve| (self.cost(bids, reserve), reserve.floor() + 1.0))
    }
}

/// Auctions with uniform bids. The best reserve is half the highest possible bid, however many bid (Myerson).
fn auctions(bidders: usize, rng: &mut impl Rng) -> Vec<Vec<u32>> {
    let auction = |_| {
        let mut bids: Vec<_> = (0..bidders).map(|_| rng.gen_range(0..MOST_CENTS)).collect();
        bids.sort_by(|a, b| b.cmp(a));
        bids
    };
    (0..5000).map(auction).collect()
}

fn main() -> Result<(), Error> {
    let most = f64::from(MOST_CENTS);
    let auction = Auction(Interval::new(0.0, most)?);
    for bidders in [1, 2] {
        let costs = auction.costs_on(&auctions(bidders, &mut solvefolio_learn::rng(1, bidders)));
        let best = minimise(&costs)?;
        let private = PrivateChoice::new(&costs, Interval::new(-most, 0.0)?, 1.0)?.draw().floor();
        println!(
            "{bidders} bidding: a reserve of {} earns {:.1}; privately, {private}",
            best.from, -best.cost
        );
    }
    Ok(())
}

#[test]
fn no_price_earns_more_than_the_learned_one() {
    let auction = Auction(Interval::new(0.0, MOST_CENTS.into()).unwrap());
    for bidders in [1, 2] {
        let sample = auctions(bidders, &mut solvefolio_learn::rng(1, bidders));
        let revenue = |reserve: u32| -> u32 {
            let sold = sample.iter().filter(|bids| bids[0] >= reserve);
            sold.map(|bids| bids[1..].iter().copied().fold(reserve, u32::max)).sum()
        };
        let best = minimise(&auction.costs_on(&sample)).unwrap();
        assert_eq!(Some(revenue(best.parameter as u32)), (0..=MOST_CENTS).map(revenue).max());
        assert!((40.0..60.0).contains(&best.parameter), "{best:?}");
    }
}
