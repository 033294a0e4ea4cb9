//! The `shared` facts of a level, kept once for all characters.

use super::words::Words;
use super::{Domain, Error, ErrorKind, FactValue, Instance, Key, Level, State, Value};
use crate::scheduler::{Shared, SharedWords};
use alloc::{format, vec, vec::Vec};
use bitplan_tables::model::FactId;
use core::fmt;

/// Holds each `shared` fact once. Every state that has [joined](State::join) it reads and writes those facts here.
///
/// ```
/// use bitplan::World;
///
/// bitplan::domain! {
///     mod orchard;
///     shared apples: 0..=99;
///     var fed;
///     verb eat { effect: apples -= 1, fed; }
///     goal dine { want: fed; }
/// }
///
/// let mut world = World::new(&orchard::DEFAULT.initial_state());
/// let (mut one, other) = (world.character(), world.character());
/// world.set(orchard::apples(), 5)?;
/// one.apply(orchard::Action::Eat, &mut ())?;
/// assert_eq!((other.get(orchard::apples()), other.get(orchard::fed())), (4, false));
/// # Ok::<(), bitplan::Error>(())
/// ```
pub struct World<D: Domain> {
    /// Its own facts are as the level starts.
    pub(crate) state: State<D>,
}

impl<D: Domain> World<D> {
    /// A world in the level of `state`, whose shared facts start as they are there.
    pub fn new(state: &State<D>) -> Self {
        Self::from_words(&state.level, &state.whole())
    }

    pub(super) fn from_words(level: &Level<D>, words: &[u64]) -> Self {
        if D::SHARED.is_empty() {
            return Self { state: level.initial_state() };
        }
        let (world, initial) = (SharedWords::new(words, &own_bits(level)), level.tables().facts().initial);
        let words = world.own_part(|word| initial.word(word as u32));
        Self { state: State { level: level.clone(), words: Words::new(words, Some(&Shared::new(world))) } }
    }

    /// The level that it belongs to.
    pub fn level(&self) -> &Level<D> {
        &self.state.level
    }

    /// The state of a new character in this world. Its own facts are as the level starts.
    pub fn character(&self) -> State<D> {
        self.state.clone()
    }

    /// What a fact holds. One that is not shared is as the level starts.
    pub fn get<V: FactValue>(&self, key: Key<D, V>) -> V {
        self.state.get(key)
    }

    /// Changes a shared fact for every character.
    ///
    /// # Errors
    ///
    /// The fact is not `shared`, and those of [`State::set`].
    pub fn set<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        self.set_value(key.fact(), value.into())
    }

    /// As [`set`](Self::set), for a fact that is chosen at run time.
    ///
    /// # Errors
    ///
    /// Those of `set`.
    pub fn set_value(&mut self, fact: D::Fact, value: impl Into<Value>) -> Result<(), Error> {
        if fact.with_parts(|id, _| is_shared::<D>(id)) {
            return self.state.set_value(fact, value);
        }
        let fix = "declare it `shared`, or set it in a character's state";
        Err(Error::new(
            ErrorKind::NotShared,
            format!("cannot set `{}` in a world; {fix}", self.level().display(fact)),
        ))
    }
}

impl<D: Domain> State<D> {
    /// Keeps only its own facts, and from now on reads and writes the `shared` ones in `world`. So do its clones.
    ///
    /// If the world's level was ground from the state's, the state's own facts are carried over.
    ///
    /// # Errors
    ///
    /// The world is in another level, or those of `carry_over`. The state is then left as it was.
    pub fn join(&mut self, world: &World<D>) -> Result<(), Error> {
        let words = match self.level == *world.level() {
            true => match world.state.view().world {
                Some(shared) => shared.own_part(|word| self.view().word(word)),
                None => return Ok(()),
            },
            #[cfg(feature = "load")]
            false if self.level.has_same_objects(world.level()) => self.own_part_in(world)?,
            false => {
                let (own, other) = (self.level.name(), world.level().name());
                let fix = "take a state from `world.character()`";
                let message = format!(
                    "a state of the level `{own}` cannot join a world of another level, `{other}`; {fix}"
                );
                return Err(Error::new(ErrorKind::UnknownObject, message));
            }
        };
        *self = Self { level: world.level().clone(), words: Words::new(words, world.state.view().world) };
        Ok(())
    }

    /// A copy that holds every fact itself, so that trying actions on it changes no [`World`].
    #[must_use]
    pub fn detached(&self) -> Self {
        Self { level: self.level.clone(), words: Words::Whole(self.view().to_vec().into()) }
    }
}

pub(crate) fn is_shared<D: Domain>(fact: u32) -> bool {
    D::SHARED.get(fact as usize) == Some(&true)
}

/// A mask of the bits that are not shared.
fn own_bits<D: Domain>(level: &Level<D>) -> Vec<u64> {
    let facts = level.tables().facts();
    let mut own = vec![0; facts.words as usize];
    for fact in (0..D::Fact::NAMES.len() as u32).filter(|fact| !is_shared::<D>(*fact)) {
        for row in facts.rows.of(fact).filter(|row| facts.first_bit.get(*row) != 0) {
            facts
                .bits(facts.slot_of_row(FactId(fact), row))
                .masks()
                .for_each(|(word, mask)| own[word] |= mask);
        }
    }
    own
}

impl<D: Domain> fmt::Debug for World<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shared = self.state.facts().filter(|(fact, _)| fact.with_parts(|id, _| is_shared::<D>(id)));
        self.state.write_facts(f, shared)
    }
}
