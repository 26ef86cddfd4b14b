//! One thread's walk through the tree. It has a stack of its own, so it can pause at any position and go on later.

mod looking_ahead;

use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::history::History;
use super::table::{Put, hash};
use super::team::{SHARED_DEPTH, Team};
use super::tree::{Bounds, Child, Listing, Score, Tree};
use crate::algorithms::search::{Attempt, MAX_DEPTH, Refusal};
use crate::base::Set;

/// A cycle makes the path grow without end, so it is enough to watch the positions below this depth.
const UNWATCHED_DEPTH: usize = 64;
/// A thread reports to its team, and looks whether another has settled its path, after so many positions.
const POSITIONS_A_REPORT: u64 = 128;
/// After so many positions below one, another thread may have joined it.
const WORTH_SHARING: u64 = 32;
/// It counts the settled first moves at one report in so many.
const REPORTS_A_COUNT: u64 = 256;

/// A position on the path. It is the last child of the one before.
#[derive(Clone, Copy)]
struct Visit {
    /// Its open children start here in the listing, and their keys here. The last child is the next to be searched.
    children: usize,
    words: usize,
    target: Score,
    /// The best that its other options may score.
    best: Score,
    /// The count of positions before it was expanded.
    entered: u64,
    /// How many options the tree has listed.
    listed: usize,
    /// How many levels below it have been searched in full, and the positions that this took.
    levels: u32,
    last_look: u64,
    /// Whether one of its children has been searched in vain.
    has_failed: bool,
    /// Whether another thread was searching it when it was entered.
    is_shared: bool,
}

#[derive(Default)]
pub struct Walker {
    /// Its first child is the root.
    listing: Listing,
    path: Vec<Visit>,
    /// The hashes of the positions of the path below [`UNWATCHED_DEPTH`].
    watched: Set<u64>,
    history: History,
    /// By depth: about how many positions the search of one has lately taken; 0 until that is known.
    usual_work: Vec<u64>,
    positions: u64,
    /// The count of positions at the last report, and the entries that it has filled since.
    reported: u64,
    filled: usize,
    /// The positions of the whole team that the first thread has counted for the progress line.
    counted: u64,
    /// How many moves the root has.
    first_moves: usize,
}

/// A walker at work.
pub struct Walk<'a> {
    pub own: &'a mut Walker,
    pub tree: &'a mut dyn Tree,
    pub team: &'a Team<'a>,
    pub thread: usize,
}

impl Walker {
    /// Leaves the path, and keeps what it has learned about moves.
    pub fn start(&mut self, root: &[u64]) {
        self.listing.keys.words.splice(..root.len().min(self.listing.keys.words.len()), root.iter().copied());
        self.listing.keys.length = root.len();
        self.listing.children.clear();
        self.listing.push_with_gain(0..root.len(), 0, 0, (0, true));
        self.listing.children[0].hash = hash(root);
        self.path.clear();
        self.watched.clear();
    }

    /// Drops the children of a position, with their keys.
    #[inline]
    fn drop_children(&mut self, visit: &Visit) {
        self.listing.children.truncate(visit.children);
        self.listing.keys.length = visit.words;
    }
}

impl Walk<'_> {
    /// A bound on the root's score that tells whether it reaches the target. None if the team has paused.
    pub fn run(&mut self, target: Score) -> Attempt<Option<Score>> {
        let result = self.search(target);
        self.add_to_tally();
        result
    }

    fn search(&mut self, root_target: Score) -> Attempt<Option<Score>> {
        // The bound that has been found for the last child of the listing.
        let (mut found, mut work) = (None, 0);
        loop {
            let Some(score) = found.take() else {
                if self.own.positions - self.own.reported >= self.tree.budget().threshold(POSITIONS_A_REPORT).max(1) {
                    (found, work) = (self.report()?, 0);
                    if found.is_some() {
                        continue;
                    } else if self.team.pause.load(Relaxed) {
                        return Ok(None);
                    }
                }
                let before = self.own.positions;
                found = self.enter(self.own.path.last().map_or(root_target, |visit| visit.target))?;
                work = self.own.positions - before;
                continue;
            };
            let Walker { path, listing: Listing { children, .. }, history, .. } = &mut *self.own;
            let Some(visit) = path.last_mut() else { return Ok(Some(score)) };
            let (lead, label) = children.pop().map_or((score, 0), |child| (child.lead(score), child.label));
            (visit.best, visit.has_failed) = (visit.best.max(lead), true);
            if work > 0 {
                history.note(children[visit.children - 1].label, label, visit.best >= visit.target, work);
            }
            if visit.best >= visit.target || children.len() == visit.children {
                let visit = *visit;
                (found, work) = (Some(visit.best), self.own.positions - visit.entered);
                self.leave();
                self.remember(visit.children - 1, &visit);
                self.note_work(work);
            }
        }
    }

    /// Takes up the next child. It gives a bound for it, or else puts it on the path with its children in order.
    #[inline]
    fn enter(&mut self, parents_target: Score) -> Attempt<Option<Score>> {
        let (depth, is_shared) = (self.own.path.len(), self.choose());
        let index = self.own.listing.children.len() - 1;
        let child = self.own.listing.children[index];
        let target = child.target(parents_target);
        // The table may have gained the child during the search of its siblings.
        if self.own.path.last().is_none_or(|parent| parent.has_failed)
            && let Some(score) = self.team.table.get(self.own.listing.key(&child), child.hash).test(target)
        {
            return Ok(Some(score));
        } else if depth == MAX_DEPTH {
            return Err(Refusal::TooDeep.into());
        } else if depth >= UNWATCHED_DEPTH && self.own.watched.contains(&child.hash) {
            return Err(Refusal::Cycle.into());
        }
        let mut visit = Visit { is_shared, ..self.open(index, target)? };
        visit.levels = self.levels_to_look_ahead(&visit);
        if visit.levels > 0 {
            self.look_ahead(&mut visit)?;
        }
        visit.last_look = self.own.positions - visit.entered;
        if self.is_settled(&visit) {
            self.own.drop_children(&visit);
            self.remember(index, &visit);
            self.note_work(1);
            return Ok(Some(visit.best));
        }
        let Walker { listing, history, .. } = &mut *self.own;
        let children = &mut listing.children[visit.children..];
        children.iter_mut().for_each(|its| its.merit = history.merit(child.label, its.label));
        // Among equals, the one that was listed first is tried first.
        children.sort_unstable_by_key(|its| (i64::from(its.merit) - (i64::from(its.cost) << 20), !its.start));
        if depth >= UNWATCHED_DEPTH {
            self.own.watched.insert(child.hash);
        }
        self.team.publish(self.thread, depth, child.hash);
        self.own.path.push(visit);
        Ok(None)
    }

    /// Makes a child that no other thread is searching the last, where threads may part. Gives whether the last is taken.
    #[inline]
    fn choose(&mut self) -> bool {
        let (depth, Walker { path, listing, positions, .. }) = (self.own.path.len(), &mut *self.own);
        let Some(parent) = path.last() else { return !self.team.trails.is_empty() };
        let may_meet = parent.is_shared || *positions - parent.entered >= WORTH_SHARING;
        if self.team.trails.is_empty() || depth >= SHARED_DEPTH || !may_meet {
            return false;
        }
        let children = &mut listing.children[parent.children..];
        let free = children.iter().rposition(|child| !self.team.is_taken(self.thread, depth, child.hash));
        match free {
            Some(free) if parent.has_failed => {
                children[free..].rotate_left(1);
                false
            }
            _ => free != Some(children.len() - 1),
        }
    }

    /// Lists the options of a child that neither the tree nor the table settles.
    #[inline]
    fn open(&mut self, index: usize, target: Score) -> Attempt<Visit> {
        let (own, table) = (&mut *self.own, self.team.table);
        let key = SmallVec::<[u64; 8]>::from_slice(own.listing.key(&own.listing.children[index]));
        let (children, words, entered) = (own.listing.children.len(), own.listing.keys.length, own.positions);
        let mut visit = Visit {
            children,
            words,
            target,
            best: 0,
            entered,
            listed: 0,
            levels: 0,
            last_look: 0,
            has_failed: false,
            is_shared: false,
        };
        let expanded = self.tree.expand(&key, target, &mut own.listing);
        let count = own.listing.children.len() - children;
        let paid = expanded.and_then(|best| Ok(self.tree.budget().spend(4 + count).map(|()| best)?));
        visit.best = paid.inspect_err(|_| own.drop_children(&visit))?;
        (own.positions, visit.listed) = (own.positions + 1, count);
        if index == 0 {
            own.first_moves = count;
        }
        if visit.best >= target {
            return Ok(visit);
        }
        let Listing { keys, children: all } = &mut own.listing;
        let key_of = |child: &Child| &keys.words[child.start as usize..child.end as usize];
        std::hint::black_box(all[children..].iter_mut().fold(0, |touched, child| {
            child.hash = hash(key_of(child));
            touched ^ table.touch(child.hash)
        }));
        let mut kept = children;
        for place in children..all.len() {
            let child = &all[place];
            match table.get(key_of(child), child.hash).test(child.target(target)).map(|score| child.lead(score)) {
                Some(lead) if lead >= target => return Ok(Visit { best: lead, ..visit }),
                Some(lead) => visit.best = visit.best.max(lead),
                None => (all[kept], kept) = (all[place], kept + 1),
            }
        }
        all.truncate(kept);
        Ok(visit)
    }

    fn is_settled(&self, visit: &Visit) -> bool {
        visit.best >= visit.target || self.own.listing.children.len() == visit.children
    }

    /// Puts the result for the child with this index in the table.
    #[inline]
    fn remember(&mut self, index: usize, visit: &Visit) {
        let (child, work) = (&self.own.listing.children[index], self.own.positions - visit.entered);
        let key = self.own.listing.key(child);
        match self.team.table.put(key, child.hash, Bounds::from_test(visit.best, visit.target), work) {
            Put::InFreeEntry => self.own.filled += 1,
            Put::OverAnother => {}
            Put::TooLong => {
                self.team.tally.too_long.fetch_add(1, Relaxed);
                self.team.tally.wanted_width.store(key.len(), Relaxed);
            }
        }
    }

    /// Takes the last position off the path.
    #[inline]
    fn leave(&mut self) {
        let Some(visit) = self.own.path.pop() else { return };
        self.own.drop_children(&visit);
        self.team.publish(self.thread, self.own.path.len(), 0);
        if self.own.path.len() >= UNWATCHED_DEPTH {
            self.own.watched.remove(&self.own.listing.children[visit.children - 1].hash);
        }
    }

    fn add_to_tally(&mut self) {
        let Walker { positions, reported, filled, .. } = &mut *self.own;
        self.team.tally.positions.fetch_add(*positions - std::mem::replace(reported, *positions), Relaxed);
        self.team.tally.filled.fetch_add(std::mem::take(filled), Relaxed);
        if self.thread == 0 {
            let all = self.team.tally.positions.load(Relaxed);
            self.tree.budget().count((all - std::mem::replace(&mut self.own.counted, all)) as usize);
        }
    }

    /// If another thread or a further look settles a position of the path, it goes back to that, and gives the bound.
    #[cold]
    fn report(&mut self) -> Attempt<Option<Score>> {
        self.add_to_tally();
        if self.team.tally.is_crowded() || self.team.tally.needs_width() {
            self.team.pause.store(true, Relaxed);
        }
        let Walker { path, listing, positions, first_moves, .. } = &*self.own;
        let known = |child: &Child, target| self.team.table.get(listing.key(child), child.hash).test(target);
        if let [root, next, ..] = &path[..]
            && (positions / POSITIONS_A_REPORT).is_multiple_of(REPORTS_A_COUNT)
        {
            let children = listing.children[root.children..next.children].iter();
            let open = children.filter(|child| known(child, child.target(root.target)).is_none()).count();
            self.tree.budget().show_first_moves(Some((first_moves - open, *first_moves)));
        }
        let shared = path.iter().take(if self.team.trails.is_empty() { 0 } else { SHARED_DEPTH });
        let by_others = shared
            .enumerate()
            .find_map(|(depth, visit)| Some((depth, known(&listing.children[visit.children - 1], visit.target)?)));
        let Some((depth, score)) = by_others.map_or_else(|| self.look_further(), |found| Ok(Some(found)))? else {
            return Ok(None);
        };
        while self.own.path.len() > depth {
            self.leave();
        }
        Ok(Some(score))
    }
}
