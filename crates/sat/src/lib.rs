//! DIMACS formulas, SAT features and built-in solvers.
