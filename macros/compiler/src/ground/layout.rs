//! Gives each instance that can change its bits, in the order of declarations and arguments.

use super::world::{World, object_of};
use crate::Pace;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Range, Value};
use bitplan_tables::{Field, Literal, OwnedFacts, encode_range, encode_value, halves};

/// About how many instructions each pass spends on a row.
const ROW_EFFORT: usize = 140;

/// Settles every instance's place, and returns the layout and the fields.
pub(super) async fn lay_out(pace: &Pace, world: &mut World<'_>) -> (OwnedFacts<'static>, Vec<Field>) {
    let mut rows = Vec::new();
    for (instance, id) in world.instances.iter().zip(0..) {
        if instance.place.is_some() || instance.stated {
            rows.push(id);
        }
        pace.spend(20).await;
    }
    pace.sort_by(&mut rows, 40, |a, b| world.keys.get(*a).cmp(world.keys.get(*b))).await;
    let mut facts = describe(pace, world, &rows).await;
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
        pace.spend(ROW_EFFORT + (facts.row_of_bit.len() - first as usize)).await;
    }
    let mut end = facts.row_of_bit.len() as u32;
    for (index, (row, field, _)) in integers.iter_mut().enumerate() {
        field.bit = if end % 64 + field.width() > 64 { end.next_multiple_of(64) } else { end };
        end = field.bit + field.width();
        (facts.first_bit[*row], facts.detail[*row]) = (field.bit + 1, index as u32);
        facts.row_of_field.push(*row as u32);
        world.instances[rows[*row] as usize].place = Some(index as u32);
        pace.spend(ROW_EFFORT).await;
    }
    facts.words = end.div_ceil(64).max(1);
    let mut state = vec![0; facts.words as usize];
    pace.each(20, set_at_start, |literal| literal.set(&mut state)).await;
    for (_, field, value) in &integers {
        field.set(&mut state, (encode_value(*value) as i32).into());
        pace.spend(40).await;
    }
    facts.initial = halves(&state);
    (facts, integers.into_iter().map(|(_, field, _)| field).collect())
}

/// The types, declarations and rows, with no bits given out yet.
async fn describe(pace: &Pace, world: &World<'_>, rows: &[u32]) -> OwnedFacts<'static> {
    let mut facts =
        OwnedFacts { first_bit: vec![0; rows.len()], detail: vec![0; rows.len()], ..OwnedFacts::default() };
    for ty in 0..world.domain.types.len() {
        facts.members.push(world.members(bitplan_tables::model::TypeId::new(ty)));
    }
    let mut rows = rows.iter().peekable();
    for (index, fact) in world.domain.facts.iter().enumerate() {
        facts.parameters.push(&fact.parameters.iter().map(|ty| ty.0).collect::<Vec<_>>());
        facts.ranges.extend(encode_range(fact.range));
        facts.rows.begin(fact.parameters.len());
        while let Some(id) = rows.next_if(|id| world.keys.get(**id)[0] as usize == index) {
            facts.rows.push(&world.keys.get(*id)[1..]);
            pace.spend(ROW_EFFORT).await;
        }
    }
    facts
}
