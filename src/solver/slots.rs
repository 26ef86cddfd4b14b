//! Where the engines are kept between requests, with what they have computed.

use std::any::Any;

use super::request::Want;
use crate::algorithms::search::Refusal;
use crate::jit::View;

/// What an engine has computed.
pub trait Results: Any + Send {
    /// A Grundy value, a remoteness, the bits of a score or the number of an outcome, if it needs no work.
    fn known(&self, _want: Want, _cell: &[i64]) -> Option<u64> {
        None
    }

    /// The same numbers as a table, for native code to read.
    fn view(&self, _want: Want) -> Option<View<'_>> {
        None
    }

    fn bytes(&self) -> usize {
        0
    }

    /// Its method and the number of its positions, for `--stats`; none if it has done nothing.
    fn work(&self) -> Option<(String, usize)> {
        None
    }
}

/// What the later engines of the plan have done while an engine has waited.
#[derive(Clone, Copy, Default)]
pub struct Waited {
    pub steps: u64,
    /// Only those of the searches that it has asked for.
    pub positions: usize,
}

/// An engine, and what the scheduler remembers of it.
pub struct Kept {
    pub engine: Box<dyn Results>,
    pub waited: Waited,
    /// Why it has declined for good.
    pub retired: Option<Refusal>,
}

/// The engines that have run, by their place in the plan. A slot is empty while its engine runs.
#[derive(Default)]
pub struct Slots(Vec<(usize, Option<Kept>)>);

impl Slots {
    /// None if that engine is running already.
    pub fn take(&mut self, place: usize, start: fn() -> Box<dyn Results>) -> Option<Kept> {
        match self.0.iter_mut().find(|(its, _)| *its == place) {
            Some((_, slot)) => slot.take(),
            None => {
                self.0.push((place, None));
                Some(Kept { engine: start(), waited: Waited::default(), retired: None })
            }
        }
    }

    pub fn put_back(&mut self, place: usize, kept: Kept) {
        if let Some((_, slot)) = self.0.iter_mut().find(|(its, _)| *its == place) {
            *slot = Some(kept);
        }
    }

    #[inline]
    pub fn idle(&self) -> impl Iterator<Item = &dyn Results> {
        self.0.iter().filter_map(|(_, slot)| Some(&*slot.as_ref()?.engine))
    }

    pub fn are_all_idle(&self) -> bool {
        self.0.iter().all(|(_, slot)| slot.is_some())
    }

    pub fn drop_idle(&mut self) {
        self.0.retain(|(_, slot)| slot.is_none());
    }

    pub fn bytes(&self) -> usize {
        self.idle().map(Results::bytes).sum()
    }
}
