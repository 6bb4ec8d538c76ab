//! The job `check`.
