//! Stands between the game and a search: closes actions to it, and notes what its answer rests on.

use super::Agent;
use super::claims::Ledger;
use crate::Domain;
use crate::engine::Game;
use alloc::vec::Vec;
use bitplan_tables::{Facts, Items, OperatorId, Rows, Tables};
use core::{cell::Cell, ops::Range};

/// What a search has met, besides the state.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    /// Some action may be closed. This is fixed when the search starts.
    pub restricts: bool,
    /// It starts from the state that the running action will leave.
    pub follows_action: bool,
    pub asked_hooks: bool,
    /// How many bans there were, if it met one.
    pub bans: usize,
    /// The objects that it could not use.
    pub claimed: Vec<u32>,
}

impl Evidence {
    pub fn copy_from(&mut self, other: &Self) {
        let mut claimed = core::mem::take(&mut self.claimed);
        claimed.clone_from(&other.claimed);
        *self = Self { claimed, ..*other };
    }
}

/// A game that notes when a hook is asked. Whatever asks none is decided by the state alone.
pub(super) struct Overheard<'a, G> {
    pub game: G,
    pub asked: &'a Cell<bool>,
}

/// Forwards the three kinds of hook to `self.game`, after `note`.
macro_rules! forward_hooks {
    ($($kind:ident -> $answer:ty),*) => {$(
        fn $kind(&mut self, hook: u32, arguments: Items<'_>) -> $answer {
            self.note();
            self.game.$kind(hook, arguments)
        }
    )*};
}

impl<G> Overheard<'_, G> {
    fn note(&self) {
        self.asked.set(true);
    }
}

impl<G: Game> Game for Overheard<'_, G> {
    forward_hooks!(condition -> bool, cost -> u32, utility -> f32);
}

/// The game as one agent's search sees it.
pub(super) struct Referee<'a, D: Domain> {
    game: &'a mut dyn Game,
    agent: &'a Agent<D>,
    ledger: &'a Ledger,
    evidence: &'a mut Evidence,
    rows: Rows<'a>,
    facts: Facts<'a>,
    /// Operators that are known to be open. Searches ask about neighbours in turn.
    open: Range<u32>,
}

impl<'a, D: Domain> Referee<'a, D> {
    pub fn new(
        tables: Tables<'a>,
        game: &'a mut dyn Game,
        agent: &'a Agent<D>,
        ledger: &'a Ledger,
        evidence: &'a mut Evidence,
    ) -> Self {
        Self {
            game,
            agent,
            ledger,
            evidence,
            rows: tables.operators().rows,
            facts: tables.facts(),
            open: 0..0,
        }
    }

    fn note(&mut self) {
        self.evidence.asked_hooks = true;
    }
}

impl<D: Domain> Game for Referee<'_, D> {
    forward_hooks!(condition -> bool, cost -> u32, utility -> f32);

    fn restricts(&self) -> bool {
        self.evidence.restricts
    }

    fn allows(&mut self, operator: OperatorId) -> bool {
        let bans = self.agent.memory.as_ref().map_or(&[][..], |memory| &memory.bans);
        if bans.iter().any(|ban| ban.operators.contains(&operator.0)) {
            self.evidence.bans = self.evidence.bans.max(bans.len());
            return false;
        }
        if self.open.contains(&operator.0) {
            return true;
        }
        let (verb, mut arguments) = self.rows.get(operator.0);
        if self.agent.rules().forbidden.contains(verb as usize) {
            return false;
        }
        if !self.ledger.concerns(verb as usize) {
            self.open = self.rows.of(verb);
            return true;
        }
        let taken = arguments.find(|object| {
            self.ledger.is_taken(*object, &self.agent.badge)
                && self.ledger.is_needed(&self.facts, verb as usize, *object)
        });
        let claimed = &mut self.evidence.claimed;
        claimed.extend(taken.filter(|object| !claimed.contains(object)));
        taken.is_none()
    }
}
