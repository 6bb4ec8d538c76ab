//! The job `tune`.
