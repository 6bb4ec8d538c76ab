//! Tables that are not one header above rows of text. Each form is one file, and gives a plain [`Sheet`].

pub(super) mod arff;
mod benchexec;
mod blocks;
mod head;
mod sparkle;
pub(super) mod suffixed;
mod two_headers;
pub(super) mod workbook;

use std::path::Path;

use self::head::Head;
use super::sheet::Sheet;
use crate::Error;

/// Reads a table with several header rows, or gives none if it is of another form.
type Form = fn(&Head) -> Option<Result<Sheet, Error>>;

const FORMS: [Form; 4] = [benchexec::read, sparkle::read_runs, sparkle::read_features, two_headers::read];

/// The table, if it has several header rows.
pub(super) fn read(path: &Path, text: &str) -> Option<Result<Sheet, Error>> {
    let mut heads = [b'\t', b';', b','].into_iter().map(|separator| Head::new(path, text, separator));
    heads.find_map(|head| FORMS.iter().find_map(|form| form(&head)))
}
