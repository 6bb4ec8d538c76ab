//! Kissat, the peer of `solve`, built from the C source that a crate carries.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;

use crate::support::{cargo, root, run};

const MANIFEST: &str = r#"
package = { name = "peer", edition = "2024" }
lib.path = "lib.rs"
workspace = {}
dependencies.rustsat-kissat = "=0.7.5"
"#;
/// What Kissat's `configure` would write.
const BUILD_HEADER: &str = r#"
#define VERSION "4.0.4"
#define COMPILER "cc -O3 -DNDEBUG"
#define ID ""
#define BUILD ""
#define DIR ""
"#;

/// The program, which is built with Kissat's default flags the first time.
pub fn kissat() -> Result<PathBuf> {
    let folder = root().join("target/kissat");
    let program = folder.join("kissat");
    if program.exists() {
        return Ok(program);
    }
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Cargo.toml"), MANIFEST)?;
    fs::write(folder.join("build.h"), BUILD_HEADER)?;
    run(cargo().current_dir(&folder).args(["vendor", "--quiet", "--respect-source-config"]))?;
    let files = folder.join("vendor/rustsat-kissat/csrc/src").read_dir()?.map_ok(|entry| entry.path());
    let sources: Vec<_> =
        files.filter_ok(|path| path.extension().is_some_and(|end| end == "c")).try_collect()?;
    let mut compile = Command::new("cc");
    run(compile
        .current_dir(&folder)
        .args(["-O3", "-DNDEBUG", "-I.", "-o", "kissat"])
        .args(sources)
        .arg("-lm"))?;
    Ok(program)
}
