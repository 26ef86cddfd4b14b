//! The `quotient` question.

use super::misere::superscript;
use crate::algorithms::period;
use crate::base::{Error, Fault, Result, words};
use crate::interp::Arguments;
use crate::solver::misere::HeapQuotient;
use crate::solver::state::Solver;
use crate::theory::misere::Monoid;
use crate::value::{Detail, Line, Piece, Record, Value};

/// How many heaps' elements are printed.
const SHOWN_HEAPS: usize = 120;

pub fn of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (ruleset, limit) = (arguments[0].as_ruleset()?, arguments.limit()?);
    let mut found = HeapQuotient::new(solver, ruleset)?;
    found.extend_to(solver, limit.unwrap_or(usize::MAX)).map_err(|error| stopped(error, &found))?;
    let heaps = limit.map_or(found.quotient.phi.len(), |last| last + 1);
    solver.budget.reserve::<Value>(heaps + found.quotient.monoid.order().pow(2))?;
    let phi = (0..heaps)
        .map(|heap| solver.budget.tick().and_then(|()| found.element(&heap.into())))
        .collect::<Result<Vec<_>>>()?;
    let period =
        found.period.or_else(|| period::conjecture(&Vec::from_iter(phi.iter().map(|&element| element as i64)), false));
    let monoid = &found.quotient.monoid;
    let fields = vec![
        ("order", monoid.order().into()),
        ("product", monoid.product.iter().map(|row| Value::from_iter(row.iter().copied().map(u32::from))).collect()),
        (
            "p_portion",
            Value::set((0..monoid.order()).filter(|&element| monoid.is_lost[element]).map(Value::from).collect()),
        ),
        ("phi", phi.iter().copied().collect()),
        ("period", period.map(|its| its.period).into()),
        ("preperiod", period.map(|its| its.preperiod).into()),
        ("proved", found.period.is_some().into()),
    ];
    let scope = if found.period.is_some() { "all heaps".into() } else { format!("heaps up to {}", heaps - 1) };
    let mut lines = vec![vec![
        format!("quotient of {} for {scope}: {}", ruleset.brief(), words::plural(monoid.order(), "element")).into(),
    ]];
    let shown = found.period.map_or(heaps, |its| its.preperiod + its.period).min(heaps);
    lines.extend(presentation(monoid, &phi[..shown.min(SHOWN_HEAPS)], shown > SHOWN_HEAPS));
    lines.extend(period.map(|its| {
        let how = if found.period.is_some() { "proved" } else { "not proved" };
        vec![format!("period {} from heap {}, {how}", its.period, its.preperiod).into()]
    }));
    Ok(Record::value("quotient", fields, Detail::Lines(lines)))
}

/// A limit ends the work with what had been found.
fn stopped(error: Error, found: &HeapQuotient) -> Error {
    let (monoid, heaps) = (&found.quotient.monoid, found.quotient.phi.len());
    if !matches!(error.fault, Fault::Size | Fault::Resources) || heaps == 0 {
        return error;
    }
    let lost = monoid.is_lost.iter().filter(|&&is_lost| is_lost).count();
    let (order, last) = (monoid.order(), heaps - 1);
    let note = format!(
        "it reached heap {heaps}; the partial quotient up to heap {last} has order {order}, with a P-portion of {lost}"
    );
    error.note(note).hint(format!("the quotient may be infinite; add `limit: {last}` for the last partial one"))
}

/// Its generators, relations and P-portion, and the elements of the first heaps.
fn presentation(monoid: &Monoid, phi: &[usize], has_more: bool) -> Vec<Line> {
    let heaps = Vec::from_iter(
        monoid.generators.iter().filter(|(heap, element)| monoid.words[*element] == [*heap]).map(|its| its.0),
    );
    let line = |is_ascii: bool| {
        let letter = |heap: u32| match heaps.partition_point(|&own| own < heap) {
            place @ ..26 => char::from(b'a' + place as u8).to_string(),
            place => format!("(g{place})"),
        };
        let power = |run: &[u32]| match run.len() {
            1 => letter(run[0]),
            times if is_ascii => format!("{}^{times}", letter(run[0])),
            times => letter(run[0]) + &superscript(&times.to_string()),
        };
        let word = |word: &[u32]| {
            if word.is_empty() { "1".into() } else { word.chunk_by(|a, b| a == b).map(power).collect::<String>() }
        };
        let relations =
            monoid.relations().into_iter().map(|(long, short)| format!("{} = {}", word(&long), word(short)));
        let lost =
            (0..monoid.order()).filter(|&element| monoid.is_lost[element]).map(|element| word(&monoid.words[element]));
        [
            words::join(heaps.iter().map(|&heap| format!("{} = heap {heap}", letter(heap))), ", "),
            words::join(relations, ", "),
            words::join(lost, ", "),
            words::join(phi.iter().map(|&element| word(&monoid.words[element])), " ")
                + if has_more { " ..." } else { "" },
        ]
    };
    let texts = line(false).into_iter().zip(line(true));
    let labelled = |(label, (unicode, ascii)): (&str, (String, String))| {
        vec![label.into(), if unicode.is_empty() { "none".into() } else { Piece::Spellings([unicode, ascii]) }]
    };
    ["generators: ", "relations: ", "P-portion: ", "heaps from 0: "].into_iter().zip(texts).map(labelled).collect()
}
