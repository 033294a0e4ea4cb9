//! A compiled level.

use super::domain::instance_at;
use super::goal::level_goal;
use super::show::show_instance;
use super::storage::Storage;
use super::words::Words;
use super::{Domain, Id, Instance, LevelGoal, Object, State};
use bitplan_tables::Tables;
use bitplan_tables::model::{ObjectId, TypeId};
use core::fmt;
use core::marker::PhantomData;

/// A domain compiled for one set of objects: the tables that a [`Planner`](crate::Planner) searches.
///
/// A level never changes. Any number of characters and threads can share it, and a clone is only a handle.
/// Two levels are equal if one is a clone of the other.
///
/// ```
/// bitplan::domain! {
///     mod hunt;
///     type Prey;
///     var caught(Prey);
///     verb catch(prey: Prey) { effect: caught(prey); }
///     goal eat(prey: Prey) { want: caught(prey); }
///     level forest { objects: Prey = [Hare, Boar]; }
/// }
///
/// let boar: hunt::Prey = hunt::FOREST.object("Boar").unwrap();
/// assert_eq!(boar, hunt::forest::BOAR);
/// assert_eq!(hunt::FOREST.objects::<hunt::Prey>().len(), 2);
/// assert_eq!(hunt::FOREST.display(hunt::Action::Catch { prey: boar }).to_string(), "catch(Boar)");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Level<D: Domain> {
    pub(crate) storage: Storage,
    domain: PhantomData<D>,
}

impl<D: Domain> Level<D> {
    /// The bytes must be tables that this version of the compiler wrote for `D`.
    #[doc(hidden)]
    pub const fn __from_static(bytes: &'static &'static [u8]) -> Self {
        Self::new(Storage::Static(bytes))
    }

    pub(crate) const fn new(storage: Storage) -> Self {
        Self { storage, domain: PhantomData }
    }

    #[doc(hidden)]
    #[inline]
    pub fn tables(&self) -> Tables<'_> {
        self.storage.tables()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.tables().names().level.get(0)
    }

    /// The state that its `init:` describes.
    pub fn initial_state(&self) -> State<D> {
        State { level: self.clone(), words: Words::Whole(self.tables().facts().initial_state().collect()) }
    }

    /// Its own goal, if it was made from a PDDL problem.
    pub fn goal(&self) -> Option<LevelGoal> {
        level_goal::<D>(&self.tables().goals()).map(|_| LevelGoal)
    }

    /// The domain's goals with every list of arguments, except those that the compiler proved can never hold.
    pub fn goals(&self) -> impl Iterator<Item = D::Goal> {
        let goals = self.tables().goals();
        let end = level_goal::<D>(&goals).map_or(goals.rows.count(), |own| goals.rows.of(own).start);
        (0..end).map(move |row| instance_at(&goals.rows, row))
    }

    /// The objects of a type and its subtypes, in the order of their declaration.
    pub fn objects<T: Object<Domain = D>>(&self) -> impl ExactSizeIterator<Item = T> {
        self.tables().facts().members.get(T::TYPE).map(|id| T::from_id(Id(id)))
    }

    /// The `T` with this name. It compares names one by one, so keep the result.
    pub fn object<T: Object<Domain = D>>(&self, name: &str) -> Option<T> {
        let names = self.tables().names();
        self.objects::<T>().find(|object| names.name_of(object.id().0) == Some(name))
    }

    /// An object's name, if this level has the object.
    pub fn name_of(&self, object: impl Into<Id>) -> Option<&str> {
        self.tables().names().name_of(object.into().0)
    }

    /// The object as a `T`, if it is one in this level.
    pub fn cast<T: Object<Domain = D>>(&self, object: impl Into<Id>) -> Option<T> {
        let id = object.into();
        self.tables().facts().is_member(TypeId(T::TYPE), ObjectId(id.0)).then(|| T::from_id(id))
    }

    /// Shows a fact, action or goal with the names of this level's objects.
    pub fn display(&self, instance: impl Instance) -> impl fmt::Display + fmt::Debug {
        show_instance(self.tables(), instance)
    }

    /// The size of its tables.
    pub fn table_bytes(&self) -> usize {
        self.tables().bytes().len()
    }

    /// How many ground actions its tables hold.
    pub fn operator_count(&self) -> usize {
        self.tables().operators().rows.count() as usize
    }
}

impl<D: Domain> fmt::Debug for Level<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Level").field(&self.name()).finish()
    }
}
