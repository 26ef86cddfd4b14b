//! Theorems about families: known ones, random ones against a brute force, and true ones spoilt far out.

use fastrand::Rng;

use crate::certificates::{assert_valid, certificate, changed, is_valid};
use crate::proofs::{proved, undecided};
use crate::runner::{Run, script};

const ALL: &str = "for k in naturals for n in naturals";
const BACHET: &str = "prove outcome(Subtraction[1..k](n)) == P iff n mod (k + 1) == 0";
const BLOCKING: &str = "def lost(k, n) = n mod (k + 1) < 2
    prove lost(k, n) iff count(lost(k, n - t) for t in 1..min(n, k)) < 2 for k in naturals for n in naturals";

#[test]
fn mona_accepts_each_rewriting() {
    for (program, stated) in [
        (&*format!("{BACHET} {ALL}"), "p = k + 1"),
        (BLOCKING, "a count"),
        ("prove count(outcome(Wythoff(x, y)) == P for y <= 2 * x) == 1 for x in naturals", "a count"),
        ("prove c != 1 for n in naturals with c = count(a + b == n and a != b for a <= n for b <= n)", "a count"),
        (
            "prove outcome(Subtraction[{1, 2 * h, 2 * h + 1}](n)) == P iff n mod 2 == 0 and n mod (4 * h) < 2 * h
               for h in naturals if h >= 1 for n in naturals",
            "p = 4 * h",
        ),
        (
            "game G[k](n) { move n - t for t in k..n }; prove grundy(G[k](n)) == ⌊n / k⌋ for n in naturals for k in 1..n",
            "p = k",
        ),
        (
            "prove grundy(AllBut[{a + 1}](n)) == n // (2 * a + 2) * (a + 1) + (n mod (a + 1)) for a in naturals for n in naturals",
            "Nim heap",
        ),
        (
            "game G[m, k](n) { clamp n <= m; move n + t for t in 1..k }
             prove grundy(G[m, k](n)) == (m - n) mod (k + 1) for m in naturals for k in naturals for n <= m",
            "m = mQ * p + mR",
        ),
        (
            "game G(x, y) { move (x - 1, y + 2); move (x + 1, y - 3) }; prove outcome(G(x, y)) == P iff x mod 2 == 0 for (x, y) in positions(G)",
            "induction",
        ),
        (
            "game G[m](n) { move G[m](n + t) for t in {1, 2} if n + t <= m }
             prove grundy(G[top](n)) == (top - n) mod 3 for top in naturals for n <= top",
            "a family of games",
        ),
        (
            "game G(n, k) { subtract 1..k from n }; prove grundy(G(n, k)) == n mod (k + 1) for (n, k) in positions(G)",
            "p = k + 1",
        ),
        (
            "prove outcome(PartizanSubtraction[1..a, 1..b](n)) == (if n == 0 then P else if n <= b then N else L)
               for a in naturals for b in 1..<a for n in naturals",
            "`mover`",
        ),
        (
            "game G(n) { left wins if n == 0; right wins if n == 1; subtract {2, 3} }
             prove outcome(G(n), first: L) == R iff n mod 5 == 1 for n in naturals",
            "a named winner",
        ),
        (&format!("prove grundy(Subtraction[1..k](n + k + 1)) == grundy(Subtraction[1..k](n)) {ALL}"), "p = k + 1"),
    ] {
        let text = assert_valid(program);
        assert!(text[..text.find("ws1s;").unwrap()].contains(stated), "{program}\n{text}");
    }
}

#[test]
fn mona_rejects_a_changed_carry_count_or_def() {
    let text = certificate(BLOCKING);
    for tampered in [
        changed(&text, "pred Counts_", "=\n", "=\n  ~"),
        changed(&text, "pred AtLeast1Before", "Less(", "AtMost("),
        changed(&text, "pred lost(", "=\n", "=\n  ~"),
        changed(
            &certificate(&format!("{BACHET} {ALL}")),
            "pred Move_2",
            "Open(nQ, nR, k)",
            "Open(nQ, nR, k) & ~Is1(nQ)",
        ),
    ] {
        assert_ne!(is_valid(&tampered), Some(true), "{tampered}");
    }
}

#[test]
fn a_claim_reads_as_its_source() {
    let text = assert_valid(
        "def gap(a, b) = abs(a - b); def near(a, b) = gap(a, b) <= 1; def Move(a) = max(a, 2); def n(a) = a - 7
         prove near(⌊n / 2⌋, ⌈n / 2⌉) and Move(n) >= min(n, 2) and gap(n - 5, 2) >= 0 for n in naturals",
    );
    let claim = &text[text.find("pred Claim").unwrap()..];
    assert!(["near(", "Floor_", "Ceil_", "Move_def", "Min(", "gap"].iter().all(|name| claim.contains(name)), "{claim}");
    assert!(text.contains("pred gap(var2 a, b, Result)") && text.contains("pred Abs("), "{text}");
}

/// The values of the variables in the counterexample of a refuted claim.
#[track_caller]
pub fn counterexample(run: &Run) -> Vec<u64> {
    let case = run.stderr.split_once("the claim is refuted for ").unwrap_or_else(|| panic!("{}", run.stderr)).1;
    case.lines().next().unwrap().split(", ").map(|pair| pair.split_once(" = ").unwrap().1.parse().unwrap()).collect()
}

#[test]
fn one_exception_far_out_is_found() {
    let bachet = "outcome(G[k](n)) == P iff n mod (k + 1) == 0";
    for (rule, claim, case) in [
        ("", format!("{bachet} and (k != 10^6 or n != 3 * k + 3)"), vec![1_000_000, 3_000_003]),
        ("", format!("{bachet} or (k == 70 and n == 5000)"), vec![70, 5000]),
        ("move n - k - 1 if k == 10^9", bachet.into(), vec![1_000_000_000, 1_000_000_001]),
        ("move 0 if k == 1 and n == 2^40", bachet.into(), vec![1, 1 << 40]),
        ("win if k >= 10^7 and n == 0", bachet.into(), vec![10_000_000, 0]),
        ("", "grundy(G[k](n)) == min(n mod (k + 1), 2^40)".into(), vec![(1 << 40) + 1; 2]),
        (
            "right move 0 if k == 10^6 and n == k + 1",
            "outcome(G[k](n), first: R) == R iff n mod (k + 1) > 0".into(),
            vec![1_000_000, 1_000_001],
        ),
        ("", "count(t mod 8 == 7 and t > 10^12 for t < n) < 8".into(), vec![0, 1_000_000_000_064]),
    ] {
        let program = format!("game G[k](n) {{ subtract 1..k\n {rule} }}\nprove {claim} {ALL}");
        assert_eq!(counterexample(&script(&program)), case, "{program}");
    }
    assert_eq!(
        counterexample(&script("prove t != 10^9 for k in naturals for t in {k, 2 * k}")),
        [500_000_000, 1_000_000_000]
    );
    let climb = "game G[m](n) { require n <= m; move n + t for t in {1, 3, 4}; move m if m - n == 7 * 10^9 }
        prove outcome(G[m](n)) == P iff (m - n) mod 7 in {0, 2} for m in naturals for n <= m";
    assert_eq!(counterexample(&script(climb)), [7_000_000_000, 0]);
}

#[test]
fn what_a_rewriting_cannot_say_is_undecided() {
    undecided(&format!("prove k == 0 or n mod k < k {ALL}")).fails(3, "do not keep that positive");
    undecided(&format!("prove n // (k + 1) <= n // (k + 2) + n {ALL}"));
    // The set has one member where a = b, so a list of the two would prove this.
    let game = "game G[S](n) { move n - count(true for t in S) }";
    let claim = "outcome(G[{a, b}](n)) == P iff n mod 4 < 2 for a in naturals for b in naturals if a != b or a > 10^9 for n in naturals";
    assert_eq!(counterexample(&script(&format!("{game}; prove {claim}"))), [1_000_000_001, 1_000_000_001, 1]);
    undecided(&format!(
        "game G[k](n) {{ move n + 2 if k > 10^9 and n mod 2 == 1; subtract 1 }}; prove outcome(G[k](n)) == P iff n mod 2 == 0 {ALL}"
    ))
    .fails(3, "may not end");
    let game = "game G[k](n) { move G[k + 1](n - t) for t in 1..min(n, 1 + int(k == 10^6)) }";
    undecided(&format!("{game}; prove grundy(G[k](n)) < 2 {ALL}")).fails(3, "another member");
}

#[test]
fn no_rewriting_hides_an_error_or_a_lack_of_cases() {
    for program in [
        "prove r < k for k in naturals if k >= 10^6 for n in naturals with r = n mod (k - 10^6) if k > 10^6",
        "prove n mod (k + 1) <= k for k in naturals if k >= 10^6 for n in naturals if [1][int(k == 10^6)] > 0 if k != 10^6",
        "prove (n xor 1) // k >= 0 for k in naturals if k >= 10^6 for n in naturals if n // (k - 10^6) >= 0 if k > 10^6",
        "prove n // (k + 1) < 0 for k in naturals for n in naturals if (n xor 1) == n",
        "game G[S](n) { subtract 1 if any(s == 10^9 or 1 // (s - 10^6) > 5 for s in S) }
         prove outcome(G[{10^9, a}](n)) == P iff n mod 2 == 0 for a in naturals for n in naturals",
        "game G[k](n) { move self(n - 1) if n > 0 or k == 10^6 }
         prove outcome(G[k](n)) == P iff n mod 2 == 0 for k in naturals for n in naturals",
        "game G(x, y) { require x + y != 10^7; move G(u, y) for u < x; reduce y }
         prove grundy(G(x, y)) == x xor y for (x, y) in positions(G)",
    ] {
        undecided(program);
    }
}

#[test]
fn other_ways_to_write_a_family() {
    for program in [
        &*format!("{BACHET} for c in [0, 1] {ALL}"),
        &format!("prove n // (2 * k + 2) * (k + 1) <= n {ALL}"),
        &format!(
            "game G[m](n) {{ move self(n - t) for t in 1..min(m, n) }}; prove grundy(G[k](n)) == n mod (k + 1) {ALL}"
        ),
        "prove count(t >= k for t in {1, k, k + 1}) == 2 for k in naturals if k >= 1",
        "game G(n) { draw if n == 6; reduce n }; prove outcome(G(n)) == P iff n == 0 for n in naturals",
    ] {
        proved(program);
    }
}

/// A number a·k + b, as the test computes it and as text.
#[derive(Clone, Copy)]
struct Affine(u64, u64);

impl Affine {
    fn random(rng: &mut Rng) -> Affine {
        Affine(rng.u64(..3), rng.u64(1..4))
    }

    fn at(self, k: u64) -> u64 {
        self.0 * k + self.1
    }

    fn text(self) -> String {
        format!("({} * k + {})", self.0, self.1)
    }
}

/// Left takes `low` or `high`, or any amount between. So does Right, unless he takes only `high`.
struct Family {
    low: Affine,
    high: Affine,
    takes_between: bool,
    is_partizan: bool,
    is_misere: bool,
}

impl Family {
    /// Whether Left loses if she starts.
    fn is_lost(&self, k: u64, n: u64) -> bool {
        let (low, high) = (self.low.at(k), self.high.at(k));
        let left = if self.takes_between { Vec::from_iter(low..=high) } else { vec![low, high] };
        let amounts = [left.clone(), if self.is_partizan { vec![high] } else { left }];
        let mut lost: Vec<[bool; 2]> = vec![];
        for heap in 0..=n {
            lost.push([0, 1].map(|mover| {
                let options = Vec::from_iter(amounts[mover].iter().filter_map(|&amount| heap.checked_sub(amount)));
                if options.is_empty() {
                    !self.is_misere
                } else {
                    options.iter().all(|&it| !lost[it as usize][1 - mover])
                }
            }));
        }
        lost[n as usize][0]
    }

    fn text(&self) -> String {
        let (low, high) = (self.low.text(), self.high.text());
        let amounts = if self.takes_between { format!("{low}..{high}") } else { format!("{{{low}, {high}}}") };
        let rules =
            if self.is_partizan { format!("left subtract S; right subtract {high}") } else { "subtract S".into() };
        let position = format!("{}(G[{amounts}, k](n))", if self.is_misere { "misere" } else { "" });
        format!("game G[S, k](n) {{ {rules} }}\nprove outcome({position}, first: L) == R")
    }
}

/// The small cases that the prover checks first have k < 1000, and these claims are only about larger ones. So each
/// verdict is the prover's own.
#[test]
fn random_families_agree_with_brute_force() {
    const FIRST: u64 = 1000;
    let (mut rng, mut verdicts) = (Rng::with_seed(11), [0; 2]);
    for _ in 0..16 {
        let (low, more) = (Affine::random(&mut rng), Affine(rng.u64(..2), rng.u64(..3)));
        let high = Affine(low.0 + more.0, low.1 + more.1);
        let (takes_between, is_partizan, is_misere) = (rng.bool(), rng.u8(..5) == 0, rng.u8(..4) == 0);
        let family = Family { low, high, takes_between, is_partizan, is_misere };
        // This is right for many of the families.
        let (period, shift) = (Affine(low.0 + high.0, low.1 + high.1), if is_misere { high } else { Affine(0, 0) });
        let below = Affine(low.0, low.1 + u64::from(rng.u8(..5) == 0));
        let claims = |k, n| (n + shift.at(k)) % period.at(k) < below.at(k);
        let formula = format!("(n + {}) mod {} < {}", shift.text(), period.text(), below.text());
        let program = format!("{} iff {formula} for k in naturals if k >= {FIRST} for n in naturals", family.text());
        let run = script(&program);
        if run.status == Some(0) {
            for k in [FIRST, FIRST + 1] {
                let edges = [Affine(0, 0), low, high].into_iter().flat_map(|it| [it.at(k), it.at(k) + period.at(k)]);
                let mut heaps = edges.flat_map(|edge| [edge.saturating_sub(1), edge]);
                assert!(heaps.all(|n| family.is_lost(k, n) == claims(k, n)), "{program}");
            }
        } else {
            let [k, n] = counterexample(&run)[..] else { panic!("{program}") };
            assert_ne!(family.is_lost(k, n), claims(k, n), "{program}");
        }
        verdicts[usize::from(run.status == Some(0))] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 4), "{verdicts:?}");
}

#[test]
fn a_family_is_guessed_and_its_formula_can_be_pasted() {
    for family in ["Subtraction[1..k]", "misere(Subtraction[1..k])", "Subtraction[{1, 2 * k + 2}]", "AllBut[1..k]"] {
        let ask = format!("let found = guess(k => {family}); assert found.proved; print found.formula");
        let claim = format!("outcome({family}(n)) == P iff {}", script(&ask).output().trim());
        proved(&format!("prove {claim} {ALL}"));
        script(&format!("assert {claim} for k in 40..42 for n < 600")).output();
    }
    script("print guess(k => Subtraction[{1, k}])").fails(0, "starts at k = 1");
    script("print guess(k => StepChocolate[k])").fails(2, "no heap game");
}

#[test]
fn functions_and_lists_are_guessed() {
    for (argument, found) in [
        ("n => outcome(Subtraction[{1, 3, 4}](n)) == P", "n mod 7 in {0, 2} true"),
        ("(a, b) => a xor b", "a xor b true"),
        ("(n, k) => outcome(Subtraction[1..k](n)) == P", "n mod (k + 1) == 0 true"),
        ("(k, n) => grundy(Subtraction[1..k](n))", "n mod (k + 1) true"),
        ("(k, n) => grundy(Subtraction[{k + 1}](n))", "(n // (k + 1)) mod 2 true"),
        ("n => sum(t for t <= n)", "(n^2 + n) // 2 false"),
        ("n => n mod 2 == 0 or (n > 10^30 and is_prime(n))", "n mod 2 == 0 false"),
        ("[1, 4, 9, 16, 25]", "n^2 + 2 * n + 1 false"),
        ("[n mod 3 == 0 for n < 30]", "n mod 3 == 0 false"),
    ] {
        assert_eq!(script(&format!("print it.formula, it.proved with it = guess({argument})")).output().trim(), found);
    }
    let found = "print it.states, it.proved, it.numeration with it = automaton";
    assert_eq!(script(&format!("{found}(n => n mod 3 == 0)")).output(), "3 true binary\n");
    assert_eq!(script(&format!("{found}(n => popcount(n) mod 2 == 0)")).output(), "2 false binary\n");
    assert_valid("save(\"a.mona\", automaton((x, y) => outcome(Wythoff(x, y)) == P and x < y))");
    script("print automaton(n => n + 1)").fails(2, "true or false");
    script("print guess(n => outcome(Nim(n)))").fails(2, "== P");
}

#[test]
fn finding_nothing_says_how_far_it_looked() {
    for (question, note) in [
        ("guess(n => n mod 2 == 0 or n == 10^9 + 1)", "up to 4,095"),
        ("guess((k, n) => n mod (k + 1) == 0 and (k != 10^6 or n > 0))", "up to 63"),
        ("guess(is_prime, limit: 100)", "up to 100"),
        ("automaton(is_square, limit: 500)", "up to 500"),
        ("guess([1, 1, 2, 3, 5, 8, 13, 21])", "8 items"),
        ("guess(GrundysGame)", "up to 511"),
        ("automaton(TriangleChocolate[2], limit: 16)", "up to 15"),
        ("guess((a, b) => Subtraction[{a + 1, b + 1}], limit: 3)", "parameters up to 3"),
    ] {
        let run = script(&format!("print {question}")).fails(0, note).fails(0, "`limit:`");
        assert_eq!(run.stdout, "none\n", "{question}");
    }
}
