//! The operator table and its indexes.

use crate::ground::{Interner, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Literal, Node, OwnedFacts, OwnedIndexes, OwnedLists, OwnedOperators, TRUE, halves};

/// An operator does not achieve what it needs anyway. Only this many of its needs are looked at for that.
const SHORT: usize = 16;

pub(super) fn index(task: &Task) -> (OwnedOperators<'static>, OwnedIndexes<'static>) {
    let operators = operators(task);
    let indexes = indexes(task, &operators);
    (operators, indexes)
}

fn operators(task: &Task) -> OwnedOperators<'static> {
    let actions = &task.actions;
    let mut table =
        OwnedOperators { rows: actions.rows.clone(), price: actions.price.clone(), ..Default::default() };
    let likelihood = likelihoods(&task.facts);
    let (mut extras, mut list) = (Interner::default(), Vec::new());
    let mut extra = |table: &mut OwnedOperators<'_>, condition, conditional: &[u32], stores: &[u32]| {
        let (id, new) = extras.insert(&[&[condition, stores.len() as u32], conditional, stores].concat());
        if new {
            table.condition.push(condition);
            table.conditional.push(conditional);
            table.stores.push(stores);
        }
        id
    };
    extra(&mut table, TRUE, &[], &[]);
    for action in 0..actions.len() {
        list.clear();
        list.extend_from_slice(actions.needs.get(action));
        list.sort_by_key(|literal| {
            if Literal(*literal).value() { likelihood[*literal as usize / 2] } else { u64::MAX }
        });
        table.needed.push(list.len() as u32);
        list.extend_from_slice(actions.sets.get(action));
        table.literals.push(&list);
        let id = if actions.is_plain(action) {
            0
        } else {
            extra(
                &mut table,
                actions.condition[action as usize],
                actions.conditional.get(action),
                actions.stores.get(action),
            )
        };
        table.extra.push(id);
    }
    for price in 0..actions.prices.len() {
        let [cost, guard, utility] = [0, 1, 2].map(|part| actions.prices.get(price)[part]);
        table.cost.push(cost);
        table.guard.push(guard);
        table.utility.push(utility);
        table.plain_cost.push(plain_cost(task, price).map_or(0, |cost| cost + 1));
    }
    table
}

/// The cost of a price that needs neither hooks nor a state.
pub(super) fn plain_cost(task: &Task, price: u32) -> Option<u32> {
    let parts = task.actions.prices.get(price);
    match (task.nodes.get(parts[0]), parts[1]) {
        (Node::Integer(cost), TRUE) if cost < u32::MAX.into() => Some(cost.max(0) as u32),
        _ => None,
    }
}

/// For each bit, a guess at how often it is set: the share of its declaration's bits that start so.
fn likelihoods(facts: &OwnedFacts<'_>) -> Vec<u64> {
    let mut likelihood = Vec::with_capacity(facts.row_of_bit.len());
    for end in &facts.rows.ends {
        let bits = likelihood.len()..facts.row_of_bit.partition_point(|row| row < end);
        let set = bits.clone().filter(|bit| facts.initial[bit / 32] >> (bit % 32) & 1 != 0).count();
        likelihood.resize(bits.end, ((2 * set as u64 + 1) << 24) / (bits.len() as u64 + 1));
    }
    likelihood
}

fn indexes(task: &Task, operators: &OwnedOperators<'_>) -> OwnedIndexes<'static> {
    let actions = &task.actions;
    let (mut keyed, mut unkeyed, mut achievers, mut writers) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut keys = vec![0; task.facts.words as usize];
    for action in (0..actions.len()).filter(|action| !actions.is_idle(*action)) {
        let needs = &operators.literals.get(action)[..operators.needed[action as usize] as usize];
        match needs.first().map(|literal| Literal(*literal)).filter(|literal| literal.value()) {
            Some(key) => {
                keyed.push((key.bit(), action));
                key.set(&mut keys);
            }
            None => unkeyed.push(action),
        }
        for &literal in
            actions.sets.get(action).iter().chain(actions.conditional.get(action).iter().skip(1).step_by(2))
        {
            if needs.iter().take(SHORT).all(|needed| *needed != literal) {
                achievers.push((literal, action));
            }
        }
        writers.extend(actions.stores.get(action).iter().step_by(2).map(|field| (*field, action)));
    }
    let bits = task.facts.row_of_bit.len();
    OwnedIndexes {
        keyed: OwnedLists::grouped(bits, &keyed),
        keys: halves(&keys),
        unkeyed,
        achievers: OwnedLists::grouped(2 * bits, &achievers),
        writers: OwnedLists::grouped(task.nodes.fields.len(), &writers),
    }
}
