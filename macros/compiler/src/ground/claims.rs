//! What each ground action claims.

use super::Grounder;
use super::schema::Schema;
use super::world::NONE;
use alloc::vec::Vec;
use bitplan_tables::OwnedClaims;
use bitplan_tables::model::{Atom, Claim};

impl Grounder<'_> {
    /// Adds the lists of the action that is in scope.
    pub(super) fn claims(&mut self, schema: &Schema<'_>, table: &mut OwnedClaims<'_>) {
        let mut places = Vec::new();
        let mut numbers = Vec::new();
        for claim in &schema.claims {
            match claim {
                Claim::Place(term) => places.extend(self.scope.object(term).filter(|object| *object != NONE)),
                Claim::Number(atom) => numbers.extend(self.field_of(atom)),
            }
        }
        for (mut list, lists) in [(places, &mut table.places), (numbers, &mut table.numbers)] {
            list.sort_unstable();
            list.dedup();
            lists.push(&list);
        }
    }

    /// A shared number always has a field, unless an argument is `None`.
    pub(super) fn field_of(&mut self, atom: &Atom) -> Option<u32> {
        self.plain_key(atom.fact.0, &atom.arguments).then_some(())?;
        self.world.instances[self.world.keys.find(&self.key)? as usize].place
    }
}
