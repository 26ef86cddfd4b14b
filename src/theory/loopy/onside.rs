//! Finds the stopper that a position equals when Left wins endless play.
//!
//! To give Left `on` after k alternating moves within a cycle can only help her, and it leaves a stopper. If the onside is
//! a stopper at all, that is equal to it for a large k. A comparison tells when k is large enough.

use super::order::Draft;
use super::simplest::mapped;
use crate::base::{Budget, Map, Result};
use crate::theory::graphs::components;
use crate::theory::stoppers::{Node, Options};
use crate::theory::{Forms, Player};

/// The runs of alternating moves that are tried. Past the first few, the copies of the positions must be few too.
const RUNS: [usize; 8] = [1, 2, 3, 4, 6, 10, 16, 32];
const FEW_RUNS: usize = 4;
const MOST_COPIES: usize = 2000;

/// Whether play among the draft's own positions can alternate for ever.
pub fn can_alternate(draft: &[Options]) -> bool {
    let moves = (0..2 * draft.len()).flat_map(|state| {
        let inner = move |option: &Node| {
            if let Node::Draft(to) = option { Some((state, 2 * *to as usize + 1 - state % 2)) } else { None }
        };
        draft[state / 2][state % 2].iter().filter_map(inner)
    });
    components(2 * draft.len(), moves).len() < 2 * draft.len()
}

impl Forms {
    pub(super) fn onsides(&mut self, draft: &[Options], budget: &Budget) -> Result<Vec<Node>> {
        self.by_components(draft, budget, |forms, draft, budget| match forms.as_short_game(&draft, budget)? {
            Some(short) => Ok(vec![short]),
            None if draft.iter().flatten().flatten().any(|option| matches!(option, Node::Other(_)))
                || can_alternate(&draft) =>
            {
                forms.by_cutting_runs(draft, budget)
            }
            None => forms.simplest(draft, budget),
        })
    }

    fn by_cutting_runs(&mut self, draft: Vec<Options>, budget: &Budget) -> Result<Vec<Node>> {
        let on = self.simplest(vec![[vec![Node::Draft(0)], vec![]]], budget)?[0];
        let short = self.short_onsides(&draft, budget)?;
        let mut values =
            Vec::from_iter(short.iter().zip(0..).map(|(its, own)| its.map_or(Node::Draft(own), Node::Short)));
        let (whole, _) = self.with_positions_below(draft.clone(), |node| matches!(node, Node::Other(_)));
        let (size, mut whole) = (whole.len(), Draft::new(whole));
        let found = |values: &[Node], option| {
            if let Node::Draft(its) = option { *values.get(its as usize).unwrap_or(&option) } else { option }
        };
        let mut open = Vec::from_iter((0..draft.len()).filter(|&own| short[own].is_none()));
        for run in RUNS.into_iter().take_while(|&run| run <= FEW_RUNS || 2 * run * size <= MOST_COPIES) {
            // A copy is a position, the last mover, and how many moves have alternated.
            let mut copies = Vec::from_iter(open.iter().map(|&node| (node, None, 0)));
            let (mut numbers, mut cut) = (Map::default(), vec![]);
            while let Some(&(node, last, length)) = copies.get(cut.len()) {
                budget.spend(16)?;
                cut.push(Player::BOTH.map(|player| {
                    let length = if last == Some(player.other()) { length + 1 } else { 1 };
                    let option = |&option: &Node| match found(&values, option) {
                        Node::Draft(_) if length > run => on,
                        Node::Draft(its) => {
                            let copy = (its as usize, Some(player), length);
                            *numbers
                                .entry(copy)
                                .or_insert_with(|| (Node::Draft(copies.len() as u32), copies.push(copy)).0)
                        }
                        settled => settled,
                    };
                    whole.options[node][player as usize].iter().map(option).collect()
                }));
            }
            for (node, bound) in std::mem::take(&mut open).into_iter().zip(self.onsides(&cut, budget)?) {
                match self.survives(&mut whole, (values[node], bound, Player::Right), budget)? {
                    true => values[node] = bound,
                    false => open.push(node),
                }
            }
            if open.is_empty() {
                break;
            }
        }
        open.iter()
            .zip(self.stoppers.options.len() as u32..)
            .for_each(|(&node, number)| values[node] = Node::Other(number));
        self.stoppers.options.extend(open.iter().map(|&node| mapped(&draft[node], |option| found(&values, option))));
        Ok(values)
    }
}
