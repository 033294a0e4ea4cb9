//! The operators that claim each object, with what a search must know of them before it begins.

use crate::agent::NoHooks;
use crate::engine::Engine;
use crate::sort::sort_by_key;
use alloc::vec::Vec;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Field, Input, Literal, Node, NodeId, OperatorId, Tables, ones};
use core::ops::Range;
use fixedbitset::FixedBitSet;

#[derive(Default)]
pub(super) struct Users {
    /// Sorted by object.
    all: Vec<User>,
    /// Numbers, each with the least that a precondition asks of it.
    supplies: Vec<(Field, i64)>,
    /// The operators whose precondition reads a shared fact, which a holder may use up.
    shared_readers: FixedBitSet,
    /// The least that it can cost to get to another place.
    shortest_move: u64,
}

/// An operator that claims an object.
pub(super) struct User {
    object: u32,
    pub operator: OperatorId,
    pub has_one_object: bool,
    /// Where the character must be.
    position: Option<Literal>,
    supplies: Range<u32>,
}

impl Users {
    pub fn new(tables: Tables<'_>, own_mask: &[u64]) -> Self {
        let (places, routes, hooks) = (tables.claims().places, tables.routes(), &mut NoHooks);
        let engine = &mut Engine::new(tables, hooks, None);
        let position: Vec<u64> = (0..routes.end_word).map(|word| routes.position.word(word)).collect();
        let is_position = |literal: &Literal| {
            literal.value() && position.get(literal.word()).is_some_and(|bits| bits & literal.mask() != 0)
        };
        let mut users = Self { shortest_move: shortest_move(tables, &position), ..Self::default() };
        for operator in (0..places.len()).filter(|id| places.get(*id).len() > 0).map(OperatorId) {
            let view = engine.operators.get(operator);
            let (position, condition) = (view.pre().find(is_position), view.condition());
            let first = users.supplies.len() as u32;
            users.note_supplies(engine, condition);
            let objects = places.get(operator.0);
            let has_one_object = objects.len() == 1;
            for object in objects {
                let supplies = first..users.supplies.len() as u32;
                users.all.push(User { object, operator, has_one_object, position, supplies });
            }
            if reads_shared(engine, own_mask, operator) {
                users.shared_readers.grow_and_insert(operator.index());
            }
        }
        sort_by_key(&mut users.all, |user| (user.object, user.operator));
        users
    }

    fn note_supplies(&mut self, engine: &Engine<'_>, condition: NodeId) {
        let expressions = &engine.expressions;
        match expressions.node(condition) {
            Node::And(list) => {
                expressions.children.get(list).for_each(|part| self.note_supplies(engine, part))
            }
            Node::Compare(comparison @ (Comparison::AtLeast | Comparison::Greater), a, b) => {
                if let (Node::Field(field), Node::Integer(bound)) = (expressions.node(a), expressions.node(b))
                {
                    let least = bound.saturating_add((comparison == Comparison::Greater).into());
                    self.supplies.push((expressions.field(field), least));
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn of(&self, object: u32) -> impl Iterator<Item = &User> {
        let first = self.all.partition_point(|user| user.object < object);
        self.all[first..].iter().take_while(move |user| user.object == object)
    }

    #[inline]
    pub fn reads_shared(&self, operator: OperatorId) -> bool {
        self.shared_readers.contains(operator.index())
    }

    /// Whether there is less of a number than its precondition asks for.
    #[inline]
    pub fn lacks_supplies(&self, user: &User, state: &[u64]) -> bool {
        let supplies = &self.supplies[user.supplies.start as usize..user.supplies.end as usize];
        supplies.iter().any(|(field, least)| field.get(state) < *least)
    }

    /// To be at a place elsewhere, a character must at least make one move.
    #[inline]
    pub fn least_arrival(&self, user: &User, state: &[u64]) -> u64 {
        if user.position.is_some_and(|literal| !literal.holds(state)) { self.shortest_move } else { 0 }
    }
}

/// The least cost of an operator that sets a bit of `position`. One whose cost varies may be free.
fn shortest_move(tables: Tables<'_>, position: &[u64]) -> u64 {
    let (indexes, operators) = (tables.indexes(), tables.operators());
    let bits = position.iter().zip(0..).flat_map(|(bits, word)| ones(*bits).map(move |bit| 64 * word + bit));
    let moves = bits.flat_map(|bit| indexes.writers.get(indexes.list_of_literal(Literal::new(bit, true))));
    let mut shortest = u32::MAX;
    for operator in moves {
        shortest = shortest.min(operators.get(OperatorId(operator)).price().plain_cost().unwrap_or(0));
        if shortest == 0 {
            break;
        }
    }
    shortest.into()
}

fn reads_shared(engine: &mut Engine<'_>, own_mask: &[u64], id: OperatorId) -> bool {
    let is_shared = |literal: Literal| own_mask[literal.word()] & literal.mask() == 0;
    let operator = engine.operators.get(id);
    let (mut reads, condition) = (operator.pre().any(is_shared), operator.condition());
    engine.reads(condition, &mut |expressions, input| match input {
        Input::Literal(literal) => reads |= is_shared(literal),
        Input::Field(field) => reads |= is_shared(Literal::new(expressions.field(field).bit, true)),
        Input::Hook => {}
    });
    reads
}
