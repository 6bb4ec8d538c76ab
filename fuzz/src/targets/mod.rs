//! The checks, by kind of file.

pub mod domains;
pub mod formulas;
pub mod live;
pub mod scenarios;
pub mod spaces;
pub mod stored;
pub mod tables;
