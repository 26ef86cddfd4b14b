//! For each ruleset met so far, the engine that its shape allows and what that engine has computed.

use std::rc::Rc;

use super::Solver;
use super::dense::{Dense, Question};
use super::theorems::Theorem;
use crate::base::{Map, Result, Set, Span};
use crate::interp;
use crate::jit::Generator;
use crate::shape::{self, Rules};
use crate::solve::board::Boards;
use crate::solve::heaps::Heaps;
use crate::theory::Player;
use crate::value::Ruleset;

/// A set of amounts is unrolled in full, to see whether the game is a subtraction game.
const UNROLL_FOR_HEAPS: usize = 1 << 14;
pub const UNROLL: usize = 8;
/// What is kept for rulesets other than the one at work, at most.
const MAX_KEPT_BYTES: usize = 512 << 20;

#[derive(Default)]
pub enum Engine {
    #[default]
    Unexamined,
    /// Taken out while its rules run. A question that they ask about their own game goes to the search.
    Busy,
    Heaps(Box<Heaps>),
    Dense(Box<Dense>),
    Boards(Box<Boards>),
    Hackenbush,
    Search,
}

pub struct Entry {
    pub ruleset: Ruleset,
    pub engine: Engine,
    /// How far the running loops take each coordinate.
    pub hints: Vec<Option<usize>>,
    /// Whether the rules show that play ends.
    pub ends: bool,
    /// Whether a cycle or a declared ending has been met.
    pub is_loopy: bool,
    /// How many times a search has listed the moves of one of its positions.
    pub searched: u64,
    /// The compiled moves for the search, by the lengths of the coordinates.
    pub generators: Map<Vec<usize>, Option<Rc<Generator>>>,
    /// What keeps its rules from being compiled.
    pub obstacle: Option<Span>,
    /// By measure: none until one has been looked for.
    pub theorems: [Option<Option<Rc<Theorem>>>; 2],
    bytes: usize,
    last_use: u64,
}

impl Entry {
    /// The Grundy value of a position, or for an outcome a number that is 0 just if that is, if it needs no work.
    #[inline]
    pub fn known(&self, question: Question, cell: &[i64]) -> Option<u64> {
        match (&self.engine, cell) {
            (Engine::Heaps(heaps), [heap]) => heaps.known(usize::try_from(*heap).ok()?),
            (Engine::Dense(dense), _) => {
                [question, Question::Grundy].into_iter().find_map(|kind| dense.table(kind)?.get(cell)).map(u64::from)
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Engines {
    entries: Vec<Entry>,
    indices: Map<Ruleset, usize>,
    /// Most questions are about the same ruleset as the last one.
    latest: Option<(Ruleset, usize)>,
    bytes: usize,
    clock: u64,
    /// The clock when the last report was taken.
    reported: u64,
}

impl std::ops::Index<usize> for Engines {
    type Output = Entry;

    fn index(&self, index: usize) -> &Entry {
        &self.entries[index]
    }
}

impl std::ops::IndexMut<usize> for Engines {
    fn index_mut(&mut self, index: usize) -> &mut Entry {
        &mut self.entries[index]
    }
}

impl Engines {
    #[inline]
    pub fn find(&mut self, ruleset: &Ruleset) -> Option<usize> {
        match &self.latest {
            Some((latest, index)) if latest.is_same_allocation(ruleset) => Some(*index),
            _ => {
                let index = *self.indices.get(ruleset)?;
                self.clock += 1;
                self.entries[index].last_use = self.clock;
                self.latest = Some((ruleset.clone(), index));
                Some(index)
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The indices of the entries that have been used since the last call.
    pub fn take_used(&mut self) -> Vec<usize> {
        let since = std::mem::replace(&mut self.reported, self.clock);
        self.latest = None;
        (0..self.entries.len()).filter(|&index| self[index].last_use > since).collect()
    }

    /// Frees the tables of replaced definitions. Gives whether most of what the searches have met was theirs.
    pub fn forget(&mut self, replaced: &Set<u64>) -> bool {
        let (all, mut theirs) = (self.all().map(|entry| entry.searched).sum::<u64>(), 0);
        for entry in self.entries.iter_mut().filter(|entry| entry.ruleset.rests_on(replaced)) {
            self.bytes -= std::mem::take(&mut entry.bytes);
            theirs += std::mem::take(&mut entry.searched);
            (entry.engine, entry.generators, entry.theorems) = Default::default();
        }
        2 * theirs > all
    }

    /// Puts an engine back after its work. A sweep over many rulesets keeps only the tables that it used last.
    fn put_back(&mut self, index: usize, engine: Engine, most_kept: usize) {
        let bytes = match &engine {
            Engine::Heaps(heaps) => heaps.bytes(),
            Engine::Boards(boards) => boards.bytes(),
            Engine::Dense(dense) => {
                Question::BOTH.into_iter().filter_map(|question| dense.table(question)).map(|table| table.bytes()).sum()
            }
            _ => 0,
        };
        let entry = &mut self.entries[index];
        self.bytes = self.bytes - entry.bytes + bytes;
        (entry.engine, entry.bytes) = (engine, bytes);
        if self.bytes - bytes > most_kept {
            let is_idle = |other: &usize| {
                *other != index && self[*other].bytes > 0 && !matches!(self[*other].engine, Engine::Busy)
            };
            let mut idle: Vec<usize> = (0..self.entries.len()).filter(is_idle).collect();
            idle.sort_by_key(|&other| std::cmp::Reverse(self[other].last_use));
            // The latest other table stays, for a claim that compares two games.
            while idle.len() > 1 && self.bytes - bytes > most_kept / 2 {
                let entry = &mut self.entries[idle.pop().unwrap_or(index)];
                self.bytes -= std::mem::take(&mut entry.bytes);
                entry.engine = Engine::Unexamined;
            }
        }
    }
}

impl Solver {
    fn most_kept(&self) -> usize {
        MAX_KEPT_BYTES.min(self.budget.max_memory() / 4)
    }

    #[inline]
    pub(super) fn index_of(&mut self, ruleset: &Ruleset) -> usize {
        if let Some(index) = self.engines.find(ruleset) {
            return index;
        }
        if self.depth == 0 && self.space.bytes() > self.most_kept() {
            self.space = Default::default();
        }
        let Engines { entries, indices, clock, .. } = &mut self.engines;
        *clock += 1;
        indices.insert(ruleset.clone(), entries.len());
        let hints = vec![None; ruleset.arity()];
        entries.push(Entry {
            ruleset: ruleset.clone(),
            engine: Engine::Unexamined,
            hints,
            ends: false,
            is_loopy: false,
            searched: 0,
            generators: Map::default(),
            obstacle: None,
            theorems: [None, None],
            bytes: 0,
            last_use: *clock,
        });
        entries.len() - 1
    }

    /// Lends out a ruleset's engine, which is chosen on first use.
    pub(super) fn with_engine<T>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut Solver, &mut Engine) -> Result<T>,
    ) -> Result<T> {
        let mut engine = std::mem::replace(&mut self.engines[index].engine, Engine::Busy);
        if matches!(engine, Engine::Busy) {
            return work(self, &mut Engine::Search);
        }
        let result = self.open(|this| {
            if matches!(engine, Engine::Unexamined) {
                engine = this.examine(&this.engines[index].ruleset.clone())?;
                this.engines[index].ends = match &engine {
                    Engine::Dense(dense) => {
                        this.engines[index].obstacle = dense.rules.out_of_reach();
                        dense.ends
                    }
                    engine => matches!(engine, Engine::Heaps(_) | Engine::Hackenbush),
                };
            }
            work(this, &mut engine)
        });
        let most_kept = self.most_kept();
        self.engines.put_back(index, engine, most_kept);
        result
    }

    /// The index of a ruleset whose engine has been chosen.
    pub(super) fn examined(&mut self, ruleset: &Ruleset) -> Result<usize> {
        let index = self.index_of(ruleset);
        if matches!(self.engines[index].engine, Engine::Unexamined) {
            self.with_engine(index, |_, _| Ok(()))?;
        }
        Ok(index)
    }

    fn examine(&mut self, ruleset: &Ruleset) -> Result<Engine> {
        if self.plain {
            return Ok(Engine::Search);
        }
        if !ruleset.is_misere() {
            if self.is_hackenbush(ruleset) {
                return Ok(Engine::Hackenbush);
            }
            let [left, right] = Player::BOTH.map(|player| interp::rewrites(self, ruleset, player));
            if let (Some(left), Some(right)) = (left?, right?) {
                return Ok(Boards::new(&left, &right).map_or(Engine::Search, |boards| Engine::Boards(Box::new(boards))));
            }
        }
        if let Some(rules) = self.heap_rules(ruleset)? {
            return Ok(Engine::Heaps(Box::new(Heaps::new(rules))));
        }
        let dense = Rules::of(self, ruleset, UNROLL)?.and_then(|rules| Dense::plan(ruleset, rules));
        Ok(dense.map_or(Engine::Search, |dense| Engine::Dense(Box::new(dense))))
    }

    pub(super) fn is_hackenbush(&self, ruleset: &Ruleset) -> bool {
        !self.plain && ruleset.is_hackenbush()
    }

    pub(super) fn heap_rules(&mut self, ruleset: &Ruleset) -> Result<Option<shape::HeapRules>> {
        if !ruleset.rules().is_heap_game() || ruleset.is_misere() || !ruleset.rules().endings.is_empty() {
            return Ok(None);
        }
        Ok(Rules::of(self, ruleset, UNROLL_FOR_HEAPS)?.as_ref().and_then(shape::heap_rules))
    }
}
