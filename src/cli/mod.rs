//! The command line and the REPL: all terminal input and output.

mod arguments;
mod command;
mod editor;
mod help;
mod highlight;
mod interrupt;
mod output;
mod repl;
pub mod saving;
mod screen;
mod script;
mod shell;
mod suite;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use arguments::{Arguments, Engine, Flags, Mode};
use clap::Parser;
use interrupt::Interrupt;
use output::Output;
use screen::Screen;
use shell::Shell;

use crate::base::{Limits, Result};
use crate::render::{self, Format};
use crate::session::{Options, Session};
use crate::value::Style;

/// The most bytes that one result may take, however much memory is allowed.
const MAX_RESULT_BYTES: usize = 128 << 20;

/// Runs the `sprague` command.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let screen = Screen::open();
    let interrupt = Interrupt::install(screen.clone());
    let options = options(&arguments, &screen, &interrupt);
    let output = Output::new(screen, format(&arguments.flags, &options.limits), interrupt, arguments.flags.stats);
    ExitCode::from(match &arguments.mode {
        Some(Mode::Test { paths, .. }) => suite::run(paths, &arguments, options, output),
        Some(Mode::Completions { shell }) => write_all(&arguments::generated(Some(*shell)), output),
        Some(Mode::Man) => write_all(&arguments::generated(None), output),
        None => run(&arguments, options, output),
    })
}

/// Gives the exit status.
fn write_all(text: &str, mut output: Output) -> u8 {
    let Err(error) = output.write(text).and_then(|()| output.flush()) else { return 0 };
    output.report(&error, &Default::default());
    render::status(error.fault)
}

fn options(arguments: &Arguments, screen: &Screen, interrupt: &Interrupt) -> Options {
    let flags = &arguments.flags;
    let defaults = Limits::default();
    Options {
        plain: flags.engine == Engine::Plain,
        threads: flags.threads,
        limits: Limits {
            timeout: flags.timeout,
            max_memory: flags.max_memory.unwrap_or(defaults.max_memory),
            interrupt: interrupt.flag(),
            progress: if flags.json { None } else { screen.progress_hook() },
        },
        settings: arguments.settings(),
        ..Options::default()
    }
}

fn format(flags: &Flags, limits: &Limits) -> Format {
    Format {
        style: if flags.ascii { Style::Ascii } else { Style::Unicode },
        json: flags.json,
        colour: screen::has_colour(&io::stderr()),
        // A text is copied a few times on its way out.
        most: (limits.max_memory / 4).min(MAX_RESULT_BYTES),
        colours_results: screen::has_colour(&io::stdout()),
        window: screen::window(),
    }
}

/// Runs the files, each `-e`, and then standard input if it is wanted. Gives the exit status.
fn run(arguments: &Arguments, options: Options, output: Output) -> u8 {
    let reads_input = arguments.interactive || (arguments.files.is_empty() && arguments.code.is_empty());
    let prompts = reads_input && io::stdin().is_terminal();
    let mut shell = Shell::new(Session::new(options), output, arguments.files.clone());

    let mut result = run_arguments(&mut shell, arguments, reads_input);
    if reads_input && !prompts {
        result = result.and_then(|()| script::run_standard_input(&mut shell));
    }
    result = result.and_then(|()| shell.session.check_settings());
    if prompts {
        // The REPL opens even after an error, so that the file can be mended and reloaded.
        if let Err(error) = &result {
            shell.report(error);
        }
        result = repl::run(&mut shell);
    }
    match result.and_then(|()| shell.output.flush()) {
        Ok(()) => 0,
        Err(error) => {
            shell.report(&error);
            render::status(error.fault)
        }
    }
}

fn run_arguments(shell: &mut Shell, Arguments { files, code, .. }: &Arguments, reads_input: bool) -> Result<()> {
    let is_last = |place: usize| !reads_input && place + 1 == files.len() + code.len();
    for (index, file) in files.iter().enumerate() {
        shell.session.options.is_last_text = is_last(index);
        shell.run_file(file)?;
    }
    for (index, text) in code.iter().enumerate() {
        let name = if code.len() == 1 { "-e".to_owned() } else { format!("-e #{}", index + 1) };
        shell.session.options.is_last_text = is_last(files.len() + index);
        shell.run_code(&name, text)?;
    }
    Ok(())
}
