//! Grundy values by asking "is this region plus *k a loss?", which one winning move answers.
//!
//! The method is that of Lemoine and Viennot (2012) and of Beling and Rogalski (2020). It leaves most options unseen,
//! so it would miss a cycle: it is only for rules under which play always ends.

use super::effort::effort;
use super::grundy::GrundySearch;
use super::known::Known;
use super::moves::each_option;
use super::pairing::copying_wins;
use super::region::{Part, Piece};
use crate::algorithms::search::Attempt;
use crate::base::stack;
use crate::theory::Player;

/// A smaller region is solved too soon for two threads to meet in it.
const MOVES_TO_CLAIM: u32 = 12;

/// An option whose value the memo does not give.
struct OpenOption<const N: usize> {
    /// The nim-sum of the parts that are solved.
    solved: u32,
    /// The largest of the other parts, and what was known of it when the option was made.
    main: Piece<N>,
    known: Known,
    /// Where the rest of them lie in [`Options::sides`].
    sides: std::ops::Range<usize>,
    /// How many placements could be played in the largest part.
    moves: u32,
}

impl<const N: usize> OpenOption<N> {
    /// Options of low rank are tried first; none if the option is known not to have the value.
    fn rank(&self, value: u32) -> Option<i64> {
        let wanted = self.sides.is_empty().then_some(value ^ self.solved);
        let open = wanted.is_none_or(|wanted| self.known.is(wanted).is_none());
        open.then(|| effort(&self.main, self.moves, self.known, wanted))
    }
}

struct Options<const N: usize> {
    open: Vec<OpenOption<N>>,
    sides: Vec<Piece<N>>,
}

impl<const N: usize> GrundySearch<'_, N> {
    /// Learns whether a region has the value `asked`, which is small, or else its value if none is asked.
    pub fn probe(&mut self, piece: &Piece<N>, mut known: Known, asked: Option<u32>) -> Attempt<Known> {
        stack::deep(|| self.narrow(piece, &mut known, asked))?;
        self.memo.update(piece, |before| known.and(before.unwrap_or_default()), self.budget)?;
        Ok(known)
    }

    /// The value is the least that no option has. If the options' values are all large, it may stay unknown.
    fn narrow(&mut self, piece: &Piece<N>, known: &mut Known, asked: Option<u32>) -> Attempt<()> {
        if copying_wins(self.rules, piece) {
            *known = Known::exactly(0);
            return Ok(());
        }
        let options = self.survey(piece, known, asked)?;
        // Most answers are no, and one option of the asked value shows that without settling the lesser values.
        if let Some(asked) = asked
            && (known.is(asked).is_some() || self.reaches(&options, asked)?)
        {
            known.rule_out(asked);
            return Ok(());
        }
        for value in 0..Known::SMALL {
            if known.is(value).is_none() {
                if asked == Some(value) || !self.reaches(&options, value)? {
                    *known = Known::exactly(value);
                    break;
                }
                known.rule_out(value);
            }
        }
        Ok(())
    }

    /// Looks up every option before any is searched, and rules out the values that are found.
    fn survey(&self, piece: &Piece<N>, known: &mut Known, asked: Option<u32>) -> Attempt<Options<N>> {
        let mut options = Options { open: Vec::with_capacity(32), sides: vec![] };
        each_option(self.rules, piece, Player::Left, self.budget, &mut |parts| {
            if let Some(value) = self.file(parts, &mut options) {
                known.rule_out(value);
            }
            Ok(asked.is_none_or(|asked| known.is(asked).is_none()))
        })?;
        Ok(options)
    }

    /// The value of an option if the memo gives it; otherwise the option joins the open ones.
    fn file(&self, parts: &[Part<N>], options: &mut Options<N>) -> Option<u32> {
        let (mut solved, first_side) = (0, options.sides.len());
        let mut main: Option<(&Part<N>, Known)> = None;
        for (index, part) in parts.iter().enumerate() {
            // Equal parts cancel in pairs, so only the last of an odd number counts.
            if parts[index + 1..].iter().any(|other| other.piece == part.piece)
                || parts[..index].iter().filter(|other| other.piece == part.piece).count() % 2 == 1
            {
                continue;
            }
            let known = self.memo.get(&part.piece).unwrap_or_default();
            match (known.value(), main) {
                (Some(value), _) => solved ^= value,
                (None, Some((larger, _))) if larger.moves >= part.moves => options.sides.push(part.piece.clone()),
                (None, _) => options.sides.extend(main.replace((part, known)).map(|(side, _)| side.piece.clone())),
            }
        }
        let Some((main, known)) = main else { return Some(solved) };
        let sides = first_side..options.sides.len();
        options.open.push(OpenOption { solved, main: main.piece.clone(), known, sides, moves: main.moves });
        None
    }

    /// Whether one of the open options has the value.
    fn reaches(&mut self, options: &Options<N>, value: u32) -> Attempt<bool> {
        self.budget.spend(options.open.len())?;
        let mut order = Vec::with_capacity(options.open.len());
        order.extend(options.open.iter().filter_map(|option| Some((option.rank(value)?, option))));
        order.sort_by_key(|&(rank, _)| rank);
        let mut put_off = vec![];
        for (place, (_, option)) in order.into_iter().enumerate() {
            // The first option is mostly the right one, so all threads follow it.
            let claims = self.claims.filter(|_| place > 0 && option.moves >= MOVES_TO_CLAIM);
            match claims.map(|claims| claims.claim(&option.main)) {
                Some(None) => put_off.push(option),
                _claim if self.has_sum(options, option, value)? => return Ok(true),
                _ => {}
            }
        }
        for option in put_off {
            if self.has_sum(options, option, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_sum(&mut self, options: &Options<N>, option: &OpenOption<N>, value: u32) -> Attempt<bool> {
        let mut wanted = value ^ option.solved;
        for side in &options.sides[option.sides.clone()] {
            wanted ^= self.region(side)?;
        }
        self.has_value(&option.main, wanted)
    }

    fn has_value(&mut self, piece: &Piece<N>, value: u32) -> Attempt<bool> {
        let known = self.memo.get(piece).unwrap_or_default();
        match known.is(value) {
            Some(answer) => Ok(answer),
            None if value < Known::SMALL && self.cuts_off(piece) => {
                Ok(self.probe(piece, known, Some(value))?.value() == Some(value))
            }
            None => Ok(self.region(piece)? == value),
        }
    }
}
