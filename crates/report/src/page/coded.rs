//! Millions of short lists in a few bytes each, which the page's script can look up without parsing them all.

use std::hash::Hash;

use foldhash::HashMap;
use serde::Serialize;

const BASE: u32 = 36;

/// Lists whose entries recur, and so are kept once in a dictionary.
#[derive(Debug, Serialize)]
pub struct CodedLists<T> {
    entries: Vec<T>,
    /// The digits of a code, which is an index into `entries`.
    width: u32,
    /// One code after another. A `+` joins those of one list.
    codes: String,
    /// How many lists there are.
    count: usize,
}

impl<T> CodedLists<T> {
    /// Codes `lists`, none of them empty, with the `entry` of each distinct key.
    pub fn new<K: Hash + Eq>(
        lists: impl Iterator<Item = impl IntoIterator<Item = K>>,
        entry: impl Fn(&K) -> T,
    ) -> Self {
        let mut entries = Vec::new();
        let mut known = HashMap::default();
        // Each key's code, and whether it starts a list.
        let mut found = Vec::new();
        let mut count = 0;
        for list in lists {
            count += 1;
            for (place, key) in list.into_iter().enumerate() {
                let code = known.entry(key).or_insert_with_key(|key| {
                    entries.push(entry(key));
                    entries.len() as u32 - 1
                });
                found.push((*code, place == 0));
            }
        }
        let width = (entries.len() as u32).max(1).ilog(BASE) + 1;
        let mut codes = String::new();
        for (code, is_first) in found {
            if !is_first {
                codes.push('+');
            }
            codes.extend(
                (0..width).rev().filter_map(|place| char::from_digit(code / BASE.pow(place) % BASE, BASE)),
            );
        }
        Self { entries, width, codes, count }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recurring_entry_is_kept_once() {
        let lists = [vec![7, 9], vec![7], (10..50).collect()];
        let coded = CodedLists::new(lists.into_iter(), |&key| key);
        assert_eq!((coded.entries.len(), coded.width, coded.count), (42, 2, 3));
        assert!(coded.codes.starts_with("00+010002+03") && coded.codes.ends_with("0z+10+11+12+13+14+15"));
    }
}
