//! Says what each action does to each quantity that some threshold reads.

use super::linear::{Variable, change, difference, slopes};
use super::relaxed::{Builder, Flat};
use super::rules::Gain;
use crate::Pace;
use crate::ground::Map;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{
    FieldId, Interval, Literal, Meaning, Node, NodeId, Quantity, Rise, TRUE, Threshold, Yield, ZERO,
};

/// How deep an update is followed for the field's old value.
const DEEPEST_UPDATE: u32 = 6;

/// An action moves a variable.
#[derive(Clone, Copy)]
pub(super) struct Movement {
    action: u32,
    condition: NodeId,
    by: Interval,
    /// A field and its new value.
    update: Option<(FieldId, NodeId)>,
    /// A literal that it sets.
    literal: Option<Literal>,
}

impl Builder<'_> {
    /// The facts that together say that two numbers compare so.
    pub fn comparison(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> Vec<u32> {
        let difference = difference(self.nodes, a, b);
        let number = self.number(difference.number);
        // `sign * (a - b) >= margin`
        let mut at_least = |sign: i64, margin: i64| {
            let (scale, least) = (sign * difference.scale, margin - sign * difference.offset);
            let (quantity, least) = (Quantity::new(number, scale < 0), -(-least).div_euclid(scale.abs()));
            self.threshold(Threshold { quantity, least, is_exact: comparison == Comparison::Equal })
        };
        match comparison {
            Comparison::AtLeast => vec![at_least(1, 0)],
            Comparison::Greater => vec![at_least(1, 1)],
            Comparison::AtMost => vec![at_least(-1, 0)],
            Comparison::Less => vec![at_least(-1, 1)],
            Comparison::Equal => vec![at_least(1, 0), at_least(-1, 0)],
            Comparison::Unequal => {
                let (sides, either) = ([at_least(1, 1), at_least(-1, 1)], self.helper());
                sides.into_iter().for_each(|side| self.rule(vec![side], either));
                vec![either]
            }
        }
    }

    /// A node's place among the numbers.
    pub fn number(&mut self, node: NodeId) -> u32 {
        *self.of_number.entry(node).or_insert_with(|| {
            self.numbers.push(node);
            self.numbers.len() as u32 - 1
        })
    }

    fn threshold(&mut self, threshold: Threshold) -> u32 {
        *self.of_threshold.entry(threshold).or_insert_with(|| {
            self.meanings.push(Meaning::Threshold(threshold));
            self.meanings.len() as u32 - 1
        })
    }

    /// Gives the actions their yields, and returns for each quantity the fact that it has been raised.
    pub async fn link_numbers(
        &mut self,
        pace: &Pace,
        actions: &mut [Flat],
        gains: &[(u32, NodeId, Gain)],
        row_of_bit: &[u32],
    ) -> Vec<u32> {
        let (mut moved, mut cleared) =
            (Map::<Variable, Vec<Movement>>::default(), Map::<u32, Vec<Movement>>::default());
        for &(action, condition, gain) in gains {
            pace.spend(500).await;
            let movement = |by: Interval, update| {
                let by = if condition == TRUE { by } else { by.union(Interval::exactly(0)) };
                Movement { action, condition, by, update, literal: None }
            };
            let flip =
                |value| movement(if value { Interval::MAYBE } else { Interval { low: -1, high: 0 } }, None);
            match gain {
                Gain::Literal(literal) => {
                    let movement = Movement { literal: Some(literal), ..flip(literal.value()) };
                    moved.entry(Variable::Bit(literal.bit())).or_default().push(movement)
                }
                Gain::Cleared(first) => {
                    cleared.entry(row_of_bit[first as usize]).or_default().push(flip(false))
                }
                Gain::Update(field, value) => {
                    let by = change(self.nodes, value, field, DEEPEST_UPDATE);
                    moved.entry(Variable::Field(field)).or_default().push(movement(by, Some((field, value))));
                }
            }
        }
        let mut raised = Vec::new();
        // A yield's own conditions may add numbers.
        while let Some(&node) = self.numbers.get(raised.len() / 2) {
            let number = raised.len() as u32 / 2;
            raised.extend([self.helper(), self.helper()]);
            let mut parts = Vec::new();
            for (variable, slope) in slopes(self.nodes, node) {
                let cleared = if let Variable::Bit(bit) = variable {
                    cleared.get(&row_of_bit[bit as usize])
                } else {
                    None
                };
                parts.extend(
                    moved
                        .get(&variable)
                        .into_iter()
                        .chain(cleared)
                        .flatten()
                        .map(|movement| (*movement, slope)),
                );
            }
            parts.sort_by_key(|(movement, _)| movement.action);
            pace.spend(1500 + 100 * parts.len()).await;
            for parts in parts.chunk_by(|a, b| a.0.action == b.0.action) {
                for quantity in [false, true].map(|negated| Quantity::new(number, negated)) {
                    let is_written = |field| {
                        let movements = moved.get(&Variable::Field(field)).map_or(&[][..], |list| list);
                        movements.binary_search_by_key(&parts[0].0.action, |movement| movement.action).is_ok()
                    };
                    self.add_yield(
                        &mut actions[parts[0].0.action as usize],
                        quantity,
                        raised[quantity.index()],
                        parts,
                        &is_written,
                    );
                }
                pace.spend(self.take_effort()).await;
            }
        }
        pace.each(300, moved.into_values().chain(cleared.into_values()), drop).await;
        raised
    }

    /// `parts` are an action's movements of what the quantity reads, each with the number's slope.
    fn add_yield(
        &mut self,
        action: &mut Flat,
        quantity: Quantity,
        raised: u32,
        parts: &[(Movement, Interval)],
        is_written: &dyn Fn(FieldId) -> bool,
    ) {
        let highest =
            |bounds: Interval| quantity.of(if quantity.is_negated() { bounds.low } else { bounds.high });
        let each = parts.iter().map(|(movement, slope)| movement.by.combine(Arithmetic::Multiply, *slope));
        let by = each.fold(Interval::exactly(0), |sum, part| sum.combine(Arithmetic::Add, part));
        let (node, most) = (self.numbers[quantity.number() as usize], highest(by));
        if most <= 0 {
            return;
        }
        let mut rise = if by.low == by.high {
            Rise::Exact
        } else if most < i32::MAX.into() {
            Rise::Capped
        } else {
            Rise::Varying
        };
        let (mut ceiling, mut conditions) = (highest(self.nodes.traits(node).interval), Vec::new());
        if let [(Movement { condition, update, .. }, slope)] = *parts {
            conditions.push(condition);
            if let Some((field, value)) = update.filter(|_| rise != Rise::Exact) {
                let is_alone = self.nodes.get(node) == Node::Field(field);
                if is_alone {
                    ceiling = ceiling.min(highest(self.nodes.traits(value).interval));
                }
                let old = self.nodes.add(Node::Field(field));
                let step = difference(self.nodes, value, old);
                rise = match self.nodes.get(value) {
                    Node::Integer(_) if is_alone => Rise::Reset,
                    _ if step.number == ZERO => rise,
                    Node::Binary(Arithmetic::Min | Arithmetic::Max, ..) => rise,
                    Node::Binary(Arithmetic::Add, base, amount) if base == old => {
                        // Of `x += amount`, it is enough to know the amount's sign.
                        let helpful = match (slope.low >= 0, slope.high <= 0, quantity.is_negated()) {
                            (true, _, false) | (_, true, true) => Comparison::Greater,
                            (true, _, true) | (_, true, false) => Comparison::Less,
                            (false, false, _) => Comparison::Unequal,
                        };
                        // A hook's sign is not worth a question to the game in each search.
                        if !self.nodes.traits(amount).calls_hook {
                            conditions.push(self.nodes.compare(helpful, amount, ZERO));
                        }
                        match (self.nodes.get(step.number), u8::try_from(step.scale.abs())) {
                            (Node::Field(source), Ok(factor))
                                if is_alone && source != field && step.offset == 0 =>
                            {
                                let negated = (step.scale < 0) != quantity.is_negated();
                                let from = Quantity::new(self.number(step.number), negated);
                                if factor == 1 && is_written(source) {
                                    Rise::Transfer(from)
                                } else {
                                    Rise::Rate(from, factor)
                                }
                            }
                            _ => Rise::Varying,
                        }
                    }
                    _ => Rise::Varying,
                };
            }
        }
        let mut helpful = parts
            .iter()
            .filter(|(movement, slope)| highest(movement.by.combine(Arithmetic::Multiply, *slope)) > 0);
        if let (Rise::Capped, Some((only, _)), None) = (rise, helpful.next(), helpful.next()) {
            rise = only.literal.map_or(rise, Rise::Flip);
        }
        for fact in &action.body {
            match self.meanings[*fact as usize] {
                Meaning::Threshold(limit)
                    if limit.quantity == quantity.opposite() && most < i32::MAX.into() =>
                {
                    ceiling = ceiling.min(most.saturating_sub(limit.least));
                }
                _ => {}
            }
        }
        let gained = Yield { rule: 0, action: parts[0].0.action, quantity, rise, most, ceiling };
        let mut body = self.facts(&conditions);
        body.retain(|fact| !action.body.contains(fact));
        if body.is_empty() {
            action.heads.push(raised);
            return action.yields.push(gained);
        }
        let taken = self.helper();
        action.heads.push(taken);
        body.push(taken);
        self.free.push(Flat { body, heads: vec![raised], yields: vec![gained] });
    }
}
