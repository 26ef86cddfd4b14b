//! The options of one position, as nodes. They come from the interpreter, and from native code once that pays.

use super::keys::KeyGraph;
use super::moves::each_option;
use super::nodes::{Part, has_gains, intern, part_of, push_parts};
use crate::algorithms::search::nodes::write_number;
use crate::algorithms::search::{Attempt, END, Halt, Node, Options};
use crate::base::Flow;
use crate::interp::{self, Reached};
use crate::jit::Listed;
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::solver::codec::Codec;
use crate::solver::keys::Keys;
use crate::solver::state::Solver;
use crate::solver::store::{FIRST_RULESET, Store};
use crate::theory::{Gain, Player};
use crate::value::Position;

/// A search has this many positions interpreted before its moves are compiled.
const POSITIONS_BEFORE_COMPILING: usize = 500;
/// The layout of the keys may change this often, and once more for each such number of positions.
const SPARE_COMPILATIONS: usize = 24;

/// For a search in which the players alternate. It halts at a position whose moves may have gains.
pub fn push_options_of_part(
    solver: &mut Solver,
    part: Node,
    player: Player,
    options: &mut Vec<Node>,
    most: usize,
) -> Attempt<()> {
    if has_gains(solver, part) {
        return Err(Halt::Declared(part));
    }
    push_moves_of_part(solver, part, player, (options, &mut vec![]), most)
}

/// The same for any search. It also appends the gain of each move, if the part's rules have any.
pub fn push_moves_of_part(
    solver: &mut Solver,
    part: Node,
    player: Player,
    (options, gains): (&mut Vec<Node>, &mut Vec<Gain>),
    most: usize,
) -> Attempt<()> {
    match part_of(solver, part) {
        Part::Position(position) => push_options_of_position(solver, &position, player, (options, gains), most),
        Part::Other(term) => {
            let has_gains = has_gains(solver, part);
            each_option(solver, &term, player, &mut |solver, option, gain| {
                push_parts(solver, &option, options)?;
                options.push(END);
                gains.extend(has_gains.then_some(gain));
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
    (options, gains): (&mut Vec<Node>, &mut Vec<Gain>),
    most: usize,
) -> Attempt<()> {
    let (ruleset, arity) = (solver.index_of(&position.ruleset), position.coords.len());
    let has_gains = position.ruleset.rules().has_gains();
    let search = &mut solver.rulesets.entries[ruleset].search;
    search.expanded += 1;
    if search.expanded == solver.budget.threshold(POSITIONS_BEFORE_COMPILING).max(1) && !solver.is_plain && !has_gains {
        search.keys = Some(Box::default());
    }
    let compilations = SPARE_COMPILATIONS + search.expanded / POSITIONS_BEFORE_COMPILING;
    if let Some(mut keys) = search.keys.take_if(|keys| keys.compilations < compilations) {
        let pushed = push_natively(solver, (ruleset, position), &mut keys, player, options, most);
        let search = &mut solver.rulesets.entries[ruleset].search;
        (search.is_native, search.keys) = (search.is_native || keys.is_native(), Some(keys));
        if pushed? {
            return Ok(());
        }
    }
    let before = solver.budget.steps();
    let flow =
        interp::moves(solver, &position.ruleset, &position.coords, player, &|_| true, &mut |host, reached, gain| {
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
            gains.extend(has_gains.then_some(gain));
            Ok(Flow::stop_if(solver.store.len() > most))
        })?;
    solver.note_interpreted(&position.ruleset, before);
    if flow == Flow::Stop { Err(Halt::Spent) } else { Ok(()) }
}

/// False if the interpreter must do it. The position comes with the index of its ruleset.
fn push_natively(
    solver: &mut Solver,
    (ruleset, position): (usize, &Position),
    keys: &mut Keys,
    player: Player,
    options: &mut Vec<Node>,
    most: usize,
) -> Attempt<bool> {
    let Ok(root) = keys.root(&position.coords) else {
        // Trying costs time too.
        keys.compilations += 1;
        solver.rulesets.entries[ruleset].search.clauses.get_or_insert_default();
        return Ok(false);
    };
    let (words, mut listed) =
        (keys.packing.words, Options { words: std::mem::take(&mut solver.store.words), length: 0 });
    let mut graph = KeyGraph::new(solver, &position.ruleset, keys);
    let is_listed = matches!(
        graph.push_natively(&root[..words], player, &mut listed)?,
        Some(Listed::Options(_) | Listed::Ending(_))
    );
    let (head, mut lists, mut entries) = (ruleset as u64 + FIRST_RULESET, vec![], vec![]);
    for option in listed.words[..listed.length].chunks(words) {
        lists.clear();
        entries.clear();
        if option[0] & FINISHED == 0 {
            options.push(if keys.packing.entries(option, &mut lists, &mut entries).is_some() {
                let Store { nodes, key, .. } = &mut solver.store;
                key.clear();
                write_number(key, head);
                Codec::write_entries(key, &lists, &entries);
                nodes.intern(key, &solver.budget)?
            } else {
                intern(solver, head, &keys.packing.unpack(option))?
            });
        }
        options.extend((option[0] & MORE_PARTS == 0).then_some(END));
        if solver.store.len() > most {
            return Err(Halt::Spent);
        }
    }
    solver.budget.spend(4 * listed.length)?;
    solver.store.words = listed.words;
    Ok(is_listed)
}
