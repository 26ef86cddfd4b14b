//! Reads a misère form in Conway's notation, which CGSuite prints between `*[` and `]`.
//!
//! Games side by side are the options of a game, and a digit is a Nim heap. `g#` has the one option g, and `g_h` is g + h.

use super::cursor::Cursor;
use crate::base::stack::deep;
use crate::base::{Budget, Result};
use crate::theory::misere::{MisereForm, MisereForms};

impl MisereForms {
    /// None if the text is not in this notation.
    pub fn read_cgsuite(&mut self, text: &str, budget: &Budget) -> Result<Option<MisereForm>> {
        let mut reader = Reader { forms: self, budget, text: Cursor::new(text) };
        reader.text.skip_spaces();
        if !reader.text.eat("*[") {
            return Ok(None);
        }
        let form = reader.options("]").and_then(|options| reader.game_of(options))?;
        reader.text.end().map(|()| Some(form))
    }
}

struct Reader<'a> {
    forms: &'a mut MisereForms,
    budget: &'a Budget,
    text: Cursor<'a>,
}

impl Reader<'_> {
    /// The games up to `close`; there is at least one.
    fn options(&mut self, close: &str) -> Result<Vec<MisereForm>> {
        self.refuse_numeral(close)?;
        let mut options = vec![];
        self.text.skip_spaces();
        while options.is_empty() || !self.text.eat(close) {
            if !options.is_empty() && self.text.rest().is_empty() {
                return Err(self.text.expected(&format!("`{close}`")));
            }
            let mut game = deep(|| self.atom())?;
            while let Some(marked) = self.subscript(game)? {
                game = marked;
            }
            options.push(game);
            self.text.skip_spaces();
        }
        Ok(options)
    }

    /// Options are printed once each and the largest first, so digits such as `12` or `22` may be meant as one heap.
    fn refuse_numeral(&self, close: &str) -> Result<()> {
        let rest = self.text.rest();
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let &[first, second] = digits.as_bytes() else { return Ok(()) };
        if !after.starts_with(close) || (first != b'1' && first != second) {
            return Ok(());
        }
        let (first, second) = (char::from(first), char::from(second));
        let error = self.text.error(self.text.place, &format!("`{digits}` could be one heap or two options"));
        Err(error.hint(format!("write `*{digits}` for the heap, or `{first} {second}` for the options")))
    }

    /// Brackets around one game only group it, since the game with one option is written with `#`.
    fn game_of(&mut self, options: Vec<MisereForm>) -> Result<MisereForm> {
        if let [only] = options[..] { Ok(only) } else { self.forms.build(options, self.budget) }
    }

    fn atom(&mut self) -> Result<MisereForm> {
        self.budget.tick()?;
        let start = self.text.place;
        if self.text.eat("(") {
            return self.options(")").and_then(|options| self.game_of(options));
        }
        if self.text.eat("[") {
            let options = self.options("]")?;
            if options.len() == 1 {
                let error = self.text.error(start, "square brackets around one game are ambiguous");
                return Err(error.hint("write `2#` for the game whose option is *2, or `g_2` for g + *2"));
            }
            return self.game_of(options);
        }
        let digits = if self.text.eat("*") {
            self.text.take_while(|character| character.is_ascii_digit())
        } else {
            let digit = self.text.rest().get(..1).filter(|first| first.as_bytes()[0].is_ascii_digit()).unwrap_or("");
            self.text.place += digit.len();
            digit
        };
        if digits.is_empty() {
            return Err(self.text.expected("a digit or `(`"));
        }
        let size: u16 = digits.parse().map_err(|_| self.text.error(start, "this heap is too large"))?;
        let mut heaps = vec![MisereForms::ZERO];
        for _ in 0..size {
            heaps.push(self.forms.build(heaps.clone(), self.budget)?);
        }
        Ok(heaps[usize::from(size)])
    }

    /// The game with the next subscript applied, if one follows. Several may stand in braces, as in `2_{#1}`.
    fn subscript(&mut self, mut game: MisereForm) -> Result<Option<MisereForm>> {
        if self.text.eat("_{") {
            while !self.text.eat("}") {
                game = self.marked(game)?;
            }
            return Ok(Some(game));
        }
        (self.text.eat("_") || self.text.rest().starts_with('#')).then(|| self.marked(game)).transpose()
    }

    fn marked(&mut self, game: MisereForm) -> Result<MisereForm> {
        if self.text.eat("#") {
            return self.forms.build(vec![game], self.budget);
        }
        let summand = deep(|| self.atom())?;
        self.forms.add(game, summand, self.budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    #[test]
    fn errors_name_the_place() {
        let (mut forms, budget) = (MisereForms::default(), Budget::new(Limits::default()));
        for (text, message) in [
            ("*[]", "character 3: expected a digit or `(`, found `]`"),
            ("*[#]", "character 3: expected a digit"),
            ("*[2#1", "character 6: expected `]`, found the end"),
            ("*[(2#1]", "character 7: expected a digit"),
            ("*[2_]", "character 5: expected a digit"),
            ("*[2#]1", "character 6: expected the end"),
            ("*[(12)0]", "character 4: `12` could be one heap or two options"),
            ("*[4[2]]", "character 4: square brackets around one game"),
            ("*[*99999999999]", "character 3: this heap is too large"),
        ] {
            let error = forms.read_cgsuite(text, &budget).unwrap_err();
            assert!(error.message.contains(message), "{}", error.message);
        }
    }

    #[test]
    fn no_text_panics() {
        let (mut forms, budget) = (MisereForms::default(), Budget::new(Limits::default()));
        let tokens: Vec<&str> = "( ) [ ] ] _ _{ } # *1_ 0 1 2 3 é".split(' ').collect();
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let text: String = (0..random.u8(0..8)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            forms.read_cgsuite(&format!("*[{text}"), &budget).ok();
        }
        for opening in ["(", "2_("] {
            assert!(forms.read_cgsuite(&format!("*[{}", opening.repeat(50_000)), &budget).is_err());
        }
    }
}
