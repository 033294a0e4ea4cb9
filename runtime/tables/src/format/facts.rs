//! Where each fact instance lives: in bits of the state, or in the tables as a constant.

use super::column::Column;
use super::ids::FieldId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::{Bits, Field, Literal, ones};
use super::rows::Rows;
use crate::model::{Assignment, FactId, ObjectId, Range, Span, TypeId, Value};

parts! {
    /// The layout of a state. True-or-false facts take one bit, and object-valued facts one bit for each
    /// value, `None` first. Integer fields follow them.
    Facts / OwnedFacts {
        /// How many words a state has; at least one.
        words: u32,
        /// The level's starting state, as words.
        initial: Column<'a>,
        /// For each type, its objects in order.
        members: Lists<'a>,
        /// For each declaration, its parameters' types.
        parameters: Lists<'a>,
        /// For each declaration, three numbers for its range.
        ranges: Column<'a>,
        /// Every instance that has bits or that `init` sets. The others are constant and unset.
        rows: Rows<'a>,
        /// For each row: one more than its first bit, or zero for a constant.
        first_bit: Column<'a>,
        /// For each row of a constant, its value; for each row of an integer with bits, its field's index.
        detail: Column<'a>,
        /// For each bit below the fields, its row.
        row_of_bit: Column<'a>,
        /// For each field, its row.
        row_of_field: Column<'a>,
    }
}

/// Where one instance lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// It has no bits, and always this value.
    Constant(Value),
    /// A true-or-false fact.
    Bit(u32),
    /// An object-valued fact.
    Choice {
        /// The bit of its first value.
        first: u32,
        /// The type of its values.
        ty: TypeId,
        /// Its first value is `None`.
        optional: bool,
    },
    /// An integer, and the id of its field.
    Field(Field, FieldId),
}

/// Why a value cannot be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The instance has no bits, and always this other value.
    Constant(Value),
    /// The value is outside the fact's range.
    Range,
}

/// A range as the three numbers in [`Facts::ranges`].
pub fn encode_range(range: Range) -> [u32; 3] {
    match range {
        Range::Bool => [0, 0, 0],
        Range::Object { ty, optional } => [1, ty.0, u32::from(optional)],
        Range::Integer { min, max } => [2, min as u32, max as u32],
    }
}

/// A value as one number: 0 or 1, zero for `None` or one more than an object's id, or an integer's bits.
pub fn encode_value(value: Value) -> u32 {
    match value {
        Value::Bool(value) => u32::from(value),
        Value::Object(object) => object.map_or(0, |object| object.0 + 1),
        Value::Integer(value) => value as u32,
    }
}

/// Undoes [`encode_value`].
pub fn decode_value(range: Range, number: u32) -> Value {
    match range {
        Range::Bool => Value::Bool(number != 0),
        Range::Object { .. } => Value::Object(number.checked_sub(1).map(ObjectId)),
        Range::Integer { .. } => Value::Integer(number as i32),
    }
}

impl<'a> Facts<'a> {
    /// The level's starting state.
    pub fn initial_state(&self) -> impl ExactSizeIterator<Item = u64> + use<'a> {
        let initial = self.initial;
        (0..self.words).map(move |word| initial.word(word))
    }

    /// The values that a declaration's instances can hold.
    #[inline]
    pub fn range(&self, fact: FactId) -> Range {
        let [kind, a, b] = [0, 1, 2].map(|offset| self.ranges.get(3 * fact.0 + offset));
        match kind {
            0 => Range::Bool,
            1 => Range::Object { ty: TypeId(a), optional: b != 0 },
            _ => Range::Integer { min: a as i32, max: b as i32 },
        }
    }

    /// Whether this level has `object`, and it is a `ty`.
    pub fn is_member(&self, ty: TypeId, object: ObjectId) -> bool {
        self.members.position(ty.0, object.0).is_some()
    }

    /// Whether the arguments are objects of this level, of the declared types.
    pub fn is_instance(&self, fact: FactId, arguments: &[ObjectId]) -> bool {
        let types = self.parameters.get(fact.0);
        types.len() == arguments.len()
            && types.zip(arguments).all(|(ty, object)| self.is_member(TypeId(ty), *object))
    }

    /// Where an instance lives. Arguments that are no instance give an unset constant.
    pub fn slot(&self, fact: FactId, arguments: &[ObjectId]) -> Slot {
        match self.rows.find(fact.0, arguments).next() {
            Some(row) => self.slot_of_row(fact, row),
            None => Slot::Constant(self.range(fact).unset(|ty| self.members.get(ty.0).next().map(ObjectId))),
        }
    }

    /// Where the instance in one of `fact`'s rows lives.
    pub fn slot_of_row(&self, fact: FactId, row: u32) -> Slot {
        match (self.first_bit.get(row).checked_sub(1), self.range(fact)) {
            (None, range) => Slot::Constant(decode_value(range, self.detail.get(row))),
            (Some(bit), Range::Bool) => Slot::Bit(bit),
            (Some(first), Range::Object { ty, optional }) => Slot::Choice { first, ty, optional },
            (Some(bit), Range::Integer { min, max }) => {
                Slot::Field(Field { bit, min, max }, FieldId(self.detail.get(row)))
            }
        }
    }

    /// The row of the instance that has this bit.
    pub fn row_at(&self, bit: u32) -> Option<u32> {
        if bit < self.row_of_bit.len() {
            return Some(self.row_of_bit.get(bit));
        }
        // Fields lie in the order of their ids.
        let (mut low, mut high) = (0, self.row_of_field.len());
        while low < high {
            let middle = low.midpoint(high);
            let is_later = self.first_bit.get(self.row_of_field.get(middle)) > bit + 1;
            (low, high) = if is_later { (low, middle) } else { (middle + 1, high) };
        }
        Some(self.row_of_field.get(low.checked_sub(1)?))
    }

    /// The bits of a slot.
    pub fn bits(&self, slot: Slot) -> Bits {
        let (first, count) = match slot {
            Slot::Constant(_) => (0, 0),
            Slot::Bit(bit) => (bit, 1),
            Slot::Choice { first, ty, optional } => {
                (first, self.members.get(ty.0).len() as u32 + u32::from(optional))
            }
            Slot::Field(field, _) => (field.bit, field.width()),
        };
        Bits { first, end: first + count }
    }

    /// The value in a slot.
    pub fn get(&self, slot: Slot, state: &[u64]) -> Value {
        match slot {
            Slot::Constant(value) => value,
            Slot::Bit(bit) => Value::Bool(Literal::new(bit, true).holds(state)),
            Slot::Field(field, _) => Value::Integer(field.get(state) as i32),
            Slot::Choice { first, ty, optional } => {
                let is_set =
                    |(word, mask): (usize, u64)| Some(64 * word as u32 + ones(state[word] & mask).next()?);
                let chosen = self.bits(slot).masks().find_map(is_set);
                let place = chosen.and_then(|bit| bit.checked_sub(first + u32::from(optional)));
                Value::Object(
                    place.and_then(|place| self.members.get(ty.0).nth(place as usize)).map(ObjectId),
                )
            }
        }
    }

    /// The instance in a row, with its value.
    pub fn assignment(&self, row: u32, state: &[u64]) -> Assignment {
        let (fact, arguments) = self.rows.get(row);
        let value = self.get(self.slot_of_row(FactId(fact), row), state);
        Assignment {
            fact: FactId(fact),
            arguments: arguments.map(ObjectId).collect(),
            value,
            span: Span::default(),
        }
    }

    /// The literal which says that a bit or a choice holds `value`, if it can.
    pub fn literal(&self, slot: Slot, value: Value) -> Option<Literal> {
        match (slot, value) {
            (Slot::Bit(bit), Value::Bool(value)) => Some(Literal::new(bit, value)),
            (Slot::Choice { first, optional: true, .. }, Value::Object(None)) => {
                Some(Literal::new(first, true))
            }
            (Slot::Choice { first, ty, optional }, Value::Object(Some(object))) => {
                Some(Literal::new(first + u32::from(optional) + self.members.position(ty.0, object.0)?, true))
            }
            _ => None,
        }
    }

    /// Stores a value in a slot.
    ///
    /// # Errors
    /// The slot cannot hold the value. The state is then unchanged.
    pub fn set(&self, slot: Slot, value: Value, state: &mut [u64]) -> Result<(), Refusal> {
        match (slot, value) {
            (Slot::Constant(constant), _) if constant == value => {}
            (Slot::Constant(constant), _) => return Err(Refusal::Constant(constant)),
            (Slot::Field(field, _), Value::Integer(value)) if (field.min..=field.max).contains(&value) => {
                field.set(state, value.into());
            }
            _ => {
                let literal = self.literal(slot, value).ok_or(Refusal::Range)?;
                self.bits(slot).masks().for_each(|(word, mask)| state[word] &= !mask);
                literal.set(state);
            }
        }
        Ok(())
    }
}
