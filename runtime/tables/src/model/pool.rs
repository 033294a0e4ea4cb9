//! Pools: types with a fixed number of slots, each of which may or may not exist in a state.

use super::{Assignment, Domain, Fact, FactId, Object, ObjectId, TypeId, Value};

/// `type Load = pool(32);`
///
/// The slots of all pools follow the objects that the domain lists, and their facts follow those that it declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    /// The type.
    pub ty: TypeId,
    /// Its first slot. The others have the next ids.
    pub first: ObjectId,
    /// How many slots it has.
    pub size: u32,
    /// The hidden fact which says that a slot exists.
    pub fact: FactId,
}

impl Domain {
    /// The pool of which an object is a slot.
    pub fn pool_of(&self, object: ObjectId) -> Option<&Pool> {
        self.pools.iter().find(|pool| (pool.first.0..pool.first.0 + pool.size).contains(&object.0))
    }

    /// Whether a type is a pool itself.
    pub fn is_pool(&self, ty: TypeId) -> bool {
        self.pools.iter().any(|pool| pool.ty == ty)
    }

    /// The pools whose slots have a type.
    pub fn pools_within(&self, ty: TypeId) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(move |pool| self.is_subtype(pool.ty, ty))
    }

    /// Whether an object of a type may be a slot.
    pub fn may_be_slot(&self, ty: TypeId) -> bool {
        self.pools_within(ty).next().is_some()
    }

    /// The objects that are neither slots nor numbers.
    pub fn listed_objects(&self) -> &[Object] {
        self.pools.first().map_or_else(|| self.named_objects(), |pool| &self.objects[..pool.first.index()])
    }

    /// The facts that the user wrote, which leaves out those of the pools and the bar.
    pub fn declared_facts(&self) -> &[Fact] {
        &self.facts[..self.facts.len() - self.pools.len() - usize::from(self.bar.is_some())]
    }

    /// Whether a fact is the bar, or the one of a pool.
    pub fn is_hidden(&self, fact: FactId) -> bool {
        fact.index() >= self.declared_facts().len()
    }

    /// The pool of some slot that an entry of an `init:` names.
    pub fn pool_in(&self, entry: &Assignment) -> Option<&Pool> {
        let held = if let Value::Object(object) = entry.value { object } else { None };
        entry.arguments.iter().chain(&held).find_map(|object| self.pool_of(*object))
    }
}
