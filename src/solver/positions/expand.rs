//! The options of one position, as nodes. They come from the interpreter, and from native code once that pays.

use std::sync::Arc;

use smallvec::SmallVec;

use super::moves::each_option;
use super::nodes::{Part, intern, part_of, push_parts};
use crate::algorithms::search::nodes::write_number;
use crate::algorithms::search::{Attempt, END, Halt, Node};
use crate::base::{Flow, Result};
use crate::interp::{self, Reached};
use crate::ir;
use crate::jit::{Exit, Generator};
use crate::shape::{self, Rules, UNROLL};
use crate::solver::codec::Codec;
use crate::solver::native::Server;
use crate::solver::state::Solver;
use crate::solver::store::{FIRST_RULESET, Store};
use crate::theory::Player;
use crate::value::Position;

/// A search has this many positions interpreted before its moves are compiled.
const POSITIONS_BEFORE_COMPILING: usize = 500;
const MAX_ENTRIES: usize = 64;
/// A game whose lists take more lengths than this is left to the interpreter.
const MAX_GENERATORS: usize = 16;

/// Compiled moves, with the lengths of a position's coordinates and its integers.
type Prepared = (Arc<Generator>, Vec<usize>, Vec<i64>);

fn generator(solver: &mut Solver, index: usize, position: &Position) -> Result<Option<Prepared>> {
    let entry = &mut solver.rulesets.entries[index].search;
    entry.expanded += 1;
    if solver.is_plain || entry.expanded < solver.budget.threshold(POSITIONS_BEFORE_COMPILING) {
        return Ok(None);
    }
    let Some(cell) = shape::entries(&position.coords).filter(|cell| (1..=MAX_ENTRIES).contains(&cell.len())) else {
        return Ok(None);
    };
    let lengths = shape::lengths(&position.coords);
    if !entry.generators.contains_key(&lengths) && entry.generators.len() < MAX_GENERATORS {
        // A rule may ask about this very game while its constants are evaluated.
        entry.generators.insert(lengths.clone(), None);
        let rules = Rules::with_lengths(solver, &position.ruleset, &lengths, cell.len().max(UNROLL))?;
        let entry = &mut solver.rulesets.entries[index].search;
        entry.obstacle = entry.obstacle.or(rules.as_ref().and_then(Rules::out_of_reach));
        entry.generators.insert(lengths.clone(), rules.as_ref().and_then(Generator::compile).map(Arc::new));
    }
    Ok(solver.rulesets.entries[index]
        .search
        .generators
        .get(&lengths)
        .cloned()
        .flatten()
        .map(|code| (code, lengths, cell)))
}

pub fn push_options_of_part(
    solver: &mut Solver,
    part: Node,
    player: Player,
    options: &mut Vec<Node>,
    most: usize,
) -> Attempt<()> {
    match part_of(solver, part) {
        Part::Position(position) => push_options_of_position(solver, &position, player, options, most),
        Part::Other(term) => {
            each_option(solver, &term, player, &mut |solver, option| {
                push_parts(solver, &option, options)?;
                options.push(END);
                Ok(Flow::Continue)
            })?;
            Ok(())
        }
    }
}

/// Appends a position's options, unless that takes the store past `most` nodes.
fn push_options_of_position(
    solver: &mut Solver,
    position: &Position,
    player: Player,
    options: &mut Vec<Node>,
    most: usize,
) -> Attempt<()> {
    let (ruleset, arity) = (solver.index_of(&position.ruleset), position.coords.len());
    if let Some((code, lengths, cell)) = generator(solver, ruleset, position)? {
        let (before, kinds) = (options.len(), &position.ruleset.rules().coordinates);
        let lists: SmallVec<[_; 4]> =
            kinds.iter().zip(lengths).map(|(its, length)| (its.kind == ir::Kind::List).then_some(length)).collect();
        let mut emit = |solver: &mut Solver, row: &[i64]| {
            let Store { nodes, key, .. } = &mut solver.store;
            for entries in row.chunks(cell.len()) {
                key.clear();
                write_number(key, ruleset as u64 + FIRST_RULESET);
                Codec::write_entries(key, &lists, entries);
                options.push(nodes.intern(key, &solver.budget)?);
            }
            options.push(END);
            Ok(Flow::stop_if(nodes.len() > most))
        };
        match code.run(&cell, &mut Server { solver, emit: &mut emit })? {
            Exit::Done => return Ok(()),
            Exit::Stopped => return Err(Halt::Spent),
            _ => options.truncate(before),
        }
    }
    let flow = interp::moves(solver, &position.ruleset, &position.coords, player, &|_| true, &mut |host, reached| {
        let solver = Solver::behind(host);
        match reached {
            Reached::Game(game) => push_parts(solver, game, options)?,
            Reached::Own(all) => {
                for coords in all.chunks(arity) {
                    options.push(intern(solver, ruleset as u64 + FIRST_RULESET, coords)?);
                }
            }
        }
        options.push(END);
        Ok(Flow::stop_if(solver.store.len() > most))
    })?;
    if flow == Flow::Stop { Err(Halt::Spent) } else { Ok(()) }
}
