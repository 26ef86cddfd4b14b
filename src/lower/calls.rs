//! Calls of functions and of the built-ins that have machine code.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::folds::stops_early;
use super::fusion::is_listing;
use super::positions::{coords_value, misere, takes};
use super::scope::{Scope, inlined};
use super::sources::is_written_set;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::builtin::{Builtin, Topic};
use crate::ir::{Call, Expr, ExprKind, Gather};
use crate::jit::types::{INT, Type};
use crate::shape::{Callee, Interval, Op, Term};
use crate::value::{Linked, Value};

const ZERO: Term = Term::Const(0);
/// A function that is passed to itself could be inlined for ever.
const MOST_INLINED: usize = 32;

impl Compiler<'_> {
    pub fn call(&mut self, scope: &mut Scope, call: &Call) -> Written<Datum> {
        let callee = match self.expr(scope, &call.callee)? {
            Datum::Known(callee) => callee,
            Datum::Member(family, parameters) if call.named.is_empty() && takes(&family, call.unnamed.len()) => {
                let cell = call.unnamed.iter().map(|coord| self.int(scope, coord)).collect::<Written<Vec<_>>>()?;
                let part = |cell: &[Term]| (family.clone(), [cell, &parameters].concat());
                return Ok(Datum::Positions(cell.chunks(family.arity()).map(part).collect()));
            }
            _ => return Err(UNSUPPORTED),
        };
        if let Value::Builtin(builtin) = callee {
            let fits = builtin.entry().arity.contains(&call.unnamed.len());
            return if fits { self.builtin(scope, builtin, call) } else { Err(UNSUPPORTED) };
        }
        supported(call.named.is_empty().then_some(()))?;
        let arguments = call.unnamed.iter().map(|argument| self.expr(scope, argument)).collect::<Written<Vec<_>>>()?;
        match &callee {
            Value::Ruleset(ruleset) => self.positions_at(ruleset, &arguments),
            Value::Definition(linked) if let Some(member) = self.member_number(linked) => {
                self.recurse(member, &arguments)
            }
            Value::Definition(linked) if linked.recurses && self.reading.is_none() => {
                self.call_helper(linked, supported(linked.function())?, arguments)
            }
            _ => self.inlined_call(&callee, arguments),
        }
    }

    pub fn inlined_call(&mut self, callee: &Value, arguments: Vec<Datum>) -> Written<Datum> {
        let value = self.enclosed(&mut |this| this.inline(callee, arguments.clone(), &mut Self::unchecked))?;
        let (Value::Definition(linked), true) = (callee, self.is_for_proof()) else { return Ok(value) };
        let names =
            linked.function().into_iter().flat_map(|its| &its.parameters).map(|&it| linked.unit.slots[it].clone());
        Ok(self.labelled(value, &linked.unit.name, linked.unit.span, &Vec::from_iter(names.zip(arguments))))
    }

    fn member_number(&self, function: &Linked) -> Option<usize> {
        self.memoised.as_ref()?.recursion.members.iter().position(|member| member.id == function.id)
    }

    /// The code gives up if the result is of another kind.
    pub fn call_back(&mut self, function: &Value, is_bool: bool, arguments: &[Datum]) -> Written<Datum> {
        let arguments = arguments.iter().map(|argument| self.integer(argument)).collect::<Written<_>>()?;
        let result = self.fix(Term::call(Callee::Function { function: function.clone(), is_bool }, arguments));
        Ok(if is_bool { Datum::bool(result) } else { self.number(result) })
    }

    /// Gives `lower` the body of a function that does not recurse.
    pub fn inline<T>(
        &mut self,
        callee: &Value,
        arguments: Vec<Datum>,
        lower: &mut dyn FnMut(&mut Self, &mut Scope, &Expr) -> Written<T>,
    ) -> Written<T> {
        let (owner, function, captured) = supported(inlined(callee))?;
        supported((arguments.len() == function.parameters.len() && self.local.inlined < MOST_INLINED).then_some(()))?;
        let mut scope = Scope::new(owner);
        let captured = function.captures.iter().zip(captured.iter().cloned().map(Datum::Known));
        for (&slot, datum) in captured.chain(function.parameters.iter().zip(arguments)) {
            scope.slots[slot] = self.named(datum);
        }
        self.local.inlined += 1;
        let result = lower(self, &mut scope, &function.body);
        self.local.inlined -= 1;
        result
    }

    fn builtin(&mut self, scope: &mut Scope, builtin: Builtin, call: &Call) -> Written<Datum> {
        if let (Builtin::Outcome, [game], [(label, first)]) = (builtin, &call.unnamed[..], &call.named[..])
            && *label.name == *"first"
            && self.is_for_proof()
        {
            return self.winner(scope, game, first);
        }
        let takes_option =
            matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Digits | Builtin::Ilog | Builtin::Score);
        let option = match &call.named[..] {
            [] => None,
            [(label, value)]
                if takes_option && *label.name != *"key" && builtin.options().any(|own| *own == *label.name) =>
            {
                Some(self.expr(scope, value)?)
            }
            _ => return Err(UNSUPPORTED),
        };
        let is_fold = builtin.entry().topic == Topic::Folds;
        match &call.unnamed[..] {
            [Expr { kind: ExprKind::Comprehension(Gather::Stream, steps, item), .. }] if is_fold => {
                if let (Builtin::Any | Builtin::All, [step], None) = (builtin, &steps[..], &self.reading)
                    && let Some(truth) =
                        self.attempt(|this| this.without_branches(scope, step, item, builtin == Builtin::All))?
                {
                    return Ok(Datum::bool(truth));
                }
                return self.fold(builtin, option, &mut |this, take| this.cases(scope, steps, item, take));
            }
            [list] if is_fold && is_listing(scope, list) && self.may_fuse(stops_early(builtin)) => {
                return self.fold(builtin, option, &mut |this, take| this.each_listed(scope, list, take));
            }
            // Its members may be too large for a mask.
            [set] if builtin == Builtin::Mex && is_written_set(set) => {
                return self.fold(builtin, None, &mut |this, take| this.each_written(scope, set, take));
            }
            [game] if builtin == Builtin::Score => return self.score(scope, game, option),
            [game] if builtin.reads_tables() => {
                return self.question(scope, builtin, game);
            }
            [game] if builtin == Builtin::Misere => return self.unchecked(scope, game).and_then(misere),
            [operand] if matches!(builtin, Builtin::Floor | Builtin::Ceil) => {
                return self.rounded(scope, operand, builtin == Builtin::Ceil);
            }
            _ => {}
        }
        let arguments = call.unnamed.iter().map(|argument| self.expr(scope, argument)).collect::<Written<Vec<_>>>()?;
        match (builtin, &arguments[..]) {
            (Builtin::Sum, [Datum::Packed(packed)]) if let Some(sum) = self.sum_of(packed) => Ok(self.number(sum)),
            (Builtin::Len | Builtin::Rows | Builtin::Columns, [whole @ Datum::Packed(_)]) => {
                self.outline(whole).and_then(|whole| self.measure(builtin, &whole)).map(|term| self.number(term))
            }
            (Builtin::Reversed, [text @ (Datum::Typed(_) | Datum::Packed(_))])
                if let text @ Typed { kind: Type::Text | Type::Letter, .. } = &self.typed(text)? =>
            {
                Ok(self.array(text).and_then(|array| self.concatenate(&[array], true, &Type::Text))?.into())
            }
            (_, [collection]) if is_fold => {
                self.fold(builtin, option, &mut |this, take| this.each(collection, true, take))
            }
            (Builtin::Min | Builtin::Max, [first, rest @ ..]) => {
                let (op, first) = (if builtin == Builtin::Min { Op::Min } else { Op::Max }, self.present(first)?);
                let step = |best, item| self.present(item).and_then(|item| self.extreme_of_two(op, &best, &item));
                rest.iter().try_fold(first, step).map(Datum::from)
            }
            (Builtin::NimSum, _) => {
                let terms = arguments.iter().map(|argument| self.integer(argument)).collect::<Written<Vec<_>>>()?;
                supported(terms.into_iter().reduce(|a, b| a.apply(Op::XOR, b))).map(|term| self.number(term))
            }
            (Builtin::BitOr, [a, b]) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                Ok(self.number(a.clone().apply(Op::XOR, b.clone()).apply(Op::XOR, a.apply(Op::AND, b))))
            }
            (Builtin::Digits, [number]) => {
                let (number, base) =
                    (self.integer(number)?, self.integer(&option.unwrap_or(Datum::Known(Value::Int(10))))?);
                self.digits(&number, &base).map(Datum::from)
            }
            (Builtin::Ilog, [number]) => {
                let (number, base) =
                    (self.integer(number)?, self.integer(&option.unwrap_or(Datum::Known(Value::Int(2))))?);
                self.demand(&Term::Const(1).at_most(number.clone()), self.emit.give_up);
                self.digits(&number, &base).map(|digits| self.number(digits.words[1].clone().plus(-1)))
            }
            (Builtin::Str, [number]) => self.integer(number).and_then(|number| self.spelled(&number)).map(Datum::from),
            (Builtin::Join, [list, Datum::Known(Value::Text(by))])
                if list.is_list()
                    && by.is_empty()
                    && let Typed { kind: Type::List(item), words } = self.typed(list)?
                    && *item == Type::Letter =>
            {
                Ok(Datum::of(Type::Text, words))
            }
            (Builtin::Join, [items, by]) => self.present(by).and_then(|by| self.joined(items, &by)).map(Datum::from),
            (Builtin::Split, [text, by]) => {
                let (text, by) = (self.present(text)?, self.present(by)?);
                self.split(&text, &by).map(Datum::from)
            }
            (Builtin::Chr, [number]) => self.integer(number).map(|number| self.chr(&number).into()),
            (Builtin::Subsets | Builtin::Tuples, [xs, k]) => {
                let (k, may_repeat) = (self.integer(k)?, builtin == Builtin::Tuples);
                self.collect(false, &mut |this, take| this.each_choice(xs, &k, may_repeat, take)).map(Datum::from)
            }
            (Builtin::WinningMoves, [Datum::Typed(position)]) => self.winning_moves(position).map(Datum::from),
            (Builtin::Coords, [Datum::Typed(Typed { kind: Type::Position(_), words })]) => {
                Ok(coords_value(words.iter().map(|word| Typed { kind: INT, words: vec![word.clone()] }).collect()))
            }
            (Builtin::Positions, [Datum::Member(family, parameters)]) => {
                Ok(Datum::Stream(family.clone(), parameters.clone()))
            }
            (Builtin::Len, [Datum::Listed(listed)]) => Ok(Datum::Known(listed.items.len().into())),
            (Builtin::Int, [Datum::Typed(Typed { kind: Type::Int(_), words })])
                if let Ok(truth) = self.as_predicate(&words[0]) =>
            {
                Ok(self.number(truth))
            }
            (Builtin::Dict, [pairs]) => self.dict(pairs).map(Datum::from),
            (Builtin::Abs, [Datum::Typed(Typed { kind: Type::Fraction, words })]) => {
                let size = self.apply(&words[0], Op::Max, &words[0].clone().negated());
                Ok(Datum::of(Type::Fraction, vec![size, words[1].clone()]))
            }
            (Builtin::IsSquare, [number]) => {
                let number = self.integer(number)?;
                let square = Term::Isqrt(number.clone().into()).apply(Op::POWER, Term::Const(2));
                Ok(Datum::bool(self.fix(ZERO.at_most(number.clone()).and(square.apply(Op::Equal, number)))))
            }
            (Builtin::IsPrime, _) => self.call_back(&Value::Builtin(builtin), true, &arguments),
            (
                Builtin::Gcd
                | Builtin::Lcm
                | Builtin::Binomial
                | Builtin::NimProduct
                | Builtin::Valuation
                | Builtin::Fibonacci,
                _,
            ) => self.call_back(&Value::Builtin(builtin), false, &arguments),
            (Builtin::Components, [Datum::Known(edges), vertices]) => {
                self.present(vertices).and_then(|vertices| self.components(edges, &vertices)).map(Datum::from)
            }
            (Builtin::Cells, [board, symbol]) => {
                let (board, symbol) = (self.present(board)?, self.present(symbol)?);
                Ok(self.cells(&board, &symbol)?.into())
            }
            (_, [only]) => {
                self.present(only).and_then(|only| self.measure(builtin, &only)).map(|term| self.number(term))
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// The built-ins that give a number for one value.
    fn measure(&mut self, builtin: Builtin, value: &Typed) -> Written<Term> {
        let word = |index: usize| value.words[index].clone();
        Ok(match (builtin, &value.kind) {
            (Builtin::Abs, Type::Int(_)) => word(0).apply(Op::Max, word(0).negated()),
            (Builtin::Isqrt, Type::Int(_)) => Term::Isqrt(word(0).into()),
            (Builtin::Popcount, Type::Int(_)) => Term::Popcount(word(0).into()),
            (Builtin::Int, Type::Int(_) | Type::Bool) => word(0),
            (Builtin::Int, Type::Text | Type::Letter) => self.parsed(value)?,
            (Builtin::Ord, Type::Letter) => self.ord(&word(0)),
            (Builtin::Len, Type::List(_) | Type::Text) => word(1),
            (Builtin::Len, Type::Letter) => Term::Const(1),
            (Builtin::Len, Type::Tuple(parts)) => Term::Const(parts.len() as i64),
            (Builtin::Len, Type::Dict { keys, .. }) => Term::Const(keys.len() as i64),
            (Builtin::Len, Type::Set(_)) => self.set_size(value),
            (Builtin::Len, Type::Range) => word(1).apply(Op::SUBTRACT, word(0)).plus(1).apply(Op::Max, ZERO),
            (Builtin::Len, Type::Grid { rows, columns }) => Term::Const(rows * columns),
            (Builtin::Rows, Type::Grid { rows, .. }) => Term::Const(*rows),
            (Builtin::Columns, Type::Grid { columns, .. }) => Term::Const(*columns),
            _ => return Err(UNSUPPORTED),
        })
    }

    /// Every cell is written and only those that match are counted, so there is no branch to mispredict.
    fn cells(&mut self, board: &Typed, symbol: &Typed) -> Written<Typed> {
        let (&Type::Grid { rows, columns }, Type::Letter) = (&board.kind, &symbol.kind) else {
            return Err(UNSUPPORTED);
        };
        let (start, count, counts) = (
            self.buffer(2 * (rows * columns) as usize),
            self.variable(&ZERO),
            Interval::new(0, (rows * columns).into()),
        );
        self.count(&ZERO, &Term::Const(rows), &mut |this, row, _| {
            this.count(&ZERO, &Term::Const(columns), &mut |this, column, _| {
                let place = row.clone().apply(Op::MULTIPLY, Term::Const(columns)).apply(Op::ADD, column.clone());
                let (mut letter, so_far) =
                    (this.load(&board.words[0], &place, &Type::Letter).words, this.current(count, counts));
                this.store(&start, &so_far, &[row.clone(), column]);
                this.assign(count, &so_far.apply(Op::ADD, letter.remove(0).apply(Op::Equal, symbol.words[0].clone())));
                Ok(())
            })
        })?;
        let cell = Type::Tuple([rows, columns].map(|end| Type::Int(Interval::new(0, (end - 1).into()))).into());
        Ok(Typed { kind: Type::List(cell.into()), words: vec![start, self.current(count, counts)] })
    }
}
