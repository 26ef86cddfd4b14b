//! Reads a partizan game, short or loopy.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::cursor::Cursor;
use crate::base::stack::deep;
use crate::base::{Budget, Result};
use crate::theory::thermograph::dyadic;
use crate::theory::{Form, Forms, Sides, Target, Vertex};

impl Forms {
    #[allow(clippy::wrong_self_convention, reason = "named after the function in the language")]
    pub fn from_cgsuite(&mut self, text: &str, budget: &Budget) -> Result<Sides> {
        let mut reader = Reader { forms: self, budget, text: Cursor::new(text), graph: vec![], open: vec![] };
        let game = reader.sided()?;
        let game = reader.closed(game)?;
        reader.text.end().map(|()| game)
    }
}

struct Reader<'a> {
    forms: &'a mut Forms,
    budget: &'a Budget,
    text: Cursor<'a>,
    /// The forms with a cycle through them.
    graph: Vec<[Vec<Vertex>; 2]>,
    /// The labelled forms whose braces are open, each with its place in the graph.
    open: Vec<(&'a str, usize)>,
}

/// Stands for `pass` until its form is known.
const PASS: Vertex = Target::Inner(usize::MAX);

/// A run of bars.
struct Bars {
    count: usize,
    place: usize,
}

impl Reader<'_> {
    fn digits(&mut self) -> Result<Option<BigUint>> {
        let digits = self.text.take_while(|character| character.is_ascii_digit());
        self.budget.spend(digits.len())?;
        Ok(digits.parse().ok())
    }

    fn natural(&mut self) -> Result<BigUint> {
        self.digits()?.ok_or_else(|| self.text.expected("a digit"))
    }

    /// The value of a game that is whole, as one must be to stand in a sum.
    fn closed(&mut self, game: Vertex) -> Result<Sides> {
        match game {
            Target::Leaf(value) => Ok(value),
            Target::Inner(number) if game != PASS && self.open.is_empty() => {
                Ok(self.forms.values(&self.graph, self.budget)?[number])
            }
            _ => Err(self.text.error(self.text.place, "`pass` and labels may stand only as whole options of a form")),
        }
    }

    /// `s & t` has the onside of s and the offside of t.
    fn sided(&mut self) -> Result<Vertex> {
        let game = self.game()?;
        self.text.skip_spaces();
        let start = self.text.place;
        if !self.text.eat("&") {
            return Ok(game);
        }
        let (on, off) = (self.closed(game)?, self.game().and_then(|game| self.closed(game))?);
        // Only stoppers can be checked.
        let is_wrong = on.is_stopper() == Some(true)
            && off.is_stopper() == Some(true)
            && !self.forms.order_of(on, off, self.budget)?.is_some_and(|order| order.is_ge());
        if !is_wrong {
            return Ok(Target::Leaf(on.and(off)));
        }
        Err(self.text.error(start, "the onside must be at least the offside"))
    }

    /// The sum of a number, a term and a star, of which at least one is there.
    fn game(&mut self) -> Result<Vertex> {
        self.budget.tick()?;
        self.text.skip_spaces();
        let short = |form: Option<Form>| form.map(|form| Target::Leaf(form.into()));
        let mut parts = [short(self.number()?), deep(|| self.term())?, short(self.star()?)].into_iter().flatten();
        let first = parts.next().ok_or_else(|| self.text.expected("a game"))?;
        parts.try_fold(first, |sum, part| {
            let (sum, part) = (self.closed(sum)?, self.closed(part)?);
            self.forms.sum(sum, part, self.budget).map(Target::Leaf)
        })
    }

    fn number(&mut self) -> Result<Option<Form>> {
        let start = self.text.place;
        let numerator = if self.text.eat("-") {
            -BigInt::from(self.natural()?)
        } else {
            let Some(digits) = self.digits()? else { return Ok(None) };
            digits.into()
        };
        let denominator = if self.text.eat("/") { self.natural()? } else { BigUint::one() };
        if denominator.count_ones() != 1 {
            return Err(self.text.error(start, "the denominator of a game must be a power of 2"));
        }
        let number = dyadic(&numerator, denominator.bits() - 1);
        Ok(Some(self.forms.number(&number)))
    }

    fn star(&mut self) -> Result<Option<Form>> {
        if !self.text.eat("*") {
            return Ok(None);
        }
        let nimber = self.digits()?.unwrap_or_else(BigUint::one);
        Ok(Some(self.forms.ups_and_star(BigInt::zero(), &nimber)))
    }

    fn term(&mut self) -> Result<Option<Vertex>> {
        if let Some(name) = Sides::NAMES.into_iter().find(|name| self.text.eat(name)) {
            return self.forms.named(name, self.budget).map(|value| Some(Target::Leaf(value)));
        }
        let (term, is_negated) = if self.text.eat("pass") || self.text.eat("Pass") {
            return Ok(Some(PASS));
        } else if self.text.eat("{") {
            return self.braces().map(Some);
        } else if self.text.eat("+-") {
            (self.switch()?, false)
        } else if self.text.eat("Tiny") {
            (self.tiny()?, false)
        } else if self.text.eat("Miny") {
            (self.tiny()?, true)
        } else if self.text.eat("^") {
            (self.ups('^')?, false)
        } else if self.text.eat("v") {
            (self.ups('v')?, true)
        } else if self.text.rest().starts_with(|first: char| first.is_ascii_alphabetic()) {
            return self.labelled().map(Some);
        } else {
            return Ok(None);
        };
        Ok(Some(Target::Leaf(if is_negated { self.forms.negative_of(term, self.budget)? } else { term })))
    }

    /// `a{0|{a|*}}`, or the `a` inside it. CGSuite's input has a colon after the label.
    fn labelled(&mut self) -> Result<Vertex> {
        let start = self.text.place;
        let label = self.text.take_while(|character| character.is_ascii_alphanumeric());
        if !self.text.eat("{") && !self.text.eat(":{") {
            let form = self.open.iter().rfind(|(own, _)| *own == label).map(|(_, number)| Target::Inner(*number));
            self.text.place = if form.is_some() { self.text.place } else { start };
            return form.ok_or_else(|| self.text.expected("a game"));
        }
        let number = self.graph.len();
        self.graph.push(Default::default());
        self.open.push((label, number));
        let form = self.braces()?;
        self.open.pop();
        if let Target::Inner(own) = form {
            self.graph[number] = self.graph[own].clone();
        }
        Ok(form)
    }

    fn braces(&mut self) -> Result<Vertex> {
        let start = self.text.place - 1;
        let (lists, bars) = self.bracketed("}")?;
        if bars.is_empty() {
            return Err(self.text.error(start, "these braces have no `|` between Left's and Right's options"));
        }
        self.split(&lists, &bars)
    }

    /// ±{a, b} is {a, b | −a, −b}.
    fn switch(&mut self) -> Result<Sides> {
        let left = if self.text.eat("{") {
            self.games_until("}")?
        } else if self.text.eat("(") {
            self.games_until(")")?
        } else {
            vec![self.game()?]
        };
        let mut options = [vec![], vec![]];
        for option in left {
            let value = self.closed(option)?;
            options[0].push(Target::Leaf(value));
            options[1].push(Target::Leaf(self.forms.negative_of(value, self.budget)?));
        }
        self.forms.form(options, self.budget)
    }

    fn tiny(&mut self) -> Result<Sides> {
        let start = self.text.place;
        self.text.expect("(")?;
        match &self.games_until(")")?[..] {
            [game] => self.closed(game.clone()).and_then(|game| self.forms.tiny(game, self.budget)),
            _ => Err(self.text.error(start, "`Tiny` and `Miny` take one game")),
        }
    }

    /// What follows the first arrow, as if it pointed up.
    fn ups(&mut self, arrow: char) -> Result<Sides> {
        if self.text.eat("[on]") {
            return self.forms.named("upon", self.budget);
        } else if self.text.eat("<on>") {
            return self.forms.from_cgsuite("{0||0|0,pass}", self.budget);
        } else if self.text.eat("[") {
            return self.exponent("]").and_then(|n| self.forms.sum_of_up_powers(n, self.budget)).map(Into::into);
        } else if self.text.eat("<") {
            return self.exponent(">").and_then(|n| self.forms.up_power(n, self.budget)).map(Into::into);
        }
        let count = match self.digits()? {
            Some(count) => count,
            None => (1 + self.text.take_while(|character| character == arrow).len()).into(),
        };
        Ok(self.forms.ups_and_star(count.into(), &BigUint::zero()).into())
    }

    fn exponent(&mut self, close: &str) -> Result<u32> {
        let start = self.text.place;
        let n = self.natural()?.to_u32().filter(|&n| n > 0);
        self.text.expect(close)?;
        n.ok_or_else(|| self.text.error(start, &format!("the exponent must be from 1 to {}", u32::MAX)))
    }

    /// A list of games, or the one game that its bars make of it.
    fn games_until(&mut self, close: &str) -> Result<Vec<Vertex>> {
        let (lists, bars) = self.bracketed(close)?;
        self.side(&lists, &bars)
    }

    /// The lists of games up to `close`, and the bars between them.
    fn bracketed(&mut self, close: &str) -> Result<(Vec<Vec<Vertex>>, Vec<Bars>)> {
        let (mut lists, mut bars) = (vec![], vec![]);
        loop {
            lists.push(self.list(close)?);
            if self.text.eat(close) {
                return Ok((lists, bars));
            }
            let place = self.text.place;
            match self.text.take_while(|character| character == '|').len() {
                0 => return Err(self.text.expected(&format!("`,`, `|` or `{close}`"))),
                count => bars.push(Bars { count, place }),
            }
        }
    }

    fn list(&mut self, close: &str) -> Result<Vec<Vertex>> {
        let mut games = vec![];
        self.text.skip_spaces();
        let mut more = !self.text.rest().starts_with('|') && !self.text.rest().starts_with(close);
        while more {
            games.push(self.sided()?);
            self.text.skip_spaces();
            more = self.text.eat(",");
        }
        Ok(games)
    }

    fn side(&mut self, lists: &[Vec<Vertex>], bars: &[Bars]) -> Result<Vec<Vertex>> {
        if bars.is_empty() { Ok(lists[0].clone()) } else { Ok(vec![deep(|| self.split(lists, bars))?]) }
    }

    /// The longest run of bars parts Left's options from Right's.
    fn split(&mut self, lists: &[Vec<Vertex>], bars: &[Bars]) -> Result<Vertex> {
        self.budget.spend(bars.len())?;
        let middle = (0..bars.len()).max_by_key(|&index| bars[index].count).unwrap_or(0);
        if bars[..middle].iter().any(|other| other.count == bars[middle].count) {
            let error =
                self.text.error(bars[middle].place, "the form is ambiguous, as two runs of bars are equally long");
            return Err(error.hint("add braces or a bar, as in {3||2|1}"));
        }
        let left = self.side(&lists[..=middle], &bars[..middle])?;
        let right = self.side(&lists[middle + 1..], &bars[middle + 1..])?;
        let is_whole = |option: &Vertex| *option == PASS || matches!(option, Target::Leaf(_));
        let is_whole = left.iter().chain(&right).all(is_whole);
        let own = Target::Inner(if is_whole { 0 } else { self.graph.len() });
        let options = [left, right]
            .map(|side| side.into_iter().map(|option| if option == PASS { own.clone() } else { option }).collect());
        if is_whole {
            return self.forms.form(options, self.budget).map(Target::Leaf);
        }
        self.graph.push(options);
        Ok(own)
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
            ["a{0|a}", "over"],
            ["a{0|{a|*}}", "b:{0|{b|*}}"],
            ["a{0||b{1|a,b}|0}", "N1{0|{{1|N1,pass}|0}}"],
            ["{a{a|0}|a{1|a}}", "{under|1over}"],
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
            ("a{0|b}", "character 5: expected a game, found `b`"),
            ("1 2", "character 3: expected the end"),
        ] {
            let error = forms.from_cgsuite(text, &budget).unwrap_err();
            assert!(error.message.contains(message), "{}", error.message);
        }
    }

    #[test]
    fn no_text_panics() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        let tokens: Vec<&str> = "{ } | | , ( ) +- - / * ^ v [ ] < > 0 1 a a{ Tiny( Miny é".split(' ').collect();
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
