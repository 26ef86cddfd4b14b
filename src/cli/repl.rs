//! The loop that prompts, reads and runs.

use std::io;
use std::path::PathBuf;
use std::{env, fs, mem};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config, Editor};

use super::editor::Helper;
use super::shell::Shell;
use super::{screen, script};
use crate::base::{Error, Fault, Flow, Result};

const BANNER: &str = concat!("sprague ", env!("CARGO_PKG_VERSION"), ". Try Nim(3, 4, 5), or :help. Ctrl-D leaves.");
const PROMPT: &str = ">>> ";
const CONTINUATION: &str = "... ";
const HISTORY_ENTRIES: usize = 5000;

pub fn run(shell: &mut Shell) -> Result<()> {
    let mut reader = Reader::open().map_err(unreadable)?;
    shell.session.options.interactive = true;
    shell.output.interrupt.never_exit();
    if !shell.output.format.json {
        shell.output.info(BANNER)?;
    }
    for number in 1u64.. {
        shell.output.flush()?;
        let Some(input) = reader.input(shell.session.names())? else { break };
        if let Err(error) = reader.remember(&input) {
            shell.output.note(&format!("the history cannot be saved: {error}"));
        }
        shell.session.restart_clock();
        match script::run(shell, &format!("<input {number}>"), &input, 0) {
            Ok(Flow::Continue) => {}
            Ok(Flow::Stop) => break,
            Err(error) if error.fault == Fault::Closed => return Err(error),
            Err(error) => shell.report(&error),
        }
    }
    Ok(())
}

struct Reader {
    editor: Editor<Helper, FileHistory>,
    history_file: Option<PathBuf>,
}

impl Reader {
    fn open() -> rustyline::Result<Reader> {
        let config = Config::builder()
            .max_history_size(HISTORY_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .behavior(Behavior::PreferTerm)
            .build();
        let mut editor = Editor::with_config(config)?;
        editor.set_helper(Some(Helper::new(screen::has_colour(&io::stdin()))));
        let history_file = history_file();
        if let Some(file) = &history_file {
            // On the first run there is none.
            let _ = editor.load_history(file);
        }
        Ok(Reader { editor, history_file })
    }

    fn helper(&mut self) -> &mut Helper {
        self.editor.helper_mut().expect("the editor is given a helper when it opens")
    }

    /// The next input that is not blank, of as many lines as it takes; none at Ctrl-D.
    fn input(&mut self, names: Vec<String>) -> Result<Option<String>> {
        self.helper().names = names;
        loop {
            let prompt = if self.helper().earlier.is_empty() { PROMPT } else { CONTINUATION };
            let line = self.editor.readline(prompt);
            let earlier = mem::take(&mut self.helper().earlier);
            let text = match line {
                Ok(line) => earlier + &line,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(Some(earlier).filter(|text| !text.is_empty())),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => continue,
                Err(error) => return Err(unreadable(error)),
            };
            if text.trim().is_empty() {
                continue;
            }
            let ends_in_blank_lines = text.rsplit('\n').take(2).all(|line| line.trim().is_empty());
            if ends_in_blank_lines || !script::is_incomplete(&text) {
                return Ok(Some(text));
            }
            self.helper().earlier = text + "\n";
        }
    }

    /// Saves the input before it runs, so that it outlives a killed process. Only the first failure is reported.
    fn remember(&mut self, input: &str) -> rustyline::Result<()> {
        self.editor.add_history_entry(input.trim_end())?;
        let Some(file) = self.history_file.take() else { return Ok(()) };
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        self.editor.append_history(&file)?;
        self.history_file = Some(file);
        Ok(())
    }
}

/// An empty `SPRAGUE_HISTORY` keeps no history.
fn history_file() -> Option<PathBuf> {
    match env::var_os("SPRAGUE_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(dirs::data_local_dir()?.join("sprague").join("history")),
    }
}

fn unreadable(error: ReadlineError) -> Error {
    Error::new(format!("cannot read from the terminal: {error}"))
}
