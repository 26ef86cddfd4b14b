//! The syntax tree.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;

use crate::base::{Name, Span};
pub use crate::theory::Player;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let { pattern: Pattern, value: Expr, locals: Vec<Clause> },
    Def { name: Ident, parameters: Vec<Ident>, body: Expr, locals: Vec<Clause> },
    Game(Game),
    Import(String),
    Assert { claim: Expr, clauses: Vec<Clause> },
    Prove { claim: Expr, clauses: Vec<Clause> },
    Print { items: Vec<Expr>, clauses: Vec<Clause> },
    Show(Expr),
}

#[derive(Debug)]
pub enum Pattern {
    Name(Ident),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    /// `for u < x` and `for u <= x`.
    Below {
        pattern: Pattern,
        bound: Expr,
        inclusive: bool,
    },
    If(Expr),
    With(Pattern, Expr),
}

#[derive(Debug)]
pub struct Game {
    pub name: Ident,
    pub is_puzzle: bool,
    pub parameters: Vec<Ident>,
    /// Each with the name of its kind, if it is marked.
    pub coordinates: Vec<(Ident, Option<Ident>)>,
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Rule {
    pub kind: RuleKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum RuleKind {
    Moving { player: Option<Player>, label: Option<Ident>, action: Action, gain: Box<Gain>, clauses: Vec<Clause> },
    Final { player: Option<Player>, points: Expr, clauses: Vec<Clause> },
    Require(Expr),
    Picture(Expr),
    Clamp(Ident, Expr),
    Ending(Ending, Expr),
    Goal(Expr),
}

/// What follows `scoring`, and the condition of `again`. That of a bare `again` is `true`.
#[derive(Debug)]
pub struct Gain {
    pub points: Option<Expr>,
    pub again: Option<Expr>,
}

/// How play ends. The first three are for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Win,
    Lose,
    Draw,
    /// This player has won, whoever is to move.
    Winner(Player),
    /// A position of a scoring game has no moves.
    End,
}

impl Ending {
    pub const ALL: [Ending; 6] = [
        Ending::Win,
        Ending::Lose,
        Ending::Draw,
        Ending::Winner(Player::Left),
        Ending::Winner(Player::Right),
        Ending::End,
    ];

    /// None where nobody has won.
    #[inline]
    pub fn winner(self, mover: Player) -> Option<Player> {
        match self {
            Ending::Win => Some(mover),
            Ending::Lose => Some(mover.other()),
            Ending::Winner(winner) => Some(winner),
            Ending::Draw | Ending::End => None,
        }
    }

    /// Its place in [`Ending::ALL`].
    pub fn number(self) -> usize {
        Ending::ALL.iter().take_while(|&&other| other != self).count()
    }
}

#[derive(Debug)]
pub enum Action {
    Move(Expr),
    Update(Vec<Update>),
    Subtract { amounts: Expr, from: Option<Place> },
    Reduce(Vec<Place>),
    Rewrite { from: Expr, to: Expr, rotated: bool },
}

#[derive(Debug)]
pub struct Update {
    pub place: Place,
    /// `+` or `-`; none for `=`.
    pub operator: Option<Operator>,
    pub value: Expr,
}

/// A coordinate, or a part of one: `x`, `b[i]`, `board[r, c]`.
#[derive(Debug)]
pub struct Place {
    pub coordinate: Ident,
    pub indices: Vec<Vec<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i64),
    /// A fraction, or an integer too large for `Int`.
    Number(Box<BigRational>),
    Text(String),
    Bool(bool),
    None,
    Name(Name),
    Collection(Collection, Vec<Expr>),
    Comprehension {
        kind: Gather,
        item: Box<Expr>,
        clauses: Vec<Clause>,
    },
    Unary(Unary, Box<Expr>),
    /// Operators of one precedence, applied from the left. Flat, because a sum may have any length.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    If(Box<[Expr; 3]>),
    Lambda(Vec<Ident>, Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: Vec<(Option<Ident>, Expr)>,
    },
    Index(Box<Expr>, Vec<Expr>),
    /// `a[2..]`.
    Tail(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, Ident),
    Notation(Box<Notation>),
    Form {
        left: Vec<Expr>,
        right: Vec<Expr>,
    },
    PlusMinus(Vec<Expr>),
}

/// An atom such as `-1/2↑3*2`.
#[derive(Clone, Debug)]
pub struct Notation {
    pub number: BigRational,
    pub ups: BigInt,
    pub nimber: BigUint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Tuple,
    List,
    Set,
}

/// Where a comprehension's items go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    List,
    Set,
    /// To the function whose argument it is.
    Stream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Floor,
    Ceiling,
    Root,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Iff,
    Implies,
    Or,
    And,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

impl Operator {
    pub fn is_logical(self) -> bool {
        matches!(self, Operator::Iff | Operator::Implies | Operator::Or | Operator::And)
    }

    pub fn sign(self) -> &'static str {
        match self {
            Operator::Iff => "iff",
            Operator::Implies => "implies",
            Operator::Or => "or",
            Operator::And => "and",
            Operator::Xor => "xor",
            Operator::BitAnd => "&",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::FloorDivide => "//",
            Operator::Remainder => "%",
            Operator::Power => "**",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    NotIn,
}

impl Comparison {
    /// Whether it holds of two things in this order. Membership is not a matter of order.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::LessEqual => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::GreaterEqual => order.is_ge(),
            Comparison::In | Comparison::NotIn => false,
        }
    }
}
