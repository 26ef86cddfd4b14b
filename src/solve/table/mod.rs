//! A dense table of Grundy values over a box of natural coordinates, filled in lexicographic order.
//!
//! The table does not trust that moves fall or stay in the box. A cell that needs one not yet filled, or whose rules
//! fail, is unknown, as is every cell that needs it; a question about such a cell goes to another engine.

mod cells;
mod constraints;
mod layout;
mod lines;
mod marks;

use crate::base::{Budget, Result};
use cells::{ABSENT, Cells, FIRST_VALUE, UNKNOWN};
use constraints::{Constraints, Standing};
pub use layout::{Cell, Layout};
use lines::{Cursor, Lines};
pub use marks::Marks;

/// The most cells that are filled between two polls of the budget.
const RUN: usize = 2048;

/// What the shape of the rules says about filling a table.
#[derive(Clone)]
pub struct Plan {
    /// The coordinates, most significant first.
    pub order: Vec<usize>,
    /// Directions that fall in that order.
    pub rays: Vec<Vec<i64>>,
    pub has_other_moves: bool,
    /// The clamps, then the `require`s.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone)]
pub struct Constraint {
    /// The coordinate that a clamp bounds.
    pub clamps: Option<usize>,
    /// The coordinates that its expression reads.
    pub reads: Vec<usize>,
}

/// What a table asks of the rules. An error that they raise at the cell gives `None` or `false`.
pub trait CellRules {
    fn budget(&self) -> &Budget;
    /// A clamp's bound, or 1 if a `require` holds and 0 if not.
    fn constraint(&mut self, index: usize, cell: &[i64]) -> Result<Option<i64>>;
    /// Visits each option that is on no ray: the coordinates of its positions, one after another.
    fn options(&mut self, cell: &[i64], visit: &mut dyn FnMut(&[i64])) -> Result<bool>;
}

pub struct Table {
    pub layout: Layout,
    cells: Cells,
    lines: Lines,
    constraints: Constraints,
    has_other_moves: bool,
    marks: Marks,
    /// The coordinates in which a move has left the box.
    pub escapes: Vec<bool>,
}

impl Table {
    pub fn new(plan: &Plan, layout: Layout, budget: &Budget) -> Result<Table> {
        Ok(Table {
            cells: Cells::default(),
            lines: Lines::new(&plan.rays, &layout, budget)?,
            constraints: Constraints::new(&plan.constraints, &layout),
            has_other_moves: plan.has_other_moves,
            marks: Marks::default(),
            escapes: vec![false; plan.order.len()],
            layout,
        })
    }

    /// How many cells are filled.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes() + self.lines.bytes()
    }

    /// None if the cell is not filled, is no position, or is unknown.
    #[inline]
    pub fn get(&self, cell: &[i64]) -> Option<u32> {
        let index = self.layout.index(cell).filter(|&index| index < self.cells.len())?;
        self.cells.get(index).checked_sub(FIRST_VALUE)
    }

    /// Fills at least the first `count` cells. After an error the table must be dropped.
    pub fn fill(&mut self, count: usize, rules: &mut dyn CellRules) -> Result<()> {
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
        self.marks.make_room_for(code);
        self.lines.make_room_for(code, budget)
    }

    /// False if the value of some option is not to be had.
    fn mark_options(&mut self, cell: &[i64], here: usize, rules: &mut dyn CellRules) -> Result<bool> {
        let Table { layout, cells, marks, escapes, .. } = self;
        marks.clear();
        let mut is_known = true;
        let finished = rules.options(cell, &mut |parts| {
            let add = |sum: u32, part: &[i64]| {
                let index = layout.index(part).or_else(|| layout.note_escapes(part, escapes));
                Some(sum ^ cells.get(index.filter(|&index| index < here)?).checked_sub(FIRST_VALUE)?)
            };
            match parts.chunks(cell.len()).try_fold(0, add) {
                Some(value) => marks.mark(value),
                None => is_known = false,
            }
        })?;
        Ok(finished && is_known)
    }
}
