//! A state by name.
//!
//! A fact that no verb can change any more has no bits, yet its value is progress: a tree that was picked before
//! its level was ground again. So the save also holds what each such fact stands at.

use super::Restored;
use super::digest::record;
use super::envelope::Envelope;
use super::names::{Named, NamedValue, Namer, Resolver, Setting, name_of};
use super::pools::PoolsRecord;
use crate::level::{Generations, RawInstance};
use crate::{Domain, Level, State};
use alloc::collections::BTreeSet;
use alloc::{string::String, vec::Vec};
use bitplan_tables::model::{FactId, ObjectId, Value};
use serde::{Deserialize, Serialize};

/// A [`State`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedState(
    #[serde(deserialize_with = "Envelope::open")] Envelope<StateRecord, Constants, PoolsRecord>,
);

record! {
    StateRecord {
        level: String,
        facts: Vec<Setting>,
    }
}

record! {
    /// The facts that are not `fixed`, and have no bits.
    Constants {
        set: Vec<Setting>,
        unset: Vec<Unset>,
    }
}

record! {
    /// The value of each instance of a fact that the save does not list. There may be too many to name.
    Unset {
        fact: String,
        /// For each parameter, the objects that the level had.
        objects: Vec<Vec<String>>,
        value: NamedValue,
    }
}

impl SavedState {
    /// The name of the level that it was made in.
    pub fn level_name(&self) -> &str {
        &self.0.contents.level
    }
}

impl<D: Domain> State<D> {
    /// Every fact that is not `fixed`, by name. It needs the feature `serde`.
    pub fn save(&self) -> SavedState {
        let namer = Namer::new(&self.level);
        let (record, pools) = (
            StateRecord::new(&namer, &self.words, &self.generations),
            PoolsRecord::new(&namer, &self.generations),
        );
        SavedState(Envelope::seal(record, Constants::new(&namer), pools))
    }

    /// The saved state in `level`. Facts that are new since the save, or about new objects, are as the level starts.
    /// It needs the feature `serde`.
    pub fn restore(saved: &SavedState, level: &Level<D>) -> Restored<Self> {
        let Envelope { contents, additions, extensions, .. } = &saved.0;
        let mut resolver = Resolver::new(Namer::new(level), saved.level_name());
        extensions.iter().for_each(|pools| resolver.pools(pools));
        let words = resolver.state(contents, additions.as_ref()).into();
        let generations = resolver.generations.clone();
        resolver.finish(Self { level: level.clone(), words, generations })
    }
}

impl StateRecord {
    pub fn new(namer: &Namer<'_>, state: &[u64], generations: &Generations) -> Self {
        let (facts, slots) = (namer.tables.facts(), namer.tables.pools().slots());
        let exists = |object: u32| !slots.contains(&object) || generations.is_in_use(object);
        let rows = (0..namer.facts.len() as u32).flat_map(|fact| facts.rows.of(fact));
        let rows = rows.filter(|row| facts.first_bit.get(*row) != 0 && facts.rows.get(*row).1.all(exists));
        Self {
            level: namer.tables.names().level.get(0).into(),
            facts: rows.map(|row| namer.row(row, state)).collect(),
        }
    }
}

impl Resolver<'_> {
    /// Its pools have been read.
    pub fn state(&mut self, record: &StateRecord, constants: Option<&Constants>) -> Vec<u64> {
        let (facts, pools) = (self.tables.facts(), self.tables.pools());
        let mut state: Vec<u64> = facts.initial_state().collect();
        let listed = record.facts.iter().chain(constants.iter().flat_map(|constants| &constants.set));
        let names = listed.clone().map(|setting| (&setting.fact.name, &setting.fact.arguments)).collect();
        let unset = constants.iter().flat_map(|constants| &constants.unset);
        let unset: Vec<Setting> = unset.flat_map(|unset| unset.settings(&self.namer, &names)).collect();
        listed.chain(&unset).for_each(|setting| self.store(setting, &mut state));
        for (slot, fact) in pools.slots().filter_map(|slot| Some((slot, pools.fact_of(slot)?))) {
            _ = facts.set(
                facts.slot(fact, &[ObjectId(slot)]),
                Value::Bool(self.generations.is_in_use(slot)),
                &mut state,
            );
        }
        state
    }
}

impl Constants {
    pub fn new(namer: &Namer<'_>) -> Self {
        let (tables, facts) = (namer.tables, namer.tables.facts());
        let (domain, mut constants) = (tables.domain(), Self { set: Vec::new(), unset: Vec::new() });
        let stored = domain
            .declared_facts()
            .iter()
            .zip(0..)
            .filter(|(declared, _)| !declared.fixed && declared.derived.is_none());
        for (declared, id) in stored {
            let rows = facts.rows.of(id);
            constants.set.extend(
                rows.clone().filter(|row| facts.first_bit.get(*row) == 0).map(|row| namer.row(row, &[])),
            );
            let members = facts.parameters.get(id).map(|ty| facts.members.get(ty));
            if members.clone().fold(1, |instances: usize, objects| instances.saturating_mul(objects.len()))
                > rows.len()
            {
                let value = facts.range(FactId(id)).unset(|ty| facts.members.get(ty.0).next().map(ObjectId));
                constants.unset.push(Unset {
                    fact: declared.name.text.clone(),
                    objects: members.map(|objects| objects.map(|id| name_of(tables, id)).collect()).collect(),
                    value: namer.value(value),
                });
            }
        }
        constants
    }
}

impl Unset {
    /// Its instances that may have another value in these tables.
    fn settings(&self, namer: &Namer<'_>, listed: &BTreeSet<(&String, &Vec<String>)>) -> Vec<Setting> {
        let Some(id) = namer.facts.iter().position(|name| *name == self.fact) else { return Vec::new() };
        let known: Vec<BTreeSet<&String>> =
            self.objects.iter().map(|objects| objects.iter().collect()).collect();
        let is_unset = |fact: &Named| {
            fact.arguments.len() == known.len()
                && fact.arguments.iter().zip(&known).all(|(object, known)| known.contains(object))
                && !listed.contains(&(&fact.name, &fact.arguments))
        };
        let rows = namer.tables.facts().rows;
        let instances = rows
            .of(id as u32)
            .map(|row| namer.name(namer.facts, &RawInstance::at(&rows, row, &Generations::NONE)));
        instances.filter(is_unset).map(|fact| Setting { fact, value: self.value.clone() }).collect()
    }
}
