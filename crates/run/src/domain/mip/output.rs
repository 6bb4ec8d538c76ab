//! The logs and solution files of HiGHS, SCIP, CBC and GLPK, and MIPLIB's own form of a solution.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use super::program::LinearProgram;
use crate::domain::definition::{Reader, Statement};
use crate::{Claim, Evidence};

/// Lines that give a verdict, and which. The first pattern that matches a line counts, and the last such line.
const VERDICTS: [(&str, Option<&str>); 15] = [
    (r"^(Status|Model status *:) +Optimal$", Some("optimal")),
    (r"^(Status|Model status *:) +Infeasible$", Some("infeasible")),
    (r"^(Status|Model status *:) +Unbounded$", Some("unbounded")),
    (r"^(SCIP Status.*\[|solution status: )optimal solution found", Some("optimal")),
    (r"^(SCIP Status.*\[|solution status: )infeasible\]?$", Some("infeasible")),
    (r"^(SCIP Status.*\[|solution status: )unbounded\]?$", Some("unbounded")),
    (r"^(Result - Optimal solution found|Optimal( \(.*\))? - objective value)", Some("optimal")),
    (
        r"^(Result - .* infeasible|Problem is infeasible|(Integer i|I)nfeasible - objective value)",
        Some("infeasible"),
    ),
    (r"^(Result - .* unbounded|Problem is unbounded|Unbounded - objective value)", Some("unbounded")),
    (r"^(INTEGER OPTIMAL SOLUTION FOUND|s mip \d+ \d+ o |s bas \d+ \d+ f f )", Some("optimal")),
    (r"^((PROBLEM|LP) HAS NO (PRIMAL |INTEGER )?FEASIBLE SOLUTION|s mip \d+ \d+ n )", Some("infeasible")),
    (r"^(PROBLEM|LP) HAS UNBOUNDED (PRIMAL )?SOLUTION", Some("unbounded")),
    (r"^=obj=", Some("optimal")),
    (r"^=infeas=", Some("infeasible")),
    (r"^(Result - |Stopped on |SCIP Status|Model status *:|Status  )", None),
];

/// What stands before the objective's value.
const BEFORE_OBJECTIVE: [&str; 7] = [
    r"Primal bound",
    r"[Oo]bjective value *:",
    r"Objective",
    r"Optimal.* - objective value",
    r"\+ *\d+: (?:mip =|>>>>>)",
    r"s (?:mip \d+ \d+|bas \d+ \d+ \w) \w",
    r"=obj=",
];

static VERDICT: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(VERDICTS.map(|(pattern, _)| ascii(pattern))).expect("valid patterns"));
static OBJECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&ascii(&format!(r"^(?:{})\s+([-+.\w]+)", BEFORE_OBJECTIVE.join("|"))))
        .expect("a valid pattern")
});

/// Classes of all Unicode take milliseconds to compile.
fn ascii(pattern: &str) -> String {
    pattern.replace(r"\d", "[0-9]").replace(r"\w", "[[:word:]]")
}

/// How the lines of a solution give a variable's value.
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    /// `NAME VALUE`, up to an empty line or a comment.
    Named,
    /// CBC's `INDEX NAME VALUE COST`.
    Cbc,
    /// GLPK's `j NUMBER VALUE`, or for a linear program `j NUMBER STATUS VALUE COST`.
    Glpk,
}

/// What a solver has said so far.
pub struct MipOutput<'a> {
    program: &'a LinearProgram,
    verdict: Option<&'static str>,
    objective: Option<f64>,
    /// One per column, once a solution has begun. Solvers leave out the zeros.
    values: Option<Vec<f64>>,
    listing: Option<Listing>,
    /// Whether HiGHS has gone on to its dual values, which look the same.
    dual: bool,
}

impl<'a> MipOutput<'a> {
    pub fn new(program: &'a LinearProgram) -> Self {
        Self { program, verdict: None, objective: None, values: None, listing: None, dual: false }
    }

    fn begin(&mut self, listing: Listing) {
        self.listing = Some(listing);
        self.values = Some(vec![0.0; self.program.columns.len()]);
    }

    /// Takes in a variable's value, if `line` gives one.
    fn read_value(&mut self, line: &str) -> Option<()> {
        let listing = self.listing?;
        let fields: Vec<_> = line.trim_start_matches("** ").split_ascii_whitespace().take(6).collect();
        let (column, value) = match (listing, &fields[..]) {
            (Listing::Named, [name, value, ..]) | (Listing::Cbc, [_, name, value, _]) => {
                (self.program.column_names.get(name)?, value)
            }
            (Listing::Glpk, ["j", number, value] | ["j", number, _, value, _]) => {
                (number.parse::<usize>().ok()?.checked_sub(1)?, value)
            }
            _ => return None,
        };
        *self.values.as_mut()?.get_mut(column)? = value.parse().ok()?;
        Some(())
    }
}

impl Reader for MipOutput<'_> {
    fn read(&mut self, line: &str) {
        let line = line.trim_start();
        if self.read_value(line).is_some() {
            return;
        }
        if let Some(pattern) = VERDICT.matches(line).iter().next() {
            self.verdict = VERDICTS[pattern].1;
        }
        if let Some(value) = OBJECTIVE.captures(line).and_then(|captures| captures[1].parse().ok()) {
            self.objective = Some(value).filter(|value: &f64| value.is_finite());
        }
        self.dual |= line == "# Dual solution values";
        if line.starts_with("objective value:")
            || line.starts_with("=obj=")
            || (line.starts_with("# Columns") && !self.dual)
        {
            self.begin(Listing::Named);
        } else if line.starts_with("s mip ") || line.starts_with("s bas ") {
            self.begin(Listing::Glpk);
        } else if line.is_empty() || line.starts_with('#') {
            self.listing = None;
        }
    }

    fn read_result(&mut self, line: &str) {
        self.read(line);
        // CBC's log has such lines too, with no solution after them.
        if line.contains(" - objective value") {
            self.begin(Listing::Cbc);
        }
    }

    fn finish(self: Box<Self>, _: Option<i32>) -> Result<Statement, String> {
        let claim = match self.verdict.ok_or("proved neither an optimum nor that there is none")? {
            "optimal" => {
                let objective = self.objective.ok_or("said optimal, but printed no objective")?;
                let claim = Claim::optimal(objective);
                match self.values.map(|values| self.program.check(&values, objective)) {
                    None => claim,
                    Some(Ok(())) => Claim { evidence: Evidence::Witness, ..claim },
                    Some(Err(fault)) => claim.refuted(format!("wrong solution: {fault}")),
                }
            }
            verdict => Claim::stated(verdict),
        };
        Ok(claim.into())
    }
}
