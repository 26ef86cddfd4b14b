//! `play`: a game between the user and perfect replies.

use super::solver::Solver;
use super::{Console, Event};
use crate::base::{Result, Sources, words};
use crate::solve::arena::Verdict;
use crate::theory::Player;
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

    /// None at the end of the input, or after `quit`.
    fn read(&mut self) -> Result<Option<String>> {
        let line = self.console.ask()?.map(|line| line.trim().to_owned());
        // Thinking time is not computing time.
        self.solver.budget.restart();
        Ok(line.filter(|line| !["quit", "q", ":quit"].contains(&line.to_lowercase().as_str())))
    }

    /// The index of the group of answers that the reply is in.
    fn choose(&mut self, question: &str, answers: [&[&str]; 2]) -> Result<Option<usize>> {
        loop {
            self.tell(question)?;
            let Some(reply) = self.read()? else { return Ok(None) };
            if let Some(index) = answers.iter().position(|group| group.contains(&reply.to_lowercase().as_str())) {
                return Ok(Some(index));
            }
        }
    }

    pub fn play(&mut self, start: &Game) -> Result<()> {
        self.solver.prospect(start, Player::Left)?;
        let side = match self.solver.is_impartial(start) {
            true => Some(0),
            false => self.choose("Do you play left or right?", [&["left", "l"], &["right", "r"]])?,
        };
        let Some(user) = side.map(|side| Player::BOTH[side]) else { return self.tell("Stopped.") };
        let Some(starter) =
            self.choose("Who starts? 1: you, 2: the program", [&["1", "me", "i"], &["2", "program"]])?
        else {
            return self.tell("Stopped.");
        };
        let mut history = vec![(start.clone(), if starter == 0 { user } else { user.other() })];
        while let Some((game, mover)) = history.last().cloned() {
            let (options, prospect) = (self.solver.options(&game, mover)?, self.solver.prospect(&game, mover)?);
            let repeats =
                history.iter().filter(|(earlier, its)| *earlier == game && *its == mover).count() >= REPETITIONS;
            if options.is_empty() || (repeats && prospect == Verdict::Draw) {
                self.say(vec![vec![
                    if options.is_empty() { "Play ends at " } else { "Play keeps returning to " }.into(),
                    piece(&game),
                    ".".into(),
                ]])?;
                return self.tell(match prospect {
                    Verdict::Draw => "It is a draw.",
                    _ if (prospect == Verdict::Win) == (mover == user) => "You win.",
                    _ => "The program wins.",
                });
            }
            let choice = if mover == user {
                self.users_turn(&game, user, &options)?
            } else {
                Choice::Move(self.solver.best_option(&game, mover, &options)?)
            };
            match choice {
                Choice::Move(index) => {
                    self.say(vec![vec![
                        if mover == user { "You move to " } else { "The program moves to " }.into(),
                        piece(&options[index]),
                        ".".into(),
                    ]])?;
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
        for board in game
            .position()
            .into_iter()
            .flat_map(|position| &position.coords)
            .filter(|coord| matches!(coord, Value::Grid(_)))
        {
            self.console.emit(Event::Value(board.clone()), self.sources)?;
        }
        let mut lines = vec![vec!["Your move in ".into(), piece(game), ":".into()]];
        lines.extend(
            options
                .iter()
                .zip(1..)
                .take(most)
                .map(|(option, number)| vec![format!("{number:>4}  ").into(), piece(option)]),
        );
        lines.extend((options.len() > most).then(|| {
            vec![format!("      and {}; `moves` lists all", words::plural(options.len() - most, "other")).into()]
        }));
        self.say(lines)
    }

    fn users_turn(&mut self, game: &Game, user: Player, options: &[Game]) -> Result<Choice> {
        self.list(game, options, OPTIONS_SHOWN)?;
        while let Some(reply) = self.read()? {
            match reply.to_lowercase().as_str() {
                "undo" | "u" => return Ok(Choice::Undo),
                "moves" | "m" => self.list(game, options, usize::MAX)?,
                "" | "help" | "?" => self.tell(HELP)?,
                "hint" | "h" => {
                    let best = self.solver.best_option(game, user, options)?;
                    let lead = match self.solver.prospect(game, user)? {
                        Verdict::Win => "You can win",
                        Verdict::Draw => "You can hold the draw",
                        Verdict::Loss => "Every move loses against best play",
                    };
                    self.say(vec![vec![
                        format!("{lead}: try move {}, to ", best + 1).into(),
                        piece(&options[best]),
                        ".".into(),
                    ]])?;
                }
                _ => match matching(&reply, game, options)[..] {
                    [index] => return Ok(Choice::Move(index)),
                    [] => self.tell(&format!("`{}` is not a move here. {HELP}", words::clip(&reply, 40)))?,
                    ref several => self.tell(&format!(
                        "That could be move {}; type its number.",
                        words::list(several.iter().take(9).map(|index| index + 1), "or")
                    ))?,
                },
            }
        }
        Ok(Choice::Quit)
    }
}

/// The text without its spacing and punctuation, so that `(2, 1, 3)` and `2 1 3` are one.
fn words_of(text: &str) -> Vec<String> {
    text.split(|c: char| c.is_whitespace() || "(),[]\"+".contains(c))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The options that a reply may mean: by number, by name, by coordinates, or by what one part of a sum becomes.
fn matching(reply: &str, game: &Game, options: &[Game]) -> Vec<usize> {
    if let Ok(number) = reply.parse::<usize>() {
        return (1..=options.len()).contains(&number).then(|| number - 1).into_iter().collect();
    }
    let (wanted, spelled) = (words_of(reply), |value: Value| words_of(&value.spelled(Style::Unicode, 1 << 16).0));
    let coords = |atom: &Atom| {
        if let Atom::Position(position) = atom { spelled(Position::coords_value(&position.coords)) } else { vec![] }
    };
    let is_whole = |option: &Game| {
        let names = [option.clone(), option.clone().with_misere(false)].map(|option| spelled(option.into()));
        names.contains(&wanted) || option.terms().iter().flat_map(|term| coords(&term.atom)).eq(wanted.iter().cloned())
    };
    let has_part = |option: &Game| {
        let mut changed =
            option.terms().iter().enumerate().filter(|(index, term)| game.terms().get(*index) != Some(*term));
        changed.any(|(_, term)| spelled(Game::sum([term.clone()]).into()) == wanted)
    };
    let all = |test: &dyn Fn(&Game) -> bool| {
        (0..options.len()).filter(|&index| test(&options[index])).collect::<Vec<usize>>()
    };
    Some(all(&is_whole)).filter(|found| !found.is_empty()).unwrap_or_else(|| all(&has_part))
}
