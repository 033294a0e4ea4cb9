//! Finds a number that only hinders, such as a time of day that each walk adds to.
//!
//! Take two states that differ in that number alone. If no condition turns true as it grows, and it bears on nothing but its
//! own next value, then every plan from the later state works from the earlier one, at the same cost. A number that only
//! falls, such as the time that is left, is the mirror image.

use super::linear::change;
use crate::Pace;
use crate::ground::Task;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{Effect, FieldId, Interval, Node, NodeId, Quantity};

/// How deep an update is followed for the field's old value.
const DEEPEST_UPDATE: u32 = 6;
/// How many numbers are tried, from the one that the most actions change.
const MOST_TRIES: usize = 3;

/// Which ways a value can move. A condition counts as 0 or 1.
#[derive(Clone, Copy, Default, PartialEq)]
struct Trend {
    up: bool,
    down: bool,
}

impl Trend {
    const STEADY: Self = Self { up: false, down: false };

    fn or(self, other: Self) -> Self {
        Self { up: self.up || other.up, down: self.down || other.down }
    }

    fn reversed(self) -> Self {
        Self { up: self.down, down: self.up }
    }

    fn either_way(self) -> Self {
        self.or(self.reversed())
    }
}

/// See [`Indexes::hindrance`](bitplan_tables::Indexes::hindrance).
pub(super) async fn find(pace: &Pace, task: &Task) -> Option<Quantity> {
    let mut changes = vec![(0u32, Trend::STEADY); task.nodes.fields.len()];
    for &[field, value] in task.actions.stores.items().as_chunks().0 {
        let by = change(&task.nodes, value, FieldId(field), DEEPEST_UPDATE);
        let (writers, trend) = &mut changes[field as usize];
        *writers += 1;
        *trend = trend.or(Trend { up: by.high > 0, down: by.low < 0 });
        pace.spend(300).await;
    }
    let mut candidates: Vec<_> =
        (0..).zip(changes).filter(|(_, (_, trend))| trend.up != trend.down).collect();
    pace.sort_by(&mut candidates, 20, |(_, (a, _)), (_, (b, _))| b.cmp(a)).await;
    for (field, (_, trend)) in candidates.into_iter().take(MOST_TRIES) {
        if only_hinders(pace, task, FieldId(field), trend).await {
            return Some(Quantity::new(field, trend.down));
        }
    }
    None
}

/// Whether nothing gains as a field moves along `drift`.
async fn only_hinders(pace: &Pace, task: &Task, field: FieldId, drift: Trend) -> bool {
    let mut trends = Vec::with_capacity(task.nodes.len());
    for id in 0..task.nodes.len() as NodeId {
        let node = task.nodes.get(id);
        trends.push(if node == Node::Field(field) { drift } else { trend_of(task, node, &trends) });
        pace.spend(100).await;
    }
    let trend = |node: NodeId| trends[node as usize];
    let actions = &task.actions;
    for action in 0..actions.len() {
        let keeps_order = actions.effects(action).all(|effect| match effect {
            Effect::Store(stored, value) if stored == field => trend(value).or(drift) == drift,
            Effect::Store(..) | Effect::Clear(..) | Effect::Set(..) => trend(effect.node()) == Trend::STEADY,
        });
        let cost = actions.prices.get(actions.price[action as usize])[0];
        if !keeps_order || trend(cost) != Trend::STEADY || trend(actions.condition[action as usize]).up {
            return false;
        }
        pace.spend(200).await;
    }
    task.goals.condition.iter().all(|condition| !trend(*condition).up)
}

/// How a node moves, given how those before it do.
fn trend_of(task: &Task, node: Node, trends: &[Trend]) -> Trend {
    let of = |child: NodeId| trends.get(child as usize).copied().unwrap_or(Trend { up: true, down: true });
    let of_children = task.nodes.children_of(node).map(of).fold(Trend::STEADY, Trend::or);
    let times = |part: NodeId, factor: NodeId| match task.nodes.traits(factor).interval {
        Interval { low: 0.., .. } => of(part),
        Interval { high: ..=0, .. } => of(part).reversed(),
        _ => of(part).either_way(),
    };
    match node {
        Node::And(_)
        | Node::Or(_)
        | Node::Binary(Arithmetic::Add | Arithmetic::Min | Arithmetic::Max, ..) => of_children,
        Node::Binary(Arithmetic::Subtract, a, b)
        | Node::Compare(Comparison::AtLeast | Comparison::Greater, a, b)
        | Node::Compare(Comparison::AtMost | Comparison::Less, b, a) => of(a).or(of(b).reversed()),
        Node::Binary(Arithmetic::Multiply, a, b) => times(a, b).or(times(b, a)),
        Node::Choose(condition, a, b) => of(condition).either_way().or(of(a)).or(of(b)),
        // Either way is right for any node.
        _ => of_children.either_way(),
    }
}
