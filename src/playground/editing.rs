//! What the page's editor asks about its text. Places are counted in units of UTF-16.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::files::Folder;
use crate::analysis::{Kind, Offsets, Problem, Program, byte_offset};
use crate::base::files::Inputs;
use crate::base::{Error, Sources};
use crate::render::{glossary, help, reference};
use crate::session::Session;
use crate::syntax::tokens::tokens;

struct Typed<'a> {
    text: &'a str,
    offsets: Offsets,
}

impl Typed<'_> {
    fn units(&self, normalised: usize) -> usize {
        self.text[..self.text.floor_char_boundary(self.offsets.typed(normalised))].encode_utf16().count()
    }

    fn with_range(&self, mut object: Json, range: &Range<usize>) -> Json {
        (object["from"], object["to"]) = (self.units(range.start).into(), self.units(range.end).into());
        object
    }

    fn problem(&self, problem: &Problem) -> Json {
        self.with_range(json!({ "message": problem.message, "hint": problem.hint }), &problem.range)
    }
}

/// None if the request is of another kind.
pub fn answer(kind: &str, text: &str, at: u64, folder: &Arc<Folder>) -> Option<Json> {
    let analysed = || {
        let (offsets, normalised) = Offsets::of(text);
        let offset = normalised.floor_char_boundary(offsets.normalised(byte_offset(
            text,
            usize::try_from(at).unwrap_or(usize::MAX),
            char::len_utf16,
        )));
        (Typed { text, offsets }, Program::of(Path::new(""), normalised, &Inputs::new(Some(folder.clone()))), offset)
    };
    Some(match kind {
        "colours" => colours(text),
        "incomplete" => Session::is_incomplete(text).into(),
        "problems" => {
            let (typed, program, _) = analysed();
            program.problems.iter().map(|problem| typed.problem(problem)).collect()
        }
        "hover" => {
            let (typed, program, offset) = analysed();
            program.hover(offset).map(|(range, help)| typed.with_range(json!({ "help": help }), &range)).into()
        }
        "completions" => {
            let (typed, program, offset) = analysed();
            let (start, all) = program.completions(offset);
            let kind = |kind| match kind {
                Kind::Game => "class",
                Kind::Function => "function",
                Kind::Value => "variable",
                Kind::Keyword => "keyword",
            };
            let items = Json::from_iter(
                all.iter().map(|one| json!({ "name": one.name, "kind": kind(one.kind), "help": one.help })),
            );
            json!({ "from": typed.units(start), "items": items })
        }
        _ => return None,
    })
}

fn colours(text: &str) -> Json {
    let mut end = 0;
    let coloured = tokens(text).filter_map(|(token, range)| {
        let start = end;
        end += text[range.clone()].encode_utf16().count();
        token.class(&text[range]).map(|class| json!([start, end, format!("{class:?}").to_lowercase()]))
    });
    coloured.collect()
}

/// An error of a run, if it is in the text with this name.
pub fn problem_in(text: &str, error: &Error, sources: &Sources, name: &str) -> Option<Json> {
    let own = error.span.map(|span| span.source).filter(|&source| sources.get(source).name == name)?;
    Some(Typed { text, offsets: Offsets::of(text).0 }.problem(&Problem::of(error, sources, own)))
}

/// Every name and word that has help.
pub fn reference(session: &Session) -> Json {
    let entry = |topic: &str, name: &str, help: Option<String>| json!({ "topic": topic, "name": name, "help": help });
    let prelude = session.definitions().into_iter().filter(|found| found.in_prelude);
    let mut all =
        Vec::from_iter(prelude.map(|found| entry("Prelude", &found.name, help::source(&found.name, session).ok())));
    for (topic, builtins) in reference::topics() {
        all.extend(
            builtins
                .iter()
                .map(|builtin| entry(reference::title(topic), builtin.name(), Some(reference::help(*builtin)))),
        );
    }
    all.extend(help::keywords().map(|word| entry("Keywords", word, help::about_name(word))));
    all.extend(glossary::words().map(|word| entry("Theory", word, glossary::about(word))));
    all.into()
}
