//! Finds the options and the values of parts, on the solver's own thread.
//!
//! A part earns steps each time it is met, and spends them on its canonical form. So those that recur are replaced.

use smallvec::{SmallVec, smallvec};

use super::known::{self, BothOptions, Known, Snapshot, Summand};
use crate::algorithms::search::{Attempt, Halt, Node, sums};
use crate::algorithms::sums::{Appraisal, BitReader, BitWriter, Parts, Signed, Value, Values, Visit};
use crate::base::{Budget, Map};
use crate::ir::Ending;
use crate::solver::answers::try_form;
use crate::solver::misere::form_of_term;
use crate::solver::positions::{
    Part, endings_of, game_of, is_impartial_part, node_of, part_of, push_options_of_part, push_parts,
};
use crate::solver::state::Solver;
use crate::theory::misere::MisereForm;
use crate::theory::{Convention, Player};
use crate::value::{Atom, Game, Term};

/// What a part earns at each meeting, and how many meetings come before its first try at a form.
const STEPS_A_MEETING: u64 = 256;
const FIRST_TRY: u64 = 8;
/// What all the forms together may take for each meeting. It is about what the meeting itself takes.
const CREDIT_A_MEETING: i64 = 8;
const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// One that is no negative of a position.
    Node(Node),
    Misere(MisereForm),
}

struct Account {
    source: Source,
    meetings: u64,
    /// The count of meetings at the next try at its form.
    next_try: u64,
}

/// What is known of all the sums of one search. Rules that are the same for both players may still move to a partizan game.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Impartiality {
    #[default]
    None,
    /// They are impartial as written. The search halts at a partizan part, so its answer holds for either starter.
    Assumed,
    /// All that play reaches is impartial. Only then may a misère canonical form take the place of a part.
    Proved,
}

/// Both lists are by the part's number.
#[derive(Default)]
pub struct Summands {
    known: Vec<Known>,
    accounts: Vec<Account>,
    numbers: Map<Source, Signed<Summand>>,
    credit: i64,
    pub impartiality: Impartiality,
}

impl Summands {
    pub fn bytes(&self) -> usize {
        4 * size_of::<Known>() * self.known.len()
    }

    pub fn snapshot(&self, values: &Values, convention: Convention) -> Snapshot {
        Snapshot { parts: self.known.clone(), values: values.clone(), convention }
    }

    fn add(&mut self, source: Source, (ends, is_impartial): (bool, bool), next_try: u64) -> Signed<Summand> {
        let (part, is_impartial) =
            (self.known.len() as Summand, is_impartial || self.impartiality != Impartiality::None);
        self.known.push(Known { ends, is_impartial, value: None, stand_in: part, options: None });
        self.accounts.push(Account { source, meetings: 0, next_try });
        (part, false)
    }
}

pub struct NodeParts<'a> {
    solver: &'a mut Solver,
    all: &'a mut Summands,
    convention: Convention,
}

impl<'a> NodeParts<'a> {
    pub fn new(solver: &'a mut Solver, all: &'a mut Summands, game: &Game) -> NodeParts<'a> {
        NodeParts { solver, all, convention: game.convention() }
    }

    pub fn of(&mut self, game: &Game) -> Attempt<Vec<Signed<Summand>>> {
        let mut nodes = vec![];
        push_parts(self.solver, game, &mut nodes)?;
        nodes.into_iter().map(|node| self.number(Source::Node(node)).and_then(|part| self.stand_in(part))).collect()
    }

    fn number(&mut self, source: Source) -> Attempt<Signed<Summand>> {
        if let Some(&known) = self.all.numbers.get(&source) {
            return Ok(known);
        }
        let part = match source {
            Source::Misere(_) => self.all.add(source, (true, true), NEVER),
            Source::Node(node) => match part_of(self.solver, node) {
                Part::Other(Term { atom: Atom::Position(position), .. }) => {
                    let positive = node_of(self.solver, &position)?;
                    (self.number(Source::Node(positive))?.0, true)
                }
                Part::Position(position) => {
                    let shape = self.solver.shape(&position.ruleset)?;
                    // A part that declares an ending is no mere summand, and does not cancel.
                    let ends = position.ruleset.rules().endings.is_empty() && shape.ends();
                    self.all.add(source, (ends, shape.stays_impartial()), FIRST_TRY)
                }
                Part::Other(_) => self.all.add(source, (false, false), 0),
            },
        };
        Ok(*self.all.numbers.entry(source).or_insert(part))
    }

    /// The part itself, or its misère canonical form once that is known and may be used.
    #[inline]
    fn stand_in(&mut self, (part, is_negated): Signed<Summand>) -> Attempt<Signed<Summand>> {
        if self.all.impartiality == Impartiality::Proved
            && let Some(form) = self.try_if_due(part, |solver, game| form_of_term(solver, &game.terms()[0]))?
        {
            self.all.known[part as usize].stand_in = self.number(Source::Misere(form))?.0;
        }
        Ok((self.all.known[part as usize].stand_in, is_negated))
    }

    /// Counts a meeting, and runs the work on the part if that has earned a try.
    #[inline]
    fn try_if_due<T>(
        &mut self,
        part: Summand,
        work: impl FnOnce(&mut Solver, &Game) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        let Summands { accounts, credit, .. } = &mut *self.all;
        let Account { source, meetings, next_try } = &mut accounts[part as usize];
        (*meetings, *credit) = (*meetings + 1, *credit + CREDIT_A_MEETING);
        let is_due =
            *meetings >= *next_try && (*next_try == 0 || (*credit > 0 && Values::may_grow(&self.solver.budget)));
        let (true, Source::Node(node)) = (is_due, *source) else { return Ok(None) };
        let (game, before) = (game_of(self.solver, node), self.solver.budget.steps());
        let found = self.solver.within(*meetings * STEPS_A_MEETING, |solver| work(solver, &game));
        *credit -= (self.solver.budget.steps() - before) as i64;
        match found {
            Some(Err(Halt::Error(error))) if error.ends_the_run() => Err(error.into()),
            found => {
                *next_try = if found.is_some() { NEVER } else { 2 * *meetings };
                Ok(found.and_then(Result::ok))
            }
        }
    }

    fn options(&mut self, part: Summand) -> Attempt<BothOptions> {
        if let Some(known) = &self.all.known[part as usize].options {
            return Ok(known.clone());
        }
        let has_one_side = match self.all.accounts[part as usize].source {
            Source::Node(node) => is_impartial_part(self.solver, node),
            Source::Misere(_) => true,
        };
        if !has_one_side && self.all.impartiality != Impartiality::None {
            return Err(Halt::Partizan);
        }
        let left = self.listed(part, Player::Left)?;
        let right = if has_one_side { left.clone() } else { self.listed(part, Player::Right)? };
        let known = &mut self.all.known[part as usize];
        known.value = known.value.or((left.is_empty() && right.is_empty()).then_some(Value::ZERO));
        Ok(known.options.insert([left, right].into()).clone())
    }

    fn listed(&mut self, part: Summand, player: Player) -> Attempt<Vec<SmallVec<[Signed<Summand>; 2]>>> {
        let node = match self.all.accounts[part as usize].source {
            Source::Node(node) => node,
            Source::Misere(form) => {
                let options = self.solver.misere.options(form).to_vec().into_iter();
                return options.map(|option| Ok(smallvec![self.number(Source::Misere(option))?])).collect();
            }
        };
        let is_finished = |ending| ending == Ending::Lose && self.convention == Convention::Normal;
        if !endings_of(self.solver, node)?.into_iter().flatten().all(is_finished) {
            return Err(Halt::Declared(node));
        }
        let (mut nodes, mut options) = (vec![], vec![]);
        push_options_of_part(self.solver, node, player, &mut nodes, usize::MAX)?;
        for option in sums(&nodes) {
            let parts = option.iter().map(|&node| self.number(Source::Node(node)));
            options.push_mut(parts.collect::<Attempt<SmallVec<_>>>()?).sort_unstable();
        }
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }
}

impl Parts for NodeParts<'_> {
    type Part = Summand;

    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn write(&self, part: &Summand, key: &mut BitWriter) {
        known::write(*part, key);
    }

    fn read(&self, key: &mut BitReader) -> Summand {
        known::read(key)
    }

    fn each_option(&mut self, part: &Summand, player: Player, visit: Visit<Self>) -> Attempt<()> {
        let mut parts = SmallVec::<[_; 4]>::new();
        for option in &self.options(*part)?[player as usize] {
            parts.clear();
            option.iter().try_for_each(|&part| self.stand_in(part).map(|part| parts.push(part)))?;
            if !visit(self, &parts)? {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn appraise(&mut self, &part: &Summand, values: &mut Values) -> Attempt<Appraisal> {
        if self.convention == Convention::Normal && self.all.known[part as usize].value.is_none() {
            let value = self.try_if_due(part, |solver, game| {
                let form = try_form(solver, game)?;
                Ok(values.of_canonical(&solver.forms.export(form), &solver.budget)?)
            })?;
            self.all.known[part as usize].value = value.flatten();
        }
        Ok(self.all.known[part as usize].appraisal())
    }
}
