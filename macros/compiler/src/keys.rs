//! Gives each fact its place among the [keys](bitplan_tables::Keys). Generated code and every level's tables agree on it,
//! since it follows from the declarations alone.

use crate::Pace;
use crate::model::{Domain, Level, ObjectId, Range, TypeId};
use alloc::{vec, vec::Vec};
use bitplan_tables::{NO_BIT, OwnedFacts, OwnedKeys};

/// Each level has a number for each direct instance, with bits or not. So the large declarations are hashed.
const MOST_DIRECT_INSTANCES: u32 = 4096;
/// Once the head is this long, all that have parameters are.
const LONG_HEAD: u32 = 16_384;

/// Where a declaration's numbers start in the head.
#[derive(Clone, Copy)]
pub(crate) enum Index {
    /// It never has bits.
    None,
    Direct(u32),
    Hashed(u32),
}

pub(crate) struct KeyLayout {
    /// For each declared fact.
    pub facts: Vec<Index>,
    /// For each type, where its numbers start if it is open and some fact holds it.
    pub types: Vec<Option<u32>>,
    /// For each type, its objects in the domain itself. Those of a closed type are all that it has.
    pub members: Vec<Vec<ObjectId>>,
    length: u32,
}

impl KeyLayout {
    pub fn new(domain: &Domain) -> Self {
        let (types, members) = (vec![None; domain.types.len()], Level::default().members(domain));
        let mut layout = Self { facts: Vec::new(), types, members, length: 0 };
        for fact in domain.declared_facts() {
            if fact.fixed || fact.derived.is_some() {
                layout.facts.push(Index::None);
                continue;
            }
            let index = match layout.direct_instances(domain, &fact.parameters) {
                Some(instances) => Index::Direct(layout.reserve(instances)),
                None => Index::Hashed(layout.reserve(OwnedKeys::TABLE_HEAD)),
            };
            layout.facts.push(index);
            if let Range::Object { ty, .. } = fact.range
                && !domain.types[ty.index()].closed
                && layout.types[ty.index()].is_none()
            {
                layout.types[ty.index()] = Some(layout.reserve(OwnedKeys::TYPE_HEAD));
            }
        }
        layout
    }

    fn reserve(&mut self, numbers: u32) -> u32 {
        self.length += numbers;
        self.length - numbers
    }

    fn direct_instances(&self, domain: &Domain, parameters: &[TypeId]) -> Option<u32> {
        let mut instances: u32 = 1;
        for ty in parameters {
            let declared = &domain.types[ty.index()];
            instances = instances.saturating_mul(self.members[ty.index()].len() as u32);
            let is_enum = declared.closed && !declared.numeric;
            if !is_enum || instances > MOST_DIRECT_INSTANCES || self.length > LONG_HEAD {
                return None;
            }
        }
        Some(instances)
    }

    /// How far an instance is from the first of its declaration.
    fn offset(&self, parameters: &[TypeId], arguments: &[ObjectId]) -> Option<usize> {
        let mut offset = 0;
        for (ty, argument) in parameters.iter().zip(arguments) {
            let members = &self.members[ty.index()];
            offset = offset * members.len() + members.binary_search(argument).ok()?;
        }
        Some(offset)
    }
}

/// The keys of a level.
pub(crate) async fn tabulate(pace: &Pace, domain: &Domain, facts: &OwnedFacts<'_>) -> OwnedKeys {
    let layout = KeyLayout::new(domain);
    let mut keys = OwnedKeys::default();
    keys.head.resize(layout.length as usize, NO_BIT);
    let mut rows = facts.rows.iter().zip(&facts.first_bit);
    let (mut start, mut arguments) = (0, Vec::new());
    for ((fact, index), end) in domain.facts.iter().zip(&layout.facts).zip(&facts.rows.ends) {
        let first_bits = &facts.first_bit[start..*end as usize];
        start = *end as usize;
        if let Index::Hashed(head) = *index {
            keys.begin_table(head, first_bits.iter().filter(|bit| **bit != 0).count());
        }
        for ((_, objects), first_bit) in rows.by_ref().take(first_bits.len()) {
            pace.spend(120).await;
            let Some(bit) = first_bit.checked_sub(1) else { continue };
            arguments.clear();
            arguments.extend(objects.iter().copied().map(ObjectId));
            match *index {
                Index::None => {}
                Index::Direct(first) => {
                    if let Some(offset) = layout.offset(&fact.parameters, &arguments) {
                        keys.head[first as usize + offset] = bit;
                    }
                }
                Index::Hashed(head) => keys.insert(head, &arguments, bit),
            }
        }
    }
    for (head, members) in layout.types.iter().zip(facts.members.iter()) {
        if let Some(head) = head {
            keys.add_type(*head, members);
            pace.spend(20 * members.len()).await;
        }
    }
    keys
}
