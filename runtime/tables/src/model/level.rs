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
    /// Applied after the domain's `init`. Of two entries for one instance, the later counts.
    pub init: Vec<Assignment>,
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
        domain.objects.get(id.index()).unwrap_or_else(|| &self.objects[id.index() - domain.objects.len()])
    }

    /// For each type, its objects and those of its subtypes, in the order of their ids.
    pub fn members(&self, domain: &Domain) -> Vec<Vec<ObjectId>> {
        let mut members = vec![Vec::new(); domain.types.len()];
        let mut ancestors = vec![None; domain.types.len()];
        for (index, object) in self.all_objects(domain).enumerate() {
            let Some(ty) = object.ty else { continue };
            for wide in ancestors[ty.index()].get_or_insert_with(|| domain.ancestors(ty)) {
                members[wide.index()].push(ObjectId::new(index));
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
