//! Which moves have won before (Schaeffer's history heuristic), also as replies to the move before them.

const BITS: u32 = 14;
/// A merit moves towards this, or its negative, by a fraction of the way. So old results fade.
const MOST_MERIT: i32 = 1 << 13;

pub struct History {
    alone: Vec<i16>,
    as_replies: Vec<i16>,
}

impl Default for History {
    fn default() -> History {
        History { alone: vec![0; 1 << BITS], as_replies: vec![0; 1 << BITS] }
    }
}

#[inline]
fn slots(previous: u32, label: u32) -> [usize; 2] {
    [label, label ^ previous.wrapping_mul(0x9e37_79b9)].map(|bits| (bits >> (u32::BITS - BITS)) as usize)
}

impl History {
    #[inline]
    pub fn merit(&self, previous: u32, label: u32) -> i32 {
        let [alone, reply] = slots(previous, label);
        i32::from(self.alone[alone]) + i32::from(self.as_replies[reply])
    }

    /// The move has won, or has failed to, after a search of so many positions.
    #[inline]
    pub fn note(&mut self, previous: u32, label: u32, wins: bool, work: u64) {
        let [alone, reply] = slots(previous, label);
        let weight = MOST_MERIT.min(16 * (work + 1).ilog2().pow(2) as i32);
        for merit in [&mut self.alone[alone], &mut self.as_replies[reply]] {
            let old = i32::from(*merit);
            *merit = (old + if wins { weight } else { -weight } - old * weight / MOST_MERIT) as i16;
        }
    }
}
