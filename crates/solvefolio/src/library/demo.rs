//! The scenario that `cargo xtask scenario` measures.

macro_rules! embedded {
    ($($file:literal),*) => { &[$(($file, include_str!(concat!("../../data/demo/", $file)))),*] };
}

/// The names and texts of the ASlib files of `demo`: the built-in solvers on generated formulas.
pub static DEMO_SCENARIO: &[(&str, &str)] = embedded![
    "description.txt",
    "algorithm_runs.arff",
    "feature_values.arff",
    "feature_runstatus.arff",
    "feature_costs.arff",
    "cv.arff",
    "ground_truth.arff"
];
