//! Writes a relaxed task's rules as a table.

use super::operators::plain_cost;
use super::relaxed::Flat;
use super::rules::Rule;
use crate::Pace;
use crate::ground::{Map, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{
    Counter, Effect, Field, Literal, Meaning, Node, NodeId, OwnedLists, OwnedRelaxed, TRUE,
};

/// The rules of a relaxed task, by kind.
pub(super) struct Layers {
    pub actions: Vec<Rule>,
    pub hops: Vec<Rule>,
    /// The actions over facts, and then the free rules.
    pub flat: Vec<Flat>,
    pub flat_hops: Vec<Flat>,
}

/// `table` has its goals, numbers and raised facts, with the facts numbered as in `meanings`.
pub(super) async fn write(
    pace: &Pace,
    mut table: OwnedRelaxed<'static>,
    task: &Task,
    meanings: &[Meaning],
    layers: Layers,
) -> OwnedRelaxed<'static> {
    let Layers { actions, hops, flat: mut rules, flat_hops } = layers;
    (table.actions, table.first_link) = (actions.len() as u32, rules.len() as u32);
    for (meaning, fact) in meanings.iter().zip(0..) {
        if let Meaning::Threshold(threshold) = meaning {
            let body = vec![table.quantities.raised[threshold.quantity.index()]];
            rules.push(Flat { body, heads: vec![fact], yields: Vec::new() });
        }
    }
    table.first_hop = rules.len() as u32;
    pace.spend(100 * rules.len() + 10 * meanings.len()).await;
    rules.extend(flat_hops);
    pace.spend(80 * rules.len()).await;
    table.action_of = vec![0; task.actions.len() as usize];
    for (rule, index) in actions.iter().zip(0..).chain(hops.iter().zip(table.first_hop..)) {
        table.price.push(rule.price);
        table.members.push(&rule.members);
        rule.members.iter().for_each(|member| table.action_of[*member as usize] = index + 1);
    }
    pace.spend(100 * (actions.len() + hops.len()) + 30 * rules.len()).await;
    let numbers = number_facts(pace, &mut table, meanings, task.facts.row_of_bit.len()).await;
    write_rules(pace, &mut table, &rules, &numbers).await;
    write_yields(&mut table, &rules);
    pace.spend(40 * rules.len() + 150 * table.quantities.producers.items().len()).await;
    for (action, rule) in actions.iter().zip(&rules) {
        pace.spend(100 + 300 * action.members.len()).await;
        let is_spent = |fact: &&u32| match meanings[**fact as usize] {
            Meaning::Literal(literal) => action.members.iter().all(|member| spends(task, *member, literal)),
            Meaning::Test(_) | Meaning::Threshold(_) | Meaning::Helper => false,
        };
        let body = rule.body.iter().filter(|_| !table.quantities.numbers.is_empty());
        table.quantities.spends.push_all(body.filter(is_spent).map(|fact| numbers[*fact as usize]));
    }
    let field = |node: &NodeId| match task.nodes.get(*node) {
        Node::Field(field) => task.nodes.fields.get(field.index()),
        _ => None,
    };
    let record = |field: &Field| [field.bit + 1, field.min as u32, field.max as u32];
    table.quantities.fields =
        table.quantities.numbers.iter().map(|node| field(node).map_or([0; 3], record)).collect();
    start_counters(pace, &mut table, task, &rules).await;
    pace.discard(rules).await;
    pace.discard(actions).await;
    pace.discard(hops).await;
    table
}

/// Whether an action leaves a literal false, whatever the state.
fn spends(task: &Task, action: u32, literal: Literal) -> bool {
    task.actions.effects(action).fold(false, |is_spent, effect| match effect {
        Effect::Set(_, set) if set == literal => false,
        Effect::Set(when, set) => is_spent || when == TRUE && set == literal.negated(),
        Effect::Clear(when, bits) if bits.contains(literal.bit()) => literal.value() && when == TRUE,
        Effect::Clear(..) | Effect::Store(..) => is_spent,
    })
}

/// Orders the facts by their meanings, and returns each one's new number.
async fn number_facts(
    pace: &Pace,
    table: &mut OwnedRelaxed<'_>,
    meanings: &[Meaning],
    bits: usize,
) -> Vec<u32> {
    let mut order: Vec<usize> = (0..meanings.len()).collect();
    pace.sort_by(&mut order, 40, |a, b| meanings[*a].cmp(&meanings[*b])).await;
    pace.spend(40 * order.len()).await;
    let mut numbers = vec![0; meanings.len()];
    let quantities = &mut table.quantities;
    (table.facts, table.fact_of_literal) = (meanings.len() as u32, vec![[0; 2]; bits.div_ceil(16)]);
    for (old, new) in order.into_iter().zip(0..) {
        numbers[old] = new;
        match meanings[old] {
            Meaning::Literal(literal) => {
                table.literals.push(literal.0);
                let [bits, before] = &mut table.fact_of_literal[literal.0 as usize / 32];
                (*before, *bits) = (new - bits.count_ones(), *bits | 1 << (literal.0 % 32));
            }
            Meaning::Test(node) => table.tests.push(node),
            Meaning::Threshold(threshold) => {
                quantities
                    .first_threshold
                    .resize(threshold.quantity.index() + 1, quantities.thresholds.len() as u32);
                quantities.thresholds.push(threshold.encode());
            }
            Meaning::Helper => {}
        }
    }
    quantities.first_threshold.resize(quantities.raised.len() + 1, quantities.thresholds.len() as u32);
    table
        .goals
        .items_mut()
        .iter_mut()
        .chain(&mut quantities.raised)
        .for_each(|fact| *fact = numbers[*fact as usize]);
    numbers
}

async fn write_rules(pace: &Pace, table: &mut OwnedRelaxed<'_>, rules: &[Flat], numbers: &[u32]) {
    let (mut triggers, mut unary) = (Vec::new(), Vec::new());
    for (rule, index) in rules.iter().zip(0..) {
        let body = rule.body.iter().map(|fact| numbers[*fact as usize]);
        let needing = if index < table.first_link { &mut triggers } else { &mut unary };
        needing.extend(body.clone().map(|fact| (fact, index)));
        table.bodies.push_all(body);
        table.heads.push_all(rule.heads.iter().map(|fact| numbers[*fact as usize]));
        pace.spend(260).await;
    }
    table.hubs = unary.iter().filter(|(_, rule)| *rule >= table.first_hop).map(|(fact, _)| *fact).collect();
    table.hubs.sort_unstable();
    table.hubs.dedup();
    pace.spend(40 * unary.len()).await;
    table.triggers = OwnedLists::grouped(numbers.len(), &triggers);
    pace.spend(40 * triggers.len() + 10 * numbers.len()).await;
    table.unary = OwnedLists::grouped(numbers.len(), &unary);
    pace.spend(40 * unary.len() + 10 * numbers.len()).await;
    table.supporters = table.heads.inverted(numbers.len());
    pace.spend(90 * rules.len()).await;
}

fn write_yields(table: &mut OwnedRelaxed<'_>, rules: &[Flat]) {
    let (quantities, mut producers, mut kinds) = (&mut table.quantities, Vec::new(), Map::default());
    for (rule, index) in rules.iter().zip(0..) {
        quantities.first_yield.push(producers.len() as u32);
        for gained in &rule.yields {
            // A hop was numbered after the actions.
            let action =
                gained.action.checked_sub(table.actions).map_or(gained.action, |hop| table.first_hop + hop);
            let kind = *kinds.entry(gained.encode()).or_insert_with_key(|kind| {
                quantities.kinds.push(*kind);
                quantities.kinds.len() as u32 - 1
            });
            producers.push((gained.quantity.0, producers.len() as u32));
            quantities.yield_rules.push(index);
            quantities.yield_actions.push(action ^ index);
            quantities.yield_kinds.push(kind);
        }
    }
    quantities.first_yield.push(producers.len() as u32);
    quantities.producers = OwnedLists::grouped(quantities.raised.len(), &producers);
}

/// Applies the level's starting state ahead of time, so that a search applies only its own difference.
async fn start_counters(pace: &Pace, table: &mut OwnedRelaxed<'_>, task: &Task, rules: &[Flat]) {
    let starts_true = |fact: &u32| {
        let literal = table.literals.get(*fact as usize).map(|literal| Literal(*literal));
        literal.is_some_and(|literal| {
            (task.facts.initial[literal.bit() as usize / 32] >> (literal.bit() % 32) & 1 != 0)
                == literal.value()
        })
    };
    table.initial = (0..table.facts).filter(starts_true).collect();
    table.ready = vec![0; 2 * table.first_link.div_ceil(64) as usize];
    for (flat, rule) in rules.iter().zip(0..) {
        let waiting = table.bodies.get(rule).iter().filter(|fact| !starts_true(fact)).count() as u8;
        let slot = if rule < table.actions {
            Some(rule)
        } else {
            rule.checked_sub(table.first_hop).map(|hop| table.actions + hop)
        };
        let weight =
            slot.map_or(Some(0), |slot| plain_cost(task, table.price[slot as usize]).map(Counter::weight));
        let counter = match (weight, table.heads.get(rule), flat.yields.is_empty()) {
            (Some(weight @ ..=0xff), &[head @ ..Counter::MANY_HEADS], true) => {
                Counter::new(waiting, head, weight)
            }
            (Some(weight @ ..=0xff), _, true) => Counter::new(waiting, Counter::MANY_HEADS, weight),
            (Some(weight @ ..=0xff), _, false) => Counter::new(waiting, Counter::YIELDS, weight),
            (_, _, true) => Counter::new(waiting, Counter::UNPRICED, 0),
            (_, _, false) => Counter::new(waiting, Counter::UNPRICED_YIELDS, 0),
        };
        table.counters.push([counter.0 as u32]);
        pace.spend(150).await;
        if rule < table.first_link {
            table.ready[rule as usize / 32] |= u32::from(waiting == 0) << (rule % 32);
        }
    }
}
