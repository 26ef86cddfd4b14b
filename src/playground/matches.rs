//! Games by mouse or touch, against the program or between two people.

use serde_json::{Value as Json, json};

use super::images::image;
use super::names::{by_result, deed, spelled, tell_apart};
use super::replies::{guess, promptly};
use super::surfaces::{self, Spot, Surface};
use crate::base::{Error, Fault, Map, Result, Set, words};
use crate::session::play::{Match, Turn};
use crate::solver::{self, Move, Solver};
use crate::theory::Player;
use crate::value::Game;

/// With more, a page would be slow to list them.
const MOST_MOVES: usize = 20_000;
const LONGEST_DEED: usize = 60;
const OUT_OF_REACH: &str = "The position is too large to solve here, so that is a guess.";

/// Each game that `play` was given, with its match once that has begun.
#[derive(Default)]
pub struct Matches(Vec<(Game, Option<Sitting>)>);

/// A match, with what the page has said of it.
struct Sitting {
    game: Match,
    /// A sentence or two for each move so far.
    reports: Vec<String>,
    /// What tells Left's pieces from Right's, as far as their moves have shown it.
    pieces: [Option<String>; 2],
}

/// A turn as the page shows it.
struct View {
    turn: Turn,
    parts: Vec<(Game, Option<Surface>)>,
    /// Of each move that has a name of its own, such as its cells.
    deeds: Vec<Option<String>>,
    /// Why the picture is missing.
    problem: Option<String>,
}

impl Matches {
    pub fn offer(&mut self, game: &Game) -> Json {
        self.0.push((game.clone(), None));
        let (name, is_partizan) = (spelled(game), !solver::is_impartial(game));
        json!({ "match": self.0.len() - 1, "game": name, "isPartizan": is_partizan, "isMisere": game.is_misere() })
    }

    /// Carries out one action, and gives what the user then sees. The program moves only when it is asked to reply.
    pub fn act(&mut self, solver: &mut Solver, request: &Json) -> Result<Json> {
        let number = |name: &str| usize::try_from(request[name].as_u64()?).ok();
        let side = |name: &str| Player::BOTH.into_iter().find(|player| request[name] == player.to_string());
        let gone = || Error::new("this game is no longer running; run its `play` again");
        let (start, sitting) = number("match").and_then(|index| self.0.get_mut(index)).ok_or_else(gone)?;
        let action = request["action"].as_str().unwrap_or_default();
        if action == "start" {
            let game = Match::new(start.clone(), side("program"), side("starter").unwrap_or(Player::Left));
            *sitting = Some(Sitting { game, reports: vec![], pieces: Default::default() });
        }
        let sitting = sitting.as_mut().ok_or_else(gone)?;
        if action == "undo" {
            sitting.reports.truncate(sitting.game.last_own_turn().unwrap_or(usize::MAX));
            sitting.game.undo();
        }
        let (mut view, mut hint) = (View::of(solver, start, &sitting.game)?, None);
        let (turn, is_programs) = (&view.turn, Some(view.turn.mover) == sitting.game.program);
        let chosen = match action {
            _ if turn.ending.is_some() => None,
            "move" if !is_programs => {
                number("move").filter(|&index| index < turn.moves.len()).map(|index| (index, true))
            }
            "reply" if is_programs => Some(match promptly(solver, |solver| turn.best(solver))? {
                Some(best) => (best, true),
                None => (guess(solver, turn), false),
            }),
            "hint" => {
                let found = promptly(solver, |solver| Ok((turn.best(solver)?, turn.outlook(solver)?)))?;
                hint =
                    Some(found.unwrap_or_else(|| {
                        (guess(solver, turn), "The position is too large to solve here; as a guess")
                    }));
                None
            }
            _ => None,
        };
        if let Some((index, is_sure)) = chosen {
            sitting.make(&view, index, is_sure);
            view = View::of(solver, start, &sitting.game)?;
        }
        // What holds of one part of a sum need not hold of those that are gone.
        if view.turn.game.terms().len() >= start.terms().len() {
            sitting.learn_pieces(solver, start, &view.turn)?;
        }
        view.json(sitting, hint)
    }
}

impl Sitting {
    fn make(&mut self, view: &View, index: usize, is_sure: bool) {
        let (who, ending) = self.game.subject(view.turn.mover);
        let deed = match &view.deeds[index] {
            Some(name) => format!("{who} play{ending} {name}."),
            None => format!("{who} move{ending} to {}.", spelled(&view.turn.moves[index].option)),
        };
        let rest = self.game.make(&view.turn, index).into_iter().chain((!is_sure).then(|| OUT_OF_REACH.to_owned()));
        self.reports.push(rest.fold(deed, |all, sentence| format!("{all} {sentence}")));
    }

    fn learn_pieces(&mut self, solver: &mut Solver, start: &Game, turn: &Turn) -> Result<()> {
        for player in Player::BOTH.into_iter().filter(|_| !solver::is_impartial(start)) {
            if self.pieces[player as usize].is_none() {
                let moves = solver::moves(solver, &turn.game, player)?;
                let parts =
                    surfaces::of(solver, start, &turn.game, &moves[..moves.len().min(MOST_MOVES)]).unwrap_or_default();
                self.pieces[player as usize] =
                    surfaces::common(parts.into_iter().filter_map(|(_, surface)| surface?.own_pieces));
            }
        }
        Ok(())
    }

    /// Each player, with their side and their pieces where the game has such.
    fn players(&self, turn: &Turn, is_partizan: bool) -> Json {
        let player = |player: Player| {
            let (name, pieces) = (self.game.subject(player).0, &self.pieces);
            let side = (is_partizan && self.game.program.is_some()).then(|| player.to_string());
            let pieces = pieces[player as usize].clone().filter(|_| pieces[0] != pieces[1]);
            let about = Vec::from_iter(side.into_iter().chain(pieces)).join(": ");
            json!({ "name": name, "about": about, "isToMove": turn.ending.is_none() && turn.mover == player })
        };
        Json::from_iter(Player::BOTH.map(player))
    }
}

/// Rules often give a row's split only one way round, and a player may click at either end.
fn mirrored(game: &Game, made: &Move) -> Option<Move> {
    let ([first, second], position) =
        (<&[_; 2]>::try_from(made.result.terms()).ok()?, game.terms()[made.part].position()?);
    let result = position.ruleset.rules().has_only_naturals().then(|| Game::sum([second.clone(), first.clone()]))?;
    let result = result.under(made.result.convention());
    Some(Move { part: made.part, option: game.replacing(made.part, &result), result, gain: made.gain.clone() })
}

impl View {
    fn of(solver: &mut Solver, start: &Game, game: &Match) -> Result<View> {
        let (mut turn, mut seen) = (game.turn(solver)?, Set::default());
        turn.moves.extend(Vec::from_iter(turn.moves.iter().filter_map(|made| mirrored(&turn.game, made))));
        // Two rules may give one move. Sums are equal in any order, so their terms are compared.
        turn.moves.retain(|made| {
            seen.insert((made.part, made.result.terms().to_vec(), made.gain.again, made.gain.points.clone()))
        });
        if turn.moves.len() > MOST_MOVES {
            let count = turn.moves.len();
            return Err(Error::too_large(format!(
                "this position has {count} moves, and a page can offer {MOST_MOVES}"
            )));
        }
        let (parts, problem) = match surfaces::of(solver, start, &turn.game, &turn.moves) {
            // Play goes on from the list of moves.
            Err(error) if error.fault == Fault::Invalid => {
                let lines = [&error.message].into_iter().chain(&error.notes).chain(&error.hint);
                (vec![(turn.game.clone(), None)], Some(format!("The picture fails: {}.", words::join(lines, "; "))))
            }
            parts => (parts?, None),
        };
        let mut deeds = turn.cell_names();
        for (index, (_, surface)) in parts.iter().enumerate() {
            let (of_part, mut names) =
                (if parts.len() > 1 { format!("{}:", index + 1) } else { String::new() }, Map::<_, Vec<_>>::default());
            surface
                .iter()
                .flat_map(|surface| &surface.names)
                .for_each(|(made, name)| names.entry(*made).or_default().push(name));
            for (made, names) in names {
                deeds[made].get_or_insert_with(|| {
                    words::clip(&format!("{of_part}{}", words::list(names, "or")), LONGEST_DEED)
                });
            }
        }
        for (own, made) in deeds.iter_mut().zip(&turn.moves).filter(|(own, _)| own.is_none()) {
            *own = deed(&turn, made);
        }
        Ok(View { turn, parts, deeds, problem })
    }

    fn json(&self, sitting: &Sitting, hint: Option<(usize, &str)>) -> Result<Json> {
        let (View { turn, deeds, .. }, game) = (self, &sitting.game);
        let name = |index: usize| {
            deeds[index].clone().unwrap_or_else(|| by_result(turn, &turn.moves[index])) + &turn.gain(index)
        };
        let mut names = Vec::from_iter((0..turn.moves.len()).map(name));
        tell_apart(&mut names, turn);
        let awaits_reply = turn.ending.is_none() && Some(turn.mover) == game.program;
        let (is_open, mut parts, mut gestures) = (turn.ending.is_none() && !awaits_reply, vec![], vec![]);
        for (index, (part, surface)) in self.parts.iter().enumerate() {
            let Some(Surface { drawing, spots, gestures: own, .. }) = surface else {
                parts.push(json!({ "name": spelled(part), "image": null, "spots": [] }));
                continue;
            };
            let spot = |Spot { outline, is_line, name, look }: &Spot| {
                let points =
                    outline.iter().map(|(x, y)| format!("{:.1},{:.1}", x - drawing.corner[0], y - drawing.corner[1]));
                json!({ "points": Vec::from_iter(points).join(" "), "isLine": is_line, "name": name, "look": look })
            };
            parts.push(json!({ "name": spelled(part), "image": image(drawing)?, "spots": Json::from_iter(spots.iter().map(spot)) }));
            gestures.extend(own.iter().filter(|_| is_open).map(|its| {
                let order = format!("{:?}", its.order).to_lowercase();
                json!({ "move": its.made, "part": index, "spots": its.spots, "changes": its.changes, "order": order })
            }));
        }
        let last_moves =
            sitting.reports[game.last_own_turn().unwrap_or(0)..].iter().cloned().chain(self.problem.clone());
        let said =
            Vec::from_iter(last_moves.chain(hint.map(|(best, outlook)| format!("{outlook}: try {}.", names[best]))));
        let (who, ending) = game.subject(turn.mover);
        let call = match ending {
            _ if awaits_reply => "The program is thinking…".to_owned(),
            "" => "Your move.".to_owned(),
            _ => format!("{who} to move."),
        };
        Ok(json!({
            "players": sitting.players(turn, !solver::is_impartial(game.start())),
            "said": said,
            "score": game.count(turn),
            "call": game.result(turn).unwrap_or(call),
            "isOver": turn.ending.is_some(),
            "awaitsReply": awaits_reply,
            "parts": parts,
            "moves": if is_open { names } else { vec![] },
            "gestures": gestures,
            "hint": hint.map(|(best, _)| best),
            "canUndo": game.can_undo(),
        }))
    }
}
