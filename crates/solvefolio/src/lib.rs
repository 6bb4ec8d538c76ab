//! Algorithm selection: evaluate selectors, and pick and run the best solver per instance.

pub mod library;
