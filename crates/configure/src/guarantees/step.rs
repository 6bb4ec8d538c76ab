//! Piecewise constant functions of one parameter.

use serde::Serialize;

use crate::Error;

/// The values that a parameter may take, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// The interval between two finite numbers, of which `low` is the lower.
    pub fn new(low: f64, high: f64) -> Result<Self, Error> {
        let valid = low < high && (high - low).is_finite();
        Error::unless(valid, || {
            format!("{low} to {high} is no interval: give two numbers, the lower first")
        })?;
        Ok(Self { low, high })
    }

    /// The lower end.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The upper end.
    pub fn high(self) -> f64 {
        self.high
    }

    /// The distance between the ends.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The point at this `share` of the way from the lower end to the upper.
    pub fn at(self, share: f64) -> f64 {
        (self.low + share * self.width()).min(self.high)
    }

    /// Evenly spaced points, both ends among them.
    pub fn grid(self, points: usize) -> impl Iterator<Item = f64> {
        (0..points).map(move |point| self.at(point as f64 / (points - 1).max(1) as f64))
    }
}

/// A stretch of constant cost. It holds `from`, and holds `to` only if it is the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Piece {
    /// Where it starts.
    pub from: f64,
    /// Where the next starts.
    pub to: f64,
    /// The cost on it.
    pub cost: f64,
}

/// The widest piece of lowest cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Minimum {
    /// A short decimal near the middle of the piece.
    pub parameter: f64,
    /// Where the piece starts.
    pub from: f64,
    /// Where it ends.
    pub to: f64,
    /// The cost on it.
    pub cost: f64,
}

/// A cost for each parameter of an interval. At a breakpoint it has the cost of the piece to the right.
#[derive(Clone, Debug, PartialEq)]
pub struct StepFunction {
    interval: Interval,
    /// Ascending, and above the interval's lower end.
    breakpoints: Vec<f64>,
    /// One more than there are breakpoints.
    costs: Vec<f64>,
}

impl StepFunction {
    /// The function that is `cost` everywhere.
    pub fn constant(interval: Interval, cost: f64) -> Self {
        Self { interval, breakpoints: Vec::new(), costs: vec![cost] }
    }

    /// Follows breakpoints from left to right. `run` gives the cost at a parameter, and the next parameter at
    /// which the algorithm may act differently (infinity if there is none).
    pub fn follow(interval: Interval, mut run: impl FnMut(f64) -> (f64, f64)) -> Self {
        let mut function = Self::constant(interval, f64::NAN);
        let mut parameter = interval.low;
        while parameter <= interval.high {
            let (cost, next) = run(parameter);
            function.set_from(parameter, cost);
            parameter = next.max(parameter.next_up());
        }
        function
    }

    /// The function of an algorithm that acts alike between any two neighbours among `breakpoints`, which may come
    /// in any order and lie anywhere. `cost` is called in the middle of each stretch, where no rounding decides a tie.
    pub fn between(
        interval: Interval,
        breakpoints: impl IntoIterator<Item = f64>,
        cost: impl Fn(f64) -> f64,
    ) -> Self {
        let mut breakpoints: Vec<_> = breakpoints.into_iter().filter(|at| at.is_finite()).collect();
        breakpoints.sort_by(f64::total_cmp);
        Self::follow(interval, |from| {
            let passed = breakpoints.partition_point(|&at| at <= from);
            let next = breakpoints.get(passed).copied().unwrap_or(f64::INFINITY);
            (cost(from.midpoint(next.min(interval.high))), next)
        })
    }

    /// Sets the cost from `parameter` on. Beyond the interval, that changes nothing.
    pub fn set_from(&mut self, parameter: f64, cost: f64) {
        if parameter > self.interval.high {
            return;
        }
        while self.breakpoints.pop_if(|last| *last >= parameter).is_some() {
            self.costs.pop();
        }
        if parameter <= self.interval.low {
            self.costs[0] = cost;
        } else if self.costs.last() != Some(&cost) {
            self.breakpoints.push(parameter);
            self.costs.push(cost);
        }
    }

    /// The mean of functions on one interval.
    pub fn mean(functions: &[Self]) -> Result<Self, Error> {
        let interval = Self::common_interval(functions)?;
        let mut jumps: Vec<_> = functions.iter().flat_map(Self::jumps).collect();
        jumps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = functions.len() as f64;
        let mut total: f64 = functions.iter().map(|function| function.costs[0]).sum();
        let mut mean = Self::constant(interval, total / count);
        for (breakpoint, jump) in jumps {
            total += jump;
            mean.set_from(breakpoint, total / count);
        }
        Ok(mean)
    }

    pub(super) fn common_interval(functions: &[Self]) -> Result<Interval, Error> {
        Error::unless(!functions.is_empty(), || "at least one instance is needed".into())?;
        let interval = functions[0].interval;
        let fits = |f: &Self| f.interval == interval && f.costs.iter().all(|cost| cost.is_finite());
        Error::unless(functions.iter().all(fits), || "costs must be finite, and on one interval".into())?;
        Ok(interval)
    }

    fn jumps(&self) -> impl Iterator<Item = (f64, f64)> {
        self.breakpoints.iter().zip(self.costs.windows(2)).map(|(&at, costs)| (at, costs[1] - costs[0]))
    }

    /// The function with `change` applied to each cost.
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        let mut mapped = Self::constant(self.interval, f64::NAN);
        self.pieces().for_each(|piece| mapped.set_from(piece.from, change(piece.cost)));
        mapped
    }

    /// Where the function is defined.
    pub fn interval(&self) -> Interval {
        self.interval
    }

    /// The parameters at which the cost changes, in ascending order.
    pub fn breakpoints(&self) -> &[f64] {
        &self.breakpoints
    }

    /// The cost at `parameter`.
    pub fn at(&self, parameter: f64) -> f64 {
        self.costs[self.breakpoints.partition_point(|&breakpoint| breakpoint <= parameter)]
    }

    /// The pieces, from left to right.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.costs.iter().enumerate().map(|(index, &cost)| Piece {
            from: index.checked_sub(1).map_or(self.interval.low, |before| self.breakpoints[before]),
            to: self.breakpoints.get(index).copied().unwrap_or(self.interval.high),
            cost,
        })
    }

    /// Where the cost is lowest. Costs that differ only by the rounding of sums count as equal.
    pub fn minimum(&self) -> Minimum {
        let lowest = self.costs.iter().copied().fold(f64::INFINITY, f64::min);
        let excess = |piece: &Piece| (piece.cost - lowest - 1e-13 * lowest.abs()).max(0.0);
        let Piece { from, to, cost } = self
            .pieces()
            .min_by(|a, b| excess(a).total_cmp(&excess(b)).then((b.to - b.from).total_cmp(&(a.to - a.from))))
            .expect("there is at least one piece");
        let middle = from.midpoint(to);
        let mut rounded =
            (0..17).map(|digits| 10f64.powi(digits)).map(|scale| (middle * scale).round() / scale);
        let parameter = rounded.find(|&short| (short - middle).abs() < (to - from) / 4.0 && short < to);
        Minimum { parameter: parameter.unwrap_or(from), from, to, cost }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A function on [0, 1] from the start and cost of each piece.
    pub fn steps(pieces: &[(f64, f64)]) -> StepFunction {
        let mut function = StepFunction::constant(Interval::new(0.0, 1.0).unwrap(), 0.0);
        pieces.iter().for_each(|&(from, cost)| function.set_from(from, cost));
        function
    }

    #[test]
    fn the_mean_has_no_piece_between_jumps_at_one_point() {
        let mean = StepFunction::mean(&[steps(&[(0.0, 4.0), (0.5, 0.0)]), steps(&[(0.5, 4.0), (0.75, 6.0)])]);
        assert_eq!(mean.unwrap(), steps(&[(0.0, 2.0), (0.75, 3.0)]));
    }

    #[test]
    fn the_minimum_is_in_the_widest_lowest_piece_however_narrow() {
        assert_eq!(steps(&[(0.1, 1.0), (0.6, 0.0), (0.8, 1.0)]).minimum().parameter, 0.7);
        let narrow = steps(&[(0.3, -1.0), (0.3f64.next_up(), 0.0)]);
        assert_eq!(narrow.at(narrow.minimum().parameter), -1.0);
        assert_eq!(steps(&[(1.0, -1.0)]).minimum().parameter, 1.0);
    }

    #[test]
    fn following_finds_each_step() {
        let interval = Interval::new(0.5, 3.0).unwrap();
        let floor = StepFunction::follow(interval, |x| (x.floor(), x.floor() + 1.0));
        assert_eq!(floor.breakpoints(), [1.0, 2.0, 3.0]);
        assert_eq!([0.5, 1.0, 2.9, 3.0].map(|x| floor.at(x)), [0.0, 1.0, 2.0, 3.0]);
    }
}
