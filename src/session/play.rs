//! A game between the user and the program, or between two people.

use crate::algorithms::search::Verdict;
use crate::base::{Result, Set};
use crate::solver::{self, Move, Solver};
use crate::theory::{Player, Points};
use crate::value::Game;

/// As in chess, a position that comes up this often is a draw.
const REPETITIONS: usize = 3;

pub struct Match {
    /// The side that the program plays, if it plays.
    pub program: Option<Player>,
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
    /// In a scoring game: Left's points and Right's, with the final ones once play has stopped.
    points: Option<[Points; 2]>,
    /// Whether play has been here before, with the same mover.
    has_recurred: bool,
    /// How it has ended for the mover.
    pub ending: Option<Verdict>,
}

impl Match {
    pub fn new(game: Game, program: Option<Player>, mover: Player) -> Match {
        let points = game.is_scoring().then(Default::default);
        Match { program, history: vec![Stage { game, mover, points }] }
    }

    pub fn start(&self) -> &Game {
        &self.history[0].game
    }

    /// It solves nothing but a position at which play may have ended.
    pub fn turn(&self, solver: &mut Solver) -> Result<Turn> {
        let Stage { game, mover, points } = self.history[self.history.len() - 1].clone();
        let visits = self.history.iter().filter(|earlier| earlier.game == game && earlier.mover == mover).count();
        let moves = solver::moves(solver, &game, mover)?;
        let mut turn = Turn { game, mover, moves, points, has_recurred: visits > 1, ending: None };
        if turn.moves.is_empty() || visits >= REPETITIONS {
            turn.ending =
                Some(turn.prospect(solver)?).filter(|&verdict| turn.moves.is_empty() || verdict == Verdict::Draw);
        }
        if let Some(points) = turn.points.as_mut().filter(|_| turn.moves.is_empty()) {
            for (side, more) in [mover, mover.other()].into_iter().zip(solver::final_points(solver, &turn.game, mover)?)
            {
                points[side as usize] = &points[side as usize] + &more;
            }
        }
        Ok(turn)
    }

    /// Gives a sentence on what the move has brought, if anything.
    pub fn make(&mut self, turn: &Turn, index: usize) -> Option<String> {
        let (Move { option, gain, .. }, mut points) =
            (&turn.moves[index], self.history[self.history.len() - 1].points.clone());
        points.iter_mut().for_each(|points| points[turn.mover as usize] = &points[turn.mover as usize] + &gain.points);
        self.history.push(Stage { game: option.clone(), mover: gain.next_mover(turn.mover), points });
        let (who, ending) = self.subject(turn.mover);
        let scores = (gain.points != Points::ZERO).then(|| format!("score{ending} {}", gain.points));
        let deeds = scores.into_iter().chain(gain.again.then(|| format!("keep{ending} the turn")));
        deeds.reduce(|scores, keeps| format!("{scores} and {keeps}")).map(|deeds| format!("{who} {deeds}."))
    }

    /// A player as the subject of a sentence, and the ending of its verb.
    pub fn subject(&self, player: Player) -> (&'static str, &'static str) {
        let starter = self.history[0].mover;
        match self.program {
            Some(program) if program == player => ("The program", "s"),
            Some(_) => ("You", ""),
            None if solver::is_impartial(self.start()) => {
                (if player == starter { "Player 1" } else { "Player 2" }, "s")
            }
            None => (["Left", "Right"][player as usize], "s"),
        }
    }

    /// The points of a scoring game, as a sentence.
    pub fn count(&self, turn: &Turn) -> Option<String> {
        let (points, first) = (turn.points.as_ref()?, self.program.map_or(self.history[0].mover, Player::other));
        let [first, second] = [first, first.other()].map(|player| {
            let who = self.subject(player).0;
            let who = if self.program.is_some() { who.to_lowercase() } else { who.to_owned() };
            format!("{who} {}", points[player as usize])
        });
        Some(format!("{}: {first}, {second}.", if turn.moves.is_empty() { "Final score" } else { "Score" }))
    }

    pub fn result(&self, turn: &Turn) -> Option<String> {
        let (who, ending) = self.subject(match turn.ending? {
            Verdict::Draw => return Some("It is a draw.".to_owned()),
            Verdict::Win => turn.mover,
            Verdict::Loss => turn.mover.other(),
        });
        Some(format!("{who} win{ending}."))
    }

    /// How many moves came before the last that a person made.
    pub fn last_own_turn(&self) -> Option<usize> {
        self.history[..self.history.len() - 1].iter().rposition(|stage| Some(stage.mover) != self.program)
    }

    pub fn can_undo(&self) -> bool {
        self.last_own_turn().is_some()
    }

    /// Takes back the last move that a person made, and the program's reply.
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

    /// How best play from here ends for the mover.
    fn prospect(&self, solver: &mut Solver) -> Result<Verdict> {
        let Some(points) = &self.points else { return solver::prospect(solver, &self.game, self.mover, None) };
        let so_far = &points[self.mover as usize] + &-&points[self.mover.other() as usize];
        Ok(Verdict::of_lead(&(&so_far + &solver::lead(solver, &self.game, self.mover)?)))
    }

    /// What follows the name of a move that brings something: ` (+2, again)`.
    pub fn gain(&self, index: usize) -> String {
        self.moves[index].gain.spelled().map_or(String::new(), |gain| format!(" ({gain})"))
    }

    /// What a hint says before its move.
    pub fn outlook(&self, solver: &mut Solver) -> Result<&'static str> {
        Ok(match self.prospect(solver)? {
            Verdict::Win => "You can win",
            Verdict::Draw if self.points.is_some() => "You can tie",
            Verdict::Draw => "You can hold the draw",
            Verdict::Loss => "Every move loses against best play",
        })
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
