//! Misère canonical forms, genera and quotients, against a brute force of whole sums.

use std::collections::HashMap;

use fastrand::Rng;

use crate::runner::{run, script};

/// The misère Grundy values of sums of heaps, where `options[n]` lists the sums that the heap n can become.
struct Sums {
    options: Vec<Vec<Vec<usize>>>,
    known: HashMap<Vec<usize>, usize>,
}

impl Sums {
    fn value(&mut self, mut heaps: Vec<usize>) -> usize {
        heaps.retain(|&heap| !self.options[heap].is_empty());
        heaps.sort_unstable();
        if let Some(&value) = self.known.get(&heaps).or(heaps.is_empty().then_some(&1)) {
            return value;
        }
        let mut values = vec![];
        for place in 0..heaps.len() {
            for option in self.options[heaps[place]].clone() {
                values.push(self.value([&heaps[..place], &heaps[place + 1..], &option].concat()));
            }
        }
        let mex = (0..).find(|value| !values.contains(value)).unwrap();
        self.known.insert(heaps, mex);
        mex
    }

    fn of_octal(code: &[u8], largest: usize) -> Sums {
        let options = |heap: usize| {
            let leaving = |(&digit, taken): (&u8, usize)| {
                let rest = heap - taken;
                let splits = (1..=rest / 2).filter(move |_| digit & 4 != 0).map(move |part| vec![part, rest - part]);
                splits.chain((digit & if rest == 0 { 1 } else { 2 } != 0).then(|| vec![rest]))
            };
            code.iter().zip(1..=heap).flat_map(leaving).collect()
        };
        Sums { options: (0..=largest).map(options).collect(), known: HashMap::new() }
    }
}

#[test]
fn equal_forms_are_alike_in_sums_and_others_are_told_apart() {
    let mut rng = Rng::with_seed(1);
    // The heaps 1 and 2 are those of Nim.
    let mut edges = vec![vec![], vec![0], vec![0, 1]];
    for node in 3..24 {
        edges.push((0..node).filter(|&to| rng.usize(..node.min(9)) < 2 && to < 12).collect());
    }
    let mut sums = Sums {
        options: edges.iter().map(|own| own.iter().map(|&to| vec![to]).collect()).collect(),
        known: HashMap::new(),
    };
    let contexts = Vec::from_iter(
        (0..24).flat_map(|a| (0..=a).flat_map(move |b| (0..3).map(move |twos| [vec![a, b], vec![2; twos]].concat()))),
    );
    let mut program = format!("game G(n) {{ move m for m in {edges:?}[n] }}\n");
    for g in 0..24 {
        let values = Vec::from_iter((0..8).map(|twos| sums.value([vec![g], vec![2; twos]].concat())));
        program += &format!(
            "assert [m[min(k, len(m) - 2 + (k - len(m)) % 2)] for k < 8] == {values:?} with m = genus(G({g})).misere\n"
        );
        program += &format!("assert grundy(value(misere(G({g}) + G(5)))) == {}\n", sums.value(vec![g, 5]));
        for h in 0..g {
            let are_alike =
                contexts.iter().all(|x| sums.value([x, &[g][..]].concat()) == sums.value([x, &[h][..]].concat()));
            // Games that these sums do not tell apart may still differ beside another.
            program += &format!("assert misere(G({g})) != misere(G({h})) or {are_alike}\n");
        }
    }
    script(&program).output();
}

/// Conway, On Numbers and Games, chapter 12.
#[test]
fn there_are_22_games_by_day_4() {
    let days = "def born_by(n) = if n == 0 then {value(misere(zero))}
        else {value(misere(impartial(s))) with old = list(born_by(n - 1)) for k <= len(old) for s in subsets(old, k)}\n";
    let output =
        script(&format!("{days}assert [len(born_by(n)) for n <= 4] == [1, 2, 3, 5, 22]; print born_by(4)")).output();
    script(&format!("{days}assert born_by(4) == {{value(g) for g in [{}]}}", output.trim().trim_matches(['{', '}'])))
        .output();
}

#[test]
fn quotients_of_random_octal_games_give_the_outcomes_of_sums() {
    const LARGEST: usize = 8;
    let (mut rng, mut wild) = (Rng::with_seed(2), 0);
    for _ in 0..24 {
        let code = Vec::from_iter((0..rng.usize(2..=3)).map(|_| rng.u8(1..8)));
        let (name, mut sums) = (String::from_iter(code.iter().map(u8::to_string)), Sums::of_octal(&code, LARGEST));
        let mut program = format!("let q = quotient(Octal[\"0.{name}\"], limit: {LARGEST})\nprint q.order\n");
        program += "def element(heaps) = if heaps == [] then 0 else q.product[q.phi[heaps[0]]][element(heaps[1..])]\n";
        for _ in 0..60 {
            let heaps = Vec::from_iter((0..rng.usize(1..=5)).map(|_| rng.usize(..=LARGEST)));
            program += &format!("assert (element({heaps:?}) in q.p_portion) == {}\n", sums.value(heaps.clone()) == 0);
        }
        wild += usize::from(![1, 2, 6, 10, 18].contains(&script(&program).output().trim().parse().unwrap()));
    }
    assert!(wild >= 3, "only {wild} quotients were not those of Nim");
}

/// Plambeck, Taming the wild in impartial combinatorial games (2005).
#[test]
fn published_quotients_are_proved() {
    let figures = "def figures(q) = (q.order, len(q.p_portion), q.period, q.preperiod, q.proved)\n";
    let claims = "assert figures(quotient(Octal[\"0.123\"])) == (20, 5, 5, 5, true) and figures(quotient(Kayles)) == (40, 9, 12, 71, true)";
    script(&format!("{figures}{claims}")).output();
}

#[test]
fn the_theory_answers_sums_as_a_search_does() {
    let mut sums = Sums::of_octal(&[7, 7], 14);
    let outcomes = (0..=14)
        .map(|heap| if sums.value(vec![heap, 9, 5, 4]) == 0 { "P" } else { "N" })
        .collect::<Vec<_>>()
        .join(", ");
    let claim = format!("assert [outcome(misere(Kayles(n, 9, 5, 4) + 400 * Kayles(1))) for n <= 14] == [{outcomes}]");
    run(&["--stats", "-e", &claim]).fails(0, "misère quotient");
    // Bouton's rule, also for the tame positions of Wythoff's game.
    let claim = "assert grundy(misere(Nim(10^20, 5))) == 10^20 xor 5 and outcome(misere(101 * Nim(1))) == P
        assert outcome(misere(Wythoff(10, 4) + Nim(10^9, 10^9, 13))) == P";
    run(&["--stats", "-e", claim]).fails(0, "tame sum");
}

#[test]
fn a_quotient_that_does_not_end_says_how_far_it_came() {
    run(&["--max-steps", "5000000", "-e", "quotient(GrundysGame)"]).fails(3, "the partial quotient up to heap");
}

#[test]
fn what_has_no_misere_theory_is_refused() {
    for (code, cause) in [
        ("genus(up)", "partizan"),
        ("quotient(Wythoff)", "heap game"),
        ("game G(n) { move n + 1 if n == 1 }; quotient(G)", "smaller heaps"),
        ("misere(Nim(1)) < misere(Nim(2))", "order"),
        ("impartial([1])", "partizan"),
    ] {
        run(&["-e", code]).fails(2, cause);
    }
}

#[test]
fn conways_notation_means_its_forms() {
    let mut program = "def sharp(g) = impartial([g])\n".to_owned();
    for (text, form) in [
        ("0", "0"),
        ("3", "*3"),
        ("210", "*3"),
        ("2#", "sharp(*2)"),
        ("2##", "sharp(sharp(*2))"),
        ("2_#", "sharp(*2)"),
        ("2#1", "impartial([sharp(*2), *])"),
        ("2#320", "impartial([sharp(*2), *3, *2, 0])"),
        ("2_2", "*2 + *2"),
        ("2_2321", "impartial([*2 + *2, *3, *2, *])"),
        ("2_2#", "sharp(*2 + *2)"),
        ("2#_1", "sharp(*2) + *"),
        ("2_{#1}", "sharp(*2) + *"),
        ("4_2_2", "*4 + *2 + *2"),
        ("(2#0)#", "sharp(impartial([sharp(*2), 0]))"),
        ("(2#0)_(2#)", "impartial([sharp(*2), 0]) + sharp(*2)"),
        ("((2#1)2#)[42]0", "impartial([impartial([impartial([sharp(*2), *]), sharp(*2)]), impartial([*4, *2]), 0])"),
        ("*12 2", "impartial([*12, *2])"),
    ] {
        program += &format!("assert misere(from_cgsuite(\"*[{text}]\")) == misere({form})\n");
    }
    // The genus and the birthday are from CGSuite's tests.
    program += "let g = from_cgsuite(\"*[2#1]\")
        assert genus(g).normal == 2 and genus(g).misere == [1, 4, 2, 0] and birthday(value(misere(g))) == 4";
    script(&program).output();
}
