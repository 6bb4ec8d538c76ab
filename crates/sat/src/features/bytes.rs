//! Statistics of the bytes, lines, tokens and numbers of any file.

use super::statistics::{Moments, SPREAD, entropy, ratio};
use super::{SatStep, Scanner, StepMethod, feature_names};

pub(super) const STEP: SatStep =
    SatStep { name: "bytes", features, method: StepMethod::File(|| Box::new(Text::new())) };

type Class = (&'static str, fn(&u8) -> bool);

const CLASSES: [Class; 9] = [
    ("digit", u8::is_ascii_digit),
    ("lower", u8::is_ascii_lowercase),
    ("upper", u8::is_ascii_uppercase),
    ("blank", u8::is_ascii_whitespace),
    ("sign", |byte| b"+-".contains(byte)),
    ("bracket", |byte| b"()[]{}<>".contains(byte)),
    ("separator", |byte| b",;:".contains(byte)),
    ("point", |byte| *byte == b'.'),
    ("binary", |byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace()),
];

/// Distinct tokens are counted by HyperLogLog, with two to this power registers: to about 2%.
const REGISTER_BITS: u32 = 12;

fn features() -> Vec<String> {
    let mut names = feature_names(&[
        ("bytes", &["-count", "-entropy"]),
        ("lines", &["-count", "-two-tokens", "-three-tokens", "-four-tokens", "-more-tokens"]),
        ("line-length", SPREAD),
        ("line-tokens", SPREAD),
        ("tokens", &["-count", "-distinct", "-repeats", "-distinct-per-line"]),
        ("token-length", SPREAD),
        ("numbers", &["-fraction", "-negative", "-zero", "-rising"]),
        ("number-size", SPREAD),
        ("number-step-bits", SPREAD),
    ]);
    names.extend(CLASSES.map(|(class, _)| format!("bytes-{class}-fraction")));
    names
}

/// A run of letters, digits and underscores.
#[derive(Clone, Copy, Default)]
struct Token {
    length: u64,
    hash: u64,
    number: u64,
    has_letters: bool,
    negative: bool,
}

#[derive(Default)]
struct Text {
    histogram: Vec<u64>,
    registers: Vec<u8>,
    token: Token,
    /// The length of the current line, and its tokens.
    line: (u64, usize),
    line_lengths: Moments,
    line_tokens: Moments,
    /// Lines by their tokens, up to five or more.
    lines_with: [u64; 6],
    token_lengths: Moments,
    sizes: Moments,
    steps: Moments,
    /// The last number other than zero, which many formats use as a mark.
    previous: u64,
    negative: u64,
    zero: u64,
    rising: u64,
}

impl Text {
    fn new() -> Self {
        Self { histogram: vec![0; 256], registers: vec![0; 1 << REGISTER_BITS], ..Self::default() }
    }

    #[inline]
    fn end_token(&mut self, token: Token) {
        self.line.1 += 1;
        self.token_lengths.add(token.length as f64);
        let mixed = (token.hash ^ token.hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let register = &mut self.registers[(mixed >> (64 - REGISTER_BITS)) as usize];
        *register = (*register).max((mixed << REGISTER_BITS).leading_zeros() as u8 + 1);
        if token.has_letters {
            return;
        }
        self.sizes.add(token.number as f64);
        self.negative += u64::from(token.negative);
        if token.number == 0 {
            self.zero += 1;
        } else {
            self.rising += u64::from(token.number > self.previous);
            self.steps.add(f64::from(u64::BITS - token.number.abs_diff(self.previous).leading_zeros()));
            self.previous = token.number;
        }
    }

    fn end_line(&mut self) {
        let (length, tokens) = std::mem::take(&mut self.line);
        self.line_lengths.add(length as f64);
        self.line_tokens.add(tokens as f64);
        self.lines_with[tokens.min(5)] += 1;
    }

    fn distinct_tokens(&self) -> f64 {
        let registers = self.registers.len() as f64;
        let empty = self.registers.iter().filter(|&&rank| rank == 0).count() as f64;
        let harmonic: f64 = self.registers.iter().map(|&rank| libm::ldexp(1.0, -i32::from(rank))).sum();
        let estimate = 0.7213 * registers * registers / harmonic;
        let few = estimate <= 2.5 * registers && empty > 0.0;
        (if few { registers * libm::log(registers / empty) } else { estimate }).round()
    }
}

impl Scanner for Text {
    fn scan(&mut self, chunk: &[u8]) {
        /// Longer numbers count as this one.
        const LARGEST: u64 = 1_000_000_000_000_000;
        let mut token = self.token;
        for &byte in chunk {
            self.histogram[usize::from(byte)] += 1;
            if byte.is_ascii_alphanumeric() || byte == b'_' {
                token.length += 1;
                token.hash = (token.hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                token.number = (token.number * 10 + u64::from(byte & 15)).min(LARGEST);
                token.has_letters |= byte > b'9';
            } else {
                if token.length > 0 {
                    self.end_token(token);
                }
                token = Token { negative: byte == b'-', ..Token::default() };
                if byte == b'\n' {
                    self.end_line();
                    continue;
                }
            }
            self.line.0 += 1;
        }
        self.token = token;
    }

    fn finish(&mut self) -> Vec<f64> {
        if self.token.length > 0 {
            self.end_token(self.token);
        }
        if self.line.0 > 0 {
            self.end_line();
        }
        let bytes = self.histogram.iter().sum::<u64>() as f64;
        let [lines, tokens, numbers] =
            [&self.line_lengths, &self.token_lengths, &self.sizes].map(|s| s.count() as f64);
        let distinct = self.distinct_tokens();
        let in_class =
            |(_, is_member): Class| (0..=255).filter(is_member).map(|b| self.histogram[usize::from(b)]).sum();
        let values: &[&[f64]] = &[
            &[bytes, entropy(self.histogram.iter().copied()), lines],
            &[2, 3, 4, 5].map(|tokens| ratio(self.lines_with[tokens] as f64, lines)),
            &self.line_lengths.spread(1.0),
            &self.line_tokens.spread(1.0),
            &[tokens, distinct, ratio(tokens, distinct), ratio(distinct, lines)],
            &self.token_lengths.spread(1.0),
            &[ratio(numbers, tokens)],
            &[self.negative, self.zero, self.rising].map(|count| ratio(count as f64, numbers)),
            &self.sizes.spread(1.0),
            &self.steps.spread(1.0),
            &CLASSES.map(in_class).map(|count: u64| ratio(count as f64, bytes)),
        ];
        values.concat()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn scanned(text: &str, chunk: usize) -> HashMap<String, f64> {
        let mut scanner = Text::new();
        text.as_bytes().chunks(chunk).for_each(|chunk| scanner.scan(chunk));
        features().into_iter().zip(scanner.finish()).collect()
    }

    #[test]
    fn a_worked_example_in_chunks_of_any_size() {
        let text = "edge(a_1,-12).\n12 0 30";
        let values = scanned(text, 100);
        for (name, expected) in [
            ("bytes-count", 22.0),
            ("lines-count", 2.0),
            ("lines-three-tokens", 1.0),
            ("line-length-max", 14.0),
            ("tokens-count", 6.0),
            ("tokens-distinct", 5.0),
            ("numbers-fraction", 4.0 / 6.0),
            ("numbers-negative", 0.25),
            ("numbers-rising", 0.5),
            ("number-size-mean", 13.5),
            ("number-step-bits-max", 5.0),
            ("bytes-bracket-fraction", 2.0 / 22.0),
        ] {
            assert_eq!(values[name], expected, "{name}");
        }
        (1..8).for_each(|chunk| assert_eq!(scanned(text, chunk), values));
    }

    #[test]
    fn many_distinct_tokens_are_estimated_closely() {
        let text: String = (0..200_000).map(|number| format!("{} ", number % 100_000)).collect();
        let distinct = scanned(&text, 1 << 16)["tokens-distinct"];
        assert!((distinct / 100_000.0 - 1.0).abs() < 0.05, "{distinct}");
    }
}
