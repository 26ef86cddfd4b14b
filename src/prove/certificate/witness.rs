//! An automaton as a predicate of MONA. A run is a few sets, one for each bit of the state's number.

use crate::base::{Budget, Result, words};
use crate::prove::{Automaton, End, System};

/// A longer list of alternatives is bracketed in groups, which MONA joins far sooner.
const GROUP: usize = 8;

/// How many places of a set one digit takes.
pub fn width(system: System) -> usize {
    system.radix().next_power_of_two().ilog2() as usize
}

/// The automaton that reads each digit bit by bit. It accepts only after whole digits.
fn bitwise(automaton: &Automaton, budget: &Budget) -> Result<Automaton> {
    let (system, tracks, first) = (automaton.digits.system, automaton.tracks, automaton.digits.first);
    // The state, how many bits have been read of the next letter, and its digits so far.
    let step = |state: &mut Vec<usize>, bits: usize| {
        let [own, read, digits @ ..] = &mut state[..] else { return };
        let place = if first == End::Lowest { *read } else { width(system) - 1 - *read };
        digits.iter_mut().enumerate().for_each(|(track, digit)| *digit |= (bits >> track & 1) << place);
        *read = (*read + 1) % width(system);
        if digits.iter().any(|&digit| digit >= system.radix()) {
            state.clear();
        } else if *read == 0 {
            *own =
                automaton.row(*own)[digits.iter().rfold(0, |letter, digit| letter * system.radix() + digit)] as usize;
            digits.fill(0);
        }
    };
    let accepts = |state: &[usize]| matches!(*state, [own, 0, ..] if automaton.accepts[own]);
    Automaton::explored(System::BINARY.from(first), tracks, &vec![0; 2 + tracks], step, accepts, budget)?
        .minimised(budget)
}

/// That the sets hold a place just where a number has a bit.
fn spell(place: &str, sets: &[String], number: usize) -> String {
    let bit =
        |(bit, set): (usize, &String)| format!("{place} {} {set}", if number >> bit & 1 == 1 { "in" } else { "notin" });
    words::join(sets.iter().enumerate().map(bit), " & ")
}

fn any(mut lines: Vec<String>) -> String {
    while lines.len() > GROUP {
        lines = lines.chunks(GROUP).map(|group| format!("({})", group.join("\n  | "))).collect();
    }
    if lines.is_empty() { "false".into() } else { lines.join("\n  | ") }
}

/// Defines a predicate of one number for each track. The automaton reads the places upwards from 0.
pub fn predicate(name: &str, automaton: &Automaton, budget: &Budget) -> Result<String> {
    let automaton = bitwise(automaton, budget)?;
    let named = |letter: char, count: usize| Vec::from_iter((0..count).map(|index| format!("{letter}{index}")));
    let (tracks, bits) =
        (named('X', automaton.tracks), named('S', automaton.states().next_power_of_two().ilog2().max(1) as usize));
    let (sinks, mut steps) = (automaton.sinks(), vec![]);
    for (cell, &target) in
        automaton.next.iter().enumerate().filter(|(_, target)| sinks[**target as usize] != Some(false))
    {
        budget.spend(bits.len())?;
        let (state, letter) = (cell / automaton.letters, cell % automaton.letters);
        steps.push(format!(
            "{} & {} & {}",
            spell("p", &bits, state),
            spell("p", &tracks, letter),
            spell("q", &bits, target as usize)
        ));
    }
    let accepting =
        (0..automaton.states()).filter(|&state| automaton.accepts[state]).map(|state| spell("p", &bits, state));
    let (x, s) = (tracks.join(", "), bits.join(", "));
    let run = format!(
        "(ex2 {s}: {} & {name}Accepts(End, {s})\n  & (all1 p: p < End => {name}Step(p, p + 1, {s}, {x})))",
        spell("0", &bits, 0)
    );
    let whole = match automaton.digits.first {
        End::Lowest => format!("ex1 End: (all1 p: p >= End => {})\n  & {run}", spell("p", &tracks, 0)),
        End::Highest => run,
    };
    Ok(format!(
        "# One transition a line: the state, the bits of the numbers at the place p, and the state at q = p + 1.\n\
         pred {name}Step(var1 p, q, var2 {s}, {x}) =\n    {};\n\
         pred {name}Accepts(var1 p, var2 {s}) =\n    {};\n\
         pred {name}(var2 {x}) = {whole};\n",
        any(steps),
        any(accepting.collect()),
    ))
}
