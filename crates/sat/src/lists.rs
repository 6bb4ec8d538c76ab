//! Many short lists in one allocation: clauses, and the occurrences of literals.

use std::collections::TryReserveError;
use std::ops::Index;

/// Lists stored end to end, with fewer than 2^32 items in all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T> {
    /// The items of all lists, then those of a list that is not yet closed.
    pub items: Vec<T>,
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    pub bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    /// The number of closed lists.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Where the open list starts in `items`.
    pub fn open_start(&self) -> usize {
        self.bounds[self.len()] as usize
    }

    /// Makes room for so many more items and lists, unless memory has run out.
    pub fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        self.items.try_reserve(more).and_then(|()| self.bounds.try_reserve(more))
    }

    /// Makes a list of the items pushed since the last call.
    #[inline]
    pub fn close(&mut self) {
        self.bounds.push(u32::try_from(self.items.len()).expect("fewer than 2^32 items"));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0] as usize..bounds[1] as usize])
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}
