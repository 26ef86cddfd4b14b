//! Who wins a key: a depth-first search that stops at the first winning move.
//!
//! An answer rests on a finite proof that meets no cycle, so it holds whatever the skipped positions have.

use super::exchange::{Member, Turn};
use super::memo::{KeyMemo, hash};
use super::options::{CYCLE, FLAGS, KeyMoves, MAX_DEPTH, Options, SPLITS, TOO_DEEP};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::ir::{Ending, Player};
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::theory::Convention;

/// The memo has two bits for each kind of turn; 0 is unseen.
const OPEN: u32 = 1;
const WON: u32 = 2;
const LOST: u32 = 3;
const HISTORY_BITS: u32 = 14;
/// A thread talks to the others after so many positions, and tells them of results that took at least so many.
const POSITIONS_A_SWAP: u64 = 256;
const WORTH_TELLING: u64 = 8;
/// Only so much of a path is told.
const TOLD_DEPTH: usize = 64;

/// How much work each move has saved by winning (Schaeffer's history heuristic). A move is known by the bits that it changes.
#[derive(Clone)]
struct History(Vec<u64>);

impl Default for History {
    fn default() -> History {
        History(vec![0; 1 << HISTORY_BITS])
    }
}

impl History {
    #[inline]
    fn of<const W: usize>(&mut self, from: &[u64; W], to: &[u64; W], player: Player) -> &mut u64 {
        let change: [u64; W] = std::array::from_fn(|word| from[word] ^ to[word]);
        &mut self.0[(hash(&change) >> (u64::BITS - HISTORY_BITS)) as usize ^ player as usize]
    }
}

struct Visit<const W: usize> {
    key: [u64; W],
    turn: Turn,
    /// Its open options start here on the stack. The last one is being searched.
    start: usize,
    /// How many positions had been searched when it was entered.
    searched: u64,
    /// Whether an option has been searched in vain. Only then do threads part (the young brothers wait).
    has_failed: bool,
}

struct Search<'a, const W: usize, M> {
    moves: &'a mut M,
    memo: &'a mut KeyMemo,
    history: &'a mut History,
    is_partizan: bool,
    has_draws: bool,
    /// What the player to move has where there is no move.
    stuck: u32,
    options: Options,
    path: Vec<Visit<W>>,
    searched: u64,
    /// Room to sort options in.
    ranked: Vec<(u64, [u64; W])>,
    member: Option<Member<'a, W>>,
    next_swap: u64,
}

/// A position and who starts. In an impartial game that is `None`.
#[derive(Clone, Copy)]
pub struct Contest<const W: usize> {
    pub root: [u64; W],
    pub player: Option<Player>,
    pub convention: Convention,
    /// Whether a declared draw counts as a win for the starter. With `None` the search declines at one.
    pub is_draw_enough: Option<bool>,
}

/// What the searches under one layout of the keys have found.
#[derive(Clone)]
pub struct WinnerMemo {
    pub keys: KeyMemo,
    history: History,
}

impl WinnerMemo {
    pub fn new(keys: KeyMemo) -> WinnerMemo {
        WinnerMemo { keys, history: History::default() }
    }

    /// Whether the player who starts wins.
    pub fn wins<const W: usize>(
        &mut self,
        moves: &mut impl KeyMoves,
        contest: Contest<W>,
        member: Option<Member<W>>,
    ) -> Attempt<bool> {
        let stuck = if Verdict::without_a_move(contest.convention) == Verdict::Win { WON } else { LOST };
        let (WinnerMemo { keys: memo, history }, (options, path, ranked)) = (self, Default::default());
        let (is_partizan, next_swap) = (contest.player.is_some(), if member.is_some() { 0 } else { u64::MAX });
        let (has_draws, is_draw_enough) = (contest.is_draw_enough.is_some(), contest.is_draw_enough == Some(true));
        let mut search = Search {
            moves,
            memo,
            history,
            is_partizan,
            has_draws,
            stuck,
            options,
            path,
            searched: 0,
            ranked,
            member,
            next_swap,
        };
        let result = search.run(contest.root, Turn { player: contest.player.unwrap_or(Player::Left), is_draw_enough });
        search.unwind(0);
        if let Some(member) = &mut search.member {
            member.swap(vec![]);
        }
        Ok(result? == WON)
    }
}

/// The place of a turn's bits in the memo.
fn shift(turn: Turn) -> u32 {
    2 * turn.player as u32 + 4 * u32::from(turn.is_draw_enough)
}

impl<const W: usize, M: KeyMoves> Search<'_, W, M> {
    #[inline]
    fn get(&self, key: &[u64; W], turn: Turn) -> u32 {
        if key[0] & FINISHED != 0 {
            return self.stuck;
        }
        let states = self.memo.get(key);
        let own = states >> shift(turn) & 3;
        if !self.has_draws || own != 0 {
            return own;
        }
        // Who can win can at least draw, and who cannot draw cannot win.
        let implied = if turn.is_draw_enough { WON } else { LOST };
        if states >> shift(Turn { is_draw_enough: !turn.is_draw_enough, ..turn }) & 3 == implied { implied } else { 0 }
    }

    #[inline]
    fn set(&mut self, key: &[u64; W], turn: Turn, state: u32) {
        let others = if self.is_partizan || self.has_draws { self.memo.get(key) & !(3 << shift(turn)) } else { 0 };
        self.memo.set(key, others | state << shift(turn));
    }

    fn after(&self, Turn { player, is_draw_enough }: Turn) -> Turn {
        let player = if self.is_partizan { player.other() } else { player };
        Turn { player, is_draw_enough: self.has_draws && !is_draw_enough }
    }

    fn run(&mut self, root: [u64; W], starter: Turn) -> Attempt<u32> {
        if self.get(&root, starter) == 0 {
            self.enter(root, starter)?;
        }
        while let Some(&Visit { key, turn, start, searched, has_failed }) = self.path.last() {
            if self.searched >= self.next_swap {
                self.swap()?;
                continue;
            } else if let Some(member) = self.member.as_ref().filter(|_| has_failed) {
                let open = &mut self.options.keys::<W>()[start..];
                let free = open.iter().rposition(|option| !member.is_taken(option, self.path.len()));
                free.into_iter().for_each(|free| open[free..].rotate_left(1));
            }
            let option = self.options.keys::<W>()[start..].last().copied();
            match option.map(|option| (option, self.get(&option, self.after(turn)))) {
                Some((option, 0)) => self.enter(option, self.after(turn))?,
                Some((_, OPEN)) => return Err(CYCLE),
                Some((_, WON)) => {
                    self.options.length -= W;
                    self.path.last_mut().into_iter().for_each(|visit| visit.has_failed = true);
                }
                won => {
                    if let Some((option, _)) = won {
                        *self.history.of(&key, &option, turn.player) += self.searched - searched + 1;
                    }
                    self.set(&key, turn, if won.is_some() { WON } else { LOST });
                    if let Some(member) = &mut self.member
                        && self.searched - searched >= self.moves.budget().threshold(WORTH_TELLING)
                    {
                        member.outbox.push((key, turn, won.is_some()));
                    }
                    self.options.length = start * W;
                    self.path.pop();
                }
            }
        }
        Ok(self.get(&root, starter))
    }

    /// Leaves the positions from this depth on. Only finished work stays in the memo.
    fn unwind(&mut self, depth: usize) {
        for Visit { key, turn, start, .. } in self.path.split_off(depth).into_iter().rev() {
            if self.get(&key, turn) == OPEN {
                self.set(&key, turn, 0);
            }
            self.options.length = start * W;
        }
    }

    /// Takes in what other threads have found, and leaves the part of the path that this settles.
    #[cold]
    fn swap(&mut self) -> Attempt<()> {
        self.next_swap = self.searched + self.moves.budget().threshold(POSITIONS_A_SWAP) + 1;
        let path = self.path.iter().take(TOLD_DEPTH).map(|visit| visit.key).collect();
        let mut is_path_settled = false;
        for (key, turn, wins) in self.member.as_mut().map(|member| member.swap(path)).unwrap_or_default() {
            self.memo.make_room::<W>(self.moves.budget())?;
            is_path_settled |= self.get(&key, turn) == OPEN;
            self.set(&key, turn, if wins { WON } else { LOST });
        }
        let is_settled = |visit: &Visit<W>| self.get(&visit.key, visit.turn) != OPEN;
        if let Some(depth) = is_path_settled.then(|| self.path.iter().position(is_settled)).flatten() {
            self.unwind(depth);
        }
        Ok(())
    }

    /// Settles a position if the memo can, and else puts its open options on the stack, the most promising last.
    fn enter(&mut self, key: [u64; W], turn: Turn) -> Attempt<()> {
        self.memo.make_room::<W>(self.moves.budget())?;
        let (start, other) = (self.options.length / W, self.after(turn));
        let ending = self.moves.push_options(&key, turn.player, &mut self.options)?;
        let count = self.options.length / W - start;
        self.moves.budget().spend(4 + count)?;
        self.moves.budget().count(1);
        self.searched += 1;
        let mut state = match ending {
            Some(Ending::Draw) if !self.has_draws => return Err(Halt::Declined("as the rules declare a draw")),
            Some(Ending::Draw) if turn.is_draw_enough => WON,
            Some(Ending::Win) => WON,
            None if count == 0 => self.stuck,
            _ => LOST,
        };
        self.memo.fetch(&self.options.keys::<W>()[start..]);
        self.ranked.clear();
        for index in start..start + count {
            let option = self.options.keys::<W>()[index];
            if option[0] & FLAGS == MORE_PARTS {
                return Err(SPLITS);
            }
            match self.get(&option, other) {
                WON => {}
                LOST => {
                    state = WON;
                    break;
                }
                _ => {
                    self.ranked.push((*self.history.of(&key, &option, turn.player), option));
                    state = OPEN;
                }
            }
        }
        self.options.length = start * W;
        if state == OPEN {
            if self.path.len() == MAX_DEPTH {
                return Err(TOO_DEEP);
            }
            self.ranked.reverse();
            self.ranked.sort_by_key(|(rank, _)| *rank);
            self.options.length += self.ranked.len() * W;
            self.options.keys::<W>()[start..]
                .iter_mut()
                .zip(&self.ranked)
                .for_each(|(place, (_, option))| *place = *option);
            self.path.push(Visit { key, turn, start, searched: self.searched, has_failed: false });
        }
        self.set(&key, turn, state);
        Ok(())
    }
}
