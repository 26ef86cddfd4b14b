//! Compares positions by playing out their difference.

use crate::base::{Budget, Map, Result};
use crate::theory::stoppers::{Node, Options, Survivals};
use crate::theory::{Forms, Player};

/// The difference g − h, and the player to move in it.
type Difference = (Node, Node, Player);

/// Left is taken to survive in it until that is refuted.
struct Assumption {
    difference: Difference,
    is_refuted: bool,
    /// Where Left moves, those of her options that have not been tried.
    untried: Option<Vec<Difference>>,
    /// The assumptions that rest on this one.
    dependents: Vec<usize>,
}

/// The positions in hand, and what is known of their differences.
#[derive(Default)]
pub struct Draft {
    pub options: Vec<Options>,
    survivals: Survivals,
}

impl Draft {
    pub fn new(options: Vec<Options>) -> Draft {
        Draft { options, survivals: Survivals::default() }
    }
}

fn is_in_draft((g, h, _): Difference) -> bool {
    matches!((g, h), (Node::Draft(_), _) | (_, Node::Draft(_)))
}

impl Forms {
    pub(super) fn options_in(
        &mut self,
        draft: &[Options],
        node: Node,
        player: Player,
        budget: &Budget,
    ) -> Result<Vec<Node>> {
        budget.spend(8)?;
        Ok(match node {
            Node::Short(form) => self.unsorted_options(form, player, budget)?.into_iter().map(Node::Short).collect(),
            Node::Stopper(number) | Node::Other(number) => {
                self.stoppers.options[number as usize][player as usize].clone()
            }
            Node::Draft(number) => draft[number as usize][player as usize].clone(),
        })
    }

    /// First those by a move in g, and how many they are.
    fn moves_in(
        &mut self,
        draft: &[Options],
        (g, h, mover): Difference,
        budget: &Budget,
    ) -> Result<(Vec<Difference>, usize)> {
        let own = self.options_in(draft, g, mover, budget)?;
        let others = self.options_in(draft, h, mover.other(), budget)?.into_iter().map(|h| (g, h, mover.other()));
        Ok((own.iter().map(|&g| (g, h, mover.other())).chain(others).collect(), own.len()))
    }

    fn known_survival(&mut self, draft: &Draft, difference: Difference, budget: &Budget) -> Result<Option<bool>> {
        Ok(match difference {
            (Node::Short(g), Node::Short(h), Player::Right) => Some(self.at_most(h, g, budget)?),
            (Node::Short(g), Node::Short(h), Player::Left) => Some(!self.at_most(g, h, budget)?),
            (g, h, Player::Right) if g == h => Some(true),
            // Whoever can pass for ever need not play out a large number.
            (g, ..) if self.can_pass_alone(g, Player::Left) => Some(true),
            (_, h, _) if self.can_pass_alone(h, Player::Right) => Some(true),
            (g, Node::Short(_), _) if self.can_pass_alone(g, Player::Right) => Some(false),
            (Node::Short(_), h, _) if self.can_pass_alone(h, Player::Left) => Some(false),
            _ if is_in_draft(difference) => draft.survivals.get(&difference).copied(),
            _ => self.stoppers.survivals.get(&difference).copied(),
        })
    }

    /// Whether it is `on` for Left, or `off` for Right.
    pub(super) fn can_pass_alone(&self, node: Node, player: Player) -> bool {
        let Node::Stopper(number) = node else { return false };
        let options = &self.stoppers.options[number as usize];
        options[player as usize] == [node] && options[player.other() as usize].is_empty()
    }

    /// Whether Left can keep Right from moving last. If Right starts and h is a stopper, that means g ≥ h on the onside.
    ///
    /// This is a greatest fixed point, found locally (Liu and Smolka): Left tries her next move only when the last is refuted.
    pub(super) fn survives(&mut self, draft: &mut Draft, root: Difference, budget: &Budget) -> Result<bool> {
        if let Some(known) = self.known_survival(draft, root, budget)? {
            return Ok(known);
        }
        let assume = |difference| Assumption { difference, is_refuted: false, untried: None, dependents: vec![] };
        let (mut all, mut numbers, mut open) = (vec![assume(root)], Map::from_iter([(root, 0)]), vec![0]);
        while let Some(number) = open.pop() {
            let (difference, is_again) = (all[number].difference, all[number].untried.is_some());
            let is_left = difference.2 == Player::Left;
            if all[number].is_refuted {
                continue;
            }
            let mut options = match all[number].untried.take() {
                Some(untried) => untried,
                None => self.moves_in(&draft.options, difference, budget)?.0,
            };
            // Right's position is looked at again only when one of its options has been refuted.
            let mut verdict = (is_again && !is_left).then_some(false);
            let mut unknown = vec![];
            for option in options.drain(..) {
                let is_refuted = numbers.get(&option).is_some_and(|&its| all[its].is_refuted);
                match if is_refuted { Some(false) } else { self.known_survival(draft, option, budget)? } {
                    Some(survives) if survives == is_left => verdict = Some(survives),
                    Some(_) => {}
                    None => unknown.push(option),
                }
            }
            let verdict = verdict.or(unknown.is_empty().then_some(!is_left));
            let tried =
                if verdict.is_some() { vec![] } else { unknown.split_off(if is_left { unknown.len() - 1 } else { 0 }) };
            all[number].untried = Some(unknown);
            for option in tried {
                let its = *numbers.entry(option).or_insert_with(|| {
                    open.push(all.len());
                    all.push(assume(option));
                    all.len() - 1
                });
                all[its].dependents.push(number);
            }
            if verdict == Some(false) {
                all[number].is_refuted = true;
                open.append(&mut all[number].dependents);
            }
        }
        for Assumption { difference, is_refuted, .. } in &all {
            let known = if is_in_draft(*difference) { &mut draft.survivals } else { &mut self.stoppers.survivals };
            known.insert(*difference, !is_refuted);
        }
        Ok(!all[0].is_refuted)
    }

    /// Whether g ≥ h, where Left wins endless play in either. She must move last in g − h, or keep play from settling in h.
    pub(super) fn is_at_least(&mut self, g: Node, h: Node, budget: &Budget) -> Result<bool> {
        let root = (g, h, Player::Right);
        let (mut all, mut numbers, mut moves) = (vec![root], Map::from_iter([(root, 0)]), vec![]);
        while let Some(&difference) = all.get(moves.len()) {
            if !matches!(difference.1, Node::Other(_)) {
                moves.push(Err(self.survives(&mut Draft::default(), difference, budget)?));
                continue;
            }
            let (options, in_g) = self.moves_in(&[], difference, budget)?;
            let number = |option| *numbers.entry(option).or_insert_with(|| (all.len(), all.push(option)).0);
            moves.push(Ok((Vec::from_iter(options.into_iter().map(number)), in_g)));
        }
        // A Büchi game: where she can force another move in g, to a place from which she can again.
        let mut safe = vec![true; all.len()];
        loop {
            let (mut forced, mut has_grown) = (vec![false; all.len()], true);
            while std::mem::take(&mut has_grown) {
                budget.spend(all.len())?;
                for number in (0..all.len()).rev() {
                    let is_forced = moves[number].as_ref().map_or_else(
                        |&survives| survives,
                        |(options, in_g)| {
                            let mut suit = options
                                .iter()
                                .enumerate()
                                .map(|(place, &its)| forced[its] || (place < *in_g && safe[its]));
                            if all[number].2 == Player::Left {
                                suit.any(|suits| suits)
                            } else {
                                suit.all(|suits| suits)
                            }
                        },
                    );
                    has_grown |= is_forced != std::mem::replace(&mut forced[number], is_forced);
                }
            }
            if forced == safe {
                return Ok(safe[0]);
            }
            safe = forced;
        }
    }
}
