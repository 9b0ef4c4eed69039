//! A thread that ends the run at the time limit or on a signal, whatever the others are doing.
//!
//! Signals are blocked everywhere and awaited here, so there are no handlers. The time limit is
//! one more signal, from a timer.
#![allow(unsafe_code)]

use std::mem::zeroed;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use super::report;
use crate::logic::Status;

/// How long a search has to stop by itself and give its own status.
pub const GRACE: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Watchdog {
    pub deadline: Option<Instant>,
    /// Set when the search should stop.
    pub stop: Arc<AtomicBool>,
    cause: Arc<OnceLock<Status>>,
}

impl Watchdog {
    /// Must come before any other thread starts, since threads inherit the signal mask. A run
    /// that is given its status here may go on for `overtime`.
    pub fn start(time_limit: Option<Duration>, overtime: Duration) -> io::Result<Self> {
        let deadline = time_limit.map(|limit| Instant::now() + limit);
        let watchdog = Self { deadline, ..Self::default() };
        let signals = block(&[libc::SIGALRM, libc::SIGXCPU, libc::SIGINT, libc::SIGTERM]);
        if let Some(limit) = time_limit {
            set_alarm(limit);
        }
        let copy = watchdog.clone();
        let thread = thread::Builder::new().name("watchdog".into()).stack_size(128 << 10);
        thread.spawn(move || copy.watch(&signals, overtime))?;
        Ok(watchdog)
    }

    /// Why `stop` was set, if it was.
    pub fn cause(&self) -> Option<Status> {
        self.cause.get().copied()
    }

    fn watch(mut self, signals: &libc::sigset_t, overtime: Duration) {
        loop {
            let signal = wait_for(signals);
            let is_time_limit = signal == libc::SIGALRM
                && self.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some();
            let status = *self.cause.get_or_init(|| match signal {
                libc::SIGINT => Status::User,
                libc::SIGTERM => Status::Forced,
                _ => Status::Timeout,
            });
            self.stop.store(true, Ordering::Release);
            thread::sleep(GRACE);
            report::abort_if_undecided(status, overtime);
            // A proof that was found in time is printed whole.
            if !is_time_limit {
                report::abort(status);
            }
        }
    }
}

fn block(signals: &[libc::c_int]) -> libc::sigset_t {
    // SAFETY: a signal set is plain data, and each call gets a valid pointer to it.
    unsafe {
        let mut set = zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &set, ptr::null_mut());
        set
    }
}

fn wait_for(signals: &libc::sigset_t) -> libc::c_int {
    let mut signal = 0;
    // SAFETY: both pointers come from references.
    while unsafe { libc::sigwait(signals, &mut signal) } != 0 {}
    signal
}

/// Has SIGALRM sent just after `delay`, unless the process inherited an earlier alarm.
fn set_alarm(delay: Duration) {
    let delay = delay + Duration::from_micros(1);
    let ours = (delay.as_secs() as _, delay.subsec_micros() as _);
    // SAFETY: a timer value is plain data, and each call gets a valid pointer to it.
    unsafe {
        let mut timer: libc::itimerval = zeroed();
        libc::getitimer(libc::ITIMER_REAL, &mut timer);
        let inherited = (timer.it_value.tv_sec, timer.it_value.tv_usec);
        if inherited == (0, 0) || ours < inherited {
            (timer.it_value.tv_sec, timer.it_value.tv_usec) = ours;
            libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut());
        }
    }
}
