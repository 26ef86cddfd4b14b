//! The colon commands: their names, their arguments and what they are for.

use crate::base::{Error, Result, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Load,
    Reload,
    Show,
    List,
    Time,
    Save,
    /// `:save!`.
    SaveOver,
    Quit,
}

pub struct Usage {
    pub command: Command,
    pub name: &'static str,
    /// In square brackets if it may be left out.
    pub argument: &'static str,
    pub help: &'static str,
}

const fn usage(command: Command, name: &'static str, argument: &'static str, help: &'static str) -> Usage {
    Usage { command, name, argument, help }
}

pub static COMMANDS: [Usage; 9] = [
    usage(Command::Help, ":help", "[NAME]", "this overview, or what a name or keyword means"),
    usage(Command::Load, ":load", "FILE", "run a file"),
    usage(Command::Reload, ":reload", "", "run the loaded files and their imports again"),
    usage(Command::Show, ":show", "NAME", "the source of a definition, the prelude's too"),
    usage(Command::List, ":list", "", "your definitions"),
    usage(Command::Time, ":time", "[CODE]", "time this code and name its engines; alone, switch that on or off"),
    usage(Command::Save, ":save", "FILE", "write the definitions so far to a new file"),
    usage(Command::SaveOver, ":save!", "FILE", "write them to a file, and replace its text"),
    usage(Command::Quit, ":quit", "", "leave; so does Ctrl-D"),
];

impl Usage {
    /// The command with this name, or the only one that starts with it. A final `!` cannot be left out.
    pub fn named(name: &str) -> Result<&'static Usage> {
        let names = || COMMANDS.iter().map(|usage| usage.name);
        let fits = |usage: &&Usage| {
            usage.name.starts_with(name.trim_end_matches('!')) && usage.name.ends_with('!') == name.ends_with('!')
        };
        match COMMANDS.iter().filter(fits).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => {
                let hint = words::did_you_mean(name, names())
                    .unwrap_or_else(|| format!("the commands are {}", words::list(names(), "and")));
                Err(Error::new(format!("there is no command `{}`", words::clip(name, 40))).hint(hint))
            }
        }
    }

    /// `:load FILE`.
    pub fn form(&self) -> String {
        format!("{} {}", self.name, self.argument).trim_end().to_owned()
    }

    pub fn takes_file(&self) -> bool {
        self.argument == "FILE"
    }
}

/// A line's command and its argument, which may be empty.
pub fn parse(line: &str) -> Result<(Command, &str)> {
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (usage, argument) = (Usage::named(name)?, argument.trim());
    let complaint = match (usage.argument, argument) {
        ("", "") => None,
        ("", _) => Some("takes nothing after it".to_owned()),
        (wanted, "") if !wanted.starts_with('[') => Some(format!("needs a {}", wanted.to_lowercase())),
        _ => None,
    };
    match complaint {
        Some(complaint) => {
            Err(Error::new(format!("`{}` {complaint}", usage.name)).hint(format!("write `{}`", usage.form())))
        }
        None => Ok((usage.command, argument)),
    }
}
