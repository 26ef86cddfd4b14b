//! A ruleset's compiled moves as trees for the search for the winner: one for the first thread, and copies for the others.

use crate::algorithms::alpha_beta::{Endings, Helper, KeyTree, Listing, MoveOrder, Score, Tree};
use crate::algorithms::search::{Attempt, KeyMoves, Options, Refusal};
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::jit::{Listed, Unaided};
use crate::lower::PackedMoves;
use crate::solver::keys::Keys;
use crate::solver::positions::KeyGraph;

/// The moves as the first thread has them, with the interpreter behind the code.
pub struct MainMoves<'a> {
    pub graph: KeyGraph<'a>,
    pub endings: &'a mut Keys,
    pub form: &'a KeyTree,
    /// The code for the endings lists no option.
    pub none: Options,
}

impl KeyMoves for MainMoves<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    #[inline]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        self.graph.push_options(key, player, options)
    }
}

impl Endings for MainMoves<'_> {
    #[inline]
    fn ending(&mut self, key: &[u64], mover: Player) -> Attempt<Option<Ending>> {
        if self.endings.is_widened {
            return Ok(None);
        }
        let mover = if self.form.has_sided_endings { mover } else { Player::Left };
        let listed = self.graph.with_keys(self.endings).push_natively(key, mover, &mut self.none)?;
        Ok(if let Some(Listed::Ending(ending)) = listed { Some(ending) } else { None })
    }
}

impl Tree for MainMoves<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing) -> Attempt<Score> {
        self.form.expand(self, key, target, listing)
    }

    fn order(&self) -> MoveOrder {
        self.form.order()
    }
}

/// Code with no interpreter behind it. Its thread stops where it would need one.
pub struct Code {
    /// These are by player, as far as that matters.
    pub moves: Vec<PackedMoves>,
    pub endings: Vec<PackedMoves>,
}

pub struct CodeCopy {
    pub code: Code,
    pub form: KeyTree,
}

impl Helper for CodeCopy {
    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score> {
        self.form.expand(&mut (&mut self.code, budget), key, target, listing)
    }

    fn order(&self) -> MoveOrder {
        self.form.order()
    }
}

impl KeyMoves for (&mut Code, &Budget) {
    fn budget(&self) -> &Budget {
        self.1
    }

    #[inline]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (code, budget) = (&mut self.0.moves[player as usize], self.1);
        loop {
            match code.run(key, &mut options.words[options.length..], &mut Unaided(budget), &mut None)? {
                Some(Listed::Options(words)) => {
                    options.length += words;
                    return Ok(None);
                }
                Some(Listed::Ending(ending)) => return Ok(Some(ending)),
                Some(Listed::Full) => options.grow(budget)?,
                _ => return Err(Refusal::NotCompiled.into()),
            }
        }
    }
}

impl Endings for (&mut Code, &Budget) {
    #[inline]
    fn ending(&mut self, key: &[u64], mover: Player) -> Attempt<Option<Ending>> {
        let mover = if self.0.endings.len() > 1 { mover } else { Player::Left };
        let Some(code) = self.0.endings.get_mut(mover as usize) else { return Ok(None) };
        let listed = code.run(key, &mut [], &mut Unaided(self.1), &mut None)?;
        Ok(if let Some(Listed::Ending(ending)) = listed { Some(ending) } else { None })
    }
}
