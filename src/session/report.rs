//! Runs the statements that define nothing: claims, `print` and expressions.

use super::dialogue::Dialogue;
use super::{Console, Event, Session, certificates, claim, proof, saves};
use crate::base::{Error, Fault, Flow, Result, Sources};
use crate::interp::{self, Frame, Host};
use crate::ir::Body;
use crate::solver::{self, Solver};
use crate::theory::Player;
use crate::value::{Detail, Linked, Value};

impl Session {
    pub(super) fn report(&mut self, linked: &Linked, console: &mut dyn Console) -> Result<()> {
        let sources = &self.sources;
        let goes_on = |error: &Error| self.options.keep_going && matches!(error.fault, Fault::Claim | Fault::Undecided);
        let mut frame = Frame::new(&mut self.solver, linked);
        let event = match &linked.unit.body {
            Body::Assert(steps, claim) => match claim::check(&mut frame, steps, claim, sources) {
                Ok(()) => Event::Passed,
                Err(error) if goes_on(&error) => Event::Failed(error),
                Err(error) => return Err(error),
            },
            Body::Prove(steps, claim) => match proof::prove(&mut self.solver, linked, steps, claim, sources) {
                Ok(proved) => {
                    if let Some(folder) = &self.options.certificates {
                        let event = certificates::event(&mut self.solver, &proved, linked.unit.span, folder, sources)?;
                        console.emit(event, sources)?;
                    }
                    if self.options.keep_going { Event::Passed } else { Event::Proved(proved.line) }
                }
                Err(error) if goes_on(&error) => Event::Failed(error.at(claim.span)),
                Err(error) => return Err(error),
            },
            // Threads and native code would run ahead of the saves.
            Body::Print(steps, items) if saves::may_read_back(linked) => {
                let mut case = |frame: &mut Frame| {
                    let mut line = vec![];
                    for item in items {
                        let value = frame.eval(item)?;
                        match printed(frame.host, value, console, sources)? {
                            Some(value) => line.push(value),
                            None => Solver::behind(frame.host).catch_up_with_files(),
                        }
                    }
                    print(line, console, sources).map(|()| Flow::Continue)
                };
                return frame.run(steps, &mut case).map(drop);
            }
            Body::Print(steps, items) => {
                return frame.items(steps, items, &mut |host, values| {
                    let line =
                        values.into_iter().filter_map(|value| printed(host, value, console, sources).transpose());
                    print(line.collect::<Result<_>>()?, console, sources)
                });
            }
            Body::Show(value) => match frame.eval(value).and_then(|value| shown(frame.host, value))? {
                Value::Game(game) if game.value().is_none() && game.puzzle().is_none() => {
                    let picture = console.draws_positions().then(|| interp::picture_if_small(&mut self.solver, &game));
                    Event::Summary(solver::summary(&mut self.solver, &game)?, picture.transpose()?.flatten())
                }
                Value::Record(ref record) if let Detail::Play(game) = &record.detail => {
                    if !console.hosts_play() {
                        // A game that cannot be solved fails before any question is asked.
                        solver::prospect(&mut self.solver, game, Player::Left, None)?;
                        return Dialogue { solver: &mut self.solver, console, sources, unread: &mut self.unread }
                            .play(game);
                    }
                    Event::Value(Value::Record(record.clone()))
                }
                ref value if let Some(all) = saves::requests(value) => {
                    return saves::carry_out(&all, &self.solver, console, sources);
                }
                value => Event::Value(value),
            },
            _ => unreachable!("definitions are not reported"),
        };
        console.emit(event, sources)
    }
}

/// What an item of `print` adds to its line. A `save` adds nothing, and is carried out.
fn printed(host: &mut dyn Host, value: Value, console: &mut dyn Console, sources: &Sources) -> Result<Option<Value>> {
    match saves::requests(&value) {
        Some(all) => saves::carry_out(&all, Solver::behind(host), console, sources).map(|()| None),
        None => shown(host, value).map(Some),
    }
}

fn print(line: Vec<Value>, console: &mut dyn Console, sources: &Sources) -> Result<()> {
    if line.is_empty() { Ok(()) } else { console.emit(Event::Print(line), sources) }
}

/// A value for output, for which a finite stream is listed.
pub(super) fn shown(host: &mut dyn Host, value: Value) -> Result<Value> {
    match &value {
        Value::Positions(stream) if !stream.is_endless() => interp::to_vec(host, &value).map(Value::list),
        _ => Ok(value),
    }
}
