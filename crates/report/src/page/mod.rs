//! The report as chapters of text, plots and tables; as one HTML page; and as separate files.

mod coded;
mod exhibit;
mod instances;

use std::collections::BTreeMap;

use askama::Template;
use serde::Serialize;
use solvefolio_select::experiment::Comparison;

pub use self::coded::CodedLists;
pub use self::exhibit::{Choice, Exhibit, ExhibitContent, Menus};
pub use self::instances::{InstanceData, PlanStep, RunCell, StepState, instance_anchor};
use crate::table::{TableBlock, Value};

/// A finished report.
#[derive(Debug, Template)]
#[template(path = "report.html")]
pub struct Report {
    pub(crate) title: String,
    pub(crate) comparison: Comparison,
    /// The conclusion across several scenarios.
    pub(crate) overview: Option<Chapter>,
    pub(crate) chapters: Vec<Chapter>,
    pub(crate) seed: u64,
}

/// All about one scenario, or about the comparison of several.
#[derive(Debug)]
pub struct Chapter {
    /// Leads the names of its files and anchors.
    pub prefix: String,
    pub name: String,
    /// What the data is, in a line.
    pub facts: String,
    pub answer: PageAnswer,
    pub sections: Vec<Section>,
}

/// The conclusion in plain words.
#[derive(Debug, Default)]
pub struct PageAnswer {
    pub verdict: String,
    /// The class of the style sheet that colours it.
    pub tone: &'static str,
    /// Key figures, each with what it is.
    pub figures: Vec<(String, String)>,
    /// Questions, each with its answer.
    pub points: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub exhibits: Vec<Exhibit>,
}

/// What the page's script gets of a chapter.
#[derive(Default, Serialize)]
struct ChapterData<'a> {
    /// By the anchor of each table.
    forms: BTreeMap<String, Forms>,
    instances: Option<&'a InstanceData>,
}

/// The lines from which the script saves a table, by file extension.
#[derive(Serialize)]
struct Forms {
    md: [TableBlock; 1],
    tex: Vec<TableBlock>,
}

impl Chapter {
    fn exhibits(&self) -> impl Iterator<Item = &Exhibit> {
        self.sections.iter().flat_map(|section| &section.exhibits)
    }

    /// Safe inside a `script` element, which only a `<` could end.
    fn json(&self) -> String {
        let mut data = ChapterData::default();
        for exhibit in self.exhibits() {
            match &exhibit.content {
                ExhibitContent::Table(table) => {
                    let forms = Forms { md: [table.markdown_block()], tex: table.latex_blocks() };
                    data.forms.insert(format!("{}{}", self.prefix, exhibit.id), forms);
                }
                ExhibitContent::Instances(instances) => data.instances = Some(instances),
                ExhibitContent::Plot(_) | ExhibitContent::Pair(..) => {}
            }
        }
        serde_json::to_string(&data).expect("its keys are text").replace('<', "\\u003c")
    }
}

impl Report {
    fn all_chapters(&self) -> impl Iterator<Item = &Chapter> {
        self.overview.iter().chain(&self.chapters)
    }

    /// One page that needs no other file and no network.
    pub fn html(&self) -> String {
        self.to_string()
    }

    /// The scores, intervals and tests that the page shows.
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// The conclusion on each scenario in a sentence, after that on all of them.
    pub fn verdicts(&self) -> Vec<String> {
        let verdicts = self.all_chapters().map(|chapter| match chapter.prefix.is_empty() {
            true => chapter.answer.verdict.clone(),
            false => format!("{}: {}", chapter.name, chapter.answer.verdict),
        });
        verdicts.collect()
    }

    /// The name and text of a file for each plot (SVG), and of three for each table (CSV, Markdown, LaTeX).
    /// The table of all instances is only CSV.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for chapter in self.all_chapters() {
            for exhibit in chapter.exhibits() {
                for (extension, text) in exhibit.content.files() {
                    files.push((format!("{}{}.{extension}", chapter.prefix, exhibit.id), text));
                }
            }
        }
        files
    }
}
