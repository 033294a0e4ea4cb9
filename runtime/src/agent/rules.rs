//! What the game sets for one character: its verbs, its patience and its margin.

use super::Agent;
use super::lease::Shared;
use crate::{Domain, Instance, Utility};
use core::time::Duration;
use fixedbitset::FixedBitSet;

/// Clones of an agent share their rules until one changes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    pub forbidden: FixedBitSet,
    pub uninterruptible: FixedBitSet,
    pub margin: Utility,
    pub ban_time: Duration,
    pub retry_delay: Duration,
    pub search_limit: u64,
    pub order_seed: Option<u64>,
}

pub(crate) static DEFAULT_RULES: Rules = Rules {
    forbidden: FixedBitSet::new(),
    uninterruptible: FixedBitSet::new(),
    margin: 0.05,
    ban_time: Duration::from_secs(5),
    retry_delay: Duration::from_secs(1),
    search_limit: 100_000,
    order_seed: None,
};

/// The index of the verb of an action, or of a verb itself.
pub(crate) fn verb_index(verb: impl Instance) -> usize {
    verb.with_parts(|index, _| index as usize)
}

impl<D: Domain> Agent<D> {
    /// Plans only with these verbs.
    #[must_use]
    pub fn with_verbs(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        let forbidden = &mut self.rules_mut().forbidden;
        forbidden.grow(D::Verb::NAMES.len());
        forbidden.insert_range(..);
        verbs.into_iter().for_each(|verb| forbidden.remove(verb_index(verb)));
        self.invalidate();
        self
    }

    /// Allows or forbids one verb. A plan that uses a forbidden verb is dropped.
    pub fn set_allowed(&mut self, verb: D::Verb, allowed: bool) {
        if self.is_allowed(verb) == allowed {
            return;
        }
        let (index, forbidden) = (verb_index(verb), &mut self.rules_mut().forbidden);
        forbidden.grow(index + 1);
        forbidden.set(index, !allowed);
        let is_affected = |action| !allowed && verb_index(action) == index;
        if self.action().is_some_and(is_affected) && !self.is_committed() {
            self.interrupt();
            self.drop_plan();
        } else if self.upcoming().any(is_affected) {
            self.drop_plan();
        }
        self.start_over();
    }

    /// Whether it may plan with this verb.
    pub fn is_allowed(&self, verb: D::Verb) -> bool {
        !self.rules().forbidden.contains(verb_index(verb))
    }

    /// Lets actions of these verbs run to their end, whatever changes. Only [`halt`](Self::halt) stops one.
    #[must_use]
    pub fn with_uninterruptible(mut self, verbs: impl IntoIterator<Item = D::Verb>) -> Self {
        self.rules_mut().uninterruptible = verbs.into_iter().map(verb_index).collect();
        self
    }

    /// Sets by how much a goal's utility must beat that of the current goal. The default is 0.05.
    ///
    /// A margin that is negative or NaN counts as zero.
    #[must_use]
    pub fn with_margin(mut self, margin: Utility) -> Self {
        self.rules_mut().margin = margin.max(0.0);
        self
    }

    /// Sets how long plans avoid an action that failed. The default is five seconds.
    #[must_use]
    pub fn with_ban_time(mut self, time: Duration) -> Self {
        self.rules_mut().ban_time = time;
        self
    }

    /// Sets how long a goal without a plan rests before hooks are asked again. The default is one second.
    #[must_use]
    pub fn with_retry_delay(mut self, delay: Duration) -> Self {
        self.rules_mut().retry_delay = delay;
        self
    }

    /// Sets the units of work after which it gives a search up. The default is 100,000.
    #[must_use]
    pub fn with_search_limit(mut self, work: u64) -> Self {
        self.rules_mut().search_limit = work;
        self
    }

    /// Takes the steps of each plan in a random valid order. A seed gives the same orders on every run.
    #[must_use]
    pub fn with_random_order(mut self, seed: u64) -> Self {
        self.rules_mut().order_seed = Some(seed);
        self
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.rules.as_deref().unwrap_or(&DEFAULT_RULES)
    }

    pub(crate) fn rules_mut(&mut self) -> &mut Rules {
        self.unsettle();
        Shared::make_mut(self.rules.get_or_insert_with(|| Shared::new(DEFAULT_RULES.clone())))
    }

    /// Whether an action runs that must not be interrupted.
    pub(super) fn is_committed(&self) -> bool {
        self.ongoing()
            .is_some_and(|running| self.rules().uninterruptible.contains(verb_index(running.action)))
    }
}
