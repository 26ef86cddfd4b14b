//! Explains a Grundy value: by the mex, or for a sum by the nim-sum.

use num_bigint::BigUint;

use super::lines::{MOST, ONE, and_more, has_options, step};
use crate::base::Result;
use crate::solver::answers::grundy;
use crate::solver::positions::options;
use crate::solver::questions::winning::winning_moves;
use crate::solver::sides::finished;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::{Game, Line, Value};

pub fn explain_mex(solver: &mut Solver, g: &Game, value: Value, lines: &mut Vec<Line>) -> Result<()> {
    let options = options(solver, g, Player::Left)?;
    let values = options.iter().map(|option| grundy(solver, option)).collect::<Result<Vec<_>>>()?;
    lines.push([step!["options": ("game", g)], has_options(options.len())].concat());
    for (option, value) in options.into_iter().zip(&values).take(MOST) {
        lines.push(
            step!["option": "  ", ("game", finished(solver, option)?), " has Grundy value ", ("value", value.clone())],
        );
    }
    and_more(lines, values.len());
    let least = "Its Grundy value is the least natural number that no option has: mex ";
    lines.push(step!["mex": least, ("of", Value::set(values)), " = ", ("value", value), "."]);
    explain_verdict(solver, g, lines)
}

fn explain_verdict(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    lines.push(match winning_moves(solver, g, Player::Left, ONE)?.moves.pop() {
        Some(best) => step![
            "winning move": "That is not 0, so it is an N-position: the player to move wins by going to ",
            ("to", best),
            ", of value 0."
        ],
        None => {
            step!["loss": "That is 0, so it is a P-position: the player to move loses, as no move keeps the value at 0."]
        }
    });
    Ok(())
}

pub fn explain_nim_sum(solver: &mut Solver, g: &Game, total: Value, lines: &mut Vec<Line>) -> Result<()> {
    let parts: Vec<Game> = g.terms().iter().map(|term| Game::sum([term.clone()])).collect();
    let values = parts.iter().map(|part| grundy(solver, part)?.as_natural()).collect::<Result<Vec<_>>>()?;
    let (sum, width) =
        (total.as_natural()?, values.iter().map(|value| value.bits()).max().unwrap_or(0).max(1) as usize);
    lines.push(step![
        "rule": "The Grundy value of a sum is the nim-sum of its parts' values: add them in binary without carrying."
    ]);
    let binary = |value: &BigUint| {
        let digits = value.to_str_radix(2);
        format!("  {}{digits}  ", "0".repeat(width - digits.len()))
    };
    for (part, value) in parts.iter().zip(&values).take(MOST) {
        lines.push(
            step!["part": binary(value), ("game", part), " has Grundy value ", ("value", Value::from(value.clone()))],
        );
    }
    and_more(lines, parts.len());
    lines.extend([
        vec![format!("  {}", "-".repeat(width)).into()],
        step!["nim-sum": binary(&sum), "the nim-sum is ", ("value", total)],
    ]);
    if let Some((part, value)) = parts.iter().zip(&values).find(|(_, value)| (*value ^ &sum) < **value) {
        let [old, new] = [value.clone(), value ^ &sum].map(Value::from);
        let why = ", as it has the nim-sum's highest bit; by the mex rule it has an option of that value.";
        lines.push(step!["cancel": "To cancel the nim-sum, ", ("part", part), " can go from ", ("from", old), " down to ", ("to", new), why]);
    }
    explain_verdict(solver, g, lines)
}
