//! A proof as one file for MONA, which decides the weak monadic second-order logic of one successor.
//!
//! The file states the rules, that play ends, the recurrence of the values and the claim. The automata in it are only
//! witnesses. The terms are written out afresh, so nothing that the prover built from them is trusted.

mod arithmetic;
mod counts;
mod games;
mod labels;
mod obligations;
mod operations;
mod predicates;
mod terms;
mod text;
mod trust;
mod value;
mod witness;
mod writer;

use arithmetic::Arithmetic;
pub use games::Section;
use terms::ACCEPTED;
pub(super) use text::identifiers;
use text::{all, quoted};
use trust::Trust;
use witness::predicate;
use writer::Writer;

use super::{Automaton, Digits, End, Logic, Problem, Proof};
use crate::base::{Budget, Sources, Span, words};
use crate::shape::{Claim, Term};

/// How the certificate of a `prove` starts after the sign of a comment, and no other file.
pub const HEADING: &str = " A certificate from sprague. ";

/// What a certificate shows beside the values of its games.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub problem: &'a Problem,
    pub source: Span,
    /// The automaton that the claims call as the first predicate, if they are about one.
    pub accepted: Option<&'a Automaton>,
}

/// The names that the variables of the file are given after.
fn variable_names(games: &[Section], claims: &[Claim]) -> Vec<String> {
    let mut names = Vec::from_iter(games.iter().flat_map(Section::names).map(String::from));
    names.extend(claims.iter().flat_map(|claim| &claim.names).map(|(_, name)| name.to_string()));
    for term in games.iter().flat_map(Section::terms).chain(claims.iter().flat_map(Claim::terms)) {
        term.any(&mut |part: &Term| {
            names.extend(part.as_labelled().iter().flat_map(|(label, ..)| &label.parameters).map(|it| it.to_string()));
            false
        });
    }
    names
}

pub fn write(
    digits: Digits,
    games: &[Section],
    statement: Option<Statement>,
    sources: &Sources,
    budget: &Budget,
) -> Proof<String> {
    let claims = statement.map_or(&[][..], |statement| &statement.problem.claims);
    // The highest digit may come first only if each inner loop has an end.
    let is_endless = games.iter().any(Section::has_endless_fold) || claims.iter().any(Claim::has_endless_fold);
    let digits = if is_endless { digits.system.from(End::Lowest) } else { digits };
    let logic = Logic::new(digits, budget);
    let mut writer =
        Writer::new(Arithmetic::new(&logic), games.iter().map(|game| game.callee.clone()).collect(), sources);
    writer.predicates.taken = variable_names(games, claims);
    let (mut witnesses, mut body, mut theorems) = (String::new(), String::new(), vec!["Arithmetic".to_owned()]);
    for (place, game) in games.iter().enumerate() {
        let suffix = writer.suffix(place);
        let section = game.write(&mut writer, &suffix, sources)?;
        body += &(std::mem::take(&mut writer.predicates.unwritten) + &section);
        witnesses += &game.witnesses(&suffix, &logic)?;
        theorems.extend([format!("PlayEnds{suffix}"), format!("ValuesAreRight{suffix}")]);
    }
    let nests = claims.iter().map(|claim| writer.claim(claim)).collect::<Proof<Vec<_>>>()?;
    body += &writer.predicates.unwritten;
    if let Some(conditions) = writer.side_conditions() {
        body += &conditions;
        theorems.push("SideConditions".into());
    }
    let (mut heading, mut rewritings) = (" A certificate of an automaton from sprague. ", String::new());
    if let Some(Statement { problem, source, accepted }) = statement {
        writer.trusted.extend(games.iter().any(Section::has_grundy_values).then_some(Trust::Sums));
        for item in problem.rewritings.iter().map(trust::rewriting) {
            rewritings.extend(Some(item).filter(|item| !rewritings.contains(item)));
        }
        body +=
            &format!("\n# ---- The claim\n{}pred Claim() =\n  {};\n", quoted(sources.text(source)), all(nests, "\n  "));
        theorems.push("Claim".into());
        match accepted.map(|automaton| automaton.clone().reading(digits.first, &logic)).transpose()? {
            Some(automaton) => {
                witnesses += &format!("\n# ---- The automaton\n{}", predicate(ACCEPTED, &automaton, &logic)?)
            }
            None => heading = HEADING,
        }
    }
    writer.trusted.extend((digits.first == End::Highest).then_some(Trust::FiniteWords));
    Ok(format!(
        "#{heading}`mona` prints \"Formula is valid\" for it.\n\
         # The rules and the claim are at the end. The automata before them are only witnesses, and need no reading.\n\
         # Beside MONA, these steps are trusted, not checked:\n{}{rewritings}ws1s;\n{}{witnesses}{body}\n{};\n",
        String::from_iter(writer.trusted.iter().map(|step| step.item())),
        writer.arithmetic.text()?,
        writer.arithmetic.stated(&words::join(theorems.iter().map(|name| format!("{name}()")), " & ")),
    ))
}
