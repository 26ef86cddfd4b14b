//! What ran and why, for `--stats` and `:time`.

use crate::base::{Sources, Span, words};
use crate::interp::Remembered;

/// What an engine has done so far.
pub struct Work {
    pub method: String,
    pub positions: usize,
    pub bytes: usize,
}

pub enum Report {
    /// With the engines that declined and their reasons, and what keeps the rules from being compiled.
    Engine {
        ruleset: String,
        work: Work,
        refusals: Vec<String>,
        obstacle: Option<Span>,
    },
    Function(Remembered),
    Loop {
        span: Span,
        is_native: bool,
        obstacle: Option<Span>,
    },
}

impl Report {
    pub fn text(&self, sources: &Sources) -> String {
        let place = |span: Span| {
            format!("{}:{}", sources.get(span.source).name, sources.get(span.source).place(span.start()).0)
        };
        let quote = |span: Span| words::clip(&words::join(sources.text(span).split_whitespace(), " "), 50);
        let blame = |span: Span| format!("; not compiled, as `{}` ({}) has no integer form", quote(span), place(span));
        match self {
            Report::Engine { ruleset, work: Work { method, positions, bytes }, refusals, obstacle } => {
                let why: String = refusals.iter().map(|refusal| format!("; {refusal}")).collect();
                let (positions, bytes) = (words::plural(*positions, "position"), words::bytes(*bytes));
                format!("{ruleset}: {method}, {positions}, {bytes}{why}{}", obstacle.map_or(String::new(), blame))
            }
            Report::Function(Remembered { name, results, bytes }) => {
                format!(
                    "def {name}: interpreted and memoised, {}, {}",
                    words::plural(*results, "result"),
                    words::bytes(*bytes)
                )
            }
            Report::Loop { span, is_native: true, .. } => format!("loop at {}: native code", place(*span)),
            Report::Loop { span, obstacle, .. } => {
                let why = obstacle.filter(|obstacle| obstacle != span).map_or(String::new(), blame);
                format!("loop at {}: interpreted{why}", place(*span))
            }
        }
    }
}

pub fn on_threads(threads: usize) -> String {
    if threads > 1 { format!(" on {threads} threads") } else { String::new() }
}
