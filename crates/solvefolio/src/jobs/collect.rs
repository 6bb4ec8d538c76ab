//! The job `collect`.
