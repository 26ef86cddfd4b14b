//! Text that mixes code with colon commands: standard input, or one input of the REPL.

use super::shell::Shell;
use crate::base::{Flow, Result};
use crate::session::Session;
use crate::syntax::tokens::{Token, tokens};

#[derive(Debug, PartialEq, Eq)]
enum Piece<'a> {
    Code(&'a str),
    /// One line, from its colon on.
    Command(&'a str),
}

/// Stops at the first error, or at `:quit`.
pub fn run(shell: &mut Shell, name: &str, text: &str, earlier_lines: usize) -> Result<Flow> {
    for (lines_before, piece) in pieces(text) {
        let lines_before = earlier_lines + lines_before;
        match piece {
            Piece::Code(code) => shell.run_input(name, code, lines_before)?,
            Piece::Command(line) => match shell.command(name, line) {
                Ok(Flow::Continue) => {}
                Err(error) if error.span.is_none() && (text.trim() != line || lines_before > 0) => {
                    return Err(error.note(format!("in the command at {name}:{}", lines_before + 1)));
                }
                ended => return ended,
            },
        }
    }
    Ok(Flow::Continue)
}

/// Whether the text stops in the middle of a statement.
pub fn is_incomplete(text: &str) -> bool {
    matches!(pieces(text).last(), Some((_, Piece::Code(code))) if Session::is_incomplete(code))
}

/// Each piece, with the number of lines before it.
fn pieces(text: &str) -> Vec<(usize, Piece<'_>)> {
    let (mut pieces, mut rest, mut lines) = (vec![], text, 0);
    while !rest.is_empty() {
        let (code, command) = rest.split_at(next_command(rest).unwrap_or(rest.len()));
        if !code.trim().is_empty() {
            pieces.push((lines, Piece::Code(code)));
        }
        lines += code.matches('\n').count();
        let (command, after) = command.split_once('\n').unwrap_or((command, ""));
        if !command.is_empty() {
            pieces.push((lines, Piece::Command(command.trim_end())));
        }
        (rest, lines) = (after, lines + 1);
    }
    pieces
}

/// The first colon that starts a line outside all brackets and strings.
fn next_command(text: &str) -> Option<usize> {
    let (mut depth, mut starts_line) = (0usize, true);
    for (token, range) in tokens(text) {
        match token {
            Token::Sign if starts_line && depth == 0 && &text[range.clone()] == ":" => return Some(range.start),
            Token::Open { .. } => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        starts_line = token == Token::LineEnd || (starts_line && token == Token::Blank);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Piece::{Code, Command};
    use super::*;

    #[test]
    fn commands_split_a_script_and_lines_are_counted() {
        let expected = [(0, Code("1\n\n")), (2, Command(":load a\"(")), (3, Command(":list")), (4, Code("2"))];
        assert_eq!(pieces("1\n\n:load a\"(\n  :list\r\n2"), expected);
    }

    #[test]
    fn a_colon_in_a_string_or_bracket_is_no_command() {
        for text in ["\"a\n:list\"", "f(base\n: 2)", "# :list"] {
            assert_eq!(pieces(text), [(0, Code(text))]);
        }
    }
}
