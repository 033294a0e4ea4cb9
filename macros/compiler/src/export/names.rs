//! PDDL names: ASCII, distinct whatever their case, and none of PDDL's own words.

use crate::model::{Domain, Level, Name};
use crate::pddl::{object_spelling, spelling};
use std::collections::BTreeMap;

const RESERVED: &str = "and or not imply exists forall when either increase decrease assign scale-up scale-down \
                        object number preference total-cost amount none";

/// The names that are taken, each with the last number that was appended to it.
pub(super) struct Namespace(BTreeMap<String, usize>);

impl Default for Namespace {
    fn default() -> Self {
        Self(RESERVED.split(' ').map(|word| (word.into(), 1)).collect())
    }
}

impl Namespace {
    pub(super) fn fresh(&mut self, wish: &str) -> String {
        let escape = |letter: char| {
            if letter.is_ascii() { letter.to_string() } else { format!("u{:x}", u32::from(letter)) }
        };
        let mut stem: String = wish.chars().map(escape).collect();
        let looks_like_number = stem
            .strip_prefix("n-")
            .is_some_and(|rest| rest.trim_start_matches("minus-").parse::<u64>().is_ok());
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) || looks_like_number {
            stem.insert(0, 'x');
        }
        let (mut name, mut count) = (stem.clone(), self.0.get(&stem).copied().unwrap_or(1));
        while self.0.contains_key(&name) {
            count += 1;
            name = format!("{stem}-{count}");
        }
        self.0.extend([(name.clone(), 1), (stem, count)]);
        name
    }

    fn declare<'a>(&mut self, domain: &Domain, names: impl Iterator<Item = &'a Name>) -> Vec<String> {
        names.map(|name| self.fresh(&spelling(domain, name))).collect()
    }
}

pub(super) struct Names {
    /// Predicates, functions and types, which some planners do not keep apart.
    pub symbols: Namespace,
    pub facts: Vec<String>,
    pub types: Vec<String>,
    pub objects: Vec<String>,
    pub verbs: Vec<String>,
    pub domain: String,
    pub level: String,
}

impl Names {
    pub(super) fn new(domain: &Domain, level: &Level) -> Self {
        let (mut symbols, mut objects) = (Namespace::default(), Namespace::default());
        Self {
            facts: symbols.declare(domain, domain.facts.iter().map(|fact| &fact.name)),
            types: symbols.declare(domain, domain.types.iter().map(|ty| &ty.name)),
            objects: level
                .all_objects(domain)
                .map(|object| objects.fresh(&object_spelling(domain, &object.name)))
                .collect(),
            verbs: Namespace::default().declare(domain, domain.verbs.iter().map(|verb| &verb.name)),
            domain: Namespace::default().fresh(&spelling(domain, &domain.name)),
            level: Namespace::default().fresh(&spelling(domain, &level.name)),
            symbols,
        }
    }
}

pub(super) fn number(value: i64) -> String {
    if value < 0 { format!("n-minus-{}", value.unsigned_abs()) } else { format!("n-{value}") }
}
