//! Looking up, numbering and ordering names.

use foldhash::HashMap;
use itertools::Itertools;

use crate::Error;

/// The index of `name` among the `known` names of a `kind` of thing, or an error that suggests the nearest.
pub fn position<'a>(
    kind: &'static str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Result<usize, Error> {
    let known: Vec<_> = known.into_iter().collect();
    known.iter().position(|&other| other == name).ok_or_else(|| {
        let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean '{nearest}'?"),
            Some(_) => format!("choose from {}", listed(&known)),
            None => "there is none".into(),
        };
        Error::UnknownName { kind, name: name.into(), hint }
    })
}

/// Names for a message, quoted, with a count in place of the tail of a long list.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown = names.iter().take(SHOWN).map(|name| format!("'{}'", name.as_ref())).join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The letters and digits of `text` in lower case, so that `Wallclock time` equals `wallclock_time`.
pub(crate) fn bare(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Refuses to write a table that could not be read again.
pub(crate) fn check_columns<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
    match names.into_iter().duplicates().next() {
        Some(name) => Err(Error::Unusable(format!(
            "two columns would be named '{name}'; rename that feature, step or measure"
        ))),
        None => Ok(()),
    }
}

/// Numbers names in the order in which they are first seen.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    indices: HashMap<String, usize>,
    names: Vec<String>,
}

impl Interner {
    /// The index of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> usize {
        self.get(name).unwrap_or_else(|| {
            self.indices.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// The index of `name`, if it was added.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// All names, by index.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl<S: AsRef<str>> FromIterator<S> for Interner {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut interner = Self::default();
        names.into_iter().for_each(|name| _ = interner.intern(name.as_ref()));
        interner
    }
}

/// The permutation that sorts some names.
pub(crate) struct Order {
    /// For each sorted position, the original index.
    pub old: Vec<usize>,
    /// For each original index, the sorted position.
    pub new: Vec<usize>,
}

impl Order {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let old: Vec<_> = names.into_iter().zip(0..).sorted().map(|(_, index)| index).collect();
        let mut new = vec![0; old.len()];
        old.iter().enumerate().for_each(|(position, &index)| new[index] = position);
        Self { old, new }
    }

    pub fn apply<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.old.iter().map(|&index| items[index].clone()).collect()
    }

    pub fn renumber(&self, indices: &mut [usize]) {
        indices.iter_mut().for_each(|index| *index = self.new[*index]);
        indices.sort_unstable();
    }
}
