//! Ground actions as relaxed rules over nodes, factored verb by verb.

use super::factor::Table;
use super::relevance::Wanted;
use crate::ground::{Interner, Nodes, Task};
use alloc::vec::Vec;
use bitplan_tables::{Literal, NodeId, TRUE};
use core::ops::Range;
use fixedbitset::FixedBitSet;

/// Something that an action brings about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Literal(Literal),
    /// A field, and its new value.
    Update(u32, NodeId),
}

pub(super) struct Rule {
    /// An id in [`Rules::outcomes`].
    pub outcome: u32,
    pub price: u32,
    /// Conditions, sorted.
    pub body: Vec<NodeId>,
    /// The actions that it stands for.
    pub members: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Rules {
    pub actions: Vec<Rule>,
    pub bystanders: Vec<Rule>,
    /// Lists of three numbers for each effect: its condition, and the effect as [`Rules::effects`] reads it.
    outcomes: Interner,
    /// The disjunctions that factoring has made, which cost nothing to use again.
    helpers: FixedBitSet,
}

const NO_FIELD: u32 = u32::MAX;

impl Rules {
    pub fn new(task: &mut Task, wanted: &Wanted) -> Self {
        let ends = &task.actions.rows.ends;
        let starts = [0].into_iter().chain(ends.iter().copied());
        let mut verbs: Vec<(usize, Range<u32>)> =
            starts.zip(ends).map(|(start, end)| start..*end).enumerate().collect();
        // The largest verbs gain most from helpers, which the smaller can then share.
        verbs.sort_by_key(|(_, actions)| core::cmp::Reverse(actions.len()));
        let mut rules = Self::default();
        for (verb, actions) in verbs {
            let factored = rules.factor(task, verb, actions.clone(), &|task, action, outcome| {
                list_literals(task, action, outcome, |literal| wanted.literals[literal.0 as usize]);
                let updates = task.actions.updates.get(action).as_chunks::<3>().0;
                outcome
                    .extend(updates.iter().filter(|[_, field, _]| wanted.fields[*field as usize]).flatten());
            });
            rules.actions.extend(factored);
            if wanted.any_goal {
                let factored = rules.factor(task, verb, actions, &|task, action, outcome| {
                    list_literals(task, action, outcome, |literal| {
                        !wanted.literals[literal.0 as usize] && !is_one_of_many(task, literal.bit() as usize)
                    });
                });
                rules.bystanders.extend(factored);
            }
        }
        rules
    }

    fn factor(
        &mut self,
        task: &mut Task,
        verb: usize,
        actions: Range<u32>,
        list_outcome: &dyn Fn(&Task, u32, &mut Vec<u32>),
    ) -> Vec<Rule> {
        let mut table = Table::new(&task.actions.shapes[verb], actions.len());
        let (mut outcome, mut conjuncts) = (Vec::new(), Vec::new());
        for action in actions {
            outcome.clear();
            list_outcome(task, action, &mut outcome);
            if outcome.is_empty() {
                continue;
            }
            let price = task.actions.price[action as usize];
            conjuncts.clear();
            conjuncts.extend_from_slice(task.actions.conjuncts.get(action));
            if task.actions.prices.get(price)[1] != TRUE {
                conjuncts
                    .iter_mut()
                    .for_each(|conjunct| *conjunct = without_guard(&mut task.nodes, *conjunct));
            }
            table.push(
                action,
                self.outcomes.insert(&outcome).0,
                price,
                task.actions.bindings.get(action),
                &conjuncts,
            );
        }
        table.factor(&mut task.nodes, &mut self.helpers)
    }

    /// An outcome's effects, each with its condition.
    pub fn effects(&self, outcome: u32) -> impl Iterator<Item = (NodeId, Effect)> {
        self.outcomes.get(outcome).as_chunks().0.iter().map(|&[condition, field, value]| {
            (
                condition,
                if field == NO_FIELD {
                    Effect::Literal(Literal(value))
                } else {
                    Effect::Update(field, value)
                },
            )
        })
    }
}

fn list_literals(task: &Task, action: u32, outcome: &mut Vec<u32>, keep: impl Fn(Literal) -> bool) {
    for (condition, literal) in task.actions.effects(action) {
        if keep(Literal(literal)) {
            outcome.extend([condition, NO_FIELD, literal]);
        }
    }
}

/// Whether a bit is one value of an object-valued fact. Every other value clears it: too many rules to keep.
fn is_one_of_many(task: &Task, bit: usize) -> bool {
    let rows = &task.facts.row_of_bit;
    [bit.wrapping_sub(1), bit + 1].into_iter().any(|beside| rows.get(beside) == Some(&rows[bit]))
}

/// A guard belongs to the price, so that its hooks are asked only when a search comes to the rule.
fn without_guard(nodes: &mut Nodes, conjunct: NodeId) -> NodeId {
    let mut parts = Vec::new();
    nodes.conjuncts(conjunct, &mut parts);
    parts.retain(|part| nodes.traits(*part).reads_state);
    nodes.and(&parts)
}
