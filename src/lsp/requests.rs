//! The answers to an editor's requests. The numbers are the protocol's.

use lsp_server::ErrorCode;
use serde_json::{Value as Json, json};

use super::documents::{Document, Documents};
use crate::analysis::Kind;

pub type Failure = (ErrorCode, &'static str);

pub fn capabilities() -> Json {
    json!({
        "serverInfo": { "name": "sprague", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": 1 },
            "completionProvider": {},
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", "[", ","] },
            "definitionProvider": true,
            "documentSymbolProvider": true,
        },
    })
}

pub fn answer(method: &str, params: &Json, documents: &Documents) -> Result<Json, Failure> {
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
    let document = documents.get(uri).ok_or((ErrorCode::InvalidParams, "no such document is open"));
    let place = || {
        let offset = document?
            .offset(&params["position"])
            .ok_or((ErrorCode::InvalidParams, "a position needs a line and a character"));
        Ok::<_, Failure>((document?, offset?))
    };
    Ok(match method {
        "textDocument/completion" => place().map(completions)?,
        "textDocument/hover" => place().map(hover)?.into(),
        "textDocument/signatureHelp" => place().map(signature)?.into(),
        "textDocument/definition" => {
            let (document, offset) = place()?;
            document.program.definition(offset).map(|span| documents.location(uri, document, span)).into()
        }
        "textDocument/documentSymbol" => outline(document?),
        _ => return Err((ErrorCode::MethodNotFound, "sprague does not answer this request")),
    })
}

/// A user's comment is text, never Markdown.
fn plain(text: &str) -> Json {
    json!({ "kind": "plaintext", "value": text })
}

fn completions((document, offset): (&Document, usize)) -> Json {
    let items = document.program.completions(offset).1.into_iter().map(|one| {
        let (detail, help) = one.help.split_once('\n').unwrap_or((&one.help, ""));
        let kind = match one.kind {
            Kind::Game => 7,
            Kind::Function => 3,
            Kind::Value => 6,
            Kind::Keyword => 14,
        };
        json!({ "label": one.name, "kind": kind, "detail": detail, "documentation": plain(help.trim()) })
    });
    items.collect()
}

fn hover((document, offset): (&Document, usize)) -> Option<Json> {
    document
        .program
        .hover(offset)
        .map(|(range, text)| json!({ "contents": plain(&text), "range": document.range(range) }))
}

fn signature((document, offset): (&Document, usize)) -> Option<Json> {
    let found = document.program.signature(offset)?;
    let units = |offset: usize| found.label[..offset].encode_utf16().count();
    let parameters =
        Json::from_iter(found.parameters.iter().map(|item| json!({ "label": [units(item.start), units(item.end)] })));
    let only = json!({ "label": found.label, "documentation": plain(&found.help), "parameters": parameters });
    Some(json!({ "signatures": [only], "activeSignature": 0, "activeParameter": found.active }))
}

fn outline(document: &Document) -> Json {
    let symbols = document.program.outline().map(|its| {
        let [whole, name] = [its.statement, its.place].map(|span| document.range(span.start()..span.end()));
        let kind = match its.kind {
            Kind::Game => 5,
            Kind::Function => 12,
            Kind::Value | Kind::Keyword => 13,
        };
        json!({ "name": its.name, "detail": its.heading, "kind": kind, "range": whole, "selectionRange": name })
    });
    symbols.collect()
}
