//! What only agents and crowds use: claims, `while:`, `keep:` and pools.

use super::{Maker, name};
use bitplan_compiler::model::*;
use bitplan_compiler::pools;

/// Which of those a model has. By default it has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `claims:` on verbs. A number that is claimed becomes `shared`.
    pub claims: bool,
    /// `while:` on verbs, goals and methods, and `keep:` on goals.
    pub invariants: bool,
    /// One or two pools, each below some type.
    pub pools: Pools,
}

/// What becomes of pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pools {
    /// There are none.
    #[default]
    None,
    /// They are pools.
    Lowered,
    /// The same model, in which their slots are plain objects that always exist.
    Plain,
}

impl Options {
    /// All of them.
    pub const ALL: Self = Self { claims: true, invariants: true, pools: Pools::Lowered };
}

impl Maker {
    pub(super) fn add_pools(&mut self) {
        if self.options.pools == Pools::None {
            return;
        }
        for index in 0..1 + usize::from(self.one_in(4)) {
            let ty = TypeId::new(self.domain.types.len());
            let parent = TypeId::new(self.rng.usize(..self.named_types));
            self.domain.types.push(Type::open(name("Pool", index), vec![parent]));
            self.slots.push(pools::add_slots(&mut self.domain, ty, self.rng.u32(1..=2)));
        }
    }

    pub(super) fn into_model(mut self) -> (Domain, Level) {
        if self.options.pools == Pools::Lowered {
            pools::lower(&mut self.domain, &self.slots);
        }
        (self.domain, self.level)
    }

    pub(super) fn is_slot(&self, object: ObjectId) -> bool {
        self.slots.iter().any(|slots| (slots.first.0..slots.first.0 + slots.size).contains(&object.0))
    }

    fn pool_below(&self, ty: TypeId) -> Option<TypeId> {
        self.slots.iter().map(|slots| slots.ty).find(|pool| self.domain.is_subtype(*pool, ty))
    }

    pub(super) fn may_be_slot(&self, ty: TypeId) -> bool {
        self.pool_below(ty).is_some()
    }

    /// The type itself, or now and then a pool below it.
    pub(super) fn maybe_pool(&mut self, ty: TypeId) -> TypeId {
        self.pool_below(ty).filter(|_| self.one_in(3)).unwrap_or(ty)
    }

    pub(super) fn invariant(&mut self) -> Option<Condition> {
        // An "or" holds often enough to leave plans.
        (self.options.invariants && self.one_in(3))
            .then(|| Condition::Or(vec![self.condition(1), self.condition(0)]))
    }

    pub(super) fn claims(&mut self, effects: &[Effect]) -> Vec<Claim> {
        let mut claims = Vec::new();
        if !self.options.claims {
            return claims;
        }
        for ty in self.types(2) {
            if !self.domain.types[ty.index()].numeric {
                claims.push(Claim::Place(self.term(ty, 2)));
            }
        }
        for effect in effects {
            if let Effect::Update(atom, ..) = effect {
                let fact = &mut self.domain.facts[atom.fact.index()];
                fact.shared = true;
                fact.sensed = vec![fact.parameters.clone()];
                claims.push(Claim::Number(atom.clone()));
            }
        }
        claims
    }
}
