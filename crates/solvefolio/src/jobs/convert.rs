//! The job `convert`.
