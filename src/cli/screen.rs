//! The two output streams and the progress line, which any thread may write.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::{Progress, ProgressHook};

const BUFFER_BYTES: usize = 64 << 10;
const WIPE_LINE: &str = "\r\x1b[K";

#[derive(Clone)]
pub struct Screen(Arc<Mutex<Streams>>);

struct Streams {
    results: BufWriter<Stdout>,
    holds_results: bool,
    shows_progress: bool,
}

impl Screen {
    pub fn open() -> Screen {
        let results = BufWriter::with_capacity(BUFFER_BYTES, io::stdout());
        Screen(Arc::new(Mutex::new(Streams { results, holds_results: false, shows_progress: false })))
    }

    /// Lets results that go to no terminal wait in the buffer until [`Screen::flush_results`].
    pub fn hold_results(&self) {
        self.streams().holds_results = !io::stdout().is_terminal();
    }

    /// After a failure the bytes stay in the buffer, so a later write or flush reports it.
    pub fn flush_results(&self) {
        let _ = self.streams().results.flush();
    }

    fn streams(&self) -> MutexGuard<'_, Streams> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes to standard output.
    pub fn result(&self, text: &str) -> io::Result<()> {
        let mut streams = self.streams();
        streams.wipe_progress();
        streams.results.write_all(text.as_bytes())?;
        if streams.holds_results { Ok(()) } else { streams.results.flush() }
    }

    /// Writes to standard error, after the results so far.
    pub fn message(&self, text: &str) {
        let mut streams = self.streams();
        let _ = streams.settle();
        write_error(text);
    }

    /// Wipes the progress line and writes out the results so far.
    pub fn flush(&self) -> io::Result<()> {
        self.streams().settle()
    }

    /// What draws the progress line, if there is a terminal to draw on.
    pub fn progress_hook(&self) -> Option<ProgressHook> {
        let screen = self.clone();
        let hook = move |progress: &Progress| {
            let mut streams = screen.streams();
            streams.shows_progress = true;
            write_error(&format!("{WIPE_LINE}{}", progress_line(progress)));
        };
        is_capable(&io::stderr()).then(|| Arc::new(hook) as ProgressHook)
    }
}

impl Streams {
    fn wipe_progress(&mut self) {
        if std::mem::take(&mut self.shows_progress) {
            write_error(WIPE_LINE);
        }
    }

    fn settle(&mut self) -> io::Result<()> {
        self.wipe_progress();
        self.results.flush()
    }
}

/// A failure here has nowhere to be reported.
fn write_error(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn progress_line(progress: &Progress) -> String {
    let mut line = format!("working: {} (Ctrl-C stops)", progress.in_words());
    // A line that wraps could not be wiped.
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stderr()) {
        line.truncate(usize::from(width.0).saturating_sub(1));
    }
    line
}

/// Whether the stream is a terminal that understands escape sequences.
fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    is_capable(stream) && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The columns and rows of the terminal that results go to.
pub fn window() -> Option<(usize, usize)> {
    let size = || {
        terminal_size::terminal_size_of(io::stdout())
            .map_or((80, 24), |(width, height)| (width.0.into(), height.0.into()))
    };
    io::stdout().is_terminal().then(size)
}
