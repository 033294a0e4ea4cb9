//! Failures: actions that are banned, and goals that are put aside for want of a plan.

use super::Aim;
use super::claims::Availability;
use super::watch::Watch;
use crate::Domain;
use crate::scheduler::Dependencies;
use crate::typed::domain::rows_of;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};
use core::{fmt, ops::Range, time::Duration};

/// How many setbacks it keeps beyond one for each goal that it weighs. Trees can ask for any number of goals.
const SPARE_SETBACKS: usize = 16;

#[derive(Clone)]
pub(super) struct Failures<D: Domain> {
    bans: Vec<Ban<D>>,
    shelf: Vec<Shelved<D>>,
}

/// An action that failed.
#[derive(Clone)]
struct Ban<D: Domain> {
    action: D::Action,
    operators: Range<u32>,
    left: Duration,
}

/// A goal whose last search gave no plan.
#[derive(Clone)]
pub(crate) struct Shelved<D: Domain> {
    pub goal: Aim<D>,
    /// `None` once the goal has had a plan again. The record then only keeps its memory.
    pub setback: Option<Setback>,
    /// It is worth another search.
    pub is_due: bool,
    /// Until it is due, if time can make it so.
    pub left: Option<Duration>,
    /// The bits that can matter to a goal that is proved to have no plan.
    pub watch: Watch,
    pub dependencies: Dependencies,
}

/// Why an [`Agent`](crate::Agent) has no plan for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setback {
    /// It is proved that no plan exists without the actions that are forbidden, banned or claimed by others.
    /// If one is found to exist once bans and claims end, the setback is `Banned` or `Claimed` instead.
    Impossible,
    /// The search reached the planner's memory cap. A plan may exist.
    OutOfMemory,
    /// The search reached the agent's [limit](crate::Agent::with_search_limit). A plan may exist.
    OverLimit,
    /// A plan exists, but needs what another agent has claimed.
    Claimed,
    /// A plan exists, but needs an action that has just failed.
    Banned,
    /// No plan stays within `i32`, in a PDDL domain whose fluents have no bounds of their own.
    OutOfRange,
}

impl Setback {
    /// Whether only a claim or a ban is in the way, so that waiting may help.
    pub fn is_blocked(self) -> bool {
        matches!(self, Self::Claimed | Self::Banned)
    }
}

impl<D: Domain> Failures<D> {
    pub const fn new() -> Self {
        Self { bans: Vec::new(), shelf: Vec::new() }
    }

    /// Lets time pass, and says whether a shelved goal has become worth another search.
    pub fn advance(
        &mut self,
        time: Duration,
        state: &[u64],
        whole_state: &[u64],
        claims: Availability<'_, D>,
    ) -> bool {
        let mut any_due = self.lift_bans(|_, left| count_down(left, time));
        for shelved in self.shelf.iter_mut().filter(|shelved| !shelved.is_due) {
            let is_late = shelved.left.as_mut().is_some_and(|left| count_down(left, time));
            shelved.is_due = is_late || shelved.is_outdated(state, whole_state, claims);
            any_due |= shelved.is_due;
        }
        any_due
    }

    pub fn ban(&mut self, action: D::Action, left: Duration, tables: Tables<'_>) {
        self.bans.push(Ban { action, operators: rows_of(&tables.operators().rows, action), left });
    }

    pub fn bans(&self) -> impl ExactSizeIterator<Item = (D::Action, Duration)> {
        self.bans.iter().map(|ban| (ban.action, ban.left))
    }

    pub fn is_banned(&self, operator: OperatorId) -> bool {
        self.bans.iter().any(|ban| ban.operators.contains(&operator.0))
    }

    /// Ends some bans, and says whether that makes a shelved goal worth another search.
    pub fn lift_bans(&mut self, mut is_over: impl FnMut(D::Action, &mut Duration) -> bool) -> bool {
        let count = self.bans.len();
        self.bans.retain_mut(|ban| !is_over(ban.action, &mut ban.left));
        let (has_lifted, mut any_due) = (self.bans.len() < count, false);
        for shelved in self.shelf.iter_mut().filter(|shelved| has_lifted && !shelved.is_due) {
            shelved.is_due = shelved.dependencies.bans > 0;
            any_due |= shelved.is_due;
        }
        any_due
    }

    /// The goals that are put aside, whether or not they are due.
    pub fn shelf(&self) -> impl Iterator<Item = &Shelved<D>> {
        self.shelf.iter().filter(|shelved| shelved.setback.is_some())
    }

    pub fn shelved(&self, goal: &Aim<D>) -> Option<&Shelved<D>> {
        self.shelf().find(|shelved| shelved.goal == *goal)
    }

    /// The record to fill in for a goal: its own, a spare one, or a new one.
    pub fn shelve(&mut self, goal: &Aim<D>, goals: usize) -> &mut Shelved<D> {
        if self.shelf.len() >= goals + SPARE_SETBACKS && self.shelf.iter().all(|other| other.goal != *goal) {
            self.shelf.rotate_left(1);
            self.shelf.last_mut().into_iter().for_each(Shelved::clear);
        }
        let own = self.shelf.iter().position(|shelved| shelved.goal == *goal);
        let index = own.or_else(|| self.shelf.iter().position(|shelved| shelved.setback.is_none()));
        let index = index.unwrap_or_else(|| {
            let (watch, dependencies) = Default::default();
            self.shelf.push(Shelved {
                goal: goal.clone(),
                setback: None,
                is_due: true,
                left: None,
                watch,
                dependencies,
            });
            self.shelf.len() - 1
        });
        self.shelf[index].goal = goal.clone();
        &mut self.shelf[index]
    }

    pub fn unshelve(&mut self, goal: &Aim<D>) {
        self.shelf.iter_mut().filter(|shelved| shelved.goal == *goal).for_each(Shelved::clear);
    }

    pub fn forget_setbacks(&mut self) {
        self.shelf.iter_mut().for_each(Shelved::clear);
    }

    /// The shelf must have been filled in these tables.
    pub fn restore(bans: Vec<(D::Action, Duration)>, shelf: Vec<Shelved<D>>, tables: Tables<'_>) -> Self {
        let mut failures = Self { bans: Vec::new(), shelf };
        bans.into_iter().for_each(|(action, left)| failures.ban(action, left, tables));
        failures
    }
}

impl<D: Domain> Shelved<D> {
    /// What the game is told. A range that bitplan made up proves nothing.
    pub fn reported(&self) -> Option<Setback> {
        let setback = self.setback.filter(|_| !self.is_due)?;
        Some(if setback == Setback::Impossible && D::UNBOUNDED { Setback::OutOfRange } else { setback })
    }

    fn clear(&mut self) {
        (self.setback, self.is_due) = (None, true);
    }

    /// Whether the proof that there is no plan rested on a fact or a claim that has changed.
    pub(super) fn is_outdated(
        &self,
        state: &[u64],
        whole_state: &[u64],
        claims: Availability<'_, D>,
    ) -> bool {
        self.setback.is_some_and(|setback| setback == Setback::Impossible || setback.is_blocked())
            && (self.watch.has_changed(state)
                // Others have used up their amounts, so the goal is no longer merely blocked.
                || self.dependencies.lacks_amounts && !self.watch.has_changed(whole_state)
                || self.dependencies.claimed.iter().any(|object| !claims.is_taken(*object)))
    }
}

/// Says whether the time is up.
pub(super) fn count_down(left: &mut Duration, time: Duration) -> bool {
    *left = left.saturating_sub(time);
    left.is_zero()
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Impossible => "no plan exists",
            Self::OutOfMemory => "the search reached the planner's memory cap",
            Self::OverLimit => "the search reached the agent's search limit",
            Self::OutOfRange => "no plan keeps every fluent within `i32`",
            Self::Claimed => "a plan exists, but needs what another agent has claimed",
            Self::Banned => "a plan exists, but needs an action that has just failed",
        })
    }
}
