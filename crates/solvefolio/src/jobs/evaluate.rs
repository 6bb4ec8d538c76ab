//! The job `evaluate`.
