//! The regret of online selection, as a picture.

use crate::plot::{Axis, Curve, Scale, curves};

/// An SVG of the total loss beyond the single best after each instance, for a `policy` and for the virtual best.
pub fn regret_plot(policy: &str, regret: &[f64], virtual_best: &[f64]) -> String {
    let points =
        |totals: &[f64]| (0..).map(f64::from).zip([0.0].iter().chain(totals).copied()).collect::<Vec<_>>();
    let lines = [
        Curve::highlighted(policy, 0).through(points(regret)),
        Curve::baseline("single best", 0).through([(0.0, 0.0), (regret.len() as f64, 0.0)]),
        Curve::baseline("virtual best", 1).through(points(virtual_best)),
    ];
    let range = Scale::linear(regret.iter().chain(virtual_best).copied().chain([0.0]));
    curves(&Axis::counting("instances seen", 0, regret.len()), &Axis::new("regret (s)", range), &lines)
}
