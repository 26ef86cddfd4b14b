//! The search against a plain minimax, on random graphs.

use super::*;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base::{Budget, Limits, Threads};

/// Each position has its options, which are earlier positions, and its score if it has none.
#[derive(Clone)]
struct Graph(Vec<(Vec<u64>, Score)>);

impl Graph {
    fn random(seed: u64, size: u64) -> Graph {
        let mut random = fastrand::Rng::with_seed(seed);
        let position = |own: u64| {
            let count = if own == 0 || random.u8(..10) == 0 { 0 } else { random.usize(1..6) };
            ((0..count).map(|_| random.u64(own.saturating_sub(60)..own)).collect(), random.i32(-9..=9))
        };
        Graph((0..size).map(position).collect())
    }

    fn minimax(&self) -> Vec<Score> {
        self.0.iter().fold(vec![], |mut scores: Vec<Score>, (options, own)| {
            scores.push(options.iter().map(|&option| -scores[option as usize]).max().unwrap_or(*own));
            scores
        })
    }
}

/// Keys are of several lengths, so that the table must widen.
fn key(position: u64) -> Vec<u64> {
    vec![position; 1 + position as usize % 3]
}

impl Helper for Graph {
    fn expand(&mut self, own: &[u64], _: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score> {
        let (options, score) = &self.0[own[0] as usize];
        for &option in options {
            let start = listing.keys.length;
            listing.keys.push(&key(option), budget)?;
            listing.push(start..listing.keys.length, (option as u32) << 20, 0);
        }
        Ok(if options.is_empty() { *score } else { -Score::MAX })
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Replies
    }
}

/// In an eager run the table starts with a few dozen entries.
fn agrees_with_minimax(is_eager: bool, threads: usize) {
    let (budget, pool) = (Budget::new(Limits { is_eager, ..Limits::default() }), Threads::of(threads));
    for seed in 0..10 {
        let (mut graph, mut search) = (Graph::random(seed, 600), Search::default());
        let mut copies = vec![graph.clone(); threads - 1];
        let mut helpers = Vec::from_iter(copies.iter_mut().map(|copy| copy as &mut dyn Helper));
        for (position, score) in graph.minimax().into_iter().enumerate().rev().step_by(37) {
            for target in [score + 1, score] {
                let tree = &mut WithBudget(&mut graph, &budget);
                let bound = search.test(&key(position as u64), target, tree, (&mut helpers, &pool));
                assert_eq!(bound.ok(), Some(score), "seed {seed}, position {position}");
            }
        }
        assert_eq!(search.threads(), threads);
    }
}

#[test]
fn scores_are_exact_with_any_table_and_any_threads() {
    [(false, 1), (true, 1), (false, 3), (true, 3)]
        .into_iter()
        .for_each(|(small, threads)| agrees_with_minimax(small, threads));
}

#[test]
fn a_search_goes_on_after_its_turn() {
    let (mut graph, budget) = (Graph::random(1, 40_000), Budget::new(Limits::default()));
    // No position but the first ends play, so the proof is long.
    graph.0.iter_mut().zip(0..).skip(1).for_each(|((options, _), own)| options.push(own - 1));
    let (score, mut search, mut turns) = (graph.minimax()[39_999], Search::default(), 0);
    let found = loop {
        let trial = budget.begin_trial(1);
        let found =
            search.test(&key(39_999), score, &mut WithBudget(&mut graph, &budget), (&mut [], &Threads::default()));
        budget.end_trial(trial).unwrap();
        turns += 1;
        if let Ok(found) = found {
            break found;
        }
    };
    assert!(found == score && turns > 3);
}

#[test]
fn a_cycle_is_declined() {
    let (mut ring, budget) =
        (Graph((0..5).map(|own| (vec![(own + 1) % 5], 0)).collect()), Budget::new(Limits::default()));
    let verdict =
        Search::default().verdict(&key(0), &mut WithBudget(&mut ring, &budget), (&mut [], &Threads::default()));
    assert!(matches!(verdict, Err(Halt::Declined(Refusal::Cycle))));
}
