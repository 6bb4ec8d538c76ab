//! The job `compare`.
