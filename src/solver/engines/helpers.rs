//! Shares a turn of the search for the winner with other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::algorithms::packed::{Contest, Exchange, KeyMoves, Options, WinnerMemo};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::jit::{Listed, Unaided};
use crate::lower::PackedMoves;
use crate::solver::positions::KeyGraph;

/// Each helper copies the memo, and a few already find most of what can be done apart.
pub const MOST_HELPERS: usize = 3;

/// Compiled moves with no interpreter behind them. A helper stops where it would need one.
struct HelperMoves<'a> {
    code: Vec<PackedMoves>,
    budget: &'a Budget,
}

impl KeyMoves for HelperMoves<'_> {
    fn budget(&self) -> &Budget {
        self.budget
    }

    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        loop {
            match self.code[player as usize].run(
                key,
                &mut options.words[options.length..],
                &mut Unaided(self.budget),
                &mut None,
            )? {
                Some(Listed::Options(words)) => {
                    options.length += words;
                    return Ok(None);
                }
                Some(Listed::Ending(ending)) => return Ok(Some(ending)),
                Some(Listed::Full) => options.grow(self.budget)?,
                _ => return Err(Halt::Declined("")),
            }
        }
    }
}

/// The answer is that of the calling thread. Gives the number of threads too.
pub fn wins_together<const W: usize>(
    graph: &mut KeyGraph,
    memo: &mut WinnerMemo,
    contest: Contest<W>,
    helpers: usize,
) -> (Attempt<bool>, usize) {
    let mut kits = vec![];
    while kits.len() < helpers && graph.solver.budget.has_room(4 * (1 + helpers) * memo.keys.bytes()) {
        // The code has buffers of its own, so each thread needs a copy.
        let players = Player::BOTH.into_iter().take(1 + usize::from(contest.player.is_some()));
        let compile = |player| graph.keys.compile(&graph.solver.jit.clone(), graph.solver, graph.ruleset, player);
        match players.map(compile).collect::<Result<Result<Vec<_>, _>, _>>() {
            Ok(Ok(code)) => kits.push((kits.len() + 1, code, memo.clone())),
            Ok(Err(_)) => break,
            Err(error) => return (Err(error.into()), 1),
        }
    }
    let (helpers, kits, is_over) = (kits.len(), Mutex::new(kits), Arc::new(AtomicBool::new(false)));
    let (threads, budget, exchange) =
        (std::mem::take(&mut graph.solver.threads), graph.solver.budget.clone(), Exchange::new(helpers + 1));
    let lead = || {
        let wins = memo.wins(graph, contest, (helpers > 0).then(|| exchange.member(0)));
        is_over.store(true, Ordering::Relaxed);
        wins
    };
    let wins = threads.together(helpers, &budget, lead, |budget| {
        if let Some((number, code, mut memo)) = kits.lock().ok().and_then(|mut kits| kits.pop()) {
            let moves = &mut HelperMoves { code, budget: &budget.for_worker(&is_over) };
            drop(memo.wins(moves, contest, Some(exchange.member(number))));
        }
    });
    graph.solver.threads = threads;
    (wins, helpers + 1)
}
