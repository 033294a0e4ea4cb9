//! Reading and writing the facts of a crowd.

use super::Crowd;
use crate::crowd::{Beliefs, Member, OwnFacts};
use crate::typed::cell::{Words, WordsMut};
use crate::typed::derived::{check_settable, is_derived};
use crate::typed::raw::is_current;
use crate::typed::state::{check_objects, missing_object, slot, store, unset};
use crate::{
    AgentId, AnsweredBy, Domain, Error, ErrorKind, FactValue, Instance, Key, KeyValue, State, Value,
};
use alloc::{borrow::Cow, format, vec::Vec};
use bitplan_tables::Facts;
use bitplan_tables::model::FactId;

impl<D: Domain> Crowd<D> {
    /// What a fact holds for one agent. A `shared` one is the same for all.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    #[track_caller]
    #[inline]
    pub fn get<V: FactValue>(&self, id: AgentId, key: Key<D, V>) -> V {
        self.get_for(Some(self.member(id)), key)
    }

    /// As [`get`](Self::get), with the game's answers for the hooks that a derived fact calls.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    #[track_caller]
    pub fn get_with<V: KeyValue, H: ?Sized>(&self, id: AgentId, key: Key<D, V>, hooks: &mut H) -> V::Value
    where
        D: AnsweredBy<H>,
    {
        self.state(id).get_with(key, hooks)
    }

    /// What a `shared` fact holds. Any other is as the level starts.
    #[inline]
    pub fn get_shared<V: FactValue>(&self, key: Key<D, V>) -> V {
        if is_shared::<D>(key.fact()) {
            self.get_for(None, key)
        } else {
            V::from_value(self.read(None, key.fact()))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_for<V: FactValue>(&self, member: Option<&Member>, key: Key<D, V>) -> V {
        let words = View { beliefs: &self.raw.beliefs, own: member.map(|member| &member.own) };
        key.cell(self.level.tables(), &self.raw.generations)
            .and_then(|cell| V::__read(cell, &words))
            .unwrap_or_else(|| V::from_value(self.read(member, key.fact())))
    }

    /// Changes what a fact holds for one agent, or if it is `shared` for all.
    ///
    /// # Errors
    ///
    /// The agent has been despawned, an object has been removed, and those of [`State::set`].
    #[inline]
    pub fn set<V: FactValue>(
        &mut self,
        id: AgentId,
        key: Key<D, V>,
        value: impl Into<V>,
    ) -> Result<(), Error> {
        self.set_for(Some(id), key, value.into())
    }

    /// Changes a `shared` fact for all.
    ///
    /// # Errors
    ///
    /// The fact is not `shared`, an object has been removed, and those of [`State::set`].
    #[inline]
    pub fn set_shared<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        self.set_for(None, key, value.into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_for<V: FactValue>(&mut self, id: Option<AgentId>, key: Key<D, V>, value: V) -> Result<(), Error> {
        match self.set_quickly(id, key, value) {
            Some(()) => Ok(()),
            None => self.set_value(id, key.fact(), value),
        }
    }

    /// Leaves whatever may be refused to [`set_value`](Self::set_value).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_quickly<V: FactValue>(&mut self, id: Option<AgentId>, key: Key<D, V>, value: V) -> Option<()> {
        let raw = &mut self.raw;
        let is_removed =
            matches!(value.into(), Value::Object(Some(held)) if raw.ledger.is_removed(held.number));
        if is_removed
            || missing_object::<D>(key.fact(), value.into(), |object| raw.has(object.into())).is_some()
        {
            return None;
        }
        let own = match id {
            Some(id) => Some(&mut raw.members.get_mut(id)?.own),
            None if is_shared::<D>(key.fact()) => None,
            None => return None,
        };
        let words = &mut View { beliefs: &mut raw.beliefs, own };
        value.__write(key.cell(self.level.tables(), &raw.generations)?, words)
    }

    /// As [`set`](Self::set), or without an agent [`set_shared`](Self::set_shared), for a fact that is chosen at run time.
    ///
    /// # Errors
    ///
    /// Those of these two. A value of the wrong kind is out of range.
    #[inline(never)]
    pub fn set_value(
        &mut self,
        id: Option<AgentId>,
        fact: D::Fact,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        let (value, raw) = (value.into(), &mut self.raw);
        let refuse = |kind, cause| {
            Err(Error::new(kind, format!("cannot set `{}`: {cause}", self.level.display(fact))))
        };
        check_settable::<D>(fact)?;
        check_objects(&self.level, fact, value, &|object| raw.has(object.into()))?;
        if matches!(value, Value::Object(Some(held)) if raw.ledger.is_removed(held.number)) {
            return refuse(
                ErrorKind::UnknownObject,
                "the value has been removed; drop its id when you remove it",
            );
        }
        let mut own = match id.map(|id| raw.members.get_mut(id)) {
            Some(Some(member)) => Some(&mut member.own),
            Some(None) => {
                return refuse(ErrorKind::UnknownAgent, "the agent has been despawned; drop its id then");
            }
            None if is_shared::<D>(fact) => None,
            None => {
                return refuse(
                    ErrorKind::NotShared,
                    "it is not `shared`; declare it so, or set it for an agent",
                );
            }
        };
        let set =
            &mut |facts: &Facts<'_>, slot| raw.beliefs.set(own.as_deref_mut(), facts, slot, value.to_model());
        fact.with_parts(|id, arguments| {
            store(self.level.tables(), set, FactId(id), fact.name(), arguments, value)
        })
    }

    /// A copy of all that an agent believes, on which to plan or try actions.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    #[track_caller]
    pub fn state(&self, id: AgentId) -> State<D> {
        self.state_of(Some(self.member(id)))
    }

    /// Without a member, its own facts are as the level starts.
    pub(crate) fn state_of(&self, member: Option<&Member>) -> State<D> {
        let (beliefs, mut words) = (&self.raw.beliefs, Vec::new());
        match member {
            Some(member) => beliefs.copy(&member.own, &mut words),
            None => beliefs.copy(&beliefs.own_part(&self.level.initial_state().words), &mut words),
        }
        State { level: self.level.clone(), words: words.into(), generations: self.raw.generations.clone() }
    }

    #[inline(never)]
    fn read(&self, member: Option<&Member>, fact: D::Fact) -> Value {
        if is_derived::<D>(fact) || member.is_none() && !is_shared::<D>(fact) {
            return self.state_of(member).value(fact);
        }
        let (facts, generations) = (self.level.tables().facts(), &self.raw.generations);
        let slot = if is_current(fact, generations) { slot(&facts, fact) } else { unset(&facts, fact) };
        Value::from_model(self.raw.beliefs.get(member.map(|member| &member.own), &facts, slot))
            .stamped(generations)
    }

    /// A state as it would be here: in this level, and without what it knows of objects that have left their pools.
    #[track_caller]
    pub(super) fn adapt<'s>(&self, state: &'s State<D>) -> Cow<'s, State<D>> {
        let mut state = Cow::Borrowed(state);
        if state.level != self.level {
            #[cfg(feature = "load")]
            let moved = state.carry_over(&self.level).ok();
            #[cfg(not(feature = "load"))]
            let moved = None;
            let (own, other) = (self.level.name(), state.level.name());
            let Some(moved) = moved else {
                panic!(
                    "a crowd in `{own}` cannot take a state of another level, `{other}`; start from `crowd.level()`"
                )
            };
            state = Cow::Owned(moved);
        }
        if D::HAS_POOLS && state.generations != self.raw.generations {
            let mut fresh = self.state_of(None);
            let is_own = |(fact, _): &(D::Fact, Value)| !is_shared::<D>(*fact);
            // What names an object that is gone is refused, and stays as it starts.
            state.facts().filter(is_own).for_each(|(fact, value)| _ = fresh.set_value(fact, value));
            state = Cow::Owned(fresh);
        }
        state
    }
}

/// The state of one member, or without one the shared facts.
struct View<B, O> {
    beliefs: B,
    own: Option<O>,
}

impl Words for View<&Beliefs, &OwnFacts> {
    #[inline]
    fn word(&self, index: usize) -> Option<u64> {
        (index < self.beliefs.shared().len()).then(|| self.beliefs.word(self.own, index))
    }
}

impl WordsMut for View<&mut Beliefs, &mut OwnFacts> {
    #[inline]
    fn write(&mut self, index: usize, mask: u64, bits: u64) -> Option<()> {
        (index < self.beliefs.shared().len())
            .then(|| self.beliefs.write(self.own.as_deref_mut(), index, mask, bits))
    }
}

#[inline]
pub(crate) fn is_shared<D: Domain>(fact: D::Fact) -> bool {
    fact.with_parts(|declaration, _| D::SHARED.get(declaration as usize) == Some(&true))
}
