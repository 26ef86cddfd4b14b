//! Who wins a sum of partizan boards: the search for the winner, on sums of their regions.

use std::sync::Arc;

use super::moves::parts_of_board;
use super::regions::{Found, Regions, Shared, signed};
use super::rules::Rules;
use crate::algorithms::alpha_beta::{Helper, Listing, MoveOrder, Score, Search, WithBudget};
use crate::algorithms::search::{Attempt, Refusal, Verdict};
use crate::algorithms::sums::{SumTree, Values};
use crate::base::{Budget, Threads};
use crate::shape::Rewrite;
use crate::theory::{Canonical, Convention, Player};

/// One term of a sum, row by row.
#[derive(Clone, PartialEq)]
pub struct Board {
    pub columns: usize,
    pub cells: Vec<char>,
    pub is_negated: bool,
}

/// The boards and the value of a sum, and the player who starts.
type Question = (Vec<Board>, Canonical, Player);

/// One ruleset's search, with all that it has found.
pub struct BoardSearch {
    pub search: Search,
    /// One for each thread.
    workers: Vec<Box<dyn Worker>>,
    /// The question in hand with its key, which must stay the same from turn to turn.
    root: Option<(Question, Vec<u64>)>,
}

/// A [`WorkerOn`] any number of planes.
trait Worker: Helper {
    fn another(&self) -> Box<dyn Worker>;
    fn root(&mut self, question: &Question, budget: &Budget) -> Attempt<Vec<u64>>;
    fn bytes(&self) -> usize;
}

struct WorkerOn<const N: usize> {
    shared: Arc<Shared<N>>,
    found: Found<N>,
    values: Values,
    is_first: bool,
}

impl BoardSearch {
    /// None if the patterns have too many symbols, or none.
    pub fn new(left: &[Rewrite], right: &[Rewrite]) -> Option<BoardSearch> {
        fn first<const N: usize>(rules: Rules) -> Box<dyn Worker> {
            let shared = Arc::new(Shared::new(rules));
            Box::new(WorkerOn::<N> { shared, found: Found::default(), values: Values::default(), is_first: true })
        }
        let rules = Rules::new(left, right)?;
        let worker = match rules.symbols.len() {
            0..=1 => first::<1>(rules),
            2..=3 => first::<3>(rules),
            4..=8 => first::<8>(rules),
            _ => return None,
        };
        Some(BoardSearch { search: Search::default(), workers: vec![worker], root: None })
    }

    pub fn bytes(&self) -> usize {
        self.search.bytes() + self.workers[0].bytes()
    }

    /// So many helpers join it.
    pub fn verdict(
        &mut self,
        question: Question,
        (helpers, threads): (usize, &Threads),
        budget: &Budget,
    ) -> Attempt<Verdict> {
        let root = match self.root.take() {
            Some((its, root)) if its == question => root,
            _ => self.workers[0].root(&question, budget)?,
        };
        let (_, root) = self.root.insert((question, root));
        while self.workers.len() <= helpers {
            self.workers.push(self.workers[0].another());
        }
        let mut all = Vec::from_iter(self.workers[..=helpers].iter_mut().map(|its| &mut **its as &mut dyn Helper));
        let (first, others) = all.split_at_mut(1);
        self.search.verdict(root, &mut WithBudget(first[0], budget), (others, threads))
    }
}

impl<const N: usize> WorkerOn<N> {
    fn tree<'a>(&'a mut self, budget: &'a Budget) -> (SumTree<'a>, Regions<'a, N>) {
        let WorkerOn { shared, found, values, .. } = self;
        (SumTree { values, convention: Convention::Normal }, Regions { shared, found, budget })
    }
}

impl<const N: usize> Helper for WorkerOn<N> {
    fn expand(&mut self, key: &[u64], _: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score> {
        let (before, (mut tree, mut regions)) = (budget.steps(), self.tree(budget));
        let best = tree.expand(&mut regions, key, listing);
        self.found.note_steps(budget.steps() - before, &self.shared, budget, self.is_first);
        best
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Costs
    }
}

impl<const N: usize> Worker for WorkerOn<N> {
    fn another(&self) -> Box<dyn Worker> {
        Box::new(WorkerOn {
            shared: self.shared.clone(),
            found: self.found.clone(),
            values: self.values.clone(),
            is_first: false,
        })
    }

    fn root(&mut self, (boards, value, starter): &Question, budget: &Budget) -> Attempt<Vec<u64>> {
        let mut parts = vec![];
        for Board { columns, cells, is_negated } in boards {
            let own = signed(&parts_of_board(&self.shared.rules, *columns, cells, budget)?);
            parts.extend(own.into_iter().map(|(piece, negated)| (piece, negated != *is_negated)));
        }
        let value = self.values.of_canonical(value, budget)?.ok_or(Refusal::TooLarge)?;
        let (mut tree, mut regions) = self.tree(budget);
        tree.root(&mut regions, value, &parts, *starter)
    }

    fn bytes(&self) -> usize {
        self.shared.forms.bytes() + self.values.bytes()
    }
}
