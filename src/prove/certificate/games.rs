//! The part of a certificate that states one game, and that an automaton has its values.

use std::sync::Arc;

use super::text::{all, any, identifiers, quoted};
use super::trust::Trust;
use super::witness::predicate;
use super::writer::Writer;
use crate::base::{Budget, Sources, words};
use crate::ir::Ending;
use crate::prove::subject::Rank;
use crate::prove::{Automaton, Game, Logic, Measure, Proof, Subject, Theorem};
use crate::shape::{Callee, Landing, Op, Rules, Term, Var, has_exponent, precedes};
use crate::theory::Outcome;

pub struct Section {
    pub(super) callee: Callee,
    subject: Subject,
    /// With their labels, where they can keep them.
    rules: Rules,
    rank: Rank,
    landing: Landing,
    /// Each with the name of its predicate.
    witnesses: Vec<(&'static str, Automaton)>,
}

/// The names that one game's formulas are made of.
struct Words<'a> {
    suffix: &'a str,
    here: Vec<String>,
    there: Vec<String>,
    /// For each move, its name and the coordinates of its target in the order in which to quantify them.
    moves: Vec<(String, String)>,
}

impl Words<'_> {
    fn at(&self, predicate: &str, arguments: &[String]) -> String {
        format!("{predicate}{}({})", self.suffix, arguments.join(", "))
    }

    fn are_naturals(&self) -> String {
        all(self.here.iter().map(|name| format!("Natural({name})")), " ")
    }

    /// A predicate of a position and one more number.
    fn with(&self, predicate: &str, position: &[String], value: &str) -> String {
        self.at(predicate, &[position, &[value.to_owned()]].concat())
    }

    /// That some move leads to where a condition holds. A quantifier for each keeps MONA's automata small.
    fn some_option(&self, condition: &str) -> String {
        let both = [&self.here[..], &self.there].concat().join(", ");
        any(self.moves.iter().map(|(name, order)| format!("(ex2 {order}: {name}({both}) & {condition})")), "\n    ")
    }
}

impl Section {
    /// The subject is that of the theorem.
    pub fn new(callee: Callee, subject: Subject, theorem: &Arc<Theorem>, budget: &Budget) -> Proof<Section> {
        let logic = Logic::new(theorem.values.digits, budget);
        let game = Game::new(&subject, &logic)?;
        game.check_exponents()?;
        let mut witnesses = match subject.topic.measure {
            Measure::Outcome => vec![("LostWitness", game.positions_with(Outcome::P, &theorem.values)?)],
            Measure::Grundy(_) => vec![("Witness", theorem.values.clone())],
        };
        if subject.topic.measure == Measure::Outcome && game.has_draws() {
            witnesses.push(("DrawnWitness", game.positions_with(Outcome::D, &theorem.values)?));
        }
        let (landing, rank) = (game.landing(), game.rank);
        let rules =
            if subject.rules.terms().any(has_exponent) { &subject.rules } else { &subject.encoding.rules }.clone();
        Ok(Section { callee, subject, rules, rank, landing, witnesses })
    }

    pub fn has_endless_fold(&self) -> bool {
        self.rules.terms().chain([&self.subject.topic.in_region()]).any(Term::has_endless_fold)
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.rules.terms()
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.subject.topic.names()
    }

    pub(super) fn has_grundy_values(&self) -> bool {
        self.subject.topic.measure != Measure::Outcome
    }

    pub(super) fn witnesses(&self, suffix: &str, logic: &Logic) -> Proof<String> {
        let mut text = String::new();
        for (name, automaton) in &self.witnesses {
            text += &format!(
                "\n# ---- A witness\n{}",
                predicate(&format!("{name}{suffix}"), &automaton.clone().reading(logic.digits.first, logic)?, logic)?
            );
        }
        Ok(text)
    }

    pub(super) fn write(&self, writer: &mut Writer, suffix: &str, sources: &Sources) -> Proof<String> {
        let topic = &self.subject.topic;
        let here = identifiers(topic.names());
        let there = here.iter().map(|name| format!("{name}'")).collect();
        let mut words = Words { suffix, here, there, moves: vec![] };
        let (name, definition) = (topic.ruleset.brief(), sources.text(topic.ruleset.definition().unit.span));
        let mut text = format!("\n# ---- The game\n{}#\n{}", quoted(&name), quoted(definition));
        writer.trusted.insert(Trust::Induction);
        text += &self.positions(writer, &words)?;
        text += &self.moves(writer, &mut words, sources)?;
        text += &self.play_ends(writer, &words)?;
        text += &match topic.measure {
            Measure::Outcome => self.outcomes(writer, &words),
            Measure::Grundy(cap) => self.grundy_values(writer, &words, cap),
        };
        Ok(text)
    }

    fn positions(&self, writer: &mut Writer, words: &Words) -> Proof<String> {
        let (Subject { topic, encoding, .. }, rules, x) = (&self.subject, &self.rules, words.here.join(", "));
        let mut define = |name: &str, outer: String, term: Term| -> Proof<String> {
            writer.start(words.here.iter().cloned().enumerate());
            let (outer, reached) = match outer.is_empty() {
                true => (writer.are_numbers(&words.here), writer.holds(&topic.in_region())?),
                false => (outer.clone(), outer),
            };
            let holds = writer.assuming(reached, |writer| writer.holds(&term))?;
            Ok(format!("pred {name}{}(var2 {x}) = {};\n", words.suffix, all([outer, holds], " ")))
        };
        let mut text = define("Position", String::new(), rules.conditions().fold(true.into(), Term::and))?;
        text += "# The positions that the proof is about. No move leaves them.\n";
        text += &define("Covered", words.at("Position", &words.here), topic.in_region())?;
        let (mut open, mut ended) = (Term::from(true), [false; 3].map(Term::from));
        for (ending, condition) in encoding.endings.iter().zip(rules.endings.iter().flatten()) {
            let place = [Ending::Win, Ending::Lose, Ending::Draw].iter().position(|own| own == ending).unwrap_or(0);
            ended[place] = ended[place].clone().or(open.clone().and(condition.clone()));
            open = open.and(condition.clone().not());
        }
        text += "# Where play goes on, and where the rules declare a win or a draw for the player to move.\n";
        let [won, _, drawn] = ended;
        for (name, term) in [("Open", open), ("DeclaredWin", won), ("DeclaredDraw", drawn)] {
            text += &define(name, words.at("Covered", &words.here), term)?;
        }
        Ok(text)
    }

    fn moves(&self, writer: &mut Writer, words: &mut Words, sources: &Sources) -> Proof<String> {
        let (rules, mut text) = (&self.rules, String::new());
        let mut last_rule = None;
        let targets: Vec<Var> = (self.landing.free - rules.arity..self.landing.free).collect();
        for (&place, nests) in self.subject.encoding.places.iter().zip(rules.moves.iter().flatten()) {
            if last_rule.replace(place) != Some(place) {
                text += &format!("\n{}", quoted(place.map_or("reduce heap", |place| sources.text(place))));
            }
            for one in nests {
                let mut landing = Landing { steps: one.steps.clone(), ..self.landing };
                let cell = rules.land(one, false, &mut landing).remove(0);
                let arrives = cell.into_iter().zip(&targets).map(|(term, &var)| term.apply(Op::Equal, Term::Var(var)));
                writer.start(
                    words.here.iter().cloned().enumerate().chain(targets.iter().copied().zip(words.there.clone())),
                );
                let name = format!("Move{}_{}", words.suffix, words.moves.len() + 1);
                let (x, y) = (words.here.join(", "), words.there.join(", "));
                let ends = format!("{} & {}", words.at("Open", &words.here), words.at("Position", &words.there));
                let arrives = arrives.fold(true.into(), Term::and);
                let body = writer.assuming(ends.clone(), |writer| writer.in_some_turn(&landing.steps, &arrives))?;
                text += &format!("pred {name}(var2 {x}, {y}) = {ends}\n  & {};\n", body.replace('\n', "\n  "));
                let mut order = Vec::from_iter(0..rules.arity);
                order.sort_by_key(|&axis| one.parts[0][axis] == Term::Var(axis));
                words.moves.push((name, words::join(order.iter().map(|&axis| &words.there[axis]), ", ")));
            }
        }
        Ok(text)
    }

    fn play_ends(&self, writer: &mut Writer, words: &Words) -> Proof<String> {
        let arity = words.here.len();
        let there = Vec::from_iter((arity..2 * arity).map(Term::Var));
        let forms = Vec::from_iter(self.rank.iter().map(|form| (form.term(), form.term().at(&there))));
        let are_natural = forms.iter().map(|(old, _)| Term::Const(0).at_most(old.clone())).fold(true.into(), Term::and);
        let falls = are_natural.and(precedes(forms.into_iter().map(|(old, new)| (new, old)), false));
        let what = words::join(self.rank.iter().map(|form| form.text(&|axis| words.here[axis].clone())), ", ");
        let what = if self.rank.len() == 1 {
            format!("the natural number {what}")
        } else {
            format!("the naturals ({what}) lexicographically")
        };
        writer.start(words.here.iter().chain(&words.there).cloned().enumerate());
        let (suffix, x, y) = (words.suffix, words.here.join(", "), words.there.join(", "));
        let naturals = words.are_naturals();
        let each = words
            .moves
            .iter()
            .map(|(name, _)| format!("(all2 {x}, {y}: {naturals} & {name}({x}, {y}) => Falls{suffix}({x}, {y}))"));
        Ok(format!(
            "\n# Every move lowers {what}, so play ends.\npred Falls{suffix}(var2 {x}, {y}) = {} & {};\npred PlayEnds{suffix}() = {};\n",
            words.at("Covered", &words.there),
            writer.holds(&falls)?,
            all(each, "\n  "),
        ))
    }

    /// That the player to move has no move, and wins by that.
    fn wins_unmoved(&self, words: &Words) -> String {
        match self.subject.topic.ruleset.is_misere() {
            true => format!("{} & ~{}", words.at("Open", &words.here), words.some_option("true")),
            false => "false".into(),
        }
    }

    fn outcomes(&self, writer: &mut Writer, words: &Words) -> String {
        let (suffix, x, here) = (words.suffix, words.here.join(", "), |name| words.at(name, &words.here));
        let drawn = if self.witnesses.len() > 1 { here("DrawnWitness") } else { "false".into() };
        let [p, n, d] = [Outcome::P, Outcome::N, Outcome::D].map(|outcome| writer.arithmetic.constant(outcome as u128));
        let (covered, lost, is_drawn, naturals) = (here("Covered"), here("Lost"), here("Drawn"), words.are_naturals());
        format!(
            "\n# Lost holds of the P-positions and Drawn of the draws: as play ends, no other sets meet this recurrence.\n\
             pred Lost{suffix}(var2 {x}) = {covered} & {};\npred Drawn{suffix}(var2 {x}) = {covered} & {drawn};\n\
             pred Wins{suffix}(var2 {x}) = {};\npred Draws{suffix}(var2 {x}) = ~{} & {};\n\
             pred ValuesAreRight{suffix}() = all2 {x}: {naturals} & {covered}\n  => ({is_drawn} <=> {}) & ({lost} <=> ~{} & ~{is_drawn});\n\
             # The outcomes P, N and D as numbers.\n\
             pred Value{suffix}(var2 {x}, V) = {lost} & {p}(V) | {covered} & ~{lost} & ~{is_drawn} & {n}(V) | {is_drawn} & {d}(V);\n",
            here("LostWitness"),
            any(
                [here("DeclaredWin"), self.wins_unmoved(words), words.some_option(&words.at("Lost", &words.there))],
                "\n  "
            ),
            here("Wins"),
            any([here("DeclaredDraw"), words.some_option(&words.at("Drawn", &words.there))], "\n  "),
            here("Draws"),
            here("Wins"),
        )
    }

    fn grundy_values(&self, writer: &mut Writer, words: &Words, cap: Option<i64>) -> String {
        let (suffix, x, covered) = (words.suffix, words.here.join(", "), words.at("Covered", &words.here));
        writer.trusted.extend(cap.map(|_| Trust::Cap));
        let (what, is_small) = match cap {
            Some(cap) => (
                format!("the Grundy value, or {cap} if that is less"),
                format!("~{}(V) & ", writer.arithmetic.constant(cap as u128)),
            ),
            None => ("the Grundy value".into(), String::new()),
        };
        let (has, numbers) =
            (|value| words.with("HasOption", &words.here, value), |name: &str| writer.are_numbers(&[name.into()]));
        let mut mex =
            format!("~{} & (all2 W: {} => {})", has("V"), all([numbers("W"), "Less(W, V)".into()], " "), has("W"));
        if self.subject.topic.ruleset.is_misere() {
            mex = format!("({0} & Is1(V) | ~({0}) & {mex})", self.wins_unmoved(words));
        }
        format!(
            "\n# V is {what}: as play ends, no other function is the mex of its options.\n\
             pred Value{suffix}(var2 {x}, V) = {};\npred HasOption{suffix}(var2 {x}, V) = {is_small}{};\n\
             pred ValuesAreRight{suffix}() = all2 {x}, V: {}\n  => ({} <=> {mex});\n",
            all([covered.clone(), numbers("V"), words.with("Witness", &words.here, "V")], " "),
            words.some_option(&words.with("Value", &words.there, "V")),
            all([words.are_naturals(), covered, numbers("V")], " "),
            words.with("Value", &words.here, "V"),
        )
    }
}
