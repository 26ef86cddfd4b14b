//! The command line and the REPL: all terminal input and output.

mod arguments;
mod command;
mod editor;
mod help;
mod highlight;
mod interrupt;
mod output;
mod pipe;
mod repl;
mod screen;
mod script;
mod shell;
mod suite;
mod watchdog;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::Arc;

use arguments::{Arguments, Engine, Flags, Mode};
use clap::Parser;
use interrupt::{Interrupt, InterruptibleFiles};
use output::Output;
use screen::Screen;
use shell::Shell;
use watchdog::Watchdog;

use crate::base::{Fault, Limits, Result};
use crate::render::{self, Format};
use crate::session::{Options, Session};
use crate::value::Style;
use crate::{backend, lsp, system};

/// The most bytes that one result may take, however much memory is allowed.
const MAX_RESULT_BYTES: usize = 128 << 20;

/// Runs the `sprague` command, whose name is the first of the arguments. Gives its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Arguments::parse_from(arguments);
    if let Some(Mode::Lsp { .. }) = arguments.mode {
        return u8::from(!lsp::serve().unwrap_or(false));
    }
    let mut options = options(&arguments);
    let (screen, interrupt) = (Screen::open(), Interrupt::install(&options.limits.interrupt));
    // Only the first of several tests could have it, and a folder of tests should never wait.
    let has_standard_input =
        !matches!(&arguments.mode, Some(Mode::Test { paths, .. }) if paths.len() > 1 || paths[0].is_dir());
    options.files = Some(Arc::new(InterruptibleFiles { interrupt: interrupt.clone(), has_standard_input }));
    options.limits.progress = screen.progress_hook().filter(|_| !arguments.flags.json);
    let format = format(&arguments.flags, &options.limits);
    let notes = screen.clone();
    options.limits.advice = Some(Arc::new(move |text| notes.message(&format.note(text))));
    let watchdog = Watchdog::start(&screen, format, &options.limits);
    let mut output = Output::new(screen, format, interrupt, watchdog, arguments.flags.stats);
    let status = match &arguments.mode {
        Some(Mode::Test { paths, .. }) => suite::run(paths, &arguments, options, &mut output),
        Some(Mode::Completions { shell }) => write_all(&arguments::generated(Some(*shell)), &mut output),
        Some(Mode::Man) => write_all(&arguments::generated(None), &mut output),
        Some(Mode::Lsp { .. }) | None => run(&arguments, options, output),
    };
    if status == render::status(Fault::Interrupted) {
        interrupt::die();
    }
    status
}

/// Gives the exit status.
fn write_all(text: &str, output: &mut Output) -> u8 {
    let Err(error) = output.write(text).and_then(|()| output.flush()) else { return 0 };
    output.report(&error, &Default::default());
    render::status(error.fault)
}

fn options(arguments: &Arguments) -> Options {
    let flags = &arguments.flags;
    let (allowed, is_eager) = (system::options(flags.max_memory, flags.threads), flags.engine == Engine::Eager);
    // An eager run must reach the threads' code on one core too.
    let threads = if is_eager { flags.threads.unwrap_or(2) } else { allowed.limits.threads };
    Options {
        plain: flags.engine == Engine::Plain,
        limits: Limits { timeout: flags.timeout, max_steps: flags.max_steps, threads, is_eager, ..allowed.limits },
        backend: backend::Settings {
            skipped_passes: flags.skipped_passes(),
            evaluates: flags.evaluate_code,
            lists_code: flags.show_code,
            is_eager,
        },
        counts_steps: flags.count_steps,
        settings: arguments.settings(),
        certificates: flags.certificates.clone(),
        ..allowed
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
    // Freeing the tables one entry at a time could take many seconds, and the process is about to end.
    let mut shell = ManuallyDrop::new(Shell::new(Session::new(options), output, arguments.files.clone()));
    if !prompts {
        shell.output.watchdog.arm();
    }
    let mut result = run_arguments(&mut shell, arguments, reads_input);
    if reads_input && !prompts {
        result = result.and_then(|()| pipe::run(&mut shell));
    }
    shell.output.watchdog.disarm();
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
