//! The library's public face.

use std::fmt;
use std::time::Duration;

use crate::base::{self, Sources};
use crate::render::{self, Format};
use crate::session::{self, Console, Event};
use crate::solver::Summary;
use crate::system::{self, saving};
use crate::value::Value;

const FORMAT: Format = Format::PLAIN;

/// Definitions, and all that has been computed from them. It starts with the prelude.
///
/// ```
/// let mut session = sprague::Session::new();
/// session.run("game Take(n) { subtract {1, 3, 4} }")?;
/// assert_eq!(session.run("print [grundy(Take(n)) for n <= 6]")?, "[0, 1, 0, 1, 2, 3, 2]\n");
/// // It can move to another thread.
/// assert!(std::thread::spawn(move || session.ask("Take(7)")).join().is_ok());
/// # Ok::<(), sprague::Error>(())
/// ```
pub struct Session(session::Session);

/// Who wins a position, what it is worth, and how to win it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// `P`, `N`, `L`, `R`, or `D` for a draw.
    pub outcome: String,
    /// The Grundy value of an impartial game, or else the canonical form; none if it has neither.
    pub value: Option<String>,
    /// The first few, as source text. In a partizan game Left's come before Right's.
    pub winning_moves: Vec<String>,
}

/// Why a text did not run to its end. It displays as the command would report it.
#[derive(Clone, Debug)]
pub struct Error {
    report: String,
    status: u8,
}

impl Session {
    /// A session with no time limit.
    pub fn new() -> Session {
        Session(session::Session::new(system::options(None, None)))
    }

    /// A session in which each call ends, with status 3, after about this long.
    pub fn with_timeout(timeout: Duration) -> Session {
        let mut options = system::options(None, None);
        options.limits.timeout = Some(timeout);
        Session(session::Session::new(options))
    }

    /// Runs statements, and gives what they print. After an error the definitions are as they were before the call.
    pub fn run(&mut self, text: &str) -> Result<String, Error> {
        self.collect(text).map(|collected| collected.text)
    }

    /// Asks about a position, or a sum with one.
    ///
    /// ```
    /// let answer = sprague::Session::new().ask("Nim(3, 4, 5)")?;
    /// assert_eq!((&*answer.outcome, answer.value.as_deref()), ("N", Some("2")));
    /// assert_eq!(answer.winning_moves, ["Nim(1) + Nim(4) + Nim(5)"]);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn ask(&mut self, position: &str) -> Result<Answer, Error> {
        let Some(summary) = self.collect(position)?.summary else {
            return Err(self.error(&base::Error::new("expected a position, such as `Nim(3)`")));
        };
        let (spelled, worth) = (|value: &Value| value.spelled(FORMAT.style, FORMAT.most).0, summary.worth.value());
        Ok(Answer {
            outcome: summary.outcome.as_ref().map_or_else(String::clone, ToString::to_string),
            value: (worth != Value::None).then(|| spelled(&worth)),
            winning_moves: summary.winning.iter().flat_map(|winning| &winning.moves).map(spelled).collect(),
        })
    }

    fn collect(&mut self, text: &str) -> Result<Collected, Error> {
        let mut collected = Collected::default();
        self.0.restart_clock();
        let result = self.0.run_text("<text>", text, &mut collected);
        self.0.take_stats();
        result.map(|()| collected).map_err(|error| self.error(&error))
    }

    fn error(&self, error: &base::Error) -> Error {
        Error { report: FORMAT.error(error, self.0.sources()), status: render::status(error.fault) }
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Error {
    /// The command's exit status: 1 for a false claim, 2 for wrong input, 3 for a limit or an undecided claim.
    ///
    /// ```
    /// assert_eq!(sprague::Session::new().run("assert 1 == 2").unwrap_err().status(), 1);
    /// ```
    pub fn status(&self) -> u8 {
        self.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.report.trim_end())
    }
}

impl std::error::Error for Error {}

#[derive(Default)]
struct Collected {
    text: String,
    summary: Option<Summary>,
}

impl Console for Collected {
    fn emit(&mut self, event: Event, _: &Sources) -> base::Result<()> {
        self.text += &match event {
            Event::Value(value) => FORMAT.value(&value)?,
            Event::Summary(summary, _) => FORMAT.summary(self.summary.insert(summary))?,
            Event::Print(items) => FORMAT.print(&items)?,
            Event::Proved(line) => FORMAT.proved(&line),
            Event::Save(path, value) => saving::save(&path, &value, &FORMAT)?,
            Event::Passed | Event::Certificate(..) | Event::Failed(_) | Event::Note(_) => String::new(),
        };
        Ok(())
    }
}
