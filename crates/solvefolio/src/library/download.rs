//! Downloading the files of one scenario.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use solvefolio_scenario::{self as scenario, aslib, limits};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::error::Error;
use super::progress::{DownloadProgress, Watch};

/// Fetched beside the data, since they say whom to credit.
const CREDITS: [(&str, bool); 3] = [("readme.txt", false), ("readme.md", false), ("citation.bib", false)];
/// The waits before the second attempt and those after it.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];

/// Where one scenario's files are.
pub struct Server {
    agent: ureq::Agent,
    address: String,
}

enum DownloadFault {
    Network(ureq::Error),
    Here(Error),
}

impl Server {
    pub fn new(address: String, patience: Duration) -> Self {
        let config = ureq::Agent::config_builder()
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience))
            .tls_config(TlsConfig::builder().root_certs(trusted()).build());
        Self { agent: config.build().new_agent(), address }
    }

    /// Puts all files into `folder`, and checks that they are a scenario.
    pub fn scenario(&self, folder: &Path, watch: Watch) -> Result<(), Error> {
        for (file, required) in aslib::FILES.into_iter().chain(CREDITS) {
            match self.file(file, folder, watch) {
                Err(Error::Absent(_)) if !required => {}
                other => other?,
            }
        }
        Ok(aslib::read(folder).map(drop)?)
    }

    fn file(&self, file: &str, folder: &Path, watch: Watch) -> Result<(), Error> {
        let url = format!("{}/{file}", self.address);
        let mut pauses = PAUSES.into_iter();
        loop {
            let cause = match self.attempt(&url, file, &folder.join(file), watch) {
                Ok(()) => return Ok(()),
                Err(DownloadFault::Here(error)) => return Err(error),
                Err(DownloadFault::Network(ureq::Error::StatusCode(404))) => return Err(Error::Absent(url)),
                Err(DownloadFault::Network(cause)) => cause,
            };
            let Some(pause) = pauses.next().filter(|_| may_pass(&cause)) else {
                return Err(Error::Download { url, cause: cause.to_string() });
            };
            report(watch, DownloadProgress::Retry(&format!("downloading {file}: {cause}")))?;
            std::thread::sleep(pause);
        }
    }

    fn attempt(&self, url: &str, file: &str, path: &Path, watch: Watch) -> Result<(), DownloadFault> {
        let on_disk = |cause| DownloadFault::Here(scenario::Error::io(path)(cause).into());
        let body = self.agent.get(url).call().map_err(DownloadFault::Network)?.into_body();
        report(watch, DownloadProgress::File(file, body.content_length())).map_err(DownloadFault::Here)?;
        // Counted after decompression. One byte too many makes the file's reader refuse it.
        let mut body = body.into_reader().take(limits::TABLE_BYTES + 1);
        let mut out = File::create(path).map_err(on_disk)?;
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = body.read(&mut buffer).map_err(|cause| DownloadFault::Network(cause.into()))?;
            if count == 0 {
                return out.sync_all().map_err(on_disk);
            }
            out.write_all(&buffer[..count]).map_err(on_disk)?;
            report(watch, DownloadProgress::Bytes(count)).map_err(DownloadFault::Here)?;
        }
    }
}

fn report(watch: Watch, progress: DownloadProgress) -> Result<(), Error> {
    watch(progress).continue_value().ok_or(Error::Interrupted)
}

/// Whether another attempt may go better. A certificate that is not trusted shows as invalid data.
fn may_pass(cause: &ureq::Error) -> bool {
    match cause {
        ureq::Error::StatusCode(code) => matches!(code, 408 | 429 | 500..),
        ureq::Error::Io(cause) => cause.kind() != io::ErrorKind::InvalidData,
        ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => true,
        _ => false,
    }
}

/// The system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name. A system without any gets
/// Mozilla's.
fn trusted() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    match found.is_empty() {
        true => RootCerts::WebPki,
        false => found.iter().map(|der| Certificate::from_der(der).to_owned()).into(),
    }
}
