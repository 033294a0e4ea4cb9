//! The game's side of a search: hooks, and actions that this character may not take.

use super::Engine;
use super::memo::Memo;
use super::memory::weigh;
use super::quotes::Questions;
use crate::effort;
use crate::list::List;
use alloc::vec::Vec;
use bitplan_tables::model::Returns;
use bitplan_tables::{Items, OperatorId, Tables};

/// Answers hooks by index, given their arguments' object ids.
pub trait Game {
    /// A `bool` hook.
    fn condition(&mut self, hook: u32, arguments: Items<'_>) -> bool;

    /// A `Cost` hook.
    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32;

    /// A `Utility` hook.
    fn utility(&mut self, hook: u32, arguments: Items<'_>) -> f32;

    /// What was [kept](Self::keep) for a call, which is a hook with its arguments.
    fn recall(&mut self, _call: u32) -> Option<u32> {
        None
    }

    /// Offers the answer to a call, so that other engines need not ask for it.
    fn keep(&mut self, _call: u32, _answer: u32) {}

    /// Whether [`allows`](Self::allows) is to be asked at all. It must not change during a search.
    fn restricts(&self) -> bool {
        false
    }

    /// Whether plans may use this operator. A search asks at most once for each.
    fn allows(&mut self, _operator: OperatorId) -> bool {
        true
    }

    /// Whether [`surcharge`](Self::surcharge) is to be asked at all. It must not change during a search.
    fn has_surcharges(&self) -> bool {
        false
    }

    /// What this operator costs on top of its own cost, such as a wait for an object. A search asks at most once for each.
    fn surcharge(&mut self, _operator: OperatorId) -> u32 {
        0
    }
}

/// Answers each hook with its declared default, or else with `true`, 1 and 0.
#[derive(Clone, Debug)]
pub struct DefaultHooks(Vec<Returns>);

impl DefaultHooks {
    /// The defaults of the domain that these tables were compiled from.
    pub fn new(tables: Tables<'_>) -> Self {
        Self(tables.domain().hooks.iter().map(|hook| hook.returns).collect())
    }
}

impl Game for DefaultHooks {
    fn condition(&mut self, hook: u32, _: Items<'_>) -> bool {
        self.0[hook as usize] != Returns::Bool(Some(false))
    }

    fn cost(&mut self, hook: u32, _: Items<'_>) -> u32 {
        if let Returns::Cost(Some(cost)) = self.0[hook as usize] { cost } else { 1 }
    }

    fn utility(&mut self, hook: u32, _: Items<'_>) -> f32 {
        if let Returns::Utility(Some(utility)) = self.0[hook as usize] { utility } else { 0.0 }
    }
}

/// What the game has said since the last [`forget`](Self::forget).
#[derive(Clone, Debug, Default)]
pub struct Answers {
    calls: List<Option<u32>>,
    allowed: List<Option<bool>>,
    surcharges: List<Option<u32>>,
    /// Those two also say what the clock has in store.
    pub(super) is_delayed: bool,
    pub(super) memo: Memo,
    pub(super) questions: Questions,
}

weigh!(Answers: calls, allowed, surcharges, memo, questions);

impl Answers {
    /// Drops every answer, and keeps the memory.
    pub fn forget(&mut self) {
        self.calls.clear();
        self.allowed.clear();
        self.surcharges.clear();
        self.is_delayed = false;
        self.memo.forget();
        self.questions.clear();
    }

    /// The answer to a call, if that has been asked.
    #[inline]
    pub(super) fn to_call(&self, call: u32) -> Option<u32> {
        self.calls.get(call as usize).copied().flatten()
    }

    /// What the game [says](Game::allows) of an operator. The first question counts toward `effort`.
    #[inline]
    pub(crate) fn allows(&mut self, game: &mut dyn Game, operator: OperatorId, effort: &mut u64) -> bool {
        *slot(&mut self.allowed, operator).get_or_insert_with(|| {
            *effort += effort::engine::RESTRICTION;
            game.allows(operator)
        })
    }

    /// The same for its [surcharge](Game::surcharge).
    #[inline]
    pub(crate) fn surcharge(&mut self, game: &mut dyn Game, operator: OperatorId, effort: &mut u64) -> u32 {
        *slot(&mut self.surcharges, operator).get_or_insert_with(|| {
            *effort += effort::engine::RESTRICTION;
            game.surcharge(operator)
        })
    }
}

/// Where the answer about an operator is kept. The list grows in powers of two, so it takes at most twice what the level can need.
#[inline]
fn slot<T: Clone>(answers: &mut List<Option<T>>, operator: OperatorId) -> &mut Option<T> {
    if answers.len() <= operator.index() {
        answers.resize((operator.index() + 1).next_power_of_two(), None);
    }
    &mut answers[operator.index()]
}

impl Engine<'_> {
    #[inline]
    pub(super) fn ask(&mut self, call: u32, ask: impl FnOnce(&mut dyn Game, u32, Items<'_>) -> u32) -> u32 {
        let (calls, game, effort) = (self.expressions.calls, &mut *self.game, &mut self.effort);
        let ask = || {
            *effort += effort::engine::QUESTION;
            game.recall(call).unwrap_or_else(|| {
                let mut items = calls.get(call);
                let answer = ask(game, items.next().unwrap_or(0), items);
                game.keep(call, answer);
                answer
            })
        };
        let Some(answers) = &mut self.answers else { return ask() };
        if answers.calls.is_empty() {
            answers.calls.resize(calls.len() as usize, None);
        }
        *answers.calls[call as usize].get_or_insert_with(ask)
    }

    /// Whether the game forbids or surcharges some operators, so that those with one price in the tables may differ.
    #[inline]
    pub(crate) fn is_restricted(&self) -> bool {
        self.restricted | self.surcharged
    }

    /// Surcharges each operator by the delay of its window, or closes it if that is `shut`.
    pub(crate) fn impose_delays(&mut self, delays: &[u32], shut: u32) {
        self.lift_delays();
        let (Some(answers), timing) = (&mut self.answers, self.tables.timing()) else { return };
        for operator in self.operators.ids() {
            match delays[timing.of(operator).0 as usize] {
                0 => continue,
                delay if delay == shut => *slot(&mut answers.allowed, operator) = Some(false),
                delay => {
                    *slot(&mut answers.surcharges, operator) =
                        Some(self.game.surcharge(operator).saturating_add(delay))
                }
            }
            answers.is_delayed = true;
        }
        self.effort += effort::timetable::DELAY_PER_OPERATOR * u64::from(self.operators.count());
        self.restricted |= answers.is_delayed;
        self.surcharged |= answers.is_delayed;
    }

    pub(crate) fn lift_delays(&mut self) {
        if let Some(answers) = self.answers.as_mut().filter(|answers| answers.is_delayed) {
            answers.allowed.clear();
            answers.surcharges.clear();
            answers.is_delayed = false;
            self.restricted = self.game.restricts();
            self.surcharged = self.game.has_surcharges();
        }
    }

    /// Whether the game adds to the cost of some operators.
    #[inline]
    pub(crate) fn has_surcharges(&self) -> bool {
        self.surcharged
    }

    /// What the game adds to an operator's cost.
    #[inline(always)]
    pub(crate) fn surcharge(&mut self, operator: OperatorId) -> u32 {
        if self.surcharged { self.ask_surcharge(operator) } else { 0 }
    }

    #[inline(never)]
    fn ask_surcharge(&mut self, operator: OperatorId) -> u32 {
        let Some(answers) = &mut self.answers else { return self.game.surcharge(operator) };
        answers.surcharge(self.game, operator, &mut self.effort)
    }

    /// The first of the allowed operators with the least surcharge, and that surcharge.
    #[inline]
    pub(crate) fn least_surcharged(
        &mut self,
        operators: impl Iterator<Item = OperatorId>,
        mut suits: impl FnMut(&Self, OperatorId) -> bool,
    ) -> Option<(OperatorId, u32)> {
        let mut best = None;
        for operator in operators {
            if !suits(self, operator) || !self.allows(operator) {
                continue;
            }
            let surcharge = self.surcharge(operator);
            if surcharge == 0 {
                return Some((operator, 0));
            }
            if best.is_none_or(|(_, least)| surcharge < least) {
                best = Some((operator, surcharge));
            }
        }
        best
    }

    /// Whether the game lets plans use this operator.
    #[inline(always)]
    pub(crate) fn allows(&mut self, operator: OperatorId) -> bool {
        !self.restricted || self.ask_allowed(operator)
    }

    #[inline(never)]
    fn ask_allowed(&mut self, operator: OperatorId) -> bool {
        let Some(answers) = &mut self.answers else { return self.game.allows(operator) };
        answers.allows(self.game, operator, &mut self.effort)
    }
}
