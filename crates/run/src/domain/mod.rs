//! The kinds of problem. A built-in one is a module here, a variant of [`Domain`] and a line in [`BUILT_IN`].

pub(crate) mod definition;
pub(crate) mod generic;
mod maxsat;
mod mip;
pub(crate) mod preset;
mod sat;
mod smt;
mod success;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::names;

use crate::Error;
use definition::Definition;
use preset::Preset;
pub(crate) use success::OwnSuccess;
pub use success::{Pattern, Success};

/// The kind of problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Domain {
    /// CNF formulas. Every model is checked.
    #[default]
    Sat,
    /// SMT-LIB scripts. Their `:status` is the expected answer.
    Smt,
    /// Mixed-integer programs in MPS. Every solution is checked.
    Mip,
    /// Weighted formulas in WCNF. Every model and cost is checked.
    Maxsat,
    /// Instances are any files, and a rule tells success.
    Generic(Success),
}

static BUILT_IN: [(Domain, Definition); 4] = [
    (Domain::Sat, sat::DEFINITION),
    (Domain::Smt, smt::DEFINITION),
    (Domain::Mip, mip::DEFINITION),
    (Domain::Maxsat, maxsat::DEFINITION),
];

const GENERIC: &str = "generic";

impl Domain {
    /// All but `generic`.
    pub fn built_in() -> impl Iterator<Item = &'static Self> + Clone {
        BUILT_IN.iter().map(|(domain, _)| domain)
    }

    /// As in a portfolio file.
    pub fn name(&self) -> &'static str {
        self.definition().map_or(GENERIC, |definition| definition.name)
    }

    /// The domain whose files are named like this one, compressed or not.
    pub fn of_file(path: &Path) -> Option<Self> {
        let ending = uncompressed(path).extension()?.to_str()?.to_lowercase();
        let (domain, _) =
            BUILT_IN.iter().find(|(_, definition)| definition.endings.contains(&ending.as_str()))?;
        Some(domain.clone())
    }

    /// The first domain that has a preset of this name.
    pub fn of_preset(name: &str) -> Option<Self> {
        Self::built_in().find(|domain| domain.presets().any(|preset| preset.name == name)).cloned()
    }

    /// Whether runs are scored by a value that they print, and if so whether more is better.
    pub fn maximizes(&self) -> Option<bool> {
        match self {
            Self::Generic(Success { quality: Some(_), maximize, .. }) => Some(*maximize),
            _ => None,
        }
    }

    /// Whether a quality is scored against the best one on its instance.
    pub fn is_relative(&self) -> bool {
        matches!(self, Self::Generic(Success { relative: true, .. }))
    }

    /// The programs that its presets look for on the PATH.
    pub fn programs(&self) -> Vec<&'static str> {
        self.presets().filter_map(|preset| preset.program).collect()
    }

    pub(crate) fn definition(&self) -> Option<&'static Definition> {
        BUILT_IN.iter().find(|(domain, _)| domain == self).map(|(_, definition)| definition)
    }

    /// None for `generic`.
    pub(crate) fn presets(&self) -> impl Iterator<Item = &'static Preset> {
        all_presets().iter().filter(move |(domain, _)| *domain == self).map(|(_, preset)| preset)
    }
}

impl FromStr for Domain {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::built_in().map(Self::name).chain([GENERIC]);
        let position = names::position("domain", &name.to_lowercase(), known)?;
        Ok(Self::built_in().nth(position).cloned().unwrap_or_else(|| Self::Generic(Success::default())))
    }
}

fn all_presets() -> &'static [(&'static Domain, Preset)] {
    static ALL: LazyLock<Vec<(&Domain, Preset)>> = LazyLock::new(|| {
        let of_domain = |(domain, definition): &'static (Domain, Definition)| {
            (definition.presets)().into_iter().map(move |preset| (domain, preset))
        };
        BUILT_IN.iter().flat_map(of_domain).collect_vec()
    });
    &ALL
}

/// The preset of this name, in any domain.
pub(crate) fn preset_named(name: &str) -> Result<&'static Preset, Error> {
    let all = all_presets();
    Ok(&all[names::position("preset", name, all.iter().map(|(_, preset)| preset.name.as_str()))?].1)
}

/// `path` without the ending of a compressed file.
pub(crate) fn uncompressed(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default();
    let packed = ["gz", "bz2", "xz", "zst", "zstd"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    if packed { path.with_extension("") } else { path.into() }
}
