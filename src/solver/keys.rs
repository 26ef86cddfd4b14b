//! The packed keys of one ruleset.

use crate::algorithms::search::{Attempt, Refusal};
use crate::base::Result;
use crate::interp::Host;
use crate::ir::Player;
use crate::jit::{Compiled, Jit, Room};
use crate::lower::{PackedMoves, Wanted};
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::value::{Ruleset, Value};

/// The layout of a ruleset's keys, and its code for that layout.
#[derive(Default)]
pub struct Keys {
    pub packing: Packing,
    pub room: Room,
    pub wanted: Wanted,
    /// By player: none until it is needed, and then none if the rules cannot be compiled.
    pub code: [Option<Option<PackedMoves>>; 2],
    /// Set when the layout changes. All that was kept under the old keys must then go.
    pub is_widened: bool,
    pub compilations: usize,
    /// At how many positions the code for this layout has run.
    pub runs: u64,
    /// The count of steps after the first few of those.
    pub first_steps: u64,
    /// The position for which the layout last started afresh.
    pub fresh_root: Vec<Value>,
}

impl Keys {
    pub fn is_native(&self) -> bool {
        self.code.iter().flatten().any(Option::is_some)
    }

    /// For `--stats`.
    pub fn method(&self) -> &'static str {
        if self.is_native() { "on packed keys with native moves" } else { "on packed keys with interpreted moves" }
    }

    /// The key of a position that a search starts from. If the layout cannot widen to it, it starts afresh, but not
    /// twice in a row for one position: the same widenings would follow.
    pub fn root(&mut self, coords: &[Value]) -> Attempt<[u64; MAX_KEY_WORDS]> {
        if let Some(key) = self.packing.pack(coords) {
            return Ok(key);
        }
        let wider = self.packing.widened(coords).or_else(|| {
            let is_new = std::mem::replace(&mut self.fresh_root, coords.to_vec()) != coords;
            Packing::default().widened(coords).filter(|_| is_new)
        });
        self.adopt(wider.ok_or(Refusal::Unpackable)?);
        self.packing.pack(coords).ok_or(Refusal::Unpackable.into())
    }

    pub fn compile(
        &self,
        jit: &Jit,
        host: &mut dyn Host,
        ruleset: &Ruleset,
        player: Player,
    ) -> Result<Compiled<PackedMoves>> {
        PackedMoves::compile(jit, host, ruleset, (player, &self.wanted), (&self.packing, self.room))
    }

    pub fn adopt(&mut self, packing: Packing) {
        (self.packing, self.code, self.is_widened) = (packing, [None, None], true);
        (self.room, self.runs) = (self.room.for_new_layout(), 0);
    }
}
