//! Takes a session's events to the page. Each result has the text that the command would write.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::Browser;
use super::files::Folder;
use super::images::image;
use super::matches::Matches;
use crate::base::{Error, Result, Sources, words};
use crate::render::table::Grid;
use crate::render::{Format, export};
use crate::session::{Console, Event};
use crate::value::{Detail, Record, Value};

/// A page that held more would no longer respond.
const MOST_TEXT: usize = 2 << 20;
const MOST_RESULTS: usize = 300;
const MOST_BYTES: usize = 200 << 20;
const MOST_CELLS: usize = 20_000;
const FORMAT: Format = Format { most: MOST_TEXT, ..Format::PLAIN };

pub struct Results<'a> {
    browser: &'a dyn Browser,
    folder: &'a Folder,
    matches: &'a mut Matches,
    text_bytes: usize,
    /// Of the results that are no plain text.
    count: usize,
    bytes: usize,
}

impl<'a> Results<'a> {
    pub fn new(browser: &'a dyn Browser, folder: &'a Folder, matches: &'a mut Matches) -> Results<'a> {
        Results { browser, folder, matches, text_bytes: 0, count: 0, bytes: 0 }
    }

    pub fn error(&self, error: &Error, sources: &Sources) {
        // The page has no flags.
        let hint = error
            .hint
            .as_ref()
            .filter(|hint| hint.contains("--max-memory"))
            .map(|_| "ask a smaller question, or install the command");
        let text = FORMAT.error(&error.clone().maybe_hint(hint), sources);
        self.browser.send(&json!({ "kind": "error", "text": text }).to_string());
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        self.send("text", text, json!({}))
    }

    fn send(&mut self, kind: &str, text: &str, mut event: Json) -> Result<()> {
        (event["kind"], event["text"]) = (kind.into(), text.into());
        let event = event.to_string();
        (self.text_bytes, self.count, self.bytes) =
            (self.text_bytes + text.len(), self.count + usize::from(kind != "text"), self.bytes + event.len());
        if self.text_bytes > MOST_TEXT || self.count > MOST_RESULTS || self.bytes > MOST_BYTES {
            let limit = format!("{} of text, and {MOST_RESULTS} tables, pictures and files", words::bytes(MOST_TEXT));
            return Err(Error::too_large(format!("the output is too long for this page: the limit is {limit}"))
                .hint("print less, or `save` a list as a file"));
        }
        self.browser.send(&event);
        Ok(())
    }

    fn value(&mut self, value: &Value, text: &str) -> Result<()> {
        match value {
            Value::Table(table)
                if (1..=MOST_CELLS).contains(&table.size()) && table.axes.iter().any(|axis| axis.ranges) =>
            {
                self.send(
                    "table",
                    text,
                    json!({ "grids": Json::from_iter(FORMAT.grids(table)?.into_iter().map(grid)) }),
                )
            }
            // What is too large to draw is shown as text.
            _ if export::is_picture(value)
                && let Some(picture) = picture(value) =>
            {
                self.send("picture", text, picture)
            }
            _ => self.text(text),
        }
    }
}

fn grid(Grid { caption, header, rows }: Grid) -> Json {
    let row = |(label, cells): (String, Vec<crate::render::table::Cell>)| json!({ "label": label, "cells": Json::from_iter(cells.into_iter().map(|cell| json!([cell.text, cell.is_p_position]))) });
    json!({ "caption": caption, "header": header, "rows": Json::from_iter(rows.into_iter().map(row)) })
}

fn picture(value: &Value) -> Option<Json> {
    let image = export::picture(value, FORMAT.style).and_then(|picture| image(&picture)).ok()?;
    // The text of a plot, a graph or a board only draws it again.
    let is_drawn = matches!(value, Value::Grid(_))
        || matches!(value, Value::Record(its) if its.is_drawn() || matches!(its.detail, Detail::Graph(_)));
    Some(json!({ "image": image, "showsText": !is_drawn }))
}

impl Console for Results<'_> {
    fn hosts_play(&self) -> bool {
        true
    }

    fn draws_positions(&self) -> bool {
        true
    }

    /// It is sent at once, as the worker may be stopped before the run ends.
    fn note_definition(&mut self, text: &dyn Fn() -> String) {
        self.browser.send(&json!({ "kind": "definition", "text": text() }).to_string());
    }

    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()> {
        match event {
            Event::Value(Value::Record(ref record)) if let Detail::Play(game) = &record.detail => {
                let event = self.matches.offer(game);
                self.send("play", "", event)
            }
            Event::Value(Value::Table(ref table))
                if table.size() > MOST_CELLS
                    && let Some(picture) = picture(&Value::Table(table.clone())) =>
            {
                self.send("picture", "This table is too large to list.\n", picture)
            }
            Event::Value(value) => self.value(&value, &FORMAT.value(&value)?),
            Event::Summary(summary, look) => {
                let (text, look) = (FORMAT.summary(&summary)?, look.map(|look| Record::picture(look, String::new())));
                match picture(&look.unwrap_or(summary.game.into())) {
                    Some(picture) => {
                        self.send("picture", &text, json!({ "image": picture["image"], "showsText": true }))
                    }
                    None => self.text(&text),
                }
            }
            Event::Print(ref items)
                if let [only @ Value::Record(record)] = &items[..]
                    && record.is_drawn() =>
            {
                self.value(only, &FORMAT.print(items)?)
            }
            Event::Print(items) => self.text(&FORMAT.print(&items)?),
            Event::Proved(line) => self.text(&FORMAT.proved(&line)),
            Event::Save(path, value) => {
                let (name, bytes) = (path.display().to_string(), export::bytes(&path, &value, FORMAT.style)?);
                let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
                let scale =
                    is_png.then(|| export::picture(&value, FORMAT.style)).transpose()?.map(|picture| picture.scale());
                let file = json!({ "name": name, "base64": BASE64_STANDARD.encode(&bytes), "scale": scale });
                self.send("download", &FORMAT.saved(&name), file)?;
                self.folder.set(&path, Some(bytes));
                Ok(())
            }
            Event::Note(note) => self.send("note", &FORMAT.note(&note), json!({})),
            Event::Failed(error) => {
                self.error(&error, sources);
                Ok(())
            }
            Event::Passed | Event::Certificate(..) => Ok(()),
        }
    }
}
