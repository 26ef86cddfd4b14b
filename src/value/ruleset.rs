//! Rulesets and their positions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Global, Items, Linked, Template, Value};
use crate::base::{Name, Set, SourceId, stack, words};
use crate::ir;
use crate::theory::Convention;

/// A game definition with its parameters.
#[derive(Clone)]
pub struct Ruleset(Arc<Chosen>);

#[derive(Clone)]
struct Chosen {
    definition: Linked,
    parameters: Arc<Items>,
    /// That of the games which it gives. The ruleset of a position is always under normal play.
    convention: Convention,
    /// Empty, except in a [flattened](Ruleset::flattened) ruleset.
    lengths: Vec<usize>,
    /// Empty, except in a [family](Ruleset::family).
    free: Vec<(usize, Template)>,
}

impl Ruleset {
    pub fn new(definition: Linked, parameters: Vec<Value>) -> Ruleset {
        Ruleset(Arc::new(Chosen {
            definition,
            parameters: Items::new(parameters),
            convention: Convention::Normal,
            lengths: vec![],
            free: vec![],
        }))
    }

    pub fn definition(&self) -> &Linked {
        &self.0.definition
    }

    pub fn parameters(&self) -> &Arc<Items> {
        &self.0.parameters
    }

    pub fn rules(&self) -> &ir::Game {
        self.definition().game().expect("only a game makes a ruleset")
    }

    pub fn is_misere(&self) -> bool {
        self.convention() == Convention::Misere
    }

    pub fn convention(&self) -> Convention {
        self.0.convention
    }

    pub fn under(&self, convention: Convention) -> Ruleset {
        if convention == self.convention() {
            return self.clone();
        }
        Ruleset(Arc::new(Chosen { convention, ..(*self.0).clone() }))
    }

    /// The ruleset for just the positions whose lists and tuples have these lengths, with each entry as a coordinate of
    /// its cells. It names a table, and no position has it. Without lengths it is the ruleset as written.
    pub fn flattened(&self, lengths: Vec<usize>) -> Ruleset {
        Ruleset(Arc::new(Chosen { lengths, ..(*self.0).clone() }))
    }

    pub fn lengths(&self) -> &[usize] {
        &self.0.lengths
    }

    /// All the rulesets whose parameters at these places have these forms. The prover reads the numbers that vary as
    /// further coordinates, which no move changes. No position has it.
    pub fn family(&self, free: Vec<(usize, Template)>) -> Ruleset {
        Ruleset(Arc::new(Chosen { free, ..(*self.0).clone() }))
    }

    pub fn free(&self) -> &[(usize, Template)] {
        &self.0.free
    }

    /// How many numbers vary in its parameters.
    pub fn free_numbers(&self) -> usize {
        self.free().iter().map(|(_, template)| template.free()).sum()
    }

    /// The ruleset of a family that has these as the numbers that vary.
    pub fn member(&self, numbers: &[i64]) -> Ruleset {
        let (mut parameters, mut numbers) = (self.parameters().to_vec(), numbers.iter().copied());
        self.free().iter().for_each(|(place, template)| parameters[*place] = template.filled(&mut numbers));
        Ruleset::new(self.definition().clone(), parameters).under(self.convention())
    }

    /// Whether the two are equal, but for the source text of the parameters that vary.
    pub fn is_same_family(&self, other: &Ruleset) -> bool {
        self == other
            || (!self.free().is_empty() && self.free() == other.free() && self.member(&[]) == other.member(&[]))
    }

    /// The coordinates of a position, from the integers of its cell.
    pub fn coords_at(&self, cell: &[i64]) -> Coords {
        let mut entries = cell.iter().copied().map(Value::Int);
        if self.lengths().is_empty() {
            return entries.collect();
        }
        let coordinate = |(coordinate, &length): (&ir::Coordinate, &usize)| match coordinate.kind {
            ir::Kind::List => entries.by_ref().take(length).collect(),
            ir::Kind::Any => Value::tuple(entries.by_ref().take(length).collect()),
            _ => entries.next().unwrap_or_default(),
        };
        self.rules().coordinates.iter().zip(self.lengths()).map(coordinate).collect()
    }

    pub fn coordinate_names(&self) -> Vec<Name> {
        self.rules().coordinates.iter().map(|coordinate| coordinate.name.clone()).collect()
    }

    pub fn arity(&self) -> usize {
        self.rules().coordinates.len()
    }

    /// Whether it is the prelude's one native ruleset.
    pub fn is_hackenbush(&self) -> bool {
        let unit = &self.definition().unit;
        unit.span.source == SourceId::PRELUDE && unit.globals.iter().any(|global| &*global.name == "hackenbush_cuts")
    }

    /// Whether its definition, or a function or ruleset among its parameters, has one of these identities.
    pub fn rests_on(&self, definitions: &Set<u64>) -> bool {
        let is_one = |parameter: &Value| match parameter {
            Value::Definition(linked) => definitions.contains(&linked.id),
            Value::Ruleset(ruleset) => stack::deep(|| ruleset.rests_on(definitions)),
            _ => false,
        };
        definitions.contains(&self.definition().id) || self.parameters().iter().any(is_one)
    }

    pub fn is_same_allocation(&self, other: &Ruleset) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// `Chocolate[3](x, y, z)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.brief(), words::join(self.coordinate_names(), ", "))
    }

    pub fn brief(&self) -> String {
        if self.free().is_empty() {
            return Value::Ruleset(self.clone()).brief();
        }
        // A parameter that varies holds its source text.
        let text = |(place, parameter): (usize, &Value)| match parameter.letters() {
            Some(letters) if self.free().iter().any(|(own, _)| *own == place) => letters.iter().collect(),
            _ => parameter.brief(),
        };
        let parameters = words::join(self.parameters().iter().enumerate().map(text), ", ");
        let name = format!("{}[{parameters}]", self.definition().unit.name);
        if self.is_misere() { format!("misere({name})") } else { name }
    }

    /// The position at these coordinates, which the caller has checked.
    pub fn at(&self, coords: impl IntoIterator<Item = Value>) -> Position {
        Position { ruleset: self.clone(), coords: coords.into_iter().collect() }
    }
}

impl Linked {
    /// What the global with this index stands for, if it is defined.
    pub fn global(&self, index: usize) -> Option<Value> {
        match &self.globals[index] {
            Global::Value(value) => Some(value.clone()),
            Global::Member(member) => Some(self.sibling(*member).into_value()),
            Global::Missing { .. } => None,
        }
    }

    /// What naming the definition gives.
    pub fn into_value(self) -> Value {
        match self.game() {
            Some(game) if game.parameters == 0 => Value::Ruleset(Ruleset::new(self, vec![])),
            _ => Value::Definition(self),
        }
    }
}

/// `positions(G, n)`, not yet listed.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PositionStream {
    pub ruleset: Ruleset,
    /// The largest value of each coordinate. Either all have one, or none has.
    pub bounds: Vec<Option<i64>>,
}

impl PositionStream {
    pub fn value(ruleset: &Ruleset, bound: Option<i64>) -> Value {
        Value::Positions(PositionStream { ruleset: ruleset.clone(), bounds: vec![bound; ruleset.arity()] }.into())
    }

    pub fn is_endless(&self) -> bool {
        self.bounds.contains(&None)
    }
}

pub type Coords = SmallVec<[Value; 3]>;

#[derive(Clone)]
pub struct Position {
    pub ruleset: Ruleset,
    pub coords: Coords,
}

impl Position {
    /// The coordinates as users see them: a tuple, or the only one.
    pub fn coords_value(coords: &[Value]) -> Value {
        match coords {
            [only] => only.clone(),
            _ => Value::tuple(coords.to_vec()),
        }
    }

    /// The coordinates, if all are machine integers.
    pub fn cell(&self) -> Option<SmallVec<[i64; 4]>> {
        self.coords.iter().map(Value::small).collect()
    }
}
