//! Lowers a game: `subtract` and `reduce` become loops around an update.

use super::lower::Lowering;
use super::{
    Clamp, Coordinate, Ending, Expr, ExprKind, Final, Gain, Game, Ident, Kind, Move, Operator, Patterns, Quoted,
    Require, Slot, Step, Target, Update,
};
use crate::base::{Error, Result, Span, words};
use crate::syntax::tree::{self, Action, Place, RuleKind};

const KINDS: [(&str, Kind); 5] =
    [("int", Kind::Int), ("list", Kind::List), ("set", Kind::Set), ("grid", Kind::Grid), ("any", Kind::Any)];

fn kind(mark: &Ident) -> Result<Kind> {
    if let Some((_, kind)) = KINDS.iter().find(|(name, _)| **name == *mark.name) {
        return Ok(*kind);
    }
    let names = KINDS.map(|(name, _)| name);
    let known = format!("a coordinate is a natural number unless it is marked {}", words::list(names, "or"));
    let hint = words::did_you_mean(&mark.name, names).unwrap_or(known);
    Err(Error::new(format!("unknown kind of coordinate `{}`", mark.name)).at(mark.span).hint(hint))
}

fn keeps_score(rule: &tree::Rule) -> bool {
    match &rule.kind {
        RuleKind::Moving { gain, .. } => gain.points.is_some(),
        kind => matches!(kind, RuleKind::Final { .. } | RuleKind::Ending(Ending::End, _)),
    }
}

fn needs_two_players(kind: &RuleKind) -> bool {
    match kind {
        RuleKind::Moving { player, gain, .. } => player.is_some() || gain.points.is_some() || gain.again.is_some(),
        kind => matches!(kind, RuleKind::Final { .. } | RuleKind::Ending(..)),
    }
}

impl Lowering<'_> {
    pub(super) fn game(&mut self, source: &tree::Game) -> Result<Game> {
        for name in source.parameters.iter().chain(source.coordinates.iter().map(|(name, _)| name)) {
            self.bind_once(name, 0)?;
        }
        let coordinate = |(ident, mark): &(Ident, Option<Ident>)| {
            Ok(Coordinate { name: ident.name.clone(), kind: mark.as_ref().map_or(Ok(Kind::Natural), kind)? })
        };
        let mut game = Game {
            parameters: source.parameters.len(),
            coordinates: source.coordinates.iter().map(coordinate).collect::<Result<_>>()?,
            own_slot: None,
            mover_slot: None,
            is_partizan: false,
            moves: vec![],
            clamps: vec![],
            requires: vec![],
            endings: vec![],
            has_sided_endings: false,
            is_scoring: source.rules.iter().any(keeps_score),
            has_again: false,
            finals: vec![],
            is_puzzle: source.is_puzzle,
            goals: vec![],
            picture: None,
        };
        let own_slot = self.implicit("self");
        let has_mover = |rule: &&tree::Rule| {
            matches!(rule.kind, RuleKind::Moving { .. } | RuleKind::Ending(..) | RuleKind::Final { .. })
        };
        for rule in source.rules.iter().filter(|rule| !has_mover(rule)) {
            self.rule(rule, &mut game)?;
        }
        // Which positions exist does not depend on the mover.
        let mover_slot = if source.is_puzzle { None } else { self.implicit("mover") };
        for rule in source.rules.iter().filter(has_mover) {
            self.rule(rule, &mut game)?;
        }
        game.mover_slot = mover_slot.filter(|&slot| game.reads(slot));
        game.has_sided_endings = game.endings.iter().any(|(ending, condition)| {
            matches!(ending, Ending::Winner(_)) || mover_slot.is_some_and(|slot| condition.reads().contains(&slot))
        });
        game.has_again = game.moves.iter().any(|rule| rule.gain.again.is_some());
        game.is_partizan = game.mover_slot.is_some()
            || game.has_sided_endings
            || game.moves.iter().any(|rule| rule.player.is_some())
            || game.finals.iter().any(|rule| rule.player.is_some());
        game.own_slot =
            own_slot.filter(|&slot| game.reads(slot) || game.picture.iter().any(|it| it.reads().contains(&slot)));
        Ok(game)
    }

    /// Binds a name that rules have for free, unless a parameter or coordinate took it.
    fn implicit(&mut self, name: &str) -> Option<Slot> {
        let name = name.into();
        if self.local(&name).is_some() { None } else { Some(self.bind(&name, None)) }
    }

    fn rule(&mut self, rule: &tree::Rule, game: &mut Game) -> Result<()> {
        let quoted = Quoted { span: rule.span, text: self.quote(rule.span) };
        match &rule.kind {
            kind if game.is_puzzle && needs_two_players(kind) => {
                let hint = "a puzzle has one player, and ends at its `goal`; for two players write `game`";
                return Err(Error::new("this rule has no meaning in a puzzle").at(rule.span).hint(hint));
            }
            RuleKind::Goal(_) if !game.is_puzzle => {
                let hint = "write `puzzle` for one player; a game ends by `win if`, `lose if` or `draw if`";
                return Err(Error::new("only a puzzle has a `goal`").at(rule.span).hint(hint));
            }
            RuleKind::Ending(ending, _) if game.is_scoring && *ending != Ending::End => {
                return Err(Error::new("a scoring game declares no win, loss or draw: the points decide")
                    .at(rule.span)
                    .hint("stop play with `end if …`, and pay for the result with `final …`"));
            }
            RuleKind::Final { player, points, clauses } => {
                let (steps, points) = self.scoped(|this| Ok((this.steps(clauses)?, this.expr(points)?)))?;
                game.finals.push(Final { player: *player, steps, points });
            }
            RuleKind::Moving { player, label, action, gain, clauses } => {
                // `reduce x, y` is one move for each place.
                let variants = if let Action::Reduce(places) = action { places.len() } else { 1 };
                for variant in 0..variants {
                    let (steps, target, gain) = self.scoped(|this| {
                        let mut steps = this.steps(clauses)?;
                        let target = this.target(game, action, variant, &mut steps, rule.span)?;
                        let [points, again] = [&gain.points, &gain.again]
                            .map(|expr| expr.as_ref().map(|expr| this.expr(expr)).transpose());
                        Ok((steps, target, Gain { points: points?, again: again? }))
                    })?;
                    let label = label.as_ref().map(|label| label.name.clone());
                    game.moves.push(Move { player: *player, label, steps, target, gain, span: rule.span });
                }
            }
            RuleKind::Picture(_) if game.picture.is_some() => {
                let hint = "join the lists of pieces with `+`";
                return Err(Error::new("a ruleset has only one `picture`").at(rule.span).hint(hint));
            }
            RuleKind::Picture(picture) => game.picture = Some(self.expr(picture)?),
            RuleKind::Require(condition) => {
                game.requires.push(Require { condition: self.expr(condition)?, rule: quoted })
            }
            RuleKind::Clamp(name, bound) => {
                let coordinate = self.coordinate(game, name)?;
                if game.coordinates[coordinate].kind.is_collection() {
                    return Err(Error::new("only a number can be clamped").at(name.span).hint("use `require`"));
                }
                game.clamps.push(Clamp { coordinate, bound: self.expr(bound)?, rule: quoted });
            }
            RuleKind::Ending(ending, condition) => game.endings.push((*ending, self.expr(condition)?)),
            RuleKind::Goal(condition) => game.goals.push(self.expr(condition)?),
        }
        Ok(())
    }

    /// Adds the loop that a `subtract` or `reduce` stands for to the steps.
    fn target(
        &mut self,
        game: &Game,
        action: &Action,
        variant: usize,
        steps: &mut Vec<Step>,
        span: Span,
    ) -> Result<Target> {
        Ok(match action {
            Action::Move(target) => Target::Value(self.expr(target)?),
            Action::Update(updates) => Target::Updates(self.updates(game, updates)?),
            Action::Subtract { amounts, from } => {
                let place = match from {
                    Some(place) => place,
                    None => &only_place(game, span)?,
                };
                let (slot, (from, kind)) = (self.hidden_slot(), self.number_at(game, place, "subtract")?);
                let from_natural = matches!(kind, Kind::Natural | Kind::List);
                steps.push(Step::Amounts { slot, amounts: self.expr(amounts)?, from, from_natural });
                let amount = Expr { kind: ExprKind::Local(slot), span: amounts.span };
                Target::Updates(vec![self.update(game, place, Some(Operator::Subtract), amount)?])
            }
            Action::Reduce(places) => {
                let place = &places[variant];
                let (slot, (end, kind)) = (self.hidden_slot(), self.number_at(game, place, "reduce")?);
                if kind == Kind::Int {
                    let hint = "give the range: `move x = u for u in low..<x`";
                    let message = "an `int` coordinate could be reduced without end";
                    return Err(Error::new(message).at(place.span).hint(hint));
                }
                let start = Expr { kind: ExprKind::Int(0), span: place.span };
                let lower = Expr { kind: ExprKind::Local(slot), span: place.span };
                steps.push(Step::Count { slot, start, end, inclusive: false });
                Target::Updates(vec![self.update(game, place, None, lower)?])
            }
            Action::Rewrite { from, to, rotated } => {
                let grids: Vec<usize> =
                    (0..game.coordinates.len()).filter(|&index| game.coordinates[index].kind == Kind::Grid).collect();
                let [coordinate] = grids[..] else {
                    let message = format!("`rewrite` needs a game with one grid, and this has {}", grids.len());
                    return Err(Error::new(message).at(span).hint("mark the board: `game Name(board: grid)`"));
                };
                Target::Rewrite(Patterns { coordinate, from: self.expr(from)?, to: self.expr(to)?, rotated: *rotated })
            }
        })
    }

    fn coordinate(&self, game: &Game, ident: &Ident) -> Result<usize> {
        let names = || game.coordinates.iter().map(|coordinate| &*coordinate.name);
        names().position(|name| *name == *ident.name).ok_or_else(|| {
            let hint = words::did_you_mean(&ident.name, names())
                .unwrap_or_else(|| format!("the coordinates are {}", words::list(names(), "and")));
            Error::new(format!("`{}` is not a coordinate of this game", ident.name)).at(ident.span).hint(hint)
        })
    }

    /// The expression that reads a place which must hold a number, and the kind of its coordinate.
    fn number_at(&mut self, game: &Game, place: &Place, word: &str) -> Result<(Expr, Kind)> {
        let coordinate = self.coordinate(game, &place.coordinate)?;
        let Coordinate { name, kind } = &game.coordinates[coordinate];
        if place.indices.is_empty() && kind.is_collection() {
            let hint =
                format!("name an entry of a list, `{name}[i]`, with `for i < len({name})`; for a set use `move`");
            let message = format!("`{word}` needs a number, and `{name}` is a collection");
            return Err(Error::new(message).at(place.span).hint(hint));
        }
        let mut read = Expr { kind: ExprKind::Local(game.slot_of(coordinate)), span: place.span };
        for indices in &place.indices {
            read = Expr { kind: ExprKind::Index(Box::new(read), self.exprs(indices)?), span: place.span };
        }
        Ok((read, *kind))
    }

    fn update(&mut self, game: &Game, place: &Place, operator: Option<Operator>, value: Expr) -> Result<Update> {
        let coordinate = self.coordinate(game, &place.coordinate)?;
        let indices = place.indices.iter().map(|indices| self.exprs(indices)).collect::<Result<_>>()?;
        Ok(Update { coordinate, indices, operator, value, span: place.span })
    }

    fn updates(&mut self, game: &Game, updates: &[tree::Update]) -> Result<Vec<Update>> {
        let mut lowered: Vec<Update> = vec![];
        for tree::Update { place, operator, value } in updates {
            let value = self.expr(value)?;
            let update = self.update(game, place, *operator, value)?;
            // Whether two entries are the same one shows only when the move is made.
            let overlaps = |earlier: &Update| {
                earlier.coordinate == update.coordinate && (earlier.indices.is_empty() || update.indices.is_empty())
            };
            if let Some(earlier) = lowered.iter().find(|earlier| overlaps(earlier) && !earlier.adds_up_with(&update)) {
                return Err(earlier.conflict_with(&update));
            }
            lowered.push(update);
        }
        Ok(lowered)
    }
}

/// What `subtract` means without `from`.
fn only_place(game: &Game, span: Span) -> Result<Place> {
    match &game.coordinates[..] {
        [only] => Ok(Place { coordinate: Ident { name: only.name.clone(), span }, indices: vec![], span }),
        all => Err(Error::new("this game has several coordinates: say which one to subtract from")
            .at(span)
            .hint(format!("write `subtract … from {}`", all[0].name))),
    }
}
