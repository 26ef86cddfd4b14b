//! The texts that are open in the editor, and what is known of each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::capabilities::Client;
use super::files::{self, OpenFiles, Resource};
use super::lines::Lines;
use super::transport;
use crate::analysis::{Offsets, Problem, Program};
use crate::base::files::Inputs;
use crate::base::{SourceId, Span};

/// A text under the URI by which the client knows it.
#[derive(Clone)]
pub struct Text {
    pub uri: String,
    lines: Lines,
    offsets: Offsets,
}

impl Text {
    /// With the normalised text.
    fn of(uri: &str, lines: Lines) -> (Text, String) {
        let (offsets, normalised) = Offsets::of(&lines.text);
        (Text { uri: uri.to_owned(), lines, offsets }, normalised)
    }

    /// Of a part of the normalised text.
    pub fn range(&self, range: Range<usize>) -> Json {
        self.lines.range(self.offsets.typed_range(range))
    }

    pub fn span(&self, span: Span) -> Json {
        self.range(span.start()..span.end())
    }
}

pub struct Document {
    pub text: Text,
    pub program: Program,
}

impl Document {
    fn of(uri: &str, lines: Lines, files: Arc<OpenFiles>) -> Document {
        let (resource, (text, normalised)) = (Resource::of(uri), Text::of(uri, lines));
        let path = resource.path().unwrap_or(Path::new(""));
        Document { text, program: Program::of(path, normalised, &Inputs::new(Some(files))) }
    }

    pub fn offset(&self, position: &Json) -> Option<usize> {
        let Text { lines, offsets, .. } = &self.text;
        Some(self.program.text().floor_char_boundary(offsets.normalised(lines.offset(position)?)))
    }

    fn diagnostic(&self, Problem { range, message, hint }: &Problem) -> Json {
        let message = hint.as_ref().map_or_else(|| message.clone(), |hint| format!("{message}\nhelp: {hint}"));
        json!({ "range": self.text.range(range.clone()), "severity": 1, "source": "sprague", "message": message })
    }
}

struct Open {
    uri: String,
    version: Option<i64>,
    lines: Lines,
}

pub struct Documents {
    pub client: Client,
    open: BTreeMap<Resource, Open>,
    analysed: BTreeMap<Resource, Rc<Document>>,
}

impl Documents {
    pub fn new(client: Client) -> Documents {
        Documents { client, open: BTreeMap::new(), analysed: BTreeMap::new() }
    }

    fn files(&self) -> Arc<OpenFiles> {
        let texts = self.open.iter().filter_map(|(its, open)| Some((its.identity()?, open.lines.text.clone())));
        Arc::new(OpenFiles(texts.collect()))
    }

    fn read(&self, path: &Path) -> Option<Lines> {
        Some(Lines::of(&self.files().typed(path)?, self.client.encoding))
    }

    /// A client may ask about a file that it has not opened.
    pub fn get(&self, uri: &str) -> Option<Rc<Document>> {
        let resource = Resource::of(uri);
        let from_disk = || Some(Rc::new(Document::of(uri, self.read(resource.path()?)?, self.files())));
        self.analysed.get(&resource).cloned().or_else(from_disk)
    }

    /// The document's own text, or one that it imports.
    pub fn text(&self, from: &Document, source: SourceId) -> Option<Text> {
        if source == from.program.own {
            return Some(from.text.clone());
        }
        let path = &from.program.paths[&source];
        match self.analysed.iter().find(|(its, _)| its.identity().as_ref() == Some(path)) {
            Some((_, document)) => Some(document.text.clone()),
            None => Some(Text::of(&files::uri_of(path)?, self.read(path)?).0),
        }
    }

    /// Gives the diagnostics to publish. A notification that is malformed or unknown changes nothing.
    pub fn notified(&mut self, method: &str, params: &Json) -> Vec<Json> {
        let Some(changed) = self.change(method, params) else { return vec![] };
        let (files, mut published) = (self.files(), vec![]);
        if let Some(closed) = self.analysed.remove(&changed).filter(|_| !self.open.contains_key(&changed)) {
            published.push(publication(&closed.text.uri, None, vec![]));
        }
        // Any other text that imports something may import this one.
        for (its, open) in self.open.iter().filter(|(its, open)| **its == changed || open.lines.text.contains("import"))
        {
            let document = Document::of(&open.uri, open.lines.clone(), files.clone());
            let diagnostics = document.program.problems.iter().map(|problem| document.diagnostic(problem)).collect();
            published.push(publication(&open.uri, open.version.filter(|_| self.client.takes_versions), diagnostics));
            self.analysed.insert(its.clone(), Rc::new(document));
        }
        published
    }

    fn change(&mut self, method: &str, params: &Json) -> Option<Resource> {
        let named = &params["textDocument"];
        let (uri, version) = (named["uri"].as_str()?, named["version"].as_i64());
        let resource = Resource::of(uri);
        let lines = match method {
            "textDocument/didOpen" => Lines::of(named["text"].as_str()?, self.client.encoding),
            "textDocument/didChange" => {
                let before = self.open.get(&resource)?.lines.clone();
                params["contentChanges"].as_array()?.iter().try_fold(before, Lines::changed)?
            }
            "textDocument/didClose" => return self.open.remove(&resource).map(|_| resource),
            _ => return None,
        };
        self.open.insert(resource.clone(), Open { uri: uri.to_owned(), version, lines });
        Some(resource)
    }
}

fn publication(uri: &str, version: Option<i64>, diagnostics: Vec<Json>) -> Json {
    let mut params = json!({ "uri": uri, "diagnostics": Json::Array(diagnostics) });
    if let Some(version) = version {
        params["version"] = version.into();
    }
    transport::notification("textDocument/publishDiagnostics", &params)
}
