//! What is known of the parts that a search of sums has met. Any thread can search a copy of it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::algorithms::alpha_beta::{Helper, Listing, MoveOrder, Score};
use crate::algorithms::search::{Attempt, Refusal};
use crate::algorithms::sums::{
    Appraisal, BitReader, BitWriter, Estimate, Parts, Signed, SumTree, Value, Values, Visit,
};
use crate::base::Budget;
use crate::theory::{Convention, Player};

/// The number of a part. They are given out in the order of the first meetings.
pub type Summand = u32;

/// Left's and Right's, each a sum of parts.
pub type BothOptions = Arc<[Vec<SmallVec<[Signed<Summand>; 2]>>; 2]>;

#[derive(Clone)]
pub struct Known {
    pub ends: bool,
    pub is_impartial: bool,
    pub value: Option<Value>,
    /// An equal part that takes its place: under misère play, its canonical form. Until then it is the part itself.
    pub stand_in: Summand,
    pub options: Option<BothOptions>,
}

impl Known {
    #[inline]
    pub fn appraisal(&self) -> Appraisal {
        let Known { ends, is_impartial, value, .. } = *self;
        value.map_or(Appraisal::Estimate(Estimate { ends, is_impartial, ..Estimate::default() }), Appraisal::Value)
    }
}

#[inline]
pub fn write(part: Summand, key: &mut BitWriter) {
    key.short_number(u64::from(part) + 1);
}

pub fn read(key: &mut BitReader) -> Summand {
    (key.short_number() - 1) as Summand
}

/// A copy for another thread, which stops at a part whose options are not in it.
pub struct Snapshot {
    pub parts: Vec<Known>,
    pub values: Values,
    pub convention: Convention,
}

impl Helper for Snapshot {
    fn expand(&mut self, key: &[u64], _: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score> {
        let mut tree = SumTree { values: &mut self.values, convention: self.convention };
        tree.expand(&mut KnownParts(&self.parts, budget), key, listing)
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Replies
    }
}

struct KnownParts<'a>(&'a [Known], &'a Budget);

impl Parts for KnownParts<'_> {
    type Part = Summand;

    fn budget(&self) -> &Budget {
        self.1
    }

    fn write(&self, part: &Summand, key: &mut BitWriter) {
        write(*part, key);
    }

    fn read(&self, key: &mut BitReader) -> Summand {
        read(key)
    }

    fn each_option(&mut self, part: &Summand, player: Player, visit: Visit<Self>) -> Attempt<()> {
        let all = self.0;
        for option in &all[*part as usize].options.as_ref().ok_or(Refusal::Unsuited)?[player as usize] {
            let parts = option.iter().map(|&(part, is_negated)| (all[part as usize].stand_in, is_negated));
            if !visit(self, &SmallVec::<[_; 4]>::from_iter(parts))? {
                break;
            }
        }
        Ok(())
    }

    fn appraise(&mut self, part: &Summand, _: &mut Values) -> Attempt<Appraisal> {
        Ok(self.0[*part as usize].appraisal())
    }
}
