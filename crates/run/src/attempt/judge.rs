//! Reading a solver's output as it comes, in either domain.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use solvefolio_sat::Formula;

use super::Outcome;
use super::competition::Claim;
use super::generic::{self, Report};
use crate::process::{Ending, Exit, Lines};
use crate::{Domain, Error};

/// Where a solver said something.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Output,
    ResultFile,
}

pub struct Judge<'a> {
    lines: Lines,
    reader: Reader<'a>,
}

enum Reader<'a> {
    Sat(Claim<'a>),
    Generic(Report<'a>),
}

impl<'a> Judge<'a> {
    pub fn new(domain: &'a Domain, formula: Option<&'a Formula>) -> Result<Self, Error> {
        let (longest_line, reader) = match (domain, formula.map(Claim::new)) {
            (Domain::Generic(rule), _) => (generic::LONGEST_LINE, Reader::Generic(Report::new(rule))),
            (Domain::Sat, Some(claim)) => (claim.longest_line(), Reader::Sat(claim)),
            (Domain::Sat, None) => {
                return Err(Error::Unusable("the instance was not opened as a formula".into()));
            }
        };
        Ok(Self { lines: Lines::new(longest_line), reader })
    }

    /// Takes in the next `chunk` of a channel. An empty one ends that channel.
    pub fn feed(&mut self, chunk: &[u8], channel: Channel) {
        let read = |line: &str| match &mut self.reader {
            Reader::Sat(claim) if channel == Channel::ResultFile => claim.read_result(line),
            Reader::Sat(claim) => claim.read(line),
            Reader::Generic(report) => report.read(line),
        };
        if chunk.is_empty() { self.lines.flush(read) } else { self.lines.feed(chunk, read) }
    }

    pub fn verdict(self, exit: &Exit) -> Outcome {
        match self.reader {
            Reader::Sat(claim) => claim.judge(exit),
            Reader::Generic(report) => report.judge(exit),
        }
    }
}

impl Domain {
    /// Judges a run that was made elsewhere, from its standard `output`, its `result` file and its exit code.
    /// A SAT answer is checked against `formula`. The outcome has no times.
    pub fn judge(
        &self,
        formula: Option<&Formula>,
        output: &[u8],
        result: &[u8],
        code: u8,
    ) -> Result<Outcome, Error> {
        let mut judge = Judge::new(self, formula)?;
        for (text, channel) in [(output, Channel::Output), (result, Channel::ResultFile)] {
            [text, &[]].iter().for_each(|chunk| judge.feed(chunk, channel));
        }
        let ending = Ending::Finished(ExitStatus::from_raw(i32::from(code) << 8));
        Ok(judge.verdict(&Exit { ending, cpu: 0.0, wall: 0.0, errors: String::new() }))
    }
}
