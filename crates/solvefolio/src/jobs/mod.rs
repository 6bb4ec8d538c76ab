//! Every job of the command line, as a function from options to a result that can be serialised.
//!
//! A job checks its options, tells a [`Monitor`] how it is getting on, and prints nothing.

pub mod check;
#[cfg(feature = "live")]
pub mod collect;
pub mod compare;
#[cfg(feature = "live")]
pub mod configure;
pub mod convert;
mod error;
pub mod evaluate;
pub mod experiment;
#[cfg(feature = "live")]
pub mod features;
pub mod fetch;
#[cfg(feature = "live")]
pub mod init;
pub mod limits;
mod monitor;
pub mod online;
pub mod plans;
#[cfg(feature = "live")]
pub mod play;
pub mod predict;
pub mod report;
pub mod score;
pub mod settings;
pub mod source;
pub mod train;
pub mod tune;

pub use error::JobError;
pub use monitor::{Monitor, Silent};
