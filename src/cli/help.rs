//! The texts of `:help`.

use super::command::{COMMANDS, Usage};
use crate::base::Result;
use crate::render::help::{self, keywords};
use crate::render::{glossary, reference};
use crate::session::Session;

const WIDTH: usize = 80;
const MARGIN: usize = 16;

const INTRODUCTION: &str = "\
Type a position, an expression or a definition:
  Nim(3, 4, 5)
  game Matches(n) { subtract {1, 3, 4} }
  table(Matches, 0..20)
Tab completes names. Two blank lines end an unfinished input. Ctrl-C stops a computation.";

pub fn overview(session: &Session) -> String {
    let mut lines = vec![INTRODUCTION.to_owned(), String::new()];
    lines.extend(COMMANDS.iter().map(|usage| format!("{:MARGIN$}{}", usage.form(), usage.help)));
    lines.push(String::new());
    lines.push(paragraph("Keywords", keywords()));
    lines
        .extend(reference::topics().map(|(topic, builtins)| {
            paragraph(reference::title(topic), builtins.iter().map(|builtin| builtin.name()))
        }));
    lines.push(paragraph("Theory", glossary::words()));
    let definitions = session.definitions();
    lines.push(paragraph("Prelude", definitions.iter().filter(|found| found.in_prelude).map(|found| &*found.name)));
    lines.join("\n")
}

pub fn about(name: &str, session: &Session) -> Result<String> {
    help::about(name, session).or_else(|error| {
        if !name.starts_with(':') && COMMANDS.iter().all(|usage| usage.name[1..] != *name) {
            return Err(error);
        }
        let usage = Usage::named(&format!(":{}", name.trim_start_matches(':')))?;
        Ok(format!("{}\n  {}", usage.form(), usage.help))
    })
}

/// A title in the margin, and the names wrapped beside it.
fn paragraph<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> String {
    let indent = MARGIN - 1;
    let (mut text, mut column) = (format!("{title:indent$}"), indent);
    for name in names {
        if column + 1 + name.len() > WIDTH {
            text += &format!("\n{:indent$}", "");
            column = indent;
        }
        text += &format!(" {name}");
        column += 1 + name.len();
    }
    text
}
