//! A streaming reader that takes a whole literal per machine word.

use std::io::Read;
use std::path::Path;

use solvefolio_scenario::{Error, Problem};

use super::header::{Header, WCNF};
use super::{Fault, SIZE_LIMIT, excerpt};
use crate::lists::Lists;
use crate::{Formula, input};

pub(super) const CHUNK: usize = 1 << 16;
/// Room for a last newline, and for the word that is loaded at the last token.
const PADDING: usize = 16;
/// Only this much of the header's line is kept.
const HEADER_LENGTH: usize = 1024;
/// Ctrl-Z, with which DOS ended text files.
const DOS_END: u8 = 0x1a;

/// The weight of a hard clause.
pub(crate) const HARD: u64 = u64::MAX;

/// The formula, and whether the text is in the strict form that every solver reads:
/// comments, the header, and one clause a line with single spaces.
pub(crate) fn read(text: impl Read, name: &Path) -> Result<(Formula, bool), Error> {
    let mut parser = Parser { line: 1, ..Parser::default() };
    let formula = parse(text, name, &mut parser)?;
    Ok((formula, !parser.irregular))
}

/// All clauses of a WCNF file, and the weight of each. In plain CNF, each weighs one.
pub(crate) fn read_weighted(text: impl Read, name: &Path) -> Result<(Formula, Vec<u64>), Error> {
    let mut parser = Parser { line: 1, takes_weights: true, ..Parser::default() };
    let formula = parse(text, name, &mut parser)?;
    parser.weights.resize(formula.len(), 1);
    Ok((formula, parser.weights))
}

fn parse(mut text: impl Read, name: &Path, parser: &mut Parser) -> Result<Formula, Error> {
    let problem = |line, fault: Fault| Error::from(Problem::new(name, line, fault.to_string()));
    let mut buffer = vec![0; CHUNK + PADDING];
    let mut kept = 0;
    loop {
        let mut filled = kept + input::fill(&mut text, &mut buffer[kept..CHUNK]).map_err(Error::io(name))?;
        let last = filled < CHUNK;
        let unterminated = last && buffer[..filled].last() != Some(&b'\n');
        if unterminated {
            buffer[filled] = b'\n';
            filled += 1;
            parser.irregular = true;
        }
        // A token that the chunk cuts waits for the next. One that fills a chunk is a comment or an error.
        let end = buffer[..filled].iter().rposition(u8::is_ascii_whitespace).map_or(filled, |last| last + 1);
        parser.clauses.try_reserve(CHUNK / 2).map_err(|cause| Error::io(name)(cause.into()))?;
        parser.chunk(&buffer, end).map_err(|fault| problem(parser.line, fault))?;
        if last {
            let last_line = parser.line - 1;
            return parser.finish().map_err(|fault| problem(last_line, fault));
        }
        buffer.copy_within(end..filled, 0);
        kept = filled - end;
    }
}

/// A line that is taken whole, and may span chunks.
#[derive(Default)]
enum Within {
    #[default]
    Tokens,
    Comment,
    Header(Vec<u8>),
}

#[derive(Default)]
struct Parser {
    clauses: Lists<i32>,
    header: Option<Header>,
    within: Within,
    line: usize,
    /// SATLIB's `%` has been seen.
    ended: bool,
    irregular: bool,
    takes_weights: bool,
    weights: Vec<u64>,
    soft_weight: u64,
}

impl Parser {
    fn chunk(&mut self, buffer: &[u8], end: usize) -> Result<(), Fault> {
        let mut at = 0;
        while at < end {
            if !matches!(self.within, Within::Tokens) {
                at += self.rest_of_line(&buffer[at..end])?;
                continue;
            }
            if let Some(header) = self.header.filter(|_| !self.ended && !self.awaits_weight()) {
                // A weight follows each 0, so in WCNF the hot loop must close no clause.
                let header = if header.top.is_some() { Header { clauses: 0, ..header } } else { header };
                at = self.ordinary_literals(buffer, at, end, header);
            }
            if at < end {
                at += self.token(&buffer[at..end])?;
            }
        }
        match self.clauses.items.len().max(self.clauses.len()) > SIZE_LIMIT {
            true => Err(Fault::TooLarge(SIZE_LIMIT, "clauses or literals")),
            false => Ok(()),
        }
    }

    fn awaits_weight(&self) -> bool {
        self.takes_weights
            && self.weights.len() == self.clauses.len()
            && self.header.is_none_or(|header| header.top.is_some())
    }

    /// The hot loop: valid literals of up to seven digits, each before a space or newline.
    /// Stops at anything else, and says where.
    fn ordinary_literals(&mut self, buffer: &[u8], mut at: usize, end: usize, header: Header) -> usize {
        let (mut line, mut irregular) = (self.line, self.irregular);
        while at < end {
            let negative = buffer[at] == b'-';
            let start = at + usize::from(negative);
            let word = u64::from_le_bytes(buffer[start..start + 8].try_into().expect("eight bytes"));
            let Some((number, digits)) = leading_number(word) else { break };
            let separator = (word >> (8 * digits)) as u8;
            if (separator != b' ') & (separator != b'\n') {
                break;
            }
            if number.wrapping_sub(1) < header.variables {
                self.clauses.items.push(if negative { -(number as i32) } else { number as i32 });
            } else if number == 0 && !negative && self.clauses.len() < header.clauses {
                self.clauses.close();
            } else {
                break;
            }
            line += usize::from(separator == b'\n');
            irregular |= (number == 0) != (separator == b'\n');
            at = start + digits + 1;
        }
        (self.line, self.irregular) = (line, irregular);
        at
    }

    /// Takes one blank or token of any kind from the start of `text`, and gives its length.
    fn token(&mut self, text: &[u8]) -> Result<usize, Fault> {
        let started = self.header.is_some();
        match text {
            [blank, ..] if blank.is_ascii_whitespace() => {
                self.line += usize::from(*blank == b'\n');
                self.irregular = true;
                Ok(1)
            }
            [first @ (b'c' | b'C'), ..] => {
                self.irregular |= started || *first == b'C';
                self.within = Within::Comment;
                Ok(1)
            }
            [b'p' | b'P', ..] if self.clauses.len() + self.clauses.items.len() + self.weights.len() > 0 => {
                Err(Fault::SecondHeader)
            }
            [b'p' | b'P', ..] => {
                self.within = Within::Header(Vec::new());
                Ok(0)
            }
            [b'%' | DOS_END, ..] if started => {
                (self.ended, self.irregular) = (true, true);
                Ok(1)
            }
            [0xef, 0xbb, 0xbf, ..] if !started => {
                self.irregular = true;
                Ok(3)
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] if !started => Err(Fault::Utf16),
            _ => {
                let is_end = |byte: &u8| byte.is_ascii_whitespace() || *byte == DOS_END;
                let length = text.iter().position(is_end).unwrap_or(text.len());
                if self.awaits_weight() && !self.ended {
                    self.weight(&text[..length])?;
                } else {
                    self.literal(&text[..length])?;
                }
                let ordinary = matches!(text[0], b'-' | b'1'..=b'9') && text.get(length) == Some(&b' ');
                self.irregular |= !ordinary;
                Ok(length + usize::from(ordinary))
            }
        }
    }

    fn weight(&mut self, token: &[u8]) -> Result<(), Fault> {
        let top = self.header.get_or_insert(Header::UNSTATED).top;
        let stated = str::from_utf8(token).ok().and_then(|token| token.parse::<u64>().ok());
        let weight = match stated {
            None if token == b"h" => HARD,
            None => return Err(Fault::BadWeight(excerpt(token))),
            Some(_) if stated >= top => HARD,
            Some(weight) => {
                self.soft_weight = self.soft_weight.saturating_add(weight);
                weight
            }
        };
        self.weights.push(weight);
        if self.soft_weight > i64::MAX as u64 { Err(Fault::TooHeavy) } else { Ok(()) }
    }

    fn literal(&mut self, token: &[u8]) -> Result<(), Fault> {
        let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
        let numeric = (1..CHUNK / 2).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
        let header = match (token, self.header) {
            (b"0", _) if self.ended => return Ok(()),
            _ if self.ended => return Err(Fault::AfterEnd(excerpt(token))),
            (b"h", _) => return Err(Fault::OtherFormat(WCNF)),
            (b"a" | b"e", Some(_)) => return Err(Fault::OtherFormat("a QDIMACS (quantified) file")),
            ([b'x'] | [b'x', b'-' | b'1'..=b'9', ..], Some(_)) => {
                return Err(Fault::OtherFormat("an XOR clause"));
            }
            (_, None) if numeric => return Err(Fault::NoHeader),
            (_, None) => return Err(Fault::BadHeader(excerpt(token))),
            (_, Some(header)) if numeric && token != b"-0" => header,
            _ => return Err(Fault::BadToken(excerpt(token))),
        };
        let literal = str::from_utf8(token).ok().and_then(|token| token.parse::<i32>().ok());
        match literal.filter(|literal| literal.unsigned_abs() <= header.variables) {
            None => return Err(Fault::PastVariables(excerpt(token), header.variables)),
            Some(0) if self.clauses.len() == header.clauses => {
                return Err(Fault::PastClauses(header.clauses));
            }
            Some(0) => self.clauses.close(),
            Some(literal) => self.clauses.items.push(literal),
        }
        Ok(())
    }

    /// Takes what `text` holds of a comment or the header, and gives its length.
    fn rest_of_line(&mut self, text: &[u8]) -> Result<usize, Fault> {
        let end = memchr::memchr2(b'\n', b'\r', text);
        if let Within::Header(line) = &mut self.within {
            line.extend(text[..end.unwrap_or(text.len())].iter().take(HEADER_LENGTH - line.len()));
        }
        let Some(end) = end else { return Ok(text.len()) };
        if let Within::Header(line) = std::mem::take(&mut self.within) {
            let header = Header::parse(&line, self.takes_weights)?;
            // Some writers state the header twice.
            self.irregular |= !header.is_spelt(&line) || self.header.is_some();
            if self.header.replace(header).is_some_and(|first| first != header) {
                return Err(Fault::SecondHeader);
            }
        }
        self.line += usize::from(text[end] == b'\n');
        self.irregular |= text[end] == b'\r';
        Ok(end + 1)
    }

    fn finish(&mut self) -> Result<Formula, Fault> {
        let clauses = std::mem::take(&mut self.clauses);
        let header = self.header.ok_or(Fault::Empty)?;
        if clauses.open_start() < clauses.items.len() || self.weights.len() > clauses.len() {
            let surplus = clauses.len() == header.clauses;
            return Err(if surplus { Fault::PastClauses(header.clauses) } else { Fault::OpenClause });
        }
        let variables = if header == Header::UNSTATED {
            clauses.items.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0)
        } else if clauses.len() < header.clauses {
            return Err(Fault::MissingClauses(clauses.len(), header.clauses));
        } else {
            header.variables
        };
        Ok(Formula { clauses, variables, plain: false })
    }
}

/// The number with which eight bytes of text start, and its length, if that is one to seven digits.
#[inline]
fn leading_number(word: u64) -> Option<(u32, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = word ^ (EACH * u64::from(b'0'));
    // Adding 118 sets the top bit of each byte that is over 9.
    let others = (values.wrapping_add(EACH * 118) | values) & (EACH * 128);
    let digits = others.trailing_zeros() as usize / 8;
    if !(1..8).contains(&digits) {
        return None;
    }
    // Each multiplication joins neighbours: digits to pairs, pairs to fours, fours to the number.
    let padded = values << (64 - 8 * digits);
    let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, digits))
}
