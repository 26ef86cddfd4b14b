//! An automaton as its transition table.

use super::page::Page;
use crate::base::{Result, words};
use crate::value::{Machine, Record, Value};

pub fn write(page: &mut Page, record: &Record, machine: &Machine) -> Result<()> {
    let (states, letters) = (machine.accepts.len(), machine.letters());
    let proved = if record.field("proved")? == Value::Bool(true) { "proved" } else { "not proved" };
    let (set, mark) =
        if machine.is_of_a_game { ("the P-positions", "P") } else { ("where the function holds (*)", "*") };
    page.push(&format!("automaton for {set}: {}, {proved}\n", words::plural(states, "state")))?;
    let article = if machine.numeration.starts_with('o') { "an" } else { "a" };
    let digit =
        format!("{article} {} digit of{}", machine.numeration, if machine.tracks.len() == 1 { "" } else { " each of" });
    let tracks = words::join(&machine.tracks, ", ");
    page.push(&format!("it starts in state 0 and reads {digit} {tracks}, {} first\n", machine.first_digit))?;
    let width = machine.tracks.len().max(states.to_string().len()) + 1;
    page.push("state   ")?;
    (0..letters).try_for_each(|letter| page.push_right(&machine.letter(letter), width))?;
    for (state, row) in machine.next.chunks(letters).enumerate() {
        page.push(&format!("\n{state:>5} {} ", if machine.accepts[state] { mark } else { " " }))?;
        row.iter().try_for_each(|next| page.push_right(&next.to_string(), width))?;
    }
    Ok(())
}
