//! Gives each instance that can change its bits, in the order of declarations and arguments.

use super::world::{World, object_of};
use crate::Pace;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Range, Value};
use bitplan_tables::{Field, Literal, OwnedFacts, encode_range, encode_value, halves};

/// Settles every instance's place, and returns the layout and the fields.
pub(super) async fn lay_out(pace: &Pace, world: &mut World<'_>) -> (OwnedFacts<'static>, Vec<Field>) {
    let is_listed =
        |id: &u32| world.instances[*id as usize].place.is_some() || world.instances[*id as usize].stated;
    let mut rows: Vec<u32> = (0..world.keys.len()).filter(is_listed).collect();
    pace.sort_by(&mut rows, 40, |a, b| world.keys.get(*a).cmp(world.keys.get(*b))).await;
    let mut facts = describe(world, &rows);
    pace.spend(300 * rows.len()).await;
    let mut integers = Vec::new();
    let mut set_at_start = Vec::new();
    for (row, &id) in rows.iter().enumerate() {
        let (instance, range) = (world.instances[id as usize], world.range(id));
        let first = facts.row_of_bit.len() as u32;
        match (instance.place, range, instance.value) {
            (None, _, value) => facts.detail[row] = encode_value(value),
            (_, Range::Integer { min, max }, value) => {
                integers.push((row, Field { bit: 0, min, max }, value))
            }
            (_, _, value) => {
                facts.first_bit[row] = first + 1;
                facts.row_of_bit.resize((first + world.bits(range)) as usize, row as u32);
                world.instances[id as usize].place = Some(first);
                let offset =
                    if value == Value::Bool(true) { Some(0) } else { world.choice(range, object_of(value)) };
                set_at_start.extend(offset.map(|offset| Literal::new(first + offset, true)));
            }
        }
    }
    let mut end = facts.row_of_bit.len() as u32;
    for (index, (row, field, _)) in integers.iter_mut().enumerate() {
        field.bit = if end % 64 + field.width() > 64 { end.next_multiple_of(64) } else { end };
        end = field.bit + field.width();
        (facts.first_bit[*row], facts.detail[*row]) = (field.bit + 1, index as u32);
        facts.row_of_field.push(*row as u32);
        world.instances[rows[*row] as usize].place = Some(index as u32);
    }
    facts.words = end.div_ceil(64).max(1);
    let mut state = vec![0; facts.words as usize];
    set_at_start.into_iter().for_each(|literal| literal.set(&mut state));
    for (_, field, value) in &integers {
        field.set(&mut state, (encode_value(*value) as i32).into());
    }
    facts.initial = halves(&state);
    (facts, integers.into_iter().map(|(_, field, _)| field).collect())
}

/// The types, declarations and rows, with no bits given out yet.
fn describe(world: &World<'_>, rows: &[u32]) -> OwnedFacts<'static> {
    let mut facts =
        OwnedFacts { first_bit: vec![0; rows.len()], detail: vec![0; rows.len()], ..OwnedFacts::default() };
    for ty in 0..world.domain.types.len() {
        facts.members.push(world.members(bitplan_tables::model::TypeId::new(ty)));
    }
    let mut keys = rows.iter().map(|id| world.keys.get(*id)).peekable();
    for (index, fact) in world.domain.facts.iter().enumerate() {
        facts.parameters.push(&fact.parameters.iter().map(|ty| ty.0).collect::<Vec<_>>());
        facts.ranges.extend(encode_range(fact.range));
        facts.rows.begin(fact.parameters.len());
        while let Some(key) = keys.next_if(|key| key[0] as usize == index) {
            facts.rows.push(&key[1..]);
        }
    }
    facts
}
