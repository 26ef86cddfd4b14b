//! The other sums and products, incentives and uptimals.

use crate::base::{Budget, Error, Map, Result, stack};
use crate::interp::Arguments;
use crate::solver::answers::{exported, try_form};
use crate::solver::positions::{is_impartial, options};
use crate::solver::sides::{finished, form, sides};
use crate::solver::state::Solver;
use crate::theory::{Forms, Literal, Literals, Player, Uptimal};
use crate::value::{Detail, Game, Record, Value, Written};

/// Games as they are written, on their way into the theory and back.
#[derive(Default)]
struct Transcript {
    literals: Literals,
    /// None while a game's options are being read.
    read: Map<Game, Option<Literal>>,
    games: Map<Literal, Game>,
}

impl Transcript {
    fn read(&mut self, solver: &mut Solver, game: &Game) -> Result<Literal> {
        let is_loopy =
            || Error::new(format!("this needs a short game, and {} is loopy as it is written", game.brief()));
        if let Some(known) = self.read.get(game) {
            return known.ok_or_else(is_loopy);
        }
        // A declared win or draw is refused here.
        sides(solver, game)?.as_short().ok_or_else(is_loopy)?;
        self.read.insert(game.clone(), None);
        let mut sides = [vec![], vec![]];
        for player in Player::BOTH {
            for option in options(solver, game, player)? {
                sides[player as usize].push(stack::deep(|| self.read(solver, &option))?);
            }
        }
        let literal = self.literals.form(sides, &mut solver.forms, &solver.budget)?;
        self.read.insert(game.clone(), Some(literal));
        Ok(literal)
    }

    fn both(&mut self, solver: &mut Solver, arguments: &Arguments) -> Result<[Literal; 2]> {
        Ok([self.read(solver, &arguments[0].as_game()?)?, self.read(solver, &arguments[1].as_game()?)?])
    }

    fn game(&mut self, forms: &mut Forms, literal: Literal) -> Game {
        if let Some(known) = self.games.get(&literal) {
            return known.clone();
        }
        let sides = Player::BOTH.map(|player| self.literals.options(literal, player));
        let options = sides
            .each_ref()
            .map(|side| Vec::from_iter(side.iter().map(|&option| stack::deep(|| self.game(forms, option)))));
        let is_impartial = sides[0] == sides[1] && options[0].iter().all(is_impartial);
        let game =
            Game::from(Written::new(forms.export(self.literals.value(literal)), options, [false; 2], is_impartial));
        self.games.entry(literal).or_insert(game).clone()
    }
}

type Sum = fn(&mut Literals, Literal, Literal, &mut Forms, &Budget) -> Result<Literal>;

/// The result keeps its form, on which a further sum may depend.
pub fn as_written(solver: &mut Solver, arguments: &Arguments, sum: Sum) -> Result<Value> {
    let mut transcript = Transcript::default();
    let [g, h] = transcript.both(solver, arguments)?;
    let sum = sum(&mut transcript.literals, g, h, &mut solver.forms, &solver.budget)?;
    let game = transcript.game(&mut solver.forms, sum);
    finished(solver, game)
}

pub fn ordinal_sum(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (g, h) = (arguments[0].as_game()?, arguments[1].as_game()?);
    if [&g, &h].into_iter().all(|game| !game.has_loopy_form() && try_form(solver, game).is_ok()) {
        return as_written(solver, arguments, Literals::ordinal_sum);
    }
    let mut base = [vec![], vec![]];
    for player in Player::BOTH {
        base[player as usize] =
            options(solver, &g, player)?.iter().map(|option| sides(solver, option)).collect::<Result<_>>()?;
    }
    let h = sides(solver, &h)?;
    solver.forms.ordinal_sum(&base, h, &solver.budget).map(|sum| solver.forms.export_sides(sum).into())
}

pub fn conway_product(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let mut transcript = Transcript::default();
    let [g, h] = transcript.both(solver, arguments)?;
    transcript.literals.conway_product(g, h, &mut solver.forms, &solver.budget).map(|product| exported(solver, product))
}

pub fn norton_product(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let [g, unit] = [0, 1].map(|place| form(solver, &arguments[place].as_game()?));
    solver.forms.norton_product(g?, unit?, &solver.budget).map(|product| exported(solver, product))
}

pub fn overheat(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let [g, from, to] = [0, 1, 2].map(|place| form(solver, &arguments[place].as_game()?));
    solver.forms.overheat(g?, from?, to?, &solver.budget).map(|heated| exported(solver, heated))
}

pub fn incentives(solver: &mut Solver, arguments: &Arguments, players: &[Player]) -> Result<Value> {
    let g = form(solver, &arguments[0].as_game()?)?;
    let all = solver.forms.incentives(g, players, &solver.budget)?;
    Ok(Value::set(all.into_iter().map(|incentive| exported(solver, incentive)).collect()))
}

pub fn up_power(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let n = u32::try_from(arguments[0].as_count()?).ok().filter(|&n| n > 0);
    let n = n.ok_or_else(|| {
        Error::new(format!("the exponent must be from 1 to {}", u32::MAX)).hint("`up_power(1)` is `up`")
    })?;
    solver.forms.up_power(n, &solver.budget).map(|power| exported(solver, power))
}

pub fn uptimal(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let g = form(solver, &arguments[0].as_game()?)?;
    let record = |Uptimal { number, star, ups }| {
        Record::value(
            "uptimal",
            vec![("number", Value::from(number)), ("star", Value::from(star)), ("ups", Value::from_iter(ups))],
            Detail::None,
        )
    };
    Ok(solver.forms.uptimal(g, &solver.budget)?.map(record).into())
}
