//! What differs between levels.

use super::{Domain, FactId, Goal, Name, Object, ObjectId, Span};
use alloc::{vec, vec::Vec};

/// Objects and a starting state for a domain.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    /// Its name.
    pub name: Name,
    /// Its own objects, whose ids follow the domain's.
    pub objects: Vec<Object>,
    /// If objects were removed in play: the id of every object, and then the next that is free. Otherwise ids count up.
    pub ids: Vec<u32>,
    /// Applied after the domain's `init`. Of two entries for one instance, the later counts.
    pub init: Vec<Assignment>,
    /// The entries of `init` whose instances get bits even if no verb can change them.
    pub open: Vec<u32>,
    /// A PDDL problem's `:goal`. It has no parameters.
    pub goal: Option<Goal>,
    /// Every step costs one, whatever the verbs say: a PDDL problem without a `:metric`.
    pub unit_costs: bool,
}

impl Level {
    /// Every object, in the order of their ids.
    pub fn all_objects<'a>(&'a self, domain: &'a Domain) -> impl Iterator<Item = &'a Object> {
        domain.objects.iter().chain(&self.objects)
    }

    /// The object with this id.
    pub fn object<'a>(&'a self, domain: &'a Domain, id: ObjectId) -> &'a Object {
        let index = self.index_of(domain, id).expect("the level has the object");
        domain.objects.get(index).unwrap_or_else(|| &self.objects[index - domain.objects.len()])
    }

    /// Where an object stands among [all](Self::all_objects), if it is one.
    pub fn index_of(&self, domain: &Domain, id: ObjectId) -> Option<usize> {
        let index = if self.ids.is_empty() { id.index() } else { self.ids.binary_search(&id.0).ok()? };
        (index < domain.objects.len() + self.objects.len()).then_some(index)
    }

    /// The id of the object that stands there. Just past the end it is the next that is free.
    pub fn id_at(&self, index: usize) -> ObjectId {
        self.ids.get(index).map_or_else(|| ObjectId::new(index), |id| ObjectId(*id))
    }

    /// For each type, its objects and those of its subtypes, in the order of their ids.
    pub fn members(&self, domain: &Domain) -> Vec<Vec<ObjectId>> {
        let mut members = vec![Vec::new(); domain.types.len()];
        let mut ancestors = vec![None; domain.types.len()];
        for (index, object) in self.all_objects(domain).enumerate() {
            let Some(ty) = object.ty else { continue };
            for wide in ancestors[ty.index()].get_or_insert_with(|| domain.ancestors(ty)) {
                members[wide.index()].push(self.id_at(index));
            }
        }
        members
    }
}

/// One entry of an `init:`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// The declaration.
    pub fact: FactId,
    /// One for each parameter, of its type.
    pub arguments: Vec<ObjectId>,
    /// Within the fact's range.
    pub value: Value,
    /// Where it was written.
    pub span: Span,
}

/// What an instance holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// An object, or `None`.
    Object(Option<ObjectId>),
    /// A whole number.
    Integer(i32),
}
