//! Impartial forms, and the genus.

use crate::base::Result;
use crate::interp::{self, Arguments};
use crate::solver::misere::misere_form;
use crate::solver::positions::require_impartial;
use crate::solver::sides::written;
use crate::solver::state::Solver;
use crate::theory::Convention;
use crate::theory::misere::Genus;
use crate::value::{Detail, Game, Piece, Record, Value};

pub fn impartial(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let mut options = vec![];
    for option in interp::to_vec(solver, &arguments[0])? {
        // The options of a misère game are misère games, and may be put together again.
        options.push(option.as_unscored()?.under(Convention::Normal));
    }
    options
        .iter()
        .try_for_each(|option| require_impartial(option, "impartial", "write a partizan form as `{a | b}`"))?;
    written(solver, [options.clone(), options], [false; 2]).map(|form| Game::from(form).into())
}

pub fn superscript(text: &str) -> String {
    let raised = |character| "0123456789()".chars().zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾".chars()).find(|pair| pair.0 == character);
    text.chars().map(|character| raised(character).map_or(character, |pair| pair.1)).collect()
}

/// As in *Winning Ways*: 4¹⁴⁶.
pub fn genus_symbol(genus: &Genus) -> Piece {
    let digits: String =
        genus.misere.iter().map(|value| if *value < 10 { value.to_string() } else { format!("({value})") }).collect();
    Piece::Spellings([format!("{}{}", genus.normal, superscript(&digits)), format!("{}^{digits}", genus.normal)])
}

pub fn genus(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let form = misere_form(solver, &arguments[0].as_unscored()?, "genus")?;
    let genus = solver.misere.genus(form);
    let fields = vec![
        ("normal", genus.normal.into()),
        ("misere", genus.misere.iter().copied().collect()),
        ("tame", genus.is_tame.into()),
    ];
    Ok(Record::value("genus", fields, Detail::Lines(vec![vec![genus_symbol(genus)]])))
}
