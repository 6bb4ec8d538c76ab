//! Plans in files.
