//! Explains what a partizan value means for play: who wins and how, what is at stake, and in which part.

use std::cmp::Ordering;

use num_rational::BigRational;
use num_traits::Signed;

use super::lines::{MOST, and_more, extra, pieces, step};
use crate::base::Result;
use crate::solver::answers::{exported, is_as_good};
use crate::solver::positions::{Move, moves};
use crate::solver::sides::{finished, form};
use crate::solver::state::Solver;
use crate::theory::{Form, Player};
use crate::value::{Game, Line, Value};

fn parts(g: &Game) -> Vec<Game> {
    g.terms().iter().map(|term| Game::sum([term.clone()])).collect()
}

pub fn explain_sum(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(step!["rule": "The value of a sum is the sum of its parts' values."]);
    for part in parts(g).iter().take(MOST) {
        let own = form(solver, part)?;
        let thermograph = solver.forms.thermograph(own, &solver.budget)?;
        let mut line = step!["part": "  "];
        line.extend(if part.has_position() { pieces![("game", part), " = "] } else { vec![] });
        line.extend(pieces![("value", exported(solver, own))]);
        line.extend(match thermograph.temperature.is_positive() {
            true => pieces![
                ", with mean ",
                ("mean", Value::from(thermograph.mean)),
                " and temperature ",
                ("temperature", Value::from(thermograph.temperature))
            ],
            false if solver.forms.as_number(own).is_some() => pieces![", a number: a move in it only loses ground"],
            false => pieces![", in which no points are at stake, but only the last move"],
        });
        lines.push(line);
    }
    and_more(lines, g.terms().len());
    explain_outcome(solver, g, "They add up to ", lines)
}

fn sign(order: Option<Ordering>) -> &'static str {
    order.map_or("confused with 0", |order| ["negative", "zero", "positive"][(order as isize + 1) as usize])
}

pub fn explain_outcome(solver: &mut Solver, g: &Game, lead: &str, lines: &mut Vec<Line>) -> Result<()> {
    let whole = form(solver, g)?;
    let order = solver.forms.compare(whole, Form::ZERO, &solver.budget)?;
    let meaning = match order {
        Some(Ordering::Greater) => ": Left wins, whoever starts.",
        Some(Ordering::Less) => ": Right wins, whoever starts.",
        Some(Ordering::Equal) => ": the second player wins.",
        None => ": the first player wins.",
    };
    lines.push(step!["value": lead, ("value", exported(solver, whole)), ", which is ", ("sign", sign(order)), meaning]);
    extra(solver, lines, |solver| {
        let mut lines = vec![];
        Player::BOTH.into_iter().try_for_each(|player| explain_start(solver, g, player, &mut lines))?;
        lines.extend(order.is_none().then(|| {
            step!["confused": "Right's win shows that it is not at least 0, and Left's that it is not at most 0. That is what \"confused\" means."]
        }));
        Ok(lines)
    })?;
    extra(solver, lines, |solver| explain_heat(solver, whole).map(Vec::from_iter))
}

/// A move, and what tells how good it is.
struct Judged {
    made: Move,
    value: Form,
    wins: bool,
    /// The number at which play then stops.
    stop: BigRational,
    /// That of the part in which it is made.
    temperature: BigRational,
}

fn explain_start(solver: &mut Solver, g: &Game, player: Player, lines: &mut Vec<Line>) -> Result<()> {
    let (parts, mut judged) = (parts(g), vec![]);
    for made in moves(solver, g, player)? {
        let (value, part) = (form(solver, &made.option)?, form(solver, &parts[made.part])?);
        let (wins, stop) =
            (is_as_good(solver, player, value, Form::ZERO)?, solver.forms.stop(value, player.other(), &solver.budget)?);
        judged.push(Judged {
            made,
            value,
            wins,
            stop,
            temperature: solver.forms.thermograph(part, &solver.budget)?.temperature,
        });
    }
    let score = |one: &&Judged| {
        (one.wins, if player == Player::Left { one.stop.clone() } else { -&one.stop }, one.temperature.clone())
    };
    let Some(best) = judged.iter().rev().max_by_key(score) else {
        lines.push(step!["no move": "Going first, ", player, " has no move, and loses."]);
        return Ok(());
    };
    let mut line = match best.wins {
        true => step!["winning move": "Going first, ", player, " wins by"],
        false => step!["best move": "Going first, ", player, " loses whatever the move, and does best by"],
    };
    let (part, result) = (&parts[best.made.part], finished(solver, best.made.result.clone())?);
    line.extend(match parts.len() {
        1 => pieces![" moving to ", ("to", result)],
        _ => pieces![" playing in ", ("part", finished(solver, part.clone())?), ", to ", ("to", result)],
    });
    let order = solver.forms.compare(best.value, Form::ZERO, &solver.budget)?;
    line.extend(pieces![". That leaves ", ("value", exported(solver, best.value))]);
    line.extend(match order {
        Some(Ordering::Equal) => pieces![format!(", where {} must move, and loses.", player.other())],
        _ => pieces![", which is ", ("sign", sign(order)), "."],
    });
    lines.push(line);
    let hottest = judged.iter().rev().max_by_key(|one| &one.temperature).filter(|one| one.temperature.is_positive());
    if let Some(hottest) = hottest.filter(|_| parts.len() > 1) {
        lines.push(match hottest.temperature == best.temperature {
            true => step!["hottest": "  That is the hottest part, where most is at stake."],
            false => step![
                "not hottest": "  The hottest part is ",
                ("part", finished(solver, parts[hottest.made.part].clone())?),
                ", but no move in it does as well: temperature is only a guide."
            ],
        });
    }
    Ok(())
}

fn explain_heat(solver: &mut Solver, g: Form) -> Result<Option<Line>> {
    let (forms, budget) = (&mut solver.forms, &solver.budget);
    let thermograph = forms.thermograph(g, budget)?;
    if !thermograph.temperature.is_positive() {
        return Ok(None);
    }
    let options = [forms.options(g, Player::Left, budget)?, forms.options(g, Player::Right, budget)?].concat();
    let is_switch = options.iter().all(|&option| forms.as_number(option).is_some());
    let [left, right] = [forms.stop(g, Player::Left, budget)?, forms.stop(g, Player::Right, budget)?].map(Value::from);
    let (left, right) = (("left_stop", left), ("right_stop", right));
    let (mean, temperature) =
        (("mean", Value::from(thermograph.mean)), ("temperature", Value::from(thermograph.temperature)));
    Ok(Some(match is_switch {
        true => step![
            "switch": "It is a switch: Left can take ", left, " and Right ", right, ", so both are eager to move. Its mean, ", mean,
            ", lies halfway between. Its temperature, ", temperature, ", is half the difference: what the first move gains over the mean."
        ],
        false => step![
            "hot": "It is hot. Play stops at ", left, " if Left starts, and at ", right, " if Right does. Its mean, ", mean,
            ", is what each of many copies is worth. Its temperature, ", temperature, ", is the tax on each move at which neither would hurry."
        ],
    }))
}
