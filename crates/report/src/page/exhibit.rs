//! A plot or table, with what it shows and how to read it.

use super::instances::InstanceData;
use crate::plot::{Plot, Series};
use crate::table::Table;

#[derive(Debug)]
pub struct Exhibit {
    /// Its anchor, and the stem of its file names.
    pub id: &'static str,
    pub title: &'static str,
    pub caption: String,
    pub content: ExhibitContent,
}

#[derive(Debug)]
pub enum ExhibitContent {
    Plot(Plot),
    /// A scatter plot whose axes the reader can set.
    Pair(Plot, Menus),
    Table(Table),
    Instances(Box<InstanceData>),
}

/// The two menus of [`ExhibitContent::Pair`].
#[derive(Debug)]
pub struct Menus {
    pub choices: Vec<Choice>,
    /// What is drawn at first.
    pub x: Series,
    pub y: Series,
}

#[derive(Debug)]
pub struct Choice {
    pub name: String,
    /// What its axis says.
    pub label: String,
    pub series: Series,
}

impl Exhibit {
    pub fn plot(id: &'static str, title: &'static str, caption: impl Into<String>, plot: Plot) -> Self {
        Self { id, title, caption: caption.into(), content: ExhibitContent::Plot(plot) }
    }

    pub fn table(id: &'static str, title: &'static str, caption: impl Into<String>, table: Table) -> Self {
        Self { id, title, caption: caption.into(), content: ExhibitContent::Table(table) }
    }

    /// Its classes in the page.
    pub fn class(&self) -> &'static str {
        match &self.content {
            ExhibitContent::Plot(plot) | ExhibitContent::Pair(plot, _) if plot.is_half => "plot half",
            ExhibitContent::Plot(_) | ExhibitContent::Pair(..) => "plot",
            ExhibitContent::Table(_) => "tabular",
            ExhibitContent::Instances(_) => "instances",
        }
    }
}

impl ExhibitContent {
    pub fn plot(&self) -> Option<&Plot> {
        match self {
            Self::Plot(plot) | Self::Pair(plot, _) => Some(plot),
            Self::Table(_) | Self::Instances(_) => None,
        }
    }

    /// The extension and text of each file that it is exported as.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        match self {
            Self::Plot(plot) | Self::Pair(plot, _) => vec![("svg", plot.wide.file.clone())],
            Self::Table(table) => {
                vec![("csv", table.csv()), ("md", table.markdown()), ("tex", table.latex())]
            }
            Self::Instances(instances) => vec![("csv", instances.table.csv())],
        }
    }
}

impl Menus {
    pub fn chosen(&self) -> [(&'static str, Series); 2] {
        [("Across", self.x), ("Up", self.y)]
    }
}

impl Choice {
    pub fn json(&self) -> String {
        serde_json::to_string(&self.series).expect("a number is JSON")
    }
}
