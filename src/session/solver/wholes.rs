//! The searches in which a sum is one position: misère play, remoteness, cycles and declared endings.

use super::Solver;
use super::assess::{DEFAULT_LIMIT, limit_reached};
use crate::base::{Budget, Error, Result};
use crate::ir::Ending;
use crate::solve::arena::{self, Arena, Verdict};
use crate::solve::nodes::Node;
use crate::solve::search::{self, Attempt, BAR, Halt, Memo, Search};
use crate::theory::{Player, nimber};
use crate::value::Game;

impl Solver {
    /// What the rules declare of a node.
    fn declared(&mut self, node: Node, is_misere: bool) -> Result<Option<Verdict>> {
        let parts = self.space.parts(node);
        let mut verdict = None;
        for &part in &parts {
            match self.ending_of(part)? {
                Some(Ending::Draw) => return Ok(Some(Verdict::Draw)),
                Some(Ending::Win) => verdict = Some((part, Verdict::Win)),
                // Under normal play a lost part is a finished one, and play goes on in the others.
                Some(Ending::Lose) if is_misere => verdict = Some((part, Verdict::Loss)),
                _ => {}
            }
        }
        match verdict {
            Some((part, _)) if parts.len() > 1 => Err(Error::new(format!(
                "play reaches the sum {}, whose part {} declares a winner: that could end the part or the whole",
                self.game_of(node).brief(),
                self.game_of(part).brief()
            ))
            .hint("write the sum as one game with all the coordinates, and say there when it ends")),
            _ => Ok(verdict.map(|(_, verdict)| verdict)),
        }
    }

    fn refuse_partizan(&self, node: Node) -> Attempt<()> {
        if self.space.parts(node).into_iter().all(|part| self.is_impartial_part(part)) {
            Ok(())
        } else {
            Err(Halt::Partizan)
        }
    }

    pub(super) fn search_misere_grundy(&mut self, game: &Game, allowed: usize) -> Attempt<u32> {
        self.search_whole(game, allowed, Measure::MisereGrundy)
    }

    fn search_whole(&mut self, game: &Game, allowed: usize, measure: Measure) -> Attempt<u32> {
        self.open(|solver| {
            let (root, most) = (solver.whole_node(game)?, solver.space.len().saturating_add(allowed));
            search::solve(&mut WholeSearch { solver, measure, most }, root)
        })
    }

    pub(super) fn remoteness(&mut self, game: &Game, limit: Option<usize>) -> Result<Option<u32>> {
        self.require_impartial(game, "remoteness", "ask for `outcome(g)` or `birthday(g)`")?;
        let ends = match game.position() {
            Some(position) => self.examined(&position.ruleset).map(|index| self.engines[index].ends)?,
            None => false,
        };
        // Where play surely ends, a search needs no table of moves.
        let attempt = match ends && limit.is_none() && !game.is_misere() {
            true => self.search_whole(game, usize::MAX, Measure::Remoteness).map(Some),
            false => Err(Halt::Spent),
        };
        let limit = limit.unwrap_or(DEFAULT_LIMIT);
        match attempt {
            Err(Halt::Spent | Halt::Declared(_)) => self.decide(game, true, limit).and_then(|found| {
                let (verdict, moves) = found.ok_or_else(|| limit_reached(limit))?;
                Ok((verdict != Verdict::Draw).then_some(moves))
            }),
            attempt => attempt,
        }
        .map_err(|halt| self.explain_halt(halt))
    }

    /// A rule that asks a question while the arena is out gets a fresh one.
    fn with_arena<T>(&mut self, is_misere: bool, work: impl FnOnce(&mut Arena, &mut Play) -> Attempt<T>) -> Attempt<T> {
        let mut arena = std::mem::take(&mut self.space.arenas[usize::from(is_misere)]);
        let result = self.open(|solver| work(&mut arena, &mut Play { solver, is_misere }));
        self.space.arenas[usize::from(is_misere)] = arena;
        result
    }

    pub(super) fn decide(&mut self, game: &Game, exact: bool, limit: usize) -> Attempt<Option<(Verdict, u32)>> {
        self.with_arena(game.is_misere(), |arena, play| {
            let root = play.solver.whole_node(game)?;
            arena.decide(play, root, exact, limit)
        })
    }

    /// Whether a move from a won game to a lost one brings the end nearer, or at least can never be undone. An error
    /// if `limit` positions do not tell.
    pub(super) fn makes_progress(&mut self, game: &Game, option: &Game, limit: usize) -> Result<bool> {
        if let Some(position) = game.position()
            && self.examined(&position.ruleset).map(|index| self.engines[index].ends)?
        {
            return Ok(true);
        }
        let attempt = self.with_arena(game.is_misere(), |arena, play| {
            let (from, to) = (play.solver.whole_node(game)?, play.solver.whole_node(option)?);
            let mut remoteness =
                |node| arena.decide(play, node, true, limit)?.ok_or_else(|| Halt::from(limit_reached(limit)));
            if remoteness(to)?.1 < remoteness(from)?.1 {
                return Ok(true);
            }
            Ok(!arena.can_return(play, to, from, limit)?.ok_or_else(|| limit_reached(limit))?)
        });
        attempt.map_err(|halt| self.explain_halt(halt))
    }

    pub(super) fn verdicts(&mut self, game: &Game) -> Attempt<[Verdict; 2]> {
        self.open(|solver| {
            let root = solver.whole_node(game)?;
            search::solve(&mut Play { solver, is_misere: game.is_misere() }, root)
        })
    }
}

/// Play under one convention.
struct Play<'a> {
    solver: &'a mut Solver,
    is_misere: bool,
}

impl Play<'_> {
    fn without_a_move(&self) -> Verdict {
        if self.is_misere { Verdict::Win } else { Verdict::Loss }
    }
}

impl arena::Rules for Play<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Verdict>> {
        self.solver.refuse_partizan(node)?;
        if let Some(verdict) = self.solver.declared(node, self.is_misere)? {
            return Ok(Some(verdict));
        }
        self.solver.push_whole_options(node, Player::Left, options)?;
        Ok(options.is_empty().then(|| self.without_a_move()))
    }
}

/// The verdicts of a partizan game for Left and for Right.
impl Search for Play<'_> {
    type Value = [Verdict; 2];

    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn memo(&mut self) -> &mut Memo<[Verdict; 2]> {
        &mut self.solver.space.verdicts[usize::from(self.is_misere)]
    }

    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<[Verdict; 2]>> {
        if let Some(verdict) = self.solver.declared(node, self.is_misere)? {
            return Ok(Some([verdict; 2]));
        }
        self.solver.push_whole_options(node, Player::Left, options)?;
        options.push(BAR);
        self.solver.push_whole_options(node, Player::Right, options).map(|()| None)
    }

    fn combine(&mut self, options: &[Node]) -> Attempt<[Verdict; 2]> {
        let mut verdicts = [self.without_a_move(); 2];
        for (player, side) in Player::BOTH.into_iter().zip(options.split(|&node| node == BAR)) {
            let worst = side.iter().map(|&option| self.memo().value(option)[player.other() as usize]).min();
            if let Some(worst) = worst {
                verdicts[player as usize] = [Verdict::Win, Verdict::Draw, Verdict::Loss][worst as usize];
            }
        }
        Ok(verdicts)
    }
}

#[derive(Clone, Copy)]
enum Measure {
    /// The mex of the options, but 1 where there is none.
    MisereGrundy,
    /// Steinhaus's: even for a loss, odd for a win.
    Remoteness,
}

struct WholeSearch<'a> {
    solver: &'a mut Solver,
    measure: Measure,
    most: usize,
}

impl Search for WholeSearch<'_> {
    type Value = u32;

    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn memo(&mut self) -> &mut Memo<u32> {
        &mut self.solver.space.measures[self.measure as usize]
    }

    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<u32>> {
        self.solver.refuse_partizan(node)?;
        for part in self.solver.space.parts(node) {
            if self.solver.ending_of(part)?.is_some() {
                return Err(Halt::Declared(part));
            }
        }
        self.solver.push_whole_options(node, Player::Left, options)?;
        if self.solver.space.len() > self.most { Err(Halt::Spent) } else { Ok(None) }
    }

    fn combine(&mut self, options: &[Node]) -> Attempt<u32> {
        let memo = &self.solver.space.measures[self.measure as usize];
        let after = || options.iter().map(|&option| memo.value(option));
        Ok(match self.measure {
            Measure::MisereGrundy if options.is_empty() => 1,
            Measure::MisereGrundy => nimber::mex(after().map(|value| value as usize), options.len()) as u32,
            Measure::Remoteness => {
                after().filter(|moves| moves % 2 == 0).min().or_else(|| after().max()).map_or(0, |moves| moves + 1)
            }
        })
    }
}
