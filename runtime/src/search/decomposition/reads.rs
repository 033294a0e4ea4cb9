//! What the dead ends of a decomposition have read. While none of that changes, they stay dead ends.

use super::{Context, Decomposition, Entry};
use crate::effort;
use crate::engine::memory::weigh;
use crate::engine::{Clock, Engine, Reads, Target, mark};
use crate::list::List;
use bitplan_tables::{Input, Literal, MethodId, NodeId, OperatorId};
use core::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Reasons {
    /// Only agents ask.
    pub are_wanted: bool,
    /// The bits that rejected methods and failed steps read.
    pub rejections: List<u64>,
    /// The bits that decided what the steps before those did.
    pub effects: List<u64>,
    /// Their conditions that ask hooks.
    pub hooked: List<NodeId>,
    /// A hook has had a say in a hole, a ranking or an effect.
    asks_hooks: bool,
}

weigh!(Reasons: rejections, effects, hooked);

impl Reasons {
    pub(super) fn clear(&mut self, words: usize) {
        if self.are_wanted {
            self.rejections.reset(words, 0);
            self.effects.reset(words, 0);
            self.hooked.clear();
            self.asks_hooks = false;
        }
    }

    #[inline(always)]
    pub(super) fn literal(&mut self, literal: Literal) {
        if self.are_wanted {
            self.rejections[literal.word()] |= literal.mask();
        }
    }

    /// These bits bear on a hole's plan, or on its having none.
    pub(super) fn hole(&mut self, mask: &[u64], has_plan: bool, asks_hooks: bool) {
        self.asks_hooks |= asks_hooks;
        let known = if has_plan { &mut self.effects } else { &mut self.rejections };
        known.iter_mut().zip(mask).for_each(|(known, word)| *known |= word);
    }

    pub(super) fn ranked(&mut self, engine: &mut Engine<'_>, utility: Option<NodeId>) {
        if let Some(node) = utility.filter(|_| self.are_wanted) {
            self.asks_hooks |= mark_test(engine, core::iter::empty(), node, &mut self.effects);
        }
    }

    /// A hole needs no plan.
    pub(super) fn met(&mut self, engine: &mut Engine<'_>, hole: &Target) {
        if self.are_wanted {
            Reads(engine, &mut self.effects).target(hole);
            self.asks_hooks |= mark_test(engine, core::iter::empty(), hole.condition, &mut self.effects);
        }
    }

    fn condition(&mut self, engine: &mut Engine<'_>, node: NodeId) {
        let asks = mark_test(engine, core::iter::empty(), node, &mut self.rejections);
        if let (true, Err(place)) = (asks, self.hooked.binary_search(&node)) {
            self.hooked.insert(place, node);
        }
    }

    #[inline(never)]
    pub(super) fn rejected(&mut self, context: &mut Context<'_, '_>, methods: Range<u32>) {
        context.engine.effort += effort::decomposition::REJECTED_METHOD * methods.len() as u64;
        for method in methods.map(|id| context.hierarchy.method(MethodId(id))) {
            method.needs.for_each(|index| self.literal(context.hierarchy.need(index).0));
            self.condition(context.engine, method.condition);
        }
    }

    /// None of an action's operators applies.
    #[inline(never)]
    pub(super) fn blocked(&mut self, engine: &mut Engine<'_>, rows: Range<u32>) {
        let (operators, rows) = (engine.operators, if self.are_wanted { rows } else { 0..0 });
        for (id, operator) in rows.map(OperatorId).map(|id| (id, operators.get(id))) {
            operator.pre().for_each(|literal| self.literal(literal));
            [operator.condition(), operator.price().guard(), engine.timing_of(id)[0]]
                .into_iter()
                .for_each(|node| self.condition(engine, node));
        }
    }

    #[inline(never)]
    pub(super) fn target(&mut self, engine: &mut Engine<'_>, target: &Target) {
        if self.are_wanted {
            target.literals.iter().for_each(|literal| self.literal(*literal));
            self.condition(engine, target.condition);
        }
    }

    /// A step would end too late.
    pub(super) fn clock(&mut self, Clock(field): Clock) {
        if self.are_wanted {
            self.rejections[field.word()] |= field.mask();
        }
    }

    /// A step would undo one of these goals.
    #[inline(never)]
    pub(super) fn kept(&mut self, engine: &mut Engine<'_>, rows: &[u32]) {
        if self.are_wanted {
            engine.goal_reads(rows, &mut |expressions, input| mark(expressions, input, &mut self.rejections));
        }
    }

    /// An operator runs, out of this many for its action.
    #[inline(always)]
    pub(super) fn taken(&mut self, engine: &mut Engine<'_>, operator: OperatorId, rows: usize) {
        if self.are_wanted && (rows > 1 || engine.operators.get(operator).plain_effects().is_none()) {
            Reads(engine, &mut self.effects).operator(operator);
            engine.behavior_reads(operator, &mut |_, input| self.asks_hooks |= input == Input::Hook);
        }
    }
}

impl Decomposition {
    /// Adds what the dead ends have read, and what the methods of a plan have. Says whether any asked a hook.
    pub(in crate::search) fn mark_reasons(&self, engine: &mut Engine<'_>, mask: &mut [u64]) -> bool {
        let Reasons { rejections, effects, hooked, asks_hooks, .. } = &self.reasons;
        let mut asks = *asks_hooks || !hooked.is_empty();
        mask.iter_mut().zip(rejections).zip(effects).for_each(|((word, a), b)| *word |= a | b);
        for entry in self.outline() {
            if let Entry::Method(method) = entry {
                asks |= mark_method(engine, *method, mask);
            }
        }
        asks
    }
}

/// Adds what a method tests where it starts, and says whether it asks a hook.
pub(crate) fn mark_method(engine: &mut Engine<'_>, id: MethodId, mask: &mut [u64]) -> bool {
    let hierarchy = engine.tables.hierarchy();
    let method = hierarchy.method(id);
    mark_test(engine, method.needs.map(|need| hierarchy.need(need).0), method.condition, mask)
}

/// The same for any literals and condition.
pub(crate) fn mark_test(
    engine: &mut Engine<'_>,
    literals: impl Iterator<Item = Literal>,
    condition: NodeId,
    mask: &mut [u64],
) -> bool {
    let mut asks = false;
    literals.for_each(|literal| mask[literal.word()] |= literal.mask());
    engine.reads(condition, &mut |expressions, input| {
        asks |= input == Input::Hook;
        mark(expressions, input, mask);
    });
    asks
}
