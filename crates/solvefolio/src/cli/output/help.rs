//! Help for commands whose options would fill many screens.

use clap::ArgAction;

/// Flatten it last, into a command with `disable_help_flag`.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "General options")]
pub struct BriefHelp {
    /// Print the main options
    #[arg(short, long, action = ArgAction::HelpShort)]
    help: Option<bool>,
    /// Print all options, selectors and settings
    #[arg(long, action = ArgAction::HelpLong)]
    help_all: Option<bool>,
}
