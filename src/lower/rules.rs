//! The rules of a game: its endings, and its moves from the key of a position to the keys of the options.

use std::mem::offset_of;

use super::arrival::Destination;
use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::gains::Gain;
use super::scope::Scope;
use super::stack::ADDRESSES;
use super::stop::{Shortage, Stop, UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::interp;
use crate::ir::{self, Ending, Expr, ExprKind, Gather, Kind, Operator, Player, Target};
use crate::jit::callback::Shared;
use crate::jit::interface::Exit;
use crate::jit::types::INT;
use crate::mir::{Block, Variable, Word};
use crate::shape::packing::{Content, FINISHED, MORE_PARTS};
use crate::shape::{Interval, Op, Term};
use crate::value::{Ruleset, Value};

const ZERO: Term = Term::Const(0);
/// The result that stands for a goal, after those for the endings.
const GOAL: i64 = Ending::ALL.len() as i64;

/// What the code for a ruleset's moves does.
#[derive(Default)]
pub struct Wanted {
    /// It leaves out the rules for which this has false.
    pub rules: Vec<bool>,
    /// Whether it lists options that break a `require` too, and gives a win for the mover at such a position. Under normal
    /// play that changes no winner, and a search then tests only the options that it tries.
    pub defers_requirements: bool,
}

/// The position whose moves are being written.
#[derive(Clone)]
pub struct Position<'r> {
    pub ruleset: &'r Ruleset,
    pub rules: &'r ir::Game,
    pub key: Vec<Word>,
    pub sink: Sink<'r>,
    /// That of the rule that is being written.
    pub gain: Option<&'r ir::Gain>,
}

/// Where the options go.
#[derive(Clone)]
pub enum Sink<'r> {
    /// Where the rules have gains, a word with the move's follows each key.
    Stack(Stack),
    /// It writes the code that takes one key, of one word.
    Reader(&'r dyn Fn(&mut Compiler, Word, Gain)),
}

/// The address after the last whole option, that after the last part of the present one, and the end of the room.
#[derive(Clone)]
pub struct Stack {
    pub written: Variable,
    cursor: Variable,
    end: Term,
}

impl Position<'_> {
    pub fn stack(&self) -> Written<&Stack> {
        if let Sink::Stack(stack) = &self.sink { Ok(stack) } else { Err(UNSUPPORTED) }
    }
}

impl Compiler<'_> {
    /// The scope of the rules at a key.
    pub fn enter(&mut self, ruleset: &Ruleset, player: Player, key: &[Word]) -> Written<Scope> {
        let (rules, packing, mut scope) = (ruleset.rules(), self.packing, Scope::of_rules(ruleset));
        scope.set_mover(rules, player);
        for (index, column) in packing.columns.iter().enumerate() {
            let is_updated = |rule: &ir::Move| matches!(&rule.target, Target::Updates(all) if all.iter().any(|one| one.coordinate == index));
            let is_read =
                column.content == Content::Number || self.defers_requirements || rules.reads(rules.slot_of(index));
            if is_read || !rules.clamps.is_empty() || rules.moves.iter().any(is_updated) {
                scope.slots[rules.slot_of(index)] = self.unpack(key, column)?;
            }
        }
        Ok(scope)
    }

    /// The position itself, for a move to change.
    pub fn unmoved(&self, rules: &ir::Game, scope: &Scope, key: &[Word]) -> Destination {
        let coords = scope.slots[rules.parameters..][..rules.coordinates.len()].to_vec();
        Destination { key: key.to_vec(), coords, unpacked: vec![], patched: vec![] }
    }

    pub fn position(&mut self, ruleset: &Ruleset, player: Player, wanted: &Wanted) -> Written<()> {
        let (rules, key) = (ruleset.rules(), self.emit.variables[..self.packing.words].to_vec());
        self.defers_requirements = wanted.defers_requirements;
        let mut scope = self.enter(ruleset, player, &key)?;
        let [start, end] = [offset_of!(Shared, cells), offset_of!(Shared, end)].map(|field| {
            let address = self.emit.get(field);
            self.name(address, ADDRESSES)
        });
        let (written, cursor) = (self.variable(&start), self.variable(&start));
        self.local.may_predicate = self.room.unrolled_words > 0;
        let endings = rules.endings.iter().map(|(ending, condition)| (ending.number() as i64, condition));
        let (mut exits, stops) = (vec![], rules.is_scoring.then(|| self.emit.block()));
        for require in rules.requires.iter().filter(|_| wanted.defers_requirements) {
            let exit = self.emit.block();
            exits.push((exit, Ending::Win.number() as i64));
            self.case(|this, _| this.filter(&mut scope, &require.condition, exit).map(drop))?;
        }
        for (result, condition) in endings.chain(rules.goals.iter().map(|goal| (GOAL, goal))) {
            let exit = stops.unwrap_or_else(|| exits.push_mut((self.emit.block(), result)).0);
            self.case(|this, _| this.bool(&mut scope, condition).map(|holds| this.demand(&holds.not(), exit)))?;
        }
        let stack = Stack { written, cursor, end };
        let position = Position { ruleset, rules, key, sink: Sink::Stack(stack.clone()), gain: None };
        self.moves(&position, &mut scope, player, &wanted.rules)?;
        let done = self.emit.block();
        if let Some(stops) = stops {
            let end = self.current(written, ADDRESSES);
            self.demand(&end.apply(Op::Equal, start), done);
            self.emit.enter(stops);
            let (last, finished) = (self.last_gain(rules, &mut scope, player)?, self.finished_key(FINISHED));
            let option = self.with_gain(rules, finished, last);
            self.write_key(&stack, written, &option, &true.into());
        }
        self.emit.jump(done);
        exits.into_iter().for_each(|(exit, result)| self.write_exit(exit, Exit::Stopped, result));
        self.emit.code.switch_to(done);
        let written = self.emit.code.get(written);
        self.emit.put(offset_of!(Shared, result), written);
        Ok(())
    }

    pub fn moves(&mut self, position: &Position, scope: &mut Scope, player: Player, wanted: &[bool]) -> Written<()> {
        let is_wanted = |&(index, rule): &(usize, &ir::Move)| rule.is_for(player) && wanted.get(index) != Some(&false);
        for (_, rule) in position.rules.moves.iter().enumerate().filter(is_wanted) {
            let position = &Position { gain: Some(&rule.gain), ..position.clone() };
            // An empty sum of positions is the number 0 to the code, and the finished game to the rule.
            if let Target::Value(target) = &rule.target
                && !is_built(scope, position.ruleset, target)
                && interp::may_sum_positions(self.host, &scope.owner, scope.values(), &rule.steps, target)
                    .map_err(Stop::Error)?
            {
                return Err(UNSUPPORTED.at(target.span));
            }
            if let Target::Rewrite(patterns) = &rule.target
                && let Some(cases) = self.fixed_patterns(position, scope, rule, patterns)?
            {
                cases
                    .iter()
                    .try_for_each(|pair| self.rewrites(position, scope, patterns, pair))
                    .map_err(|stop| stop.at(rule.span))?;
                continue;
            }
            let mut heart = |this: &mut Self, scope: &mut Scope, skip| this.target(position, scope, &rule.target, skip);
            if self.room.unrolled_words == 0
                || self.unrolled_if_small(|this| this.clauses(scope, &rule.steps, &mut heart))?.is_none()
            {
                self.clauses(scope, &rule.steps, &mut heart).map_err(|stop| stop.at(rule.span))?;
            }
        }
        Ok(())
    }

    fn target(&mut self, position: &Position, scope: &mut Scope, target: &Target, skip: Block) -> Written<()> {
        let mut to = self.unmoved(position.rules, scope, &position.key);
        match target {
            Target::Rewrite(patterns) => {
                let (Datum::Known(from), Datum::Known(to)) =
                    (self.expr(scope, &patterns.from)?, self.expr(scope, &patterns.to)?)
                else {
                    return Err(UNSUPPORTED);
                };
                return self.rewrites(position, scope, patterns, &[from, to]);
            }
            Target::Updates(updates) => self.updates(position.rules, scope, updates, &mut to, skip)?,
            Target::Value(expr) if is_built(scope, position.ruleset, expr) => {
                return self.sum(position, &scope.clone(), |this| this.built(position, scope, expr));
            }
            Target::Value(expr) => {
                let value = match self.expr(scope, expr)? {
                    optional @ Datum::Typed(_) => self.present(&optional)?.into(),
                    value => value,
                };
                if position.rules.is_heap_game() && (value.is_tuple() || value.is_list()) {
                    let heaps = self.typed(&value)?;
                    return self.sum(position, scope, |this| this.heaps(position, scope, heaps, skip));
                }
                let coords = self.spread(position.rules, value)?;
                to = self.destination(position.rules, coords, skip)?;
            }
        }
        self.offer(position, scope, to, skip)
    }

    /// The coordinates that the value of a target stands for.
    pub fn spread(&mut self, rules: &ir::Game, value: Datum) -> Written<Vec<Datum>> {
        match rules.coordinates.len() {
            1 => Ok(vec![value]),
            arity => supported(self.items(&value).filter(|coords| coords.len() == arity)),
        }
    }

    /// Hands an option of one position to the sink, if it exists and no clamp has undone the move.
    pub fn offer(&mut self, position: &Position, scope: &Scope, mut to: Destination, skip: Block) -> Written<()> {
        let is_clamped = self.arrive(position.rules, scope, &mut to, skip)?;
        self.forbid_undoing(position, &to, is_clamped, skip);
        let is_kept = self.local.predicate.take().unwrap_or(true.into());
        let gain = self.gain(scope, position.gain)?;
        match &position.sink {
            Sink::Stack(stack) => {
                let option = self.with_gain(position.rules, to.key, gain);
                self.write_key(stack, stack.written, &option, &is_kept)
            }
            Sink::Reader(take) => take(self, to.key[0], gain),
        }
        Ok(())
    }

    fn forbid_undoing(&mut self, position: &Position, to: &Destination, mut is_undone: Term, undone: Block) {
        for (&new, &old) in to.key.iter().zip(&position.key).filter(|_| !position.rules.clamps.is_empty()) {
            let is_same = self.name(new, Interval::ALL).apply(Op::Equal, self.name(old, Interval::ALL));
            is_undone = is_undone.apply(Op::AND, is_same);
        }
        self.demand(&is_undone.not(), undone);
    }

    /// Writes a key at the address in the variable, and moves that on if the condition holds.
    pub fn write_key(&mut self, stack: &Stack, address: Variable, key: &[Word], is_kept: &Term) {
        let (start, bytes, full) =
            (self.current(address, ADDRESSES), 8 * key.len() as i64, self.short_of(Shortage::Options));
        self.demand(&start.clone().plus(bytes).at_most(stack.end.clone()), full);
        let words: Vec<Term> = key.iter().map(|&word| self.name(word, Interval::ALL)).collect();
        self.store(&start, &ZERO, &words);
        self.assign(address, &start.apply(Op::ADD, is_kept.clone().apply(Op::MULTIPLY, Term::Const(bytes))));
    }

    /// A position with new coordinates. Where one is negative, the code goes to `missing`.
    fn destination(&mut self, rules: &ir::Game, coords: Vec<Datum>, missing: Block) -> Written<Destination> {
        let (key, unpacked) = (vec![self.emit.constant(0); self.packing.words], (0..coords.len()).collect());
        let check = |(coordinate, value): (&ir::Coordinate, _)| self.natural(coordinate.kind, value, missing);
        let coords = rules.coordinates.iter().zip(coords).map(check).collect::<Written<_>>()?;
        Ok(Destination { key, coords, unpacked, patched: vec![] })
    }

    fn finished_key(&mut self, flags: u64) -> Vec<Word> {
        (0..self.packing.words).map(|word| self.emit.constant(if word == 0 { flags as i64 } else { 0 })).collect()
    }

    /// An option of any number of positions, which `parts` writes. It counts only once all are written, and its gain
    /// follows the last.
    fn sum(&mut self, position: &Position, scope: &Scope, parts: impl FnOnce(&mut Self) -> Written<()>) -> Written<()> {
        let stack = position.stack()?;
        let start = self.current(stack.written, ADDRESSES);
        self.assign(stack.cursor, &start);
        parts(self)?;
        let (cursor, finished) = (self.current(stack.cursor, ADDRESSES), self.finished_key(FINISHED | MORE_PARTS));
        let finished = self.with_gain(position.rules, finished, Gain::NONE);
        self.write_key(stack, stack.cursor, &finished, &cursor.apply(Op::Equal, start));
        let end = self.current(stack.cursor, ADDRESSES);
        let last = Term::Const(-(finished.len() as i64));
        let flagged = self.load(&end, &last, &INT).words.remove(0);
        self.store(&end, &last, &[flagged.apply(Op::AND, Term::Const(!MORE_PARTS as i64))]);
        if position.rules.has_gains() {
            let gain = self.gain(scope, position.gain)?.word();
            self.store(&end, &Term::Const(-1), &[gain]);
        }
        self.assign(stack.written, &end);
        Ok(())
    }

    /// One position of a sum. One that is built is not clamped, but must exist as it is.
    fn part(&mut self, position: &Position, scope: &Scope, coords: Vec<Datum>, missing: Block) -> Written<()> {
        let (stack, give_up, mut to) =
            (position.stack()?, self.emit.give_up, self.destination(position.rules, coords, missing)?);
        let is_clamped = self.arrive(position.rules, scope, &mut to, missing)?;
        if missing == give_up {
            self.demand(&is_clamped.not(), give_up);
        } else {
            self.forbid_undoing(position, &to, is_clamped, give_up);
        }
        to.key[0] = self.emit.plus(to.key[0], MORE_PARTS as i64);
        let part = self.with_gain(position.rules, to.key, Gain::NONE);
        self.write_key(stack, stack.cursor, &part, &true.into());
        Ok(())
    }

    /// The interpreter tests the sign of every heap before any `require`, which might fail.
    fn heaps(&mut self, position: &Position, scope: &Scope, heaps: Typed, skip: Block) -> Written<()> {
        let list = heaps.parts(self.room.set_words).map_or(Ok(heaps), |parts| self.list_of(parts))?;
        let list = self.natural(Kind::List, list.into(), skip)?;
        self.each(&list, true, &mut |this, heap, _| this.part(position, scope, vec![heap], skip))
    }

    /// A target that [`is_built`]. It is an error if one of its positions does not exist.
    fn built(&mut self, position: &Position, scope: &mut Scope, target: &Expr) -> Written<()> {
        match &target.kind {
            ExprKind::Binary(Operator::Multiply, pair) => {
                let times = self.int(scope, &pair[0])?;
                let times = self.at_least(&times, &Term::Const(1), self.emit.give_up);
                self.count(&ZERO, &times, &mut |this, _, _| this.built(position, scope, &pair[1]))
            }
            ExprKind::Binary(_, pair) => pair.iter().try_for_each(|side| self.built(position, scope, side)),
            ExprKind::Call(call) => match &call.unnamed[..] {
                [Expr { kind: ExprKind::Comprehension(Gather::Stream, steps, item), .. }]
                    if !is_own(scope, position.ruleset, &call.callee) =>
                {
                    self.clauses(scope, steps, &mut |this, scope, _| this.built(position, scope, item))
                }
                coords => {
                    let coords = coords.iter().map(|coord| self.expr(scope, coord)).collect::<Written<_>>()?;
                    self.part(position, scope, coords, self.emit.give_up)
                }
            },
            _ => Ok(()),
        }
    }
}

fn is_own(scope: &Scope, ruleset: &Ruleset, callee: &Expr) -> bool {
    matches!(scope.known(callee), Some(Value::Ruleset(its)) if its == *ruleset)
}

/// Whether the target is made of `zero` and positions of this ruleset, by `+`, multiples and `sum`.
fn is_built(scope: &Scope, ruleset: &Ruleset, target: &Expr) -> bool {
    match &target.kind {
        ExprKind::Global(_) => scope.known(target) == Some(Value::builtin(Builtin::Zero)),
        ExprKind::Binary(Operator::Add, pair) => pair.iter().all(|side| is_built(scope, ruleset, side)),
        ExprKind::Binary(Operator::Multiply, pair) => is_built(scope, ruleset, &pair[1]),
        ExprKind::Call(call) if call.named.is_empty() => match &call.unnamed[..] {
            coords if is_own(scope, ruleset, &call.callee) => {
                coords.len() == ruleset.arity() && !ruleset.rules().only_rewrites()
            }
            [Expr { kind: ExprKind::Comprehension(Gather::Stream, _, item), .. }] => {
                scope.known(&call.callee) == Some(Value::Builtin(Builtin::Sum))
                    && matches!(item.kind, ExprKind::Call(_))
                    && is_built(scope, ruleset, item)
            }
            _ => false,
        },
        _ => false,
    }
}
