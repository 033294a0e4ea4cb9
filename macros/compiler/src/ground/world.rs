//! A level's objects and fact instances, and which of them can change.

use super::ITEM_EFFORT;
use super::interner::Interner;
use crate::Pace;
use alloc::vec::Vec;
use bitplan_tables::model::{Atom, Domain, FactId, Level, ObjectId, Range, Term, TypeId, Value};
use fixedbitset::FixedBitSet;

/// Stands where an object id would, for `None`.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    /// Its value at the start of the level.
    pub value: Value,
    /// Its first bit, or its field's index, once it is known to change.
    pub place: Option<u32>,
    /// An `init` names it.
    pub stated: bool,
}

pub(crate) struct World<'m> {
    pub domain: &'m Domain,
    members: Vec<Vec<u32>>,
    membership: Vec<FixedBitSet>,
    /// The fact and then the arguments of each instance met so far.
    pub keys: Interner,
    pub instances: Vec<Instance>,
    /// The instances that are to have bits in any case.
    pub open: Vec<u32>,
}

impl<'m> World<'m> {
    pub async fn new(pace: &Pace, domain: &'m Domain, level: &Level) -> Self {
        let ids = |objects: Vec<ObjectId>| objects.into_iter().map(|object| object.0).collect();
        let members: Vec<Vec<u32>> = level.members(domain).into_iter().map(ids).collect();
        let membership =
            members.iter().map(|objects| objects.iter().map(|object| *object as usize).collect()).collect();
        let keys = Interner::with_capacity(2 * level.init.len());
        let mut world = Self { domain, members, membership, keys, instances: Vec::new(), open: Vec::new() };
        let mut key = Vec::new();
        for assignment in domain.init.iter().chain(&level.init) {
            key.clear();
            key.push(assignment.fact.0);
            key.extend(assignment.arguments.iter().map(|object| object.0));
            if world.is_instance(&key) {
                let instance = world.intern(&key);
                world.instances[instance as usize] =
                    Instance { value: assignment.value, place: None, stated: true };
            }
            pace.spend(ITEM_EFFORT).await;
        }
        for assignment in level.open.iter().map(|entry| &level.init[*entry as usize]) {
            key.clear();
            key.push(assignment.fact.0);
            key.extend(assignment.arguments.iter().map(|object| object.0));
            let instance = world.intern(&key);
            world.open.push(instance);
            pace.spend(ITEM_EFFORT / 2).await;
        }
        world
    }

    /// Joins see a verb's ground actions as the tuples of a fact after the domain's.
    pub fn relation_of_verb(&self, verb: usize) -> FactId {
        FactId::new(self.domain.facts.len() + verb)
    }

    pub fn members(&self, ty: TypeId) -> &[u32] {
        &self.members[ty.index()]
    }

    #[inline]
    pub fn is_member(&self, ty: TypeId, object: u32) -> bool {
        self.membership[ty.index()].contains(object as usize)
    }

    /// Whether a key's arguments are objects of the declared types.
    #[inline]
    pub fn is_instance(&self, key: &[u32]) -> bool {
        let types = &self.domain.facts[key[0] as usize].parameters;
        types.iter().zip(&key[1..]).all(|(ty, object)| self.is_member(*ty, *object))
    }

    pub fn range(&self, instance: u32) -> Range {
        self.domain.facts[self.keys.get(instance)[0] as usize].range
    }

    pub fn unset(&self, fact: FactId) -> Instance {
        let value =
            self.domain.facts[fact.index()].range.unset(|ty| self.members(ty).first().copied().map(ObjectId));
        Instance { value, place: None, stated: false }
    }

    #[inline]
    pub fn intern(&mut self, key: &[u32]) -> u32 {
        let (instance, new) = self.keys.insert(key);
        if new {
            self.instances.push(self.unset(FactId(key[0])));
        }
        instance
    }

    /// The objects that a fact can hold, in the order of its bits.
    pub fn choices(&self, range: Range) -> impl Iterator<Item = u32> + use<'_> {
        let (objects, optional) = match range {
            Range::Object { ty, optional } => (self.members(ty), optional),
            _ => (&[][..], false),
        };
        optional.then_some(NONE).into_iter().chain(objects.iter().copied())
    }

    /// Where `object` stands among [`choices`](Self::choices).
    pub fn choice(&self, range: Range, object: u32) -> Option<u32> {
        let Range::Object { ty, optional } = range else { return None };
        if object == NONE {
            return optional.then_some(0);
        }
        self.members(ty).binary_search(&object).ok().map(|at| at as u32 + u32::from(optional))
    }

    /// How many bits an instance takes, unless it is an integer.
    pub fn bits(&self, range: Range) -> u32 {
        match range {
            Range::Object { ty, optional } => self.members(ty).len() as u32 + u32::from(optional),
            _ => 1,
        }
    }

    /// How many of an atom's arguments are facts, and in how many ways their values combine.
    pub fn cases(&self, atom: &Atom) -> (usize, u64) {
        let choices = atom.arguments.iter().filter_map(|term| match term {
            Term::Fact(inner) => Some(u64::from(self.bits(self.domain.facts[inner.fact.index()].range))),
            _ => None,
        });
        (choices.clone().count(), choices.fold(1, u64::saturating_mul))
    }

    /// Whether several facts stand as arguments of an atom, with too many combinations to try one by one.
    pub fn is_large_lookup(&self, atom: &Atom) -> bool {
        matches!(self.cases(atom), (2.., 1025..))
    }

    /// How many lists of objects have these types.
    pub fn combinations(&self, types: &[TypeId]) -> u64 {
        types.iter().fold(1, |product, ty| product.saturating_mul(self.members(*ty).len() as u64))
    }

    /// Interns the instance of `fact` whose arguments are this one of the [`combinations`](Self::combinations) of `types`.
    pub fn intern_nth(
        &mut self,
        fact: FactId,
        types: &[TypeId],
        mut number: usize,
        key: &mut Vec<u32>,
    ) -> Option<u32> {
        key.clear();
        key.resize(1 + types.len(), fact.0);
        for (argument, ty) in key[1..].iter_mut().zip(types).rev() {
            let objects = self.members(*ty);
            *argument = objects[number % objects.len()];
            number /= objects.len();
        }
        self.is_instance(key).then(|| self.intern(key))
    }
}

/// The id that an object-valued instance holds.
pub(crate) fn object_of(value: Value) -> u32 {
    if let Value::Object(Some(object)) = value { object.0 } else { NONE }
}
