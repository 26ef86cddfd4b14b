//! The misère quotient of a heap game, heap after heap.
//!
//! Most heaps play like a sum of a few earlier ones, the generators. The monoid is learned from the small game of those
//! alone, which is only a guess. It is then verified against every heap's true options.

use std::collections::BTreeSet;

use super::monoid::{Classes, Monoid, Oracle, Word, joined};
use super::transitions::{Transition, Transitions};
use crate::base::{Budget, Map, Result};

/// It is verified for all sums of the heaps so far.
#[derive(Clone)]
pub struct Quotient {
    pub monoid: Monoid,
    /// Each heap's element.
    pub phi: Vec<usize>,
    /// Each heap's options, as sums of smaller heaps.
    options: Vec<Vec<Word>>,
    /// The sum of generators that each heap plays like.
    words: Vec<Word>,
    /// Sums that tell the elements apart.
    tests: Vec<Word>,
    transitions: Transitions,
}

impl Default for Quotient {
    fn default() -> Quotient {
        let monoid = Monoid::trivial();
        Quotient {
            transitions: Transitions::new(&monoid),
            monoid,
            phi: vec![],
            options: vec![],
            words: vec![],
            tests: vec![vec![]],
        }
    }
}

impl Quotient {
    /// Takes in the next heap. After an error nothing has changed.
    pub fn push(&mut self, options: Vec<Word>, budget: &Budget) -> Result<()> {
        let heap = self.phi.len();
        let Some(element) = self.place_for(heap, &options, None, budget)? else {
            let mut wider = self.clone();
            wider.options.push(options);
            wider.words.push(vec![heap as u32]);
            // A heap that no longer plays like its sum becomes a generator too.
            while let Some(heap) = wider.learn(budget)? {
                wider.words[heap] = vec![heap as u32];
            }
            *self = wider;
            return Ok(());
        };
        self.options.push(options);
        self.words.push(self.monoid.words[element].clone());
        self.phi.push(element);
        Ok(())
    }

    /// The element, or this one alone, that the heap can have beside the earlier ones. Its sums are then taken in.
    fn place_for(
        &mut self,
        heap: usize,
        options: &[Word],
        only: Option<usize>,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        if options.is_empty() {
            return Ok(Some(0));
        }
        let monoid = &self.monoid;
        let element =
            |option: &Word| option.iter().fold(0, |product, &part| monoid.times(product, self.phi[part as usize]));
        let mut elements = Vec::from_iter(options.iter().map(element));
        elements.sort_unstable();
        elements.dedup();
        budget.spend(options.len() + monoid.order() * elements.len())?;
        let transition = Transition::of(monoid, heap as u32, &elements);
        for element in only.map_or(0..monoid.order(), |only| only..only + 1) {
            if transition.clash(monoid, element).is_none()
                && self.transitions.add(&transition.at(element), monoid, budget)?.is_none()
            {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// Finds the quotient of the generators' game, and gives the first heap that does not fit it.
    fn learn(&mut self, budget: &Budget) -> Result<Option<usize>> {
        let heaps = Vec::from_iter((0..self.words.len() as u32).filter(|&heap| self.words[heap as usize] == [heap]));
        let spelled =
            |option: &Word| option.iter().fold(vec![], |word, &part| joined(&word, &self.words[part as usize]));
        let mut game = Map::default();
        for (heap, options) in (0..).zip(&self.options) {
            game.insert(heap, Vec::from_iter(BTreeSet::from_iter(options.iter().map(spelled))));
        }
        let mut oracle = Oracle::new(&game, budget);
        self.monoid = loop {
            let classes = Classes::new(&heaps, &self.tests, &mut oracle)?;
            // With a wrong sum for some heap, the generators' game may have an infinite quotient.
            for (heap, word) in (0..).zip(&self.words).filter(|(heap, word)| **word != [*heap]) {
                if !oracle.plays_like(heap, word, classes.words())? {
                    return Ok(Some(heap as usize));
                }
            }
            let suspects = match classes.disorder() {
                Some(orders) => orders
                    .iter()
                    .flat_map(|order| self.tests.iter().map(move |test| [&order[..], test].concat()))
                    .collect(),
                None => {
                    let monoid = classes.monoid(&mut oracle)?;
                    let Some(position) = fault(&monoid, &heaps, &game, budget)? else { break monoid };
                    [oracle.options(&position), vec![position]].concat()
                }
            };
            let test = suspects.iter().find_map(|heaps: &Word| classes.test_from(heaps, &mut oracle).transpose());
            self.tests.push(test.expect("where the recurrence fails, some outcome is wrong")?);
        };
        (self.phi, self.transitions) =
            (self.words.iter().map(|word| self.monoid.element(word)).collect(), Transitions::new(&self.monoid));
        for heap in 0..self.words.len() {
            if self.place_for(heap, &self.options[heap].clone(), Some(self.phi[heap]), budget)?.is_none() {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }
}

/// A sum of generators whose outcome, by the monoid, does not follow from its options'.
fn fault(monoid: &Monoid, heaps: &[u32], game: &Map<u32, Vec<Word>>, budget: &Budget) -> Result<Option<Word>> {
    let mut transitions = Transitions::new(monoid);
    for &heap in heaps {
        let options = Vec::from_iter(game[&heap].iter().map(|option| monoid.element(option)));
        let (transition, element) = (Transition::of(monoid, heap, &options), monoid.element(&[heap]));
        if let Some(z) = transition.clash(monoid, element) {
            return Ok(Some(joined(&monoid.words[z], &[heap])));
        } else if let Some(position) = transitions.add(&transition.at(element), monoid, budget)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}
