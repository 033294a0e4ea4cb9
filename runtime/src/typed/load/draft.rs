//! A level that is being built, without its types.

use super::roster::{Member, Roster};
use crate::level::Storage;
use crate::typed::show::write_call;
use crate::typed::write::Write;
use crate::typed::{Error, ErrorKind, Value};
use alloc::collections::BTreeMap;
use alloc::{format, string::String, vec, vec::Vec};
use bitplan_compiler::{Limits, Pace};
use bitplan_tables::model::{self, Assignment, FactId, Mentions, Name, ObjectId, Range, Span, TypeId};
use core::fmt;

/// About how many instructions it takes to copy an object or a value.
const ITEM_EFFORT: usize = 700;

/// A fact and its arguments.
pub(crate) type Instance = (FactId, Vec<ObjectId>);

#[derive(Clone)]
pub(crate) struct Draft {
    pub domain: model::Domain,
    /// Its name, goal and costs. The rest is kept below.
    pub level: model::Level,
    /// Those of the domain too.
    objects: Roster,
    pub next_id: u32,
    /// The running level and state that it started from. Their values are read only as it is built.
    pub(super) base: Option<(Storage, Vec<u64>)>,
    /// They override those of the base.
    values: BTreeMap<Instance, Start>,
    /// The names of removed objects that a fact may still hold, for its error.
    removed: BTreeMap<ObjectId, String>,
    /// How many objects have been removed since the values about them were last dropped.
    removals: usize,
    pub limits: Limits,
    /// A fact that cannot be empty, and holds a removed object, gets its type's first. Otherwise that is an error.
    pub(super) is_lenient: bool,
}

/// How an instance starts.
#[derive(Clone, Copy)]
struct Start {
    value: model::Value,
    /// It is to have bits whether or not a verb can change it.
    is_open: bool,
    /// An earlier grounding has taken it in.
    is_ground: bool,
}

impl Draft {
    pub fn new(domain: model::Domain, level: model::Level, base: Option<(Storage, Vec<u64>)>) -> Self {
        let (objects, next_id) = match base.as_ref().map(|(storage, _)| storage.tables().names()) {
            Some(names) => {
                let types = names.object_types.iter().map(|ty| ty.checked_sub(1).map(TypeId));
                let member = |((id, name), ty)| Member { id: ObjectId(id), ty, name };
                (names.objects().zip(types).map(member).collect(), names.next_id())
            }
            None => {
                let listed = domain.objects.iter().zip((0..).map(ObjectId));
                let listed = listed.map(|(object, id)| Member { id, ty: object.ty, name: &object.name.text });
                (listed.collect(), domain.objects.len() as u32)
            }
        };
        let (values, removed, limits) = Default::default();
        Self {
            domain,
            level,
            objects,
            next_id,
            base,
            values,
            removed,
            removals: 0,
            limits,
            is_lenient: false,
        }
    }

    pub(super) fn has(&self, id: ObjectId) -> bool {
        self.objects.get(id).is_some()
    }

    fn name_of(&self, id: u32) -> Option<&str> {
        self.objects.get(ObjectId(id)).map(|object| object.name)
    }

    pub fn id_of(&self, name: &str) -> Option<ObjectId> {
        self.objects.id_of(name)
    }

    fn is_member(&self, wide: TypeId, id: ObjectId) -> bool {
        self.objects.get(id).and_then(|object| object.ty).is_some_and(|ty| self.domain.is_subtype(ty, wide))
    }

    fn members(&self, wide: TypeId) -> impl Iterator<Item = ObjectId> {
        let is_member =
            move |object: &Member<'_>| object.ty.is_some_and(|ty| self.domain.is_subtype(ty, wide));
        self.objects.iter().filter(is_member).map(|object| object.id)
    }

    pub fn add(&mut self, name: &str, ty: TypeId) -> Result<ObjectId, Error> {
        if self.id_of(name).is_some() {
            let message = format!("the level already has an object named `{name}`; choose another name");
            return Err(Error::new(ErrorKind::DuplicateName, message));
        }
        let id = ObjectId(self.next_id);
        if id.as_stray().is_some() {
            let message = "the level has used up its object ids; start from a new `LevelBuilder`";
            return Err(Error::new(ErrorKind::TooLarge, message.into()));
        }
        self.next_id += 1;
        self.objects.add(Member { id, ty: Some(ty), name });
        Ok(id)
    }

    pub fn set(
        &mut self,
        fact: FactId,
        arguments: &[ObjectId],
        value: Value,
        is_open: bool,
    ) -> Result<(), Error> {
        let declared = &self.domain.facts[fact.index()];
        let write = Write { name: &declared.name.text, arguments, value, name_of: &|id| self.name_of(id) };
        write.check(declared.parameters.iter().copied(), declared.range, |ty, id| self.is_member(ty, id))?;
        let mut objects = arguments.iter().copied().chain(held_object(value.to_model()));
        if objects.any(|id| self.domain.pool_of(id).is_some()) {
            let fix = "a pool starts empty, so set it in the crowd";
            let message = format!("a level cannot set `{}` for an object of a pool; {fix}", declared.name);
            return Err(Error::new(ErrorKind::UnknownObject, message));
        }
        let start = Start { value: value.to_model(), is_open: is_open && !declared.fixed, is_ground: false };
        self.values
            .entry((fact, arguments.into()))
            .and_modify(|old| *old = Start { is_open: old.is_open, ..start })
            .or_insert(start);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: ObjectId) -> Result<(), Error> {
        let Some(name) = self.name_of(id.0).map(String::from) else {
            let message = format!("cannot remove the object #{}: the level does not have it", id.0);
            return Err(Error::new(ErrorKind::UnknownObject, message));
        };
        if id.index() < self.domain.objects.len() {
            let message =
                format!("cannot remove `{name}`, which the domain lists; let levels add it instead");
            return Err(Error::new(ErrorKind::NotRemovable, message));
        }
        for fact in (0..self.domain.facts.len()).map(FactId::new) {
            let Range::Object { ty, optional: false } = self.domain.facts[fact.index()].range else {
                continue;
            };
            if self.is_member(ty, id) {
                self.removed.insert(id, name.clone());
                if self.members(ty).next() == Some(id) {
                    self.write_out_unset_values(fact, id);
                }
            }
        }
        self.objects.remove(id);
        self.level.goal.take_if(|goal| {
            let mut mentions = Mentions::of(&goal.want);
            goal.script.iter().for_each(|script| script.mention(&mut mentions));
            mentions.objects.contains(&id)
        });
        self.removals += 1;
        if self.removals > self.objects.len().max(self.values.len() / 4) {
            self.forget_removed();
        }
        Ok(())
    }

    /// An unset fact holds its type's first object, and must not slip to the next when that one is removed.
    fn write_out_unset_values(&mut self, fact: FactId, first: ObjectId) {
        let lists = self.domain.facts[fact.index()].parameters.iter().fold(vec![Vec::new()], |lists, ty| {
            let longer = |list: Vec<_>| self.members(*ty).map(move |id| [&list[..], &[id]].concat());
            lists.into_iter().flat_map(longer).collect()
        });
        let rows = self.base.as_ref().map(|(storage, _)| storage.tables().facts().rows);
        for arguments in
            lists.into_iter().filter(|list| rows.is_none_or(|rows| rows.find(fact.0, list).is_empty()))
        {
            let unset = Start { value: model::Value::Object(Some(first)), is_open: false, is_ground: false };
            self.values.entry((fact, arguments)).or_insert(unset);
        }
    }

    /// Drops what is only about removed objects, so that a builder that lives long does not grow.
    fn forget_removed(&mut self) {
        let mut values = core::mem::take(&mut self.values);
        values.retain(|(_, arguments), _| arguments.iter().all(|id| self.has(*id)));
        let held: Vec<ObjectId> = values.values().filter_map(|start| held_object(start.value)).collect();
        let first_new = self.base.as_ref().map_or(0, |(storage, _)| storage.tables().names().next_id());
        let mut removed = core::mem::take(&mut self.removed);
        self.removed = removed.extract_if(ObjectId(0)..ObjectId(first_new), |_, _| true).collect();
        self.removed.extend(held.iter().filter_map(|id| removed.remove_entry(id)));
        (self.values, self.removals) = (values, 0);
    }

    /// The values that have been set since the last grounding began.
    pub(super) fn new_values(&self) -> impl Iterator<Item = (&Instance, model::Value)> {
        self.values
            .iter()
            .filter(|(_, start)| !start.is_ground)
            .map(|(instance, start)| (instance, start.value))
    }

    /// A draft for further edits, while this one is being ground.
    pub(super) fn successor(&self) -> Self {
        let mut successor = self.clone();
        successor.values.values_mut().for_each(|start| start.is_ground = true);
        successor
    }

    /// Makes it start from a level that has taken in its earlier edits.
    pub(super) fn rebase(&mut self, level: &Storage, state: Vec<u64>) {
        self.values.retain(|_, start| !start.is_ground);
        self.base = Some((level.clone(), state));
    }

    /// The level as the compiler takes it.
    pub async fn level(&self, pace: &Pace) -> Result<model::Level, Error> {
        let mut level = self.level.clone();
        let object = |member: Member<'_>| model::Object {
            name: Name::new(member.name, Span::default()),
            ty: member.ty,
        };
        let own = self.objects.iter().skip(self.domain.objects.len());
        pace.each(ITEM_EFFORT, own, |member| level.objects.push(object(member))).await;
        if self.next_id as usize > self.objects.len() {
            level.ids = self.objects.iter().map(|object| object.id.0).chain([self.next_id]).collect();
        }
        bitplan_compiler::check::level(&self.domain, &level).map_err(|fault| {
            Error::new(ErrorKind::MissingObject, format!("{}; {}", fault.message, fault.help))
        })?;
        if let Some((storage, state)) = &self.base {
            let facts = storage.tables().facts();
            for row in 0..facts.rows.count() {
                let Assignment { fact, arguments, value, .. } = facts.assignment(row, state);
                let instance = (fact, arguments);
                // Another character's state may need the bits that this one's does not.
                let is_open = facts.first_bit.get(row) != 0;
                let value = self.values.get(&instance).map_or(value, |start| start.value);
                self.state(&mut level, instance, Start { value, is_open, is_ground: false })?;
                pace.spend(2 * ITEM_EFFORT).await;
            }
        }
        for (instance, start) in &self.values {
            self.state(&mut level, instance.clone(), *start)?;
            pace.spend(ITEM_EFFORT).await;
        }
        Ok(level)
    }

    /// Adds a value to the level's `init`, unless it is about a removed object or a slot.
    fn state(
        &self,
        level: &mut model::Level,
        (fact, arguments): Instance,
        start: Start,
    ) -> Result<(), Error> {
        let stays = |id: ObjectId| self.has(id) && self.domain.pool_of(id).is_none();
        if arguments.iter().copied().all(stays) {
            let value = match held_object(start.value).filter(|held| !stays(*held)) {
                Some(held) => self.without(fact, &arguments, held)?,
                None => start.value,
            };
            level.open.extend(start.is_open.then_some(level.init.len() as u32));
            level.init.push(Assignment { fact, arguments, value, span: Span::default() });
        }
        Ok(())
    }

    /// The value of a fact whose object was removed.
    fn without(&self, fact: FactId, arguments: &[ObjectId], held: ObjectId) -> Result<model::Value, Error> {
        let fact = &self.domain.facts[fact.index()];
        if matches!(fact.range, Range::Object { optional: true, .. }) {
            return Ok(model::Value::Object(None));
        }
        if let (true, Range::Object { ty, .. }) = (self.is_lenient, fact.range) {
            return Ok(model::Value::Object(self.members(ty).next()));
        }
        let fact = fmt::from_fn(|f| write_call(f, &fact.name.text, arguments, &|id| self.name_of(id)));
        let held = self.removed.get(&held).map_or("", String::as_str);
        let message = format!("`{fact}` holds `{held}`, which was removed; set it to another object");
        Err(Error::new(ErrorKind::MissingObject, message))
    }
}

fn held_object(value: model::Value) -> Option<ObjectId> {
    if let model::Value::Object(held) = value { held } else { None }
}
