//! The job `online`.
