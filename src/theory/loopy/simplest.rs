//! The simplest form of a stopper: no dominated or reversible option anywhere, and no two positions equal.

use super::order::Draft;
use crate::base::{Budget, Map, Result};
use crate::theory::graphs::{Target, components, ranks, relabelled};
use crate::theory::stoppers::{Node, Options};
use crate::theory::{Forms, Player};

pub fn mapped(options: &Options, mut change: impl FnMut(Node) -> Node) -> Options {
    options.each_ref().map(|side| side.iter().map(|&option| change(option)).collect())
}

impl Forms {
    /// Gives each strongly connected part of a draft to `settle`, as a draft whose other options are settled already.
    pub(super) fn by_components(
        &mut self,
        draft: &[Options],
        budget: &Budget,
        settle: fn(&mut Forms, Vec<Options>, &Budget) -> Result<Vec<Node>>,
    ) -> Result<Vec<Node>> {
        let inner = |option: &Node| if let Node::Draft(number) = option { Some(*number as usize) } else { None };
        let edges = draft
            .iter()
            .enumerate()
            .flat_map(|(from, own)| own.iter().flatten().filter_map(inner).map(move |to| (from, to)));
        let mut settled = vec![Node::Draft(0); draft.len()];
        for component in components(draft.len(), edges) {
            budget.spend(8 * component.len())?;
            component.iter().zip(0..).for_each(|(&node, place)| settled[node] = Node::Draft(place));
            let own = component
                .iter()
                .map(|&node| mapped(&draft[node], |option| inner(&option).map_or(option, |its| settled[its])));
            let values = settle(self, own.collect(), budget)?;
            component.iter().zip(values).for_each(|(&node, value)| settled[node] = value);
        }
        Ok(settled)
    }

    /// The canonical form, if it is one position with only short options.
    pub(super) fn as_short_game(&mut self, draft: &[Options], budget: &Budget) -> Result<Option<Node>> {
        let short = |side: &Vec<Node>| {
            side.iter().map(|option| if let Node::Short(form) = option { Some(*form) } else { None }).collect()
        };
        let [only] = draft else { return Ok(None) };
        let [Some(left), Some(right)]: [Option<Vec<_>>; 2] = only.each_ref().map(short) else { return Ok(None) };
        Ok(Some(Node::Short(self.build(&left, &right, budget)?)))
    }

    /// Every position of the draft is a stopper. No step changes a value, so the first form serves for all comparisons.
    pub(super) fn simplest(&mut self, mut options: Vec<Options>, budget: &Budget) -> Result<Vec<Node>> {
        let (mut first, mut has_changed) = (Draft::new(options.clone()), true);
        while std::mem::take(&mut has_changed) {
            for (node, player) in (0..options.len()).flat_map(|node| Player::BOTH.map(|player| (node, player))) {
                loop {
                    let best = self.undominated(&mut first, &options[node][player as usize], player, budget)?;
                    options[node][player as usize] = best;
                    let Some((place, reply)) = self.reversible(&mut first, &options, node, player, budget)? else {
                        break;
                    };
                    let further = self.options_in(&options, reply, player, budget)?;
                    options[node][player as usize].splice(place..=place, further);
                    has_changed = true;
                }
            }
        }
        self.by_components(&options, budget, Forms::kept_once)
    }

    fn likes(&mut self, draft: &mut Draft, player: Player, g: Node, h: Node, budget: &Budget) -> Result<bool> {
        self.survives(draft, if player == Player::Left { (g, h, Player::Right) } else { (h, g, Player::Right) }, budget)
    }

    fn undominated(
        &mut self,
        draft: &mut Draft,
        options: &[Node],
        player: Player,
        budget: &Budget,
    ) -> Result<Vec<Node>> {
        let mut best = vec![];
        'options: for &option in options {
            for place in (0..best.len()).rev() {
                if self.likes(draft, player, best[place], option, budget)? {
                    continue 'options;
                } else if self.likes(draft, player, option, best[place], budget)? {
                    best.remove(place);
                }
            }
            best.push(option);
        }
        Ok(best)
    }

    /// The place of a reversible option, and the reply that reverses it.
    fn reversible(
        &mut self,
        first: &mut Draft,
        options: &[Options],
        node: usize,
        player: Player,
        budget: &Budget,
    ) -> Result<Option<(usize, Node)>> {
        for (place, &option) in options[node][player as usize].iter().enumerate() {
            for reply in self.options_in(options, option, player.other(), budget)? {
                if self.likes(first, player, Node::Draft(node as u32), reply, budget)? {
                    return Ok(Some((place, reply)));
                }
            }
        }
        Ok(None)
    }

    /// The draft with the loopy positions below it that `is_wanted` picks, and those as they were.
    pub(super) fn with_positions_below(
        &self,
        mut draft: Vec<Options>,
        is_wanted: impl Fn(Node) -> bool,
    ) -> (Vec<Options>, Vec<Node>) {
        let (own, mut below, mut numbers, mut done) = (draft.len(), vec![], Map::default(), 0);
        while let Some(options) = draft.get(done) {
            let known = below.len();
            draft[done] = mapped(options, |option| match option {
                Node::Stopper(_) | Node::Other(_) if is_wanted(option) => *numbers
                    .entry(option)
                    .or_insert_with(|| (Node::Draft((own + below.len()) as u32), below.push(option)).0),
                _ => option,
            });
            let number =
                |node: &Node| if let Node::Stopper(number) | Node::Other(number) = node { Some(*number) } else { None };
            draft.extend(
                below[known..].iter().filter_map(number).map(|number| self.stoppers.options[number as usize].clone()),
            );
            done += 1;
        }
        (draft, below)
    }

    /// Fuses equal positions of a strongly connected draft without dominated or reversible options, and stores them.
    fn kept_once(&mut self, mut draft: Vec<Options>, budget: &Budget) -> Result<Vec<Node>> {
        if let Some(short) = self.as_short_game(&draft, budget)? {
            return Ok(vec![short]);
        }
        if !draft[0].iter().flatten().any(|option| matches!(option, Node::Draft(_))) {
            return Ok(vec![self.stored(draft.remove(0))]);
        }
        // Without such options, equal positions are those that unfold to the same tree.
        let (whole, below) = self.with_positions_below(draft.clone(), |_| true);
        budget.spend(whole.len().pow(2))?;
        let all = ranks(&targets(&whole));
        let stored = |rank: &usize| Some(below[all[draft.len()..].iter().position(|other| other == rank)?]);
        if let Some(nodes) = all[..draft.len()].iter().map(stored).collect() {
            return Ok(nodes);
        }
        let graph = targets(&draft);
        let (ranks, mut cycle) = (ranks(&graph), vec![]);
        for (rank, options) in ranks.iter().zip(&graph) {
            cycle.resize(cycle.len().max(rank + 1), Options::default());
            let node = |target| match target {
                Target::Leaf(node) => node,
                Target::Inner(rank) => Node::Draft(rank as u32),
            };
            cycle[*rank] = relabelled(options, &ranks).map(|side| side.into_iter().map(node).collect());
        }
        let next = self.stoppers.options.len() as u32;
        let first = *self.stoppers.cycles.entry(cycle.clone()).or_insert(next);
        for options in cycle.iter().filter(|_| first == next) {
            self.stored(mapped(options, |option| {
                if let Node::Draft(rank) = option { Node::Stopper(first + rank) } else { option }
            }));
        }
        Ok(ranks.iter().map(|&rank| Node::Stopper(first + rank as u32)).collect())
    }

    fn stored(&mut self, mut options: Options) -> Node {
        options.iter_mut().for_each(|side| side.sort_unstable());
        let all = &mut self.stoppers.options;
        *self
            .stoppers
            .by_options
            .entry(options)
            .or_insert_with_key(|options| (Node::Stopper(all.len() as u32), all.push(options.clone())).0)
    }
}

fn targets(draft: &[Options]) -> Vec<[Vec<Target<Node>>; 2]> {
    let target = |&option: &Node| {
        if let Node::Draft(number) = option { Target::Inner(number as usize) } else { Target::Leaf(option) }
    };
    draft.iter().map(|options| options.each_ref().map(|side| side.iter().map(target).collect())).collect()
}
