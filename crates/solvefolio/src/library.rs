//! Finding ASlib scenarios by name: in a folder of the user's, in the cache, or by downloading them.

mod demo;

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use solvefolio_scenario::{self as scenario, aslib, files, limits, names};

pub use self::demo::DEMO_SCENARIO;

/// The name of the scenario that is built in.
const DEMO: &str = "demo";
/// Fetched beside the data, since they say whom to credit.
const CREDITS: [(&str, bool); 3] = [("readme.txt", false), ("readme.md", false), ("citation.bib", false)];

/// Why a scenario could not be found or fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its name is unknown, or its files are at fault.
    #[error(transparent)]
    Scenario(#[from] scenario::Error),
    /// A path leads to no scenario.
    #[error("{}: there is no such scenario folder", .0.display())]
    NoFolder(PathBuf),
    /// The server could not be reached, or refused.
    #[error("downloading {url}: {cause}; to work offline, set SOLVEFOLIO_ASLIB to a folder of scenarios")]
    Download {
        /// What was asked for.
        url: String,
        /// What went wrong.
        cause: Box<ureq::Error>,
    },
}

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
}

/// Told each file's name and size, if known, as its download starts. It gives the reader to go on with.
pub type Watch<'a> = &'a dyn Fn(&str, Option<u64>, Box<dyn Read>) -> Box<dyn Read>;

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
        let patience = Some(Duration::from_secs(30));
        let config = ureq::Agent::config_builder().timeout_connect(patience).timeout_recv_response(patience);
        let agent = config.timeout_recv_body(Some(Duration::from_secs(3600))).build().new_agent();
        let folder = self.cache.join(name);
        let fetched = files::create_folder_atomically(&folder, |staging| {
            for (file, required) in aslib::FILES.into_iter().chain(CREDITS) {
                let url = format!("{}/{name}/{file}", self.address.trim_end_matches('/'));
                match download(&agent, &url, &staging.join(file), |size, body| watch(file, size, body)) {
                    Err(ureq::Error::StatusCode(404)) if !required => {}
                    Err(cause) => {
                        if matches!(cause, ureq::Error::StatusCode(404)) {
                            self.check_known(name)?;
                        }
                        return Err(Error::Download { url, cause: cause.into() });
                    }
                    Ok(()) => {}
                }
            }
            Ok(aslib::read(staging).map(drop)?)
        });
        // Another process may have fetched it meanwhile.
        if folder.is_dir() { Ok(folder) } else { fetched.map(|()| folder) }
    }

    /// The built-in scenario, unpacked. Each content has its own folder, so no release reads another's.
    fn demo(&self) -> Result<PathBuf, scenario::Error> {
        let content = BuildHasherDefault::<DefaultHasher>::new().hash_one(DEMO_SCENARIO);
        let folder = self.cache.join(format!("{DEMO}-{content:016x}")).join(DEMO);
        let unpack = |staging: &Path| {
            let write = |&(file, text): &(&str, &str)| {
                files::write_atomically(&staging.join(file), |out| out.write_all(text.as_bytes()))
            };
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

fn download(
    agent: &ureq::Agent,
    url: &str,
    path: &Path,
    watch: impl FnOnce(Option<u64>, Box<dyn Read>) -> Box<dyn Read>,
) -> Result<(), ureq::Error> {
    let body = agent.get(url).call()?.into_body();
    // Counted after decompression. One byte too many makes the file's reader refuse it.
    let mut body = watch(body.content_length(), Box::new(body.into_reader().take(limits::TABLE_BYTES + 1)));
    let mut file = File::create(path)?;
    io::copy(&mut body, &mut file)?;
    Ok(file.sync_all()?)
}
