//! What a name means: for `:help` and `:show`, and for the editors.

use super::{glossary, reference};
use crate::base::{Error, Result, words};
use crate::builtin::Builtin;
use crate::session::{Described, Session};

/// The words that share an entry, their forms, and their meaning.
const KEYWORDS: &[(&[&str], &str, &str)] = &[
    (
        &["game"],
        "game Name[parameters](coordinates) { rules }",
        "Defines a ruleset. Its rules are move, subtract, reduce, rewrite, require, clamp, win, lose, draw, end, final and picture.",
    ),
    (
        &["puzzle"],
        "puzzle Name[parameters](coordinates) { rules }",
        "Defines a puzzle for one player: rules that move or constrain, and a goal. See also `solve`.",
    ),
    (
        &["picture"],
        "picture grid\npicture [(corners, colour) for …]",
        "How a position looks, for `plot`, `save` and `play`. The corners are pairs (x, y), and a colour is a name or \"#rrggbb\".",
    ),
    (&["goal"], "goal condition", "A rule of a puzzle: the positions to be reached."),
    (
        &["left", "right", "mover"],
        "left move target\nright subtract amounts",
        "Gives a rule to one player. Or one rule reads `mover`, which is L or R.",
    ),
    (
        &["wins"],
        "left wins if condition\nright wins if condition",
        "Ends play, and names the winner whoever is to move. Of all the endings the first that applies counts.",
    ),
    (
        &["scoring"],
        "move target scoring points clauses",
        "The mover gains these points, an integer or a fraction. It sees the position before the move. See also `score`.",
    ),
    (
        &["again", "when"],
        "move target again\nmove target scoring points again when condition",
        "The same player is to move next, in any part of a sum.",
    ),
    (&["end"], "end if condition", "A rule of a scoring game: such a position has no moves."),
    (
        &["final"],
        "final points clauses\nleft final points clauses",
        "When play stops, the player who is to move gains these points, or else the player who is named.",
    ),
    (
        &["rewrite", "rotated"],
        "rewrite \"xo\" -> \".x\" rotated",
        "Replaces one occurrence of a pattern on the grid. `?` is any cell; `rotated` adds the quarter turns.",
    ),
    (&["let"], "let name = value", "Names a value, which is computed once. A tuple pattern names several."),
    (&["def"], "def f(a, b) = value", "Defines a pure function. It may recurse, and is then memoised."),
    (&["import"], "import \"other.game\"", "Takes a file's definitions, once. Its output and claims are skipped."),
    (&["assert"], "assert condition clauses", "Checks every case, and shows the first that fails."),
    (
        &["prove"],
        "prove condition for coordinates in positions(G)\nprove condition for n in naturals",
        "Decides infinitely many cases: proved, refuted with the least counterexample, or undecided.",
    ),
    (&["print"], "print a, b clauses", "Writes one line a case, with strings unquoted."),
    (
        &["for"],
        "for x in xs\nfor u < n\nfor u <= n",
        "A clause that gives one case for each item, or counts up from 0.",
    ),
    (&["in"], "x in xs\nx not in xs", "Whether a collection holds an item. See also `for`."),
    (
        &["if", "then", "else"],
        "if condition then a else b\nif condition",
        "Chooses between two values. As a clause, keeps the cases that meet the condition.",
    ),
    (
        &["with"],
        "with name = value",
        "A clause that gives a local name. It may also follow the body of a `let` or `def`.",
    ),
    (
        &["and", "or", "not", "implies", "iff"],
        "not a\na and b\na or b\na implies b\na iff b",
        "Logic on booleans, from the tightest to the loosest.",
    ),
    (&["xor"], "a xor b", "The nim-sum of two integers. It binds looser than + and tighter than ==."),
    (&["mod"], "a mod m", "The remainder of division rounded down; also written %."),
    (&["true", "false"], "true\nfalse", "The booleans. No number counts as one."),
    (&["none"], "none", "The answer where there is none. Anything may be compared with it."),
    (
        &["move"],
        "move (x - t, y - t) for t in 1..x\nmove x -= 1, y += 1",
        "A rule: the new coordinates, or updates to them. In a heap game a tuple or list is that many heaps.",
    ),
    (
        &["subtract", "from"],
        "subtract {1, 3, 4}\nsubtract 1..3 from x",
        "A rule: lowers one coordinate by one of the amounts.",
    ),
    (&["reduce"], "reduce x, y", "A rule: lowers any one of these coordinates by any amount."),
    (&["require"], "require condition", "A rule: a position that fails the condition does not exist."),
    (&["clamp"], "clamp y <= bound", "A rule: after every move, y drops to the bound if it is above."),
    (
        &["win", "lose", "draw"],
        "win if condition\nlose if condition\ndraw if condition",
        "A rule: play ends here, and the player to move has won, has lost, or nobody has. The first that applies counts.",
    ),
];

/// A heading with its comment below it.
pub fn described(heading: &str, comment: &str) -> String {
    comment.lines().fold(heading.to_owned(), |text, line| format!("{text}\n  {}", line.trim()))
}

/// Of a built-in or a keyword.
pub fn about_name(name: &str) -> Option<String> {
    let keyword =
        || KEYWORDS.iter().find(|(words, ..)| words.contains(&name)).map(|(_, form, meaning)| described(form, meaning));
    Builtin::named(name).map(reference::help).or_else(keyword)
}

/// A name may also be a word of the theory.
pub fn about(name: &str, session: &Session) -> Result<String> {
    if let Some(found) = definition(name, session) {
        return Ok(described(&found.heading, &found.comment));
    }
    let texts = Vec::from_iter(about_name(name).into_iter().chain(glossary::about(name)));
    if texts.is_empty() { Err(unknown(name, session)) } else { Ok(texts.join("\n\n")) }
}

pub fn source(name: &str, session: &Session) -> Result<String> {
    match (definition(name, session), Builtin::named(name)) {
        (Some(found), _) => {
            Ok(found.comment.lines().map(|line| format!("# {}\n", line.trim())).collect::<String>() + &found.source)
        }
        (None, Some(builtin)) => Ok(format!("`{name}` is built in: {}", reference::help(builtin))),
        (None, None) => Err(unknown(name, session)),
    }
}

pub fn list(session: &Session) -> String {
    let own: Vec<String> =
        session.definitions().into_iter().filter(|found| !found.in_prelude).map(|found| found.heading).collect();
    if own.is_empty() { "no definitions yet; `:help` lists the prelude's".to_owned() } else { own.join("\n") }
}

pub fn keywords<'a>() -> impl Iterator<Item = &'a str> {
    KEYWORDS.iter().flat_map(|(words, ..)| words.iter().copied())
}

fn definition(name: &str, session: &Session) -> Option<Described> {
    session.definitions().into_iter().rfind(|found| *found.name == *name)
}

fn unknown(name: &str, session: &Session) -> Error {
    let names = session.names();
    let hint = words::did_you_mean(name, names.iter().map(String::as_str).chain(keywords()).chain(glossary::words()));
    Error::new(format!("`{}` is not defined", words::clip(name, 80)))
        .hint(hint.unwrap_or_else(|| "`:help` and `:list` show the names that are".to_owned()))
}

#[cfg(test)]
mod tests {
    use crate::syntax::tokens::keywords;

    #[test]
    fn every_keyword_has_an_entry() {
        for word in keywords() {
            assert!(super::keywords().any(|known| known == word), "{word}");
        }
    }
}
