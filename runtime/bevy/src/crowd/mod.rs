//! The resource that holds what a domain's characters share.
//!
//! | Module | Does |
//! |---|---|
//! | `facts` | Merges what is written to each `Beliefs`, and keeps them up to date |
//! | `levels` | Says which crowd a character is in, where levels differ |
//! | `tick` | Lends the agents to the crowds for one frame |

mod facts;
mod levels;
#[cfg(feature = "serde")]
mod save;
mod tick;

pub(crate) use facts::Writer;
pub(crate) use tick::Character;

use crate::{Beliefs, Brain, HooksOf};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bitplan::{
    AgentId, Aim, Crowd, Domain, Error, FactValue, Hindrance, Key, Level, Object, Objective, PoolObject,
    Setback, State,
};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// The [`Crowd`] of a domain's characters: their shared facts, pools, places, claims, jobs and budget.
///
/// Without one, the plugin makes it from the first [`Beliefs`] that is inserted. Insert another to start afresh, and the
/// characters join that.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bitplan_bevy::SharedCrowd;
///
/// bitplan::domain! {
///     mod shop;
///     shared stock: 0..=9;
///     var fed;
///     verb eat { claims: stock; effect: stock -= 1, fed; }
///     goal dine { want: fed; }
/// }
///
/// fn restock(mut crowd: ResMut<SharedCrowd<shop::Domain>>) -> Result {
///     Ok(crowd.set_shared(shop::stock(), 9)?)
/// }
///
/// bevy_app::App::new().insert_resource(SharedCrowd::new(&shop::DEFAULT)).add_systems(bevy_app::Startup, restock);
/// ```
#[derive(Resource)]
pub struct SharedCrowd<D: Domain> {
    /// One for each level that characters are in. Most games have only the main one.
    groups: BTreeMap<GroupId, Group<D>>,
    /// The group that the game's calls go to.
    main: GroupId,
    /// Each entity that has `Beliefs`.
    records: EntityHashMap<Record<D>>,
    /// Counts records and groups, so that each has a number of its own.
    arrivals: u64,
    /// Some `Beliefs` may be out of date.
    has_stale_beliefs: bool,
    /// The plugin has made it, so the game has not chosen its level.
    is_automatic: bool,
    /// The game changes the level through `edit_level`.
    is_edited: bool,
    /// Counts ticks, so that groups take turns at being first.
    ticks: usize,
    work: u64,
}

type GroupId = u64;

/// The characters of one level.
struct Group<D: Domain> {
    /// Between ticks, blank agents stand in its slots.
    crowd: Crowd<D>,
    /// The shared facts that `Beliefs` are given.
    published: Arc<State<D>>,
    /// What was published at the last tick. The agents know of its pools.
    ticked: Arc<State<D>>,
    /// The level has been edited since the last tick.
    has_edits: bool,
    /// How many records name it.
    size: usize,
    /// Some record has named it.
    was_used: bool,
    /// Each member's entity, by the index of its id.
    entities: Vec<Entity>,
}

struct Record<D: Domain> {
    group: GroupId,
    arrival: u64,
    /// The shared facts of its `Beliefs` when they were last merged or refreshed. What differs now has been written.
    base: Arc<State<D>>,
    seat: Option<Seat>,
}

/// A brain's place in a crowd.
#[derive(Clone, Copy)]
struct Seat {
    id: AgentId,
    ticket: u64,
}

impl<D: Domain> Group<D> {
    fn new(crowd: Crowd<D>) -> Self {
        let published = Arc::new(crowd.__shared_state());
        Self {
            crowd,
            ticked: published.clone(),
            published,
            has_edits: false,
            size: 0,
            was_used: false,
            entities: Vec::new(),
        }
    }
}

impl<D: Domain> SharedCrowd<D> {
    /// A crowd whose shared facts are as the level starts.
    pub fn new(level: &Level<D>) -> Self {
        Self::from_crowd(Crowd::new(level))
    }

    /// A crowd in the level of `state`, whose shared facts and pools are as they are there.
    pub fn from_state(state: &State<D>) -> Self {
        Self::from_crowd(Crowd::from_state(state))
    }

    pub(crate) fn automatic(state: &State<D>) -> Self {
        Self { is_automatic: true, ..Self::from_state(state) }
    }

    fn from_crowd(crowd: Crowd<D>) -> Self {
        Self {
            groups: BTreeMap::from([(0, Group::new(crowd))]),
            main: 0,
            records: EntityHashMap::default(),
            arrivals: 0,
            has_stale_beliefs: false,
            is_automatic: false,
            is_edited: false,
            ticks: 0,
            work: 0,
        }
    }

    fn group_mut(&mut self, id: GroupId) -> &mut Group<D> {
        self.groups.get_mut(&id).expect("a group lasts while it is the main one, or a record names it")
    }

    fn crowd(&self) -> &Crowd<D> {
        &self.groups[&self.main].crowd
    }

    fn crowd_mut(&mut self) -> &mut Crowd<D> {
        &mut self.group_mut(self.main).crowd
    }

    /// As [`Crowd::level`].
    pub fn level(&self) -> &Level<D> {
        self.crowd().level()
    }

    /// As [`Crowd::get_shared`].
    pub fn get_shared<V: FactValue>(&self, key: Key<D, V>) -> V {
        self.crowd().get_shared(key)
    }

    /// Changes a `shared` fact for all.
    ///
    /// # Errors
    ///
    /// Those of [`Crowd::set_shared`].
    pub fn set_shared<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        self.crowd_mut().set_shared(key, value)
    }

    /// Takes in what has been written to one character's beliefs, and brings them up to date. The plugin does that for all, between
    /// the [system sets](crate::BitplanSystems).
    pub fn sync(&mut self, character: Entity, beliefs: &mut Beliefs<D>) {
        self.merge([Writer::changed(character, beliefs)]);
        self.refresh_one(character, beliefs);
    }

    /// As [`Crowd::objects`].
    pub fn objects<T: Object<Domain = D>>(&self) -> impl Iterator<Item = T> {
        self.crowd().objects()
    }

    /// Adds an object to a pool. A character's beliefs can name it from the next system set on, or after [`sync`](Self::sync).
    ///
    /// # Errors
    ///
    /// The pool is full.
    pub fn add<T: PoolObject<Domain = D>>(&mut self) -> Result<T, Error> {
        self.crowd_mut().add()
    }

    /// Removes an object from its pool. The next `Think` halts the actions that name it.
    ///
    /// # Errors
    ///
    /// Those of [`Crowd::remove`].
    pub fn remove(&mut self, object: impl Object<Domain = D>) -> Result<(), Error> {
        self.crowd_mut().remove(object)
    }

    /// As [`Crowd::set_places`].
    pub fn set_places(&mut self, object: impl Object<Domain = D>, places: u32) {
        self.crowd_mut().set_places(object, places);
    }

    /// As [`Crowd::claim`].
    pub fn claim(&mut self, object: impl Object<Domain = D>) -> bool {
        self.crowd_mut().claim(object)
    }

    /// As [`Crowd::release`].
    pub fn release(&mut self, object: impl Object<Domain = D>) -> bool {
        self.crowd_mut().release(object)
    }

    /// The characters that had a place at an object at the end of the last `Think`, and are still there.
    pub fn holders(&self, object: impl Object<Domain = D>) -> impl Iterator<Item = Entity> {
        let group = &self.groups[&self.main];
        group.crowd.holders(object).map(|id| group.entities[id.index()])
    }

    /// As [`Crowd::set_budget`]. A [`FrameBudget`](crate::FrameBudget) that the game has set overrides it.
    pub fn set_budget(&mut self, units: Option<u64>) {
        self.crowd_mut().set_budget(units);
    }

    /// As [`Crowd::budget`].
    pub fn budget(&self) -> u64 {
        self.crowd().__budget_limit().unwrap_or_else(|| Crowd::<D>::__default_budget(self.records.len()))
    }

    /// The units of work that the last `Think` has used.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// As [`Crowd::why_no_plan`], by what the character believed at the last `Think`. It is `None` before its first.
    pub fn why_no_plan<H: HooksOf<D> + ?Sized>(
        &mut self,
        character: Entity,
        brain: &Brain<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Option<Hindrance<D>> {
        self.inspect(character, brain, |crowd, id| hooks.__why_no_plan_in(crowd, id, &goal))?
    }

    /// A character's [setbacks](bitplan::Agent::setbacks), with the open jobs that are beyond it.
    pub fn setbacks(&mut self, character: Entity, brain: &Brain<D>) -> Vec<(Aim<D>, Setback)> {
        let list = |crowd: &Crowd<D>, id| {
            crowd.agent(id).setbacks().map(|(goal, setback)| (goal.clone(), setback)).collect()
        };
        self.inspect(character, brain, list).unwrap_or_default()
    }

    /// Asks a character's crowd while a copy of its agent is in its slot.
    fn inspect<R>(
        &mut self,
        character: Entity,
        brain: &Brain<D>,
        ask: impl FnOnce(&Crowd<D>, AgentId) -> R,
    ) -> Option<R> {
        let record = self.records.get(&character)?;
        let id = record.seat?.id;
        let crowd = &mut self.group_mut(record.group).crowd;
        // An agent that the game has put into the brain since the last tick may be of another level.
        let mut agent =
            Some(brain.agent.clone()).filter(|agent| agent.__level().as_ref() == Some(crowd.level()))?;
        crowd.__swap(id, &mut agent);
        let answer = ask(crowd, id);
        crowd.__swap(id, &mut agent);
        Some(answer)
    }
}

/// These need the feature `load`.
#[cfg(feature = "load")]
impl<D: Domain> SharedCrowd<D> {
    /// As [`Crowd::edit_level`]. The plugin carries every character's beliefs over to the new level.
    ///
    /// # Errors
    ///
    /// Those of `edit`. Nothing is changed then.
    pub fn edit_level<T, E>(
        &mut self,
        edit: impl FnOnce(&mut bitplan::LevelBuilder<D>) -> Result<T, E>,
    ) -> Result<T, E> {
        let group = self.group_mut(self.main);
        let value = group.crowd.edit_level(edit)?;
        group.has_edits = true;
        // Own facts may hold a removed object, so all beliefs need a refresh though no shared fact has changed.
        group.published = Arc::new(group.crowd.__shared_state());
        self.has_stale_beliefs = true;
        self.is_edited = true;
        Ok(value)
    }

    /// As [`Crowd::is_grounding`].
    pub fn is_grounding(&self) -> bool {
        self.crowd().is_grounding()
    }

    /// As [`Crowd::grounding_error`].
    pub fn grounding_error(&self) -> Option<&Error> {
        self.crowd().grounding_error()
    }
}

impl<D: Domain> fmt::Debug for SharedCrowd<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SharedCrowd");
        fields.field("level", &self.level().name()).field("characters", &self.records.len());
        fields.finish_non_exhaustive()
    }
}
