//! Goals built at run time.

use super::raw::{raw, typed};
use super::{Domain, Id, Key, KeyValue, Value};
use crate::agent::RawClause;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::Comparison;
use core::{fmt, marker::PhantomData};

/// A goal built at run time: comparisons that must all hold.
///
/// Building one allocates, so keep it and pass it by reference where that matters.
///
/// ```
/// bitplan::domain! {
///     mod camp;
///     var wood: 0..=50;
///     var fire;
///     verb chop { effect: wood += 5; }
///     verb light { pre: wood >= 5, !fire; effect: fire, wood -= 5; }
/// }
///
/// let goal = camp::wood().at_least(10).and(camp::fire().is(true));
/// let mut planner = bitplan::Planner::new();
/// let plan = planner.plan(&camp::DEFAULT.initial_state(), &goal, &mut ())?;
/// assert_eq!(plan.len(), 4);
/// # Ok::<(), bitplan::NoPlan>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Condition<D: Domain> {
    pub(crate) clauses: Vec<RawClause>,
    domain: PhantomData<D>,
}

impl RawClause {
    pub(crate) fn value(&self) -> Value {
        match Value::from_model(self.value) {
            Value::Object(Some(id)) => Value::Object(Some(Id { generation: self.generation, ..id })),
            other => other,
        }
    }

    pub(crate) fn accepts(&self, actual: Value) -> bool {
        match (actual, self.value()) {
            (Value::Integer(actual), Value::Integer(value)) => {
                self.comparison.holds(actual.into(), value.into())
            }
            (_, value) => (actual == value) == (self.comparison == Comparison::Equal),
        }
    }

    /// The fact, the comparison and the value, for `Debug`.
    pub(crate) fn parts<D: Domain>(&self) -> (D::Fact, &'static str, Value) {
        (typed(&self.fact), self.comparison.symbol(), self.value())
    }
}

impl<D: Domain> fmt::Debug for Condition<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clauses.iter().map(RawClause::parts::<D>)).finish()
    }
}

impl<D: Domain> Condition<D> {
    /// The fact holds this value. [`Key::is`] is the same with the value's type checked.
    pub fn equals(fact: D::Fact, value: impl Into<Value>) -> Self {
        Self::compare(fact, Comparison::Equal, value.into())
    }

    /// Both hold.
    pub fn and(mut self, mut other: Self) -> Self {
        self.clauses.append(&mut other.clauses);
        self
    }

    fn compare(fact: D::Fact, comparison: Comparison, value: Value) -> Self {
        let generation = if let Value::Object(Some(id)) = value { id.generation } else { 0 };
        let clause = RawClause { fact: raw(fact), comparison, value: value.to_model(), generation };
        Self { clauses: vec![clause], domain: PhantomData }
    }
}

/// Holds in every state.
impl<D: Domain> Default for Condition<D> {
    fn default() -> Self {
        Self { clauses: Vec::new(), domain: PhantomData }
    }
}

/// All of them hold.
impl<D: Domain> FromIterator<Self> for Condition<D> {
    fn from_iter<I: IntoIterator<Item = Self>>(conditions: I) -> Self {
        conditions.into_iter().fold(Self::default(), Self::and)
    }
}

impl<D: Domain, V: KeyValue> Key<D, V> {
    /// The fact holds this value.
    pub fn is(self, value: impl Into<V::Value>) -> Condition<D> {
        Condition::equals(self.fact(), value.into())
    }

    /// The fact holds any other value.
    pub fn is_not(self, value: impl Into<V::Value>) -> Condition<D> {
        Condition::compare(self.fact(), Comparison::Unequal, value.into().into())
    }
}

impl<D: Domain, V: KeyValue<Value = i32>> Key<D, V> {
    /// `fact >= value`
    pub fn at_least(self, value: i32) -> Condition<D> {
        Condition::compare(self.fact(), Comparison::AtLeast, value.into())
    }

    /// `fact <= value`
    pub fn at_most(self, value: i32) -> Condition<D> {
        Condition::compare(self.fact(), Comparison::AtMost, value.into())
    }

    /// `fact > value`
    pub fn above(self, value: i32) -> Condition<D> {
        Condition::compare(self.fact(), Comparison::Greater, value.into())
    }

    /// `fact < value`
    pub fn below(self, value: i32) -> Condition<D> {
        Condition::compare(self.fact(), Comparison::Less, value.into())
    }
}
