//! A ruleset's positions as packed keys, and the moves between them.

use crate::algorithms::packed::{KeyMoves, Options};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::{Budget, Flow};
use crate::interp::{self, Constraints};
use crate::ir::{Ending, Player};
use crate::jit::{Listed, PackedMoves, Room};
use crate::shape::packing::{FINISHED, MAX_KEY_WORDS, MORE_PARTS, Packing};
use crate::solver::native::{Server, tolerated};
use crate::solver::state::Solver;
use crate::value::{Atom, Position, Ruleset, Term, Value};

const UNPACKABLE: Halt = Halt::Declined("which needs positions of numbers, lists, sets, strings or grids, in 510 bits");
const NOT_COMPILED: Halt = Halt::Declined("which needs rules that can be compiled");
const MOST_ROOM: Room = Room { items: 1 << 16, depth: 64, set_words: MAX_KEY_WORDS };

/// The layout of a ruleset's keys, and its code for that layout.
#[derive(Default)]
pub struct Keys {
    pub packing: Packing,
    room: Room,
    /// By player: none until it is needed, and then none if the rules cannot be compiled.
    code: [Option<Option<PackedMoves>>; 2],
    /// Set when the layout changes. All that was kept under the old keys must then go.
    pub is_widened: bool,
}

impl Keys {
    pub fn is_native(&self) -> bool {
        self.code.iter().flatten().any(Option::is_some)
    }

    /// The key of a position that a search starts from. If the layout cannot widen to it, it starts afresh.
    pub fn root(&mut self, coords: &[Value]) -> Attempt<[u64; MAX_KEY_WORDS]> {
        if self.packing.pack(coords).is_none() {
            self.adopt(self.packing.widened(coords).or_else(|| Packing::default().widened(coords)).ok_or(UNPACKABLE)?);
        }
        self.packing.pack(coords).ok_or(UNPACKABLE)
    }

    fn adopt(&mut self, packing: Packing) {
        (self.packing, self.code, self.is_widened) = (packing, [None, None], true);
    }
}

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
        loop {
            let code = match &mut self.keys.code[player as usize] {
                Some(Some(code)) => code,
                Some(None) if self.may_interpret => return self.interpret(key, player, options),
                Some(None) => return Err(NOT_COMPILED),
                None => {
                    self.compile(player)?;
                    continue;
                }
            };
            let mut server = Server { solver: self.solver, emit: &mut |_, _| Ok(Flow::Continue) };
            match code.run(key, &mut options.words[options.length..], &mut server)? {
                Listed::Options(words) => {
                    options.length += words;
                    return Ok(None);
                }
                Listed::Ending(ending) => return Ok(Some(ending)),
                Listed::Goal => return Ok(Some(Ending::Win)),
                Listed::Full => options.grow(&self.solver.budget)?,
                Listed::Needs(room)
                    if room.items <= MOST_ROOM.items
                        && room.depth <= MOST_ROOM.depth
                        && room.set_words <= MOST_ROOM.set_words =>
                {
                    (self.keys.room, self.keys.code) = (room, [None, None]);
                }
                Listed::Needs(_) | Listed::GaveUp => return self.interpret(key, player, options),
            }
        }
    }
}

impl KeyGraph<'_> {
    #[cold]
    fn compile(&mut self, player: Player) -> Attempt<()> {
        let compiled = PackedMoves::compile(self.solver, self.ruleset, player, &self.keys.packing, self.keys.room)?;
        let search = &mut self.solver.entry(self.ruleset).search;
        search.is_packed = compiled.is_ok();
        search.obstacle = compiled.as_ref().err().and_then(|&place| place.or(search.obstacle));
        self.keys.code[player as usize] = Some(compiled.ok());
        Ok(())
    }

    /// It halts where an option needs a wider layout. An error is left to the general search, which reports it.
    #[cold]
    fn interpret(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        const FAILS: Halt = Halt::Declined("as a rule fails, or a position has moves without end");
        const MOST_OPTIONS: usize = 1 << 20;
        let (ruleset, coords, mut reached) = (self.ruleset, self.keys.packing.unpack(key), vec![]);
        let mut constraints = Constraints::of(ruleset);
        let is_goal = tolerated(constraints.is_goal(self.solver, &coords))?.ok_or(FAILS)?;
        if let Some(ending) =
            tolerated(constraints.ending(self.solver, &coords))?.ok_or(FAILS)?.or(is_goal.then_some(Ending::Win))
        {
            return Ok(Some(ending));
        }
        let flow = interp::moves(self.solver, ruleset, &coords, player, &|_| true, &mut |_, option| {
            reached.push(option.to_game(ruleset));
            Ok(Flow::stop_if(reached.len() > MOST_OPTIONS))
        });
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
                    _ => return Err(Halt::Declined("as a move leads to another game")),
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
