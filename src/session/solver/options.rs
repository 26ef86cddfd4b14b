//! Options and winning moves, as whole games.

use super::Solver;
use super::assess::{Assessment, DEFAULT_LIMIT};
use super::engines::Engine;
use crate::base::{Error, Fault, Flow, Result, Set, stack};
use crate::interp;
use crate::ir::Operator;
use crate::prove::Measure;
use crate::session::Winning;
use crate::shape::HeapRules;
use crate::solve::arena::Verdict;
use crate::theory::hackenbush::Colour;
use crate::theory::{Form, Player};
use crate::value::{Atom, Game, Position, Term, Value, number};

const MOVES_FROM_AN_AUTOMATON: usize = 100_000;

/// Gets what a move makes of one term.
type Visit<'a> = &'a mut dyn FnMut(&mut Solver, Game) -> Result<Flow>;

/// How much of a list of winning moves is wanted.
#[derive(Clone, Copy)]
pub struct Extent {
    pub moves: usize,
    /// How many options may be looked at.
    pub looks: usize,
    /// How many positions may go into showing that a move cannot be undone.
    pub positions: usize,
    /// Whether an option that cannot be decided is an error, rather than the end of the list.
    pub is_strict: bool,
}

impl Extent {
    pub const ALL: Extent = Extent { moves: usize::MAX, looks: usize::MAX, positions: DEFAULT_LIMIT, is_strict: true };
}

/// What a term must become for the move to win.
enum Aim {
    Grundy(Value),
    /// At least this for Left, at most this for Right.
    Form(Form),
    /// No theory of sums applies: the whole option must be lost for the other player.
    Loss,
}

impl Solver {
    pub(super) fn each_option(&mut self, term: &Term, player: Player, visit: Visit) -> Result<Flow> {
        let mover = if term.negated { player.other() } else { player };
        let mut visit =
            |this: &mut Solver, option: Game| visit(this, if term.negated { option.negated() } else { option });
        let options: &mut dyn Iterator<Item = Game> = match &term.atom {
            // The rule would list every cut at once, which for a long stalk takes quadratic memory.
            Atom::Position(position) if self.is_hackenbush(&position.ruleset) => {
                let (picture, edges) = (&position.coords[0], interp::hackenbush::edges(&position.coords[0])?);
                &mut (0..edges.len()).filter_map(move |index| {
                    let rest = || position.ruleset.at([interp::hackenbush::cut(picture, &edges, index)]).into();
                    edges[index].colour.is_cut_by(mover).then(rest)
                })
            }
            Atom::Position(Position { ruleset, coords }) => {
                return interp::moves(self, ruleset, coords, mover, &|_| true, &mut |host, reached| {
                    visit(Solver::behind(host), reached.to_game(ruleset))
                });
            }
            Atom::Written(written) => &mut written.options[mover as usize].iter().cloned(),
            Atom::Value(value) => {
                let form = self.forms.import(value, &self.budget)?;
                let forms = self.forms.options(form, mover, &self.budget)?;
                let games: Vec<Game> =
                    forms.into_iter().map(|form| Atom::Value(self.forms.export(form)).into()).collect();
                &mut games.into_iter()
            }
        };
        for option in options {
            self.budget.spend(16)?;
            if visit(self, option)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    /// Whether both players have the same moves by the way the game is written.
    pub fn is_impartial(&self, game: &Game) -> bool {
        game.terms().iter().all(|term| match &term.atom {
            Atom::Position(position) if position.ruleset.is_hackenbush() => {
                interp::hackenbush::edges(&position.coords[0])
                    .is_ok_and(|edges| edges.iter().all(|edge| edge.colour == Colour::Green))
            }
            Atom::Position(position) => !position.ruleset.rules().is_partizan,
            Atom::Value(value) => value.as_nimber().is_some(),
            Atom::Written(written) => {
                let [left, right] = written.options.each_ref().map(|side| side.iter().collect::<Set<&Game>>());
                left == right && left.iter().all(|option| stack::deep(|| self.is_impartial(option)))
            }
        })
    }

    /// `instead` says what to ask of a partizan game.
    pub(super) fn require_impartial(&self, game: &Game, question: &str, instead: &str) -> Result<()> {
        if self.is_impartial(game) {
            return Ok(());
        }
        Err(Error::new(format!("`{question}` needs an impartial game, and {} is partizan", game.brief())).hint(instead))
    }

    pub fn options(&mut self, game: &Game, player: Player) -> Result<Vec<Game>> {
        let mut found = Distinct::default();
        for (index, term) in distinct_terms(game) {
            self.each_option(term, player, &mut |this, option| {
                this.budget.spend(game.terms().len() * 4)?;
                found.push(game.replacing(index, &option));
                Ok(Flow::Continue)
            })?;
        }
        Ok(found.games)
    }

    pub(super) fn winning_moves(&mut self, game: &Game, player: Player, mut extent: Extent) -> Result<Winning> {
        let total = self.assess(game, None)?;
        let can_win = self.verdict(&total, player)? == Verdict::Win;
        let (mut found, mut flow) = (Distinct::default(), Flow::Continue);
        let mut searches = can_win;
        if let Some(position) = game.position().filter(|position| can_win && self.is_beyond_tables(position))
            && let ruleset = position.ruleset.with_misere(game.is_misere())
            && (matches!(total, Assessment::Proved(_))
                || self.remembered(&ruleset, Measure::Grundy).flatten().is_some())
        {
            match self.winning_by_automaton(&ruleset, &position.coords, MOVES_FROM_AN_AUTOMATON)? {
                Some(moves) => moves.into_iter().for_each(|option| found.push(option)),
                None if extent.is_strict => {
                    return Err(Error::too_large("this position has too many winning moves to list"));
                }
                None => flow = Flow::Stop,
            }
            (searches, flow) = (false, Flow::stop_if(flow == Flow::Stop || found.games.len() > extent.moves));
        }
        for (index, term) in distinct_terms(game).take_while(|_| searches) {
            let aim = self.aim(&total, term)?;
            let mut check = |this: &mut Solver, option: Game| {
                let wins = match &aim {
                    Aim::Grundy(size) => this.grundy(&option)? == *size,
                    Aim::Form(bound) => this.form(&option).and_then(|form| this.is_as_good(player, form, *bound))?,
                    Aim::Loss => match this.wins_by_play(game, &total, &game.replacing(index, &option), player, extent)
                    {
                        Err(error) if error.fault == Fault::Size && !extent.is_strict => return Ok(Flow::Stop),
                        wins => wins?,
                    },
                };
                if wins {
                    this.budget.spend(game.terms().len() * 4)?;
                    found.push(game.replacing(index, &option));
                }
                extent.looks -= 1;
                Ok(Flow::stop_if(found.games.len() > extent.moves || extent.looks == 0))
            };
            flow = match (&term.atom, &aim) {
                // The options of a large Nim heap are too many to list, and each is its own value.
                (Atom::Position(position), Aim::Grundy(size)) if self.is_large_nim_heap(position) => {
                    let heap =
                        Term { atom: Atom::Position(position.ruleset.at([size.clone()])), negated: term.negated };
                    if *size < position.coords[0] { check(self, Game::sum([heap]))? } else { Flow::Continue }
                }
                _ => self.each_option(term, player, &mut check)?,
            };
            if flow == Flow::Stop {
                break;
            }
        }
        let moves =
            found.games.into_iter().take(extent.moves).map(|game| self.finished(game)).collect::<Result<_>>()?;
        Ok(Winning { player: Some(player), can_win, moves, complete: flow == Flow::Continue })
    }

    /// The negative of the other terms.
    fn aim(&mut self, total: &Assessment, term: &Term) -> Result<Aim> {
        Ok(match total {
            Assessment::Grundy(total) => {
                Aim::Grundy(number::apply(Operator::Xor, total, &self.grundy(&Game::sum([term.clone()]))?)?)
            }
            Assessment::Form(total) => {
                let (own, opposite) = (self.form_of(term)?, self.forms.negate(*total, &self.budget)?);
                Aim::Form(self.forms.add(own, opposite, &self.budget)?)
            }
            _ => Aim::Loss,
        })
    }

    fn wins_by_play(
        &mut self,
        game: &Game,
        total: &Assessment,
        option: &Game,
        player: Player,
        extent: Extent,
    ) -> Result<bool> {
        let after = self.assess(option, None)?;
        if self.verdict(&after, player.other())? != Verdict::Loss {
            return Ok(false);
        }
        // Only where both came from the retrograde analysis can the option lie on a cycle.
        if matches!((total, after), (Assessment::Verdict(_), Assessment::Verdict(_))) {
            self.makes_progress(game, option, extent.positions)
        } else {
            Ok(true)
        }
    }

    /// Whether `g` is at least as good for the player as `h`.
    pub(super) fn is_as_good(&mut self, player: Player, g: Form, h: Form) -> Result<bool> {
        if player == Player::Left {
            self.forms.at_most(h, g, &self.budget)
        } else {
            self.forms.at_most(g, h, &self.budget)
        }
    }

    fn is_large_nim_heap(&mut self, position: &Position) -> bool {
        let index = self.index_of(&position.ruleset);
        let Engine::Heaps(heaps) = &self.engines[index].engine else { return false };
        matches!(&heaps.rules, HeapRules::AllBut(excluded) if excluded.is_empty())
            && position.coords[0] > Value::Int(1 << 16)
    }
}

/// The terms with their indices, less repeats: a move in the second of two equal terms gives nothing new.
fn distinct_terms(game: &Game) -> impl Iterator<Item = (usize, &Term)> {
    let mut seen = Set::default();
    game.terms().iter().enumerate().filter(move |(_, term)| seen.insert(*term))
}

/// Games in the order of their finding, each once.
#[derive(Default)]
struct Distinct {
    games: Vec<Game>,
    seen: Set<Game>,
}

impl Distinct {
    fn push(&mut self, game: Game) {
        if self.seen.insert(game.clone()) {
            self.games.push(game);
        }
    }
}
