//! The readers of the domains beside SAT, and of their solvers' output.

use solvefolio_run::{Domain, Instance, Portfolio};
use solvefolio_scenario::Status;

use crate::scratch::Scratch;

pub fn smt(input: &[u8]) -> Option<()> {
    instance_and_output(Domain::Smt, input)
}

pub fn mps(input: &[u8]) -> Option<()> {
    instance_and_output(Domain::Mip, input)
}

pub fn wcnf(input: &[u8]) -> Option<()> {
    instance_and_output(Domain::Maxsat, input)
}

/// An instance that is read has every feature, and a run on it counts only with an answer.
/// The input is the instance and, after a form feed, what a solver prints.
fn instance_and_output(domain: Domain, input: &[u8]) -> Option<()> {
    let (text, output) = input.split_at(input.iter().position(|&byte| byte == 0x0c).unwrap_or(input.len()));
    let scratch = Scratch::new();
    let file = scratch.write("instance", text);
    let instance = Instance::open(&file, &domain).ok()?;
    let portfolio = Portfolio { domain, ..Portfolio::default() };
    let measured = portfolio.measure_features(&file, None).unwrap();
    let own = measured.iter().find(|step| step.step == portfolio.domain.name()).unwrap();
    assert_eq!(own.status, Status::Ok);
    assert!(
        own.values.iter().filter(|(name, _)| !name.ends_with("-range")).all(|(_, value)| value.is_some())
    );

    let outcome = portfolio.read_run(&instance, output, output, 0);
    assert_eq!(outcome.status == Status::Ok, outcome.claim.is_some() && !outcome.wrong);
    assert!(outcome.claim.and_then(|claim| claim.objective).is_none_or(f64::is_finite));
    Some(())
}
