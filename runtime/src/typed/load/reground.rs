//! Grounding a running level again, with objects added or removed.

use super::{Draft, LevelBuilder};
use crate::typed::{Domain, Error, Instance, Level, State, Value, World};
use alloc::boxed::Box;

impl<D: Domain> State<D> {
    /// A builder for a level that has the same objects, with the same ids, and starts in this state.
    /// It needs the feature `load`.
    ///
    /// Every fact that has bits here has bits there, so any state of this level can be [carried over](Self::carry_over).
    pub fn to_builder(&self) -> LevelBuilder<D> {
        let (tables, base) = (self.level.tables(), (self.level.storage.clone(), self.view().to_vec()));
        LevelBuilder::from_draft(Draft::new(tables.domain(), tables.problem(), Some(base)))
    }

    /// This state in a level that was built from its own by [`to_builder`](Self::to_builder).
    /// It needs the feature `load`.
    ///
    /// Each fact that has bits here keeps its value. The other facts, and those that hold a removed object,
    /// are as `level` starts. The new state is in no [`World`]: to move to one, [`join`](Self::join) it instead.
    ///
    /// # Errors
    ///
    /// A fact has no bits in `level`, and another value there. That cannot happen if `level` comes from `to_builder`.
    pub fn carry_over(&self, level: &Level<D>) -> Result<Self, Error> {
        let mut state = level.initial_state();
        if let Some(migration) = level.storage.migration_from(&self.level.storage) {
            for part in [&migration.own, &migration.shared] {
                part.apply(self.view(), &level.tables().facts(), state.words.parts_mut().0, |word| word);
            }
            return Ok(state);
        }
        let is_present = |id: u32| level.name_of(crate::Id::new(id)).is_some();
        for (fact, value) in self.facts() {
            let holds_removed = matches!(value, Value::Object(Some(held)) if !is_present(held.number));
            if !holds_removed && fact.with_parts(|_, arguments| arguments.iter().all(|id| is_present(id.0))) {
                state.set_value(fact, value)?;
            }
        }
        Ok(state)
    }

    /// The words of its own facts in a world whose level was ground from its own.
    pub(in crate::typed) fn own_part_in(&self, world: &World<D>) -> Result<Box<[u64]>, Error> {
        let level = world.level();
        match (world.state.view().world, level.storage.migration_from(&self.level.storage)) {
            (Some(shared), Some(migration)) => {
                let mut words: Box<[u64]> = world.state.words().into();
                migration
                    .own
                    .apply(self.view(), &level.tables().facts(), &mut words, |word| shared.place(word));
                Ok(words)
            }
            (Some(shared), None) => {
                self.carry_over(level).map(|state| shared.own_part(|word| state.words()[word]))
            }
            (None, _) => self.carry_over(level).map(|state| state.words().into()),
        }
    }
}

impl<D: Domain> World<D> {
    /// A builder for a level that has the same objects, and whose `shared` facts start as they are now.
    /// It needs the feature `load`.
    pub fn to_builder(&self) -> LevelBuilder<D> {
        self.state.to_builder()
    }

    /// This world in a level that was built from its own by [`to_builder`](Self::to_builder). It needs the feature `load`.
    ///
    /// Have every state [`join`](State::join) the new world before any thinks or acts again.
    ///
    /// # Errors
    ///
    /// Those of [`State::carry_over`].
    pub fn carry_over(&self, level: &Level<D>) -> Result<Self, Error> {
        Ok(Self::from_words(level, self.state.carry_over(level)?.words()))
    }
}
