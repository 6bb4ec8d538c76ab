//! Statistics, plots and the HTML report on a scenario.
