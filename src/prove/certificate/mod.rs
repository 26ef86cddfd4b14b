//! A proof as one file for MONA, which decides the weak monadic second-order logic of one successor.
//!
//! The file states the rules, that play ends, the recurrence of the values and the claim. The automata in it are only
//! witnesses. The terms are written out afresh, so nothing that the prover built from them is trusted.

mod arithmetic;
mod games;
mod obligations;
mod operations;
mod terms;
mod text;
mod trust;
mod value;
mod witness;
mod writer;

use arithmetic::Arithmetic;
pub use games::Section;
use text::{all, quoted};
use trust::Trust;
use writer::Writer;

use super::{Digits, End, Logic, Proof};
use crate::base::{Budget, Sources, Span, words};
use crate::shape::{Callee, Claim};

/// How the certificate of a `prove` starts, and no other file.
pub const HEADING: &str = "# A certificate from sprague. ";

/// With the claims, if there are any, and the place of their statement.
pub fn write(
    digits: Digits,
    games: &[Section],
    claims: Option<(&[Claim], Span)>,
    sources: &Sources,
    budget: &Budget,
) -> Proof<String> {
    // The highest digit may come first only if each inner loop has an end.
    let is_endless = games.iter().any(Section::has_endless_fold)
        || claims.is_some_and(|(claims, _)| claims.iter().any(Claim::has_endless_fold));
    let digits = if is_endless { digits.system.from(End::Lowest) } else { digits };
    let logic = Logic::new(digits, budget);
    let mut writer = Writer::new(Arithmetic::new(&logic), games.iter().map(|game| game.callee.clone()).collect());
    let (mut body, mut theorems) = (String::new(), vec!["Arithmetic".to_owned()]);
    for (place, game) in games.iter().enumerate() {
        let suffix = writer.suffix(place);
        body += &game.write(&mut writer, &suffix, sources)?;
        theorems.extend([format!("PlayEnds{suffix}"), format!("ValuesAreRight{suffix}")]);
    }
    let nests = claims.iter().flat_map(|(claims, _)| *claims).map(|claim| writer.claim(claim));
    let nests = nests.collect::<Proof<Vec<_>>>()?;
    if let Some(conditions) = writer.side_conditions() {
        body += &conditions;
        theorems.push("SideConditions".into());
    }
    if let Some((_, span)) = claims {
        let has_values = games.iter().any(|game| matches!(game.callee, Callee::Grundy(_)));
        writer.trusted.extend(has_values.then_some(Trust::Sums));
        body +=
            &format!("\n# ---- The claim\n{}pred Claim() =\n  {};\n", quoted(sources.text(span)), all(nests, "\n  "));
        theorems.push("Claim".into());
    }
    writer.trusted.extend((digits.first == End::Highest).then_some(Trust::FiniteWords));
    let witnesses = games.iter().enumerate().map(|(place, game)| game.witnesses(&writer.suffix(place), &logic));
    let heading = if claims.is_some() { HEADING } else { "# A certificate of an automaton from sprague. " };
    Ok(format!(
        "{heading}`mona` prints \"Formula is valid\" for it.\n\
         # The rules and the claim are at the end. The automata before them are only witnesses, and need no reading.\n\
         # Beside MONA, these steps are trusted, not checked:\n{}ws1s;\n{}{}{body}\n{};\n",
        String::from_iter(writer.trusted.iter().map(|step| step.item())),
        writer.arithmetic.text()?,
        witnesses.collect::<Proof<String>>()?,
        writer.arithmetic.stated(&words::join(theorems.iter().map(|name| format!("{name}()")), " & ")),
    ))
}
