//! Selectors across several scenarios.

use itertools::Itertools;
use solvefolio_select::{Comparison, Row, Standing};

use crate::analysis::{critical_difference, ranks};
use crate::format::{and_list, counted, percent};
use crate::page::{Answer, Chapter, Exhibit, Section};
use crate::plot;
use crate::table::{Cell, Table};

const BASELINE: &str = "single best";

/// None unless a selector ran on all scenarios that have a gap to close.
pub fn overview(comparison: &Comparison) -> Option<Chapter> {
    let (means, leading) = (&comparison.mean, comparison.mean.first()?);
    let rows =
        comparison.scenarios.iter().filter(|row| gap(row, &leading.selector).is_finite()).collect_vec();
    let gaps = |standing: &Standing| rows.iter().map(|row| gap(row, &standing.selector)).collect_vec();
    let mean = |standing: &Standing| standing.gap.map_or(f64::NAN, |gap| gap.value);

    let names = means.iter().map(|standing| standing.selector.as_str()).chain([BASELINE]).collect_vec();
    let mut ranked = names.iter().map(|&name| (name, 0.0)).collect_vec();
    for row in &rows {
        let losses = means.iter().map(|standing| -gap(row, &standing.selector)).chain([0.0]).collect_vec();
        ranked.iter_mut().zip(ranks(&losses)).for_each(|((_, mean), rank)| *mean += rank / rows.len() as f64);
    }
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let critical = critical_difference(ranked.len(), rows.len());

    let scenarios = rows.iter().map(|row| row.scenario.as_str()).chain(["Mean"]);
    let table = means.iter().fold(Table::default().with("Scenario", scenarios), |table, standing| {
        table.with(&standing.selector, gaps(standing).into_iter().chain([mean(standing)]).map(Cell::share))
    });
    let caption = "Mean ranks over the scenarios; 1 is best. A bar joins selectors that Nemenyi's test cannot tell \
        apart at the 5% level.";
    let diagram = plot::critical_difference(&ranked, critical);
    let exhibits = vec![
        Exhibit::plot("critical-difference", "Critical difference", caption, diagram),
        Exhibit::table(
            "scenarios",
            "Gap closed",
            "0% is the single best solver and 100% the virtual best.",
            table,
        ),
    ];

    let pays = |row: &&&Row| {
        row.selectors.iter().any(|s| s.selector == leading.selector && s.gap.is_some_and(|gap| gap.low > 0.0))
    };
    let verdict = format!(
        "With the {} selector, selection clearly pays on {} of {}.",
        leading.selector,
        rows.iter().filter(pays).count(),
        counted(comparison.scenarios.len(), "scenario"),
    );
    let figure =
        |standing: &Standing| (percent(mean(standing)), format!("mean gap closed by {}", standing.selector));
    let behind =
        ranked.iter().filter(|(_, rank)| rank - ranked[0].1 > critical).map(|(name, _)| name).collect_vec();
    let certainty = match behind[..] {
        [] => "With this many scenarios, no difference in rank is more than chance.".into(),
        _ => format!("It is ahead of {} by more than chance.", and_list(&behind)),
    };
    let points =
        vec![("Which selector?", format!("The best mean rank is that of {}. {certainty}", ranked[0].0))];
    Some(Chapter {
        prefix: String::new(),
        name: counted(comparison.scenarios.len(), "scenario"),
        facts:
            "Means and ranks are over the scenarios with a gap between single best and virtual best solver."
                .into(),
        answer: Answer { verdict, figures: means.iter().map(figure).collect(), points },
        sections: vec![Section { id: "comparison", title: "Across scenarios", exhibits }],
    })
}

fn gap(row: &Row, selector: &str) -> f64 {
    let standing = row.selectors.iter().find(|standing| standing.selector == selector);
    standing.and_then(|standing| standing.gap).map_or(f64::NAN, |gap| gap.value)
}
