//! The task without deletes, which the heuristics solve.

use super::aligned::Aligned;
use super::column::Column;
use super::layout::parts;
use super::lists::Lists;

/// The most facts in a rule's body, so that a byte can count them.
pub const LONGEST_BODY: usize = 128;

/// A rule's progress in the additive heuristic, packed so that one addition updates it and one read fires it.
///
/// From the low bits up: how many facts it waits for, its only head, and its cost so far.
#[derive(Clone, Copy, Debug)]
pub struct Counter(pub u64);

impl Counter {
    /// In place of a head: look the heads up.
    pub const MANY_HEADS: u32 = 0xfffe;
    /// In place of a head: the weight is not in the counter, and has to be asked for.
    pub const UNPRICED: u32 = 0xffff;
    /// Where the cost starts.
    pub const COST_SHIFT: u32 = 24;

    /// A counter with these parts.
    #[inline]
    pub fn new(waiting: u8, head: u32, cost: u64) -> Self {
        Self(u64::from(waiting) | u64::from(head) << 8 | cost << Self::COST_SHIFT)
    }

    /// What a rule of this cost weighs. A free step still takes time, and a guide that ignores that wanders.
    #[inline]
    pub fn weight(cost: u32) -> u64 {
        cost.max(1).into()
    }

    /// How many facts it waits for.
    #[inline(always)]
    pub fn waiting(self) -> u8 {
        self.0 as u8
    }

    /// Its only head, or one of the two marks.
    #[inline(always)]
    pub fn head(self) -> u32 {
        (self.0 >> 8) as u16 as u32
    }

    /// Its weight, plus the costs of the facts that have come.
    #[inline(always)]
    pub fn cost(self) -> u64 {
        self.0 >> Self::COST_SHIFT
    }
}

parts! {
    /// Rules of the form "these facts give those". Whatever a plan can reach, the rules reach.
    ///
    /// Facts are literals, then tests, then helpers. Rules are actions, which stand for some operators and bear
    /// their cost, and then free rules.
    Relaxed / OwnedRelaxed {
        /// How many facts there are.
        facts: u32,
        /// For each of the first facts, its literal.
        literals: Column<'a>,
        /// For each of the next facts, a condition on numbers or hooks that makes it true in a state.
        tests: Column<'a>,
        /// For each literal: one more than its fact, or zero.
        fact_of_literal: Column<'a>,
        /// For each action, its operators' price.
        price: Column<'a>,
        /// For each action, its operators.
        members: Lists<'a>,
        /// For each operator: one more than its action, or zero if it gives nothing of use.
        action_of: Column<'a>,
        /// For each rule, four bytes: its [`Counter`] with the literals of the level's starting state applied.
        counters: &'a [u8],
        /// As words, the rules whose counters wait for nothing.
        ready: Column<'a>,
        /// The facts of those literals.
        initial: Column<'a>,
        /// For each rule, the facts that it needs.
        bodies: Lists<'a>,
        /// For each rule, the facts that it gives.
        heads: Lists<'a>,
        /// For each fact, the rules that need it.
        triggers: Aligned<'a>,
        /// For each fact, the rules that give it.
        supporters: Lists<'a>,
        /// For each rule that says a number can rise or fall by steps, the largest step; otherwise zero.
        stride: Column<'a>,
        /// For each declared goal's row, its facts. Empty in the task for goals built at run time.
        goals: Lists<'a>,
        /// For each field, the facts "it has fallen" and "it has risen". Empty in the task for declared goals.
        moved: Column<'a>,
    }
}
