//! Grundy values, and what follows from them.

use super::Solver;
use super::assess::{Assessment, POSITIONS_BEFORE_AN_AUTOMATON};
use super::dense::Question;
use super::engines::Engine;
use super::space::Part;
use crate::base::{Budget, Error, Result};
use crate::ir::Operator;
use crate::prove::Measure;
use crate::solve::nodes::Node;
use crate::solve::search::{self, Attempt, Halt, Memo, Search, sums};
use crate::theory::{Player, nimber};
use crate::value::{Atom, Game, Position, Ruleset, Term, Value, number};

impl Solver {
    /// By Sprague and Grundy's theorem, the xor of the parts' values. Each search may meet `allowed` new positions.
    pub(super) fn nim_sum(&mut self, game: &Game, allowed: usize) -> Attempt<Value> {
        let mut total = Value::Int(0);
        for term in game.terms() {
            self.budget.tick()?;
            let value = match &term.atom {
                Atom::Position(position) if !position.ruleset.rules().is_partizan => {
                    self.grundy_of(position, allowed)?
                }
                _ => {
                    let form = self.try_form_of(term)?;
                    self.forms.export(form).as_nimber().ok_or(Halt::Partizan)?.into()
                }
            };
            total = number::apply(Operator::Xor, &total, &value)?;
        }
        Ok(total)
    }

    /// The Grundy value under the game's own convention. None if the game is partizan.
    pub(super) fn impartial_value(&mut self, game: &Game) -> Result<Option<Value>> {
        match if self.is_impartial(game) { self.try_grundy(game, usize::MAX) } else { Err(Halt::Partizan) } {
            Ok(Assessment::Grundy(value)) => Ok(Some(value)),
            Ok(Assessment::MisereGrundy(value)) => Ok(Some(value.into())),
            Ok(_) | Err(Halt::Partizan) => Ok(None),
            Err(halt) => Err(self.explain_halt(halt)),
        }
    }

    pub(super) fn grundy(&mut self, game: &Game) -> Result<Value> {
        if let Some(value) = self.impartial_value(game)? {
            return Ok(value);
        }
        if game.is_misere() {
            return Err(Error::new(format!("{} is partizan, so it has no misère Grundy value", game.brief()))
                .hint("ask for its `outcome`"));
        }
        let value = self.form(game).map(|form| self.forms.export(form))?;
        value.as_nimber().map(Value::from).ok_or_else(|| {
            Error::new(format!(
                "{} has no Grundy value: it equals {}, which is no nimber",
                game.brief(),
                Value::from(value).brief()
            ))
            .hint("for a partizan game ask for `value(g)` or `outcome(g)`")
        })
    }

    pub(super) fn grundy_of(&mut self, position: &Position, allowed: usize) -> Attempt<Value> {
        if let Some(value) = self.by_fast_engine(position, allowed)? {
            return Ok(value);
        }
        if allowed > POSITIONS_BEFORE_AN_AUTOMATON && self.is_beyond_tables(position) {
            match self.search_grundy(position, self.budget.threshold(POSITIONS_BEFORE_AN_AUTOMATON)) {
                Err(Halt::Spent) => {}
                attempt => return attempt.map(Value::from),
            }
            if let Some(value) = self.by_automaton(&position.ruleset, Measure::Grundy, &position.coords)? {
                return Ok(value.into());
            }
        }
        self.search_grundy(position, allowed).map(Value::from)
    }

    /// A table may first try a search, unless `allowed` is 0, as when one already waits for this position.
    pub(super) fn by_fast_engine(&mut self, position: &Position, allowed: usize) -> Attempt<Option<Value>> {
        let index = self.index_of(&position.ruleset);
        if matches!(self.engines[index].engine, Engine::Search) {
            return Ok(None);
        }
        if let Some(value) = position.cell().and_then(|cell| self.engines[index].known(Question::Grundy, &cell)) {
            return Ok(Some(value.into()));
        }
        self.with_engine(index, |this, engine| match engine {
            Engine::Heaps(heaps) => Ok(Ok(Some(heaps.grundy(&position.coords[0].as_natural()?, &this.budget)?.into()))),
            Engine::Dense(dense) => {
                Ok(this.by_table(index, dense, Question::Grundy, position, allowed).map(|value| value.map(Value::from)))
            }
            Engine::Boards(boards) if let Value::Grid(grid) = &position.coords[0] => {
                let cells: Vec<char> = grid.cells().collect();
                Ok(Ok(boards.grundy(grid.columns, &cells, &this.crew, &this.budget)?.map(Value::from)))
            }
            _ => Ok(Ok(None)),
        })?
    }

    /// Halts once the search has met `allowed` new positions.
    pub(super) fn search_grundy(&mut self, position: &Position, allowed: usize) -> Attempt<u32> {
        let root = self.node_of(position)?;
        let most = self.space.len().saturating_add(allowed);
        self.open(|solver| search::solve(&mut GrundySearch { solver, own: &position.ruleset, most }, root))
    }
}

struct GrundySearch<'a> {
    solver: &'a mut Solver,
    /// The positions of other rulesets go to their own engines.
    own: &'a Ruleset,
    most: usize,
}

impl Search for GrundySearch<'_> {
    type Value = u32;

    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn memo(&mut self) -> &mut Memo<u32> {
        &mut self.solver.space.grundy
    }

    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<u32>> {
        let position = match self.solver.part_of(node) {
            Part::Position(position) | Part::Other(Term { atom: Atom::Position(position), .. }) => position,
            Part::Other(_) => return Err(Halt::Partizan),
        };
        if position.ruleset.rules().is_partizan {
            return Err(Halt::Partizan);
        }
        self.solver.refuse_declared(node)?;
        if position.ruleset != *self.own
            && let Some(Value::Int(value)) = self.solver.by_fast_engine(&position, 0)?
            && let Ok(value) = u32::try_from(value)
        {
            return Ok(Some(value));
        }
        self.solver.push_options(&position, Player::Left, options, self.most).map(|()| None)
    }

    fn combine(&mut self, options: &[Node]) -> Attempt<u32> {
        let memo = &self.solver.space.grundy;
        let values = sums(options).map(|parts| parts.iter().fold(0, |sum, &part| sum ^ memo.value(part)) as usize);
        Ok(nimber::mex(values, options.len()) as u32)
    }
}
