//! Exponential weights on a continuous interval, updated and sampled exactly in logarithmic time.

use rand::Rng;

use super::{Interval, StepFunction};

/// A probability density proportional to exp(−Σ rate × cost), kept as a binary tree of intervals.
#[derive(Clone, Debug)]
pub(super) struct Density {
    nodes: Vec<DensityPiece>,
}

#[derive(Clone, Copy, Debug)]
struct DensityPiece {
    from: f64,
    to: f64,
    /// The logarithm of a factor on all of the node's interval, which its children do not include.
    tilt: f64,
    /// The logarithm of the integral over the interval, with `tilt` but without the tilts above.
    mass: f64,
    /// The left child, which the right one follows.
    children: Option<usize>,
}

impl DensityPiece {
    fn leaf(from: f64, to: f64) -> Self {
        Self { from, to, tilt: 0.0, mass: (to - from).ln(), children: None }
    }
}

impl Density {
    pub fn uniform(interval: Interval) -> Self {
        Self { nodes: vec![DensityPiece::leaf(interval.low(), interval.high())] }
    }

    /// Multiplies the density by exp(−rate × cost), and gives the expected cost under the density as it was.
    pub fn penalise(&mut self, costs: &StepFunction, rate: f64) -> f64 {
        self.penalise_below(0, false, costs, rate)
    }

    fn penalise_below(&mut self, index: usize, halve: bool, costs: &StepFunction, rate: f64) -> f64 {
        let DensityPiece { from, to, children, .. } = self.nodes[index];
        let all = costs.breakpoints();
        let inside = &all[all.partition_point(|&at| at <= from)..all.partition_point(|&at| at < to)];
        if inside.is_empty() {
            let node = &mut self.nodes[index];
            let cost = costs.at(from);
            node.tilt -= rate * cost;
            node.mass -= rate * cost;
            return cost;
        }
        let left = children.unwrap_or_else(|| {
            // Halving on every other level keeps the tree shallow in whatever order breakpoints come.
            let cut = if halve { from.midpoint(to) } else { inside[inside.len() / 2] };
            self.nodes.extend([DensityPiece::leaf(from, cut), DensityPiece::leaf(cut, to)]);
            self.nodes.len() - 2
        });
        let share = self.share_of(left);
        let expected = share * self.penalise_below(left, !halve, costs, rate)
            + (1.0 - share) * self.penalise_below(left + 1, !halve, costs, rate);
        let a = self.nodes[left].mass;
        let b = self.nodes[left + 1].mass;
        let node = &mut self.nodes[index];
        node.children = Some(left);
        node.mass = node.tilt + a.max(b) + (-(a - b).abs()).exp().ln_1p();
        expected
    }

    /// A left child's share of its parent's mass.
    fn share_of(&self, left: usize) -> f64 {
        1.0 / (1.0 + (self.nodes[left + 1].mass - self.nodes[left].mass).exp())
    }

    pub fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> f64 {
        let mut node = &self.nodes[0];
        while let Some(left) = node.children {
            node = &self.nodes[left + usize::from(rng.r#gen::<f64>() >= self.share_of(left))];
        }
        rng.gen_range(node.from..node.to)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::step::tests::steps;
    use super::*;

    #[test]
    fn expected_costs_equal_the_integrals() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut seen = vec![steps(&[])];
        let mut density = Density::uniform(seen[0].interval());
        for _ in 0..60 {
            let next =
                steps(&[(rng.gen_range(0.0..0.5), rng.r#gen()), (rng.gen_range(0.5..1.0), rng.r#gen())]);
            let weight = |x: f64| (-0.7 * seen.iter().map(|costs| costs.at(x)).sum::<f64>()).exp();
            let pieces = StepFunction::mean(&[&seen[..], std::slice::from_ref(&next)].concat()).unwrap();
            let integral = |f: &dyn Fn(f64) -> f64| -> f64 {
                pieces
                    .pieces()
                    .map(|piece| (piece.to - piece.from) * weight(piece.from) * f(piece.from))
                    .sum()
            };
            let expected = integral(&|x| next.at(x)) / integral(&|_| 1.0);
            assert!((density.penalise(&next, 0.7) - expected).abs() < 1e-10);
            seen.push(next);
        }
    }

    #[test]
    fn ascending_breakpoints_and_huge_costs_do_no_harm() {
        let mut density = Density::uniform(steps(&[]).interval());
        for round in 1..50_000 {
            density.penalise(&steps(&[(0.0, 1e6), (f64::from(round) / 50_000.0, 0.0)]), 1.0);
        }
        assert!(density.sample(&mut Xoshiro256PlusPlus::seed_from_u64(1)) >= 0.99998);
    }
}
