//! What the web page asks of sprague, in JSON. `web/src/protocol.ts` has the shapes of the messages.

mod editing;
mod files;
mod images;
mod matches;
mod names;
mod replies;
mod results;
mod surfaces;
mod trials;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use files::Folder;
use matches::Matches;
use results::Results;
use serde_json::{Value as Json, json};

#[cfg(target_family = "wasm")]
pub use crate::backend::{Loader, set_loader};
use crate::base::{Error, Limits, Memory, Meter, Progress, Result};
use crate::render::help;
use crate::session::{Options, Session};

/// A page has four times as much address space, but a table may double between two checks.
const MAX_MEMORY: usize = 1 << 30;
/// What errors call the editor's text.
const PROGRAM: &str = "program";

/// The page, as sprague sees it.
pub trait Browser: Send + Sync + 'static {
    /// Takes a result or a report, while a request is being answered.
    fn send(&self, event: &str);
    /// Since any fixed moment.
    fn milliseconds(&self) -> f64;
    /// The bytes in use.
    fn memory(&self) -> usize;
}

struct Gauges(Arc<dyn Browser>);

impl Meter for Gauges {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(self.0.milliseconds() / 1000.0)
    }

    fn memory(&self) -> Memory {
        Memory { resident: self.0.memory(), mapped: 0 }
    }
}

/// The state of one worker.
pub struct Playground {
    browser: Arc<dyn Browser>,
    folder: Arc<Folder>,
    session: Option<Session>,
    matches: Matches,
}

impl Playground {
    /// One without files or definitions.
    pub fn new(browser: impl Browser) -> Playground {
        Playground { browser: Arc::new(browser), folder: Arc::default(), session: None, matches: Matches::default() }
    }

    /// A request that fails has the answer `{"failure": message}`.
    pub fn answer(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(|error| Error::new(error.to_string()));
        request
            .and_then(|request| self.carry_out(&request))
            .unwrap_or_else(|error| json!({ "failure": error.message }))
            .to_string()
    }

    /// Adds a file, or without bytes removes it. The file `-` is standard input.
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        self.folder.set(Path::new(name), bytes);
        if let Some(session) = self.session.as_mut().filter(|_| name == "-") {
            session.forget_standard_input();
        }
    }

    fn limits(&self) -> Limits {
        let browser = self.browser.clone();
        let progress = Arc::new(move |progress: &Progress| {
            browser.send(&json!({ "kind": "progress", "text": progress.in_words() }).to_string());
        });
        let meter = Arc::new(Gauges(self.browser.clone()));
        Limits { max_memory: MAX_MEMORY, meter: Some(meter), progress: Some(progress), ..Limits::default() }
    }

    fn new_session(&self) -> Session {
        let (limits, folder) = (self.limits(), self.folder.clone());
        Session::new(Options { limits, files: Some(folder), keeps_earlier_statements: true, ..Options::default() })
    }

    fn carry_out(&mut self, request: &Json) -> Result<Json> {
        let (kind, text) = (request["kind"].as_str().unwrap_or_default(), request["text"].as_str().unwrap_or_default());
        if let Some(answer) = editing::answer(kind, text, request["at"].as_u64().unwrap_or(0), &self.folder) {
            return Ok(answer);
        }
        if kind == "test" {
            return Ok(trials::transcript(request, self.limits()).into());
        } else if kind == "run" {
            (self.session, self.matches) = Default::default();
        }
        let mut session = self.session.take().unwrap_or_else(|| self.new_session());
        session.restart_clock();
        let answer = match kind {
            "run" => Ok(self.run(&mut session, PROGRAM, text)),
            "enter" => Ok(self.enter(&mut session, text)),
            "play" => self.matches.act(session.solver(), request),
            "reference" => Ok(editing::reference(&session)),
            _ => Err(Error::new(format!("there is no request `{kind}`"))),
        };
        self.session = Some(session);
        answer
    }

    fn run(&mut self, session: &mut Session, name: &str, text: &str) -> Json {
        let mut results = Results::new(&*self.browser, &self.folder, &mut self.matches);
        let error = session.run_text(name, text, &mut results).err();
        session.take_stats();
        error.iter().for_each(|error| results.error(error, session.sources()));
        let problem = error
            .as_ref()
            .and_then(|error| editing::problem_in(text, error, session.sources(), PROGRAM).filter(|_| name == PROGRAM));
        json!({ "status": error.map_or(0, |error| crate::render::status(error.fault)), "problem": problem })
    }

    /// An input at the prompt.
    fn enter(&mut self, session: &mut Session, text: &str) -> Json {
        session.options.interactive = true;
        session.forget_imports();
        let Some(command) = text.trim().strip_prefix(':') else { return self.run(session, "input", text) };
        let info = match command.split_once(' ').map_or((command, ""), |(word, rest)| (word, rest.trim())) {
            ("help" | "h", name) if !name.is_empty() => help::about(name, session),
            ("show", name) if !name.is_empty() => help::source(name, session),
            ("list", _) => Ok(help::list(session)),
            _ => Ok(
                "The commands here are `:help NAME`, `:show NAME` and `:list`. The Reference button lists every name."
                    .to_owned(),
            ),
        };
        let mut results = Results::new(&*self.browser, &self.folder, &mut self.matches);
        let status = info
            .and_then(|info| results.text(&(info + "\n")))
            .inspect_err(|error| results.error(error, session.sources()))
            .map_or(2, |()| 0);
        json!({ "status": status, "problem": null })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Sender, channel};

    use super::*;

    impl Browser for Sender<String> {
        fn send(&self, event: &str) {
            Sender::send(self, event.to_owned()).unwrap();
        }

        fn milliseconds(&self) -> f64 {
            0.0
        }

        fn memory(&self) -> usize {
            0
        }
    }

    #[test]
    fn a_table_follows_the_files_of_the_page() {
        for name in ["k.txt", "-"] {
            let (sender, events) = channel::<String>();
            let mut page = Playground::new(sender);
            let rules = format!("game G(n) {{ subtract 1..read_numbers({name:?})[0][0] }}");
            page.answer(&json!({ "kind": "run", "text": rules }).to_string());
            for most in [2, 4] {
                page.set_file(name, Some(most.to_string().into_bytes()));
                page.answer(&json!({ "kind": "enter", "text": "print grundy(G(11))" }).to_string());
                let event: Json = serde_json::from_str(&events.try_iter().last().unwrap()).unwrap();
                assert_eq!(event["text"], format!("{}\n", 11 % (most + 1)));
            }
        }
    }
}
