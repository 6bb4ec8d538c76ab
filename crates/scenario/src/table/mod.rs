//! Scenarios from tables and back, and plans as JSON schedules.

mod cell;
mod column;
mod description;
mod features;
mod folder;
mod folds;
mod forms;
mod join;
mod json;
mod layout;
mod lines;
mod loaded;
mod open;
mod role;
mod roster;
mod runs;
mod schedules;
mod sheet;
mod status;
mod subset;
#[cfg(test)]
mod tests;

pub use self::cell::as_text;
pub use self::column::Column;
pub use self::folder::{folder_files, is_folder, read_folder, write_folder};
pub use self::folds::assign_folds;
pub use self::join::{Extras, Tables, features_only, read_features};
pub use self::loaded::Loaded;
pub use self::open::{read_pairs, split_sheet_name};
pub use self::role::{ColumnRole, Reading, Role};
pub use self::runs::{Goal, Missing, fill_unsolved};
pub use self::schedules::{read_schedules, write_schedules};
pub use self::sheet::Sheet;
