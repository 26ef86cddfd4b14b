//! A session for another program.

use std::sync::Arc;
use std::time::Duration;

use super::output::{Output, Relay};
use super::value::{Object, Owner, Value};
use super::watch::{Question, Watch};
use super::{Error, FORMAT};
use crate::base::{self, Fault};
use crate::render::{drawing, export};
use crate::solver::Summary;
use crate::system::{self, Share};
use crate::{session, value};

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
pub struct Session {
    inner: session::Session,
    owner: Owner,
    watch: Arc<Watch>,
    question: Option<Question>,
    /// The process that its threads belong to.
    process: u32,
}

/// The bounds on a [`Session`]. Passing one ends a call with status 3, and leaves the session usable.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// For each call. By default there is none.
    pub timeout: Option<Duration>,
    /// The bytes that the session itself may hold, whatever else the process does. By default, half of what is available.
    pub max_memory: Option<usize>,
    /// By default, one for each core.
    pub threads: Option<usize>,
}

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

impl Session {
    /// A session with no time limit.
    pub fn new() -> Session {
        Session::with_limits(Limits::default())
    }

    /// A session in which each call ends, with status 3, after about this long.
    pub fn with_timeout(timeout: Duration) -> Session {
        Session::with_limits(Limits { timeout: Some(timeout), ..Limits::default() })
    }

    /// A session within these bounds.
    pub fn with_limits(Limits { timeout, max_memory, threads }: Limits) -> Session {
        let mut options = system::options(max_memory, threads.map(|threads| threads.max(1)));
        let process = options.limits.meter.take().expect("the system has a meter");
        let watch = Arc::new(Watch::new(Share::of(process), options.limits.interrupt.clone()));
        options.limits.timeout = timeout;
        options.limits.meter = Some(watch.clone());
        Session {
            inner: session::Session::new(options),
            owner: Owner::default(),
            watch,
            question: None,
            process: std::process::id(),
        }
    }

    /// From now on, the thread that makes a call asks this about twenty times a second. If it gives true, the call ends with
    /// status 130, and the session can go on.
    ///
    /// ```
    /// let mut session = sprague::Session::new();
    /// session.interrupt_when(|| true);
    /// assert_eq!(session.eval("first(n for n in naturals if n < 0)", &[]).unwrap_err().status(), 130);
    /// ```
    pub fn interrupt_when(&mut self, question: impl Fn() -> bool + Send + Sync + 'static) {
        self.question = Some(Arc::new(question));
    }

    /// Runs statements, and gives what they print. After an error the definitions are as they were before the call.
    pub fn run(&mut self, text: &str) -> Result<String, Error> {
        let mut printed = String::new();
        self.statements(text, false, &mut |output| printed += if output.is_note { "" } else { &output.text })?;
        Ok(printed)
    }

    /// The same, but it hands over each result and note as it comes.
    pub fn run_each(&mut self, text: &str, mut take: impl FnMut(Output)) -> Result<(), Error> {
        self.statements(text, true, &mut take).map(drop)
    }

    /// The value of an expression. The names stand for their values in this text alone.
    ///
    /// ```
    /// use sprague::Value;
    /// let amounts = Value::Set(vec![1.into(), 3.into(), 4.into()]);
    /// let value = sprague::Session::new().eval("grundy(Subtraction[S](n))", &[("S", amounts), ("n", 5.into())])?;
    /// assert_eq!(value, 3.into());
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn eval(&mut self, expression: &str, names: &[(&str, Value)]) -> Result<Value, Error> {
        self.call(|inner, owner| {
            let given = names.iter().map(|(name, value)| Ok((*name, value.inside(owner, inner.budget(), 0)?)));
            let given = given.collect::<base::Result<Vec<_>>>()?;
            let relay = &mut Relay { owner: owner.clone(), take: &mut drop, draws_positions: false, summary: None };
            let value = inner.evaluate(expression, &given, relay)?;
            Value::outside(&value, owner, inner.budget(), 0)
        })
    }

    /// Gives a name to a value, as `let` does.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        self.call(|inner, owner| value.inside(owner, inner.budget(), 0).and_then(|value| inner.bind(name, value)))?;
        self.watch.share.note_bound(name, value.bytes());
        Ok(())
    }

    /// An object as an SVG picture, if it has one: a plot, table, thermograph, graph, board or position.
    pub fn svg(&mut self, object: &Object) -> Result<Option<String>, Error> {
        self.call(|inner, owner| {
            let value = inner.pictured(&object.inside(owner)?)?;
            let is_drawn = export::is_picture(&value) || matches!(value, value::Value::Table(_));
            Ok(is_drawn
                .then(|| export::picture(&value, FORMAT.style).and_then(|picture| drawing::svg(&picture)).ok())
                .flatten())
        })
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
        let Some(summary) = self.statements(position, false, &mut drop)? else {
            return Err(Error::of(&base::Error::new("expected a position, such as `Nim(3)`"), self.inner.sources()));
        };
        let (spelled, worth) =
            (|value: &value::Value| value.spelled(FORMAT.style, FORMAT.most).0, summary.worth.value());
        Ok(Answer {
            outcome: summary.outcome.as_ref().map_or_else(String::clone, ToString::to_string),
            value: (worth != value::Value::None).then(|| spelled(&worth)),
            winning_moves: summary.winning.iter().flat_map(|winning| &winning.moves).map(spelled).collect(),
        })
    }

    /// Gives the last summary.
    fn statements(
        &mut self,
        text: &str,
        draws_positions: bool,
        take: &mut dyn FnMut(Output),
    ) -> Result<Option<Summary>, Error> {
        self.call(|inner, owner| {
            let mut relay = Relay { owner: owner.clone(), take, draws_positions, summary: None };
            let result = inner.run_text("<text>", text, &mut relay);
            inner.take_stats();
            result.map(|()| relay.summary)
        })
    }

    fn call<T>(&mut self, work: impl FnOnce(&mut session::Session, &Owner) -> base::Result<T>) -> Result<T, Error> {
        if std::mem::replace(&mut self.process, std::process::id()) != self.process {
            self.inner.forget_threads();
        }
        self.watch.begin_call(self.question.clone());
        self.inner.restart_clock();
        self.watch.share.begin_call();
        let result = work(&mut self.inner, &self.owner);
        self.watch.share.end_call();
        result.map_err(|error| {
            if error.fault == Fault::Resources {
                // This drops the tables, which the host should not have to hold until the next call.
                self.inner.restart_clock();
                self.watch.share.clear();
            }
            Error::of(&error, self.inner.sources())
        })
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}
