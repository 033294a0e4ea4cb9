//! What grounding hands to the next stage.

use super::action::Action;
use super::hierarchy::Network;
use super::interner::Interner;
use super::nodes::Nodes;
use super::schema::{Parameters, Schema};
use alloc::vec::Vec;
use bitplan_tables::{
    Bits, Effect, FieldId, Literal, NodeId, OwnedClaims, OwnedDerived, OwnedFacts, OwnedGoals,
    OwnedInvariants, OwnedLists, OwnedRows, OwnedTiming, TRUE, ZERO,
};

/// A level, ground. Node ids refer to `nodes`, which also holds many that nothing uses.
pub(crate) struct Task {
    pub facts: OwnedFacts<'static>,
    pub derived: OwnedDerived<'static>,
    pub nodes: Nodes,
    pub actions: Actions,
    pub goals: OwnedGoals<'static>,
    pub invariants: OwnedInvariants<'static>,
    pub claims: OwnedClaims<'static>,
    pub timing: OwnedTiming<'static>,
    pub network: Option<Network>,
}

/// The shape that all of a verb's actions share.
pub(crate) struct Shape {
    pub parameters: usize,
    /// For each conjunct, the parameters that it mentions.
    pub mentions: Vec<Parameters>,
}

/// Every ground action, by verb and then by arguments. See [`Action`] for the parts.
#[derive(Default)]
pub(crate) struct Actions {
    pub rows: OwnedRows<'static>,
    pub shapes: Vec<Shape>,
    /// An object for each parameter, implicit ones too.
    pub bindings: OwnedLists,
    pub conjuncts: OwnedLists,
    pub needs: OwnedLists,
    pub condition: Vec<NodeId>,
    /// An index into `prices`.
    pub price: Vec<u32>,
    /// Cost, guard and utility.
    pub prices: Interner,
    /// Triples, end to end.
    pub clears: OwnedLists,
    pub sets: OwnedLists,
    /// Pairs, end to end.
    pub conditional: OwnedLists,
    /// Pairs, end to end.
    pub stores: OwnedLists,
    /// Triples, end to end.
    pub updates: OwnedLists,
    intricate: fixedbitset::FixedBitSet,
    /// Those that move the clock on.
    lasting: fixedbitset::FixedBitSet,
}

impl Actions {
    pub fn len(&self) -> u32 {
        self.bindings.len()
    }

    pub(super) fn begin(&mut self, schema: &Schema<'_>) {
        self.rows.begin(schema.arity);
        let mentions = schema.conjuncts.iter().map(|conjunct| conjunct.mentions).chain([0]).collect();
        self.shapes.push(Shape { parameters: schema.parameters.len(), mentions });
    }

    pub(super) fn push(&mut self, schema: &Schema<'_>, binding: &[u32], action: &Action) {
        if action.condition != TRUE
            || !action.clears.is_empty()
            || !action.conditional.is_empty()
            || !action.stores.is_empty()
        {
            self.intricate.grow_and_insert(self.len() as usize);
        }
        if action.takes != ZERO {
            self.lasting.grow_and_insert(self.len() as usize);
        }
        self.rows.push(&binding[..schema.arity]);
        self.bindings.push(binding);
        self.conjuncts.push(&action.conjuncts);
        self.needs.push_all(action.needs.iter().map(|literal| literal.0));
        self.condition.push(action.condition);
        self.price.push(self.prices.insert(&[action.cost, action.guard, action.utility]).0);
        self.clears
            .push_all(action.clears.iter().flat_map(|(condition, bits)| [*condition, bits.first, bits.end]));
        self.sets.push_all(action.sets.iter().map(|literal| literal.0));
        self.conditional
            .push_all(action.conditional.iter().flat_map(|(condition, literal)| [*condition, literal.0]));
        self.stores.push_all(action.stores.iter().flat_map(|(field, value)| [field.0, *value]));
        self.updates.push_all(
            action.updates.iter().flat_map(|(condition, field, value)| [*condition, field.0, *value]),
        );
    }

    /// Whether its literals say all that an action does.
    #[inline]
    pub fn is_plain(&self, action: u32) -> bool {
        !self.intricate.contains(action as usize)
    }

    /// An action's effects, in the order in which they are written.
    pub fn effects(&self, action: u32) -> impl Iterator<Item = Effect> {
        let (clears, conditional) =
            (self.clears.get(action).as_chunks().0, self.conditional.get(action).as_chunks().0);
        let stores = self.stores.get(action).as_chunks().0;
        (clears.iter().map(|&[when, first, end]| Effect::Clear(when, Bits { first, end })))
            .chain(self.sets.get(action).iter().map(|literal| Effect::Set(TRUE, Literal(*literal))))
            .chain(conditional.iter().map(|&[when, literal]| Effect::Set(when, Literal(literal))))
            .chain(stores.iter().map(|&[field, value]| Effect::Store(FieldId(field), value)))
    }

    /// Whether an action leaves every state as it is.
    pub fn is_idle(&self, action: u32) -> bool {
        if self.lasting.contains(action as usize) {
            return false;
        }
        let is_needed = |literal: &u32| self.needs.get(action).binary_search(literal).is_ok();
        if self.is_plain(action) {
            return self.sets.get(action).iter().all(is_needed);
        }
        self.effects(action).all(|effect| match effect {
            Effect::Set(_, literal) => is_needed(&literal.0),
            Effect::Clear(..) | Effect::Store(..) => false,
        })
    }
}
