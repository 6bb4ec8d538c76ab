//! Selectors across several scenarios.

use itertools::Itertools;
use solvefolio_select::experiment::{Comparison, Findings, Standing, Verdict};

use super::answer::in_brief;
use crate::analysis::{critical_difference, ranks};
use crate::format::{and_list, counted, percent};
use crate::label::Label;
use crate::page::{Chapter, Exhibit, PageAnswer, Section};
use crate::plot::{self, Plot};
use crate::scoreboard::{mean_gap, scoreboard, selector_names};
use crate::survey::Survey;
use crate::table::{ShownCell, Table};

/// What the overview tells of one chapter.
pub struct Abstract {
    /// Its name, which leads to it.
    name: ShownCell,
    instances: usize,
    solvers: usize,
    /// The selector that its answer is about, and that answer.
    leading: Option<(String, Verdict)>,
    conditions: String,
}

impl Abstract {
    pub fn of(survey: &Survey) -> Self {
        let standing = survey.evaluated.map(|evaluated| evaluated.leading().1);
        Self {
            name: ShownCell::from(survey.data.name.as_str()).linked(format!("{}top", survey.prefix)),
            instances: survey.data.len(),
            solvers: survey.solvers.len(),
            leading: standing.map(|standing| (standing.selector.clone(), standing.verdict)),
            conditions: in_brief(survey),
        }
    }

    fn answer(&self) -> String {
        let Some((selector, verdict)) = &self.leading else { return "no selector was evaluated".into() };
        let words = match verdict {
            Verdict::Pays => "yes",
            Verdict::Unclear => "not clear",
            Verdict::Unknown => "the runs cannot tell",
            Verdict::DoesNotPay => "no",
            Verdict::NoGap => "no solver can gain",
        };
        format!("{words} ({selector})")
    }
}

pub fn overview(comparison: &Comparison, abstracts: &[Abstract]) -> Chapter {
    let mut exhibits = vec![answers(abstracts)];
    let mut answer = PageAnswer { verdict: verdict(comparison, abstracts.len()), ..PageAnswer::default() };
    if !comparison.scenarios.is_empty() {
        let caption = "Mean loss, ± its standard deviation over seeds. Bold is the best of what can be chosen in \
            training. Brackets hold the bounds that missing or capped runs leave.";
        exhibits.push(gaps(comparison, abstracts));
        exhibits.push(Exhibit::table("scores", "Scores", caption, scoreboard(comparison)));
    }
    if let Some(ranking) = SelectorRanking::of(comparison) {
        exhibits.push(ranking.diagram());
        answer.points.push(("Which selector?", ranking.conclusion()));
    }
    let scope = if is_complete(comparison) { "" } else { ", on the instances with known results" };
    for mean in &comparison.mean {
        answer.figures.extend(
            mean.gap.map(|gap| (percent(gap.value), format!("mean gap closed by {}{scope}", mean.selector))),
        );
    }
    answer.points.extend(unranked(comparison).map(|sentence| ("What is left out?", sentence)));
    let conditions = abstracts.iter().map(|own| &own.conditions).all_equal_value();
    match conditions {
        Ok(same) if same.is_empty() => {}
        Ok(same) => answer.points.push(("On what terms?", format!("{same}."))),
        Err(_) => {
            answer.points.push(("On what terms?", "They differ by scenario: see the first table.".into()))
        }
    }
    Chapter {
        prefix: String::new(),
        name: counted(abstracts.len(), "scenario"),
        facts:
            "Means and ranks are over the scenarios with a known gap between single best and virtual best."
                .into(),
        answer,
        sections: vec![Section { id: "comparison", title: "Across scenarios", exhibits }],
    }
}

/// Whether no scenario has missing or capped runs.
fn is_complete(comparison: &Comparison) -> bool {
    comparison.scenarios.iter().all(|findings| findings.selectors[0].scores.bounds.is_none())
}

fn standing<'a>(findings: &'a Findings, selector: &str) -> Option<&'a Standing> {
    findings.selectors.iter().find(|standing| standing.selector == selector)
}

fn gap(findings: &Findings, selector: &str) -> Option<f64> {
    standing(findings, selector)?.scores.gap_closed
}

fn verdict(comparison: &Comparison, scenarios: usize) -> String {
    let all = counted(scenarios, "scenario");
    let Some(&leading) = selector_names(comparison).first() else {
        return format!("No selector was evaluated on these {all}.");
    };
    let standings =
        comparison.scenarios.iter().filter_map(|findings| standing(findings, leading)).collect_vec();
    let pays = standings.iter().filter(|standing| standing.verdict == Verdict::Pays).count();
    let absent = match scenarios - standings.len() {
        0 => String::new(),
        count => format!(" It does not apply to {count} of them."),
    };
    format!("With the {leading} selector, selection clearly pays on {pays} of {all}.{absent}")
}

/// Names the selectors that have no mean.
fn unranked(comparison: &Comparison) -> Option<String> {
    let mut names = selector_names(comparison);
    names.retain(|&name| comparison.mean.iter().all(|mean| mean.selector != name));
    (!names.is_empty()).then(|| {
        format!(
            "Means and ranks leave out {}, which on some scenario did not apply or had no known gap. The tables have all results.",
            and_list(&names)
        )
    })
}

fn answers(abstracts: &[Abstract]) -> Exhibit {
    let has_conditions = abstracts.iter().any(|own| !own.conditions.is_empty());
    let table = Table::default()
        .with("Scenario", abstracts.iter().map(|own| own.name.clone()))
        .with("Instances", abstracts.iter().map(|own| own.instances))
        .with("Solvers", abstracts.iter().map(|own| own.solvers))
        .with("Selection pays", abstracts.iter().map(Abstract::answer))
        .with_if(has_conditions, "Terms", abstracts.iter().map(|own| own.conditions.as_str()));
    Exhibit::table("answers", "Answers", "A name leads to the scenario's chapter.", table)
}

fn gaps(comparison: &Comparison, abstracts: &[Abstract]) -> Exhibit {
    let names = abstracts.iter().filter(|own| own.leading.is_some()).map(|own| own.name.clone());
    let mut table =
        Table { has_summary: true, ..Table::default() }.with("Scenario", names.chain(["Mean".into()]));
    for selector in selector_names(comparison) {
        let gaps = comparison.scenarios.iter().map(|findings| gap(findings, selector).unwrap_or(f64::NAN));
        table = table.with(selector, gaps.map(ShownCell::share).chain([mean_gap(comparison, selector)]));
    }
    let mut caption =
        "0% is the single best and 100% the virtual best. A dash means that the selector does not \
        apply, or that no gap is known."
            .to_string();
    if !is_complete(comparison) {
        caption += " Where runs are missing or capped, only the instances with known results count.";
    }
    Exhibit::table("scenarios", "Gap closed", caption, table)
}

/// The selectors that have a mean, and the single best, by their mean rank.
struct SelectorRanking {
    ranked: Vec<(Label, f64)>,
    critical: f64,
}

impl SelectorRanking {
    fn of(comparison: &Comparison) -> Option<Self> {
        let selectors = comparison.mean.iter().map(|mean| mean.selector.as_str()).collect_vec();
        let rows = comparison.scenarios.iter().filter_map(|findings| {
            let losses = selectors.iter().map(|selector| gap(findings, selector).map(|gap| -gap));
            losses.chain([Some(0.0)]).collect::<Option<Vec<_>>>()
        });
        let rows = rows.map(|losses| ranks(&losses)).collect_vec();
        if selectors.is_empty() || rows.is_empty() {
            return None;
        }
        let labels = Label::distinct(selectors.into_iter().chain(["single best"])).into_iter().enumerate();
        let ranked = labels.map(|(index, label)| {
            (label, rows.iter().map(|row| row[index]).sum::<f64>() / rows.len() as f64)
        });
        let ranked = ranked.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect_vec();
        Some(Self { critical: critical_difference(ranked.len(), rows.len()), ranked })
    }

    fn diagram(&self) -> Exhibit {
        let caption = "Mean ranks over the scenarios; 1 is best. A bar joins selectors that Nemenyi's test cannot \
            tell apart at the 5% level.";
        let plot = Plot::full(|width| plot::critical_difference(&self.ranked, self.critical, width));
        Exhibit::plot("critical-difference", "Critical difference", caption, plot)
    }

    fn conclusion(&self) -> String {
        let (first, best) = &self.ranked[0];
        let behind = self.ranked.iter().filter(|(_, rank)| rank - best > self.critical);
        let certainty = match &behind.map(|(label, _)| &label.full).collect_vec()[..] {
            [] => "With this many scenarios, no difference in rank is more than chance.".into(),
            behind => format!("It is ahead of {} by more than chance.", and_list(behind)),
        };
        format!("The best mean rank is that of {}. {certainty}", first.full)
    }
}
