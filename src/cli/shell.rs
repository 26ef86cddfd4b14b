//! A session with its output, and the colon commands that act on them.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, mem};

use super::command::{self, Command};
use super::help;
use super::output::Output;
use crate::base::{Error, Flow, Map, Result, words};
use crate::render;
use crate::session::Session;
use crate::system::saving;

pub struct Shell {
    pub session: Session,
    pub output: Output,
    /// What `:reload` runs, in order.
    files: Vec<PathBuf>,
    /// What `:save` has last written to each file.
    saved: Map<PathBuf, String>,
    timing: bool,
}

impl Shell {
    pub fn new(session: Session, output: Output, files: Vec<PathBuf>) -> Shell {
        Shell { session, output, files, saved: Map::default(), timing: false }
    }

    pub fn report(&mut self, error: &Error) {
        self.output.report(error, self.session.sources());
    }

    pub fn run_file(&mut self, file: &Path) -> Result<()> {
        let result = self.session.run_file(file, &mut self.output);
        self.output.account_for(&mut self.session);
        result
    }

    pub fn run_code(&mut self, name: &str, code: &str) -> Result<()> {
        self.run_part(name, code, 0)
    }

    fn run_part(&mut self, name: &str, code: &str, lines_before: usize) -> Result<()> {
        let result = self.session.run_part(name, code, lines_before, &mut self.output);
        self.output.account_for(&mut self.session);
        result
    }

    /// Like [`Shell::run_code`], and timed if `:time` is on.
    pub fn run_input(&mut self, name: &str, code: &str, lines_before: usize) -> Result<()> {
        self.timed(self.timing, |shell| shell.run_part(name, code, lines_before))
    }

    /// Runs a line that starts with a colon. `name` is what errors call the input.
    pub fn command(&mut self, name: &str, line: &str) -> Result<Flow> {
        match command::parse(line)? {
            (Command::Help, "") => self.output.info(&help::overview(&self.session))?,
            (Command::Help, name) => self.output.info(&help::about(name, &self.session)?)?,
            (Command::Load, file) => self.timed(self.timing, |shell| shell.load(path(file)))?,
            (Command::Reload, _) => self.timed(self.timing, Shell::reload)?,
            (Command::Show, name) => self.output.info(&render::help::source(name, &self.session)?)?,
            (Command::List, _) => self.output.info(&render::help::list(&self.session))?,
            (Command::Time, "") => {
                self.timing = !self.timing;
                self.output.info(if self.timing { "timing is on" } else { "timing is off" })?;
            }
            (Command::Time, code) => self.timed(true, |shell| shell.run_code(name, code))?,
            (Command::Save, file) => self.save(file, false)?,
            (Command::SaveOver, file) => self.save(file, true)?,
            (Command::Quit, _) => return Ok(Flow::Stop),
        }
        Ok(Flow::Continue)
    }

    fn timed(&mut self, wanted: bool, work: impl FnOnce(&mut Shell) -> Result<()>) -> Result<()> {
        let (started, shows_stats) = (Instant::now(), self.output.shows_stats);
        self.output.shows_stats |= wanted;
        let result = work(self);
        self.output.shows_stats = shows_stats;
        result?;
        if wanted { self.output.info(&format!("time: {:.3} s", started.elapsed().as_secs_f64())) } else { Ok(()) }
    }

    fn load(&mut self, file: PathBuf) -> Result<()> {
        // Even a file with an error is kept, so that it can be mended and reloaded.
        if file.is_file() {
            self.files.retain(|known| *known != file);
            self.files.push(file.clone());
        }
        self.session.forget_imports();
        self.run_file(&file)?;
        self.output.info(&format!("loaded {}", file.display()))
    }

    fn reload(&mut self) -> Result<()> {
        // A file that has gone must not block every later reload.
        let (kept, gone): (Vec<_>, Vec<_>) = mem::take(&mut self.files).into_iter().partition(|file| file.exists());
        self.files = kept;
        for file in gone {
            self.output.note(&format!("{} does not exist, and is no longer reloaded", file.display()));
        }
        if self.files.is_empty() {
            return Err(Error::new("there is no file to reload").hint("run one first, with `:load FILE`"));
        }
        self.session.forget_imports();
        self.files.clone().iter().try_for_each(|file| self.run_file(file))?;
        self.output.info(&format!("reloaded {}", words::list(self.files.iter().map(|file| file.display()), "and")))
    }

    fn save(&mut self, typed: &str, may_replace: bool) -> Result<()> {
        let file = path(typed);
        let snapshot = self.session.snapshot(&file, Path::is_file)?;
        if snapshot.text.is_empty() {
            return Err(Error::new("there are no definitions to save"));
        } else if !may_replace && self.would_lose_text(&file, &snapshot.text) {
            return Err(Error::new(format!("{} exists, and its text would be lost", file.display()))
                .hint(format!("choose another name, or replace it with `:save! {typed}`")));
        }
        saving::write(&file, snapshot.text.as_bytes())?;
        snapshot.notes.iter().for_each(|note| self.output.note(note));
        self.saved.extend(file.canonicalize().ok().map(|file| (file, snapshot.text)));
        self.output.info(&format!("saved {}", file.display()))
    }

    /// Nothing is lost with a file that is empty, has the new text, or is as the last `:save` left it.
    fn would_lose_text(&self, file: &Path, new: &str) -> bool {
        let Some(old) = file.metadata().ok().filter(fs::Metadata::is_file) else { return false };
        let last = file.canonicalize().ok().and_then(|file| self.saved.get(&file)).map_or("", String::as_str);
        let holds =
            |text: &str| old.len() == text.len() as u64 && fs::read(file).is_ok_and(|old| old == text.as_bytes());
        !["", new, last].into_iter().any(holds)
    }
}

/// A path as it is typed or completed: in quotes or with escaped spaces, and with `~` for the home folder.
fn path(typed: &str) -> PathBuf {
    let text = match typed.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.trim_end_matches(['"', '\'']).to_owned(),
        None if cfg!(windows) => typed.to_owned(),
        None => rustyline::completion::unescape(typed, Some('\\')).into_owned(),
    };
    match text.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(text),
    }
}
