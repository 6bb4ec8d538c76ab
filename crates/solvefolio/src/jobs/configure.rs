//! The job `configure`.
