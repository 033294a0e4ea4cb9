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
/// About how many instructions it takes to look over one record.
const RECORD_EFFORT: u64 = 150;

#[derive(Clone)]
pub(super) struct Failures<D: Domain> {
    bans: Vec<Ban<D>>,
    shelf: Vec<Shelved<D>>,
    /// Places on the shelf, sorted by declared goal. The other kinds of goal come first.
    index: Vec<u32>,
    /// The place that is given to another goal next, once the shelf is full.
    oldest: usize,
    /// The time since the shelf was last reviewed, which its records do not show yet.
    elapsed: Duration,
    /// How much of it makes a goal due.
    shortest_rest: Option<Duration>,
    waits_for_claims: bool,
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
    /// It has a `do:`, and its plan is empty. It rests as if it were impossible, but that is no setback.
    pub is_met: bool,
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
    /// No method works with the plans that were taken for `achieve`. Other plans for those might have served.
    Inconclusive,
}

impl Setback {
    /// Whether the search came to its end, so that another from the same facts would too.
    pub(super) fn is_final(self) -> bool {
        matches!(self, Self::Impossible | Self::Inconclusive)
    }

    /// Whether only a claim or a ban is in the way, so that waiting may help.
    pub fn is_blocked(self) -> bool {
        matches!(self, Self::Claimed | Self::Banned)
    }
}

impl<D: Domain> Failures<D> {
    pub const fn new() -> Self {
        Self {
            bans: Vec::new(),
            shelf: Vec::new(),
            index: Vec::new(),
            oldest: 0,
            elapsed: Duration::ZERO,
            shortest_rest: None,
            waits_for_claims: false,
        }
    }

    /// Lets time pass, and says whether that has made a shelved goal worth another search.
    #[inline]
    pub fn advance(&mut self, time: Duration) -> bool {
        let has_rested = self.shortest_rest.is_some_and(|rest| {
            self.elapsed = self.elapsed.saturating_add(time);
            self.elapsed >= rest
        });
        has_rested | (!self.bans.is_empty() && self.lift_bans(|_, left| count_down(left, time)))
    }

    /// Whether a goal is shelved until another agent's claim ends, which no bit shows.
    #[inline]
    pub fn waits_for_claims(&self) -> bool {
        self.waits_for_claims
    }

    pub fn has_shelf(&self) -> bool {
        !self.shelf.is_empty()
    }

    /// Whether some goal is shelved until a fact changes.
    pub fn has_proofs(&self) -> bool {
        self.shelf.iter().any(|shelved| !shelved.is_due && shelved.is_proved())
    }

    /// Writes the time that has passed into the records.
    pub fn count_time(&mut self) {
        let elapsed = core::mem::take(&mut self.elapsed);
        for shelved in self.shelf.iter_mut().filter(|shelved| !shelved.is_due) {
            shelved.left.iter_mut().for_each(|left| _ = count_down(left, elapsed));
        }
    }

    /// Begins a thought: marks the goals that are worth another search. Gives about how many instructions that took.
    pub fn review(&mut self, state: &[u64], whole_state: &[u64], claims: Availability<'_, D>) -> u64 {
        self.count_time();
        for shelved in self.shelf.iter_mut().filter(|shelved| !shelved.is_due) {
            shelved.is_due =
                shelved.left == Some(Duration::ZERO) || shelved.is_outdated(state, whole_state, claims);
        }
        RECORD_EFFORT * self.shelf.len() as u64
    }

    /// Ends a thought: adds to a mask the bits that can make a goal due, and notes what else can.
    pub fn settle(&mut self, mask: &mut [u64]) {
        let resting = self.shelf.iter().filter(|shelved| !shelved.is_due);
        self.shortest_rest = resting.clone().filter_map(|shelved| shelved.left).min();
        self.waits_for_claims = false;
        for shelved in resting.filter(|shelved| shelved.is_proved()) {
            shelved.watch.mark(mask);
            self.waits_for_claims |= shelved.dependencies.has_claims();
        }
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

    /// Where a goal's record is in the index, or where it belongs.
    fn find(&self, goal: &Aim<D>) -> Result<usize, usize> {
        let goal_at = |place: &u32| &self.shelf[*place as usize].goal;
        let first = self.index.partition_point(|place| goal_at(place).declared() < goal.declared());
        let mut alike =
            self.index[first..].iter().take_while(|place| goal_at(place).declared() == goal.declared());
        alike.position(|place| goal_at(place) == goal).map(|offset| first + offset).ok_or(first)
    }

    pub fn shelved(&self, goal: &Aim<D>) -> Option<&Shelved<D>> {
        Some(&self.shelf[self.index[self.find(goal).ok()?] as usize])
            .filter(|shelved| shelved.setback.is_some())
    }

    /// The record to fill in for a goal: its own, a new one, or that of another goal if there are far more than `goals`.
    pub fn shelve(&mut self, goal: &Aim<D>, goals: usize) -> &mut Shelved<D> {
        if let Ok(entry) = self.find(goal) {
            return &mut self.shelf[self.index[entry] as usize];
        }
        let mut place = self.shelf.len();
        if place < goals + SPARE_SETBACKS {
            let (watch, dependencies) = Default::default();
            self.shelf.push(Shelved {
                goal: goal.clone(),
                setback: None,
                is_due: true,
                is_met: false,
                left: None,
                watch,
                dependencies,
            });
        } else {
            place = self.shelf.iter().position(|shelved| shelved.setback.is_none()).unwrap_or_else(|| {
                self.oldest = (self.oldest + 1) % place;
                (self.oldest + place - 1) % place
            });
            self.index.retain(|other| *other as usize != place);
            self.shelf[place].clear();
            self.shelf[place].goal = goal.clone();
        }
        let (Ok(entry) | Err(entry)) = self.find(goal);
        self.index.insert(entry, place as u32);
        &mut self.shelf[place]
    }

    /// The record of a goal that has just been shelved.
    pub fn record(&mut self, goal: &Aim<D>) -> &mut Shelved<D> {
        self.shelve(goal, self.shelf.len())
    }

    pub fn unshelve(&mut self, goal: &Aim<D>) {
        self.find(goal).into_iter().for_each(|entry| self.shelf[self.index[entry] as usize].clear());
    }

    pub fn forget_setbacks(&mut self) {
        self.shelf.iter_mut().for_each(Shelved::clear);
        self.settle(&mut []);
    }

    /// The shelf must have been filled in these tables.
    pub fn restore(bans: Vec<(D::Action, Duration)>, shelf: Vec<Shelved<D>>, tables: Tables<'_>) -> Self {
        let (mut failures, count) = (Self::new(), shelf.len());
        for shelved in shelf {
            let goal = shelved.goal.clone();
            *failures.shelve(&goal, count) = shelved;
        }
        failures.settle(&mut []);
        bans.into_iter().for_each(|(action, left)| failures.ban(action, left, tables));
        failures
    }
}

impl<D: Domain> Shelved<D> {
    /// What the game is told. A range that bitplan made up proves nothing.
    pub fn reported(&self) -> Option<Setback> {
        let setback = self.setback.filter(|_| !self.is_due && !self.is_met)?;
        Some(if setback == Setback::Impossible && D::UNBOUNDED { Setback::OutOfRange } else { setback })
    }

    fn clear(&mut self) {
        (self.setback, self.is_due) = (None, true);
    }

    fn is_proved(&self) -> bool {
        self.setback.is_some_and(|setback| setback.is_final() || setback.is_blocked())
    }

    /// Whether the proof that there is no plan rested on a fact or a claim that has changed.
    pub(super) fn is_outdated(
        &self,
        state: &[u64],
        whole_state: &[u64],
        claims: Availability<'_, D>,
    ) -> bool {
        self.is_proved()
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
            Self::Inconclusive => "no method works with the plans that `achieve` took",
            Self::Claimed => "a plan exists, but needs what another agent has claimed",
            Self::Banned => "a plan exists, but needs an action that has just failed",
        })
    }
}
