//! Declaring tests with what they need, and calling the binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub use libtest_mimic::Trial;

/// Something from outside the repository. A test that lacks it is skipped, except in CI, where it fails.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// The `shared` folder beside the checkout.
    Shared,
    /// A program on the PATH.
    Program(&'static str),
    /// A module that `python3` can import.
    Python(&'static str),
}

impl Need {
    fn is_met(self) -> bool {
        match self {
            Self::Shared => shared().is_dir(),
            Self::Program(name) => which::which(name).is_ok(),
            Self::Python(module) => {
                let probe = format!("import importlib.util as u; exit(not u.find_spec('{module}'))");
                Command::new("python3")
                    .args(["-c", &probe])
                    .output()
                    .is_ok_and(|output| output.status.success())
            }
        }
    }
}

/// A test that fails by panicking.
pub fn test(name: impl Into<String>, needs: &[Need], body: impl FnOnce() + Send + 'static) -> Trial {
    let lacking = needs.iter().copied().find(|need| !need.is_met());
    let run = move || match lacking {
        Some(need) => Err(format!("needs {need:?}").into()),
        None => {
            body();
            Ok(())
        }
    };
    Trial::test(name, run).with_ignored_flag(lacking.is_some() && std::env::var_os("CI").is_none())
}

/// Tests named after their functions: `tests![one, two: [Need::Shared]]`.
macro_rules! tests {
    ($($body:ident $(: $needs:expr)?),* $(,)?) => {
        vec![$({
            let name = concat!(module_path!(), "::", stringify!($body)).trim_start_matches("end_to_end::");
            let needs: &[&[$crate::support::Need]] = &[$(&$needs)?];
            $crate::support::test(name, &needs.concat(), $body)
        }),*]
    };
}
pub(crate) use tests;

/// The checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of real scenarios and formulas, and of the referee.
pub fn shared() -> PathBuf {
    root().join("../shared")
}

/// The binary, ready for arguments.
pub fn solvefolio() -> Command {
    Command::new(env!("CARGO_BIN_EXE_solvefolio"))
}

/// Running a command and checking how it ends.
pub trait Expect {
    /// Its standard output, after it exits with `code`.
    fn exits_with(&mut self, code: i32) -> String;

    /// Its standard error, after it fails without a panic.
    fn fails(&mut self) -> String;

    /// Its standard output, after it succeeds.
    fn succeeds(&mut self) -> String {
        self.exits_with(0)
    }

    /// Its standard output as JSON, after it succeeds.
    fn json(&mut self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds()).unwrap()
    }
}

impl Expect for Command {
    fn exits_with(&mut self, code: i32) -> String {
        let Output { status, stdout, stderr } = self.output().unwrap();
        assert_eq!(status.code(), Some(code), "{self:?}\n{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fails(&mut self) -> String {
        let Output { status, stderr, .. } = self.output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{self:?} ended with {status}\n{message}");
        message
    }
}
