//! A state by name.
//!
//! A fact that no verb can change any more has no bits, yet its value is progress: a tree that was picked before
//! its level was ground again. So the save also holds what each such fact stands at.

use super::digest::record;
use super::envelope::Envelope;
use super::names::{Named, NamedValue, Resolved, Resolver, Setting, name_of};
use super::{LostKind, Restored};
use crate::typed::domain::instance_at;
use crate::typed::world::is_shared;
use crate::{Domain, Instance, Level, State, Value, World};
use alloc::collections::BTreeSet;
use alloc::{string::String, vec::Vec};
use bitplan_tables::Tables;
use bitplan_tables::model::{FactId, ObjectId};
use serde::{Deserialize, Serialize};

/// A [`State`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedState(#[serde(deserialize_with = "Envelope::open")] Envelope<StateRecord, Constants>);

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
    ///
    /// A state that has joined a [`World`] leaves the `shared` facts to [`World::save`].
    pub fn save(&self) -> SavedState {
        self.save_part(&|fact| self.view().world.is_none() || !is_shared::<D>(fact))
    }

    fn save_part(&self, is_saved: &dyn Fn(u32) -> bool) -> SavedState {
        let (tables, declarations) =
            (self.level.tables(), (0..D::Fact::NAMES.len() as u32).filter(|fact| is_saved(*fact)));
        let facts = declarations.flat_map(|fact| self.facts_in(tables.facts().rows.of(fact)));
        let record = StateRecord {
            level: self.level.name().into(),
            facts: facts.map(|fact| Setting::new(tables, fact)).collect(),
        };
        SavedState(Envelope::seal(record, Constants::new::<D>(tables, is_saved)))
    }

    /// The saved state in `level`. Facts that are new since the save, or about new objects, are as the level starts.
    /// It needs the feature `serde`.
    pub fn restore(saved: &SavedState, level: &Level<D>) -> Restored<Self> {
        let (mut state, tables) = (level.initial_state(), level.tables());
        let mut resolver = Resolver::new(tables, saved.level_name());
        let Envelope { contents, additions, .. } = &saved.0;
        let listed = contents.facts.iter().chain(additions.iter().flat_map(|constants| &constants.set));
        let names = listed.clone().map(|setting| (&setting.fact.name, &setting.fact.arguments)).collect();
        let unset = additions.iter().flat_map(|constants| &constants.unset);
        let unset: Vec<Setting> = unset.flat_map(|unset| unset.settings::<D>(tables, &names)).collect();
        for setting in listed.chain(&unset) {
            if let Some(Resolved { slot, value, .. }) = resolver.setting::<D::Fact>(setting) {
                let stored = tables.facts().set(slot, value.to_model(), state.words.parts_mut().0);
                resolver.expect(stored.ok(), LostKind::Value, setting);
            }
        }
        resolver.finish(state)
    }
}

impl<D: Domain> World<D> {
    /// Every `shared` fact, by name. It needs the feature `serde`.
    ///
    /// To load it, pass what [`State::restore`] gives to [`World::new`].
    pub fn save(&self) -> SavedState {
        self.state.save_part(&is_shared::<D>)
    }
}

impl Constants {
    fn new<D: Domain>(tables: Tables<'_>, is_saved: &dyn Fn(u32) -> bool) -> Self {
        let (facts, mut constants) = (tables.facts(), Self { set: Vec::new(), unset: Vec::new() });
        for (declared, id) in tables
            .domain()
            .facts
            .iter()
            .zip(0..)
            .filter(|(declared, id)| is_saved(*id) && !declared.fixed && declared.derived.is_none())
        {
            let rows = facts.rows.of(id);
            for row in rows.clone().filter(|row| facts.first_bit.get(*row) == 0) {
                let value = Value::from_model(facts.get(facts.slot_of_row(FactId(id), row), &[]));
                constants.set.push(Setting::new(tables, (instance_at::<D::Fact>(&facts.rows, row), value)));
            }
            let members = facts.parameters.get(id).map(|ty| facts.members.get(ty));
            if members.clone().fold(1, |instances: usize, objects| instances.saturating_mul(objects.len()))
                > rows.len()
            {
                let value = facts.range(FactId(id)).unset(|ty| facts.members.get(ty.0).next().map(ObjectId));
                constants.unset.push(Unset {
                    fact: declared.name.text.clone(),
                    objects: members.map(|objects| objects.map(|id| name_of(tables, id)).collect()).collect(),
                    value: NamedValue::new(tables, Value::from_model(value)),
                });
            }
        }
        constants
    }
}

impl Unset {
    /// Its instances that may have another value in these tables.
    fn settings<D: Domain>(
        &self,
        tables: Tables<'_>,
        listed: &BTreeSet<(&String, &Vec<String>)>,
    ) -> Vec<Setting> {
        let Some(id) = D::Fact::NAMES.iter().position(|name| *name == self.fact) else { return Vec::new() };
        let known: Vec<BTreeSet<&String>> =
            self.objects.iter().map(|objects| objects.iter().collect()).collect();
        let is_unset = |fact: &Named| {
            fact.arguments.len() == known.len()
                && fact.arguments.iter().zip(&known).all(|(object, known)| known.contains(object))
                && !listed.contains(&(&fact.name, &fact.arguments))
        };
        let rows = tables.facts().rows;
        let instances = rows.of(id as u32).map(|row| Named::new(tables, instance_at::<D::Fact>(&rows, row)));
        instances.filter(is_unset).map(|fact| Setting { fact, value: self.value.clone() }).collect()
    }
}
