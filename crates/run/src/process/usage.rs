//! What the processes of a run use, from `/proc`.

use std::fs;

/// `USER_HZ`, the unit of times in `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

/// Totals over all processes below a keeper.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Seconds, with those of processes that have ended.
    pub cpu: f64,
    /// Resident bytes.
    pub memory: u64,
    /// Whether any process is on a core or waits for one.
    pub runnable: bool,
}

impl Usage {
    pub fn below(keeper: u32) -> Self {
        let mut usage = Self::default();
        let mut pending = vec![keeper];
        while let Some(process) = pending.pop() {
            // A process may end at any moment; its time then shows in its parent's next sample.
            let Ok(stat) = fs::read(format!("/proc/{process}/stat")) else { continue };
            let stat = String::from_utf8_lossy(&stat);
            // The command's name, in brackets, may hold anything. proc(5) numbers the fields after it from 3.
            let fields: Vec<_> = stat.rsplit(')').next().unwrap_or("").split_whitespace().collect();
            let field =
                |number: usize| fields.get(number - 3).and_then(|text| text.parse().ok()).unwrap_or(0u64);
            usage.cpu += (field(16) + field(17)) as f64 / TICKS_PER_SECOND;
            if process != keeper {
                usage.cpu += (field(14) + field(15)) as f64 / TICKS_PER_SECOND;
                usage.memory += bytes_in(&format!("/proc/{process}/status"), "VmRSS:").unwrap_or(0);
                usage.runnable |= fields.first() == Some(&"R");
            }
            for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
                let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                pending.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
        }
        usage
    }
}

/// The machine's memory in bytes, where the system tells.
pub fn physical_memory() -> Option<u64> {
    bytes_in("/proc/meminfo", "MemTotal:")
}

fn bytes_in(file: &str, key: &str) -> Option<u64> {
    let bytes = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
