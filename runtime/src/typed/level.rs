//! A compiled level.

use super::domain::instance_at;
use super::goal::level_goal;
use super::show::show_instance;
use super::{Domain, Id, Instance, LevelGoal, Object, State};
use crate::level::{Generations, Storage};
use bitplan_tables::model::{ObjectId, TypeId};
use bitplan_tables::{Rows, Tables};
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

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
        State {
            level: self.clone(),
            words: self.tables().facts().initial_state().collect(),
            generations: Generations::NONE,
        }
    }

    /// Its own goal, if it was made from a PDDL problem.
    pub fn goal(&self) -> Option<LevelGoal> {
        level_goal::<D>(&self.tables().goals()).map(|_| LevelGoal)
    }

    /// The domain's goals with every list of arguments, except those that the compiler proved can never hold.
    ///
    /// Those about the objects of a pool are left out, since a level has none.
    pub fn goals(&self) -> impl Iterator<Item = D::Goal> {
        let goals = self.tables().goals();
        let end = level_goal::<D>(&goals).map_or(goals.rows.count(), |own| goals.rows.of(own).start);
        self.without_slots(goals.rows, 0..end)
    }

    /// The objects of a type and its subtypes, in the order of their declaration. A pool has none in a level.
    pub fn objects<T: Object<Domain = D>>(&self) -> impl ExactSizeIterator<Item = T> {
        self.members(TypeId(T::TYPE)).map(T::from_id)
    }

    /// The ids of the slots of all pools.
    pub(super) fn slots(&self) -> Range<u32> {
        if D::HAS_POOLS { self.tables().pools().slots() } else { 0..0 }
    }

    /// The objects of a type, but for slots.
    pub(super) fn members(&self, ty: TypeId) -> impl ExactSizeIterator<Item = Id> {
        let members = self.tables().facts().members;
        let all = members.range(ty.0);
        // Members ascend, so the slots among them are one run.
        let below = |id: u32| members.get(ty.0).take_while(|member| *member < id).count() as u32;
        let slots = self.slots();
        let gap = all.start + below(slots.start);
        let width = below(slots.end) - below(slots.start);
        (all.start..all.end - width)
            .map(move |at| Id::new(members.items.get(if at < gap { at } else { at + width })))
    }

    /// The instances in these rows that name no slot.
    pub(super) fn without_slots<I: Instance>(
        &self,
        rows: Rows<'_>,
        range: Range<u32>,
    ) -> impl Iterator<Item = I> {
        let slots = self.slots();
        let is_shown = move |row: &u32| slots.is_empty() || !rows.get(*row).1.any(|id| slots.contains(&id));
        range.filter(is_shown).map(move |row| instance_at(&rows, row))
    }

    /// The `T` with this name. It compares names one by one, so keep the result.
    pub fn object<T: Object<Domain = D>>(&self, name: &str) -> Option<T> {
        let names = self.tables().names();
        self.objects::<T>().find(|object| names.name_of(object.id().number) == Some(name))
    }

    /// An object's name, if this level has the object.
    pub fn name_of(&self, object: impl Into<Id>) -> Option<&str> {
        self.tables().names().name_of(object.into().number)
    }

    /// The object as a `T`, if it is one in this level.
    pub fn cast<T: Object<Domain = D>>(&self, object: impl Into<Id>) -> Option<T> {
        let id = object.into();
        self.tables().facts().is_member(TypeId(T::TYPE), ObjectId(id.number)).then(|| T::from_id(id))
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
