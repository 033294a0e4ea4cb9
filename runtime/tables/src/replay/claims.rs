//! What one action claims.

use super::{Defaults, Instance, Replay, World};
use crate::model::{Claim, ObjectId, Verb};
use alloc::collections::BTreeSet;

/// The claims of an action in one world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claimed {
    /// The objects at which it takes a place.
    pub places: BTreeSet<ObjectId>,
    /// The numbers whose change it claims.
    pub numbers: BTreeSet<Instance>,
}

impl Replay<'_> {
    /// What an action claims if it starts in `world`.
    pub fn claims(&self, world: &World, verb: &Verb, arguments: &[ObjectId]) -> Claimed {
        let hooks = &mut Defaults(self.domain);
        let scope = self.scope(world, &verb.variables, arguments, hooks);
        let mut claimed = Claimed::default();
        for claim in &verb.claims {
            match claim {
                Claim::Place(term) => claimed.places.extend(scope.term(term)),
                Claim::Number(atom) => claimed.numbers.extend(scope.instance(atom)),
            }
        }
        claimed
    }
}
