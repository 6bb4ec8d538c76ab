//! Calling Slurm's commands, and what they tell of the cluster.

use std::process::Command;

use itertools::Itertools;

use crate::process::capture;
use crate::{Error, Limits};

/// The MiB that a task has beyond the limit of its runs, for us and the instance.
pub const SPARE_MEBIBYTES: u64 = 512;
/// A cluster that does not schedule memory says that each node has 1 MiB, and refuses any request.
const LEAST_SHARE: u64 = 64;

/// How job arrays are submitted.
#[derive(Clone, Debug, Default)]
pub struct Slurm {
    /// More options for `sbatch`. They overrule ours.
    pub options: Vec<String>,
    /// The most tasks in an array, where that must be below the cluster's limit.
    pub tasks: Option<usize>,
}

impl Slurm {
    /// Asks for a CPU's share of the smallest node's memory, and gives the bytes that this leaves for a run.
    /// Gives none if the user's options name the memory, or if the cluster does not tell it.
    ///
    /// Without a request, a task gets a whole node's memory on some clusters, and very little on others.
    pub fn request_memory_share(&mut self) -> Option<u64> {
        if self.names_memory() {
            return None;
        }
        let mut arguments = vec!["--noheader".into(), "--exact".into(), "--format=%m %c %P".to_owned()];
        arguments.extend(self.value_of("partition", "-p").map(|name| format!("--partition={name}")));
        arguments.extend(self.clusters().map(|names| format!("--clusters={names}")));
        let share = memory_share(&call("sinfo", &arguments).ok()?)?;
        self.options.insert(0, format!("--mem={share}M"));
        Some((share - SPARE_MEBIBYTES.min(share / 2)) << 20)
    }

    /// Whether the user asks for memory. `sbatch` refuses two ways of doing so.
    pub(super) fn names_memory(&self) -> bool {
        ["mem", "mem-per-cpu", "mem-per-gpu"].iter().any(|name| self.value_of(name, "").is_some())
            || std::env::var_os("SBATCH_MEM_PER_NODE").is_some()
    }

    /// The clusters that arrays go to, unless that is the local one.
    pub(super) fn clusters(&self) -> Option<String> {
        self.value_of("clusters", "-M").or_else(|| self.value_of("cluster", ""))
    }

    /// The last value of an option of `sbatch`, or else that of its environment variable.
    fn value_of(&self, long: &str, short: &str) -> Option<String> {
        let mut words = self.options.iter().map(String::as_str);
        let mut value = None;
        while let Some(word) = words.next() {
            let after_long = word.strip_prefix("--").and_then(|word| word.strip_prefix(long));
            value = match (after_long, word.strip_prefix(short).filter(|_| !short.is_empty())) {
                (Some(""), _) | (_, Some("")) => words.next(),
                (Some(rest), _) => rest.strip_prefix('=').or(value),
                (_, attached) => attached.or(value),
            };
        }
        let variable = format!("SBATCH_{}", long.to_uppercase().replace('-', "_"));
        value.map(|value| value.trim().into()).or_else(|| std::env::var(variable).ok())
    }

    /// The most tasks that an array may have.
    pub(super) fn most_tasks(&self) -> Result<usize, Error> {
        // `scontrol` talks to one cluster at a time.
        let clusters = self.clusters().filter(|names| names != "all").unwrap_or_default();
        let mut most = self.tasks.unwrap_or(usize::MAX);
        for name in clusters.split(',') {
            let cluster = (!name.is_empty()).then(|| format!("--clusters={name}"));
            let arguments = cluster.into_iter().chain(["show".into(), "config".into()]).collect_vec();
            most = most.min(array_limit(&call("scontrol", &arguments)?)?);
        }
        Ok(most.max(1))
    }
}

/// The least MiB per CPU in the output of `sinfo`: on the default partition, which has a star, if that is listed.
fn memory_share(nodes: &str) -> Option<u64> {
    let share = |line: &str| {
        let mut numbers = line.split_whitespace().map(|word| word.trim_end_matches('+').parse::<u64>().ok());
        numbers.next()??.checked_div(numbers.next()??)
    };
    let candidates = nodes.lines().max_set_by_key(|line| line.trim_end().ends_with('*'));
    candidates.into_iter().filter_map(share).min().filter(|&share| share >= LEAST_SHARE)
}

/// The most tasks that an array may have, from the output of `scontrol show config`.
fn array_limit(configuration: &str) -> Result<usize, Error> {
    let setting = |key: &str| {
        let value = configuration.split_once(key)?.1.trim_start_matches([' ', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let limit = setting("MaxArraySize").into_iter().chain(setting("max_array_tasks")).min();
    limit.filter(|&limit| limit > 0).ok_or_else(|| Error::Slurm("this cluster allows no job arrays".into()))
}

/// Runs one of Slurm's commands, and gives its output.
pub fn call(program: &str, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
    let mut command = Command::new(program);
    command.args(arguments.iter().map(AsRef::as_ref));
    // These would hide our array from `squeue`, make `scancel` skip it, or change what `sinfo` lists.
    for (key, _) in std::env::vars_os() {
        if ["SQUEUE_", "SCANCEL_", "SINFO_"].iter().any(|start| key.to_string_lossy().starts_with(start)) {
            command.env_remove(key);
        }
    }
    let (exit, output) = capture(command, Limits::default(), 16 << 20)?;
    match exit.code() {
        Some(0) => Ok(output.into_text()),
        _ => Err(Error::Slurm(format!("{program} failed with {}", exit.failure().1))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(options: &str) -> Slurm {
        Slurm { options: options.split(' ').map(String::from).collect(), tasks: None }
    }

    #[test]
    fn the_array_limit_is_the_lower_of_two_settings() {
        assert_eq!(array_limit("MailProg = x\nMaxArraySize            = 1001\n").unwrap(), 1001);
        let both = "MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=500,bf_continue\n";
        assert_eq!(array_limit(both).unwrap(), 500);
        assert!(array_limit("MaxArraySize = 0\n").is_err());
    }

    #[test]
    fn options_are_read_in_every_spelling() {
        for options in
            ["--clusters=far", "--clusters far", "-Mfar", "-M near -M far --time=5", "--cluster=far"]
        {
            assert_eq!(with(options).clusters().as_deref(), Some("far"), "{options}");
        }
        assert_eq!(with("--cluster-constraint=x").clusters(), None);
        assert!(with("--mem-per-cpu=2G").names_memory() && !with("--mem-bind=local").names_memory());
    }

    #[test]
    fn the_memory_share_is_that_of_the_smallest_node() {
        assert_eq!(memory_share("64000 16 short*\n64000 32 short*\n1000 8 tiny\n"), Some(2000));
        assert_eq!(memory_share("CLUSTER: far\n64000 16 long\n"), Some(4000));
        assert_eq!(memory_share("1 8 all*\n"), None);
    }
}
