//! Sums of positions and forms, as they were written.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::{Position, Ruleset, Value};
use crate::base::{Budget, Error, Result, hash_of, stack};
use crate::theory::{Canonical, Convention};

/// A larger multiple of a game is not kept as a sum of its copies.
pub const MOST_COPIES_WRITTEN_OUT: usize = 64;

impl Ruleset {
    /// The game that starts at these coordinates, which the caller has checked.
    pub fn game_at(&self, coords: impl IntoIterator<Item = Value>) -> Game {
        Game::from(self.under(Convention::Normal).at(coords)).under(self.convention())
    }
}

impl Position {
    pub fn brief(&self) -> String {
        Game::from(self.clone()).brief()
    }
}

/// A form `{left | right}` with its options as they were written.
pub struct Written {
    pub value: Canonical,
    /// Left's, then Right's.
    pub options: [Vec<Game>; 2],
    /// Whether each player may also move to the form itself.
    pub passes: [bool; 2],
    /// It is a misère canonical form, with its options in their standard order.
    pub is_simplest: bool,
    /// Whether both players have the same moves, here and below.
    pub is_impartial: bool,
    /// Whether a pass or a loopy value stands anywhere in it.
    pub is_loopy: bool,
    /// With these, a form that shares its parts is not walked as a tree.
    height: usize,
    hash: u64,
}

impl Written {
    pub fn new(value: Canonical, options: [Vec<Game>; 2], passes: [bool; 2], is_impartial: bool) -> Written {
        let terms = options.iter().flatten().flat_map(Game::terms);
        let height = terms
            .map(|term| if let Atom::Written(inner) = &term.atom { inner.height + 1 } else { 0 })
            .fold(0, usize::max);
        let is_loopy = passes != [false; 2] || value.is_loopy() || options.iter().flatten().any(Game::has_loopy_form);
        Written {
            is_loopy,
            hash: hash_of(&(&options, passes)),
            height,
            value,
            options,
            passes,
            is_simplest: false,
            is_impartial: is_impartial && !is_loopy,
        }
    }

    /// It tells most forms apart without a walk through their options.
    pub(super) fn outline(&self) -> impl Ord {
        (self.height, self.options[0].len(), self.hash, self.passes, self.is_simplest)
    }
}

impl Hash for Written {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl From<Written> for Game {
    fn from(form: Written) -> Game {
        Atom::Written(Arc::new(form)).into()
    }
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    Value(Canonical),
    Written(Arc<Written>),
    Position(Position),
    Multiple(Arc<Multiple>),
}

/// More copies of one atom than are written out. That atom is no multiple itself.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Multiple {
    pub atom: Atom,
    pub copies: BigUint,
}

impl Atom {
    /// None for a position or a multiple.
    pub fn value(&self) -> Option<&Canonical> {
        match self {
            Atom::Value(value) => Some(value),
            Atom::Written(written) => Some(&written.value),
            Atom::Position(_) | Atom::Multiple(_) => None,
        }
    }
}

/// One part of a sum.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub atom: Atom,
    pub negated: bool,
}

impl Term {
    /// The position that it is, or whose negative it is.
    pub fn position(&self) -> Option<&Position> {
        if let Atom::Position(position) = &self.atom { Some(position) } else { None }
    }

    /// Whether it is the number 0, as an empty `sum` leaves it in a longer one.
    pub fn is_zero(&self) -> bool {
        matches!(&self.atom, Atom::Value(value) if Value::from(value.clone()) == Value::Int(0))
    }

    /// The atom of which it has one copy or more, and their number if it is a multiple.
    pub fn counted(&self) -> (&Atom, Option<&BigUint>) {
        match &self.atom {
            Atom::Multiple(multiple) => (&multiple.atom, Some(&multiple.copies)),
            atom => (atom, None),
        }
    }
}

impl From<Position> for Term {
    fn from(position: Position) -> Term {
        Term { atom: Atom::Position(position), negated: false }
    }
}

/// A sum of terms in their written order. A lone position is a sum of one, and `zero` is the sum of none.
#[derive(Clone)]
pub struct Game(Arc<Sum>);

#[derive(Clone)]
struct Sum {
    terms: SmallVec<[Term; 1]>,
    /// Only of a sum without positions, which prints as this and may stand in a set.
    value: Option<Canonical>,
    convention: Convention,
}

impl Drop for Sum {
    fn drop(&mut self) {
        stack::deep(|| self.terms.clear());
    }
}

impl From<Atom> for Game {
    fn from(atom: Atom) -> Game {
        Game::sum([Term { atom, negated: false }])
    }
}

impl From<Position> for Game {
    fn from(position: Position) -> Game {
        Atom::Position(position).into()
    }
}

impl Game {
    pub fn sum(terms: impl IntoIterator<Item = Term>) -> Game {
        let terms: SmallVec<[Term; 1]> = terms.into_iter().collect();
        let value = if let [Term { atom, negated: false }] = &terms[..] { atom.value().cloned() } else { None };
        Game(Arc::new(Sum { terms, value, convention: Convention::Normal }))
    }

    pub fn terms(&self) -> &[Term] {
        &self.0.terms
    }

    pub fn value(&self) -> Option<&Canonical> {
        self.0.value.as_ref()
    }

    /// A sum without positions, with its value. A lone canonical form becomes just that value.
    pub fn valued(mut self, value: Canonical) -> Value {
        if let [Term { atom: Atom::Value(_), .. }] = self.terms() {
            return value.into();
        }
        Arc::make_mut(&mut self.0).value = Some(value);
        Value::Game(self)
    }

    pub fn is_misere(&self) -> bool {
        self.convention() == Convention::Misere
    }

    pub fn convention(&self) -> Convention {
        self.0.convention
    }

    pub fn under(mut self, convention: Convention) -> Game {
        if convention != self.convention() {
            let sum = Arc::make_mut(&mut self.0);
            (sum.convention, sum.value) = (convention, None);
        }
        self
    }

    /// The ruleset of a puzzle's position among its terms.
    pub fn puzzle(&self) -> Option<&Ruleset> {
        self.terms().iter().find_map(|term| match &term.atom {
            Atom::Position(Position { ruleset, .. }) if ruleset.rules().is_puzzle => Some(ruleset),
            _ => None,
        })
    }

    /// Whether its parts are positions of scoring games. One is only if all are.
    pub fn is_scoring(&self) -> bool {
        self.terms()
            .first()
            .is_some_and(|term| matches!(term.counted().0, Atom::Position(its) if its.ruleset.rules().is_scoring))
    }

    /// Whether a move in one of its parts may bring points or another move.
    pub fn has_gains(&self) -> bool {
        self.positions().any(|its| its.ruleset.rules().has_gains())
    }

    /// Whether it is one misère canonical form, so that only an identical game equals it.
    pub fn is_misere_value(&self) -> bool {
        self.is_misere()
            && match self.terms() {
                [Term { atom: Atom::Written(form), negated: false }] => form.is_simplest,
                [Term { atom: Atom::Value(heap), negated: false }] => heap.as_nimber().is_some(),
                _ => false,
            }
    }

    pub fn has_loopy_form(&self) -> bool {
        let is_loopy = |term: &Term| match term.counted().0 {
            Atom::Value(value) => value.is_loopy(),
            Atom::Written(form) => form.is_loopy,
            _ => false,
        };
        self.terms().iter().any(is_loopy)
    }

    pub fn has_position(&self) -> bool {
        self.value().is_none() && self.positions().next().is_some()
    }

    /// The position of each term that has one. That of a multiple comes once.
    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.terms().iter().filter_map(|term| if let Atom::Position(its) = term.counted().0 { Some(its) } else { None })
    }

    pub fn has_multiple(&self) -> bool {
        self.terms().iter().any(|term| term.counted().1.is_some())
    }

    /// Whether it has more than one part.
    pub fn is_sum(&self) -> bool {
        self.terms().len() > 1 || self.has_multiple()
    }

    /// Each term that is no multiple, and one copy of each multiple with the number of its copies.
    pub fn counted_terms(&self) -> impl Iterator<Item = (Term, Option<&BigUint>)> {
        self.terms()
            .iter()
            .map(|term| (Term { atom: term.counted().0.clone(), negated: term.negated }, term.counted().1))
    }

    /// The sum of so many copies. A few are written out.
    pub fn times(&self, copies: &BigUint) -> Game {
        if let Some(few) = copies.to_usize().filter(|&few| few <= MOST_COPIES_WRITTEN_OUT) {
            return Game::sum(self.terms().iter().cycle().take(few * self.terms().len()).cloned());
        }
        Game::sum(self.counted_terms().map(|(Term { atom, negated }, own)| {
            let copies = own.map_or_else(|| copies.clone(), |own| own * copies);
            Term { atom: Atom::Multiple(Multiple { atom, copies }.into()), negated }
        }))
    }

    /// The same game with each multiple written out.
    pub fn written_out(&self, budget: &Budget) -> Result<Game> {
        if !self.has_multiple() {
            return Ok(self.clone());
        }
        let mut terms = vec![];
        for (term, copies) in self.counted_terms() {
            let count = copies.map_or(Some(1), ToPrimitive::to_usize);
            let Some(count) = count.filter(|&count| budget.has_room(count.saturating_mul(2 * size_of::<Term>())))
            else {
                return Err(Error::too_large(format!("{} has too many parts to take one by one", self.brief())).hint(
                    "a large multiple can be solved only by the `value` of its part, so that part must have one",
                ));
            };
            budget.spend(count)?;
            terms.extend(std::iter::repeat_n(term, count));
        }
        Ok(Game::sum(terms).under(self.convention()))
    }

    /// The terms in an order that does not depend on how the sum was written.
    pub fn sorted_terms(&self) -> SmallVec<[&Term; 4]> {
        let mut terms: SmallVec<[&Term; 4]> = self.terms().iter().collect();
        terms.sort();
        terms
    }

    /// The position that it is, if it is just one.
    pub fn position(&self) -> Option<&Position> {
        match self.terms() {
            [Term { atom: Atom::Position(position), negated: false }] => Some(position),
            _ => None,
        }
    }

    pub fn plus(mut self, other: &Game) -> Game {
        let sum = Arc::make_mut(&mut self.0);
        sum.terms.extend(other.terms().iter().cloned());
        sum.value = None;
        self
    }

    pub fn negated(&self) -> Game {
        Game::sum(self.terms().iter().map(|term| Term { atom: term.atom.clone(), negated: !term.negated }))
    }

    /// The sum after a move that turned the term at `index` into `option`.
    pub fn replacing(&self, index: usize, option: &Game) -> Game {
        Game::sum(self.terms()[..index].iter().chain(option.terms()).chain(&self.terms()[index + 1..]).cloned())
            .under(self.convention())
    }

    pub fn brief(&self) -> String {
        Value::Game(self.clone()).brief()
    }
}
