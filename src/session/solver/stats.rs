//! What ran and why, for `--stats` and `:time`.

use super::Solver;
use super::dense::Question;
use super::engines::{Engine, Entry};
use crate::base::{Sources, Span, words};
use crate::ir::Kind;

pub enum Report {
    Engine {
        ruleset: String,
        engine: String,
        positions: u64,
        bytes: usize,
        why: Option<&'static str>,
        obstacle: Option<Span>,
    },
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
            Report::Engine { ruleset, engine, positions, bytes, why, obstacle } => {
                let (positions, why) = (
                    words::plural(*positions as usize, "position"),
                    why.map_or(String::new(), |why| format!("; {why}")),
                );
                format!(
                    "{ruleset}: {engine}, {positions}, {}{why}{}",
                    words::bytes(*bytes),
                    obstacle.map_or(String::new(), blame)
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

pub fn on(threads: usize) -> String {
    if threads > 1 { format!(" on {threads} threads") } else { String::new() }
}

impl Solver {
    /// The reports on what has been used since the last call.
    pub fn take_reports(&mut self) -> Vec<Report> {
        let searched: u64 = self.engines.all().map(|entry| entry.searched).sum();
        let mut reports = vec![];
        for index in self.engines.take_used() {
            let entry = &self.engines[index];
            let mut report = |engine: String, positions: usize, bytes: usize, why| {
                let (ruleset, positions) = (entry.ruleset.brief(), positions as u64);
                reports.push(Report::Engine { ruleset, engine, positions, bytes, why, obstacle: entry.obstacle });
            };
            match &entry.engine {
                Engine::Heaps(heaps) => {
                    report(format!("heap sequence ({})", heaps.method()), heaps.len(), heaps.bytes(), None)
                }
                Engine::Boards(boards) => report(
                    format!("bitboards with regions and symmetries{}", on(boards.threads())),
                    boards.len(),
                    boards.bytes(),
                    None,
                ),
                Engine::Hackenbush => report("the theorems of Hackenbush".into(), 0, 0, None),
                Engine::Dense(dense) => {
                    for (question, table) in
                        Question::BOTH.into_iter().filter_map(|question| Some((question, dense.table(question)?)))
                    {
                        report(dense.method(question), table.len(), table.bytes(), None);
                    }
                }
                _ => {}
            }
            if entry.theorems.iter().flatten().any(Option::is_some) {
                report("proved automaton".into(), 0, 0, None);
            }
            if entry.searched > 0 {
                let moves = if entry.generators.values().any(Option::is_some) { "native" } else { "interpreted" };
                let name = if entry.is_loopy { "retrograde analysis" } else { "search" };
                // The searches share one store, so each ruleset gets its share.
                let bytes = self.space.bytes() as u128 * u128::from(entry.searched) / u128::from(searched);
                report(
                    format!("{name} with {moves} moves"),
                    entry.searched as usize,
                    bytes as usize,
                    Some(self.why_searched(entry)),
                );
            }
        }
        reports.append(&mut self.reports);
        reports
    }

    fn why_searched(&self, entry: &Entry) -> &'static str {
        let rules = entry.ruleset.rules();
        match &entry.engine {
            _ if self.plain => "no shortcut under --engine plain",
            _ if entry.is_loopy => "no table, as play has a cycle or a declared ending",
            Engine::Dense(_) => "a table would be mostly unreachable, or does not answer this question",
            Engine::Heaps(_) | Engine::Boards(_) | Engine::Hackenbush => {
                "the faster engine does not answer this question"
            }
            _ if rules.coordinates.iter().any(|coordinate| coordinate.kind == Kind::Grid) => {
                "no bitboards, which need only `rewrite` rules whose clauses do not read the board"
            }
            _ if rules.is_partizan => "no table, as the game is partizan",
            _ => "no table, which needs at most eight coordinates, all natural numbers",
        }
    }
}
