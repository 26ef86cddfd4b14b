//! A program on standard input. From a pipe, each statement runs as soon as it is whole.

use std::io::{self, BufRead, Read};

use super::script;
use super::shell::Shell;
use crate::base::files::{self, STANDARD_INPUT};
use crate::base::{Error, Flow, Result};
use crate::syntax::tokens::{Token, tokens};
use crate::syntax::{self, CONTINUING, MAX_SOURCE_BYTES};

pub fn run(shell: &mut Shell) -> Result<()> {
    shell.session.take_standard_input();
    shell.output.has_replies = false;
    // A file is read whole, so that a syntax error in it comes before any work.
    let is_file = std::fs::metadata("/dev/stdin").is_ok_and(|input| input.is_file());
    let (mut bytes, mut text, mut lines_before) = (vec![], String::new(), 0);
    loop {
        let has_ended = shell.output.wait(|| read(&mut bytes, is_file))?;
        shell.session.restart_clock();
        let end = if has_ended { bytes.len() } else { memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1) };
        text += &decoded(&Vec::from_iter(bytes.drain(..end)), &text, lines_before)?;
        if text.len() + bytes.len() > MAX_SOURCE_BYTES {
            return Err(files::too_large(STANDARD_INPUT, MAX_SOURCE_BYTES));
        }
        let (mut ends, mut start) = (if is_file { vec![] } else { whole_statements(&text) }, 0);
        ends.extend(has_ended.then_some(text.len()));
        for end in ends {
            if script::run(shell, STANDARD_INPUT, &text[start..end], lines_before)? == Flow::Stop {
                return Ok(());
            }
            (lines_before, start) = (lines_before + text[start..end].matches('\n').count(), end);
        }
        if has_ended {
            return Ok(());
        }
        text.drain(..start);
    }
}

/// Adds what has come, or else all of the input. Gives whether that was the last of it.
fn read(bytes: &mut Vec<u8>, all: bool) -> Result<bool> {
    let (mut input, before) = (io::stdin().lock(), bytes.len());
    let mut read = || {
        bytes.extend(input.fill_buf()?);
        input.consume(bytes.len() - before);
        // UTF-16 cannot be cut at a byte for a line end.
        if all || matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return input.by_ref().take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(bytes).map(|_| true);
        }
        Ok(bytes.len() == before)
    };
    read().map_err(|error: io::Error| Error::new(format!("cannot read standard input: {error}")))
}

/// Whole lines as text. They follow `pending`, which follows so many lines.
fn decoded(bytes: &[u8], pending: &str, lines_before: usize) -> Result<String> {
    let decode =
        |bytes: &[u8]| files::decode(STANDARD_INPUT.to_owned(), bytes, MAX_SOURCE_BYTES).and_then(syntax::checked);
    // The error is sought again behind what came before, so that it has the right line.
    let again = |error| match lines_before + pending.len() {
        0 => error,
        _ => decode(&["\n".repeat(lines_before).as_bytes(), pending.as_bytes(), bytes].concat()).err().unwrap_or(error),
    };
    decode(bytes).map(|file| file.text).map_err(again)
}

/// The end of each statement or command that the rest of the text shows to be whole.
fn whole_statements(text: &str) -> Vec<usize> {
    let (mut ends, mut depth, mut line_start) = (vec![], 0usize, Some(0));
    // After the last line of code: where it ended, and whether it was a command or has a blank line after it.
    let (mut code_end, mut is_closed, mut is_command, mut has_code) = (None, false, false, false);
    let mut close = |end: usize| {
        if !script::is_incomplete(&text[ends.last().copied().unwrap_or(0)..end]) {
            ends.push(end);
        }
    };
    for (token, range) in tokens(text) {
        match token {
            Token::Blank => continue,
            Token::LineEnd if depth == 0 || is_command => {
                is_closed |= is_command || (!has_code && line_start.is_some());
                code_end = if has_code { Some(range.end) } else { code_end };
                (line_start, depth, is_command, has_code) = (Some(range.end), 0, false, false);
                continue;
            }
            Token::Comment => {
                line_start = None;
                continue;
            }
            Token::Open { .. } => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        if line_start.take().is_some() {
            code_end.take().filter(|_| !CONTINUING.contains(&&text[range.clone()])).into_iter().for_each(&mut close);
            (is_closed, is_command, has_code) = (false, &text[range] == ":", true);
        }
    }
    code_end.filter(|_| is_closed).into_iter().for_each(close);
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(text: &str) -> Vec<&str> {
        let ends = whole_statements(text);
        [0].iter().chain(&ends).zip(&ends).map(|(&start, &end)| &text[start..end]).collect()
    }

    #[test]
    fn a_statement_is_whole_at_a_blank_line_or_when_another_starts() {
        assert_eq!(whole("print 1\n"), [""; 0]);
        assert_eq!(whole("print 1\n\n"), ["print 1\n"]);
        assert_eq!(whole("print n\n  for n < 3\n# Next.\ndef f(x) = (\n"), ["print n\n  for n < 3\n"]);
        assert_eq!(whole("1\n:list\n"), ["1\n", ":list\n"]);
        assert_eq!(whole("print n\n# Why.\n"), [""; 0]);
    }

    #[test]
    fn a_blank_line_ends_nothing_that_is_open() {
        for text in ["game G(n) {\n\n reduce n\n\n", "let x =\n\n", "print \"a\n\nb\n\n", "1 +\n2\n"] {
            assert_eq!(whole(text), [""; 0], "{text}");
        }
    }
}
