//! The report as sections of text, plots and tables; as one HTML page; and as separate files.

use askama::Template;

use crate::table::Table;

/// A finished report.
#[derive(Debug, Template)]
#[template(path = "report.html")]
pub struct Report {
    pub(crate) title: String,
    /// The conclusion across several scenarios.
    pub(crate) overview: Option<Chapter>,
    pub(crate) chapters: Vec<Chapter>,
    pub(crate) seed: u64,
}

/// All about one scenario, or about the comparison of several.
#[derive(Debug)]
pub(crate) struct Chapter {
    /// Leads the names of its files and anchors.
    pub prefix: String,
    pub name: String,
    /// What the data is, in a line.
    pub facts: String,
    pub answer: Answer,
    pub sections: Vec<Section>,
}

/// The conclusion in plain words.
#[derive(Debug, Default)]
pub(crate) struct Answer {
    pub verdict: String,
    /// Key figures, each with what it is.
    pub figures: Vec<(String, String)>,
    /// Questions, each with its answer.
    pub points: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub(crate) struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub exhibits: Vec<Exhibit>,
}

/// A plot or table, with what it shows and how to read it.
#[derive(Debug)]
pub(crate) struct Exhibit {
    /// The stem of its file names.
    pub id: String,
    pub title: String,
    pub caption: String,
    pub content: Content,
    /// Whether it shares its row with another.
    pub half: bool,
}

#[derive(Debug)]
pub(crate) enum Content {
    Plot(String),
    /// A scatter plot whose axes the reader can set to any of some series.
    Pairs(String, Vec<Series>),
    Table(Table),
}

/// One choice for an axis of [`Content::Pairs`].
#[derive(Debug)]
pub(crate) struct Series {
    pub name: String,
    pub label: String,
    /// Pixels from the origin, with spaces between them.
    pub offsets: String,
}

impl Exhibit {
    pub fn new(id: &str, title: &str, caption: impl Into<String>, content: Content) -> Self {
        Self { id: id.into(), title: title.into(), caption: caption.into(), content, half: false }
    }

    pub fn plot(id: &str, title: &str, caption: impl Into<String>, svg: String) -> Self {
        Self::new(id, title, caption, Content::Plot(svg))
    }

    pub fn table(id: &str, title: &str, caption: impl Into<String>, table: Table) -> Self {
        Self::new(id, title, caption, Content::Table(table))
    }

    pub fn half(self) -> Self {
        Self { half: true, ..self }
    }
}

impl Table {
    /// Each form's name, file extension and text.
    fn exports(&self) -> [(&'static str, &'static str, String); 3] {
        [("CSV", "csv", self.csv()), ("Markdown", "md", self.markdown()), ("LaTeX", "tex", self.latex())]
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

    /// The conclusion on each scenario in a sentence, after that on all of them.
    pub fn verdicts(&self) -> Vec<String> {
        let verdict = |Chapter { prefix, name, answer, .. }: &Chapter| match prefix.is_empty() {
            true => answer.verdict.clone(),
            false => format!("{name}: {}", answer.verdict),
        };
        self.all_chapters().map(verdict).collect()
    }

    /// The name and text of a file for each plot (SVG), and of three for each table (CSV, Markdown, LaTeX).
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for chapter in self.all_chapters() {
            for exhibit in chapter.sections.iter().flat_map(|section| &section.exhibits) {
                let name = |extension| format!("{}{}.{extension}", chapter.prefix, exhibit.id);
                match &exhibit.content {
                    Content::Plot(svg) | Content::Pairs(svg, _) => files.push((name("svg"), svg.clone())),
                    Content::Table(table) => {
                        files.extend(table.exports().map(|(_, extension, text)| (name(extension), text)));
                    }
                }
            }
        }
        files
    }
}
