//! Explains a canonical form: dominated and reversible options, and the simplicity rule.

use super::lines::{MOST, and_more, listing, pieces, step};
use super::play::explain_outcome;
use crate::base::Result;
use crate::solver::answers::{exported, is_as_good};
use crate::solver::positions::options;
use crate::solver::sides::form;
use crate::solver::state::Solver;
use crate::theory::{Form, Player};
use crate::value::{Game, Line, Value};

pub fn explain_form(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    let mut sides = [vec![], vec![]];
    for (player, side) in Player::BOTH.into_iter().zip(&mut sides) {
        let options = options(solver, g, player)?;
        lines.push(listing(player, options.len()));
        for (index, option) in options.iter().enumerate() {
            let form = form(solver, option)?;
            side.extend((!side.contains(&form)).then_some(form));
            if index < MOST {
                let value = exported(solver, form);
                lines.push(if option.has_position() {
                    step!["option": "  ", ("game", option), " = ", ("value", value)]
                } else {
                    step!["option": "  ", ("value", value)]
                });
            }
        }
        and_more(lines, options.len());
    }
    lines.push([step!["form": "So the game is "], braces(solver, &sides), pieces!["."]].concat());
    let (whole, mut steps) = (form(solver, g)?, vec![]);
    while drop_dominated(solver, &mut sides, &mut steps)? || bypass_reversible(solver, whole, &mut sides, &mut steps)? {
    }
    let count = steps.len();
    lines.extend(steps.into_iter().take(MOST));
    and_more(lines, count);
    let form = braces(solver, &sides);
    lines.push(match is_simplest_number(solver, whole, &sides) {
        true => {
            let why = " by the simplicity rule: the simplest number above Left's options and below Right's.";
            [step!["simplicity":], form, pieces![" is ", ("value", exported(solver, whole)), why]].concat()
        }
        false => [
            step!["canonical": "No option of "],
            form,
            pieces![" is dominated or reversible, so it is the canonical form."],
        ]
        .concat(),
    });
    explain_outcome(solver, g, "The value is ", lines)
}

fn is_simplest_number(solver: &Solver, whole: Form, sides: &[Vec<Form>; 2]) -> bool {
    sides.iter().flatten().chain([&whole]).all(|&form| solver.forms.as_number(form).is_some())
}

/// `{a, b | c}`.
fn braces(solver: &mut Solver, sides: &[Vec<Form>; 2]) -> Line {
    let mut line = pieces!["{"];
    for (side, (before, after)) in sides.iter().zip([("", " "), (" ", "")]) {
        for (index, &form) in side.iter().enumerate().take(MOST) {
            line.extend(pieces![if index == 0 { before } else { ", " }, exported(solver, form)]);
        }
        line.extend(pieces![if side.len() > MOST { ", ..." } else { "" }, if side.is_empty() { "" } else { after }]);
        line.push(if before.is_empty() { "|" } else { "}" }.into());
    }
    line
}

fn drop_dominated(solver: &mut Solver, sides: &mut [Vec<Form>; 2], steps: &mut Vec<Line>) -> Result<bool> {
    let before = steps.len();
    for (player, side) in Player::BOTH.into_iter().zip(sides) {
        let mut best: Vec<Form> = vec![];
        for &option in side.iter() {
            if first_as_good(solver, player, &best, option)?.is_none() {
                let mut unbeaten = vec![];
                for other in best {
                    if !is_as_good(solver, player, option, other)? {
                        unbeaten.push(other);
                    }
                }
                unbeaten.push(option);
                best = unbeaten;
            }
        }
        for &option in side.iter().filter(|option| !best.contains(option)) {
            let better = first_as_good(solver, player, &best, option)?.unwrap_or(option);
            let why = format!(
                ", which is {} for {player}; drop it.",
                if player == Player::Left { "greater and so better" } else { "less and so better" }
            );
            steps.push(step![
                "dominated": player,
                "'s option ",
                ("option", exported(solver, option)),
                " is dominated by ",
                ("by", exported(solver, better)),
                why
            ]);
        }
        side.retain(|option| best.contains(option));
    }
    Ok(steps.len() > before)
}

fn first_as_good(solver: &mut Solver, player: Player, among: &[Form], than: Form) -> Result<Option<Form>> {
    for &form in among {
        if is_as_good(solver, player, form, than)? {
            return Ok(Some(form));
        }
    }
    Ok(None)
}

fn bypass_reversible(
    solver: &mut Solver,
    whole: Form,
    sides: &mut [Vec<Form>; 2],
    steps: &mut Vec<Line>,
) -> Result<bool> {
    if is_simplest_number(solver, whole, sides) {
        return Ok(false);
    }
    for (player, side) in Player::BOTH.into_iter().zip(sides) {
        for index in 0..side.len() {
            let replies = solver.forms.options(side[index], player.other(), &solver.budget)?;
            let Some(reply) = first_as_good(solver, player.other(), &replies, whole)? else { continue };
            let (option, further) = (side.remove(index), solver.forms.options(reply, player, &solver.budget)?);
            let bound = if player == Player::Left { "at most" } else { "at least" };
            let mut step = step![
                "reversible": player,
                "'s option ",
                ("option", exported(solver, option)),
                format!(" is reversible: {} answers with ", player.other())
            ];
            step.extend(pieces![("through", exported(solver, reply)), format!(", which is {bound} the whole game. ")]);
            step.extend(match Value::set(further.iter().map(|&form| exported(solver, form)).collect()) {
                _ if further.is_empty() => pieces![format!("{player} has no move from there, so the option goes.")],
                listed => {
                    pieces![format!("{player}'s options from there take its place: "), ("replacements", listed), "."]
                }
            });
            steps.push(step);
            let new: Vec<Form> = further.into_iter().filter(|form| !side.contains(form)).collect();
            side.extend(new);
            return Ok(true);
        }
    }
    Ok(false)
}
