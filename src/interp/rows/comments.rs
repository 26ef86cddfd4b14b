//! Tells a comment from a spreadsheet's error cell, as both start with `#`.

use super::lines::has_word;
use super::number;

fn ends_cell(c: char) -> bool {
    c.is_whitespace() || ",;\"".contains(c)
}

/// A column that is too narrow shows `#####`.
fn is_overflow(cell: &str) -> bool {
    cell.len() > 1 && cell.bytes().all(|byte| byte == b'#')
}

/// Whether it has the signs of `#N/A`, `#REF!` or `#NAME?`.
fn is_marked(cell: &str) -> bool {
    cell.ends_with(['!', '?']) || cell.contains('/')
}

/// Every language has its own names for them, but they are in capitals where it has any: `#NV`, `#ЗНАЧ!`, `#¡DIV/0!`.
pub fn is_error_cell(cell: &str) -> bool {
    let is_name = |name: &str| {
        has_word(name)
            && !name.replace("/0", "").contains(|c: char| c.is_lowercase() || c.is_numeric() || "#:".contains(c))
            && (is_marked(name) || name.contains(char::is_uppercase))
    };
    is_overflow(cell) || cell.strip_prefix('#').is_some_and(is_name)
}

pub fn without_comment(line: &str) -> &str {
    let Some(start) = line.find('#') else { return line };
    let (before, comment) = line.split_at(start);
    let (cell, rest) = comment.split_at(comment.find(ends_cell).unwrap_or(comment.len()));
    let is_data = |word: &str| word.is_empty() || word.starts_with('#') || number::parse(word).is_some();
    let is_prose = || !rest.split(ends_cell).all(is_data);
    let follows_separator = before.ends_with([',', ';']);
    let is_cell = match cell {
        "#" => follows_separator && rest.chars().next().is_none_or(|next| next != ' '),
        _ if is_overflow(cell) && line.trim() == cell => false,
        _ if follows_separator && has_word(cell) && !rest.starts_with(' ') => true,
        _ => is_error_cell(cell) && (!is_prose() || (is_marked(cell) && !rest.starts_with(' '))),
    };
    match before.matches('"').count() % 2 {
        _ if is_cell => line,
        0 => before,
        // A spreadsheet puts a comment in quotes if it has a separator in it.
        _ => before.strip_suffix('"').unwrap_or(line),
    }
}

/// The place of a line of nothing but `#` that frames no comment. In a file of one column it may be a cell.
pub fn lone_overflow(text: &str) -> Option<(usize, &str)> {
    let lines = Vec::from_iter(text.contains("##").then(|| text.lines().map(str::trim)).into_iter().flatten());
    let is_comment = |line: &&str| line.starts_with('#') && !is_overflow(line);
    let frames = |index: usize| lines[index.saturating_sub(1)..lines.len().min(index + 2)].iter().any(is_comment);
    (0..lines.len()).find(|&index| is_overflow(lines[index]) && !frames(index)).map(|index| (index + 1, lines[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn error_cells_stay_and_comments_go() {
        for line in [
            "#NV,6",
            "3 #Н/Д",
            "#¿NOMBRE?;1",
            "#名前?",
            "1,\"#DIV/0!\"",
            "##### 2",
            "3,#",
            "3,#Error",
            "1,#NV,a",
            "1.#INF",
            "#NV #NV",
        ] {
            assert_eq!(without_comment(line), line);
        }
        for line in [
            "# NV",
            "#A002186",
            "#TODO mend this",
            "#1,2",
            "### Part 2",
            "## ----",
            "#####",
            "#注释",
            "#N,VALUE",
            "#!/bin/x",
        ] {
            assert_eq!(without_comment(line), "");
        }
    }
}
