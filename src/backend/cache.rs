//! Code that outlives its module, so that a sweep over many small games compiles only a few times.
//!
//! The first modules with one skeleton get exact code. For the later ones it is compiled with just those constants loaded
//! from a table that have ever differed, and again only when one more does.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::code::Code;
use super::executable::{Countdown, Executable, Source};
use super::skeleton::Skeleton;
use crate::base::Map;

/// Exact code repays its compilation after about so many steps for each instruction.
const STEPS_AN_INSTRUCTION: u64 = 20_000;
const STEPS_IF_EAGER: u64 = 2_000;
/// The cache is emptied when its skeletons have this many instructions, which take about 15 MB with their code.
const MOST_INSTRUCTIONS: usize = 1 << 17;

/// How a module's work comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// Between two runs it can change to exact code.
    Short,
    Long,
}

impl Runs {
    /// A single game is compiled a few times too, as its layout widens. Its last code had best be exact.
    fn exact_modules(self) -> usize {
        if self == Runs::Short { 2 } else { 8 }
    }
}

/// What is known of the modules with one skeleton.
struct Kin {
    /// The constants on which all have agreed, and the code that has those.
    agreed: Arc<[Option<i64>]>,
    code: Option<Arc<Code>>,
    modules: usize,
    latest: Countdown,
}

impl Kin {
    /// Whether the module is to run on the code that all share.
    fn admit(&mut self, source: &Source, countdown: &Countdown, exact_modules: usize) -> bool {
        let Source { constants, regions, .. } = source;
        // Two addresses agree only by chance, and the count of compilations must not rest on that.
        let is_address = |constant: &i64| regions.iter().any(|its| (its.start..=its.end).contains(constant));
        let is_second = self.modules == 1;
        let agrees = |agreed: &i64, own: &i64| agreed == own && !(is_second && is_address(own));
        let pairs = || self.agreed.iter().zip(constants);
        if pairs().any(|(agreed, own)| agreed.is_some_and(|agreed| !agrees(&agreed, own))) {
            self.agreed = pairs().map(|(agreed, own)| agreed.filter(|agreed| agrees(agreed, own))).collect();
            self.code = None;
        }
        self.modules += 1;
        let has_run_long = std::mem::replace(&mut self.latest, countdown.clone()).is_over();
        !self.agreed.contains(&None) || (self.modules > exact_modules && !has_run_long)
    }
}

#[derive(Default)]
struct Contents {
    kin: Map<Arc<Skeleton>, Kin>,
    instructions: usize,
}

/// The code of one session. It is not locked while a thread compiles.
#[derive(Default)]
pub struct Cache(Mutex<Contents>);

impl Cache {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn executable(&self, source: Source, runs: Runs) -> Option<Executable> {
        let (size, is_eager) = (source.skeleton.size(), source.translator.settings.is_eager);
        let countdown = Countdown::from(if is_eager { STEPS_IF_EAGER } else { STEPS_AN_INSTRUCTION * size as u64 });
        let shared = {
            let contents = &mut *self.contents();
            if contents.instructions > MOST_INSTRUCTIONS {
                *contents = Contents::default();
            }
            let kin = contents.kin.entry(source.skeleton.clone()).or_insert_with(|| {
                contents.instructions += size;
                let agreed = source.constants.iter().copied().map(Some).collect();
                Kin { agreed, code: None, modules: 0, latest: countdown.clone() }
            });
            let is_shared = kin.admit(&source, &countdown, if is_eager { 1 } else { runs.exact_modules() });
            is_shared.then(|| (kin.agreed.clone(), kin.code.clone()))
        };
        let Some((agreed, code)) = shared else { return Some(Executable::exact(source.exact_code()?, countdown)) };
        let missing = agreed.iter().zip(&source.constants).filter(|(agreed, _)| agreed.is_none());
        let table: Vec<i64> = missing.map(|(_, &constant)| constant).collect();
        let code = code.or_else(|| {
            let code = match table.is_empty() {
                true => source.exact_code()?,
                false => Arc::new(source.translator.translate(source.skeleton.general(&agreed), &source.regions)?),
            };
            // Another thread may have widened the table meanwhile.
            if let Some(kin) = self.contents().kin.get_mut(&source.skeleton).filter(|kin| kin.agreed == agreed) {
                kin.code = Some(code.clone());
            }
            Some(code)
        })?;
        Some(match table.is_empty() {
            true => Executable::exact(code, countdown),
            false => Executable::general(code, table, source, countdown),
        })
    }
}
