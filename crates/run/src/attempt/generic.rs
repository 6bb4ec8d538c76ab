//! Reading success and quality from any solver's output.

use solvefolio_scenario::Status;

use super::Outcome;
use crate::Success;
use crate::process::{Ending, Exit};

/// Patterns see only this many bytes of a line.
pub const LONGEST_LINE: usize = 1 << 20;

/// What a solver has said so far.
pub struct Report<'a> {
    rule: &'a Success,
    matched: bool,
    quality: Option<f64>,
}

impl<'a> Report<'a> {
    pub fn new(rule: &'a Success) -> Self {
        Self { rule, matched: rule.pattern.is_none(), quality: None }
    }

    pub fn read(&mut self, line: &str) {
        self.matched =
            self.matched || self.rule.pattern.as_ref().is_some_and(|pattern| pattern.matches(line));
        self.quality = self.rule.quality.as_ref().and_then(|pattern| pattern.number(line)).or(self.quality);
    }

    pub fn judge(self, exit: &Exit) -> Outcome {
        let exited_well = exit.code().is_some_and(|code| self.rule.exit_codes.contains(&code));
        // An anytime solver is meant to run until it is stopped.
        let anytime = exit.ending == Ending::Timeout && self.quality.is_some() && self.matched;
        let lacking = |what: &str| Outcome {
            status: Status::Other,
            remark: format!("printed no line that matches `{what}`"),
            ..Outcome::failed(exit)
        };
        if !exited_well && !anytime {
            Outcome::failed(exit)
        } else if !self.matched {
            lacking("pattern")
        } else if self.rule.quality.is_some() && self.quality.is_none() {
            lacking("quality")
        } else {
            Outcome { quality: self.quality, ..Outcome::succeeded(exit) }
        }
    }
}
