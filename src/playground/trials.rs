//! Runs a program as `sprague test --json --stats` does, so that the differential test can check this build.

use std::time::Duration;

use serde_json::Value as Json;

use super::PROGRAM;
use crate::backend::Settings;
use crate::base::{Limits, Result, Sources};
use crate::passes::PASSES;
use crate::render::Format;
use crate::session::{Console, Event, Options, Session};

const FORMAT: Format = Format { json: true, ..Format::PLAIN };

/// What the command would write.
struct Transcript(String);

impl Console for Transcript {
    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()> {
        self.0 += &match event {
            Event::Value(value) => FORMAT.value(&value)?,
            Event::Summary(summary, _) => FORMAT.summary(&summary)?,
            Event::Print(items) => FORMAT.print(&items)?,
            Event::Proved(line) => FORMAT.proved(&line),
            Event::Failed(error) => FORMAT.error(&error, sources),
            Event::Note(_) | Event::Passed | Event::Save(..) | Event::Certificate(..) => return Ok(()),
        };
        Ok(())
    }
}

/// The request has the `text`, the `engine`, the `seconds` that it may take and whether it `skipsPasses`.
pub fn transcript(request: &Json, limits: Limits) -> String {
    let timeout = request["seconds"].as_u64().map(Duration::from_secs);
    let limits = Limits { timeout, is_eager: request["engine"] == "eager", progress: None, ..limits };
    let plain = request["engine"] == "plain";
    let skipped_passes = PASSES.iter().map(|pass| pass.name).filter(|_| request["skipsPasses"] == true).collect();
    let backend = Settings { skipped_passes, is_eager: limits.is_eager, ..Settings::default() };
    let mut session = Session::new(Options { plain, limits, backend, keep_going: true, ..Options::default() });
    let mut transcript = Transcript(String::new());
    let error = session.run_text(PROGRAM, request["text"].as_str().unwrap_or_default(), &mut transcript).err();
    transcript.0.extend(session.take_stats().iter().map(|line| FORMAT.stats(line)));
    transcript.0.extend(error.map(|error| FORMAT.error(&error, session.sources())));
    transcript.0
}
