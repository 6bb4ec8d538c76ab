//! The job `features`.
