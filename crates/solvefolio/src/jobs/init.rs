//! The job `init`.
