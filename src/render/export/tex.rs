//! A sheet as a LaTeX `tabular` that needs no package.

use super::sheet::{self, Sheet};
use crate::base::words;
use crate::value::{Style, Value};

pub fn write(sheet: &Sheet) -> String {
    let (keys, others) = ("r".repeat(sheet.keys), "r".repeat(sheet.header.len() - sheet.keys));
    let bar = if keys.is_empty() || others.is_empty() { "" } else { "|" };
    let line = |cells: Vec<String>| words::join(cells, " & ") + " \\\\\n";
    let rows: String = sheet.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    let header = line(sheet.header.iter().map(heading).collect());
    format!("\\begin{{tabular}}{{{keys}{bar}{others}}}\n{header}\\hline\n{rows}\\end{{tabular}}\n")
}

/// A name of one letter is a variable.
fn heading(value: &Value) -> String {
    let text = sheet::text(value, Style::Unicode);
    let is_variable = |name: &str| name.len() == 1 && name.starts_with(|c: char| c.is_ascii_alphabetic());
    if text.split(" \\ ").all(is_variable) { format!("${}$", text.replace('\\', r"\backslash")) } else { cell(value) }
}

fn cell(value: &Value) -> String {
    let text = sheet::text(value, Style::Unicode);
    match value {
        Value::None => text,
        Value::Outcome(_) => format!(r"$\mathcal{{{text}}}$"),
        // The braces keep a `*` or `[` from being read as part of the `\\` before it.
        _ if value.letters().is_some() || text.contains('"') => format!("{{{}}}", prose(&text)),
        _ => format!("${}$", math(&text)),
    }
}

fn math(mut text: &str) -> String {
    let run = |text: &str, is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let digits = |text: &str| run(text, |c| c.is_ascii_digit());
    let mut tex = String::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = digits(text);
            let (number, rest) = text.split_at(length);
            match rest.strip_prefix('/').map(|rest| &rest[..digits(rest)]).filter(|below| !below.is_empty()) {
                Some(below) => {
                    tex += &format!(r"\frac{{{number}}}{{{below}}}");
                    length += 1 + below.len();
                }
                None => tex += number,
            }
        } else if first.is_alphabetic() {
            length = run(text, |c| c.is_alphanumeric() || c == '_');
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        } else if let Some(symbol) = symbol(first) {
            tex += symbol;
        } else if "()[],.+-=/ ".contains(first) {
            tex.push(first);
        } else {
            tex += &format!(r"\mbox{{{}}}", prose(&text[..length]));
        }
        text = &text[length..];
    }
    tex
}

fn prose(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' => format!("\\{letter}"),
        '~' | '^' | '"' => format!(r"\texttt{{\char{}}}", u32::from(letter)),
        '-' | '`' => format!("{letter}{{}}"),
        _ if let Some(symbol) = symbol(letter) => format!("${symbol}$"),
        _ if letter.is_control() => " ".to_owned(),
        _ if letter.is_ascii() || (('À'..='ÿ').contains(&letter) && !"ÐÞðþ".contains(letter)) => {
            letter.to_string()
        }
        // LaTeX stops at a letter that its fonts lack.
        _ => format!("[U+{:04X}]", u32::from(letter)),
    };
    text.chars().map(escape).collect()
}

/// In braces, an arrow or a star is spaced as a value and not as an operator.
fn symbol(letter: char) -> Option<&'static str> {
    Some(match letter {
        '↑' => r"{\uparrow}",
        '↓' => r"{\downarrow}",
        '⇑' => r"{\Uparrow}",
        '⇓' => r"{\Downarrow}",
        '±' => r"{\pm}",
        '∞' => r"{\infty}",
        '·' => r"{\cdot}",
        '*' => r"{\ast}",
        '{' => r"\{",
        '}' => r"\}",
        '|' => r"\mid ",
        '\\' => r"\backslash ",
        '<' => "<",
        '>' => ">",
        _ => return None,
    })
}
