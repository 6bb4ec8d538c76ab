//! Measuring one process as a user at a terminal meets it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use nix::pty::{Winsize, openpty};

/// How `timeout` exits once it has ended a command.
const TIMED_OUT: i32 = 124;
/// A user should never wait longer than this for a sign of life.
const PATIENCE: f64 = 2.0;

pub struct Measurement {
    seconds: f64,
    finished: bool,
    megabytes: f64,
    /// The longest time in which nothing was shown on standard error.
    silence: f64,
}

/// Runs `command` in `folder` for at most `limit` seconds, with a terminal for its standard error.
pub fn measure(command: &Command, folder: &Path, limit: u32) -> Result<Measurement> {
    let peak = tempfile::NamedTempFile::new()?;
    let terminal = openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None)?;
    let start = Instant::now();
    let mut child = Command::new("time")
        .args(["--quiet", "--format=%M", "--output"])
        .arg(peak.path())
        .args(["timeout", "--kill-after=1", &limit.to_string()])
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(folder)
        .env("TERM", "xterm")
        .stdout(Stdio::null())
        .stderr(terminal.slave)
        .spawn()
        .context("this needs GNU time")?;

    let (mut screen, mut shown, mut buffer) = (File::from(terminal.master), Vec::new(), [0; 4096]);
    let (mut last, mut silence) = (start, 0.0f64);
    loop {
        // Reading a terminal fails once nobody can write to it.
        let read = screen.read(&mut buffer).unwrap_or(0);
        silence = silence.max(std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64());
        shown.extend(&buffer[..read]);
        if read == 0 {
            break;
        }
    }
    let (status, seconds) = (child.wait()?, start.elapsed().as_secs_f64());
    let finished = status.code() != Some(TIMED_OUT) && seconds < limit.into();
    let is_well = !finished || matches!(status.code(), Some(0 | 10 | 20));
    ensure!(is_well, "{command:?} ended with {status}: {}", String::from_utf8_lossy(&shown));
    let kilobytes: f64 = std::fs::read_to_string(peak.path())?.trim().parse()?;
    Ok(Measurement { seconds, finished, megabytes: kilobytes * 1024e-6, silence })
}

impl Measurement {
    pub fn describe(&self, shows_progress: bool) -> String {
        let Self { seconds, finished, megabytes, silence } = *self;
        let decimals = if seconds < 1.0 { 2 } else { usize::from(seconds < 100.0) };
        let over = if finished { "" } else { "over " };
        let silent = (shows_progress && silence > PATIENCE).then(|| format!(", silent for {silence:.0} s"));
        format!("{over}{seconds:.decimals$} s, {megabytes:.0} MB{}", silent.unwrap_or_default())
    }
}
