//! What a built-in domain provides.

use std::fmt::Debug;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use solvefolio_sat::{Answer, Formula};

use super::preset::{Preset, PresetForm};
use crate::{Claim, Error};

/// Readers see this many bytes of a line, unless they ask for more.
pub const LONGEST_LINE: usize = 1 << 20;

/// Values of features, by name.
pub type Named = Vec<(String, f64)>;

/// A built-in domain.
#[derive(Debug)]
pub struct Definition {
    /// In portfolio files. It also names the domain's feature step.
    pub name: &'static str,
    /// Of its files, without those of compression. The first is the usual one.
    pub endings: &'static [&'static str],
    /// Those of a run that ended well.
    pub exit_codes: &'static [i32],
    /// How far two optimal values may be apart, relative to the larger; none if there are no objectives.
    pub tolerance: Option<f64>,
    pub presets: fn() -> Vec<Preset>,
    pub read: fn(&Path) -> Result<Arc<dyn Content>, Error>,
    /// The features of an empty instance, which give the names. None if it has no step of its own.
    pub features: Option<fn() -> Named>,
}

/// An instance that has been read.
pub trait Content: Debug + Send + Sync {
    /// Something to read one run's output, and check it.
    fn reader(&self) -> Box<dyn Reader + '_>;

    /// The values of its domain's feature step.
    fn features(&self) -> Named {
        Vec::new()
    }

    /// The form in which a solver gets it that asks for `wanted`.
    fn form(&self, wanted: PresetForm) -> PresetForm {
        wanted
    }

    /// Writes it in a form other than the given one.
    fn write(&self, _form: PresetForm, _out: &mut dyn Write) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether solvers must be told of something in it, by [`Preset::switch`].
    fn needs_switch(&self) -> bool {
        false
    }

    /// Whether a higher objective is better.
    fn maximizes(&self) -> bool {
        false
    }

    /// Why `claim` is false, if the instance states its own answer.
    fn objection(&self, _claim: &Claim) -> Option<String> {
        None
    }

    /// The formula of a SAT instance.
    fn formula(&self) -> Option<&Arc<Formula>> {
        None
    }
}

/// Takes in what a solver says, line by line.
pub trait Reader {
    /// Takes in a line of standard output.
    fn read(&mut self, line: &str);

    /// Takes in a line of the result file.
    fn read_result(&mut self, line: &str) {
        self.read(line);
    }

    /// Longer lines are cut.
    fn longest_line(&self) -> usize {
        LONGEST_LINE
    }

    /// What the solver said, or why that is no answer.
    fn finish(self: Box<Self>, exit_code: Option<i32>) -> Result<Statement, String>;
}

/// The result that a solver printed.
#[derive(Default)]
pub struct Statement {
    pub claim: Option<Claim>,
    pub quality: Option<f64>,
    /// For SAT, with the model.
    pub answer: Answer,
}

impl From<Claim> for Statement {
    fn from(claim: Claim) -> Self {
        Self { claim: Some(claim), ..Self::default() }
    }
}

/// The decompressed bytes of a file, without a byte-order mark.
pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, Error> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    let mut text = BufReader::with_capacity(1 << 16, solvefolio_sat::open(path)?);
    if text.fill_buf().map_err(Error::io(path))?.starts_with(MARK) {
        text.consume(MARK.len());
    }
    Ok(text)
}
