//! Grounds derived facts. Each instance becomes one node, which all that read it share.

use super::Grounder;
use super::formula::Purpose;
use super::interner::Interner;
use super::join::{self, Join};
use super::schema::Schema;
use super::scope::Scope;
use crate::Pace;
use crate::report::Diagnostic;
use alloc::vec::Vec;
use bitplan_tables::model::{Comparison, Derivation, FactId, Formula, Range, Value};
use bitplan_tables::{FALSE, Field, FieldId, Literal, Node, NodeId, OwnedDerived, TRUE, ZERO};
use core::mem;

#[derive(Default)]
pub(super) struct Instances {
    keys: Interner,
    /// For each key. Within a cycle that is being ground, a stand-in.
    nodes: Vec<NodeId>,
    /// That cycle.
    cycle: Cycle,
}

#[derive(Default)]
struct Cycle {
    id: Option<u32>,
    /// Its instances that have been asked for.
    asked: Vec<u32>,
}

impl Instances {
    pub fn is_in_cycle(&self) -> bool {
        self.cycle.id.is_some()
    }
}

impl Grounder<'_> {
    /// A condition that may be true or false, for the first pass.
    pub(super) fn unknown(&mut self) -> NodeId {
        self.nodes.literal(Literal::new(0, true))
    }

    /// The condition or number of the derived instance that `self.key` names.
    pub(super) fn derived(&mut self) -> NodeId {
        let fact = &self.world.domain.facts[self.key[0] as usize];
        match fact.range {
            _ if !self.world.is_instance(&self.key) => self.unset_node(FactId(self.key[0])),
            // The first pass would have to ground a body again whenever anything below it proves changeable.
            Range::Bool if self.exploring && !fact.fixed => self.unknown(),
            _ if self.exploring && !fact.fixed => self.unknown_number(),
            _ => {
                let key = self.key.clone();
                self.instance_node(&key)
            }
        }
    }

    /// The same for a number.
    pub(super) fn unknown_number(&mut self) -> NodeId {
        self.nodes.fields.push(Field { bit: 0, min: i32::MIN, max: i32::MAX });
        let field = self.nodes.add(Node::Field(FieldId(self.nodes.fields.len() as u32 - 1)));
        let large = self.nodes.integer(i64::MAX);
        self.nodes.binary(bitplan_tables::model::Arithmetic::Multiply, field, large)
    }

    fn unset_node(&mut self, fact: FactId) -> NodeId {
        if let Value::Integer(value) = self.world.unset(fact).value {
            self.nodes.integer(value.into())
        } else {
            FALSE
        }
    }

    /// The node of an instance, which is ground if it is new. Within a formula, that cannot pause.
    fn instance_node(&mut self, key: &[u32]) -> NodeId {
        let (id, outer) = self.ask_for(key);
        if let Some(outer) = outer {
            let unlimited = Pace::new();
            unlimited.finish(self.close_cycle(&unlimited, outer));
        }
        self.derived.nodes[id as usize]
    }

    /// The id of an instance. If it begins a cycle, also the one to go back to once that is [closed](Self::close_cycle).
    fn ask_for(&mut self, key: &[u32]) -> (u32, Option<Cycle>) {
        let (id, is_new) = self.derived.keys.insert(key);
        if !is_new {
            return (id, None);
        }
        self.derived.nodes.push(FALSE);
        let cycle = self.world.domain.derivation(FactId(key[0])).and_then(|derivation| derivation.cycle);
        if cycle.is_none() {
            self.derived.nodes[id as usize] = self.body(id);
            return (id, None);
        }
        let begins = cycle != self.derived.cycle.id;
        let outer =
            begins.then(|| mem::replace(&mut self.derived.cycle, Cycle { id: cycle, asked: Vec::new() }));
        self.derived.nodes[id as usize] = self.nodes.stand_in();
        self.derived.cycle.asked.push(id);
        (id, outer)
    }

    /// Grounds the instances that were asked for, and those that their bodies ask for.
    async fn close_cycle(&mut self, pace: &Pace, outer: Cycle) {
        let mut bodies = Vec::new();
        while let Some(id) = self.derived.cycle.asked.get(bodies.len()).copied() {
            bodies.push(self.body(id));
            pace.spend(self.effort()).await;
        }
        let asked = mem::replace(&mut self.derived.cycle, outer).asked;
        let stand_ins: Vec<_> = asked.iter().map(|id| self.derived.nodes[*id as usize]).collect();
        for (id, node) in asked.iter().zip(self.nodes.close_group(pace, &stand_ins, &bodies).await) {
            self.derived.nodes[*id as usize] = node;
        }
        self.settled_nodes = self.nodes.len();
    }

    fn body(&mut self, id: u32) -> NodeId {
        let (key, domain) = (self.derived.keys.get(id), self.world.domain);
        let Some(Derivation { variables, body, .. }) = domain.derivation(FactId(key[0])) else {
            return FALSE;
        };
        let outer = mem::replace(&mut self.scope, Scope::new(variables, &key[1..]));
        let node = match body {
            Formula::Condition(condition) if self.spend() => self.condition(condition),
            Formula::Number(number) if self.spend() => self.number(number, Purpose::Integer),
            Formula::Condition(_) => FALSE,
            Formula::Number(_) => ZERO,
        };
        (self.scope, self.settled_nodes) = (outer, self.nodes.len());
        node
    }

    /// The instances that the game may read. There is a schema for each readable fact.
    pub(super) async fn readable(
        &mut self,
        schemas: &[(FactId, Schema<'_>)],
    ) -> Result<OwnedDerived<'static>, Diagnostic> {
        let (mut table, actions) = (OwnedDerived::default(), mem::take(&mut self.bindings));
        let mut reads = alloc::vec![TRUE];
        for (index, fact) in self.world.domain.facts.iter().enumerate().filter(|_| !schemas.is_empty()) {
            table.rows.begin(fact.parameters.len());
            let Some((id, schema)) = schemas.iter().find(|(id, _)| id.index() == index) else { continue };
            self.join_all(&mut Join::new(index, schema)).await;
            self.check_limit(schema, &[])?;
            let bindings = mem::take(&mut self.bindings);
            let mut instances = Vec::new();
            let mut outer = None;
            for key in join::sorted(self.pace, &bindings).await {
                let (instance, left) = self.ask_for(key);
                instances.push((instance, key));
                outer = outer.or(left);
                self.rest().await;
            }
            if let Some(outer) = outer {
                self.close_cycle(self.pace, outer).await;
            }
            self.check_limit(schema, &[])?;
            for (instance, key) in instances {
                self.rest().await;
                let node = self.derived.nodes[instance as usize];
                if node != self.unset_node(*id) {
                    table.rows.push(&key[1..]);
                    table.value.push(node);
                    reads.push(if fact.range == Range::Bool {
                        node
                    } else {
                        self.nodes.add(Node::Compare(Comparison::Equal, node, ZERO))
                    });
                }
            }
        }
        if !table.value.is_empty() {
            let (list, _) = self.nodes.children.insert(&reads);
            table.inputs.push(self.nodes.add(Node::Or(list)));
        }
        self.bindings = actions;
        Ok(table)
    }
}
