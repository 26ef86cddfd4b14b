//! What the client says that it understands, and what the server offers in return.

use serde_json::{Value as Json, json};

use super::lines::Encoding;

const ENCODINGS: [(&str, Encoding); 3] =
    [("utf-8", Encoding::Utf8), ("utf-16", Encoding::Utf16), ("utf-32", Encoding::Utf32)];
const MARKUPS: [(&str, Markup); 2] = [("plaintext", Markup::Plain), ("markdown", Markup::Markdown)];

#[derive(Clone, Copy)]
pub enum Markup {
    /// A bare string, for a client that names no kind.
    Bare,
    Plain,
    Markdown,
}

impl Markup {
    pub fn content(self, text: &str) -> Json {
        match self {
            Markup::Bare => text.into(),
            Markup::Markdown if text.is_empty() => json!({ "kind": "markdown", "value": "" }),
            // A user's comment is text, so it goes into a fence that it cannot close.
            Markup::Markdown => {
                let fence = "`".repeat(text.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
                json!({ "kind": "markdown", "value": format!("{fence}text\n{text}\n{fence}") })
            }
            Markup::Plain => json!({ "kind": "plaintext", "value": text }),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Client {
    pub encoding: Encoding,
    pub hover: Markup,
    pub completion: Markup,
    pub signature: Markup,
    pub takes_label_offsets: bool,
    pub takes_links: bool,
    pub takes_hierarchy: bool,
    pub takes_versions: bool,
}

/// The first in the client's list that the server knows.
fn preferred<T: Copy>(list: &Json, known: &[(&str, T)]) -> Option<T> {
    list.as_array()?.iter().find_map(|wanted| known.iter().find(|(name, _)| wanted == name)).map(|&(_, found)| found)
}

impl Client {
    pub fn of(capabilities: &Json) -> Client {
        let text = &capabilities["textDocument"];
        let (item, signature) = (&text["completion"]["completionItem"], &text["signatureHelp"]["signatureInformation"]);
        Client {
            encoding: preferred(&capabilities["general"]["positionEncodings"], &ENCODINGS).unwrap_or(Encoding::Utf16),
            // A bare string in a hover would be read as Markdown.
            hover: preferred(&text["hover"]["contentFormat"], &MARKUPS).unwrap_or(Markup::Plain),
            completion: preferred(&item["documentationFormat"], &MARKUPS).unwrap_or(Markup::Bare),
            signature: preferred(&signature["documentationFormat"], &MARKUPS).unwrap_or(Markup::Bare),
            takes_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            takes_links: text["definition"]["linkSupport"] == true,
            takes_hierarchy: text["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            takes_versions: text["publishDiagnostics"]["versionSupport"] == true,
        }
    }

    /// The result of `initialize`.
    pub fn offer(self) -> Json {
        let encoding = ENCODINGS.iter().find(|(_, its)| *its == self.encoding).map(|(name, _)| name);
        json!({
            "serverInfo": { "name": "sprague", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": encoding,
                "textDocumentSync": { "openClose": true, "change": 1 },
                "completionProvider": {},
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", "[", ","] },
                "definitionProvider": true,
                "documentSymbolProvider": true,
            },
        })
    }
}
