//! All that one search reads.

use crate::engine::{Engine, Target};
use bitplan_tables::model::Comparison;
pub(super) use bitplan_tables::ones;
use bitplan_tables::{Effect, Indexes, Literal, Node, NodeId, OperatorId, Relaxed, ZERO};

pub(super) struct Task<'a> {
    pub engine: Engine<'a>,
    pub indexes: Indexes<'a>,
    pub relaxed: Relaxed<'a>,
    pub target: &'a Target,
    pub start: &'a [u64],
}

/// Past this many achievers of a literal, it is quicker to look through the applicable operators.
const SHORT_LIST: usize = 48;

impl<'a> Task<'a> {
    pub fn new(engine: Engine<'a>, target: &'a Target, start: &'a [u64]) -> Self {
        let (indexes, relaxed) = (engine.tables.indexes(), engine.tables.relaxed(target.row.is_some()));
        Self { engine, indexes, relaxed, target, start }
    }

    #[inline]
    pub fn reached(&mut self, state: &[u64]) -> bool {
        self.engine.reached(self.target, state)
    }

    /// Whether some verb has a utility.
    pub fn is_ranked(&self) -> bool {
        self.engine.operators.prices().any(|price| price.utility() != ZERO)
    }

    pub fn achievers(&self, literal: Literal) -> impl ExactSizeIterator<Item = OperatorId> + use<'a> {
        self.indexes.writers.get(self.indexes.list_of_literal(literal)).map(OperatorId)
    }

    /// Visits the operators whose literals hold in `state`.
    #[inline]
    pub fn for_candidates(&mut self, state: &[u64], mut visit: impl FnMut(&mut Self, OperatorId)) {
        for (word, index) in state.iter().zip(0..) {
            for bit in ones(word & self.indexes.keys.word(index)) {
                for operator in self.indexes.keyed.get(64 * index + bit).map(OperatorId) {
                    if self.engine.operators.get(operator).pre().skip(1).all(|literal| literal.holds(state)) {
                        visit(self, operator);
                    }
                }
            }
        }
        for operator in self.indexes.unkeyed.iter().map(OperatorId) {
            if self.engine.operators.get(operator).pre().all(|literal| literal.holds(state)) {
                visit(self, operator);
            }
        }
    }

    /// Visits the operators that are applicable in `state` and may set `literal`, which is false there.
    #[inline]
    pub fn for_achievers(
        &mut self,
        literal: Literal,
        state: &[u64],
        mut visit: impl FnMut(&mut Self, OperatorId),
    ) {
        let achievers = self.achievers(literal);
        if achievers.len() <= SHORT_LIST {
            for operator in achievers {
                if self.engine.applicable(operator, state) {
                    visit(self, operator);
                }
            }
            return;
        }
        self.for_candidates(state, |task, operator| {
            let view = task.engine.operators.get(operator);
            let sets = match view.plain_effects() {
                Some(mut effects) => effects.any(|set| set == literal),
                None => view.effects().any(|effect| match effect {
                    Effect::Clear(_, bits) => !literal.value() && bits.contains(literal.bit()),
                    Effect::Set(_, set) => set == literal,
                    Effect::Store(..) => false,
                }),
            };
            if sets && task.engine.passes(operator, state) {
                visit(task, operator);
            }
        });
    }

    /// How far a comparison is from true: zero if it holds, and one for a false test of another kind.
    pub fn gap(&mut self, test: NodeId, state: &[u64]) -> u64 {
        match self.engine.expressions.node(test) {
            Node::Compare(comparison, a, b) => {
                gap(comparison, self.engine.integer(a, state), self.engine.integer(b, state))
            }
            _ => u64::from(!self.engine.test(test, state)),
        }
    }

    /// The same for one of the target's bounds.
    pub fn bound_gap(&self, bound: usize, state: &[u64]) -> u64 {
        let bound = self.target.bounds[bound];
        gap(bound.comparison, self.engine.expressions.field(bound.field).get(state), bound.value)
    }
}

fn gap(comparison: Comparison, a: i64, b: i64) -> u64 {
    if comparison.holds(a, b) { 0 } else { a.abs_diff(b).saturating_add(u64::from(!comparison.holds(0, 0))) }
}

/// Whether two states are the same in the bits of a mask.
#[inline]
pub(super) fn agree(a: &[u64], b: &[u64], mask: &[u64]) -> bool {
    a.iter().zip(b).zip(mask).all(|((a, b), mask)| (a ^ b) & mask == 0)
}
