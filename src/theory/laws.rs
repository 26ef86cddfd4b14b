//! The laws of short games, checked on random games and against play by brute force.

use std::ops::Bound;

use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;

use super::Player::{Left, Right};
use super::dyadic::Dyadic;
use super::{Form, Forms, Player};
use crate::base::{Budget, Limits, Map, Result, hash_of};

/// Game trees as written, which know nothing of values. A game is an index.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    order: Map<(usize, usize), bool>,
    sums: Map<(usize, usize), usize>,
    spelled: Map<Form, usize>,
}

impl Trees {
    fn push(&mut self, options: [Vec<usize>; 2]) -> usize {
        self.options.push(options);
        self.options.len() - 1
    }

    /// Whether Left wins h - g going second.
    fn at_most(&mut self, g: usize, h: usize) -> bool {
        if let Some(&known) = self.order.get(&(g, h)) {
            return known;
        }
        let verdict = !self.options[g][0].clone().into_iter().any(|option| self.at_most(h, option))
            && !self.options[h][1].clone().into_iter().any(|option| self.at_most(option, g));
        self.order.insert((g, h), verdict);
        verdict
    }

    fn equal(&mut self, g: usize, h: usize) -> bool {
        self.at_most(g, h) && self.at_most(h, g)
    }

    fn add(&mut self, g: usize, h: usize) -> usize {
        if let Some(&known) = self.sums.get(&(g, h)) {
            return known;
        }
        let options = [0, 1].map(|side| {
            let in_g = self.options[g][side].clone().into_iter().map(|option| (option, h));
            let in_h = self.options[h][side].clone().into_iter().map(|option| (g, option));
            in_g.chain(in_h).map(|(g, h)| self.add(g, h)).collect()
        });
        let sum = self.push(options);
        self.sums.insert((g, h), sum);
        sum
    }

    fn height(&self, g: usize) -> usize {
        self.options[g].iter().flatten().map(|&option| 1 + self.height(option)).max().unwrap_or(0)
    }
}

struct Bench {
    forms: Forms,
    trees: Trees,
    budget: Budget,
    rng: Rng,
}

impl Bench {
    fn new() -> Bench {
        let budget = Budget::new(Limits::default());
        Bench { forms: Forms::default(), trees: Trees::default(), budget, rng: Rng::with_seed(1) }
    }

    fn nus(&mut self, (numerator, denominator): (i64, i64), ups: i64, nimber: u64) -> Form {
        self.forms.nus(&BigRational::new(numerator.into(), denominator.into()), &ups.into(), &nimber.into())
    }

    fn build(&mut self, left: &[Form], right: &[Form]) -> Form {
        self.forms.build(left, right, &self.budget).unwrap()
    }

    fn add(&mut self, g: Form, h: Form) -> Form {
        self.forms.add(g, h, &self.budget).unwrap()
    }

    fn at_most(&mut self, g: Form, h: Form) -> bool {
        self.forms.at_most(g, h, &self.budget).unwrap()
    }

    fn options(&mut self, g: Form) -> [Vec<Form>; 2] {
        Player::BOTH.map(|player| self.forms.options(g, player, &self.budget).unwrap())
    }

    /// The tree of a canonical form.
    fn spell(&mut self, g: Form) -> usize {
        if let Some(&known) = self.trees.spelled.get(&g) {
            return known;
        }
        let options = self.options(g).map(|side| side.into_iter().map(|option| self.spell(option)).collect());
        let tree = self.trees.push(options);
        self.trees.spelled.insert(g, tree);
        tree
    }

    /// A random tree and its value. Many are infinitesimal, where stops decide nothing.
    fn game(&mut self, depth: usize) -> (usize, Form) {
        if depth == 0 || self.rng.u8(..4) == 0 {
            let number = if self.rng.u8(..3) == 0 { self.rng.i64(-5..=5) } else { 0 };
            let ups = if self.rng.u8(..3) == 0 { self.rng.i64(-7..=7) } else { 0 };
            let nimber = if self.rng.u8(..4) == 0 { self.rng.u64(..8) } else { self.rng.u64(..2) };
            let g = self.nus((number, 4), ups, nimber);
            return (self.spell(g), g);
        }
        let [(left_trees, left), (right_trees, right)]: [(Vec<_>, Vec<_>); 2] = [(); 2].map(|()| {
            let count = [0, 1, 1, 1, 1, 2, 2, 3][self.rng.usize(..8)];
            (0..count).map(|_| self.game(depth - 1)).unzip()
        });
        (self.trees.push([left_trees, right_trees]), self.build(&left, &right))
    }

    fn text(&mut self, g: Form) -> [String; 2] {
        [false, true].map(|ascii| {
            let mut text = String::new();
            self.forms.export(g).write(&mut text, ascii).unwrap();
            text
        })
    }
}

#[test]
fn values_and_their_order_agree_with_play() {
    let mut b = Bench::new();
    let games: Vec<_> = (0..400).map(|round| b.game(round % 5)).collect();
    for &(tree, g) in &games {
        let canonical = b.spell(g);
        assert!(b.trees.equal(tree, canonical), "{:?}", b.text(g));
        for &(other, h) in &games[..120] {
            assert_eq!(b.at_most(g, h), b.trees.at_most(tree, other), "{:?} {:?}", b.text(g), b.text(h));
            assert_eq!(g == h, b.trees.equal(tree, other));
        }
    }
}

#[test]
fn no_canonical_option_is_dominated_or_reversible() {
    let mut b = Bench::new();
    for _ in 0..1500 {
        let g = b.game(3).1;
        let tree = b.spell(g);
        for side in [0, 1] {
            let options = b.trees.options[tree][side].clone();
            let worse = |trees: &mut Trees, g, h| if side == 0 { trees.at_most(g, h) } else { trees.at_most(h, g) };
            for &option in &options {
                assert!(options.iter().all(|&rival| rival == option || !worse(&mut b.trees, option, rival)));
                let replies = b.trees.options[option][1 - side].clone();
                assert!(replies.into_iter().all(|reply| !worse(&mut b.trees, reply, tree)), "{:?}", b.text(g));
            }
        }
    }
}

#[test]
fn sums_agree_with_play() {
    let mut b = Bench::new();
    for round in 0..400 {
        let ((g_tree, g), (h_tree, h)) = (b.game(1 + round % 2), b.game(round % 3));
        let (played, sum) = (b.trees.add(g_tree, h_tree), b.add(g, h));
        let canonical = b.spell(sum);
        assert!(b.trees.equal(played, canonical), "{:?} + {:?}", b.text(g), b.text(h));
    }
}

#[test]
fn games_are_an_ordered_group() -> Result<()> {
    let mut b = Bench::new();
    for _ in 0..200 {
        let [g, h, k] = [2, 2, 1].map(|depth| b.game(depth).1);
        let (gh, hk, gk) = (b.add(g, h), b.add(h, k), b.add(g, k));
        assert_eq!(b.add(gh, k), b.add(g, hk));
        assert_eq!(b.at_most(g, h), b.at_most(gk, hk));
        assert!(!(b.at_most(g, h) && b.at_most(h, k)) || b.at_most(g, k));
        let minus_h = b.forms.negate(h, &b.budget)?;
        assert_eq!(b.add(gh, minus_h), g);
        let thrice = b.forms.multiple(&BigInt::from(-3), k, &b.budget)?;
        assert_eq!([k, k, k].into_iter().fold(thrice, |sum, k| b.add(sum, k)), Form::ZERO);
    }
    Ok(())
}

#[test]
fn compact_forms_are_what_their_options_say() -> Result<()> {
    let mut b = Bench::new();
    for number in [(0, 1), (2, 1), (-1, 1), (-3, 8), (5, 4)] {
        for (ups, nimber) in (-4..=4).flat_map(|ups| (0..5).map(move |nimber| (ups, nimber))) {
            let g = b.nus(number, ups, nimber);
            let [left, right] = b.options(g);
            assert_eq!(b.build(&left, &right), g);
            let tree = b.spell(g);
            assert_eq!(b.forms.birthday(g, &b.budget)?, b.trees.height(tree).into());
        }
    }
    Ok(())
}

#[test]
fn numbers_cross_the_bounds_of_the_small_case() {
    for shift in [0, 19, 20, 21, 42, 43, 44, 64, 10_000] {
        let power = BigRational::from(BigInt::from(1) << shift);
        for x in [power.recip(), -power.recip(), -&power, power] {
            let dyadic = Dyadic::from_rational(&x).unwrap();
            assert_eq!((&dyadic + &dyadic).to_rational(), &x + &x);
            assert_eq!(Some(-&dyadic), Dyadic::from_rational(&-x));
            let (left, right) = (dyadic.left_option(), (-&dyadic).left_option().map(|y| -&y));
            let [low, high] = [&left, &right].map(|end| end.as_ref().map_or(Bound::Unbounded, Bound::Excluded));
            assert_eq!(Dyadic::simplest(low, high), dyadic);
        }
    }
}

#[test]
fn huge_values_take_few_steps() -> Result<()> {
    let mut b = Bench::new();
    let _trial = b.budget.begin_trial(1);
    let [plus, minus] = [1, -1].map(|sign| b.nus((sign * 1_000_000_000_000, 1), 0, 0));
    let (switch, tiny) = (b.build(&[plus], &[minus]), b.forms.tiny(plus.into(), &b.budget)?.as_short().unwrap());
    let (ups, star) = (b.nus((0, 1), 1_000_000, 0), b.forms.nimber(1_000_000));
    for g in [plus, ups, star] {
        let (left, right) = (b.add(plus, g), b.add(minus, g));
        assert_eq!(b.add(switch, g), b.build(&[left], &[right]));
        assert_eq!(b.at_most(tiny, g), g != star);
    }
    assert_eq!(b.forms.stop(switch, Left, &b.budget)?, -b.forms.stop(switch, Right, &b.budget)?);
    Ok(())
}

#[test]
fn values_move_between_stores() -> Result<()> {
    let (mut b, mut other) = (Bench::new(), Forms::default());
    let games: Vec<_> = (0..200).map(|_| b.game(3).1).collect();
    for &g in games.iter().rev() {
        let value = b.forms.export(g);
        let there = other.import(&value, &b.budget)?;
        let copy = other.export(there);
        assert_eq!((&copy, hash_of(&copy)), (&value, hash_of(&value)));
        assert_eq!(b.forms.import(&copy, &b.budget)?, g);
    }
    Ok(())
}

#[test]
fn deep_and_shared_values_are_safe() -> Result<()> {
    let mut b = Bench::new();
    let mut g = Form::ZERO;
    for level in 1..20_000 {
        let [high, low] = [10, -10].map(|scale| b.nus((scale * level, 1), 0, 0));
        let (left, right) = (b.build(&[high], &[g]), b.build(&[g], &[low]));
        g = b.build(&[left], &[right]);
        g = b.build(&[high], &[g]);
    }
    assert!(b.forms.birthday(g, &b.budget)? > 20_000u32.into());
    let (value, mut other) = (b.forms.export(g), Forms::default());
    let there = other.import(&value, &b.budget)?;
    let copy = other.export(there);
    drop((b, other));
    assert!(copy == value);
    Ok(())
}

#[test]
fn values_print_as_in_the_books() -> Result<()> {
    let mut b = Bench::new();
    assert_eq!(b.text(Form::ZERO), ["0", "0"]);
    for (number, ups, nimber, texts) in [
        ((3, 4), 0, 0, ["3/4", "3/4"]),
        ((0, 1), 0, 3, ["*3", "*3"]),
        ((1, 1), 0, 1, ["1*", "1 + *"]),
        ((2, 1), 0, 3, ["2 + *3", "2 + *3"]),
        ((0, 1), -2, 1, ["⇓*", "2 * down + *"]),
        ((-1, 2), 1, 1, ["-1/2↑*", "-1/2 + up + *"]),
        ((1, 1), 3, 2, ["1↑3*2", "1 + 3 * up + *2"]),
    ] {
        let g = b.nus(number, ups, nimber);
        assert_eq!(b.text(g), texts);
    }
    let [two, minus_two] = [2, -2].map(|n| b.nus((n, 1), 0, 0));
    let (star, switch, tiny) =
        (b.forms.nimber(1), b.build(&[two], &[minus_two]), b.forms.tiny(two.into(), &b.budget)?.as_short().unwrap());
    for (g, texts) in [
        (switch, ["±2", "{2 | -2}"]),
        (b.add(switch, star), ["±(2*)", "{2 + * | -2 + *}"]),
        (b.add(two, tiny), ["2 + tiny(2)"; 2]),
        (b.forms.negate(tiny, &b.budget)?, ["miny(2)"; 2]),
        (b.build(&[star, Form::ZERO], &[minus_two]), ["{0, * | -2}"; 2]),
    ] {
        assert_eq!(b.text(g), texts);
    }
    Ok(())
}
