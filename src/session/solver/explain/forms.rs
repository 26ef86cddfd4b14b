//! Explains a canonical form: dominated and reversible options, and the simplicity rule.

use std::cmp::Ordering;

use super::{MOST, Solver, and_more};
use crate::base::{Result, words};
use crate::theory::{Form, Player};
use crate::value::{Game, Line, Piece, Value};

impl Solver {
    pub(super) fn explain_sum(&mut self, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
        lines.push(line!["The value of a sum is the sum of its parts' values."]);
        for term in g.terms().iter().take(MOST) {
            let form = self.form_of(term)?;
            lines.push(line!["  ", &Game::sum([term.clone()]), " = ", self.exported(form)]);
        }
        and_more(lines, g.terms().len());
        self.explain_outcome(g, "They add up to ", lines)
    }

    fn explain_outcome(&mut self, g: &Game, lead: &str, lines: &mut Vec<Line>) -> Result<()> {
        let form = self.form(g)?;
        let meaning = match self.forms.compare(form, Form::ZERO, &self.budget)? {
            Some(Ordering::Greater) => ", which is positive: Left wins, whoever starts.",
            Some(Ordering::Less) => ", which is negative: Right wins, whoever starts.",
            Some(Ordering::Equal) => ": the second player wins.",
            None => ", which is confused with 0: the first player wins.",
        };
        lines.push(line![lead, self.exported(form), meaning]);
        Ok(())
    }

    pub(super) fn explain_form(&mut self, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
        let mut sides = [vec![], vec![]];
        for (player, side) in Player::BOTH.into_iter().zip(&mut sides) {
            let options = self.options(g, player)?;
            lines.push(line![format!(
                "{player} has {}{}",
                words::plural(options.len(), "option"),
                if options.is_empty() { "." } else { ":" }
            )]);
            for (index, option) in options.iter().enumerate() {
                let form = self.form(option)?;
                side.extend((!side.contains(&form)).then_some(form));
                if index < MOST {
                    let value = self.exported(form);
                    lines.push(if option.has_position() {
                        line!["  ", option, " = ", value]
                    } else {
                        line!["  ", value]
                    });
                }
            }
            and_more(lines, options.len());
        }
        lines.push([line!["So the game is "], self.braces(&sides), line!["."]].concat());
        let (whole, mut steps) = (self.form(g)?, vec![]);
        while self.drop_dominated(&mut sides, &mut steps)? || self.bypass_reversible(whole, &mut sides, &mut steps)? {}
        let count = steps.len();
        lines.extend(steps.into_iter().take(MOST));
        and_more(lines, count);
        let form = self.braces(&sides);
        lines.push(match self.is_simplest_number(whole, &sides) {
            true => {
                let why = " by the simplicity rule: the simplest number above Left's options and below Right's.";
                [form, line![" is ", self.exported(whole), why]].concat()
            }
            false => [line!["No option of "], form, line![" is dominated or reversible, so it is the canonical form."]]
                .concat(),
        });
        self.explain_outcome(g, "The value is ", lines)
    }

    fn is_simplest_number(&self, whole: Form, sides: &[Vec<Form>; 2]) -> bool {
        sides.iter().flatten().chain([&whole]).all(|&form| self.forms.as_number(form).is_some())
    }

    /// `{a, b | c}`.
    fn braces(&mut self, sides: &[Vec<Form>; 2]) -> Line {
        let mut line = line!["{"];
        for (side, (before, after)) in sides.iter().zip([("", " "), (" ", "")]) {
            for (index, &form) in side.iter().enumerate().take(MOST) {
                line.extend(line![if index == 0 { before } else { ", " }, self.exported(form)]);
            }
            line.extend(line![if side.len() > MOST { ", ..." } else { "" }, if side.is_empty() { "" } else { after }]);
            line.push(if before.is_empty() { "|" } else { "}" }.into());
        }
        line
    }

    fn drop_dominated(&mut self, sides: &mut [Vec<Form>; 2], steps: &mut Vec<Line>) -> Result<bool> {
        let before = steps.len();
        for (player, side) in Player::BOTH.into_iter().zip(sides) {
            let mut best: Vec<Form> = vec![];
            for &option in side.iter() {
                if self.first_as_good(player, &best, option)?.is_none() {
                    let mut unbeaten = vec![];
                    for other in best {
                        if !self.is_as_good(player, option, other)? {
                            unbeaten.push(other);
                        }
                    }
                    unbeaten.push(option);
                    best = unbeaten;
                }
            }
            for &option in side.iter().filter(|option| !best.contains(option)) {
                let better = self.first_as_good(player, &best, option)?.unwrap_or(option);
                let why = format!(
                    ", which is {} for {player}; drop it.",
                    if player == Player::Left { "greater and so better" } else { "less and so better" }
                );
                steps.push(line![
                    format!("{player}'s option "),
                    self.exported(option),
                    " is dominated by ",
                    self.exported(better),
                    why
                ]);
            }
            side.retain(|option| best.contains(option));
        }
        Ok(steps.len() > before)
    }

    fn first_as_good(&mut self, player: Player, among: &[Form], than: Form) -> Result<Option<Form>> {
        for &form in among {
            if self.is_as_good(player, form, than)? {
                return Ok(Some(form));
            }
        }
        Ok(None)
    }

    fn bypass_reversible(&mut self, whole: Form, sides: &mut [Vec<Form>; 2], steps: &mut Vec<Line>) -> Result<bool> {
        if self.is_simplest_number(whole, sides) {
            return Ok(false);
        }
        for (player, side) in Player::BOTH.into_iter().zip(sides) {
            for index in 0..side.len() {
                let replies = self.forms.options(side[index], player.other(), &self.budget)?;
                let Some(reply) = self.first_as_good(player.other(), &replies, whole)? else { continue };
                let (option, further) = (side.remove(index), self.forms.options(reply, player, &self.budget)?);
                let bound = if player == Player::Left { "at most" } else { "at least" };
                let mut step = line![
                    format!("{player}'s option "),
                    self.exported(option),
                    format!(" is reversible: {} answers with ", player.other())
                ];
                step.extend(line![self.exported(reply), format!(", which is {bound} the whole game. ")]);
                step.extend(match Value::set(further.iter().map(|&form| self.exported(form)).collect()) {
                    _ if further.is_empty() => line![format!("{player} has no move from there, so the option goes.")],
                    listed => {
                        line![format!("{player}'s options from there take its place: "), Piece::Value(listed), "."]
                    }
                });
                steps.push(step);
                let new: Vec<Form> = further.into_iter().filter(|form| !side.contains(form)).collect();
                side.extend(new);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
