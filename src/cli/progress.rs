//! The line that shows a long search's progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io, thread};

use indicatif::{HumanBytes, HumanCount};
use rustix::fs::{FileType, fstat};

use super::terminal::LiveLine;
use super::{allocator, report};

/// A quicker search shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// If someone is watching, shows the line until the run has a status. Gives the counter that the
/// search should add its steps to.
pub fn show(start: Instant, limit: Option<Duration>) -> Option<Arc<AtomicU64>> {
    // The log, or a pager, would be drawing on the same terminal.
    let output = FileType::from_raw_mode(fstat(io::stdout()).ok()?.st_mode);
    if log::max_level() > log::Level::Warn || output == FileType::Fifo {
        return None;
    }
    report::set_live_line(LiveLine::open()?);
    let steps = Arc::<AtomicU64>::default();
    let counter = steps.clone();
    let limit = limit.map_or(String::new(), |it| format!(" of {}", it.as_secs_f64()));
    let show = move || {
        thread::sleep(PATIENCE);
        loop {
            let (seconds, steps) = (start.elapsed().as_secs_f64(), HumanCount(steps.load(Relaxed)));
            let bytes = HumanBytes(allocator::bytes_in_use() as u64);
            report::show_progress(&format!("{seconds:.1}{limit} s, {steps} steps, {bytes}"));
            thread::sleep(REFRESH);
        }
    };
    thread::Builder::new().name("progress".into()).stack_size(128 << 10).spawn(show).ok()?;
    Some(counter)
}
