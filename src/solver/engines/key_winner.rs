//! Who wins one position, by how much or how soon: the search for the winner, on packed keys.

use super::key_moves::{Code, CodeCopy, MainMoves};
use super::winner::{prepare_turn, work};
use crate::algorithms::alpha_beta::{Aim, Helper, KeyTree, Score, Search, Tree, WON_AT_ONCE};
use crate::algorithms::search::{Attempt, Options, Refusal, Verdict};
use crate::base::{self, Threads};
use crate::ir::{Expr, ExprKind, Player};
use crate::lower::Wanted;
use crate::shape::Shape;
use crate::shape::packing::Packing;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, need, only_if};
use crate::solver::keys::Keys;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::solver::theorems::is_beyond_tables;
use crate::theory::Points;
use crate::value::Ruleset;

/// Only the later engines cope with endless play. For each of their steps this one gets so many.
const SHARE: f64 = 256.0;
/// The same on a few numbers that moves raise, where play often has no end.
const SHARE_ON_NUMBERS: f64 = 16.0;
/// The same for a score or a remoteness. Its tests may meet a position with many targets, which the others value once.
const SHARE_OF_MANY_TESTS: f64 = 8.0;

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
    /// What it has last looked for.
    aim: Option<Aim>,
    /// Whether the last verdict that it has needed for a remoteness came from an analysis of the whole graph.
    is_outpaced: bool,
}

impl Results for KeyWinner {
    fn bytes(&self) -> usize {
        self.search.bytes()
    }

    fn work(&self) -> Option<(String, usize)> {
        let sought = match self.aim? {
            Aim::Win => "winner",
            Aim::Lead => "score",
            Aim::Haste => "quickest win",
        };
        work(&self.search, sought, self.keys.method())
            .map(|work| (work.method, work.positions))
            .or(self.earlier_work.clone())
    }
}

impl Engine for KeyWinner {
    fn takes_gains() -> bool {
        true
    }

    /// Tables, heap sequences, theorems and the regions of a board give the answer sooner.
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        let (position, rules) = (request.position(), request.position().ruleset.rules());
        only_if(request.limit.is_none())?;
        only_if(match shape {
            _ if aim(request) == Aim::Haste => {
                (rules.is_partizan || rules.has_again || !rules.endings.is_empty())
                    && !matches!(shape, Shape::Naturals(_) | Shape::Hackenbush)
            }
            Shape::Naturals(its) => !its.ends && !rules.endings.is_empty() && !is_beyond_tables(position),
            _ => matches!(shape, Shape::Other),
        })
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Schedule> {
        let rules = request.position().ruleset.rules();
        let is_on_numbers = matches!(shape, Shape::Naturals(_)) || (rules.is_scoring && rules.has_only_numbers());
        // Under a loop over positions, retrograde analysis or a table decides a whole box at once.
        let ruleset = request.position().ruleset.under(request.game.convention());
        only_if(!is_on_numbers || context.hints(&ruleset).iter().all(Option::is_none))?;
        only_if(request.horizon.is_none() || !self.is_outpaced)?;
        let share = match request.want {
            Want::Winner(_) if is_on_numbers || rules.is_scoring => SHARE_ON_NUMBERS,
            Want::Winner(_) => SHARE,
            _ => SHARE_OF_MANY_TESTS,
        };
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
        let (aim, starter, mut winner) = (*self.aim.insert(aim(request)), request.want.starter(), None);
        if aim == Aim::Haste && request.horizon.is_none() {
            let answer = context.request(Request::new(Want::Winner(starter), request.game, None))?;
            self.is_outpaced = !matches!(answer, Answer::Starter(_));
            match context.verdict(&answer, starter)? {
                Verdict::Draw => return Ok(Some(remoteness(request, None))),
                _ if self.is_outpaced => return Err(Refusal::Unsuited.into()),
                verdict => winner = Some(if verdict == Verdict::Win { starter } else { starter.other() }),
            }
        }
        let form = &KeyTree::new(rules, (aim, request.game.convention()), &self.keys.packing);
        let helpers = prepare_turn(context);
        self.copy_code(context, ruleset, form, helpers)?;
        let roots = Player::BOTH.map(|winner| form.root(&key[..self.keys.packing.words], starter, winner));
        let mut helpers = Vec::from_iter(self.copies.iter_mut().take(helpers).map(|copy| copy as &mut dyn Helper));
        let answer = context.with_threads(|context, threads| {
            let mut graph = context.key_graph(ruleset, &mut self.keys);
            graph.may_interpret = true;
            let tree = &mut MainMoves { graph, endings: &mut self.endings, form, none: Options::default() };
            let (search, team) = (&mut self.search, (&mut helpers[..], threads));
            match request.want {
                Want::Winner(_) => search.verdict(&roots[0], tree, team).map(Answer::Starter),
                Want::Score(_) => {
                    search.score(&roots[0], 0, tree, team).map(|lead| Answer::Score(Points::Small(lead.into())))
                }
                _ => {
                    quickest_win(search, (request, winner), &roots, tree, team).map(|found| remoteness(request, found))
                }
            }
        });
        if self.keys.is_widened { Ok(None) } else { answer.map(Some) }
    }

    fn retires(&mut self) -> bool {
        self.drop_search();
        !self.is_outpaced
    }
}

fn aim(request: &Request) -> Aim {
    match request.want {
        Want::Remoteness | Want::RemotenessFor(_) => Aim::Haste,
        _ if request.game.is_scoring() => Aim::Lead,
        _ => Aim::Win,
    }
}

fn remoteness(request: &Request, found: Option<(Verdict, u32)>) -> Answer {
    if request.want == Want::Remoteness {
        Answer::Remoteness(found.map(|(_, moves)| moves))
    } else {
        Answer::Decided(found)
    }
}

/// The starter's verdict and the remoteness. Unless the winner is known, it tests whether either player wins within the
/// horizon. `roots` are by the player who is to win.
fn quickest_win(
    search: &mut Search,
    (request, known): (&Request, Option<Player>),
    roots: &[Vec<u64>; 2],
    tree: &mut dyn Tree,
    (helpers, threads): (&mut [&mut dyn Helper], &Threads),
) -> Attempt<Option<(Verdict, u32)>> {
    let least = WON_AT_ONCE - Score::try_from(request.horizon.unwrap_or(0)).unwrap_or(Score::MAX);
    for winner in Player::BOTH.into_iter().filter(|&player| known.is_none_or(|winner| winner == player)) {
        let (root, starts) = (&roots[winner as usize], winner == request.want.starter());
        // The target of the winner's lead, as one for the starter's.
        let target = |lead: Score| if starts { lead } else { 1 - lead };
        need(least > 0, Refusal::TooDeep)?;
        if known.is_some() || (search.test(root, target(least), tree, (helpers, threads))? >= target(least)) == starts {
            let score = search.score(root, target(WON_AT_ONCE), tree, (helpers, threads))?;
            let (verdict, lead) = if starts { (Verdict::Win, score) } else { (Verdict::Loss, -score) };
            need(lead > 0, Refusal::TooDeep)?;
            return Ok(Some((verdict, (WON_AT_ONCE - lead) as u32)));
        }
    }
    Ok(None)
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
        && aim(request) == Aim::Win
        && !rules.has_again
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
        let (jit, rules) = (context.jit().clone(), ruleset.rules());
        while self.copies.len() < wanted {
            let mut compile = |keys: &Keys, count: usize| {
                let all = Player::BOTH
                    .into_iter()
                    .take(count)
                    .map(|player| keys.compile(&jit, context.host(), ruleset, player));
                all.collect::<base::Result<Result<Vec<_>, _>>>()
            };
            let Ok(moves) = compile(&self.keys, 1 + usize::from(rules.is_partizan))? else { break };
            let sides = usize::from(!rules.endings.is_empty() && !rules.is_scoring)
                + usize::from(form.has_sided_endings && !rules.is_scoring);
            let endings = compile(&self.endings, sides)?.unwrap_or_default();
            self.copies.push(CodeCopy { code: Code { moves, endings }, form: form.clone() });
        }
        Ok(())
    }
}
