//! Solvers together: what each contributes, and the best portfolio of each size.

use itertools::Itertools;

use crate::analysis::Contribution;
use crate::page::Exhibit;
use crate::plot::style::PALETTE;
use crate::plot::{Axis, Bars, Curve, Plot, Scale, curves};
use crate::survey::{Survey, Together, descending};
use crate::table::{ShownCell, Table};

const MOST_BARS: usize = 20;
/// Past this size, portfolios are listed only until one closes nearly all of the gap.
const ALWAYS_LISTED: usize = 12;
const NEARLY_ALL: f64 = 0.99;

pub fn exhibits(survey: &Survey) -> Vec<Exhibit> {
    let Some(together) = &survey.together else { return Vec::new() };
    let cut = if survey.ranking.len() > MOST_BARS { format!(" The top {MOST_BARS}.") } else { String::new() };
    let scope = survey.scope();
    let start = if survey.terms.is_runtime() { "nothing solved" } else { "the worst value" };
    let shapley =
        format!("What a solver adds, from {start}, averaged exactly over all orders of joining.{cut}{scope}");
    let marginal =
        format!("What the virtual best loses without it. Near copies hide each other here.{cut}{scope}");
    let mut exhibits = vec![
        Exhibit::plot("shapley", "Shapley value", shapley, bars(survey, together, |own| own.shapley)),
        Exhibit::plot(
            "marginal",
            "Marginal contribution",
            marginal,
            bars(survey, together, |own| own.marginal),
        ),
    ];
    exhibits.extend((together.portfolios.len() > 2).then(|| growth(survey, together)));
    exhibits.extend((together.portfolios.len() > 1).then(|| members(survey, together)));
    exhibits
}

fn bars(survey: &Survey, together: &Together, value: fn(&Contribution) -> f64) -> Plot {
    let quantity = format!("Gain in {}", survey.terms.measure());
    let values = together.contributions.iter().map(value).collect_vec();
    let solvers = descending(values.iter().copied()).into_iter().take(MOST_BARS);
    let bars = Bars::plain(
        &quantity,
        PALETTE[0],
        solvers.map(|solver| (&survey.solvers[solver].label, values[solver])),
    );
    Plot::half(|width| bars.draw(width))
}

fn growth(survey: &Survey, together: &Together) -> Exhibit {
    let gaps =
        together.portfolios.iter().map(|portfolio| 100.0 * together.gap_closed(portfolio.loss)).collect_vec();
    let x = Axis::counting("Solvers in the portfolio", 1, gaps.len());
    let y = Axis::new("Gap closed (%)", Scale::linear([0.0, 100.0]));
    let line = [Curve::highlighted("Best portfolio".into(), 0).through((1..).map(f64::from).zip(gaps))];
    let caption = format!(
        "How far a perfect choice among a few solvers gets from the single best towards the virtual best of all.{}",
        survey.scope()
    );
    let plot = Plot::full(|width| curves(&x, &y, &line, width));
    Exhibit::plot("portfolio-sizes", "How many solvers are needed", caption, plot)
}

fn members(survey: &Survey, together: &Together) -> Exhibit {
    let lacking =
        together.portfolios.partition_point(|portfolio| together.gap_closed(portfolio.loss) < NEARLY_ALL);
    let portfolios = &together.portfolios[..(lacking + 1).max(ALWAYS_LISTED).min(together.portfolios.len())];
    let losses = portfolios.iter().map(|portfolio| survey.terms.value(portfolio.loss));
    let members =
        portfolios.iter().map(|portfolio| portfolio.members.iter().map(|&s| survey.name(s)).join(", "));
    let table = Table::default()
        .with("Size", portfolios.iter().map(|portfolio| portfolio.members.len()))
        .with(&survey.terms.measure(), ShownCell::numbers(losses))
        .with(
            "Gap closed",
            portfolios.iter().map(|portfolio| ShownCell::share(together.gap_closed(portfolio.loss))),
        )
        .with(
            "Optimal",
            portfolios.iter().map(|portfolio| if portfolio.proven { "proven" } else { "best found" }),
        )
        .with("Members", members);
    let hindsight = match survey.evaluated {
        Some(_) => " They are chosen in hindsight, so even one solver can be ahead of the single best.",
        None => "",
    };
    let cut = if portfolios.len() < together.portfolios.len() {
        " Larger ones add under 1% of the gap."
    } else {
        ""
    };
    let caption = format!(
        "A score is that of a perfect choice among the members, so it is a bound and no prediction.{hindsight}{cut}{}",
        survey.scope()
    );
    Exhibit::table("portfolios", "The best portfolio of each size", caption, table)
}
