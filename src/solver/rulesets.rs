//! For each ruleset met so far, what its engines have computed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::clauses::RuleClauses;
use super::keys::Keys;
use super::report::{Report, Work};
use super::request::Want;
use super::slots::{Results, Slots};
use crate::algorithms::search::Refusal;
use crate::base::forecast::Forecast;
use crate::base::{Map, Set, Span};
use crate::ir::Player;
use crate::prove::Theorem;
use crate::shape::Shape;
use crate::theory::Convention;
use crate::value::Ruleset;

/// The tables of a ruleset are small up to this size.
const SMALL_BYTES: usize = 2 << 20;
/// A sweep that never looks back keeps the small tables of so many rulesets, or more if all take less than these bytes.
const RECENT_RULESETS: usize = 32;
const RECENT_BYTES: usize = 8 << 20;

pub struct Entry {
    pub ruleset: Ruleset,
    /// None until it is first needed.
    pub shape: Option<Arc<Shape>>,
    /// The shortcuts that have run.
    pub engines: Slots,
    /// The shortcuts that have declined, by their place in the plan, each with its name.
    pub refusals: BTreeMap<usize, (&'static str, Refusal)>,
    /// How far the running loops take each coordinate.
    pub hints: Vec<Option<usize>>,
    /// All that has been proved.
    pub theorems: Vec<Arc<Theorem>>,
    /// What the rules alone gave for outcomes and for Grundy values. The outer option tells whether that was tried.
    pub discoveries: [Option<Option<Arc<Theorem>>>; 2],
    /// How far the last table went from which an automaton was to be learned, and whether it gave hope of one.
    pub last_table: (i64, bool),
    pub search: Searching,
    bytes: usize,
    last_use: u64,
    /// Whether its tables have been freed.
    was_evicted: bool,
}

/// What the searches keep for a ruleset, besides its nodes in the store.
#[derive(Default)]
pub struct Searching {
    /// The theory that has answered a sum, and for how many heaps or parts.
    pub theory: Option<(&'static str, usize)>,
    /// How many times the moves of one of its positions have been listed.
    pub expanded: usize,
    /// Whether a cycle or a declared ending has been met.
    pub is_loopy: bool,
    /// How many of its draws have been searched for a pass.
    pub draws_followed: u8,
    /// The latest search for the winner of a sum that starts with one of its positions.
    pub sums: Option<Work>,
    /// The compiled moves, which are out of their place while they run, and whether there have been any.
    pub keys: Option<Box<Keys>>,
    pub is_native: bool,
    /// Whether its engines skip the interpreter; none until the forecast for its family has been asked.
    pub starts_compiled: Option<bool>,
    /// The steps that its moves have taken in the interpreter.
    pub interpreted: u64,
    /// The first text of its rules that is left to the interpreter.
    pub obstacle: Option<Span>,
    /// Once some position or option has proved to have no key: the code for the clauses of each rule, by player.
    pub clauses: Option<Map<(usize, Player), RuleClauses>>,
    /// The largest store that a puzzle's search has had to itself.
    pub own_bytes: Option<usize>,
}

impl Entry {
    /// Takes the first part of the rules that has no integer form for the reason that they are interpreted.
    pub fn blame_shape(&mut self) {
        if let Some(Shape::Naturals(naturals)) = self.shape.as_deref() {
            self.search.obstacle = naturals.rules.out_of_reach();
        }
    }

    #[inline]
    pub fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        self.engines.idle().find_map(|engine| engine.known(want, cell))
    }

    /// Frees its tables, and gives their size.
    fn evict(&mut self) -> usize {
        (self.shape, self.engines, self.was_evicted) = (None, Slots::default(), true);
        std::mem::take(&mut self.bytes)
    }

    /// A line for each engine that has worked. The last one says why the others declined, here or under misère play.
    fn reports(&self, misere: Option<&Self>, searched_bytes: usize, is_plain: bool) -> Vec<Report> {
        let work = |engine: &dyn Results| {
            engine.work().map(|(method, positions)| Work { method, positions, bytes: engine.bytes() })
        };
        let mut works: Vec<Work> = self.engines.idle().filter_map(work).collect();
        works.extend(self.search.theory.map(|(method, positions)| Work { method: method.into(), positions, bytes: 0 }));
        if !self.theorems.is_empty() {
            works.push(Work { method: "proved automaton".into(), positions: 0, bytes: 0 });
        }
        let Searching { expanded, is_loopy, sums, is_native, obstacle, own_bytes, .. } = &self.search;
        works.extend(sums.clone());
        if *expanded > 0 {
            let has_native_clauses = self.search.clauses.iter().flat_map(Map::values).any(|its| its.has_run);
            let moves = match *is_native {
                true => "native moves",
                false if has_native_clauses => "native loops and filters",
                false => "interpreted moves",
            };
            let name = if own_bytes.is_some() {
                "breadth-first search"
            } else if *is_loopy {
                "retrograde analysis"
            } else {
                "search"
            };
            works.push(Work {
                method: format!("{name} with {moves}"),
                positions: *expanded,
                bytes: own_bytes.unwrap_or(searched_bytes),
            });
        }
        let silent = misere.filter(|entry| entry.engines.idle().all(|engine| engine.work().is_none()));
        let refused: BTreeMap<_, _> = silent.into_iter().chain([self]).flat_map(|entry| &entry.refusals).collect();
        let in_words = |(name, refusal): &&(&str, Refusal)| Some(format!("no {name}, {}", refusal.reason()?));
        let mut refusals: Vec<String> = refused.values().filter_map(in_words).collect();
        if is_plain || (refusals.is_empty() && *expanded > 0 && works.len() == 1) {
            refusals
                .push(format!("no shortcut {}", if is_plain { "under --engine plain" } else { "takes this question" }));
        }
        let (count, obstacle) = (works.len(), *obstacle);
        let report = |(work, number)| {
            let refusals = if number == count { std::mem::take(&mut refusals) } else { vec![] };
            Report::Engine { ruleset: self.ruleset.brief(), work, refusals, obstacle }
        };
        works.into_iter().zip(1..).map(report).collect()
    }
}

pub struct Rulesets {
    pub entries: Vec<Entry>,
    indices: Map<Ruleset, usize>,
    /// For each family, by the identity of its definition.
    forecasts: Map<u64, Forecast>,
    /// Most questions are about the same ruleset as the last one.
    latest: Option<(Ruleset, usize)>,
    bytes: usize,
    /// The entries that have tables, oldest first. It is none once an evicted one has been needed again.
    queue: Option<VecDeque<usize>>,
    clock: u64,
    /// The clock when the last reports were taken.
    reported: u64,
}

impl Rulesets {
    pub fn new() -> Self {
        let (entries, indices, forecasts) = Default::default();
        Rulesets {
            entries,
            indices,
            forecasts,
            latest: None,
            bytes: 0,
            queue: Some(VecDeque::new()),
            clock: 0,
            reported: 0,
        }
    }

    pub fn forecast(&mut self, member: &Ruleset) -> &mut Forecast {
        self.forecasts.entry(member.definition().id).or_default()
    }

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

    /// Gives the new entry's index.
    pub fn add(&mut self, ruleset: &Ruleset) -> usize {
        self.clock += 1;
        self.indices.insert(ruleset.clone(), self.entries.len());
        self.entries.push(Entry {
            ruleset: ruleset.clone(),
            shape: None,
            engines: Slots::default(),
            refusals: BTreeMap::new(),
            hints: vec![None; ruleset.lengths().iter().sum::<usize>().max(ruleset.arity())],
            theorems: vec![],
            discoveries: [None, None],
            last_table: (0, false),
            search: Searching::default(),
            bytes: 0,
            last_use: self.clock,
            was_evicted: false,
        });
        self.entries.len() - 1
    }

    fn expanded(&self) -> usize {
        self.entries.iter().map(|entry| entry.search.expanded).sum()
    }

    /// On the rulesets that have been used since the last call. The searches share one store, so each gets its share.
    pub fn take_reports(&mut self, store_bytes: usize, is_plain: bool) -> Vec<Report> {
        let (since, all) = (std::mem::replace(&mut self.reported, self.clock), self.expanded().max(1) as u128);
        self.latest = None;
        let share = |entry: &Entry| (store_bytes as u128 * entry.search.expanded as u128 / all) as usize;
        let misere = |entry: &Entry| Some(&self.entries[*self.indices.get(&entry.ruleset.under(Convention::Misere))?]);
        self.entries
            .iter()
            .filter(|entry| entry.last_use > since)
            .flat_map(|entry| entry.reports(misere(entry), share(entry), is_plain))
            .collect()
    }

    /// Frees the tables of replaced definitions. Gives whether most of what the searches have met was theirs.
    pub fn forget(&mut self, replaced: &Set<u64>) -> bool {
        let all = self.expanded();
        for entry in self.entries.iter_mut().filter(|entry| entry.ruleset.rests_on(replaced)) {
            self.bytes -= std::mem::take(&mut entry.bytes);
            (entry.shape, entry.engines, entry.theorems, entry.discoveries, entry.search) = Default::default();
        }
        2 * self.expanded() < all
    }

    /// Takes note of an entry's size. A sweep over many rulesets keeps only the tables that it used last.
    pub fn weigh(&mut self, index: usize, most_kept: usize) {
        let bytes = self.entries[index].engines.bytes();
        let before = std::mem::replace(&mut self.entries[index].bytes, bytes);
        self.bytes = self.bytes + bytes - before;
        if before == 0 && bytes > 0 {
            self.enqueue(index);
        }
        if self.bytes - bytes > most_kept {
            let is_idle = |entry: &Entry| entry.bytes > 0 && entry.engines.are_all_idle();
            let others = self.entries.iter_mut().enumerate().filter(|(other, entry)| *other != index && is_idle(entry));
            let mut idle: Vec<_> = others.map(|(_, entry)| entry).collect();
            idle.sort_by_key(|entry| std::cmp::Reverse(entry.last_use));
            // The latest other table stays, for a claim that compares two games.
            while idle.len() > 1
                && self.bytes - bytes > most_kept / 2
                && let Some(entry) = idle.pop()
            {
                self.bytes -= entry.evict();
            }
        }
    }

    /// Frees the tables of all rulesets none of whose engines is running.
    pub fn evict_idle(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.bytes > SMALL_BYTES && entry.engines.are_all_idle()) {
            self.bytes -= entry.evict();
        }
    }

    /// Frees old small tables as new ones come, so that a sweep works in the same few pages of memory.
    fn enqueue(&mut self, index: usize) {
        self.queue.take_if(|_| self.entries[index].was_evicted);
        let Some(queue) = &mut self.queue else { return };
        queue.push_back(index);
        // Two go for each that comes, in case the tables grow.
        for _ in 0..2 {
            let is_full = queue.len() > RECENT_RULESETS && self.bytes > RECENT_BYTES;
            let Some(oldest) = queue.pop_front_if(|_| is_full) else { return };
            let entry = &mut self.entries[oldest];
            if !entry.engines.are_all_idle() || entry.last_use + RECENT_RULESETS as u64 / 2 > self.clock {
                queue.push_back(oldest);
            } else if entry.bytes <= SMALL_BYTES {
                self.bytes -= entry.evict();
            }
        }
    }
}
