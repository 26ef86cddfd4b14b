//! The rules of a game: its endings, and its moves from the key of a position to the keys of the options.

use std::mem::offset_of;

use cranelift_codegen::ir::{Block, Value as Word};
use cranelift_frontend::Variable;

use super::compiler::{Compiler, Scope, Shortage, UNSUPPORTED, Written, supported};
use super::types::{Datum, INT, Type, Typed, opposite};
use crate::builtin::Builtin;
use crate::ir::{self, Expr, ExprKind, Gather, Kind, Operator, Player, Target, Update};
use crate::jit::cranelift::callback::Shared;
use crate::jit::interface::Exit;
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::shape::{Interval, Op, Term};
use crate::value::{Rewrite, Ruleset, Value};

const ZERO: Term = Term::Const(0);
/// The result that stands for a goal, after those for the three endings.
const GOAL: i64 = 3;
/// Addresses are far from overflowing.
const ADDRESSES: Interval = Interval { high: 1 << 60, ..Interval::NATURAL };

/// The position whose moves are being written.
pub struct Position<'r> {
    ruleset: &'r Ruleset,
    rules: &'r ir::Game,
    key: Vec<Word>,
    /// The address after the last whole option, that after the last part of the present one, and the end of the room.
    written: Variable,
    cursor: Variable,
    end: Term,
}

impl Compiler<'_, '_> {
    pub fn position(&mut self, ruleset: &Ruleset, player: Player) -> Written<()> {
        let (rules, packing, mut scope) = (ruleset.rules(), self.packing, Scope::new(ruleset.definition()));
        if let Some(clamp) = rules.clamps.first() {
            return Err(UNSUPPORTED.at(clamp.rule.span));
        }
        let key = self.emit.variables[..packing.words].to_vec();
        let known = (0..).zip(ruleset.parameters().iter().cloned());
        let implicit =
            [(rules.own_slot, Value::Ruleset(ruleset.clone())), (rules.mover_slot, Value::Outcome(player.outcome()))];
        known
            .chain(implicit.into_iter().filter_map(|(slot, value)| Some((slot?, value))))
            .for_each(|(slot, value)| scope.slots[slot] = Datum::Known(value));
        for (index, column) in packing.columns.iter().enumerate() {
            let is_updated = |rule: &ir::Move| matches!(&rule.target, Target::Updates(all) if all.iter().any(|one| one.coordinate == index));
            if rules.reads(rules.slot_of(index)) || rules.moves.iter().any(is_updated) {
                scope.slots[rules.slot_of(index)] = self.unpack(&key, column).into();
            }
        }
        let [start, end] = [offset_of!(Shared, cells), offset_of!(Shared, end)].map(|field| {
            let address = self.emit.get(field);
            self.name(address, ADDRESSES)
        });
        let position =
            Position { ruleset, rules, key, written: self.variable(&start), cursor: self.variable(&start), end };
        let endings = rules.endings.iter().map(|(ending, condition)| (*ending as i64, condition));
        let mut exits = vec![];
        for (result, condition) in endings.chain(rules.goals.iter().map(|goal| (GOAL, goal))) {
            let exit = self.emit.block();
            exits.push((exit, result));
            self.case(|this, _| this.bool(&mut scope, condition).map(|holds| this.demand(&opposite(holds), exit)))?;
        }
        for rule in rules.moves.iter().filter(|rule| rule.is_for(player)) {
            let mut heart =
                |this: &mut Self, scope: &mut Scope, skip| this.target(&position, scope, &rule.target, skip);
            self.clauses(&mut scope, &rule.steps, &mut heart).map_err(|stop| stop.at(rule.span))?;
        }
        let done = self.emit.block();
        self.emit.jump(done);
        exits.into_iter().for_each(|(exit, result)| self.write_exit(exit, Exit::Stopped, result));
        self.write_shortages();
        self.emit.code.switch_to_block(done);
        let written = self.emit.code.use_var(position.written);
        self.emit.put(offset_of!(Shared, result), written);
        Ok(())
    }

    fn target(&mut self, position: &Position, scope: &mut Scope, target: &Target, skip: Block) -> Written<()> {
        let (mut key, mut coords) =
            (position.key.clone(), scope.slots[position.rules.parameters..][..self.packing.columns.len()].to_vec());
        match target {
            Target::Rewrite(patterns) => return self.rewrites(position, scope, patterns),
            Target::Updates(updates) => {
                let patched = self.updates(position, scope, updates, &mut coords, &mut key, skip)?;
                self.require(position, scope, &key, coords, &patched, skip)?;
            }
            Target::Value(expr) if is_built(scope, position.ruleset, expr) => {
                return self.sum(position, |this| this.built(position, scope, expr));
            }
            Target::Value(expr) => {
                let value = self.expr(scope, expr).and_then(|datum| self.present(&datum))?;
                let coords = match value.parts(self.room.set_words) {
                    _ if position.rules.is_heap_game() && matches!(value.kind, Type::Tuple(_) | Type::List(_)) => {
                        return self.sum(position, |this| this.heaps(position, scope, value, skip));
                    }
                    Some(parts) if parts.len() == coords.len() && parts.len() > 1 => parts,
                    _ => supported((coords.len() == 1).then(|| vec![value]))?,
                };
                key = self.key_of(position, scope, coords, skip)?;
            }
        }
        self.write_key(position, position.written, &key, &true.into());
        Ok(())
    }

    /// Writes a key at the address in the variable, and moves that on if the condition holds.
    fn write_key(&mut self, position: &Position, address: Variable, key: &[Word], is_kept: &Term) {
        let (start, bytes, full) =
            (self.current(address, ADDRESSES), 8 * key.len() as i64, self.short_of(Shortage::Options));
        self.demand(&start.clone().plus(bytes).at_most(position.end.clone()), full);
        let words: Vec<Term> = key.iter().map(|&word| self.name(word, Interval::ALL)).collect();
        self.store(&start, &ZERO, &words);
        self.assign(address, &start.apply(Op::ADD, is_kept.clone().apply(Op::MULTIPLY, Term::Const(bytes))));
    }

    /// The key of a position with new coordinates. Where there is none, the code goes to `missing`.
    fn key_of(&mut self, position: &Position, scope: &Scope, coords: Vec<Typed>, missing: Block) -> Written<Vec<Word>> {
        let packing = self.packing;
        let mut key: Vec<Word> = vec![self.emit.constant(0); packing.words];
        let mut checked = vec![];
        for (coordinate, value) in position.rules.coordinates.iter().zip(coords) {
            checked.push(self.natural(coordinate.kind, value, missing)?);
        }
        self.require(position, scope, &key, checked.iter().cloned().map(Datum::from).collect(), &[], missing)?;
        packing.columns.iter().zip(&checked).try_for_each(|(column, value)| self.pack(&mut key, column, value))?;
        Ok(key)
    }

    /// A value for a coordinate of this kind. A natural number that is negative goes to `missing`.
    fn natural(&mut self, kind: Kind, value: Typed, missing: Block) -> Written<Typed> {
        match (kind, &value.kind) {
            (Kind::Natural, Type::Int(_)) => {
                let number = self.within(&value.words[0], &ZERO, &Term::Const(i64::MAX), missing);
                return Ok(Typed { kind: Type::Int(self.emit.range(&number)), words: vec![number] });
            }
            (Kind::List, Type::List(item)) if matches!(**item, Type::Int(range) if range.low < 0) => {
                self.each(&value.clone().into(), true, &mut |this, item, _| {
                    this.integer(&item).map(|item| this.demand(&ZERO.at_most(item), missing))
                })?;
            }
            _ => {}
        }
        Ok(value)
    }

    /// Tests each `require`. The coordinates with the indices `patched` are read from the key.
    fn require(
        &mut self,
        position: &Position,
        scope: &Scope,
        key: &[Word],
        mut coords: Vec<Datum>,
        patched: &[usize],
        missing: Block,
    ) -> Written<()> {
        if position.rules.requires.is_empty() {
            return Ok(());
        }
        let (packing, mut scope) = (self.packing, scope.clone());
        patched.iter().for_each(|&index| coords[index] = self.unpack(key, &packing.columns[index]).into());
        scope.slots[position.rules.parameters..][..coords.len()].clone_from_slice(&coords);
        position
            .rules
            .requires
            .iter()
            .try_for_each(|require| self.filter(&mut scope, &require.condition, missing).map(drop))
    }

    /// Changes the key, and gives the coordinates of which only entries changed.
    fn updates(
        &mut self,
        position: &Position,
        scope: &mut Scope,
        updates: &[Update],
        coords: &mut [Datum],
        key: &mut [Word],
        skip: Block,
    ) -> Written<Vec<usize>> {
        // Each with its place among the coordinate's items, or none for the whole of it.
        let mut changes: Vec<(&Update, Option<Term>, Typed)> = vec![];
        for update in updates {
            let whole = self.typed(&coords[update.coordinate])?;
            let place = match &update.indices[..] {
                [] => None,
                [indices] => Some(self.operands(scope, indices).and_then(|indices| self.offset(&whole, &indices))?),
                _ => return Err(UNSUPPORTED.at(update.span)),
            };
            for (earlier, its_place, _) in
                changes.iter().filter(|(earlier, ..)| earlier.coordinate == update.coordinate)
            {
                if let (Some(a), Some(b), false) = (its_place, &place, earlier.adds_up_with(update)) {
                    self.demand(&opposite(a.clone().apply(Op::Equal, b.clone())), self.emit.give_up);
                }
            }
            changes.push((update, place, self.expr(scope, &update.value).and_then(|value| self.present(&value))?));
        }
        let mut results = vec![];
        for (update, place, value) in &changes {
            let whole = self.typed(&coords[update.coordinate])?;
            let entry = if let Type::List(item) = &whole.kind { &**item } else { &Type::Letter };
            let mut result = value.clone();
            if update.operator.is_some() {
                result = place.as_ref().map_or(whole.clone(), |place| self.load(&whole.words[0], place, entry));
                for (other, its_place, amount) in
                    changes.iter().filter(|(other, ..)| other.coordinate == update.coordinate)
                {
                    let is_same = place
                        .clone()
                        .zip(its_place.clone())
                        .filter(|(a, b)| a != b)
                        .map_or(true.into(), |(a, b)| a.apply(Op::Equal, b));
                    result = other
                        .operator
                        .map_or(Ok(result.clone()), |operator| self.changed(&result, operator, amount, is_same))?;
                }
            }
            supported(place.as_ref().map_or(Some(Type::Never), |_| entry.join(&result.kind, false)))?;
            results.push(result);
        }
        // Whether the move is offered comes before whether its numbers fit.
        for ((update, place, _), result) in changes.iter().zip(&mut results) {
            let kind = position.rules.coordinates[update.coordinate].kind;
            *result = self.natural(
                if place.is_some() && kind == Kind::List { Kind::Natural } else { kind },
                result.clone(),
                skip,
            )?;
        }
        let (packing, mut patched) = (self.packing, vec![]);
        for ((update, place, _), result) in changes.iter().zip(results) {
            let column = &packing.columns[update.coordinate];
            if let Some(place) = place {
                self.write_item(key, column, place, &result.words[0], true);
                patched.extend((!patched.contains(&update.coordinate)).then_some(update.coordinate));
            } else {
                self.pack(key, column, &result)?;
                coords[update.coordinate] = result.into();
            }
        }
        Ok(patched)
    }

    /// `old += amount` or `old -= amount`, where the condition holds.
    fn changed(&mut self, old: &Typed, operator: Operator, amount: &Typed, is_same: Term) -> Written<Typed> {
        match (&old.kind, &amount.kind) {
            (Type::Int(_), Type::Int(_)) => {
                let new = self.number(
                    old.words[0].clone().apply(Op::Arithmetic(operator), is_same.choose(amount.words[0].clone(), ZERO)),
                );
                self.typed(&new)
            }
            (Type::Set(_), Type::Set(_)) => self.combine_sets(old, operator, amount),
            _ => Err(UNSUPPORTED),
        }
    }

    /// Each placement of a pattern is a mask, the bits that it must find there, and those that it writes.
    fn rewrites(&mut self, position: &Position, scope: &mut Scope, patterns: &ir::Patterns) -> Written<()> {
        let mut grid = |expr| {
            if let Datum::Known(known) = self.expr(scope, expr)? {
                supported(known.as_grid().ok())
            } else {
                Err(UNSUPPORTED)
            }
        };
        let (from, to) = (grid(&patterns.from)?, grid(&patterns.to)?);
        let (packing, (rows, columns)) = (self.packing, supported(self.board)?);
        let (column, words) = (&packing.columns[patterns.coordinate], packing.words);
        let (mut table, mut fits) = (vec![], true);
        for rewrite in supported(Rewrite::all(&from, &to, patterns.rotated).ok())? {
            if rewrite.from.iter().flatten().any(|&letter| packing.code_of(letter).is_none()) {
                continue;
            }
            fits &= rewrite.to.iter().flatten().all(|&letter| packing.code_of(letter).is_some());
            let corners = (0..=rows - rewrite.rows as i64).flat_map(|row| {
                (0..=columns - rewrite.columns as i64).map(move |left| (row * columns + left) as usize)
            });
            for corner in corners {
                let mut masks = vec![0; 4 * words];
                for (half, letters) in masks.chunks_mut(2 * words).zip([&rewrite.from, &rewrite.to]) {
                    for (index, code) in letters
                        .iter()
                        .enumerate()
                        .filter_map(|(index, letter)| Some((index, packing.code_of((*letter)?)?)))
                    {
                        let at =
                            column.place(corner + index / rewrite.columns * columns as usize + index % rewrite.columns);
                        half[at.word] |= (column.item.mask() as i64) << at.shift;
                        half[words + at.word] |= code << at.shift;
                    }
                }
                table.extend(masks);
            }
        }
        let (count, start) = (Term::Const((table.len() / (4 * words)) as i64), Term::Const(self.emit.buffer(table)));
        let before: Vec<Term> = position.key.iter().map(|&word| self.name(word, Interval::ALL)).collect();
        self.count(&ZERO, &count, &mut |this, index, skip| {
            let masks = this.load(&start, &index, &Type::Tuple(vec![INT; 4 * words])).words;
            let differing = |word: usize, half: usize| {
                let [mask, bits] = [0, 1].map(|part| masks[(2 * half + part) * words + word].clone());
                before[word].clone().apply(Op::AND, mask).apply(Op::XOR, bits)
            };
            let matches =
                (0..words).map(|word| differing(word, 0).apply(Op::Equal, ZERO)).reduce(|a, b| a.apply(Op::AND, b));
            let mut matches = this.fix(supported(matches)?);
            let key: Vec<Word> = (0..words)
                .map(|word| this.emit.term(&before[word].clone().apply(Op::XOR, differing(word, 1))))
                .collect();
            if !fits {
                this.demand(&opposite(matches.clone()), this.emit.give_up);
            } else if !position.rules.requires.is_empty() {
                this.demand(&std::mem::replace(&mut matches, true.into()), skip);
                let coords = scope.slots[position.rules.parameters..][..packing.columns.len()].to_vec();
                this.require(position, scope, &key, coords, &[patterns.coordinate], skip)?;
            }
            this.write_key(position, position.written, &key, &matches);
            Ok(())
        })
    }

    /// An option of any number of positions, which `parts` writes. It counts only once all are written.
    fn sum(&mut self, position: &Position, parts: impl FnOnce(&mut Self) -> Written<()>) -> Written<()> {
        let start = self.current(position.written, ADDRESSES);
        self.assign(position.cursor, &start);
        parts(self)?;
        let (cursor, mut finished) =
            (self.current(position.cursor, ADDRESSES), vec![self.emit.constant(0); self.packing.words]);
        finished[0] = self.emit.constant((FINISHED | MORE_PARTS) as i64);
        self.write_key(position, position.cursor, &finished, &cursor.apply(Op::Equal, start));
        let end = self.current(position.cursor, ADDRESSES);
        let last = Term::Const(-(self.packing.words as i64));
        let flagged = self.load(&end, &last, &INT).words.remove(0);
        self.store(&end, &last, &[flagged.apply(Op::AND, Term::Const(!MORE_PARTS as i64))]);
        self.assign(position.written, &end);
        Ok(())
    }

    fn part(&mut self, position: &Position, scope: &Scope, coords: Vec<Typed>, missing: Block) -> Written<()> {
        let mut key = self.key_of(position, scope, coords, missing)?;
        key[0] = self.emit.plus(key[0], MORE_PARTS as i64);
        self.write_key(position, position.cursor, &key, &true.into());
        Ok(())
    }

    /// The interpreter tests the sign of every heap before any `require`, which might fail.
    fn heaps(&mut self, position: &Position, scope: &Scope, heaps: Typed, skip: Block) -> Written<()> {
        let list = heaps.parts(self.room.set_words).map_or(Ok(heaps), |parts| self.list_of(parts))?;
        let list = self.natural(Kind::List, list, skip)?;
        self.each(&list.into(), true, &mut |this, heap, _| {
            this.typed(&heap).and_then(|heap| this.part(position, scope, vec![heap], skip))
        })
    }

    /// A target that [`is_built`]. It is an error if one of its positions does not exist.
    fn built(&mut self, position: &Position, scope: &mut Scope, target: &Expr) -> Written<()> {
        match &target.kind {
            ExprKind::Binary(_, pair) => pair.iter().try_for_each(|side| self.built(position, scope, side)),
            ExprKind::Call(call) => match &call.unnamed[..] {
                [Expr { kind: ExprKind::Comprehension(Gather::Stream, steps, item), .. }]
                    if !is_own(scope, position.ruleset, &call.callee) =>
                {
                    self.clauses(scope, steps, &mut |this, scope, _| this.built(position, scope, item))
                }
                coords => self
                    .operands(scope, coords)
                    .and_then(|coords| self.part(position, scope, coords, self.emit.give_up)),
            },
            _ => Ok(()),
        }
    }
}

fn known(scope: &Scope, expr: &Expr) -> Option<Value> {
    match expr.kind {
        ExprKind::Local(slot) if let Datum::Known(value) = &scope.slots[slot] => Some(value.clone()),
        ExprKind::Global(index) => scope.owner.global(index),
        _ => None,
    }
}

fn is_own(scope: &Scope, ruleset: &Ruleset, callee: &Expr) -> bool {
    matches!(known(scope, callee), Some(Value::Ruleset(its)) if its == *ruleset)
}

/// Whether the target is made of `zero` and positions of this ruleset, by `+` and `sum`.
fn is_built(scope: &Scope, ruleset: &Ruleset, target: &Expr) -> bool {
    match &target.kind {
        ExprKind::Global(_) => known(scope, target) == Some(Value::builtin(Builtin::Zero)),
        ExprKind::Binary(Operator::Add, pair) => pair.iter().all(|side| is_built(scope, ruleset, side)),
        ExprKind::Call(call) if call.named.is_empty() => match &call.unnamed[..] {
            coords if is_own(scope, ruleset, &call.callee) => {
                coords.len() == ruleset.arity() && !ruleset.rules().only_rewrites()
            }
            [Expr { kind: ExprKind::Comprehension(Gather::Stream, _, item), .. }] => {
                known(scope, &call.callee) == Some(Value::Builtin(Builtin::Sum))
                    && matches!(item.kind, ExprKind::Call(_))
                    && is_built(scope, ruleset, item)
            }
            _ => false,
        },
        _ => false,
    }
}
