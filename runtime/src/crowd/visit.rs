//! Lends a member all that it needs to think: its state, the crowd's memory and a view of the others' claims.

use super::claims::View;
use super::jobs::{Barriers, Board, Postings, Surveyor};
use super::{AgentId, Desk, Member, RawCrowd};
use crate::agent::{Context, Mandate, TrackedGame};
use crate::effort;
use crate::engine::{Engine, Game};
use crate::level::goals_of;
use crate::search::UNIT;
use alloc::vec::Vec;
use core::cell::Cell;

/// Gives the hooks of each member.
pub(crate) trait Games {
    fn lend(&mut self, id: AgentId, generations: &[u32], borrow: &mut dyn FnMut(&mut dyn Game));
}

/// The jobs, as a turn sees them.
pub(super) struct Market<'a> {
    pub postings: &'a Postings,
    pub barriers: &'a mut Barriers,
    pub surveyor: &'a mut Surveyor,
}

impl Member {
    pub(super) fn mandate(&self, allowance: u64) -> Mandate {
        let (own_jobs, has_blocked_jobs) =
            ([self.seeker.held, self.seeker.awarded], self.seeker.has_blocked_jobs);
        Mandate { allowance, own_jobs, has_blocked_jobs, ..Mandate::NONE }
    }
}

impl RawCrowd {
    /// Runs `work` in a member's context, and gives about how many instructions that took, searches and all.
    pub(super) fn visit(
        &mut self,
        slot: usize,
        game: &mut dyn Game,
        allowance: u64,
        work: &mut dyn FnMut(&mut Member, &mut Context<'_>, Option<Market<'_>>),
    ) -> u64 {
        let Self { members, beliefs, ledger, board, workspace, .. } = self;
        let (member, ledger, workspace) = (&mut members[slot], &mut **ledger, &mut **workspace);
        let rehearsed = if allowance > 0 { member.rehearsed.take() } else { None };
        let mut desk = member.desk.take().or(rehearsed).or_else(|| workspace.desks.pop()).unwrap_or_default();
        let Desk { searcher, inquiry } = desk.make();
        let market = board.get_mut().map(|Board { postings, barriers, surveyor, .. }| {
            surveyor.effort_left = self.budget.left();
            Market { postings, barriers, surveyor }
        });
        beliefs.load(&member.own);
        let holders = market.as_ref().map_or(&[][..], |market| &market.postings.holders);
        let hook_reads = &Cell::new(0);
        let game = &mut TrackedGame::new(game, &mut workspace.answers, hook_reads);
        let mut view = View::new(ledger, holders, beliefs.own_mask(), slot, &mut workspace.replay);
        let mut context = Context {
            engine: Engine::new(self.level.tables(), game, None),
            goals: goals_of(self.level.tables()),
            schema: &self.schema,
            state: beliefs.shared(),
            hook_reads,
            scratch: &mut workspace.scratch,
            searcher,
            inquiry,
            settings: self.settings,
            society: Some(&mut view),
            mandate: member.mandate(allowance),
        };
        work(member, &mut context, market);
        let searched = allowance - context.mandate.allowance + context.mandate.overrun;
        let effort = effort::crowd::TURN + context.take_effort() + searched.saturating_mul(UNIT);
        #[cfg(feature = "std")]
        if let Some(rehearsals) = workspace.rehearsals.get_mut() {
            rehearsals.used += context.mandate.rehearsed;
        }
        let evictions = view.evictions;
        ledger.evictions.extend_from_slice(&evictions);
        if desk.inquiry.is_in_use() && !desk.inquiry.is_rehearsed && member.agent.has_search() {
            member.streak += searched;
            member.desk = desk;
        } else {
            member.streak = 0;
            workspace.put_away(desk);
        }
        effort
    }

    /// Lends a member's context outside a tick, with memory of its own.
    pub fn inspect<R>(
        &self,
        slot: usize,
        game: &mut dyn Game,
        work: impl FnOnce(&mut Context<'_>) -> R,
    ) -> R {
        let (mut state, mut desk, mut workspace) = (Vec::new(), Desk::default(), super::Workspace::default());
        self.beliefs.copy(&self.members[slot].own, &mut state);
        let holders = self.job_holders();
        work(&mut Context {
            engine: Engine::new(self.level.tables(), game, None),
            goals: goals_of(self.level.tables()),
            schema: &self.schema,
            state: &state,
            hook_reads: &Cell::new(0),
            scratch: &mut workspace.scratch,
            searcher: &mut desk.searcher,
            inquiry: &mut desk.inquiry,
            settings: self.settings,
            society: Some(&mut View::new(
                &self.ledger,
                holders,
                self.beliefs.own_mask(),
                slot,
                &mut workspace.replay,
            )),
            mandate: Mandate::NONE,
        })
    }
}
