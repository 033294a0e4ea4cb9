//! What the game sets for one character: its verbs, its patience and its margin.

use super::decision::Standing;
use super::executor::Executor;
use super::{RawAgent, Scratch};
use crate::engine::Engine;
use crate::level::Shared;
use crate::search::{Optimizer, Search};
use core::time::Duration;
use fixedbitset::FixedBitSet;

/// Clones of an agent share their rules until one changes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    pub forbidden: FixedBitSet,
    /// The game has listed the verbs that are allowed, so one that a patch adds is not.
    pub lists_allowed_verbs: bool,
    pub uninterruptible: FixedBitSet,
    pub margin: f32,
    pub ban_time: Duration,
    pub retry_delay: Duration,
    pub search_limit: u64,
    pub order_seed: Option<u64>,
    pub shuffler: Shuffler,
    pub reconsider_every: Option<Duration>,
    pub search: Option<Search>,
    /// The solvers for `search`.
    pub optimizer: Optimizer,
}

/// The code for a random order. A game links it only if it asks for one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shuffler(pub(super) Option<Shuffle>);

type Shuffle = fn(&mut Executor, &mut Engine<'_>, &mut Scratch, u64);

impl Shuffler {
    #[inline]
    pub fn of(order_seed: Option<u64>) -> Self {
        Self(order_seed.map(|_| Executor::shuffle as Shuffle))
    }
}

impl PartialEq for Shuffler {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_some() == other.0.is_some()
    }
}

pub(crate) static DEFAULT_RULES: Rules = Rules {
    forbidden: FixedBitSet::new(),
    lists_allowed_verbs: false,
    uninterruptible: FixedBitSet::new(),
    margin: 0.05,
    ban_time: Duration::from_secs(5),
    retry_delay: Duration::from_secs(1),
    search_limit: 100_000,
    order_seed: None,
    shuffler: Shuffler(None),
    reconsider_every: Some(Duration::from_secs(1)),
    search: None,
    optimizer: Optimizer::of(Search::Fast),
};

impl RawAgent {
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.rules.as_deref().unwrap_or(&DEFAULT_RULES)
    }

    pub fn rules_mut(&mut self) -> &mut Rules {
        self.decision.choice = Standing::Stale;
        Shared::make_mut(self.rules.get_or_insert_with(|| Shared::new(DEFAULT_RULES.clone())))
    }

    /// Allows or forbids one verb. A plan that uses a forbidden verb is dropped.
    pub fn allow(&mut self, verb: usize, is_allowed: bool) {
        if self.rules().forbidden.contains(verb) != is_allowed {
            return;
        }
        let forbidden = &mut self.rules_mut().forbidden;
        forbidden.grow(verb + 1);
        forbidden.set(verb, !is_allowed);
        if let Some(level) = self.level.as_ref().filter(|_| !is_allowed) {
            let operators = level.tables().operators().rows.of(verb as u32);
            let is_running = self.action().is_some_and(|action| action.declaration as usize == verb);
            if is_running && !self.is_committed() {
                self.executor.interrupt();
                self.executor.drop_plan();
            } else if self.executor.steps().iter().any(|step| operators.contains(&step.0)) {
                self.executor.drop_plan();
            }
        }
        self.start_over();
    }

    /// Whether an action runs that must not be interrupted.
    pub fn is_committed(&self) -> bool {
        let verbs = &self.rules().uninterruptible;
        self.executor.ongoing().is_some_and(|action| verbs.contains(action.declaration as usize))
    }
}
