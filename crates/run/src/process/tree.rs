//! Signalling the processes below another. Keepers use this, so it neither allocates nor locks.

use std::fmt::Arguments;
use std::io::Write;

use nix::fcntl::{OFlag, open};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::stat::Mode;
use nix::unistd::{Pid, read};

/// Each generation takes a buffer on the stack. Deeper processes are reached only through their groups.
const GENERATIONS: usize = 16;

/// Sends `signal` to all processes below `root`, and to the groups that they lead.
pub fn signal_below(root: Pid, signal: Signal) {
    descend(root, signal, GENERATIONS);
}

fn descend(parent: Pid, signal: Signal, generations: usize) {
    for child in children(parent, &mut [0; 4096]) {
        let _ = kill(child, signal);
        let _ = killpg(child, signal);
        if generations > 1 {
            descend(child, signal, generations - 1);
        }
    }
}

/// As many children of the main thread of `parent` as fit the `buffer`.
pub fn children(parent: Pid, buffer: &mut [u8]) -> impl Iterator<Item = Pid> {
    let listed = start_of(format_args!("/proc/{parent}/task/{parent}/children"), buffer);
    // Each id ends in a space; one without was cut short, and would name another process.
    let ids = str::from_utf8(listed).unwrap_or("").split_inclusive(' ');
    ids.filter_map(|id| id.strip_suffix(' ')?.parse().ok()).map(Pid::from_raw)
}

/// Whether a signal has stopped `process`.
pub fn is_stopped(process: Pid) -> bool {
    let mut buffer = [0; 64];
    let stat = start_of(format_args!("/proc/{process}/stat"), &mut buffer);
    // The state follows the command's name, which is in brackets and has at most 15 bytes.
    stat.rsplit(|&byte| byte == b')').next().is_some_and(|fields| fields.starts_with(b" T"))
}

/// The first bytes of a file; none if it cannot be read.
fn start_of<'a>(path: Arguments, buffer: &'a mut [u8]) -> &'a [u8] {
    let mut name = [0; 64];
    let _ = name.as_mut_slice().write_fmt(path);
    let name = std::ffi::CStr::from_bytes_until_nul(&name).unwrap_or_default();
    let length = open(name, OFlag::O_RDONLY, Mode::empty()).and_then(|file| read(file, buffer));
    &buffer[..length.unwrap_or(0)]
}
