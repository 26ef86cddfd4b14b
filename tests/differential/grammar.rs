//! Reads `programs.grammar`, which describes its own format, and writes programs from it.

use std::collections::BTreeMap;
use std::mem::replace;

use fastrand::Rng;

/// A rule that is nested in itself this often takes its first alternative.
const MAX_NESTING: usize = 3;

pub struct Family {
    pub name: &'static str,
    /// The family whose rules it has where it has none of its own.
    parent: Option<&'static str>,
    /// Each alternative stands as often as its weight says.
    rules: BTreeMap<&'static str, Vec<&'static str>>,
}

pub struct Grammar(Vec<Family>);

/// The choices that make one program. A smaller number is a simpler choice, and a missing one is 0.
pub type Choices = Vec<usize>;

impl Grammar {
    pub fn read(text: &'static str) -> Grammar {
        let (mut families, mut rule) = (Vec::<Family>::new(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(heading) = line.strip_prefix('[') {
                let mut names = heading.trim_end_matches(']').split(": ");
                families.push(Family { name: names.next().unwrap(), parent: names.next(), rules: BTreeMap::new() });
                continue;
            }
            let alternatives;
            (rule, alternatives) = match line.strip_prefix("  ") {
                Some(more) => (rule, more),
                None => line.split_once(':').expect("a rule starts with its name"),
            };
            let listed = families.last_mut().expect("a rule is in a family").rules.entry(rule).or_default();
            for alternative in alternatives.split(" ¦ ").map(str::trim).filter(|text| !text.is_empty()) {
                let weighted =
                    alternative.split_once("× ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
                let (weight, text) = weighted.unwrap_or((1, alternative));
                listed.extend(std::iter::repeat_n(if text == "ε" { "" } else { text }, weight));
            }
        }
        Grammar(families)
    }

    /// The families that are run, each with the lines of `--stats` that it aims at.
    pub fn families(&self) -> impl Iterator<Item = (&Family, &[&'static str])> {
        self.0.iter().filter_map(|family| Some((family, &family.rules.get("aims")?[..])))
    }

    fn family(&self, name: &str) -> &Family {
        self.0.iter().find(|family| family.name == name).unwrap_or_else(|| panic!("there is no family `{name}`"))
    }

    fn alternatives<'g>(&'g self, family: &'g Family, rule: &str) -> &'g [&'static str] {
        if let Some(own) = family.rules.get(rule) {
            return own;
        }
        self.alternatives(self.family(family.parent.unwrap_or_else(|| panic!("there is no rule `{rule}`"))), rule)
    }

    pub fn random(&self, family: &Family, seed: u64) -> (String, Choices) {
        let mut rng = Rng::with_seed(seed);
        self.write(family, &mut |count| rng.usize(..count))
    }

    pub fn replay(&self, family: &Family, choices: &[usize]) -> (String, Choices) {
        let mut choices = choices.iter();
        self.write(family, &mut |count| choices.next().map_or(0, |choice| choice % count))
    }

    fn write(&self, family: &Family, choose: &mut dyn FnMut(usize) -> usize) -> (String, Choices) {
        let mut writer =
            Writer { grammar: self, family, it: "", choose, made: vec![], open: vec![], kept: BTreeMap::new() };
        (writer.rule("program", &[]).replace(" ¶ ", "\n").replace('¶', "\n"), writer.made)
    }
}

struct Writer<'a> {
    grammar: &'a Grammar,
    family: &'a Family,
    /// The coordinate whose kind is that family.
    it: &'static str,
    choose: &'a mut dyn FnMut(usize) -> usize,
    made: Choices,
    /// The rules being expanded.
    open: Vec<&'static str>,
    kept: BTreeMap<&'static str, String>,
}

impl Writer<'_> {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        let choice = (self.choose)(among.len());
        self.made.push(choice);
        among[choice]
    }

    fn rule(&mut self, name: &'static str, scope: &[&'static str]) -> String {
        if name == "var" {
            return if scope.is_empty() { "2" } else { self.pick(scope) }.to_owned();
        }
        if name == "it" {
            return self.it.to_owned();
        }
        let alternatives = self.grammar.alternatives(self.family, name);
        let is_deep = self.open.iter().filter(|open| **open == name).count() + 1 >= MAX_NESTING;
        let template = if is_deep { alternatives[0] } else { self.pick(alternatives) };
        self.open.push(name);
        let text = self.fill(template, scope);
        self.open.pop();
        text
    }

    fn kept(&mut self, name: &'static str, scope: &[&'static str]) -> String {
        let expansion = self.kept.get(name).cloned().unwrap_or_else(|| self.rule(name, scope));
        self.kept.insert(name, expansion.clone());
        expansion
    }

    /// The rule as the kind of this coordinate has it.
    fn rule_of_kind(&mut self, coordinate: &'static str, name: &'static str, scope: &[&'static str]) -> String {
        let kind = self.grammar.family(&self.kept(coordinate, scope));
        let outer = (replace(&mut self.family, kind), replace(&mut self.it, coordinate));
        let text = self.rule(name, scope);
        (self.family, self.it) = outer;
        text
    }

    fn fill(&mut self, mut template: &'static str, scope: &[&'static str]) -> String {
        let mut text = String::new();
        while let Some(start) = template.find(['$', '@']) {
            let is_kept = template[start..].starts_with('@');
            text += &template[..start];
            template = &template[start + 1..];
            let name = take_name(&mut template);
            let of_kind = template.strip_prefix('·').map(|rest| {
                template = rest;
                take_name(&mut template)
            });
            let mut scope = scope.to_vec();
            if let Some(names) = template.strip_prefix('‹') {
                let added;
                (added, template) = names.split_once('›').expect("a list of variables is closed");
                scope.extend(added.split(' '));
            }
            text += &match of_kind {
                Some(rule) => self.rule_of_kind(name, rule, &scope),
                None if is_kept => self.kept(name, &scope),
                None => self.rule(name, &scope),
            };
        }
        text + template
    }
}

fn take_name(text: &mut &'static str) -> &'static str {
    let name;
    (name, *text) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(text.len()));
    name
}
