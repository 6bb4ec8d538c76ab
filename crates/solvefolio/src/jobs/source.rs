//! Where a scenario comes from, and how it is scored.
