//! Names the certificates of a program, and asks for them to be written and withdrawn.

use std::path::Path;

use super::proof::Proved;
use super::{Console, Event, Session};
use crate::base::{Result, SourceId, Sources, Span};
use crate::solver::{self, Solver};

/// How the names of a source's certificates start.
fn program(source: SourceId, sources: &Sources) -> String {
    let stem = Path::new(&sources.get(source).name).file_stem().unwrap_or_default().to_string_lossy();
    stem.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).skip_while(|&c| c == '-').collect()
}

/// The certificate of a proved statement, or a note on why it has none.
pub fn event(solver: &mut Solver, proved: &Proved, span: Span, folder: &Path, sources: &Sources) -> Result<Event> {
    let line = sources.get(span.source).place(span.start()).0;
    Ok(match solver::certificate(solver, &proved.grounds, span)? {
        Ok((extension, text)) => {
            Event::Certificate(folder.join(format!("{}-{line}.{extension}", program(span.source, sources))), text)
        }
        Err(why) => Event::Note(format!("this proof has no certificate, as {why}")),
    })
}

impl Session {
    /// This comes before the source is parsed, so that no way of failing leaves an old certificate.
    pub(super) fn withdraw_certificates(
        &self,
        source: SourceId,
        file: Option<&Path>,
        console: &mut dyn Console,
    ) -> Result<()> {
        // Typed texts share their names, so only one that may prove something takes the place of another.
        let takes_place = file.is_some() || self.sources.get(source).text.contains("prove");
        match self.options.certificates.as_ref().filter(|_| takes_place) {
            Some(folder) => console.begin_certificates(folder, &program(source, &self.sources), file),
            None => Ok(()),
        }
    }
}
