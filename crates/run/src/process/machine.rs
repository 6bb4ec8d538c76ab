//! How much memory there is for runs.

use std::fs;
use std::path::Path;

use super::usage::bytes_in;

/// The bytes that this process and its children can use: the machine's, or less in a container or a cluster's job.
pub fn usable_memory() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    bytes_in("/proc/meminfo", "MemTotal:").into_iter().chain(limit).min()
}

/// The tightest limit on the control `groups` that `/proc/self/cgroup` lists, and on those above them.
///
/// A container may show the host's path for its group and mount the group itself, which the last ancestor finds.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let mut files = Vec::new();
    for line in groups.lines() {
        let Some((controllers, group)) = line.split_once(':').and_then(|(_, rest)| rest.split_once(":/"))
        else {
            continue;
        };
        for folder in Path::new(group).ancestors() {
            if controllers.is_empty() {
                // Version 2 throttles a group above `high`, which would spoil its times.
                files.extend(["memory.max", "memory.high"].map(|name| mount.join(folder).join(name)));
            } else if controllers.split(',').any(|controller| controller == "memory") {
                files.push(mount.join("memory").join(folder).join("memory.limit_in_bytes"));
            }
        }
    }
    files.iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_of_either_version_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/7/memory.max", "max\n"),
            ("jobs/memory.max", "3000\n"),
            ("memory/memory.limit_in_bytes", "5000\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_limit("0::/jobs/7\n", mount.path()), Some(3000));
        assert_eq!(cgroup_limit("5:cpu:/jobs\n4:memory:/docker/abc\n0::/\n", mount.path()), Some(5000));
        assert_eq!(cgroup_limit("0::/\n", mount.path()), None);
    }
}
