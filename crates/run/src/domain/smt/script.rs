//! One pass over an SMT-LIB 2 script. Terms are not built, so memory does not grow with their size or depth.

use std::io::BufRead;
use std::path::Path;

use solvefolio_scenario::Problem;

use super::features::ScriptCounts;
use crate::Error;

/// Only so many bytes of a symbol are kept. No keyword is as long.
const LONGEST_WORD: usize = 40;
/// The most queries that a script may have.
const QUERY_LIMIT: usize = 1_000_000;

/// What one pass tells of a script.
#[derive(Debug, Default)]
pub struct Script {
    /// For each `check-sat`, its `:status` if that is `sat` or `unsat`.
    pub statuses: Vec<Option<&'static str>>,
    /// Whether it pushes or pops assertions.
    pub incremental: bool,
    pub census: ScriptCounts,
}

impl Script {
    pub fn read(mut text: impl BufRead, path: &Path) -> Result<Self, Error> {
        let mut scanner = ScriptScanner { line: 1, ..ScriptScanner::default() };
        while scanner.command != ScriptCommand::Exit || scanner.depth > 0 {
            let chunk = text.fill_buf().map_err(Error::io(path))?;
            let length = chunk.len();
            if length == 0 {
                break;
            }
            scanner.scan(chunk).map_err(|fault| Problem::new(path, scanner.line, fault))?;
            text.consume(length);
        }
        Ok(scanner.finish(path)?)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ScriptContext {
    #[default]
    Tokens,
    Comment,
    /// A symbol between bars.
    Quoted,
    Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ScriptCommand {
    /// Its name is still to come.
    #[default]
    Unnamed,
    Info,
    /// `set-info :status`.
    Status,
    Logic,
    /// One that says nothing of the problem.
    Setting,
    Exit,
    Other,
}

#[derive(Default)]
struct ScriptScanner {
    script: Script,
    within: ScriptContext,
    word: Vec<u8>,
    depth: usize,
    line: usize,
    command: ScriptCommand,
    command_line: usize,
    /// The `:status` of the next query.
    status: Option<&'static str>,
}

impl ScriptScanner {
    fn scan(&mut self, chunk: &[u8]) -> Result<(), String> {
        for &byte in chunk {
            match (self.within, byte) {
                (ScriptContext::Tokens, b'(' | b')' | b';' | b'|' | b'"' | b' ' | b'\t' | b'\r' | b'\n') => {
                    self.end_word()?;
                    self.mark(byte)?;
                    if self.command == ScriptCommand::Exit && self.depth == 0 {
                        break;
                    }
                }
                (ScriptContext::Quoted, b'|')
                | (ScriptContext::Comment, b'\n' | b'\r')
                | (ScriptContext::Text, b'"') => {
                    self.within = ScriptContext::Tokens;
                }
                (ScriptContext::Tokens | ScriptContext::Quoted, _) if self.word.len() < LONGEST_WORD => {
                    self.word.push(byte)
                }
                _ => {}
            }
            self.line += usize::from(byte == b'\n');
        }
        Ok(())
    }

    fn mark(&mut self, byte: u8) -> Result<(), String> {
        match byte {
            b'(' => {
                if self.depth == 0 {
                    self.command = ScriptCommand::Unnamed;
                    self.command_line = self.line;
                }
                self.depth += 1;
                self.script.census.open(self.depth);
            }
            b')' => {
                self.depth = self.depth.checked_sub(1).ok_or("a ')' that closes nothing")?;
                self.script.census.close();
            }
            b';' => self.within = ScriptContext::Comment,
            b'|' => self.within = ScriptContext::Quoted,
            // A doubled quote within a string ends it and begins another, which comes to the same.
            b'"' => self.within = ScriptContext::Text,
            _ => {}
        }
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), String> {
        let word = &self.word[..];
        match self.command {
            _ if word.is_empty() => return Ok(()),
            _ if self.depth == 0 => {
                return Err(format!(
                    "expected an SMT-LIB 2 command in brackets, found '{}'",
                    word.escape_ascii()
                ));
            }
            ScriptCommand::Unnamed => self.begin_command()?,
            ScriptCommand::Info => {
                self.command = if word == b":status" { ScriptCommand::Status } else { ScriptCommand::Setting }
            }
            ScriptCommand::Status => {
                self.status = ["sat", "unsat"].into_iter().find(|status| status.as_bytes() == word)
            }
            ScriptCommand::Logic => self.script.census.logic = String::from_utf8_lossy(word).into(),
            ScriptCommand::Setting | ScriptCommand::Exit => {}
            ScriptCommand::Other => self.script.census.word(word),
        }
        self.word.clear();
        Ok(())
    }

    fn begin_command(&mut self) -> Result<(), String> {
        self.command = ScriptCommand::Other;
        match &self.word[..] {
            b"set-info" => self.command = ScriptCommand::Info,
            b"set-logic" => self.command = ScriptCommand::Logic,
            b"set-option" => self.command = ScriptCommand::Setting,
            b"exit" => self.command = ScriptCommand::Exit,
            b"push" | b"pop" => self.script.incremental = true,
            b"benchmark" => return Err("this is SMT-LIB 1; only version 2 is read".into()),
            name if name.starts_with(b"check-sat") => self.script.statuses.push(self.status.take()),
            _ => {}
        }
        if self.script.statuses.len() > QUERY_LIMIT {
            return Err(format!("more than the limit of {QUERY_LIMIT} check-sat commands"));
        }
        self.script.census.word(&self.word);
        Ok(())
    }

    fn finish(mut self, path: &Path) -> Result<Script, Problem> {
        if self.depth > 0 {
            return Err(Problem::new(
                path,
                self.command_line,
                "the file is cut short: this command is never closed",
            ));
        }
        self.end_word().map_err(|fault| Problem::new(path, self.line, fault))?;
        match &mut self.script.statuses[..] {
            [] => return Err(Problem::new(path, None, "has no (check-sat), so no solver would answer")),
            // Some writers add the status once they know it.
            [only @ None] => *only = self.status,
            _ => {}
        }
        Ok(self.script)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    const SCRIPT: &str = "(set-info :source |a ) :status sat\n(check-sat)|)(set-logic QF_ABV)\r\n\
        (set-info :status unsat) ; (check-sat\n(declare-fun x () (_ BitVec 32))(declare-fun |f g| (Int) Bool)\n\
        (echo \"a \"\" (\")(assert (and (= x #x0F) (not (bvult x (_ bv7 8)))))(check-sat)(exit)(check-sat) (";

    fn read(text: &str, chunk: usize) -> Result<Script, Error> {
        Script::read(BufReader::with_capacity(chunk, text.as_bytes()), Path::new("f"))
    }

    #[test]
    fn comments_strings_and_chunks_change_no_count() {
        for chunk in [1, 7, 1000] {
            let script = read(SCRIPT, chunk).unwrap();
            assert_eq!(script.statuses, [Some("unsat")]);
            let features = script.census.features();
            for (name, value) in [
                ("logic-quantifier-free", 1.0),
                ("logic-arrays", 1.0),
                ("logic-bit-vectors", 1.0),
                ("logic-functions", 0.0),
                ("count-declare-fun", 2.0),
                ("count-check-sat", 1.0),
                ("count-bvult", 1.0),
                ("count-Int", 1.0),
                ("functions-with-arguments", 1.0),
                ("bit-vector-literals", 2.0),
                ("bit-width-max", 32.0),
                ("depth-max", 5.0),
            ] {
                assert!(features.contains(&(name.into(), value)), "{name}: {features:?}");
            }
        }
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, expected) in [
            ("(check-sat)\n(assert (> x\n1)", "f:2: the file is cut short"),
            ("(check-sat)\n)", "f:2: a ')' that closes nothing"),
            ("p cnf 1 1\n", "f:1: expected an SMT-LIB 2 command in brackets, found 'p'"),
            ("(benchmark x :logic QF_UF)", "f:1: this is SMT-LIB 1"),
            ("(assert true)", "f: has no (check-sat)"),
        ] {
            let message = read(text, 64).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
