//! End-to-end tests through the binary.

mod analysis;
mod docs;
mod formulas;
mod live;
mod safety;
mod selection;
mod support;
mod tuning;

fn main() {
    let areas = [
        selection::tests,
        analysis::tests,
        formulas::tests,
        live::tests,
        tuning::tests,
        safety::tests,
        docs::tests,
    ];
    let tests = areas.into_iter().flat_map(|area| area()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), tests).exit();
}
