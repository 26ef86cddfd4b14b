//! What ran and why, for `--stats` and `:time`.

use crate::base::{Name, Sources, Span, words};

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
    Function {
        name: Name,
        results: usize,
        bytes: usize,
        is_native: bool,
    },
    UncompiledFunction {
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

fn cause(obstacle: Span, sources: &Sources) -> String {
    let quote = words::clip(&words::join(sources.text(obstacle).split_whitespace(), " "), 50);
    format!("`{quote}` ({}) has no machine type", place(obstacle, sources))
}

pub fn slow_rules(ruleset: &str, obstacle: Span, sources: &Sources) -> String {
    format!("the moves of {} are interpreted, which is slow, as {}", words::clip(ruleset, 50), cause(obstacle, sources))
}

impl Report {
    pub fn text(&self, sources: &Sources) -> String {
        let place = |span| place(span, sources);
        let blame = |span| format!("; not compiled, as {}", cause(span, sources));
        match self {
            Report::Engine { ruleset, work: Work { method, positions, bytes }, refusals, obstacle } => {
                let why: String = refusals.iter().map(|refusal| format!("; {refusal}")).collect();
                let (positions, bytes) = (words::plural(*positions, "position"), words::bytes(*bytes));
                format!("{ruleset}: {method}, {positions}, {bytes}{why}{}", obstacle.map_or(String::new(), blame))
            }
            Report::UncompiledFunction { name, obstacle } => {
                format!(
                    "def {name}: left to the interpreter{}",
                    obstacle.map_or(", as its numbers or its depth outgrow native code".into(), blame)
                )
            }
            Report::Function { name, results, bytes, is_native } => {
                format!(
                    "def {name}: {} and memoised, {}, {}",
                    if *is_native { "native code" } else { "interpreted" },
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
