//! Takes a session's events to the screen.

use std::io::{self, BufRead, IsTerminal, Read};

use super::interrupt::Interrupt;
use super::screen::{self, Screen};
use super::watchdog::Watchdog;
use std::path::Path;

use crate::base::{Error, Fault, Result, Sources, words};
use crate::render::Format;
use crate::session::{Console, Event, Session};
use crate::system::certificates::Certificates;
use crate::system::saving;

/// A sweep may use thousands of rulesets, each with a line of its own.
const MAX_STATS_LINES: usize = 40;

const MAX_REPLY_BYTES: u64 = 1 << 20;

pub struct Output {
    screen: Screen,
    pub format: Format,
    pub interrupt: Interrupt,
    pub watchdog: Watchdog,
    pub shows_stats: bool,
    /// Whether `play` may read standard input, which it may not when that holds the program.
    pub has_replies: bool,
    /// The claims that held.
    pub passed: usize,
    /// The errors reported, failed claims among them.
    pub failed: usize,
    certificates: Certificates,
}

impl Output {
    pub fn new(screen: Screen, format: Format, interrupt: Interrupt, watchdog: Watchdog, shows_stats: bool) -> Output {
        Output {
            screen,
            format,
            interrupt,
            watchdog,
            shows_stats,
            has_replies: true,
            passed: 0,
            failed: 0,
            certificates: Certificates::default(),
        }
    }

    pub fn write(&self, text: &str) -> Result<()> {
        self.screen.result(text).map_err(unwritable)
    }

    pub fn flush(&self) -> Result<()> {
        self.screen.flush().map_err(unwritable)
    }

    /// Waits for input, after writing out the results so far. The time limit starts again afterwards.
    pub fn wait<T>(&self, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        let was_armed = self.watchdog.disarm();
        let result = self.flush().and_then(|()| self.interrupt.while_waiting(wait));
        if was_armed {
            self.watchdog.arm();
        }
        result
    }

    /// Answers a command.
    pub fn info(&self, text: &str) -> Result<()> {
        self.write(&self.format.info(text))
    }

    pub fn note(&self, text: &str) {
        self.screen.message(&self.format.note(text));
    }

    /// Says what was compiled and what ran, if that is wanted.
    pub fn account_for(&self, session: &mut Session) {
        session.take_code().iter().for_each(|listing| self.screen.message(&self.format.code(listing)));
        let mut lines = session.take_stats();
        if !self.shows_stats {
            return;
        }
        if lines.len() > MAX_STATS_LINES {
            // The last lines stay, as a loop is reported after the engines that it used.
            let middle = MAX_STATS_LINES / 2..lines.len() - MAX_STATS_LINES / 2 + 1;
            let gap = format!("({} left out)", words::plural(middle.len(), "line"));
            lines.splice(middle, [gap]);
        }
        lines.iter().for_each(|line| self.screen.message(&self.format.stats(line)));
    }

    pub fn report(&mut self, error: &Error, sources: &Sources) {
        self.failed += 1;
        if error.fault != Fault::Closed {
            self.screen.message(&self.format.error(error, sources));
        }
    }
}

impl Console for Output {
    fn begin_certificates(&mut self, folder: &Path, program: &str, file: Option<&Path>) -> Result<()> {
        self.certificates.begin(folder, program, file)
    }

    fn ask(&mut self) -> Result<Option<String>> {
        if !self.has_replies {
            return Ok(None);
        } else if io::stdin().is_terminal() && !self.format.json {
            self.write("> ")?;
        }
        self.wait(|| {
            let mut line = vec![];
            let read = io::stdin().lock().take(MAX_REPLY_BYTES).read_until(b'\n', &mut line);
            let count = read.map_err(|error| Error::new(format!("cannot read standard input: {error}")))?;
            self.interrupt.check()?;
            Ok((count > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
        })
    }

    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()> {
        // Writing to a slow terminal takes long and few steps, so the budget alone would notice Ctrl-C late.
        self.interrupt.check()?;
        self.format.window = self.format.window.and_then(|_| screen::window());
        match event {
            Event::Value(value) => self.write(&self.format.value(&value)?)?,
            Event::Summary(summary, _) => self.write(&self.format.summary(&summary)?)?,
            Event::Print(items) => self.write(&self.format.print(&items)?)?,
            Event::Proved(line) => self.write(&self.format.proved(&line))?,
            Event::Save(path, value) => self.write(&saving::save(&path, &value, &self.format)?)?,
            Event::Certificate(wanted, text) => {
                let path = self.certificates.write(&wanted, &text)?;
                self.note(&format!("wrote the certificate {}", path.display()));
            }
            Event::Passed => self.passed += 1,
            Event::Failed(error) => self.report(&error, sources),
            Event::Note(text) => self.note(&text),
        }
        Ok(())
    }
}

fn unwritable(error: io::Error) -> Error {
    let fault = if error.kind() == io::ErrorKind::BrokenPipe { Fault::Closed } else { Fault::Invalid };
    Error::of(fault, format!("cannot write the output: {error}"))
}
