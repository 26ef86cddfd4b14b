//! The moves between a ruleset's packed keys.

use super::moves::final_lead;
use crate::algorithms::search::{Attempt, KeyMoves, Options, Puzzle, Refusal};
use crate::base::{Budget, Flow};
use crate::interp::{self, Constraints, Host};
use crate::ir::{Ending, Player};
use crate::jit::{Listed, Room, Uncompiled};
use crate::shape::packing::{FINISHED, MORE_PARTS, Packing};
use crate::solver::keys::Keys;
use crate::solver::native::{Server, tolerated};
use crate::solver::state::Solver;
use crate::theory::{Forms, Gain};
use crate::value::{Atom, Game, Position, Ruleset, Term};

const MOST_OPTIONS: usize = 1 << 20;
/// So many steps take about as long as compiling a word of code.
const STEPS_A_WORD: u64 = 5000;
const FEWEST_UNROLLED_WORDS: usize = 1000;
/// How often it looks whether more unrolling is due.
const RUNS_A_LOOK: u64 = 1 << 12;
const RUNS_IF_EAGER: u64 = 8;

pub struct KeyGraph<'a> {
    pub(super) solver: &'a mut Solver,
    pub ruleset: &'a Ruleset,
    pub keys: &'a mut Keys,
    /// Whether the search is worth running on interpreted moves.
    pub may_interpret: bool,
}

impl KeyMoves for KeyGraph<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    #[inline(always)]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        match self.push_natively(key, player, options)? {
            Some(Listed::Ending(ending)) => Ok(Some(ending)),
            Some(Listed::Goal) => Ok(Some(Ending::Win)),
            Some(_) => Ok(None),
            None if self.keys.is_widened => Err(Refusal::Widened.into()),
            None if self.may_interpret || self.keys.is_native() => self.interpret(key, player, options),
            None => Err(Refusal::NotCompiled.into()),
        }
    }
}

impl Puzzle for KeyGraph<'_> {}

impl<'a> KeyGraph<'a> {
    pub fn new(solver: &'a mut Solver, ruleset: &'a Ruleset, keys: &'a mut Keys) -> KeyGraph<'a> {
        KeyGraph { solver, ruleset, keys, may_interpret: false }
    }

    /// The same ruleset with other code.
    #[inline]
    pub fn with_keys<'g>(&'g mut self, keys: &'g mut Keys) -> KeyGraph<'g> {
        KeyGraph::new(self.solver, self.ruleset, keys)
    }

    pub fn host(&mut self) -> &mut dyn Host {
        self.solver
    }

    pub fn forms(&mut self) -> (&mut Forms, &Budget) {
        (&mut self.solver.forms, &self.solver.budget)
    }

    /// None if the interpreter must list these options, or if the key is of a layout that has just widened.
    #[inline(always)]
    pub fn push_natively(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Listed>> {
        let start = options.length;
        self.keys.runs += 1;
        if self.keys.runs.is_multiple_of(RUNS_A_LOOK) || self.keys.runs == RUNS_IF_EAGER {
            self.unroll_if_due();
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
            let mut needed = None;
            match code.run(key, &mut options.words[start..], &mut server, &mut needed)? {
                Some(Listed::Options(words)) => {
                    options.length += words;
                    return Ok(Some(Listed::Options(words)));
                }
                Some(Listed::Full) if options.words.len() - start < MOST_OPTIONS * key.len() => {
                    options.grow(&self.solver.budget)?
                }
                None if let Some(room) = needed => (self.keys.room, self.keys.code) = (room, [None, None]),
                Some(Listed::Full) | None => return Ok(None),
                ending => return Ok(ending),
            }
        }
    }

    /// The code is compiled again once the work since its first runs has earned four times the words.
    #[cold]
    fn unroll_if_due(&mut self) {
        let (keys, budget, most) = (&mut *self.keys, &self.solver.budget, Room::MOST.unrolled_words);
        if keys.runs == RUNS_IF_EAGER {
            keys.first_steps = budget.steps();
        }
        let steps = budget.steps().saturating_sub(keys.first_steps);
        let earned =
            steps.checked_div(budget.threshold(STEPS_A_WORD)).map_or(most, |words| words.min(most as u64) as usize);
        let due = (4 * keys.room.unrolled_words).clamp(FEWEST_UNROLLED_WORDS, most);
        if keys.room.unrolled_words < due && due <= earned && keys.is_native() {
            (keys.room.unrolled_words, keys.code) = (if earned == most { most } else { due }, [None, None]);
        }
    }

    /// False if the layout has widened instead.
    #[cold]
    fn compile(&mut self, player: Player) -> Attempt<bool> {
        let compiled = self.keys.compile(&self.solver.jit.clone(), self.solver, self.ruleset, player)?;
        let search = &mut self.solver.entry(self.ruleset).search;
        self.keys.compilations += 1;
        (search.obstacle, self.keys.code[player as usize]) = match compiled {
            Ok(code) => (code.interpreted_at(), Some(Some(code))),
            Err(Uncompiled::Obstacle(place)) => {
                search.clauses.get_or_insert_default();
                (place.or(search.obstacle), Some(None))
            }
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
        const FAILS: Refusal = Refusal::RuleFails;
        let (ruleset, coords, mut reached) = (self.ruleset, self.keys.packing.unpack(key), vec![]);
        let mut constraints = Constraints::of(ruleset);
        if self.keys.wanted.defers_requirements && !tolerated(constraints.admit(self.solver, &coords))?.ok_or(FAILS)? {
            return Ok(Some(Ending::Win));
        }
        let is_goal = tolerated(constraints.is_goal(self.solver, &coords))?.ok_or(FAILS)?;
        let ending = tolerated(constraints.ending(self.solver, &coords, player))?.ok_or(FAILS)?;
        if let Some(ending) = ending.filter(|&ending| ending != Ending::End).or(is_goal.then_some(Ending::Win)) {
            return Ok(Some(ending));
        }
        let before = self.solver.budget.steps();
        let flow = interp::moves(self.solver, ruleset, &coords, player, &|_| true, &mut |_, option, gain| {
            reached.push((option.to_game(ruleset), gain));
            Ok(Flow::stop_if(reached.len() > MOST_OPTIONS))
        });
        self.solver.note_interpreted(ruleset, before);
        tolerated(flow)?.filter(|flow| *flow == Flow::Continue).ok_or(FAILS)?;
        if reached.is_empty() && ruleset.rules().is_scoring {
            let lead = tolerated(final_lead(self.solver, &ruleset.at(coords).into(), player))?.ok_or(FAILS)?;
            reached.push((Game::sum([]), Gain::at_the_end(lead)));
        }
        let (words, mut wider) = (self.keys.packing.words, None::<Packing>);
        for (option, gain) in &reached {
            let (gain, budget) = (gain.to_word().ok_or(Refusal::PointsNotSmall)?, &self.solver.budget);
            let mut push = |key: &[u64]| {
                options.push(&key[..words], budget)?;
                if ruleset.rules().has_gains() { options.push(&[gain], budget).map(drop) } else { Ok(()) }
            };
            if option.terms().is_empty() {
                push(&[FINISHED, 0, 0, 0, 0, 0, 0, 0])?;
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
                        return Err(Refusal::OtherGame.into());
                    }
                };
                let packing = wider.as_ref().unwrap_or(&self.keys.packing);
                let Some(mut key) = packing.pack(coords) else {
                    wider = Some(packing.widened(coords).ok_or(Refusal::Unpackable)?);
                    continue;
                };
                key[0] |= if place < option.terms().len() { MORE_PARTS } else { 0 };
                push(&key)?;
            }
        }
        let Some(wider) = wider else { return Ok(None) };
        self.keys.adopt(wider);
        Err(Refusal::Widened.into())
    }
}
