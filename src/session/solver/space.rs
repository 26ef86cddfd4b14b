//! The positions that the searches have met, as numbered nodes, and the moves between them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Solver;
use super::native::Server;
use crate::base::{Flow, Map, Result};
use crate::interp::{self, Constraints, Reached};
use crate::ir::{self, Ending};
use crate::jit::Exit;
use crate::session::codec::Codec;
use crate::solve::arena::{Arena, Verdict};
use crate::solve::nodes::{Node, Nodes, read_number, write_number};
use crate::solve::search::{Attempt, END, Halt, Memo, sums};
use crate::theory::{Form, Player};
use crate::value::{Atom, Game, Position, Term, Value};

/// The head of a key that lists the nodes of a sum.
const SUM: u64 = 0;
/// The head of a key for a form or a negated position.
const OTHER: u64 = 1;
/// The heads from here on are those of the rulesets.
const FIRST_RULESET: u64 = 2;

/// What a node that is no sum stands for.
pub enum Part {
    Position(Position),
    Other(Term),
}

pub type Parts = SmallVec<[Node; 8]>;

#[derive(Default)]
pub struct Space {
    nodes: Nodes,
    codec: Codec,
    key: Vec<u8>,
    /// The options of the positions that stand in sums, where each is asked for many times.
    options: Map<(Node, Player), Arc<[Node]>>,
    pub grundy: Memo<u32>,
    /// Misère Grundy values and remoteness.
    pub measures: [Memo<u32>; 2],
    /// These two are for normal play, then misère.
    pub verdicts: [Memo<[Verdict; 2]>; 2],
    pub arenas: [Arena; 2],
    pub forms: Memo<Form>,
}

impl Space {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        2 * self.nodes.bytes() + self.arenas.iter().map(Arena::bytes).sum::<usize>()
    }

    /// The nodes that a node is the sum of: just itself, if it is one position.
    pub fn parts(&self, node: Node) -> Parts {
        let mut key = self.nodes.key(node);
        if read_number(&mut key) != SUM {
            return smallvec::smallvec![node];
        }
        std::iter::from_fn(|| (!key.is_empty()).then(|| read_number(&mut key) as Node)).collect()
    }
}

impl Solver {
    fn intern(&mut self, head: u64, coords: &[Value]) -> Result<Node> {
        let Space { nodes, codec, key, .. } = &mut self.space;
        key.clear();
        write_number(key, head);
        codec.write(key, coords);
        nodes.intern(key, &self.budget)
    }

    pub(super) fn node_of(&mut self, position: &Position) -> Result<Node> {
        let ruleset = self.index_of(&position.ruleset);
        self.intern(ruleset as u64 + FIRST_RULESET, &position.coords)
    }

    /// The node must be no sum.
    pub(super) fn part_of(&self, node: Node) -> Part {
        let mut key = self.space.nodes.key(node);
        let (head, coords) = (read_number(&mut key), self.space.codec.read_all(key));
        match (head, &coords[..]) {
            (OTHER, [Value::Game(game)]) => Part::Other(game.terms()[0].clone()),
            _ => Part::Position(Position {
                ruleset: self.engines[(head - FIRST_RULESET) as usize].ruleset.clone(),
                coords,
            }),
        }
    }

    /// The rules of a node that is a plain position, without decoding it.
    fn rules_of(&self, part: Node) -> Option<&ir::Game> {
        let index = read_number(&mut self.space.nodes.key(part)).checked_sub(FIRST_RULESET)?;
        Some(self.engines[index as usize].ruleset.rules())
    }

    pub(super) fn is_impartial_part(&self, part: Node) -> bool {
        self.rules_of(part).is_some_and(|rules| !rules.is_partizan) || self.is_impartial(&self.game_of(part))
    }

    pub(super) fn ending_of(&mut self, part: Node) -> Result<Option<Ending>> {
        if self.rules_of(part).is_some_and(|rules| rules.endings.is_empty()) {
            return Ok(None);
        }
        match self.part_of(part) {
            Part::Position(position) | Part::Other(Term { atom: Atom::Position(position), .. }) => {
                Constraints::of(&position.ruleset).ending(self, &position.coords)
            }
            Part::Other(_) => Ok(None),
        }
    }

    /// A declared loss is just a position without moves. A win or a draw has no value.
    pub(super) fn refuse_declared(&mut self, part: Node) -> Attempt<()> {
        if matches!(self.ending_of(part)?, Some(Ending::Win | Ending::Draw)) {
            Err(Halt::Declared(part))
        } else {
            Ok(())
        }
    }

    pub(super) fn game_of(&self, node: Node) -> Game {
        let term = |part| match self.part_of(part) {
            Part::Position(position) => position.into(),
            Part::Other(term) => term,
        };
        // The order of the nodes depends on what was asked before.
        let mut terms: Vec<Term> = self.space.parts(node).into_iter().map(term).collect();
        terms.sort();
        Game::sum(terms)
    }

    fn push_parts(&mut self, game: &Game, parts: &mut impl Extend<Node>) -> Result<()> {
        for term in game.terms() {
            parts.extend([match term {
                Term { atom: Atom::Position(position), negated: false } => self.node_of(position)?,
                _ => self.intern(OTHER, &[Game::sum([term.clone()]).into()])?,
            }]);
        }
        Ok(())
    }

    fn push_options_of_part(&mut self, part: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()> {
        match self.part_of(part) {
            Part::Position(position) => self.push_options(&position, player, options, usize::MAX),
            Part::Other(term) => {
                self.each_option(&term, player, &mut |this, option| {
                    this.push_parts(&option, options)?;
                    options.push(END);
                    Ok(Flow::Continue)
                })?;
                Ok(())
            }
        }
    }

    /// Appends a position's options, unless that takes the space past `most` nodes.
    pub(super) fn push_options(
        &mut self,
        position: &Position,
        player: Player,
        options: &mut Vec<Node>,
        most: usize,
    ) -> Attempt<()> {
        let (ruleset, arity) = (self.index_of(&position.ruleset), position.coords.len());
        if let Some((code, lengths, cell)) = self.generator(ruleset, position)? {
            let (before, kinds) = (options.len(), &position.ruleset.rules().coordinates);
            let lists: SmallVec<[_; 4]> =
                kinds.iter().zip(lengths).map(|(its, length)| (its.kind == ir::Kind::List).then_some(length)).collect();
            let mut emit = |this: &mut Solver, row: &[i64]| {
                let Space { nodes, key, .. } = &mut this.space;
                for entries in row.chunks(cell.len()) {
                    key.clear();
                    write_number(key, ruleset as u64 + FIRST_RULESET);
                    Codec::write_entries(key, &lists, entries);
                    options.push(nodes.intern(key, &this.budget)?);
                }
                options.push(END);
                Ok(Flow::stop_if(nodes.len() > most))
            };
            match code.run(&cell, &mut Server { solver: self, emit: &mut emit })? {
                Exit::Done => return Ok(()),
                Exit::Stopped => return Err(Halt::Spent),
                _ => options.truncate(before),
            }
        }
        let flow =
            interp::moves(self, &position.ruleset, &position.coords, player, &|_| true, &mut |host, reached| {
                let this = Solver::behind(host);
                match reached {
                    Reached::Game(game) => this.push_parts(game, options)?,
                    Reached::Own(all) => {
                        for coords in all.chunks(arity) {
                            options.push(this.intern(ruleset as u64 + FIRST_RULESET, coords)?);
                        }
                    }
                }
                options.push(END);
                Ok(Flow::stop_if(this.space.len() > most))
            })?;
        if flow == Flow::Stop { Err(Halt::Spent) } else { Ok(()) }
    }

    fn options_of_part(&mut self, part: Node, player: Player) -> Attempt<Arc<[Node]>> {
        let player = if self.is_impartial_part(part) { Player::Left } else { player };
        if let Some(options) = self.space.options.get(&(part, player)) {
            return Ok(options.clone());
        }
        let mut options = vec![];
        self.push_options_of_part(part, player, &mut options)?;
        Ok(self.space.options.entry((part, player)).or_insert(options.into()).clone())
    }

    /// One node for a whole sum, as a multiset of the parts that still have a move or declare an ending.
    fn node_of_parts(&mut self, parts: &[Node]) -> Attempt<Node> {
        if let [only] = parts {
            return Ok(*only);
        }
        let mut live = Parts::new();
        for &part in parts {
            let is_stuck = self.options_of_part(part, Player::Left)?.is_empty()
                && self.options_of_part(part, Player::Right)?.is_empty();
            if !is_stuck || self.ending_of(part)?.is_some() {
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
    pub(super) fn push_whole_options(&mut self, node: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()> {
        let parts = self.space.parts(node);
        for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part)
        {
            let (mut fresh, kept);
            let own: &[Node] = if parts.len() == 1 {
                fresh = vec![];
                self.push_options_of_part(part, player, &mut fresh)?;
                &fresh
            } else {
                kept = self.options_of_part(part, player)?;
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
}
