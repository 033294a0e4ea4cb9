//! Comparisons as thresholds on weighted sums, and how a sum moves with the state.

use crate::ground::{Map, Nodes};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::Arithmetic;
use bitplan_tables::{FieldId, Input, Interval, Literal, Node, NodeId, ZERO};

/// Sums of parts within this size cannot saturate, so their terms may be regrouped.
const SAFE: u64 = 1 << 44;
/// How many nodes of a sum are opened. The rest stay whole.
const MOST_OPENED: usize = 4096;

/// Something of the state that a number reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Variable {
    Field(FieldId),
    /// A bit, as 0 or 1.
    Bit(u32),
}

/// A difference of two numbers, as `scale * number + offset`.
pub(super) struct Difference {
    /// The same node for all differences that are multiples of each other.
    pub number: NodeId,
    pub scale: i64,
    pub offset: i64,
}

/// `a - b`. So `2 * x + 3` less `2 * y` is 2 times `x - y`, plus 3.
pub(super) fn difference(nodes: &mut Nodes, a: NodeId, b: NodeId) -> Difference {
    let Some((terms, offset)) = terms(nodes, vec![(a, 1), (b, -1)]) else {
        // A saturated difference still has the right sign.
        return Difference {
            number: nodes.add(Node::Binary(Arithmetic::Subtract, a, b)),
            scale: 1,
            offset: 0,
        };
    };
    let Some(&(_, first)) = terms.first() else { return Difference { number: ZERO, scale: 1, offset } };
    let scale = terms.iter().fold(0, |divisor, (_, weight)| gcd(divisor, weight.abs())) * first.signum();
    let weighted = |(atom, weight): (NodeId, i64)| match nodes.integer(weight / scale) {
        _ if weight == scale => atom,
        weight => nodes.add(Node::Binary(Arithmetic::Multiply, weight, atom)),
    };
    let parts: Vec<_> = terms.into_iter().map(weighted).collect();
    Difference { number: nodes.fold(Arithmetic::Add, &parts), scale, offset }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The weighted parts of a sum that are no sums themselves, and its constant, unless it may saturate.
fn terms(nodes: &mut Nodes, mut open: Vec<(NodeId, i64)>) -> Option<(Vec<(NodeId, i64)>, i64)> {
    let (mut terms, mut offset, mut opened) = (Vec::new(), 0, 0);
    while let Some((id, weight)) = open.pop() {
        let Interval { low, high } = nodes.traits(id).interval;
        if low.unsigned_abs().max(high.unsigned_abs()).max(1).saturating_mul(weight.unsigned_abs()) > SAFE {
            return None;
        }
        opened += 1;
        let constant = |id| if let Node::Integer(value) = nodes.get(id) { Some(value) } else { None };
        match nodes.get(id) {
            Node::Integer(value) => offset += value * weight,
            _ if opened > MOST_OPENED => terms.push((id, weight)),
            Node::Binary(Arithmetic::Add, a, b) => open.extend([(a, weight), (b, weight)]),
            Node::Binary(Arithmetic::Subtract, a, b) => open.extend([(a, weight), (b, -weight)]),
            Node::Binary(Arithmetic::Multiply, a, b) => match (constant(a), constant(b)) {
                (Some(factor), _) => open.push((b, weight.checked_mul(factor)?)),
                (_, Some(factor)) => open.push((a, weight.checked_mul(factor)?)),
                _ => terms.push((id, weight)),
            },
            Node::Choose(condition, a, b) => match (nodes.get(condition), constant(a), constant(b)) {
                (Node::Literal(literal), Some(a), Some(b)) => {
                    let (set, clear) = if literal.value() { (a, b) } else { (b, a) };
                    let (bit, one) = (nodes.literal(Literal::new(literal.bit(), true)), nodes.integer(1));
                    terms.push((nodes.choose(bit, one, ZERO), weight * (set - clear)));
                    offset += weight * clear;
                }
                _ => terms.push((id, weight)),
            },
            // Whatever stays whole is still compared exactly.
            _ => terms.push((id, weight)),
        }
    }
    terms.sort_unstable();
    let merged =
        terms.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|term| term.1).sum()));
    Some((merged.filter(|(_, weight)| *weight != 0).collect(), offset))
}

/// For each variable that a number reads, bounds on how far the number moves when the variable rises by one.
pub(super) fn slopes(nodes: &mut Nodes, number: NodeId) -> Vec<(Variable, Interval)> {
    let mut slopes = Slopes::default();
    for (atom, weight) in terms(nodes, vec![(number, 1)]).map_or(vec![(number, 1)], |(terms, _)| terms) {
        match as_variable(nodes, atom) {
            Some(variable) => slopes.list.push((variable, Interval::exactly(weight))),
            None => slopes.follow(nodes, atom, if weight > 0 { RISING } else { FALLING }),
        }
    }
    slopes.list.sort_by_key(|(variable, _)| *variable);
    let sum = |same: &[(Variable, Interval)]| {
        (
            same[0].0,
            same.iter().fold(Interval::exactly(0), |sum, (_, slope)| sum.combine(Arithmetic::Add, *slope)),
        )
    };
    slopes.list.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

fn as_variable(nodes: &Nodes, atom: NodeId) -> Option<Variable> {
    match nodes.get(atom) {
        Node::Field(field) => Some(Variable::Field(field)),
        Node::Choose(condition, one, ZERO) if nodes.get(one) == Node::Integer(1) => {
            match nodes.get(condition) {
                Node::Literal(literal) if literal.value() => Some(Variable::Bit(literal.bit())),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Steep enough to stand for any slope, and no exact one.
const STEEP: i64 = i64::MAX / 4;
const RISING: Interval = Interval { low: 0, high: STEEP };
const FALLING: Interval = Interval { low: -STEEP, high: 0 };
const EITHER: Interval = Interval { low: -STEEP, high: STEEP };

/// The directions in which what is not linear moves with its inputs.
#[derive(Default)]
struct Slopes {
    list: Vec<(Variable, Interval)>,
    seen: Map<(NodeId, i64, i64), ()>,
}

impl Slopes {
    fn follow(&mut self, nodes: &Nodes, id: NodeId, way: Interval) {
        if !nodes.traits(id).reads_state || self.seen.insert((id, way.low, way.high), ()).is_some() {
            return;
        }
        let reversed = Interval { low: -way.high, high: -way.low };
        let times = |factor| match nodes.traits(factor).interval {
            Interval { low: 0.., .. } => way,
            Interval { high: ..=0, .. } => reversed,
            _ => EITHER,
        };
        let node = nodes.get(id);
        self.list.extend(node.inputs().filter_map(|input| match input {
            Input::Field(field) => Some((Variable::Field(field), way)),
            Input::Literal(literal) => {
                Some((Variable::Bit(literal.bit()), if literal.value() { way } else { reversed }))
            }
            Input::Hook => None,
        }));
        match node {
            Node::And(_)
            | Node::Or(_)
            | Node::Binary(Arithmetic::Add | Arithmetic::Min | Arithmetic::Max, ..) => {
                nodes.children_of(node).for_each(|child| self.follow(nodes, child, way));
            }
            Node::Binary(Arithmetic::Subtract, a, b) => {
                [(a, way), (b, reversed)].into_iter().for_each(|(part, way)| self.follow(nodes, part, way));
            }
            Node::Binary(Arithmetic::Multiply, a, b) => {
                [(a, times(b)), (b, times(a))]
                    .into_iter()
                    .for_each(|(part, way)| self.follow(nodes, part, way));
            }
            Node::Choose(condition, a, b) => {
                let gain = nodes.traits(a).interval.combine(Arithmetic::Subtract, nodes.traits(b).interval);
                let for_condition = if gain.low >= 0 {
                    way
                } else if gain.high <= 0 {
                    reversed
                } else {
                    EITHER
                };
                [(condition, for_condition), (a, way), (b, way)]
                    .into_iter()
                    .for_each(|(part, way)| self.follow(nodes, part, way));
            }
            // Either way is right for any node.
            _ => nodes.children_of(node).for_each(|child| self.follow(nodes, child, EITHER)),
        }
    }
}

/// Bounds on `value` less the field's present value.
pub(super) fn change(nodes: &Nodes, value: NodeId, field: FieldId, depth: u32) -> Interval {
    let interval = |id| nodes.traits(id).interval;
    let tighter = |a: Interval, b: Interval| Interval { low: a.low.max(b.low), high: a.high.min(b.high) };
    let loose = interval(value).combine(Arithmetic::Subtract, nodes.fields[field.index()].into());
    // Near the ends of `i64`, sums saturate and no longer add up.
    let is_safe = |side| interval(side).low > i64::MIN / 4 && interval(side).high < i64::MAX / 4;
    let of = |part| change(nodes, part, field, depth - 1);
    match nodes.get(value) {
        Node::Field(read) if read == field => Interval::exactly(0),
        Node::Binary(arithmetic, a, b) if depth > 0 && is_safe(a) && is_safe(b) => match arithmetic {
            Arithmetic::Add => {
                tighter(of(a).combine(arithmetic, interval(b)), of(b).combine(arithmetic, interval(a)))
            }
            Arithmetic::Subtract => of(a).combine(arithmetic, interval(b)),
            Arithmetic::Min | Arithmetic::Max => of(a).combine(arithmetic, of(b)),
            _ => loose,
        },
        // The loose bounds are right for any node.
        _ => loose,
    }
}
