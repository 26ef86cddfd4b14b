//! The options of a term, as games.

use crate::base::{Error, Flow, Map, Result, Set};
use crate::interp;
use crate::solver::state::Solver;
use crate::theory::hackenbush::Colour;
use crate::theory::{Gain, Player, Points};
use crate::value::{Atom, Game, Position, Term};

/// Gets what a move makes of one term.
type Visit<'a> = &'a mut dyn FnMut(&mut Solver, Game, Gain) -> Result<Flow>;

pub fn each_option(solver: &mut Solver, term: &Term, player: Player, visit: Visit) -> Result<Flow> {
    let mover = if term.negated { player.other() } else { player };
    let mut visit = |solver: &mut Solver, option: Game, gain| {
        visit(solver, if term.negated { option.negated() } else { option }, gain)
    };
    let options: &mut dyn Iterator<Item = Game> = match &term.atom {
        // The rule would list every cut at once, which for a long stalk takes quadratic memory.
        Atom::Position(position) if !solver.is_plain && position.ruleset.is_hackenbush() => {
            let (picture, edges) = (&position.coords[0], interp::hackenbush::edges(&position.coords[0])?);
            &mut (0..edges.len()).filter_map(move |index| {
                let rest = || position.ruleset.at([interp::hackenbush::cut(picture, &edges, index)]).into();
                edges[index].colour.is_cut_by(mover).then(rest)
            })
        }
        Atom::Position(Position { ruleset, coords }) => {
            return interp::moves(solver, ruleset, coords, mover, &|_| true, &mut |host, reached, gain| {
                visit(Solver::behind(host), reached.to_game(ruleset), gain)
            });
        }
        Atom::Multiple(multiple) => {
            let one = Game::from(multiple.atom.clone());
            let others = one.times(&(&multiple.copies - 1u8));
            return each_option(solver, &one.terms()[0], mover, &mut |solver, option, gain| {
                visit(solver, option.plus(&others), gain)
            });
        }
        Atom::Written(written) => {
            let pass = written.passes[mover as usize].then(|| term.atom.clone().into());
            &mut written.options[mover as usize].iter().cloned().chain(pass)
        }
        Atom::Value(value) if value.is_loopy() => {
            let sides = solver.forms.import_sides(value, &solver.budget)?;
            let options = solver.forms.options_of(sides, mover, &solver.budget)?.ok_or_else(|| {
                let game = Game::from(term.atom.clone()).brief();
                Error::new(format!("{game} is known only by its sides, so it has no options to list"))
                    .hint("ask for those of `onside(g)` or `offside(g)`")
            })?;
            let mut values = Vec::from_iter(options.into_iter().map(|option| solver.forms.export_sides(option)));
            values.sort();
            &mut values.into_iter().map(|value| Atom::Value(value).into())
        }
        Atom::Value(value) => {
            let form = solver.forms.import(value, &solver.budget)?;
            let forms = solver.forms.options(form, mover, &solver.budget)?;
            let games: Vec<Game> =
                forms.into_iter().map(|form| Atom::Value(solver.forms.export(form)).into()).collect();
            &mut games.into_iter()
        }
    };
    for option in options {
        solver.budget.spend(16)?;
        if visit(solver, option, Gain::default())? == Flow::Stop {
            return Ok(Flow::Stop);
        }
    }
    Ok(Flow::Continue)
}

/// Whether both players have the same moves by the way the game is written.
pub fn is_impartial(game: &Game) -> bool {
    game.terms().iter().all(|term| match term.counted().0 {
        Atom::Position(position) if position.ruleset.is_hackenbush() => interp::hackenbush::edges(&position.coords[0])
            .is_ok_and(|edges| edges.iter().all(|edge| edge.colour == Colour::Green)),
        Atom::Position(position) => !position.ruleset.rules().is_partizan,
        Atom::Value(value) => value.as_nimber().is_some(),
        Atom::Written(written) => written.is_impartial,
        Atom::Multiple(_) => unreachable!("a multiple holds no other"),
    })
}

/// `instead` says what to ask of a partizan game.
pub fn require_impartial(game: &Game, question: &str, instead: &str) -> Result<()> {
    if is_impartial(game) {
        return Ok(());
    }
    Err(Error::new(format!("`{question}` needs an impartial game, and {} is partizan", game.brief())).hint(instead))
}

pub fn options(solver: &mut Solver, game: &Game, player: Player) -> Result<Vec<Game>> {
    let mut found = Distinct::default();
    for (index, term) in distinct_terms(game) {
        each_option(solver, term, player, &mut |solver, option, _| {
            solver.budget.spend(game.terms().len() * 4)?;
            found.push(game.replacing(index, &option));
            Ok(Flow::Continue)
        })?;
    }
    Ok(found.games)
}

/// A move in one part of a sum.
pub struct Move {
    /// The index of the term.
    pub part: usize,
    /// What becomes of that term, and of the whole.
    pub result: Game,
    pub option: Game,
    pub gain: Gain,
}

impl Move {
    /// Whether play goes on alike after both.
    pub fn is_like(&self, other: &Move) -> bool {
        self.option == other.option && self.gain.again == other.gain.again
    }
}

/// Every move, also those that lead to the same option.
pub fn moves(solver: &mut Solver, game: &Game, player: Player) -> Result<Vec<Move>> {
    let mut found = vec![];
    for (part, term) in game.terms().iter().enumerate() {
        each_option(solver, term, player, &mut |solver, result, gain| {
            solver.budget.spend(game.terms().len() * 4)?;
            found.push(Move { part, option: game.replacing(part, &result), result, gain });
            Ok(Flow::Continue)
        })?;
    }
    Ok(found)
}

/// Each option once for each player who may be next to move there, where it first appears and with the most points.
pub fn distinct_moves(solver: &mut Solver, game: &Game, player: Player) -> Result<Vec<Move>> {
    moves(solver, game, player).map(without_repeats)
}

pub fn without_repeats(moves: Vec<Move>) -> Vec<Move> {
    let (mut kept, mut places) = (Vec::<Move>::new(), Map::default());
    for made in moves {
        let place = *places.entry((made.option.clone(), made.gain.again)).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(first) if made.gain.points > first.gain.points => first.gain = made.gain,
            Some(_) => {}
            None => kept.push(made),
        }
    }
    kept
}

/// What the `final` rules of all its parts pay the player who is to move, and the other.
pub fn final_points(solver: &mut Solver, game: &Game, mover: Player) -> Result<[Points; 2]> {
    game.written_out(&solver.budget)?.terms().iter().try_fold([Points::ZERO, Points::ZERO], |paid, term| {
        let Some(position) = term.position() else { return Ok(paid) };
        let more = interp::final_points(solver, position, if term.negated { mover.other() } else { mover })?;
        Ok([0, 1].map(|side| &paid[side] + &more[side]))
    })
}

/// What they add to the lead of the player who is to move.
pub fn final_lead(solver: &mut Solver, game: &Game, mover: Player) -> Result<Points> {
    final_points(solver, game, mover).map(|[own, others]| &own + &-&others)
}

/// The terms with their indices, less repeats: a move in the second of two equal terms gives nothing new.
pub fn distinct_terms(game: &Game) -> impl Iterator<Item = (usize, &Term)> {
    let mut seen = Set::default();
    game.terms().iter().enumerate().filter(move |(_, term)| seen.insert(*term))
}

/// Games in the order of their finding, each once.
#[derive(Default)]
pub struct Distinct {
    pub games: Vec<Game>,
    seen: Set<Game>,
}

impl Distinct {
    pub fn push(&mut self, game: Game) {
        if self.seen.insert(game.clone()) {
            self.games.push(game);
        }
    }
}
