//! The engine against a search of whole boards, which knows nothing of regions or symmetries.

use fastrand::Rng;
use num_traits::ToPrimitive;

use super::Boards;
use super::bands::Cuts;
use super::region::{Region, Size};
use super::rules::Rules;
use crate::algorithms::sums::{ONE, Stops};
use crate::base::{Budget, Limits, Map, Threads};
use crate::shape::Rewrite;
use crate::theory::{Form, Forms, Player};

fn budget() -> Budget {
    Budget::new(Limits { is_eager: true, ..Limits::default() })
}

fn board(text: &str) -> (usize, Vec<char>) {
    (text.find('|').unwrap_or(text.len()), text.chars().filter(|&cell| cell != '|').collect())
}

fn rewrite(from: &str, to: &str) -> Rewrite {
    let cells = |text| board(text).1.into_iter().map(|cell| (cell != '?').then_some(cell)).collect::<Vec<_>>();
    let columns = board(from).0;
    Rewrite { rows: cells(from).len() / columns, columns, from: cells(from), to: cells(to) }
}

/// Bit 0 of `how` transposes, bit 1 flips the rows, bit 2 the columns, and bit 3 swaps `x` with `o`.
fn image(rule: &Rewrite, how: u8) -> Rewrite {
    let (rows, columns) = if how & 1 == 0 { (rule.rows, rule.columns) } else { (rule.columns, rule.rows) };
    let cell = |cells: &[Option<char>], index: usize| {
        let row = if how & 2 == 0 { index / columns } else { rows - 1 - index / columns };
        let column = if how & 4 == 0 { index % columns } else { columns - 1 - index % columns };
        match cells[if how & 1 == 0 { row * columns + column } else { column * rows + row }] {
            Some('x') if how & 8 != 0 => Some('o'),
            Some('o') if how & 8 != 0 => Some('x'),
            other => other,
        }
    };
    let moved = |cells| (0..rows * columns).map(|index| cell(cells, index)).collect();
    Rewrite { rows, columns, from: moved(&rule.from), to: moved(&rule.to) }
}

fn rotated(rule: &Rewrite) -> Vec<Rewrite> {
    [0, 3, 5, 6].map(|how| image(rule, how)).into()
}

#[derive(Clone, Copy)]
enum Stuck {
    Cycle,
    TooLarge,
}

struct Naive<'a> {
    sides: [&'a [Rewrite]; 2],
    columns: usize,
    known: Map<Vec<char>, Result<Form, Stuck>>,
    forms: &'a mut Forms,
    budget: &'a Budget,
}

impl Naive<'_> {
    fn value(&mut self, cells: &[char]) -> Result<Form, Stuck> {
        if let Some(&known) = self.known.get(cells) {
            return known;
        }
        if self.known.len() > 300 {
            return Err(Stuck::TooLarge);
        }
        self.known.insert(cells.to_vec(), Err(Stuck::Cycle));
        let (left, right) = (self.options(self.sides[0], cells)?, self.options(self.sides[1], cells)?);
        let value = self.forms.build(&left, &right, self.budget).unwrap();
        self.known.insert(cells.to_vec(), Ok(value));
        Ok(value)
    }

    fn options(&mut self, rules: &[Rewrite], cells: &[char]) -> Result<Vec<Form>, Stuck> {
        let (rows, columns) = (cells.len() / self.columns, self.columns);
        let mut options = vec![];
        for rule in rules {
            for corner in 0..cells.len() {
                let at = |index: usize| corner + index / rule.columns * columns + index % rule.columns;
                let fits = corner / columns + rule.rows <= rows && corner % columns + rule.columns <= columns;
                if fits && rule.from.iter().enumerate().all(|(i, from)| from.is_none_or(|from| from == cells[at(i)])) {
                    let mut after = cells.to_vec();
                    for (i, to) in rule.to.iter().enumerate() {
                        after[at(i)] = to.unwrap_or(cells[at(i)]);
                    }
                    options.push(self.value(&after)?);
                }
            }
        }
        Ok(options)
    }
}

fn random_rules(rng: &mut Rng, symbols: &[char]) -> Vec<Rewrite> {
    let images: &[u8] =
        rng.choice([&[0][..], &[0], &[0, 3, 5, 6], &[0, 1], &[0, 2], &[0, 4], &[0, 6], &[0, 12]]).unwrap();
    let mut rules = vec![];
    for _ in 0..rng.usize(1..=2) {
        let (rows, columns) = rng.choice([(1, 1), (1, 2), (1, 2), (2, 1), (1, 3), (1, 3), (2, 2), (2, 3)]).unwrap();
        let mut cells = |wild: usize, walls: usize| -> Vec<Option<char>> {
            let cell = |_| match rng.usize(..10) {
                roll if roll < wild => None,
                roll if roll < wild + walls => Some('#'),
                _ => rng.choice(symbols).copied(),
            };
            (0..rows * columns).map(cell).collect()
        };
        let rule = Rewrite { rows, columns, from: cells(rows * columns - 1, 0), to: cells(2, 5) };
        rules.extend(images.iter().map(|&how| image(&rule, how)));
    }
    rules
}

/// Compares the two searches on random rules, and returns how many boards had a value other than 0.
fn compare(seeds: std::ops::Range<u64>, random_board: impl Fn(&mut Rng, &[char]) -> (usize, Vec<char>)) -> usize {
    let (budget, mut forms, mut telling) = (budget(), Forms::default(), 0);
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let symbols = rng.choice([&['.'][..], &['x', 'o'], &['x', 'o', '.'], &['x', 'o', '.', '#']]).unwrap();
        let left = random_rules(rng, symbols);
        let (kind, how) = (rng.u8(..3), rng.u8(..16));
        let right = match kind {
            0 => left.clone(),
            1 => left.iter().map(|rule| image(rule, how)).collect(),
            _ => random_rules(rng, symbols),
        };
        let Some(mut boards) = Boards::new(&left, &right) else { continue };
        for _ in 0..6 {
            let (columns, cells) = random_board(rng, symbols);
            let sides = [&left[..], &right[..]];
            let mut naive = Naive { sides, columns, known: Map::default(), forms: &mut forms, budget: &budget };
            let expected = match naive.value(&cells) {
                Err(Stuck::TooLarge) => continue,
                other => other.ok(),
            };
            assert_eq!(boards.value(columns, &cells, &mut forms, &budget).unwrap(), expected, "seed {seed}");
            telling += usize::from(expected.is_some_and(|value| value != Form::ZERO));
        }
    }
    telling
}

#[test]
fn small_boards_agree_with_whole_board_search() {
    let telling = compare(0..1500, |rng, symbols| {
        let (rows, columns) = (rng.usize(1..=4), rng.usize(1..=4));
        (
            columns,
            (0..rows * columns).map(|_| if rng.u8(..6) == 0 { '#' } else { *rng.choice(symbols).unwrap() }).collect(),
        )
    });
    assert!(telling > 1000, "{telling}");
}

#[test]
fn wide_boards_agree_with_whole_board_search() {
    let telling = compare(0..300, |rng, symbols| {
        let (rows, columns) = rng.choice([(1, 200), (3, 70), (70, 3), (8, 8), (2, 64), (13, 13)]).unwrap();
        let mut cells = vec!['@'; rows * columns];
        for _ in 0..2 {
            let corner = rng.usize(..cells.len());
            for offset in [0, 1, 2, columns, columns + 1, columns + 2] {
                cells[(corner + offset) % (rows * columns)] = *rng.choice(symbols).unwrap();
            }
        }
        (columns, cells)
    });
    assert!(telling > 200, "{telling}");
}

/// Grundy values of whole boards by the plain mex, for rules that only erase `.`; each move is a pair of masks.
fn plain_grundy(held: u32, moves: &[(u32, u32)], known: &mut Map<u32, u32>) -> u32 {
    if let Some(&value) = known.get(&held) {
        return value;
    }
    let legal = moves.iter().filter(|&&(read, _)| held & read == read);
    let seen = legal.fold(0u64, |seen, (_, erased)| seen | 1 << plain_grundy(held & !erased, moves, known));
    known.insert(held, seen.trailing_ones());
    seen.trailing_ones()
}

/// Half of the boards are symmetric, and all are asked of one engine so that it reuses partial results.
#[test]
fn cut_offs_agree_with_the_plain_mex() {
    let shapes = [
        ("..", "##"),
        ("..", "#."),
        ("...", "###"),
        ("...", "#.#"),
        (".?.", "#?#"),
        (".?|?.", "#?|?#"),
        ("..|.?", "##|#?"),
        ("..?", "###"),
        (".?", "#?"),
        ("?.|.?", "?.|#?"),
    ];
    let budget = budget();
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let images: &[u8] = rng.choice([&[0, 3, 5, 6][..], &[0, 3, 5, 6], &[0, 1], &[0, 6], &[0]]).unwrap();
        let chosen: Vec<_> = (0..rng.usize(1..=2)).map(|_| rng.choice(shapes).unwrap()).collect();
        let rules: Vec<_> =
            chosen.iter().flat_map(|(from, to)| images.iter().map(|&how| image(&rewrite(from, to), how))).collect();
        let (rows, columns) = rng.choice([(4, 4), (3, 5), (5, 3), (2, 7), (3, 4)]).unwrap();
        let (size, mut moves) = (rows * columns, vec![]);
        for rule in &rules {
            for corner in
                (0..size).filter(|at| at / columns + rule.rows <= rows && at % columns + rule.columns <= columns)
            {
                let mask = |cells: &[Option<char>], symbol| -> u32 {
                    let found = (0..cells.len()).filter(|&i| cells[i] == Some(symbol));
                    found.map(|i| 1 << (corner + i / rule.columns * columns + i % rule.columns)).sum()
                };
                moves.push((mask(&rule.from, '.'), mask(&rule.to, '#')));
            }
        }
        let (mut boards, mut known) = (Boards::new(&rules, &rules).unwrap(), Map::default());
        for _ in 0..8 {
            let mut held = (rng.u32(..) | rng.u32(..) | rng.u32(..)) >> (32 - size);
            if rng.bool() {
                held &= held.reverse_bits() >> (32 - size);
            }
            let cells: Vec<char> = (0..size).map(|at| if held >> at & 1 == 1 { '.' } else { '#' }).collect();
            let expected = plain_grundy(held, &moves, &mut known);
            assert_eq!(
                boards.grundy(columns, &cells, &Threads::default(), &budget).unwrap(),
                Some(expected),
                "seed {seed}"
            );
        }
    }
}

/// A move cuts any number of cells off the end of a row, so the row is a nim heap, too large for a set of small values.
#[test]
fn large_values_fall_back_on_the_mex() {
    let cut = |n: usize| rewrite(&format!("{}x", ".".repeat(n)), &format!("x{}", "#".repeat(n)));
    let rules: Vec<_> = (1..=40).map(cut).collect();
    let (mut boards, budget) = (Boards::new(&rules, &rules).unwrap(), budget());
    for n in [40, 31, 30, 32] {
        let (columns, cells) = board(&format!("{}x", ".".repeat(n)));
        assert_eq!(boards.grundy(columns, &cells, &Threads::default(), &budget).unwrap(), Some(n as u32));
    }
}

#[test]
fn cut_offs_skip_most_of_a_board() {
    let cram = rotated(&rewrite("..", "##"));
    let mut boards = Boards::new(&cram, &cram).unwrap();
    assert_eq!(boards.grundy(6, &['.'; 30], &Threads::default(), &budget()).unwrap(), Some(2));
    assert!(boards.len() < 40_000, "{}", boards.len());
}

/// A path of cells is Dawson's Kayles however it bends, and a bent one keeps a large rectangle round it.
#[test]
fn long_paths_are_dawsons_kayles() {
    let mut dawson = vec![0, 0];
    for n in 2..=200 {
        let options: Vec<u32> = (0..=n - 2).map(|a| dawson[a] ^ dawson[n - 2 - a]).collect();
        dawson.push((0..).find(|value| !options.contains(value)).unwrap());
    }
    let cram = rotated(&rewrite("..", "##"));
    let (mut boards, budget) = (Boards::new(&cram, &cram).unwrap(), budget());
    for n in [200, 129, 128, 65, 64, 0] {
        assert_eq!(boards.grundy(n, &vec!['.'; n], &Threads::default(), &budget).unwrap(), Some(dawson[n]));
        assert_eq!(boards.grundy(1, &vec!['.'; n], &Threads::default(), &budget).unwrap(), Some(dawson[n]));
    }
    assert!(boards.len() <= 201 && boards.bytes() > 0);
    for (rows, columns) in [(14, 14), (17, 11), (9, 12), (3, 67)] {
        let on_path = |index: usize| index % columns == columns - 1 || index / columns == rows - 1;
        let cells: Vec<char> = (0..rows * columns).map(|index| if on_path(index) { '.' } else { '#' }).collect();
        assert_eq!(
            boards.grundy(columns, &cells, &Threads::default(), &budget).unwrap(),
            Some(dawson[rows + columns - 1])
        );
    }
}

#[test]
fn walls_edges_and_mirrors_mislead_nothing() {
    let grundy = |rules: &[Rewrite], text: &str| {
        let (columns, cells) = board(text);
        Boards::new(rules, rules).unwrap().grundy(columns, &cells, &Threads::default(), &budget()).unwrap()
    };
    let leap = [rewrite("x?.", ".?x")];
    assert_eq!([grundy(&leap, "x#."), grundy(&leap, ".#x")], [Some(1), Some(0)]);
    let skew = rotated(&rewrite("?..|..?", "?##|##?"));
    assert_eq!([grundy(&skew, "#..|..#"), grundy(&skew, "..#|#..")], [Some(1), Some(0)]);
    let kayles = [rewrite("???|?.?|???", "?#?|###|?#?")];
    assert_eq!(grundy(&kayles, "#######|#.....#|#.....#|#.....#|#######"), Some(3));
    assert_eq!(grundy(&rotated(&rewrite("x.", ".x")), "x."), None);
    assert_eq!(grundy(&[rewrite("x", "x")], "x"), None);
}

#[test]
fn dead_ends_and_mirror_images_add_no_entries() {
    let (toads, frogs) = ([rewrite("T.", ".T"), rewrite("TF.", ".FT")], [rewrite(".F", "F."), rewrite(".TF", "FT.")]);
    let (mut boards, mut forms) = (Boards::new(&toads, &frogs).unwrap(), Forms::default());
    let stored = ["TT..F", "FFTT..FT", "T..FF", "TT..F#TTFF#T..FF"].map(|text| {
        let (columns, cells) = board(text);
        boards.value(columns, &cells, &mut forms, &budget()).unwrap();
        boards.len()
    });
    assert_eq!(stored, [stored[0]; 4]);
}

#[test]
fn an_engine_outlives_an_error() {
    let cram = rotated(&rewrite("..", "##"));
    let (mut boards, budget) = (Boards::new(&cram, &cram).unwrap(), budget());
    let trial = budget.begin_trial(1);
    assert!(boards.grundy(5, &['.'; 20], &Threads::default(), &budget).is_err());
    budget.end_trial(trial).unwrap();
    assert_eq!(boards.grundy(5, &['.'; 20], &Threads::default(), &budget).unwrap(), Some(2));
}

#[test]
fn threads_agree_with_one_search() {
    let (mut rng, threads, budget) = (Rng::with_seed(7), Threads::of(3), budget());
    for (from, to, rows, columns) in [("..", "##", 5, 5), ("...", "###", 5, 7), ("..", "#.", 4, 4)] {
        let rules = rotated(&rewrite(from, to));
        let [mut alone, mut shared] = [(); 2].map(|()| Boards::new(&rules, &rules).unwrap());
        for _ in 0..20 {
            let cells: Vec<char> = (0..rows * columns).map(|_| if rng.usize(..9) == 0 { '#' } else { '.' }).collect();
            let expected = alone.grundy(columns, &cells, &Threads::default(), &budget).unwrap();
            assert_eq!(shared.grundy(columns, &cells, &threads, &budget).unwrap(), expected, "{from} {cells:?}");
        }
        assert_eq!((alone.threads(), shared.threads()), (1, 3), "{from} -> {to}");
    }
}

fn elephants() -> Rules {
    Rules::new(&[rewrite("x.", ".x")], &[rewrite(".o", "o.")]).unwrap()
}

#[test]
fn pieces_that_only_advance_come_to_an_end() {
    assert!(elephants().ends);
    assert!(!Rules::new(&[rewrite("x.", ".x")], &[rewrite(".x", "x.")]).unwrap().ends);
}

#[test]
fn a_strip_falls_apart_where_pieces_have_passed() {
    let regions = |text| {
        let (columns, cells) = board(text);
        super::moves::parts_of_board::<3>(&elephants(), columns, &cells, &budget()).ok().unwrap().len()
    };
    assert_eq!(["x..x..o..o", "x..ox..o", "x.o..x.o", "..ox.."].map(regions), [1, 2, 2, 2]);
}

/// With each band's guarantee from its canonical form, the total must not exceed the whole board's stop.
/// Where Right has no move, the cuts cost Left nothing.
#[test]
fn bands_bound_a_board_from_below() {
    let (left, right) = ([rewrite(".|.", "#|#")], [rewrite("..", "##")]);
    let (rules, mut boards) = (Rules::new(&left, &right).unwrap(), Boards::new(&left, &right).unwrap());
    let (mut random, mut forms, budget) = (Rng::with_seed(1), Forms::default(), budget());
    let mut right_stop = |region: &Region<u64, 1>| {
        let cells =
            Vec::from_iter((0..region.size.cells()).map(|at| ['#', '.'][(region.planes[0] >> at & 1) as usize]));
        let form = boards.value(region.size.columns(), &cells, &mut forms, &budget).unwrap().unwrap();
        let stop = forms.stop(form, Player::Right, &budget).unwrap();
        stop.numer().to_i64().unwrap() * ONE / stop.denom().to_i64().unwrap()
    };
    let (all_columns, every_other_column) = (0xf_ffff, 0x5_5555);
    for open in [all_columns, all_columns, every_other_column].repeat(30) {
        let region = Region { size: Size::new(5, 4).unwrap(), planes: [(random.u64(..) | random.u64(..)) & open] };
        let cuts = Cuts::of(&rules, Player::Left).unwrap();
        let bound = cuts.guarantee(&rules, &region, |band| Ok(Some(Stops::of_number(right_stop(&band)))));
        let (bound, stop) = (bound.ok().flatten().unwrap().second, right_stop(&region));
        assert!(bound == stop || (bound < stop && open == all_columns), "{:x}", region.planes[0]);
    }
}
