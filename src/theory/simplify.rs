//! From options to the canonical form: the simplicity rule, dominated options and reversible options.

use std::cmp::Ordering;
use std::ops::Bound;

use num_traits::{ToPrimitive, Zero};

use super::dyadic::Dyadic;
use super::forms::{Options, Verdicts};
use super::nus::Nus;
use super::order::at_most_by_stops;
use super::{Form, Forms, Player};
use crate::base::{Budget, Result, stack::deep};

/// A larger table of verdicts costs more to clear than to make anew.
const MAX_SPARE_VERDICTS: usize = 512;

/// A game that is not a number, and whose options are canonical although it may not be.
struct Draft<'a> {
    options: &'a [Options; 2],
    stops: [Dyadic; 2],
    verdicts: Verdicts,
}

impl Draft<'_> {
    /// Whether `player` likes the draft at least as much as a game with these stops, if they decide it.
    fn by_stops(&self, player: Player, stops: &[Dyadic; 2]) -> Option<bool> {
        if player == Player::Left { at_most_by_stops(stops, &self.stops) } else { at_most_by_stops(&self.stops, stops) }
    }
}

impl Forms {
    /// The canonical form of {`left` | `right`}.
    pub fn build(&mut self, left: &[Form], right: &[Form], budget: &Budget) -> Result<Form> {
        budget.tick()?;
        if left.iter().chain(right).all(|&option| self.dyadic(option).is_some())
            && let (low, high) = (self.best_stop(left, Player::Left), self.best_stop(right, Player::Right))
            && low.zip(high).is_none_or(|(low, high)| low < high)
        {
            // The simplicity theorem, for which only the best option of each player counts.
            let [low, high] = [low, high].map(|stop| stop.map_or(Bound::Unbounded, Bound::Excluded));
            return Ok(self.intern_number(Dyadic::simplest(low, high)));
        }
        let mut options = [Options::new(), Options::new()];
        for (player, given) in [(Player::Left, left), (Player::Right, right)] {
            for &option in given {
                self.admit(&mut options[player as usize], option, player, budget)?;
            }
        }
        let stops = Player::BOTH.map(|player| self.best_stop(&options[player as usize], player).cloned());
        let stops = match stops {
            [Some(left), Some(right)] if left > right => [left, right],
            [left, right] => {
                let low = self.bound(&options[0], left.as_ref(), Player::Left, budget)?;
                let high = self.bound(&options[1], right.as_ref(), Player::Right, budget)?;
                match (low, high) {
                    (Bound::Excluded(x), _) | (_, Bound::Excluded(x)) if left == right => [x.clone(), x.clone()],
                    // The simplicity theorem.
                    _ => return Ok(self.intern_nus(Dyadic::simplest(low, high).into())),
                }
            }
        };
        let mut draft = Draft { options: &options, stops, verdicts: std::mem::take(&mut self.verdicts) };
        let left = self.bypass_reversible(&mut draft, Player::Left, budget)?;
        let right = self.bypass_reversible(&mut draft, Player::Right, budget)?;
        if draft.verdicts.capacity() <= MAX_SPARE_VERDICTS {
            draft.verdicts.clear();
            self.verdicts = draft.verdicts;
        }
        Ok(self.with_canonical_options([left, right]))
    }

    /// The game must be no number, and none of its options dominated or reversible.
    pub(super) fn with_canonical_options(&mut self, mut options: [Options; 2]) -> Form {
        match self.recognise(&options) {
            Some(nus) => self.intern_nus(nus),
            None => self.intern(&mut options),
        }
    }

    /// Adds `option` to options of which none dominates another, and keeps them so.
    fn admit(&mut self, kept: &mut Options, option: Form, player: Player, budget: &Budget) -> Result<()> {
        budget.spend(kept.len())?;
        let mut index = 0;
        while let Some(&rival) = kept.get(index) {
            let order = match player {
                Player::Left => self.compare_options(option, rival, budget)?,
                Player::Right => self.compare_options(rival, option, budget)?,
            };
            match order {
                Some(Ordering::Greater) => drop(kept.swap_remove(index)),
                Some(_) => return Ok(()),
                None => index += 1,
            }
        }
        kept.push(option);
        Ok(())
    }

    /// [`Forms::compare`], without filling its cache with all pairs of nimbers.
    #[inline]
    fn compare_options(&mut self, g: Form, h: Form, budget: &Budget) -> Result<Option<Ordering>> {
        match (self.compact(g), self.compact(h)) {
            (Some(x), Some(y)) if x.number == y.number && x.ups == y.ups => Ok((g == h).then_some(Ordering::Equal)),
            _ => self.compare(g, h, budget),
        }
    }

    /// Where the numbers end that `player` does not match with one of `options`, whose best stop is `stop`.
    fn bound<'a>(
        &mut self,
        options: &[Form],
        stop: Option<&'a Dyadic>,
        player: Player,
        budget: &Budget,
    ) -> Result<Bound<&'a Dyadic>> {
        let Some(stop) = stop else { return Ok(Bound::Unbounded) };
        if options.iter().any(|&option| self.dyadic(option) == Some(stop)) {
            return Ok(Bound::Excluded(stop));
        }
        let number = self.intern_nus(stop.clone().into());
        for &option in options {
            if self.prefers(player, option, number, budget)? {
                return Ok(Bound::Excluded(stop));
            }
        }
        Ok(Bound::Included(stop))
    }

    /// The canonical options of `player`. The options of numbers are left out throughout: as the draft is no number,
    /// whatever they would reverse or add is dominated.
    fn bypass_reversible(&mut self, draft: &mut Draft, player: Player, budget: &Budget) -> Result<Options> {
        let mut pending = Options::from_slice(&draft.options[player as usize]);
        let mut kept = Options::new();
        let mut bypassed = false;
        while let Some(option) = pending.pop() {
            if let Some(reply) = self.reversing_reply(draft, option, player, budget)? {
                bypassed = true;
                for index in self.moves(reply, player, budget)? {
                    self.admit(&mut pending, self.pool[index], player, budget)?;
                }
            } else if bypassed {
                self.admit(&mut kept, option, player, budget)?;
            } else {
                kept.push(option);
            }
        }
        Ok(kept)
    }

    /// For Left's `option` Gᴸ, some Gᴸᴿ ≤ G.
    fn reversing_reply(
        &mut self,
        draft: &mut Draft,
        option: Form,
        player: Player,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        // The options of a compact form share its stops, and may be very many.
        if self.compact(option).is_some() && draft.by_stops(player, &self.node(option).stops) == Some(false) {
            return Ok(None);
        }
        for index in self.moves(option, player.other(), budget)? {
            let reply = self.pool[index];
            if self.prefers_draft(player, draft, reply, budget)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether `player` likes the draft G at least as much as `h`. For Left: no Gᴿ ≤ H, and no Hᴸ ≥ G.
    fn prefers_draft(&mut self, player: Player, draft: &mut Draft, h: Form, budget: &Budget) -> Result<bool> {
        budget.tick()?;
        let by_stops = draft.by_stops(player, &self.node(h).stops);
        if let Some(verdict) = by_stops.or_else(|| draft.verdicts.get(&(player, h)).copied()) {
            return Ok(verdict);
        }
        let opponent = player.other();
        for &option in &draft.options[opponent as usize] {
            if self.prefers(opponent, option, h, budget)? {
                return Ok(false);
            }
        }
        let verdict = deep(|| self.reversing_reply(draft, h, opponent, budget))?.is_none();
        draft.verdicts.insert((player, h), verdict);
        Ok(verdict)
    }

    /// The compact form with these canonical options, if there is one that is not a number.
    fn recognise(&self, [left, right]: &[Options; 2]) -> Option<Nus> {
        let x = &self.compact(*left.first()?)?.number;
        // Whether the options, which are distinct, are x, x*, x*2, … without a gap.
        let is_ladder = |options: &[Form]| {
            options.iter().all(|&option| {
                self.compact(option).is_some_and(|nus| {
                    nus.number == *x && nus.ups.is_zero() && nus.nimber.to_usize().is_some_and(|n| n < options.len())
                })
            })
        };
        if left.len() == right.len() && is_ladder(left) && is_ladder(right) {
            return Some(Nus::starred(x.clone(), left.len() as u64));
        }
        [(Player::Left, left, right), (Player::Right, right, left)].into_iter().find_map(|(leader, own, other)| {
            let &[reply] = &other[..] else { return None };
            let reply = self.compact(reply).filter(|nus| nus.number == *x && nus.leader() != Some(leader.other()))?;
            let rungs = if reply.as_number().is_some() { 2 } else { 1 };
            (own.len() == rungs && is_ladder(own)).then(|| reply.step_towards(leader))
        })
    }
}
