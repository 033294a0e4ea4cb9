//! A level by name: its objects and how it starts, from which its tables are made again.

use super::digest::{Digest, checksum, record};
use super::{Lost, LostKind, Restored};
use crate::typed::load::Draft;
use crate::{Domain, Id, Level, LevelBuilder, Value};
use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec::Vec};
use bitplan_compiler::Pace;
use bitplan_tables::model::{self, FactId, Name, ObjectId, Range, Span, TypeId};
use bitplan_tables::{Tables, encode_value, halves};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const VERSION: u32 = 1;

/// A [`Level`] in the form that is written and read. Deserializing refuses a damaged one. It needs the feature `load`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedLevel(#[serde(deserialize_with = "open")] Sealed);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sealed {
    /// It comes first, so that a newer save is refused before its contents are misread.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    contents: LevelRecord,
    checksum: u32,
}

record! {
    LevelRecord {
        name: String,
        types: Vec<String>,
        /// The domain's objects come first.
        objects: Vec<ObjectRecord>,
        domain_objects: u32,
        next_id: u32,
        facts: Vec<FactRecord>,
        unit_costs: bool,
        /// A PDDL problem's goal, which is in terms of one domain.
        goal: Option<GoalRecord>,
    }
}

record! {
    ObjectRecord {
        name: String,
        id: u32,
        /// An index into the types.
        ty: u32,
    }
}

record! {
    /// The instances of one declaration.
    FactRecord {
        name: String,
        /// 0 for true or false, 1 for an object, and 2 for a number.
        kind: u8,
        arity: u32,
        /// The ids of each instance's arguments, end to end.
        arguments: Vec<u32>,
        /// For an object, one more than its id, or zero for `None`.
        values: Vec<i32>,
        has_bits: Vec<bool>,
    }
}

record! {
    GoalRecord {
        /// A hash of the domain, as two halves.
        domain: Vec<u32>,
        bytes: Vec<u8>,
    }
}

fn known_version<'de, F: Deserializer<'de>>(format: F) -> Result<u32, F::Error> {
    match u32::deserialize(format)? {
        VERSION => Ok(VERSION),
        version => Err(F::Error::custom(format_args!(
            "the level has format version {version}, and this bitplan reads version {VERSION}; \
             load it with the release that wrote it"
        ))),
    }
}

fn open<'de, F: Deserializer<'de>>(format: F) -> Result<Sealed, F::Error> {
    let sealed = Sealed::deserialize(format)?;
    if sealed.checksum != checksum([&sealed.contents, &() as &dyn Digest]) {
        return Err(F::Error::custom("the level is damaged: its checksum does not match; load another"));
    }
    Ok(sealed)
}

fn kind(range: Range) -> u8 {
    match range {
        Range::Bool => 0,
        Range::Object { .. } => 1,
        Range::Integer { .. } => 2,
    }
}

impl Digest for SavedLevel {
    fn digest(&self, sum: &mut u32) {
        self.0.checksum.digest(sum);
    }
}

impl SavedLevel {
    /// The name of the level.
    pub fn name(&self) -> &str {
        &self.0.contents.name
    }

    /// The ungrounded level, for the command, which has a domain's model and none of its types.
    #[doc(hidden)]
    pub fn model(
        &self,
        domain: &model::Domain,
        fingerprint: u64,
    ) -> Result<Restored<model::Level>, crate::Error> {
        let level = model::Level { name: Name::new(self.name(), Span::default()), ..model::Level::default() };
        let mut draft = Draft::new(domain.clone(), level, None);
        let lost = self.0.contents.restore(&mut draft, fingerprint);
        let pace = Pace::new();
        Ok(Restored { value: pace.finish(draft.level(&pace))?, lost })
    }
}

impl<D: Domain> Level<D> {
    /// Its objects and how it starts, by name. It needs the features `serde` and `load`.
    pub fn save(&self) -> SavedLevel {
        let (tables, start) = (self.tables(), self.initial_state());
        let domain = tables.domain();
        let level = tables.objects(&domain);
        let object = |(index, object): (usize, &model::Object)| ObjectRecord {
            name: object.name.text.clone(),
            id: level.id_at(index).0,
            ty: object.ty.map_or(0, |ty| ty.0),
        };
        let stored =
            domain.declared_facts().iter().zip(0..).filter(|(_, id)| !tables.facts().rows.of(*id).is_empty());
        let contents = LevelRecord {
            name: self.name().into(),
            types: domain.types.iter().map(|ty| ty.name.text.clone()).collect(),
            objects: level.all_objects(&domain).enumerate().map(object).collect(),
            domain_objects: domain.objects.len() as u32,
            next_id: tables.names().next_id(),
            facts: stored.map(|(fact, id)| FactRecord::new(tables, fact, id, start.words())).collect(),
            unit_costs: level.unit_costs,
            goal: level
                .goal
                .map(|goal| GoalRecord { domain: halves(&[D::FINGERPRINT]), bytes: model::encode(&goal) }),
        };
        SavedLevel(Sealed { version: VERSION, checksum: checksum([&contents, &() as &dyn Digest]), contents })
    }
}

impl FactRecord {
    fn new(tables: Tables<'_>, fact: &model::Fact, id: u32, start: &[u64]) -> Self {
        let facts = tables.facts();
        // What is about the slots of pools starts unset in every level.
        let slots = tables.pools().slots();
        let rows =
            facts.rows.of(id).filter(|row| !facts.rows.get(*row).1.any(|object| slots.contains(&object)));
        let value = |row| encode_value(facts.get(facts.slot_of_row(FactId(id), row), start)) as i32;
        Self {
            name: fact.name.text.clone(),
            kind: kind(fact.range),
            arity: fact.parameters.len() as u32,
            arguments: rows.clone().flat_map(|row| facts.rows.get(row).1).collect(),
            values: rows.clone().map(value).collect(),
            has_bits: rows.map(|row| facts.first_bit.get(row) != 0).collect(),
        }
    }
}

impl<D: Domain> LevelBuilder<D> {
    /// A builder for a saved level. It needs the feature `serde`.
    ///
    /// Objects keep their ids, unless a patch has changed how many the domain itself lists.
    pub fn restore(saved: &SavedLevel) -> Restored<Self> {
        let mut builder = Self::new(saved.name());
        let lost = saved.0.contents.restore(&mut builder.draft, D::FINGERPRINT);
        Restored { value: builder, lost }
    }
}

impl LevelRecord {
    /// Fills in an empty draft, and returns what its domain has no place for.
    fn restore(&self, draft: &mut Draft, fingerprint: u64) -> Vec<Lost> {
        let mut lost = BTreeSet::new();
        let mut lose = |kind, name: &str| _ = lost.insert(Lost { kind, name: name.into() });
        let first_id = draft.next_id;
        let moved = |id: u32| id.saturating_sub(self.domain_objects).saturating_add(first_id);
        let mut ids = Vec::new();
        for object in &self.objects {
            let ty = self.types.get(object.ty as usize);
            let ty =
                draft.domain.types.iter().position(|other| Some(&other.name.text) == ty && !other.closed);
            draft.next_id = draft.next_id.max(moved(object.id));
            let ty = ty.filter(|_| object.id >= self.domain_objects).map(TypeId::new);
            let ty = ty.filter(|ty| !draft.domain.is_pool(*ty));
            let id = draft.id_of(&object.name).or_else(|| draft.add(&object.name, ty?).ok());
            if id.is_none() {
                lose(LostKind::Object, &object.name);
            }
            ids.push(id);
        }
        draft.next_id = draft.next_id.max(moved(self.next_id));
        let index = |id: u32| self.objects.binary_search_by_key(&id, |object| object.id).ok();
        let object = |id: u32| ids[index(id)?];
        for fact in &self.facts {
            let fits = |other: &model::Fact| {
                let shape = (&other.name.text, kind(other.range), other.parameters.len());
                shape == (&fact.name, fact.kind, fact.arity as usize) && other.derived.is_none()
            };
            let Some(id) = draft.domain.facts.iter().position(fits).map(FactId::new) else {
                lose(LostKind::Fact, &fact.name);
                continue;
            };
            let mut arguments = fact.arguments.iter().copied();
            for (&value, &has_bits) in fact.values.iter().zip(&fact.has_bits) {
                let saved: Vec<u32> = arguments.by_ref().take(fact.arity as usize).collect();
                let objects = saved.iter().map(|id| object(*id)).collect::<Option<Vec<ObjectId>>>();
                let value = match (fact.kind, value) {
                    (0, _) => Some(Value::Bool(value != 0)),
                    (1, 0) => Some(Value::Object(None)),
                    (1, _) => object(value as u32 - 1).map(|held| Value::Object(Some(Id::new(held.0)))),
                    _ => Some(Value::Integer(value)),
                };
                // The loss of an object is listed already.
                let Some((objects, value)) = objects.zip(value) else { continue };
                if objects.len() != fact.arity as usize || draft.set(id, &objects, value, has_bits).is_err() {
                    let names = saved.iter().filter_map(|id| Some(self.objects[index(*id)?].name.as_str()));
                    let list = names.collect::<Vec<_>>().join(", ");
                    lose(
                        LostKind::Value,
                        &if list.is_empty() { fact.name.clone() } else { format!("{}({list})", fact.name) },
                    );
                }
            }
        }
        draft.level.unit_costs = self.unit_costs;
        match &self.goal {
            Some(goal) if goal.domain == halves(&[fingerprint]) => {
                draft.level.goal = Some(model::decode(&goal.bytes))
            }
            Some(_) => lose(LostKind::Goal, ":goal"),
            None => {}
        }
        lost.into_iter().collect()
    }
}
