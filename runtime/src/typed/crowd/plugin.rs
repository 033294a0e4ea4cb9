//! What an engine's plugin needs to keep each agent and each state in a component of its own.
//!
//! Between ticks the plugin holds the agents, and blank ones stand in their slots. Each state holds a copy of the shared facts.

use super::Crowd;
use crate::crowd::{Budget, RawCrowd};
use crate::level::{Generations, Storage, slot_of};
use crate::{Agent, AgentId, Domain, Level, Planner, State};
use alloc::{borrow::Cow, collections::BTreeMap, vec::Vec};
use bitplan_tables::model::{FactId, ObjectId, Value};
use bitplan_tables::{Literal, Slot, ones};

#[doc(hidden)]
impl<D: Domain> Agent<D> {
    /// The level that it last thought in.
    pub fn __level(&self) -> Option<Level<D>> {
        self.raw.level().cloned().map(Level::new)
    }
}

#[doc(hidden)]
impl<D: Domain> Level<D> {
    /// Whether one is the other ground again.
    pub fn __is_related_to(&self, other: &Self) -> bool {
        self.storage.is_related_to(&other.storage)
    }

    /// Whether it was compiled with the game, so that it cannot have been ground from another.
    pub fn __is_static(&self) -> bool {
        matches!(self.storage, Storage::Static(_))
    }
}

#[doc(hidden)]
impl<D: Domain> State<D> {
    /// This state in `level`, if it is there or can be carried over.
    pub fn __in_level(&self, level: &Level<D>) -> Option<Cow<'_, Self>> {
        if self.level == *level {
            return Some(Cow::Borrowed(self));
        }
        #[cfg(feature = "load")]
        return self.carry_over(level).ok().map(Cow::Owned);
        #[cfg(not(feature = "load"))]
        None
    }
}

/// Agents that are kept outside.
#[doc(hidden)]
impl<D: Domain> Crowd<D> {
    /// Exchanges the agent in a member's slot with `agent`.
    #[inline]
    pub fn __swap(&mut self, id: AgentId, agent: &mut Agent<D>) {
        core::mem::swap(&mut self.raw.members[id.index()].agent, &mut agent.raw);
    }

    /// The agent has had a report or a command since the last tick.
    pub fn __touch(&mut self, id: AgentId) {
        self.raw.members[id.index()].is_touched = true;
    }

    /// The game may have changed the agent in any way, or put another in its place. `last` is a state of the last tick.
    pub fn __inspect_edited(&mut self, id: AgentId, last: &State<D>) {
        let member = &mut self.raw.members[id.index()];
        if member.agent.level() == Some(&self.raw.level) && *member.agent.generations() == last.generations {
            member.is_touched = true;
            member.agent.set_staked(false);
            #[cfg(feature = "serde")]
            for object in member.agent.take_game_claims() {
                self.raw.ledger.stand_at(object);
            }
        } else {
            let agent = core::mem::take(&mut member.agent);
            self.raw.replace_agent(id, agent);
        }
    }

    /// A paused member keeps its action and its claims.
    pub fn __set_paused(&mut self, id: AgentId, is_paused: bool) {
        self.raw.set_paused(id, is_paused);
    }

    /// Makes the slots of the next spawns independent of the order of earlier despawns.
    pub fn __sort_vacancies(&mut self) {
        self.raw.members.sort_vacancies();
    }

    /// Tells the agents of the objects that have left their pools since `last`, a state of the last tick.
    pub fn __tell_removals(&mut self, last: &State<D>) {
        let RawCrowd { members, level, generations, .. } = &mut self.raw;
        let (facts, pools) = (level.tables().facts(), level.tables().pools());
        for object in left_pools(level, &last.generations, generations) {
            let Some(fact) = pools.fact_of(object) else { continue };
            let existence = facts.bits(facts.slot(fact, &[ObjectId(object)])).first;
            for (_, member) in members.iter_mut() {
                member.is_touched |= member.agent.goal().is_some_and(|goal| !goal.is_current(generations));
                member.agent.forget_pool_object(object, existence);
            }
        }
    }

    /// Tells the agents of the objects that edits have removed, and that the level still has.
    pub fn __tell_edits(&mut self) {
        let RawCrowd { members, ledger, .. } = &mut self.raw;
        if !ledger.removed().is_empty() {
            for (_, member) in members.iter_mut() {
                member.agent.forget_objects(&|object| ledger.is_removed(object));
                member.agent.reconsider_goals();
            }
        }
    }
}

/// States that are kept outside.
#[doc(hidden)]
impl<D: Domain> Crowd<D> {
    /// The shared facts, and the others as the level starts.
    pub fn __shared_state(&self) -> State<D> {
        self.state_of(None)
    }

    /// Whether a state has the crowd's level, pools and shared facts.
    pub fn __is_current(&self, state: &State<D>) -> bool {
        state.level == self.level
            && state.generations == self.raw.generations
            && self.shared_flips(&state.words, self.raw.beliefs.shared()).next().is_none()
    }

    /// Whether two states are of the crowd's level, and have the same pools and shared facts.
    pub fn __agree(&self, one: &State<D>, other: &State<D>) -> bool {
        one.level == self.level
            && other.level == self.level
            && (one.generations.is(&other.generations) || one.generations == other.generations)
            && (D::SHARED.is_empty() || self.shared_flips(&one.words, &other.words).next().is_none())
    }

    /// The shared bits in which two states differ.
    fn shared_flips(&self, one: &[u64], other: &[u64]) -> impl Iterator<Item = u32> {
        let words = one.iter().zip(other).zip(self.raw.beliefs.own_mask()).zip(0..);
        words.flat_map(|(((one, other), own), word)| {
            ones((one ^ other) & !own).map(move |bit| 64 * word + bit)
        })
    }

    /// Takes in what has been written to the shared facts of some states. Each comes as it was, as it is, and with whether its
    /// numbers are observations.
    ///
    /// The differences in a number are added up, and the sum stops at the end of the range. Observations and other facts are then
    /// written in order.
    pub fn __merge<'a>(&mut self, states: impl Iterator<Item = (&'a State<D>, &'a State<D>, bool)>) {
        let level = self.level.clone();
        let facts = level.tables().facts();
        let mut differences = BTreeMap::<u32, i64>::new();
        let mut writes = Vec::new();
        for (before, after, is_observed) in states {
            let (Some(before), Some(after)) = (before.__in_level(&level), after.__in_level(&level)) else {
                continue;
            };
            // No write changes the pools, so this is another state altogether.
            if before.generations != after.generations {
                continue;
            }
            let exists = |object: u32| self.raw.has(after.generations.current(object));
            let flips = self.shared_flips(&before.words, &after.words);
            let mut rows: Vec<u32> = flips.filter_map(|bit| facts.row_at(bit)).collect();
            rows.dedup();
            for row in rows.into_iter().filter(|row| facts.rows.get(*row).1.all(exists)) {
                let slot = slot_of(&facts, row);
                match (slot, facts.get(slot, &after.words)) {
                    (Slot::Field(field, _), _) if !is_observed => {
                        *differences.entry(row).or_default() +=
                            field.get(&after.words) - field.get(&before.words);
                    }
                    (_, Value::Object(Some(held))) if !exists(held.0) => {
                        writes.push((slot, Value::Object(None)))
                    }
                    (_, value) => writes.push((slot, value)),
                }
            }
        }
        let beliefs = &mut self.raw.beliefs;
        for (row, difference) in differences {
            if let Slot::Field(field, _) = slot_of(&facts, row) {
                let sum =
                    (field.get(beliefs.shared()) + difference).clamp(field.min.into(), field.max.into());
                beliefs.write(None, field.word(), field.mask(), field.bits(sum));
            }
        }
        for (slot, value) in writes {
            // A fact that cannot be empty refuses `None`, and keeps its object.
            _ = beliefs.set(None, &facts, slot, value);
        }
    }

    /// Gives states the crowd's level, pools and shared facts. One that cannot be carried over is left as it is.
    pub fn __refresh<'a>(&self, states: impl Iterator<Item = &'a mut State<D>>) {
        let mut eraser = Eraser::default();
        for state in states {
            self.refresh(state, &mut eraser);
        }
    }

    fn refresh(&self, state: &mut State<D>, eraser: &mut Eraser) {
        match state.__in_level(&self.level) {
            Some(Cow::Borrowed(_)) => {}
            Some(Cow::Owned(moved)) => *state = moved,
            None => return,
        }
        eraser.erase(&self.raw, &state.generations, &mut state.words);
        if !state.generations.is(&self.raw.generations) {
            state.generations = self.raw.generations.clone();
        }
        let beliefs = &self.raw.beliefs;
        for ((word, shared), own) in state.words.iter_mut().zip(beliefs.shared()).zip(beliefs.own_mask()) {
            *word = *word & own | shared & !own;
        }
    }

    /// Gives members the own facts of these states.
    pub fn __set_own_facts<'a>(&mut self, states: impl Iterator<Item = (AgentId, &'a State<D>)>) {
        let mut eraser = Eraser::default();
        for (id, state) in states {
            let mut state = Cow::Borrowed(state);
            let is_behind = state.level != self.level
                || !state.generations.is(&self.raw.generations)
                || !self.raw.ledger.removed().is_empty();
            if is_behind {
                self.refresh(state.to_mut(), &mut eraser);
            }
            if state.level != self.level {
                continue;
            }
            let RawCrowd { members, beliefs, .. } = &mut self.raw;
            let own = &mut members[id.index()].own;
            for (word, bits) in state.words.iter().enumerate() {
                let mask = beliefs.own_mask()[word];
                if mask != 0 {
                    beliefs.write(Some(own), word, mask, *bits);
                }
            }
        }
    }
}

/// One of several crowds of a domain.
#[doc(hidden)]
impl<D: Domain> Crowd<D> {
    /// The default budget of so many agents.
    pub fn __default_budget(agents: usize) -> u64 {
        Budget::default().units(agents)
    }

    /// What [`set_budget`](Self::set_budget) has set.
    pub fn __budget_limit(&self) -> Option<u64> {
        self.raw.budget.limit
    }

    /// Takes a planner's search and memory cap.
    pub fn __search_as(&mut self, planner: &Planner) {
        self.raw.settings = planner.settings;
    }

    /// Takes the places and the game's claims of a crowd in a related level.
    pub fn __copy_places(&mut self, other: &Self) {
        let names = self.level.tables().names();
        let exists = |object: &u32| names.name_of(*object).is_some();
        for (object, places) in other.raw.ledger.unusual_places().filter(|(object, _)| exists(object)) {
            self.raw.set_places(object, places);
        }
        for object in other.raw.ledger.game_claims().filter(exists) {
            self.raw.ledger.stand_at(object);
        }
    }

    /// A copy of all but its agents.
    #[cfg(feature = "serde")]
    pub fn __without_agents(&self) -> Self {
        let mut copy = Self::from_state(&self.state_of(None));
        copy.raw.budget.limit = self.raw.budget.limit;
        copy.raw.settings = self.raw.settings;
        copy.__copy_places(self);
        copy.raw.doom(self.raw.ledger.removed());
        #[cfg(feature = "load")]
        {
            use crate::typed::load::Edits;
            if let (Some(edits), Some(draft)) = (Edits::of(&self.raw), Edits::draft(&self.raw)) {
                Edits::submit(&mut copy.raw, draft, Some(edits.settings().cloned().collect()));
            }
        }
        copy
    }
}

/// The slots whose objects of `then` are gone `now`.
fn left_pools(level: &Storage, then: &Generations, now: &Generations) -> Vec<u32> {
    if then.is(now) {
        return Vec::new();
    }
    let slots = level.tables().pools().slots();
    slots.filter(|slot| then.is_in_use(*slot) && then.of(*slot) != now.of(*slot)).collect()
}

/// Clears the own facts that name objects which are gone. Most states have missed the same removals, so the facts are found once.
#[derive(Default)]
struct Eraser {
    /// The pools of the states that `erasures` is for.
    generations: Option<Generations>,
    erasures: Vec<Erasure>,
}

struct Erasure {
    slot: Slot,
    /// Without one, the fact is always cleared.
    condition: Option<Literal>,
    value: Value,
}

impl Eraser {
    fn erase(&mut self, crowd: &RawCrowd, generations: &Generations, state: &mut [u64]) {
        if !self.generations.as_ref().is_some_and(|known| known.is(generations)) {
            self.generations = Some(generations.clone());
            self.erasures = find_erasures(crowd, generations);
        }
        for Erasure { slot, condition, value } in &self.erasures {
            if condition.is_none_or(|condition| condition.holds(state)) {
                // Each value is one that its fact can hold.
                _ = crowd.level.tables().facts().set(*slot, *value, state);
            }
        }
    }
}

fn find_erasures(crowd: &RawCrowd, generations: &Generations) -> Vec<Erasure> {
    let left = left_pools(&crowd.level, generations, &crowd.generations);
    let mut erasures = Vec::new();
    if left.is_empty() && crowd.ledger.removed().is_empty() {
        return erasures;
    }
    let (facts, pools) = (crowd.level.tables().facts(), crowd.level.tables().pools());
    for fact in (0..facts.rows.ends.len()).filter(|fact| !crowd.schema.is_shared(*fact, &pools)) {
        let unset = facts.range(FactId(fact)).unset(|ty| facts.members.get(ty.0).next().map(ObjectId));
        for row in facts.rows.of(fact).filter(|row| facts.first_bit.get(*row) != 0) {
            let slot = slot_of(&facts, row);
            if facts.rows.get(row).1.any(|object| left.contains(&object)) {
                erasures.push(Erasure { slot, condition: None, value: unset });
            } else if matches!(slot, Slot::Choice { optional: true, .. }) {
                let gone = left.iter().chain(crowd.ledger.removed());
                let holds =
                    gone.filter_map(|object| facts.literal(slot, Value::Object(Some(ObjectId(*object)))));
                erasures.extend(holds.map(|holds| Erasure {
                    slot,
                    condition: Some(holds),
                    value: Value::Object(None),
                }));
            }
        }
    }
    erasures
}
