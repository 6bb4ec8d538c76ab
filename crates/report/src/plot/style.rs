//! The colours and sizes of all plots.

/// Okabe and Ito's colours for colour-blind readers. What is further down a list than this is grey.
pub const PALETTE: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
pub const PAPER: &str = "#ffffff";
pub const INK: &str = "#1b1f24";
pub const MUTED: &str = "#59636e";
pub const GREY: &str = "#b4bbc3";
pub const GRID: &str = "#e6e9ed";
/// Of the line that the reader has asked for.
pub const HIGHLIGHT: &str = "#8e24aa";

/// The colours that change on a dark screen, each with what it becomes.
pub const ON_DARK: [(&str, &str); 7] = [
    (PAPER, "var(--paper)"),
    (INK, "var(--ink)"),
    (MUTED, "var(--muted)"),
    (GREY, "#56606b"),
    (GRID, "#2a313a"),
    (PALETTE[0], "#2f93d6"),
    (HIGHLIGHT, "#d98cf0"),
];

pub const FONT_SIZE: f64 = 13.0;

/// The width of a plot that has a row to itself, of one that shares it, and of one on a phone.
pub const WIDE: f64 = 960.0;
pub const HALF: f64 = 468.0;
pub const NARROW: f64 = 358.0;
