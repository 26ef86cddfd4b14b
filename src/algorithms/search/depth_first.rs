//! Values every position below a key, depth first, on a stack of its own.
//!
//! It looks all of a position's options up before it follows any, so that the loads overlap.

use super::graph::{Attempt, Halt};
use super::moves::{FLAGS, KeyMoves, MAX_DEPTH, Options};
use super::refusal::Refusal;
use super::stores::Memo;
use super::valuations::Valuation;
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::shape::packing::{FINISHED, MORE_PARTS};

/// In the memo, 0 stands for an unseen position and this for one on the path. The values follow.
const OPEN: u32 = 1;
const FIRST_VALUE: u32 = 2;
/// Taking `FIRST_VALUE` off a code that is no value leaves at least this.
const UNKNOWN: u32 = 0u32.wrapping_sub(FIRST_VALUE);

/// What is known of a position without its options.
pub enum Given<const W: usize> {
    Nothing,
    Value(u32),
    /// It is the negative of this one.
    Negative([u64; W]),
}

impl<const W: usize> Given<W> {
    /// A value that the memo cannot hold counts for nothing.
    pub fn value(value: u64) -> Given<W> {
        if value < u64::from(UNKNOWN) { Given::Value(value as u32) } else { Given::Nothing }
    }
}

/// A graph with the memo of its values. The memo is borrowed anew for each use, as a rule may start another search on it.
pub trait Valued<const W: usize>: KeyMoves {
    type Memo: Memo<W>;
    /// Whether keys mostly fall along play. Then the path stays shorter if the least option comes first.
    const KEYS_FALL: bool = false;

    fn memo(&mut self) -> (&mut Self::Memo, &Budget);

    fn given(&mut self, _: &[u64; W]) -> Attempt<Given<W>> {
        Ok(Given::Nothing)
    }

    /// Why the search ends, when the last of a path has a move to a position that is open.
    fn at_a_cycle(&mut self, _path: &mut dyn Iterator<Item = [u64; W]>, _open: [u64; W]) -> Halt {
        Refusal::Cycle.into()
    }

    /// Hears of the path on which the search has halted.
    fn halted(&mut self, _path: &mut dyn Iterator<Item = [u64; W]>, _: &Halt) {}
}

struct Visit<const W: usize> {
    key: [u64; W],
    /// Left's options start here on the stack, and Right's here.
    starts: [usize; 2],
    /// The options before this one have their values.
    next: usize,
    has_sums: bool,
    /// Whether its one option is the position whose negative it is.
    is_negative: bool,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    /// A search halts once it has met so many new ones.
    pub positions: usize,
    /// If so, it leaves a very long path to retrograde analysis.
    pub may_not_end: bool,
}

impl Allowance {
    pub const ANY: Allowance = Allowance { positions: usize::MAX, may_not_end: false };
}

pub fn evaluate<const W: usize, G: Valued<W>, V: Valuation<G>>(
    graph: &mut G,
    valuation: V,
    root: [u64; W],
    allowed: Allowance,
) -> Attempt<u32> {
    match graph.memo().0.get(&root) {
        0 => {}
        OPEN => return Err(graph.at_a_cycle(&mut std::iter::empty(), root)),
        code => return Ok(code - FIRST_VALUE),
    }
    let mut path = vec![];
    descend(graph, valuation, root, allowed, &mut path).inspect_err(|halt| {
        graph.halted(&mut path.iter().map(|visit| visit.key), halt);
        // Only finished work stays in the memo.
        path.iter().for_each(|visit| graph.memo().0.set(&visit.key, 0));
    })
}

fn descend<const W: usize, G: Valued<W>, V: Valuation<G>>(
    graph: &mut G,
    mut valuation: V,
    root: [u64; W],
    mut allowed: Allowance,
    path: &mut Vec<Visit<W>>,
) -> Attempt<u32> {
    let (mut options, mut values, mut wanted) = (Options::default(), Vec::<u32>::new(), root);
    let finished = valuation.combine(graph, &[], &[])?;
    loop {
        if allowed.may_not_end && path.len() == MAX_DEPTH {
            return Err(Refusal::TooDeep.into());
        }
        allowed.positions = allowed.positions.checked_sub(1).ok_or(Halt::Spent)?;
        let ((memo, budget), start) = (graph.memo(), options.length / W);
        memo.make_room(&wanted, budget)?;
        memo.set(&wanted, OPEN);
        let visit =
            path.push_mut(Visit { key: wanted, starts: [start; 2], next: start, has_sums: false, is_negative: false });
        match graph.given(&wanted)? {
            Given::Value(value) => {
                graph.memo().0.set(&wanted, value + FIRST_VALUE);
                path.pop();
            }
            Given::Negative(positive) => {
                options.push(&positive, graph.budget())?;
                visit.is_negative = true;
                values.truncate(start);
                values.push(UNKNOWN);
            }
            Given::Nothing => list(graph, &valuation, visit, &mut options, &mut values)?,
        }
        loop {
            let Some(visit) = path.last_mut() else { return Ok(graph.memo().0.get(&root) - FIRST_VALUE) };
            let (keys, memo) = (options.keys::<W>(), graph.memo().0);
            values.truncate(keys.len());
            let is_missing = |(key, value): (&[u64; W], &mut u32)| {
                if *value >= UNKNOWN {
                    wanted = *key;
                    wanted[0] &= !FLAGS;
                    *value =
                        if key[0] & FINISHED != 0 { finished } else { memo.get(&wanted).wrapping_sub(FIRST_VALUE) };
                }
                *value >= UNKNOWN
            };
            if let Some(place) = keys[visit.next..].iter().zip(&mut values[visit.next..]).position(is_missing) {
                visit.next += place;
                if memo.get(&wanted) == OPEN {
                    return Err(graph.at_a_cycle(&mut path.iter().map(|visit| visit.key), wanted));
                }
                break;
            }
            let [start, middle] = visit.starts;
            let value = if visit.is_negative {
                valuation.negate(graph, values[start])?
            } else {
                let (left, right) = values[start..].split_at_mut(middle - start);
                let mut lengths = [left.len(), right.len()];
                if visit.has_sums {
                    lengths = [
                        add_up(graph, &mut valuation, &keys[start..], left)?,
                        add_up(graph, &mut valuation, &keys[middle..], right)?,
                    ];
                }
                valuation.combine(graph, &left[..lengths[0]], &right[..lengths[1]])?
            };
            graph.memo().0.set(&visit.key, value + FIRST_VALUE);
            graph.budget().count(1);
            options.length = start * W;
            path.pop();
        }
    }
}

/// Puts a position's options on the stack, and beside them the values that the memo has.
#[inline(always)]
fn list<const W: usize, G: Valued<W>, V: Valuation<G>>(
    graph: &mut G,
    valuation: &V,
    visit: &mut Visit<W>,
    options: &mut Options,
    values: &mut Vec<u32>,
) -> Attempt<()> {
    let start = visit.next;
    for player in Player::BOTH.into_iter().take(1 + usize::from(V::IS_PARTIZAN)) {
        match graph.push_options(&visit.key, player, options)? {
            // Where sums add up, a declared loss is just a position without moves.
            Some(ending) if ending != Ending::Lose || !valuation.adds() => return Err(Refusal::DeclaredEnding.into()),
            _ if player == Player::Left => visit.starts[1] = options.length / W,
            _ => {}
        }
    }
    let (keys, (memo, budget)) = (&mut options.keys::<W>()[start..], graph.memo());
    visit.has_sums = keys.iter().fold(0, |flags, key| flags | key[0]) & FLAGS != 0;
    memo.fetch(keys);
    budget.spend(4 + keys.len())?;
    values.truncate(start);
    if visit.has_sums {
        values.resize(start + keys.len(), UNKNOWN);
    } else {
        memo.get_all(keys, FIRST_VALUE, values);
    }
    if values[start..].iter().fold(true, |all, &value| all & (value < UNKNOWN)) {
        visit.next = values.len();
    } else if G::KEYS_FALL && !visit.has_sums && !V::IS_PARTIZAN && keys.first() > keys.last() {
        keys.reverse();
        values[start..].reverse();
    }
    Ok(())
}

/// Replaces the values of the parts by those of the options, and gives their number.
fn add_up<const W: usize, M, V: Valuation<M>>(
    moves: &mut M,
    valuation: &mut V,
    keys: &[[u64; W]],
    values: &mut [u32],
) -> Attempt<usize> {
    let (mut count, mut before) = (0, None);
    for index in 0..values.len() {
        let sum = match before.take() {
            Some(_) if !valuation.adds() => return Err(Refusal::Splits.into()),
            Some(before) => valuation.add(moves, before, values[index])?,
            None => values[index],
        };
        if keys[index][0] & MORE_PARTS != 0 {
            before = Some(sum);
        } else {
            (values[count], count) = (sum, count + 1);
        }
    }
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::super::graph::END;
    use super::super::stores::NodeMemo;
    use super::super::valuations::{Mex, Remoteness};
    use super::*;
    use crate::algorithms::memo::KeyMemo;
    use crate::base::Limits;
    use crate::theory::Convention;

    /// A game on one heap, by the options of each heap as sums of heaps.
    struct Heaps<M>(fn(u32) -> Vec<Vec<u32>>, M, Budget);

    fn heaps<M>(options: fn(u32) -> Vec<Vec<u32>>, memo: M) -> Heaps<M> {
        Heaps(options, memo, Budget::new(Limits::default()))
    }

    impl<M> KeyMoves for Heaps<M> {
        fn budget(&self) -> &Budget {
            &self.2
        }

        fn push_options(&mut self, key: &[u64], _: Player, options: &mut Options) -> Attempt<Option<Ending>> {
            let nodes = self.0(key[0] as u32).into_iter().flat_map(|parts| parts.into_iter().chain([END]));
            options.push_nodes(&Vec::from_iter(nodes), &self.2).map(|()| None)
        }
    }

    impl<M: Memo<1>> Valued<1> for Heaps<M> {
        type Memo = M;

        fn memo(&mut self) -> (&mut M, &Budget) {
            (&mut self.1, &self.2)
        }
    }

    fn kayles(pins: u32) -> Vec<Vec<u32>> {
        let rests = (1..=pins.min(2)).map(|taken| pins - taken);
        rests.flat_map(|rest| (0..=rest).map(move |left| vec![left, rest - left])).collect()
    }

    fn grundy<M: Memo<1>>(game: &mut Heaps<M>, heap: u64, allowed: Allowance) -> Attempt<u32> {
        evaluate(game, Mex(Convention::Normal, vec![]), [heap], allowed)
    }

    /// The values are Guy and Smith's.
    #[test]
    fn either_memo_gives_the_values_of_kayles() {
        let (mut nodes, mut keys) = (heaps(kayles, NodeMemo::default()), heaps(kayles, KeyMemo::new(1, 40)));
        for (heap, value) in [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6].into_iter().enumerate().rev() {
            assert_eq!(grundy(&mut nodes, heap as u64, Allowance::ANY).ok(), Some(value));
            assert_eq!(grundy(&mut keys, heap as u64, Allowance::ANY).ok(), Some(value));
        }
        let split = evaluate(&mut heaps(kayles, NodeMemo::default()), Remoteness, [3], Allowance::ANY);
        assert!(matches!(split, Err(Halt::Declined(Refusal::Splits))));
    }

    #[test]
    fn a_halt_leaves_no_position_open() {
        let mut game = heaps(kayles, NodeMemo::default());
        assert!(matches!(grundy(&mut game, 11, Allowance { positions: 5, ..Allowance::ANY }), Err(Halt::Spent)));
        assert_eq!(grundy(&mut game, 11, Allowance::ANY).ok(), Some(6));
    }

    #[test]
    fn a_cycle_is_met() {
        let mut ring = heaps(|heap| vec![vec![(heap + 1) % 5]], NodeMemo::default());
        assert!(matches!(grundy(&mut ring, 0, Allowance::ANY), Err(Halt::Declined(Refusal::Cycle))));
    }
}
