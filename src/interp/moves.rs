//! Runs the rules that move.

use smallvec::SmallVec;

use super::constraints::Constraints;
use super::coordinates::conform;
use super::recursion::nested_rule;
use super::rule_frame::rule_frame;
use super::{Frame, Host, Values, arithmetic, index};
use crate::base::{Error, Flow, Result, words};
use crate::ir::{self, Collection, Expr, ExprKind, Kind, Player, Step, Target, Update};
use crate::theory::Gain;
use crate::value::{Game, Ruleset, Style, Term, Value};

/// Where a move leads.
pub enum Reached<'a> {
    /// A sum of positions of the same ruleset, mostly just one: their coordinates, one position after another.
    Own(&'a [Value]),
    Game(&'a Game),
}

impl Reached<'_> {
    pub fn to_game(&self, ruleset: &Ruleset) -> Game {
        match self {
            Reached::Own(all) => {
                Game::sum(all.chunks(ruleset.arity()).map(|coords| ruleset.at(coords.iter().cloned()).into()))
            }
            Reached::Game(game) => (*game).clone(),
        }
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut dyn Host, Reached, Gain) -> Result<Flow>;

/// The rule that makes a move, and the values of its loops.
pub struct Label<'a> {
    rule: &'a ir::Move,
    slots: &'a [Value],
}

impl Label<'_> {
    /// `A` or `C(2)`; none if the rule has no label.
    pub fn spelled(&self) -> Option<String> {
        let label = self.rule.label.as_ref()?;
        let loops = self.rule.steps.iter().filter(|step| !matches!(step, Step::With(..)));
        let values: Vec<String> =
            loops.flat_map(Step::binds).map(|slot| self.slots[slot].spelled(Style::Ascii, usize::MAX).0).collect();
        Some(if values.is_empty() { label.to_string() } else { format!("{label}({})", values.join(", ")) })
    }
}

type VisitLabelled<'a> = &'a mut dyn FnMut(&mut dyn Host, Label, Reached) -> Result<Flow>;

/// Visits a player's moves from a position in rule order, repeats included. `wanted` picks rules by their index.
pub fn moves(
    host: &mut dyn Host,
    ruleset: &Ruleset,
    coords: &[Value],
    player: Player,
    wanted: &dyn Fn(usize) -> bool,
    visit: Visit,
) -> Result<Flow> {
    each_turn(host, ruleset, coords, player, wanted, |mover, frame, rule| mover.follow(frame, rule, visit))
}

/// Visits the moves of a puzzle, each with its label.
pub fn labelled_moves(host: &mut dyn Host, ruleset: &Ruleset, coords: &[Value], visit: VisitLabelled) -> Result<Flow> {
    each_turn(host, ruleset, coords, Player::Left, &|_| true, |mover, frame, rule| {
        let slots = frame.slots.clone();
        mover.follow(frame, rule, &mut |host, reached, _| visit(host, Label { rule, slots: &slots }, reached))
    })
}

/// Runs `turn` at the heart of each rule's loops.
fn each_turn(
    host: &mut dyn Host,
    ruleset: &Ruleset,
    coords: &[Value],
    player: Player,
    wanted: &dyn Fn(usize) -> bool,
    mut turn: impl FnMut(&mut Mover, &mut Frame, &ir::Move) -> Result<Flow>,
) -> Result<Flow> {
    let rules = ruleset.rules();
    let mut constraints = Constraints::of(ruleset);
    if constraints.ending(host, coords, player)?.is_some() {
        return Ok(Flow::Continue);
    }
    let mut frame = rule_frame(host, ruleset, coords, player);
    let mut mover = Mover { ruleset, from: coords, to: vec![], constraints };
    let in_rule = |error: Error| error.in_rule_at(|| ruleset.at(coords.iter().cloned()).brief());
    nested_rule(&mut frame, |frame| {
        for (index, rule) in
            rules.moves.iter().enumerate().filter(|(index, rule)| rule.is_for(player) && wanted(*index))
        {
            let flow = each_case(frame, ruleset, (index, player), &mut |frame| turn(&mut mover, frame, rule));
            if flow.map_err(|error| in_rule(if error.ends_the_run() { error } else { error.at(rule.span) }))?
                == Flow::Stop
            {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    })
}

/// Runs the clauses of a player's rule. The host may have code for those that filter a loop.
fn each_case(
    frame: &mut Frame,
    ruleset: &Ruleset,
    rule: (usize, Player),
    body: &mut dyn FnMut(&mut Frame) -> Result<Flow>,
) -> Result<Flow> {
    let (steps, owner) = (&ruleset.rules().moves[rule.0].steps, frame.owner);
    let mut looped = steps.iter().skip_while(|step| matches!(step, Step::If(_) | Step::With(..)));
    let (mut taken, mut flow) = (0u64, Flow::Continue);
    let take = &mut |host: &mut dyn Host, slots: &mut Vec<Value>| {
        let mut frame = Frame::with_slots(host, owner, std::mem::take(slots));
        (taken, flow) = (taken + 1, body(&mut frame)?);
        *slots = frame.slots;
        Ok(flow)
    };
    if looped.any(|step| matches!(step, Step::If(_))) && frame.host.run_clauses(ruleset, rule, &frame.slots, take)? {
        return Ok(flow);
    } else if taken == 0 {
        return frame.run(steps, body);
    }
    frame.run(steps, &mut |frame| match taken.checked_sub(1) {
        Some(fewer) => {
            taken = fewer;
            Ok(Flow::Continue)
        }
        None => body(frame),
    })
}

struct Mover<'a> {
    ruleset: &'a Ruleset,
    from: &'a [Value],
    /// The new coordinates.
    to: Vec<Value>,
    constraints: Constraints<'a>,
}

impl Mover<'_> {
    fn follow(&mut self, frame: &mut Frame, rule: &ir::Move, visit: Visit) -> Result<Flow> {
        self.to.clear();
        match &rule.target {
            Target::Updates(updates) => self.update(frame, updates)?,
            Target::Value(expr) => {
                if let Some(game) =
                    self.evaluate(frame, &rule.steps, expr).map_err(|error| frame.locate(error, expr))?
                {
                    let gain = frame.gain(&rule.gain)?;
                    return visit(frame.host, Reached::Game(&game), gain);
                }
            }
            Target::Rewrite(patterns) => {
                let board = self.from[patterns.coordinate].as_grid()?;
                for rewrite in frame.rewrites(patterns)? {
                    for after in rewrite.results(&board) {
                        frame.host.budget().spend(board.text.len())?;
                        self.to = self.from.to_vec();
                        self.to[patterns.coordinate] = after.into();
                        if self.offer(frame, rule, visit)? == Flow::Stop {
                            return Ok(Flow::Stop);
                        }
                    }
                }
                return Ok(Flow::Continue);
            }
        }
        self.offer(frame, rule, visit)
    }

    fn offer(&mut self, frame: &mut Frame, rule: &ir::Move, visit: Visit) -> Result<Flow> {
        if !self.settle(frame.host)? {
            return Ok(Flow::Continue);
        }
        let gain = frame.gain(&rule.gain)?;
        visit(frame.host, Reached::Own(&self.to), gain)
    }

    /// Evaluates a target: to the game that it is, or else into `self.to`.
    fn evaluate(&mut self, frame: &mut Frame, steps: &[Step], target: &Expr) -> Result<Option<Game>> {
        let (rules, arity) = (self.ruleset.rules(), self.from.len());
        let spreads = |count: usize| rules.is_heap_game() || (count == arity && arity > 1);
        if let ExprKind::Collection(Collection::Tuple, items) = &target.kind
            && spreads(items.len())
        {
            for item in items {
                self.to.push(frame.eval(item)?);
            }
            return Ok(None);
        }
        let reached = match frame.eval(target)? {
            Value::Game(game) if game.has_multiple() => Value::Game(game.written_out(frame.host.budget())?),
            reached => reached,
        };
        match reached {
            Value::Game(game) if game.is_misere() => {
                return Err(Error::new("a move cannot lead to a misère game")
                    .hint("`misere` applies to a whole game: `misere(G(5))`"));
            }
            Value::Game(game) if game.terms().is_empty() => return Ok(Some(Game::sum([]))),
            Value::Int(0) if frame.is_sum_of_positions(steps, target)? => return Ok(Some(Game::sum([]))),
            Value::Game(game)
                if game.terms().iter().any(Term::is_zero) && frame.is_sum_of_positions(steps, target)? =>
            {
                return self.of_own_kind(Game::sum(game.terms().iter().filter(|term| !term.is_zero()).cloned()));
            }
            Value::Game(game) if game.value().is_some() => {
                let hint = "a move leads to coordinates, to a sum with a position in it, or to `zero`";
                return Err(Error::new(format!("a move cannot lead to the form {}", game.brief())).hint(hint));
            }
            Value::Game(game) => return self.of_own_kind(game),
            Value::Tuple(items) | Value::List(items) if spreads(items.len()) => self.to.extend_from_slice(&items),
            value if arity == 1 => self.to.push(value),
            value => {
                let hint =
                    format!("give every coordinate of `{}`, or update some: `move x -= 1`", self.ruleset.signature());
                return Err(value.is_not(&format!("a tuple of {}", words::plural(arity, "coordinate"))).hint(hint));
            }
        }
        Ok(None)
    }

    /// Play keeps a score from its start to its end, or not at all.
    fn of_own_kind(&self, target: Game) -> Result<Option<Game>> {
        if target.is_scoring() == self.ruleset.rules().is_scoring || target.terms().is_empty() {
            return Ok(Some(target));
        }
        let which = if target.is_scoring() { "a game without points to the scoring game" } else { "a scoring game to" };
        Err(Error::new(format!("a move cannot lead from {which} {}", target.brief()))
            .hint("both must keep a score; `scoring 0` on a move makes a scoring game"))
    }

    fn update(&mut self, frame: &mut Frame, updates: &[Update]) -> Result<()> {
        self.to.extend_from_slice(self.from);
        let mut done: SmallVec<[(&Update, Vec<Values>); 4]> = SmallVec::new();
        for update in updates {
            let path = update.indices.iter().map(|indices| frame.eval_all(indices)).collect::<Result<Vec<_>>>()?;
            let value = frame.eval(&update.value)?;
            let overlaps = |other: &[Values]| other.iter().zip(&path).all(|(a, b)| a == b);
            if let Some((earlier, _)) = done.iter().find(|(earlier, its_path)| {
                earlier.coordinate == update.coordinate && !earlier.adds_up_with(update) && overlaps(its_path)
            }) {
                return Err(earlier.conflict_with(update));
            }
            let place = &mut self.to[update.coordinate];
            let mut change = |old| match update.operator {
                Some(operator) => arithmetic::apply(frame.host, operator, old, &value),
                None => Ok(value.clone()),
            };
            *place = index::update(std::mem::take(place), &path, &mut change).map_err(|error| error.at(update.span))?;
            done.push((update, path));
        }
        Ok(())
    }

    /// Checks and clamps the new coordinates. False if the move is not offered.
    fn settle(&mut self, host: &mut dyn Host) -> Result<bool> {
        let rules = self.ruleset.rules();
        let mut exists = true;
        for (coordinate, value) in rules.coordinates.iter().cycle().zip(&mut self.to) {
            if matches!((coordinate.kind, &*value), (Kind::Natural | Kind::Int, Value::Game(_))) {
                return Err(value
                    .is_not("a number")
                    .hint("positions make a target by adding up: `move self(a) + self(b)`"));
            }
            exists &= conform(host, coordinate, value)?;
        }
        if !exists || !rules.has_constraints() {
            return Ok(exists);
        }
        let mut clamped = false;
        for coords in self.to.chunks_mut(self.from.len()) {
            match self.constraints.settle(host, coords)? {
                Some(changed) => clamped |= changed,
                None => return Ok(false),
            }
        }
        Ok(!(clamped && self.to == self.from))
    }
}
