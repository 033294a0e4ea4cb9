//! Builds a relaxed task: numbers the facts, and adds the free rules that define helpers.

use super::merge;
use super::operators::plain_cost;
use super::relevance::Wanted;
use super::rules::{Gain, Rule, Rules};
use crate::ground::{Map, Nodes, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Counter, FieldId, LONGEST_BODY, Literal, Node, NodeId, OwnedLists, OwnedRelaxed, TRUE};

/// What makes a fact true in a state, in the order in which facts are numbered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Literal(Literal),
    Test(NodeId),
    Helper,
}

struct Flat {
    body: Vec<u32>,
    heads: Vec<u32>,
    stride: u32,
}

pub(super) struct Builder<'t> {
    pub nodes: &'t mut Nodes,
    sources: Vec<Source>,
    of_node: Vec<Option<u32>>,
    of_effect: Map<(NodeId, Gain), u32>,
    free: Vec<Flat>,
    /// The fact and the first bit of each object-valued fact that an action clears.
    cleared: Vec<(u32, u32)>,
    /// Each update's fact, field and new value.
    pub updates: Vec<(u32, FieldId, NodeId)>,
    /// Each comparison's fact and node.
    pub comparisons: Vec<(u32, NodeId)>,
}

pub(super) fn relax(task: &mut Task, rules: &mut Rules, wanted: &Wanted) -> OwnedRelaxed<'static> {
    let mut actions = rules.select(&mut task.nodes, wanted);
    merge::drop_dominated(&mut actions);
    merge::join_alternatives(&mut actions, &mut task.nodes);
    let mut table = priced(&actions, task.actions.len());
    let mut builder = Builder::new(&mut task.nodes);
    let flatten =
        |rule| builder.flatten(rule, rules, wanted.any_goal.then(|| rules.left_out(&task.actions, rule)));
    let mut flat: Vec<Flat> = actions.iter().map(flatten).collect();
    for row in (0..task.goals.literals.len()).filter(|_| !wanted.any_goal) {
        let mut parts: Vec<_> = task
            .goals
            .literals
            .get(row)
            .iter()
            .map(|literal| builder.nodes.literal(Literal(*literal)))
            .collect();
        parts.push(task.goals.condition[row as usize]);
        table.goals.push(&builder.facts(&parts));
    }
    table.moved = builder.link_numbers(wanted.any_goal);
    builder.link_cleared(&task.facts.row_of_bit, wanted);
    let bodies =
        flat.iter_mut().chain(&mut builder.free).filter(|rule| rule.stride == 0).map(|rule| &mut rule.body);
    for pair in merge::share_pairs(bodies, builder.sources.len() as u32) {
        let fact = builder.helper();
        builder.rule(pair.to_vec(), fact, 0);
    }
    flat.append(&mut builder.free);
    let mut table = finish(table, &builder.sources, &flat, task.facts.row_of_bit.len());
    start_counters(&mut table, task);
    table
}

/// Applies the level's starting state ahead of time, so that a search applies only its own difference.
fn start_counters(table: &mut OwnedRelaxed<'_>, task: &Task) {
    let starts_true = |fact: &u32| {
        let literal = table.literals.get(*fact as usize).map(|literal| Literal(*literal));
        literal.is_some_and(|literal| {
            (task.facts.initial[literal.bit() as usize / 32] >> (literal.bit() % 32) & 1 != 0)
                == literal.value()
        })
    };
    table.initial = (0..table.facts).filter(starts_true).collect();
    table.ready = vec![0; 2 * table.bodies.len().div_ceil(64) as usize];
    for rule in 0..table.bodies.len() {
        let waiting = table.bodies.get(rule).iter().filter(|fact| !starts_true(fact)).count() as u8;
        let weight = table
            .price
            .get(rule as usize)
            .map_or(Some(0), |price| plain_cost(task, *price).map(Counter::weight));
        let counter = match (weight, table.heads.get(rule)) {
            (Some(weight @ ..=0xff), &[head @ ..Counter::MANY_HEADS]) => Counter::new(waiting, head, weight),
            (Some(weight @ ..=0xff), _) => Counter::new(waiting, Counter::MANY_HEADS, weight),
            _ => Counter::new(waiting, Counter::UNPRICED, 0),
        };
        table.counters.extend_from_slice(&(counter.0 as u32).to_le_bytes());
        table.ready[rule as usize / 32] |= u32::from(waiting == 0) << (rule % 32);
    }
}

/// The parts of the table that say which operators each rule stands for.
fn priced(rules: &[Rule], operators: u32) -> OwnedRelaxed<'static> {
    let mut table = OwnedRelaxed { action_of: vec![0; operators as usize], ..OwnedRelaxed::default() };
    for rule in rules {
        table.price.push(rule.price);
        let index = table.members.push(&rule.members);
        rule.members.iter().for_each(|member| table.action_of[*member as usize] = index + 1);
    }
    table
}

/// Renumbers the facts by their sources, and writes the rules.
fn finish(
    mut table: OwnedRelaxed<'static>,
    sources: &[Source],
    rules: &[Flat],
    bits: usize,
) -> OwnedRelaxed<'static> {
    let mut order: Vec<usize> = (0..sources.len()).collect();
    order.sort_by_key(|fact| sources[*fact]);
    let mut numbers = vec![0; sources.len()];
    table.fact_of_literal = vec![0; 2 * bits];
    for (old, new) in order.into_iter().zip(0..) {
        numbers[old] = new;
        match sources[old] {
            Source::Literal(literal) => {
                table.literals.push(literal.0);
                table.fact_of_literal[literal.0 as usize] = new + 1;
            }
            Source::Test(node) => table.tests.push(node),
            Source::Helper => {}
        }
    }
    let renumber = |lists: &mut OwnedLists, facts: &[u32]| {
        lists.push_all(facts.iter().map(|fact| numbers[*fact as usize]))
    };
    for rule in rules {
        renumber(&mut table.bodies, &rule.body);
        renumber(&mut table.heads, &rule.heads);
        table.stride.push(rule.stride);
    }
    table
        .goals
        .items_mut()
        .iter_mut()
        .chain(&mut table.moved)
        .for_each(|fact| *fact = numbers[*fact as usize]);
    table.facts = sources.len() as u32;
    table.triggers = table.bodies.inverted(sources.len());
    table.supporters = table.heads.inverted(sources.len());
    table
}

impl<'t> Builder<'t> {
    fn new(nodes: &'t mut Nodes) -> Self {
        let (of_node, of_effect) = Default::default();
        Self {
            nodes,
            sources: vec![],
            of_node,
            of_effect,
            free: vec![],
            cleared: vec![],
            updates: vec![],
            comparisons: vec![],
        }
    }

    fn flatten(
        &mut self,
        rule: &Rule,
        rules: &Rules,
        left_out: Option<impl Iterator<Item = Literal>>,
    ) -> Flat {
        let mut heads: Vec<_> =
            rules.effects(rule.outcome).map(|(condition, effect)| self.effect(condition, effect)).collect();
        left_out.into_iter().flatten().for_each(|literal| {
            let head = self.effect(TRUE, Gain::Literal(literal));
            // Members mostly repeat each other.
            if !heads[..heads.len().min(4)].contains(&head) {
                heads.push(head);
            }
        });
        heads.sort_unstable();
        heads.dedup();
        Flat { body: self.facts(&rule.body), heads, stride: 0 }
    }

    /// Credits a cleared fact with the loss of every value, even the one that is set next. That is still a relaxation.
    fn link_cleared(&mut self, row_of_bit: &[u32], wanted: &Wanted) {
        for (fact, first) in core::mem::take(&mut self.cleared) {
            let bits = (first..)
                .take_while(|bit| row_of_bit.get(*bit as usize) == Some(&row_of_bit[first as usize]));
            let lost = bits
                .map(|bit| Literal::new(bit, false))
                .filter(|literal| wanted.literals[literal.0 as usize]);
            let heads = lost.map(|literal| self.effect(TRUE, Gain::Literal(literal))).collect();
            self.free.push(Flat { body: vec![fact], heads, stride: 0 });
        }
    }

    pub fn helper(&mut self) -> u32 {
        self.sources.push(Source::Helper);
        self.sources.len() as u32 - 1
    }

    /// Adds a free rule. With a stride, its body starts with an update's fact.
    pub fn rule(&mut self, body: Vec<u32>, head: u32, stride: u32) {
        self.free.push(Flat { body, heads: vec![head], stride });
    }

    /// The fact that an action gives for an effect under a condition.
    fn effect(&mut self, condition: NodeId, effect: Gain) -> u32 {
        if let (TRUE, Gain::Literal(literal)) = (condition, effect) {
            let node = self.nodes.literal(literal);
            return self.fact(node);
        }
        if let Some(fact) = self.of_effect.get(&(condition, effect)) {
            return *fact;
        }
        let fact = self.helper();
        self.of_effect.insert((condition, effect), fact);
        if let (TRUE, Gain::Update(field, value)) = (condition, effect) {
            self.updates.push((fact, field, value));
        } else if let (TRUE, Gain::Cleared(first)) = (condition, effect) {
            self.cleared.push((fact, first));
        } else {
            let (mut body, head) = (self.facts(&[condition]), self.effect(TRUE, effect));
            body.push(fact);
            self.rule(body, head, 0);
        }
        fact
    }

    /// The facts that stand for all of these conditions, few enough to leave room for one more in a body.
    pub fn facts(&mut self, conditions: &[NodeId]) -> Vec<u32> {
        let mut parts = Vec::with_capacity(conditions.len() + 3);
        conditions.iter().for_each(|condition| self.nodes.conjuncts(*condition, &mut parts));
        parts.retain(|part| !self.is_opaque(*part));
        let mut facts: Vec<u32> = parts.into_iter().map(|part| self.fact(part)).collect();
        facts.sort_unstable();
        facts.dedup();
        while facts.len() >= LONGEST_BODY {
            let chunk = |body: &[u32]| {
                let fact = self.helper();
                self.rule(body.to_vec(), fact, 0);
                fact
            };
            facts = facts.chunks(LONGEST_BODY).map(chunk).collect();
        }
        facts
    }

    /// A test that can turn true in ways that the rules do not track is taken to be true.
    fn is_opaque(&self, id: NodeId) -> bool {
        match self.nodes.get(id) {
            Node::Literal(_) | Node::And(_) | Node::Or(_) => false,
            Node::Compare(_, a, b) | Node::Binary(_, a, b) => self.is_opaque(a) || self.is_opaque(b),
            Node::Choose(..) | Node::Allowed(_) => self.nodes.traits(id).reads_state,
            _ => false,
        }
    }

    #[inline]
    fn fact(&mut self, id: NodeId) -> u32 {
        self.of_node.get(id as usize).copied().flatten().unwrap_or_else(|| self.new_fact(id))
    }

    fn new_fact(&mut self, id: NodeId) -> u32 {
        let fact = self.helper();
        self.of_node.resize(self.nodes.len(), None);
        self.of_node[id as usize] = Some(fact);
        match self.nodes.get(id) {
            Node::Literal(literal) => self.sources[fact as usize] = Source::Literal(literal),
            Node::Or(list) => {
                for option in self.nodes.children.get(list).to_vec() {
                    let body = self.facts(&[option]);
                    self.rule(body, fact, 0);
                }
            }
            node => {
                self.sources[fact as usize] = Source::Test(id);
                if matches!(node, Node::Compare(..)) {
                    self.comparisons.push((fact, id));
                }
            }
        }
        fact
    }
}
