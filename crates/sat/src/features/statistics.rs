//! Summaries of many values, as SATzilla defines them. Those of no values are zero.

/// The names of [`Summary::spread`].
pub(super) const SPREAD: &[&str] = &["-mean", "-coeff-variation", "-min", "-max"];
/// The names of [`Summary::with_entropy`].
pub(super) const WITH_ENTROPY: &[&str] = &["-mean", "-coeff-variation", "-min", "-max", "-entropy"];
/// The names of [`with_quantiles`].
pub(super) const WITH_QUANTILES: &[&str] =
    &["-mean", "-coeff-variation", "-min", "-max", "-q90", "-q10", "-q75", "-q25", "-q50"];

/// Running moments and extremes, with a histogram for the entropy.
#[derive(Default)]
pub struct Moments {
    count: u64,
    /// Sums are of differences to the first value, so that equal values have no variance at all.
    first: f64,
    sum: f64,
    squares: f64,
    min: f64,
    max: f64,
    bins: Vec<u32>,
}

impl Moments {
    /// Adds a value that has no part in the entropy.
    #[inline]
    pub fn add(&mut self, value: f64) {
        if self.count == 0 {
            (self.first, self.min, self.max) = (value, value, value);
        }
        let difference = value - self.first;
        self.count += 1;
        self.sum += difference;
        self.squares += difference * difference;
        if value < self.min {
            self.min = value;
        }
        if value > self.max {
            self.max = value;
        }
    }

    /// Adds a whole number, which is its own bin.
    #[inline]
    pub fn add_count(&mut self, count: usize) {
        self.add_to_bin(count as f64, count);
    }

    /// Adds a value from 0 to 1, in bins of a hundredth.
    #[inline]
    pub fn add_fraction(&mut self, fraction: f64) {
        // The margin keeps a fraction such as 29/100 out of the bin below.
        self.add_to_bin(fraction, (fraction * 100.0 + 1e-11) as u32 as usize);
    }

    #[inline]
    fn add_to_bin(&mut self, value: f64, bin: usize) {
        self.add(value);
        if bin >= self.bins.len() {
            self.bins.resize(bin + 1, 0);
        }
        self.bins[bin] += 1;
    }

    /// How many values were added.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.first + ratio(self.sum, self.count as f64)
    }

    /// The standard deviation of the population.
    pub fn deviation(&self) -> f64 {
        let offset = ratio(self.sum, self.count as f64);
        (ratio(self.squares, self.count as f64) - offset * offset).max(0.0).sqrt()
    }

    /// The coefficient of variation.
    pub fn variation(&self) -> f64 {
        ratio(self.deviation(), self.mean())
    }

    /// How many whole numbers were at most `count`.
    pub fn at_most(&self, count: usize) -> f64 {
        self.bins.iter().take(count + 1).copied().map(f64::from).sum()
    }

    /// Mean, coefficient of variation, minimum and maximum, of the values divided by `unit`.
    pub fn spread(&self, unit: f64) -> [f64; 4] {
        [ratio(self.mean(), unit), self.variation(), ratio(self.min, unit), ratio(self.max, unit)]
    }

    /// [`Self::spread`] as features whose names begin with `prefix`.
    pub fn named(&self, prefix: &str) -> Vec<(String, f64)> {
        SPREAD.iter().map(|suffix| format!("{prefix}{suffix}")).zip(self.spread(1.0)).collect()
    }

    /// [`Self::spread`] and the entropy.
    pub fn with_entropy(&self, unit: f64) -> [f64; 5] {
        let [mean, variation, min, max] = self.spread(unit);
        [mean, variation, min, max, entropy(self.bins.iter().copied().map(u64::from))]
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<Values: IntoIterator<Item = f64>>(values: Values) -> Self {
        let mut summary = Self::default();
        values.into_iter().for_each(|value| summary.add(value));
        summary
    }
}

/// A quotient that is zero where it is undefined.
#[inline]
pub fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 { 0.0 } else { numerator / denominator }
}

/// The entropy of a histogram, in nats.
pub(super) fn entropy(counts: impl Iterator<Item = u64> + Clone) -> f64 {
    let total = counts.clone().sum::<u64>() as f64;
    let terms =
        counts.filter(|&count| count > 0).map(|count| count as f64 / total * libm::log(total / count as f64));
    terms.fold(0.0, |sum, term| sum + term)
}

/// The value at this fraction of the sorted `values`, which it reorders.
pub(super) fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    let place = (values.len() as f64 * fraction) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}

/// The values that [`WITH_QUANTILES`] names.
pub(super) fn with_quantiles(mut values: Vec<f64>) -> Vec<f64> {
    let spread = Moments::from_iter(values.iter().copied()).spread(1.0);
    spread
        .into_iter()
        .chain([0.9, 0.1, 0.75, 0.25, 0.5].map(|fraction| quantile(&mut values, fraction)))
        .collect()
}
