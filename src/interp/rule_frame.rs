//! The frames in which rules run.

use super::{Frame, Host};
use crate::ir;
use crate::theory::{Convention, Player};
use crate::value::{Ruleset, Value};

/// A frame's slots for the rules of a ruleset, with all but the coordinates filled in.
pub(super) fn rule_slots(ruleset: &Ruleset) -> Vec<Value> {
    let mut slots = vec![Value::None; ruleset.definition().unit.slots.len()];
    slots[..ruleset.parameters().len()].clone_from_slice(ruleset.parameters());
    if let Some(slot) = ruleset.rules().own_slot {
        // A rule asks about the ruleset as it is written, also under misère play.
        slots[slot] = Value::Ruleset(ruleset.under(Convention::Normal));
    }
    slots
}

pub fn rule_frame<'a>(host: &'a mut dyn Host, ruleset: &'a Ruleset, coords: &[Value], player: Player) -> Frame<'a> {
    let mut frame = Frame::with_slots(host, ruleset.definition(), rule_slots(ruleset));
    frame.slots[ruleset.rules().parameters..][..coords.len()].clone_from_slice(coords);
    set_mover(&mut frame.slots, ruleset.rules(), player);
    frame
}

pub(super) fn set_mover(slots: &mut [Value], rules: &ir::Game, player: Player) {
    if let Some(slot) = rules.mover_slot {
        slots[slot] = Value::Outcome(player.outcome());
    }
}
