//! What statements show.

use super::FORMAT;
use super::value::{Object, Owner};
use crate::base::{Result, Sources};
use crate::render::export;
use crate::session::{Console, Event};
use crate::solver::Summary;
use crate::system::saving;
use crate::value::{Record, Value};

/// One result of a statement.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What the command would write.
    pub text: String,
    /// Whether it is a note, which the command writes to standard error.
    pub is_note: bool,
    /// The table, plot or position that the text shows, for a caller that can draw it.
    pub object: Option<Object>,
}

/// Takes a session's events to the caller.
pub(super) struct Relay<'a> {
    pub owner: Owner,
    pub take: &'a mut dyn FnMut(Output),
    pub draws_positions: bool,
    pub summary: Option<Summary>,
}

impl Console for Relay<'_> {
    fn draws_positions(&self) -> bool {
        self.draws_positions
    }

    fn emit(&mut self, event: Event, _: &Sources) -> Result<()> {
        let is_note = matches!(event, Event::Note(_));
        let (text, shown) = match event {
            Event::Value(value) => (FORMAT.value(&value)?, Some(value)),
            Event::Summary(summary, picture) => {
                let picture = picture.map(|picture| Record::picture(picture, String::new()));
                let shown = picture.unwrap_or_else(|| summary.game.clone().into());
                (FORMAT.summary(self.summary.insert(summary))?, Some(shown))
            }
            Event::Print(items) => {
                let is_plot = matches!(&items[..], [Value::Record(record)] if record.is_drawn());
                (FORMAT.print(&items)?, items.into_iter().next().filter(|_| is_plot))
            }
            Event::Proved(line) => (FORMAT.proved(&line), None),
            Event::Save(path, value) => (saving::save(&path, &value, &FORMAT)?, None),
            Event::Note(note) => (FORMAT.note(&note), None),
            Event::Passed | Event::Certificate(..) | Event::Failed(_) => return Ok(()),
        };
        let shown = shown.filter(|value| export::is_picture(value) || matches!(value, Value::Table(_)));
        (self.take)(Output { text, is_note, object: shown.map(|value| Object::new(value, &self.owner)) });
        Ok(())
    }
}
