//! The regret of online selection, as a picture.

use crate::plot::style::WIDE;
use crate::plot::{Axis, Curve, Scale, curves};

/// An SVG of the total loss beyond the single best after each instance, for a `policy` and for the virtual best.
pub fn regret_plot(policy: &str, regret: &[f64], virtual_best: &[f64]) -> String {
    let lines = [
        Curve::highlighted(policy.into(), 0).through(from_zero(regret)),
        Curve::baseline("single best".into(), 0).through([(0.0, 0.0), (regret.len() as f64, 0.0)]),
        Curve::baseline("virtual best".into(), 1).through(from_zero(virtual_best)),
    ];
    let seen = Axis::counting("instances seen", 0, regret.len());
    let range = Scale::linear(regret.iter().chain(virtual_best).copied().chain([0.0]));
    curves(&seen, &Axis::new("regret (s)", range), &lines, WIDE).file
}

fn from_zero(totals: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    (0..).map(f64::from).zip([0.0].into_iter().chain(totals.iter().copied()))
}
