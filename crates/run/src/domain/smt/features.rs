//! A script's logic, and counts of its commands, sorts and operators.

use std::sync::LazyLock;

use foldhash::HashMap;
use solvefolio_sat::statistics::ratio;

use crate::domain::definition::Named;

/// The words that are counted, in groups.
const GROUPS: [(&str, &str); 11] = [
    (
        "commands",
        "assert check-sat check-sat-assuming declare-const declare-fun declare-sort declare-datatype \
         declare-datatypes define-fun define-fun-rec define-sort push",
    ),
    ("sorts", "Bool Int Real BitVec Array FloatingPoint Float32 Float64 String"),
    ("boolean", "and or not => xor ite true false"),
    ("equalities", "= distinct"),
    ("binders", "let forall exists :pattern"),
    ("arithmetic", "+ - * / div mod abs < <= > >= to_real to_int"),
    ("bit-logic", "bvand bvor bvxor bvnot bvcomp concat extract zero_extend sign_extend bvshl bvlshr bvashr"),
    (
        "bit-arithmetic",
        "bvadd bvsub bvneg bvmul bvudiv bvsdiv bvurem bvsrem bvsmod bvult bvule bvugt bvuge bvslt bvsle bvsgt bvsge",
    ),
    ("arrays", "select store"),
    ("floating-point", "fp to_fp fp.add fp.sub fp.mul fp.div fp.fma fp.sqrt fp.rem fp.eq fp.lt fp.leq"),
    ("strings", "str.++ str.len str.at str.substr str.contains str.indexof str.replace str.in_re re.*"),
];

/// The parts of a logic's name, in the order in which SMT-LIB joins them.
const LOGIC_PARTS: [(&str, &[&str]); 10] = [
    ("quantifier-free", &["QF_"]),
    ("all", &["ALL"]),
    ("arrays", &["AX", "A"]),
    ("functions", &["UF"]),
    ("bit-vectors", &["BV"]),
    ("floating-point", &["FP"]),
    ("datatypes", &["DT"]),
    ("strings", &["S"]),
    ("difference", &["IDL", "RDL"]),
    ("nonlinear", &["NIA", "NRA", "NIRA"]),
];

fn keywords() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().flat_map(|(_, words)| words.split(' '))
}

static PLACES: LazyLock<HashMap<&[u8], usize>> =
    LazyLock::new(|| keywords().map(str::as_bytes).zip(0..).collect());

/// What the last tokens lead one to expect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Awaiting {
    #[default]
    Nothing,
    Width,
    FunctionName,
    /// The sorts of a declared function's arguments, or the bracket that says that it has none.
    Arguments,
}

/// Counts of a script's tokens.
#[derive(Debug)]
pub struct ScriptCounts {
    pub logic: String,
    /// One per keyword.
    counts: Vec<u64>,
    awaiting: Awaiting,
    symbols: u64,
    numerals: u64,
    decimals: u64,
    bit_literals: u64,
    longest_number: usize,
    widest: u32,
    functions: u64,
    brackets: u64,
    depths: u64,
    deepest: usize,
}

impl Default for ScriptCounts {
    fn default() -> Self {
        Self {
            logic: "ALL".into(),
            counts: vec![0; PLACES.len()],
            awaiting: Awaiting::Nothing,
            symbols: 0,
            numerals: 0,
            decimals: 0,
            bit_literals: 0,
            longest_number: 0,
            widest: 0,
            functions: 0,
            brackets: 0,
            depths: 0,
            deepest: 0,
        }
    }
}

impl ScriptCounts {
    pub fn open(&mut self, depth: usize) {
        self.brackets += 1;
        self.depths = self.depths.saturating_add(depth as u64);
        self.deepest = self.deepest.max(depth);
    }

    pub fn close(&mut self) {
        self.awaiting = Awaiting::Nothing;
    }

    pub fn word(&mut self, word: &[u8]) {
        match self.awaiting {
            Awaiting::Width => {
                self.widest = self.widest.max(String::from_utf8_lossy(word).parse().unwrap_or(0))
            }
            Awaiting::Arguments => self.functions += 1,
            Awaiting::Nothing | Awaiting::FunctionName => {}
        }
        self.awaiting = match word {
            _ if self.awaiting == Awaiting::FunctionName => Awaiting::Arguments,
            b"declare-fun" => Awaiting::FunctionName,
            b"BitVec" => Awaiting::Width,
            _ => Awaiting::Nothing,
        };
        match word {
            [b'#', ..] | [b'b', b'v', b'0'..=b'9', ..] => self.bit_literals += 1,
            [b'0'..=b'9', ..] => {
                *(if word.contains(&b'.') { &mut self.decimals } else { &mut self.numerals }) += 1;
                self.longest_number = self.longest_number.max(word.len());
            }
            _ => match PLACES.get(word) {
                Some(&place) => self.counts[place] += 1,
                None => self.symbols += 1,
            },
        }
    }

    pub fn features(&self) -> Named {
        let keywords_used = self.counts.iter().sum::<u64>();
        let words = (keywords_used + self.symbols + self.numerals + self.decimals + self.bit_literals) as f64;
        let mut features = self.logic_features();
        let sizes = [
            ("words", words),
            ("applications", self.brackets as f64),
            ("depth-max", self.deepest as f64),
            ("depth-mean", ratio(self.depths as f64, self.brackets as f64)),
            ("symbols-fraction", ratio(self.symbols as f64, words)),
            ("numerals", self.numerals as f64),
            ("decimals", self.decimals as f64),
            ("number-length-max", self.longest_number as f64),
            ("bit-vector-literals", self.bit_literals as f64),
            ("bit-width-max", self.widest.into()),
            ("functions-with-arguments", self.functions as f64),
        ];
        features.extend(sizes.map(|(name, value)| (name.into(), value)));
        for (group, members) in GROUPS {
            let count: u64 = members.split(' ').map(|word| self.counts[PLACES[word.as_bytes()]]).sum();
            features.push((format!("{group}-fraction"), ratio(count as f64, words)));
        }
        features.extend(
            keywords().zip(&self.counts).map(|(word, &count)| (format!("count-{word}"), count as f64)),
        );
        features
    }

    fn logic_features(&self) -> Named {
        let mut flags = vec![
            ("integers", ["IA", "IDL", "IRA"].iter().any(|end| self.logic.ends_with(end))),
            ("reals", ["RA", "RDL"].iter().any(|end| self.logic.ends_with(end))),
        ];
        let mut rest = self.logic.as_str();
        for (name, spellings) in LOGIC_PARTS {
            let after = spellings.iter().find_map(|spelling| rest.strip_prefix(spelling));
            flags.push((name, after.is_some()));
            rest = after.unwrap_or(rest);
        }
        flags.into_iter().map(|(name, flag)| (format!("logic-{name}"), f64::from(flag))).collect()
    }
}
