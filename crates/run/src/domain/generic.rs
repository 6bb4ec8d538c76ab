//! Reading success, answer and quality from any solver's output, by the user's patterns.

use super::definition::{Reader, Statement};
use super::success::{Pattern, Success};
use crate::Claim;

/// What a solver has said so far.
pub struct GenericOutput<'a> {
    rule: &'a Success,
    matched: bool,
    verdict: Option<String>,
    objective: Option<f64>,
    quality: Option<f64>,
}

impl<'a> GenericOutput<'a> {
    pub fn new(rule: &'a Success) -> Self {
        Self { rule, matched: rule.pattern.is_none(), verdict: None, objective: None, quality: None }
    }

    fn verdict_pattern(&self) -> Option<&'a Pattern> {
        let rule = self.rule;
        let guess =
            rule.pattern.as_ref().filter(|pattern| pattern.captures() && rule.takes_pattern_for_answer());
        rule.answer.as_ref().or(guess)
    }

    /// The key whose pattern should have matched, and did not.
    fn lacking(&self) -> Option<&'static str> {
        let rule = self.rule;
        if !self.matched {
            Some("pattern")
        } else if rule.answer.is_some() && self.verdict.is_none() {
            Some("answer")
        } else if rule.objective.is_some() && self.objective.is_none() && self.verdict.is_none() {
            Some("objective")
        } else if rule.quality.is_some() && self.quality.is_none() {
            Some("quality")
        } else {
            None
        }
    }
}

impl Reader for GenericOutput<'_> {
    fn read(&mut self, line: &str) {
        let rule = self.rule;
        self.matched = self.matched || rule.pattern.as_ref().is_some_and(|pattern| pattern.matches(line));
        if let Some(word) = self.verdict_pattern().and_then(|pattern| pattern.word(line)) {
            self.verdict = Some(word.into());
        }
        self.objective = rule.objective.as_ref().and_then(|pattern| pattern.number(line)).or(self.objective);
        self.quality = rule.quality.as_ref().and_then(|pattern| pattern.number(line)).or(self.quality);
    }

    fn finish(self: Box<Self>, _: Option<i32>) -> Result<Statement, String> {
        if let Some(key) = self.lacking() {
            return Err(format!("printed no line that matches `{key}`"));
        }
        let Some(mut claim) =
            self.verdict.as_deref().map(Claim::stated).or(self.objective.map(Claim::optimal))
        else {
            return Ok(Statement { quality: self.quality, ..Statement::default() });
        };
        match claim.kind() {
            "unknown" if self.rule.answer.is_some() => return Err("said unknown".into()),
            "optimal" if self.rule.objective.is_some() && self.objective.is_none() => {
                return Err("printed no line that matches `objective`".into());
            }
            // A value that is printed beside one of these is not called optimal.
            "feasible" | "infeasible" | "unbounded" | "unsat" => {}
            _ => claim.objective = self.objective,
        }
        claim.maximize = self.rule.maximize;
        Ok(Statement { quality: self.quality, ..claim.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(rule: &str, output: &str) -> String {
        let rule = toml::from_str(rule).unwrap();
        let mut report = Box::new(GenericOutput::new(&rule));
        output.lines().for_each(|line| report.read(line));
        match report.finish(Some(0)) {
            Ok(statement) => statement.claim.map_or("nothing".into(), |claim| claim.to_string()),
            Err(reason) => reason,
        }
    }

    #[test]
    fn patterns_find_the_answer() {
        let both = "answer = '^status (.*)'\nobjective = 'cost (.*)'";
        for (rule, output, expected) in [
            ("answer = '^s (.*)'", "s UNKNOWN\ns UNSATISFIABLE", "unsat"),
            ("answer = '^(un)?sat$'", "unsat", "unsat"),
            ("answer = '^(un)?sat$'", "sat", "sat"),
            ("answer = '(?<sat>Yes)|(?<unsat>No)'", "No way", "unsat"),
            ("answer = '^s (.*)'", "s UNKNOWN", "said unknown"),
            ("answer = '^s (.*)'", "done", "printed no line that matches `answer`"),
            ("objective = 'cost (.*)'", "cost 9\ncost 7.0", "optimal 7"),
            (both, "cost 7\nstatus Optimal", "optimal 7"),
            (both, "cost 0\nstatus Infeasible", "infeasible"),
            (both, "status Optimal", "printed no line that matches `objective`"),
            ("pattern = '^(yes|no)$'", "no", "no"),
            ("pattern = '^(?:yes|no)$'", "no", "nothing"),
        ] {
            assert_eq!(said(rule, output), expected, "{rule} on {output}");
        }
    }
}
