//! A finite commutative monoid with a set of P-elements, and how one is learned from the outcomes of sums.

use crate::base::{Budget, Error, Map, Result, stack::deep};

/// The table of products has the square of this many entries.
pub const LARGEST_ORDER: usize = 2048;

/// A sum of heaps, ascending.
pub type Word = Vec<u32>;

pub fn joined(a: &[u32], b: &[u32]) -> Word {
    let mut word = [a, b].concat();
    word.sort_unstable();
    word
}

/// Its elements are numbered from the identity, 0.
#[derive(Clone)]
pub struct Monoid {
    /// For each element, a shortest sum of generating heaps that has it.
    pub words: Vec<Word>,
    pub is_lost: Vec<bool>,
    pub product: Vec<Vec<u16>>,
    /// The heaps that generate it, each with its element.
    pub generators: Vec<(u32, usize)>,
}

impl Monoid {
    pub fn trivial() -> Monoid {
        Monoid { words: vec![vec![]], is_lost: vec![false], product: vec![vec![0]], generators: vec![] }
    }

    pub fn order(&self) -> usize {
        self.words.len()
    }

    pub fn times(&self, x: usize, y: usize) -> usize {
        self.product[x][y].into()
    }

    /// The element of a sum of generating heaps.
    pub fn element(&self, word: &[u32]) -> usize {
        let element = |heap: &u32| self.generators[self.generators.partition_point(|(own, _)| own < heap)].1;
        word.iter().map(element).fold(0, |product, x| self.times(product, x))
    }

    /// Equations that define it, between the shortest words: each word that is not a shortest one, though all its parts are.
    pub fn relations(&self) -> Vec<(Word, &Word)> {
        let mut relations = vec![];
        for (word, (heap, _)) in self.words.iter().flat_map(|word| self.generators.iter().map(move |its| (word, its))) {
            let longer = joined(word, &[*heap]);
            let is_shortest = |word: &Word| self.words[self.element(word)] == *word;
            let part = |place: usize| [&longer[..place], &longer[place + 1..]].concat();
            if word.last() <= Some(heap)
                && longer.len() > 1
                && !is_shortest(&longer)
                && (0..longer.len()).map(part).all(|part| is_shortest(&part))
            {
                relations.push((longer.clone(), &self.words[self.element(&longer)]));
            }
        }
        relations
    }
}

/// Finds outcomes by search, in a game whose heaps have these options.
pub struct Oracle<'a> {
    options: &'a Map<u32, Vec<Word>>,
    is_lost: Map<Word, bool>,
    budget: &'a Budget,
}

impl<'a> Oracle<'a> {
    pub fn new(options: &'a Map<u32, Vec<Word>>, budget: &'a Budget) -> Oracle<'a> {
        Oracle { options, is_lost: Map::from_iter([(vec![], false)]), budget }
    }

    /// Visits the options of a sum of heaps for as long as that gives true.
    fn all_options(&self, position: &[u32], mut visit: impl FnMut(&[u32]) -> bool) -> bool {
        let mut option = Word::with_capacity(position.len() + 4);
        let mut distinct = (0..position.len()).filter(|&place| place == 0 || position[place - 1] != position[place]);
        distinct.all(|place| {
            self.options[&position[place]].iter().all(|parts| {
                let mut parts = parts.iter().copied().peekable();
                option.clear();
                for &heap in position[..place].iter().chain(&position[place + 1..]) {
                    while let Some(part) = parts.next_if(|&part| part < heap) {
                        option.push(part);
                    }
                    option.push(heap);
                }
                option.extend(parts);
                visit(&option)
            })
        })
    }

    pub fn options(&self, position: &[u32]) -> Vec<Word> {
        let mut options = vec![];
        self.all_options(position, |option| {
            options.push(option.to_vec());
            true
        });
        options
    }

    pub fn is_lost(&mut self, position: &[u32]) -> Result<bool> {
        if let Some(&known) = self.is_lost.get(position) {
            return Ok(known);
        }
        let (mut unknown, mut count) = (vec![], 0);
        let mut is_lost = self.all_options(position, |option| {
            let known = self.is_lost.get(option);
            count += 1;
            unknown.extend(known.is_none().then(|| (option.iter().sum::<u32>(), option.to_vec())));
            known != Some(&true)
        });
        self.budget.spend(16 * count)?;
        unknown.sort_by_key(|(counters, _)| *counters);
        for (_, option) in unknown {
            is_lost = is_lost && !deep(|| self.is_lost(&option))?;
        }
        self.is_lost.insert(position.to_vec(), is_lost);
        Ok(is_lost)
    }

    /// Whether, beside each of these sums, the heap's own options give the outcome that a sum in its place has.
    pub fn plays_like(&mut self, heap: u32, word: &[u32], sums: &[Word]) -> Result<bool> {
        let own = &self.options[&heap];
        for sum in sums.iter().filter(|_| !own.is_empty()) {
            let in_heap = own.iter().map(|option| joined(option, sum));
            let mut is_lost = true;
            for option in in_heap.chain(self.options(sum).iter().map(|option| joined(word, option))) {
                self.budget.spend(16)?;
                is_lost = is_lost && !self.is_lost(&option)?;
            }
            if is_lost != self.is_lost(&joined(word, sum))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Sums of generating heaps, told apart by their outcomes beside each of some tests. It is Angluin's method.
pub struct Classes {
    words: Vec<Word>,
    /// By class, then by generator.
    next: Vec<Vec<usize>>,
    heaps: Vec<u32>,
}

impl Classes {
    /// The first test is the empty sum.
    pub fn new(heaps: &[u32], tests: &[Word], oracle: &mut Oracle) -> Result<Classes> {
        let mut row =
            |word: &[u32]| tests.iter().map(|test| oracle.is_lost(&joined(word, test))).collect::<Result<Vec<bool>>>();
        let (mut words, mut numbers, mut next) = (vec![vec![]], Map::from_iter([(row(&[])?, 0)]), vec![]);
        while let Some(word) = words.get(next.len()).cloned() {
            let mut own = vec![];
            for longer in heaps.iter().map(|&heap| joined(&word, &[heap])) {
                own.push(*numbers.entry(row(&longer)?).or_insert_with(|| (words.len(), words.push(longer)).0));
            }
            if words.len() > LARGEST_ORDER {
                return Err(Error::too_large(format!("the quotient has more than {LARGEST_ORDER} elements")));
            }
            next.push(own);
        }
        Ok(Classes { words, next, heaps: heaps.to_vec() })
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    fn after(&self, class: usize, heaps: &[u32]) -> usize {
        heaps.iter().fold(class, |class, heap| self.next[class][self.heaps.partition_point(|own| own < heap)])
    }

    /// A new test, if these heaps, added in this order, lead to a class with another outcome than they have.
    pub fn test_from(&self, heaps: &[u32], oracle: &mut Oracle) -> Result<Option<Word>> {
        let is_lost = oracle.is_lost(&joined(heaps, &[]))?;
        for cut in 1..=heaps.len() {
            if oracle.is_lost(&joined(&self.words[self.after(0, &heaps[..cut])], &heaps[cut..]))? != is_lost {
                return Ok(Some(joined(&heaps[cut..], &[])));
            }
        }
        Ok(None)
    }

    /// Heaps in two orders that lead to different classes, if there are any.
    pub fn disorder(&self) -> Option<[Vec<u32>; 2]> {
        let pairs = || self.heaps.iter().flat_map(|&a| self.heaps.iter().map(move |&b| [a, b]));
        let (class, [a, b]) = (0..self.words.len())
            .flat_map(|class| pairs().map(move |pair| (class, pair)))
            .find(|&(class, [a, b])| self.after(class, &[a, b]) != self.after(class, &[b, a]))?;
        Some([[a, b], [b, a]].map(|pair| [&self.words[class][..], &pair].concat()))
    }

    /// There must be no disorder.
    pub fn monoid(&self, oracle: &mut Oracle) -> Result<Monoid> {
        oracle.budget.spend(self.words.len().pow(2))?;
        Ok(Monoid {
            is_lost: self.words.iter().map(|word| oracle.is_lost(word)).collect::<Result<_>>()?,
            product: (0..self.words.len())
                .map(|x| self.words.iter().map(|word| self.after(x, word) as u16).collect())
                .collect(),
            generators: self.heaps.iter().copied().zip(self.next[0].iter().copied()).collect(),
            words: self.words.clone(),
        })
    }
}
