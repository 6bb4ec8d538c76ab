//! The options that choose a selector.
