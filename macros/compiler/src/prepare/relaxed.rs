//! Builds a relaxed task: numbers the facts, and adds the free rules that define helpers.

use super::relaxed_table::{Layers, write};
use super::relevance::Wanted;
use super::rules::{Gain, Rule, Rules};
use super::{equalities, merge};
use crate::Pace;
use crate::ground::{Map, Nodes, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{
    FieldId, LONGEST_BODY, Literal, Meaning, Node, NodeId, OwnedIndexes, OwnedRelaxed, Pairing, TRUE,
    Threshold, Yield,
};

/// A rule over facts.
#[derive(Default)]
pub(super) struct Flat {
    pub body: Vec<u32>,
    pub heads: Vec<u32>,
    pub yields: Vec<Yield>,
}

pub(super) struct Builder<'t> {
    pub nodes: &'t mut Nodes,
    pub indexes: &'t OwnedIndexes<'static>,
    /// See [`equalities::are_many`].
    pub are_many: [bool; 2],
    /// Each with the fact that it gives.
    pub pointers: Vec<(Pairing, u32)>,
    /// For each fact.
    pub meanings: Vec<Meaning>,
    pub free: Vec<Flat>,
    pub numbers: Vec<NodeId>,
    pub of_number: Map<NodeId, u32>,
    pub of_threshold: Map<Threshold, u32>,
    of_node: Vec<Option<u32>>,
    of_comparison: Map<NodeId, Vec<u32>>,
    of_effect: Map<(NodeId, Gain), u32>,
    /// The fact and the first bit of each object-valued fact that an action clears.
    cleared: Vec<(u32, u32)>,
    /// The fact, the id and the truth of each member of a recursion that is being defined.
    members: Vec<(u32, u32, bool)>,
    /// How many facts and free rules the pace has been told of.
    tallied: usize,
}

pub(super) async fn relax(
    pace: &Pace,
    task: &mut Task,
    indexes: &OwnedIndexes<'static>,
    rules: &mut Rules,
    wanted: &Wanted,
) -> OwnedRelaxed<'static> {
    let (mut actions, hops) = rules.select(pace, &mut task.nodes, wanted).await;
    merge::drop_dominated(pace, &mut actions).await;
    merge::join_alternatives(pace, &mut actions, &mut task.nodes).await;
    let mut table = OwnedRelaxed::default();
    let mut builder = Builder::new(&mut task.nodes, indexes);
    for field in (0..builder.nodes.fields.len() as u32).filter(|_| wanted.any_goal) {
        let node = builder.nodes.add(Node::Field(FieldId(field)));
        builder.number(node);
    }
    let mut flat = Vec::with_capacity(actions.len() + hops.len());
    for rule in actions.iter().chain(&hops) {
        flat.push(builder.flatten(rule, rules, wanted.any_goal.then(|| rules.left_out(&task.actions, rule))));
        pace.spend(builder.take_effort()).await;
    }
    for row in (0..task.goals.literals.len()).filter(|_| !wanted.any_goal) {
        let literals = task.goals.literals.get(row).iter();
        let mut parts: Vec<_> = literals.map(|literal| builder.nodes.literal(Literal(*literal))).collect();
        parts.push(task.goals.condition[row as usize]);
        table.goals.push(&builder.facts(&parts));
        pace.spend(builder.take_effort()).await;
    }
    if !builder.numbers.is_empty() {
        let mut gains = Vec::new();
        for (rule, index) in actions.iter().chain(&hops).zip(0..) {
            gains.extend(rules.effects(rule.outcome).map(|(condition, gain)| (index, condition, gain)));
            pace.spend(200).await;
        }
        table.quantities.raised = builder.link_numbers(pace, &mut flat, &gains, &task.facts.row_of_bit).await;
    }
    builder.link_cleared(&task.facts.row_of_bit, wanted);
    pace.spend(builder.take_effort()).await;
    let mut layers = Layers { actions, hops, flat_hops: Vec::new(), flat: Vec::new() };
    layers.flat_hops = flat.split_off(layers.actions.len());
    pace.spend(80 * layers.flat_hops.len()).await;
    // What counts numbers reads bodies directly, so there no fact hides behind a helper.
    let meanings = &builder.meanings;
    let is_plain = |rule: &&mut Flat| {
        rule.yields.is_empty()
            && !rule.body.iter().any(|fact| matches!(meanings[*fact as usize], Meaning::Threshold(_)))
    };
    let bodies = flat.iter_mut().chain(&mut builder.free).filter(is_plain).map(|rule| &mut rule.body);
    let bodies: Vec<_> = bodies.collect();
    pace.spend(60 * bodies.len()).await;
    for pair in merge::share_pairs(pace, bodies, meanings.len() as u32).await {
        let fact = builder.helper();
        builder.rule(pair.to_vec(), fact);
    }
    for (Pairing { a, b, count }, fact) in core::mem::take(&mut builder.pointers) {
        table.pointers.push([a, b, count]);
        builder.rule(Vec::new(), fact);
    }
    flat.append(&mut builder.free);
    (layers.flat, table.quantities.numbers) = (flat, builder.numbers);
    pace.spend(80 * layers.flat.len()).await;
    let meanings = builder.meanings;
    write(pace, table, task, &meanings, layers).await
}

impl<'t> Builder<'t> {
    fn new(nodes: &'t mut Nodes, indexes: &'t OwnedIndexes<'static>) -> Self {
        let (meanings, free, numbers, of_number, of_threshold) = Default::default();
        let (of_node, of_comparison, of_effect, cleared) = Default::default();
        Self {
            are_many: equalities::are_many(nodes),
            nodes,
            indexes,
            pointers: Vec::new(),
            meanings,
            free,
            numbers,
            of_number,
            of_threshold,
            of_node,
            of_comparison,
            of_effect,
            cleared,
            members: Vec::new(),
            tallied: 0,
        }
    }

    /// About how many instructions it has spent since the last call.
    pub fn take_effort(&mut self) -> usize {
        let made = self.meanings.len() + self.free.len() + 8 * self.pointers.len();
        1300 + 550 * (made - core::mem::replace(&mut self.tallied, made))
    }

    fn flatten(
        &mut self,
        rule: &Rule,
        rules: &Rules,
        left_out: Option<impl Iterator<Item = Literal>>,
    ) -> Flat {
        let mut heads: Vec<_> = rules
            .effects(rule.outcome)
            .filter(|(_, gain)| !matches!(gain, Gain::Update(..)))
            .map(|(condition, effect)| self.effect(condition, effect))
            .collect();
        left_out.into_iter().flatten().for_each(|literal| {
            let head = self.effect(TRUE, Gain::Literal(literal));
            // Members mostly repeat each other.
            if !heads[..heads.len().min(4)].contains(&head) {
                heads.push(head);
            }
        });
        heads.sort_unstable();
        heads.dedup();
        Flat { body: self.facts(&rule.body), heads, yields: Vec::new() }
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
            self.free.push(Flat { body: vec![fact], heads, yields: Vec::new() });
        }
    }

    pub fn helper(&mut self) -> u32 {
        self.meanings.push(Meaning::Helper);
        self.meanings.len() as u32 - 1
    }

    /// Adds a free rule.
    pub fn rule(&mut self, body: Vec<u32>, head: u32) {
        self.free.push(Flat { body, heads: vec![head], yields: Vec::new() });
    }

    /// The fact that an action gives for an effect under a condition.
    fn effect(&mut self, condition: NodeId, effect: Gain) -> u32 {
        if let (TRUE, Gain::Literal(literal)) = (condition, effect) {
            return self.literal(literal);
        }
        if let Some(fact) = self.of_effect.get(&(condition, effect)) {
            return *fact;
        }
        let fact = self.helper();
        self.of_effect.insert((condition, effect), fact);
        if let (TRUE, Gain::Cleared(first)) = (condition, effect) {
            self.cleared.push((fact, first));
        } else {
            let (mut body, head) = (self.facts(&[condition]), self.effect(TRUE, effect));
            body.push(fact);
            self.rule(body, head);
        }
        fact
    }

    /// The facts that stand for all of these conditions, few enough to leave room for one more in a body.
    pub fn facts(&mut self, conditions: &[NodeId]) -> Vec<u32> {
        let mut parts = Vec::with_capacity(conditions.len() + 3);
        conditions.iter().for_each(|condition| self.nodes.conjuncts(*condition, &mut parts));
        let mut facts = Vec::with_capacity(parts.len());
        for part in parts {
            let reads_state = self.nodes.traits(part).reads_state;
            match self.nodes.get(part) {
                Node::Compare(comparison, a, b) if reads_state => {
                    if !self.of_comparison.contains_key(&part) {
                        let thresholds = self.comparison(comparison, a, b);
                        self.of_comparison.insert(part, thresholds);
                    }
                    facts.extend(&self.of_comparison[&part]);
                }
                // It can turn true in ways that the rules do not track, so it is taken to be true.
                Node::Allowed(_) if reads_state => {}
                Node::Same(pairing, false) => {
                    let parts = self.inequality(pairing);
                    facts.extend(self.facts(&parts));
                }
                Node::Literal(_)
                | Node::Same(_, true)
                | Node::Or(_)
                | Node::Compare(..)
                | Node::Answer(..)
                | Node::Allowed(_)
                | Node::Derived(..) => facts.push(self.fact(part)),
                Node::And(_)
                | Node::Integer(_)
                | Node::Real(_)
                | Node::Field(_)
                | Node::Cost(_)
                | Node::Utility(_)
                | Node::Binary(..)
                | Node::Choose(..) => unreachable!("conjuncts are conditions, and no conjunctions"),
            }
        }
        facts.sort_unstable();
        facts.dedup();
        while facts.len() >= LONGEST_BODY {
            let chunk = |body: &[u32]| {
                let fact = self.helper();
                self.rule(body.to_vec(), fact);
                fact
            };
            facts = facts.chunks(LONGEST_BODY).map(chunk).collect();
        }
        facts
    }

    #[inline]
    pub fn literal(&mut self, literal: Literal) -> u32 {
        let node = self.nodes.literal(literal);
        self.fact(node)
    }

    #[inline]
    fn fact(&mut self, id: NodeId) -> u32 {
        self.of_node.get(id as usize).copied().flatten().unwrap_or_else(|| self.new_fact(id))
    }

    /// Members wait in a queue, since a recursion can be far deeper than the stack.
    fn define_member(&mut self, fact: u32, member: u32, holds: bool) {
        self.members.push((fact, member, holds));
        let mut next = self.members.len() - 1;
        if next == 0 {
            while let Some(&(fact, member, holds)) = self.members.get(next) {
                for option in self.nodes.supports(member, holds) {
                    let body = self.facts(&[option]);
                    self.rule(body, fact);
                }
                next += 1;
            }
            self.members.clear();
        }
    }

    fn new_fact(&mut self, id: NodeId) -> u32 {
        let fact = self.helper();
        self.of_node.resize(self.nodes.len(), None);
        self.of_node[id as usize] = Some(fact);
        match self.nodes.get(id) {
            Node::Literal(literal) => self.meanings[fact as usize] = Meaning::Literal(literal),
            Node::Or(list) => {
                for option in self.nodes.children.get(list).to_vec() {
                    let body = self.facts(&[option]);
                    self.rule(body, fact);
                }
            }
            Node::Same(pairing, _) => self.define_equality(fact, pairing),
            Node::Derived(member, holds, _) => self.define_member(fact, member, holds),
            _ => self.meanings[fact as usize] = Meaning::Test(id),
        }
        fact
    }
}
