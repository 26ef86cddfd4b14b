//! Who wins one position: the search for the winner, on packed keys.

use super::winner::{prepare_turn, starter, work};
use crate::algorithms::alpha_beta::{Endings, Helper, KeyTree, Listing, Score, Search, Tree};
use crate::algorithms::search::{Attempt, KeyMoves, Options, Refusal};
use crate::base::{self, Budget};
use crate::ir::{Ending, Expr, ExprKind, Player};
use crate::jit::{Listed, Unaided};
use crate::lower::{PackedMoves, Wanted};
use crate::shape::Shape;
use crate::shape::packing::Packing;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::keys::Keys;
use crate::solver::positions::KeyGraph;
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;
use crate::solver::theorems::is_beyond_tables;
use crate::value::Ruleset;

/// Only the later engines cope with endless play. For each of their steps this one gets so many.
const SHARE: f64 = 256.0;
/// The same on a few numbers that moves raise, where play often has no end.
const SHARE_ON_NUMBERS: f64 = 16.0;

#[derive(Default)]
pub struct KeyWinner {
    keys: Keys,
    /// The same layout, with code for the endings alone.
    endings: Keys,
    search: Search,
    /// The code has buffers of its own, so each further thread needs a copy. They are made anew when the code is.
    copies: Vec<CodeCopy>,
    copied_at: usize,
    /// Its work until it last dropped its table. Answers have come from that, so `--stats` still tells of it.
    earlier_work: Option<(String, usize)>,
}

impl Results for KeyWinner {
    fn bytes(&self) -> usize {
        self.search.bytes()
    }

    fn work(&self) -> Option<(String, usize)> {
        work(&self.search, self.keys.method()).map(|work| (work.method, work.positions)).or(self.earlier_work.clone())
    }
}

impl Engine for KeyWinner {
    /// Tables, heap sequences, theorems and the regions of a board give the answer sooner.
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        let (position, rules) = (request.position(), request.position().ruleset.rules());
        only_if(request.limit.is_none())?;
        only_if(match shape {
            Shape::Naturals(its) => !its.ends && !rules.endings.is_empty() && !is_beyond_tables(position),
            _ => matches!(shape, Shape::Other),
        })
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Schedule> {
        let is_on_numbers = matches!(shape, Shape::Naturals(_));
        // Under a loop over positions, retrograde analysis decides a whole box at once.
        let ruleset = request.position().ruleset.under(request.game.convention());
        only_if(!is_on_numbers || context.hints(&ruleset).iter().all(Option::is_none))?;
        let share = if is_on_numbers { SHARE_ON_NUMBERS } else { SHARE };
        Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alternate(share)))
    }

    /// A step ends when the layout of the keys widens.
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (ruleset, key) = (&request.position().ruleset, self.keys.root(&request.position().coords)?);
        let rules = ruleset.rules();
        if std::mem::take(&mut self.keys.is_widened) {
            self.drop_search();
            self.keys.wanted.defers_requirements = defers_requirements(request, &self.keys.packing);
            let wanted = Wanted { rules: vec![false; rules.moves.len()], ..Wanted::default() };
            self.endings = Keys { packing: self.keys.packing.clone(), wanted, ..Keys::default() };
        }
        let form = &KeyTree::new(rules, request.game.convention(), &self.keys.packing);
        let helpers = prepare_turn(context);
        self.copy_code(context, ruleset, form, helpers)?;
        let root = form.root(&key[..self.keys.packing.words], starter(request));
        let mut helpers = Vec::from_iter(self.copies.iter_mut().take(helpers).map(|copy| copy as &mut dyn Helper));
        let verdict = context.with_threads(|context, threads| {
            let mut graph = context.key_graph(ruleset, &mut self.keys);
            graph.may_interpret = true;
            let tree = &mut MainMoves { graph, endings: &mut self.endings, form, none: Options::default() };
            self.search.verdict(&root, tree, (&mut helpers, threads))
        });
        if self.keys.is_widened { Ok(None) } else { Ok(Some(Answer::Starter(verdict?))) }
    }

    fn retires(&mut self) -> bool {
        self.drop_search();
        true
    }
}

/// A `require` with a loop in it costs far more than a look at the table. It may also keep numbers from growing, so only
/// boards, whose keys do not grow with them, go without it.
fn defers_requirements(request: &Request, packing: &Packing) -> bool {
    let rules = request.position().ruleset.rules();
    let mut may_loop = |expr: &Expr| match &expr.kind {
        ExprKind::Call(call) => matches!(call.callee.kind, ExprKind::Global(_)),
        kind => matches!(kind, ExprKind::Comprehension(..)),
    };
    let is_plain = !request.game.is_misere() && rules.endings.is_empty() && rules.clamps.is_empty();
    is_plain
        && packing.columns.iter().all(|column| column.grid_size().is_some())
        && rules.requires.iter().any(|require| require.condition.any(&mut may_loop))
}

impl KeyWinner {
    fn drop_search(&mut self) {
        (self.earlier_work, self.search, self.copies) = (Results::work(self), Search::default(), vec![]);
    }

    /// It makes none where the rules cannot be compiled.
    fn copy_code(
        &mut self,
        context: &mut Context,
        ruleset: &Ruleset,
        form: &KeyTree,
        wanted: usize,
    ) -> base::Result<()> {
        let compilations = self.keys.compilations + self.endings.compilations;
        if std::mem::replace(&mut self.copied_at, compilations) != compilations {
            self.copies.clear();
        }
        let jit = context.jit().clone();
        while self.copies.len() < wanted {
            let players = Player::BOTH.into_iter().take(1 + usize::from(ruleset.rules().is_partizan));
            let moves = players.map(|player| self.keys.compile(&jit, context.host(), ruleset, player));
            let Ok(moves) = moves.collect::<base::Result<Result<Vec<_>, _>>>()? else { break };
            let endings = (!ruleset.rules().endings.is_empty())
                .then(|| self.endings.compile(&jit, context.host(), ruleset, Player::Left));
            self.copies.push(CodeCopy {
                code: Code { moves, endings: endings.transpose()?.and_then(Result::ok) },
                form: form.clone(),
            });
        }
        Ok(())
    }
}

/// The moves as the first thread has them, with the interpreter behind the code.
struct MainMoves<'a> {
    graph: KeyGraph<'a>,
    endings: &'a mut Keys,
    form: &'a KeyTree,
    /// The code for the endings lists no option.
    none: Options,
}

impl KeyMoves for MainMoves<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    #[inline]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        self.graph.push_options(key, player, options)
    }
}

impl Endings for MainMoves<'_> {
    #[inline]
    fn ending(&mut self, key: &[u64]) -> Attempt<Option<Ending>> {
        if self.endings.is_widened {
            return Ok(None);
        }
        let listed = self.graph.with_keys(self.endings).push_natively(key, Player::Left, &mut self.none)?;
        Ok(if let Some(Listed::Ending(ending)) = listed { Some(ending) } else { None })
    }
}

impl Tree for MainMoves<'_> {
    fn budget(&self) -> &Budget {
        self.graph.budget()
    }

    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing) -> Attempt<Score> {
        self.form.expand(self, key, target, listing)
    }

    fn has_costs(&self) -> bool {
        false
    }
}

/// Code with no interpreter behind it. Its thread stops where it would need one.
struct Code {
    /// By player.
    moves: Vec<PackedMoves>,
    endings: Option<PackedMoves>,
}

struct CodeCopy {
    code: Code,
    form: KeyTree,
}

impl Helper for CodeCopy {
    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score> {
        self.form.expand(&mut (&mut self.code, budget), key, target, listing)
    }

    fn has_costs(&self) -> bool {
        false
    }
}

impl KeyMoves for (&mut Code, &Budget) {
    fn budget(&self) -> &Budget {
        self.1
    }

    #[inline]
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (code, budget) = (&mut self.0.moves[player as usize], self.1);
        loop {
            match code.run(key, &mut options.words[options.length..], &mut Unaided(budget), &mut None)? {
                Some(Listed::Options(words)) => {
                    options.length += words;
                    return Ok(None);
                }
                Some(Listed::Ending(ending)) => return Ok(Some(ending)),
                Some(Listed::Full) => options.grow(budget)?,
                _ => return Err(Refusal::NotCompiled.into()),
            }
        }
    }
}

impl Endings for (&mut Code, &Budget) {
    #[inline]
    fn ending(&mut self, key: &[u64]) -> Attempt<Option<Ending>> {
        let Some(code) = &mut self.0.endings else { return Ok(None) };
        let listed = code.run(key, &mut [], &mut Unaided(self.1), &mut None)?;
        Ok(if let Some(Listed::Ending(ending)) = listed { Some(ending) } else { None })
    }
}
