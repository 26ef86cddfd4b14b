//! A game between the user and perfect replies.

use crate::algorithms::search::Verdict;
use crate::base::{Result, Set};
use crate::solver::{self, Move, Solver};
use crate::theory::{Player, Points};
use crate::value::Game;

/// As in chess, a position that comes up this often is a draw.
const REPETITIONS: usize = 3;

pub struct Match {
    pub user: Player,
    history: Vec<Stage>,
}

/// A position of a match.
#[derive(Clone)]
struct Stage {
    game: Game,
    mover: Player,
    /// Left's points so far and Right's, in a scoring game.
    points: Option<[Points; 2]>,
}

/// Where a match stands.
pub struct Turn {
    pub game: Game,
    pub mover: Player,
    pub moves: Vec<Move>,
    /// For the mover.
    prospect: Verdict,
    /// In a scoring game: the user's points and the program's, with the final ones once play has stopped.
    points: Option<[Points; 2]>,
    /// Whether play has been here before, with the same mover.
    has_recurred: bool,
    /// How it has ended for the user.
    pub ending: Option<Verdict>,
}

impl Match {
    pub fn new(game: Game, user: Player, mover: Player) -> Match {
        Match { user, history: vec![Stage { points: game.is_scoring().then(Default::default), game, mover }] }
    }

    pub fn turn(&self, solver: &mut Solver) -> Result<Turn> {
        let Stage { game, mover, mut points } = self.history[self.history.len() - 1].clone();
        let (moves, sides) =
            (solver::moves(solver, &game, mover)?, [mover, mover.other()].map(|player| player as usize));
        let prospect = match &mut points {
            None => solver::prospect(solver, &game, mover, None)?,
            Some(points) => {
                let lead = &(&points[sides[0]] + &-&points[sides[1]]) + &solver::lead(solver, &game, mover)?;
                if moves.is_empty() {
                    let finals = solver::final_points(solver, &game, mover)?;
                    sides.into_iter().zip(finals).for_each(|(side, more)| points[side] = &points[side] + &more);
                }
                points.rotate_left(self.user as usize);
                Verdict::of_lead(&lead)
            }
        };
        let visits = self.history.iter().filter(|earlier| earlier.game == game && earlier.mover == mover).count();
        let has_ended = moves.is_empty() || (visits >= REPETITIONS && prospect == Verdict::Draw);
        let ending = has_ended.then_some(prospect.before(mover == self.user));
        Ok(Turn { game, mover, moves, prospect, points, has_recurred: visits > 1, ending })
    }

    /// Gives a sentence on what the move has brought, if anything.
    pub fn make(&mut self, turn: &Turn, index: usize) -> Option<String> {
        let (Move { option, gain, .. }, mut points) =
            (&turn.moves[index], self.history[self.history.len() - 1].points.clone());
        points.iter_mut().for_each(|points| points[turn.mover as usize] = &points[turn.mover as usize] + &gain.points);
        self.history.push(Stage { game: option.clone(), mover: gain.next_mover(turn.mover), points });
        let (who, ending) = self.subject(turn);
        let scores = (gain.points != Points::ZERO).then(|| format!("score{ending} {}", gain.points));
        let deeds = scores.into_iter().chain(gain.again.then(|| format!("keep{ending} the turn")));
        deeds.reduce(|scores, keeps| format!("{scores} and {keeps}")).map(|deeds| format!("{who} {deeds}."))
    }

    /// The player to move as the subject of a sentence, and the ending of its verb.
    pub fn subject(&self, turn: &Turn) -> (&'static str, &'static str) {
        if turn.mover == self.user { ("You", "") } else { ("The program", "s") }
    }

    fn last_own_turn(&self) -> Option<usize> {
        self.history[..self.history.len() - 1].iter().rposition(|stage| stage.mover == self.user)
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
        self.moves = solver::without_repeats(std::mem::take(&mut self.moves));
    }

    /// The index of a best move.
    pub fn best(&self, solver: &mut Solver) -> Result<usize> {
        solver::best_move(solver, &self.game, self.mover, &self.moves, self.has_recurred)
    }

    /// The points of a scoring game, as a sentence.
    pub fn count(&self) -> Option<String> {
        let lead = if self.moves.is_empty() { "Final score" } else { "Score" };
        self.points.as_ref().map(|[user, program]| format!("{lead}: you {user}, the program {program}."))
    }

    /// What follows the name of a move that brings something: ` (+2, again)`.
    pub fn gain(&self, index: usize) -> String {
        self.moves[index].gain.spelled().map_or(String::new(), |gain| format!(" ({gain})"))
    }

    /// What a hint says before its move.
    pub fn outlook(&self) -> &'static str {
        match self.prospect {
            Verdict::Win => "You can win",
            Verdict::Draw if self.points.is_some() => "You can tie",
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
