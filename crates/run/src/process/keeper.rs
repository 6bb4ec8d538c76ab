//! The keeper: a small process between us and a solver, which sees to it that nothing outlives the run.
//!
//! No handler of ours runs on SIGKILL, so the cleaning up falls to another process. The keeper has a process
//! group of its own, adopts every orphan below it, and learns of our death from the kernel. It is forked and
//! never calls exec, so that it starts at once and needs no executable. In return, all code here must be
//! async-signal-safe: system calls only, and no allocation or lock.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use nix::libc;
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, kill, killpg, signal};
use nix::sys::time::TimeValLike;
use nix::unistd::{ForkResult, Pid, alarm, fork, getpid, getppid, setpgid};

/// Tells the keeper to pass SIGTERM on to the solver.
const WARN: Signal = Signal::SIGUSR1;
/// Tells the keeper to kill all below it.
const END: Signal = Signal::SIGTERM;

/// Our handle on a keeper. Dropping it ends the run.
pub struct Keeper {
    pub child: Child,
    /// Readable once all processes of the run are gone.
    pub report: PipeReader,
}

impl Keeper {
    /// Starts `command` below a new keeper. The run ends if the calling thread does.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (report, writer) = io::pipe()?;
        let (owner, descriptor) = (getpid(), writer.as_raw_fd());
        // SAFETY: `split` and all that it calls are async-signal-safe.
        unsafe { command.pre_exec(move || Ok(split(owner, descriptor)?)) };
        Ok(Self { child: command.spawn()?, report })
    }

    /// Sends SIGTERM to the solver's process group.
    pub fn warn(&self) {
        self.send(WARN);
    }

    /// Kills all processes of the run.
    pub fn end(&self) {
        self.send(END);
    }

    fn send(&self, signal: Signal) {
        // The keeper is reaped only in `drop`, so its id cannot have passed to another process.
        let _ = kill(Pid::from_raw(self.child.id() as i32), signal);
    }

    /// How the solver ended, and the CPU seconds of all processes of the run.
    pub fn read_report(&mut self) -> (ExitStatus, f64) {
        let mut words = [[0; 8]; 2];
        match self.report.read_exact(words.as_flattened_mut()) {
            Ok(()) => {
                let [status, microseconds] = words.map(i64::from_ne_bytes);
                (ExitStatus::from_raw(status as i32), microseconds as f64 / 1e6)
            }
            // The keeper was killed, and took the solver with it.
            Err(_) => (ExitStatus::from_raw(libc::SIGKILL), 0.0),
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.end();
        let _ = self.child.wait();
    }
}

/// Turns the freshly forked process into the keeper, and returns only in its child, which becomes the solver.
fn split(owner: Pid, report: RawFd) -> nix::Result<()> {
    SigSet::all().thread_set_mask()?;
    for inherited in [Signal::SIGCHLD, Signal::SIGINT, Signal::SIGTERM] {
        // SAFETY: no handler is installed.
        unsafe { signal(inherited, SigHandler::SigDfl) }?;
    }
    setpgid(getpid(), getpid())?;
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    follow(owner, END)?;
    let keeper = getpid();
    // SAFETY: this process has one thread, and both sides stay async-signal-safe.
    match unsafe { fork() }? {
        ForkResult::Parent { child } => keep(owner, child, report),
        ForkResult::Child => {
            setpgid(getpid(), getpid())?;
            follow(keeper, Signal::SIGKILL)?;
            // A solver that crashes on a thousand instances must not fill the disk.
            setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
            SigSet::empty().thread_set_mask()
        }
    }
}

/// Asks for a signal when `parent` dies, and fails if it has died already.
fn follow(parent: Pid, _signal: Signal) -> nix::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_pdeathsig(_signal)?;
    if getppid() == parent { Ok(()) } else { Err(nix::Error::ESRCH) }
}

fn keep(owner: Pid, solver: Pid, report: RawFd) -> ! {
    // Both sides set the group, so that it exists whichever runs first.
    let _ = setpgid(solver, solver);
    // Under our name, `killall -9 solvefolio` would hit the keeper too.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_name(c"solver-keeper");
    keep_only_as_input(report);

    let mut reaper = Reaper { solver, status: None };
    let awaited = SigSet::from_iter([Signal::SIGCHLD, Signal::SIGALRM, WARN, END]);
    while reaper.status.is_none() && getppid() == owner {
        // Where the system has no signal for a parent's death, we look once a second.
        alarm::set(1);
        match awaited.wait() {
            Ok(WARN) => _ = killpg(solver, Signal::SIGTERM),
            Ok(END) => break,
            _ => while reaper.reap(-1, libc::WNOHANG) {},
        }
    }
    reaper.sweep();

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN);
    let cpu = usage.map_or(0, |usage| (usage.user_time() + usage.system_time()).num_microseconds());
    let words = [reaper.status.unwrap_or(libc::SIGKILL).into(), cpu].map(i64::to_ne_bytes);
    // SAFETY: the buffer is as long as stated, and `_exit` runs no code of the process that we were forked from.
    unsafe {
        libc::write(0, words.as_ptr().cast(), size_of_val(&words));
        libc::_exit(0)
    }
}

/// Moves `descriptor` to 0 and closes all others, so that the keeper holds no pipe or lock of ours open.
fn keep_only_as_input(descriptor: RawFd) {
    // SAFETY: the keeper never returns to the code that owns these descriptors.
    unsafe {
        libc::dup2(descriptor, 0);
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 1, libc::c_uint::MAX, 0) == 0 {
            return;
        }
        for other in 1..libc::getdtablesize().min(1 << 16) {
            libc::close(other);
        }
    }
}

struct Reaper {
    solver: Pid,
    status: Option<libc::c_int>,
}

impl Reaper {
    /// Collects one dead child, if `waitpid` finds one.
    fn reap(&mut self, which: libc::pid_t, flags: libc::c_int) -> bool {
        let mut status = 0;
        // SAFETY: `status` is valid for writing.
        let child = unsafe { libc::waitpid(which, &mut status, flags) };
        if child == self.solver.as_raw() {
            self.status = Some(status);
        }
        child > 0
    }

    /// Kills the solver's group, and then, generation by generation, all that have left it.
    fn sweep(&mut self) {
        let _ = killpg(self.solver, Signal::SIGKILL);
        while kill_children() && self.reap(-1, 0) {
            while self.reap(-1, libc::WNOHANG) {}
        }
        while self.reap(-self.solver.as_raw(), 0) {}
    }
}

/// Kills as many of our children as one read lists, and tells whether there was any.
fn kill_children() -> bool {
    use nix::fcntl::{OFlag, open};
    let mut buffer = [0; 4096];
    let file = open(c"/proc/thread-self/children", OFlag::O_RDONLY, nix::sys::stat::Mode::empty());
    let length = file.and_then(|file| nix::unistd::read(file, &mut buffer)).unwrap_or(0);
    // Each id ends in a space; one without was cut short, and would name another process.
    let listed = str::from_utf8(&buffer[..length]).unwrap_or("").split_inclusive(' ');
    let children = listed.filter_map(|id| id.strip_suffix(' ')?.parse().ok());
    children.filter(|&child| kill(Pid::from_raw(child), Signal::SIGKILL).is_ok()).count() > 0
}
