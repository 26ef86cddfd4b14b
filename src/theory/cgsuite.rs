//! Reads a short game in the notation that CGSuite prints.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::thermograph::dyadic;
use super::{Form, Forms};
use crate::base::stack::deep;
use crate::base::{Budget, Error, Result};

/// How many characters an error quotes on each side of its place.
const CONTEXT: usize = 20;

impl Forms {
    #[allow(clippy::wrong_self_convention, reason = "named after the function in the language")]
    pub fn from_cgsuite(&mut self, text: &str, budget: &Budget) -> Result<Form> {
        let mut reader = Reader { forms: self, budget, text, place: 0 };
        let game = reader.game()?;
        reader.skip_spaces();
        if reader.rest().is_empty() { Ok(game) } else { Err(reader.expected("the end of the text")) }
    }
}

struct Reader<'a> {
    forms: &'a mut Forms,
    budget: &'a Budget,
    text: &'a str,
    /// In bytes.
    place: usize,
}

/// A run of bars.
struct Bars {
    count: usize,
    place: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.place..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(wanted).len()];
        self.place += taken.len();
        taken
    }

    fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.place += if found { token.len() } else { 0 };
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = self.rest().chars().next().map_or("the end".into(), |found| format!("`{}`", found.escape_debug()));
        self.error(self.place, &format!("expected {wanted}, found {found}"))
    }

    fn error(&self, place: usize, problem: &str) -> Error {
        let index = self.text[..place].chars().count();
        let error = Error::new(format!("cannot read the CGSuite text at character {}: {problem}", index + 1));
        let near: String = self.text.chars().take(index + CONTEXT).skip(index.saturating_sub(CONTEXT)).collect();
        if near.is_empty() { error } else { error.note(format!("near `{}`", near.escape_debug())) }
    }

    fn digits(&mut self) -> Result<Option<BigUint>> {
        let digits = self.take_while(|character| character.is_ascii_digit());
        self.budget.spend(digits.len())?;
        Ok(digits.parse().ok())
    }

    fn natural(&mut self) -> Result<BigUint> {
        self.digits()?.ok_or_else(|| self.expected("a digit"))
    }

    /// The sum of a number, a term and a star, of which at least one is there.
    fn game(&mut self) -> Result<Form> {
        self.budget.tick()?;
        self.skip_spaces();
        let parts = [self.number()?, deep(|| self.term())?, self.star()?];
        if parts.iter().all(Option::is_none) {
            return Err(self.expected("a game"));
        }
        parts.into_iter().flatten().try_fold(Form::ZERO, |sum, part| self.forms.add(sum, part, self.budget))
    }

    fn number(&mut self) -> Result<Option<Form>> {
        let start = self.place;
        let numerator = if self.eat("-") {
            -BigInt::from(self.natural()?)
        } else {
            let Some(digits) = self.digits()? else { return Ok(None) };
            digits.into()
        };
        let denominator = if self.eat("/") { self.natural()? } else { BigUint::one() };
        if denominator.count_ones() != 1 {
            return Err(self.error(start, "the denominator of a game must be a power of 2"));
        }
        let number = dyadic(&numerator, denominator.bits() - 1);
        Ok(Some(self.forms.number(&number)))
    }

    fn star(&mut self) -> Result<Option<Form>> {
        if !self.eat("*") {
            return Ok(None);
        }
        let nimber = self.digits()?.unwrap_or_else(BigUint::one);
        Ok(Some(self.forms.ups_and_star(BigInt::zero(), &nimber)))
    }

    fn term(&mut self) -> Result<Option<Form>> {
        let term = if self.eat("{") {
            self.braces()
        } else if self.eat("+-") {
            self.switch()
        } else if self.eat("Tiny") {
            self.tiny()
        } else if self.eat("Miny") {
            self.tiny().and_then(|tiny| self.forms.negate(tiny, self.budget))
        } else if self.eat("^") {
            self.ups('^')
        } else if self.eat("v") {
            self.ups('v').and_then(|ups| self.forms.negate(ups, self.budget))
        } else {
            return Ok(None);
        };
        term.map(Some)
    }

    fn braces(&mut self) -> Result<Form> {
        let start = self.place - 1;
        let (lists, bars) = self.bracketed("}")?;
        if bars.is_empty() {
            return Err(self.error(start, "these braces have no `|` between Left's and Right's options"));
        }
        self.split(&lists, &bars)
    }

    /// ±{a, b} is {a, b | −a, −b}.
    fn switch(&mut self) -> Result<Form> {
        let left = if self.eat("{") {
            self.games_until("}")?
        } else if self.eat("(") {
            self.games_until(")")?
        } else {
            vec![self.game()?]
        };
        let right = left.iter().map(|&option| self.forms.negate(option, self.budget)).collect::<Result<Vec<_>>>()?;
        self.forms.build(&left, &right, self.budget)
    }

    fn tiny(&mut self) -> Result<Form> {
        let start = self.place;
        self.expect("(")?;
        match self.games_until(")")?[..] {
            [game] => self.forms.tiny(game, self.budget),
            _ => Err(self.error(start, "`Tiny` and `Miny` take one game")),
        }
    }

    /// What follows the first arrow, as if it pointed up.
    fn ups(&mut self, arrow: char) -> Result<Form> {
        if self.eat("[") {
            let n = self.exponent("]")?;
            return self.sum_of_powers(n);
        }
        if self.eat("<") {
            // ↑ⁿ = {0 | * − ↑ − … − ↑ⁿ⁻¹}
            let n = self.exponent(">")?;
            let lower = self.sum_of_powers(n - 1)?;
            let (negative, star) = (self.forms.negate(lower, self.budget)?, self.forms.nimber(1));
            let right = self.forms.add(negative, star, self.budget)?;
            return self.forms.build(&[Form::ZERO], &[right], self.budget);
        }
        let count = match self.digits()? {
            Some(count) => count,
            None => (1 + self.take_while(|character| character == arrow).len()).into(),
        };
        Ok(self.forms.ups_and_star(count.into(), &BigUint::zero()))
    }

    fn exponent(&mut self, close: &str) -> Result<u32> {
        let start = self.place;
        let n = self.natural()?.to_u32().filter(|&n| n > 0);
        self.expect(close)?;
        n.ok_or_else(|| self.error(start, &format!("the exponent must be from 1 to {}", u32::MAX)))
    }

    /// ↑ + ↑² + … + ↑ⁿ, which is {↑ + … + ↑ⁿ⁻¹ | *}.
    fn sum_of_powers(&mut self, n: u32) -> Result<Form> {
        let star = self.forms.nimber(1);
        (0..n).try_fold(Form::ZERO, |sum, _| self.forms.build(&[sum], &[star], self.budget))
    }

    /// A list of games, or the one game that its bars make of it.
    fn games_until(&mut self, close: &str) -> Result<Vec<Form>> {
        let (lists, bars) = self.bracketed(close)?;
        self.side(&lists, &bars)
    }

    /// The lists of games up to `close`, and the bars between them.
    fn bracketed(&mut self, close: &str) -> Result<(Vec<Vec<Form>>, Vec<Bars>)> {
        let (mut lists, mut bars) = (vec![], vec![]);
        loop {
            lists.push(self.list(close)?);
            if self.eat(close) {
                return Ok((lists, bars));
            }
            let place = self.place;
            match self.take_while(|character| character == '|').len() {
                0 => return Err(self.expected(&format!("`,`, `|` or `{close}`"))),
                count => bars.push(Bars { count, place }),
            }
        }
    }

    fn list(&mut self, close: &str) -> Result<Vec<Form>> {
        let mut games = vec![];
        self.skip_spaces();
        let mut more = !self.rest().starts_with('|') && !self.rest().starts_with(close);
        while more {
            games.push(self.game()?);
            self.skip_spaces();
            more = self.eat(",");
        }
        Ok(games)
    }

    fn side(&mut self, lists: &[Vec<Form>], bars: &[Bars]) -> Result<Vec<Form>> {
        if bars.is_empty() { Ok(lists[0].clone()) } else { Ok(vec![deep(|| self.split(lists, bars))?]) }
    }

    /// The longest run of bars parts Left's options from Right's.
    fn split(&mut self, lists: &[Vec<Form>], bars: &[Bars]) -> Result<Form> {
        self.budget.spend(bars.len())?;
        let middle = (0..bars.len()).max_by_key(|&index| bars[index].count).unwrap_or(0);
        if bars[..middle].iter().any(|other| other.count == bars[middle].count) {
            let error = self.error(bars[middle].place, "the form is ambiguous, as two runs of bars are equally long");
            return Err(error.hint("add braces or a bar, as in {3||2|1}"));
        }
        let left = self.side(&lists[..=middle], &bars[..middle])?;
        let right = self.side(&lists[middle + 1..], &bars[middle + 1..])?;
        self.forms.build(&left, &right, self.budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    #[test]
    fn abbreviations_mean_their_forms() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        for pair in [
            ["0", " { | } "],
            ["-1/2*", "{-1/2|-1/2}"],
            ["*2", "{0,*|0,*}"],
            ["^^*", "{0|^}"],
            ["v3*2", "{vv*3|0}"],
            ["1/2^*", "{1/2,1/2*|1/2}"],
            ["+-1", "{1|-1}"],
            ["+-(1*)", "{1*|-1*}"],
            ["+-{2|1}", "{2|1||-1|-2}"],
            ["+-{1,{2|0}}", "{1,{2|0}|-1,{0|-2}}"],
            ["2Tiny(2)", "{2||2|0}"],
            ["Miny(1/4)", "{1/4|0||0}"],
            ["^[2]", "{^|*}"],
            ["v[2]*", "{0|0,v*}"],
            ["^<2>", "{0|v*}"],
            ["1v<2>", "{1^*|1}"],
            ["{4|3||2|||1}", "{{{4|3}|2}|1}"],
        ] {
            let [short, long] = pair.map(|text| forms.from_cgsuite(text, &budget).unwrap());
            assert!(short == long, "{pair:?}");
        }
    }

    #[test]
    fn errors_name_the_place() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        for (text, message) in [
            ("", "character 1: expected a game, found the end"),
            ("{0|1/3}", "character 4: the denominator"),
            ("1/0", "character 1: the denominator"),
            ("{3|2|1}", "character 5: the form is ambiguous"),
            ("{1,2}", "character 1: these braces have no `|`"),
            ("{0|↑}", "character 4: expected a game, found `↑`"),
            ("^<0>", "character 3: the exponent"),
            ("1 2", "character 3: expected the end"),
        ] {
            let error = forms.from_cgsuite(text, &budget).unwrap_err();
            assert!(error.message.contains(message), "{}", error.message);
        }
    }

    #[test]
    fn no_text_panics() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        let tokens: Vec<&str> = "{ } | | , ( ) +- - / * ^ v [ ] < > 0 1 Tiny( Miny é".split(' ').collect();
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let text: String = (0..random.u8(0..8)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            forms.from_cgsuite(&text, &budget).ok();
        }
        for opening in ["{", "+-", "Tiny("] {
            assert!(forms.from_cgsuite(&opening.repeat(50_000), &budget).is_err());
        }
    }
}
