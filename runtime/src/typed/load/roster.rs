//! The objects of a level that is being built. It takes few allocations, so that a running level is copied within a frame.

use crate::random::hash_text;
use alloc::{string::String, vec, vec::Vec};
use bitplan_tables::model::{ObjectId, TypeId};
use core::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Roster {
    /// By id.
    entries: Vec<Entry>,
    names: String,
    /// An open hash table of one more than each entry's place, by its name. It is at most half full.
    by_name: Vec<u32>,
    present: usize,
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
        members.into_iter().for_each(|member| roster.list(member));
        roster.index();
        roster
    }
}

impl Roster {
    pub fn len(&self) -> usize {
        self.present
    }

    fn list(&mut self, Member { id, ty, name }: Member<'_>) {
        self.entries.push(Entry {
            id,
            ty,
            name: self.names.len()..self.names.len() + name.len(),
            is_present: true,
        });
        self.names.push_str(name);
        self.present += 1;
    }

    fn index(&mut self) {
        self.by_name = vec![0; (3 * self.entries.len()).next_power_of_two()];
        (0..self.entries.len()).for_each(|place| self.enter(place));
    }

    /// The slots of the table in which a name may be.
    fn slots(&self, name: &str) -> impl Iterator<Item = usize> + use<> {
        let (hash, size) = (hash_text(name) as usize, self.by_name.len());
        (0..size).map(move |step| hash.wrapping_add(step) & (size - 1))
    }

    fn enter(&mut self, place: usize) {
        let free =
            self.slots(&self.names[self.entries[place].name.clone()]).find(|slot| self.by_name[*slot] == 0);
        free.into_iter().for_each(|slot| self.by_name[slot] = place as u32 + 1);
    }

    /// Its id must be above all others.
    pub fn add(&mut self, member: Member<'_>) {
        self.list(member);
        if 2 * self.entries.len() > self.by_name.len() {
            self.index()
        } else {
            self.enter(self.entries.len() - 1)
        }
    }

    pub fn remove(&mut self, id: ObjectId) {
        let Some(place) = self.place(id).filter(|place| self.entries[*place].is_present) else { return };
        (self.entries[place].is_present, self.present) = (false, self.present - 1);
        if self.entries.len() > 2 * self.present {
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
        let places = self.slots(name).map_while(|slot| self.by_name[slot].checked_sub(1));
        places
            .filter_map(|place| self.member(&self.entries[place as usize]))
            .find(|member| member.name == name)
            .map(|member| member.id)
    }

    pub fn iter(&self) -> impl Iterator<Item = Member<'_>> {
        self.entries.iter().filter_map(|entry| self.member(entry))
    }
}
