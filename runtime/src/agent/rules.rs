//! What the game sets for one character: its verbs, its patience and its margin.

use super::Agent;
use crate::scheduler::Shared;
use crate::{Domain, Instance, Search, Utility};
use core::time::Duration;
use fixedbitset::FixedBitSet;

/// Clones of an agent share their rules until one changes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    pub forbidden: FixedBitSet,
    /// The game has listed the verbs that are allowed, so one that a patch adds is not.
    pub lists_allowed_verbs: bool,
    pub uninterruptible: FixedBitSet,
    pub margin: Utility,
    pub ban_time: Duration,
    pub retry_delay: Duration,
    pub search_limit: u64,
    pub order_seed: Option<u64>,
    pub reconsider_every: Option<Duration>,
    pub search: Option<Search>,
}

static DEFAULT_RULES: Rules = Rules {
    forbidden: FixedBitSet::new(),
    lists_allowed_verbs: false,
    uninterruptible: FixedBitSet::new(),
    margin: 0.05,
    ban_time: Duration::from_secs(5),
    retry_delay: Duration::from_secs(1),
    search_limit: 100_000,
    order_seed: None,
    reconsider_every: None,
    search: None,
};

/// The index of the verb of an action, or of a verb itself.
pub(crate) fn verb_index(verb: impl Instance) -> usize {
    verb.with_parts(|index, _| index as usize)
}

/// Which verbs it may use, and which it sees through.
impl<D: Domain> Agent<D> {
    /// Plans only with these verbs. A saved agent does not gain the verbs that a patch adds.
    #[must_use]
    pub fn with_verbs(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        self.set_verbs(verbs);
        self.invalidate();
        self
    }

    /// As [`with_verbs`](Self::with_verbs). A plan that uses a forbidden verb is dropped.
    pub fn set_verbs(&mut self, verbs: impl IntoIterator<Item = D::Verb>) {
        let allowed: FixedBitSet = verbs.into_iter().map(verb_index).collect();
        (0..D::Verb::NAMES.len()).for_each(|verb| self.allow(verb, allowed.contains(verb)));
        if !self.rules().lists_allowed_verbs {
            self.rules_mut().lists_allowed_verbs = true;
        }
    }

    /// Allows or forbids one verb. A plan that uses a forbidden verb is dropped.
    pub fn set_allowed(&mut self, verb: D::Verb, allowed: bool) {
        self.allow(verb_index(verb), allowed);
    }

    fn allow(&mut self, verb: usize, allowed: bool) {
        if self.rules().forbidden.contains(verb) != allowed {
            return;
        }
        let forbidden = &mut self.rules_mut().forbidden;
        forbidden.grow(verb + 1);
        forbidden.set(verb, !allowed);
        let is_affected = |action| !allowed && verb_index(action) == verb;
        if self.action().is_some_and(is_affected) && !self.is_committed() {
            self.executor.interrupt();
            self.executor.drop_plan();
        } else if self.upcoming().any(is_affected) {
            self.executor.drop_plan();
        }
        self.start_over();
    }

    /// Whether it may plan with this verb.
    pub fn is_allowed(&self, verb: D::Verb) -> bool {
        !self.rules().forbidden.contains(verb_index(verb))
    }

    /// Lets actions of these verbs run to their end, whatever changes. Only the verb's own `while:`,
    /// [`cancel`](Self::cancel) and [`halt`](Self::halt) stop one.
    #[must_use]
    pub fn with_uninterruptible(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        self.rules_mut().uninterruptible = verbs.into_iter().map(verb_index).collect();
        self
    }

    /// As [`with_uninterruptible`](Self::with_uninterruptible), for one verb.
    pub fn set_uninterruptible(&mut self, verb: D::Verb, uninterruptible: bool) {
        if self.is_uninterruptible(verb) != uninterruptible {
            let verbs = &mut self.rules_mut().uninterruptible;
            verbs.grow(verb_index(verb) + 1);
            verbs.set(verb_index(verb), uninterruptible);
        }
    }

    /// Whether the actions of this verb run to their end.
    pub fn is_uninterruptible(&self, verb: D::Verb) -> bool {
        self.rules().uninterruptible.contains(verb_index(verb))
    }
}

/// Declares a rule's builder, setter and getter. Setting the value that it has costs nothing.
macro_rules! rules {
    ($(
        $(#[$doc:meta])*
        $with:ident($parameter:ident: $given:ty), $set:ident, $get:ident: $ty:ty = $field:ident($value:expr) $(, then $then:ident)?;
    )*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $with(mut self, $parameter: $given) -> Self {
            self.$set($parameter.into());
            self
        }

        #[doc = concat!("As [`", stringify!($with), "`](Self::", stringify!($with), "), at any time.")]
        pub fn $set(&mut self, $parameter: $ty) {
            if self.rules().$field != $value {
                self.rules_mut().$field = $value;
                $(self.$then();)?
            }
        }

        #[doc = concat!("What [`", stringify!($with), "`](Self::", stringify!($with), ") has set.")]
        pub fn $get(&self) -> $ty {
            self.rules().$field
        }
    )*};
}

/// How it chooses, searches and waits.
impl<D: Domain> Agent<D> {
    rules! {
        /// Sets by how much a goal's utility must beat that of the current goal. The default is 0.05.
        ///
        /// A margin that is negative or NaN counts as zero.
        with_margin(margin: Utility), set_margin, margin: Utility = margin(margin.max(0.0));

        /// Sets how long plans avoid an action that failed. The default is five seconds.
        with_ban_time(time: Duration), set_ban_time, ban_time: Duration = ban_time(time);

        /// Sets how long a goal without a plan rests before hooks are asked again. The default is one second.
        with_retry_delay(delay: Duration), set_retry_delay, retry_delay: Duration = retry_delay(delay);

        /// Sets the units of work after which it gives a search up. The default is 100,000.
        with_search_limit(work: u64), set_search_limit, search_limit: u64 = search_limit(work);

        /// Takes the steps of each plan in a random valid order. A seed gives the same orders on every run.
        with_random_order(seed: u64), set_random_order, random_order: Option<u64> = order_seed(seed);

        /// Chooses which plan this agent looks for. By default that is up to the planner.
        with_search(search: Search), set_search, search: Option<Search> = search(search), then abandon_search;

        /// After a fact that bears on its goal has changed, and at most this often, looks for a cheaper plan.
        ///
        /// It uses only budget that other agents leave, and goes on with its plan meanwhile. It takes the new plan if
        /// that saves a tenth or more. By default an agent keeps a plan for as long as it works.
        with_reconsider_every(period: Duration), set_reconsider_every, reconsider_every: Option<Duration> = reconsider_every(period), then prepare_review;
    }

    fn prepare_review(&mut self) {
        if let Some(period) = self.rules().reconsider_every {
            let review = &mut self.extras.make().review;
            (review.left, review.has_news) =
                (review.left.min(period), review.has_news || review.watch.0.is_empty());
        }
    }

    pub(super) fn is_review_due(&self) -> bool {
        self.extras.get().is_some_and(|extras| extras.review.is_due())
            && self.rules().reconsider_every.is_some()
            && self.executor.has_plan()
    }

    pub(super) fn rules(&self) -> &Rules {
        self.rules.as_deref().unwrap_or(&DEFAULT_RULES)
    }

    fn rules_mut(&mut self) -> &mut Rules {
        self.decision.invalidate();
        Shared::make_mut(self.rules.get_or_insert_with(|| Shared::new(DEFAULT_RULES.clone())))
    }

    #[cfg(feature = "serde")]
    pub(super) fn set_rules(&mut self, rules: Rules) {
        self.rules = (rules != DEFAULT_RULES).then(|| Shared::new(rules));
        self.prepare_review();
    }

    /// Whether an action runs that must not be interrupted.
    pub(super) fn is_committed(&self) -> bool {
        self.executor
            .ongoing()
            .is_some_and(|action| self.rules().uninterruptible.contains(verb_index(action)))
    }
}
