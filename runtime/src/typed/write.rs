//! The checks before a fact is written, and the errors that they give.

use super::show::{NameOf, write_call, write_value};
use super::{Error, ErrorKind, Value};
use alloc::{format, string::String};
use bitplan_tables::model::{ObjectId, Range, TypeId};
use core::fmt;

/// A value on its way into a fact, in a state or in a level that is being built.
pub(crate) struct Write<'a, 'n> {
    pub name: &'a str,
    pub arguments: &'a [ObjectId],
    pub value: Value,
    pub name_of: NameOf<'a, 'n>,
}

impl Write<'_, '_> {
    /// Whether the arguments and the value fit the declaration.
    #[inline]
    pub fn check(
        &self,
        parameters: impl Iterator<Item = TypeId>,
        range: Range,
        is_member: impl Fn(TypeId, ObjectId) -> bool,
    ) -> Result<(), Error> {
        if parameters.zip(self.arguments).any(|(ty, object)| !is_member(ty, *object)) {
            return Err(self.unknown_object("an argument"));
        }
        match (range, self.value) {
            (Range::Bool, Value::Bool(_)) | (Range::Object { optional: true, .. }, Value::Object(None)) => {
                Ok(())
            }
            (Range::Integer { min, max }, Value::Integer(value)) if (min..=max).contains(&value) => Ok(()),
            (Range::Object { ty, .. }, Value::Object(Some(object))) => is_member(ty, ObjectId(object.number))
                .then_some(())
                .ok_or_else(|| self.unknown_object("the value")),
            _ => Err(self.out_of_range(range)),
        }
    }

    #[cold]
    pub fn not_sensed(&self, constant: Value) -> Error {
        let constant = fmt::from_fn(|f| write_value(f, constant, self.name_of));
        let cause = format!(
            "it is always {constant} in this level, so it has no bits; declare `{}` as `sensed` to let the game set it",
            self.name
        );
        self.refuse(ErrorKind::NotSensed, cause)
    }

    #[cold]
    fn unknown_object(&self, part: &str) -> Error {
        let cause =
            format!("{part} is no object of the right type in this level; take objects from this level");
        self.refuse(ErrorKind::UnknownObject, cause)
    }

    #[cold]
    fn out_of_range(&self, range: Range) -> Error {
        let cause = match range {
            Range::Bool => "it holds true or false".into(),
            Range::Object { optional: true, .. } => "it holds an object or `None`".into(),
            Range::Object { .. } => "it holds an object".into(),
            Range::Integer { min, max } => {
                format!("it holds a number in {min}..={max}; clamp the value, or widen the range")
            }
        };
        self.refuse(ErrorKind::OutOfRange, cause)
    }

    fn refuse(&self, kind: ErrorKind, cause: String) -> Error {
        let fact = fmt::from_fn(|f| write_call(f, self.name, self.arguments, self.name_of));
        let value = fmt::from_fn(|f| write_value(f, self.value, self.name_of));
        Error::new(kind, format!("cannot set `{fact}` to {value}: {cause}"))
    }
}
