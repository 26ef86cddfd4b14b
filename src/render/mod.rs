//! Results and errors as text or JSON. It only builds strings: `cli` writes them.

mod automaton;
pub mod diagnostic;
pub mod drawing;
pub mod export;
pub mod glossary;
mod graph;
pub mod help;
mod json;
mod latex;
mod page;
mod plot;
pub mod reference;
pub mod table;
mod text;

use page::Page;

use crate::base::{Error, Fault, Result, Sources};
use crate::solver::Summary;
use crate::value::{Style, Value};

/// How output looks. Each method gives whole lines, with their line ends.
#[derive(Clone, Copy)]
pub struct Format {
    pub style: Style,
    pub json: bool,
    /// Whether errors are coloured.
    pub colour: bool,
    /// The most bytes that one result may take.
    pub most: usize,
    /// Whether results are coloured.
    pub colours_results: bool,
    /// The columns and rows of the terminal that results go to. There a long value is cut short.
    pub window: Option<(usize, usize)>,
}

impl Format {
    /// As in a pipe.
    pub const PLAIN: Format = Format {
        style: Style::Unicode,
        json: false,
        colour: false,
        colours_results: false,
        window: None,
        most: 128 << 20,
    };

    pub fn value(&self, value: &Value) -> Result<String> {
        let mut page = self.page();
        text::value(&mut page, value)?;
        Ok(self.finish(page.into_text(), "value", || vec![("value", json::value(value, self.style))]))
    }

    pub fn grids(&self, table: &crate::value::Table) -> Result<Vec<table::Grid>> {
        table::grids(&self.page(), table)
    }

    pub fn summary(&self, summary: &Summary) -> Result<String> {
        let mut page = self.page();
        text::summary(&mut page, summary)?;
        Ok(self.finish(page.into_text(), "summary", || json::summary(summary, self.style)))
    }

    pub fn print(&self, items: &[Value]) -> Result<String> {
        let mut page = self.page();
        text::print(&mut page, items)?;
        let values = || json::array(items.iter().map(|item| json::value(item, self.style)));
        Ok(self.finish(page.into_text(), "print", || vec![("values", values())]))
    }

    pub fn saved(&self, path: &str) -> String {
        self.finish(format!("saved {path}"), "saved", || vec![("path", json::string(path))])
    }

    pub fn proved(&self, line: &str) -> String {
        self.finish(line.to_owned(), "proved", Vec::new)
    }

    /// The last line of `sprague test`.
    pub fn totals(&self, passed: usize, failed: usize) -> String {
        let fields = || vec![("passed", passed.to_string()), ("failed", failed.to_string())];
        self.finish(format!("{passed} passed, {failed} failed"), "totals", fields)
    }

    /// The answer to a REPL command.
    pub fn info(&self, text: &str) -> String {
        self.finish(text.trim_end().to_owned(), "info", Vec::new)
    }

    pub fn note(&self, text: &str) -> String {
        self.remark("note", text)
    }

    pub fn stats(&self, line: &str) -> String {
        self.remark("stats", line)
    }

    pub fn code(&self, listing: &str) -> String {
        self.remark("code", listing)
    }

    fn remark(&self, kind: &str, text: &str) -> String {
        self.finish(if self.json { text.to_owned() } else { format!("{kind}: {text}") }, kind, Vec::new)
    }

    pub fn error(&self, error: &Error, sources: &Sources) -> String {
        let one = |error: &Error| match self.json {
            true => json::line("error", json::error(error, sources)),
            false => diagnostic::report(error, sources, self.style, self.colour),
        };
        [error].into_iter().chain(&error.following).map(one).collect()
    }

    fn page(&self) -> Page {
        let mut page = Page::new(self.style, self.most);
        (page.colour, page.window) = (self.colours_results && !self.json, self.window.filter(|_| !self.json));
        page
    }

    /// The fields come after the text has been found to fit, which bounds their size too.
    fn finish(&self, text: String, kind: &str, fields: impl FnOnce() -> json::Fields) -> String {
        if !self.json {
            return text + "\n";
        }
        let mut fields = fields();
        fields.push(("text", json::string(&text)));
        json::line(kind, fields)
    }
}

/// The exit status of a run that ends with this fault.
pub fn status(fault: Fault) -> u8 {
    match fault {
        Fault::Closed => 0,
        Fault::Claim => 1,
        Fault::Invalid | Fault::Incomplete => 2,
        Fault::Undecided | Fault::Size | Fault::Resources | Fault::Allowance => 3,
        Fault::Interrupted => 130,
    }
}
