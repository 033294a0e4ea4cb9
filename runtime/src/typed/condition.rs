//! Goals built at run time.

use super::{Domain, Key, KeyValue, Value};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::Comparison;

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Condition<D: Domain> {
    pub(crate) clauses: Vec<Clause<D>>,
}

/// One fact compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clause<D: Domain> {
    pub(crate) fact: D::Fact,
    pub(crate) comparison: Comparison,
    pub(crate) value: Value,
}

impl<D: Domain> Clause<D> {
    pub(crate) fn accepts(&self, actual: Value) -> bool {
        match (actual, self.value) {
            (Value::Integer(actual), Value::Integer(value)) => {
                self.comparison.holds(actual.into(), value.into())
            }
            _ => (actual == self.value) == (self.comparison == Comparison::Equal),
        }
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
        Self { clauses: vec![Clause { fact, comparison, value }] }
    }
}

/// Holds in every state.
impl<D: Domain> Default for Condition<D> {
    fn default() -> Self {
        Self { clauses: Vec::new() }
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
