//! The moves between a ruleset's packed keys.

use crate::algorithms::packed::{KeyMoves, Options};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::{Budget, Flow};
use crate::interp::{self, Constraints};
use crate::ir::{Ending, Player};
use crate::jit::{Listed, Ran, Uncompiled};
use crate::shape::packing::{FINISHED, MORE_PARTS, Packing};
use crate::solver::keys::{Keys, UNPACKABLE};
use crate::solver::native::{Server, tolerated};
use crate::solver::report::Obstacle;
use crate::solver::state::Solver;
use crate::value::{Atom, Position, Ruleset, Term};

const MOST_OPTIONS: usize = 1 << 20;
/// So many positions take about as long as compiling the unrolled rules.
const RUNS_UNTIL_HOT: u64 = 100_000;
const RUNS_IF_EAGER: u64 = 8;
const NOT_COMPILED: Halt = Halt::Declined("which needs rules that can be compiled");

pub struct KeyGraph<'a> {
    pub solver: &'a mut Solver,
    pub ruleset: &'a Ruleset,
    pub keys: &'a mut Keys,
    /// Whether the search is worth running on interpreted moves.
    pub may_interpret: bool,
}

impl KeyMoves for KeyGraph<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    #[inline]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        match self.push_natively(key, player, options)? {
            Some(Listed::Ending(ending)) => Ok(Some(ending)),
            Some(Listed::Goal) => Ok(Some(Ending::Win)),
            Some(_) => Ok(None),
            None if self.keys.is_widened => Err(Halt::Declined("")),
            None if self.may_interpret || self.keys.is_native() => self.interpret(key, player, options),
            None => Err(NOT_COMPILED),
        }
    }
}

impl KeyGraph<'_> {
    /// None if the interpreter must list these options, or if the key is of a layout that has just widened.
    #[inline(always)]
    pub fn push_natively(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Listed>> {
        let start = options.length;
        self.keys.runs += 1;
        if self.keys.runs == self.solver.budget.threshold(RUNS_UNTIL_HOT).max(RUNS_IF_EAGER) && self.keys.is_native() {
            (self.keys.room.is_hot, self.keys.code) = (true, [None, None]);
        }
        loop {
            let code = match &mut self.keys.code[player as usize] {
                Some(Some(code)) => code,
                Some(None) => return Ok(None),
                None => match self.compile(player)? {
                    true => continue,
                    false => return Ok(None),
                },
            };
            let mut server = Server { solver: self.solver, emit: &mut |_, _| Ok(Flow::Continue) };
            match code.run(key, &mut options.words[start..], &mut server)? {
                Ran::Done(Listed::Full) if options.words.len() - start < MOST_OPTIONS * key.len() => {
                    options.grow(&self.solver.budget)?
                }
                Ran::Done(Listed::Full) | Ran::GaveUp => return Ok(None),
                Ran::Done(listed) => {
                    options.length += if let Listed::Options(words) = listed { words } else { 0 };
                    return Ok(Some(listed));
                }
                Ran::Needs(room) => (self.keys.room, self.keys.code) = (room, [None, None]),
            }
        }
    }

    /// False if the layout has widened instead.
    #[cold]
    fn compile(&mut self, player: Player) -> Attempt<bool> {
        let compiled = self.keys.compile(&self.solver.jit.clone(), self.solver, self.ruleset, player)?;
        let search = &mut self.solver.entry(self.ruleset).search;
        self.keys.compilations += 1;
        (search.obstacle, self.keys.code[player as usize]) = match compiled {
            Ok(code) => (code.interpreted_at().map(Obstacle::Interpreted), Some(Some(code))),
            Err(Uncompiled::Obstacle(place)) => (place.map(Obstacle::Uncompiled).or(search.obstacle), Some(None)),
            Err(Uncompiled::Needs(wider)) => {
                self.keys.adopt(*wider);
                return Ok(false);
            }
        };
        Ok(true)
    }

    /// It halts where an option needs a wider layout. An error is left to the general search, which reports it.
    #[cold]
    fn interpret(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        const FAILS: Halt = Halt::Declined("as a rule fails, or a position has moves without end");
        let (ruleset, coords, mut reached) = (self.ruleset, self.keys.packing.unpack(key), vec![]);
        let mut constraints = Constraints::of(ruleset);
        let is_goal = tolerated(constraints.is_goal(self.solver, &coords))?.ok_or(FAILS)?;
        if let Some(ending) =
            tolerated(constraints.ending(self.solver, &coords))?.ok_or(FAILS)?.or(is_goal.then_some(Ending::Win))
        {
            return Ok(Some(ending));
        }
        let before = self.solver.budget.steps();
        let flow = interp::moves(self.solver, ruleset, &coords, player, &|_| true, &mut |_, option| {
            reached.push(option.to_game(ruleset));
            Ok(Flow::stop_if(reached.len() > MOST_OPTIONS))
        });
        self.solver.note_interpreted(ruleset, before);
        tolerated(flow)?.filter(|flow| *flow == Flow::Continue).ok_or(FAILS)?;
        let (words, mut wider) = (self.keys.packing.words, None::<Packing>);
        for option in &reached {
            if option.terms().is_empty() {
                options.push(&[FINISHED, 0, 0, 0, 0, 0, 0, 0][..words], &self.solver.budget)?;
            }
            for (term, place) in option.terms().iter().zip(1..) {
                let coords = match term {
                    Term { atom: Atom::Position(Position { ruleset: its, coords }), negated: false }
                        if its == ruleset =>
                    {
                        coords
                    }
                    _ => {
                        self.solver.entry(ruleset).blame_shape();
                        return Err(Halt::Declined("as a move leads to another game"));
                    }
                };
                let packing = wider.as_ref().unwrap_or(&self.keys.packing);
                let Some(mut key) = packing.pack(coords) else {
                    wider = Some(packing.widened(coords).ok_or(UNPACKABLE)?);
                    continue;
                };
                key[0] |= if place < option.terms().len() { MORE_PARTS } else { 0 };
                options.push(&key[..words], &self.solver.budget)?;
            }
        }
        let Some(wider) = wider else { return Ok(None) };
        self.keys.adopt(wider);
        Err(Halt::Declined(""))
    }
}
