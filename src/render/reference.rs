//! The registry of built-in names, as help texts and as the reference page.

use crate::builtin::{Builtin, Topic};

pub fn title(topic: Topic) -> &'static str {
    match topic {
        Topic::Numbers => "Numbers",
        Topic::Folds => "Folds",
        Topic::Collections => "Collections",
        Topic::Strings => "Strings",
        Topic::Games => "Games",
        Topic::Values => "Values of games",
        Topic::Loopy => "Loopy games",
        Topic::Misere => "Misère theory",
        Topic::Boards => "Boards and pictures",
        Topic::Puzzles => "Puzzles",
        Topic::Showing => "Pictures, files and play",
        Topic::Constants => "Constants",
    }
}

/// The built-ins of each topic, in the registry's order.
pub fn topics() -> impl Iterator<Item = (Topic, &'static [Builtin])> {
    Builtin::ALL.chunk_by(|a, b| a.entry().topic == b.entry().topic).map(|group| (group[0].entry().topic, group))
}

pub fn help(builtin: Builtin) -> String {
    let entry = builtin.entry();
    format!("{}\n  {}\n  example: {}", entry.signature, entry.help, entry.example)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Result, Sources};
    use crate::session::{Console, Event, Options, Session};

    const INTRODUCTION: &str = "\
# Built-in names

<!-- Generated from src/builtin.rs by `SPRAGUE_BLESS=1 cargo test --lib reference`. -->

`:help NAME` shows the same entries in the REPL. An argument with a colon is optional and is given by name.
A fold takes a collection or one bare comprehension, which it reads as it is produced. Every name may be shadowed.
Each example is a claim that the tests check or, for pictures, files and play, a statement whose output they check.
";

    fn page() -> String {
        let mut page = INTRODUCTION.to_owned();
        for (topic, builtins) in topics() {
            page += &format!("\n## {}\n\n| name | meaning | example |\n|---|---|---|\n", title(topic));
            for entry in builtins.iter().map(|builtin| builtin.entry()) {
                let cells = [format!("`{}`", entry.signature), entry.help.to_owned(), format!("`{}`", entry.example)];
                page += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
            }
        }
        page
    }

    #[test]
    fn the_reference_page_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
        if std::env::var_os("SPRAGUE_BLESS").is_some() {
            std::fs::write(path, page()).unwrap();
        }
        let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(stored == page(), "docs/builtins.md is stale: run `SPRAGUE_BLESS=1 cargo test --lib reference`");
    }

    struct Passes(usize);

    impl Console for Passes {
        fn emit(&mut self, event: Event, _: &Sources) -> Result<()> {
            self.0 += usize::from(matches!(event, Event::Passed));
            Ok(())
        }
    }

    #[test]
    fn the_example_of_every_builtin_holds() {
        for plain in [false, true] {
            let (mut session, mut passes) = (Session::new(Options { plain, ..Options::default() }), Passes(0));
            let claims = || Builtin::ALL.iter().filter(|builtin| builtin.entry().topic != Topic::Showing);
            for builtin in claims() {
                // Definitions may stand before the claim.
                let example = builtin.entry().example;
                let (set_up, claim) = example.split_at(example.rfind("}; ").map_or(0, |at| at + 3));
                let claim = format!("{set_up}assert {claim}");
                let result = session.run_text(builtin.name(), &claim, &mut passes);
                assert!(result.is_ok(), "{claim}: {result:?}");
            }
            assert_eq!(passes.0, claims().count());
        }
    }
}
