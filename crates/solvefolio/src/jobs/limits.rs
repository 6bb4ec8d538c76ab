//! The options that limit a run.
