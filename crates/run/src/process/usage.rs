//! What the processes of a run use, from `/proc`.

use std::fs;
use std::path::PathBuf;

/// `USER_HZ`, the unit of times in `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

/// Totals over all processes below a keeper.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Seconds, with those of processes that have ended.
    pub cpu: f64,
    /// Whether any thread is on a core or waits for one.
    pub runnable: bool,
    /// Parents come before their children.
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    id: u32,
    parent: u32,
    resident: u64,
}

impl Usage {
    pub fn below(keeper: u32) -> Self {
        let mut usage = Self::default();
        let mut pending = vec![keeper];
        while let Some(id) = pending.pop() {
            // A process may end at any moment; its time then shows in its parent's next sample.
            let Some(stat) = Stat::read(format!("/proc/{id}/stat").into()) else { continue };
            usage.cpu += (stat.number(16) + stat.number(17)) as f64 / TICKS_PER_SECOND;
            if id != keeper {
                usage.cpu += (stat.number(14) + stat.number(15)) as f64 / TICKS_PER_SECOND;
                let resident = bytes_in(&format!("/proc/{id}/status"), "VmRSS:").unwrap_or(0);
                usage.members.push(Member { id, parent: stat.number(4) as u32, resident });
            }
            for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
                if id != keeper && !usage.runnable {
                    usage.runnable =
                        Stat::read(thread.path().join("stat")).is_some_and(|stat| stat.is_runnable());
                }
                let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                pending.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
        }
        usage
    }

    /// Resident bytes, with a page counted once for each process that has it.
    pub fn resident(&self) -> u64 {
        self.members.iter().map(|member| member.resident).sum()
    }

    /// Resident bytes, with a page counted once. This is expensive: the kernel walks the page tables for it.
    pub fn distinct_resident(&self) -> u64 {
        if self.members.len() == 1 {
            return self.resident();
        }
        let owners = self.members.iter().filter(|member| !share_address_space(member.id, member.parent));
        owners.map(|member| proportional_size(member.id)).sum()
    }
}

/// The bytes of a process, with each shared page divided among those who share it.
fn proportional_size(id: u32) -> u64 {
    let proportional = bytes_in(&format!("/proc/{id}/smaps_rollup"), "Pss:");
    proportional.or_else(|| bytes_in(&format!("/proc/{id}/status"), "VmRSS:")).unwrap_or(0)
}

/// Whether `child` is between `vfork` and `exec`, where it shows all of its parent's memory as its own.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn share_address_space(child: u32, parent: u32) -> bool {
    const KCMP_VM: i32 = 1;
    // SAFETY: the call takes only numbers, and changes nothing.
    unsafe { nix::libc::syscall(nix::libc::SYS_kcmp, child, parent, KCMP_VM, 0usize, 0usize) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn share_address_space(_child: u32, _parent: u32) -> bool {
    false
}

/// The fields of a `stat` file after the command's name, which is in brackets and may hold anything.
struct Stat(String);

impl Stat {
    fn read(path: PathBuf) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.into()))
    }

    /// proc(5) numbers these fields from 3.
    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field - 3).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn is_runnable(&self) -> bool {
        self.0.starts_with('R')
    }
}

/// The size after `key` in a file of `/proc`.
pub fn bytes_in(file: &str, key: &str) -> Option<u64> {
    let bytes = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
