//! What only a person at a terminal sees.
//!
//! A verdict is never coloured, since some harnesses read it through a pseudo-terminal.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use rustix::termios::{tcgetpgrp, tcgetwinsize};

/// Returns to the start of the line, and blanks it.
const ERASE: &str = "\r\x1b[K";

pub fn takes_colour(stream: &impl RawStream) -> bool {
    stream.is_terminal() && AutoStream::choice(stream) != ColorChoice::Never
}

/// A line of standard error's terminal that is drawn again and again. Drawing neither waits nor
/// allocates, so a stalled terminal cannot hold up the end of a run.
pub struct LiveLine {
    /// Opened anew, because standard error's flags are shared with the shell.
    terminal: File,
    is_drawn: bool,
}

impl LiveLine {
    pub fn open() -> Option<Self> {
        if env::var_os("TERM")? == "dumb" || tcgetpgrp(io::stderr()).is_err() {
            return None;
        }
        let terminal = File::options().write(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty");
        Some(Self { terminal: terminal.ok()?, is_drawn: false })
    }

    /// The text is ASCII.
    pub fn draw(&mut self, text: &str) {
        // A background job must not draw over the prompt.
        if tcgetpgrp(&self.terminal) == Ok(rustix::process::getpgrp()) {
            let columns = tcgetwinsize(&self.terminal).map_or(0, |size| usize::from(size.ws_col));
            let width = columns.checked_sub(1).unwrap_or(text.len()).min(text.len());
            let _ = write!(self.terminal, "{ERASE}{}", &text[..width]);
            self.is_drawn = true;
        }
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        if self.is_drawn {
            self.draw("");
        }
    }
}
