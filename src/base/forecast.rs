//! Tells from the earlier pieces of a series of work whether the next should skip the interpreter.
//!
//! The series is the members of a family of games, or the runs of one loop. Now and then a piece is a probe, which starts
//! in the interpreter as a lone one would. The more probes have run long, the more pieces go between two of them.

/// About what compiling costs, in steps of the interpreter.
pub const STEPS_TO_COMPILE: u64 = 60_000;
/// The same where the code of an earlier piece serves again.
pub const STEPS_TO_REUSE: u64 = 3_000;
const MOST_TRUST: u32 = 255;

/// What the probes of one series have shown.
#[derive(Default)]
pub struct Forecast {
    /// The steps of the latest probe, and whether it is the latest piece.
    probed: u64,
    is_probing: bool,
    /// It doubles with each long probe.
    trust: u32,
    /// How many more pieces may skip the interpreter before the next probe.
    left: u32,
    /// The steps that all pieces would have taken in the interpreter, to judge by the probes.
    earned: u64,
    /// How many compilations came before the series.
    compilations_before: Option<u64>,
}

impl Forecast {
    /// To be asked once for each piece, with the number of compilations so far.
    pub fn starts_compiled(&mut self, compilations: u64) -> bool {
        if self.is_probing {
            let is_long = self.probed >= STEPS_TO_REUSE;
            self.trust = if is_long { MOST_TRUST.min(2 * self.trust + 1) } else { self.trust / 4 };
            self.left = self.trust / 2;
        }
        self.earned += self.probed;
        // Where code is not reused, compiling takes no longer than interpreting would have.
        let compiled = compilations - *self.compilations_before.get_or_insert(compilations);
        let pays = self.probed >= STEPS_TO_COMPILE || self.earned >= STEPS_TO_COMPILE * (compiled + 1);
        self.is_probing = self.left == 0 || !pays;
        if self.is_probing {
            self.probed = 0;
        } else {
            self.left -= 1;
        }
        !self.is_probing
    }

    /// A piece that started in the interpreter has taken so many steps by now.
    pub fn note(&mut self, steps: u64) {
        self.probed = self.probed.max(steps.min(STEPS_TO_COMPILE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many pieces of these lengths start compiled.
    fn compiled(lengths: impl Iterator<Item = u64>, is_reused: bool) -> u64 {
        let (mut forecast, mut count) = (Forecast::default(), 0);
        for steps in lengths {
            match forecast.starts_compiled(if is_reused { count.min(1) } else { count }) {
                true => count += 1,
                false => forecast.note(steps),
            }
        }
        count
    }

    #[test]
    fn pieces_start_compiled_as_far_as_that_pays() {
        let alike = |steps| std::iter::repeat_n(steps, 1000);
        assert!(compiled(alike(STEPS_TO_COMPILE), false) > 980);
        assert!(compiled(alike(STEPS_TO_COMPILE / 10), true) > 950);
        assert!(compiled(alike(STEPS_TO_COMPILE / 10), false) <= 100);
        assert_eq!(compiled(alike(STEPS_TO_REUSE - 1), true), 0);
    }

    #[test]
    fn one_long_piece_does_not_make_the_short_ones_wait() {
        assert_eq!(compiled([u64::MAX, 1, 1, 1].into_iter().cycle().take(1000), true), 0);
    }
}
