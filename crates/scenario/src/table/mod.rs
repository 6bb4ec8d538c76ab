//! Scenarios as CSV tables.
