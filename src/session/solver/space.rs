//! The positions that the searches have met, as numbered nodes, and the moves between them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Solver;
use crate::base::{Error, Flow, Map, Result, words};
use crate::interp::{self, Reached};
use crate::session::codec::Codec;
use crate::solve::nodes::{Node, Nodes, read_number, write_number};
use crate::solve::search::{Attempt, END, Halt, Memo, sums};
use crate::value::{Game, Position, Term, Value};

/// The head of a key that lists the nodes of a sum. Any other head is one more than the index of a ruleset.
const SUM: u64 = 0;

pub type Parts = SmallVec<[Node; 8]>;

#[derive(Default)]
pub struct Space {
    nodes: Nodes,
    codec: Codec,
    key: Vec<u8>,
    /// The options of the positions that stand in sums, where each is asked for many times.
    options: Map<Node, Arc<[Node]>>,
    pub grundy: Memo<u32>,
    pub remoteness: Memo<u32>,
}

impl Space {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        2 * self.nodes.bytes()
    }

    /// The nodes that a node is the sum of: just itself, if it is one position.
    fn parts(&self, node: Node) -> Parts {
        let mut key = self.nodes.key(node);
        if read_number(&mut key) != SUM {
            return smallvec::smallvec![node];
        }
        std::iter::from_fn(|| (!key.is_empty()).then(|| read_number(&mut key) as Node)).collect()
    }
}

impl Solver {
    fn node_at(&mut self, ruleset: usize, coords: &[Value]) -> Result<Node> {
        let Space { nodes, codec, key, .. } = &mut self.space;
        key.clear();
        write_number(key, ruleset as u64 + 1);
        codec.write(key, coords);
        nodes.intern(key, &self.budget)
    }

    pub(super) fn node_of(&mut self, position: &Position) -> Result<Node> {
        let ruleset = self.index_of(&position.ruleset);
        self.node_at(ruleset, &position.coords)
    }

    /// The node must be one position.
    pub(super) fn position_of(&self, node: Node) -> Position {
        let mut key = self.space.nodes.key(node);
        let ruleset = self.engines[read_number(&mut key) as usize - 1].ruleset.clone();
        Position { ruleset, coords: self.space.codec.read_all(key) }
    }

    pub(super) fn game_of(&self, node: Node) -> Game {
        Game::sum(self.space.parts(node).into_iter().map(|part| self.position_of(part).into()))
    }

    fn push_parts(&mut self, game: &Game, parts: &mut impl Extend<Node>) -> Result<()> {
        for Term::Position { position, .. } in game.terms() {
            parts.extend([self.node_of(position)?]);
        }
        Ok(())
    }

    /// Appends a position's options, unless that takes the space past `most` nodes.
    pub(super) fn push_options(&mut self, position: &Position, options: &mut Vec<Node>, most: usize) -> Attempt<()> {
        let (ruleset, arity) = (self.index_of(&position.ruleset), position.coords.len());
        let flow = interp::moves(self, &position.ruleset, &position.coords, &|_| true, &mut |host, reached| {
            let this = Solver::behind(host);
            match reached {
                Reached::Game(game) => this.push_parts(game, options)?,
                Reached::Own(all) => {
                    for coords in all.chunks(arity) {
                        options.push(this.node_at(ruleset, coords)?);
                    }
                }
            }
            options.push(END);
            Ok(Flow::stop_if(this.space.len() > most))
        })?;
        if flow == Flow::Stop { Err(Halt::Spent) } else { Ok(()) }
    }

    fn options_of_part(&mut self, part: Node) -> Attempt<Arc<[Node]>> {
        if let Some(options) = self.space.options.get(&part) {
            return Ok(options.clone());
        }
        let mut options = vec![];
        self.push_options(&self.position_of(part), &mut options, usize::MAX)?;
        Ok(self.space.options.entry(part).or_insert(options.into()).clone())
    }

    /// One node for a whole sum, as a multiset of the parts that still have a move.
    fn node_of_parts(&mut self, parts: &[Node]) -> Attempt<Node> {
        if let [only] = parts {
            return Ok(*only);
        }
        let mut live = Parts::new();
        for &part in parts {
            if !self.options_of_part(part)?.is_empty() {
                live.push(part);
            }
        }
        if let [only] = live[..] {
            return Ok(only);
        }
        live.sort_unstable();
        let Space { nodes, key, .. } = &mut self.space;
        key.clear();
        [SUM].into_iter().chain(live.into_iter().map(u64::from)).for_each(|number| write_number(key, number));
        Ok(nodes.intern(key, &self.budget)?)
    }

    pub(super) fn whole_node(&mut self, game: &Game) -> Attempt<Node> {
        let mut parts = Parts::new();
        self.push_parts(game, &mut parts)?;
        self.node_of_parts(&parts)
    }

    /// Appends the options of a node, each as one whole node.
    pub(super) fn push_whole_options(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<()> {
        let parts = self.space.parts(node);
        for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part)
        {
            let (mut fresh, kept);
            let own: &[Node] = if parts.len() == 1 {
                fresh = vec![];
                self.push_options(&self.position_of(part), &mut fresh, usize::MAX)?;
                &fresh
            } else {
                kept = self.options_of_part(part)?;
                &kept
            };
            for option in sums(own) {
                self.budget.spend(parts.len())?;
                let after: Parts = parts[..index].iter().chain(option).chain(&parts[index + 1..]).copied().collect();
                options.push(self.node_of_parts(&after)?);
            }
        }
        Ok(())
    }

    /// A halt in the user's words.
    pub(super) fn explain_halt(&self, halt: Halt) -> Error {
        match halt {
            Halt::Error(error) => error,
            Halt::Cycle(nodes) => {
                let mut shown: Vec<String> = nodes.iter().take(6).map(|&node| self.game_of(node).brief()).collect();
                shown.extend((nodes.len() > 6).then(|| format!("({} more)", words::grouped(nodes.len() as u64 - 6))));
                Error::new("play can go on for ever: the moves have a cycle")
                    .note(format!("{} -> {}", shown.join(" -> "), shown[0]))
                    .hint("a guard such as `if n > 0` may be missing")
            }
            Halt::Circular(node) => {
                Error::new(format!("the answer for {} depends on itself", self.game_of(node).brief()))
                    .hint("a rule may ask only about positions whose play does not need that rule's answer")
            }
            Halt::Spent => Error::too_large("the limit on positions was reached"),
        }
    }
}
