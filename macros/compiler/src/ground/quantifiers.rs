//! Keeps large quantified formulas, so that each is ground once and not once for each action.
//!
//! "No rock lies east of me" has a part for each of 900 rocks, and is the same in the action for each rock.

use super::Grounder;
use super::interner::Map;
use super::walk::{self, Depth};
use alloc::vec::Vec;
use bitplan_tables::model::{Condition, Number, Term, encode};
use bitplan_tables::{Node, NodeId};

/// A formula of fewer steps is ground again sooner than it is looked up.
const FEWEST_STEPS: u64 = 128;
/// A kept conjunction of this many parts is not copied into each action's own.
const FEWEST_SEALED: usize = 128;

/// For each formula with the types and objects of its variables, its node.
pub(super) type Kept = Map<Vec<u8>, NodeId>;

/// A formula that may have `any`, `!any`, `all` or `sum` at its top.
#[derive(Clone, Copy)]
pub(super) enum Quantified<'f> {
    Condition(&'f Condition),
    Sum(&'f Number),
}

impl Grounder<'_> {
    /// The node of a formula, which `ground` gives unless it has been kept.
    pub(super) fn quantified(
        &mut self,
        formula: Quantified<'_>,
        ground: &mut dyn FnMut(&mut Self) -> NodeId,
    ) -> NodeId {
        let variables = match formula {
            Quantified::Condition(Condition::Exists(variables, _) | Condition::Forall(variables, _))
            | Quantified::Sum(Number::Sum(variables, _)) => &variables[..],
            Quantified::Condition(Condition::Not(part)) if let Condition::Exists(variables, _) = &**part => {
                variables
            }
            _ => return ground(self),
        };
        if self.combinations(variables) < FEWEST_STEPS {
            return ground(self);
        }
        if !self.kept.is_empty()
            && let Some(&node) = self.kept.get(&self.key_of(formula))
        {
            return match formula {
                // The first pass would have to ground it again whenever more of what it reads proves changeable.
                Quantified::Condition(_) if self.exploring => self.unknown(),
                Quantified::Sum(_) if self.exploring => self.unknown_number(),
                _ => self.sealed(node),
            };
        }
        let before = self.steps;
        let node = ground(self);
        let is_final = !self.exploring || self.nodes.traits(node).reads_state;
        // Within a cycle of derived facts, a node may hold stand-ins.
        if self.steps - before >= FEWEST_STEPS && is_final && !self.derived.is_in_cycle() {
            self.kept.insert(self.key_of(formula), node);
        }
        node
    }

    fn key_of(&self, formula: Quantified<'_>) -> Vec<u8> {
        let mut variables = Vec::new();
        let visit = &mut |term: &mut Term| self.list_variables(term, &mut variables);
        let mut key = match formula {
            Quantified::Condition(condition) => {
                walk::condition(&mut condition.clone(), Depth::Whole, visit);
                encode(condition)
            }
            Quantified::Sum(sum) => {
                walk::number(&mut sum.clone(), Depth::Whole, visit);
                encode(sum)
            }
        };
        key.push(matches!(formula, Quantified::Sum(_)).into());
        // Two verbs may write the same formula over other types.
        variables.extend(self.scope.types().map(|ty| ty.0));
        key.extend(variables.into_iter().flat_map(u32::to_le_bytes));
        key
    }

    fn list_variables(&self, term: &Term, list: &mut Vec<u32>) {
        match term {
            Term::Variable(variable) => list.push(self.scope.variable(*variable)),
            Term::Fact(atom) => atom.arguments.iter().for_each(|term| self.list_variables(term, list)),
            Term::Object(_) | Term::None => {}
        }
    }

    /// Wraps a long conjunction in a disjunction of one part, which later stages take as a whole.
    fn sealed(&mut self, id: NodeId) -> NodeId {
        let traits = self.nodes.traits(id);
        let is_long = matches!(self.nodes.get(id), Node::And(list) if self.nodes.children.get(list).len() >= FEWEST_SEALED);
        if !is_long || traits.reads_clock || traits.calls_hook {
            return id;
        }
        let (list, _) = self.nodes.children.insert(&[id]);
        self.nodes.add(Node::Or(list))
    }
}
