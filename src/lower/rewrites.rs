//! `rewrite` rules, as tables of masks on a key.

use super::arrival::Destination;
use super::compiler::Compiler;
use super::data::Datum;
use super::rules::Position;
use super::scope::Scope;
use super::stop::{Stop, Written, supported};
use crate::base::Flow;
use crate::builtin::Builtin;
use crate::interp::Frame;
use crate::ir::{self, Expr, ExprKind, Slot};
use crate::jit::types::{INT, Type};
use crate::mir::Word;
use crate::shape::{Interval, Op, Term};
use crate::value::{Grid, Rewrite, Value};

const ZERO: Term = Term::Const(0);
const MOST_CASES: usize = 64;
const STEPS: u64 = 1_000_000;

/// Whether it reads only constants, and of the board only its size.
fn goes_by_size(scope: &Scope, expr: &Expr, board: Slot, bound: &[Slot]) -> bool {
    let is_board = |expr: &Expr| matches!(expr.kind, ExprKind::Local(slot) if slot == board);
    let (mut reads, mut sizes) = (0, 0);
    expr.walk(&mut |expr| {
        reads += usize::from(is_board(expr));
        sizes += usize::from(matches!(&expr.kind, ExprKind::Call(call) if call.unnamed.first().is_some_and(is_board)
            && matches!(scope.known(&call.callee), Some(Value::Builtin(Builtin::Rows | Builtin::Columns | Builtin::Len)))));
    });
    let is_fixed =
        |slot: &Slot| *slot == board || bound.contains(slot) || matches!(scope.slots[*slot], Datum::Known(_));
    reads == sizes && expr.reads().iter().all(is_fixed)
}

impl Compiler<'_> {
    /// The two patterns in each case of a rule, if those are few, and the same on every board of this size.
    pub fn fixed_patterns(
        &mut self,
        position: &Position,
        scope: &Scope,
        rule: &ir::Move,
        patterns: &ir::Patterns,
    ) -> Written<Option<Vec<[Value; 2]>>> {
        let (board, bound) =
            (position.rules.slot_of(patterns.coordinate), Vec::from_iter(rule.steps.iter().flat_map(ir::Step::binds)));
        let mut deciding = rule.steps.iter().flat_map(ir::Step::exprs).chain([&patterns.from, &patterns.to]);
        let gains_by_case = rule.gain.exprs().flat_map(Expr::reads).any(|slot| bound.contains(&slot));
        if gains_by_case || !deciding.all(|expr| goes_by_size(scope, expr, board, &bound)) {
            return Ok(None);
        }
        let (mut slots, mut cases) = (scope.values(), vec![]);
        let (rows, columns) = supported(self.packing.columns[patterns.coordinate].grid_size())?;
        slots[board] = Grid::new(rows, columns, |_, _| '.').into();
        let flow = Frame::with_slots(self.host, &scope.owner, slots).speculate(STEPS, |frame| {
            frame.run(&rule.steps, &mut |frame| {
                cases.push([frame.eval(&patterns.from)?, frame.eval(&patterns.to)?]);
                Ok(Flow::stop_if(cases.len() > MOST_CASES))
            })
        });
        Ok(matches!(flow.map_err(Stop::Error)?, Ok(Flow::Continue)).then_some(cases))
    }

    /// Each placement of a pattern is a mask, the bits that it must find there, and those that it writes.
    pub fn rewrites(
        &mut self,
        position: &Position,
        scope: &mut Scope,
        patterns: &ir::Patterns,
        [from, to]: &[Value; 2],
    ) -> Written<()> {
        let (from, to) = (supported(from.as_grid().ok())?, supported(to.as_grid().ok())?);
        let (packing, stack) = (self.packing, position.stack()?);
        let (column, words) = (&packing.columns[patterns.coordinate], packing.words);
        let (rows, columns) = supported(column.grid_size()).map(|(rows, columns)| (rows as i64, columns as i64))?;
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
            let matches = this.fix(supported(matches)?);
            let key: Vec<Word> = (0..words)
                .map(|word| this.emit.term(&before[word].clone().apply(Op::XOR, differing(word, 1))))
                .collect();
            if !fits {
                this.demand(&matches.not(), this.emit.give_up);
                return Ok(());
            } else if position.rules.has_constraints() || position.rules.has_gains() {
                this.demand(&matches, skip);
                let to =
                    Destination { patched: vec![patterns.coordinate], ..this.unmoved(position.rules, scope, &key) };
                return this.offer(position, scope, to, skip);
            }
            this.write_key(stack, stack.written, &key, &matches);
            Ok(())
        })
    }
}
