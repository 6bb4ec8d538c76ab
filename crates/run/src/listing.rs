//! Finding the instances in files and folders, and naming them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::Problem;
use walkdir::{DirEntry, WalkDir};

use crate::domain::uncompressed;
use crate::{Domain, Error, Portfolio};

/// An instance's name and file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listed {
    /// Its path below the deepest folder that holds all that was given.
    pub name: String,
    /// Absolute.
    pub path: PathBuf,
}

impl Listed {
    /// The folder part of its name.
    pub fn family(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

/// A pattern such as `*.pddl` for a file's name or, with a slash, for its path below a given folder.
/// One that begins with `!` leaves files out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FilePattern {
    glob: glob::Pattern,
    excludes: bool,
}

impl FilePattern {
    /// A compressed file matches by its plain name too.
    fn matches(&self, relative: &Path) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let name =
            relative.file_name().filter(|_| !self.glob.as_str().contains('/')).map_or(relative, Path::new);
        self.glob.matches_path_with(name, options)
            || self.glob.matches_path_with(&uncompressed(name), options)
    }
}

impl TryFrom<String> for FilePattern {
    type Error = glob::PatternError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self { glob: text.strip_prefix('!').unwrap_or(&text).parse()?, excludes: text.starts_with('!') })
    }
}

impl From<FilePattern> for String {
    fn from(pattern: FilePattern) -> Self {
        format!("{}{}", if pattern.excludes { "!" } else { "" }, pattern.glob)
    }
}

impl Portfolio {
    /// The given files and the instances in the given folders, each once and in the order of their names.
    ///
    /// In folders, hidden files are passed over, and those that the portfolio's patterns or domain do not take.
    pub fn find_instances(&self, given: &[PathBuf]) -> Result<Vec<Listed>, Error> {
        let mut files = Vec::new();
        let mut base: Option<PathBuf> = None;
        for path in given {
            let before = files.len();
            let (folder, file) = split(path)?;
            match file {
                Some(file) => files.push(file),
                None => walk(&folder, self, &mut files)?,
            }
            if files.len() == before {
                return Err(Problem::new(path, None, format!("holds no {}", self.kind_of_file())).into());
            }
            let shared = |base: PathBuf| {
                base.iter().zip(&folder).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
            };
            base = Some(base.map_or_else(|| folder.clone(), shared));
        }
        let base = base.unwrap_or_default();
        let listed = files.into_iter().map(|path| match path.strip_prefix(&base).unwrap_or(&path).to_str() {
            Some(name) if !name.contains(char::is_control) => Ok(Listed { name: name.into(), path }),
            _ => Err(Problem::new(&path, None, "an instance's name must be one line of UTF-8 text")),
        });
        Ok(listed.process_results(|listed| listed.sorted().dedup().collect())?)
    }

    fn takes(&self, relative: &Path) -> bool {
        let (unwanted, wanted): (Vec<_>, Vec<_>) =
            self.instances.iter().partition(|pattern| pattern.excludes);
        let taken = match self.domain {
            _ if !wanted.is_empty() => wanted.iter().any(|pattern| pattern.matches(relative)),
            Domain::Generic(_) => true,
            _ => Domain::of_file(relative).as_ref() == Some(&self.domain),
        };
        taken && !unwanted.iter().any(|pattern| pattern.matches(relative))
    }

    fn kind_of_file(&self) -> String {
        match self.domain.definition() {
            _ if !self.instances.is_empty() => "file that matches `instances`".into(),
            Some(definition) => format!("*.{} file, compressed or not", definition.endings.join(" or *.")),
            None => "file".into(),
        }
    }
}

/// The real folder that `path` is or lies in, and the file if it is one. A link to a file keeps its own name.
fn split(path: &Path) -> Result<(PathBuf, Option<PathBuf>), Error> {
    let real = |folder: &Path| folder.canonicalize().map_err(Error::io(path));
    let kind = path.metadata().map_err(Error::io(path))?;
    match (path.parent(), path.file_name()) {
        _ if kind.is_dir() => Ok((real(path)?, None)),
        (Some(parent), Some(name)) if kind.is_file() => {
            let folder = real(&Path::new(".").join(parent))?;
            Ok((folder.clone(), Some(folder.join(name))))
        }
        _ => Err(Problem::new(path, None, "neither a regular file nor a folder").into()),
    }
}

fn walk(folder: &Path, portfolio: &Portfolio, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(visible) {
        let entry = entry.map_err(|error| Problem::new(folder, None, error.to_string()))?;
        if entry.file_type().is_file()
            && portfolio.takes(entry.path().strip_prefix(folder).unwrap_or(entry.path()))
        {
            files.push(entry.into_path());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_unique_and_show_the_family() {
        let root = tempfile::tempdir().unwrap();
        for file in ["a/x.cnf", "a/README", "a/.x.cnf", "b/x.cnf", "b/deep/y.CNF.xz"] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let find = |given: &[&str]| {
            Portfolio::default()
                .find_instances(&given.iter().map(|path| root.path().join(path)).collect_vec())
        };
        let names = |given: &[&str]| find(given).unwrap().into_iter().map(|listed| listed.name).collect_vec();
        assert_eq!(names(&["b", "a/x.cnf", "b/../a"]), ["a/x.cnf", "b/deep/y.CNF.xz", "b/x.cnf"]);
        assert_eq!(names(&["a/README"]), ["README"]);
        assert_eq!(find(&["."]).unwrap()[1].family(), "b/deep");
        assert!(find(&["c"]).is_err());

        let matching = |patterns: &[&str]| {
            let instances = patterns.iter().map(|&text| text.to_owned().try_into().unwrap()).collect();
            let found = Portfolio { instances, ..Portfolio::default() }.find_instances(&[root.path().into()]);
            found.unwrap().into_iter().map(|listed| listed.name).collect_vec()
        };
        assert_eq!(matching(&["READ*", "*.CNF"]), ["a/README", "b/deep/y.CNF.xz"]);
        assert_eq!(matching(&["b/*"]), ["b/x.cnf"]);
        assert_eq!(matching(&["!b/**"]), ["a/x.cnf"]);
    }
}
