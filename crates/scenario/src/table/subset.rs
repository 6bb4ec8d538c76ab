//! The gaps in a scenario's table of runs, and leaving out some of its rows or columns.

use itertools::Itertools;

use crate::{FeatureTable, Scenario};

/// For each old index the new one, if it is kept.
fn renumbering(kept: &[bool]) -> Vec<Option<usize>> {
    let mut next = 0..;
    kept.iter().map(|&kept| kept.then(|| next.next()).flatten()).collect()
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

/// Moves `index` to its new place, and tells whether it has one.
fn renumber(index: &mut usize, new: &[Option<usize>]) -> bool {
    new[*index].map(|new| *index = new).is_some()
}

impl FeatureTable {
    /// Gives the records their `new` subjects, and drops those that have none.
    pub(crate) fn renumber(&mut self, new: &[Option<usize>]) {
        self.records.retain_mut(|record| renumber(&mut record.subject, new));
    }
}

impl Scenario {
    /// Each instance and algorithm that have no run together.
    pub fn unknown_pairs(&self) -> Vec<(usize, usize)> {
        let width = self.algorithms.len();
        let mut known = vec![false; self.instances.len() * width];
        self.runs.iter().for_each(|run| known[run.instance * width + run.algorithm] = true);
        known.iter().positions(|known| !known).map(|pair| (pair / width, pair % width)).collect()
    }

    /// Leaves out the algorithms that are not `kept`.
    pub fn retain_algorithms(&mut self, kept: &[bool]) {
        let new = renumbering(kept);
        self.runs.retain_mut(|run| renumber(&mut run.algorithm, &new));
        self.algorithm_features.renumber(&new);
        retain(&mut self.algorithms, kept);
        self.distrust.retain(|name, _| self.algorithms.contains(name));
    }

    /// Leaves out the instances that are not `kept`.
    pub fn retain_instances(&mut self, kept: &[bool]) {
        let new = renumbering(kept);
        self.runs.retain_mut(|run| renumber(&mut run.instance, &new));
        self.features.renumber(&new);
        self.ground_truth.rows.retain_mut(|(instance, _)| renumber(instance, &new));
        self.folds.iter_mut().for_each(|labels| retain(labels, kept));
        retain(&mut self.groups, kept);
        retain(&mut self.instances, kept);
    }
}
