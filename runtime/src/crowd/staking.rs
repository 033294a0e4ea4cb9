//! Keeps the ledger in line with the members' plans.

use super::claims::Admission;
use super::{Member, RawCrowd};
use crate::agent::Course;
use crate::effort;
use crate::engine::{Engine, Game};
use crate::lazy::Lazy;
use bitplan_tables::OperatorId;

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
        let (member, ledger, workspace) = (&mut members[slot], &mut **ledger, &mut **workspace);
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
        workspace.replay.make().run(engine, ledger, beliefs.own_mask(), slot, course);
        ledger.set_utility(slot, member.agent.utility());
        ledger.enter(slot, &workspace.replay, member.agent.rules().margin);
        let effort = effort::crowd::TURN + engine.effort;
        self.tell_evictions();
        effort
    }

    /// Whether a member has a place at each object of the step that it is about to start. If not, it waits or plans again.
    pub(super) fn take_places(&mut self, slot: usize, operator: OperatorId, game: &mut dyn Game) -> bool {
        let places = self.level.tables().claims().places;
        if places.is_empty()
            || places.get(operator.0).len() == 0
            || self.ledger.is_claimed_for(slot, operator)
        {
            return true;
        }
        // One who waits tries again to take the place over.
        if !self.members[slot].has_exact_claims() {
            self.stake(slot, game);
        }
        let objects = self.level.tables().claims().places.get(operator.0);
        let member = &mut self.members[slot];
        match self.ledger.admit(slot, objects) {
            _ if !member.agent.executor().has_next() => {}
            Admission::Granted => return true,
            Admission::Wait(object) => member.agent.wait_for(object),
            Admission::Refused(object) => member.agent.lose_claim(0, Some(object)),
        }
        false
    }

    pub(super) fn tell_evictions(&mut self) {
        if let Some(claims) = self.ledger.claims.filter(|_| !self.ledger.evictions.is_empty()) {
            (claims.evict)(self);
        }
    }

    /// The losers keep their other claims until their own turns.
    pub(super) fn evict(&mut self) {
        while let Some(eviction) = self.ledger.evictions.pop() {
            self.ledger.evict_amounts(eviction.slot, eviction.step);
            let member = &mut self.members[eviction.slot];
            member.agent.lose_claim(eviction.step, eviction.object);
            member.is_touched = true;
            member.rehearsed = Lazy::NONE;
            self.schedule(eviction.slot);
        }
    }
}
