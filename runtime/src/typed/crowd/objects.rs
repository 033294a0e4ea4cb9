//! The objects of a crowd's world: their places, their pools, and edits of the level.

use super::Crowd;
use crate::{AgentId, Domain, Error, ErrorKind, Id, Object, PoolObject};
use alloc::format;

impl<D: Domain> Crowd<D> {
    /// Sets how many can use an object at a time. Each has one place until then.
    ///
    /// An action that runs is not cut short by this.
    pub fn set_places(&mut self, object: impl Object<Domain = D>, places: u32) {
        if self.raw.has(object.id().into()) {
            self.raw.set_places(object.id().number, places);
        }
    }

    /// Claims a place at an object for the player or a script. Nobody takes that over, or waits for it.
    ///
    /// An agent that has only planned to use the place loses it. The result is false, and nothing is claimed, if every place
    /// is in use or the object has been removed.
    pub fn claim(&mut self, object: impl Object<Domain = D>) -> bool {
        self.raw.has(object.id().into()) && self.raw.claim(object.id().number)
    }

    /// Frees one place that [`claim`](Self::claim) has taken, and says whether there was one.
    pub fn release(&mut self, object: impl Object<Domain = D>) -> bool {
        self.raw.has(object.id().into()) && self.raw.release(object.id().number)
    }

    /// The agents that had a place at an object at the end of the last tick, whether they use it or are on their way.
    pub fn holders(&self, object: impl Object<Domain = D>) -> impl Iterator<Item = AgentId> {
        let holders = self.raw.has(object.id().into()).then(|| self.raw.ledger.holders(object.id().number));
        holders.into_iter().flatten().map(|slot| self.raw.members.id(slot))
    }

    /// The objects of a type and its subtypes that exist now, in the level or in a pool.
    pub fn objects<T: Object<Domain = D>>(&self) -> impl Iterator<Item = T> {
        let members = self.level.tables().facts().members.get(T::TYPE);
        let objects = members.map(|object| self.raw.generations.current(object));
        objects.filter(|object| self.raw.has(*object)).map(|object| T::from_id(object.into()))
    }

    /// Adds an object to a pool. Its facts start from their defaults, and the next tick can plan with it.
    ///
    /// # Errors
    ///
    /// The pool is full.
    pub fn add<T: PoolObject<Domain = D>>(&mut self) -> Result<T, Error> {
        self.raw.add(T::TYPE).map(|object| T::from_id(object.into())).ok_or_else(|| {
            let (name, room) =
                (core::any::type_name::<T>(), self.level.tables().facts().members.get(T::TYPE).len());
            let message = format!(
                "the pool `{name}` is full, with {room} objects; remove one, or give `pool(..)` more room"
            );
            Error::new(ErrorKind::PoolFull, message)
        })
    }

    /// Removes an object from its pool. Its id never means another.
    ///
    /// The facts that hold it become `None` at once, and the next tick halts the actions that name it.
    ///
    /// # Errors
    ///
    /// It has been removed already, or is in no pool.
    pub fn remove(&mut self, object: impl Object<Domain = D>) -> Result<(), Error> {
        let id: Id = object.id();
        let (kind, cause) = if !self.raw.is_slot(id.number) {
            (
                ErrorKind::NotRemovable,
                "it is in no pool; remove it with `edit_level`, or make its type a `pool(..)`",
            )
        } else if !self.raw.has(id.into()) {
            (ErrorKind::UnknownObject, "it has been removed already; drop its id when you remove it")
        } else {
            self.raw.remove(id.number);
            return Ok(());
        };
        Err(Error::new(
            kind,
            format!("cannot remove `{}`: {cause}", self.level.name_of(id).unwrap_or("the object")),
        ))
    }
}

#[cfg(feature = "load")]
mod edits {
    use crate::typed::load::Edits;
    use crate::{Crowd, Domain, Error, LevelBuilder};

    impl<D: Domain> Crowd<D> {
        /// Changes the level's objects or `fixed` facts. It needs the feature `load`.
        ///
        /// The next ticks ground the new level within the budget, and then move everybody there. Until then a new object cannot
        /// be used outside an edit, but a removed one is gone at once. An edit meanwhile joins the next grounding.
        ///
        /// # Errors
        ///
        /// Those of `edit`. Nothing is changed then.
        pub fn edit_level<T, E>(
            &mut self,
            edit: impl FnOnce(&mut LevelBuilder<D>) -> Result<T, E>,
        ) -> Result<T, E> {
            let mut builder = match Edits::draft(&self.raw) {
                Some(draft) => LevelBuilder::continuing(draft),
                None => LevelBuilder::from_draft(Edits::blank(&self.raw)),
            };
            let value = edit(&mut builder)?;
            Edits::submit(&mut self.raw, builder.draft, None);
            Ok(value)
        }

        /// Whether an edit has yet to take effect. It needs the feature `load`.
        pub fn is_grounding(&self) -> bool {
            self.raw.is_grounding()
        }

        /// Why the last edits could not be ground, as when the level would be past its limit. It needs the feature `load`.
        ///
        /// The crowd has then stayed in its level, without the objects that they removed.
        pub fn grounding_error(&self) -> Option<&Error> {
            Edits::of(&self.raw)?.error.as_ref()
        }
    }
}
