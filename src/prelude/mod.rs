//! The rulesets that every session starts with, written in the language.

pub const TEXT: &str = concat!(
    include_str!("pictures.game"),
    "\n",
    include_str!("heaps.game"),
    "\n",
    include_str!("coordinates.game"),
    "\n",
    include_str!("boards.game"),
    "\n",
    include_str!("graphs.game"),
    "\n",
    include_str!("connections.game"),
    "\n",
    include_str!("scoring.game"),
);
