//! An agent's search: its turn on the planner, its slices, and what becomes of its result.

use super::lease::Purpose;
use super::referee::{Evidence, Referee};
use super::replay::applicable_row;
use super::think::Scene;
use super::turns::Turn;
use super::{Agent, Aim, NO_OPERATOR, Setback};
use crate::engine::Engine;
use crate::search::{Progress, Quality};
use crate::typed::domain::rows_of;
use crate::{Domain, Objective, Planner, Search};
use alloc::borrow::ToOwned;
use bitplan_tables::OperatorId;

pub(super) enum Sought {
    Found,
    /// It is to be asked for again at the next tick.
    Pending,
    Shelved,
}

impl<D: Domain> Agent<D> {
    /// Starts or resumes the search for a goal, which is the desk's target.
    pub(super) fn seek(&mut self, scene: &mut Scene<'_>, goal: &Aim<D>) -> Sought {
        if self.sought.as_ref() != Some(goal) {
            self.abandon_search();
            self.sought = Some(goal.clone());
        }
        let Some(lane) = scene.planner.turns.lane_of(&self.badge).or_else(|| self.begin(scene, goal)) else {
            return Sought::Pending;
        };
        let Some(result) = self.run(scene, lane) else { return Sought::Pending };
        let Turn { searcher, evidence, .. } = scene.planner.turns.take(lane, &mut scene.planner.searcher);
        let (follows_action, is_stale) = (evidence.follows_action, searcher.origin() != scene.state);
        searcher.best().operators.clone_into(&mut scene.planner.desk.found);
        self.abandon_search();
        match result {
            Ok(()) if self.adopt(scene, goal, follows_action, is_stale) => {
                self.memory.iter_mut().for_each(|memory| memory.unshelve(goal));
                Sought::Found
            }
            // The world has moved on. Standing still gives the next search a state that lasts.
            Ok(()) => {
                self.drop_plan();
                self.sought = Some(goal.clone());
                Sought::Pending
            }
            // The goal may still be in reach if the action is cut short.
            Err(_) if follows_action => {
                self.interrupt();
                self.seek(scene, goal)
            }
            Err(setback) => self.shelve(scene, lane, goal, setback),
        }
    }

    pub(super) fn abandon_search(&mut self) {
        if self.sought.take().is_some() {
            self.badge.revoke(Purpose::Search);
            self.flags.is_slow = false;
        }
    }

    /// Sets up a search, if it is this agent's turn, and gives its lane.
    fn begin(&mut self, scene: &mut Scene<'_>, goal: &Aim<D>) -> Option<usize> {
        let lane = usize::from(self.flags.is_slow);
        if !scene.planner.turns.admit(lane, &mut self.served) {
            return None;
        }
        // A search of this agent's may still be paused in another planner.
        self.badge.revoke(Purpose::Search);
        self.searches = self.searches.wrapping_add(1);
        let follows_action = self.goal.as_ref() == Some(goal) && self.is_past_its_start(scene);
        let restricts = !self.rules().forbidden.is_clear()
            || self.bans().next().is_some()
            || scene.ledger.restricts(&self.badge);
        let Planner { searcher, turns, desk, settings, level } = &mut *scene.planner;
        level.take_if(|_| lane == 0);
        let Turn { searcher, evidence, .. } = turns.take(lane, searcher);
        evidence.copy_from(&Evidence { restricts, follows_action, ..Evidence::default() });
        let from = if follows_action {
            self.project(&scene.tables.operators(), scene.state, &mut desk.projected);
            &desk.projected
        } else {
            scene.state
        };
        goal.wanted().aim(scene.tables, searcher.start(from, *settings));
        Some(lane)
    }

    /// Whether the ongoing action could not start now, as when it has used up its own target. No new plan could
    /// begin with it, so the search starts where it will end.
    fn is_past_its_start(&self, scene: &mut Scene<'_>) -> bool {
        let Some(running) = self.ongoing() else { return false };
        let state = scene.state;
        let (mut engine, _) = scene.open();
        let operator = match running.operator {
            NO_OPERATOR => rows_of(&engine.operators.rows, running.action).next().map(OperatorId),
            operator => Some(operator),
        };
        operator.and_then(|operator| applicable_row(&mut engine, operator, state)).is_none()
    }

    /// Searches for as long as this frame allows, and gives the result if there is one.
    fn run(&mut self, scene: &mut Scene<'_>, lane: usize) -> Option<Result<(), Setback>> {
        let Planner { searcher, turns, settings, .. } = &mut *scene.planner;
        let Turn { searcher, evidence, budget } = turns.take(lane, searcher);
        let (limit, before, was_volatile) =
            (self.rules().search_limit, searcher.work(), scene.is_volatile.get());
        let referee = &mut Referee::new(scene.tables, scene.game, self, scene.ledger, evidence);
        let progress = searcher.run(scene.tables, referee, budget.min(limit.saturating_sub(before)));
        scene.is_volatile.set(was_volatile);
        let (work, has_plan) = (searcher.work(), searcher.best().quality != Quality::Partial);
        let result = match progress {
            Progress::Paused if work < limit && !(has_plan && settings.search == Search::Anytime) => None,
            _ if has_plan => Some(Ok(())),
            Progress::Impossible => Some(Err(Setback::Impossible)),
            Progress::OutOfMemory => Some(Err(Setback::OutOfMemory)),
            _ => Some(Err(Setback::OverLimit)),
        };
        // Should this search be pushed out, it is started again in the slow lane.
        self.flags.is_slow = result.is_none();
        turns.end(lane, work - before, result.is_none().then(|| self.badge.lease(Purpose::Search)));
        result
    }

    /// Puts the goal aside until something changes that its search relied on.
    fn shelve(&mut self, scene: &mut Scene<'_>, lane: usize, goal: &Aim<D>, setback: Setback) -> Sought {
        let Planner { searcher, turns, desk, .. } = &mut *scene.planner;
        let Turn { searcher, evidence, .. } = turns.take(lane, searcher);
        let (delay, is_proved) = (self.rules().retry_delay, setback == Setback::Impossible);
        let memory = self.memory.get_or_insert_default();
        let (is_retry, has_lost_ban) = (memory.shelved(goal).is_some(), memory.bans.len() < evidence.bans);
        let shelved = memory.shelve(goal, desk.ranking.len());
        shelved.setback = Some(setback);
        if is_proved {
            let relevant = searcher.relevant(scene.tables, scene.game, &mut desk.spare_mask);
            evidence.narrow(&mut Engine::new(scene.tables, scene.game, None), &desk.target, relevant);
            shelved.watch.set(&desk.spare_mask, searcher.origin());
        }
        shelved.left = (!is_proved || evidence.asked_hooks).then_some(delay);
        shelved.evidence.copy_from(evidence);
        shelved.is_due = has_lost_ban || shelved.is_outdated(scene.state, scene.ledger, &self.badge);
        if !shelved.is_due {
            return Sought::Shelved;
        }
        // The proof is about a state that has passed. One more try keeps a restless world from stalling the agent.
        scene.is_volatile.set(true);
        if is_retry { Sought::Shelved } else { Sought::Pending }
    }
}
