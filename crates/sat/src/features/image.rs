//! Any file as a grey image: its bytes, stretched or averaged to fill the pixels row by row.

use super::{SatStep, Scanner, StepMethod};

pub(super) const STEP: SatStep = SatStep {
    name: "image",
    features: || (0..PIXELS).map(|pixel| format!("pixel_{:03}_{:03}", pixel / SIDE, pixel % SIDE)).collect(),
    method: StepMethod::File(|| Box::new(Strip::new())),
};

const SIDE: usize = 128;
const PIXELS: usize = SIDE * SIDE;
const BUCKETS: usize = 16 * PIXELS;

/// Sums over equal runs of bytes. The length of a compressed file is unknown until its end, so the runs
/// double whenever there are too many.
struct Strip {
    sums: Vec<u64>,
    width: usize,
    /// The bytes in the last bucket.
    filled: usize,
}

impl Strip {
    fn new() -> Self {
        Self { sums: vec![0], width: 1, filled: 0 }
    }
}

impl Scanner for Strip {
    fn scan(&mut self, mut chunk: &[u8]) {
        while !chunk.is_empty() {
            if self.filled == self.width {
                if self.sums.len() == BUCKETS {
                    self.sums = self.sums.chunks(2).map(|pair| pair.iter().sum()).collect();
                    self.width *= 2;
                }
                self.sums.push(0);
                self.filled = 0;
            }
            let (run, rest) = chunk.split_at(chunk.len().min(self.width - self.filled));
            *self.sums.last_mut().expect("an open bucket") += run.iter().copied().map(u64::from).sum::<u64>();
            self.filled += run.len();
            chunk = rest;
        }
    }

    fn finish(&mut self) -> Vec<f64> {
        let buckets = self.sums.len();
        let grey = |pixel: usize| {
            let start = pixel * buckets / PIXELS;
            let end = ((pixel + 1) * buckets / PIXELS).max(start + 1);
            let bytes =
                (end - start) * self.width - if end == buckets { self.width - self.filled } else { 0 };
            (self.sums[start..end].iter().sum::<u64>() as f64 / bytes.max(1) as f64).round()
        };
        (0..PIXELS).map(grey).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(bytes: &[u8]) -> Vec<f64> {
        let mut strip = Strip::new();
        bytes.chunks(1000).for_each(|chunk| strip.scan(chunk));
        strip.finish()
    }

    #[test]
    fn short_files_are_stretched() {
        assert_eq!(image(b""), [0.0; PIXELS]);
        assert_eq!(image(&[10, 255]), [[10.0; PIXELS / 2], [255.0; PIXELS / 2]].concat());
    }

    #[test]
    fn long_files_are_averaged() {
        let grey = |pixel: usize| (pixel % 251 + 1) as u8;
        let bytes: Vec<_> =
            (0..PIXELS).flat_map(|pixel| [grey(pixel) - 1, grey(pixel) + 1].repeat(24)).collect();
        assert_eq!(image(&bytes), Vec::from_iter((0..PIXELS).map(|pixel| f64::from(grey(pixel)))));
        assert_eq!(image(&vec![77; 1_000_003]), [77.0; PIXELS]);
    }
}
