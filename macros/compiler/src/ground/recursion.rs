//! Conditions that are defined through each other, as rules whose least fixpoint the engine finds.
//!
//! `live(b) = wire(a, b) && live(a) || source(b)` is two rules for the member `live(b)`: one with the input
//! `wire(a, b)` that waits for `live(a)`, and one with the input `source(b)` that waits for nothing.

use super::interner::Map;
use super::nodes::{Nodes, truth};
use crate::Pace;
use crate::graph;
use alloc::{vec, vec::Vec};
use bitplan_tables::{FALSE, Node, NodeId, OwnedDerived, OwnedLists, TRUE};

/// About how many instructions one pass spends on a rule.
const RULE_EFFORT: usize = 150;

#[derive(Clone)]
struct Rule {
    input: NodeId,
    waits: Vec<u32>,
}

struct Member {
    node: NodeId,
    group: u32,
    rules: Vec<Rule>,
}

/// Every group so far. Within one, a member comes after those that it waits for, as far as cycles allow.
#[derive(Default)]
pub(crate) struct Recursion {
    members: Vec<Member>,
    /// How many stand-ins have been made.
    stand_ins: u32,
}

impl Recursion {
    pub async fn write(&self, pace: &Pace, table: &mut OwnedDerived<'static>) {
        let mut waits = OwnedLists::default();
        for (member, index) in self.members.iter().zip(0..) {
            if table.group.last() != Some(&member.group) {
                table.starts.extend([index, table.head.len() as u32]);
            }
            table.group.push(member.group);
            for rule in &member.rules {
                table.head.push(index);
                table.input.push(rule.input);
                table.waits.push(rule.waits.len() as u32);
                waits.push(&rule.waits);
                pace.spend(RULE_EFFORT).await;
            }
        }
        table.starts.extend([table.group.len() as u32, table.head.len() as u32]);
        table.waiting = graph::inverted(pace, &waits, self.members.len()).await;
    }
}

/// One group while its bodies are being taken apart.
struct Equations {
    /// For each member. The first are those with stand-ins; the others are disjunctions within their bodies.
    rules: Vec<Vec<Rule>>,
    members: Map<NodeId, u32>,
    /// Whether a node reads a stand-in. None before `first` does.
    is_inner: Map<NodeId, bool>,
    first: NodeId,
}

impl Equations {
    fn is_inner(&mut self, nodes: &Nodes, id: NodeId) -> bool {
        if id < self.first || self.members.contains_key(&id) {
            return id >= self.first;
        }
        let (Node::And(list) | Node::Or(list)) = nodes.get(id) else { return false };
        self.is_inner.get(&id).copied().unwrap_or_else(|| {
            let inner = nodes.children.get(list).iter().any(|part| self.is_inner(nodes, *part));
            self.is_inner.insert(id, inner);
            inner
        })
    }

    fn define(&mut self, nodes: &mut Nodes, head: u32, body: NodeId) {
        let options = match nodes.get(body) {
            Node::Or(list) => nodes.children.get(list).to_vec(),
            _ => vec![body],
        };
        for option in options {
            let mut parts = Vec::new();
            nodes.conjuncts(option, &mut parts);
            let (inner, outer): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|part| self.is_inner(nodes, *part));
            let waits = inner.into_iter().map(|part| self.member(nodes, part)).collect();
            self.rules[head as usize].push(Rule { input: nodes.and(&outer), waits });
        }
    }

    fn member(&mut self, nodes: &mut Nodes, id: NodeId) -> u32 {
        self.members.get(&id).copied().unwrap_or_else(|| {
            let member = self.rules.len() as u32;
            self.rules.push(Vec::new());
            self.members.insert(id, member);
            self.define(nodes, member, id);
            member
        })
    }

    /// For each member, the head and the place of each rule that waits for it.
    async fn waiting(&self, pace: &Pace) -> Vec<Vec<(usize, usize)>> {
        let mut waiting = vec![Vec::new(); self.rules.len()];
        for (head, rules) in self.rules.iter().enumerate() {
            for (place, rule) in rules.iter().enumerate() {
                rule.waits.iter().for_each(|member| waiting[*member as usize].push((head, place)));
                pace.spend(RULE_EFFORT).await;
            }
        }
        waiting
    }

    /// The members that follow if just these inputs hold, nearest to a rule without waits first.
    async fn closure(&self, pace: &Pace, holds: fn(NodeId) -> bool) -> Vec<usize> {
        let mut waits: Vec<Vec<usize>> = Vec::new();
        let mut found = Vec::new();
        let mut order = Vec::new();
        for (member, rules) in self.rules.iter().enumerate() {
            waits.push(rules.iter().map(|rule| rule.waits.len() + usize::from(!holds(rule.input))).collect());
            found.push(waits[member].contains(&0));
            order.extend(found[member].then_some(member));
            pace.spend(RULE_EFFORT * (1 + rules.len())).await;
        }
        let waiting = self.waiting(pace).await;
        let mut next = 0;
        while let Some(member) = order.get(next).copied() {
            for &(head, place) in &waiting[member] {
                waits[head][place] -= 1;
                if waits[head][place] == 0 && !core::mem::replace(&mut found[head], true) {
                    order.push(head);
                }
            }
            next += 1;
            pace.spend(RULE_EFFORT * (1 + waiting[member].len())).await;
        }
        pace.discard(waits).await;
        pace.discard(waiting).await;
        order
    }

    /// Puts each member after all that it waits for. Where a cycle leaves no such member, `nearest` decides.
    async fn sorted(&self, pace: &Pace, nearest: &[usize]) -> Vec<usize> {
        let mut open: Vec<usize> = Vec::new();
        for rules in &self.rules {
            open.push(rules.iter().map(|rule| rule.waits.len()).sum());
            pace.spend(RULE_EFFORT).await;
        }
        let waiting = self.waiting(pace).await;
        let mut placed = vec![false; open.len()];
        let mut order = Vec::new();
        let free = nearest.iter().copied().filter(|member| open[*member] == 0);
        let mut ready: Vec<usize> = nearest.iter().copied().rev().chain(free).collect();
        while let Some(member) = ready.pop() {
            if core::mem::replace(&mut placed[member], true) {
                continue;
            }
            order.push(member);
            for &(head, _) in &waiting[member] {
                open[head] -= 1;
                ready.extend((open[head] == 0).then_some(head));
            }
            pace.spend(RULE_EFFORT * (1 + waiting[member].len())).await;
        }
        pace.discard(waiting).await;
        order
    }
}

impl Nodes {
    /// A condition that stands for a member until its group is [closed](Self::close_group).
    pub fn stand_in(&mut self) -> NodeId {
        self.recursion.stand_ins += 1;
        self.add(Node::Derived(u32::MAX - self.recursion.stand_ins, true, TRUE))
    }

    /// The condition for each stand-in, given its body. A member that no input can change is a constant.
    pub async fn close_group(&mut self, pace: &Pace, stand_ins: &[NodeId], bodies: &[NodeId]) -> Vec<NodeId> {
        let mut equations = Equations {
            rules: vec![Vec::new(); bodies.len()],
            members: Map::with_capacity_and_hasher(stand_ins.len(), Default::default()),
            is_inner: Map::default(),
            first: stand_ins.first().copied().unwrap_or(TRUE),
        };
        for (stand_in, member) in stand_ins.iter().zip(0..) {
            equations.members.insert(*stand_in, member);
            pace.spend(RULE_EFFORT).await;
        }
        for (body, head) in bodies.iter().zip(0..) {
            equations.define(self, head, *body);
            pace.spend(8 * RULE_EFFORT * (1 + equations.rules[head as usize].len())).await;
        }
        let mut nearest = equations.closure(pace, |input| input != FALSE).await;
        let mut known = vec![Some(false); equations.rules.len()];
        nearest.iter().for_each(|member| known[*member] = None);
        for member in equations.closure(pace, |input| input == TRUE).await {
            known[member] = Some(true);
        }
        nearest.retain(|member| known[*member].is_none());
        let mut inputs = Vec::new();
        for (rules, own) in equations.rules.iter_mut().zip(&known) {
            rules.retain_mut(|rule| {
                rule.waits.retain(|member| known[*member as usize] != Some(true));
                own.is_none()
                    && rule.input != FALSE
                    && rule.waits.iter().all(|member| known[*member as usize].is_none())
            });
            inputs.extend(rules.iter().map(|rule| rule.input).filter(|input| *input != TRUE));
            pace.spend(RULE_EFFORT * (1 + rules.len())).await;
        }
        // Many rules share an input, and the junction cannot pause while it sorts them.
        pace.sort_by(&mut inputs, 10, NodeId::cmp).await;
        inputs.dedup();
        let inputs = self.or(&inputs);
        let order = equations.sorted(pace, &nearest).await;
        let (first, mut ids) = (self.recursion.members.len() as u32, vec![0; known.len()]);
        order.iter().zip(first..).for_each(|(member, id)| ids[*member] = id);
        let group = self.recursion.members.last().map_or(0, |last| last.group + 1);
        for member in order {
            let mut rules = core::mem::take(&mut equations.rules[member]);
            rules.iter_mut().flat_map(|rule| &mut rule.waits).for_each(|wait| *wait = ids[*wait as usize]);
            let node = self.add(Node::Derived(ids[member], true, inputs));
            pace.spend(RULE_EFFORT * (4 + rules.len())).await;
            self.recursion.members.push(Member { node, group, rules });
        }
        pace.discard(equations.rules).await;
        let node = |member: usize| {
            known[member].map_or_else(|| self.recursion.members[ids[member] as usize].node, truth)
        };
        (0..bodies.len()).map(node).collect()
    }

    /// Conditions of which one holds whenever a member has this truth, with no need to assume that it has.
    ///
    /// A member is false only if each of its rules fails. A cycle may fail as a whole, with no member first,
    /// so a rule that waits for a later member is taken to fail by itself.
    pub fn supports(&mut self, member: u32, holds: bool) -> Vec<NodeId> {
        let mut bodies = Vec::new();
        for Rule { input, waits } in self.recursion.members[member as usize].rules.clone() {
            if holds || waits.iter().all(|wait| *wait < member) {
                let parts =
                    waits.iter().map(|wait| self.recursion.members[*wait as usize].node).chain([input]);
                bodies.push(self.and(&parts.collect::<Vec<_>>()));
            }
        }
        if holds {
            return bodies;
        }
        let any = self.or(&bodies);
        vec![self.not(any)]
    }
}
