//! The job `train`.
