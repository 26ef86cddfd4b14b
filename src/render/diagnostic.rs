//! Errors as miette diagnostics.

use std::fmt::{self, Display};

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};

use crate::base::{Error, Source, Sources, Span, words};
use crate::value::Style;

/// How many characters are quoted before a place, of it, and after it. miette panics on very long lines.
const QUOTED: usize = 120;
/// The most characters in a message, note or hint.
const SAID: usize = 4000;

pub fn report(error: &Error, sources: &Sources, style: Style, colour: bool) -> String {
    let excerpt = |span: Span| Excerpt::new(sources.get(span.source), span);
    let related = error.related.as_ref().map(|(span, label)| Report {
        severity: Severity::Advice,
        message: said(label),
        hint: None,
        excerpt: Some(excerpt(*span)),
        related: None,
    });
    let report = Report {
        severity: Severity::Error,
        message: words::join([&error.message].into_iter().chain(&error.notes).map(|line| said(line)), "\n"),
        hint: error.hint.as_deref().map(said),
        excerpt: error.span.map(excerpt),
        related: related.map(Box::new),
    };
    let theme = GraphicalTheme {
        characters: style.pick(ThemeCharacters::unicode(), ThemeCharacters::ascii()),
        styles: if colour { ThemeStyles::ansi() } else { ThemeStyles::none() },
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_context_lines(0)
        .with_show_related_as_nested(true);
    let mut text = String::new();
    match handler.render_report(&mut text, &report) {
        Ok(()) => format!("{}\n", text.trim_matches('\n').trim_end()),
        Err(fmt::Error) => format!("{report}\n"),
    }
}

/// The byte that an error points at. The end of the input counts as the end of its last line that holds something.
pub fn start(source: &Source, span: Span) -> usize {
    source.text.floor_char_boundary(span.start().min(source.text.trim_end().len()))
}

fn said(text: &str) -> String {
    words::join(words::clip(text, SAID).lines().map(harmless), "\n")
}

/// Without the characters that would steer a terminal.
fn harmless(line: &str) -> String {
    line.replace('\t', "    ").replace(char::is_control, "?")
}

#[derive(Debug)]
struct Report {
    severity: Severity,
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
    related: Option<Box<Report>>,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl Diagnostic for Report {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::new_primary_with_span(None, self.excerpt.as_ref()?.marked))))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        Some(Box::new(std::iter::once(self.related.as_deref()? as &dyn Diagnostic)))
    }
}

/// The first line of a span, clipped, which still knows its true place.
#[derive(Debug)]
struct Excerpt {
    name: String,
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    fn new(source: &Source, span: Span) -> Excerpt {
        let start = start(source, span);
        let (before, rest) = source.text.split_at(start);
        let before = before.rsplit('\n').next().unwrap_or("");
        let rest = rest.lines().next().unwrap_or("");
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.end().saturating_sub(start)));

        let before = harmless(&match before.char_indices().nth_back(QUOTED) {
            Some((from, _)) => format!("...{}", &before[from..]),
            None => before.to_owned(),
        });
        let [marked, after] = [marked, after].map(|piece| harmless(&words::clip(piece, QUOTED)));
        // A place at the line's end needs something to stand under.
        let marked = if marked.is_empty() && after.is_empty() { " ".to_owned() } else { marked };
        let (line, column) = source.place(start);
        Excerpt {
            name: harmless(&source.name),
            line,
            column,
            marked: (before.len(), marked.len()).into(),
            text: before + &marked + &after,
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span(&self, _: &SourceSpan, _: usize, _: usize) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let (bytes, whole) = (self.text.as_bytes(), (0, self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(self.name.clone(), bytes, whole, self.line - 1, self.column - 1, 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &str, start: usize, end: usize) -> String {
        let mut sources = Sources::default();
        let source = sources.add("a.game", text.to_owned());
        report(&Error::new("wrong").at(Span::new(source, start, end)), &sources, Style::Ascii, false)
    }

    #[test]
    fn a_long_line_is_clipped_and_keeps_its_place() {
        let report = rendered(&format!("\n{}", "é".repeat(200_000)), 200_001, 200_003);
        assert!(report.contains("a.game:2:100001") && report.len() < 2000, "{report}");
    }

    #[test]
    fn every_span_renders() {
        let text = "\ta ≤\r\n\n漢\u{301}\u{1b}\u{200b} \n";
        for start in 0..text.len() + 2 {
            for end in 0..text.len() + 2 {
                assert!(rendered(text, start, end).contains("a.game:"));
            }
        }
    }
}
