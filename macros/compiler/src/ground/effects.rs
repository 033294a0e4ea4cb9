//! Grounds a verb's effects to a flat list of writes.

use super::Grounder;
use super::formula::Purpose;
use super::limit::Excess;
use alloc::vec::Vec;
use bitplan_tables::model::{Atom, Effect, Update};
use bitplan_tables::{FALSE, NodeId};

#[derive(Clone, Copy)]
pub(super) enum Change {
    Bool(bool),
    /// An object that the instance can hold.
    Object(u32),
    Number(Update, NodeId),
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub condition: NodeId,
    pub instance: u32,
    pub change: Change,
}

#[derive(Clone, Default)]
pub(super) struct Writes {
    pub list: Vec<Write>,
    /// Conditions under which an effect names no instance or no value, so that the verb is not applicable.
    pub faults: Vec<NodeId>,
}

impl Writes {
    pub fn clear(&mut self) {
        self.list.clear();
        self.faults.clear();
    }
}

impl Grounder<'_> {
    /// Appends what `effects` write when `condition` holds.
    pub(super) fn effects(&mut self, effects: &[Effect], condition: NodeId, writes: &mut Writes) {
        for effect in effects {
            match effect {
                Effect::Set(atom, value) => self.write(atom, condition, Change::Bool(*value), writes),
                Effect::Assign(atom, value) => {
                    let range = self.world.domain.facts[atom.fact.index()].range;
                    for (case, object) in self.term(value) {
                        let condition = self.nodes.and(&[condition, case]);
                        match self.world.choice(range, object) {
                            Some(_) => self.write(atom, condition, Change::Object(object), writes),
                            None => writes.faults.push(condition),
                        }
                    }
                }
                Effect::Update(atom, update, value) => {
                    let value = self.number(value, Purpose::Integer);
                    self.write(atom, condition, Change::Number(*update, value), writes);
                }
                Effect::If(test, body) => {
                    let test = self.condition(test);
                    if test != FALSE {
                        let condition = self.nodes.and(&[condition, test]);
                        self.effects(body, condition, writes);
                    }
                }
                Effect::For(variables, body) => {
                    let interest =
                        if let [Effect::If(test, _)] = &body[..] { Some((test, true)) } else { None };
                    self.quantify(variables, interest, &mut |this| {
                        this.effects(body, condition, writes);
                        true
                    });
                }
            }
        }
    }

    #[inline]
    fn write(&mut self, atom: &Atom, condition: NodeId, change: Change, writes: &mut Writes) {
        if self.plain_key(atom.fact.0, &atom.arguments) {
            return self.write_key(condition, change, writes);
        }
        for (case, key) in self.keys(atom.fact.0, &atom.arguments) {
            self.key = key;
            let condition = self.nodes.and(&[condition, case]);
            self.write_key(condition, change, writes);
        }
    }

    #[inline]
    fn write_key(&mut self, condition: NodeId, change: Change, writes: &mut Writes) {
        self.visits += 2;
        if self.world.is_instance(&self.key) {
            writes.list.push(Write { condition, instance: self.world.intern(&self.key), change });
            self.exceed(writes.list.len() > self.limit, Excess::Effects);
        } else {
            writes.faults.push(condition);
        }
    }
}
