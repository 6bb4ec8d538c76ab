//! What the tests of several modules share.

use ndarray::Array2;
use rand::Rng;
use solvefolio_learn::search::{Configuration, Measurement, Parameter, Space, Target, ValueSet};

/// Even and odd instances, which want opposite values of the first two parameters. The third has no effect.
pub struct TwoFamilies;

impl TwoFamilies {
    pub fn space() -> Space {
        let parameter =
            |name: &str, domain, default| Parameter { name: name.into(), domain, default, condition: None };
        let number = ValueSet::Numeric { low: 0.0, high: 20.0, integer: true, log: false };
        let kinds = ValueSet::Categorical(["a", "b", "c"].map(String::from).into());
        let parameters = vec![
            parameter("x", number.clone(), 10.0),
            parameter("kind", kinds, 2.0),
            parameter("idle", number, 0.0),
        ];
        Space::new(parameters, Vec::new()).unwrap()
    }

    /// A configuration's time, relative to the best on that instance.
    pub fn slowdown(configuration: &Configuration, instance: usize) -> f64 {
        let family = (instance % 2) as f64;
        let values = configuration.values();
        (1.0 + (values[0].unwrap() - 3.0 - 14.0 * family).powi(2) / 50.0)
            * if values[1] == Some(family) { 1.0 } else { 1.5 }
    }

    /// Features that tell the families apart, with noise.
    pub fn features(&self) -> Array2<f64> {
        let mut rng = solvefolio_learn::rng(1, 0);
        Array2::from_shape_fn((self.instances(), 6), |(row, _)| (row % 2) as f64 + rng.gen_range(0.0..0.5))
    }
}

impl Target for TwoFamilies {
    fn instances(&self) -> usize {
        40
    }

    fn is_timed(&self) -> bool {
        true
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let time = Self::slowdown(configuration, instance) * (10 + instance) as f64;
        Some(Measurement { cost: time.min(cap), capped: time > cap, seconds: time.min(cap) })
    }
}
