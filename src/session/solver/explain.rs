//! `explain`: the reasoning behind a value or a comparison, step by step.

use std::cmp::Ordering;

use super::Solver;
use super::options::Extent;
use crate::base::{Flow, Result, words};
use crate::theory::{Form, Player};
use crate::value::{Atom, Detail, Game, Line, Piece, Record, Term, Value};

/// The most options, steps or moves that are spelled out.
const MOST: usize = 16;
const ONE: Extent = Extent { moves: 1, ..Extent::ALL };

impl From<&Game> for Piece {
    fn from(game: &Game) -> Piece {
        // Spent parts would only clutter a line.
        let is_spent = |term: &&Term| matches!(&term.atom, Atom::Value(value) if value.as_nimber().is_some_and(|size| size.bits() == 0));
        let live: Vec<Term> = game.terms().iter().filter(|term| !is_spent(term)).cloned().collect();
        Piece::Value(if live.is_empty() { Value::Int(0) } else { Game::sum(live).into() })
    }
}

macro_rules! line {
    ($($piece:expr),*) => { vec![$(Piece::from($piece)),*] };
}

fn and_more(lines: &mut Vec<Line>, count: usize) {
    lines.extend((count > MOST).then(|| line![format!("  and {} more", words::grouped((count - MOST) as u64))]));
}

impl Solver {
    pub(super) fn explain(&mut self, g: &Game, h: Option<&Game>) -> Result<Value> {
        let mut lines = vec![];
        match (h, self.impartial_value(g)?) {
            (Some(h), _) => self.explain_order(g, h, &mut lines)?,
            (None, Some(value)) if g.terms().len() > 1 => self.explain_nim_sum(g, value, &mut lines)?,
            (None, Some(value)) => self.explain_mex(g, value, &mut lines)?,
            (None, None) if g.terms().len() > 1 => self.explain_sum(g, &mut lines)?,
            (None, None) => self.explain_form(g, &mut lines)?,
        }
        Ok(Record::value("explain", vec![], Detail::Lines(lines)))
    }

    fn explain_mex(&mut self, g: &Game, value: Value, lines: &mut Vec<Line>) -> Result<()> {
        let options = self.options(g, Player::Left)?;
        let values = options.iter().map(|option| self.grundy(option)).collect::<Result<Vec<_>>>()?;
        lines.push(line![
            g,
            format!(" has {}{}", words::plural(options.len(), "option"), if options.is_empty() { "." } else { ":" })
        ]);
        for (option, value) in options.into_iter().zip(&values).take(MOST) {
            lines.push(line!["  ", self.finished(option)?, " has Grundy value ", value.clone()]);
        }
        and_more(lines, values.len());
        let least = "Its Grundy value is the least natural number that no option has: mex ";
        lines.push(line![least, Value::set(values), " = ", value, "."]);
        self.explain_verdict(g, lines)
    }

    fn explain_verdict(&mut self, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
        lines.push(match self.winning_moves(g, Player::Left, ONE)?.moves.pop() {
            Some(best) => line![
                "That is not 0, so it is an N-position: the player to move wins by going to ",
                best,
                ", of value 0."
            ],
            None => {
                line!["That is 0, so it is a P-position: the player to move loses, as no move keeps the value at 0."]
            }
        });
        Ok(())
    }

    fn explain_nim_sum(&mut self, g: &Game, total: Value, lines: &mut Vec<Line>) -> Result<()> {
        let parts: Vec<Game> = g.terms().iter().map(|term| Game::sum([term.clone()])).collect();
        let values = parts.iter().map(|part| self.grundy(part)?.as_natural()).collect::<Result<Vec<_>>>()?;
        let (sum, width) =
            (total.as_natural()?, values.iter().map(|value| value.bits()).max().unwrap_or(0).max(1) as usize);
        lines.push(line![
            "The Grundy value of a sum is the nim-sum of its parts' values: add them in binary without carrying."
        ]);
        let binary = |value: &num_bigint::BigUint| {
            let digits = value.to_str_radix(2);
            format!("  {}{digits}  ", "0".repeat(width - digits.len()))
        };
        for (part, value) in parts.iter().zip(&values).take(MOST) {
            lines.push(line![binary(value), part, " has Grundy value ", Value::from(value.clone())]);
        }
        and_more(lines, parts.len());
        lines.extend([line![format!("  {}", "-".repeat(width))], line![binary(&sum), "the nim-sum is ", total]]);
        if let Some((part, value)) = parts.iter().zip(&values).find(|(_, value)| (*value ^ &sum) < **value) {
            let [old, new] = [value.clone(), value ^ &sum].map(Value::from);
            let why = ", as it has the nim-sum's highest bit; by the mex rule it has an option of that value.";
            lines.push(line!["To cancel the nim-sum, ", part, " can go from ", old, " down to ", new, why]);
        }
        self.explain_verdict(g, lines)
    }

    fn explain_sum(&mut self, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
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

    fn explain_form(&mut self, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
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
                    let beaten = best
                        .iter()
                        .map(|&other| self.is_as_good(player, option, other))
                        .collect::<Result<Vec<bool>>>()?;
                    best = best
                        .into_iter()
                        .zip(beaten)
                        .filter(|(_, beaten)| !beaten)
                        .map(|(other, _)| other)
                        .chain([option])
                        .collect();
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

    fn explain_order(&mut self, g: &Game, h: &Game, lines: &mut Vec<Line>) -> Result<()> {
        let difference = g.clone().plus(&h.negated());
        lines.push(line!["To compare ", g, " with ", h, ", play their difference, ", &difference, "."]);
        for starter in Player::BOTH {
            let second = starter.other();
            if let Some(best) = self.winning_moves(&difference, starter, ONE)?.moves.pop() {
                lines.push(line![format!("{second} loses going second: {starter} wins by moving to "), best, "."]);
                continue;
            }
            let options = self.options(&difference, starter)?;
            let how = if options.is_empty() { format!(" {starter} has no move.") } else { String::new() };
            lines.push(line![format!("{second} wins going second:{how}")]);
            for option in options.iter().take(MOST) {
                let reply = self.first_reply(option, second)?;
                lines.push(line![
                    format!("  if {starter} moves to "),
                    option,
                    format!(", {second} replies with "),
                    &reply
                ]);
            }
            and_more(lines, options.len());
        }
        let relation = match self.order(g, h)? {
            Some(Ordering::Equal) => " = ",
            Some(Ordering::Less) => " < ",
            Some(Ordering::Greater) => " > ",
            None => " is confused with ",
        };
        lines.push(line!["So ", g, relation, h, "."]);
        Ok(())
    }

    /// A winning move of a player who has one, as the sum that it leaves rather than its value.
    fn first_reply(&mut self, game: &Game, player: Player) -> Result<Game> {
        let mut reply = None;
        for (index, term) in game.terms().iter().enumerate() {
            let flow = self.each_option(term, player, &mut |this, option| {
                let form = this.form(reply.insert(game.replacing(index, &option)))?;
                this.is_as_good(player, form, Form::ZERO).map(Flow::stop_if)
            })?;
            if flow == Flow::Stop {
                break;
            }
        }
        Ok(reply.expect("a player who wins moving first has a move"))
    }
}
