//! `collect --slurm` on a real cluster of one node, which the test starts on the loopback address.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use solvefolio_scenario::Status;

use super::fixture::{Background, Folder, HONEST, wait_until};
use crate::support::{Expect, Need, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![arrays_fit_the_limit_and_resume: [Need::Program("slurmctld"), Need::Program("slurmd"), Need::Program("sbatch")], every_command_goes_to_the_named_cluster]
}

struct Cluster {
    daemons: Vec<Background>,
    folder: tempfile::TempDir,
}

impl Cluster {
    /// Arrays may have three tasks.
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, node] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let user = Command::new("id").arg("-un").succeeds();
        let host = Command::new("hostname").arg("-s").succeeds();
        let (user, host, root) = (user.trim(), host.trim(), folder.path().display());
        let configuration = format!(
            "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={controller}\nSlurmdPort={node}\n\
             SlurmUser={user}\nSlurmdUser={user}\nAuthType=auth/none\nCredType=cred/none\nMpiDefault=none\n\
             ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nSlurmdParameters=config_overrides\n\
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\nMailProg=/bin/true\nMaxArraySize=3\n\
             SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nSchedulerParameters=batch_sched_delay=0\n\
             StateSaveLocation={root}/state\nSlurmdSpoolDir={root}/spool\n\
             SlurmctldPidFile={root}/controller.pid\nSlurmdPidFile={root}/node.pid\n\
             NodeName={host} NodeAddr=127.0.0.1 CPUs=3 RealMemory=4000\n\
             PartitionName=all Nodes={host} Default=YES MaxTime=600\n"
        );
        std::fs::write(folder.path().join("slurm.conf"), configuration).unwrap();
        let mut cluster = Self { daemons: Vec::new(), folder };
        for daemon in ["slurmctld", "slurmd"] {
            let started = Background::start(cluster.aim(Command::new(daemon)).arg("-D"));
            cluster.daemons.push(started);
        }
        wait_until("the node is up", || cluster.ask("sinfo", "-h -o %T").trim() == "idle");
        cluster
    }

    fn aim(&self, mut command: Command) -> Command {
        command.env("SLURM_CONF", self.folder.path().join("slurm.conf"));
        command
    }

    fn ask(&self, program: &str, arguments: &str) -> String {
        String::from_utf8(self.aim(Command::new(program)).args(arguments.split(' ')).output().unwrap().stdout)
            .unwrap()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.ask("scancel", "--partition=all");
        // Unlike SIGKILL, this lets a daemon end its own helpers.
        for Background(daemon) in self.daemons.iter_mut().rev() {
            let _ = kill(Pid::from_raw(daemon.id() as i32), Signal::SIGTERM);
            let _ = daemon.wait();
        }
    }
}

fn arrays_fit_the_limit_and_resume() {
    let (folder, cluster) = (Folder::new(), Cluster::start());
    let script = format!(
        "echo $SLURM_ARRAY_JOB_ID $SLURM_ARRAY_TASK_ID >> started; until [ -e go ]; do sleep 0.1; done; \
         basename \"$1\" >> finished; {HONEST}"
    );
    folder.formulas(6).portfolio("[solvers.builtin-batsat]", &[("gated", &script)]);
    let collect = |options: &str| cluster.aim(folder.collect(&format!("--slurm --steps base {options}")));

    let message = collect("--sbatch=--time=601").fails();
    assert!(message.contains("the array cannot start"), "{message}");
    assert!(collect("--sbatch=--partition=none").fails().contains("partition"));

    assert!(collect("--sbatch=--hold").fails().contains("JobHeldUser"));
    cluster.ask("scontrol", "update PartitionName=all State=DOWN");
    assert!(collect("").fails().contains("PartitionDown"));
    cluster.ask("scontrol", "update PartitionName=all State=UP");

    // Slurm sends SIGCONT before SIGTERM, so a task may begin its run again as it is cancelled.
    let started = || folder.lines("started").iter().unique().count();

    // SIGTERM cancels the array, and the runs that it cuts short are no results.
    let mut running = Background::start(&mut collect(""));
    wait_until("all tasks run", || started() == 3);
    assert_eq!(cluster.ask("squeue", "-h -o %m"), "1333M\n".repeat(3), "a CPU's share of the node's memory");
    kill(Pid::from_raw(running.0.id() as i32), Signal::SIGTERM).unwrap();
    running.0.wait().unwrap();
    wait_until("the queue is empty", || cluster.ask("squeue", "-h").is_empty());

    // After SIGKILL the array goes on, and the next call waits for it.
    let running = Background::start(&mut collect(""));
    wait_until("all tasks run again", || started() == 6);
    drop(running);
    folder.write("go", "");
    assert_eq!(collect("").json()["new_runs"], 0);

    folder.formulas(7);
    assert_eq!(collect("").json()["new_runs"], 2);
    assert_eq!(folder.statuses("gated"), [Status::Ok; 7]);
    assert_eq!(folder.statuses("builtin-batsat"), [Status::Ok; 7]);
    assert_eq!((folder.lines("finished").len(), folder.journal().len()), (7, 21));
    assert!(folder.journal().iter().all_unique());

    // On a budget each run has a limit of its own, far below the cutoff here.
    folder.formulas(2).portfolio("", &[("slow", "sleep 100")]);
    let arguments = "collect p.toml in/0.cnf in/1.cnf -o budgeted --json --slurm --steps bytes --budget 0.5";
    let result = cluster.aim(folder.call(arguments)).json();
    assert_eq!(result["solvers"][0]["capped"], 2, "{result}");
}

/// Several clusters need an accounting database, so scripts stand in for Slurm here.
fn every_command_goes_to_the_named_cluster() {
    let folder = Folder::new();
    for (program, output) in [
        ("sinfo", "CLUSTER: far\n8000 4 all*"),
        ("scontrol", "MaxArraySize = 10"),
        ("sbatch", "Submitted batch job 1 on cluster far"),
        ("squeue", "CLUSTER: far\nJobHeldAdmin"),
        ("scancel", ""),
    ] {
        let name = format!("bin/{program}");
        folder.write(&name, &format!("#!/bin/sh\necho {program} \"$@\" >> calls; echo '{output}'"));
        std::fs::set_permissions(folder.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    folder.formulas(1).portfolio("", &[("a", HONEST)]);
    assert!(
        folder
            .collect("--slurm --sbatch=--clusters=far")
            .env("PATH", path)
            .fails()
            .contains("(JobHeldAdmin)")
    );
    let calls = folder.lines("calls");
    assert!(calls.len() == 5 && calls.iter().all(|call| call.contains("--clusters=far")), "{calls:?}");
    assert!(calls[2].contains("--mem=2000M"), "{calls:?}");
}
