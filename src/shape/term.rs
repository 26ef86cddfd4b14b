//! Terms and loops over the integers. A boolean is 0 or 1.

use std::sync::Arc;

use crate::base::{self, Name, Span};
use crate::ir::{Operator, Player};
use crate::value::{Ruleset, Value, number};

/// The most coordinates of a table.
pub const MAX_TABLE_ARITY: usize = 8;

/// A ruleset's coordinates are its first variables.
pub type Var = usize;

#[derive(Clone, PartialEq, Eq)]
pub enum Term {
    Const(i64),
    Var(Var),
    Apply(Op, Arc<[Term; 2]>),
    Isqrt(Arc<Term>),
    Popcount(Arc<Term>),
    If(Arc<[Term; 3]>),
    /// Membership of an ascending list.
    In(Arc<Term>, Arc<[i64]>),
    /// An item of a list, by its index.
    Item(Arc<Term>, Arc<[i64]>),
    /// The steps only bind variables.
    With(Arc<(Vec<Step>, Term)>),
    Fold(FoldKind, Arc<(Vec<Step>, Term)>),
    Call(Arc<(Callee, Vec<Term>)>),
    /// It has no value here. The interpreter raises an error, or must be asked.
    Fail,
}

/// What only the session can compute.
#[derive(Clone, PartialEq, Eq)]
pub enum Callee {
    /// Its result is expected to be an integer, or else a boolean.
    Function {
        function: Value,
        is_bool: bool,
    },
    /// Of the position whose coordinates are the arguments.
    Grundy(Ruleset),
    /// Likewise, numbered as the outcomes are declared: P is 0 and N is 1.
    Outcome(Ruleset),
    Remoteness(Ruleset),
    /// Left's lead, when this player starts.
    Score(Ruleset, Player),
    /// A call that nothing can compute.
    Recursion,
    /// Only the prover makes such calls.
    Digital(Digital),
    /// For the prover: the outcome P, N or D of a partizan position for this player, who starts.
    Starter(Ruleset, Player),
    /// For the prover: the outcome, or else the Grundy value, in the game with this number among those it has rewritten.
    Rewritten {
        game: usize,
        is_outcome: bool,
    },
    /// For a certificate: its first argument, which is the body of a `def` or a rounding. The others are the arguments
    /// that have been put in place there.
    Label(Arc<Label>),
}

/// What a part of a term is called in its source.
#[derive(Clone, PartialEq, Eq)]
pub struct Label {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub source: Option<Span>,
}

/// A function of a natural that some digits show, and linear arithmetic does not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Digital {
    /// A boolean.
    IsPowerOf(u64),
    /// The number with the same Ostrowski digits, one period higher.
    Shift,
    /// ⌊n·√d⌋.
    TimesRoot(i64),
}

impl Callee {
    /// A name for a set that the prover has built.
    pub fn predicate(number: i64) -> Callee {
        Callee::Function { function: Value::Int(number), is_bool: true }
    }
}

/// The last turn of a loop without end.
pub const ENDLESS: Term = Term::Const(i64::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Any arithmetic operator but the exact `/`.
    Arithmetic(Operator),
    Min,
    Max,
    Equal,
    AtMost,
}

impl Op {
    pub const ADD: Op = Op::Arithmetic(Operator::Add);
    pub const SUBTRACT: Op = Op::Arithmetic(Operator::Subtract);
    pub const MULTIPLY: Op = Op::Arithmetic(Operator::Multiply);
    pub const DIVIDE: Op = Op::Arithmetic(Operator::FloorDivide);
    pub const REMAINDER: Op = Op::Arithmetic(Operator::Remainder);
    pub const POWER: Op = Op::Arithmetic(Operator::Power);
    pub const XOR: Op = Op::Arithmetic(Operator::Xor);
    pub const AND: Op = Op::Arithmetic(Operator::BitAnd);
    pub const SHIFT_LEFT: Op = Op::Arithmetic(Operator::ShiftLeft);
    pub const SHIFT_RIGHT: Op = Op::Arithmetic(Operator::ShiftRight);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Sum,
    Xor,
    /// Stops at the first item that is true.
    Any,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Step {
    /// Both ends are included.
    Range {
        var: Var,
        first: Term,
        last: Term,
    },
    Among(Var, Arc<[i64]>),
    If(Term),
    Let(Var, Term),
}

impl From<bool> for Term {
    fn from(truth: bool) -> Term {
        Term::Const(truth.into())
    }
}

impl Term {
    pub fn apply(self, op: Op, other: Term) -> Term {
        let folded = match (op, &self, &other) {
            (Op::Arithmetic(operator), Term::Const(a), Term::Const(b)) => number::small(operator, *a, *b),
            (Op::Min, Term::Const(a), Term::Const(b)) => Some(*a.min(b)),
            (Op::Max, Term::Const(a), Term::Const(b)) => Some(*a.max(b)),
            (Op::Equal, Term::Const(a), Term::Const(b)) => Some((a == b).into()),
            (Op::AtMost, Term::Const(a), Term::Const(b)) => Some((a <= b).into()),
            (Op::ADD | Op::SUBTRACT | Op::XOR, _, Term::Const(0)) | (Op::MULTIPLY | Op::DIVIDE, _, Term::Const(1)) => {
                return self;
            }
            (Op::ADD | Op::XOR, Term::Const(0), _) | (Op::MULTIPLY, Term::Const(1), _) => return other,
            _ => None,
        };
        folded.map_or_else(|| Term::Apply(op, Arc::new([self, other])), Term::Const)
    }

    pub fn call(callee: Callee, arguments: Vec<Term>) -> Term {
        Term::Call(Arc::new((callee, arguments)))
    }

    pub fn plus(self, constant: i64) -> Term {
        self.apply(Op::ADD, Term::Const(constant))
    }

    pub fn negated(self) -> Term {
        Term::Const(0).apply(Op::SUBTRACT, self)
    }

    pub fn at_most(self, other: Term) -> Term {
        self.apply(Op::AtMost, other)
    }

    pub fn equals(self, other: Term) -> Term {
        self.apply(Op::Equal, other)
    }

    pub fn times(self, factor: i64) -> Term {
        Term::Const(factor).apply(Op::MULTIPLY, self)
    }

    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        match self {
            Term::Const(0) => otherwise,
            Term::Const(_) => then,
            _ => Term::If(Arc::new([self, then, otherwise])),
        }
    }

    /// The `a` of a term that is `a + 1`.
    pub fn before(&self) -> Option<&Term> {
        if let Term::Apply(Op::ADD, sum) = self { (sum[1] == Term::Const(1)).then_some(&sum[0]) } else { None }
    }

    /// The opposite of a boolean.
    pub fn not(self) -> Term {
        match &self {
            Term::Apply(Op::AtMost, pair) if let Some(less) = pair[0].before() => pair[1].clone().at_most(less.clone()),
            Term::Apply(Op::AtMost, pair) => pair[1].clone().plus(1).at_most(pair[0].clone()),
            _ => self.apply(Op::Equal, Term::Const(0)),
        }
    }

    pub fn and(self, other: Term) -> Term {
        if other == true.into() { self } else { self.choose(other, false.into()) }
    }

    pub fn or(self, other: Term) -> Term {
        if other == false.into() { self } else { self.choose(true.into(), other) }
    }

    /// After steps that only bind variables.
    pub fn after(self, steps: &[Step]) -> Term {
        if steps.is_empty() { self } else { Term::With(Arc::new((steps.to_vec(), self))) }
    }

    /// Whether it is 0 or 1 by its form, unless it fails.
    pub fn is_condition(&self) -> bool {
        match self {
            Term::Const(0 | 1)
            | Term::Apply(Op::Equal | Op::AtMost, _)
            | Term::In(..)
            | Term::Fold(FoldKind::Any, _) => true,
            Term::If(parts) => parts[1].is_condition() && (parts[2] == Term::Fail || parts[2].is_condition()),
            Term::With(scope) => scope.1.is_condition(),
            Term::Call(call) if let Callee::Label(_) = call.0 => call.1[0].is_condition(),
            Term::Call(call) => matches!(call.0, Callee::Digital(Digital::IsPowerOf(_))),
            _ => false,
        }
    }

    /// The parts of an `and`, in order.
    pub fn conjuncts(&self) -> Vec<&Term> {
        match self {
            Term::If(parts) if parts[2] == false.into() => [parts[0].conjuncts(), parts[1].conjuncts()].concat(),
            _ => vec![self],
        }
    }

    pub fn children(&self) -> Vec<&Term> {
        match self {
            Term::Const(_) | Term::Var(_) | Term::Fail => vec![],
            Term::Apply(_, pair) => pair.iter().collect(),
            Term::If(parts) => parts.iter().collect(),
            Term::Call(call) => call.1.iter().collect(),
            Term::Isqrt(operand) | Term::Popcount(operand) | Term::In(operand, _) | Term::Item(operand, _) => {
                vec![operand]
            }
            Term::With(scope) | Term::Fold(_, scope) => {
                scope.0.iter().flat_map(Step::terms).chain([&scope.1]).collect()
            }
        }
    }

    /// Whether this term or one below it meets `test`.
    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Whether the part is evaluated wherever this term is.
    pub fn evaluates(&self, part: &Term) -> bool {
        match self {
            _ if self == part => true,
            Term::If(parts) => parts[0].evaluates(part),
            Term::Fold(_, scope) => scope.0.iter().take(1).flat_map(Step::terms).any(|first| first.evaluates(part)),
            _ => self.children().into_iter().any(|child| child.evaluates(part)),
        }
    }

    /// With a replacement for each part for which `change` gives one.
    pub fn mapped(&self, change: &dyn Fn(&Term) -> Option<Term>) -> Term {
        let map = |term: &Term| term.mapped(change);
        let step = |step: &Step| step.mapped(&map);
        let scope = |(steps, body): &(Vec<Step>, Term)| Arc::new((steps.iter().map(step).collect(), map(body)));
        change(self).unwrap_or_else(|| match self {
            Term::Const(_) | Term::Var(_) | Term::Fail => self.clone(),
            Term::Apply(op, pair) => map(&pair[0]).apply(*op, map(&pair[1])),
            Term::Isqrt(operand) => match map(operand) {
                Term::Const(square @ 0..) => Term::Const(square.isqrt()),
                operand => Term::Isqrt(Arc::new(operand)),
            },
            Term::Popcount(operand) => Term::Popcount(Arc::new(map(operand))),
            Term::If(parts) => map(&parts[0]).choose(map(&parts[1]), map(&parts[2])),
            Term::In(item, items) => match map(item) {
                Term::Const(item) => items.contains(&item).into(),
                item => Term::In(Arc::new(item), items.clone()),
            },
            Term::Item(index, items) => match map(index) {
                Term::Const(index) if let Some(&item) = items.get(base::index(index)) => Term::Const(item),
                index => Term::Item(Arc::new(index), items.clone()),
            },
            Term::With(own) => Term::With(scope(own)),
            Term::Fold(kind, own) => Term::Fold(*kind, scope(own)),
            Term::Call(call) => Term::call(call.0.clone(), call.1.iter().map(map).collect()),
        })
    }

    /// With each variable's number raised, so that those below are free for other uses.
    pub fn renumbered(&self, by: usize) -> Term {
        self.renamed(&|var| var + by)
    }

    /// With another number for each variable, those that it binds too.
    pub fn renamed(&self, new: &dyn Fn(Var) -> Var) -> Term {
        let scope = |(steps, body): &(Vec<Step>, Term)| {
            Arc::new((steps.iter().map(|step| step.renamed(new)).collect(), body.renamed(new)))
        };
        self.mapped(&|term| match term {
            Term::Var(var) => Some(Term::Var(new(*var))),
            Term::With(own) => Some(Term::With(scope(own))),
            Term::Fold(kind, own) => Some(Term::Fold(*kind, scope(own))),
            _ => None,
        })
    }

    /// A term of the rules, at other coordinates.
    pub fn at(&self, cell: &[Term]) -> Term {
        self.mapped(&|term| if let Term::Var(var) = term { cell.get(*var).cloned() } else { None })
    }

    pub fn is_larger_than(&self, most: usize) -> bool {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            size > most
        })
    }
}

impl Step {
    /// With `map` of each of its terms.
    pub fn mapped(&self, map: &dyn Fn(&Term) -> Term) -> Step {
        match self {
            Step::Range { var, first, last } => Step::Range { var: *var, first: map(first), last: map(last) },
            Step::Among(..) => self.clone(),
            Step::If(term) => Step::If(map(term)),
            Step::Let(var, term) => Step::Let(*var, map(term)),
        }
    }

    pub fn renumbered(&self, by: usize) -> Step {
        self.renamed(&|var| var + by)
    }

    pub fn renamed(&self, new: &dyn Fn(Var) -> Var) -> Step {
        match self {
            Step::Range { var, first, last } => {
                Step::Range { var: new(*var), first: first.renamed(new), last: last.renamed(new) }
            }
            Step::Among(var, items) => Step::Among(new(*var), items.clone()),
            Step::If(term) => Step::If(term.renamed(new)),
            Step::Let(var, term) => Step::Let(new(*var), term.renamed(new)),
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Step::Range { last, .. } if *last == ENDLESS)
    }

    pub fn loop_variable(&self) -> Option<Var> {
        match self {
            Step::Range { var, .. } | Step::Among(var, _) => Some(*var),
            Step::If(_) | Step::Let(..) => None,
        }
    }

    pub fn bound_variable(&self) -> Option<Var> {
        if let Step::Let(var, _) = self { Some(*var) } else { self.loop_variable() }
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Step::Range { first, last, .. } => vec![first, last],
            Step::Among(..) => vec![],
            Step::If(term) | Step::Let(_, term) => vec![term],
        }
    }
}
