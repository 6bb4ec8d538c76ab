//! Algorithm selectors, schedules and their cross-validation.
