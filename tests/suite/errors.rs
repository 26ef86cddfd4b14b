//! Wrong programs: the status of each, and a snapshot of its message.

use crate::runner::run;

fn messages(status: i32, programs: &[&str]) -> String {
    let message = |program: &&str| {
        let run = run(&["-e", program]);
        assert_eq!(run.status, Some(status), "{program}\n{}", run.stderr);
        format!(">>> {program}\nstatus {status}\n{}\n\n", run.stderr.trim_end())
    };
    programs.iter().map(message).collect()
}

#[test]
fn syntax() {
    let programs = [
        "print (1 + 2",
        "print [1, 2)",
        "print 1 +",
        "print \"open",
        "let = 3",
        "let for = 3",
        "game G(n) { move n - 1",
        "game G(n) { subtrct 1 }",
        "assert grundy(Nim(3)) = 3",
        "let x = 5; let y = 3; print x ^ y",
        "print 1 ^ 2 ^ 3",
        "print 4 + 5 mod 3",
        "print 1 < 2 > 0",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn expressions() {
    let programs = [
        "grundey(Nim(3))",
        "print period(Kayles).perod",
        "print digits(5, bass: 2)",
        "def f(a) = a; f(1, 2)",
        "print 1 // 0",
        "print [1, 2, 3][-1]",
        "print 1 and true",
        "print max([])",
        "let (a, b) = (1, 2, 3)",
        "print count(n for n in 1..9 if n > 4)",
        "assert Nim(1) == N",
        "let N = 10; assert outcome(Nim(1)) == N",
        "print Nim(2, 2) in winning_moves(Nim(3, 4, 5))",
        "assert false for n in 5..1",
        "import \"nowhere.game\"",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn games() {
    let programs = [
        "Nim(-1)",
        "Wythoff(1, 2, 3)",
        "Subtraction(10)",
        "Octal[\"0.7x\"](3)",
        "period(Wythoff)",
        "game G(y, z) { clamp y <= z // 2; reduce y, z }; G(5, 3)",
        "game G(x, y) { subtract 1 }; G(1, 1)",
        "game G(x, y) { reduce z }; G(1, 1)",
        "game G(x, y) { move x = 0, x -= 1 }; G(1, 1)",
        "game G(n) { subtract {0, 1} }; grundy(G(3))",
        "game G(n) { move n / 2 if n > 0 }; grundy(G(3))",
        "game G(n) {\n  move n - 1\n  move 6 // (3 - n) if n > 2\n}\ngrundy(G(3))",
        "game G(n) { move n - 1 if grundy(G(n)) == 0 }; grundy(G(2))",
        "game G(n) { move (n + 1) % 3 }; grundy(G(0))",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn failed_claims() {
    let programs = ["assert 1 + 1 == 3", "assert outcome(Wythoff(x, y)) == P iff x == y for x <= 5 for y <= 5"];
    insta::assert_snapshot!(messages(1, &programs));
}

#[test]
fn limits() {
    insta::assert_snapshot!(messages(3, &["print 10^(10^12)", "def f(n) = f(n + 1); f(0)"]));
}

#[test]
fn partizan_games() {
    let programs = [
        "{3 | 2 | 1}",
        "1/3 + *",
        "{1/3 | 1}",
        "2*-1",
        "up * 3",
        "grundy(Hackenbush(\"B\"))",
        "winning_moves(Hackenbush(\"BR\"))",
        "atomic_weight({1 | -1})",
        "from_cgsuite(\"{1|\")",
        "Hackenbush(\"BQ\")",
        "Hackenbush([(1, 2, \"B\")])",
        "TopplingDominoes(\"LXR\")",
        "Col([(1, 2, 3)])",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn boards() {
    let programs = [
        "Domineering(\"...|..\")",
        "ToadsAndFrogs(\"tt.ff\")",
        "game G(b: grid) { rewrite \"..\" -> \"#\" }; G(\"...\")",
        "game G(n) { rewrite \"..\" -> \"##\" }; G(3)",
        "print grid(2, 2)[2, 0]",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn endings() {
    let programs = [
        "misere(Nim(1)) + Nim(1)",
        "misere(Nim(2)) == Nim(2)",
        "-misere(Nim(2))",
        "mean(misere(Nim(2)))",
        "grundy(misere(Hackenbush(\"B\")))",
        "misere(\"Nim\")",
        "game G(n) { win if n; subtract 1 }; outcome(G(2))",
        "game G(n) { win if n == 0; subtract 1 }; grundy(G(2))",
        "game G(n) { draw if n == 0; subtract 1 }; value(G(2))",
        "game G(n) { win if n == 0; subtract 1 }; outcome(G(2) + Nim(2))",
        "game G(n) { lose if n == 0; subtract 1 }; outcome(misere(G(2) + Nim(2)))",
        "game G(n) { left move 1 - n; right move 1 - n }; birthday(G(0))",
        "game G(n) { draw if n == 0; left subtract 1 }; outcome(G(1))",
        "outcome(Nim(1), limit: -1)",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn endless_graphs() {
    let programs = [
        "game Up(n) { move n + 1 }; outcome(Up(0), limit: 1000)",
        "game Up(n) { move n + 1 }; remoteness(Up(0), limit: 1000)",
    ];
    insta::assert_snapshot!(messages(3, &programs));
}

#[test]
fn puzzles() {
    let programs = [
        "puzzle Q(n) { move n + 1 }; solve(Q(0))",
        "game G(n) { subtract 1; goal n == 0 }; G(1)",
        "puzzle Q(n) { subtract 1; win if n == 1; goal n == 0 }; solve(Q(2))",
        "puzzle Q(n) { left subtract 1; goal n == 0 }; solve(Q(2))",
        "puzzle Q(n) { move Down: n -= 1; goal n == 0 }; replay(Q(1), [\"Down\", \"Down\"])",
        "puzzle Q(n) { move Down: n -= 1; goal n == 0 }; replay(Q(1), [\"Up\"])",
        "puzzle Q(n) { subtract 1; goal n == 0 }; outcome(Q(1))",
        "puzzle Q(n) { subtract 1; goal n == 0 }; Q(1) + Nim(1)",
        "puzzle Q(n) { subtract 1; goal n }; solve(Q(1))",
        "solve(Nim(3))",
    ];
    insta::assert_snapshot!(messages(2, &programs));
}

#[test]
fn one_run_reports_the_syntax_errors_of_several_statements_and_runs_none() {
    let text =
        "print 1\nlet a = 1 1\nprint (2\nlet ok = 1 +\n  2\ngame G(n) {\n  move n -\n}\nprint 3 && 4; 5 6\nprint ok]\n";
    let run = crate::runner::run(&["--json", "-e", text]).ends_with(2);
    let errors: Vec<serde_json::Value> = run.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        errors.iter().map(|error| error["line"].as_u64().unwrap()).collect::<Vec<_>>(),
        [2, 3, 8, 9, 9, 10],
        "{}",
        run.stderr
    );
    assert_eq!((run.stdout.as_str(), errors[3]["hint"].as_str()), ("", Some("write `and`")));
}
