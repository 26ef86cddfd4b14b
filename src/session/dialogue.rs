//! `play` in lines of text.

use super::play::{Match, Turn};
use super::{Console, Event};
use crate::algorithms::search::Verdict;
use crate::base::{Result, Sources, words};
use crate::interp;
use crate::solver::{self, Solver};
use crate::theory::{Convention, Player};
use crate::value::cells::column_name;
use crate::value::{Atom, Detail, Game, Grid, Line, Picture, Piece, Position, Record, Style, Value};

const OPTIONS_SHOWN: usize = 20;
const MOVES_A_LINE: usize = 4;
const HELP: &str = "Type a move's number, its cells or its coordinates; or `hint`, `undo`, `moves` or `quit`.";
const UNDO: [&str; 2] = ["undo", "u"];

pub struct Dialogue<'a> {
    pub solver: &'a mut Solver,
    pub console: &'a mut dyn Console,
    pub sources: &'a Sources,
    /// A line that was read after a game had ended. In a pipe it is the first of the next game.
    pub unread: &'a mut Option<String>,
}

enum Choice {
    Move(usize),
    Undo,
    Quit,
}

fn piece(game: &Game) -> Piece {
    Piece::Value(game.clone().into())
}

impl Dialogue<'_> {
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
        let line = self.unread.take().map_or_else(|| self.console.ask(), |line| Ok(Some(line)))?;
        // Thinking time is not computing time.
        self.solver.budget.restart();
        let is_quit = |line: &String| ["quit", "q", ":quit", ":q", "exit"].contains(&line.to_lowercase().as_str());
        Ok(line.map(|line| line.trim().to_owned()).filter(|line| !is_quit(line)))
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

    fn begin(&mut self, start: &Game) -> Result<Option<Match>> {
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
        Ok(starter.map(|starter| Match::new(start.clone(), Some(user.other()), starter)))
    }

    pub fn play(&mut self, start: &Game) -> Result<()> {
        let Some(mut game) = self.begin(start)? else { return self.tell("Stopped.") };
        loop {
            let mut turn = game.turn(self.solver)?;
            turn.drop_repeats();
            let names = turn.cell_names();
            let choice = match game.result(&turn) {
                Some(result) if self.end(&game, &turn, &result)? => Choice::Undo,
                Some(_) => return Ok(()),
                None if Some(turn.mover) != game.program => self.users_turn(&game, &turn, &names)?,
                None => Choice::Move(turn.best(self.solver)?),
            };
            match choice {
                Choice::Move(index) => {
                    let (who, ending) = game.subject(turn.mover);
                    match &names[index] {
                        Some(name) => self.tell(&format!("{who} play{ending} {name}."))?,
                        None => self.announce(&format!("{who} move{ending} to "), &turn.moves[index].option)?,
                    }
                    game.make(&turn, index).map_or(Ok(()), |gain| self.tell(&gain))?;
                }
                Choice::Undo if game.can_undo() => game.undo(),
                Choice::Undo => self.tell("There is no move of yours to undo.")?,
                Choice::Quit => return self.tell("Stopped."),
            }
        }
    }

    /// Gives whether the user, who has lost, wants to try another move.
    fn end(&mut self, game: &Match, turn: &Turn, result: &str) -> Result<bool> {
        self.boards(turn)?;
        self.announce(if turn.moves.is_empty() { "Play ends at " } else { "Play keeps returning to " }, &turn.game)?;
        game.count(turn).into_iter().chain([result.to_owned()]).try_for_each(|line| self.tell(&line))?;
        if turn.ending.map(|ending| ending.before(Some(turn.mover) == game.program)) != Some(Verdict::Win)
            || !game.can_undo()
        {
            return Ok(false);
        }
        self.tell("Type `undo` to take your last move back, or press Enter to stop.")?;
        let reply = self.read()?.filter(|reply| !reply.is_empty());
        let undoes = reply.as_ref().is_some_and(|reply| UNDO.contains(&&*reply.to_lowercase()));
        *self.unread = reply.filter(|_| !undoes);
        Ok(undoes)
    }

    fn boards(&mut self, turn: &Turn) -> Result<()> {
        let count = turn.game.terms().len();
        for index in 0..count {
            let (part, heading) = (turn.part(index), (count > 1).then(|| format!("{}:", index + 1)));
            // Moves on a board go by the names of its cells, so those must be seen.
            match (part.board(), interp::picture_if_small(self.solver, &part)?) {
                (Some(own), Some(Picture::Board(board)))
                    if (own.rows(), own.columns) == (board.rows(), board.columns) =>
                {
                    self.tell(&words::join(heading.into_iter().chain(labelled(&board)), "\n"))?
                }
                (Some(board), _) => self.tell(&words::join(heading.into_iter().chain(labelled(board)), "\n"))?,
                (None, Some(picture)) => self
                    .console
                    .emit(Event::Value(Record::picture(picture, heading.unwrap_or_default())), self.sources)?,
                (None, None) => {}
            }
        }
        Ok(())
    }

    fn list(&mut self, game: &Match, turn: &Turn, names: &[Option<String>], most: usize) -> Result<()> {
        self.boards(turn)?;
        game.count(turn).map_or(Ok(()), |count| self.tell(&count))?;
        let (all_named, gains) =
            (names.iter().all(Option::is_some), Vec::from_iter((0..names.len()).map(|index| turn.gain(index))));
        let length = |index: usize| names[index].as_ref().map_or(0, String::len) + gains[index].len();
        let lead = if all_named {
            vec!["Your move:".into()]
        } else {
            vec!["Your move in ".into(), piece(&turn.game), ":".into()]
        };
        let (mut lines, a_line) = (vec![lead], if all_named { MOVES_A_LINE } else { 1 });
        let (most, width) = (most.saturating_mul(a_line), (0..names.len()).map(length).max().unwrap_or(0));
        for (index, (made, name)) in turn.moves.iter().zip(names).take(most).enumerate() {
            let gap = if index % a_line == 0 { 0 } else { 2 + width - length(index - 1) };
            lines.extend((index % a_line == 0).then(Vec::new));
            let entry = [
                format!("{:gap$}{:>4}  ", "", index + 1).into(),
                name.clone().map_or_else(|| piece(&made.option), Piece::from),
                gains[index].clone().into(),
            ];
            lines.last_mut().into_iter().for_each(|line| line.extend(entry.clone()));
        }
        if names.len() > most {
            lines.push(vec![
                format!("      and {}; `moves` lists all", words::plural(names.len() - most, "other")).into(),
            ]);
        }
        self.say(lines)
    }

    fn users_turn(&mut self, game: &Match, turn: &Turn, names: &[Option<String>]) -> Result<Choice> {
        self.list(game, turn, names, OPTIONS_SHOWN)?;
        while let Some(reply) = self.read()? {
            match reply.to_lowercase().as_str() {
                word if UNDO.contains(&word) => return Ok(Choice::Undo),
                "moves" | "m" => self.list(game, turn, names, usize::MAX)?,
                "" | "help" | "?" => self.tell(HELP)?,
                "hint" | "h" => {
                    let best = turn.best(self.solver)?;
                    let lead = format!("{}: try move {}, ", turn.outlook(self.solver)?, best + 1);
                    match &names[best] {
                        Some(name) => self.tell(&format!("{lead}{name}."))?,
                        None => self.announce(&(lead + "to "), &turn.moves[best].option)?,
                    }
                }
                _ => match matching(&reply, turn, names).as_slice() {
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

/// The rows with their numbers, over the letters of the columns.
fn labelled(board: &Grid) -> Vec<String> {
    let (rows, columns) = (board.rows(), 0..board.columns);
    let (margin, width) = (rows.to_string().len(), column_name(board.columns - 1).len());
    let line = |label: &str, cells: Vec<String>| {
        format!("{label:>margin$}  {}", words::join(cells.iter().map(|cell| format!("{cell:>width$}")), " "))
    };
    let row = |row: usize| {
        line(&(rows - row).to_string(), columns.clone().map(|column| board.at((row, column)).into()).collect())
    };
    (0..rows).map(row).chain([line("", columns.clone().map(column_name).collect())]).collect()
}

/// The text without its spacing and punctuation, so that `(2, 1, 3)` and `2 1 3` are one.
fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || "(),[]\"+".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The cells in a move's name, so that `b2-c3`, `B2 C3` and `b2c3` are one.
fn cells_of(text: &str) -> Vec<String> {
    let letters = Vec::from_iter(text.to_lowercase().chars());
    let cells = letters.chunk_by(|a, b| {
        a.is_ascii_alphanumeric() && (b.is_ascii_digit() || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic()))
    });
    cells.filter(|cell| cell[0].is_ascii_alphanumeric()).map(String::from_iter).collect()
}

fn spelled(value: Value) -> Vec<String> {
    words_of(&value.spelled(Style::Unicode, 1 << 16).0)
}

/// The moves that a reply may mean, in the first of the readings that gives any.
fn matching(reply: &str, turn: &Turn, names: &[Option<String>]) -> Vec<usize> {
    if let Ok(number) = reply.parse::<usize>() {
        return if (1..=names.len()).contains(&number) { vec![number - 1] } else { vec![] };
    }
    let (wanted, cells) = (words_of(reply), cells_of(reply));
    let own_cells = |index: usize| names[index].as_deref().map(cells_of).unwrap_or_default();
    // The two cells of a domino may come in either order, and those of a step may not.
    let is_placed = |index: usize| {
        let (part, result) = (turn.part(turn.moves[index].part), &turn.moves[index].result);
        part.board()
            .zip(result.board())
            .and_then(|(before, after)| before.move_to(after))
            .is_some_and(|made| made.path.is_none())
    };
    let readings: [&dyn Fn(usize) -> bool; 6] = [
        &|index| names[index].as_deref() == Some(reply),
        &|index| spellings(&turn.moves[index].option).contains(&wanted),
        &|index| new_parts(&turn.game, &turn.moves[index].option).any(|part| part == wanted),
        &|index| !cells.is_empty() && own_cells(index) == cells,
        &|index| !cells.is_empty() && is_placed(index) && cells.iter().all(|cell| own_cells(index).contains(cell)),
        &|index| !cells.is_empty() && own_cells(index).starts_with(&cells),
    ];
    let found = readings.iter().map(|fits| Vec::from_iter((0..names.len()).filter(|&index| fits(index))));
    found.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// A game as it prints, without `misere`, and by its coordinates alone.
fn spellings(game: &Game) -> [Vec<String>; 3] {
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
