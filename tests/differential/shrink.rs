//! Makes a program that shows a difference as small as it can.
//!
//! It edits the choices that made the program, not its text, so that every candidate comes from the grammar and no
//! rule needs code of its own.

use crate::grammar::Choices;

const BATCH: usize = 24;
const MAX_BATCHES: usize = 150;

/// `write` gives a program and the choices that it used; `first_bad` finds the first program that still differs.
pub fn shrink(
    mut choices: Choices,
    write: impl Fn(&[usize]) -> (String, Choices),
    first_bad: impl Fn(&[String]) -> Option<usize>,
) -> String {
    let (mut best, mut batches) = (write(&choices).0, 0..MAX_BATCHES);
    'smaller: loop {
        let mut candidates: Vec<_> =
            edits(&choices).map(|edited| write(&edited)).filter(|(text, _)| text.len() < best.len()).collect();
        candidates.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        candidates.dedup_by(|(a, _), (b, _)| a == b);
        // Edits that change little are the likeliest to keep the difference, and those that change much gain most.
        fastrand::Rng::with_seed(best.len() as u64).shuffle(&mut candidates);
        for (batch, _) in candidates.chunks_mut(BATCH).zip(&mut batches) {
            batch.sort_by_key(|(text, _)| text.len());
            if let Some(index) = first_bad(&batch.iter().map(|(text, _)| text.clone()).collect::<Vec<_>>()) {
                (best, choices) = batch[index].clone();
                continue 'smaller;
            }
        }
        return best;
    }
}

/// Each run of choices left out, or replaced by the simplest ones.
fn edits(choices: &[usize]) -> impl Iterator<Item = Choices> {
    let runs =
        (0..choices.len()).flat_map(|start| [1, 2, 3, 4, 5, 6, 8, 11, 16, 1000].map(|length| (start, start + length)));
    runs.flat_map(|(start, end)| {
        let (before, after) = (&choices[..start], choices.get(end..).unwrap_or_default());
        [0, 1, 2].map(|zeros| [before, &vec![0; zeros], after].concat())
    })
}
