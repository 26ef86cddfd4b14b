//! Runs the rules at the cells of a table: in the interpreter at first, and as native code once that would pay.

use std::sync::Arc;

use crate::algorithms::search::{Attempt, Halt, Options};
use crate::algorithms::table::{Cell, CellRules, Layout};
use crate::backend::Backend;
use crate::base::{Budget, Flow, Result, Threads};
use crate::interp::{self, Constraints, Reached};
use crate::ir::Ending;
use crate::jit::{Exit, Format, Kernel, Listed, Marking, Scalar, Storage};
use crate::shape::packing::{FINISHED, MAX_KEY_WORDS, MORE_PARTS};
use crate::shape::{self, Move, Naturals, Rules};
use crate::solver::context::Context;
use crate::solver::keys::Keys;
use crate::solver::native::{cell_coords, tolerated};
use crate::theory::Player;
use crate::value::{Atom, Ruleset, Value};

/// About what compiling costs, in steps of the interpreter.
const STEPS_BEFORE_COMPILING: u64 = 10_000;

#[derive(Default)]
pub struct Compiled {
    interpreted: u64,
    /// For one lane and for several: the storage that it is for, and the kernel if the rules have one.
    kernels: [Option<(Storage, Option<Arc<Kernel>>)>; 2],
    /// Empty until they are compiled.
    constraints: Vec<Option<Scalar>>,
    /// For moves that have no form as terms, and so no kernel.
    keys: Keys,
    options: Options,
    parts: Vec<i64>,
}

impl Compiled {
    pub fn is_native(&self) -> bool {
        matches!(self.kernels[0], Some((_, Some(_)))) || self.keys.is_native()
    }

    /// A kernel has the table's strides and lists built in.
    pub fn forget_kernels(&mut self) {
        self.kernels = [None, None];
    }

    fn kernel(
        &mut self,
        backend: &Backend,
        rules: &Rules,
        wanted: &[bool],
        layout: &Layout,
        storage: Storage,
    ) -> Option<&Arc<Kernel>> {
        let kept = &mut self.kernels[usize::from(storage.lanes > 1)];
        if kept.as_ref().is_none_or(|(its, _)| *its != storage) {
            *kept = Some((storage, compile(backend, rules, wanted, layout, storage).map(Arc::new)));
        }
        kept.as_ref()?.1.as_ref()
    }
}

#[cold]
fn compile(backend: &Backend, rules: &Rules, wanted: &[bool], layout: &Layout, storage: Storage) -> Option<Kernel> {
    let mut moves: Vec<&Move> = vec![];
    for (rule, _) in rules.moves.iter().zip(wanted).filter(|(_, is_wanted)| **is_wanted) {
        moves.extend(rule.as_ref().ok()?);
    }
    let format = Format { sides: &layout.sides, strides: &layout.strides, inner: layout.inner(), storage };
    Kernel::compile(backend, rules, &moves, format)
}

pub struct Runner<'a> {
    context: Context<'a>,
    ruleset: &'a Ruleset,
    /// For native code: those of `naturals`, or their increments.
    rules: &'a Rules,
    naturals: &'a Naturals,
    compiled: &'a mut Compiled,
    constraints: Constraints<'a>,
}

impl<'a> Runner<'a> {
    pub fn new(
        context: Context<'a>,
        ruleset: &'a Ruleset,
        naturals: &'a Naturals,
        rules: &'a Rules,
        compiled: &'a mut Compiled,
    ) -> Runner<'a> {
        Runner { context, ruleset, rules, naturals, compiled, constraints: Constraints::of(ruleset) }
    }

    /// [`CellRules::options`] by the code for packed keys. None if the interpreter must list them.
    fn packed_options(&mut self, cell: &[i64], visit: &mut dyn FnMut(&[i64])) -> Attempt<Option<bool>> {
        let Compiled { keys, options, parts, .. } = self.compiled;
        let mut root = [0; MAX_KEY_WORDS];
        if keys.packing.pack_cell(cell.iter().copied(), &mut root).is_none() {
            root = keys.root(&cell_coords(cell))?;
        }
        if keys.wanted.rules.is_empty() {
            keys.wanted.rules.clone_from(&self.naturals.other_rules);
        }
        let words = keys.packing.words;
        options.length = 0;
        let mut graph = self.context.key_graph(self.ruleset, keys);
        match graph.push_natively(&root[..words], Player::Left, options)? {
            Some(Listed::Options(_)) => {}
            Some(Listed::Ending(ending)) => return Ok(Some(ending == Ending::Lose)),
            _ => return Ok(None),
        }
        for key in options.words[..options.length].chunks(words) {
            if key[0] & FINISHED == 0 {
                keys.packing.cell(key).for_each(|coord| parts.push(coord));
            }
            if key[0] & MORE_PARTS == 0 {
                visit(parts);
                parts.clear();
            }
        }
        self.context.budget().spend(options.length)?;
        Ok(Some(true))
    }
}

impl CellRules for Runner<'_> {
    fn budget(&self) -> &Budget {
        self.context.budget()
    }

    fn threads(&self) -> &Threads {
        self.context.threads()
    }

    fn constraint(&mut self, index: usize, cell: &[i64]) -> Result<Option<i64>> {
        let Runner { rules, compiled, .. } = self;
        compiled.interpreted += 1;
        if compiled.constraints.is_empty()
            && compiled.interpreted >= self.context.budget().threshold(STEPS_BEFORE_COMPILING)
        {
            let terms = rules.constraints.iter().map(|constraint| &constraint.term);
            let compile = |term| {
                Scalar::compile(&self.context.jit().backend, term, rules.vars[..rules.arity].to_vec(), rules.vars.len())
            };
            compiled.constraints = terms.map(|term| term.as_ref().ok().and_then(compile)).collect();
        }
        if let Some(Some(code)) = compiled.constraints.get(index)
            && let Some(value) = self.context.run(|runtime| code.run(cell, runtime))?
        {
            return Ok(Some(value));
        }
        let coords = self.naturals.ruleset.coords_at(cell);
        tolerated(match self.rules.constraints[index].clamps {
            None => self
                .constraints
                .meets(self.context.host(), index - self.ruleset.rules().clamps.len(), &coords)
                .map(i64::from),
            Some(_) => self.constraints.bound(self.context.host(), index, &coords).map(|bound| match bound {
                Value::Int(bound) => bound,
                _ if bound.is_negative() => -1,
                _ => i64::MAX,
            }),
        })
    }

    fn natively(&mut self, cell: &[i64], layout: &Layout, marking: Marking) -> Result<(Exit, i64)> {
        let storage = Storage { width: marking.codes.raw().0, lanes: 1, room: marking.stamps.len() };
        if self.compiled.interpreted >= self.context.budget().threshold(STEPS_BEFORE_COMPILING)
            && let Some(kernel) = self.compiled.kernel(
                &self.context.jit().backend,
                self.rules,
                &self.naturals.other_rules,
                layout,
                storage,
            )
        {
            return self.context.run(|runtime| kernel.run(cell, marking, runtime));
        }
        Ok((Exit::GaveUp, 0))
    }

    fn kernel(&mut self, layout: &Layout, storage: Storage) -> Option<Arc<Kernel>> {
        self.compiled
            .kernel(&self.context.jit().backend, self.rules, &self.naturals.other_rules, layout, storage)
            .cloned()
    }

    fn has_move(&mut self, cell: &[i64]) -> Result<Option<bool>> {
        let flow = interp::moves(
            self.context.host(),
            self.ruleset,
            &self.naturals.ruleset.coords_at(cell),
            Player::Left,
            &|_| true,
            &mut |_, _, _| Ok(Flow::Stop),
        );
        tolerated(flow.map(|flow| flow == Flow::Stop))
    }

    fn options(&mut self, cell: &[i64], visit: &mut dyn FnMut(&[i64])) -> Result<bool> {
        if matches!(self.compiled.kernels[0], Some((_, None))) && self.ruleset.rules().has_only_naturals() {
            match self.packed_options(cell, visit) {
                Ok(Some(is_known)) => return Ok(is_known),
                Err(Halt::Error(error)) => return Err(error),
                _ => {}
            }
        }
        let coords = self.naturals.ruleset.coords_at(cell);
        if let Some(ending) = tolerated(self.constraints.ending(self.context.host(), &coords, Player::Left))?
            .unwrap_or(Some(Ending::Draw))
        {
            return Ok(ending == Ending::Lose);
        }
        let (ruleset, mut parts, before) = (self.ruleset, Cell::new(), self.context.budget().steps());
        let is_wanted = |rule: usize| self.naturals.other_rules[rule];
        let flow =
            interp::moves(self.context.host(), ruleset, &coords, Player::Left, &is_wanted, &mut |_, reached, _| {
                parts.clear();
                let fits = push_integers(reached, ruleset, &mut parts);
                if fits {
                    visit(&parts);
                }
                Ok(Flow::stop_if(!fits))
            });
        self.context.note_interpreted(ruleset, before);
        self.compiled.interpreted += 4 + self.context.budget().steps() - before;
        Ok(tolerated(flow)? == Some(Flow::Continue))
    }
}

/// False unless the option is made of positions of the ruleset whose coordinates are machine integers.
fn push_integers(option: Reached, ruleset: &Ruleset, parts: &mut Cell) -> bool {
    let mut push = |coords: &[Value]| match ruleset.rules().has_only_naturals() {
        true => coords.iter().all(|coord| coord.small().map(|n| parts.push(n)).is_some()),
        false => shape::entries(coords).map(|entries| parts.extend(entries)).is_some(),
    };
    match option {
        Reached::Own(coords) => push(coords),
        Reached::Game(game) => game.terms().iter().all(|term| match &term.atom {
            Atom::Position(position) => position.ruleset == *ruleset && push(&position.coords),
            _ => false,
        }),
    }
}
