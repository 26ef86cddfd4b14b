//! Which cells are positions, and where a clamp sends the others.

use super::{Cell, CellRules, Constraint, Layout};
use crate::base::Result;
use crate::ir::Arrival;

/// The index of the cell that a move to some cell really reaches: its own, unless a clamp applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Standing(pub usize);

impl Standing {
    pub const ABSENT: Standing = Standing(usize::MAX);
    pub const UNKNOWN: Standing = Standing(usize::MAX - 1);
}

const NOT_YET: i64 = i64::MIN;
const FAILED: i64 = i64::MIN + 1;
/// A cache is kept if each entry serves this many cells.
const WORTHWHILE: usize = 8;

/// One constraint's values, over just the coordinates that it reads.
struct Cache {
    clamps: Option<usize>,
    /// By coordinate, 0 for one that is not read. None where a cache would not pay.
    strides: Option<Vec<usize>>,
    values: Vec<i64>,
}

pub struct Constraints(Vec<Cache>);

impl Constraints {
    pub fn new(constraints: &[Constraint], layout: &Layout) -> Constraints {
        let cache = |constraint: &Constraint| {
            let (mut strides, mut size, mut served) = (vec![0; layout.order.len()], 1usize, 1usize);
            for &axis in layout.order.iter().rev() {
                if constraint.reads.contains(&axis) {
                    strides[axis] = size;
                    size = size.saturating_mul(layout.sides[axis]);
                } else {
                    served = served.saturating_mul(layout.sides[axis]);
                }
            }
            Cache { clamps: constraint.clamps, strides: (served >= WORTHWHILE).then_some(strides), values: vec![] }
        };
        Constraints(constraints.iter().map(cache).collect())
    }

    /// The standings of `length` cells of a row, from `cell` on.
    pub fn classify(
        &mut self,
        layout: &Layout,
        cell: &mut [i64],
        length: usize,
        rules: &mut dyn CellRules,
        standings: &mut Vec<Standing>,
    ) -> Result<()> {
        let (inner, start) = (layout.inner(), layout.index(cell).expect("the cell is in the box"));
        let first = cell[inner];
        standings.clear();
        standings.extend((start..start + length).map(Standing));
        match &mut self.0[..] {
            [] => {}
            // A lone clamp whose bound does not read its own coordinate applies at most once.
            [only @ Cache { clamps: Some(_), .. }]
                if let Some((axis, offset, stride)) = only.along_row(cell, inner) =>
            {
                // A row's bounds are learnt together, so its last shows whether all are known.
                let last = offset + (length - 1) * stride;
                if only.values.get(last).is_none_or(|&bound| bound == NOT_YET) {
                    for step in 0..length {
                        cell[inner] = first + step as i64;
                        only.cached(offset + step * stride, 0, cell, rules)?;
                    }
                    cell[inner] = first;
                }
                let (mut height, rise, drop) = (cell[axis], i64::from(axis == inner), layout.strides[axis]);
                let bounds = &only.values[offset..=last];
                for (step, standing) in standings.iter_mut().enumerate() {
                    *standing = match bounds[step * stride] {
                        bound @ 0.. => Standing(standing.0 - (height - bound).max(0) as usize * drop),
                        FAILED => Standing::UNKNOWN,
                        _ => Standing::ABSENT,
                    };
                    height += rise;
                }
            }
            _ => {
                for (step, standing) in standings.iter_mut().enumerate() {
                    cell[inner] = first + step as i64;
                    *standing = self.settle(layout, Cell::from_slice(cell), rules)?;
                }
            }
        }
        cell[inner] = first;
        Ok(())
    }

    fn settle(&mut self, layout: &Layout, cell: Cell, rules: &mut dyn CellRules) -> Result<Standing> {
        let clamps = self.0.iter().take_while(|cache| cache.clamps.is_some()).count();
        let (requires, caches) = (self.0.len() - clamps, &mut self.0[..]);
        let mut arrival = CellArrival { caches, clamps, cell, is_clamped: false, rules };
        match arrival.land(clamps, requires) {
            Ok(_) => Ok(Standing(layout.index(&arrival.cell).expect("a clamp only lowers"))),
            Err(stop) => stop,
        }
    }
}

struct CellArrival<'a> {
    caches: &'a mut [Cache],
    clamps: usize,
    cell: Cell,
    is_clamped: bool,
    rules: &'a mut dyn CellRules,
}

impl CellArrival<'_> {
    /// A constraint's value. There is no position if it is below `least`.
    #[inline]
    fn value(&mut self, index: usize, least: i64) -> std::result::Result<i64, Result<Standing>> {
        match self.caches[index].value(index, &self.cell, self.rules).map_err(Err)? {
            FAILED => Err(Ok(Standing::UNKNOWN)),
            value if value < least => Err(Ok(Standing::ABSENT)),
            value => Ok(value),
        }
    }
}

impl Arrival for CellArrival<'_> {
    type Stop = Result<Standing>;

    fn clamp(&mut self, index: usize) -> std::result::Result<bool, Self::Stop> {
        let (bound, axis) = (self.value(index, 0)?, self.caches[index].clamps.expect("the clamps come first"));
        let applies = bound < self.cell[axis];
        (self.cell[axis], self.is_clamped) = (self.cell[axis].min(bound), self.is_clamped | applies);
        Ok(applies)
    }

    /// The cell that a clamp leads to already knows whether it is a position.
    fn require(&mut self, index: usize) -> std::result::Result<(), Self::Stop> {
        if self.is_clamped { Ok(()) } else { self.value(self.clamps + index, 1).map(drop) }
    }
}

impl Cache {
    fn offset(&self, cell: &[i64]) -> Option<usize> {
        Some(cell.iter().zip(self.strides.as_ref()?).map(|(&coord, stride)| coord as usize * stride).sum())
    }

    /// For a cached clamp that does not read its own coordinate: that coordinate, the cell's offset, and a row's stride.
    fn along_row(&self, cell: &[i64], inner: usize) -> Option<(usize, usize, usize)> {
        let (axis, strides) = (self.clamps?, self.strides.as_ref()?);
        (strides[axis] == 0).then_some((axis, self.offset(cell)?, strides[inner]))
    }

    fn value(&mut self, index: usize, cell: &[i64], rules: &mut dyn CellRules) -> Result<i64> {
        match self.offset(cell) {
            Some(offset) => self.cached(offset, index, cell, rules),
            None => evaluate(index, cell, rules),
        }
    }

    #[inline(always)]
    fn cached(&mut self, offset: usize, index: usize, cell: &[i64], rules: &mut dyn CellRules) -> Result<i64> {
        match self.values.get(offset) {
            Some(&value) if value != NOT_YET => Ok(value),
            _ => self.learn(offset, index, cell, rules),
        }
    }

    #[cold]
    fn learn(&mut self, offset: usize, index: usize, cell: &[i64], rules: &mut dyn CellRules) -> Result<i64> {
        self.values.resize(self.values.len().max(offset + 1), NOT_YET);
        self.values[offset] = evaluate(index, cell, rules)?;
        Ok(self.values[offset])
    }
}

fn evaluate(index: usize, cell: &[i64], rules: &mut dyn CellRules) -> Result<i64> {
    Ok(rules.constraint(index, cell)?.map_or(FAILED, |value| value.max(-1)))
}
