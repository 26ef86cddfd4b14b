//! Winning moves.

use num_bigint::BigUint;

use super::cycles::Cycles;
use super::progress::makes_progress;
use super::scoring::ends_ahead;
use crate::algorithms::search::{Halt, Verdict};
use crate::base::{Error, Fault, Flow, Result};
use crate::ir::Operator;
use crate::shape::{HeapRules, Shape};
use crate::solver::answers::{answer, grundy, is_as_good, listed_winning_moves, prospect, try_grundy, verdict};
use crate::solver::positions::{Distinct, distinct_moves, distinct_terms, each_option, is_impartial, search_error};
use crate::solver::request::{Answer, DEFAULT_LIMIT, Want};
use crate::solver::sides::{finished, form, sides};
use crate::solver::state::Solver;
use crate::theory::{Form, Gain, Player};
use crate::value::{Atom, Game, Position, Term, Value, number};

/// So many positions go into showing that the play of a part ends.
const POSITIONS_OF_A_PART: usize = 200_000;

/// How much of a list of winning moves is wanted.
#[derive(Clone, Copy)]
pub struct Extent {
    pub moves: usize,
    /// How many options may be looked at.
    pub looks: usize,
    /// How many positions may go into showing that a move cannot be undone.
    pub positions: usize,
    /// Whether an option that cannot be decided is an error, rather than the end of the list.
    pub is_strict: bool,
    /// Whether the game's value is known, and may tell the moves.
    pub has_value: bool,
}

impl Extent {
    pub const ALL: Extent =
        Extent { moves: usize::MAX, looks: usize::MAX, positions: DEFAULT_LIMIT, is_strict: true, has_value: false };
}

/// The first few winning moves.
pub struct Winning {
    /// None if they are either player's.
    pub player: Option<Player>,
    /// Whether there is one.
    pub can_win: bool,
    pub moves: Vec<Value>,
    /// False if there are more, or if the options were too many to look through.
    pub complete: bool,
}

/// What a term must become for the move to win.
enum Aim {
    Grundy(Value),
    /// At least this for Left, at most this for Right.
    Form(Form),
    /// No theory of sums applies: the whole option must be lost for the other player.
    Loss,
}

/// A search for the winner does not see cycles. So in an impartial game its list stands only where no move can fail to
/// make progress: an only winning move is the quickest.
pub fn winning_moves(solver: &mut Solver, game: &Game, player: Player, extent: Extent) -> Result<Winning> {
    if game.is_scoring() {
        return ahead(solver, game, player, extent);
    }
    let total = answer(solver, if extent.has_value { Want::Outcome } else { Want::Winner(player) }, game, None)?;
    let may_cycle = matches!(total, Answer::Starter(_)) && needs_every_cycle(game, extent) && !ends(solver, game)?;
    let first = listed(solver, game, player, total, if may_cycle { Extent { moves: 1, ..extent } } else { extent })?;
    if !may_cycle || first.complete {
        return Ok(first);
    }
    let total = answer(solver, Want::Outcome, game, None)?;
    listed(solver, game, player, total, extent)
}

/// For the others it is enough to look for the cycles near the game.
fn needs_every_cycle(game: &Game, extent: Extent) -> bool {
    extent.is_strict && is_impartial(game) && !game.has_gains()
}

/// The moves of a scoring game after which the mover ends ahead.
fn ahead(solver: &mut Solver, game: &Game, player: Player, extent: Extent) -> Result<Winning> {
    let (can_win, mut found) = (prospect(solver, game, player, None)? == Verdict::Win, Distinct::default());
    for made in if can_win { distinct_moves(solver, game, player)? } else { vec![] } {
        if found.games.len() <= extent.moves && ends_ahead(solver, &made, player)? {
            found.push(made.option);
        }
    }
    let (complete, moves) = (found.games.len() <= extent.moves, found.games.into_iter().take(extent.moves));
    Ok(Winning { player: Some(player), can_win, moves: moves.map(Value::from).collect(), complete })
}

fn is_from_play(answer: &Answer) -> bool {
    matches!(answer, Answer::Starter(_) | Answer::Verdicts(_))
}

/// A part of a sum may be small where the whole is not, and the search for its Grundy value meets every cycle below it.
fn ends(solver: &mut Solver, game: &Game) -> Result<bool> {
    for position in game.positions() {
        let has_value =
            |solver: &mut Solver| match try_grundy(solver, &position.clone().into(), Some(POSITIONS_OF_A_PART)) {
                Err(Halt::Error(error)) if error.ends_the_run() => Err(error),
                attempt => Ok(attempt.is_ok()),
            };
        let may_be_small = game.is_sum() && is_impartial(game);
        if !(solver.shape(&position.ruleset)?.ends() || (may_be_small && has_value(solver)?)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn listed(solver: &mut Solver, game: &Game, player: Player, total: Answer, mut extent: Extent) -> Result<Winning> {
    let can_win = verdict(solver, &total, player)? == Verdict::Win;
    let (mut found, mut flow) = (Distinct::default(), Flow::Continue);
    let mut searches = can_win;
    if can_win && let Some(moves) = listed_winning_moves(solver, game)? {
        match moves {
            Some(moves) => moves.into_iter().for_each(|option| found.push(option)),
            None if extent.is_strict => {
                return Err(Error::too_large("this position has too many winning moves to list"));
            }
            None => flow = Flow::Stop,
        }
        (searches, flow) = (false, Flow::stop_if(flow == Flow::Stop || found.games.len() > extent.moves));
    }
    let cycles =
        if searches { Cycles::of(solver, game, &total, needs_every_cycle(game, extent))? } else { Cycles::default() };
    for (index, term) in distinct_terms(game).take_while(|_| searches) {
        let aim = aim(solver, &total, term, game)?;
        let mut check = |solver: &mut Solver, option: Game, gain: Gain| {
            let whole = || game.replacing(index, &option);
            let wins = match meets(solver, &aim, &option, player)? {
                Some(wins) => Ok(wins),
                None => wins_by_play(solver, game, &total, &whole(), (player, &gain), extent),
            };
            let wins = wins.and_then(|wins| match wins && cycles.may_undo(term, &option) {
                true => {
                    makes_progress(solver, [game, &whole()], Some([player, gain.next_mover(player)]), extent.positions)
                }
                false => Ok(wins),
            });
            let wins = match wins {
                Err(error) if error.fault == Fault::Size && !extent.is_strict => return Ok(Flow::Stop),
                wins => wins?,
            };
            if wins {
                solver.budget.spend(game.terms().len() * 4)?;
                found.push(whole());
            }
            extent.looks -= 1;
            Ok(Flow::stop_if(found.games.len() > extent.moves || extent.looks == 0))
        };
        flow = match (term.counted(), &aim) {
            // The options of a large Nim heap are too many to list, and each is its own value.
            ((Atom::Position(position), copies), Aim::Grundy(aim)) if is_large_nim_heap(solver, position)? => {
                let signed = |position| Game::sum([Term { atom: Atom::Position(position), negated: term.negated }]);
                let others = signed(position.clone()).times(&copies.map_or(BigUint::ZERO, |copies| copies - 1u8));
                let size = number::apply(Operator::Xor, aim, &grundy(solver, &others)?)?;
                match size < position.coords[0] {
                    true => check(solver, signed(position.ruleset.at([size])).plus(&others), Gain::default())?,
                    false => Flow::Continue,
                }
            }
            _ => each_option(solver, term, player, &mut check)?,
        };
        if flow == Flow::Stop {
            break;
        }
    }
    let moves = found.games.into_iter().take(extent.moves).map(|game| finished(solver, game)).collect::<Result<_>>()?;
    Ok(Winning { player: Some(player), can_win, moves, complete: flow == Flow::Continue })
}

/// The negative of the other terms.
fn aim(solver: &mut Solver, total: &Answer, term: &Term, game: &Game) -> Result<Aim> {
    Ok(match total {
        Answer::Grundy(total) if !game.is_misere() => {
            Aim::Grundy(number::apply(Operator::Xor, total, &grundy(solver, &Game::sum([term.clone()]))?)?)
        }
        Answer::Form(total) => {
            let (own, opposite) =
                (form(solver, &Game::sum([term.clone()]))?, solver.forms.negate(*total, &solver.budget)?);
            Aim::Form(solver.forms.add(own, opposite, &solver.budget)?)
        }
        _ => Aim::Loss,
    })
}

/// Whether what a term becomes meets the aim. None if only play tells, as a form with a short value may have loopy options.
fn meets(solver: &mut Solver, aim: &Aim, result: &Game, player: Player) -> Result<Option<bool>> {
    match aim {
        Aim::Grundy(size) => match try_grundy(solver, result, None) {
            Err(Halt::Cycle(_) | Halt::Partizan) => Ok(None),
            value => value.map(|value| Some(value == *size)).map_err(|halt| search_error(solver, halt)),
        },
        Aim::Form(bound) => {
            sides(solver, result)?.as_short().map(|form| is_as_good(solver, player, form, *bound)).transpose()
        }
        Aim::Loss => Ok(None),
    }
}

fn wins_by_play(
    solver: &mut Solver,
    game: &Game,
    total: &Answer,
    option: &Game,
    (player, gain): (Player, &Gain),
    extent: Extent,
) -> Result<bool> {
    let next = gain.next_mover(player);
    let after = answer(solver, if is_from_play(total) { Want::Winner(next) } else { Want::Outcome }, option, None)?;
    if verdict(solver, &after, next)?.before(gain.again) != Verdict::Win {
        return Ok(false);
    }
    // In an impartial game, only where both came from the retrograde analysis can the option lie on a cycle.
    if matches!((total, after), (Answer::Verdict(_), Answer::Verdict(_))) && !ends(solver, game)? {
        makes_progress(solver, [game, option], None, extent.positions)
    } else {
        Ok(true)
    }
}

fn is_large_nim_heap(solver: &mut Solver, position: &Position) -> Result<bool> {
    let is_nim =
        matches!(&*solver.shape(&position.ruleset)?, Shape::Heaps(HeapRules::AllBut(excluded)) if excluded.is_empty());
    Ok(is_nim && position.coords[0] > Value::Int(1 << 16))
}
