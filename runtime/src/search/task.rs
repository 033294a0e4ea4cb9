//! All that one search reads.

use super::tuning::Tuning;
use crate::effort;
use crate::engine::{Engine, Target, Time};
use crate::list::List;
use bitplan_tables::{Effect, FieldId, Indexes, Literal, OperatorId, Relaxed, Routes, ones};

pub(super) struct Task<'a> {
    pub engine: Engine<'a>,
    pub indexes: Indexes<'a>,
    pub relaxed: Relaxed<'a>,
    pub routes: Routes<'a>,
    pub target: &'a Target,
    pub start: &'a [u64],
    pub tuning: &'a Tuning,
}

/// Past this many achievers of a literal, it is quicker to look through the applicable operators.
pub(super) const SHORT_LIST: usize = 48;

impl<'a> Task<'a> {
    pub fn new(engine: Engine<'a>, target: &'a Target, start: &'a [u64], tuning: &'a Tuning) -> Self {
        let (indexes, relaxed) = (engine.tables.indexes(), engine.tables.relaxed(target.row.is_some()));
        Self {
            routes: engine.tables.routes(),
            engine: engine.at(Time::Ignored),
            indexes,
            relaxed,
            target,
            start,
            tuning,
        }
    }

    /// Counts about this many instructions as spent. All work is measured by this.
    #[inline(always)]
    pub fn spend(&mut self, instructions: usize) {
        self.engine.effort += instructions as u64;
    }

    /// The effort at which a solver that starts a step now should hand back control.
    #[inline(always)]
    pub fn slice_end(&self) -> u64 {
        self.engine.effort + u64::from(self.tuning.slice.max(1))
    }

    /// Whether all operators have one constant cost.
    pub fn is_uniform(&self) -> bool {
        let mut prices = self.engine.operators.prices();
        !self.engine.has_surcharges() && prices.len() == 1 && prices.all(|price| price.plain_cost().is_some())
    }

    #[inline]
    pub fn reached(&mut self, state: &[u64]) -> bool {
        self.engine.reached(self.target, state)
    }

    /// Whether some verb has a utility.
    pub fn is_ranked(&self) -> bool {
        self.indexes.is_ranked != 0
    }

    /// Whether a bit is part of the position.
    #[inline]
    pub fn is_position(&self, literal: Literal) -> bool {
        (literal.word() as u32) < self.routes.end_word
            && self.routes.position.word(literal.word() as u32) & literal.mask() != 0
    }

    /// Whether a literal says that the character is somewhere.
    #[inline]
    pub fn is_place(&self, literal: Literal) -> bool {
        literal.value() && self.is_position(literal)
    }

    /// A field of which more is of no use for this goal. With `true`, that is so of less.
    pub fn hindrance(&self) -> Option<(FieldId, bool)> {
        let is_wanted = |field| self.target.bounds.iter().any(|bound| bound.field == field);
        self.indexes.hindrance().filter(|(field, _)| self.target.tests.is_empty() && !is_wanted(*field))
    }

    pub fn achievers(&self, literal: Literal) -> impl ExactSizeIterator<Item = OperatorId> + use<'a> {
        self.indexes.writers.get(self.indexes.list_of_literal(literal)).map(OperatorId)
    }

    /// Lists those of some operators that are open, and whose literals all hold at the start or can be had.
    pub fn list_live(&mut self, operators: impl Iterator<Item = OperatorId>, live: &mut List<OperatorId>) {
        live.clear();
        // Neighbours mostly fail on the same literal.
        let mut bar = None;
        for operator in operators {
            self.spend(effort::portfolio::PASS_OPERATOR);
            let mut literals = self.engine.operators.get(operator).pre();
            if literals.clone().any(|literal| Some(literal) == bar) {
                continue;
            }
            self.spend(effort::portfolio::FIND_BAR);
            bar = literals.find(|literal| !literal.holds(self.start) && self.achievers(*literal).len() == 0);
            if bar.is_none() && self.engine.is_open(operator, self.start) {
                live.push(operator);
            }
        }
    }

    /// Visits the operators whose literals hold in `state`.
    #[inline]
    pub fn for_candidates(&mut self, state: &[u64], mut visit: impl FnMut(&mut Self, OperatorId)) {
        for (word, index) in state.iter().zip(0..) {
            for bit in ones(word & self.indexes.keys.word(index)) {
                let keyed = self.indexes.keyed.get(64 * index + bit);
                self.spend(effort::portfolio::KEY + effort::portfolio::KEYED_OPERATOR * keyed.len());
                for operator in keyed.map(OperatorId) {
                    if self.engine.operators.get(operator).pre().skip(1).all(|literal| literal.holds(state)) {
                        visit(self, operator);
                    }
                }
            }
        }
        self.spend(
            effort::portfolio::UNKEYED_OPERATOR * self.indexes.unkeyed.len() as usize
                + effort::portfolio::KEY_WORD * state.len(),
        );
        for operator in self.indexes.unkeyed.iter().map(OperatorId) {
            if self.engine.operators.get(operator).pre().all(|literal| literal.holds(state)) {
                visit(self, operator);
            }
        }
    }

    /// The cheapest operator that is applicable in `state`, may set `literal`, which is false there, and suits. Gives its cost too.
    pub fn cheapest_achiever(
        &mut self,
        literal: Literal,
        state: &[u64],
        suits: &mut dyn FnMut(&mut Self, OperatorId) -> bool,
    ) -> Option<(OperatorId, u32)> {
        let mut best = None;
        let is_uniform = self.is_uniform();
        let mut offer = |task: &mut Self, best: &mut Option<(OperatorId, u32)>, operator| {
            let cost = task.engine.cost(operator, state);
            if best.is_none_or(|(_, least)| cost < least) && suits(task, operator) {
                *best = Some((operator, cost));
            }
        };
        let mut achievers = self.indexes.writers.get(self.indexes.list_of_literal(literal));
        let count = achievers.len();
        if count <= SHORT_LIST {
            while !(is_uniform && best.is_some())
                && let Some(operator) = self.engine.next_applicable(&mut achievers, state)
            {
                offer(self, &mut best, operator);
            }
            self.spend(effort::portfolio::ACHIEVER * (count - achievers.len()));
            return best;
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
                offer(task, &mut best, operator);
            }
        });
        best
    }
}

/// Whether two states are the same in the bits of a mask.
#[inline]
pub(super) fn agree(a: &[u64], b: &[u64], mask: &[u64]) -> bool {
    a.iter().zip(b).zip(mask).all(|((a, b), mask)| (a ^ b) & mask == 0)
}
