//! Values on one line, as `print` and `str` write them.

use std::borrow::Borrow;
use std::fmt::{self, Write};

use num_bigint::BigInt;

use super::{Atom, Detail, Game, Piece, Ruleset, Term, Value, Written};
use crate::base::stack;
use crate::theory::Convention;

const BRIEF_BYTES: usize = 80;
const IN_PROSE_BYTES: usize = 300;

/// Which characters output may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Unicode,
    Ascii,
}

impl Style {
    pub fn pick<T>(self, unicode: T, ascii: T) -> T {
        if self == Style::Unicode { unicode } else { ascii }
    }
}

impl Value {
    /// As source text, cut after about `most` bytes. The flag tells whether it is whole.
    pub fn spelled(&self, style: Style, most: usize) -> (String, bool) {
        let mut writer = Writer { text: String::new(), most, style };
        let is_whole = writer.value(self).is_ok();
        if !is_whole {
            writer.text.push_str("...");
        }
        (writer.text, is_whole)
    }

    /// As `print` writes it: like [`Value::spelled`], but a string has no quotes.
    pub fn printed(&self, style: Style, most: usize) -> (String, bool) {
        match self {
            _ if let Some(text) = self.letters() => (text.iter().collect(), true),
            _ => self.spelled(style, most),
        }
    }

    /// Short enough for a message.
    pub fn brief(&self) -> String {
        self.spelled(Style::Unicode, BRIEF_BYTES).0
    }
}

/// Fails once it is full, which ends the walk over a value however large.
struct Writer {
    text: String,
    most: usize,
    style: Style,
}

impl Write for Writer {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let fits = piece.floor_char_boundary(self.most - self.text.len());
        self.text.push_str(&piece[..fits]);
        if fits == piece.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Writer {
    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::None => self.write_str("none"),
            Value::Bool(truth) => write!(self, "{truth}"),
            Value::Int(n) => write!(self, "{n}"),
            Value::Big(n) => self.integer(n),
            Value::Fraction(q) => write!(self, "{q}"),
            Value::Surd(surd) => surd.write(self, self.style == Style::Ascii),
            Value::Text(text) => self.quoted(text.iter().copied()),
            Value::Grid(grid) => self.quoted(grid.text.iter().copied()),
            Value::Tuple(items) => self.items("(", &items[..], if items.len() == 1 { ",)" } else { ")" }),
            Value::List(items) => self.items("[", &items[..], "]"),
            Value::Set(items) => self.items("{", &items[..], "}"),
            Value::Dict(dict) => self.items(if dict.is_group { "group([" } else { "dict([" }, dict.source(), "])"),
            Value::Range(range) => write!(self, "{}..{}", range.start, &range.end - 1),
            Value::Outcome(outcome) => write!(self, "{outcome}"),
            Value::Game(game) if game.is_misere() => {
                self.write_str("misere(")?;
                self.sum(game)?;
                self.write_str(")")
            }
            Value::Ruleset(ruleset) if ruleset.is_misere() => {
                self.items("misere(", [Value::Ruleset(ruleset.under(Convention::Normal))], ")")
            }
            Value::Game(game) => self.game(game),
            Value::Ruleset(ruleset) => self.ruleset(ruleset),
            Value::Definition(linked) => self.write_str(&linked.unit.name),
            Value::Closure(closure) => self.write_str(&closure.function.text),
            Value::Builtin(builtin) => self.write_str(builtin.name()),
            Value::Record(record) if let Detail::Lines(lines) = &record.detail => {
                for (index, line) in lines.iter().enumerate() {
                    self.write_str(if index == 0 { "" } else { "\n" })?;
                    for piece in line {
                        match piece {
                            Piece::Words(words) => self.write_str(words)?,
                            Piece::Spellings(both) => self.write_str(&both[usize::from(self.style == Style::Ascii)])?,
                            Piece::Step(_) => {}
                            Piece::Named(_, value) => self.write_str(&value.printed(self.style, IN_PROSE_BYTES).0)?,
                            Piece::Value(value) => self.write_str(&value.spelled(self.style, IN_PROSE_BYTES).0)?,
                        }
                    }
                }
                Ok(())
            }
            Value::Record(record) => {
                write!(self, "{}(", record.name)?;
                for (index, (name, value)) in record.fields.iter().enumerate() {
                    write!(self, "{}{name}: ", if index == 0 { "" } else { ", " })?;
                    self.value(value)?;
                }
                self.write_str(")")
            }
            Value::Table(table) => self.value(&table.cells),
            Value::Positions(stream) => {
                let bounds = Vec::from_iter(stream.bounds.iter().flatten().copied().map(Value::Int));
                let are_equal = bounds.iter().all(|bound| *bound == bounds[0]);
                let bound = if are_equal { bounds.first().cloned() } else { Some(Value::tuple(bounds)) };
                let arguments = Vec::from_iter([Value::Ruleset(stream.ruleset.clone())].into_iter().chain(bound));
                self.items("positions(", &arguments, ")")
            }
            Value::Naturals => self.write_str("naturals"),
        }
    }

    /// A message does not wait for a million digits only to cut them.
    fn integer(&mut self, n: &BigInt) -> fmt::Result {
        if self.most <= BRIEF_BYTES && n.bits() > 1 << 16 {
            return write!(self, "about {}2^{}", if *n < BigInt::ZERO { "-" } else { "" }, n.bits() - 1);
        }
        write!(self, "{n}")
    }

    fn quoted(&mut self, letters: impl Iterator<Item = char>) -> fmt::Result {
        self.write_char('"')?;
        for letter in letters {
            match letter {
                '"' | '\\' => write!(self, "\\{letter}")?,
                '\n' => self.write_str("\\n")?,
                _ => self.write_char(letter)?,
            }
        }
        self.write_char('"')
    }

    fn items(&mut self, open: &str, items: impl IntoIterator<Item = impl Borrow<Value>>, close: &str) -> fmt::Result {
        self.write_str(open)?;
        for (index, item) in items.into_iter().enumerate() {
            self.write_str(if index == 0 { "" } else { ", " })?;
            stack::deep(|| self.value(item.borrow()))?;
        }
        self.write_str(close)
    }

    fn ruleset(&mut self, ruleset: &Ruleset) -> fmt::Result {
        self.write_str(&ruleset.definition().unit.name)?;
        if ruleset.parameters().is_empty() { Ok(()) } else { self.items("[", &ruleset.parameters()[..], "]") }
    }

    fn game(&mut self, game: &Game) -> fmt::Result {
        let is_ascii = self.style == Style::Ascii;
        match game.value() {
            Some(value) => value.write(self, is_ascii),
            None => self.sum(game),
        }
    }

    /// Under misère play a form does not equal its value, so it is written out.
    fn written(&mut self, form: &Written) -> fmt::Result {
        let is_impartial = form.is_impartial;
        for (side, (open, passes)) in form
            .options
            .iter()
            .zip(if is_impartial { ["impartial([", ""] } else { ["{", " | "] }.into_iter().zip(form.passes))
            .take(2 - usize::from(is_impartial))
        {
            self.write_str(open)?;
            for (index, option) in side.iter().enumerate() {
                self.write_str(if index == 0 { "" } else { ", " })?;
                stack::deep(|| self.sum(&option.clone().under(Convention::Misere)))?;
            }
            self.write_str(if !passes {
                ""
            } else if side.is_empty() {
                "pass"
            } else {
                ", pass"
            })?;
        }
        self.write_str(if is_impartial { "])" } else { "}" })
    }

    fn sum(&mut self, game: &Game) -> fmt::Result {
        if game.terms().is_empty() {
            return self.write_str("zero");
        }
        let is_ascii = self.style == Style::Ascii;
        for (index, (Term { ref atom, negated }, copies)) in game.counted_terms().enumerate() {
            self.write_str(match (index, negated) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            })?;
            if let Some(copies) = copies {
                write!(self, "{copies} * ")?;
            }
            if let Atom::Position(position) = atom {
                self.ruleset(&position.ruleset)?;
                self.items("(", &position.coords, ")")?;
            } else if let (Atom::Written(form), true) = (atom, game.is_misere()) {
                self.written(form)?;
            } else if let Some(value) = atom.value() {
                // A minus would attach to just the first part of a value such as 1↑ or 2 + *3.
                let (open, close) =
                    if copies.is_some() || (negated && value.as_number().is_none()) { ("(", ")") } else { ("", "") };
                self.write_str(open)?;
                value.write(self, is_ascii)?;
                self.write_str(close)?;
            }
        }
        Ok(())
    }
}
