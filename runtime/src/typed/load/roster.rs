//! The objects of a level that is being built. It takes few allocations, so that a running level is copied within a frame.

use crate::random::hash_text;
use alloc::{collections::BTreeSet, string::String, vec::Vec};
use bitplan_tables::model::{ObjectId, TypeId};
use core::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Roster {
    /// By id.
    entries: Vec<Entry>,
    names: String,
    /// The objects that are present, each after the hash of its name.
    by_name: BTreeSet<(u64, ObjectId)>,
}

#[derive(Clone)]
struct Entry {
    id: ObjectId,
    ty: Option<TypeId>,
    name: Range<usize>,
    is_present: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: ObjectId,
    pub ty: Option<TypeId>,
    pub name: &'a str,
}

/// They must come in the order of their ids.
impl<'a> FromIterator<Member<'a>> for Roster {
    fn from_iter<I: IntoIterator<Item = Member<'a>>>(members: I) -> Self {
        let mut roster = Self::default();
        roster.by_name = members.into_iter().map(|member| roster.list(member)).collect();
        roster
    }
}

impl Roster {
    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    fn list(&mut self, Member { id, ty, name }: Member<'_>) -> (u64, ObjectId) {
        self.entries.push(Entry {
            id,
            ty,
            name: self.names.len()..self.names.len() + name.len(),
            is_present: true,
        });
        self.names.push_str(name);
        (hash_text(name), id)
    }

    /// Its id must be above all others.
    pub fn add(&mut self, member: Member<'_>) {
        let key = self.list(member);
        self.by_name.insert(key);
    }

    pub fn remove(&mut self, id: ObjectId) {
        let Some((place, member)) = self.place(id).zip(self.get(id)) else { return };
        self.by_name.remove(&(hash_text(member.name), id));
        self.entries[place].is_present = false;
        if self.entries.len() > 2 * self.len() {
            *self = self.iter().collect();
        }
    }

    fn place(&self, id: ObjectId) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok()
    }

    fn member(&self, entry: &Entry) -> Option<Member<'_>> {
        entry.is_present.then(|| Member { id: entry.id, ty: entry.ty, name: &self.names[entry.name.clone()] })
    }

    pub fn get(&self, id: ObjectId) -> Option<Member<'_>> {
        self.member(&self.entries[self.place(id)?])
    }

    pub fn id_of(&self, name: &str) -> Option<ObjectId> {
        let hash = hash_text(name);
        let mut alike =
            self.by_name.range((hash, ObjectId(0))..=(hash, ObjectId(u32::MAX))).map(|(_, id)| *id);
        alike.find(|id| self.get(*id).is_some_and(|member| member.name == name))
    }

    pub fn iter(&self) -> impl Iterator<Item = Member<'_>> {
        self.entries.iter().filter_map(|entry| self.member(entry))
    }
}
