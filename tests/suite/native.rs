//! Native code and threads change nothing but the time. `--stats` shows that the path under test really ran.

use fastrand::Rng;

use crate::engines::{pick, some};
use crate::runner::{Run, run};

const DEFINITIONS: &str = "let weights = [3, -1, 4, 1, -5, 9, 2]
def mix(a, b) = if a < b then b - 2 * a else a xor b
def ones(n) = if n == 0 then 0 else n % 2 + ones(n // 2)
";
const NATIVE_LOOP: &str = ": native code";
const NATIVE_TABLE: &str = "native moves)";
const NATIVE_SEARCH: &str = "with native moves";

/// Every integer operation, on operands `A` and `B` of either sign.
const TERMS: &[&str] = &[
    "A + B",
    "A - B",
    "A * B",
    "-A",
    "A // 3 + B // 8",
    "A % 7 + B % 4",
    "A // (abs(B) + 1)",
    "A % (abs(B) + 1)",
    "floor(A / 3) + ceil(B / 4)",
    "A << (B % 5)",
    "A >> (B % 70)",
    "A & B",
    "A xor B",
    "A^2 - (B % 9 - 4)^3",
    "2^(A % 9)",
    "isqrt(abs(A))",
    "popcount(abs(A))",
    "min(A, B) - max(A, B, 2)",
    "weights[A % 7]",
    "mix(A, B)",
    "ones(abs(A))",
    "gcd(A, B)",
    "if A <= B then A else 1 - B",
    "sum(i * A for i < B % 4)",
    "count(A % (i + 2) == j for i < 3 for j < i)",
    "nim_sum(abs(A) + i for i < B % 3)",
];

const CONDITIONS: &[&str] = &[
    "A < B",
    "A % 3 != B % 2",
    "-9 <= A <= B",
    "A % 11 in {0, 2, 3, 7}",
    "A not in -3..20",
    "is_prime(abs(A))",
    "is_square(abs(A))",
    "A > 0 and not B % 3 == 0",
    "A % 2 == 0 or B >= 5",
    "A % 2 == 0 implies B < 0",
    "A > 3 iff B % 2 == 1",
    "any(A % i == 1 for i in 2..4)",
    "all((A + i) % 5 != 0 for i < B % 3)",
];

const EDGES: &[&str] = &["2^31", "2^32", "3037000500", "2^53", "2^62", "2^63 - 1", "-2^31", "-2^62", "-2^63"];

fn operand(rng: &mut Rng, names: &[&str]) -> String {
    format!("({} * {} - {} + {})", pick(rng, &[-3, -1, 2, 5]), pick(rng, names), pick(rng, names), rng.u8(..30))
}

fn fill(form: &str, a: &str, b: &str) -> String {
    format!("({})", form.replace('A', a).replace('B', b))
}

fn one_of(rng: &mut Rng, forms: &[&str], names: &[&str]) -> String {
    fill(pick(rng, forms), &operand(rng, names), &operand(rng, names))
}

fn term(rng: &mut Rng, names: &[&str]) -> String {
    one_of(rng, TERMS, names)
}

fn condition(rng: &mut Rng, names: &[&str]) -> String {
    one_of(rng, CONDITIONS, names)
}

/// Runs the program both ways, which must end alike, in an error too. Gives the first run, with its stats.
#[track_caller]
fn alike(program: &str, tested: &[&str], reference: &[&str]) -> Run {
    let program = format!("{DEFINITIONS}{program}");
    let fast = run(&[tested, &["--stats", "-e", &program]].concat());
    let slow = run(&[reference, &["-e", &program]].concat());
    let messages: Vec<&str> = fast.stderr.lines().filter(|line| !line.starts_with("stats: ")).collect();
    assert_eq!(
        (fast.status, messages, &fast.stdout),
        (slow.status, slow.stderr.lines().collect(), &slow.stdout),
        "{tested:?} (left) differs from {reference:?} on\n{program}"
    );
    fast
}

/// The program ends with this status, just as under the plain engine, and its stats mention `path`.
#[track_caller]
fn agrees(program: &str, status: i32, path: &str) {
    let run = alike(program, &[], &["--engine", "plain"]);
    assert!(
        run.status == Some(status) && run.stderr.contains(path),
        "expected status {status} and {path:?} from\n{program}\n{}",
        run.stderr
    );
}

#[test]
fn every_operation_in_a_loop() {
    let (mut rng, names) = (Rng::with_seed(1), ["x", "y"]);
    let conditions = CONDITIONS.iter().map(|form| format!("int({form})"));
    for form in TERMS.iter().map(|form| form.to_string()).chain(conditions) {
        let item = one_of(&mut rng, &[&form], &names);
        agrees(&format!("print sum({item} * (x + 2 * y + 1) for x in -120..120 for y in -120..120)"), 0, NATIVE_LOOP);
    }
}

/// The code leaves these to the interpreter.
#[test]
fn negative_divisors() {
    for item in ["x // -5", "x % -3", "x // (-1 - abs(y))", "x % (2 * y + 1)"] {
        agrees(&format!("print sum({item} * (x + y) for x in -120..120 for y in -120..120)"), 0, "loop at");
    }
}

#[test]
fn every_kind_of_loop() {
    let (mut rng, names) = (Rng::with_seed(2), ["x", "y"]);
    let loops = [
        "print count(TEST CASES)",
        "print any(x == 240 and TEST CASES)",
        "print all(x < 240 or TEST CASES)",
        "print first((x, y) CASES if x > 240 if y == 200 or TEST)",
        "print max(ITEM CASES if TEST)",
        "print min(ITEM CASES if TEST)",
        "print [(x, v) CASES with v = ITEM if (x + y) % 97 == 0 if TEST]",
        "print x, y, ITEM CASES if x * y % 1009 == 1",
        "assert ITEM + x - y != ITEM + x - y + 1 CASES",
    ];
    for form in loops {
        let program = form.replace("ITEM", &term(&mut rng, &names)).replace("TEST", &condition(&mut rng, &names));
        agrees(&program.replace("CASES", "for x < 250 for y < 250"), 0, NATIVE_LOOP);
    }
}

#[test]
fn loops_that_fail_in_the_middle() {
    for (program, status) in [
        ("assert x * y != 239 * 241 CASES", 1),
        ("assert grundy(Wythoff(x % 9, y % 9)) < 99 and x < 240 CASES", 1),
        ("assert y // (x - 240) < 999 CASES", 2),
        ("print sum(y % (x - 240) CASES)", 2),
        ("print sum(weights[x // 35] + y CASES)", 2),
        ("print sum(isqrt(240 - x) + y CASES)", 2),
        ("print sum(y << (240 - x) // 99 CASES)", 2),
        ("print x, y CASES if 1000 // (240 - x) == y + 1", 2),
        ("print x, 1 // (240 - x) CASES if x == y", 2),
    ] {
        agrees(&program.replace("CASES", "for x < 250 for y < 250"), status, "");
    }
}

#[test]
fn loops_near_overflow() {
    let mut rng = Rng::with_seed(3);
    let forms = [
        "A + B",
        "A - B",
        "A * B",
        "-A",
        "abs(A)",
        "A // -1",
        "A % -1",
        "A << (B % 3)",
        "A^2",
        "isqrt(abs(A))",
        "gcd(A, B)",
    ];
    for form in forms {
        // The operands are small until the loop has been compiled, and then step over the edge.
        let statements = some(&mut rng, 3..=3, |rng| {
            let edge = pick(rng, EDGES);
            let [a, b] = ["x % 3", "x % 2"].map(|step| format!("(if x < 54990 then x else {edge} - {step})"));
            format!("print sum({} % 1000003 for x < 55000)", fill(form, &a, &b))
        });
        agrees(&statements.join("\n"), 0, "loop at");
    }
    agrees("print sum((2^31 - x) * (2^32 - x) % 1009 for x in 1..60000)", 0, NATIVE_LOOP);
    agrees("print sum(2^47 + x for x < 65000)", 0, NATIVE_LOOP);
    agrees("print sum(2^47 + x for x < 66000), sum(-2^47 - x for x < 66000)", 0, "loop at");
    agrees("print [x for x < 70000 if x * 2^47 % 1009 == 1]", 0, "loop at");
}

/// Two moves that are no rays, and lower `x` or `y`.
fn moves(rng: &mut Rng) -> String {
    let names = ["x", "y", "t"];
    let (step, test) = (term(rng, &names), condition(rng, &names));
    format!("move (x - t, y - min(y, {step} % 3)) for t in 1..x; move y -= t for t in 1..y if {test}")
}

const GRUNDY_VALUES: &str = "print [[grundy(G(x, y)) for y <= 32] for x <= 32]";

#[test]
fn tables() {
    let mut rng = Rng::with_seed(4);
    for extra in [
        "",
        "reduce y",
        "move (x - 1, y + 2) if y < 40",
        "move self(a, y) + self(x - 1 - a, y // 2) for a < x",
        "move x -= 1 + x * 2^58 % 3",
        "move y -= 1 + (x + 2^31) * (y + 2^32 - 40) % 5",
        "move x -= 1 + (2^63 - 20 + y) % 3",
        "move x -= 2^62 + y",
        "subtract p from y for p in 2..y if is_prime(p)",
        "move y -= t for t in 1..y if gcd(t, x - 9) == 1",
        // These arguments share their low bits.
        "move y -= t for t in 1..y if ones(t % 3 + x % 8 * 2^20) % 2 == 0",
    ] {
        for _ in 0..2 {
            agrees(&format!("game G(x, y) {{ {}; {extra} }}\n{GRUNDY_VALUES}", moves(&mut rng)), 0, NATIVE_TABLE);
        }
    }
}

#[test]
fn tables_with_constraints() {
    let mut rng = Rng::with_seed(5);
    for constraint in [
        "clamp y <= x // 2 + 9",
        "clamp y <= (x + 40) / 3; clamp x <= 2 * y + 20",
        "require (x + y) % 5 != 1",
        "require x * y * 2^55 % 7 != 3; clamp y <= x + 5",
    ] {
        let question = "print [grundy(G(x, y)) for (x, y) in positions(G, 40)]";
        agrees(&format!("game G(x, y) {{ {}; {constraint} }}\n{question}", moves(&mut rng)), 0, NATIVE_TABLE);
    }
}

#[test]
fn declared_endings() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..4 {
        let rules = format!("{}; lose if (x * y) % 13 == 5 and {}", moves(&mut rng), condition(&mut rng, &["x", "y"]));
        let question = "print [outcome(G(x, y)) for x <= 32 for y <= 32]";
        agrees(&format!("game G(x, y) {{ {rules} }}\n{question}"), 0, "native moves");
    }
}

#[test]
fn rules_that_fail_in_compiled_code() {
    let mut rng = Rng::with_seed(7);
    for (kind, path) in [("", NATIVE_TABLE), (": int", NATIVE_SEARCH)] {
        let rules = format!("{}; move x -= 1 if x > 0 and 7 // (x * y - 31 * 29) > 0", moves(&mut rng));
        agrees(&format!("game G(x{kind}, y) {{ {rules} }}\nprint grundy(G(x, y)) for x <= 32 for y <= 32"), 2, path);
    }
}

#[test]
fn tables_of_outcomes() {
    let mut rng = Rng::with_seed(8);
    for case in 0..24 {
        let mut rules = some(&mut rng, 1..=3, |rng| {
            let (i, j) = pick(rng, &[(1, 0), (0, 1), (1, 1), (1, 2), (3, 1), (2, 0), (0, 2)]);
            format!("move (x - {i} * t, y - {j} * t) for t in 1..x + y")
        });
        let others = ["", "subtract {1, 4} from x", "move y -= t * t for t in 1..isqrt(y) if (x + t) % 3 != 0"];
        let constraints = ["", "clamp y <= x // 2 + 3", "require (x + 2 * y) % 7 != 3"];
        rules.extend([others[case % 3], constraints[case / 3 % 3]].map(str::to_owned));
        // Rows end on both sides of a machine word.
        let bound = rng.u8(61..68);
        let questions = format!(
            "print p_positions(G, {bound})\nprint count(outcome(G(x, y)) == P for (x, y) in positions(G, {bound} + 3))"
        );
        agrees(&format!("game G(x, y) {{ {} }}\n{questions}", rules.join("\n")), 0, "table of outcomes");
    }
}

#[test]
fn misere_games_get_tables() {
    let game = format!("game Normal(x, y) {{ {}; reduce x }}\nlet G = misere(Normal)", moves(&mut Rng::with_seed(12)));
    agrees(&format!("{game}\n{GRUNDY_VALUES}"), 0, NATIVE_TABLE);
    agrees("print p_positions(misere(Wythoff), 60), misere(Wythoff(50, 61))", 0, "table of outcomes");
}

#[test]
fn a_loop_does_not_list_the_p_positions() {
    let program = "game G(x, y) { subtract 1 from x }; print count(x % 2 == 0 for (x, y) in p_positions(G, 1999))";
    assert_eq!(run(&["--max-memory", "100M", "-e", program]).output(), "2000000\n");
}

#[test]
fn rays_that_raise_a_coordinate() {
    for (i, j) in [(1, 1), (2, 1), (1, 2)] {
        let rules = format!("reduce y; move (x - {i} * t, y + {j} * t) for t in 1..x");
        agrees(&format!("game G(x, y) {{ {rules} }}\nprint p_positions(G, 24)"), 0, "table of");
    }
}

#[test]
fn searches_on_integers() {
    let mut rng = Rng::with_seed(9);
    for low in ["-20", "0", "2^31 - 20", "2^62 - 20", "2^63 - 30", "-2^63 - 5"] {
        let names = ["(x - low)", "y", "t"];
        let (step, test) = (term(&mut rng, &names), condition(&mut rng, &names));
        let rules =
            format!("move x -= t, y -= {step} % 3 for t in 1..3; move y -= t for t in 1..3 if t == 1 or {test}");
        let question = "print [grundy(G(low + x, y)) for x <= 40 for y <= 40]";
        let program = format!("let low = {low}\ngame G(x: int, y) {{ require x >= low; {rules} }}\n{question}");
        agrees(&program, 0, if low.starts_with("-2^63") { "search" } else { NATIVE_SEARCH });
    }
}

#[test]
fn searches_on_lists() {
    let mut rng = Rng::with_seed(10);
    for extra in [
        "",
        "move b[i] -= 1, b[i - 1] += 1 for i in 1..<len(b)",
        "move [min(v, t) for v in b] for t < max(b)",
        "require sum(b) != 7",
        "lose if b[0] == b[3] + 4",
    ] {
        let test = condition(&mut rng, &["b[i]", "b[0]", "t"]);
        let rules = format!("move b[i] -= t for i < len(b) for t in 1..b[i] if t == 1 or {test}\n{extra}");
        let question = "print outcome(G([a, 5, 4, c])), remoteness(G([a, 5, 4, c])) for a in 2..6 for c in 3..5";
        agrees(&format!("game G(b: list) {{ {rules} }}\n{question}"), 0, NATIVE_SEARCH);
    }
}

#[test]
fn searches_with_cycles() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..4 {
        let names = ["x", "y"];
        let (step, test) = (term(&mut rng, &names), condition(&mut rng, &names));
        let rules = format!("move x = {step} % 40; move y = (y + 1) % 40; lose if (x + y) % 9 == 0 and {test}");
        let question = "print [(outcome(G(x, y)), remoteness(G(x, y))) for x < 40 for y < 40]";
        agrees(&format!("game G(x, y) {{ {rules} }}\n{question}"), 0, "native moves");
    }
}

#[test]
fn sweeps_print_the_same_on_two_threads() {
    let family = "game G[k](x, y) { move x -= t for t in 1..x if (t + y) % k != 0; reduce y }
                  def total(k) = sum(grundy(G[k](x, y)) for x <= 100 for y <= 100)";
    for (sweep, status) in [
        ("print k, total(k) for k in 2..12", 0),
        ("print [grundy(G[k](x, 90)) for k in 2..12 for x in 88..90]", 0),
        ("print sum(total(k) for k in 2..12), max(total(k) for k in 2..12)", 0),
        ("print first(k for k in naturals if k > 1 if total(k) > 0 and k == 9)", 0),
        ("print any(total(k) // (10 - k) > 0 and k == 9 for k in 2..12)", 0),
        ("assert grundy(G[k](x, 90)) < 999 and k < 9 for k in 2..12 for x <= 90", 1),
        ("print k, total(k) // (k - 9) // (k - 11) for k in 2..12", 2),
        ("print k, total(k) for j in 2..12 with k = j + 0 // (9 - j)", 2),
    ] {
        alike(&format!("{family}\n{sweep}"), &["--threads", "2"], &["--threads", "1"]).ends_with(status);
    }
}

/// Each would run for hours: a board, a loop, a table, a search, and sweeps of small and large jobs.
const ENDLESS: [&str; 6] = [
    "assert grundy(Subtraction[{k}](3)) < 2 for k in 1..10^15",
    "print grundy(Cram(grid(7, 9)))",
    "print count(x * y % 7 == 3 for x < 10^8 for y < 10^8)",
    "game G(n) { move n - t for t in 1..n if (t xor n) % 3 == 0 }; print sum(grundy(G(n)) for n < 10^7)",
    "game G(n: int) { move n - 1 for t < n if (t xor n) % n == 1 or t == 0 }; print sum(grundy(G(n)) for n < 10^7)",
    "game G[k](n) { move n - t for t in 1..n if (t xor n) % k == 0 }
     print sum(grundy(G[k](n)) for k in 3..9 for n < 10^7)",
];

#[test]
fn a_timeout_ends_compiled_code() {
    for program in ENDLESS {
        run(&["--timeout", "400ms", "--threads", "2", "-e", program]).fails(3, "time");
    }
}

#[test]
fn a_memory_bound_ends_compiled_code() {
    for program in [
        "print len([x for x < 10^12 if x % 3 == 0])",
        "game G(x: int, y) { move x -= 1 if x > 0; move y -= 1 }; print grundy(G(10^5, 400))",
    ] {
        run(&["--max-memory", "64M", "-e", program]).fails(3, "memory");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_compiled_code() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for program in ENDLESS {
        // The timeout only turns a missed interrupt into a wrong status.
        let mut child = Command::new(env!("CARGO_BIN_EXE_sprague"))
            .args(["--timeout", "60s", "--threads", "2", "-e", "print 0", "-e", program])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The first line shows that the handler is in place, and the pause lets the compiler finish.
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        // SAFETY: this passes no memory, and the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id().try_into().unwrap(), libc::SIGINT) }, 0);
        // A shell stops its loop only if the process dies by the signal.
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT), "{program}");
    }
}

#[test]
fn a_timeout_that_falls_in_a_sweeps_first_jobs_ends_it() {
    let program =
        "assert StepChocolate[k](x, y, z) != 1 for k in 1..10^15 for (x, y, z) in positions(StepChocolate[k], 3)";
    for timeout in ["5ms", "20ms", "50ms"] {
        run(&["--timeout", timeout, "--threads", "2", "-e", program]).fails(3, "time");
    }
}

#[test]
fn a_compiled_loop_refuses_the_misere_grundy_value_of_a_partizan_game() {
    let code = "game G(x, y) { left move (x - 2, y + 1); right move (x - 1, x % 9); move (x - 2, y + 1) }
        print sum(grundy(misere(G(x, y))) for (x, y) in positions(G, 8))";
    run(&["--engine", "eager", "-e", code]).fails(2, "is partizan, so it has no misère Grundy value");
}
