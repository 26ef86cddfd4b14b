//! Shallow searches of every move, which find threats and order the moves by their replies.

use crate::algorithms::alpha_beta::tree::{Child, MoveOrder, Score};
use crate::algorithms::search::Attempt;

use super::{Visit, Walk, Walker};

/// The usual work is a mean over about so many of the latest positions, and is kept in such fractions of one.
const WORK_UNIT: u64 = 16;
/// Looking ahead may take one position for so many of the search.
const WORK_FOR_A_LOOK: u64 = 16;
/// It looks no further on entering a position.
const MOST_LEVELS: u32 = 3;

/// A step in the cost of a gain outweighs so many replies.
const REPLIES_A_GAIN: i32 = 64;

/// It looks again only from positions this near to the root.
const NEAR_DEPTH: usize = 64;

impl Walk<'_> {
    /// It looks as far ahead as costs a small part of what the search of such a position usually takes.
    #[inline]
    pub(super) fn levels_to_look_ahead(&self, visit: &Visit) -> u32 {
        let count = (self.own.listing.children.len() - visit.children) as u64;
        let has_favourite = || self.own.listing.children[visit.children..].iter().any(|child| child.cost < 0);
        let most = match self.tree.order() {
            _ if visit.best >= visit.target || count < 2 => return 0,
            MoveOrder::Replies if !has_favourite() => MOST_LEVELS,
            MoveOrder::Gains => 1,
            _ => return 0,
        };
        match self.own.usual_work.get(self.own.path.len()) {
            Some(&work @ 1..) => {
                let affordable = work / (WORK_UNIT * WORK_FOR_A_LOOK);
                affordable.checked_ilog(visit.listed as u64).unwrap_or(0).min(most)
            }
            _ => 1,
        }
    }

    /// Searches each child as many levels deep as the visit says. That finds an immediate win or threat, and drops the moves that ignore a
    /// threat. The cost of each other child is the number of replies that stay open.
    pub(super) fn look_ahead(&mut self, visit: &mut Visit) -> Attempt<()> {
        self.search_in_full(visit).inspect_err(|_| self.own.drop_children(visit))
    }

    fn search_in_full(&mut self, visit: &mut Visit) -> Attempt<()> {
        let (mut kept, end) = (visit.children, self.own.listing.children.len());
        for index in visit.children..end {
            let child = self.own.listing.children[index];
            let mut below = Visit { levels: visit.levels - 1, ..self.open(index, child.target(visit.target))? };
            if below.levels > 0 && !self.is_settled(&below) {
                self.search_in_full(&mut below)?;
            }
            let (is_settled, replies) = (self.is_settled(&below), self.own.listing.children.len() - below.children);
            self.own.drop_children(&below);
            if is_settled {
                self.remember(index, &below);
                visit.best = visit.best.max(child.lead(below.best));
                if visit.best >= visit.target {
                    break;
                }
            } else {
                let by_gain = if self.tree.order() == MoveOrder::Gains { child.cost * REPLIES_A_GAIN } else { 0 };
                self.own.listing.children[kept] = Child { cost: by_gain + replies as i32, ..child };
                kept += 1;
            }
        }
        self.own.listing.children.truncate(kept);
        Ok(())
    }

    /// Looks one level further from a position of the path whose search has earned that. So a short win is found however
    /// long the search of another move would take. Gives the depth and the bound, if that settles the position.
    pub(super) fn look_further(&mut self) -> Attempt<Option<(usize, Score)>> {
        let Walker { path, positions, .. } = &mut *self.own;
        let widest = path.iter().take(NEAR_DEPTH).map(|visit| visit.listed as u64).fold(2, u64::max);
        let is_due = |(depth, visit): &(u64, &mut Visit)| {
            visit.last_look.saturating_mul(widest * WORK_FOR_A_LOOK * depth) <= *positions - visit.entered
        };
        let mut near =
            (1..).zip(path.iter_mut()).take(if self.tree.order() == MoveOrder::Replies { NEAR_DEPTH } else { 0 });
        let Some((depth, visit)) = near.find(is_due) else { return Ok(None) };
        let Visit { children, target, levels, .. } = *visit;
        let mut again = Visit { levels: levels + 1, ..self.open(children - 1, target)? };
        if !self.is_settled(&again) {
            self.look_ahead(&mut again)?;
        }
        let visit = &mut self.own.path[depth as usize - 1];
        // A look that meets few positions must still be due less and less often.
        (visit.levels, visit.last_look) = (again.levels, (self.own.positions - again.entered).max(2 * visit.last_look));
        let is_settled = self.is_settled(&again);
        self.own.drop_children(&again);
        if is_settled {
            self.remember(children - 1, &again);
        }
        Ok(is_settled.then_some((depth as usize - 1, again.best)))
    }

    /// The position has just been settled at the present depth.
    #[inline]
    pub(super) fn note_work(&mut self, work: u64) {
        let (depth, usual) = (self.own.path.len(), &mut self.own.usual_work);
        if usual.len() <= depth {
            usual.resize(depth + 1, 0);
        }
        usual[depth] =
            if usual[depth] == 0 { WORK_UNIT * work } else { usual[depth] - usual[depth] / WORK_UNIT + work };
    }
}
