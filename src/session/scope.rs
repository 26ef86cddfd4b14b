//! The names in force, and the linking that ties a definition to them.

use std::sync::Arc;

use super::Described;
use crate::base::{Map, Name, Set, SourceId, Sources, Span, words};
use crate::builtin::Builtin;
use crate::ir::Unit;
use crate::theory;
use crate::value::{Global, Linked, Member, Value};

#[derive(Clone)]
enum Meaning {
    /// A `let`, or a definition of the prelude or an imported file, which keeps that file's names.
    Value(Value),
    /// A `game` or `def`. It is linked when it is named.
    Unit(Arc<Unit>),
}

#[derive(Clone)]
struct Binding {
    meaning: Meaning,
    /// The statement that made it.
    span: Span,
    is_let: bool,
    /// The names whose definitions a `let`'s value may hold.
    holds: Vec<Name>,
    rank: usize,
}

#[derive(Clone, Default)]
pub struct Scope {
    bindings: Map<Name, Binding>,
    /// The definitions that are linked to the names in force.
    linked: Map<Name, Value>,
    /// For each name, the linked definitions that read it.
    readers: Map<Name, Vec<Name>>,
    /// The files whose definitions have been taken in.
    merged: Set<SourceId>,
    count: usize,
    /// The identities of the definitions that have gone out of force since they were last taken.
    pub replaced: Set<u64>,
}

/// What an import has brought, beside the prelude.
pub struct Merged {
    pub names: Vec<Offer>,
    /// The file, and those that it imports.
    pub files: Vec<SourceId>,
}

pub struct Offer {
    pub name: Name,
    pub source: SourceId,
    /// It is not if its file had been taken in before.
    pub is_taken: bool,
}

impl Scope {
    /// What a `let` has stored.
    pub fn value(&self, name: &str) -> Option<&Value> {
        match &self.bindings.get(name)?.meaning {
            Meaning::Value(value) => Some(value),
            Meaning::Unit(_) => None,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bindings.keys().map(|name| &**name)
    }

    pub fn define(&mut self, unit: Arc<Unit>) {
        self.bind(
            unit.name.clone(),
            Binding { span: unit.span, meaning: Meaning::Unit(unit), is_let: false, holds: vec![], rank: 0 },
        );
    }

    pub fn set(&mut self, name: Name, value: Value, span: Span, holds: Vec<Name>) {
        self.bind(name, Binding { meaning: Meaning::Value(value), span, is_let: true, holds, rank: 0 });
    }

    fn bind(&mut self, name: Name, binding: Binding) {
        self.count += 1;
        if let Some(Binding { meaning: Meaning::Value(old), is_let: false, .. }) =
            self.bindings.insert(name.clone(), Binding { rank: self.count, ..binding })
        {
            self.replaced.extend(identity(&old));
        }
        let mut stale = vec![name];
        while let Some(name) = stale.pop() {
            self.replaced.extend(self.linked.remove(&name).as_ref().and_then(identity));
            stale.extend(self.readers.remove(&name).into_iter().flatten());
        }
    }

    /// Links every definition for good, as at the end of an imported file.
    pub fn close(mut self, source: SourceId, last_id: &mut u64) -> Scope {
        self.link_names(self.in_order().into_iter().map(|(name, _)| name).collect(), last_id);
        for (name, value) in self.linked {
            self.bindings.entry(name).and_modify(|binding| binding.meaning = Meaning::Value(value));
        }
        self.merged.extend(self.bindings.values().map(|binding| binding.span.source).chain([source]));
        Scope { bindings: self.bindings, merged: self.merged, count: self.count, ..Scope::default() }
    }

    /// Takes in the definitions of a closed scope, but each file's only once.
    pub fn merge(&mut self, other: &Scope) -> Merged {
        let mut names = vec![];
        for (name, binding) in other.in_order().into_iter().filter(|(_, its)| its.span.source != SourceId::PRELUDE) {
            let source = binding.span.source;
            let is_taken = !self.merged.contains(&source);
            if is_taken {
                self.bind(name.clone(), binding);
            }
            names.push(Offer { name, source, is_taken });
        }
        self.merged.extend(&other.merged);
        Merged { names, files: other.merged.iter().copied().filter(|&file| file != SourceId::PRELUDE).collect() }
    }

    fn in_order(&self) -> Vec<(Name, Binding)> {
        let mut all: Vec<(Name, Binding)> =
            self.bindings.iter().map(|(name, binding)| (name.clone(), binding.clone())).collect();
        all.sort_by_key(|(_, binding)| binding.rank);
        all
    }

    /// Ties a statement, and every definition that it reaches, to the names in force.
    /// The statement alone sees the `given` names, in place of any others.
    pub fn link(&mut self, statement: Arc<Unit>, given: &[(&str, Value)], last_id: &mut u64) -> Linked {
        self.link_names(statement.globals.iter().map(|global| global.name.clone()).collect(), last_id);
        Linked::new(&self.group(&[statement], given, false, last_id), 0)
    }

    fn link_names(&mut self, mut names: Vec<Name>, last_id: &mut u64) {
        let (mut units, mut places): (Vec<Arc<Unit>>, Map<Name, usize>) = Default::default();
        while let Some(name) = names.pop() {
            if let Some(Binding { meaning: Meaning::Unit(unit), .. }) = self.bindings.get(&name)
                && !self.linked.contains_key(&name)
                && places.try_insert(name, units.len()).is_ok()
            {
                names.extend(unit.globals.iter().map(|global| global.name.clone()));
                units.push(unit.clone());
            }
        }
        let reads =
            |unit: &Arc<Unit>| unit.globals.iter().filter_map(|global| places.get(&global.name).copied()).collect();
        for (batch, recurses) in batches(units.iter().map(reads).collect()) {
            let batch: Vec<Arc<Unit>> = batch.into_iter().map(|index| units[index].clone()).collect();
            let group = self.group(&batch, &[], recurses, last_id);
            for (index, unit) in batch.iter().enumerate() {
                self.linked.insert(unit.name.clone(), Linked::new(&group, index).into_value());
                for global in &unit.globals {
                    self.readers.entry(global.name.clone()).or_default().push(unit.name.clone());
                }
            }
        }
    }

    /// Every definition that the units read is one of them, or is linked already.
    fn group(&self, units: &[Arc<Unit>], given: &[(&str, Value)], recurses: bool, last_id: &mut u64) -> Arc<[Member]> {
        let places: Map<&Name, usize> = units.iter().map(|unit| &unit.name).zip(0..).collect();
        let resolve =
            |name: &Name| match (self.bindings.get(name).map(|binding| &binding.meaning), self.linked.get(name)) {
                _ if let Some((_, value)) = given.iter().find(|(own, _)| **own == **name) => {
                    Global::Value(value.clone())
                }
                (Some(Meaning::Value(value)), _) | (_, Some(value)) => Global::Value(value.clone()),
                (Some(Meaning::Unit(_)), _) => Global::Member(places[name]),
                (None, _) => Builtin::named(name)
                    .map_or_else(|| self.missing(name), |builtin| Global::Value(Value::builtin(builtin))),
            };
        let member = |unit: &Arc<Unit>| {
            *last_id += 1;
            let globals = unit.globals.iter().map(|global| resolve(&global.name)).collect();
            Member { id: *last_id, unit: unit.clone(), globals, recurses }
        };
        let mut members = Vec::from_iter(units.iter().map(member));
        Member::spare_relays(&mut members);
        members.into()
    }

    fn missing(&self, name: &str) -> Global {
        Global::Missing { near: nearest_name(name, self.names()).map(Name::from) }
    }

    /// The names that a unit reads, directly or through definitions.
    pub fn reach(&self, unit: &Unit) -> Vec<Name> {
        let mut names: Vec<Name> = unit.globals.iter().map(|global| global.name.clone()).collect();
        names.retain(|name| self.bindings.get(name).is_none_or(|binding| !binding.is_let || !binding.holds.is_empty()));
        let mut seen: Set<Name> = names.iter().cloned().collect();
        let mut next = 0;
        while let Some(name) = names.get(next) {
            let more: Vec<Name> = match self.bindings.get(name) {
                Some(Binding { meaning: Meaning::Unit(unit), .. }) => {
                    unit.globals.iter().map(|global| global.name.clone()).collect()
                }
                Some(binding) => binding.holds.clone(),
                None => vec![],
            };
            names.extend(more.into_iter().filter(|name| seen.insert(name.clone())));
            next += 1;
        }
        names
    }

    /// The `let`s whose values hold the present definition of a name.
    pub fn holders(&self, name: &Name) -> Vec<Name> {
        let holds = |(own, binding): &(Name, Binding)| own != name && binding.holds.contains(name);
        self.in_order().into_iter().filter(holds).map(|(own, _)| own).collect()
    }

    pub fn describe(&self, sources: &Sources) -> Vec<Described> {
        let describe = |(name, binding): (Name, Binding)| {
            let heading = |linked: &Linked| {
                format!("{} {}", if linked.game().is_some() { "game" } else { "def" }, linked.heading())
            };
            let heading = match &binding.meaning {
                Meaning::Value(Value::Ruleset(ruleset)) if !binding.is_let => heading(ruleset.definition()),
                Meaning::Value(Value::Definition(linked)) if !binding.is_let => heading(linked),
                Meaning::Value(value) => format!("let {name} = {}", value.brief()),
                Meaning::Unit(unit) => {
                    let unlinked = Member { id: 0, unit: unit.clone(), globals: vec![], recurses: false };
                    heading(&Linked::new(&Arc::from([unlinked]), 0))
                }
            };
            let comment = sources.get(binding.span.source).comment_above(binding.span.start());
            let (source, in_prelude) =
                (sources.text(binding.span).to_owned(), binding.span.source == SourceId::PRELUDE);
            Described { name, heading, comment, source, in_prelude }
        };
        self.in_order().into_iter().map(describe).collect()
    }
}

/// The defined or built-in name that an unknown one is most likely a slip for.
pub fn nearest_name<'a>(name: &str, defined: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let known = defined
        .filter(|own| name.starts_with('_') || !own.starts_with('_'))
        .take(2000)
        .chain(Builtin::ALL.iter().map(|builtin| builtin.name()));
    words::nearest(name, known.chain(["true", "false", "none"]))
}

fn identity(definition: &Value) -> Option<u64> {
    match definition {
        Value::Definition(linked) => Some(linked.id),
        Value::Ruleset(ruleset) => Some(ruleset.definition().id),
        _ => None,
    }
}

/// The groups of definitions that read each other, each after those that it reads, and whether each recurses.
fn batches(reads: Vec<Vec<usize>>) -> Vec<(Vec<usize>, bool)> {
    let edges = reads.iter().enumerate().flat_map(|(reader, read)| read.iter().map(move |&index| (reader, index)));
    let with_recursion = |mut group: Vec<usize>| {
        group.sort_unstable();
        let recurses = group.len() > 1 || reads[group[0]].contains(&group[0]);
        (group, recurses)
    };
    theory::components(reads.len(), edges).into_iter().map(with_recursion).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_recursions_are_two_groups() {
        let batches = super::batches(vec![vec![0, 1], vec![2], vec![3], vec![2]]);
        assert_eq!(batches, [(vec![2, 3], true), (vec![1], false), (vec![0], true)]);
    }
}
