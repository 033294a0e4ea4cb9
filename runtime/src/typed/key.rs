//! Facts with the type of their value.

use super::cell::{Cell, Values, Words, WordsMut};
use super::raw::is_current;
use super::{Domain, Id, Object};
use crate::level::Generations;
use bitplan_tables::model::{self, ObjectId};
use bitplan_tables::{Address, Tables};
use core::fmt;
use core::marker::PhantomData;

/// A fact that holds a `V`. The generated module has a function for each fact that makes one.
///
/// Read and write it through a [`State`](crate::State), or compare it to make a
/// [`Condition`](crate::Condition).
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let mut state = stairs::DEFAULT.initial_state();
/// state.set(stairs::height(), 3)?;
/// assert_eq!(state.get(stairs::height()), 3);
/// assert!(state.holds(stairs::height().at_least(2), &mut ()));
/// # Ok::<(), bitplan::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use = "a key only names a fact: pass it to `State::get` or `State::set`"]
pub struct Key<D: Domain, V> {
    fact: D::Fact,
    address: Address,
    values: Values,
    value: PhantomData<V>,
}

impl<D: Domain, V> Key<D, V> {
    #[doc(hidden)]
    #[inline(always)]
    pub const fn __new(fact: D::Fact, address: Address, values: Values) -> Self {
        Self { fact, address, values, value: PhantomData }
    }

    /// The fact, without the type of its value.
    pub fn fact(self) -> D::Fact {
        self.fact
    }

    /// Its bits in a level.
    #[inline(always)]
    pub(super) fn cell<'a>(&self, tables: Tables<'a>, generations: &'a Generations) -> Option<Cell<'a>> {
        let keys = tables.keys();
        if D::HAS_POOLS && !is_current(self.fact, generations) {
            return None;
        }
        Some(Cell { bit: keys.bit(self.address)?, values: self.values, keys, generations })
    }
}

impl<D: Domain, V> fmt::Debug for Key<D, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").field("fact", &self.fact).field("value", &self.value).finish()
    }
}

/// What any fact holds, for code that does not know which fact it handles.
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let state = stairs::DEFAULT.initial_state();
/// for (fact, value) in state.facts() {
///     assert_eq!((fact, value), (stairs::Fact::Height, bitplan::Value::from(0)));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i32),
    /// An object, or `None`.
    Object(Option<Id>),
}

impl Value {
    pub(crate) fn from_model(value: model::Value) -> Self {
        match value {
            model::Value::Bool(value) => Self::Bool(value),
            model::Value::Integer(value) => Self::Integer(value),
            model::Value::Object(object) => Self::Object(object.map(|object| Id::new(object.0))),
        }
    }

    /// The same, with the generation that its object has now.
    pub(crate) fn stamped(self, generations: &crate::level::Generations) -> Self {
        match self {
            Self::Object(Some(id)) => Self::Object(Some(Id { generation: generations.of(id.number), ..id })),
            other => other,
        }
    }

    pub(crate) fn to_model(self) -> model::Value {
        match self {
            Self::Bool(value) => model::Value::Bool(value),
            Self::Integer(value) => model::Value::Integer(value),
            Self::Object(object) => model::Value::Object(object.map(|object| ObjectId(object.number))),
        }
    }
}

/// What a fact can hold: `bool`, `i32`, an [`Object`] or an `Option` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value that a state holds",
    note = "a derived fact that calls a hook has a `Hooked` key: read it with `state.get_with(key, &mut hooks)`"
)]
pub trait FactValue: Copy + Into<Value> {
    /// The value must be of this kind.
    #[doc(hidden)]
    fn from_value(value: Value) -> Self;

    /// What a cell holds, if it has bits.
    #[doc(hidden)]
    fn __read(cell: Cell<'_>, words: &(impl Words + ?Sized)) -> Option<Self>;

    /// Stores it in a cell, if that has bits and it fits them.
    #[doc(hidden)]
    fn __write(self, cell: Cell<'_>, words: &mut (impl WordsMut + ?Sized)) -> Option<()>;
}

/// In the [`Key`] of a derived fact that calls a hook, it stands for a `V` that only the game's hooks can give.
///
/// [`State::get_with`](crate::State::get_with) takes such a key, and [`State::get`](crate::State::get) does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hooked<V>(PhantomData<V>);

/// What a [`Key`] can be for: a [`FactValue`], or a [`Hooked`] one.
pub trait KeyValue {
    /// What the fact reads as.
    type Value: FactValue;
}

impl<V: FactValue> KeyValue for V {
    type Value = V;
}

impl<V: FactValue> KeyValue for Hooked<V> {
    type Value = V;
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl FactValue for bool {
    fn from_value(value: Value) -> Self {
        value == Value::Bool(true)
    }

    #[inline(always)]
    fn __read(cell: Cell<'_>, words: &(impl Words + ?Sized)) -> Option<Self> {
        cell.flag(words)
    }

    #[inline(always)]
    fn __write(self, cell: Cell<'_>, words: &mut (impl WordsMut + ?Sized)) -> Option<()> {
        cell.set_flag(words, self)
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Integer(value)
    }
}

impl FactValue for i32 {
    fn from_value(value: Value) -> Self {
        if let Value::Integer(value) = value { value } else { 0 }
    }

    #[inline(always)]
    fn __read(cell: Cell<'_>, words: &(impl Words + ?Sized)) -> Option<Self> {
        cell.number(words)
    }

    #[inline(always)]
    fn __write(self, cell: Cell<'_>, words: &mut (impl WordsMut + ?Sized)) -> Option<()> {
        cell.set_number(words, self)
    }
}

impl<T: Object> From<Option<T>> for Value {
    fn from(object: Option<T>) -> Self {
        Self::Object(object.map(T::id))
    }
}

impl<T: Object> FactValue for Option<T> {
    fn from_value(value: Value) -> Self {
        if let Value::Object(object) = value { object.map(T::from_id) } else { None }
    }

    #[inline(always)]
    fn __read(cell: Cell<'_>, words: &(impl Words + ?Sized)) -> Option<Self> {
        match cell.choice(words)? {
            0 => Some(None),
            choice => Some(Some(cell.object(choice - 1)?)),
        }
    }

    #[inline(always)]
    fn __write(self, cell: Cell<'_>, words: &mut (impl WordsMut + ?Sized)) -> Option<()> {
        let choice = match self {
            None => 0,
            Some(object) => cell.place(object)? + 1,
        };
        cell.set_choice(words, choice, cell.count::<T>()? + 1)
    }
}

impl<T: Object> From<T> for Value {
    fn from(object: T) -> Self {
        Some(object).into()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Object> FactValue for T {
    fn from_value(value: Value) -> Self {
        // Only an open type without objects has no value. It reads as an id that no level has.
        Option::from_value(value).unwrap_or_else(|| T::from_id(Id::new(u32::MAX)))
    }

    #[inline(always)]
    fn __read(cell: Cell<'_>, words: &(impl Words + ?Sized)) -> Option<Self> {
        cell.object(cell.choice(words)?)
    }

    #[inline(always)]
    fn __write(self, cell: Cell<'_>, words: &mut (impl WordsMut + ?Sized)) -> Option<()> {
        cell.set_choice(words, cell.place(self)?, cell.count::<T>()?)
    }
}
