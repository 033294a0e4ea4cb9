//! A ground goal, declared or built at run time.

use alloc::vec::Vec;
use bitplan_tables::model::{Comparison, FactId, ObjectId, Range, Value};
use bitplan_tables::{
    FALSE, Facts, FieldId, Goals, Literal, NodeId, Objective, OperatorId, Slot, TRUE, Tables, TaskId,
    encode_value,
};

/// What a search is to make true. The default holds everywhere.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The row of a declared goal.
    pub(crate) row: Option<u32>,
    /// Its `do:`. Then the rest says only what must hold at the end.
    pub(crate) script: Option<TaskId>,
    pub(crate) literals: Vec<Literal>,
    pub(crate) bounds: Vec<Bound>,
    /// Where there are `tests`, it is not `TRUE`, and reads whatever they read.
    pub(crate) condition: NodeId,
    pub(crate) tests: Vec<Test>,
    /// The rows of goals that must hold after each step.
    pub(crate) kept: Vec<u32>,
    pub(crate) gate: Gate,
    /// How long a plan may last, where that is less than a turn of the clock.
    pub(crate) time_left: Option<i64>,
    /// A plan is in hand, and this would only be a better one. So a failure need not be a proof.
    pub(crate) is_optional: bool,
}

/// Operators that may come only `after` one of the `first`. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gate {
    pub first: Vec<OperatorId>,
    pub after: Vec<OperatorId>,
}

impl Gate {
    pub fn clear(&mut self) {
        self.first.clear();
        self.after.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.first.clone_from(&other.first);
        self.after.clone_from(&other.after);
    }

    /// Whether an operator may follow these.
    #[inline]
    pub fn admits(&self, operator: OperatorId, mut earlier: impl Iterator<Item = OperatorId>) -> bool {
        self.after.binary_search(&operator).is_err()
            || earlier.any(|step| self.first.binary_search(&step).is_ok())
    }
}

/// A derived fact compared with a number. A condition counts as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub(crate) node: NodeId,
    pub(crate) comparison: Comparison,
    pub(crate) value: i64,
}

/// A field compared with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub(crate) field: FieldId,
    pub(crate) comparison: Comparison,
    pub(crate) value: i64,
}

impl Bound {
    #[inline]
    pub(crate) fn holds(self, value: i64) -> bool {
        self.comparison.holds(value, self.value)
    }
}

impl Clone for Target {
    fn clone(&self) -> Self {
        let mut target = Self::default();
        target.clone_from(self);
        target
    }

    fn clone_from(&mut self, source: &Self) {
        self.row = source.row;
        self.script = source.script;
        self.literals.clone_from(&source.literals);
        self.bounds.clone_from(&source.bounds);
        self.condition = source.condition;
        self.tests.clone_from(&source.tests);
        self.kept.clone_from(&source.kept);
        self.gate.copy_from(&source.gate);
        self.time_left = source.time_left;
        self.is_optional = source.is_optional;
    }
}

impl Target {
    /// Makes it the empty conjunction, and keeps the memory.
    pub fn clear(&mut self) {
        (self.row, self.script) = (None, None);
        self.literals.clear();
        self.bounds.clear();
        self.tests.clear();
        self.kept.clear();
        self.gate.clear();
        self.time_left = None;
        self.is_optional = false;
        self.condition = TRUE;
    }

    /// Whether it asks something of each step, which only a search that looks at each state can see to.
    #[inline]
    pub(crate) fn is_guarded(&self) -> bool {
        !self.kept.is_empty() || !self.gate.after.is_empty()
    }

    /// Its `most:` or `least:`.
    #[inline(never)]
    pub(crate) fn objective(&self, tables: Tables<'_>) -> Option<Objective> {
        tables.goals().objective(self.row?)
    }

    /// Makes it the declared goal in `row`. A goal without a row never holds.
    pub fn declare(&mut self, goals: &Goals<'_>, row: Option<u32>) {
        self.clear();
        self.row = row;
        self.condition = row.map_or(FALSE, |row| goals.condition.get(row));
        if let Some(row) = row {
            self.script = goals.script(row);
            self.literals.extend(goals.literals.get(row).map(Literal));
        }
    }

    /// Adds a comparison to a target that was [cleared](Self::clear). Only integers have an order.
    pub fn require(&mut self, facts: &Facts<'_>, slot: Slot, comparison: Comparison, value: Value) {
        let equal = comparison == Comparison::Equal;
        let possible = match (slot, value) {
            (Slot::Constant(Value::Integer(a)), Value::Integer(b)) => comparison.holds(a.into(), b.into()),
            (Slot::Constant(constant), _) => (constant == value) == equal,
            (Slot::Field(_, field), Value::Integer(value)) => {
                self.bounds.push(Bound { field, comparison, value: value.into() });
                self.field_can_meet_bounds(slot, field)
            }
            _ => match facts.literal(slot, value) {
                Some(literal) => {
                    self.require_literal(facts, if equal { literal } else { literal.negated() }, slot)
                }
                None => !equal,
            },
        };
        if !possible {
            self.condition = FALSE;
        }
    }

    /// As [`require`](Self::require), for any instance, derived or not.
    pub fn require_instance(
        &mut self,
        tables: Tables<'_>,
        fact: FactId,
        arguments: &[ObjectId],
        comparison: Comparison,
        value: Value,
    ) {
        let (facts, derived) = (tables.facts(), tables.derived());
        match (derived.node(fact, arguments), facts.range(fact), value) {
            (Some(node), Range::Bool, Value::Bool(_))
            | (Some(node), Range::Integer { .. }, Value::Integer(_)) => {
                self.tests.push(Test { node, comparison, value: (encode_value(value) as i32).into() });
                if self.condition == TRUE {
                    self.condition = derived.inputs.get(0);
                }
            }
            _ => self.require(&facts, facts.slot(fact, arguments), comparison, value),
        }
    }

    fn require_literal(&mut self, facts: &Facts<'_>, literal: Literal, slot: Slot) -> bool {
        let row = |literal: &Literal| facts.row_of_bit.get(literal.bit());
        let second_choice = |other: &Literal| {
            matches!(slot, Slot::Choice { .. })
                && literal.value()
                && other.value()
                && row(other) == row(&literal)
        };
        if self.literals.contains(&literal) {
            return true;
        }
        let clash = self.literals.iter().any(|other| *other == literal.negated() || second_choice(other));
        self.literals.push(literal);
        !clash
    }

    fn field_can_meet_bounds(&self, slot: Slot, index: FieldId) -> bool {
        let Slot::Field(field, _) = slot else { return true };
        let bounds = self.bounds.iter().filter(|bound| bound.field == index);
        // If any value meets them all, so does an end of the range or a value beside a bound.
        let range = i64::from(field.min)..=i64::from(field.max);
        let near = bounds.clone().flat_map(|bound| bound.value - 1..=bound.value + 1);
        near.chain([*range.start(), *range.end()])
            .any(|value| range.contains(&value) && bounds.clone().all(|bound| bound.holds(value)))
    }
}
