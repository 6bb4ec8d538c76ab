//! The job `predict`.
