//! Sums of random short games, against their canonical forms.

use super::catalogue::Catalogue;
use super::*;
use crate::algorithms::alpha_beta::{Listing, MoveOrder, Score, Search, Tree};
use crate::algorithms::search::{Attempt, Verdict};
use crate::base::{Budget, Limits, Threads};
use crate::theory::{Convention, Form, Player};

/// Games by their options, which are earlier games, and with their canonical forms. Only some are given values.
struct Games {
    all: Vec<([Vec<usize>; 2], Form)>,
    valued: usize,
    budget: Budget,
}

impl Parts for Games {
    type Part = usize;

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn write(&self, part: &usize, key: &mut BitWriter) {
        key.number(*part as u64);
    }

    fn read(&self, key: &mut BitReader) -> usize {
        key.number() as usize
    }

    fn each_option(&mut self, part: &usize, player: Player, visit: Visit<Self>) -> Attempt<()> {
        for option in self.all[*part].0[player as usize].clone() {
            if !visit(self, &[(option, false)])? {
                break;
            }
        }
        Ok(())
    }

    fn appraise(&mut self, part: &usize, values: &mut Values) -> Attempt<Appraisal> {
        let value = values.with_catalogue(|catalogue| catalogue.value(self.all[*part].1, &self.budget))?;
        let estimate = Appraisal::Estimate(Estimate { ends: true, ..Estimate::default() });
        Ok(value.filter(|_| part % 4 < self.valued).map_or(estimate, Appraisal::Value))
    }
}

struct Sums<'a>(SumTree<'a>, &'a mut Games);

impl Tree for Sums<'_> {
    fn budget(&self) -> &Budget {
        &self.1.budget
    }

    fn expand(&mut self, key: &[u64], _: Score, listing: &mut Listing) -> Attempt<Score> {
        self.0.expand(self.1, key, listing)
    }

    fn order(&self) -> MoveOrder {
        MoveOrder::Costs
    }
}

fn random_games(random: &mut fastrand::Rng, is_all_small: bool, values: &mut Values) -> Games {
    let mut games = Games { all: vec![], valued: random.usize(..=4), budget: Budget::new(Limits::default()) };
    for own in 0..16 {
        let count = if own == 0 { 0..1 } else { usize::from(is_all_small)..3 };
        let options = [(); 2].map(|()| Vec::from_iter((0..random.usize(count.clone())).map(|_| random.usize(..own))));
        let [left, right] = options.each_ref().map(|side| Vec::from_iter(side.iter().map(|&its| games.all[its].1)));
        let form = values.with_catalogue(|catalogue| catalogue.forms.build(&left, &right, &games.budget));
        games.all.push((options, form.unwrap()));
    }
    games
}

#[test]
fn the_winner_is_that_of_the_canonical_form() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        let (mut values, mut search) = (Values::default(), Search::default());
        let mut games = random_games(&mut random, round % 2 == 0, &mut values);
        for _ in 0..20 {
            let parts = Vec::from_iter((0..random.usize(1..=4)).map(|_| (random.usize(..16), random.bool())));
            let order = values.with_catalogue(|Catalogue { forms, .. }| {
                let sum = parts.iter().fold(Form::ZERO, |sum, &(part, is_negated)| {
                    let form = games.all[part].1;
                    let form = if is_negated { forms.negate(form, &games.budget).unwrap() } else { form };
                    forms.add(sum, form, &games.budget).unwrap()
                });
                forms.compare(sum, Form::ZERO, &games.budget).unwrap()
            });
            for (starter, wanted) in Player::BOTH.into_iter().zip([1, -1]) {
                let mut tree = SumTree { values: &mut values, convention: Convention::Normal };
                let root = tree.root(&mut games, Value::ZERO, &parts, starter).ok().unwrap();
                let verdict = search.verdict(&root, &mut Sums(tree, &mut games), (&mut [], &Threads::default()));
                let wins = order.is_none_or(|order| order as i32 == wanted);
                assert_eq!(verdict.ok(), Some(if wins { Verdict::Win } else { Verdict::Loss }), "round {round}");
            }
        }
    }
}
