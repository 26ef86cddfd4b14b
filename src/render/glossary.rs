//! The words of combinatorial game theory, each with an example.

const TEXT: &str = include_str!("glossary.txt");

struct Entry {
    /// The word, then its other spellings.
    names: &'static str,
    body: &'static str,
}

/// An entry is a paragraph: a line of names, its meaning, and an example, whose lines start with `> `.
fn entries() -> impl Iterator<Item = Entry> {
    TEXT.split("\n\n").filter_map(|paragraph| paragraph.split_once('\n')).map(|(names, body)| Entry { names, body })
}

impl Entry {
    fn word(&self) -> &'static str {
        self.names.split(", ").next().unwrap_or_default()
    }
}

pub fn words<'a>() -> impl Iterator<Item = &'a str> {
    entries().map(|entry| entry.word())
}

pub fn about(word: &str) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "-").replace('è', "e");
    let entry = entries().find(|entry| entry.names.split(", ").any(|name| plain(name) == plain(word)))?;
    let line =
        |line: &str| line.strip_prefix("> ").map_or_else(|| format!("\n  {line}"), |code| format!("\n  try: {code}"));
    Some(entry.body.lines().map(line).fold(entry.word().to_owned(), |text, line| text + &line))
}
