//! The store of canonical forms. Each value is kept once, so two games are equal exactly when their ids are.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};
use smallvec::SmallVec;

use super::dyadic::Dyadic;
use super::nus::Nus;
use super::stoppers::Stoppers;
use super::{Canonical, Form, Player, Thermograph};
use crate::base::{Budget, Error, Map, Result, hash_of, stack::deep};

/// The largest nimber whose options are ever listed.
const MAX_LISTED_NIMBER: u32 = 1 << 24;

/// One player's options.
pub(super) type Options = SmallVec<[Form; 12]>;

pub(super) struct Node {
    /// The Left stop and the Right stop.
    pub stops: [Dyadic; 2],
    /// A number has neither this nor options: it is its own stop.
    nus: Option<Box<Nus>>,
    /// Where each player's options are in the pool. A compact form has none until they are needed.
    options: [Range<u32>; 2],
    /// All nimbers from this one on compare alike with the game. It saturates.
    pub remote_star: u32,
    /// So do all counts of ups, or of downs, from this one on.
    pub remote_ups: u32,
}

/// Whether a player likes a game that is being simplified at least as much as a form.
pub(super) type Verdicts = Map<(Player, Form), bool>;

pub struct Forms {
    nodes: Vec<Node>,
    /// The options of all forms, end to end.
    pub(super) pool: Vec<Form>,
    /// Every form, under the hash of its compact form or else of its options.
    compact: HashTable<Form>,
    /// The numbers, each with half of its hash, which saves a look at its node.
    numbers: HashTable<(u32, Form)>,
    general: HashTable<Form>,
    /// For a number x, where x, x*, x*2, … are in the pool. The nimbers share it as their options.
    ladders: Map<Dyadic, Range<u32>>,
    pub(super) order: Map<(Form, Form), bool>,
    pub(super) sums: Map<(Form, Form), Form>,
    pub(super) negatives: Map<Form, Form>,
    birthdays: Map<Form, BigUint>,
    pub(super) exported: Map<Form, Canonical>,
    pub(super) imported: Map<Canonical, Form>,
    /// A spare table, so that `build` need not allocate one.
    pub(super) verdicts: Verdicts,
    pub(super) stoppers: Stoppers,
    pub(super) walls: Map<Form, Arc<Thermograph>>,
}

impl Default for Forms {
    fn default() -> Forms {
        let mut forms = Forms {
            nodes: Vec::new(),
            pool: Vec::new(),
            compact: HashTable::new(),
            numbers: HashTable::new(),
            general: HashTable::new(),
            ladders: Map::default(),
            order: Map::default(),
            sums: Map::default(),
            negatives: Map::default(),
            birthdays: Map::default(),
            exported: Map::default(),
            imported: Map::default(),
            verdicts: Map::default(),
            stoppers: Stoppers::default(),
            walls: Default::default(),
        };
        forms.nimber(0);
        forms
    }
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn narrow(index: usize) -> u32 {
    u32::try_from(index).expect("a store holds fewer than 2^32 forms and options")
}

impl Forms {
    /// `number` + `ups` × ↑ + *`nimber`. The number must be dyadic.
    pub fn nus(&mut self, number: &BigRational, ups: &BigInt, nimber: &BigUint) -> Form {
        let number = Dyadic::from_rational(number).expect("the caller checks that the number is dyadic");
        self.intern_nus(Nus { number, ups: ups.clone(), nimber: nimber.clone() })
    }

    /// The number must be dyadic.
    pub fn number(&mut self, number: &BigRational) -> Form {
        self.nus(number, &BigInt::ZERO, &BigUint::ZERO)
    }

    pub fn nimber(&mut self, n: u64) -> Form {
        self.intern_nus(Nus::starred(Dyadic::ZERO, n))
    }

    pub fn as_number(&self, g: Form) -> Option<BigRational> {
        self.dyadic(g).map(Dyadic::to_rational)
    }

    /// The number, the count of ups and the nimber, if `g` is their sum.
    pub fn as_nus(&self, g: Form) -> Option<(BigRational, BigInt, BigUint)> {
        self.compact(g).map(|nus| (nus.number.to_rational(), nus.ups.clone(), nus.nimber.clone()))
    }

    /// The number that play reaches when `player` starts.
    pub fn stop(&mut self, g: Form, player: Player, budget: &Budget) -> Result<BigRational> {
        budget.tick()?;
        Ok(self.node(g).stops[player as usize].to_rational())
    }

    /// The canonical options, in the order in which they print.
    pub fn options(&mut self, g: Form, player: Player, budget: &Budget) -> Result<Vec<Form>> {
        let mut options = self.unsorted_options(g, player, budget)?;
        if self.compact(g).is_none() {
            options.sort_by_cached_key(|&option| self.export(option));
        }
        Ok(options)
    }

    pub fn unsorted_options(&mut self, g: Form, player: Player, budget: &Budget) -> Result<Vec<Form>> {
        if let Some(x) = self.dyadic(g) {
            let option = match player {
                Player::Left => x.left_option(),
                Player::Right => (-x).left_option().map(|y| -&y),
            };
            return Ok(option.map(|y| self.intern_nus(y.into())).into_iter().collect());
        }
        let moves = self.moves(g, player, budget)?;
        budget.spend(moves.len())?;
        Ok(self.pool[moves].to_vec())
    }

    /// The height of the canonical form's game tree.
    pub fn birthday(&mut self, g: Form, budget: &Budget) -> Result<BigUint> {
        budget.tick()?;
        if let Some(day) = self.compact(g).map(|nus| nus.birthday()).or_else(|| self.birthdays.get(&g).cloned()) {
            return Ok(day);
        }
        let mut day = BigUint::ZERO;
        for index in Player::BOTH.map(|player| self.listed(g, player)).into_iter().flatten() {
            day = day.max(deep(|| self.birthday(self.pool[index], budget))? + 1u32);
        }
        self.birthdays.insert(g, day.clone());
        Ok(day)
    }

    #[inline]
    pub(super) fn node(&self, g: Form) -> &Node {
        &self.nodes[g.0 as usize]
    }

    #[inline]
    pub(super) fn compact(&self, g: Form) -> Option<Cow<'_, Nus>> {
        let number = || self.dyadic(g).map(|x| Cow::Owned(x.clone().into()));
        self.node(g).nus.as_deref().map(Cow::Borrowed).or_else(number)
    }

    #[inline]
    pub(super) fn dyadic(&self, g: Form) -> Option<&Dyadic> {
        let Node { stops: [stop, _], nus, options: [left, _], .. } = self.node(g);
        (nus.is_none() && left.is_empty()).then_some(stop)
    }

    /// Where the options of a form that is not compact are in the pool.
    #[inline]
    pub(super) fn listed(&self, g: Form, player: Player) -> Range<usize> {
        widen(&self.node(g).options[player as usize])
    }

    /// Where the options of any form are in the pool. A number has none: by the number avoidance theorem,
    /// nobody needs them in a sum with a game that is not a number.
    #[inline]
    pub(super) fn moves(&mut self, g: Form, player: Player, budget: &Budget) -> Result<Range<usize>> {
        if self.listed(g, player).is_empty() && self.dyadic(g).is_none() {
            self.spell_out(g, budget)?;
        }
        Ok(self.listed(g, player))
    }

    /// *m = {0, …, *(m - 1) | the same}, ↑* = {0, * | 0}, and otherwise G = {0 | G + ↓*} if G has ups.
    #[cold]
    fn spell_out(&mut self, g: Form, budget: &Budget) -> Result<()> {
        let Some(nus) = self.compact(g).map(Cow::into_owned) else { return Ok(()) };
        self.nodes[g.0 as usize].options = match nus.leader() {
            None => {
                let Some(count) = nus.nimber.to_u32().filter(|&count| count <= MAX_LISTED_NIMBER) else {
                    return Err(Error::too_large(format!("a nimber past *{MAX_LISTED_NIMBER} has too many options")));
                };
                let ladder = self.ladder(&nus.number, count, budget)?;
                [ladder.clone(), ladder]
            }
            Some(leader) => {
                let up_star = nus.ups.magnitude().is_one() && nus.nimber.is_one();
                let own = self.ladder(&nus.number, if up_star { 2 } else { 1 }, budget)?;
                let reply = self.intern_nus(nus.step_towards(leader.other()));
                let other = self.list(&[reply]);
                if leader == Player::Left { [own, other] } else { [other, own] }
            }
        };
        Ok(())
    }

    /// The first `count` of x, x*, x*2, … in the pool.
    fn ladder(&mut self, x: &Dyadic, count: u32, budget: &Budget) -> Result<Range<u32>> {
        let mut ladder = self.ladders.get(x).cloned().unwrap_or_default();
        if ladder.len() < count as usize {
            let mut rungs = Vec::new();
            for nimber in 0..count.next_power_of_two() {
                budget.tick()?;
                rungs.push(self.intern_nus(Nus::starred(x.clone(), nimber.into())));
            }
            ladder = self.list(&rungs);
            self.ladders.insert(x.clone(), ladder.clone());
        }
        Ok(ladder.start..ladder.start + count)
    }

    fn list(&mut self, options: &[Form]) -> Range<u32> {
        let start = narrow(self.pool.len());
        self.pool.extend_from_slice(options);
        start..narrow(self.pool.len())
    }

    fn push(&mut self, node: Node) -> Form {
        self.nodes.push(node);
        Form(narrow(self.nodes.len() - 1))
    }

    pub(super) fn intern_number(&mut self, x: Dyadic) -> Form {
        let (half, whole) = (hash_of(&x) as u32, |half: u32| u64::from(half) << 32 | u64::from(half));
        if let Some(&(_, known)) = self.numbers.find(whole(half), |&(its, g)| its == half && self.dyadic(g) == Some(&x))
        {
            return known;
        }
        let (stops, options) = ([x.clone(), x], [0..0, 0..0]);
        let g = self.push(Node { stops, nus: None, options, remote_star: 2, remote_ups: 2 });
        self.numbers.insert_unique(whole(half), (half, g), |&(its, _)| whole(its));
        g
    }

    pub(super) fn intern_nus(&mut self, nus: Nus) -> Form {
        if nus.as_number().is_some() {
            return self.intern_number(nus.number);
        }
        let hash = hash_of(&Some(&nus));
        if let Some(&known) = self.compact.find(hash, |&g| self.node(g).nus.as_deref() == Some(&nus)) {
            return known;
        }
        let saturated = |n: &BigUint| n.to_u32().unwrap_or(u32::MAX);
        let g = self.push(Node {
            stops: [nus.number.clone(), nus.number.clone()],
            options: [0..0, 0..0],
            remote_star: (saturated(&nus.nimber) | 1).saturating_add(1),
            remote_ups: saturated(nus.ups.magnitude()).saturating_add(2),
            nus: Some(Box::new(nus)),
        });
        self.compact.insert_unique(hash, g, |g| hash_of(&self.nodes[g.0 as usize].nus.as_deref()));
        g
    }

    /// The options must be those of a canonical form that is not compact.
    pub(super) fn intern(&mut self, options: &mut [Options; 2]) -> Form {
        options.iter_mut().for_each(|side| side.sort_unstable());
        let key = [&options[0][..], &options[1][..]];
        let hash = hash_of(&key);
        if let Some(&known) = self.general.find(hash, |&g| self.node(g).sides(&self.pool) == key) {
            return known;
        }
        let below = || options.iter().flatten().map(|&option| self.node(option));
        let g = Node {
            stops: Player::BOTH
                .map(|player| self.best_stop(key[player as usize], player).expect("only numbers lack options").clone()),
            nus: None,
            remote_star: below().map(|node| node.remote_star).fold(0, u32::max),
            remote_ups: below().map(|node| node.remote_ups).fold(0, u32::max).saturating_add(1),
            options: key.map(|side| self.list(side)),
        };
        let g = self.push(g);
        self.general.insert_unique(hash, g, |g| hash_of(&self.nodes[g.0 as usize].sides(&self.pool)));
        g
    }

    /// The best number that `player` can reach by moving to one of `options`.
    pub(super) fn best_stop(&self, options: &[Form], player: Player) -> Option<&Dyadic> {
        let stops = options.iter().map(|&option| &self.node(option).stops[player.other() as usize]);
        if player == Player::Left { stops.max() } else { stops.min() }
    }
}

impl Node {
    /// Both players' options, for a form that is not compact.
    pub fn sides<'a>(&self, pool: &'a [Form]) -> [&'a [Form]; 2] {
        [&pool[widen(&self.options[0])], &pool[widen(&self.options[1])]]
    }
}
