//! The task without deletes, which the heuristics solve.

use super::aligned::Aligned;
use super::column::Column;
use super::expressions::NodeId;
use super::ids::{OperatorId, PriceId};
use super::layout::parts;
use super::lists::Lists;
use super::literal::{Literal, Pairing};
use super::quantities::{Quantities, Threshold};
use super::records::Records;
use core::ops::Range;

/// The most facts in a rule's body, so that a byte can count them.
pub const LONGEST_BODY: usize = 128;

/// A rule's progress in the additive heuristic, packed so that one addition updates it and one read fires it.
///
/// From the low bits up: how many facts it waits for, its only head, and its cost so far. A rule of weight 2 that
/// waits for two facts and gives fact 7 starts as (2, 7, 2). When a fact comes at cost 5, adding `(5 << 24) - 1`
/// makes that (1, 7, 7). When the other comes at cost 6 it is (0, 7, 13): fact 7 can be had for 13.
#[derive(Clone, Copy, Debug)]
pub struct Counter(pub u64);

impl Counter {
    /// In place of a head: look the heads up.
    pub const MANY_HEADS: u32 = 0xfffc;
    /// In place of a head: look up the heads and the yields.
    pub const YIELDS: u32 = 0xfffd;
    /// In place of a head: the weight is not in the counter, and has to be asked for.
    pub const UNPRICED: u32 = 0xfffe;
    /// In place of a head: the same, for a rule with yields.
    pub const UNPRICED_YIELDS: u32 = 0xffff;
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

    /// Its only head, or one of the marks.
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
    /// Facts are literals, tests, thresholds and helpers, in that order. Rules are actions, which stand for some
    /// operators and bear their cost, then free rules, then links, then hops.
    ///
    /// A link says that a raised quantity may meet a threshold. A hop is an action that goes from one place straight to
    /// another, where every two places have one. Both need one fact, and are kept out of the counters' way.
    ///
    /// The last free rules may be pointers. A pointer for `lies(s) == here` needs `here` to be where `s` lies in the state
    /// in hand, and so stands for a rule for each place. Its body in the table is empty, which is a weaker relaxation.
    Relaxed / OwnedRelaxed {
        /// How many facts there are.
        facts: u32,
        /// How many rules are actions.
        actions: u32,
        /// The first rule that is a link or a hop.
        first_link: u32,
        /// The first rule that is a hop.
        first_hop: u32,
        /// For each of the first facts, its literal.
        literals: Column<'a>,
        /// For each of the next facts, a condition that makes it true in a state, and that no rule makes true.
        tests: Column<'a>,
        /// For each rule, its [`Counter`] with the literals of the level's starting state applied.
        counters: Records<'a, 1>,
        /// As words, the rules before the links whose counters wait for nothing.
        ready: Column<'a>,
        /// The facts of those literals.
        initial: Column<'a>,
        /// For each rule, the facts that it needs.
        bodies: Aligned<'a>,
        /// For each rule, the facts that it gives.
        heads: Aligned<'a>,
        /// For each fact, the rules before the links that need it.
        triggers: Aligned<'a>,
        /// For each fact, the links and hops that need it.
        unary: Lists<'a>,
        /// The facts that hops need.
        hubs: Column<'a>,
        /// For each fact, the rules that give it.
        supporters: Lists<'a>,
        /// For each declared goal's row, its facts. Empty in the task for goals built at run time.
        goals: Lists<'a>,
        /// Its numbers.
        quantities: Quantities<'a>,
    }
    private {
        /// For each 32 literals: a bit for each that has a fact, and how many before them have one.
        fact_of_literal: Records<'a, 2>,
        /// For each pointer, its [`Pairing`].
        pointers: Records<'a, 3>,
        /// For each action and then each hop, its operators' price.
        price: Column<'a>,
        /// For each action and then each hop, its operators.
        members: Lists<'a>,
        /// For each operator: one more than its rule, or zero if it gives nothing of use.
        action_of: Column<'a>,
    }
}

/// What makes a fact true in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// A bit.
    Literal(Literal),
    /// A condition.
    Test(NodeId),
    /// A number.
    Threshold(Threshold),
    /// Nothing: only rules give it.
    Helper,
}

impl<'a> Relaxed<'a> {
    /// What makes a fact true in a state.
    #[inline]
    pub fn meaning(&self, fact: u32) -> Meaning {
        if fact < self.literals.len() {
            Meaning::Literal(Literal(self.literals.get(fact)))
        } else if fact < self.first_threshold() {
            Meaning::Test(self.tests.get(fact - self.literals.len()))
        } else if fact < self.first_helper() {
            Meaning::Threshold(self.quantities.threshold(fact - self.first_threshold()))
        } else {
            Meaning::Helper
        }
    }

    /// The first fact that is a threshold or a helper.
    #[inline(always)]
    pub fn first_threshold(&self) -> u32 {
        self.literals.len() + self.tests.len()
    }

    /// The first fact that is a helper.
    #[inline(always)]
    pub fn first_helper(&self) -> u32 {
        self.first_threshold() + self.quantities.threshold_count()
    }

    /// A literal's fact, if some rule or goal needs it.
    #[inline(always)]
    pub fn fact_of(&self, literal: Literal) -> Option<u32> {
        let [bits, before] = self.fact_of_literal.get(literal.0 / 32);
        let up_to = bits << (31 - literal.0 % 32);
        (up_to >> 31 != 0).then(|| before + up_to.count_ones() - 1)
    }

    /// The rules that are pointers.
    #[inline(always)]
    pub fn pointers(&self) -> Range<u32> {
        self.first_link - self.pointers.count()..self.first_link
    }

    /// The fact that a pointer needs in `state`. Without one it cannot fire.
    pub fn pointee(&self, rule: u32, state: &[u64]) -> Option<u32> {
        let [a, b, count] = self.pointers.get(rule - self.pointers().start);
        self.fact_of(Pairing { a, b, count }.counterpart(state)?)
    }

    /// An operator's rule, if it gives something of use.
    #[inline(always)]
    pub fn rule_of(&self, operator: OperatorId) -> Option<u32> {
        self.action_of.get(operator.0).checked_sub(1)
    }

    /// Whether a rule stands for operators.
    #[inline(always)]
    pub fn is_action(&self, rule: u32) -> bool {
        rule < self.actions || rule >= self.first_hop
    }

    /// The price of an action or hop.
    #[inline(always)]
    pub fn price(&self, rule: u32) -> PriceId {
        PriceId(self.price.get(self.slot(rule)))
    }

    /// The operators of an action or hop.
    #[inline(always)]
    pub fn members(&self, rule: u32) -> impl ExactSizeIterator<Item = OperatorId> + Clone + use<'a> {
        self.members.get(self.slot(rule)).map(OperatorId)
    }

    #[inline(always)]
    fn slot(&self, rule: u32) -> u32 {
        if rule < self.actions { rule } else { rule - self.first_hop + self.actions }
    }
}
