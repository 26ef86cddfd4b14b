//! The names in force, and the linking that ties a definition to them.

use std::sync::Arc;

use super::Described;
use crate::base::{Map, Name, Set, SourceId, Sources, Span, words};
use crate::builtin::Builtin;
use crate::ir::Unit;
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
}

impl Scope {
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
        self.bindings.insert(name.clone(), Binding { rank: self.count, ..binding });
        let mut stale = vec![name];
        while let Some(name) = stale.pop() {
            self.linked.remove(&name);
            stale.extend(self.readers.remove(&name).into_iter().flatten());
        }
    }

    /// Links every definition for good, as at the end of an imported file.
    pub fn close(mut self, last_id: &mut u64) -> Scope {
        for (name, binding) in self.in_order() {
            if let Meaning::Unit(unit) = &binding.meaning {
                let value = self
                    .linked
                    .get(&name)
                    .cloned()
                    .unwrap_or_else(|| self.link(unit.clone(), true, last_id).into_value());
                self.bindings.insert(name, Binding { meaning: Meaning::Value(value), ..binding });
            }
        }
        self.merged.extend(self.bindings.values().map(|binding| binding.span.source));
        Scope { bindings: self.bindings, merged: self.merged, count: self.count, ..Scope::default() }
    }

    /// Takes in the definitions of a closed scope, but each file's only once.
    pub fn merge(&mut self, other: &Scope) {
        for (name, binding) in other.in_order() {
            if !self.merged.contains(&binding.span.source) {
                self.bind(name, binding);
            }
        }
        self.merged.extend(&other.merged);
    }

    fn in_order(&self) -> Vec<(Name, Binding)> {
        let mut all: Vec<(Name, Binding)> =
            self.bindings.iter().map(|(name, binding)| (name.clone(), binding.clone())).collect();
        all.sort_by_key(|(_, binding)| binding.rank);
        all
    }

    /// Ties a unit, and every definition that it reaches and that is not yet linked, to the names in force.
    pub fn link(&mut self, root: Arc<Unit>, is_defined: bool, last_id: &mut u64) -> Linked {
        let mut places: Map<Name, usize> = is_defined.then(|| (root.name.clone(), 0)).into_iter().collect();
        let (mut units, mut members) = (vec![root], vec![]);
        while let Some(unit) = units.get(members.len()).cloned() {
            let mut resolve =
                |name: &Name| match (self.bindings.get(name).map(|binding| &binding.meaning), self.linked.get(name)) {
                    (Some(Meaning::Value(value)), _) | (_, Some(value)) => Global::Value(value.clone()),
                    (Some(Meaning::Unit(unit)), _) => {
                        Global::Member(*places.entry(name.clone()).or_insert_with(|| {
                            units.push(unit.clone());
                            units.len() - 1
                        }))
                    }
                    (None, _) => Builtin::named(name)
                        .map_or_else(|| self.missing(name), |builtin| Global::Value(Value::builtin(builtin))),
                };
            let globals = unit.globals.iter().map(|global| resolve(&global.name)).collect();
            *last_id += 1;
            members.push(Member { id: *last_id, unit, globals, recurses: true });
        }
        mark_recursion(&mut members);
        let group: Arc<[Member]> = members.into();
        for (index, member) in group.iter().enumerate().skip(usize::from(!is_defined)) {
            self.linked.insert(member.unit.name.clone(), Linked::new(&group, index).into_value());
            for global in &member.unit.globals {
                self.readers.entry(global.name.clone()).or_default().push(member.unit.name.clone());
            }
        }
        Linked::new(&group, 0)
    }

    fn missing(&self, name: &str) -> Global {
        let known = self.names().take(2000).chain(Builtin::ALL.iter().map(|builtin| builtin.name()));
        Global::Missing { near: words::nearest(name, known.chain(["true", "false", "none"])).map(Name::from) }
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
            let above = sources.get(binding.span.source).text[..binding.span.start()].lines().rev();
            let mut comment: Vec<&str> = above.map_while(|line| line.strip_prefix('#')).map(str::trim).collect();
            comment.reverse();
            let (source, in_prelude) =
                (sources.text(binding.span).to_owned(), binding.span.source == SourceId::PRELUDE);
            Described { name, heading, comment: comment.join("\n"), source, in_prelude }
        };
        self.in_order().into_iter().map(describe).collect()
    }
}

/// Clears `recurses` for the members that no cycle leads to, and then for those that lead to none.
fn mark_recursion(members: &mut [Member]) {
    let callees = |member: &Member| -> Vec<usize> {
        member
            .globals
            .iter()
            .filter_map(|global| if let Global::Member(index) = global { Some(*index) } else { None })
            .collect()
    };
    let forward: Vec<Vec<usize>> = members.iter().map(callees).collect();
    let mut backward = vec![vec![]; members.len()];
    for (caller, callees) in forward.iter().enumerate() {
        callees.iter().for_each(|&callee| backward[callee].push(caller));
    }
    for (edges, reverse) in [(&forward, &backward), (&backward, &forward)] {
        let mut waiting: Vec<usize> = reverse.iter().map(Vec::len).collect();
        let mut free: Vec<usize> = (0..members.len()).filter(|&index| waiting[index] == 0).collect();
        while let Some(index) = free.pop() {
            members[index].recurses = false;
            for &next in &edges[index] {
                waiting[next] -= 1;
                free.extend((waiting[next] == 0).then_some(next));
            }
        }
    }
}
