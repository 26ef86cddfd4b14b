//! Code for several neighbouring cells at once.
//!
//! Neighbours make much the same moves. When they share one loop, what does not depend on the cell is computed once,
//! and each line of the cache that is fetched serves them all.
//!
//! Some processors let no load pass a store whose address is not known yet. So the codes of a turn are marked only
//! after those of the next are read.

use super::emit::Emitter;
use super::marker::Marker;
use super::remainder::RemainderTest;
use crate::mir::{Binary, Relation, Variable, Width, Word};
use crate::shape::{Interval, Move, Rules, Step, Term, Var};

/// A shared loop has a copy of its body for each lane, so only this many moves get one.
const MAX_SHARED_LOOPS: usize = 12;
/// The masks for each pair of remainders must stay in the cache.
const MAX_TABLED_DIVISOR: i64 = 32;

pub struct Lanes<'a> {
    marker: Marker<'a>,
    /// The coordinate in which the cells differ, its value at the first of them, and its range over all.
    axis: Var,
    first: Word,
    range: Interval,
    count: usize,
    pitch: usize,
    /// The codes that are yet to be marked, as words.
    unmarked: Vec<Variable>,
}

type Body<'b> = &'b mut dyn FnMut(&mut Emitter, Marker);

impl<'a> Lanes<'a> {
    pub fn new(emitter: &mut Emitter, marker: Marker<'a>, axis: Var, count: usize, pitch: usize) -> Lanes<'a> {
        let range = Interval::new(emitter.ranges[axis].low, emitter.ranges[axis].high + count as i128 - 1);
        emitter.ranges[axis] = range;
        let unmarked: Vec<Variable> = (0..count * marker.bits() / 64).map(|_| emitter.code.variable()).collect();
        unmarked.iter().for_each(|&word| emitter.set(word, 0));
        Lanes { marker, axis, first: emitter.term(&Term::Var(axis)), range, count, pitch, unmarked }
    }

    pub fn mark(&self, emitter: &mut Emitter, rules: &Rules, moves: &[&Move]) {
        let (mut shared, mut apart) = (0, vec![]);
        for &one in moves {
            if shared < MAX_SHARED_LOOPS && self.share_loop(emitter, rules, one) {
                shared += 1;
            } else {
                apart.push(one);
            }
        }
        self.mark_unmarked(emitter);
        self.in_turn(emitter, &mut |emitter, marker| {
            emitter.give_up_if_play_has_ended(rules);
            apart.iter().for_each(|one| marker.nest(emitter, rules, one, one.steps_for_code()));
        });
    }

    /// False unless the move has a loop, and only the end of its innermost one differs from lane to lane.
    fn share_loop(&self, emitter: &mut Emitter, rules: &Rules, one: &Move) -> bool {
        let steps = one.steps_for_code();
        let Some(place) = steps.iter().rposition(|step| step.loop_variable().is_some()) else { return false };
        let (loops, inner) = steps.split_at(place + 1);
        match &loops[place] {
            _ if self.alike(loops) > place => {
                emitter.weight = self.count;
                emitter.nest(loops, &mut |emitter, _| self.shared_turn(emitter, rules, one, inner));
                emitter.weight = 1;
            }
            Step::Range { var, first, last } if self.alike(loops) == place && !first.reads(self.axis) => {
                emitter.nest(&loops[..place], &mut |emitter, _| {
                    self.ragged_loop(emitter, *var, [first, last], rules, one, inner);
                });
            }
            _ => return false,
        }
        true
    }

    /// How many of the first steps are the same in every lane.
    fn alike(&self, steps: &[Step]) -> usize {
        steps.iter().take_while(|step| !step.terms().iter().any(|term| term.reads(self.axis))).count()
    }

    /// The turns that all lanes take come first, and then each lane's own.
    fn ragged_loop(
        &self,
        emitter: &mut Emitter,
        var: Var,
        [first, last]: [&Term; 2],
        rules: &Rules,
        one: &Move,
        inner: &[Step],
    ) {
        let (start, turns, mut ends) = (emitter.term(first), emitter.turns(first, last), vec![]);
        self.at_once(emitter, &mut |emitter, _| ends.push(emitter.term(last)));
        let end = ends.into_iter().reduce(|a, b| emitter.code.min(a, b)).expect("there is a lane");
        emitter.weight = self.count;
        emitter.count(start, end, &mut |emitter, turn| {
            emitter.define(var, turn, turns);
            self.shared_turn(emitter, rules, one, inner);
        });
        emitter.weight = 1;
        let step = emitter.constant(1);
        let past = emitter.checked(Binary::Add, end, step);
        let start = emitter.code.max(start, past);
        self.in_turn(emitter, &mut |emitter, marker| {
            let end = emitter.term(last);
            emitter.count(start, end, &mut |emitter, turn| {
                emitter.define(var, turn, turns);
                marker.nest(emitter, rules, one, inner);
            });
        });
    }

    /// One turn of a shared loop, with the steps inside it.
    fn shared_turn(&self, emitter: &mut Emitter, rules: &Rules, one: &Move, steps: &[Step]) {
        let (alike, own) = steps.split_at(self.alike(steps));
        emitter.nest(alike, &mut |emitter, done| {
            let mut body = |emitter: &mut Emitter, marker: Marker| marker.nest(emitter, rules, one, own);
            let keeps_pace = |(axis, term): (Var, &Term)| {
                term.slope(self.axis, &emitter.ranges) == Some(Term::Const((axis == self.axis).into()))
            };
            let are_neighbours = own.iter().all(|step| matches!(step, Step::If(_)))
                && self.marker.needs_no_branch(emitter, rules, one, own)
                && one.parts[0].iter().enumerate().all(keeps_pace);
            if !are_neighbours {
                return self.at_once(emitter, &mut body);
            }
            emitter.define(self.axis, self.first, self.range);
            let (index, edge) = (self.marker.target(emitter, rules, one), emitter.cold_block());
            let last = emitter.plus(self.marker.end, -(self.count as i64));
            let is_outside = emitter.code.compare(Relation::Above, index, last);
            emitter.jump_if(is_outside, edge);
            self.mark_neighbours(emitter, index, own);
            emitter.jump(done);
            emitter.code.switch_to(edge);
            self.in_turn(emitter, &mut body);
        });
    }

    /// Where the targets lie side by side, as the cells do, one index serves all. A move that is not offered marks
    /// the code of no position.
    fn mark_neighbours(&self, emitter: &mut Emitter, index: Word, guards: &[Step]) {
        let mut words = self.marker.words(emitter, index, self.count);
        for guard in guards.iter().flat_map(Step::terms) {
            let masks = self.masks_by_remainders(emitter, guard).unwrap_or_else(|| self.masks(emitter, guard));
            words.iter_mut().zip(masks).for_each(|(word, mask)| *word = emitter.code.and(*word, mask));
        }
        self.mark_unmarked(emitter);
        self.unmarked.iter().zip(words).for_each(|(&variable, word)| emitter.code.set(variable, word));
    }

    /// For each word of codes, the bits of the lanes in which the guard holds.
    fn masks(&self, emitter: &mut Emitter, guard: &Term) -> Vec<Word> {
        let (bits, mut conditions) = (self.marker.bits(), vec![]);
        self.at_once(emitter, &mut |emitter, _| conditions.push(emitter.condition(guard)));
        let mask = |conditions: &[Word]| {
            conditions.iter().rfold(emitter.constant(0), |mask, &holds| {
                let without = emitter.times(mask, 1 << bits);
                let with = emitter.plus(without, (1 << bits) - 1);
                emitter.code.select(holds, with, without)
            })
        };
        conditions.chunks(64 / bits).map(mask).collect()
    }

    /// The same from a table, if the guard tests a remainder that rises evenly. Those of two lanes then give all.
    fn masks_by_remainders(&self, emitter: &mut Emitter, guard: &Term) -> Option<Vec<Word>> {
        emitter.define(self.axis, self.first, self.range);
        let test = RemainderTest::of(guard, &emitter.ranges).filter(|test| test.divisor <= MAX_TABLED_DIVISOR)?;
        let slope = test.dividend.slope(self.axis, &emitter.ranges)?;
        let (divisor, bits, words) = (test.divisor, self.marker.bits(), self.unmarked.len());
        let mut table = vec![0i64; (divisor * divisor) as usize * words];
        for (masks, pair) in table.chunks_mut(words).zip(0..) {
            let (first, second) = (pair / divisor, pair % divisor);
            let holds = |&lane: &usize| test.holds_for((first + lane as i64 * (second - first)).rem_euclid(divisor));
            (0..self.count)
                .filter(holds)
                .for_each(|lane| masks[lane * bits / 64] |= ((1 << bits) - 1) << (lane * bits % 64));
        }
        let (first, rise) = (test.fraction(emitter, test.dividend), test.fraction(emitter, &slope));
        let second = emitter.code.add(first, rise);
        let [first, second] = [first, second].map(|fraction| test.remainder(emitter, fraction));
        let pair = emitter.times(first, divisor);
        let pair = emitter.code.add(pair, second);
        let (start, table) = (emitter.times(pair, words as i64), emitter.list(table.into()));
        Some((0..words).map(|word| emitter.item_after(table, start, word, Width::Bits64)).collect())
    }

    fn mark_unmarked(&self, emitter: &mut Emitter) {
        let (words, mut lane): (Vec<Word>, _) = (self.unmarked.iter().map(|&word| emitter.code.get(word)).collect(), 0);
        self.at_once(emitter, &mut |emitter, marker| {
            let code = marker.code_among(emitter, &words, lane);
            marker.stamp(emitter, code, true);
            lane += 1;
        });
    }

    /// A copy of the body for each lane.
    fn at_once(&self, emitter: &mut Emitter, body: Body) {
        for lane in 0..self.count {
            let (coord, mut marker) = (emitter.plus(self.first, lane as i64), self.marker);
            marker.row = (lane * self.pitch) as u32;
            emitter.define(self.axis, coord, self.range);
            body(emitter, marker);
        }
    }

    /// One copy, in a loop over the lanes.
    fn in_turn(&self, emitter: &mut Emitter, body: Body) {
        let (first, last) = (emitter.constant(0), emitter.constant(self.count as i64 - 1));
        emitter.count(first, last, &mut |emitter, lane| {
            let (row, mut marker) = (emitter.times(lane, self.pitch as i64), self.marker);
            marker.stamps = emitter.code.add(marker.stamps, row);
            let coord = emitter.code.add(self.first, lane);
            emitter.define(self.axis, coord, self.range);
            body(emitter, marker);
        });
    }
}
