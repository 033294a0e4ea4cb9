//! Keeps the ledger in line with the members' plans.

use super::{Member, RawCrowd};
use crate::agent::Course;
use crate::effort;
use crate::engine::{Engine, Game};

impl Member {
    /// Whether its claims are just what another replay of its plan would give.
    pub(super) fn has_exact_claims(&self) -> bool {
        self.is_freshly_staked && self.agent.executor().is_staked() && self.agent.call().is_none()
    }
}

impl RawCrowd {
    /// Works a member's claims out again, and gives about how many instructions that took.
    pub(super) fn stake(&mut self, slot: usize, game: &mut dyn Game) -> u64 {
        self.members[slot].agent.set_staked(true);
        self.members[slot].is_freshly_staked = true;
        self.ledger.claims.map_or(0, |claims| (claims.stake)(self, slot, game))
    }

    pub(super) fn enter_claims(&mut self, slot: usize, game: &mut dyn Game) -> u64 {
        let Self { members, beliefs, ledger, workspace, level, .. } = self;
        let member = &mut members[slot];
        beliefs.load(&member.own);
        let (engine, state, projected) = (
            &mut Engine::new(level.tables(), game, None),
            beliefs.shared(),
            &mut workspace.scratch.projected,
        );
        let projected = if member.agent.executor().ongoing().is_some() {
            member.agent.project(engine, state, projected);
            projected
        } else {
            state
        };
        let executor = member.agent.executor();
        let course =
            Course { state, running: executor.ongoing_operator(), projected, steps: executor.steps() };
        workspace.replay.run(engine, ledger, beliefs.own_mask(), slot, course);
        ledger.set_utility(slot, member.agent.utility());
        ledger.enter(slot, &workspace.replay, member.agent.rules().margin);
        let effort = effort::crowd::TURN + engine.effort;
        self.tell_evictions();
        effort
    }

    /// The losers keep their other claims until their own turns.
    pub(super) fn tell_evictions(&mut self) {
        while let Some(eviction) = self.ledger.evictions.pop() {
            self.ledger.evict_amounts(eviction.slot, eviction.step);
            let member = &mut self.members[eviction.slot];
            member.agent.lose_claim(eviction.step, eviction.object);
            member.is_touched = true;
            member.rehearsed = None;
            self.schedule(eviction.slot);
        }
    }
}
