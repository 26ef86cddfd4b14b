//! What the name at a place means, and which names could stand there.

use std::ops::Range;

use super::declarations::{Declaration, Kind, significant};
use super::program::Program;
use crate::base::{Set, SourceId, Span};
use crate::builtin::{Builtin, Topic};
use crate::ir::{Body, ExprKind, Slot, Unit};
use crate::render::help;
use crate::syntax::tokens::{Token, is_name_part, tokens};

pub(super) enum Meaning<'a> {
    Local(&'a Unit, Slot),
    Declared(&'a Declaration),
    /// A built-in, a keyword, or nothing.
    Word,
}

pub struct Completion {
    pub name: String,
    pub kind: Kind,
    /// Its first line is the signature.
    pub help: String,
}

impl Declaration {
    pub fn help(&self) -> String {
        help::described(&self.heading, &self.comment)
    }
}

impl Program {
    /// The token that holds the place. A word that ends there comes first.
    fn token_at(&self, offset: usize) -> Option<(Token, Range<usize>)> {
        tokens(self.text()).find(|(token, range)| offset < range.end || (offset == range.end && *token == Token::Word))
    }

    /// A field's name means nothing by itself.
    fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let (_, word) = self.token_at(offset).filter(|(token, _)| *token == Token::Word)?;
        (!self.follows_dot(word.start)).then_some(word)
    }

    fn follows_dot(&self, offset: usize) -> bool {
        self.text()[..offset].strip_suffix('.').is_some_and(|before| !before.ends_with('.'))
    }

    pub(super) fn meaning(&self, word: Range<usize>) -> Meaning<'_> {
        let (name, place) = (&self.text()[word.clone()], Span::new(self.own, word.start, word.end));
        let named = || self.declarations.iter().filter(|(_, declaration)| declaration.name == name);
        if let Some((_, itself)) = named().find(|(_, declaration)| declaration.place == place) {
            return Meaning::Declared(itself);
        }
        let unit = self.units.iter().find(|unit| (unit.span.start()..unit.span.end()).contains(&word.start));
        if let Some((unit, slot)) = unit.and_then(|unit| Some((unit, local(unit, name, place)?))) {
            return Meaning::Local(unit, slot);
        }
        // In a definition, a name from further down replaces the prelude's or a built-in.
        let is_late = unit.is_some_and(|unit| matches!(unit.body, Body::Function(_) | Body::Game(_)));
        let earlier = named().rfind(|(from, _)| *from <= word.start);
        let later = named()
            .find(|(from, _)| *from > word.start)
            .filter(|_| is_late || (earlier.is_none() && Builtin::named(name).is_none()));
        let found = earlier.filter(|(_, its)| its.place.source != SourceId::PRELUDE).or(later).or(earlier);
        found.map_or(Meaning::Word, |(_, declaration)| Meaning::Declared(declaration))
    }

    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        let word = self.word_at(offset)?;
        let name = &self.text()[word.clone()];
        let text = match self.meaning(word.clone()) {
            Meaning::Declared(declaration) => declaration.help(),
            Meaning::Local(unit, slot) => about_local(unit, slot),
            Meaning::Word => help::about_name(name)?,
        };
        Some((word, text))
    }

    /// The name where it is defined, and its whole definition; on an `import`, the start of the file. The prelude has no file.
    pub fn definition(&self, offset: usize) -> Option<[Span; 2]> {
        let spans = match self.word_at(offset).map(|word| self.meaning(word)) {
            Some(Meaning::Local(unit, slot)) => [unit.binders[slot]?; 2],
            Some(Meaning::Declared(declaration)) => [declaration.place, declaration.statement],
            _ => {
                let (_, file) =
                    self.imports.iter().find(|(place, _)| (place.start()..=place.end()).contains(&offset))?;
                [Span::new(*file, 0, 0); 2]
            }
        };
        (spans[0].source != SourceId::PRELUDE).then_some(spans)
    }

    /// Where the word that is being typed starts, and all that it could become.
    pub fn completions(&self, offset: usize) -> (usize, Vec<Completion>) {
        let text = self.text();
        let start = text[..offset].trim_end_matches(is_name_part).len();
        let before = offset.checked_sub(1).and_then(|last| tokens(text).find(|(_, range)| last < range.end));
        if self.follows_dot(start) || matches!(before, Some((Token::Comment | Token::String { .. } | Token::Number, _)))
        {
            return (start, vec![]);
        }
        let completion = |name: &str, kind, help| Completion { name: name.to_owned(), kind, help };
        let declared = self
            .declarations
            .iter()
            .rev()
            .map(|(_, its)| its)
            .filter(|its| its.place != Span::new(self.own, start, offset));
        let declared = declared.filter(|its| its.place.source != SourceId::PRELUDE || !its.name.starts_with('_'));
        let mut all = Vec::from_iter(declared.map(|its| completion(&its.name, its.kind, its.help())));
        let builtins = Builtin::ALL
            .iter()
            .map(|its| (its.name(), if its.entry().topic == Topic::Constants { Kind::Value } else { Kind::Function }));
        let words = builtins.chain(help::keywords().map(|word| (word, Kind::Keyword)));
        all.extend(words.map(|(name, kind)| completion(name, kind, help::about_name(name).unwrap_or_default())));
        // A statement that is being typed seldom parses, so each of its other words may be a local name.
        let statement = self.parts.iter().rfind(|part| part.start <= start).cloned().unwrap_or_default();
        let locals = significant(text, statement)
            .filter(|(token, word)| *token == Token::Word && word.start != start && !self.follows_dot(word.start));
        all.extend(locals.map(|(_, word)| completion(&text[word], Kind::Value, String::new())));
        let mut seen = Set::default();
        all.retain(|one| seen.insert(one.name.clone()));
        (start, all)
    }
}

fn local(unit: &Unit, name: &str, place: Span) -> Option<Slot> {
    let mut read = None;
    for expr in unit.body.exprs() {
        expr.walk(&mut |expr| match expr.kind {
            ExprKind::Local(slot) if expr.span == place && *unit.slots[slot] == *name => read = Some(Some(slot)),
            ExprKind::Global(_) if expr.span == place => read = Some(None),
            _ => {}
        });
    }
    // The coordinate that a rule updates is no expression.
    let coordinate = || match &unit.body {
        Body::Game(game) => game.coordinates.iter().position(|its| *its.name == *name).map(|index| game.slot_of(index)),
        _ => None,
    };
    unit.binders.iter().position(|binder| *binder == Some(place)).or_else(|| read.unwrap_or_else(coordinate))
}

fn about_local(unit: &Unit, slot: Slot) -> String {
    let role = match &unit.body {
        Body::Game(game) if game.own_slot == Some(slot) => "The ruleset",
        Body::Game(game) if game.mover_slot == Some(slot) => "The player who moves, L or R, in",
        Body::Game(game) if slot < game.parameters => "A parameter of",
        Body::Game(game) if slot < game.parameters + game.coordinates.len() => "A coordinate of",
        Body::Function(function) if function.parameters.contains(&slot) => "A parameter of",
        _ => return help::described(&unit.slots[slot], "A name that is local to this statement."),
    };
    help::described(&unit.slots[slot], &format!("{role} {}.", unit.name))
}
