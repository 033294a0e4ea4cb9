//! From instances and values to their names, and back.

use super::digest::{Digest, record};
use super::{Lost, LostKind, Restored};
use crate::typed::domain::instance_at;
use crate::{Id, Instance, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use bitplan_tables::model::{FactId, ObjectId};
use bitplan_tables::{Items, Rows, Slot, Tables};
use core::fmt;
use serde::{Deserialize, Serialize};

record! {
    /// A fact, an action or a goal.
    Named {
        name: String,
        arguments: Vec<String>,
    }
}

record! {
    /// A fact and what it holds.
    Setting {
        fact: Named,
        value: NamedValue,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum NamedValue {
    Bool(bool),
    Integer(i32),
    Object(String),
    None,
}

impl Digest for NamedValue {
    fn digest(&self, sum: &mut u32) {
        let (kind, value): (u8, &dyn Digest) = match self {
            Self::Bool(value) => (0, value),
            Self::Integer(value) => (1, value),
            Self::Object(name) => (2, name),
            Self::None => (3, &false),
        };
        kind.digest(sum);
        value.digest(sum);
    }
}

impl Named {
    pub fn new(tables: Tables<'_>, instance: impl Instance) -> Self {
        let arguments =
            instance.with_parts(|_, objects| objects.iter().map(|id| name_of(tables, id.0)).collect());
        Self { name: instance.name().into(), arguments }
    }
}

impl NamedValue {
    pub fn new(tables: Tables<'_>, value: Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(value),
            Value::Integer(value) => Self::Integer(value),
            Value::Object(Some(object)) => Self::Object(name_of(tables, object.number)),
            Value::Object(None) => Self::None,
        }
    }
}

impl Setting {
    pub fn new(tables: Tables<'_>, (fact, value): (impl Instance, Value)) -> Self {
        Self { fact: Named::new(tables, fact), value: NamedValue::new(tables, value) }
    }
}

pub(super) fn name_of(tables: Tables<'_>, id: u32) -> String {
    tables.names().name_of(id).map_or_else(|| format!("#{id}"), String::from)
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.arguments.as_slice() {
            [] => f.write_str(&self.name),
            arguments => write!(f, "{}({})", self.name, arguments.join(", ")),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value: &dyn fmt::Display = match &self.value {
            NamedValue::Bool(value) => value,
            NamedValue::Integer(value) => value,
            NamedValue::Object(name) => name,
            NamedValue::None => &"None",
        };
        write!(f, "{} = {value}", self.fact)
    }
}

/// Looks names up in a level, and notes those that it lacks.
pub(super) struct Resolver<'a> {
    pub tables: Tables<'a>,
    objects: BTreeMap<&'a str, ObjectId>,
    lost: BTreeSet<Lost>,
}

/// A fact of the level and a value, which it may not be able to hold.
pub(super) struct Resolved<F> {
    pub fact: F,
    pub slot: Slot,
    pub value: Value,
}

impl<'a> Resolver<'a> {
    pub fn new(tables: Tables<'a>, saved_level: &str) -> Self {
        let names = tables.names();
        let objects = names.objects().map(|(id, name)| (name, ObjectId(id))).collect();
        let mut resolver = Self { tables, objects, lost: BTreeSet::new() };
        resolver.expect((saved_level == names.level.get(0)).then_some(()), LostKind::Level, saved_level);
        resolver
    }

    pub fn finish<T>(self, value: T) -> Restored<T> {
        Restored { value, lost: self.lost.into_iter().collect() }
    }

    /// Notes a loss if nothing was `found`.
    pub fn expect<T>(&mut self, found: Option<T>, kind: LostKind, name: impl ToString) -> Option<T> {
        if found.is_none() {
            self.lost.insert(Lost { kind, name: name.to_string() });
        }
        found
    }

    pub fn declaration<I: Instance>(&mut self, name: &str, kind: LostKind) -> Option<usize> {
        self.expect(I::NAMES.iter().position(|declared| *declared == name), kind, name)
    }

    pub fn object(&mut self, name: &str) -> Option<ObjectId> {
        self.expect(self.objects.get(name).copied(), LostKind::Object, name)
    }

    fn parts<I: Instance>(&mut self, named: &Named, kind: LostKind) -> Option<(u32, Vec<ObjectId>)> {
        let declaration = self.declaration::<I>(&named.name, kind);
        // Collected twice, so that every missing object is noted.
        let arguments: Vec<_> = named.arguments.iter().map(|name| self.object(name)).collect();
        Some((declaration? as u32, arguments.into_iter().collect::<Option<_>>()?))
    }

    /// An action or a goal.
    pub fn instance<I: Instance>(&mut self, rows: &Rows<'_>, named: &Named, kind: LostKind) -> Option<I> {
        let (declaration, arguments) = self.parts::<I>(named, kind)?;
        self.expect(rows.find(declaration, &arguments).next(), kind, named).map(|row| instance_at(rows, row))
    }

    pub fn fact<F: Instance>(&mut self, named: &Named) -> Option<(F, Slot)> {
        let (declaration, arguments) = self.parts::<F>(named, LostKind::Fact)?;
        let (facts, id) = (self.tables.facts(), FactId(declaration));
        self.expect(facts.is_instance(id, &arguments).then_some(()), LostKind::Fact, named)?;
        let numbers: Vec<_> = arguments.iter().map(|id| u64::from(id.0).to_le_bytes()).collect();
        Some((F::from_parts(declaration, Items::new(&numbers)), facts.slot(id, &arguments)))
    }

    pub fn setting<F: Instance>(&mut self, setting: &Setting) -> Option<Resolved<F>> {
        let (fact, slot) = self.fact(&setting.fact)?;
        let value = match &setting.value {
            NamedValue::Bool(value) => Value::Bool(*value),
            NamedValue::Integer(value) => Value::Integer(*value),
            NamedValue::Object(name) => Value::Object(Some(Id::new(self.object(name)?.0))),
            NamedValue::None => Value::Object(None),
        };
        Some(Resolved { fact, slot, value })
    }
}
