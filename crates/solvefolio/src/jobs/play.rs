//! The jobs `solve` and `run`.
