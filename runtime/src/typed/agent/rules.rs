//! The builders and getters of an agent's rules. Their setters are among its controls.

use super::Agent;
use crate::agent::Rules;
use crate::{Domain, Objective, Search, Utility};
use core::time::Duration;

/// Declares a rule's builder and getter.
macro_rules! rules {
    ($($(#[$doc:meta])* $with:ident($parameter:ident: $given:ty), $set:ident, $get:ident: $ty:ty = $field:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        #[inline]
        pub fn $with(mut self, $parameter: $given) -> Self {
            self.$set($parameter.into());
            self
        }

        #[doc = concat!("What [`", stringify!($with), "`](Self::", stringify!($with), ") has set.")]
        pub fn $get(&self) -> $ty {
            self.raw.rules().$field
        }
    )*};
}

/// How it chooses, searches and waits.
impl<D: Domain> Agent<D> {
    /// Weighs only these goals, by their declared utilities. Of equals, the earlier comes first.
    #[must_use]
    pub fn with_goals<G: Objective<D>>(mut self, goals: impl IntoIterator<Item = G>) -> Self {
        self.set_goals(goals);
        self
    }

    /// Plans only with these verbs. A saved agent does not gain the verbs that a patch adds.
    #[must_use]
    pub fn with_verbs(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        self.set_verbs(verbs);
        self.invalidate();
        self
    }

    /// Whether it may plan with this verb.
    pub fn is_allowed(&self, verb: D::Verb) -> bool {
        !self.raw.rules().forbidden.contains(Self::index_of(verb))
    }

    /// Lets actions of these verbs run to their end, whatever changes. Only a `while:` of the verb or of a method, the removal
    /// of an object, [`cancel`](Self::cancel) and [`halt`](Self::halt) stop one.
    #[must_use]
    pub fn with_uninterruptible(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        self.raw.rules_mut().uninterruptible = verbs.into_iter().map(Self::index_of).collect();
        self
    }

    /// Whether the actions of this verb run to their end.
    pub fn is_uninterruptible(&self, verb: D::Verb) -> bool {
        self.raw.rules().uninterruptible.contains(Self::index_of(verb))
    }

    rules! {
        /// Sets by how much a goal's utility must beat that of the current goal. The default is 0.05.
        ///
        /// A margin that is negative or NaN counts as zero.
        with_margin(margin: Utility), set_margin, margin: Utility = margin;

        /// Sets how long plans avoid an action that failed. The default is five seconds.
        ///
        /// The ban doubles each time that the action fails again, up to 16 times as long, until the action succeeds.
        with_ban_time(time: Duration), set_ban_time, ban_time: Duration = ban_time;

        /// Sets how long a goal without a plan rests before hooks are asked again. The default is one second.
        with_retry_delay(delay: Duration), set_retry_delay, retry_delay: Duration = retry_delay;

        /// Sets the units of work after which it gives a search up. The default is 100,000.
        with_search_limit(work: u64), set_search_limit, search_limit: u64 = search_limit;

        /// Takes the steps of each plan in a random valid order. A seed gives the same orders on every run.
        with_random_order(seed: u64), set_random_order, random_order: Option<u64> = order_seed;

        /// Chooses which plan this agent looks for. By default that is up to the planner, and in a crowd it is the fast one.
        with_search(search: Search), set_search, search: Option<Search> = search;

        /// Sets how often, at most, it looks for a cheaper plan after a fact that bears on its goal has changed. The default is
        /// once a second.
        ///
        /// It goes on with its plan meanwhile, and takes the new one if that saves a tenth or more.
        with_reconsider_every(period: Duration), set_reconsider_every, reconsider_every: Option<Duration> = reconsider_every;
    }

    /// Says whether that changed anything. Setting the value that a rule has costs nothing.
    pub(crate) fn set_rule<T: PartialEq>(
        &mut self,
        read: fn(&Rules) -> &T,
        write: fn(&mut Rules) -> &mut T,
        value: T,
    ) -> bool {
        let is_new = *read(self.raw.rules()) != value;
        if is_new {
            *write(self.raw.rules_mut()) = value;
        }
        is_new
    }
}
