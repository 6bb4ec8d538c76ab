//! How closely the breakpoints of different instances crowd together.

use serde::Serialize;

use super::StepFunction;

/// Measured (w, k)-dispersion: at most k instances have a breakpoint within a distance w of a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Dispersion {
    /// The distance w.
    pub radius: f64,
    /// k around the given point. Regret and privacy bounds need it around the best parameter.
    pub at_best: usize,
    /// The largest k around any point.
    pub anywhere: usize,
}

impl Dispersion {
    /// Counts the instances whose cost changes within `radius` of `best`, and of the worst point.
    pub fn measure(costs: &[StepFunction], best: f64, radius: f64) -> Self {
        let mut breakpoints: Vec<_> = (costs.iter().enumerate())
            .flat_map(|(instance, costs)| costs.breakpoints().iter().map(move |&at| (at, instance)))
            .collect();
        breakpoints.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut in_window = vec![0_usize; costs.len()];
        let mut oldest = 0;
        let mut instances = 0;
        let mut anywhere = 0;
        for &(at, instance) in &breakpoints {
            instances += usize::from(in_window[instance] == 0);
            in_window[instance] += 1;
            while at - breakpoints[oldest].0 > 2.0 * radius.abs() {
                let leaving = &mut in_window[breakpoints[oldest].1];
                *leaving -= 1;
                instances -= usize::from(*leaving == 0);
                oldest += 1;
            }
            anywhere = anywhere.max(instances);
        }
        let is_near =
            |costs: &&StepFunction| costs.breakpoints().iter().any(|at| (at - best).abs() <= radius);
        Self { radius, at_best: costs.iter().filter(is_near).count(), anywhere }
    }
}

#[cfg(test)]
mod tests {
    use super::super::step::tests::steps;
    use super::*;

    #[test]
    fn an_instance_counts_once_in_a_window() {
        let costs =
            [steps(&[(0.1, 1.0), (0.11, 2.0), (0.8, 0.0)]), steps(&[(0.15, 1.0)]), steps(&[(0.5, 1.0)])];
        let counts = |radius| Dispersion::measure(&costs, 0.52, radius);
        assert_eq!([0.01, 0.03, 0.2, 0.4].map(|radius| counts(radius).anywhere), [1, 2, 3, 3]);
        assert_eq!([0.01, 0.03, 0.3, 0.4].map(|radius| counts(radius).at_best), [0, 1, 2, 3]);
    }
}
