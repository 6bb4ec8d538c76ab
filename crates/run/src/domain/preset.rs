//! How a well-known solver, or one of our own, is called.

/// The spelling of an instance that a solver gets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PresetForm {
    /// The user's text.
    #[default]
    Given,
    /// Written anew, with nothing left on which readers differ.
    Regular,
    /// Regular, and without what was added to the format later.
    Old,
}

/// A known solver's command line.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    pub name: String,
    /// Its file on the PATH; none for a built-in solver.
    pub program: Option<&'static str>,
    pub arguments: Vec<&'static str>,
    /// What makes it search differently for each seed. The first seed leaves the solver as it comes.
    pub seeding: &'static [&'static str],
    /// What to add for an instance that [needs it](super::definition::Content::needs_switch).
    pub switch: &'static [&'static str],
    /// What to add for a DRAT proof; empty if it writes none.
    pub proof: &'static [&'static str],
    /// An option that names a file of settings, and that file's text. It gives way to the user's own.
    pub settings: Option<(&'static str, &'static str)>,
    pub form: PresetForm,
    pub incomplete: bool,
}

impl Preset {
    /// A preset that is named after its program.
    pub fn new(program: &'static str, arguments: &[&'static str]) -> Self {
        Self { name: program.into(), program: Some(program), arguments: arguments.into(), ..Self::default() }
    }

    /// clasp solves both SAT and MaxSAT. Its seed does little unless some decisions are random.
    pub fn clasp() -> Self {
        Self {
            seeding: &["--seed={seed}", "--rand-freq=0.01"],
            form: PresetForm::Regular,
            ..Self::new("clasp", &["--quiet=1", "{args}", "{instance}"])
        }
    }
}
