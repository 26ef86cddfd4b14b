//! A proof as one file for MONA, which decides the weak monadic second-order logic of one successor.
//!
//! The file states the rules, that play ends, the recurrence of the values and the claim. The automata in it are only
//! witnesses. The terms are written out afresh, so nothing that the prover built from them is trusted.

mod arithmetic;
mod games;
mod operations;
mod terms;
mod text;
mod value;
mod witness;
mod writer;

use arithmetic::Arithmetic;
pub use games::Section;
use text::{all, identifier, quoted};
use writer::Writer;

use super::{Digits, Logic, Proof};
use crate::base::{Budget, Sources, Span, words};
use crate::shape::Claim;

/// With the claims, if there are any, and the place of their statement. The highest digit may come first only if each
/// loop inside them has an end.
pub fn write(
    digits: Digits,
    games: &[Section],
    claims: Option<(&[Claim], Span)>,
    sources: &Sources,
    budget: &Budget,
) -> Proof<String> {
    let logic = Logic::new(digits, budget);
    let mut writer = Writer::new(Arithmetic::new(&logic), games.iter().map(|game| game.callee.clone()).collect());
    let (mut body, mut theorems) = (String::new(), vec!["Arithmetic".to_owned()]);
    for (place, game) in games.iter().enumerate() {
        let suffix = writer.suffix(place);
        body += &game.write(&mut writer, &suffix, sources)?;
        theorems.extend([format!("PlayEnds{suffix}"), format!("ValuesAreRight{suffix}")]);
    }
    if let Some((claims, span)) = claims {
        let mut nests = vec![];
        for claim in claims.iter().map(Claim::over_powers) {
            writer.names = claim.names.iter().map(|(var, name)| (*var, identifier(name, *var))).collect();
            nests.push(writer.in_every_turn(&claim.steps, &claim.holds)?);
        }
        body +=
            &format!("\n# ---- The claim\n{}pred Claim() =\n  {};\n", quoted(sources.text(span)), all(nests, "\n  "));
        theorems.push("Claim".into());
    }
    let witnesses = games.iter().enumerate().map(|(place, game)| game.witnesses(&writer.suffix(place), &logic));
    Ok(format!(
        "# A certificate from sprague. `mona` prints \"Formula is valid\" for it.\n\
         # The rules and the claim are at the end. The automata before them are only witnesses, and need no reading.\n\
         ws1s;\n{}{}{body}\n{};\n",
        writer.arithmetic.text()?,
        witnesses.collect::<Proof<String>>()?,
        writer.arithmetic.stated(&words::join(theorems.iter().map(|name| format!("{name}()")), " & ")),
    ))
}
