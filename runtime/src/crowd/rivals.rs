//! Whose claims are in a member's way. Only a recorder asks.

use super::{AgentId, RawCrowd};
use crate::agent::NoHooks;
use crate::engine::Engine;
use alloc::vec::Vec;
use bitplan_tables::{FieldId, Input, OperatorId};

/// What a claim is on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contested {
    Object(u32),
    Number(FieldId),
}

/// Another's claim. A holder of `None` stands for the game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rival {
    pub thing: Contested,
    pub holder: Option<AgentId>,
}

impl RawCrowd {
    /// Those who hold the places at an object, unless one is free or the member's own.
    pub fn rivals_at(&self, slot: usize, object: u32) -> Vec<Rival> {
        let occupants: Vec<_> = self.ledger.occupants(object).collect();
        if occupants.len() < self.ledger.places(object) || occupants.contains(&Some(slot)) {
            return Vec::new();
        }
        let rival = |holder: Option<usize>| Rival {
            thing: Contested::Object(object),
            holder: holder.map(|other| self.members.id(other)),
        };
        occupants.into_iter().map(rival).collect()
    }

    /// The rivals at each object that an operator claims.
    pub fn rivals_for_places(&self, slot: usize, operator: OperatorId) -> Vec<Rival> {
        let places = self.level.tables().claims().places;
        if places.is_empty() || self.ledger.is_claimed_for(slot, operator) {
            return Vec::new();
        }
        places.get(operator.0).flat_map(|object| self.rivals_at(slot, object)).collect()
    }

    /// The others who have claimed a change to a number that an operator reads or claims.
    pub fn rivals_for_numbers(&self, slot: usize, operator: OperatorId) -> Vec<Rival> {
        let numbers = self.level.tables().claims().numbers;
        if numbers.is_empty() {
            return Vec::new();
        }
        let mut fields: Vec<_> = numbers.get(operator.0).map(FieldId).collect();
        Engine::new(self.level.tables(), &mut NoHooks, None).operator_reads(operator, &mut |_, input| {
            if let Input::Field(field) = input {
                fields.push(field);
            }
        });
        let mut rivals = Vec::new();
        for field in fields {
            for other in self.ledger.claimants(field).filter(|other| *other != slot) {
                rivals.push(Rival { thing: Contested::Number(field), holder: Some(self.members.id(other)) });
            }
        }
        rivals
    }
}
