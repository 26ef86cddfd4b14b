//! Retrograde analysis, for games with cycles, declared endings or no end. A node of a partizan game tells who is to move.
//!
//! A question explores the undecided positions nearest to its own, and works backwards from those that are decided.
//! Moves and verdicts are kept for later questions.

use std::collections::VecDeque;

use super::graph::{Attempt, END, Halt, MoveGraph, Verdict};
use super::nodes::Node;
use crate::base::{Budget, Error, Fault, Result, Set};
use crate::theory::Player;

const NONE: u32 = u32::MAX;
/// The first round explores this many positions, and each later one four times as many.
const FIRST_ROUND: usize = 256;

#[derive(Clone, Copy)]
struct Entry {
    /// Where in `edges` its number of options stands, followed by the options; `NONE` if it is not expanded.
    start: u32,
    /// Its place in the present round; meaningful only if that place holds it.
    place: u32,
    remoteness: u32,
    verdict: Option<Verdict>,
    /// A win found in a part of the graph may have a quicker one outside.
    is_exact: bool,
}

const UNSEEN: Entry = Entry { start: NONE, place: NONE, remoteness: 0, verdict: None, is_exact: false };

/// A position's remoteness, its place in the round, and whether it is won or lost.
type Decided = (u32, u32, Verdict);

#[derive(Default)]
pub struct Retrograde {
    entries: Vec<Entry>,
    edges: Vec<Node>,
}

/// The positions of one round, nearest first.
#[derive(Default)]
struct Round {
    nodes: Vec<Node>,
    /// The first this many have had their options taken in, or are decided.
    done: usize,
    /// Every position at fewer moves than this from the root is among those.
    radius: u32,
    wants_exact: bool,
    /// Why some position stays unexplored: its moves lead to numbers past the limit.
    blocked: Option<Error>,
    /// Room to list options in.
    options: Vec<Node>,
}

impl Retrograde {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.edges[..])
    }

    /// The verdict and the remoteness, which is only a bound unless `exact`. None if `limit` positions do not decide it.
    pub fn decide(
        &mut self,
        graph: &mut impl MoveGraph,
        root: Node,
        exact: bool,
        limit: usize,
    ) -> Attempt<Option<(Verdict, u32)>> {
        self.decide_within(graph, root, (exact, u32::MAX), limit)
    }

    /// The same, but it may give a draw for a game that lasts longer than the horizon.
    pub fn decide_within(
        &mut self,
        graph: &mut impl MoveGraph,
        root: Node,
        (exact, horizon): (bool, u32),
        limit: usize,
    ) -> Attempt<Option<(Verdict, u32)>> {
        let mut round = Round { wants_exact: exact, ..Round::default() };
        self.enter(root, &mut round);
        let (mut size, mut layer_end) = (FIRST_ROUND, 1);
        while !round.trusts(&self.entries[root as usize]) {
            if round.radius > horizon {
                return Ok(Some((Verdict::Draw, 0)));
            } else if round.done >= limit {
                return Ok(None);
            }
            if round.done == round.nodes.len()
                && let Some(error) = round.blocked
            {
                return Err(error.into());
            }
            while round.done < round.nodes.len().min(size).min(limit) && round.radius <= horizon {
                self.take_in(graph, round.nodes[round.done], &mut round)?;
                round.done += 1;
                if round.done == layer_end && round.blocked.is_none() {
                    (round.radius, layer_end) = (round.radius + 1, round.nodes.len());
                }
            }
            self.work_backwards(&round, graph)?;
            size = size.saturating_mul(4);
        }
        let Entry { verdict, remoteness, .. } = self.entries[root as usize];
        Ok(verdict.map(|verdict| (verdict, remoteness)))
    }

    /// Explores up to `limit` positions from all of the roots at once. Gives whether that was all there is.
    pub fn decide_all(
        &mut self,
        graph: &mut impl MoveGraph,
        roots: impl Iterator<Item = Node>,
        exact: bool,
        limit: usize,
    ) -> Attempt<bool> {
        let mut round = Round { wants_exact: exact, ..Round::default() };
        roots.for_each(|root| self.enter(root, &mut round));
        while round.done < round.nodes.len().min(limit) {
            self.take_in(graph, round.nodes[round.done], &mut round)?;
            round.done += 1;
        }
        self.work_backwards(&round, graph)?;
        Ok(round.done == round.nodes.len())
    }

    /// The verdict and the remoteness, if they are known, and the latter is exact where that is wanted.
    pub fn found(&self, node: Node, exact: bool) -> Option<(Verdict, u32)> {
        let entry = self.entries.get(node as usize).filter(|entry| entry.is_exact || !exact)?;
        Some((entry.verdict?, entry.remoteness))
    }

    /// Whether play can come back to `goal` after the winner's move from there to `option`, while the winner makes only
    /// moves that keep the win. None if `limit` positions do not tell.
    pub fn can_return(
        &mut self,
        graph: &mut impl MoveGraph,
        option: Node,
        goal: Node,
        limit: usize,
    ) -> Attempt<Option<bool>> {
        // A position that the winner has moved to comes with the verdict that it must have.
        let needed = |again| Verdict::Win.before(again);
        let (mut pending, mut seen) =
            (VecDeque::from([(option, Some(needed(graph.has_same_mover(goal, option))))]), Set::default());
        // One endless branch must not hide a return that is near, so all are decided a little at a time.
        let mut allowed = FIRST_ROUND.min(limit);
        loop {
            let mut undecided = VecDeque::new();
            while let Some((node, before)) = pending.pop_front() {
                graph.budget().tick()?;
                match self.decide(graph, node, false, allowed)? {
                    None => undecided.push_back((node, before)),
                    Some((verdict, _)) if before.is_some_and(|needed| verdict != needed) => {}
                    Some(_) if node == goal => return Ok(Some(true)),
                    Some(_) if !seen.insert(node) => {}
                    Some(_) if seen.len() > limit => return Ok(None),
                    Some((verdict, _)) => pending.extend(self.options(node).iter().map(|&next| {
                        (next, (verdict == Verdict::Win).then(|| needed(graph.has_same_mover(node, next))))
                    })),
                }
            }
            if undecided.is_empty() || allowed == limit {
                return Ok(undecided.is_empty().then_some(false));
            }
            (pending, allowed) = (undecided, allowed.saturating_mul(16).min(limit));
        }
    }

    /// Of a node that has been expanded.
    fn options(&self, node: Node) -> &[Node] {
        let start = self.entries[node as usize].start as usize;
        &self.edges[start + 1..][..self.edges[start] as usize]
    }

    fn enter(&mut self, node: Node, round: &mut Round) {
        if self.entries.len() <= node as usize {
            self.entries.resize(node as usize + 1, UNSEEN);
        }
        let place = &mut self.entries[node as usize].place;
        if round.nodes.get(*place as usize) != Some(&node) {
            *place = round.nodes.len() as u32;
            round.nodes.push(node);
        }
    }

    fn take_in(&mut self, graph: &mut impl MoveGraph, node: Node, round: &mut Round) -> Attempt<()> {
        if self.entries[node as usize].start == NONE {
            round.options.clear();
            let verdict = match expand(graph, node, &mut round.options) {
                Err(Halt::Error(error)) if error.fault == Fault::Size => {
                    round.blocked = Some(error);
                    return Ok(());
                }
                verdict => verdict?,
            };
            let start = u32::try_from(self.edges.len()).ok().filter(|&start| start != NONE);
            let start = start.ok_or_else(|| Error::too_large("the analysis has reached its limit of 2^32 moves"))?;
            self.edges.push(round.options.len() as u32);
            self.edges.append(&mut round.options);
            let entry = &mut self.entries[node as usize];
            *entry = Entry { start, verdict, is_exact: verdict.is_some(), ..*entry };
            graph.budget().count(1);
        }
        if !round.trusts(&self.entries[node as usize]) {
            for index in 0..self.options(node).len() {
                self.enter(self.options(node)[index], round);
            }
        }
        Ok(graph.budget().spend(1 + self.options(node).len())?)
    }

    fn work_backwards(&mut self, round: &Round, graph: &impl MoveGraph) -> Result<()> {
        let (budget, backwards) = (graph.budget(), Backwards::of(self, round, graph.budget())?);
        let again = |from: usize, to: usize| graph.has_same_mover(round.nodes[from], round.nodes[to]);
        let entry = |place: usize| self.entries[round.nodes[place] as usize];
        let trusted = || (0..round.nodes.len()).filter(|&place| round.trusts(&entry(place)));
        let mut seeds: Vec<Decided> = vec![];
        for place in trusted() {
            if let Some(verdict @ (Verdict::Win | Verdict::Loss)) = entry(place).verdict {
                seeds.push((entry(place).remoteness, place as u32, verdict));
            }
        }
        seeds.sort_unstable();
        let frontier: Vec<u32> = (0..round.nodes.len())
            .filter(|&place| (place >= round.done || entry(place).start == NONE) && !round.trusts(&entry(place)))
            .map(|place| place as u32)
            .collect();
        let is_whole = frontier.is_empty() && trusted().all(|place| entry(place).is_exact);

        // A position is surely drawn if it stays undecided even when each unexplored one counts as both won and lost.
        let mut may_be_decided = vec![false; round.nodes.len()];
        if !frontier.is_empty() {
            let either = frontier.iter().flat_map(|&place| [(0, place, Verdict::Win), (0, place, Verdict::Loss)]);
            let possible: Vec<Decided> = either.chain(seeds.iter().copied()).collect();
            backwards.spread(&possible, again, budget, |place, _, _| may_be_decided[place] = true)?;
        }
        let mut found = vec![];
        backwards.spread(&seeds, again, budget, |place, verdict, remoteness| {
            may_be_decided[place] = true;
            found.push((place as u32, verdict, remoteness));
        })?;
        for (place, verdict, remoteness) in found {
            // A quicker end would lie within the part that is explored.
            let is_exact = is_whole || (round.wants_exact && place == 0 && remoteness < round.radius);
            let entry = &mut self.entries[round.nodes[place as usize] as usize];
            *entry = Entry { verdict: Some(verdict), remoteness, is_exact, ..*entry };
        }
        for place in (0..round.done).filter(|&place| backwards.degrees[place] > 0 && !may_be_decided[place]) {
            let entry = &mut self.entries[round.nodes[place] as usize];
            (entry.verdict, entry.is_exact) = (Some(Verdict::Draw), true);
        }
        Ok(())
    }
}

/// Appends the options of a node, each of which must be one node. If it has none, says how play ends there.
fn expand(graph: &mut impl MoveGraph, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Verdict>> {
    if let Some(verdict) = graph.ending(node)? {
        return Ok(Some(verdict));
    }
    graph.push_options(node, Player::Left, options)?;
    options.retain(|&option| option != END);
    Ok(options.is_empty().then(|| Verdict::without_a_move(graph.convention())))
}

impl Round {
    /// Whether the position's verdict will do, so that its options do not matter.
    fn trusts(&self, entry: &Entry) -> bool {
        entry.verdict.is_some() && (entry.is_exact || !self.wants_exact)
    }
}

/// The moves of a round's open positions, reversed, between their places.
struct Backwards {
    /// The number of options; 0 for a position that is decided or unexplored.
    degrees: Vec<u32>,
    ends: Vec<u32>,
    sources: Vec<u32>,
}

impl Backwards {
    fn of(analysis: &Retrograde, round: &Round, budget: &Budget) -> Result<Backwards> {
        budget.reserve::<[u32; 8]>(round.nodes.len())?;
        let place_of = |node: Node| analysis.entries[node as usize].place as usize;
        let open = || {
            round.nodes[..round.done].iter().zip(0..).filter(|(node, _)| {
                let entry = &analysis.entries[**node as usize];
                entry.start != NONE && !round.trusts(entry)
            })
        };
        let (mut degrees, mut ends) = (vec![0; round.nodes.len()], vec![0u32; round.nodes.len()]);
        for (&node, place) in open() {
            degrees[place as usize] = analysis.options(node).len() as u32;
            analysis.options(node).iter().for_each(|&option| ends[place_of(option)] += 1);
            budget.spend(analysis.options(node).len())?;
        }
        // Each count becomes the start of its run, and moves to the end as the run is filled.
        let mut total = 0;
        for count in &mut ends {
            total += std::mem::replace(count, total);
        }
        budget.reserve::<u32>(total as usize)?;
        let mut sources = vec![0; total as usize];
        for (&node, place) in open() {
            for &option in analysis.options(node) {
                sources[ends[place_of(option)] as usize] = place;
                ends[place_of(option)] += 1;
            }
            budget.spend(analysis.options(node).len())?;
        }
        Ok(Backwards { degrees, ends, sources })
    }

    /// A move to a loss wins, and a position whose moves all lead to wins is lost. If the seeds come in order of
    /// remoteness, so do the finds, which makes the winner hurry and the loser stall. `again` tells the moves, by their
    /// places, after which the same player goes on.
    fn spread(
        &self,
        seeds: &[Decided],
        again: impl Fn(usize, usize) -> bool,
        budget: &Budget,
        mut find: impl FnMut(usize, Verdict, u32),
    ) -> Result<()> {
        let (mut hopes, mut is_won) = (self.degrees.clone(), vec![false; self.degrees.len()]);
        let (mut queue, mut seeds) = (VecDeque::<Decided>::new(), seeds.iter().copied().peekable());
        loop {
            let seed = seeds.next_if(|seed| queue.front().is_none_or(|(remoteness, ..)| seed.0 <= *remoteness));
            let Some((remoteness, place, verdict)) = seed.or_else(|| queue.pop_front()) else { return Ok(()) };
            let start = place.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
            let sources = &self.sources[start as usize..self.ends[place as usize] as usize];
            for &source in sources {
                let at = source as usize;
                let follows = match verdict.before(again(at, place as usize)) {
                    Verdict::Win => (!std::mem::replace(&mut is_won[at], true)).then_some(Verdict::Win),
                    _ => {
                        hopes[at] -= 1;
                        (hopes[at] == 0).then_some(Verdict::Loss)
                    }
                };
                if let Some(verdict) = follows {
                    find(at, verdict, remoteness + 1);
                    queue.push_back((remoteness + 1, source, verdict));
                }
            }
            budget.spend(1 + sources.len())?;
        }
    }
}
