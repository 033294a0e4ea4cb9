//! What an agent remembers only at times: failed actions, goals without a plan, and computed effects.

use super::claims::Ledger;
use super::lease::Badge;
use super::referee::Evidence;
use super::watch::Watch;
use super::{Agent, Aim};
use crate::Domain;
use alloc::vec::Vec;
use bitplan_tables::Literal;
use core::{fmt, ops::Range, time::Duration};

/// How many setbacks it keeps beyond one for each goal on its agenda. Trees can ask for any number of goals.
const SPARE_SETBACKS: usize = 16;

#[derive(Clone)]
pub(crate) struct Memory<D: Domain> {
    pub bans: Vec<Ban<D>>,
    shelf: Vec<Shelved<D>>,
    /// What the running or next action does, beyond its operator's plain effects.
    pub outcome: Vec<Literal>,
}

/// An action that failed.
#[derive(Clone)]
pub(crate) struct Ban<D: Domain> {
    pub action: D::Action,
    pub operators: Range<u32>,
    pub left: Duration,
}

/// A goal whose last search gave no plan.
#[derive(Clone)]
pub(super) struct Shelved<D: Domain> {
    goal: Aim<D>,
    /// `None` once the goal has had a plan again. The record then only keeps its memory.
    pub setback: Option<Setback>,
    pub is_due: bool,
    /// Until it is due, if time can make it so.
    pub left: Option<Duration>,
    /// The bits that can matter to an impossible goal.
    pub watch: Watch,
    pub evidence: Evidence,
}

/// Why an [`Agent`] has no plan for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setback {
    /// It is proved that no plan exists without the actions that are forbidden, banned or claimed by others.
    Impossible,
    /// The search reached the planner's memory cap. A plan may exist.
    OutOfMemory,
    /// The search reached the agent's [limit](Agent::with_search_limit). A plan may exist.
    OverLimit,
}

impl<D: Domain> Default for Memory<D> {
    fn default() -> Self {
        Self { bans: Vec::new(), shelf: Vec::new(), outcome: Vec::new() }
    }
}

impl<D: Domain> Memory<D> {
    /// Lets time pass, and says whether a shelved goal has become worth another search.
    pub(super) fn advance(&mut self, time: Duration, state: &[u64], ledger: &Ledger, badge: &Badge) -> bool {
        let bans = self.bans.len();
        self.bans.retain_mut(|ban| !count_down(&mut ban.left, time));
        let mut any_due = false;
        for shelved in self.shelf.iter_mut().filter(|shelved| !shelved.is_due) {
            let is_late = shelved.left.as_mut().is_some_and(|left| count_down(left, time));
            shelved.is_due = is_late
                || shelved.evidence.bans > 0 && self.bans.len() < bans
                || shelved.is_outdated(state, ledger, badge);
            any_due |= shelved.is_due;
        }
        any_due
    }

    pub(super) fn shelved(&self, goal: &Aim<D>) -> Option<&Shelved<D>> {
        self.shelf.iter().find(|shelved| shelved.setback.is_some() && shelved.goal == *goal)
    }

    /// The record to fill in for a goal: its own, a spare one, or a new one.
    pub(super) fn shelve(&mut self, goal: &Aim<D>, goals: usize) -> &mut Shelved<D> {
        if self.shelf.len() >= goals + SPARE_SETBACKS && self.shelf.iter().all(|other| other.goal != *goal) {
            self.shelf.rotate_left(1);
            self.shelf.last_mut().into_iter().for_each(|oldest| oldest.setback = None);
        }
        let own = self.shelf.iter().position(|shelved| shelved.goal == *goal);
        let index = own.or_else(|| self.shelf.iter().position(|shelved| shelved.setback.is_none()));
        let index = index.unwrap_or_else(|| {
            let (watch, evidence) = Default::default();
            self.shelf.push(Shelved {
                goal: goal.clone(),
                setback: None,
                is_due: true,
                left: None,
                watch,
                evidence,
            });
            self.shelf.len() - 1
        });
        self.shelf[index].goal = goal.clone();
        &mut self.shelf[index]
    }

    pub(super) fn unshelve(&mut self, goal: &Aim<D>) {
        self.shelf.iter_mut().filter(|shelved| shelved.goal == *goal).for_each(Shelved::clear);
    }

    pub(super) fn forget_setbacks(&mut self) {
        self.shelf.iter_mut().for_each(Shelved::clear);
    }
}

impl<D: Domain> Shelved<D> {
    fn clear(&mut self) {
        (self.setback, self.is_due) = (None, true);
    }

    /// Whether the proof that there is no plan rested on a fact or a claim that has changed.
    pub fn is_outdated(&self, state: &[u64], ledger: &Ledger, badge: &Badge) -> bool {
        self.setback == Some(Setback::Impossible)
            && (self.watch.has_changed(state)
                || self.evidence.claimed.iter().any(|object| !ledger.is_taken(*object, badge)))
    }
}

/// Says whether the time is up.
fn count_down(left: &mut Duration, time: Duration) -> bool {
    *left = left.saturating_sub(time);
    left.is_zero()
}

impl<D: Domain> Agent<D> {
    /// The goals that it has put aside for want of a plan, and why.
    pub fn setbacks(&self) -> impl Iterator<Item = (&Aim<D>, Setback)> {
        let shelf = self.memory.iter().flat_map(|memory| &memory.shelf);
        shelf.filter(|shelved| !shelved.is_due).filter_map(|shelved| Some((&shelved.goal, shelved.setback?)))
    }

    /// The actions that have failed, each with the time for which plans will still avoid it.
    pub fn bans(&self) -> impl Iterator<Item = (D::Action, Duration)> {
        self.memory.iter().flat_map(|memory| &memory.bans).map(|ban| (ban.action, ban.left))
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Impossible => "no plan exists",
            Self::OutOfMemory => "the search reached the planner's memory cap",
            Self::OverLimit => "the search reached the agent's search limit",
        })
    }
}
