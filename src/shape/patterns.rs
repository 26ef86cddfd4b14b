//! Reads the rules of a board game as patterns: `rewrite` rules, and guarded updates at constant offsets from one cell.

use crate::base::{Error, Fault, Map, Result};
use crate::builtin::Builtin;
use crate::interp::{self, Frame, Host};
use crate::ir::{Collection, Comparison, Expr, ExprKind, Kind, Operator, Pattern, Player, Step, Target};
use crate::value::{Grid, Linked, Rewrite, Ruleset, Value};

/// A pattern reaches no further than this from the cell.
const MAX_OFFSET: i64 = 256;
const STEPS: u64 = 2_000_000;

type Offset = [i64; 2];

/// The error is none where the rules are no patterns.
type Reach<T> = std::result::Result<T, Option<Error>>;
const OUT_OF_REACH: Option<Error> = None;

fn or_out_of_reach<T>(option: Option<T>) -> Reach<T> {
    option.ok_or(OUT_OF_REACH)
}

/// A value in terms of the board and of the cell at which the rule is tried. An axis is 0 for rows and 1 for columns.
#[derive(Clone)]
enum Symbol {
    Known(Value),
    Board,
    /// The cell's row or column, plus a constant.
    Place(usize, i64),
    /// The number of rows or columns, plus a constant.
    Size(usize, i64),
    Letter(Offset),
    Tuple(Vec<Symbol>),
}

#[derive(Clone)]
struct Scope {
    owner: Linked,
    slots: Vec<Symbol>,
}

/// What the clauses so far demand.
#[derive(Clone, Default)]
struct Demands {
    /// By axis, the least and the greatest offset that must be on the board.
    reach: [Option<(i64, i64)>; 2],
    letters: Map<Offset, char>,
}

impl Demands {
    fn is_on_board(&self, offset: Offset) -> bool {
        (0..2).all(|axis| self.reach[axis].is_some_and(|(low, high)| (low..=high).contains(&offset[axis])))
    }
}

/// A player's patterns, if the game is nothing else and they are the same on every board.
pub fn patterns(host: &mut dyn Host, ruleset: &Ruleset, player: Player) -> Result<Option<Vec<Rewrite>>> {
    let rules = ruleset.rules();
    let is_board = matches!(&rules.coordinates[..], [only] if only.kind == Kind::Grid);
    if !is_board || rules.has_constraints() || !rules.endings.is_empty() || rules.is_puzzle || rules.moves.is_empty() {
        return Ok(None);
    }
    let slots = interp::rule_frame(host, ruleset, &[], player).slots;
    let mut scope =
        Scope { owner: ruleset.definition().clone(), slots: slots.into_iter().map(Symbol::Known).collect() };
    scope.slots[rules.slot_of(0)] = Symbol::Board;
    let (trial, mut reader) = (host.budget().begin_trial(STEPS), Reader { host, found: vec![] });
    let mut own = rules.moves.iter().filter(|rule| rule.is_for(player));
    let read = own.try_for_each(|rule| reader.rule(&mut scope, &rule.steps, &rule.target, Demands::default()));
    reader.host.budget().end_trial(trial)?;
    if let Err(Some(error)) = read { Err(error) } else { Ok(read.ok().map(|()| reader.found)) }
}

struct Reader<'a> {
    host: &'a mut dyn Host,
    found: Vec<Rewrite>,
}

/// An error in a rule is left to the interpreter.
fn unless_it_fails<T>(result: Result<T>) -> Reach<T> {
    result.map_err(|error| Some(error).filter(|error| error.ends_the_run() && error.fault != Fault::Allowance))
}

fn letter(symbol: &Symbol) -> Reach<char> {
    match symbol {
        Symbol::Known(Value::Text(text)) if let [letter] = text[..] => {
            or_out_of_reach(Grid::can_hold(letter).then_some(letter))
        }
        _ => Err(OUT_OF_REACH),
    }
}

fn shifted(shift: i64, by: i64) -> Reach<i64> {
    or_out_of_reach(shift.checked_add(by).filter(|shift| (-MAX_OFFSET..=MAX_OFFSET).contains(shift)))
}

fn bind(scope: &mut Scope, pattern: &Pattern, symbol: Symbol) -> Reach<()> {
    let (names, parts) = match (pattern, symbol) {
        (Pattern::Slot(slot), symbol) => {
            scope.slots[*slot] = symbol;
            return Ok(());
        }
        (Pattern::Tuple(names, _), Symbol::Tuple(parts)) => (names, parts),
        (Pattern::Tuple(names, _), Symbol::Known(Value::Tuple(parts) | Value::List(parts))) => {
            (names, parts.iter().cloned().map(Symbol::Known).collect())
        }
        _ => return Err(OUT_OF_REACH),
    };
    or_out_of_reach((names.len() == parts.len()).then_some(()))?;
    names.iter().zip(parts).try_for_each(|(name, part)| bind(scope, name, part))
}

impl Reader<'_> {
    fn rule(&mut self, scope: &mut Scope, steps: &[Step], target: &Target, mut demands: Demands) -> Reach<()> {
        unless_it_fails(self.host.budget().spend(16))?;
        let Some((step, inner)) = steps.split_first() else { return self.target(scope, target, &demands) };
        let (own, pattern, items);
        match step {
            Step::If(condition) => {
                let cases = self.condition(scope, condition, demands)?;
                return cases.into_iter().try_for_each(|demands| self.rule(scope, inner, target, demands));
            }
            Step::With(names, value) => (pattern, items) = (names, vec![self.value(scope, value, &demands)?]),
            Step::Each(names, Expr { kind: ExprKind::Call(call), .. })
                if let Ok(Symbol::Known(Value::Builtin(Builtin::Cells))) =
                    self.value(scope, &call.callee, &demands)
                    && let [Symbol::Board, symbol] = &self.values(scope, &call.unnamed, &demands)?[..] =>
            {
                or_out_of_reach((demands.reach == [None; 2] && call.named.is_empty()).then_some(()))?;
                demands =
                    Demands { reach: [Some((0, 0)); 2], letters: [([0, 0], letter(symbol)?)].into_iter().collect() };
                (pattern, items) = (names, vec![Symbol::Tuple(vec![Symbol::Place(0, 0), Symbol::Place(1, 0)])]);
            }
            Step::Each(names, source) => (pattern, items) = (names, self.items(scope, source, &demands)?),
            Step::Count { slot, start, end, inclusive } => {
                own = Pattern::Slot(*slot);
                pattern = &own;
                items = match (self.value(scope, start, &demands)?, self.value(scope, end, &demands)?) {
                    (Symbol::Known(Value::Int(first)), Symbol::Size(axis, shift)) if demands.reach[axis].is_none() => {
                        demands.reach[axis] = Some((-shifted(0, first)?, -shift - i64::from(*inclusive)));
                        vec![Symbol::Place(axis, 0)]
                    }
                    (Symbol::Known(Value::Int(first)), Symbol::Known(Value::Int(end))) => (shifted(0, first)?
                        ..shifted(end, (*inclusive).into())?)
                        .map(|n| Symbol::Known(n.into()))
                        .collect(),
                    _ => return Err(OUT_OF_REACH),
                };
            }
            Step::Amounts { .. } => return Err(OUT_OF_REACH),
        }
        items.into_iter().try_for_each(|item| {
            bind(scope, pattern, item).and_then(|()| self.rule(scope, inner, target, demands.clone()))
        })
    }

    fn target(&mut self, scope: &Scope, target: &Target, demands: &Demands) -> Reach<()> {
        match (target, demands.reach) {
            (Target::Rewrite(patterns), [None, None]) => {
                let mut grid = |expr| match self.value(scope, expr, demands)? {
                    Symbol::Known(text) => unless_it_fails(text.as_grid()),
                    _ => Err(OUT_OF_REACH),
                };
                let (from, to) = (grid(&patterns.from)?, grid(&patterns.to)?);
                self.found.extend(unless_it_fails(Rewrite::all(&from, &to, patterns.rotated))?);
            }
            (Target::Updates(updates), [Some((top, bottom)), Some((left, right))]) => {
                let mut written = Map::default();
                for update in updates {
                    let ([indices], None) = (&update.indices[..], update.operator) else { return Err(OUT_OF_REACH) };
                    let (offset, letter) =
                        (self.offset(scope, indices, demands)?, letter(&self.value(scope, &update.value, demands)?)?);
                    or_out_of_reach(written.insert(offset, letter).is_none().then_some(()))?;
                }
                let offsets = || (top..=bottom).flat_map(|row| (left..=right).map(move |column| [row, column]));
                let [from, to] = [&demands.letters, &written]
                    .map(|letters| offsets().map(|offset| letters.get(&offset).copied()).collect());
                self.found.push(Rewrite {
                    rows: (bottom - top + 1) as usize,
                    columns: (right - left + 1) as usize,
                    from,
                    to,
                });
            }
            _ => return Err(OUT_OF_REACH),
        }
        Ok(())
    }

    /// The ways in which the condition can hold.
    fn condition(&mut self, scope: &Scope, condition: &Expr, demands: Demands) -> Reach<Vec<Demands>> {
        if let Ok(Symbol::Known(Value::Bool(truth))) = self.constant(scope, condition) {
            return Ok(Vec::from_iter(truth.then_some(demands)));
        }
        let mut cases = vec![demands];
        match &condition.kind {
            ExprKind::Binary(Operator::And, pair) => {
                for part in pair.iter() {
                    cases = cases
                        .into_iter()
                        .map(|case| self.condition(scope, part, case))
                        .collect::<Reach<Vec<_>>>()?
                        .concat();
                }
            }
            ExprKind::Binary(Operator::Or, pair) => {
                cases = pair
                    .iter()
                    .map(|part| self.condition(scope, part, cases[0].clone()))
                    .collect::<Reach<Vec<_>>>()?
                    .concat();
            }
            ExprKind::Compare(first, links) => {
                for (left, (comparison, right)) in
                    [&**first].into_iter().chain(links.iter().map(|link| &link.1)).zip(links)
                {
                    let compare = |case| self.comparison(scope, left, *comparison, right, case);
                    cases = cases.into_iter().map(compare).collect::<Reach<Vec<_>>>()?.concat();
                }
            }
            ExprKind::Call(call) if call.named.is_empty() => {
                let Symbol::Known(Value::Definition(owner)) = self.value(scope, &call.callee, &cases[0])? else {
                    return Err(OUT_OF_REACH);
                };
                let function = or_out_of_reach(
                    owner.function().filter(|own| !owner.recurses && own.parameters.len() == call.unnamed.len()),
                )?;
                let mut inner =
                    Scope { owner: owner.clone(), slots: vec![Symbol::Known(Value::None); owner.unit.slots.len()] };
                for (&slot, argument) in function.parameters.iter().zip(self.values(scope, &call.unnamed, &cases[0])?) {
                    inner.slots[slot] = argument;
                }
                return self.condition(&inner, &function.body, cases.remove(0));
            }
            _ => return Err(OUT_OF_REACH),
        }
        unless_it_fails(self.host.budget().spend(16 * cases.len())).map(|()| cases)
    }

    fn comparison(
        &mut self,
        scope: &Scope,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        mut demands: Demands,
    ) -> Reach<Vec<Demands>> {
        use Comparison::{Equal, Greater, GreaterEqual, In, Less, LessEqual};
        let (a, b) = (self.value(scope, left, &demands)?, self.value(scope, right, &demands)?);
        let gap = i64::from(matches!(comparison, Less | Greater));
        let (offset, letters) =
            match (comparison, if matches!(comparison, Greater | GreaterEqual) { (b, a) } else { (a, b) }) {
                (Equal, (Symbol::Letter(offset), other) | (other, Symbol::Letter(offset))) => (offset, vec![other]),
                (In, (Symbol::Letter(offset), _)) => (offset, self.items(scope, right, &demands)?),
                (Less | LessEqual | Greater | GreaterEqual, sides) => {
                    match sides {
                        (Symbol::Known(Value::Int(least)), Symbol::Place(axis, shift))
                            if let Some((low, _)) = &mut demands.reach[axis] =>
                        {
                            *low = (*low).min(shifted(shift - gap, -shifted(0, least)?)?)
                        }
                        (Symbol::Place(axis, shift), Symbol::Size(its, more))
                            if its == axis
                                && let Some((_, high)) = &mut demands.reach[axis] =>
                        {
                            *high = (*high).max(shifted(shift + gap - 1, -more)?)
                        }
                        _ => return Err(OUT_OF_REACH),
                    }
                    return Ok(vec![demands]);
                }
                _ => return Err(OUT_OF_REACH),
            };
        let with = |letter: char| {
            let mut case = demands.clone();
            (*case.letters.entry(offset).or_insert(letter) == letter).then_some(case)
        };
        Ok(letters.iter().map(letter).collect::<Reach<Vec<_>>>()?.into_iter().filter_map(with).collect())
    }

    fn constant(&mut self, scope: &Scope, expr: &Expr) -> Reach<Symbol> {
        let mut slots = vec![Value::None; scope.slots.len()];
        for slot in expr.reads() {
            let Symbol::Known(value) = &scope.slots[slot] else { return Err(OUT_OF_REACH) };
            slots[slot] = value.clone();
        }
        let value = Frame::with_slots(self.host, &scope.owner, slots).speculate(STEPS, |frame| frame.eval(expr));
        unless_it_fails(value.flatten()).map(Symbol::Known)
    }

    fn items(&mut self, scope: &Scope, source: &Expr, demands: &Demands) -> Reach<Vec<Symbol>> {
        match &source.kind {
            ExprKind::Collection(Collection::List, items)
                if !source.reads().is_empty()
                    && items.iter().all(|item| !matches!(item.kind, ExprKind::Range { .. })) =>
            {
                self.values(scope, items, demands)
            }
            _ => {
                let Symbol::Known(all) = self.constant(scope, source)? else { return Err(OUT_OF_REACH) };
                Ok(unless_it_fails(interp::to_vec(self.host, &all))?.into_iter().map(Symbol::Known).collect())
            }
        }
    }

    fn values(&mut self, scope: &Scope, exprs: &[Expr], demands: &Demands) -> Reach<Vec<Symbol>> {
        exprs.iter().map(|expr| self.value(scope, expr, demands)).collect()
    }

    /// Of a cell that is surely on the board.
    fn offset(&mut self, scope: &Scope, indices: &[Expr], demands: &Demands) -> Reach<Offset> {
        let indices = self.values(scope, indices, demands)?;
        match if let [Symbol::Tuple(pair)] = &indices[..] { &pair[..] } else { &indices[..] } {
            &[Symbol::Place(0, row), Symbol::Place(1, column)] if demands.is_on_board([row, column]) => {
                Ok([row, column])
            }
            _ => Err(OUT_OF_REACH),
        }
    }

    fn value(&mut self, scope: &Scope, expr: &Expr, demands: &Demands) -> Reach<Symbol> {
        if expr.reads().iter().all(|&slot| matches!(scope.slots[slot], Symbol::Known(_))) {
            return self.constant(scope, expr);
        }
        Ok(match &expr.kind {
            ExprKind::Local(slot) => scope.slots[*slot].clone(),
            ExprKind::Collection(Collection::Tuple, parts) => Symbol::Tuple(self.values(scope, parts, demands)?),
            ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), pair) => {
                let (moved, by) = match (operator, &self.values(scope, &pair[..], demands)?[..]) {
                    (Operator::Subtract, [moved, Symbol::Known(Value::Int(by))]) => (moved.clone(), -shifted(0, *by)?),
                    (
                        Operator::Add,
                        [moved, Symbol::Known(Value::Int(by))] | [Symbol::Known(Value::Int(by)), moved],
                    ) => (moved.clone(), *by),
                    _ => return Err(OUT_OF_REACH),
                };
                match moved {
                    Symbol::Place(axis, shift) => Symbol::Place(axis, shifted(shift, by)?),
                    Symbol::Size(axis, shift) => Symbol::Size(axis, shifted(shift, by)?),
                    _ => return Err(OUT_OF_REACH),
                }
            }
            ExprKind::Index(whole, indices) if let Symbol::Board = self.value(scope, whole, demands)? => {
                Symbol::Letter(self.offset(scope, indices, demands)?)
            }
            ExprKind::Call(call) if call.named.is_empty() => {
                match (self.value(scope, &call.callee, demands)?, &self.values(scope, &call.unnamed, demands)?[..]) {
                    (Symbol::Known(Value::Builtin(Builtin::Rows)), [Symbol::Board]) => Symbol::Size(0, 0),
                    (Symbol::Known(Value::Builtin(Builtin::Columns)), [Symbol::Board]) => Symbol::Size(1, 0),
                    _ => return Err(OUT_OF_REACH),
                }
            }
            _ => return Err(OUT_OF_REACH),
        })
    }
}
