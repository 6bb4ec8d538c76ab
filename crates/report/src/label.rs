//! Names that are short enough for a plot, and still tell their bearers apart.

use itertools::Itertools;

/// The most characters of a name that a plot shows.
const LONGEST: usize = 32;
/// How much of their common start names keep that differ only in the middle.
const HEAD: usize = 8;

/// A name, and how a plot shows it.
#[derive(Clone, Debug)]
pub struct Label {
    pub full: String,
    pub short: String,
}

impl Label {
    /// A label for each of `names`, no two of them alike.
    pub fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut labels = names.into_iter().map(Self::from).collect_vec();
        for group in look_alikes(&labels) {
            let first = &labels[group[0]].full;
            let shared = group.iter().map(|&index| common_start(first, &labels[index].full)).min();
            for index in group {
                labels[index].short = around(&labels[index].full, shared.unwrap_or(0));
            }
        }
        for group in look_alikes(&labels) {
            for (index, number) in group.into_iter().zip(1..) {
                labels[index].short += &format!(" #{number}");
            }
        }
        labels
    }
}

impl From<&str> for Label {
    /// Names of solvers and files often differ only at their ends, so both are kept.
    fn from(name: &str) -> Self {
        const TAIL: usize = LONGEST * 2 / 5;
        let letters = name.chars().collect_vec();
        if letters.len() <= LONGEST {
            return Self { full: name.into(), short: name.into() };
        }
        let head = &letters[..LONGEST - TAIL - 1];
        let tail = &letters[letters.len() - TAIL..];
        Self { full: name.into(), short: head.iter().chain(&['…']).chain(tail).collect() }
    }
}

/// The groups of labels that show the same text.
fn look_alikes(labels: &[Label]) -> Vec<Vec<usize>> {
    let groups = (0..labels.len()).into_group_map_by(|&index| &labels[index].short);
    groups.into_values().filter(|group| group.len() > 1).collect()
}

fn common_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

/// The start of `name`, and the part from just before the character at `place`.
fn around(name: &str, place: usize) -> String {
    const WINDOW: usize = LONGEST - HEAD - 2;
    let letters = name.chars().collect_vec();
    if letters.len() <= LONGEST {
        return name.into();
    }
    let start = place.saturating_sub(HEAD).clamp(HEAD, letters.len() - WINDOW);
    let head = String::from_iter(&letters[..HEAD]);
    let window = String::from_iter(&letters[start..start + WINDOW]);
    let end = if start + WINDOW < letters.len() { "…" } else { "" };
    format!("{head}…{window}{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_names_show_where_they_differ() {
        let names =
            ["ccnr", "walk"].map(|part| format!("cryptominisat-five-point-{part}-lsids+default-settings"));
        let labels = Label::distinct(names.iter().map(String::as_str).chain(["kissat"]));
        let shown = labels.iter().map(|label| &label.short).collect_vec();
        assert_eq!(shown, ["cryptomi…e-point-ccnr-lsids+def…", "cryptomi…e-point-walk-lsids+def…", "kissat"]);
    }

    #[test]
    fn no_two_labels_are_alike() {
        let filler = "x".repeat(30);
        let names =
            (0..9).map(|code| format!("{filler}{}{filler}{}{filler}", code / 3, code % 3)).collect_vec();
        let labels = Label::distinct(names.iter().map(String::as_str));
        assert!(labels.iter().map(|label| &label.short).all_unique());
    }
}
