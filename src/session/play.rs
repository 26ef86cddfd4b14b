//! `play`: a game between the user and perfect replies.

use super::{Console, Event};
use crate::algorithms::search::Verdict;
use crate::base::{Result, Sources, words};
use crate::solver::{self, Solver};
use crate::theory::{Convention, Player};
use crate::value::{Atom, Detail, Game, Line, Piece, Position, Record, Style, Value};

const OPTIONS_SHOWN: usize = 20;
/// As in chess, a position that comes up this often is a draw.
const REPETITIONS: usize = 3;
const HELP: &str = "Type a move's number or its coordinates; or `hint`, `undo`, `moves` or `quit`.";

pub struct Match<'a> {
    pub solver: &'a mut Solver,
    pub console: &'a mut dyn Console,
    pub sources: &'a Sources,
}

enum Choice {
    Move(usize),
    Undo,
    Quit,
}

fn piece(game: &Game) -> Piece {
    Piece::Value(game.clone().into())
}

impl Match<'_> {
    fn say(&mut self, lines: Vec<Line>) -> Result<()> {
        self.console.emit(Event::Value(Record::value("play", vec![], Detail::Lines(lines))), self.sources)
    }

    fn tell(&mut self, text: &str) -> Result<()> {
        self.say(vec![vec![text.into()]])
    }

    /// A sentence that ends in a game.
    fn announce(&mut self, lead: &str, game: &Game) -> Result<()> {
        self.say(vec![vec![lead.into(), piece(game), ".".into()]])
    }

    /// None at the end of the input, or after `quit`.
    fn read(&mut self) -> Result<Option<String>> {
        let line = self.console.ask()?.map(|line| line.trim().to_owned());
        // Thinking time is not computing time.
        self.solver.budget.restart();
        Ok(line.filter(|line| !["quit", "q", ":quit", ":q", "exit"].contains(&line.to_lowercase().as_str())))
    }

    /// Asks until the reply is one of the spellings of an answer.
    fn choose<T: Copy>(&mut self, question: &str, answers: [(&[&str], T); 2]) -> Result<Option<T>> {
        loop {
            self.tell(question)?;
            let Some(reply) = self.read()? else { return Ok(None) };
            let reply = reply.to_lowercase();
            if let Some((_, answer)) = answers.iter().find(|(spellings, _)| spellings.contains(&reply.as_str())) {
                return Ok(Some(*answer));
            }
        }
    }

    /// The user's side, and the side that starts.
    fn sides(&mut self, start: &Game) -> Result<Option<(Player, Player)>> {
        let user = if solver::is_impartial(start) {
            Some(Player::Left)
        } else {
            self.choose(
                "Do you play left or right?",
                [(&["left", "l"], Player::Left), (&["right", "r"], Player::Right)],
            )?
        };
        let Some(user) = user else { return Ok(None) };
        let question = "Who starts? 1: you, 2: the program";
        let starter = self.choose(question, [(&["1", "me", "i"], user), (&["2", "program"], user.other())])?;
        Ok(starter.map(|starter| (user, starter)))
    }

    pub fn play(&mut self, start: &Game) -> Result<()> {
        // A game that cannot be solved fails before any question is asked.
        solver::prospect(self.solver, start, Player::Left, None)?;
        let Some((user, starter)) = self.sides(start)? else { return self.tell("Stopped.") };
        let mut history = vec![(start.clone(), starter)];
        while let Some((game, mover)) = history.last().cloned() {
            let (options, prospect) =
                (solver::options(self.solver, &game, mover)?, solver::prospect(self.solver, &game, mover, None)?);
            let visits = history.iter().filter(|(earlier, its)| *earlier == game && *its == mover).count();
            if options.is_empty() || (visits >= REPETITIONS && prospect == Verdict::Draw) {
                self.announce(if options.is_empty() { "Play ends at " } else { "Play keeps returning to " }, &game)?;
                return self.tell(match prospect {
                    Verdict::Draw => "It is a draw.",
                    _ if (prospect == Verdict::Win) == (mover == user) => "You win.",
                    _ => "The program wins.",
                });
            }
            let choice = if mover == user {
                self.users_turn(&game, user, &options)?
            } else {
                Choice::Move(solver::best_option(self.solver, &game, mover, &options)?)
            };
            match choice {
                Choice::Move(index) => {
                    let lead = if mover == user { "You move to " } else { "The program moves to " };
                    self.announce(lead, &options[index])?;
                    history.push((options[index].clone(), mover.other()));
                }
                Choice::Undo if history.len() > 2 => history.truncate(history.len() - 2),
                Choice::Undo => self.tell("There is no move of yours to undo.")?,
                Choice::Quit => break,
            }
        }
        self.tell("Stopped.")
    }

    fn list(&mut self, game: &Game, options: &[Game], most: usize) -> Result<()> {
        if let Some(position) = game.position() {
            for board in position.coords.iter().filter(|coord| matches!(coord, Value::Grid(_))) {
                self.console.emit(Event::Value(board.clone()), self.sources)?;
            }
        }
        let mut lines = vec![vec!["Your move in ".into(), piece(game), ":".into()]];
        for (option, number) in options.iter().take(most).zip(1..) {
            lines.push(vec![format!("{number:>4}  ").into(), piece(option)]);
        }
        if options.len() > most {
            let others = words::plural(options.len() - most, "other");
            lines.push(vec![format!("      and {others}; `moves` lists all").into()]);
        }
        self.say(lines)
    }

    fn hint(&mut self, game: &Game, user: Player, options: &[Game]) -> Result<()> {
        let best = solver::best_option(self.solver, game, user, options)?;
        let lead = match solver::prospect(self.solver, game, user, None)? {
            Verdict::Win => "You can win",
            Verdict::Draw => "You can hold the draw",
            Verdict::Loss => "Every move loses against best play",
        };
        self.announce(&format!("{lead}: try move {}, to ", best + 1), &options[best])
    }

    fn users_turn(&mut self, game: &Game, user: Player, options: &[Game]) -> Result<Choice> {
        self.list(game, options, OPTIONS_SHOWN)?;
        while let Some(reply) = self.read()? {
            match reply.to_lowercase().as_str() {
                "undo" | "u" => return Ok(Choice::Undo),
                "moves" | "m" => self.list(game, options, usize::MAX)?,
                "" | "help" | "?" => self.tell(HELP)?,
                "hint" | "h" => self.hint(game, user, options)?,
                _ => match matching(&reply, game, options).as_slice() {
                    [index] => return Ok(Choice::Move(*index)),
                    [] => {
                        self.tell(&format!("`{}` is not a move here.", words::clip(&reply, 40)))?;
                        self.tell(HELP)?;
                    }
                    several => {
                        let numbers = words::list(several.iter().take(9).map(|index| index + 1), "or");
                        self.tell(&format!("That could be move {numbers}; type its number."))?;
                    }
                },
            }
        }
        Ok(Choice::Quit)
    }
}

/// The text without its spacing and punctuation, so that `(2, 1, 3)` and `2 1 3` are one.
fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || "(),[]\"+".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn spelled(value: Value) -> Vec<String> {
    words_of(&value.spelled(Style::Unicode, 1 << 16).0)
}

/// The options that a reply may mean: by number, by name, by coordinates, or by what one part of a sum becomes.
fn matching(reply: &str, game: &Game, options: &[Game]) -> Vec<usize> {
    if let Ok(number) = reply.parse::<usize>() {
        return if (1..=options.len()).contains(&number) { vec![number - 1] } else { vec![] };
    }
    let wanted = words_of(reply);
    let whole: Vec<usize> = (0..options.len()).filter(|&index| names(&options[index]).contains(&wanted)).collect();
    if !whole.is_empty() {
        return whole;
    }
    (0..options.len()).filter(|&index| new_parts(game, &options[index]).any(|part| part == wanted)).collect()
}

/// A game as it prints, without `misere`, and by its coordinates alone.
fn names(game: &Game) -> [Vec<String>; 3] {
    let mut coords = vec![];
    for term in game.terms() {
        if let Atom::Position(position) = &term.atom {
            coords.extend(spelled(Position::coords_value(&position.coords)));
        }
    }
    [spelled(game.clone().into()), spelled(game.clone().under(Convention::Normal).into()), coords]
}

/// The parts of a sum that a move has changed.
fn new_parts(game: &Game, option: &Game) -> impl Iterator<Item = Vec<String>> {
    let changed = option.terms().iter().enumerate().filter(|(index, term)| game.terms().get(*index) != Some(*term));
    changed.map(|(_, term)| spelled(Game::sum([term.clone()]).into()))
}
