//! The job `fetch`.
