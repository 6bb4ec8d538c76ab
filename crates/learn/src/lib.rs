//! Forests and other models for algorithm selection.
