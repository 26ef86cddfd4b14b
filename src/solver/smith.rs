//! Smith's values of the positions of an impartial game with cycles. All that lies below one is valued at once.

use super::positions::{Sums, list_below};
use super::state::Solver;
use crate::algorithms::search::{Attempt, Halt};
use crate::theory::{SmithValue, smith_values};
use crate::value::Game;

pub fn smith_value(solver: &mut Solver, game: &Game) -> Attempt<SmithValue> {
    let listing = list_below(solver, game, Sums::Impartial, |solver, node, ending| match ending {
        Some(_) => Err(Halt::Declared(node)),
        None => Ok(solver.store.smith.get(&node).cloned()),
    });
    listing?.map_or_else(Ok, |listing| {
        let graph = Vec::from_iter(listing.options.into_iter().map(|[options, _]| options));
        let values = smith_values(&graph, &solver.budget)?;
        let own = values[0].clone();
        solver.store.smith.extend(listing.nodes.into_iter().zip(values));
        Ok(own)
    })
}
