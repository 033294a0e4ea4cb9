//! Stands between the game and the engine: closes actions to a search, and notes which hooks are asked.

use super::claims::Availability;
use super::failures::Failures;
use super::rules::Rules;
use crate::Domain;
use crate::engine::Game;
use crate::scheduler::{Dependencies, HookAnswers};
use bitplan_tables::{Facts, Items, OperatorId, Rows};
use core::{cell::Cell, ops::Range};

/// Forwards the three kinds of hook to `self.game`.
macro_rules! forward_hooks {
    ($($kind:ident -> $answer:ty),*) => {$(
        fn $kind(&mut self, hook: u32, arguments: Items<'_>) -> $answer {
            self.game.$kind(hook, arguments)
        }
    )*};
}

/// A game that is asked each question once in a tick. Whatever reads no answer is decided by the state alone.
pub(super) struct HookTracker<'a> {
    game: &'a mut dyn Game,
    answers: &'a mut HookAnswers,
    reads: &'a Cell<u32>,
}

impl<'a> HookTracker<'a> {
    pub fn new(game: &'a mut dyn Game, answers: &'a mut HookAnswers, reads: &'a Cell<u32>) -> Self {
        answers.forget();
        Self { game, answers, reads }
    }
}

impl Game for HookTracker<'_> {
    forward_hooks!(condition -> bool, cost -> u32, utility -> f32);

    fn recall(&mut self, call: u32) -> Option<u32> {
        self.reads.set(self.reads.get().wrapping_add(1));
        self.answers.get(call)
    }

    fn keep(&mut self, call: u32, answer: u32) {
        self.answers.insert(call, answer);
    }
}

/// What closes actions to one agent.
pub(super) struct Restrictions<'a, D: Domain> {
    pub rules: &'a Rules,
    pub bans: Option<&'a Failures<D>>,
    pub claims: Availability<'a, D>,
}

impl<D: Domain> Restrictions<'_, D> {
    /// Whether some action may be closed.
    pub fn exist(&self) -> bool {
        !self.rules.forbidden.is_clear()
            || self.bans.is_some_and(|failures| failures.bans().len() > 0)
            || self.claims.restricts()
    }
}

/// The game as one agent's search sees it.
pub(super) struct OperatorFilter<'a, D: Domain> {
    game: &'a mut dyn Game,
    restrictions: Restrictions<'a, D>,
    dependencies: &'a mut Dependencies,
    rows: Rows<'a>,
    facts: Facts<'a>,
    /// Operators that are known to be open. Searches ask about neighbours in turn.
    open: Range<u32>,
}

impl<'a, D: Domain> OperatorFilter<'a, D> {
    pub fn new(
        game: &'a mut dyn Game,
        restrictions: Restrictions<'a, D>,
        dependencies: &'a mut Dependencies,
    ) -> Self {
        let tables = restrictions.claims.level.tables();
        Self {
            game,
            restrictions,
            dependencies,
            rows: tables.operators().rows,
            facts: tables.facts(),
            open: 0..0,
        }
    }
}

impl<D: Domain> Game for OperatorFilter<'_, D> {
    forward_hooks!(condition -> bool, cost -> u32, utility -> f32);

    fn recall(&mut self, call: u32) -> Option<u32> {
        self.dependencies.asked_hooks = true;
        self.game.recall(call)
    }

    fn keep(&mut self, call: u32, answer: u32) {
        self.game.keep(call, answer);
    }

    fn restricts(&self) -> bool {
        self.dependencies.restricts
    }

    fn allows(&mut self, operator: OperatorId) -> bool {
        let Restrictions { rules, bans, claims } = self.restrictions;
        if let Some(failures) = bans.filter(|failures| failures.is_banned(operator)) {
            self.dependencies.bans = self.dependencies.bans.max(failures.bans().len());
            return false;
        }
        if self.open.contains(&operator.0) {
            return true;
        }
        let (verb, mut arguments) = self.rows.get(operator.0);
        if rules.forbidden.contains(verb as usize) {
            return false;
        }
        if !claims.concern(verb) {
            self.open = self.rows.of(verb);
            return true;
        }
        let taken = arguments.find(|object| claims.closes(&self.facts, verb, *object));
        let claimed = &mut self.dependencies.claimed;
        claimed.extend(taken.filter(|object| !claimed.contains(object)));
        taken.is_none()
    }
}
