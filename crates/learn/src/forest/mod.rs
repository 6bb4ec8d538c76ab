//! Random forests and extremely randomised trees, for one output or many.
//!
//! Classification is regression on indicator columns: their variance is the Gini impurity.

mod grow;
mod layout;
mod neighbours;
mod sample;
mod split;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub(crate) use layout::Layouts;
pub use neighbours::{NeighbourForest, OutOfBag};
pub use values::Forest;

/// How a node looks for a threshold on each feature that it tries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Splits {
    /// The best one, as in a random forest.
    Best,
    /// One at random, as in extremely randomised trees.
    Random,
    /// Trees of the two kinds in turn.
    Mixed,
}

/// Which rows a tree learns from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// As many draws as rows, with replacement. Weights set the probabilities, so rows of little
    /// weight are rarely drawn and trees stay small.
    Bootstrap,
    /// Each row with this probability, and with its weight.
    Share(f64),
}

/// The shape of a forest.
#[derive(Clone, Debug, PartialEq)]
pub struct ForestSettings {
    /// At least 1.
    pub trees: usize,
    /// The share of the features that a node tries. It tries more while none of them splits it.
    pub feature_share: f64,
    /// The least weight in a leaf, where an average row weighs 1.
    pub min_leaf: usize,
    /// The most splits above a leaf.
    pub max_depth: usize,
    /// How thresholds are chosen.
    pub splits: Splits,
    /// How rows are chosen.
    pub sampling: Sampling,
}

impl ForestSettings {
    /// Breiman's forest for classification, whose nodes try the square root of the number of features.
    pub fn for_classes(inputs: &crate::Inputs) -> Self {
        Self { feature_share: (inputs.width().max(1) as f64).sqrt().recip(), ..Self::default() }
    }
}

impl Default for ForestSettings {
    /// Breiman's forest for regression, grown in full.
    fn default() -> Self {
        Self {
            trees: 100,
            feature_share: 1.0 / 3.0,
            min_leaf: 1,
            max_depth: usize::MAX,
            splits: Splits::Best,
            sampling: Sampling::Bootstrap,
        }
    }
}
