//! A crowd has one level, and each `Beliefs` may have another. So there is a group for each level, which characters enter and leave.

use super::{Group, GroupId, Record, SharedCrowd};
use bevy_ecs::prelude::*;
use bitplan::{Crowd, Domain, Level, State};
use std::sync::Arc;

impl<D: Domain> SharedCrowd<D> {
    /// Puts a character into the group for its state, and makes that state its base. Gives the group, and the old base if the
    /// state is a continuation of it.
    pub(super) fn enter(&mut self, entity: Entity, state: &State<D>) -> (GroupId, Option<Arc<State<D>>>) {
        self.has_stale_beliefs = true;
        let base = Arc::new(state.clone());
        let record = self.records.get_mut(&entity);
        if let Some(record) = record.filter(|record| record.base.level() == state.level()) {
            return (record.group, Some(std::mem::replace(&mut record.base, base)));
        }
        let group = self.group_for(state);
        self.group_mut(group).size += 1;
        self.group_mut(group).was_used = true;
        self.arrivals += 1;
        let old = self.take_record(entity);
        let arrival = old.as_ref().map_or(self.arrivals, |old| old.arrival);
        self.records.insert(entity, Record { group, arrival, base, seat: None });
        // Beliefs that go back to an earlier level of their own crowd have been replaced.
        (group, old.filter(|old| old.group != group).map(|old| old.base))
    }

    fn group_for(&mut self, state: &State<D>) -> GroupId {
        if self.adopts(state) {
            return self.main;
        }
        if let Some((id, _)) = self.groups.iter().find(|(_, group)| group.crowd.level() == state.level()) {
            return *id;
        }
        // A level that the game has ground again goes on with the shared facts of the old one.
        let main = &self.groups[&self.main];
        let is_in_play = main.size > 0 || !self.is_automatic;
        let shared = main.crowd.__shared_state();
        let carried = shared.__in_level(state.level()).filter(|_| is_in_play);
        if !self.is_automatic && (!main.was_used || main.size == 0 && carried.is_none()) {
            log::warn!(
                "Beliefs of the level `{}` share nothing with the SharedCrowd, which is in `{}`; start them from `crowd.level()`",
                state.level().name(),
                self.level().name(),
            );
        }
        self.arrivals += 1;
        self.groups.insert(self.arrivals, Group::new(Crowd::from_state(carried.as_deref().unwrap_or(state))));
        self.arrivals
    }

    /// Whether a state is of a level that the main one was ground from, so that it is to be carried over.
    fn adopts(&self, state: &State<D>) -> bool {
        let is_earlier = self.is_edited || !self.is_automatic && state.level().__is_static();
        is_earlier && state.__in_level(self.level()).is_some()
    }

    /// Takes a character's brain out of its crowd, with its claims and its job.
    pub(crate) fn unseat(&mut self, entity: Entity) {
        let Some(record) = self.records.get_mut(&entity) else { return };
        let group = record.group;
        if let Some(seat) = record.seat.take() {
            self.group_mut(group).crowd.despawn(seat.id);
        }
    }

    fn take_record(&mut self, entity: Entity) -> Option<Record<D>> {
        self.unseat(entity);
        let record = self.records.remove(&entity)?;
        self.group_mut(record.group).size -= 1;
        Some(record)
    }

    /// A character has lost its beliefs.
    pub(crate) fn forget(&mut self, entity: Entity) {
        self.take_record(entity);
        self.drop_empty_groups();
    }

    /// Forgets those who went while the resource was out of the world.
    pub(crate) fn retain(&mut self, exists: impl Fn(Entity) -> bool) {
        let gone: Vec<Entity> = self.records.keys().copied().filter(|entity| !exists(*entity)).collect();
        for entity in gone {
            self.take_record(entity);
        }
        self.drop_empty_groups();
    }

    /// The main group stays even when it is empty, unless its characters have moved on.
    pub(super) fn drop_empty_groups(&mut self) {
        if self.groups.len() == 1 {
            return;
        }
        if let Some(heir) = self.heir()
            && let Some(old) = self.groups.remove(&self.main)
        {
            self.main = heir;
            let crowd = self.crowd_mut();
            crowd.set_budget(old.crowd.__budget_limit());
            if old.crowd.level().__is_related_to(crowd.level()) {
                crowd.__copy_places(&old.crowd);
            }
            self.is_edited = false;
        }
        self.groups.retain(|id, group| group.size > 0 || *id == self.main);
    }

    /// The group that takes the place of an empty main one.
    fn heir(&self) -> Option<GroupId> {
        // A crowd that was just restored must not follow characters who are left over from the last game.
        let main = &self.groups[&self.main];
        if main.size > 0 || !main.was_used {
            return None;
        }
        let may_follow = |level: &Level<D>| self.is_automatic || self.level().__is_related_to(level);
        let heir = self.groups.iter().find(|(_, group)| group.size > 0 && may_follow(group.crowd.level()));
        heir.map(|(id, _)| *id)
    }

    /// The main level, and then the others that characters are in.
    #[cfg(feature = "bevy_reflect")]
    pub(crate) fn levels(&self) -> impl Iterator<Item = &Level<D>> {
        let others = self.groups.iter().filter(|(id, _)| **id != self.main);
        std::iter::once(self.level()).chain(others.map(|(_, group)| group.crowd.level()))
    }
}
