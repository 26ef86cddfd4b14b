//! Games against the program, by mouse or touch.

use serde_json::{Value as Json, json};

use super::images::image;
use super::surfaces::{Spot, Surface};
use crate::base::{Error, Result};
use crate::session::play::{Match, Turn};
use crate::solver::{self, Move, Solver};
use crate::theory::Player;
use crate::value::{Game, Style, Value};

/// With more, a page would be slow to list them.
const MOST_MOVES: usize = 20_000;
const NAME_BYTES: usize = 300;

/// Each game that `play` was given, with its match once that has begun.
#[derive(Default)]
pub struct Matches(Vec<(Game, Option<Match>)>);

fn spelled(game: &Game) -> String {
    Value::from(game.clone()).spelled(Style::Unicode, NAME_BYTES).0
}

/// For a button: by its cells, or else by what becomes of the part.
fn names(turn: &Turn) -> Vec<String> {
    let name = |(cells, made): (Option<String>, &Move)| {
        let part = turn.part(made.part);
        let result = match part.position().zip(made.result.position()) {
            Some((old, new)) if old.ruleset == new.ruleset && new.coords.len() > 1 => Value::tuple(new.coords.to_vec()),
            _ => made.result.clone().into(),
        };
        let result = result.spelled(Style::Unicode, NAME_BYTES).0;
        cells.unwrap_or(if turn.game.terms().len() > 1 { format!("{} → {result}", spelled(&part)) } else { result })
    };
    turn.cell_names().into_iter().zip(&turn.moves).map(name).collect()
}

/// `You play b2-c3.`, or `The program moves to Nim(2).`
fn make(game: &mut Match, turn: &Turn, index: usize) -> String {
    let ((who, ending), gain) =
        (game.subject(turn), game.make(turn, index).map_or(String::new(), |gain| format!(" {gain}")));
    match &turn.cell_names()[index] {
        Some(name) => format!("{who} play{ending} {name}.{gain}"),
        None => format!("{who} move{ending} to {}.{gain}", spelled(&turn.moves[index].option)),
    }
}

impl Matches {
    pub fn offer(&mut self, game: &Game) -> Json {
        self.0.push((game.clone(), None));
        json!({ "match": self.0.len() - 1, "game": spelled(game), "isPartizan": !solver::is_impartial(game) })
    }

    /// Carries out what the user does, and the program's reply. Gives what the user then sees.
    pub fn act(&mut self, solver: &mut Solver, request: &Json) -> Result<Json> {
        let number = |name: &str| usize::try_from(request[name].as_u64()?).ok();
        let gone = || Error::new("this game is no longer running; run its `play` again");
        let (start, game) = number("match").and_then(|index| self.0.get_mut(index)).ok_or_else(gone)?;
        if request["action"] == "start" {
            let user = if request["side"] == "Right" { Player::Right } else { Player::Left };
            *game = Some(Match::new(start.clone(), user, if request["starts"] == true { user } else { user.other() }));
        }
        let (game, mut said) = (game.as_mut().ok_or_else(gone)?, vec![]);
        if request["action"] == "undo" {
            game.undo();
        }
        let mut turn = game.turn(solver)?;
        let mut chosen = number("move").filter(|&index| index < turn.moves.len());
        while turn.ending.is_none()
            && let Some(index) = if turn.mover == game.user { chosen.take() } else { Some(turn.best(solver)?) }
        {
            said.push(make(game, &turn, index));
            turn = game.turn(solver)?;
        }
        let hint = (request["action"] == "hint" && turn.ending.is_none()).then(|| turn.best(solver)).transpose()?;
        view(game, &turn, said, hint)
    }
}

fn view(game: &Match, turn: &Turn, mut said: Vec<String>, hint: Option<usize>) -> Result<Json> {
    if turn.moves.len() > MOST_MOVES {
        return Err(Error::too_large(format!(
            "this position has {} moves, and a page can offer {MOST_MOVES}",
            turn.moves.len()
        )));
    }
    let (mut parts, mut gestures, mut names) = (vec![], vec![], names(turn));
    for index in 0..turn.game.terms().len() {
        let part = turn.part(index);
        let moves = Vec::from_iter(
            turn.moves
                .iter()
                .enumerate()
                .filter(|(_, made)| made.part == index)
                .map(|(number, made)| (number, &made.result)),
        );
        let Some(surface) = Surface::of(&part, &moves) else {
            parts.push(json!({ "name": spelled(&part), "image": null, "spots": [] }));
            continue;
        };
        for cut in surface.gestures.iter().filter(|_| surface.has_edges) {
            let of_part = if turn.game.terms().len() > 1 { format!("{}:", index + 1) } else { String::new() };
            names[cut.made] = format!("{of_part}cut {}", surface.spots[cut.spots[0]].name);
        }
        let [left, top] = surface.drawing.corner;
        let spot = |Spot { centre: (x, y), size: (width, height), angle, name }: &Spot| json!({ "x": x - left, "y": y - top, "width": width, "height": height, "angle": angle, "name": name });
        parts.push(json!({ "name": spelled(&part), "image": image(&surface.drawing)?, "spots": Json::from_iter(surface.spots.iter().map(spot)) }));
        gestures.extend(surface.gestures.iter().map(|its| json!({ "move": its.made, "part": index, "spots": its.spots, "order": format!("{:?}", its.order).to_lowercase() })));
    }
    names.iter_mut().enumerate().for_each(|(index, name)| *name += &turn.gain(index));
    said.extend(turn.count());
    said.extend(hint.map(|best| format!("{}: try {}.", turn.outlook(), names[best])));
    let is_over = turn.ending.is_some();
    Ok(json!({
        "said": said,
        "result": turn.result(),
        "parts": parts,
        "moves": if is_over { vec![] } else { names },
        "gestures": if is_over { vec![] } else { gestures },
        "hint": hint,
        "canUndo": game.can_undo(),
    }))
}
