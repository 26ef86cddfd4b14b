//! The spelling of MONA's input.

const KEYWORDS: &str = "all0 all1 all2 allpos assert const defaultwhere1 defaultwhere2 empty ex0 ex1 ex2 execute export \
    false guide import in in_state_space include inter lastpos let0 let1 let2 macro max min notin pconst pred prefix restrict root \
    sometype sub succ tree tree_root true type union universe var0 var1 var2 variant verify where ws1s ws2s";

/// Variables, and what they must meet.
pub type Definition = (Vec<String>, String);

/// Whether MONA allows the name, and it cannot be one of the file's own predicates, nor one of its own variables.
pub fn is_plain(name: &str) -> bool {
    let has_own_ending =
        name.split_once('_').is_some_and(|(_, end)| end.contains(char::is_numeric) || end.ends_with("minus"));
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !has_own_ending
        && !KEYWORDS.split(' ').any(|word| word == name)
}

/// A different identifier for each of the user's names. It is the name itself, if that is new, MONA allows it and it
/// cannot be one of the file's own, which start with a capital or have an underscore.
pub fn identifiers<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut taken: Vec<String> = vec![];
    for name in names {
        taken.push(match is_plain(name) && !name.contains('_') {
            true if taken.iter().any(|own| own == name) => format!("{name}_v{}", taken.len() + 1),
            true => name.into(),
            false => format!("x_{}", taken.len()),
        });
    }
    taken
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

/// That the body holds for all values that meet the definitions, outermost first.
pub fn for_all(definitions: Vec<Definition>, body: String) -> String {
    definitions.into_iter().rfold(body.replace('\n', "\n      "), |body, (names, condition)| {
        let body = if condition == "true" { body } else { format!("{condition}\n    => {body}") };
        if names.is_empty() { format!("({body})") } else { format!("(all2 {}: {body})", names.join(", ")) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_names_share_an_identifier() {
        let names = ["n", "n", "n_v2", "empty", "x_3", "End", "n"];
        assert_eq!(identifiers(names), ["n", "n_v2", "x_2", "x_3", "x_4", "x_5", "n_v7"]);
    }
}
