//! What a character believes, and how the game reads and writes it.

use super::derived::{Defaults, check_settable};
use super::domain::fact_at;
use super::raw::{is_current, stamp};
use super::show::show_value;
use super::write::Write;
use super::{Domain, Error, ErrorKind, FactValue, Id, Instance, Key, Level, Value};
use crate::level::Generations;
use alloc::boxed::Box;
use bitplan_tables::model::{FactId, ObjectId, TypeId};
use bitplan_tables::{Facts, Refusal, Slot, Tables, ones};
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Range;

/// The value of every fact in one level: a few words of bits, and a handle to that level.
///
/// [`Level::initial_state`] makes one. `clone_from` within a level allocates nothing.
///
/// ```
/// bitplan::domain! {
///     mod house;
///     type Door = [Front, Back];
///     sensed locked(Door);
///     var coins: 0..=50;
///     verb bribe(door: Door) { pre: locked(door), coins >= 5; effect: !locked(door), coins -= 5; }
///     init: coins = 20;
/// }
/// use house::{Action, Door};
///
/// let mut state = house::DEFAULT.initial_state();
/// state.set(house::locked(Door::Back), true)?;
/// state.set(house::coins(), 7)?;
/// state.apply(Action::Bribe { door: Door::Back }, &mut ())?;
/// assert_eq!(state.get(house::coins()), 2);
/// assert!(state.set(house::coins(), 51).is_err());
/// # Ok::<(), bitplan::Error>(())
/// ```
pub struct State<D: Domain> {
    pub(crate) level: Level<D>,
    pub(crate) words: Box<[u64]>,
    /// Which objects are in the slots of its pools.
    pub(crate) generations: Generations,
}

impl<D: Domain> State<D> {
    /// The level that it belongs to.
    pub fn level(&self) -> &Level<D> {
        &self.level
    }

    #[doc(hidden)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// What a fact holds. A fact about an object that the level lacks reads as unset.
    ///
    /// A derived fact is worked out. One that calls a hook takes [`get_with`](Self::get_with).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get<V: FactValue>(&self, key: Key<D, V>) -> V {
        if let Some(cell) = key.cell(self.level.storage.tables(), &self.generations)
            && let Some(value) = V::__read(cell, &*self.words)
        {
            return value;
        }
        self.get_slowly(key.fact())
    }

    #[cold]
    #[inline(never)]
    fn get_slowly<V: FactValue>(&self, fact: D::Fact) -> V {
        V::from_value(self.value(fact))
    }

    /// Changes what a fact holds.
    ///
    /// # Errors
    ///
    /// The state is left as it was if the value is out of range, if an object is not in the level, or if the
    /// fact has no bits and always holds another value. Only `sensed` facts are sure to have bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        let value = value.into();
        if let Some(cell) = key.cell(self.level.storage.tables(), &self.generations)
            && let Some(()) = value.__write(cell, &mut *self.words)
        {
            return Ok(());
        }
        self.set_slowly(key.fact(), value)
    }

    #[cold]
    #[inline(never)]
    fn set_slowly(&mut self, fact: D::Fact, value: impl FactValue) -> Result<(), Error> {
        self.set_value(fact, value)
    }

    /// As [`get`](Self::get), for a fact that is chosen at run time.
    ///
    /// The hooks that a derived fact calls give their defaults: [`value_with`](Self::value_with) asks the game.
    pub fn value(&self, fact: D::Fact) -> Value {
        self.value_in(fact, &mut Defaults(D::DEFAULTS))
    }

    pub(crate) fn stored_value(&self, fact: D::Fact) -> Value {
        let facts = self.level.tables().facts();
        let slot = if is_current(fact, &self.generations) { slot(&facts, fact) } else { unset(&facts, fact) };
        Value::from_model(facts.get(slot, &self.words)).stamped(&self.generations)
    }

    /// As [`set`](Self::set), for a fact that is chosen at run time.
    ///
    /// # Errors
    ///
    /// Those of `set`. A value of the wrong kind is out of range.
    pub fn set_value(&mut self, fact: D::Fact, value: impl Into<Value>) -> Result<(), Error> {
        check_settable::<D>(fact)?;
        let (tables, value) = (self.level.tables(), value.into());
        check_objects(&self.level, fact, value, &|id| self.generations.of(id.number) == id.generation)?;
        let set = &mut |facts: &Facts<'_>, slot| facts.set(slot, value.to_model(), &mut self.words);
        fact.with_parts(|id, arguments| store(tables, set, FactId(id), fact.name(), arguments, value))
    }

    /// Whether the fact has bits in this level, so that [`set`](Self::set) takes any value in its range.
    pub fn can_set(&self, fact: D::Fact) -> bool {
        !matches!(slot(&self.level.tables().facts(), fact), Slot::Constant(_))
    }

    /// Every fact that has bits in this level, with its value.
    pub fn facts(&self) -> impl Iterator<Item = (D::Fact, Value)> {
        self.facts_in(0..self.level.tables().facts().rows.count())
    }

    pub(crate) fn facts_in(&self, rows: Range<u32>) -> impl Iterator<Item = (D::Fact, Value)> {
        let facts = self.level.tables().facts();
        let slots = self.level.slots();
        let exists = move |id: u32| !slots.contains(&id) || self.generations.is_in_use(id);
        let is_shown = move |row: &u32| {
            facts.first_bit.get(*row) != 0 && (!D::HAS_POOLS || facts.rows.get(*row).1.all(&exists))
        };
        rows.filter(is_shown).filter_map(move |row| {
            let slot = facts.slot_of_row(FactId(facts.rows.get(row).0), row);
            let value = Value::from_model(facts.get(slot, &self.words)).stamped(&self.generations);
            Some((stamp(fact_at::<D>(&facts.rows, row)?, &self.generations), value))
        })
    }
}

/// Each fact that has a bit in `mask`, with its value in `state`.
pub(crate) fn facts_under<'a, D: Domain>(
    tables: Tables<'a>,
    state: &'a [u64],
    mask: impl IntoIterator<Item = u64>,
) -> impl Iterator<Item = (D::Fact, Value)> {
    let (facts, mut last) = (tables.facts(), None);
    let bits = mask
        .into_iter()
        .zip(0..)
        .flat_map(|(bits, word): (_, u32)| ones(bits).map(move |bit| 64 * word + bit));
    bits.filter_map(move |bit| {
        let row = facts.row_at(bit).filter(|row| last.replace(*row) != Some(*row))?;
        let slot = facts.slot_of_row(FactId(facts.rows.get(row).0), row);
        Some((fact_at::<D>(&facts.rows, row)?, Value::from_model(facts.get(slot, state))))
    })
}

pub(crate) fn slot(facts: &Facts<'_>, fact: impl Instance) -> Slot {
    fact.with_parts(|id, arguments| facts.slot(FactId(id), arguments))
}

/// Stands for a fact about an object that is gone.
pub(super) fn unset(facts: &Facts<'_>, fact: impl Instance) -> Slot {
    fact.with_parts(|id, _| {
        Slot::Constant(facts.range(FactId(id)).unset(|ty| facts.members.get(ty.0).next().map(ObjectId)))
    })
}

/// An object of a fact or a value that has left its pool.
#[inline]
pub(super) fn missing_object<D: Domain>(
    fact: D::Fact,
    value: Value,
    exists: impl Fn(Id) -> bool,
) -> Option<Id> {
    if !D::HAS_POOLS {
        return None;
    }
    let mut gone = if let Value::Object(held) = value { held.filter(|id| !exists(*id)) } else { None };
    fact.map_ids(&mut |id| {
        gone = gone.or(Some(id).filter(|id| !exists(*id)));
        id
    });
    gone
}

/// Refuses a fact or a value that names an object which has left its pool.
#[inline]
pub(super) fn check_objects<D: Domain>(
    level: &Level<D>,
    fact: D::Fact,
    value: Value,
    exists: &dyn Fn(Id) -> bool,
) -> Result<(), Error> {
    let Some(gone) = missing_object::<D>(fact, value, exists) else { return Ok(()) };
    let (fact, gone) = (level.display(fact), level.name_of(gone).unwrap_or("its object"));
    let message =
        alloc::format!("cannot set `{fact}`: `{gone}` has been removed; drop its id when you remove it");
    Err(Error::new(ErrorKind::UnknownObject, message))
}

pub(super) fn store(
    tables: Tables<'_>,
    set: &mut dyn FnMut(&Facts<'_>, Slot) -> Result<(), Refusal>,
    fact: FactId,
    name: &str,
    arguments: &[ObjectId],
    value: Value,
) -> Result<(), Error> {
    let facts = tables.facts();
    let slot = facts.slot(fact, arguments);
    let stored = set(&facts, slot).is_ok();
    if stored && !matches!(slot, Slot::Constant(_)) {
        return Ok(());
    }
    let write = Write { name, arguments, value, name_of: &|id| tables.names().name_of(id) };
    let parameters = facts.parameters.get(fact.0).map(TypeId);
    write.check(parameters, facts.range(fact), |ty, object| facts.is_member(ty, object))?;
    match slot {
        Slot::Constant(constant) if !stored => Err(write.not_sensed(Value::from_model(constant))),
        _ => Ok(()),
    }
}

impl<D: Domain> Clone for State<D> {
    fn clone(&self) -> Self {
        Self { level: self.level.clone(), words: self.words.clone(), generations: self.generations.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.level != source.level {
            self.level = source.level.clone();
        }
        self.words.clone_from(&source.words);
        self.generations.clone_from(&source.generations);
    }
}

/// Two states are equal if they are of one level and agree in every fact.
impl<D: Domain> PartialEq for State<D> {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level && self.words == other.words && self.generations == other.generations
    }
}

impl<D: Domain> Eq for State<D> {}

impl<D: Domain> Hash for State<D> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words.hash(hasher);
    }
}

/// Lists the facts that have bits, except the false ones: `{location = Hall, locked(Hatch)}`.
impl<D: Domain> fmt::Debug for State<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_facts(f, self.facts())
    }
}

impl<D: Domain> State<D> {
    pub(super) fn write_facts(
        &self,
        f: &mut fmt::Formatter<'_>,
        facts: impl Iterator<Item = (D::Fact, Value)>,
    ) -> fmt::Result {
        let mut set = f.debug_set();
        for (fact, value) in facts {
            let fact = self.level.display(fact);
            match value {
                Value::Bool(false) => continue,
                Value::Bool(true) => set.entry(&fact),
                _ => set.entry(&format_args!("{fact} = {}", show_value(self.level.tables(), value))),
            };
        }
        set.finish()
    }
}
