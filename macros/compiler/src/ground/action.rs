//! Turns one binding of a verb into a ground action that cannot fail once it is applicable.

use super::Grounder;
use super::effects::{Change, Write, Writes};
use super::formula::Purpose;
use super::schema::Schema;
use alloc::vec::Vec;
use bitplan_tables::model::{Arithmetic, Comparison, Number, Update};
use bitplan_tables::{Bits, FALSE, FieldId, Literal, Node, NodeId, TRUE, ZERO};

/// A fact with more values than this is cleared by one effect, and not by a delete for each value.
const MOST_DELETES: u32 = 8;

/// One ground action. Its lists are reused from one binding to the next.
#[derive(Clone, Default)]
pub(crate) struct Action {
    /// A node for each of the schema's conjuncts, then one for what effects and utility require.
    pub conjuncts: Vec<NodeId>,
    /// The same conditions by kind: literals, what hooks alone decide, and the rest.
    pub needs: Vec<Literal>,
    pub guard: NodeId,
    pub condition: NodeId,
    /// The conditions that read the clock. They are in none of the above.
    pub window: NodeId,
    pub cost: NodeId,
    pub takes: NodeId,
    pub utility: NodeId,
    /// The object-valued facts that it clears before it sets their new values, each with its condition.
    pub clears: Vec<(NodeId, Bits)>,
    /// The literals that it always sets.
    pub sets: Vec<Literal>,
    /// Deletes come first, so that an add wins.
    pub conditional: Vec<(NodeId, Literal)>,
    /// Fields and their new values.
    pub stores: Vec<(FieldId, NodeId)>,
    /// The parts of those new values: a condition, a field, and the value that this part alone would give.
    pub updates: Vec<(NodeId, FieldId, NodeId)>,
    required: Vec<NodeId>,
    writes: Writes,
}

impl Grounder<'_> {
    /// Fills in the action's conditions, and returns whether they can hold.
    pub(super) fn conditions(&mut self, schema: &Schema<'_>, action: &mut Action) -> bool {
        action.conjuncts.clear();
        action.needs.clear();
        action.required.clear();
        (action.guard, action.condition) = (TRUE, TRUE);
        action.window = TRUE;
        for conjunct in &schema.conjuncts {
            let mut node = self.condition(&conjunct.condition);
            if schema.may_wait {
                node = self.nodes.take_window(node, &mut action.window);
            }
            if node == FALSE {
                return false;
            }
            action.conjuncts.push(node);
            match self.nodes.get(node) {
                Node::Literal(literal) => action.needs.push(literal),
                _ => self.nodes.conjuncts(node, &mut action.required),
            }
        }
        action.utility =
            schema.utility.as_ref().map_or(ZERO, |utility| self.number(utility, Purpose::Utility));
        self.nodes.may_open(action.window) && self.sort_out(action)
    }

    /// Moves `required` into the conditions by kind, and returns whether the literals agree.
    fn sort_out(&mut self, action: &mut Action) -> bool {
        action.required.retain(|node| match self.nodes.get(*node) {
            Node::Literal(literal) => {
                action.needs.push(literal);
                false
            }
            _ => true,
        });
        if !action.required.is_empty() {
            action.required.extend([action.condition, action.guard]);
            let (on_state, on_hooks): (Vec<_>, Vec<_>) =
                action.required.drain(..).partition(|node| self.nodes.traits(*node).reads_state);
            (action.condition, action.guard) = (self.nodes.and(&on_state), self.nodes.and(&on_hooks));
        }
        action.needs.sort_unstable();
        action.needs.dedup();
        let row = |literal: &Literal| self.row_of_bit[literal.bit() as usize];
        let mut chosen = None;
        action.guard != FALSE
            && action.needs.windows(2).all(|pair| pair[0] != pair[1].negated())
            && action
                .needs
                .iter()
                .filter(|literal| literal.value())
                .all(|literal| chosen.replace(row(literal)) != Some(row(literal)))
    }

    /// Fills in the action, and returns whether it can ever apply.
    pub(super) fn action(&mut self, schema: &Schema<'_>, action: &mut Action) -> bool {
        if !self.is_defined(&schema.cost)
            || !self.is_defined(&schema.takes)
            || !self.conditions(schema, action)
        {
            return false;
        }
        action.cost = if schema.unit_cost {
            self.nodes.integer(1)
        } else {
            self.number(&schema.cost, Purpose::Integer)
        };
        action.takes = if schema.takes == Number::Integer(0) {
            ZERO
        } else {
            self.number(&schema.takes, Purpose::Integer)
        };
        action.clears.clear();
        action.sets.clear();
        action.conditional.clear();
        action.stores.clear();
        action.updates.clear();
        let mut writes = core::mem::take(&mut action.writes);
        writes.clear();
        self.effects(&schema.effects, TRUE, &mut writes);
        action.required.extend(writes.faults.iter().map(|fault| self.nodes.not(*fault)));
        writes.list.sort_by_key(|write| write.instance);
        for group in writes.list.chunk_by(|a, b| a.instance == b.instance) {
            self.write_instance(group, action);
        }
        action.writes = writes;
        action.conditional.sort_by_key(|(_, literal)| literal.value());
        action.required.push(match self.nodes.real_constant(action.utility) {
            Some(utility) => super::nodes::truth(utility > f32::NEG_INFINITY),
            None => {
                let allowed = self.nodes.add(Node::Allowed(action.utility));
                self.nodes.take_window(allowed, &mut action.window)
            }
        });
        let required = self.nodes.and(&action.required);
        action.conjuncts.push(required);
        action.required.clear();
        self.nodes.conjuncts(required, &mut action.required);
        self.spend_on((action.needs.len() + action.sets.len() + action.conditional.len()) as u64);
        required == TRUE || self.sort_out(action)
    }

    /// Resolves all the writes to one instance.
    fn write_instance(&mut self, writes: &[Write], action: &mut Action) {
        let place = self.world.instances[writes[0].instance as usize].place;
        match (writes[0].change, place) {
            (Change::Bool(_), Some(bit)) => self.write_bit(bit, writes, action),
            (Change::Object(_), Some(first)) => self.write_choice(first, writes, action),
            (Change::Number(..), _) => self.write_number(place, writes, action),
            // Every write gives a constant the value that it has.
            (_, None) => {}
        }
    }

    fn when(&mut self, writes: &[Write], chosen: impl Fn(Change) -> bool) -> NodeId {
        match writes {
            [only] => {
                if chosen(only.change) {
                    only.condition
                } else {
                    FALSE
                }
            }
            _ => {
                let conditions =
                    writes.iter().filter(|write| chosen(write.change)).map(|write| write.condition);
                self.nodes.or(&conditions.collect::<Vec<_>>())
            }
        }
    }

    fn write_bit(&mut self, bit: u32, writes: &[Write], action: &mut Action) {
        let added = self.when(writes, |change| matches!(change, Change::Bool(true)));
        let deleted = self.when(writes, |change| matches!(change, Change::Bool(false)));
        action.set(added, Literal::new(bit, true));
        if added != TRUE {
            action.set(deleted, Literal::new(bit, false));
        }
    }

    fn write_choice(&mut self, first: u32, writes: &[Write], action: &mut Action) {
        let range = self.world.range(writes[0].instance);
        let bit_of = |write: &Write| match write.change {
            Change::Object(object) => Some((first + self.world.choice(range, object)?, write.condition)),
            _ => None,
        };
        let mut cases: Vec<(u32, NodeId)> = writes.iter().filter_map(bit_of).collect();
        cases.sort_unstable();
        let mut counts = Vec::new();
        let mut certain = None;
        for group in cases.chunk_by(|a, b| a.0 == b.0) {
            let condition = self.nodes.or(&group.iter().map(|(_, condition)| *condition).collect::<Vec<_>>());
            action.set(condition, Literal::new(group[0].0, true));
            certain = certain.or((condition == TRUE).then_some(group[0].0));
            counts.push(condition);
        }
        let any = self.nodes.or(&counts);
        if counts.len() > 1 {
            let one = self.nodes.integer(1);
            counts.iter_mut().for_each(|count| *count = self.nodes.choose(*count, one, ZERO));
            let values = self.nodes.fold(Arithmetic::Add, &counts);
            action.required.push(self.nodes.compare(Comparison::AtMost, values, one));
        }
        let mut bits = first..first + self.world.bits(range);
        if let Some(old) =
            action.needs.iter().find(|literal| literal.value() && bits.contains(&literal.bit()))
        {
            bits = old.bit()..old.bit() + 1;
        } else if bits.end - first > MOST_DELETES {
            return action.clears.extend((any != FALSE).then_some((any, Bits { first, end: bits.end })));
        }
        bits.filter(|bit| Some(*bit) != certain).for_each(|bit| action.set(any, Literal::new(bit, false)));
    }

    fn write_number(&mut self, place: Option<u32>, writes: &[Write], action: &mut Action) {
        let assigned = self.when(writes, |change| matches!(change, Change::Number(Update::Assign, _)));
        let stepped = self.when(writes, |change| !matches!(change, Change::Number(Update::Assign, _)));
        let mixed = self.nodes.and(&[assigned, stepped]);
        action.required.push(self.nodes.not(mixed));
        let Some(index) = place.map(FieldId) else { return };
        let field = self.nodes.fields[index.index()];
        let old = self.nodes.add(Node::Field(index));
        let (mut sum, mut assignments) = (alloc::vec![old], Vec::new());
        for write in writes {
            let Change::Number(update, value) = write.change else { continue };
            let alone = if update == Update::Assign {
                assignments.push((write.condition, value));
                value
            } else {
                let arithmetic =
                    if update == Update::Increase { Arithmetic::Add } else { Arithmetic::Subtract };
                let step = self.nodes.binary(arithmetic, ZERO, value);
                sum.push(self.nodes.choose(write.condition, step, ZERO));
                self.nodes.binary(Arithmetic::Add, old, step)
            };
            action.updates.extend((alone != old).then_some((write.condition, index, alone)));
        }
        let (sum, value) = (self.nodes.fold(Arithmetic::Add, &sum), self.nodes.select(&assignments));
        let new = self.nodes.choose(assigned, value, sum);
        if assignments.len() > 1 {
            for (condition, other) in assignments {
                let parts = [self.nodes.not(condition), self.nodes.compare(Comparison::Equal, other, value)];
                action.required.push(self.nodes.or(&parts));
            }
        }
        for (comparison, bound) in [(Comparison::AtLeast, field.min), (Comparison::AtMost, field.max)] {
            let bound = self.nodes.integer(bound.into());
            action.required.push(self.nodes.compare(comparison, new, bound));
        }
        action.stores.extend((new != old).then_some((index, new)));
    }
}

impl Action {
    fn set(&mut self, condition: NodeId, literal: Literal) {
        match condition {
            TRUE => self.sets.push(literal),
            FALSE => {}
            _ => self.conditional.push((condition, literal)),
        }
    }
}
