//! The time limit of a session. It starts afresh after each verdict, and after each wait for input.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::cli::report;
use crate::cli::watchdog::GRACE;
use crate::logic::Status;

/// How long a search may take to end once `unknown` has been said for it, if the session is to go on.
const OVERTIME: Duration = Duration::from_secs(2);

pub struct Clock {
    limit: Option<Duration>,
    /// When it started, if it is running.
    started: Option<Instant>,
    /// Takes each new deadline, and `None` when the clock stops.
    alarm: Sender<Option<Instant>>,
}

impl Clock {
    pub fn new(limit: Option<Duration>) -> io::Result<Self> {
        let (alarm, deadlines) = mpsc::channel();
        if limit.is_some() {
            let thread = thread::Builder::new().name("clock".into()).stack_size(128 << 10);
            thread.spawn(move || keep_time(&deadlines))?;
        }
        Ok(Self { limit, started: None, alarm })
    }

    /// From now on, a limit that ends the run says `unknown`. Gives the time at which it started.
    pub fn run(&mut self) -> Instant {
        *self.started.get_or_insert_with(|| {
            let now = Instant::now();
            let deadline = self.limit.map(|limit| now + limit);
            report::expect_status(deadline);
            _ = self.alarm.send(deadline);
            now
        })
    }

    /// Gives whether a status line was printed while it ran.
    pub fn stop(&mut self) -> bool {
        let was_running = self.started.take().is_some();
        _ = self.alarm.send(None);
        !report::waive_status() && was_running
    }

    pub fn deadline_from(&self, start: Instant) -> Option<Instant> {
        self.limit.map(|limit| start + limit)
    }
}

fn keep_time(deadlines: &Receiver<Option<Instant>>) {
    let mut next = deadlines.recv().ok();
    while let Some(deadline) = next {
        let patience = deadline
            .map_or(Duration::MAX, |it| (it + GRACE).saturating_duration_since(Instant::now()));
        next = match deadlines.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => {
                report::time_out(deadline);
                let late = deadlines.recv_timeout(OVERTIME);
                Some(late.unwrap_or_else(|_| report::abort(Status::Timeout)))
            }
            message => message.ok(),
        };
    }
}
