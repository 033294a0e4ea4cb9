//! Numbers as weighted sums of the state's variables.

use crate::engine::memory::stored;
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::model::Arithmetic;
use bitplan_tables::{Field, FieldId, Literal, Node, NodeId};

/// How deep a sum is followed.
const DEEPEST: u32 = 64;

/// A number or a flag, times a weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Term {
    /// Its list of writers. For a flag, that is of those that set it.
    pub variable: u32,
    pub weight: f32,
    pub field: Field,
    pub mask: u64,
    pub literal: Option<Literal>,
}

stored!(Term = 40);

impl Term {
    pub fn of_field(task: &Task<'_>, id: FieldId, weight: f32) -> Self {
        let field = task.engine.expressions.field(id);
        Self { variable: task.indexes.list_of_field(id), weight, field, mask: field.mask(), literal: None }
    }

    pub fn of_bit(task: &Task<'_>, bit: u32, weight: f32) -> Self {
        let (literal, field) = (Literal::new(bit, true), Field { bit, min: 0, max: 1 });
        let variable = task.indexes.list_of_literal(literal);
        Self { variable, weight, field, mask: literal.mask(), literal: Some(literal) }
    }

    pub fn is_in(&self, mask: &[u64]) -> bool {
        mask[self.field.word()] & self.mask != 0
    }

    pub fn is_flag(&self) -> bool {
        self.literal.is_some()
    }

    /// The list of the operators that may raise it.
    pub fn raisers(&self, task: &Task<'_>) -> u32 {
        match self.literal {
            Some(literal) if self.weight < 0.0 => task.indexes.list_of_literal(literal.negated()),
            _ => self.variable,
        }
    }

    /// Its place in a table that has each variable twice, once for each sign.
    pub fn key(&self) -> usize {
        2 * self.variable as usize + usize::from(self.weight < 0.0)
    }

    #[inline(always)]
    pub fn value(&self, state: &[u64]) -> f32 {
        let stored = (state[self.field.word()] & self.mask) >> (self.field.bit % 64);
        (stored as i64 + i64::from(self.field.min)) as f32 * self.weight
    }

    /// The least and the most that it can be.
    pub fn bounds(&self) -> (f32, f32) {
        let (a, b) = (self.field.min as f32 * self.weight, self.field.max as f32 * self.weight);
        if a < b { (a, b) } else { (b, a) }
    }
}

/// Adds the terms of `weight * node` to a sum and returns its constant, unless it is not linear.
pub(super) fn add(task: &mut Task<'_>, node: NodeId, weight: f32, sum: &mut List<Term>) -> Option<f32> {
    add_within(task, node, weight, sum, DEEPEST)
}

fn add_within(
    task: &mut Task<'_>,
    node: NodeId,
    weight: f32,
    sum: &mut List<Term>,
    depth: u32,
) -> Option<f32> {
    let depth = depth.checked_sub(1)?;
    task.spend(crate::effort::folded::NODE);
    let node_of = |id| task.engine.expressions.node(id);
    match node_of(node) {
        Node::Integer(value) => Some(weight * value as f32),
        Node::Field(field) => {
            sum.push(Term::of_field(task, field, weight));
            Some(0.0)
        }
        Node::Binary(arithmetic @ (Arithmetic::Add | Arithmetic::Subtract), a, b) => {
            let sign = if arithmetic == Arithmetic::Add { 1.0 } else { -1.0 };
            Some(add_within(task, a, weight, sum, depth)? + add_within(task, b, sign * weight, sum, depth)?)
        }
        Node::Binary(Arithmetic::Multiply, a, b) => match (node_of(a), node_of(b)) {
            (Node::Integer(factor), _) => add_within(task, b, weight * factor as f32, sum, depth),
            (_, Node::Integer(factor)) => add_within(task, a, weight * factor as f32, sum, depth),
            _ => None,
        },
        Node::Choose(condition, a, b) => match (node_of(condition), node_of(a), node_of(b)) {
            (Node::Literal(literal), Node::Integer(a), Node::Integer(b)) => {
                let (set, clear) = if literal.value() { (a as f32, b as f32) } else { (b as f32, a as f32) };
                sum.push(Term::of_bit(task, literal.bit(), weight * (set - clear)));
                Some(weight * clear)
            }
            _ => None,
        },
        // The engine can work out any node.
        _ => None,
    }
}
