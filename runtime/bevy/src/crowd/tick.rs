//! One frame: the brains lend their agents to the crowds, those tick, and the agents go back.

use super::{Group, GroupId, Seat, SharedCrowd};
use crate::brain::Access;
use crate::think::Searches;
use crate::watch::label;
use crate::{Brain, HookSource, HooksOf};
use bevy_ecs::prelude::*;
use bitplan::{AgentId, Crowd, Domain, Order, Recorder, State};
use std::{collections::BTreeMap, time::Duration};

/// An entity that has both a brain and beliefs.
pub(crate) struct Character<'a, D: Domain> {
    pub entity: Entity,
    pub name: Option<&'a Name>,
    pub brain: &'a mut Brain<D>,
    pub state: &'a State<D>,
    /// Its beliefs have changed since the last tick.
    pub has_changed: bool,
    pub is_disabled: bool,
}

/// The characters whose agents are in one crowd, by the indexes of their ids.
type Lenders<'a, D> = Vec<Option<(AgentId, Character<'a, D>)>>;

impl<D: Domain> SharedCrowd<D> {
    /// Thinks for all characters, whose beliefs have been merged. Without `game`, it only notes what has changed.
    pub(crate) fn tick<'a>(
        &mut self,
        characters: impl Iterator<Item = Character<'a, D>>,
        time: Duration,
        searches: &Searches<D>,
        game: Option<&impl HookSource<D>>,
        mut recorder: Option<&mut Recorder>,
    ) {
        let mut by_group = self.sort_into_groups(characters);
        // The groups share one budget, and take turns at being first.
        let mut order: Vec<GroupId> = self.groups.keys().copied().collect();
        order.rotate_left(self.ticks % self.groups.len());
        self.ticks = self.ticks.wrapping_add(1);
        self.work = 0;
        let budget = self.budget();
        for id in order {
            let mut lenders = self.borrow_agents(id, by_group.remove(&id).unwrap_or_default());
            let is_main = id == self.main;
            let left = budget.saturating_sub(self.work);
            let group = self.group_mut(id);
            let mut work = 0;
            if let Some(game) = game {
                work = group.tick(&mut lenders, time, left, searches, game);
                if let Some(recorder) = recorder.as_deref_mut() {
                    group.record(&lenders, recorder, game, is_main);
                }
            }
            for (id, character) in lenders.iter_mut().flatten() {
                group.crowd.__swap(*id, &mut character.brain.agent);
            }
            self.work += work;
        }
        self.publish();
        for group in self.groups.values_mut() {
            group.ticked = group.published.clone();
        }
    }

    /// Each group's characters, in their order of arrival.
    fn sort_into_groups<'a>(
        &mut self,
        characters: impl Iterator<Item = Character<'a, D>>,
    ) -> BTreeMap<GroupId, Vec<(Seating, Character<'a, D>)>> {
        let mut groups = BTreeMap::<GroupId, Vec<_>>::new();
        for character in characters {
            let Some(record) = self.records.get(&character.entity) else { continue };
            let seating = Seating { ticket: character.brain.ticket(), seat: record.seat };
            groups.entry(record.group).or_default().push((seating, character));
        }
        for characters in groups.values_mut() {
            characters.sort_by_key(|(seating, _)| seating.ticket);
        }
        groups
    }

    /// Puts the agents of a group into its crowd, and tells them and it what has happened since the last tick.
    fn borrow_agents<'a>(
        &mut self,
        id: GroupId,
        characters: Vec<(Seating, Character<'a, D>)>,
    ) -> Lenders<'a, D> {
        let mut lenders = Lenders::new();
        let mut members = Vec::with_capacity(characters.len());
        let mut newcomers = Vec::new();
        for (Seating { ticket, seat }, character) in characters {
            match seat.filter(|seat| seat.ticket == ticket) {
                Some(seat) => members.push((seat.id, character)),
                None => newcomers.push((ticket, character)),
            }
        }
        self.unseat_absent(id, &members);
        let Self { groups, records, .. } = self;
        let Some(group) = groups.get_mut(&id) else { return lenders };
        // What follows may take a claim from any member, so every agent must be in its slot first.
        for (id, character) in &mut members {
            group.crowd.__swap(*id, &mut character.brain.agent);
        }
        group.catch_up(&mut members);
        if !newcomers.is_empty() {
            group.crowd.__sort_vacancies();
            group.has_edits = true;
        }
        for (ticket, mut character) in newcomers {
            let id = group.seat(&mut character);
            if let Some(record) = records.get_mut(&character.entity) {
                record.seat = Some(Seat { id, ticket });
            }
            members.push((id, character));
        }
        if std::mem::take(&mut group.has_edits) {
            group.crowd.__tell_edits();
        }
        lenders.resize_with(group.entities.len(), || None);
        for (id, character) in members {
            lenders[id.index()] = Some((id, character));
        }
        lenders
    }

    /// Takes out the members whose brains are gone or were overwritten, with no observer to see it.
    fn unseat_absent(&mut self, id: GroupId, present: &[(AgentId, Character<'_, D>)]) {
        let group = &self.groups[&id];
        if group.crowd.ids().count() == present.len() {
            return;
        }
        let mut is_present = vec![false; group.entities.len()];
        for (id, _) in present {
            is_present[id.index()] = true;
        }
        let absent = group.crowd.ids().filter(|id| !is_present[id.index()]);
        for entity in absent.map(|id| group.entities[id.index()]).collect::<Vec<_>>() {
            self.unseat(entity);
        }
    }
}

/// A brain's ticket, and the seat that its entity has.
struct Seating {
    ticket: u64,
    seat: Option<Seat>,
}

impl<D: Domain> Group<D> {
    fn catch_up(&mut self, members: &mut [(AgentId, Character<'_, D>)]) {
        let changed = members.iter().filter(|(_, character)| character.has_changed);
        self.crowd.__set_own_facts(changed.map(|(id, character)| (*id, character.state)));
        for (id, character) in members {
            match std::mem::take(&mut character.brain.access) {
                Access::None => {}
                Access::Told => self.crowd.__touch(*id),
                Access::Edited => self.crowd.__inspect_edited(*id, &self.ticked),
            }
            self.crowd.__set_paused(*id, character.is_disabled);
        }
        self.crowd.__tell_removals(&self.ticked);
    }

    /// An agent that is under way gets its claims and its job here, before anyone plans.
    fn seat(&mut self, character: &mut Character<'_, D>) -> AgentId {
        let mut state = character.state.clone();
        self.crowd.__refresh(std::iter::once(&mut state));
        let id = self.crowd.spawn_with(std::mem::take(&mut character.brain.agent), &state);
        self.crowd.__set_paused(id, character.is_disabled);
        character.brain.access = Access::None;
        if self.entities.len() <= id.index() {
            self.entities.resize(id.index() + 1, Entity::PLACEHOLDER);
        }
        self.entities[id.index()] = character.entity;
        id
    }

    /// Gives the units of work that it has used.
    fn tick(
        &mut self,
        lenders: &mut Lenders<'_, D>,
        time: Duration,
        budget: u64,
        searches: &Searches<D>,
        game: &impl HookSource<D>,
    ) -> u64 {
        if let Some(planner) = &searches.planner {
            self.crowd.__search_as(planner);
        }
        let limit = self.crowd.__budget_limit();
        self.crowd.set_budget(Some(budget));
        let hooks_of = |id: AgentId| game.hooks(self.entities[id.index()]);
        for order in HooksOf::__tick(&mut self.crowd, time, searches.threads, hooks_of) {
            if let Order::Start(run) = order
                && let Some((_, character)) = &mut lenders[run.agent.index()]
            {
                character.brain.has_started = true;
            }
        }
        self.crowd.set_budget(limit);
        self.crowd.work()
    }

    /// A recording has one track of shared facts for each domain, so the characters of other levels are recorded whole.
    fn record(
        &mut self,
        lenders: &Lenders<'_, D>,
        recorder: &mut Recorder,
        game: &impl HookSource<D>,
        is_main: bool,
    ) {
        let name_of = |id: AgentId| {
            let name = lenders[id.index()].as_ref().and_then(|(_, character)| character.name);
            label(self.entities[id.index()], name).to_string()
        };
        let hooks_of = |id: AgentId| game.hooks(self.entities[id.index()]);
        if is_main {
            return HooksOf::__record_crowd(recorder, &mut self.crowd, &name_of, hooks_of);
        }
        for (id, character) in lenders.iter().flatten() {
            with_agent(&mut self.crowd, *id, |agent| {
                hooks_of(*id).__record(recorder, &name_of(*id), agent, character.state);
            });
        }
    }
}

fn with_agent<D: Domain>(crowd: &mut Crowd<D>, id: AgentId, borrow: impl FnOnce(&mut bitplan::Agent<D>)) {
    let mut agent = bitplan::Agent::new();
    crowd.__swap(id, &mut agent);
    borrow(&mut agent);
    crowd.__swap(id, &mut agent);
}
