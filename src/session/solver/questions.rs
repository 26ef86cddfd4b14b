//! Sends each built-in question to the code that answers it.

use std::sync::Arc;

use super::options::Extent;
use super::{Solver, cells};
use crate::base::{Error, Flow, Result};
use crate::builtin::{Builtin, Topic};
use crate::interp::{self, Arguments, Host, Stream};
use crate::solve::table::Cell;
use crate::theory::{Outcome, Player};
use crate::value::{Game, Position, Ruleset, Value};

impl Solver {
    pub(super) fn answer(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value> {
        let (first, limit) = (&arguments[0], arguments.option("limit").map(Value::as_count).transpose()?);
        Ok(match question {
            Builtin::Outcome => Value::Outcome(self.outcome(&first.as_contest()?, limit)?),
            Builtin::Grundy => self.grundy(&first.as_contest()?)?,
            Builtin::Options | Builtin::LeftOptions | Builtin::RightOptions => {
                let (game, player) = self.asked_of(question, first)?;
                let options = self.options(&game, player)?;
                self.list_of(options)?
            }
            Builtin::WinningMoves | Builtin::LeftWinningMoves | Builtin::RightWinningMoves => {
                let (game, player) = self.asked_of(question, first)?;
                Value::list(self.winning_moves(&game, player, Extent::ALL)?.moves)
            }
            Builtin::Explain => {
                self.explain(&first.as_game()?, arguments.get(1).map(Value::as_game).transpose()?.as_ref())?
            }
            Builtin::Coords => coords(&first.as_playable()?)?,
            Builtin::Parts => {
                self.list_of(first.as_playable()?.terms().iter().map(|term| Game::sum([term.clone()])))?
            }
            Builtin::Remoteness => self.remoteness(&first.as_contest()?, limit)?.into(),
            Builtin::Misere => match first {
                Value::Ruleset(ruleset) if !ruleset.rules().is_puzzle => Value::Ruleset(ruleset.with_misere(true)),
                _ => first.as_contest()?.with_misere(true).into(),
            },
            Builtin::Positions => {
                Value::Positions(Arc::new((first.as_ruleset()?.clone(), arguments.get(1).map(bound).transpose()?)))
            }
            Builtin::PPositions => self.p_positions(first.as_ruleset()?, bound(&arguments[1])?)?,
            Builtin::Period => self.period(first, limit)?,
            Builtin::Automaton => self.automaton(first.as_ruleset()?, limit)?,
            Builtin::Guess => self.guess(first.as_ruleset()?)?,
            Builtin::Graph => self.graph(first.as_playable()?)?,
            Builtin::Table => self.table(first.as_ruleset()?, &arguments[1..])?,
            Builtin::Confused => self.compare(&first.as_game()?, &arguments[1].as_game()?)?.is_none().into(),
            _ if question.entry().topic == Topic::Puzzles => self.puzzle_question(question, arguments)?,
            _ => self.measure(question, arguments)?,
        })
    }

    fn list_of(&mut self, games: impl IntoIterator<Item = Game>) -> Result<Value> {
        games.into_iter().map(|game| self.finished(game)).collect::<Result<_>>().map(Value::list)
    }

    /// The game, and the player whose moves a question asks for.
    fn asked_of(&self, question: Builtin, subject: &Value) -> Result<(Game, Player)> {
        let game = if question == Builtin::Options { subject.as_playable()? } else { subject.as_contest()? };
        let name = question.name();
        if matches!(question, Builtin::Options | Builtin::WinningMoves) {
            self.require_impartial(&game, name, &format!("ask for `left_{name}(g)` or `right_{name}(g)`"))?;
        }
        let is_right = matches!(question, Builtin::RightOptions | Builtin::RightWinningMoves);
        Ok((game, if is_right { Player::Right } else { Player::Left }))
    }

    /// `p_positions` for a loop, which need not hold them all.
    pub(super) fn stream_p_positions(&mut self, arguments: &Arguments) -> Result<Option<Stream>> {
        let lost = self.lost_by_table(arguments[0].as_ruleset()?, bound(&arguments[1])?)?;
        Ok(lost.map(|lost| Box::new(lost.cells().map(|cell| cells::coords(&cell))) as Stream))
    }

    fn p_positions(&mut self, ruleset: &Ruleset, bound: i64) -> Result<Value> {
        if let Some(lost) = self.lost_by_table(ruleset, bound)? {
            self.budget.spend(8 * lost.len())?;
            self.budget.reserve::<[Value; 8]>(lost.len())?;
            let item = |cell: Cell| self.budget.tick().map(|()| Position::coords_value(&cells::coords(&cell)));
            return lost.cells().map(item).collect::<Result<_>>().map(Value::list);
        }
        let mut found = vec![];
        interp::each_position(self, ruleset, Some(bound), &mut |this, coords| {
            let position = ruleset.at(coords.iter().cloned());
            let known = position.cell().and_then(|cell| this.look_up(Builtin::Outcome, ruleset, &cell));
            let outcome = if let Some(Value::Outcome(known)) = known {
                known
            } else {
                this.outcome(&Value::from(ruleset.game_at(position.coords)).as_contest()?, None)?
            };
            found.extend((outcome == Outcome::P).then(|| Position::coords_value(coords)));
            Ok(Flow::Continue)
        })?;
        Ok(Value::list(found))
    }
}

fn bound(value: &Value) -> Result<i64> {
    match value {
        Value::Range(_) => {
            Err(value.is_not("a number").hint("give only the upper end: each coordinate runs from 0 to it"))
        }
        _ => value.as_count().map(|bound| bound as i64),
    }
}

fn coords(game: &Game) -> Result<Value> {
    let position = game.position().ok_or_else(|| {
        Error::new(format!("`coords` needs one position, not {}", game.brief()))
            .hint("for a sum write `[coords(p) for p in parts(g)]`")
    })?;
    Ok(Position::coords_value(&position.coords))
}
