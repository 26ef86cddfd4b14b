//! A game between the user and perfect replies.

use crate::algorithms::search::Verdict;
use crate::base::{Result, Set};
use crate::solver::{self, Move, Solver};
use crate::theory::Player;
use crate::value::Game;

/// As in chess, a position that comes up this often is a draw.
const REPETITIONS: usize = 3;

pub struct Match {
    pub user: Player,
    /// Each position so far, with its mover.
    history: Vec<(Game, Player)>,
}

/// Where a match stands.
pub struct Turn {
    pub game: Game,
    pub mover: Player,
    pub moves: Vec<Move>,
    /// For the mover.
    prospect: Verdict,
    /// Whether play has been here before, with the same mover.
    has_recurred: bool,
    /// How it has ended for the user.
    pub ending: Option<Verdict>,
}

impl Match {
    pub fn new(start: Game, user: Player, starter: Player) -> Match {
        Match { user, history: vec![(start, starter)] }
    }

    pub fn turn(&self, solver: &mut Solver) -> Result<Turn> {
        let (game, mover) = self.history[self.history.len() - 1].clone();
        let (moves, prospect) = (solver::moves(solver, &game, mover)?, solver::prospect(solver, &game, mover, None)?);
        let visits = self.history.iter().filter(|(earlier, its)| *earlier == game && *its == mover).count();
        let has_ended = moves.is_empty() || (visits >= REPETITIONS && prospect == Verdict::Draw);
        let ending = has_ended.then_some(match prospect {
            Verdict::Draw => Verdict::Draw,
            _ if (prospect == Verdict::Win) == (mover == self.user) => Verdict::Win,
            _ => Verdict::Loss,
        });
        Ok(Turn { game, mover, moves, prospect, has_recurred: visits > 1, ending })
    }

    pub fn make(&mut self, turn: &Turn, index: usize) {
        self.history.push((turn.moves[index].option.clone(), turn.mover.other()));
    }

    fn last_own_turn(&self) -> Option<usize> {
        self.history[..self.history.len() - 1].iter().rposition(|(_, mover)| *mover == self.user)
    }

    pub fn can_undo(&self) -> bool {
        self.last_own_turn().is_some()
    }

    /// Takes back the user's last move, and the reply.
    pub fn undo(&mut self) {
        self.history.truncate(self.last_own_turn().map_or(usize::MAX, |turn| turn + 1));
    }
}

impl Turn {
    /// Leaves one move for each option.
    pub fn drop_repeats(&mut self) {
        let mut seen = Set::default();
        self.moves.retain(|made| seen.insert(made.option.clone()));
    }

    /// The index of a best move.
    pub fn best(&self, solver: &mut Solver) -> Result<usize> {
        let options = Vec::from_iter(self.moves.iter().map(|made| made.option.clone()));
        solver::best_option(solver, &self.game, self.mover, &options, self.has_recurred)
    }

    /// What a hint says before its move.
    pub fn outlook(&self) -> &'static str {
        match self.prospect {
            Verdict::Win => "You can win",
            Verdict::Draw => "You can hold the draw",
            Verdict::Loss => "Every move loses against best play",
        }
    }

    pub fn result(&self) -> Option<&'static str> {
        self.ending.map(|ending| ["The program wins.", "It is a draw.", "You win."][ending as usize])
    }

    pub fn part(&self, index: usize) -> Game {
        Game::sum([self.game.terms()[index].clone()])
    }

    /// Each move by its cells, if it is made on a board. In a sum, the number of the part comes first.
    pub fn cell_names(&self) -> Vec<Option<String>> {
        let name = |made: &Move, is_full: bool| {
            let part = self.part(made.part);
            let (before, after) = (part.board()?, made.result.board()?);
            let cells = before.move_to(after)?;
            let full = cells.changed.iter().map(|&cell| format!("{}={}", before.name(cell), after.at(cell)));
            let name = if is_full { crate::base::words::join(full, ",") } else { cells.name(before) };
            Some(if self.game.terms().len() > 1 { format!("{}:{name}", made.part + 1) } else { name })
        };
        // Where two moves would share a name, each cell is given with its new symbol; and failing that, the position.
        let mut names = Vec::from_iter(self.moves.iter().map(|made| name(made, false)));
        for is_last_try in [false, true] {
            let mut seen = Set::default();
            let shared = Set::from_iter(names.iter().flatten().filter(|&name| !seen.insert(name.clone())).cloned());
            for (own, made) in names.iter_mut().zip(&self.moves) {
                if own.as_ref().is_some_and(|own| shared.contains(own)) {
                    *own = name(made, true).filter(|_| !is_last_try);
                }
            }
        }
        names
    }
}
