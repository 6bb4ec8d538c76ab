//! Which settings or parameters made the difference in a search.

use itertools::Itertools;
use serde::{Serialize, Serializer};

/// Smaller shares are not worth a mention.
const NOTABLE: f64 = 0.02;
const MOST_MENTIONED: usize = 8;

/// Names with their shares in the differences between trials, the largest first. In JSON it is an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Importance(pub Vec<(String, f64)>);

impl Importance {
    pub(crate) fn new<'a>(shares: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        let sorted = shares.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1));
        Self(sorted.map(|(name, share)| (name.into(), share)).collect())
    }

    /// Whether it has no names.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sentence on those with a notable share, if there are any.
    pub fn sentence(&self) -> Option<String> {
        let notable = self.0.iter().take_while(|(_, share)| *share >= NOTABLE).take(MOST_MENTIONED);
        let list = notable.map(|(name, share)| format!("{name} {:.0}%", 100.0 * share)).join(", ");
        (!list.is_empty()).then(|| format!("What mattered: {list}."))
    }
}

impl Serialize for Importance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, share)| (name, share)))
    }
}
