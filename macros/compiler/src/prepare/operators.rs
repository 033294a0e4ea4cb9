//! The operator table and its indexes.

use crate::Pace;
use crate::ground::{Interner, Task};
use crate::model::{MOST_FLAG_VERBS, MOST_FLAGS};
use alloc::{vec, vec::Vec};
use bitplan_tables::{
    Effect, Literal, Masks, Node, OwnedFacts, OwnedIndexes, OwnedLists, OwnedOperators, TRUE, ZERO, halves,
};

/// An operator does not achieve what it needs anyway. Only this many of its needs are looked at for that.
const SHORT: usize = 16;

pub(super) async fn index(pace: &Pace, task: &Task) -> (OwnedOperators<'static>, OwnedIndexes<'static>) {
    let operators = operators(pace, task).await;
    let indexes = indexes(pace, task, &operators).await;
    (operators, indexes)
}

async fn operators(pace: &Pace, task: &Task) -> OwnedOperators<'static> {
    let actions = &task.actions;
    let mut table =
        OwnedOperators { rows: actions.rows.clone(), price: actions.price.clone(), ..Default::default() };
    let likelihood = likelihoods(&task.facts);
    pace.spend(15 * likelihood.len()).await;
    let (mut extras, mut lists, mut list) = (Interner::default(), <[Interner; 3]>::default(), Vec::new());
    let mut extra = |table: &mut OwnedOperators<'_>, condition, effects: [&[u32]; 3]| {
        let (mut key, kept) =
            ([condition; 4], [&mut table.clears, &mut table.conditional, &mut table.stores]);
        for (kind, kept) in kept.into_iter().enumerate() {
            let (id, is_new) = lists[kind].insert(effects[kind]);
            key[kind] = if is_new { kept.push(effects[kind]) } else { id };
        }
        let (id, is_new) = extras.insert(&key);
        if is_new {
            table.condition.push(condition);
            table.lists.extend(&key[..3]);
        }
        id
    };
    extra(&mut table, TRUE, [&[]; 3]);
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
                [&actions.clears, &actions.conditional, &actions.stores].map(|lists| lists.get(action)),
            )
        };
        table.extra.push(id);
        pace.spend(if id == 0 { 500 } else { 1200 }).await;
    }
    for price in 0..actions.prices.len() {
        let [cost, guard, utility] = [0, 1, 2].map(|part| actions.prices.get(price)[part]);
        table.cost.push(cost);
        table.guard.push(guard);
        table.utility.push(utility);
        table.plain_cost.push(plain_cost(task, price).map_or(0, |cost| cost + 1));
    }
    if task.facts.row_of_bit.len() <= MOST_FLAGS && actions.len() as usize <= MOST_FLAG_VERBS {
        let all: Option<Vec<_>> =
            (0..actions.len()).map(|action| Some(masks(task, action)?.encode())).collect();
        table.masks = all.unwrap_or_default();
        pace.spend(400 * actions.len() as usize).await;
    }
    table
}

/// `None` if what the action does to bits depends on the state.
fn masks(task: &Task, action: u32) -> Option<Masks> {
    let needs =
        task.actions.needs.get(action).iter().fold(0, |all, literal| all | Literal(*literal).as_set());
    let mut gives = 0;
    for effect in task.actions.effects(action) {
        let written = match effect {
            Effect::Clear(TRUE, bits) => bits.masks().fold(0, |all, (_, mask)| all | u128::from(mask) << 64),
            Effect::Set(TRUE, literal) => literal.as_set(),
            Effect::Clear(..) | Effect::Set(..) => return None,
            Effect::Store(..) => 0,
        };
        let opposites = written.rotate_left(64);
        gives = gives & !opposites | written;
    }
    Some(Masks { needs, gives: gives & !needs })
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

async fn indexes(pace: &Pace, task: &Task, operators: &OwnedOperators<'_>) -> OwnedIndexes<'static> {
    let (actions, bits) = (&task.actions, task.facts.row_of_bit.len());
    let mut indexes = OwnedIndexes { shared: vec![0; bits], ..OwnedIndexes::default() };
    indexes.is_ranked = operators.utility.iter().any(|utility| *utility != ZERO).into();
    let mut shared = 0;
    for &[_, first, end] in actions.clears.items().as_chunks().0 {
        if indexes.shared[first as usize] == 0 {
            shared += 1;
            indexes.shared[first as usize..end as usize].fill(shared);
        }
    }
    let lists = 2 * bits + task.nodes.fields.len() + shared as usize;
    indexes.writers = OwnedLists::grouped(lists, &[]);
    pace.spend(10 * lists).await;
    let (mut keyed, mut writers) = (Vec::new(), Vec::new());
    let mut keys = vec![0; task.facts.words as usize];
    for action in (0..actions.len()).filter(|action| !actions.is_idle(*action)) {
        let needs = &operators.literals.get(action)[..operators.needed[action as usize] as usize];
        match needs.first().map(|literal| Literal(*literal)).filter(|literal| literal.value()) {
            Some(key) => {
                keyed.push((key.bit(), action));
                key.set(&mut keys);
            }
            None => indexes.unkeyed.push(action),
        }
        actions.effects(action).for_each(|effect| {
            let list = match effect {
                Effect::Set(_, literal) if needs.iter().take(SHORT).any(|needed| *needed == literal.0) => {
                    return;
                }
                Effect::Set(_, literal) => indexes.list_of_literal(literal),
                Effect::Clear(_, bits) => indexes.list_of_literal(Literal::new(bits.first, false)),
                Effect::Store(field, _) => indexes.list_of_field(field),
            };
            writers.push((list, action));
        });
        pace.spend(400).await;
    }
    (indexes.keyed, indexes.keys) = (OwnedLists::grouped(bits, &keyed), halves(&keys));
    pace.spend(20 * bits + 30 * keyed.len()).await;
    indexes.writers = OwnedLists::grouped(lists, &writers);
    pace.spend(10 * lists + 30 * writers.len()).await;
    indexes.portions = super::supplies::portions(pace, task).await;
    indexes.hindrance = super::hindrance::find(pace, task).await.map_or(0, |quantity| quantity.0 + 1);
    indexes
}
