//! The job `report`.
