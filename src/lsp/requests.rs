//! The answers to an editor's requests. The numbers are the protocol's, and every client knows these kinds.

use std::ops::Range;

use serde_json::{Value as Json, json};

use super::capabilities::Client;
use super::documents::{Document, Documents};
use super::lines::Encoding;
use super::transport::{ErrorCode, Failure};
use crate::analysis::Kind;

pub fn answer(method: &str, params: &Json, documents: &Documents) -> Result<Json, Failure> {
    let document = || {
        let found = params["textDocument"]["uri"].as_str().and_then(|uri| documents.get(uri));
        found.ok_or_else(|| ErrorCode::InvalidParams.because("no such document is open or on the disk"))
    };
    let at_place = |answer: fn(&Documents, &Document, usize) -> Option<Json>| {
        let document = document()?;
        let offset = document.offset(&params["position"]);
        let offset = offset.ok_or_else(|| ErrorCode::InvalidParams.because("a position needs a line and a character"));
        Ok(answer(documents, &document, offset?).into())
    };
    match method {
        "textDocument/completion" => at_place(completions),
        "textDocument/hover" => at_place(hover),
        "textDocument/signatureHelp" => at_place(signature),
        "textDocument/definition" => at_place(definition),
        "textDocument/documentSymbol" => document().map(|document| outline(documents.client, &document)),
        _ => Err(ErrorCode::MethodNotFound.because("sprague does not answer this request")),
    }
}

fn completions(Documents { client, .. }: &Documents, document: &Document, offset: usize) -> Option<Json> {
    let items = document.program.completions(offset).1.into_iter().map(|one| {
        let (detail, help) = one.help.split_once('\n').unwrap_or((&one.help, ""));
        let kind = match one.kind {
            Kind::Game => 7,
            Kind::Function => 3,
            Kind::Value => 6,
            Kind::Keyword => 14,
        };
        let help = client.completion.content(help.trim());
        json!({ "label": one.name, "kind": kind, "detail": detail, "documentation": help })
    });
    Some(items.collect())
}

fn hover(Documents { client, .. }: &Documents, document: &Document, offset: usize) -> Option<Json> {
    let (range, text) = document.program.hover(offset)?;
    Some(json!({ "contents": client.hover.content(&text), "range": document.text.range(range) }))
}

fn signature(Documents { client, .. }: &Documents, document: &Document, offset: usize) -> Option<Json> {
    let found = document.program.signature(offset)?;
    let label = |item: &Range<usize>| match client.takes_label_offsets {
        // These count UTF-16 whatever the encoding of positions is.
        true => json!([item.start, item.end].map(|offset| Encoding::Utf16.length(&found.label[..offset]))),
        false => found.label[item.clone()].into(),
    };
    let parameters = Json::from_iter(found.parameters.iter().map(|item| json!({ "label": label(item) })));
    let help = client.signature.content(&found.help);
    let only = json!({ "label": found.label, "documentation": help, "parameters": parameters });
    Some(json!({ "signatures": [only], "activeSignature": 0, "activeParameter": found.active }))
}

fn definition(documents: &Documents, document: &Document, offset: usize) -> Option<Json> {
    let [name, whole] = document.program.definition(offset)?;
    let text = documents.text(document, name.source)?;
    let (uri, name) = (&text.uri, text.span(name));
    Some(match documents.client.takes_links {
        true => json!([{ "targetUri": uri, "targetRange": text.span(whole), "targetSelectionRange": name }]),
        false => json!({ "uri": uri, "range": name }),
    })
}

fn outline(client: Client, Document { text, program }: &Document) -> Json {
    let symbols = program.outline().map(|its| {
        let [whole, name] = [its.statement, its.place].map(|span| text.span(span));
        let kind = match its.kind {
            Kind::Game => 5,
            Kind::Function => 12,
            Kind::Value | Kind::Keyword => 13,
        };
        if client.takes_hierarchy {
            json!({ "name": its.name, "detail": its.heading, "kind": kind, "range": whole, "selectionRange": name })
        } else {
            json!({ "name": its.name, "kind": kind, "location": { "uri": text.uri, "range": whole } })
        }
    });
    symbols.collect()
}
