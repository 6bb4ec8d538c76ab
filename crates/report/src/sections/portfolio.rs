//! Solvers together: what each contributes, and the best portfolio of each size.

use itertools::Itertools;

use crate::analysis::Contribution;
use crate::page::Exhibit;
use crate::plot::{Axis, Bars, Curve, HALF, PALETTE, Scale, curves};
use crate::survey::{Survey, descending};
use crate::table::{Cell, Table};

/// The table of solvers has all the others.
const MOST_BARS: usize = 20;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let label = format!("Gain in {}", survey.measure());
    let bars = |value: fn(&Contribution) -> f64| {
        let solvers = descending(survey.contributions.iter().map(value)).into_iter().take(MOST_BARS);
        let rows = solvers.map(|solver| (survey.solver(solver), value(&survey.contributions[solver])));
        Bars::plain(HALF, &label, PALETTE[0], rows).draw()
    };
    let cut = if survey.ranking.len() > MOST_BARS { format!(" The top {MOST_BARS}.") } else { String::new() };
    let start = if survey.is_runtime() { "nothing solved" } else { "the worst value" };
    let shapley =
        format!("What a solver adds, from {start}, averaged exactly over all orders of joining.{cut}");
    let marginal = format!("What the virtual best loses without it. Near copies hide each other here.{cut}");
    let mut exhibits = vec![
        Exhibit::plot("shapley", "Shapley value", shapley, bars(|solver| solver.shapley)).half(),
        Exhibit::plot("marginal", "Marginal contribution", marginal, bars(|solver| solver.marginal)).half(),
    ];
    exhibits.extend((survey.portfolios.len() > 2).then(|| growth(survey)));
    exhibits.extend((survey.portfolios.len() > 1).then(|| members(survey)));
    exhibits
}

fn growth(survey: &Survey) -> Exhibit {
    let sizes = Axis::counting("Solvers in the portfolio", 1, survey.portfolios.len());
    let gaps = Axis::new("Gap closed (%)", Scale::linear([0.0, 100.0]));
    let points =
        survey.portfolios.iter().map(|p| (p.members.len() as f64, 100.0 * survey.gap_closed(p.loss)));
    let plot = curves(&sizes, &gaps, &[Curve::highlighted("Best portfolio", 0).through(points)]);
    let caption = "How far a perfect choice among a few solvers gets from the single best towards the virtual best of all.";
    Exhibit::plot("portfolio-sizes", "How many solvers are needed", caption, plot)
}

fn members(survey: &Survey) -> Exhibit {
    let portfolios = &survey.portfolios;
    let change = |size: usize| {
        let (now, before) =
            (&portfolios[size].members, size.checked_sub(1).map_or(&[][..], |s| &portfolios[s].members));
        let only = |these: &[usize], those: &[usize]| {
            these
                .iter()
                .filter(|solver| !those.contains(solver))
                .map(|&solver| survey.solver(solver))
                .join(", ")
        };
        (Cell::from(&*only(now, before)), Cell::from(&*only(before, now)))
    };
    let (joining, leaving): (Vec<_>, Vec<_>) = (0..portfolios.len()).map(change).unzip();
    let table = Table::default()
        .with("Size", portfolios.iter().map(|portfolio| portfolio.members.len()))
        .with(
            &survey.measure(),
            Cell::numbers(portfolios.iter().map(|portfolio| survey.value(portfolio.loss))),
        )
        .with("Gap closed", portfolios.iter().map(|portfolio| Cell::share(survey.gap_closed(portfolio.loss))))
        .with("Joining", joining)
        .with("Leaving", leaving)
        .with(
            "Optimal",
            portfolios.iter().map(|portfolio| if portfolio.proven { "proven" } else { "best found" }),
        );
    let caption = "Each row changes the portfolio of the row above. Scores are those of its virtual best on all \
        instances, so they are bounds and not predictions.";
    Exhibit::table("portfolios", "The best portfolio of each size", caption, table)
}
