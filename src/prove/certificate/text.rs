//! The spelling of MONA's input.

const KEYWORDS: &str = "all0 all1 all2 allpos assert const defaultwhere1 defaultwhere2 empty ex0 ex1 ex2 execute export \
    false guide import in in_state_space include inter lastpos let0 let1 let2 macro max min notin pconst pred prefix restrict root \
    sometype sub succ tree tree_root true type union universe var0 var1 var2 variant verify where ws1s ws2s";

/// The user's name for a variable, if MONA allows it and it cannot be one of the file's own.
pub fn identifier(name: &str, number: usize) -> String {
    let is_plain =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain && !KEYWORDS.split(' ').any(|word| word == name) { name.into() } else { format!("x_{number}") }
}

/// Source text as comment lines, whatever characters it has.
pub fn quoted(text: &str) -> String {
    let line = |line: &str| format!("#   {}\n", line.replace(char::is_control, " ").trim_end());
    text.lines().map(line).collect()
}

/// The conjunction, with this space before each `&`.
pub fn all(parts: impl IntoIterator<Item = String>, space: &str) -> String {
    let parts = Vec::from_iter(parts.into_iter().filter(|part| part != "true"));
    if parts.is_empty() { "true".into() } else { parts.join(&format!("{space}& ")) }
}

pub fn any(parts: impl IntoIterator<Item = String>, space: &str) -> String {
    let parts = Vec::from_iter(parts.into_iter().filter(|part| part != "false"));
    if parts.is_empty() { "false".into() } else { format!("({})", parts.join(&format!("{space}| "))) }
}
