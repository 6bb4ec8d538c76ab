//! Choosing an algorithm's parameters from data.
