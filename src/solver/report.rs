//! What ran and why, for `--stats` and `:time`.

use crate::base::{Name, Sources, Span, words};

/// What an engine has done so far.
#[derive(Clone)]
pub struct Work {
    pub method: String,
    pub positions: usize,
    pub bytes: usize,
}

/// An obstacle is the first text that is left to the interpreter.
pub enum Report {
    /// With the engines that declined and their reasons.
    Engine {
        ruleset: String,
        work: Work,
        refusals: Vec<String>,
        obstacle: Option<Span>,
    },
    Function {
        name: Name,
        results: usize,
        bytes: usize,
        is_native: bool,
        obstacle: Option<Span>,
    },
    InterpretedFunction {
        name: Name,
        obstacle: Option<Span>,
    },
    Loop {
        span: Span,
        is_native: bool,
        obstacle: Option<Span>,
    },
}

fn place(span: Span, sources: &Sources) -> String {
    format!("{}:{}", sources.get(span.source).name, sources.get(span.source).place(span.start()).0)
}

pub fn quoted(span: Span, sources: &Sources) -> String {
    let quote = words::clip(&words::join(sources.text(span).split_whitespace(), " "), 50);
    format!("`{quote}` ({})", place(span, sources))
}

pub fn slow_rules(ruleset: &str, obstacle: Span, sources: &Sources) -> String {
    let (ruleset, text) = (words::clip(ruleset, 50), quoted(obstacle, sources));
    format!("the moves of {ruleset} are interpreted, which is slow, as {text} has no machine type")
}

impl Report {
    pub fn text(&self, sources: &Sources) -> String {
        let place = |span| place(span, sources);
        let blame = |obstacle: Option<Span>| {
            obstacle.map_or(String::new(), |span| format!("; the interpreter does {}", quoted(span, sources)))
        };
        match self {
            Report::Engine { ruleset, work: Work { method, positions, bytes }, refusals, obstacle } => {
                let why: String = refusals.iter().map(|refusal| format!("; {refusal}")).collect();
                let (positions, bytes) = (words::plural(*positions, "position"), words::bytes(*bytes));
                format!("{ruleset}: {method}, {positions}, {bytes}{why}{}", blame(*obstacle))
            }
            Report::InterpretedFunction { name, obstacle: None } => {
                format!("def {name}: left to the interpreter, as its numbers or its depth outgrow native code")
            }
            Report::InterpretedFunction { name, obstacle } => {
                format!("def {name}: left to the interpreter{}", blame(*obstacle))
            }
            Report::Function { name, results, bytes, is_native, obstacle } => {
                let (results, bytes) = (words::plural(*results, "result"), words::bytes(*bytes));
                format!("def {name}: {} and memoised, {results}, {bytes}{}", how(*is_native), blame(*obstacle))
            }
            Report::Loop { span, is_native, obstacle } => {
                format!("loop at {}: {}{}", place(*span), how(*is_native), blame(*obstacle))
            }
        }
    }
}

fn how(is_native: bool) -> &'static str {
    if is_native { "native code" } else { "interpreted" }
}

pub fn on_threads(threads: usize) -> String {
    if threads > 1 { format!(" on {threads} threads") } else { String::new() }
}
