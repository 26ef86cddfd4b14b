//! A table of Grundy values.

use std::ops::Range;

use super::block_marking::{BlockMarking, Filled};
use super::cells::{ABSENT, Cells, FIRST_VALUE, Storage, UNKNOWN};
use super::constraints::{Constraints, Standing};
use super::lines::{Cursor, Lines, Sets};
use super::marks::{Marked, Marks};
use super::{CellRules, Layout, Plan, RUN, Table};
use crate::base::{Budget, Result};
use crate::jit::{Codes, Exit, Marking};
use crate::theory::Convention;

pub struct Grundies {
    layout: Layout,
    cells: Cells,
    lines: Lines,
    constraints: Constraints,
    has_other_moves: bool,
    is_cumulative: bool,
    convention: Convention,
    /// The codes of the options that are on no ray.
    marks: Marks,
    blocks: BlockMarking,
    /// How many cells the present call fills.
    goal: usize,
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
            is_cumulative: plan.is_cumulative,
            convention: plan.convention,
            marks: Marks::default(),
            blocks: BlockMarking::default(),
            goal: 0,
            escapes: vec![false; plan.order.len()],
            layout,
        })
    }

    fn fill_run(
        &mut self,
        cell: &mut [i64],
        standings: &[Standing],
        cursors: &mut [Cursor],
        rules: &mut dyn CellRules,
    ) -> Result<()> {
        let (start, inner, first) = (self.len(), self.layout.inner(), cell[self.layout.inner()]);
        self.cells.resize(start + standings.len());
        let (mut step, mut lines) = (0, vec![0; cursors.len()]);
        while step < standings.len() {
            if !self.has_other_moves {
                let room = cursors.iter().map(Cursor::room).fold(standings.len() - step, usize::min);
                let done = self.fill_by_rays(start + step, &standings[step..][..room], cursors);
                cursors.iter_mut().for_each(|cursor| cursor.advance(done));
                step += done;
                if done == room {
                    continue;
                }
            }
            let (index, standing) = (start + step, standings[step]);
            lines.iter_mut().zip(&*cursors).for_each(|(line, cursor)| *line = cursor.line);
            cell[inner] = first + step as i64;
            let code = match standing {
                Standing::ABSENT => ABSENT,
                _ if standing != Standing::UNKNOWN && standing.0 != index => self.cells.get(standing.0),
                _ => {
                    let value =
                        if standing == Standing::UNKNOWN { None } else { self.value(cell, index, &lines, rules)? };
                    let code = value.map_or(UNKNOWN, |value| value + FIRST_VALUE);
                    if code > self.cells.largest() {
                        self.make_room_for(code, rules.budget())?;
                    }
                    self.cells.set(index, code);
                    code
                }
            };
            self.lines.sets().add(&lines, code);
            cursors.iter_mut().for_each(|cursor| cursor.advance(1));
            step += 1;
        }
        Ok(())
    }

    /// The common case of [`Grundies::fill_run`], in which no line number wraps round and no storage moves. It stops
    /// at the first cell that is unknown, has a record value or may end a misère game, and gives the number of cells done.
    fn fill_by_rays(&mut self, start: usize, standings: &[Standing], cursors: &[Cursor]) -> usize {
        let least = FIRST_VALUE + u32::from(self.convention == Convention::Misere);
        let run = Run { start, standings, codes: least..self.cells.largest() + 1, sets: self.lines.sets() };
        match self.cells.storage() {
            Storage::Bytes(cells) => run.with(cells, cursors),
            Storage::Halves(cells) => run.with(cells, cursors),
            Storage::Words(cells) => run.with(cells, cursors),
        }
    }

    #[cold]
    fn make_room_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        self.cells.make_room_for(code, budget)?;
        // A kernel has the room for marks built in, so that grows in long strides.
        self.marks.make_room_for(if code < 128 { 0 } else { (2 * code).max(4095) });
        self.lines.make_room_for(code, budget)
    }

    fn value(&mut self, cell: &[i64], here: usize, lines: &[usize], rules: &mut dyn CellRules) -> Result<Option<u32>> {
        let mut has_option = false;
        match self.mex(cell, here, lines, rules, &mut has_option)? {
            Some(0) if self.convention == Convention::Misere && !has_option => {
                Ok(rules.has_move(cell)?.map(|has_move| (!has_move).into()))
            }
            mex => Ok(mex),
        }
    }

    /// The mex of a position's options, those on `lines` included, if all their values are to be had. It may set
    /// `has_option`, which spares the interpreter a look for a move.
    fn mex(
        &mut self,
        cell: &[i64],
        here: usize,
        lines: &[usize],
        rules: &mut dyn CellRules,
        has_option: &mut bool,
    ) -> Result<Option<u32>> {
        let is_misere = self.convention == Convention::Misere;
        let mut note = |marked: Marked| *has_option = is_misere && (1..4).any(|value| marked.has(FIRST_VALUE + value));
        if !self.has_other_moves {
            return Ok(self.lines.sets().mex(lines, None));
        }
        if !self.is_cumulative && self.blocks.is_due(here, self.cells.largest(), rules.budget()) {
            let Grundies { layout, cells, constraints, blocks, goal, .. } = self;
            blocks.mark_block(here..cells.len().max(*goal), Filled { layout, cells, constraints }, rules)?;
        }
        if let Some(marked) = self.blocks.marked(here, &self.cells) {
            note(marked);
            return Ok(self.lines.sets().mex(lines, Some(marked)).filter(|_| !marked.has(UNKNOWN)));
        }
        let before = rules.budget().steps();
        let is_known = self.mark_options(cell, here, rules)?;
        if !is_known {
            self.marks.mark(UNKNOWN);
        }
        note(self.marks.marked());
        self.blocks.note(rules.budget().steps() - before, 1);
        Ok(self.lines.sets().mex(lines, Some(self.marks.marked())).filter(|_| is_known))
    }

    /// False if the value of some option is not to be had.
    fn mark_options(&mut self, cell: &[i64], here: usize, rules: &mut dyn CellRules) -> Result<bool> {
        let Grundies { layout, cells, marks, escapes, is_cumulative, .. } = self;
        if !*is_cumulative || cell[layout.inner()] == 0 {
            marks.clear();
        }
        let (stamps, stamp) = marks.raw();
        match rules.natively(cell, layout, Marking { codes: cells.codes(), end: here, stamps, stamp })? {
            (Exit::GaveUp, _) => marks.clear(),
            (Exit::Escaped, axis) => {
                escapes.get_mut(axis as usize).into_iter().for_each(|escape| *escape = true);
                return Ok(false);
            }
            _ => return Ok(!marks.marked().has(UNKNOWN)),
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

    fn threads(&self) -> usize {
        self.blocks.threads
    }

    fn get(&self, cell: &[i64]) -> Option<u32> {
        let index = self.layout.index(cell).filter(|&index| index < self.cells.len())?;
        self.cells.get(index).checked_sub(FIRST_VALUE)
    }

    fn fill(&mut self, count: usize, rules: &mut dyn CellRules) -> Result<()> {
        let mut standings = vec![];
        self.goal = count;
        while self.len() < count {
            let mut cell = self.layout.cell(self.len());
            let length = self.layout.run_from(&cell, count - self.len()).min(RUN);
            self.constraints.classify(&self.layout, &mut cell, length, rules, &mut standings)?;
            let mut cursors = self.lines.enter(&self.layout, &cell, length, &mut self.escapes);
            self.fill_run(&mut cell, &standings, &mut cursors, rules)?;
            rules.budget().count(length);
            rules.budget().spend(length * 4)?;
        }
        self.blocks.release();
        Ok(())
    }
}

struct Run<'a> {
    start: usize,
    standings: &'a [Standing],
    /// The codes that need no second look.
    codes: Range<u32>,
    sets: Sets<'a>,
}

impl Run<'_> {
    /// Fixed sizes let the compiler unroll the loops over the rays and keep the lines in registers.
    fn with<C: Copy + Into<u32> + TryFrom<u32>>(self, cells: &mut [C], cursors: &[Cursor]) -> usize {
        let (line, pace) = (|cursor: Cursor| cursor.line, |cursor: Cursor| usize::from(!cursor.is_fixed()));
        match *cursors {
            [a, b] => self.along(cells, [a, b].map(line), [a, b].map(pace)),
            [a, b, c] => self.along(cells, [a, b, c].map(line), [a, b, c].map(pace)),
            [a, b, c, d] => self.along(cells, [a, b, c, d].map(line), [a, b, c, d].map(pace)),
            _ => self.along::<C, Vec<usize>>(
                cells,
                cursors.iter().copied().map(line).collect(),
                cursors.iter().copied().map(pace).collect(),
            ),
        }
    }

    #[inline(never)]
    fn along<C: Copy + Into<u32> + TryFrom<u32>, L: AsRef<[usize]> + AsMut<[usize]>>(
        mut self,
        cells: &mut [C],
        mut lines: L,
        paces: L,
    ) -> usize {
        for (index, &standing) in (self.start..).zip(self.standings) {
            let code = if standing.0 == index {
                let code = self
                    .sets
                    .mex(lines.as_ref(), None)
                    .map(|value| value + FIRST_VALUE)
                    .filter(|code| self.codes.contains(code));
                let Some(code) = code.and_then(|code| C::try_from(code).ok()) else { return index - self.start };
                cells[index] = code;
                code.into()
            } else if standing == Standing::UNKNOWN {
                return index - self.start;
            } else {
                cells.get(standing.0).map_or(ABSENT, |&code| code.into())
            };
            self.sets.add(lines.as_ref(), code);
            lines.as_mut().iter_mut().zip(paces.as_ref()).for_each(|(line, pace)| *line += pace);
        }
        self.standings.len()
    }
}
