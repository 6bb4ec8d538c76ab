//! Solver processes under limits, and data collection.
