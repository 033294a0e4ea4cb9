//! Each `Beliefs` holds a copy of the shared facts, so that parallel systems need no lock. A merge takes in what has been written
//! to the copies, and a refresh makes them equal again.

use super::{GroupId, SharedCrowd};
use crate::Beliefs;
use bevy_ecs::prelude::*;
use bitplan::{Domain, State};
use std::{collections::BTreeMap, sync::Arc};

/// A character whose beliefs may have been written to.
pub(crate) struct Writer<'a, D: Domain> {
    pub entity: Entity,
    pub state: &'a State<D>,
    /// Its numbers say what it has seen, and not what it has changed.
    pub is_observer: bool,
}

impl<'a, D: Domain> Writer<'a, D> {
    pub fn changed(entity: Entity, state: &'a State<D>) -> Self {
        Self { entity, state, is_observer: false }
    }
}

impl<D: Domain> SharedCrowd<D> {
    /// How many entities with `Beliefs` it knows.
    pub(crate) fn population(&self) -> usize {
        self.records.len()
    }

    /// Takes in what these characters have written. One that it does not know joins, and its shared facts are ignored.
    pub(crate) fn merge<'a>(&mut self, writers: impl IntoIterator<Item = Writer<'a, D>>) {
        let mut writers: Vec<_> = writers.into_iter().filter(|writer| self.has_news(writer)).collect();
        if writers.is_empty() {
            return;
        }
        writers.sort_by_cached_key(|writer| self.rank(writer.entity));
        let mut writes = BTreeMap::<GroupId, Vec<_>>::new();
        for writer in writers {
            let (group, base) = self.enter(writer.entity, writer.state);
            if let Some(base) = base {
                writes.entry(group).or_default().push((base, writer));
            }
        }
        for (group, writes) in writes {
            let states = writes.iter().map(|(base, writer)| (&**base, writer.state, writer.is_observer));
            self.group_mut(group).crowd.__merge(states);
        }
        self.drop_empty_groups();
    }

    /// Takes in beliefs that have just been inserted. Their shared facts are no write.
    pub(crate) fn admit(&mut self, entity: Entity, state: &State<D>) {
        self.enter(entity, state);
        self.drop_empty_groups();
    }

    fn has_news(&self, writer: &Writer<'_, D>) -> bool {
        let record = self.records.get(&writer.entity);
        record.is_none_or(|record| !self.groups[&record.group].crowd.__agree(&record.base, writer.state))
    }

    /// Orders writers as their beliefs arrived, since a query has no fixed order.
    pub(super) fn rank(&self, entity: Entity) -> (u64, u32) {
        (self.records.get(&entity).map_or(u64::MAX, |record| record.arrival), entity.index_u32())
    }

    /// Notes the shared facts of each crowd in which they have changed.
    pub(super) fn publish(&mut self) {
        for group in self.groups.values_mut().filter(|group| !group.crowd.__is_current(&group.published)) {
            group.published = Arc::new(group.crowd.__shared_state());
            self.has_stale_beliefs = true;
        }
    }

    /// Brings all beliefs up to date. They have been merged.
    pub(crate) fn refresh<'a>(&mut self, characters: impl Iterator<Item = (Entity, Mut<'a, Beliefs<D>>)>) {
        self.publish();
        if !std::mem::take(&mut self.has_stale_beliefs) {
            return;
        }
        let mut stale = BTreeMap::<GroupId, Vec<&mut State<D>>>::new();
        for (entity, beliefs) in characters {
            if let Some(group) = self.rebase(entity) {
                stale.entry(group).or_default().push(&mut beliefs.into_inner().0);
            }
        }
        for (group, states) in stale {
            self.groups[&group].crowd.__refresh(states.into_iter());
        }
    }

    pub(crate) fn refresh_one(&mut self, entity: Entity, state: &mut State<D>) {
        self.publish();
        if let Some(group) = self.rebase(entity) {
            self.groups[&group].crowd.__refresh(std::iter::once(state));
        }
    }

    /// Notes that a character is given the published facts, and gives its group. `None` if it has them already.
    fn rebase(&mut self, entity: Entity) -> Option<GroupId> {
        let record = self.records.get_mut(&entity)?;
        let published = &self.groups[&record.group].published;
        if Arc::ptr_eq(&record.base, published) {
            return None;
        }
        record.base = published.clone();
        Some(record.group)
    }
}
