//! The tree that is run: names resolved to slots, and every kind of clause lowered to one loop form.

mod constraints;
mod lower;
mod rules;
mod walk;

use std::sync::Arc;

pub use constraints::Arrival;
pub use lower::lower;
use num_rational::BigRational;

use crate::base::{Error, Name, Span, words};
pub use crate::syntax::tree::{Collection, Comparison, Ending, Gather, Ident, Notation, Operator, Player, Unary};

/// A place in a frame. Each name that a unit binds has its own.
pub type Slot = usize;

/// One statement, lowered. A unit is closed: all that it reads from outside is listed in `globals`.
#[derive(Debug)]
pub struct Unit {
    pub name: Name,
    pub span: Span,
    pub slots: Vec<Name>,
    /// For each slot, where its name is written.
    pub binders: Vec<Option<Span>>,
    /// Each with the place of its first use.
    pub globals: Vec<Ident>,
    /// Of its deepest expression.
    pub depth: usize,
    pub body: Body,
}

impl Unit {
    /// The error for a use of a name that is not defined. `near` is a defined one that may be meant.
    pub fn unknown_name(&self, ident: &Ident, near: Option<&str>) -> Error {
        let local = words::nearest(&ident.name, self.slots.iter().map(|name| &**name));
        let hint = match self.slots.contains(&ident.name) {
            true => Some("a clause's name is known only in the item and in the clauses after it".to_owned()),
            false => local.or(near).map(|near| format!("did you mean `{near}`?")),
        };
        Error::new(format!("`{}` is not defined", ident.name)).at(ident.span).maybe_hint(hint)
    }
}

#[derive(Debug)]
pub enum Body {
    Function(Arc<Function>),
    Game(Game),
    Let(Pattern, Expr),
    Assert(Vec<Step>, Expr),
    Prove(Vec<Step>, Expr),
    Print(Vec<Step>, Vec<Expr>),
    Show(Expr),
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Slot>,
    /// The slots of the enclosing frame that the body reads.
    pub captures: Vec<Slot>,
    pub body: Expr,
    /// The source text, by which a function without a name prints.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Slot(Slot),
    Tuple(Vec<Pattern>, Span),
}

/// One level of a loop nest.
#[derive(Clone, Debug)]
pub enum Step {
    Each(Pattern, Expr),
    Count {
        slot: Slot,
        start: Expr,
        end: Expr,
        inclusive: bool,
    },
    If(Expr),
    With(Pattern, Expr),
    /// The amounts of a `subtract` rule: one number or several, each positive.
    Amounts {
        slot: Slot,
        amounts: Expr,
        from: Expr,
        from_natural: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Number(Box<BigRational>),
    Text(Box<str>),
    Bool(bool),
    None,
    Local(Slot),
    Global(usize),
    Collection(Collection, Vec<Expr>),
    Comprehension(Gather, Vec<Step>, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// Too many operators to nest.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Range {
        ends: Box<[Expr; 2]>,
        inclusive: bool,
    },
    If(Box<[Expr; 3]>),
    With(Vec<Step>, Box<Expr>),
    Lambda(Arc<Function>),
    Call(Box<Call>),
    Index(Box<Expr>, Vec<Expr>),
    Tail(Box<[Expr; 2]>),
    Field(Box<Expr>, Ident),
    Notation(Box<Notation>),
    /// Left's options and Right's; none for `±`, where Right's are the negatives of Left's.
    Form(Vec<Expr>, Option<Vec<Expr>>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Expr,
    pub unnamed: Vec<Expr>,
    pub named: Vec<(Ident, Expr)>,
}

/// A game's frame starts with its parameters, then its coordinates.
#[derive(Debug)]
pub struct Game {
    pub parameters: usize,
    pub coordinates: Vec<Coordinate>,
    /// Where `self` goes, if a rule reads it.
    pub own_slot: Option<Slot>,
    /// Where `mover` goes, if a rule reads it.
    pub mover_slot: Option<Slot>,
    pub is_partizan: bool,
    pub moves: Vec<Move>,
    pub clamps: Vec<Clamp>,
    pub requires: Vec<Require>,
    /// The first whose condition holds counts.
    pub endings: Vec<(Ending, Expr)>,
    /// Whether an ending names a winner or reads `mover`, so that it may differ with the player to move.
    pub has_sided_endings: bool,
    /// Whether it has `scoring`, `final` or `end if`. Then each of its endings is [`Ending::End`].
    pub is_scoring: bool,
    pub has_again: bool,
    pub finals: Vec<Final>,
    pub is_puzzle: bool,
    /// A puzzle is solved where any of them holds.
    pub goals: Vec<Expr>,
    /// How a position looks. It has no bearing on play.
    pub picture: Option<Expr>,
}

impl Game {
    pub fn is_heap_game(&self) -> bool {
        matches!(&self.coordinates[..], [only] if only.kind == Kind::Natural)
    }

    /// Whether a move may bring points or another move. Such a game has no value.
    pub fn has_gains(&self) -> bool {
        self.is_scoring || self.has_again
    }

    pub fn declares_a_draw(&self) -> bool {
        self.endings.iter().any(|(ending, _)| *ending == Ending::Draw)
    }

    /// Whether it has an ending that leaves a game without a value. Under normal play a lost position is just a finished one.
    pub fn declares_a_result(&self) -> bool {
        self.endings.iter().any(|(ending, _)| !matches!(ending, Ending::Lose | Ending::End))
    }

    pub fn has_only_naturals(&self) -> bool {
        self.coordinates.iter().all(|coordinate| coordinate.kind == Kind::Natural)
    }

    pub fn has_only_numbers(&self) -> bool {
        self.coordinates.iter().all(|coordinate| matches!(coordinate.kind, Kind::Natural | Kind::Int))
    }

    /// Whether the coordinates are numbers, of which some may be negative.
    pub fn is_signed(&self) -> bool {
        self.has_only_numbers() && !self.has_only_naturals()
    }

    /// Whether it is an impartial game without gains, on lists or on what may be tuples, and perhaps natural numbers.
    pub fn is_on_sequences(&self) -> bool {
        let suits = |coordinate: &Coordinate| matches!(coordinate.kind, Kind::Natural | Kind::List | Kind::Any);
        let clamps_numbers = self.clamps.iter().all(|clamp| self.coordinates[clamp.coordinate].kind == Kind::Natural);
        self.coordinates.iter().all(suits)
            && clamps_numbers
            && !self.has_only_naturals()
            && !self.is_partizan
            && !self.has_gains()
            && !self.is_puzzle
    }

    pub fn has_board(&self) -> bool {
        self.coordinates.iter().any(|coordinate| coordinate.kind == Kind::Grid)
    }

    pub fn has_constraints(&self) -> bool {
        !self.clamps.is_empty() || !self.requires.is_empty()
    }

    pub fn only_rewrites(&self) -> bool {
        !self.has_constraints()
            && self.endings.is_empty()
            && !self.is_puzzle
            && !self.has_gains()
            && !self.moves.is_empty()
            && self.moves.iter().all(|rule| matches!(rule.target, Target::Rewrite(_)))
    }

    /// The `b` of a first constraint that is written `require y <= b`.
    pub fn required_bound(&self) -> Option<&Expr> {
        let ExprKind::Compare(first, rest) = &self.requires.first()?.condition.kind else { return None };
        match (&first.kind, &rest[..]) {
            (ExprKind::Local(_), [(Comparison::LessEqual, bound)]) if self.clamps.is_empty() => Some(bound),
            _ => None,
        }
    }

    /// The bound of the constraint with this index, which must have one. The clamps come first.
    pub fn bound(&self, index: usize) -> &Expr {
        self.clamps.get(index).map(|clamp| &clamp.bound).or_else(|| self.required_bound()).expect("it is a bound")
    }

    pub fn slot_of(&self, coordinate: usize) -> Slot {
        self.parameters + coordinate
    }
}

#[derive(Debug)]
pub struct Coordinate {
    pub name: Name,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Natural,
    Int,
    List,
    Set,
    Grid,
    Any,
}

impl Kind {
    fn is_collection(self) -> bool {
        matches!(self, Kind::List | Kind::Set | Kind::Grid)
    }
}

/// `move`, `subtract` and `reduce` all come to this.
#[derive(Debug)]
pub struct Move {
    /// None if both players have it.
    pub player: Option<Player>,
    pub label: Option<Name>,
    pub steps: Vec<Step>,
    pub target: Target,
    pub gain: Gain,
    pub span: Span,
}

/// What follows `scoring`, and the condition of `again`. Both see the position before the move, and are evaluated only
/// for a move that is offered.
#[derive(Debug)]
pub struct Gain {
    pub points: Option<Expr>,
    pub again: Option<Expr>,
}

/// Points that are paid when play stops, once in each case of the steps.
#[derive(Debug)]
pub struct Final {
    /// None for the player who is to move.
    pub player: Option<Player>,
    pub steps: Vec<Step>,
    pub points: Expr,
}

impl Final {
    pub fn pays(&self, mover: Player) -> bool {
        self.player.is_none_or(|own| own == mover)
    }
}

impl Move {
    pub fn is_for(&self, player: Player) -> bool {
        self.player.is_none_or(|own| own == player)
    }
}

#[derive(Debug)]
pub enum Target {
    Value(Expr),
    Updates(Vec<Update>),
    Rewrite(Patterns),
}

#[derive(Debug)]
pub struct Patterns {
    /// The game's one grid.
    pub coordinate: usize,
    pub from: Expr,
    pub to: Expr,
    pub rotated: bool,
}

#[derive(Debug)]
pub struct Update {
    pub coordinate: usize,
    pub indices: Vec<Vec<Expr>>,
    /// `+` or `-`; none for `=`.
    pub operator: Option<Operator>,
    pub value: Expr,
    pub span: Span,
}

impl Update {
    /// Whether the two may touch the same place.
    pub fn adds_up_with(&self, other: &Update) -> bool {
        self.operator.is_some() && other.operator.is_some() && self.indices.len() == other.indices.len()
    }

    pub fn conflict_with(&self, later: &Update) -> Error {
        Error::new("this move updates one place twice")
            .at(later.span)
            .related(self.span, "first updated here")
            .hint("several `+=` and `-=` on one place add up, but `=` must stand alone")
    }
}

#[derive(Debug)]
pub struct Clamp {
    pub coordinate: usize,
    pub bound: Expr,
    pub rule: Quoted,
}

#[derive(Debug)]
pub struct Require {
    pub condition: Expr,
    pub rule: Quoted,
}

/// A rule's place and text, for errors that show it.
#[derive(Debug)]
pub struct Quoted {
    pub span: Span,
    pub text: String,
}
