//! The one status line, all other output, and the end of the process.
//!
//! The main thread, the watchdog and the allocator may each want to end the run. Whichever takes
//! the lock first prints the status, and nothing allocates while holding it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::terminal::LiveLine;
use crate::logic::Status;
use crate::prover::ProveError;
use crate::syntax::InputError;
use crate::syntax::smtlib::string_literal;

/// How a warning's line starts.
pub const WARNING: &str = "lazycop: warning: ";
/// Said when the memory limit strikes after a verdict.
pub const CUT_SHORT: &str = "the memory limit cut the output short";

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Undecided = 1,
    Refused = 2,
    Bug = 3,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        use Status::*;
        match status {
            Theorem | Unsatisfiable | CounterSatisfiable | Satisfiable => Self::Success,
            GaveUp | Timeout | MemoryOut | ResourceOut | User | Forced => Self::Undecided,
            SyntaxError | TypeError | InputError | Inappropriate => Self::Refused,
            UsageError | OSError => Self::Refused,
            Error => Self::Bug,
        }
    }
}

/// Why a command could not do its job.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn in_file(status: Status, path: &Path, cause: impl Display) -> Self {
        Self::new(status, format_args!("{}: {cause}", path.display()))
    }

    pub fn bug(cause: impl Display) -> Self {
        Self::new(Status::Error, format_args!("internal error, please report it: {cause}"))
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::new(error.status(), error)
    }
}

impl From<ProveError> for Failure {
    fn from(error: ProveError) -> Self {
        match error {
            ProveError::Gpu(_) => Self::new(Status::OSError, error),
            ProveError::Flaw(_) => Self::bug(error),
        }
    }
}

struct StatusLine {
    /// Whether the line is `sat`, `unsat` or `unknown`. Each `check-sat` then gets one.
    is_smtlib: bool,
    /// When the line that is due must be printed, in a session.
    deadline: Option<Instant>,
    problem: &'static str,
    is_due: bool,
    printed: Option<Status>,
    /// Whether the status and its proof are out, so that only extras can still fail.
    is_answered: bool,
    /// Shows progress while the status is due.
    live_line: Option<LiveLine>,
}

static STATUS_LINE: Mutex<StatusLine> = Mutex::new(StatusLine {
    is_smtlib: false,
    deadline: None,
    problem: "unknown",
    is_due: true,
    printed: None,
    is_answered: false,
    live_line: None,
});

impl StatusLine {
    fn lock() -> MutexGuard<'static, Self> {
        STATUS_LINE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn print_if_due(&mut self, status: Status) -> io::Result<()> {
        self.live_line = None;
        if std::mem::take(&mut self.is_due) {
            self.printed = Some(status);
            match status {
                _ if !self.is_smtlib => {
                    writeln!(io::stdout(), "% SZS status {status} for {}", self.problem)?;
                }
                Status::Satisfiable => writeln!(io::stdout(), "sat")?,
                Status::Unsatisfiable => writeln!(io::stdout(), "unsat")?,
                _ if Exit::from(status) == Exit::Undecided => {
                    writeln!(io::stdout(), "unknown")?;
                    complain(format_args!("unknown: {status}"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Keeps the lock to the end, so that no other thread goes on to print.
    fn end_with(mut this: MutexGuard<'_, Self>, status: Status) -> ! {
        if this.is_answered && status == Status::MemoryOut {
            complain("the training examples do not fit in the memory limit");
            exit(Exit::Success)
        }
        if status == Status::MemoryOut && this.printed.map(Exit::from) == Some(Exit::Success) {
            complain(CUT_SHORT);
        }
        let _ = this.print_if_due(status);
        exit(status.into())
    }
}

/// Sets the name that the status line gives. Comes before any limit is enforced.
pub fn name_problem(name: &'static str) {
    // Standard output allocates its buffer on first use.
    let _ = io::stdout();
    StatusLine::lock().problem = name;
}

pub fn speak_smtlib() {
    StatusLine::lock().is_smtlib = true;
}

/// Makes another status line due.
pub fn expect_status(deadline: Option<Instant>) {
    let mut line = StatusLine::lock();
    (line.is_due, line.deadline, line.printed, line.is_answered) = (true, deadline, None, false);
}

/// Prints the status line that had this deadline, if it is still due. A later one may be by now.
pub fn time_out(deadline: Option<Instant>) {
    let mut line = StatusLine::lock();
    if line.deadline == deadline {
        let _ = line.print_if_due(Status::Timeout);
    }
}

/// The response to a command that fails. It has the first line of the message.
pub fn smtlib_error(message: &str) -> String {
    format!("(error {})", string_literal(message.lines().next().unwrap_or_default()))
}

/// Prints and flushes the status line, unless a limit came first. Gives the status that stands.
pub fn announce(status: Status) -> Result<Status, Failure> {
    let mut line = StatusLine::lock();
    let (written, standing) = (line.print_if_due(status), line.printed.unwrap_or(status));
    drop(line);
    excuse_closed_pipe(written).map(|()| standing)
}

pub fn set_live_line(live_line: LiveLine) {
    StatusLine::lock().live_line = Some(live_line);
}

/// The text stays until the next, or the status, replaces it.
pub fn show_progress(text: &str) {
    if let Some(live_line) = &mut StatusLine::lock().live_line {
        live_line.draw(text);
    }
}

/// From here on, a lack of memory costs only the training examples.
pub fn note_answered() {
    StatusLine::lock().is_answered = true;
}

/// For commands whose output is no verdict. Gives whether the status was still due.
pub fn waive_status() -> bool {
    std::mem::take(&mut StatusLine::lock().is_due)
}

/// Writes to standard output and flushes it. The status line must have been announced or waived
/// if limits are in force.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    excuse_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// A reader that has gone away has read all that it wanted.
fn excuse_closed_pipe(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(Status::OSError, format_args!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a diagnostic to standard error.
pub fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "lazycop: {message}");
}

/// Writes a warning to standard error, unless this process has given it before.
pub fn warn(message: impl Display) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("{WARNING}{message}\n");
    if GIVEN.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone()) {
        show_progress("");
        let _ = io::stderr().write_all(line.as_bytes());
    }
}

pub fn fail(failure: Failure) -> Exit {
    let standing = announce(failure.status).unwrap_or(failure.status);
    if StatusLine::lock().is_smtlib {
        let _ = print(|out| writeln!(out, "{}", smtlib_error(&failure.message)));
    }
    complain(failure.message);
    // A bug or a failed write must show, whatever status came before it.
    let is_fault = matches!(failure.status, Status::Error | Status::OSError);
    Exit::from(if is_fault { failure.status } else { standing })
}

/// Ends the run now, from any thread, even if that cuts a proof short.
pub fn abort(status: Status) -> ! {
    StatusLine::end_with(StatusLine::lock(), status)
}

/// Unless the run already has a status, prints this one now and ends the run within `overtime`.
pub fn abort_if_undecided(status: Status, overtime: Duration) {
    let mut line = StatusLine::lock();
    if !line.is_due {
        return;
    }
    if !overtime.is_zero() {
        let _ = line.print_if_due(status);
        drop(line);
        thread::sleep(overtime);
        line = StatusLine::lock();
    }
    StatusLine::end_with(line, status)
}

/// Skips exit handlers, which could race with a thread that is still starting CUDA.
#[allow(unsafe_code)]
pub fn exit(code: Exit) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code as i32) }
}

/// Ends the process as `work` ends, on any thread.
pub fn exit_after(work: impl FnOnce() -> Result<Exit, Failure>) -> ! {
    exit(catching_panics(work).unwrap_or_else(fail))
}

/// A panic hook would also fire for panics that other threads recover from.
fn catching_panics(work: impl FnOnce() -> Result<Exit, Failure>) -> Result<Exit, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Failure::bug("a panic")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_internal_error() {
        let failure = catching_panics(|| crate::logic::stack::with_room(|| panic!("on purpose")));
        let status = failure.unwrap_err().status;
        assert_eq!((status, Exit::from(status) as i32), (Status::Error, 3));
    }

    #[test]
    fn a_panic_on_another_thread_is_not() {
        let outcome = catching_panics(|| {
            assert!(std::thread::spawn(|| panic!("on purpose")).join().is_err());
            Ok(Exit::Success)
        });
        assert_eq!(outcome.unwrap(), Exit::Success);
    }
}
