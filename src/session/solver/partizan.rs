//! Canonical forms of positions and sums.

use std::cmp::Ordering;

use super::Solver;
use super::engines::Engine;
use super::space::Part;
use crate::base::{Budget, Result};
use crate::interp;
use crate::solve::nodes::{FIRST_MARK, Node};
use crate::solve::search::{self, Attempt, BAR, Halt, Memo, Search, sums};
use crate::theory::{Form, Player, hackenbush};
use crate::value::{Atom, Game, Position, Ruleset, Term, Value};

/// Stands after the node of a position to say that its negative is meant.
const NEGATIVE: Node = FIRST_MARK + 2;

impl Solver {
    pub(super) fn form(&mut self, game: &Game) -> Result<Form> {
        self.try_form(game).map_err(|halt| self.explain_halt(halt))
    }

    pub(super) fn form_of(&mut self, term: &Term) -> Result<Form> {
        self.try_form_of(term).map_err(|halt| self.explain_halt(halt))
    }

    pub(super) fn try_form(&mut self, game: &Game) -> Attempt<Form> {
        if let Some(known) = game.value() {
            return Ok(self.forms.import(known, &self.budget)?);
        }
        let mut total = Form::ZERO;
        for term in game.terms() {
            let form = self.try_form_of(term)?;
            total = self.forms.add(total, form, &self.budget)?;
        }
        Ok(total)
    }

    pub(super) fn try_form_of(&mut self, term: &Term) -> Attempt<Form> {
        self.budget.tick()?;
        let form = match &term.atom {
            Atom::Position(position) => self.form_at(position)?,
            Atom::Value(value) => self.forms.import(value, &self.budget)?,
            Atom::Written(written) => self.forms.import(&written.value, &self.budget)?,
        };
        Ok(if term.negated { self.forms.negate(form, &self.budget)? } else { form })
    }

    fn form_at(&mut self, position: &Position) -> Attempt<Form> {
        if !position.ruleset.rules().is_partizan {
            match self.grundy_of(position, usize::MAX) {
                Err(Halt::Partizan) => {}
                value => return Ok(self.nimber(&value?)?),
            }
        } else if let Some(form) = self.form_by_fast_engine(position)? {
            return Ok(form);
        }
        let root = self.node_of(position)?;
        self.open(|solver| search::solve(&mut FormSearch { solver, own: &position.ruleset }, root))
    }

    pub(super) fn nimber(&mut self, size: &Value) -> Result<Form> {
        Ok(self.forms.nus(&Default::default(), &Default::default(), &size.as_natural()?))
    }

    fn form_by_fast_engine(&mut self, position: &Position) -> Attempt<Option<Form>> {
        let index = self.index_of(&position.ruleset);
        Ok(self.with_engine(index, |this, engine| match (engine, &position.coords[0]) {
            (Engine::Boards(boards), Value::Grid(grid)) => {
                boards.value(grid.columns, &grid.cells().collect::<Vec<char>>(), &mut this.forms, &this.budget)
            }
            (Engine::Hackenbush, picture) => {
                hackenbush::value(&interp::hackenbush::edges(picture)?, &mut this.forms, &this.budget).map(Some)
            }
            _ => Ok(None),
        })?)
    }

    /// A canonical form as a value of the language.
    pub(super) fn exported(&mut self, form: Form) -> Value {
        self.forms.export(form).into()
    }

    /// A game as a value of the language: one without positions gets its canonical form, by which it prints.
    pub(super) fn finished(&mut self, game: Game) -> Result<Value> {
        if game.has_position() || game.is_misere() || game.terms().is_empty() {
            return Ok(game.into());
        }
        let form = self.form(&game)?;
        let value = self.forms.export(form);
        Ok(game.valued(value))
    }

    pub(super) fn order(&mut self, g: &Game, h: &Game) -> Result<Option<Ordering>> {
        if let (Some(a), Some(b)) = (self.impartial_value(g)?, self.impartial_value(h)?) {
            return Ok((a == b).then_some(Ordering::Equal));
        }
        let (g, h) = (self.form(g)?, self.form(h)?);
        self.forms.compare(g, h, &self.budget)
    }
}

struct FormSearch<'a> {
    solver: &'a mut Solver,
    /// The positions of other rulesets go to their own engines.
    own: &'a Ruleset,
}

impl Search for FormSearch<'_> {
    type Value = Form;

    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn memo(&mut self) -> &mut Memo<Form> {
        &mut self.solver.space.forms
    }

    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Form>> {
        let solver = &mut *self.solver;
        let position = match solver.part_of(node) {
            Part::Position(position) => position,
            Part::Other(Term { atom: Atom::Position(position), .. }) => {
                options.extend([solver.node_of(&position)?, NEGATIVE]);
                return Ok(None);
            }
            Part::Other(term) => return Ok(Some(solver.form_of(&term)?)),
        };
        solver.refuse_declared(node)?;
        if position.ruleset != *self.own {
            let form = match position.ruleset.rules().is_partizan {
                true => solver.form_by_fast_engine(&position)?,
                false => solver.by_fast_engine(&position, 0)?.map(|size| solver.nimber(&size)).transpose()?,
            };
            if form.is_some() {
                return Ok(form);
            }
        }
        solver.push_options(&position, Player::Left, options, usize::MAX)?;
        options.push(BAR);
        solver.push_options(&position, Player::Right, options, usize::MAX).map(|()| None)
    }

    fn combine(&mut self, options: &[Node]) -> Attempt<Form> {
        let Solver { forms, space, budget, .. } = &mut *self.solver;
        if let [positive, NEGATIVE] = options {
            return Ok(forms.negate(space.forms.value(*positive), budget)?);
        }
        let mut sides = [vec![], vec![]];
        for (side, listed) in sides.iter_mut().zip(options.split(|&node| node == BAR)) {
            for parts in sums(listed) {
                side.push(
                    parts.iter().try_fold(Form::ZERO, |sum, &part| forms.add(sum, space.forms.value(part), budget))?,
                );
            }
        }
        Ok(forms.build(&sides[0], &sides[1], budget)?)
    }
}
