//! Inputs as files, for the readers that take paths.

use std::path::PathBuf;

/// A folder that is removed when it is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// An input of several files: each begins with a line `=== NAME`. Only the `known` names are written.
    pub fn unpacked(input: &[u8], known: &[&str]) -> Self {
        let (scratch, mut files) = (Self::new(), Vec::new());
        for line in input.split_inclusive(|&byte| byte == b'\n') {
            let name = line
                .strip_prefix(b"=== ")
                .and_then(|name| known.iter().find(|own| own.as_bytes() == name.trim_ascii()));
            match (name, files.last_mut()) {
                (Some(name), _) => files.push((name, Vec::new())),
                (None, Some((_, content))) => content.extend(line),
                (None, None) => {}
            }
        }
        files.iter().for_each(|(name, content)| _ = scratch.write(name, content));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}
