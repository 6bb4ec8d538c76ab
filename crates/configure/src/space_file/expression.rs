//! Conditions as text, such as `restarts in {luby, geometric} && (factor > 1.5 || first != 100)`.

use std::collections::HashMap;

use solvefolio_learn::search::{Condition, Operand, Parameter, Relation, ValueSet};
use solvefolio_scenario::names;

const MOST_DEPTH: usize = 64;
/// Longer ones first.
const SYMBOLS: [&str; 14] = ["==", "!=", "<=", ">=", "&&", "||", "=", "<", ">", "(", ")", "{", "}", ","];

#[derive(Clone, Copy, PartialEq)]
enum Lexeme<'a> {
    Symbol(&'static str),
    Word(&'a str),
}

/// The parameters that conditions may speak of.
pub struct Vocabulary<'a> {
    pub parameters: &'a [Parameter],
    indices: HashMap<&'a str, usize>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(parameters: &'a [Parameter]) -> Self {
        Self {
            parameters,
            indices: parameters.iter().map(|parameter| parameter.name.as_str()).zip(0..).collect(),
        }
    }

    pub fn find(&self, name: &str) -> Result<usize, String> {
        let known = self.parameters.iter().map(|parameter| parameter.name.as_str());
        let found =
            self.indices.get(name).map_or_else(|| names::position("parameter", name, known), |&at| Ok(at));
        found.map_err(|error| error.to_string())
    }

    /// `&&` and a comma bind more tightly than `||`.
    pub fn parse(&self, text: &str) -> Result<Condition, String> {
        let mut parser = ConditionParser { vocabulary: self, tokens: &tokens(text)? };
        let condition = parser.any(0)?;
        if parser.tokens.is_empty() { Ok(condition) } else { Err(parser.expected("'&&' or '||'")) }
    }
}

fn tokens(text: &str) -> Result<Vec<Lexeme<'_>>, String> {
    let symbol = |text: &str| SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, after) = if let Some(symbol) = symbol(rest) {
            (Lexeme::Symbol(symbol), &rest[symbol.len()..])
        } else if matches!(first, '"' | '\'') {
            let (word, after) = rest[1..].split_once(first).ok_or("a quotation mark is not closed")?;
            (Lexeme::Word(word), after)
        } else {
            let end = rest.char_indices().find(|&(at, c)| c.is_whitespace() || symbol(&rest[at..]).is_some());
            let (word, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
            (Lexeme::Word(word), after)
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

struct ConditionParser<'a> {
    vocabulary: &'a Vocabulary<'a>,
    tokens: &'a [Lexeme<'a>],
}

impl<'a> ConditionParser<'a> {
    fn expected(&self, what: &str) -> String {
        match self.tokens.first() {
            Some(Lexeme::Symbol(text)) => format!("expected {what}, not '{text}'"),
            Some(Lexeme::Word(text)) => format!("expected {what}, not '{text}'"),
            None => format!("expected {what} at the end"),
        }
    }

    fn skip(&mut self, token: Lexeme) -> bool {
        let found = self.tokens.first() == Some(&token);
        self.tokens = &self.tokens[found.into()..];
        found
    }

    fn require(&mut self, symbol: &'static str) -> Result<(), String> {
        if self.skip(Lexeme::Symbol(symbol)) { Ok(()) } else { Err(self.expected(&format!("'{symbol}'"))) }
    }

    fn word(&mut self, what: &str) -> Result<&'a str, String> {
        let [Lexeme::Word(word), rest @ ..] = self.tokens else { return Err(self.expected(what)) };
        self.tokens = rest;
        Ok(word)
    }

    /// One or more items with one of the `separators` between them.
    fn list<T>(
        &mut self,
        separators: &[&'static str],
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = vec![item(self)?];
        while separators.iter().any(|symbol| self.skip(Lexeme::Symbol(symbol))) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn any(&mut self, depth: usize) -> Result<Condition, String> {
        if depth > MOST_DEPTH {
            return Err(format!("brackets are nested more than {MOST_DEPTH} deep"));
        }
        let all =
            |parser: &mut Self| parser.list(&["&&", ","], |parser| parser.atom(depth)).map(Condition::All);
        self.list(&["||"], all).map(Condition::Any)
    }

    fn atom(&mut self, depth: usize) -> Result<Condition, String> {
        if self.skip(Lexeme::Symbol("(")) {
            let inner = self.any(depth + 1)?;
            return self.require(")").map(|()| inner);
        }
        let index = self.vocabulary.find(self.word("a parameter")?)?;
        let parameter = &self.vocabulary.parameters[index];
        if self.skip(Lexeme::Word("in")) {
            self.require("{")?;
            let values = self.list(&[","], |parser| value(parameter, parser.word("a value")?))?;
            return self.require("}").map(|()| Condition::one_of(index, values));
        }
        let relation = self.relation()?;
        let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
        if is_order && matches!(parameter.domain, ValueSet::Categorical(_)) {
            return Err(format!("the values of '{}' have no order", parameter.name));
        }
        let word = self.word("a value")?;
        let is_number = |index: &usize| self.vocabulary.parameters[*index].domain.names().is_none();
        let operand = match self
            .vocabulary
            .indices
            .get(word)
            .copied()
            .filter(|other| is_number(other) && is_number(&index))
        {
            Some(other) => Operand::Parameter(other),
            None => Operand::Value(value(parameter, word)?),
        };
        Ok(Condition::Compare(index, relation, operand))
    }

    fn relation(&mut self) -> Result<Relation, String> {
        use Relation::*;
        let relations = [
            ("==", Equal),
            ("=", Equal),
            ("!=", Unequal),
            ("<", Below),
            ("<=", AtMost),
            (">", Above),
            (">=", AtLeast),
        ];
        let found = relations.into_iter().find(|(symbol, _)| self.skip(Lexeme::Symbol(symbol)));
        found.map(|(_, relation)| relation).ok_or_else(|| self.expected("'in' or a comparison such as '=='"))
    }
}

/// The value of `parameter` that `text` spells.
pub fn value(parameter: &Parameter, text: &str) -> Result<f64, String> {
    parameter.domain.parse(text).ok_or_else(|| format!("'{text}' is not a value of '{}'", parameter.name))
}
