//! The opening of a report: whether selection pays, by how much, how surely, and with what.

use itertools::Itertools;
use solvefolio_scenario::Objective;

use crate::format::{and_list, counted, percent, rounded};
use crate::page::Answer;
use crate::survey::{Outcome, Survey, descending, mean};

/// A portfolio that closes this share of the gap counts as enough.
const ENOUGH: f64 = 0.9;
/// On fewer instances than this, bootstrap intervals come out too narrow.
const FEW: usize = 50;
/// How many solvers or features a sentence names.
const NAMED: usize = 4;

pub fn facts(survey: &Survey) -> String {
    let data = survey.data;
    let goal = match data.objective {
        Objective::Runtime { cutoff, penalty } => {
            format!(
                "cutoff {cutoff} s; PAR{penalty} is the mean runtime, with {penalty} times the cutoff if unsolved"
            )
        }
        Objective::Quality { maximize } => {
            format!("{} {} is better", if maximize { "higher" } else { "lower" }, survey.measure())
        }
    };
    let counts = [
        (data.len(), "instance"),
        (data.algorithms.len(), "solver"),
        (data.instances.values.ncols(), "feature"),
    ];
    format!("{}; {goal}.", counts.map(|(count, noun)| counted(count, noun)).join(", "))
}

pub fn answer(survey: &Survey) -> Answer {
    let best = survey.ranking[0];
    if survey.losses(best) == survey.virtual_best {
        let verdict =
            format!("Selection cannot pay here: no solver beats {} on any instance.", survey.solver(best));
        return Answer { verdict, ..Answer::default() };
    }
    survey.selectors.first().map_or_else(|| potential(survey), |leading| outcome(survey, leading))
}

/// What the runs alone say.
fn potential(survey: &Survey) -> Answer {
    let best = survey.ranking[0];
    let (single, perfect) = (survey.amount(survey.means[best]), survey.amount(mean(&survey.virtual_best)));
    let (name, measure) = (survey.solver(best), survey.measure());
    let mut figures = vec![
        (single.clone(), format!("{measure} of the single best solver")),
        (
            perfect.clone(),
            format!("{measure} of the virtual best, which takes the best solver on each instance"),
        ),
    ];
    if survey.is_runtime() {
        let more = survey.solved(&survey.virtual_best) - survey.solved(&survey.losses(best));
        figures.push((format!("+{more}"), "instances that only other solvers solve".into()));
    }
    let caveat = "That is an upper bound. No selector was evaluated. With a table of features, the report shows how much of it one reaches.";
    Answer {
        verdict: format!(
            "Selection could at best take {measure} from {single}, with {name} alone, to {perfect}."
        ),
        figures,
        points: vec![("How sure?", caveat.into()), ("Which solvers?", portfolio(survey))],
    }
}

fn outcome(survey: &Survey, leading: &Outcome) -> Answer {
    let (scores, measure) = (&leading.scores, survey.measure());
    let gap = scores.gap_closed.unwrap_or(0.0);
    let (low, high) = leading.interval.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let change = format!(
        "the {} selector takes {measure} from {} to {}",
        leading.name,
        survey.amount(scores.sbs),
        survey.amount(scores.score)
    );
    let verdict = match () {
        _ if low > 0.0 => format!("Selection pays here: {change}."),
        _ if high < 0.0 => format!("Selection does not pay here: {change}, which is worse."),
        _ => format!("It is not clear that selection pays here: {change}, which may be chance."),
    };

    let mut figures =
        vec![(percent(gap), "of the gap between single best and virtual best solver is closed".into())];
    if let Some(speedup) = scores.speedup {
        let meaning =
            format!("speedup in {measure} over the single best, on instances that some solver solves");
        figures.push((format!("{}×", rounded(speedup, 2)), meaning));
    }
    if let Some(solved) = scores.solved {
        let (single, perfect) =
            (survey.solved(&leading.losses.single_best), survey.solved(&survey.virtual_best));
        figures.push((
            solved.to_string(),
            format!("instances solved; single best {single}, virtual best {perfect}"),
        ));
    }

    let best = survey.ranking[0];
    let single_best = match leading.losses.single_best == survey.losses(best) {
        true => format!("the single best solver, {},", survey.solver(best)),
        false => format!(
            "the solver that was best in training (on all instances, that is {})",
            survey.solver(best)
        ),
    };
    let how_much = format!(
        "Always running {single_best} scores {}. Knowing the best solver of every instance (the virtual best) would score {}.",
        survey.amount(scores.sbs),
        survey.amount(scores.vbs),
    );
    let interval = match leading.interval {
        Some(_) => {
            format!("With 95% confidence, the gap closed is between {} and {}.", percent(low), percent(high))
        }
        None => "There are too few instances for a confidence interval.".into(),
    };
    let caution =
        if scores.instances < FEW { " With so few instances, take that as a rough guide." } else { "" };
    let how_sure = format!(
        "{interval}{caution} Each instance was planned by a selector that had not seen it ({}-fold cross-validation), so this holds for new instances like these.",
        survey.study.folds
    );
    let points = vec![
        ("Against what?", how_much),
        ("How sure?", how_sure),
        ("Which solvers?", format!("{} {}", picks(survey), portfolio(survey))),
        ("Which features?", features(survey)),
    ];
    Answer { verdict, figures, points }
}

fn picks(survey: &Survey) -> String {
    let picks = survey.picks();
    let used = descending(picks.iter().map(|&count| count as f64))
        .into_iter()
        .filter(|&s| picks[s] > 0)
        .collect_vec();
    let share = |&solver: &usize| {
        format!("{} ({})", survey.solver(solver), percent(picks[solver] as f64 / survey.data.len() as f64))
    };
    let most = and_list(&used.iter().take(NAMED).map(share).collect_vec());
    match used.len() {
        0..=NAMED => format!("The selector's main choice falls on {most}."),
        count => format!("The selector's main choice falls on {count} solvers, most often on {most}."),
    }
}

fn portfolio(survey: &Survey) -> String {
    let enough = survey.portfolios.iter().find(|portfolio| survey.gap_closed(portfolio.loss) >= ENOUGH);
    enough.map_or_else(String::new, |portfolio| {
        if portfolio.members.len() == survey.ranking.len() {
            return "No solver can be spared.".into();
        }
        let names = portfolio.members.iter().map(|&solver| survey.solver(solver)).collect_vec();
        let members =
            if names.len() <= NAMED { and_list(&names) } else { format!("just {} solvers", names.len()) };
        format!(
            "A perfect choice among {members} would close {} of the gap.",
            percent(survey.gap_closed(portfolio.loss))
        )
    })
}

fn features(survey: &Survey) -> String {
    let (instances, users) = (&survey.data.instances, survey.step_users());
    let steps = users.iter().positions(|rows| !rows.is_empty()).collect_vec();
    if steps.is_empty() {
        return "The selector computes none.".into();
    }
    let provided = instances.schema.provided_by(&steps);
    let telling = descending(survey.importances.iter().copied()).into_iter();
    let telling = telling.filter(|feature| survey.importances[*feature] > 0.0 && provided.contains(feature));
    let names = telling.take(NAMED).map(|feature| &instances.schema.features[feature].name).collect_vec();
    let telling = match names[..] {
        [] => "None of them clearly tells the solvers apart.".into(),
        _ => format!("Most telling: {}.", and_list(&names)),
    };
    let costs =
        steps.iter().flat_map(|&step| users[step].iter().map(move |&row| instances.costs[[row, step]]));
    let cost = match costs.sum::<f64>() / instances.len() as f64 {
        _ if !survey.is_runtime() => String::new(),
        0.0 => " No cost is recorded for them, so none is charged.".into(),
        seconds => format!(
            " They cost up to {} s per instance on average, and the scores include that.",
            rounded(seconds, 3)
        ),
    };
    format!("The selector draws on {}. {telling}{cost}", counted(provided.len(), "feature"))
}
