//! The call that a place is in, and which of its arguments is being written.

use std::ops::Range;

use super::declarations::{Kind, significant};
use super::names::Meaning;
use super::program::Program;
use crate::builtin::Builtin;
use crate::syntax::tokens::Token;

pub struct Signature {
    pub label: String,
    pub help: String,
    /// In the label.
    pub parameters: Vec<Range<usize>>,
    pub active: usize,
}

/// A bracket that is still open.
#[derive(Default)]
struct Open {
    /// The name before it, perhaps with parameters in between.
    callee: Option<Range<usize>>,
    closer: char,
    commas: usize,
    /// The name before a colon in the present argument.
    label: Option<Range<usize>>,
}

/// The items between the first brackets that this sign closes.
fn items(label: &str, closer: char) -> Option<Vec<Range<usize>>> {
    let mut tokens = significant(label, 0..label.len()).skip_while(|(token, _)| *token != Token::Open { closer });
    let (mut start, mut items) = (tokens.next()?.1.end, vec![]);
    for (token, range) in tokens.filter(|(token, range)| *token == Token::Close || &label[range.clone()] == ",") {
        items.push(range.start - label[start..range.start].trim_start().len()..range.start);
        start = range.end;
        if token == Token::Close {
            break;
        }
    }
    Some(items.into_iter().filter(|item| !item.is_empty()).collect())
}

impl Program {
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let (text, statement) = (self.text(), self.parts.iter().rfind(|part| part.start < offset)?);
        let (mut open, mut last): (Vec<Open>, Option<Range<usize>>) = Default::default();
        for (token, range) in significant(text, statement.start..offset) {
            let before = last.take();
            match (token, &text[range.clone()], open.last_mut()) {
                (Token::Word, ..) => last = Some(range),
                (Token::Open { closer }, ..) => open.push(Open { callee: before, closer, ..Open::default() }),
                (Token::Close, ..) => {
                    last = open.pop().filter(|closed| closed.closer == ']').and_then(|closed| closed.callee)
                }
                (_, ",", Some(inner)) => (inner.commas, inner.label) = (inner.commas + 1, None),
                (_, ":", Some(inner)) => inner.label = before,
                _ => {}
            }
        }
        open.iter().rev().find_map(|call| self.signature_of(call))
    }

    fn signature_of(&self, call: &Open) -> Option<Signature> {
        let callee = call.callee.clone().filter(|_| matches!(call.closer, ')' | ']'))?;
        let (label, help) = match self.meaning(callee.clone()) {
            Meaning::Declared(its) if its.kind != Kind::Value && its.place.start() != callee.start => {
                (its.heading.split_once(' ')?.1.to_owned(), its.comment.clone())
            }
            Meaning::Word => Builtin::named(&self.text()[callee])
                .map(Builtin::entry)
                .map(|entry| (entry.signature.to_owned(), entry.help.to_owned()))?,
            _ => return None,
        };
        let parameters = items(&label, call.closer)?;
        let is_named = |name: &Range<usize>, item: &Range<usize>| {
            label[item.clone()].split(':').next() == Some(&self.text()[name.clone()])
        };
        let named = call.label.as_ref().and_then(|name| parameters.iter().position(|item| is_named(name, item)));
        let active = named.unwrap_or(call.commas.min(parameters.len().saturating_sub(1)));
        Some(Signature { label, help, parameters, active })
    }
}
