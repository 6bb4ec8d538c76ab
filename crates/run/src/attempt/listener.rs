//! Reading a solver's output as it comes, in any domain.

use solvefolio_sat::Answer;
use solvefolio_scenario::Status;

use super::outcome::Outcome;
use crate::domain::definition::{Content, Reader, Statement};
use crate::domain::generic::GenericOutput;
use crate::process::{Ending, Exit, OutputLines};
use crate::{Claim, Evidence, Success};

/// Where a solver said something.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Output,
    ResultFile,
}

pub struct Listener<'a> {
    rule: &'a Success,
    content: Option<&'a dyn Content>,
    lines: OutputLines,
    reader: Box<dyn Reader + 'a>,
}

impl<'a> Listener<'a> {
    /// Reads as the instance's domain does, unless `rule` says where the answer is.
    pub fn new(rule: &'a Success, content: Option<&'a dyn Content>) -> Self {
        let reader = match content {
            Some(content) if !rule.reads_answers() => content.reader(),
            _ => Box::new(GenericOutput::new(rule)),
        };
        Self { rule, content, lines: OutputLines::new(reader.longest_line()), reader }
    }

    /// Takes in the next `chunk` of a channel. An empty one ends that channel.
    pub fn feed(&mut self, chunk: &[u8], channel: Channel) {
        let read = |line: &str| match channel {
            Channel::Output => self.reader.read(line),
            Channel::ResultFile => self.reader.read_result(line),
        };
        if chunk.is_empty() { self.lines.flush(read) } else { self.lines.feed(chunk, read) }
    }

    /// What was said before an error exit is no answer, unless it is a checked model of a formula.
    pub fn conclude(self, exit: &Exit) -> Outcome {
        let statement = self.reader.finish(exit.code());
        let stands = match (&statement, exit.ending) {
            (Ok(Statement { answer: Answer::Satisfiable(_), .. }), Ending::Finished(_)) => true,
            // An anytime solver is meant to run until it is stopped.
            (Ok(Statement { quality: Some(_), .. }), Ending::Timeout) => true,
            _ => exit.code().is_some_and(|code| self.rule.exit_codes.contains(&code)),
        };
        match statement {
            _ if !stands => Outcome::failed(exit),
            Err(remark) => Outcome { status: Status::Other, remark, ..Outcome::succeeded(exit) },
            Ok(Statement { claim, quality, answer }) => {
                let outcome = Outcome { quality, answer, ..Outcome::succeeded(exit) };
                match claim {
                    Some(claim) => outcome.claiming(held_against(claim, self.content)),
                    None => outcome,
                }
            }
        }
    }
}

/// `claim`, with what its instance says of it.
fn held_against(claim: Claim, content: Option<&dyn Content>) -> Claim {
    let Some(content) = content else { return claim };
    let evidence = content.objection(&claim).map_or(claim.evidence.clone(), Evidence::Refuted);
    Claim { maximize: content.maximizes(), evidence, ..claim }
}
