//! What the game can do to an agent between ticks, whether that is alone or in a crowd.

use super::events::EventLog;
use super::{Agent, Aim};
use crate::agent::{Listed, Scope};
use crate::{Domain, Instance, Objective, Utility};
use fixedbitset::FixedBitSet;

/// Declares those methods on a type that has `fn as_agent(&mut self) -> &mut Agent<D>`.
macro_rules! controls {
    () => {
        /// Drops the plan, and forgets which goals had none. Call it when costs change or a slot is bound anew.
        ///
        /// The running action goes on only if a fresh plan, from the present state, begins with it. One that has
        /// itself used up its precondition, as eating does the apple, goes on if a plan can follow it.
        ///
        /// Of several calls during one search, the first starts that search again, and the others take effect after it.
        pub fn invalidate(&mut self) {
            self.as_agent().raw.invalidate();
        }

        /// Ends the running action without a ban, and gives it for the game to cut short. No order will.
        ///
        /// The agent keeps its goal, and plans again at the next tick. That plan may begin with the same action.
        pub fn cancel(&mut self) -> Option<D::Action> {
            self.as_agent().raw.cut_short($crate::Status::Running).as_ref().map($crate::typed::raw::typed)
        }

        /// Stops everything at once, and gives the action for the game to cut short. No order will.
        ///
        /// It drops the goal and the plan, with their job and claims. The next tick starts afresh.
        pub fn halt(&mut self) -> Option<D::Action> {
            self.as_agent().raw.halt().as_ref().map($crate::typed::raw::typed)
        }

        /// Lets plans use a banned action again, and forgets that it has failed.
        pub fn lift_ban(&mut self, action: D::Action) {
            self.as_agent().raw.lift_ban(&$crate::typed::raw::raw(action));
        }

        /// As [`with_goals`]($crate::Agent::with_goals). A plan for a goal that stays is kept.
        pub fn set_goals<G: $crate::Objective<D>>(&mut self, goals: impl IntoIterator<Item = G>) {
            self.as_agent().list_goals(goals);
        }

        /// Weighs a goal of any kind with this utility, in place of any that it had. Minus infinity rules it out.
        pub fn add_goal(&mut self, goal: impl $crate::Objective<D>, utility: $crate::Utility) {
            self.as_agent().list_goal(goal, Some(utility));
        }

        /// Takes back a goal that [`add_goal`](Self::add_goal) or [`set_goals`](Self::set_goals) gave.
        pub fn remove_goal(&mut self, goal: impl $crate::Objective<D>) {
            self.as_agent().list_goal(goal, None);
        }

        /// As [`with_verbs`]($crate::Agent::with_verbs). A plan that uses a forbidden verb is dropped.
        pub fn set_verbs(&mut self, verbs: impl IntoIterator<Item = D::Verb>) {
            self.as_agent().list_verbs(verbs);
        }

        /// Allows or forbids one verb. A plan that uses a forbidden verb is dropped.
        pub fn set_allowed(&mut self, verb: D::Verb, allowed: bool) {
            self.as_agent().raw.allow($crate::Agent::<D>::index_of(verb), allowed);
        }

        /// As [`with_uninterruptible`]($crate::Agent::with_uninterruptible), for one verb.
        pub fn set_uninterruptible(&mut self, verb: D::Verb, uninterruptible: bool) {
            let (agent, index) = (self.as_agent(), $crate::Agent::<D>::index_of(verb));
            if agent.is_uninterruptible(verb) != uninterruptible {
                let verbs = &mut agent.raw.rules_mut().uninterruptible;
                verbs.grow(index + 1);
                verbs.set(index, uninterruptible);
            }
        }

        /// As [`with_margin`]($crate::Agent::with_margin), at any time.
        pub fn set_margin(&mut self, margin: $crate::Utility) {
            self.as_agent().set_rule(|rules| &rules.margin, |rules| &mut rules.margin, margin.max(0.0));
        }

        /// As [`with_ban_time`]($crate::Agent::with_ban_time), at any time.
        pub fn set_ban_time(&mut self, time: core::time::Duration) {
            self.as_agent().set_rule(|rules| &rules.ban_time, |rules| &mut rules.ban_time, time);
        }

        /// As [`with_retry_delay`]($crate::Agent::with_retry_delay), at any time.
        pub fn set_retry_delay(&mut self, delay: core::time::Duration) {
            self.as_agent().set_rule(|rules| &rules.retry_delay, |rules| &mut rules.retry_delay, delay);
        }

        /// As [`with_search_limit`]($crate::Agent::with_search_limit), at any time.
        pub fn set_search_limit(&mut self, work: u64) {
            self.as_agent().set_rule(|rules| &rules.search_limit, |rules| &mut rules.search_limit, work);
        }

        /// As [`with_random_order`]($crate::Agent::with_random_order), at any time.
        pub fn set_random_order(&mut self, seed: Option<u64>) {
            let agent = self.as_agent();
            let shuffler = $crate::agent::Shuffler::of(seed);
            agent.set_rule(|rules| &rules.shuffler, |rules| &mut rules.shuffler, shuffler);
            agent.set_rule(|rules| &rules.order_seed, |rules| &mut rules.order_seed, seed);
        }

        /// As [`with_search`]($crate::Agent::with_search), at any time.
        #[inline(always)] // A game then links only the searches that it names.
        pub fn set_search(&mut self, search: Option<$crate::Search>) {
            let agent = self.as_agent();
            let optimizer = $crate::search::Optimizer::of(search.unwrap_or_default());
            agent.set_rule(|rules| &rules.optimizer, |rules| &mut rules.optimizer, optimizer);
            if agent.set_rule(|rules| &rules.search, |rules| &mut rules.search, search) {
                agent.raw.abandon_search();
            }
        }

        /// As [`with_reconsider_every`]($crate::Agent::with_reconsider_every), at any time. With `None` it keeps a plan for as
        /// long as that works.
        pub fn set_reconsider_every(&mut self, period: Option<core::time::Duration>) {
            let agent = self.as_agent();
            agent.set_rule(|rules| &rules.reconsider_every, |rules| &mut rules.reconsider_every, period);
            agent.raw.shorten_review();
        }

        /// As [`with_event_log`]($crate::Agent::with_event_log), at any time. Zero ends the log.
        ///
        /// At the next tick a new log says how the goals stand. That is no thought, and takes nothing from a crowd's budget.
        pub fn set_event_log(&mut self, capacity: usize) {
            self.as_agent().resize_log(capacity);
        }

        /// The events since the last call, oldest first.
        pub fn take_events(&mut self) -> impl Iterator<Item = $crate::AgentEvent<D>> {
            self.as_agent().log_mut().map(|log| log.for_game()).into_iter().flatten()
        }
    };
}
pub(crate) use controls;

impl<D: Domain> Agent<D> {
    pub(crate) fn index_of(verb: D::Verb) -> usize {
        verb.with_parts(|index, _| index as usize)
    }

    pub(crate) fn list_goals<G: Objective<D>>(&mut self, goals: impl IntoIterator<Item = G>) {
        let mut goals = goals.into_iter().peekable();
        let is_same = |own: &&Listed| {
            own.utility.is_none() && goals.next_if(|goal| Aim::from_ref(&own.goal).is(goal)).is_some()
        };
        let same = self.raw.listed().iter().take_while(is_same).count();
        if self.raw.scope() != Scope::Listed || same != self.raw.listed().len() || goals.peek().is_some() {
            let listed = self.raw.edit_goals(Scope::Listed);
            listed.truncate(same);
            listed.reserve_exact(goals.size_hint().0);
            listed.extend(goals.map(|goal| Listed { goal: Aim::new(goal.wanted()).raw, utility: None }));
        }
    }

    /// Without a utility, it takes the goal off the list.
    pub(crate) fn list_goal(&mut self, goal: impl Objective<D>, utility: Option<Utility>) {
        let is_it = |own: &Listed| Aim::from_ref(&own.goal).is(&goal);
        let (place, scope) = (self.raw.listed().iter().position(is_it), self.raw.scope());
        match (place, utility) {
            (None, None) => {}
            (Some(_), None) => self.raw.edit_goals(scope).retain(|own| !is_it(own)),
            (Some(place), _) if self.raw.listed()[place].utility == utility => {}
            (Some(place), _) => self.raw.edit_goals(scope)[place].utility = utility,
            (None, _) => {
                self.raw.edit_goals(scope).push(Listed { goal: Aim::new(goal.wanted()).raw, utility })
            }
        }
    }

    pub(crate) fn list_verbs(&mut self, verbs: impl IntoIterator<Item = D::Verb>) {
        let allowed: FixedBitSet = verbs.into_iter().map(Self::index_of).collect();
        (0..D::Verb::NAMES.len()).for_each(|verb| self.raw.allow(verb, allowed.contains(verb)));
        self.set_rule(|rules| &rules.lists_allowed_verbs, |rules| &mut rules.lists_allowed_verbs, true);
    }

    pub(crate) fn resize_log(&mut self, capacity: usize) {
        if capacity == 0 {
            self.raw.set_observer(None);
        } else if let Some(log) = self.log_mut() {
            log.capacity = capacity;
        } else {
            let log = EventLog::new(capacity, self.goal().cloned());
            self.raw.set_observer(Some(alloc::boxed::Box::new(log)));
            self.raw.owe_ranking();
        }
    }
}
