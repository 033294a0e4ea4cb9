//! Makes the rules fewer and shorter without changing what they reach, or at what cost.

use super::rules::Rule;
use crate::ground::{Map, Nodes};
use alloc::vec::Vec;
use bitplan_tables::NodeId;

/// A helper must serve this many rules.
const SHARED_BY: u32 = 4;
/// How many rules with the same outcome each one is compared with.
const NEIGHBOURS: usize = 16;

/// Folds each rule into one with the same outcome and price that needs no more.
pub(super) fn drop_dominated(rules: &mut Vec<Rule>) {
    rules.sort_by(|a, b| {
        (a.outcome, a.price, a.body.len(), &a.body).cmp(&(b.outcome, b.price, b.body.len(), &b.body))
    });
    for group in rules.chunk_by_mut(is_alike) {
        let mut kept: Vec<usize> = Vec::new();
        for index in 0..group.len() {
            let dominates = |other: &&usize| {
                group[**other].body.iter().all(|part| group[index].body.binary_search(part).is_ok())
            };
            match kept.iter().take(NEIGHBOURS).chain(kept.last()).find(dominates) {
                Some(other) => absorb(group, *other, index),
                None => kept.push(index),
            }
        }
    }
    rules.retain(|rule| !rule.members.is_empty());
}

fn is_alike(a: &Rule, b: &Rule) -> bool {
    (a.outcome, a.price) == (b.outcome, b.price)
}

fn absorb(rules: &mut [Rule], keeper: usize, other: usize) {
    let members = core::mem::take(&mut rules[other].members);
    rules[keeper].members.extend(members);
}

/// Joins two rules that differ in one condition, where many pairs differ in the same way.
/// The rules are in the order that [`drop_dominated`] leaves.
pub(super) fn join_alternatives(rules: &mut Vec<Rule>, nodes: &mut Nodes) {
    let mut pairs = Vec::new();
    let mut counts: Map<[NodeId; 2], u32> = Map::default();
    for (index, rule) in rules.iter().enumerate() {
        let later =
            (index + 1..rules.len()).take(NEIGHBOURS).take_while(|other| is_alike(rule, &rules[*other]));
        for other in later {
            if let (Some(a), Some(b)) =
                (only_extra(&rule.body, &rules[other].body), only_extra(&rules[other].body, &rule.body))
            {
                *counts.entry([a.min(b), a.max(b)]).or_default() += 1;
                pairs.push((index, other, a, b));
            }
        }
    }
    let mut changed = alloc::vec![false; rules.len()];
    for (index, other, a, b) in pairs {
        if counts[&[a.min(b), a.max(b)]] >= SHARED_BY && !changed[index] && !changed[other] {
            (changed[index], changed[other]) = (true, true);
            let body = &mut rules[index].body;
            body.retain(|part| *part != a);
            body.push(nodes.or(&[a, b]));
            body.sort_unstable();
            absorb(rules, index, other);
        }
    }
    rules.retain(|rule| !rule.members.is_empty());
}

fn only_extra(body: &[NodeId], other: &[NodeId]) -> Option<NodeId> {
    let mut extra = body.iter().filter(|part| other.binary_search(part).is_err());
    extra.next().copied().filter(|_| extra.next().is_none())
}

/// Replaces pairs of facts that many bodies share by one fact each, numbered from `first_free`.
/// Returns the pairs in that order.
pub(super) fn share_pairs<'b>(
    bodies: impl Iterator<Item = &'b mut Vec<u32>>,
    first_free: u32,
) -> Vec<[u32; 2]> {
    fn pairs(body: &[u32]) -> impl Iterator<Item = [u32; 2]> {
        (0..body.len()).flat_map(move |a| (a + 1..body.len()).map(move |b| [body[a], body[b]]))
    }
    let mut bodies: Vec<_> = bodies.filter(|body| (2..=8).contains(&body.len())).collect();
    let mut shared = Vec::new();
    loop {
        let mut counts: Map<[u32; 2], u32> = Map::default();
        bodies.iter().flat_map(|body| pairs(body)).for_each(|pair| *counts.entry(pair).or_default() += 1);
        let favourite = |body: &[u32]| {
            pairs(body).max_by_key(|pair| counts[pair]).filter(|pair| counts[pair] >= SHARED_BY)
        };
        let mut choices: Vec<_> =
            bodies.iter().enumerate().filter_map(|(index, body)| Some((favourite(body)?, index))).collect();
        choices.sort_unstable();
        let mut next = Vec::new();
        for group in choices.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() >= SHARED_BY as usize) {
            for (pair, index) in group {
                bodies[*index].retain(|fact| !pair.contains(fact));
                bodies[*index].push(first_free + shared.len() as u32);
                next.push(*index);
            }
            shared.push(group[0].0);
        }
        if next.is_empty() {
            return shared;
        }
        bodies.retain(|body| body.len() >= 2);
    }
}
