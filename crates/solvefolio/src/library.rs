//! Finding ASlib scenarios by name: in a folder of the user's, in the cache, or by downloading them.

mod demo;
#[cfg(feature = "download")]
mod download;
mod error;
mod progress;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use solvefolio_scenario::files::{self, Output};
use solvefolio_scenario::{self as scenario, names};

pub use self::demo::DEMO_SCENARIO;
pub use self::error::Error;
pub use self::progress::{DownloadProgress, Watch};

/// The name of the scenario that is built in.
const DEMO: &str = "demo";

/// Where scenarios are looked for.
#[derive(Clone, Debug)]
pub struct Library {
    /// A folder of scenarios to look in first.
    pub local: Option<PathBuf>,
    /// Where downloads are kept.
    pub cache: PathBuf,
    /// A scenario's files are at `address/name/file`.
    pub address: String,
    /// The scenarios known to be there.
    pub names: Vec<String>,
    /// How long a server may be silent before its file is asked for again.
    pub patience: Duration,
}

impl Library {
    /// The public ASlib, unless `SOLVEFOLIO_ASLIB`, `SOLVEFOLIO_CACHE` or `SOLVEFOLIO_ASLIB_URL` say otherwise.
    pub fn from_env() -> Self {
        #[derive(Deserialize)]
        struct Catalogue {
            address: String,
            names: Vec<String>,
        }
        let Catalogue { address, names } =
            toml::from_str(include_str!("../catalogue.toml")).expect("a valid catalogue");
        let folder =
            |variable| std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = folder("SOLVEFOLIO_CACHE")
            .unwrap_or_else(|| dirs::cache_dir().unwrap_or_default().join("solvefolio"));
        Self {
            local: folder("SOLVEFOLIO_ASLIB"),
            cache: cache.join("aslib"),
            address: std::env::var("SOLVEFOLIO_ASLIB_URL").unwrap_or(address),
            names,
            patience: Duration::from_secs(30),
        }
    }

    /// The folder that `scenario` is or names. Only a name in the catalogue is downloaded, so a mistyped
    /// folder never goes out to the network.
    pub fn locate(&self, scenario: &Path, watch: Watch) -> Result<PathBuf, Error> {
        let name = scenario.to_str().filter(|name| is_plain(name));
        match name {
            _ if scenario.is_dir() => Ok(scenario.into()),
            Some(DEMO) => Ok(self.demo()?),
            Some(name) if !scenario.exists() => self
                .stored(name)
                .map_or_else(|| self.check_known(name).and_then(|()| self.fetch(name, watch)), Ok),
            _ => Err(Error::NoFolder(scenario.into())),
        }
    }

    /// The folder of the scenario `name`, which is downloaded unless it is there already.
    /// It appears in the cache only once it is complete and valid.
    pub fn fetch(&self, name: &str, watch: Watch) -> Result<PathBuf, Error> {
        if !is_plain(name) {
            self.check_known(name)?;
        }
        if let Some(folder) = self.stored(name) {
            return Ok(folder);
        }
        let folder = self.cache.join(name);
        let fetched = self.download(name, &folder, watch);
        // Another process may have fetched it meanwhile.
        if folder.is_dir() { Ok(folder) } else { fetched.map(|()| folder) }
    }

    #[cfg(feature = "download")]
    fn download(&self, name: &str, folder: &Path, watch: Watch) -> Result<(), Error> {
        let server =
            download::Server::new(format!("{}/{name}", self.address.trim_end_matches('/')), self.patience);
        match files::create_folder_atomically(folder, |staging| server.scenario(staging, watch)) {
            Err(absent @ Error::Absent(_)) => self.check_known(name).and(Err(absent)),
            other => other,
        }
    }

    #[cfg(not(feature = "download"))]
    fn download(&self, name: &str, _folder: &Path, _watch: Watch) -> Result<(), Error> {
        let cause = "this build lacks the cargo feature `download`".into();
        self.check_known(name).and(Err(Error::Download { url: format!("{}/{name}", self.address), cause }))
    }

    /// The built-in scenario, unpacked. Each content has its own folder, so no release reads another's.
    fn demo(&self) -> Result<PathBuf, scenario::Error> {
        let content = BuildHasherDefault::<DefaultHasher>::new().hash_one(DEMO_SCENARIO);
        let folder = self.cache.join(format!("{DEMO}-{content:016x}")).join(DEMO);
        let unpack = |staging: &Path| {
            let write = |&(file, text): &(&str, &str)| Output::replacing(staging.join(file)).write_all(text);
            DEMO_SCENARIO.iter().try_for_each(write)
        };
        let unpacked =
            if folder.is_dir() { Ok(()) } else { files::create_folder_atomically(&folder, unpack) };
        // Another process may have unpacked it meanwhile.
        if folder.is_dir() { Ok(folder) } else { unpacked.map(|()| folder) }
    }

    /// The folder that holds the scenario `name`, if it needs no download.
    pub fn stored(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        self.local.iter().chain([&self.cache]).map(|folder| folder.join(&name)).find(|folder| folder.is_dir())
    }

    fn check_known(&self, name: &str) -> Result<(), Error> {
        Ok(names::position("folder or ASlib scenario", name, self.names.iter().map(String::as_str))
            .map(drop)?)
    }
}

/// Whether `name` is safe as one part of a path or address.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
