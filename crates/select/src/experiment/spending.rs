//! Learning from only the runs that a budget pays for.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::entrant::Contender;
use super::rounds::Experiment;
use crate::budget::{Request, buy, full_cost};
use crate::{Error, Progress};

/// What each fold may spend on the runs that it learns from. As text, it is `10%` or a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum RunBudget {
    /// This share of the cost of running everything on its training instances.
    Share(f64),
    /// So many seconds.
    Seconds(f64),
}

impl FromStr for RunBudget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let percent = text.trim().strip_suffix('%');
        match percent.unwrap_or(text).trim().parse::<f64>() {
            Ok(number) if number > 0.0 && number.is_finite() => {
                Ok(if percent.is_some() { Self::Share(number / 100.0) } else { Self::Seconds(number) })
            }
            _ => {
                Err(Error::Setting(format!("a budget is a share such as 10%, or seconds, and not '{text}'")))
            }
        }
    }
}

impl TryFrom<serde_json::Value> for RunBudget {
    type Error = Error;

    fn try_from(value: serde_json::Value) -> Result<Self, Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

/// What the folds paid for their runs.
#[derive(Clone, Debug, Serialize)]
pub struct Spending {
    /// The most that any fold paid, over the cost of running everything on its training instances.
    pub share_spent: f64,
    /// The most that any fold paid, in seconds.
    pub seconds_spent: f64,
    /// The first seed's runs in order, each with its fold. Their rows are those of the training data.
    #[serde(skip)]
    pub runs: Vec<(u32, Request)>,
}

/// What one fold paid for.
struct Bill {
    runs: Vec<Request>,
    seconds: f64,
    share: f64,
}

impl Experiment {
    /// As [`run`](Self::run), but each fold learns only from the runs that it buys with `budget`. The baselines
    /// still know all runs.
    pub fn run_on_budget(
        &mut self,
        contender: &Contender,
        budget: RunBudget,
        progress: Progress,
    ) -> Result<Spending, Error> {
        self.choose_static_sets(contender.selector.cores())?;
        let supply = |rows: &[usize], seed| {
            let train = self.training.subset(rows);
            let full = full_cost(&train);
            let seconds = match budget {
                RunBudget::Share(share) => share * full,
                RunBudget::Seconds(seconds) => seconds,
            };
            let purchase = buy(&train, seconds, seed)?;
            let runs = purchase.runs.into_iter().map(|run| Request { row: rows[run.row], ..run }).collect();
            Ok((purchase.data, Bill { runs, seconds: purchase.spent, share: purchase.spent / full }))
        };
        let (entrant, bills) = self.evaluate(contender, supply, progress)?;
        self.entrants.push(entrant);

        let most = |figure: fn(&Bill) -> f64| bills.iter().flatten().map(figure).fold(0.0, f64::max);
        let first = &self.rounds[0];
        let mut runs = Vec::new();
        for (split, bill) in first.splits.iter().zip(&bills[0]) {
            runs.extend(bill.runs.iter().map(|&run| (first.folds[split.test[0]], run)));
        }
        Ok(Spending { share_spent: most(|bill| bill.share), seconds_spent: most(|bill| bill.seconds), runs })
    }
}
