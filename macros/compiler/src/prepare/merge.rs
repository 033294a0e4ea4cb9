//! Makes the rules fewer and shorter without changing what they reach, or at what cost.

use super::rules::Rule;
use crate::Pace;
use crate::ground::{Map, Nodes};
use alloc::vec::Vec;
use bitplan_tables::NodeId;

/// A helper must serve this many rules.
const SHARED_BY: u32 = 4;
/// How many rules with the same outcome each one is compared with.
const NEIGHBOURS: usize = 16;

/// Folds each rule into one with the same outcome and price that needs no more.
pub(super) async fn drop_dominated(pace: &Pace, rules: &mut Vec<Rule>) {
    let mut order: Vec<usize> = (0..rules.len()).collect();
    let key = |index: &usize| {
        let Rule { outcome, price, body, .. } = &rules[*index];
        (*outcome, *price, body.len(), body)
    };
    pace.sort_by(&mut order, 30, |a, b| key(a).cmp(&key(b))).await;
    *rules = order.into_iter().map(|index| core::mem::take(&mut rules[index])).collect();
    for group in rules.chunk_by_mut(is_alike) {
        pace.spend(300 * group.len()).await;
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
pub(super) async fn join_alternatives(pace: &Pace, rules: &mut Vec<Rule>, nodes: &mut Nodes) {
    let mut pairs = Vec::new();
    let mut counts: Map<[NodeId; 2], u32> = Map::default();
    for (index, rule) in rules.iter().enumerate() {
        let later =
            (index + 1..rules.len()).take(NEIGHBOURS).take_while(|other| is_alike(rule, &rules[*other]));
        for other in later {
            pace.spend(200).await;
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
            body.push(nodes.either(a, b));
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
pub(super) async fn share_pairs(
    pace: &Pace,
    mut bodies: Vec<&mut Vec<u32>>,
    first_free: u32,
) -> Vec<[u32; 2]> {
    bodies.retain(|body| (2..=8).contains(&body.len()));
    let mut shared = Vec::new();
    loop {
        let mut uses = alloc::vec![0; first_free as usize + shared.len()];
        bodies.iter().flat_map(|body| body.iter()).for_each(|fact| uses[*fact as usize] += 1);
        let is_common = |fact: &&u32| uses[**fact as usize] >= SHARED_BY;
        let mut pairs = Vec::new();
        for (index, body) in bodies.iter().enumerate() {
            pace.spend(50 * body.len()).await;
            for (at, a) in body.iter().enumerate().filter(|(_, fact)| is_common(fact)) {
                pairs.extend(
                    body[at + 1..]
                        .iter()
                        .filter(is_common)
                        .map(|b| (u64::from(*a) << 32 | u64::from(*b), index)),
                );
            }
        }
        let mut counts: Map<u64, u32> = Map::with_capacity_and_hasher(pairs.len() / 2, Default::default());
        pace.each(150, &pairs, |(pair, _)| *counts.entry(*pair).or_default() += 1).await;
        let favourite = |of_body: &[(u64, usize)]| {
            let (count, pair) = of_body.iter().map(|(pair, _)| (counts[pair], *pair)).max()?;
            (count >= SHARED_BY).then_some(([(pair >> 32) as u32, pair as u32], of_body[0].1))
        };
        let mut choices: Vec<_> = pairs.chunk_by(|a, b| a.1 == b.1).filter_map(favourite).collect();
        pace.sort_by(&mut choices, 20, Ord::cmp).await;
        let before = shared.len();
        for group in choices.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() >= SHARED_BY as usize) {
            for (pair, index) in group {
                bodies[*index].retain(|fact| !pair.contains(fact));
                bodies[*index].push(first_free + shared.len() as u32);
            }
            shared.push(group[0].0);
        }
        if shared.len() == before {
            return shared;
        }
        bodies.retain(|body| body.len() >= 2);
    }
}
