//! The one registry of built-in names. It feeds calls, `:help`, completion and the reference page.

use std::ops::RangeInclusive;

pub struct Entry {
    pub topic: Topic,
    /// A constant has no brackets. Arguments with a colon are optional and given by name.
    pub signature: &'static str,
    /// How many unnamed arguments it takes.
    pub arity: RangeInclusive<usize>,
    pub help: &'static str,
    /// A claim that holds or, in the topic `Showing`, a statement. The tests run each one.
    pub example: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Numbers,
    /// Take a collection or a bare comprehension, which they read as it is produced.
    Folds,
    Collections,
    Strings,
    /// Answered by the solver.
    Games,
    /// Answered from a canonical form.
    Values,
    Loopy,
    Misere,
    Boards,
    Puzzles,
    Showing,
    Constants,
}

const MANY: usize = usize::MAX;

macro_rules! define {
    ($($topic:ident { $($variant:ident $signature:literal $arity:expr $(=> $function:expr)?, $help:literal $example:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Builtin { $($($variant,)*)* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$($(Builtin::$variant,)*)*];
        }

        static ENTRIES: &[Entry] = &[$($(
            Entry { topic: Topic::$topic, signature: $signature, arity: $arity, help: $help, example: $example },
        )*)*];
    };
}

/// Gives every entry to another macro. After `=>` stands its function, in `interp` or `solver/questions`, with a
/// further argument if it takes one. A fold has none, as `interp/fold.rs` takes its items one by one.
macro_rules! registry { ($reader:ident) => { $reader! {
    Numbers {
        Abs "abs(x)" 1..=1 => numbers::abs, "The size of a number, without its sign." "abs(-3) == 3";
        Floor "floor(x)" 1..=1 => numbers::floor, "The greatest integer not above x; also written ⌊x⌋." "floor(7/2) == 3";
        Ceil "ceil(x)" 1..=1 => numbers::ceil, "The least integer not below x; also written ⌈x⌉." "ceil(7/2) == 4";
        Isqrt "isqrt(n)" 1..=1 => numbers::isqrt, "The square root, rounded down." "isqrt(24) == 4";
        Sqrt "sqrt(q)" 1..=1 => numbers::sqrt, "The exact square root of a rational number; also written √q." "sqrt(8) == 2 * √2";
        Ilog "ilog(n, base: 2)" 1..=1 => numbers::ilog, "The logarithm, rounded down." "ilog(1000, base: 10) == 3";
        Valuation "valuation(n, p)" 2..=2 => numbers::valuation, "How many times p divides n." "valuation(48, 2) == 4";
        BitOr "bit_or(a, b)" 2..=2 => numbers::bit_or, "The number with the binary ones of either." "bit_or(12, 10) == 14";
        Fibonacci "fibonacci(n)" 1..=1 => numbers::fibonacci, "The nth of 0, 1, 1, 2, 3, 5, …, counted from 0." "fibonacci(10) == 55";
        Zeckendorf "zeckendorf(n)" 1..=1 => numbers::zeckendorf, "The Fibonacci numbers, no two consecutive, that add up to n; largest first." "zeckendorf(100) == [89, 8, 3]";
        IsPrime "is_prime(n)" 1..=1 => numbers::is_prime, "Whether n is prime: exact below 2^64, by the Baillie-PSW test above." "is_prime(97)";
        IsSquare "is_square(n)" 1..=1 => numbers::is_square, "Whether n is the square of an integer." "is_square(49)";
        Divisors "divisors(n)" 1..=1 => numbers::divisors, "The positive divisors, ascending." "divisors(12) == [1, 2, 3, 4, 6, 12]";
        Binomial "binomial(n, k)" 2..=2 => numbers::binomial, "The number of ways to choose k of n things." "binomial(5, 2) == 10";
        Digits "digits(n, base: 10)" 1..=1 => numbers::digits, "The digits, highest first." "digits(6, base: 2) == [1, 1, 0]";
        Popcount "popcount(n)" 1..=1 => numbers::popcount, "The number of ones in binary." "popcount(7) == 3";
        Int "int(x)" 1..=1 => numbers::int, "The integer that a string spells; 1 or 0 for a boolean." r#"int("42") == 42"#;
    }
    Folds {
        Min "min(xs, default: d, key: f)" 1..=MANY, "The least item, or the least of several arguments. With a key, the first x whose f(x) is least." "min(3, 1, 2) == 1";
        Max "max(xs, default: d, key: f)" 1..=MANY, "The greatest item, or the greatest of several arguments. With a key, the first x whose f(x) is greatest." "max([], default: 0) == 0";
        Gcd "gcd(xs)" 1..=MANY, "The greatest common divisor of the items or arguments." "gcd(12, 18) == 6";
        Lcm "lcm(xs)" 1..=MANY, "The least common multiple of the items or arguments." "lcm(1..6) == 60";
        Sum "sum(xs)" 1..=1, "The sum of numbers or games; 0 if there are none." "sum(k^2 for k in 1..3) == 14";
        Product "product(xs)" 1..=1, "The product; 1 if there are no items." "product(1..5) == 120";
        Count "count(booleans)" 1..=1, "How many are true." "count(is_prime(n) for n < 10) == 4";
        Any "any(booleans)" 1..=1, "Whether one is true. It stops at the first." "any(n > 2 for n in 1..3)";
        All "all(booleans)" 1..=1, "Whether each is true. It stops at the first that is not." "all(n > 0 for n in 1..3)";
        First "first(xs)" 1..=1, "The first item, or none." "first(n for n in naturals if n^2 > 50) == 8";
        Last "last(xs)" 1..=1, "The last item, or none." "last([4, 5]) == 5";
        Mex "mex(xs)" 1..=1, "The least natural number that is not among the items." "mex([0, 1, 3]) == 2";
        NimSum "nim_sum(xs)" 1..=MANY, "The xor of the items or arguments." "nim_sum([3, 4, 5]) == 2";
        NimProduct "nim_product(a, b)" 1..=MANY, "The product in Conway's field of nimbers." "nim_product(2, 2) == 3";
        Sorted "sorted(xs, key: f)" 1..=1, "The items as an ascending list. With a key, f(x) ascends, and ties keep their order." "sorted([2, 3, 1]) == [1, 2, 3]";
        Reversed "reversed(xs)" 1..=1, "The items as a list, last first; a string gives a string." "reversed(1..3) == [3, 2, 1]";
        Tally "tally(xs)" 1..=1, "Sorted (item, count) pairs." "tally([2, 1, 2]) == [(1, 1), (2, 2)]";
        List "list(xs)" 1..=1, "The items as a list." "list({2, 1}) == [1, 2]";
        Set "set(xs)" 1..=1, "The items as a set." "set([2, 1, 2]) == {1, 2}";
    }
    Collections {
        Len "len(xs)" 1..=1 => collections::len, "The number of items or letters." "len(1..10) == 10";
        Dict "dict(pairs)" 1..=1 => collections::dict(false), "Values by key, for `d[key]` and `key in d`. It iterates as pairs, by ascending key. A repeated or missing key is an error." r#"dict([(2, "b"), (1, "a")])[1] == "a""#;
        Group "group(pairs)" 1..=1 => collections::dict(true), "A dict of each key's values, in their order. A missing key has []." "group([(0, 1), (1, 2), (0, 2)])[0] == [1, 2]";
        Subsets "subsets(xs, k)" 2..=2 => collections::choices(false), "Every choice of k items, each a list in the order of xs." "subsets(1..3, 2) == [[1, 2], [1, 3], [2, 3]]";
        Tuples "tuples(xs, k)" 2..=2 => collections::choices(true), "Every list of k items, with repetition." "tuples(0..1, 2) == [[0, 0], [0, 1], [1, 0], [1, 1]]";
        Partitions "partitions(n)" 1..=1 => collections::partitions, "Every descending list of positive integers that sums to n." "partitions(3) == [[3], [2, 1], [1, 1, 1]]";
        Components "components(edges, vertices)" 1..=2 => graphs::components, "The connected parts of a graph, each a list of edges, in order of first appearance. With a set of vertices: the parts of the graph on just those, each a set, by their least vertices." "components([(0, 1), (1, 2), (2, 3)], {0, 2, 3}) == [{0}, {2, 3}]";
        FromGraph6 "from_graph6(text)" 1..=1 => graphs::from_graph6, "The edges of a graph in nauty's format, ascending. A lone vertex v is the edge (v, v)." r#"from_graph6("B_") == [(0, 1), (2, 2)]"#;
        OctalDigits "octal_digits(code)" 1..=1 => collections::octal_digits, "The (amount, digit) pairs of a take-and-break code, without the zeros." r#"octal_digits("4.07") == [(0, 4), (2, 7)]"#;
    }
    Strings {
        Str "str(x)" 1..=1 => collections::str, "The text that print would write." r#"str([1, 2]) == "[1, 2]""#;
        Lines "lines(s)" 1..=1 => strings::lines, "The lines, without their ends." r#"lines("a\nb\n") == ["a", "b"]"#;
        Split "split(s, by)" 1..=2 => strings::split, "The words between blanks, or else the pieces between the occurrences of `by`." r#"split("a,,b", ",") == ["a", "", "b"]"#;
        Join "join(xs, by)" 2..=2 => strings::join, "The items as print would write them, with `by` between each two." r#"join([1, "a"], "-") == "1-a""#;
        Ord "ord(letter)" 1..=1 => strings::ord, "The letter's number in Unicode." r#"ord("A") == 65"#;
        Chr "chr(n)" 1..=1 => strings::chr, "The letter with that number." r#"chr(97) == "a""#;
    }
    Games {
        Outcome "outcome(g, first: player, limit: positions)" 1..=1 => games::who_wins, "Who wins: P (the second player), N (the first), L (Left), R (Right), or D (nobody). With `first: L` or `first: R`, the winner when that player starts: L, R or D." "outcome(Nim(1, 2, 3)) == P";
        Grundy "grundy(g)" 1..=1 => games::grundy_value, "The Grundy value: the size of the Nim heap that g equals." "grundy(Kayles(11)) == 6";
        Score "score(g, first: player)" 1..=1 => games::score, "The starter's points less the other's in a scoring game, under best play. With `first: L` or `first: R`, Left's points less Right's when that player starts." "game Keep(n) { subtract t scoring t for t in {5, 7} }; score(Keep(17)) == 3";
        Options "options(g)" 1..=1 => games::options_of(None), "The games one move away from an impartial game, in rule order, each once." "len(options(Nim(3))) == 3";
        WinningMoves "winning_moves(g, first: player)" 1..=1 => games::winning_moves_of(None), "The options that win. A partizan game needs `first:`." "[coords(p) for p in winning_moves(Wythoff(2, 3))] == [(2, 1), (1, 2)]";
        LeftOptions "left_options(g)" 1..=1 => games::options_of(Some(Left)), "The games that Left can move to." "left_options({0, 1 | 2}) == [0, 1]";
        RightOptions "right_options(g)" 1..=1 => games::options_of(Some(Right)), "The games that Right can move to." "right_options({0, 1 | 2}) == [2]";
        LeftWinningMoves "left_winning_moves(g)" 1..=1 => games::winning_moves_of(Some(Left)), "Left's options that win." "left_winning_moves({-1, 1 | 2}) == [1]";
        RightWinningMoves "right_winning_moves(g)" 1..=1 => games::winning_moves_of(Some(Right)), "Right's options that win." "right_winning_moves({1 | 2}) == []";
        BestMoves "best_moves(g, first: player)" 1..=1 => games::best_moves_of, "The options that win soonest, or else keep a draw, or else lose latest; in a scoring game, those that reach the best score." "[coords(p) for p in best_moves(Subtraction[{1, 2}](4))] == [3]";
        BestLine "best_line(g, first: player)" 1..=1 => games::best_line_of, "The games from g on, each by the first of the best moves, until play ends or comes round." "[coords(p) for p in best_line(Subtraction[{1, 2}](4))] == [4, 3, 2, 0]";
        Misere "misere(g)" 1..=1 => games::misere, "The whole of a game or ruleset, played so that a player with no move wins." "outcome(misere(Nim(1, 1, 1))) == P";
        Explain "explain(g, h)" 1..=2 => explain::of, "The reasoning behind the value of one game, or the comparison of two." "len(str(explain(Nim(3, 4)))) > 0";
        Coords "coords(p)" 1..=1 => games::coords, "A position's coordinates: a tuple, or the only one." "coords(Wythoff(1, 2)) == (1, 2)";
        Parts "parts(g)" 1..=1 => games::parts, "The positions of a sum, as written." "[coords(p) for p in parts(Nim(3, 0))] == [3, 0]";
        Remoteness "remoteness(g, first: player, limit: positions)" 1..=1 => games::remoteness, "The number of moves when the winner hurries and the loser stalls; none for a draw. A partizan game needs `first:`." "remoteness(Nim(2, 2)) == 4";
        Positions "positions(G, n)" 1..=2 => games::positions, "The coordinates of every position, each in 0..n, in lexicographic order. A tuple n has a bound for each coordinate. It streams." "len(positions(Wythoff, 2)) == 9";
        PPositions "p_positions(G, n)" 2..=2 => games::p_positions, "The list of those that are P-positions." "p_positions(Wythoff, 2) == [(0, 0), (1, 2), (2, 1)]";
        Period "period(G, limit: n)" 1..=1 => periods::of, "The .period, .preperiod and .saltus of a heap game's values or of a list, and whether they are .proved; or none." "period(Kayles).period == 12";
        OutcomePeriod "outcome_period(G, limit: n)" 1..=1 => periods::of_outcomes, "The same for the outcomes of any heap game: partizan, misère, or with declared endings." "outcome_period(PartizanSubtraction[{2, 3}, {1, 6}]).period == 8";
        Automaton "automaton(G, limit: side)" 1..=1 => games::learned_automaton, "The automaton that accepts the P-positions of G, or where a function of naturals holds, with its .states, .numeration and .first_digit, and whether it is .proved; or none." "automaton(StepChocolate[2]).proved";
        Guess "guess(G, limit: largest)" 1..=1 => games::guessed_formula, "A short .formula for the P-positions, and whether it is .proved; or none. G may also be a list, or a function from naturals to booleans, integers or heap games." "guess(TriangleChocolate[3]).proved";
        GuessGrundy "guess_grundy(G, limit: largest)" 1..=1 => games::guessed_grundy_formula, "A short .formula for the Grundy values, and whether it is .proved; or none." "guess_grundy(StepChocolate[2]).proved";
        Graph "graph(g)" 1..=1 => views::graph, "The move graph below g, with its counts .nodes and .edges." "graph(Nim(3)).edges == 6";
        Table "table(G, a, b)" 2..=MANY => views::table, "Values or scores over one range or number for each coordinate, or the values of a function likewise; it reads as nested lists." "table(Wythoff, 0..1, 0..2) == [[0, 1, 2], [1, 2, 0]]";
        Confused "confused(g, h)" 2..=2 => games::confused, "Whether the first player wins g - h: neither g <= h nor g >= h." "confused(Nim(1), Nim(2))";
    }
    Values {
        Value "value(g)" 1..=1 => values::value, "The canonical form; of a loopy game, its sides in simplest form; of `misere(g)`, the misère canonical form." r#"value(Hackenbush("BRB")) == 3/4"#;
        Nimber "nimber(n)" 1..=1 => values::nimber, "The value of a Nim heap of size n." "nimber(3) == *3";
        Tiny "tiny(g)" 1..=1 => loopy::operate(Forms::tiny), "The game {0 || 0 | -g}." "tiny(0) == up";
        Miny "miny(g)" 1..=1 => loopy::operate(|forms, g, budget| forms.tiny(g, budget).and_then(|tiny| forms.negative_of(tiny, budget))), "The negative of tiny(g)." "miny(2) == {2 | 0 || 0}";
        IsNumber "is_number(g)" 1..=1 => values::is_number, "Whether g equals a number." "is_number({0 | 1})";
        LeftStop "left_stop(g)" 1..=1 => loopy::stop(Left), "The number reached with best play when Left starts. In a stopper it may be loopy." "left_stop({3 | 1}) == 3";
        RightStop "right_stop(g)" 1..=1 => loopy::stop(Right), "The number reached with best play when Right starts. In a stopper it may be loopy." "right_stop({3 | 1}) == 1";
        Mean "mean(g)" 1..=1 => values::measure(|forms, g, budget| forms.mean(g, budget)), "What one copy is worth in a large multiple." "mean({3 | 1}) == 2";
        Temperature "temperature(g)" 1..=1 => values::measure(|forms, g, budget| Ok(forms.thermograph(g, budget)?.temperature)), "The cooling at which g freezes; k/2^n in lowest terms has -1/2^n." "temperature({3 | 1}) == 1";
        Thermograph "thermograph(g)" 1..=1 => values::thermograph, "The .mean, the .temperature, and the corners (t, x) of the .left and .right walls." "last(thermograph({3 | 1}).left) == (1, 2)";
        Cool "cool(g, t)" 2..=2 => values::cool, "g with a tax of t on every move." "cool({4 | 0}, 1) == {3 | 1}";
        Heat "heat(g, t)" 2..=2 => values::heat, "g with a bonus of t for every move, down to the numbers." "heat(*, 1) == {1 | -1}";
        Birthday "birthday(g)" 1..=1 => values::birthday, "The height of the canonical form's tree." "birthday(3/4) == 3";
        AtomicWeight "atomic_weight(g)" 1..=1 => values::operate(Forms::atomic_weight), "How many ups g is worth beside a remote star." "atomic_weight(up + up + *) == 2";
        FromCgsuite "from_cgsuite(text)" 1..=1 => values::from_cgsuite, "The value that CGSuite prints as this text." r#"from_cgsuite("^^*") == up + up + *"#;
        OrdinalSum "ordinal_sum(g, h)" 2..=2 => operators::ordinal_sum, "g : h, in which a move in the base g also removes h. It goes by g as written." "ordinal_sum(1, -1) == 1/2";
        ConjunctiveSum "conjunctive_sum(g, h)" 2..=2 => operators::as_written(Literals::conjunctive_sum), "The sum in which each move is made in both parts, as written." "conjunctive_sum(2, 3) == 2";
        SelectiveSum "selective_sum(g, h)" 2..=2 => operators::as_written(Literals::selective_sum), "The sum in which a move is made in either part or in both, as written." "selective_sum(*, *) == *2";
        ConwayProduct "conway_product(g, h)" 2..=2 => operators::conway_product, "The product of surreal numbers, on games as written." "conway_product(*2, *2) == *3";
        NortonProduct "norton_product(g, u)" 2..=2 => operators::norton_product, "g copies of the positive unit u." "2 * norton_product(1/2, up) == up";
        Overheat "overheat(g, s, t)" 3..=3 => operators::overheat, "g overheated from s to t: an integer n becomes n copies of s, and any other move gains t." "overheat(*, 1, 2) == {2 | -2}";
        Incentives "incentives(g)" 1..=1 => operators::incentives(&[Left, Right]), "The set of the maximal gains of either player's moves." "incentives({4 | 1}) == {value({3 | 0})}";
        LeftIncentives "left_incentives(g)" 1..=1 => operators::incentives(&[Left]), "The same for Left's moves." "left_incentives(5) == {-1}";
        RightIncentives "right_incentives(g)" 1..=1 => operators::incentives(&[Right]), "The same for Right's moves." "right_incentives(1/2) == {-1/2}";
        Reduced "reduced(g)" 1..=1 => values::operate(Forms::reduced), "The reduced canonical form: the simplest game infinitely close to g." "reduced({2* | 1}) == {2 | 1}";
        UpPower "up_power(n)" 1..=1 => operators::up_power, "The nth power of up, of which no multiple reaches the one before." "up_power(2) == {0 | down + *}";
        Uptimal "uptimal(g)" 1..=1 => operators::uptimal, "g as a .number, a .star and the .ups, which are the coefficients of the powers of up; or none." "uptimal({up | *}).ups == [1, 1]";
    }
    Loopy {
        IsStopper "is_stopper(g)" 1..=1 => loopy::is_stopper, "Whether g equals a game in which no play alternates for ever." "is_stopper(over) and not is_stopper(dud)";
        Onside "onside(g)" 1..=1 => loopy::side(Left), "The stopper that g equals when Left wins endless play." "onside(dud) == on";
        Offside "offside(g)" 1..=1 => loopy::side(Right), "The stopper that g equals when Right wins endless play." "offside(over - over) == under";
        Sided "sided(s, t)" 2..=2 => loopy::sided, "The game with the onside s and the offside t, which are stoppers with s >= t." "sided(on, off) == dud";
        Degree "degree(g)" 1..=1 => loopy::degree, "How loopy a stopper is: the onside of g - g." "degree(3 + over) == over";
    }
    Misere {
        Impartial "impartial(xs)" 1..=1 => misere::impartial, "The game in which both players have these options, as written." "impartial([zero, Nim(1)]) == *2";
        Genus "genus(g)" 1..=1 => misere::genus, "The .normal Grundy value, the .misere values beside more and more heaps of 2, and whether g is .tame." "genus(Kayles(5)).misere == [1, 4, 6]";
        Quotient "quotient(G, limit: n)" 1..=1 => quotients::of, "The misère quotient of a heap game's heaps up to n, or of all: .order, .product, .p_portion, .phi, .period, .preperiod and whether it is .proved." "quotient(Nim, limit: 2).order == 6";
    }
    Boards {
        Grid "grid(rows, columns)" 2..=2 => boards::grid, "A board whose cells are all empty." r#"grid(2, 3) == "...|...""#;
        Rows "rows(b)" 1..=1 => boards::rows, "The number of rows." r#"rows("ab|cd|ef") == 3"#;
        Columns "columns(b)" 1..=1 => boards::columns, "The number of columns." r#"columns("ab|cd|ef") == 2"#;
        Cells "cells(b, symbol)" 2..=2 => boards::cells, "The (row, column) of each cell that holds the symbol." r#"cells("x.|.x", "x") == [(0, 0), (1, 1)]"#;
        HackenbushEdges "hackenbush_edges(picture)" 1..=1 => hackenbush::checked_edges, "A checked picture's edges, with the vertices numbered from the ground." r#"hackenbush_edges("LR") == [(0, 1, "B"), (1, 2, "R")]"#;
        HackenbushCuts "hackenbush_cuts(picture, mover)" 2..=2 => hackenbush::cuts, "The pictures that the mover's cuts leave." r#"hackenbush_cuts("BRB", L) == ["", "BR"]"#;
    }
    Puzzles {
        Solve "solve(p, limit: states)" 1..=1 => solving::solve, "The .status: solved, with a shortest list of .moves and its .length; impossible, with a .reason; or unknown." "puzzle Q(n) { move Up: n += 3; move Down: n -= 6; goal n == 1 }; solve(Q(4)).length == 2";
        Replay "replay(p, moves)" 2..=2 => solving::replay, "The position that the named moves reach." r#"puzzle Q(n) { move Add: n += k for k in 1..3 }; coords(replay(Q(0), ["Add(2)", "Add(3)"])) == 5"#;
        IsGoal "is_goal(p)" 1..=1 => solving::is_goal, "Whether a puzzle's position meets its goal." "puzzle Q(n) { move n - 2; goal n == 1 }; is_goal(Q(1))";
        Invariants "invariants(p)" 1..=1 => solving::invariants, "The weighted sums that every move keeps: records of .weights, .modulus (0 if exact) and .value." "puzzle Q(n) { move n + 6; move n - 9 }; invariants(Q(4))[0].modulus == 3";
    }
    Showing {
        Plot "plot(x, title: text, label: text, axes: names, line: true, view: direction)" 1..=1 => showing::plot, "A picture of a sequence, of points in two or three dimensions, of a table, of a position or of a thermograph. A sum of plots shows all in one picture, with their labels." "plot(p_positions(Wythoff, 20))";
        Read "read(path)" 1..=1 => reading::text, r#"The text of a file beside the program, or of standard input for "-"."# r#"lines(read("-"))"#;
        ReadNumbers "read_numbers(path)" 1..=1 => reading::numbers, "Its rows of exact numbers, without blank rows, comments, title and header." r#"read_numbers("-")"#;
        ReadRows "read_rows(path)" 1..=1 => reading::cells, "Its rows of numbers and strings, without blank rows." r#"read_rows("-")"#;
        Save "save(path, x, columns: names)" 2..=2 => showing::save, "As a statement or an item of print: writes a file, whose extension picks the format." r#"save("wythoff.csv", table(Wythoff, 0..9, 0..9))"#;
        Play "play(g)" 1..=1 => showing::play, "As a statement: plays the game against perfect replies." "play(Nim(3, 4, 5))";
    }
    Constants {
        Up "up" 0..=0, "The game {0 | *}, also written ↑." "up == {0 | *}";
        Down "down" 0..=0, "The game {* | 0}, also written ↓." "down == -up";
        P "P" 0..=0, "The outcome in which the previous player wins." "outcome(Nim(0)) == P";
        N "N" 0..=0, "The outcome in which the next player wins." "outcome(Nim(1)) == N";
        L "L" 0..=0, "The outcome in which Left wins; also Left as the mover." "L != R";
        R "R" 0..=0, "The outcome in which Right wins; also Right as the mover." "R != P";
        D "D" 0..=0, "The outcome in which neither player can force a win." "D != P";
        Pass "pass" 0..=0, "As a whole option of a form, that form itself." "{0 | pass} == over";
        On "on" 0..=0, "The game {pass |}, which exceeds every number." "on > 100";
        Off "off" 0..=0, "The game {| pass}." "off == -on";
        Over "over" 0..=0, "The game {0 | pass}, which is below every positive number." "100 * up < over < 1/1024";
        Under "under" 0..=0, "The game {pass | 0}." "under == -over";
        Upon "upon" 0..=0, "The game {pass | *}: the sum of all the powers of up." "up < upon < 2 * up";
        Dud "dud" 0..=0, "The game {pass | pass}, which draws any sum." "outcome(dud + 100) == D";
        Phi "phi" 0..=0, "The golden ratio (1 + √5)/2, exactly." "phi^2 == phi + 1";
        GreekPhi "φ" 0..=0, "The same as phi." "⌊100 · φ⌋ == 161";
        Zero "zero" 0..=0, "The finished game." "len(options(zero)) == 0";
        Naturals "naturals" 0..=0, "0, 1, 2, and so on without end." "first(naturals) == 0";
    }
} }; }
pub(crate) use registry;

registry!(define);

impl Builtin {
    pub fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }

    pub fn name(self) -> &'static str {
        let signature = self.entry().signature;
        signature.split_once('(').map_or(signature, |(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.iter().copied().find(|builtin| builtin.name() == name)
    }

    /// Whether a finished table may answer it for a position of numbers.
    pub fn reads_tables(self) -> bool {
        matches!(self, Builtin::Grundy | Builtin::Outcome | Builtin::Remoteness | Builtin::Score)
    }

    /// The arguments that it takes by name.
    pub fn options(self) -> impl Iterator<Item = &'static str> {
        self.entry().signature.split([' ', '(']).filter_map(|word| word.strip_suffix(':'))
    }
}
