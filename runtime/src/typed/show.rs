//! Instances and values as text, as in `walk(Gate, Yard)`.

use super::{Domain, Id, Instance, Value};
use crate::level::names_of;
use bitplan_tables::Tables;
use bitplan_tables::model::ObjectId;
use core::fmt::{self, Debug, Display, Formatter};

/// Gives the name of an object, if it is known.
pub(crate) type NameOf<'a, 'n> = &'a dyn Fn(u32) -> Option<&'n str>;

pub(crate) fn show_instance(tables: Tables<'_>, instance: impl Instance) -> impl Display + Debug {
    fmt::from_fn(move |f| write_named(f, instance, &|id| names_of(tables).name_of(id)))
}

pub(crate) fn show_value(tables: Tables<'_>, value: Value) -> impl Display + Debug {
    fmt::from_fn(move |f| write_value(f, value, &|id| names_of(tables).name_of(id)))
}

/// Writes an instance with the names that the domain knows.
pub fn write_instance<D: Domain>(f: &mut Formatter<'_>, instance: impl Instance) -> fmt::Result {
    write_named(f, instance, &|id| D::OBJECTS.get(id as usize).copied())
}

/// Writes an object's name if the domain knows it, and otherwise its number.
pub fn write_object<D: Domain>(f: &mut Formatter<'_>, object: Id) -> fmt::Result {
    write_id(f, object.number, &|id| D::OBJECTS.get(id as usize).copied())
}

pub(crate) fn write_named(f: &mut Formatter<'_>, instance: impl Instance, name_of: NameOf) -> fmt::Result {
    instance.with_parts(|_, arguments| write_call(f, instance.name(), arguments, name_of))
}

pub(crate) fn write_call(
    f: &mut Formatter<'_>,
    name: &str,
    arguments: &[ObjectId],
    name_of: NameOf,
) -> fmt::Result {
    if arguments.is_empty() {
        return f.pad(name);
    }
    f.write_str(name)?;
    for (index, object) in arguments.iter().enumerate() {
        let separator = if index == 0 { "(" } else { ", " };
        write!(f, "{separator}{}", fmt::from_fn(|f| write_id(f, object.0, name_of)))?;
    }
    f.write_str(")")
}

pub(crate) fn write_value(f: &mut Formatter<'_>, value: Value, name_of: NameOf) -> fmt::Result {
    match value {
        Value::Bool(value) => write!(f, "{value}"),
        Value::Integer(value) => write!(f, "{value}"),
        Value::Object(Some(object)) => write_id(f, object.number, name_of),
        Value::Object(None) => f.write_str("None"),
    }
}

fn write_id(f: &mut Formatter<'_>, id: u32, name_of: NameOf) -> fmt::Result {
    match name_of(id) {
        Some(name) => f.pad(name),
        None if let Some(number) = ObjectId(id).as_stray() => write!(f, "{number}"),
        None => write!(f, "#{id}"),
    }
}
