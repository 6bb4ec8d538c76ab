//! The keeper: a small process between us and a solver, which sees to it that nothing outlives the run.
//!
//! No handler of ours runs on SIGKILL, so the cleaning up falls to another process. The keeper has a process
//! group of its own, adopts every orphan below it, and learns of our death from the kernel. No handler runs on
//! SIGSTOP either, so it also suspends the run when we are suspended. It is forked and never calls exec, so that it
//! starts at once and needs no executable. In return, all code here must be async-signal-safe: system calls only,
//! and no allocation or lock.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use nix::libc;
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, kill, killpg, signal};
use nix::sys::time::TimeValLike;
use nix::unistd::{ForkResult, Pid, fork, getpid, getppid, setpgid};

use super::tree;

/// Tells the keeper to pass SIGTERM on to the solver.
const WARN: Signal = Signal::SIGUSR1;
/// Tells the keeper to kill all below it.
const END: Signal = Signal::SIGTERM;
/// Tells the keeper to look whether we are gone or suspended.
const LOOK: Signal = Signal::SIGALRM;
const MICROSECONDS_BETWEEN_LOOKS: libc::suseconds_t = 50_000;
/// In a message, this stands in the place of the solver's wait status, which is never negative.
const SUSPENDED: i64 = -1;

static FORKS_MAY_OVERLAP: AtomicBool = AtomicBool::new(false);

/// Lets several runs start at the same moment, which speeds up many short ones.
///
/// Call it only in a program whose libraries you know. The fork handlers of some, such as OpenBLAS under numpy,
/// deadlock if two run at once.
pub fn let_forks_overlap() {
    FORKS_MAY_OVERLAP.store(true, Ordering::Relaxed);
}

/// Our handle on a keeper. Dropping it ends the run.
pub struct Keeper {
    pub child: Child,
    /// Readable when there is [`KeeperNews`].
    pub messages: PipeReader,
}

/// What a keeper tells us.
pub enum KeeperNews {
    /// We were suspended, and so is the run until we [`resume`](Keeper::resume) it.
    Suspended,
    /// All processes of the run are gone.
    Over(FinalReport),
}

/// How the solver ended, and the seconds of all processes of the run.
pub struct FinalReport {
    pub status: ExitStatus,
    pub cpu: f64,
    /// None if the keeper was killed.
    pub wall: Option<f64>,
}

impl Keeper {
    /// Starts `command` below a new keeper.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (messages, writer) = io::pipe()?;
        let owner = getpid();
        let descriptor = writer.as_raw_fd();
        // SAFETY: `split` and all that it calls are async-signal-safe.
        unsafe { command.pre_exec(move || Ok(split(owner, descriptor)?)) };
        static FORKING: Mutex<()> = Mutex::new(());
        let _alone = (!FORKS_MAY_OVERLAP.load(Ordering::Relaxed)).then(|| FORKING.lock());
        Ok(Self { child: command.spawn()?, messages })
    }

    /// Sends SIGTERM to the solver's process group.
    pub fn warn(&self) {
        self.send(WARN);
    }

    /// Kills all processes of the run.
    pub fn end(&self) {
        self.send(END);
    }

    /// Stops all processes of the run.
    pub fn suspend(&self) {
        tree::signal_below(self.id(), Signal::SIGSTOP);
    }

    pub fn resume(&self) {
        tree::signal_below(self.id(), Signal::SIGCONT);
    }

    fn send(&self, signal: Signal) {
        let _ = kill(self.id(), signal);
    }

    /// The keeper is reaped only in `drop`, so its id cannot have passed to another process.
    fn id(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    /// Waits for the next message.
    pub fn news(&mut self) -> KeeperNews {
        let mut words = [[0; 8]; 3];
        if self.messages.read_exact(words.as_flattened_mut()).is_err() {
            // The keeper was killed, and took the solver with it.
            return KeeperNews::Over(FinalReport {
                status: ExitStatus::from_raw(libc::SIGKILL),
                cpu: 0.0,
                wall: None,
            });
        }
        match words.map(i64::from_ne_bytes) {
            [SUSPENDED, ..] => KeeperNews::Suspended,
            [status, cpu, wall] => KeeperNews::Over(FinalReport {
                status: ExitStatus::from_raw(status as i32),
                cpu: cpu as f64 / 1e6,
                wall: Some(wall as f64 / 1e6),
            }),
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
fn split(owner: Pid, messages: RawFd) -> nix::Result<()> {
    SigSet::all().thread_set_mask()?;
    for inherited in [Signal::SIGCHLD, Signal::SIGINT, Signal::SIGTERM] {
        // SAFETY: no handler is installed.
        unsafe { signal(inherited, SigHandler::SigDfl) }?;
    }
    setpgid(getpid(), getpid())?;
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    follow(owner, LOOK)?;
    let keeper = getpid();
    let start = Instant::now();
    // SAFETY: this process has one thread, and both sides stay async-signal-safe.
    match unsafe { fork() }? {
        ForkResult::Parent { child } => keep(owner, child, messages, start),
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

fn keep(owner: Pid, solver: Pid, messages: RawFd, start: Instant) -> ! {
    // Both sides set the group, so that it exists whichever runs first.
    let _ = setpgid(solver, solver);
    // Under our name, `killall -9 solvefolio` would hit the keeper too.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_name(c"solver-keeper");
    keep_only_as_input(messages);
    look_regularly();

    let mut reaper = Reaper { solver, status: None };
    let awaited = SigSet::from_iter([Signal::SIGCHLD, LOOK, WARN, END]);
    while reaper.status.is_none() && getppid() == owner {
        match awaited.wait() {
            Ok(WARN) => _ = killpg(solver, Signal::SIGTERM),
            Ok(END) => break,
            Ok(LOOK) if tree::is_stopped(owner) && !tree::is_stopped(solver) => {
                tree::signal_below(getpid(), Signal::SIGSTOP);
                tell([SUSPENDED, 0, 0]);
            }
            _ => while reaper.reap(-1, libc::WNOHANG) {},
        }
    }
    let wall = start.elapsed().as_micros() as i64;
    reaper.sweep();

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN);
    let cpu = usage.map_or(0, |usage| (usage.user_time() + usage.system_time()).num_microseconds());
    tell([reaper.status.unwrap_or(libc::SIGKILL).into(), cpu, wall]);
    // SAFETY: `_exit` runs no code of the process that we were forked from.
    unsafe { libc::_exit(0) }
}

fn look_regularly() {
    let interval = libc::timeval { tv_sec: 0, tv_usec: MICROSECONDS_BETWEEN_LOOKS };
    let timer = libc::itimerval { it_interval: interval, it_value: interval };
    // SAFETY: `timer` is valid for reading, and the old value may be null.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut()) };
}

/// Sends a wait status, and microseconds on the CPU and the wall clock.
fn tell(words: [i64; 3]) {
    // SAFETY: the buffer is as long as stated.
    unsafe { libc::write(0, words.as_ptr().cast(), size_of_val(&words)) };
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
    tree::children(getpid(), &mut [0; 4096]).filter(|&child| kill(child, Signal::SIGKILL).is_ok()).count() > 0
}
