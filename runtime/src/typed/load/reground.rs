//! Grounding a running level again, with objects added or removed.

use super::{Draft, LevelBuilder};
use crate::level::RawInstance;
use crate::typed::raw::typed;
use crate::typed::{Domain, Error, ErrorKind, Level, State};
use alloc::format;

impl<D: Domain> State<D> {
    /// A builder for a level that has the same objects, with the same ids, and starts in this state.
    /// It needs the feature `load`.
    ///
    /// Every fact that has bits here has bits there, so any state of this level can be [carried over](Self::carry_over).
    pub fn to_builder(&self) -> LevelBuilder<D> {
        let (tables, base) = (self.level.tables(), (self.level.storage.clone(), self.words.to_vec()));
        LevelBuilder::from_draft(Draft::new(tables.domain(), tables.problem(), Some(base)))
    }

    /// This state in a level that was built from its own by [`to_builder`](Self::to_builder).
    /// It needs the feature `load`.
    ///
    /// Each fact that has bits here keeps its value, and the others are as `level` starts. A fact that holds a removed object
    /// becomes `None`, or if it cannot, is as `level` starts too.
    ///
    /// # Errors
    ///
    /// `level` has another name, or gives an id to another object. Or a fact has no bits there, and another value.
    /// Neither can happen if `level` comes from `to_builder`.
    pub fn carry_over(&self, level: &Level<D>) -> Result<Self, Error> {
        let fix = "build that level from `to_builder`, or start from its `initial_state`";
        if !self.level.storage.is_related_to(&level.storage) {
            let (own, other) = (self.level.name(), level.name());
            let message =
                format!("cannot carry a state of `{own}` over to `{other}`, which has other objects; {fix}");
            return Err(Error::new(ErrorKind::UnknownObject, message));
        }
        let words = level.storage.carry_over(&self.level.storage, &self.words).map_err(|row| {
            let fact: D::Fact =
                typed(&RawInstance::at(&self.level.tables().facts().rows, row, &self.generations));
            let (fact, other) = (self.level.display(fact), level.name());
            let message =
                format!("cannot carry `{fact}` over to `{other}`, where it always has another value; {fix}");
            Error::new(ErrorKind::NotSensed, message)
        })?;
        Ok(Self { level: level.clone(), words: words.into(), generations: self.generations.clone() })
    }
}
