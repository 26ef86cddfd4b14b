//! Options and winning moves, as whole games.

use super::Solver;
use super::engines::Engine;
use crate::base::{Flow, Result, Set};
use crate::interp;
use crate::ir::Operator;
use crate::session::{Summary, Winning};
use crate::shape::HeapRules;
use crate::theory::Outcome;
use crate::value::{Game, Position, Term, Value, number};

const MOVES_IN_A_SUMMARY: usize = 5;
const OPTIONS_FOR_A_SUMMARY: usize = 500_000;

/// Gets the index of a term, and what a move makes of that term.
type Visit<'a> = &'a mut dyn FnMut(&mut Solver, usize, Game) -> Result<Flow>;

impl Solver {
    fn each_option_of_term(&mut self, game: &Game, index: usize, visit: Visit) -> Result<Flow> {
        let Term::Position { position, negated } = &game.terms()[index];
        interp::moves(self, &position.ruleset, &position.coords, &|_| true, &mut |host, reached| {
            let option = reached.to_game(&position.ruleset);
            visit(Solver::behind(host), index, if *negated { option.negated() } else { option })
        })
    }

    pub(super) fn options(&mut self, game: &Game) -> Result<Vec<Game>> {
        let mut found = Distinct::default();
        for index in distinct_terms(game) {
            self.each_option_of_term(game, index, &mut |this, index, option| {
                this.budget.spend(game.terms().len() * 4)?;
                found.push(game.replacing(index, &option));
                Ok(Flow::Continue)
            })?;
        }
        Ok(found.games)
    }

    /// At most `most` of them, from a look at no more than `looks` options.
    pub(super) fn winning_moves(&mut self, game: &Game, most: usize, mut looks: usize) -> Result<Winning> {
        let (total, mut found) = (self.grundy(game)?, Distinct::default());
        let mut flow = Flow::Continue;
        for index in distinct_terms(game).take_while(|_| total != Value::Int(0)) {
            let term = &game.terms()[index];
            let wanted = number::apply(Operator::Xor, &total, &self.grundy(&Game::sum([term.clone()]))?)?;
            let mut check = |this: &mut Solver, index: usize, option: Game| {
                if this.grundy(&option)? == wanted {
                    this.budget.spend(game.terms().len() * 4)?;
                    found.push(game.replacing(index, &option));
                }
                looks -= 1;
                Ok(Flow::stop_if(found.games.len() > most || looks == 0))
            };
            flow = match term {
                // The options of a Nim heap are too many to list, and each is its own value.
                Term::Position { position, negated } if self.is_nim_heap(position) => match wanted < position.coords[0]
                {
                    true => check(
                        self,
                        index,
                        Game::sum([Term::Position {
                            position: position.ruleset.at([wanted.clone()]),
                            negated: *negated,
                        }]),
                    )?,
                    false => Flow::Continue,
                },
                _ => self.each_option_of_term(game, index, &mut check)?,
            };
            if flow == Flow::Stop {
                break;
            }
        }
        found.games.truncate(most);
        Ok(Winning { moves: found.games, complete: flow == Flow::Continue })
    }

    fn is_nim_heap(&mut self, position: &Position) -> bool {
        let index = self.index_of(&position.ruleset);
        let is_nim = matches!(&self.engines[index].engine, Engine::Heaps(heaps) if matches!(&heaps.rules, HeapRules::AllBut(none) if none.is_empty()));
        is_nim && position.coords[0] > Value::Int(1 << 16)
    }

    pub fn summary(&mut self, game: &Game) -> Result<Summary> {
        let value = self.grundy(game)?;
        let mut parts = vec![];
        for term in game.terms().iter().filter(|_| game.terms().len() > 1) {
            let part = Game::sum([term.clone()]);
            parts.push((part.clone(), self.grundy(&part)?));
        }
        let winning = self.winning_moves(game, MOVES_IN_A_SUMMARY, OPTIONS_FOR_A_SUMMARY)?;
        Ok(Summary { game: game.clone(), outcome: Outcome::impartial(value == Value::Int(0)), value, parts, winning })
    }
}

/// The indices of the terms, less repeats: a move in the second of two equal terms gives nothing new.
fn distinct_terms(game: &Game) -> impl Iterator<Item = usize> {
    let mut seen = Set::default();
    (0..game.terms().len()).filter(move |&index| seen.insert(&game.terms()[index]))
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
