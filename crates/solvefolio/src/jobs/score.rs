//! The job `score`.
