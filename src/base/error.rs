//! The one error type inside the crate.

use std::any::Any;

use super::{SourceId, Span};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a statement did not succeed. It decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An `assert` failed, or a `prove` was refuted.
    Claim,
    /// A `prove` found neither a proof nor a counterexample.
    Undecided,
    /// The input is wrong.
    Invalid,
    /// The input stops in the middle of a statement.
    Incomplete,
    /// One value or one recursion is too large.
    Size,
    /// The time or the memory is used up.
    Resources,
    /// A trial computation took more steps than it was allowed. Users never see this.
    Allowance,
    Interrupted,
    /// Nobody reads the output any more.
    Closed,
}

/// Boxed, so that a `Result` in the evaluator is no larger than a value.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub fault: Fault,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<String>,
    /// Further lines of the message: the position, the failing case.
    pub notes: Vec<String>,
    /// A second place that explains the first.
    pub related: Option<(Span, String)>,
    /// Whether a note already names the position whose rule failed.
    pub in_rule: bool,
    /// The syntax errors further on in the same text.
    pub following: Vec<Error>,
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Error {
    #[cold]
    pub fn of(fault: Fault, message: impl Into<String>) -> Error {
        let message = message.into();
        Error(Box::new(Details {
            fault,
            message,
            span: None,
            hint: None,
            notes: vec![],
            related: None,
            in_rule: false,
            following: vec![],
        }))
    }

    pub fn new(message: impl Into<String>) -> Error {
        Error::of(Fault::Invalid, message)
    }

    pub fn too_large(message: impl Into<String>) -> Error {
        Error::of(Fault::Size, message)
    }

    pub fn of_panic(panic: &(dyn Any + Send)) -> Error {
        let what = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::new(format!("internal error: {}", what.unwrap_or("a panic")))
            .hint("this is a bug in sprague, so please report it; `--engine plain` may avoid it")
    }

    /// Sets the place, unless a narrower one is known. A place in the prelude yields to the user's own text.
    #[cold]
    pub fn at(mut self, span: Span) -> Error {
        match self.span {
            Some(known) if known.source != SourceId::PRELUDE || span.source == SourceId::PRELUDE => {}
            _ => self.0.span = Some(span),
        }
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Error {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn maybe_hint(self, hint: Option<impl Into<String>>) -> Error {
        match hint {
            Some(hint) => self.hint(hint),
            None => self,
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Error {
        self.0.notes.push(note.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Error {
        self.0.related = Some((span, label.into()));
        self
    }

    pub fn followed_by(mut self, errors: Vec<Error>) -> Error {
        self.0.following = errors;
        self
    }

    pub fn with_fault(mut self, fault: Fault) -> Error {
        self.0.fault = fault;
        self
    }

    /// Names the position whose rule failed. Only the innermost one is kept.
    pub fn in_rule_at(mut self, position: impl FnOnce() -> String) -> Error {
        if self.in_rule || self.ends_the_run() {
            return self;
        }
        self.0.in_rule = true;
        self.note(format!("in a rule, at the position {}", position()))
    }

    /// Whether the error is about the run rather than the input, so that no other engine should try again.
    pub fn ends_the_run(&self) -> bool {
        matches!(self.fault, Fault::Resources | Fault::Allowance | Fault::Interrupted | Fault::Closed)
    }
}
