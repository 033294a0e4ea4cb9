//! The feature `load`: levels made in the running game.

mod draft;
mod edits;
mod grounding;
mod reground;
mod roster;

pub(crate) use draft::Draft;
pub(crate) use edits::Edits;
pub use grounding::Grounding;

use super::{Domain, Error, FactValue, Id, Instance, Key, Level, Object, OpenObject, Value};
use bitplan_tables::model::{self, FactId, Name, ObjectId, Span, TypeId};
use core::{fmt, marker::PhantomData};

/// Makes a [`Level`] in the running game, with nothing parsed. It needs the feature `load`.
///
/// [`new`](Self::new) starts from the domain's own objects and `init:`.
/// [`State::to_builder`](crate::State::to_builder) starts from a running level.
///
/// ```
/// bitplan::domain! {
///     mod roads;
///     type Town;
///     fixed road(Town, Town);
///     var location: Town;
///     verb drive(to: Town) { pre: road(location, to); effect: location = to; }
///     goal visit(town: Town) { want: location == town; }
/// }
/// use roads::{Goal, Town};
///
/// let mut builder = roads::LevelBuilder::new("coast");
/// let port: Town = builder.add("port")?;
/// let mill: Town = builder.add("mill")?;
/// builder.set(roads::road(port, mill), true)?;
/// builder.set(roads::location(), port)?;
/// let level = builder.build()?;
///
/// let mut planner = bitplan::Planner::new();
/// let plan = planner.plan(&level.initial_state(), Goal::Visit { town: mill }, &mut ())?;
/// assert_eq!(plan.to_string(), "drive(mill)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct LevelBuilder<D: Domain> {
    pub(crate) draft: Draft,
    domain: PhantomData<D>,
}

impl<D: Domain> LevelBuilder<D> {
    /// A level that has only the domain's own objects and `init:`.
    pub fn new(name: &str) -> Self {
        let level = model::Level { name: Name::new(name, Span::default()), ..model::Level::default() };
        Self::from_draft(Draft::new(model::decode(D::MODEL), level, None))
    }

    pub(crate) fn from_draft(draft: Draft) -> Self {
        let mut builder = Self { draft, domain: PhantomData };
        D::GROUND_SIZE.into_iter().for_each(|size| builder.set_ground_limit(size as usize));
        builder
    }

    /// A builder that keeps the draft's limits.
    pub(crate) fn continuing(draft: Draft) -> Self {
        Self { draft, domain: PhantomData }
    }

    /// Adds an object whose narrowest type is `T`.
    ///
    /// # Errors
    ///
    /// Another object has this name.
    pub fn add<T: OpenObject<Domain = D>>(&mut self, name: &str) -> Result<T, Error> {
        self.draft.add(name, TypeId(T::TYPE)).map(|id| T::from_id(Id::new(id.0)))
    }

    /// Removes an object and every fact about it. Its id is never given to another object.
    ///
    /// An optional fact that holds it becomes `None`. Any other fact that holds it must be set again before
    /// [`build`](Self::build). A [`LevelGoal`](crate::LevelGoal) that names it is dropped.
    ///
    /// # Errors
    ///
    /// The level has no such object, or the domain declares it.
    pub fn remove(&mut self, object: impl Object<Domain = D>) -> Result<(), Error> {
        self.draft.remove(ObjectId(object.id().number))
    }

    /// Sets what a fact holds at the start. Here `fixed` facts can be set too.
    ///
    /// # Errors
    ///
    /// The value is out of range, or an object is not in the level.
    pub fn set<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        self.set_value(key.fact(), value.into())
    }

    /// As [`set`](Self::set), for a fact that is chosen at run time.
    ///
    /// # Errors
    ///
    /// Those of `set`. A value of the wrong kind is out of range.
    pub fn set_value(&mut self, fact: D::Fact, value: impl Into<Value>) -> Result<(), Error> {
        super::derived::check_settable::<D>(fact)?;
        fact.with_parts(|id, arguments| self.draft.set(FactId(id), arguments, value.into(), false))
    }

    /// Sets how many ground actions, goals and facts the level may have, each.
    ///
    /// The default is the `ground_size` of the domain's `#[limits(..)]`, or else a million.
    pub fn set_ground_limit(&mut self, ground_size: usize) {
        self.draft.limits.ground_size = ground_size;
    }

    /// Grounds the level and makes its tables. The builder can then be changed and built again.
    ///
    /// # Errors
    ///
    /// A fact that must hold an object has none, or the level is past its limit.
    pub fn build(&self) -> Result<Level<D>, Error> {
        let mut grounding = self.clone().start();
        loop {
            if let Some(level) = grounding.resume(u64::MAX)? {
                return Ok(level);
            }
        }
    }

    /// As [`build`](Self::build), but does none of the work yet, so that it can be spread over frames.
    pub fn start(self) -> Grounding<D> {
        Grounding::new(self.draft)
    }
}

impl<D: Domain> fmt::Debug for LevelBuilder<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LevelBuilder").field("name", &self.draft.level.name.text).finish_non_exhaustive()
    }
}
