//! The greedy knapsack algorithm, swept over its exponent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;

use super::priority::{self, Priorities, Tick};
use super::{Packing, amount, knapsack_file};
use crate::Error;
use crate::guarantees::{Family, Interval, StepFunction};

/// The sweep's time grows with the square of the items.
const MOST_ITEMS: usize = 20_000;

/// Items with a value and a size, and a limit on the sum of sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Knapsack {
    capacity: f64,
    items: Vec<(f64, f64)>,
}

impl Knapsack {
    /// A knapsack with these items, each a value and a size.
    pub fn new(capacity: f64, items: Vec<(f64, f64)>) -> Result<Self, Error> {
        Error::unless(items.len() <= MOST_ITEMS, || {
            format!("a knapsack may have at most {MOST_ITEMS} items")
        })?;
        items.iter().try_for_each(|&(value, size)| amount(value).and(amount(size)).map(drop))?;
        Ok(Self { capacity: amount(capacity)?, items })
    }

    /// Takes each item of `order` that still fits, notes the room that it found, and gives the value taken.
    fn pack(&self, order: &[usize], rooms: &mut Vec<f64>) -> f64 {
        // Sizes such as 0.1 and 0.2 must fit into 0.3, in any order.
        let mut room = self.capacity * (1.0 + 1e-13);
        let mut taken = vec![0.0; order.len()];
        rooms.clear();
        for &item in order {
            let (value, size) = self.items[item];
            rooms.push(room);
            if size <= room {
                room -= size;
                taken[item] = value;
            }
        }
        // Summed in one order, so that equal packings have equal values.
        taken.iter().sum()
    }

    fn priorities(&self) -> Priorities {
        Priorities::new(self.items.iter().copied())
    }
}

impl Packing for Knapsack {
    /// Reads the number of items and the capacity, and then a line with each item's value and size.
    fn read(path: &Path) -> Result<Self, Error> {
        super::lines::read(path, knapsack_file::parse)
    }

    /// The best value if items could be split.
    fn upper_bound(&self) -> f64 {
        let mut items: Vec<_> =
            self.items.iter().filter(|item| item.0 > 0.0 && item.1 <= self.capacity).collect();
        items.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        let mut room = self.capacity;
        let take = |&(value, size): &(f64, f64)| {
            let share = if size <= room { 1.0 } else { room / size };
            room = (room - size).max(0.0);
            share * value
        };
        items.into_iter().map(take).sum()
    }

    fn most_breakpoints(&self) -> u64 {
        (self.items.len() * self.items.len().saturating_sub(1) / 2) as u64
    }
}

/// Goes through the items in descending order of value / size^ρ, and takes each that fits. The cost is minus the value.
#[derive(Clone, Copy, Debug)]
pub struct KnapsackGreedy(Interval);

impl KnapsackGreedy {
    /// The algorithms with these exponents ρ.
    pub fn new(exponents: Interval) -> Result<Self, Error> {
        priority::checked(exponents).map(Self)
    }
}

impl Family for KnapsackGreedy {
    type Instance = Knapsack;

    fn cost(&self, knapsack: &Knapsack, exponent: f64) -> f64 {
        -knapsack.pack(&knapsack.priorities().order(priority::tick(exponent)), &mut Vec::new())
    }

    /// Keeps the order sorted as ρ grows, by swapping neighbours, and packs again only after a swap that matters.
    fn costs(&self, knapsack: &Knapsack) -> StepFunction {
        let priorities = knapsack.priorities();
        let mut order = priorities.order(priority::tick(self.0.low()));
        let mut rooms = Vec::new();
        let mut costs = StepFunction::constant(self.0, -knapsack.pack(&order, &mut rooms));

        let last = priority::tick(self.0.high());
        let swap_at = |order: &[usize], place: usize| -> Option<Reverse<(Tick, usize)>> {
            let tick = priorities.overtakes(*order.get(place + 1)?, order[place])?;
            (tick <= last).then_some(Reverse((tick, place)))
        };
        let mut due: Vec<_> = (0..order.len()).map(|place| swap_at(&order, place)).collect();
        let mut swaps: BinaryHeap<_> = due.iter().copied().flatten().collect();
        let mut stale = false;
        while let Some(swap @ Reverse((tick, place))) = swaps.pop() {
            if due[place] == Some(swap) {
                order.swap(place, place + 1);
                let room = rooms[place];
                let [first, second] = [0, 1].map(|i| knapsack.items[order[place + i]].1);
                stale |= first.max(second) <= room && first + second > room;
                rooms[place + 1] = if first <= room { room - first } else { room };
                for (near, due) in due[..place + 2].iter_mut().enumerate().skip(place.saturating_sub(1)) {
                    *due = swap_at(&order, near);
                    swaps.extend(*due);
                }
                if swaps.len() > 4 * due.len() {
                    swaps = due.iter().copied().flatten().collect();
                }
            }
            if stale && swaps.peek().is_none_or(|next| next.0.0 > tick) {
                costs.set_from(priority::exponent(tick), -knapsack.pack(&order, &mut rooms));
                stale = false;
            }
        }
        costs
    }
}
