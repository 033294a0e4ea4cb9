//! Finds the supplies: fields that actions only use up. While a supply is ample, no change to it bears on a plan.

use crate::Pace;
use crate::ground::Task;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{Effect, FieldId, Input, Node, NodeId};
use fixedbitset::FixedBitSet;

/// See [`Indexes::portions`](bitplan_tables::Indexes::portions).
pub(super) async fn portions(pace: &Pace, task: &Task) -> Vec<u32> {
    let (actions, nodes) = (&task.actions, &task.nodes);
    // A field that is read or written in any other way gets the greatest portion.
    let mut portions = vec![0; nodes.fields.len()];
    let mut note =
        |field: FieldId, portion: i64| portions[field.index()] = portion.max(portions[field.index()]);
    let with_constant = |a: NodeId, b: NodeId| match (nodes.get(a), nodes.get(b)) {
        (Node::Field(field), Node::Integer(value)) => Some((field, value)),
        _ => None,
    };
    let (mut parts, mut others) = (Vec::new(), Vec::new());
    for action in (0..actions.len()).filter(|action| !nodes.fields.is_empty() && !actions.is_plain(*action)) {
        nodes.conjuncts(actions.condition[action as usize], &mut parts);
        pace.spend(300 + 60 * parts.len()).await;
        for part in parts.drain(..) {
            match nodes.get(part) {
                Node::Compare(Comparison::AtLeast | Comparison::Greater, a, b)
                    if let Some((field, bound)) = with_constant(a, b) =>
                {
                    let is_strict = matches!(nodes.get(part), Node::Compare(Comparison::Greater, ..));
                    note(field, bound - i64::from(nodes.fields[field.index()].min) + i64::from(is_strict))
                }
                _ => others.push(part),
            }
        }
        actions.effects(action).for_each(|effect| match (effect, nodes.get(effect.node())) {
            (Effect::Store(field, _), Node::Binary(Arithmetic::Add, a, b))
                if let Some((_, step)) =
                    with_constant(a, b).filter(|(old, step)| *old == field && *step < 0) =>
            {
                note(field, step.saturating_neg())
            }
            (Effect::Store(field, value), _) => {
                note(field, i64::MAX);
                others.push(value);
            }
            (Effect::Clear(condition, _) | Effect::Set(condition, _), _) => others.push(condition),
        });
    }
    let mut seen = FixedBitSet::with_capacity(nodes.len());
    while let Some(id) = others.pop() {
        let node = Some(nodes.get(id)).filter(|_| !seen.put(id as usize));
        if let Some(Input::Field(field)) = node.and_then(|node| node.inputs().next()) {
            note(field, i64::MAX);
        }
        others.extend(node.into_iter().flat_map(|node| nodes.children_of(node)));
        pace.spend(120).await;
    }
    portions.into_iter().map(|portion| portion.try_into().unwrap_or(0)).collect()
}
