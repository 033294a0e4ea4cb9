//! Links updates of numbers to the comparisons that they can make true.
//!
//! A false comparison turns true only when one of its fields moves the helpful way. So each field has the
//! facts "it has fallen" and "it has risen", and each update gives those that it can.

use super::relaxed::Builder;
use crate::ground::Nodes;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{FALSE, FieldId, Interval, Node, NodeId};

/// With more constants than this assigned to a field, they count as steps and are not matched one by one.
const MOST_CONSTANTS: usize = 64;

/// Falling, then rising.
type Directions<T> = [T; 2];

struct Movement {
    moved: Directions<u32>,
    /// The fact and the value of each update that assigns a constant.
    constants: Vec<(u32, i64)>,
}

impl Builder<'_> {
    /// Adds the rules. For goals built at run time, also returns two facts for each field.
    pub fn link_numbers(&mut self, any_goal: bool) -> Vec<u32> {
        let count = self.nodes.fields.len();
        let movement = |_| Movement { moved: [self.helper(), self.helper()], constants: Vec::new() };
        let mut fields: Vec<Movement> = (0..count).map(movement).collect();
        for (fact, field, value) in core::mem::take(&mut self.updates) {
            let movement = &mut fields[field.index()];
            match self.nodes.get(value) {
                Node::Integer(value) if movement.constants.len() < MOST_CONSTANTS => {
                    movement.constants.push((fact, value))
                }
                _ => self.link_step(fact, field, value, movement.moved),
            }
        }
        for (fact, comparison) in core::mem::take(&mut self.comparisons) {
            self.link_comparison(fact, comparison, &fields);
        }
        let each = fields.iter().enumerate().filter(|_| any_goal);
        each.flat_map(|(field, movement)| [0, 1].map(|rising| self.any_move(field, movement, rising)))
            .collect()
    }

    fn link_step(&mut self, fact: u32, field: FieldId, value: NodeId, moved: Directions<u32>) {
        let change = change(self.nodes, value, field);
        let old = self.nodes.add(Node::Field(field));
        // Of `x + step`, it is enough to know the step's sign.
        let (new, old) = match self.nodes.get(value) {
            Node::Binary(Arithmetic::Add, base, step) if base == old => (step, bitplan_tables::ZERO),
            _ => (value, old),
        };
        let ways = [(Comparison::Less, change.low.saturating_neg()), (Comparison::Greater, change.high)];
        for ((comparison, stride), head) in ways.into_iter().zip(moved) {
            let moves = self.nodes.compare(comparison, new, old);
            if stride > 0 && moves != FALSE {
                let body = [vec![fact], self.facts(&[moves])].concat();
                self.rule(body, head, stride.min(u32::MAX.into()) as u32);
            }
        }
    }

    fn link_comparison(&mut self, fact: u32, id: NodeId, fields: &[Movement]) {
        let Node::Compare(comparison, a, b) = self.nodes.get(id) else { return };
        let helps = [
            !matches!(comparison, Comparison::AtLeast | Comparison::Greater),
            !matches!(comparison, Comparison::AtMost | Comparison::Less),
        ];
        let mut helpful = Vec::new();
        list_helpful(self.nodes, a, helps, &mut helpful);
        list_helpful(self.nodes, b, [helps[1], helps[0]], &mut helpful);
        helpful.sort_unstable();
        helpful.dedup();
        for group in helpful.chunk_by(|a, b| a.0 == b.0) {
            let (field, movement) = (group[0].0, &fields[group[0].0.index()]);
            group.iter().for_each(|(_, rising)| self.rule(vec![movement.moved[*rising]], fact, 0));
            for &(update, value) in &movement.constants {
                let [a, b] = [a, b].map(|side| interval_given(self.nodes, side, field, value));
                if a.decides(comparison, b) != Some(false) {
                    self.rule(vec![update], fact, 0);
                }
            }
        }
    }

    /// The fact that a field has moved one way, by a step or to a constant.
    fn any_move(&mut self, field: usize, movement: &Movement, rising: usize) -> u32 {
        let fact = self.helper();
        self.rule(vec![movement.moved[rising]], fact, 0);
        let range = Interval::from(self.nodes.fields[field]);
        for &(update, value) in &movement.constants {
            if [value < range.high, value > range.low][rising] {
                self.rule(vec![update], fact, 0);
            }
        }
        fact
    }
}

/// Lists (field, 1 for rising) for each move that can take `number` in one of the `wanted` directions.
fn list_helpful(
    nodes: &Nodes,
    number: NodeId,
    wanted: Directions<bool>,
    helpful: &mut Vec<(FieldId, usize)>,
) {
    let reversed = [wanted[1], wanted[0]];
    match nodes.get(number) {
        Node::Field(field) => {
            helpful.extend((0..2).filter(|rising| wanted[*rising]).map(|rising| (field, rising)))
        }
        Node::Binary(arithmetic, a, b) => {
            let times = |factor| match nodes.traits(factor).interval {
                Interval { low: 0.., .. } => wanted,
                Interval { high: ..=0, .. } => reversed,
                _ => [true, true],
            };
            let (for_a, for_b) = match arithmetic {
                Arithmetic::Subtract => (wanted, reversed),
                Arithmetic::Multiply => (times(b), times(a)),
                Arithmetic::Add | Arithmetic::Min | Arithmetic::Max => (wanted, wanted),
                Arithmetic::Divide => (times(b), [true, true]),
                Arithmetic::Remainder => ([true, true], [true, true]),
            };
            list_helpful(nodes, a, for_a, helpful);
            list_helpful(nodes, b, for_b, helpful);
        }
        _ => {}
    }
}

/// Bounds on `value` less the field's present value.
fn change(nodes: &Nodes, value: NodeId, field: FieldId) -> Interval {
    let interval = |id| nodes.traits(id).interval;
    let tighter = |a: Interval, b: Interval| Interval { low: a.low.max(b.low), high: a.high.min(b.high) };
    let loose = interval(value).combine(Arithmetic::Subtract, nodes.fields[field.index()].into());
    let Node::Binary(arithmetic, a, b) = nodes.get(value) else {
        return if nodes.get(value) == Node::Field(field) { Interval::exactly(0) } else { loose };
    };
    // Near the ends of `i64`, sums saturate and no longer add up.
    if [a, b].into_iter().any(|side| interval(side).low < i64::MIN / 4 || interval(side).high > i64::MAX / 4)
    {
        return loose;
    }
    let (from_a, from_b) = (change(nodes, a, field), change(nodes, b, field));
    match arithmetic {
        Arithmetic::Add => {
            tighter(from_a.combine(arithmetic, interval(b)), from_b.combine(arithmetic, interval(a)))
        }
        Arithmetic::Subtract => from_a.combine(arithmetic, interval(b)),
        Arithmetic::Min | Arithmetic::Max => from_a.combine(arithmetic, from_b),
        Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder => loose,
    }
}

/// Bounds on a number when one field has a known value.
fn interval_given(nodes: &Nodes, number: NodeId, field: FieldId, value: i64) -> Interval {
    match nodes.get(number) {
        Node::Field(read) if read == field => Interval::exactly(value),
        _ if !nodes.traits(number).reads_state => nodes.traits(number).interval,
        node => nodes.interval_with(node, |child| interval_given(nodes, child, field, value)),
    }
}
