//! Offers a request to the engines of a plan in order, and shares the time between them.

use std::any::Any;

use super::context::{Context, Turn};
use super::engine::{Engine, Schedule};
use super::request::{Answer, Request, Want};
use super::slots::{Kept, Results, Slots, Waited};
use super::state::Solver;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::shape::Shape;

const FIRST_TURN: u64 = 1_000_000;
/// What it costs to pass a request on.
const STEPS_A_REQUEST: u64 = 16;

/// One line of a plan.
pub struct Stage {
    role: Role,
    takes: fn(Want) -> bool,
    takes_gains: fn() -> bool,
    applies: fn(&Request, &Shape) -> Result<(), Refusal>,
    start: fn() -> Box<dyn Results>,
    as_engine: fn(&mut dyn Results) -> &mut dyn Engine,
}

pub enum Role {
    /// It turns a request into others.
    Reduction,
    /// It has this name, takes one position, is kept for each ruleset, and never runs under `--engine plain`.
    Shortcut(&'static str),
    /// It takes any game, is kept for each convention as long as the store's nodes, and never runs under `--engine plain`.
    SumShortcut,
    /// It visits the positions below the game.
    Search,
}

impl Stage {
    pub const fn of<E: Engine + Default>(role: Role, takes: fn(Want) -> bool) -> Stage {
        Stage {
            role,
            takes,
            takes_gains: E::takes_gains,
            applies: E::applies,
            start: || Box::new(E::default()),
            as_engine: |kept| (kept as &mut dyn Any).downcast_mut::<E>().expect("a slot holds its stage's engine"),
        }
    }
}

/// The answer of the first engine that does not decline.
pub fn run(plan: &[Stage], solver: &mut Solver, request: Request) -> Attempt<Answer> {
    let position = request.game.position();
    let entry = position.map(|position| solver.index_for(position, request.game.convention())).transpose()?;
    let shape = entry.map(|entry| solver.shape_at(entry)).transpose()?;
    Job { plan, request, entry, shape: shape.as_deref().unwrap_or(&Shape::Other) }.offer_from(0, solver)
}

#[derive(Clone, Copy)]
struct Job<'a> {
    plan: &'a [Stage],
    request: Request<'a>,
    /// That of the ruleset, if the game is one position.
    entry: Option<usize>,
    shape: &'a Shape,
}

/// The reply to a request. If the later engines gave it while an engine waited, that one has a reason to show.
type Reply = (Attempt<Answer>, Option<Refusal>);

impl Job<'_> {
    fn offer_from(&self, first: usize, solver: &mut Solver) -> Attempt<Answer> {
        let (stages, has_gains) = (self.plan.iter().enumerate().skip(first), self.request.game.has_gains());
        for (place, stage) in stages.filter(|(_, stage)| (stage.takes)(self.request.want)) {
            let is_open = match stage.role {
                Role::Reduction => true,
                Role::Shortcut(_) | Role::SumShortcut if has_gains && !(stage.takes_gains)() => false,
                Role::Shortcut(_) => !solver.is_plain && self.entry.is_some(),
                Role::SumShortcut => !solver.is_plain,
                Role::Search => self.request.may_search,
            };
            if !is_open {
                continue;
            }
            let (reply, outpaced) = match (stage.applies)(&self.request, self.shape) {
                Ok(()) => self.offer(place, solver),
                Err(refusal) => (Err(refusal.into()), None),
            };
            let declined = if let Err(Halt::Declined(refusal)) = reply { Some(refusal) } else { None };
            if let (Role::Shortcut(name), Some(entry)) = (&stage.role, self.entry) {
                let refusals = &mut solver.rulesets.entries[entry].refusals;
                match outpaced.or(declined) {
                    Some(refusal) if refusal.reason().is_none() => None,
                    Some(refusal) => refusals.insert(place, (name, refusal)),
                    None => refusals.remove(&place),
                };
            }
            if declined.is_none() || outpaced.is_some() {
                return reply;
            }
        }
        Err(Refusal::Unsuited.into())
    }

    fn slots<'s>(&self, place: usize, solver: &'s mut Solver) -> Option<&'s mut Slots> {
        match self.plan[place].role {
            Role::Shortcut(_) => Some(&mut solver.rulesets.entries[self.entry?].engines),
            Role::SumShortcut => Some(&mut solver.sum_engines[self.request.game.convention() as usize]),
            Role::Reduction | Role::Search => None,
        }
    }

    /// An engine that is at work already, on a request that has led to this one, is passed over.
    fn offer(&self, place: usize, solver: &mut Solver) -> Reply {
        let start = self.plan[place].start;
        let fresh = || Some(Kept { engine: start(), waited: Waited::default(), retired: None });
        let Some(mut kept) = self.slots(place, solver).map_or_else(fresh, |slots| slots.take(place, start)) else {
            return (Err(Refusal::Unsuited.into()), None);
        };
        let reply = match kept.retired {
            Some(refusal) => (Err(refusal.into()), None),
            None => solver.open(|solver| self.share(place, &mut kept, solver)),
        };
        if let Some(slots) = self.slots(place, solver) {
            slots.put_back(place, kept);
        }
        if let (Role::Shortcut(_), Some(entry)) = (&self.plan[place].role, self.entry) {
            solver.rulesets.weigh(entry, solver.most_kept());
        }
        reply
    }

    /// Runs the engine and the later ones as its schedule says, until one of them replies.
    fn share(&self, place: usize, kept: &mut Kept, solver: &mut Solver) -> Reply {
        let (Job { request, shape, .. }, Kept { engine, waited, retired }) = (self, kept);
        let engine = (self.plan[place].as_engine)(&mut **engine);
        let later = |solver: &mut Solver, steps| solver.within(steps, |solver| self.offer_from(place + 1, solver));
        let (mut length, helpers) = (FIRST_TURN, solver.threads.helpers(&solver.budget));
        loop {
            let mut turn = Turn { waited: *waited, length: None, helpers };
            let own = match engine.schedule(&mut Context::new(solver, turn), request, shape) {
                Err(halt) => return (Err(halt), None),
                Ok(Schedule::Alone) => engine.step(&mut Context::new(solver, turn), request, shape),
                Ok(Schedule::Interpret(steps)) => {
                    let before = solver.budget.steps();
                    let reply = later(solver, steps);
                    waited.steps += solver.budget.steps() - before + STEPS_A_REQUEST;
                    if let Some(member) = request.game.position().filter(|one| !one.ruleset.parameters().is_empty()) {
                        solver.rulesets.forecast(&member.ruleset).note(waited.steps);
                    }
                    match reply {
                        Some(reply) => return (reply, Some(Refusal::Unsuited)),
                        None => continue,
                    }
                }
                Ok(Schedule::Search(positions)) => {
                    let request = Request { want: Want::Grundy, limit: Some(positions), ..*request };
                    let before = solver.budget.positions();
                    let reply = Job { request, ..*self }.offer_from(place + 1, solver);
                    if matches!(reply, Err(Halt::Spent)) {
                        waited.positions += positions;
                        continue;
                    }
                    waited.positions += (solver.budget.positions() - before).max(1) as usize;
                    return (reply, Some(Refusal::MostlyUnreachable));
                }
                Ok(Schedule::Alternate(share)) => {
                    let (own, theirs) =
                        ((length as f64 * share.min(1.0)) as u64, (length as f64 / share.max(1.0)) as u64);
                    if share < 1.0
                        && let Some(reply) = later(solver, theirs)
                    {
                        return (reply, Some(Refusal::Unsuited));
                    }
                    turn.length = Some(own);
                    let reply =
                        solver.within(own, |solver| engine.step(&mut Context::new(solver, turn), request, shape));
                    if reply.is_none() {
                        length = length.saturating_mul(2);
                        let reply = match share {
                            ..1.0 => None,
                            1.0 => later(solver, theirs),
                            _ => solver.within_half_the_memory(theirs, |solver| self.offer_from(place + 1, solver)),
                        };
                        if let Some(reply) = reply {
                            return (reply, Some(Refusal::Unsuited));
                        }
                    }
                    reply.unwrap_or(Ok(None))
                }
            };
            if let Err(Halt::Declined(refusal)) = own
                && engine.retires()
            {
                *retired = Some(refusal);
            }
            if let Some(reply) = own.transpose() {
                return (reply, None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Budget, Limits, Threads};
    use crate::solver::engine::need;
    use crate::value::Game;

    /// It answers `ANSWER` after so many million steps in all, of which it gets `SHARE` for each of the later engines'.
    #[derive(Default)]
    struct Worker<const ANSWER: u32, const MILLIONS: u64, const SHARE: u32>(u64);

    impl<const A: u32, const M: u64, const S: u32> Results for Worker<A, M, S> {}

    impl<const ANSWER: u32, const MILLIONS: u64, const SHARE: u32> Engine for Worker<ANSWER, MILLIONS, SHARE> {
        fn schedule(&mut self, _: &mut Context, _: &Request, _: &Shape) -> Attempt<Schedule> {
            Ok(if SHARE == 0 { Schedule::Alone } else { Schedule::Alternate(SHARE.into()) })
        }

        fn step(&mut self, context: &mut Context, _: &Request, _: &Shape) -> Attempt<Option<Answer>> {
            while self.0 < 1000 * MILLIONS {
                context.budget().spend(1000)?;
                self.0 += 1;
            }
            Ok(Some(Answer::Remoteness(Some(ANSWER))))
        }
    }

    /// It declines at its first step and retires. It takes no request with a limit.
    #[derive(Default)]
    struct Quitter(bool);

    impl Results for Quitter {}

    impl Engine for Quitter {
        fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
            need(request.limit.is_none(), Refusal::TooLarge)
        }

        fn step(&mut self, context: &mut Context, _: &Request, _: &Shape) -> Attempt<Option<Answer>> {
            assert!(!std::mem::replace(&mut self.0, true), "it has retired");
            context.budget().spend(7)?;
            Err(Refusal::Cycle.into())
        }

        fn retires(&mut self) -> bool {
            true
        }
    }

    /// It waits for the compiler, and then answers 1.
    #[derive(Default)]
    struct Compiled;

    impl Results for Compiled {}

    impl Engine for Compiled {
        fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
            Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alone))
        }

        fn step(&mut self, _: &mut Context, _: &Request, _: &Shape) -> Attempt<Option<Answer>> {
            Ok(Some(Answer::Remoteness(Some(1))))
        }
    }

    fn stage<E: Engine + Default>() -> Stage {
        Stage::of::<E>(Role::SumShortcut, |_| true)
    }

    /// The answers to requests with these limits, and the steps that all took.
    fn answers(plan: &[Stage], limits: &[Option<usize>]) -> (Vec<Option<u32>>, u64) {
        let mut solver = Solver::new(|_, _| unreachable!(), Budget::new(Limits::default()), false, Threads::default());
        let answer = |&limit| match run(plan, &mut solver, Request::new(Want::Remoteness, &Game::sum([]), limit)) {
            Ok(Answer::Remoteness(answer)) => answer,
            _ => None,
        };
        (limits.iter().map(answer).collect(), solver.budget.steps())
    }

    #[test]
    fn a_refusal_passes_the_request_on() {
        let plan = [stage::<Quitter>(), stage::<Worker<2, 0, 0>>()];
        assert_eq!(answers(&plan, &[Some(1)]), (vec![Some(2)], 0));
        assert_eq!(answers(&plan, &[None, None]), (vec![Some(2); 2], 7));
        assert_eq!(answers(&plan[..1], &[None]).0, [None]);
    }

    #[test]
    fn turns_follow_the_share() {
        let (first, steps) = answers(&[stage::<Worker<1, 40, 8>>(), stage::<Worker<2, 10, 0>>()], &[None]);
        assert_eq!((first, steps / 1_000_000), (vec![Some(1)], 40 + 31 / 8));
        assert_eq!(answers(&[stage::<Worker<1, 400, 8>>(), stage::<Worker<2, 10, 0>>()], &[None]).0, [Some(2)]);
    }

    #[test]
    fn only_long_work_waits_for_the_compiler() {
        assert_eq!(answers(&[stage::<Compiled>(), stage::<Worker<2, 1, 0>>()], &[None]).0, [Some(1)]);
        let (many, _) = answers(&[stage::<Compiled>(), stage::<Worker<2, 0, 0>>()], &[None; 5000]);
        assert_eq!((many[0], many[4999]), (Some(2), Some(1)));
    }
}
