//! The names and the definitions of the predicates that labels give.

use super::text::{is_plain, quoted};
use crate::shape::Label;

#[derive(Default)]
pub struct Predicates {
    /// The names of the variables, which no predicate may have.
    pub taken: Vec<String>,
    /// Each one's name in the source, its parameters and body, and its name here.
    defined: Vec<(String, String, String)>,
    /// The definitions that are not yet in the file.
    pub unwritten: String,
}

impl Predicates {
    /// A `def` gets a predicate for each way in which constants have been put into it.
    pub fn define(&mut self, label: &Label, source: &str, definition: String) -> String {
        let namesakes = Vec::from_iter(self.defined.iter().filter(|(own, ..)| **own == *label.name));
        if let Some((.., name)) = namesakes.iter().find(|(_, own, _)| *own == definition) {
            return name.clone();
        }
        let is_free =
            is_plain(&label.name) && label.name.len() > 1 && !self.taken.iter().any(|own| **own == *label.name);
        let letters = String::from_iter(label.name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_'));
        // Only the file's variables, which are in lower case, and its moves are numbered so.
        let mark = if letters.starts_with(char::is_uppercase) && !letters.starts_with("Move") { "" } else { "def" };
        let mut name = if is_free && namesakes.is_empty() {
            letters
        } else {
            format!("{letters}_{mark}{}", self.defined.len() + 1)
        };
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'f');
        }
        self.unwritten += &format!("\n{}pred {name}{definition};\n", quoted(source));
        self.defined.push((label.name.to_string(), definition, name.clone()));
        name
    }
}
