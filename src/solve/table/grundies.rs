//! A table of Grundy values.

use super::cells::{ABSENT, Cells, FIRST_VALUE, UNKNOWN};
use super::constraints::{Constraints, Standing};
use super::lines::{Cursor, Lines};
use super::{CellRules, Layout, Marks, Plan, RUN, Table};
use crate::base::{Budget, Result};
use crate::jit::{Codes, Exit, Marking};

pub struct Grundies {
    layout: Layout,
    cells: Cells,
    lines: Lines,
    constraints: Constraints,
    has_other_moves: bool,
    /// The codes of the options that are on no ray.
    marks: Marks,
    /// The coordinates in which a move has left the box.
    escapes: Vec<bool>,
}

impl Grundies {
    pub fn new(plan: &Plan, layout: Layout, budget: &Budget) -> Result<Grundies> {
        Ok(Grundies {
            cells: Cells::default(),
            lines: Lines::new(&plan.rays, &layout, budget)?,
            constraints: Constraints::new(&plan.constraints, &layout),
            has_other_moves: plan.has_other_moves,
            marks: Marks::default(),
            escapes: vec![false; plan.order.len()],
            layout,
        })
    }

    fn fill_run(
        &mut self,
        cell: &mut [i64],
        standings: &[Standing],
        mut cursors: impl AsMut<[Cursor]>,
        rules: &mut dyn CellRules,
    ) -> Result<()> {
        let (start, inner, cursors) = (self.len(), self.layout.inner(), cursors.as_mut());
        self.cells.extend(standings.len());
        for (index, &standing) in (start..).zip(standings) {
            let code = match standing {
                Standing::ABSENT => ABSENT,
                _ if standing != Standing::UNKNOWN && standing.0 != index => self.cells.get(standing.0),
                _ => {
                    let is_known = standing != Standing::UNKNOWN
                        && (!self.has_other_moves || self.mark_options(cell, index, rules)?);
                    let value = if is_known {
                        self.lines.mex(cursors, self.has_other_moves.then_some(&self.marks))
                    } else {
                        None
                    };
                    let code = value.map_or(UNKNOWN, |value| value + FIRST_VALUE);
                    if code > self.cells.largest() {
                        self.make_room_for(code, rules.budget())?;
                    }
                    self.cells.set(index, code);
                    code
                }
            };
            self.lines.pass(cursors, code);
            cell[inner] += 1;
        }
        Ok(())
    }

    #[cold]
    fn make_room_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        self.cells.make_room_for(code, budget)?;
        self.marks.make_room_for(2 * code);
        self.lines.make_room_for(code, budget)
    }

    /// False if the value of some option is not to be had.
    fn mark_options(&mut self, cell: &[i64], here: usize, rules: &mut dyn CellRules) -> Result<bool> {
        let Grundies { layout, cells, marks, escapes, .. } = self;
        marks.clear();
        let (stamps, stamp) = marks.raw();
        match rules.natively(cell, layout, Marking { codes: cells.codes(), here, stamps, stamp })? {
            (Exit::GaveUp, _) => marks.clear(),
            (Exit::Escaped, axis) => {
                escapes.get_mut(axis as usize).into_iter().for_each(|escape| *escape = true);
                return Ok(false);
            }
            _ => return Ok(!marks.has(UNKNOWN)),
        }
        let mut is_known = true;
        let finished = rules.options(cell, &mut |parts| {
            let add = |sum: u32, part: &[i64]| {
                let index = layout.index(part).or_else(|| layout.note_escapes(part, escapes));
                Some(sum ^ cells.get(index.filter(|&index| index < here)?).checked_sub(FIRST_VALUE)?)
            };
            match parts.chunks(cell.len()).try_fold(0, add) {
                Some(value) => marks.mark(value + FIRST_VALUE),
                None => is_known = false,
            }
        })?;
        Ok(finished && is_known)
    }
}

impl Table for Grundies {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn codes(&self) -> Codes<'_> {
        self.cells.codes()
    }

    fn escapes(&self) -> &[bool] {
        &self.escapes
    }

    fn len(&self) -> usize {
        self.cells.len()
    }

    fn bytes(&self) -> usize {
        self.cells.bytes() + self.lines.bytes()
    }

    fn get(&self, cell: &[i64]) -> Option<u32> {
        let index = self.layout.index(cell).filter(|&index| index < self.cells.len())?;
        self.cells.get(index).checked_sub(FIRST_VALUE)
    }

    fn fill(&mut self, count: usize, rules: &mut dyn CellRules) -> Result<()> {
        let mut standings = vec![];
        while self.len() < count {
            let mut cell = self.layout.cell(self.len());
            let length = self.layout.run_from(&cell, count - self.len()).min(RUN);
            self.constraints.classify(&self.layout, &mut cell, length, rules, &mut standings)?;
            let cursors = self.lines.enter(&self.layout, &cell, length, &mut self.escapes);
            // Fixed sizes let the compiler unroll the loops over the rays.
            match cursors[..] {
                [] => self.fill_run(&mut cell, &standings, [], rules),
                [a] => self.fill_run(&mut cell, &standings, [a], rules),
                [a, b] => self.fill_run(&mut cell, &standings, [a, b], rules),
                [a, b, c] => self.fill_run(&mut cell, &standings, [a, b, c], rules),
                [a, b, c, d] => self.fill_run(&mut cell, &standings, [a, b, c, d], rules),
                _ => self.fill_run(&mut cell, &standings, cursors, rules),
            }?;
            rules.budget().count(length);
            rules.budget().spend(length * 4)?;
        }
        Ok(())
    }
}
