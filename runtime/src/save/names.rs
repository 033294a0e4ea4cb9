//! From instances and values to their names, and back.

use super::digest::{Digest, record};
use super::{Lost, LostKind, Restored};
use crate::level::{Generations, RawInstance, slot_of};
use crate::{Domain, Instance, Level};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use bitplan_tables::model::{FactId, ObjectId, Value};
use bitplan_tables::{Rows, Slot, Tables};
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

impl NamedValue {
    pub fn resolve(&self, object: impl FnOnce(&String) -> Option<ObjectId>) -> Option<Value> {
        Some(match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::Integer(value) => Value::Integer(*value),
            Self::Object(name) => Value::Object(Some(object(name)?)),
            Self::None => Value::Object(None),
        })
    }
}

/// Gives the names of a level's facts, actions and goals.
#[derive(Clone, Copy)]
pub(super) struct Namer<'a> {
    pub tables: Tables<'a>,
    pub facts: &'static [&'static str],
    pub verbs: &'static [&'static str],
    pub goals: &'static [&'static str],
}

impl<'a> Namer<'a> {
    pub fn new<D: Domain>(level: &'a Level<D>) -> Self {
        Self { tables: level.tables(), facts: D::Fact::NAMES, verbs: D::Verb::NAMES, goals: D::Goal::NAMES }
    }

    pub fn name(&self, declarations: &[&str], instance: &RawInstance) -> Named {
        let arguments =
            instance.arguments.iter().map(|argument| name_of(self.tables, argument.object)).collect();
        Named { name: declarations[instance.declaration as usize].into(), arguments }
    }

    pub fn action(&self, action: &RawInstance) -> Named {
        self.name(self.verbs, action)
    }

    pub fn value(&self, value: Value) -> NamedValue {
        match value {
            Value::Bool(value) => NamedValue::Bool(value),
            Value::Integer(value) => NamedValue::Integer(value),
            Value::Object(Some(object)) => NamedValue::Object(name_of(self.tables, object.0)),
            Value::Object(None) => NamedValue::None,
        }
    }

    pub fn setting(&self, fact: &RawInstance, value: Value) -> Setting {
        Setting { fact: self.name(self.facts, fact), value: self.value(value) }
    }

    /// The hidden facts of pools are left out.
    pub fn settings(&self, facts: &[(RawInstance, Value)]) -> Vec<Setting> {
        let declared = facts.iter().filter(|(fact, _)| (fact.declaration as usize) < self.facts.len());
        declared.map(|(fact, value)| self.setting(fact, *value)).collect()
    }

    /// The fact in a row, with what it holds in `state`.
    pub fn row(&self, row: u32, state: &[u64]) -> Setting {
        let facts = self.tables.facts();
        self.setting(
            &RawInstance::at(&facts.rows, row, &Generations::NONE),
            facts.get(slot_of(&facts, row), state),
        )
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
    pub namer: Namer<'a>,
    pub tables: Tables<'a>,
    /// Those that the save has given the slots of pools.
    pub generations: Generations,
    objects: BTreeMap<&'a str, ObjectId>,
    lost: BTreeSet<Lost>,
}

/// A fact of the level and a value, which it may not be able to hold.
pub(super) struct Resolved {
    pub fact: RawInstance,
    pub slot: Slot,
    pub value: Value,
}

impl<'a> Resolver<'a> {
    pub fn new(namer: Namer<'a>, saved_level: &str) -> Self {
        let (tables, names) = (namer.tables, namer.tables.names());
        let objects = names.objects().map(|(id, name)| (name, ObjectId(id))).collect();
        let mut resolver =
            Self { namer, tables, generations: Generations::NONE, objects, lost: BTreeSet::new() };
        resolver.expect((saved_level == names.level.get(0)).then_some(()), LostKind::Level, saved_level);
        resolver
    }

    pub fn finish<T>(self, value: T) -> Restored<T> {
        Restored { value, lost: self.lost.into_iter().collect() }
    }

    pub fn without_losses<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let lost = core::mem::take(&mut self.lost);
        let value = resolve(self);
        self.lost = lost;
        value
    }

    pub fn is_whole(&self) -> bool {
        self.lost.is_empty()
    }

    /// Notes a loss if nothing was `found`.
    pub fn expect<T>(&mut self, found: Option<T>, kind: LostKind, name: impl ToString) -> Option<T> {
        if found.is_none() {
            self.lost.insert(Lost { kind, name: name.to_string() });
        }
        found
    }

    pub fn declaration(&mut self, declarations: &[&str], name: &str, kind: LostKind) -> Option<usize> {
        self.expect(declarations.iter().position(|declared| *declared == name), kind, name)
    }

    /// An object whose absence is no loss.
    pub fn find(&self, name: &str) -> Option<ObjectId> {
        self.objects.get(name).copied()
    }

    pub fn object(&mut self, name: &str) -> Option<ObjectId> {
        self.expect(self.find(name), LostKind::Object, name)
    }

    fn parts(&mut self, declarations: &[&str], named: &Named, kind: LostKind) -> Option<RawInstance> {
        let declaration = self.declaration(declarations, &named.name, kind);
        // Collected twice, so that every missing object is noted.
        let objects: Vec<_> = named.arguments.iter().map(|name| self.object(name)).collect();
        let arguments = objects
            .into_iter()
            .map(|object| Some(self.generations.current(object?.0)))
            .collect::<Option<_>>();
        Some(RawInstance { declaration: declaration? as u32, arguments: arguments? })
    }

    /// An action or a goal.
    pub fn instance(
        &mut self,
        declarations: &[&str],
        rows: &Rows<'_>,
        named: &Named,
        kind: LostKind,
    ) -> Option<RawInstance> {
        let instance = self.parts(declarations, named, kind)?;
        self.expect(instance.rows(rows).next(), kind, named).map(|_| instance)
    }

    pub fn action(&mut self, named: &Named) -> Option<RawInstance> {
        self.instance(self.namer.verbs, &self.tables.operators().rows, named, LostKind::Action)
    }

    pub fn setting(&mut self, setting: &Setting) -> Option<Resolved> {
        let fact = self.parts(self.namer.facts, &setting.fact, LostKind::Fact)?;
        let (facts, id, objects) = (self.tables.facts(), FactId(fact.declaration), fact.objects());
        self.expect(facts.is_instance(id, &objects).then_some(()), LostKind::Fact, &setting.fact)?;
        let value = setting.value.resolve(|name| self.object(name))?;
        Some(Resolved { fact, slot: facts.slot(id, &objects), value })
    }

    pub fn settings(&mut self, settings: &[Setting]) -> Vec<(RawInstance, Value)> {
        settings
            .iter()
            .filter_map(|setting| self.setting(setting))
            .map(|resolved| (resolved.fact, resolved.value))
            .collect()
    }

    /// Gives a fact in `state` its saved value.
    pub fn store(&mut self, setting: &Setting, state: &mut [u64]) {
        if let Some(Resolved { slot, value, .. }) = self.setting(setting) {
            let stored = self.tables.facts().set(slot, value, state);
            self.expect(stored.ok(), LostKind::Value, setting);
        }
    }
}
