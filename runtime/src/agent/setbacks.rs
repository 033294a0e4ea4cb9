//! Goals that are put aside for want of a plan, until something changes that the failure rests on.

use super::{Context, Evidence, RawAgent, RawAim, Remark, Stance, clear_mask};
use alloc::vec::Vec;
use bitplan_tables::OperatorId;
use core::{fmt, time::Duration};

/// How many records it keeps of goals that were built at run time. Trees can ask for any number of those.
const MOST_BUILT_GOALS: usize = 16;

/// Why an [`Agent`](crate::Agent) has no plan for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setback {
    /// It is proved that no plan exists with the agent's verbs, whatever is banned or claimed.
    Impossible,
    /// The search reached the planner's memory cap. A plan may exist.
    OutOfMemory,
    /// The search reached the agent's [limit](crate::Agent::with_search_limit). A plan may exist.
    OverLimit,
    /// It needs what another agent, or the game, has claimed.
    Claimed,
    /// It needs an action that has just failed.
    Banned,
    /// No plan stays within `i32`, in a PDDL domain whose fluents have no bounds of their own.
    OutOfRange,
    /// No method works with the plans that were taken for `achieve`. Other plans for those might have served.
    Inconclusive,
    /// Its plans would undo what a better goal keeps true.
    Kept,
    /// Its plan has an action with `crew:`, and too few others want to do that.
    NoCrew,
    /// It has a plan, but need not set out yet: its `by:` is far off, or it would have a long wait.
    NotYet,
}

impl Setback {
    /// Whether the search came to its end, so that another from the same facts would too.
    pub(super) fn is_final(self) -> bool {
        !matches!(self, Self::OutOfMemory | Self::OverLimit)
    }

    /// Whether a plan exists, so that waiting may help.
    pub fn is_blocked(self) -> bool {
        matches!(self, Self::Claimed | Self::Banned | Self::Kept | Self::NoCrew | Self::NotYet)
    }
}

#[derive(Clone, Default)]
pub(super) struct Setbacks {
    /// Sorted by row.
    records: Vec<Record>,
    /// Records that only keep their memory.
    spare: Vec<Record>,
    /// The time since the last review, which the records do not show yet.
    elapsed: Duration,
    /// How much of it makes a goal due.
    shortest_rest: Option<Duration>,
}

/// A goal whose last search gave no plan.
#[derive(Clone)]
pub(crate) struct Record {
    pub goal: RawAim,
    /// `None` for a goal that was built at run time.
    pub row: Option<u32>,
    pub setback: Setback,
    /// It has a `do:`, and its plan is empty. It rests as if it were impossible, but that is no setback.
    pub is_met: bool,
    /// Until it is due, if time can make it so.
    pub left: Option<Duration>,
    /// About the real state, or if it is blocked the settled one.
    pub evidence: Evidence,
    /// Of the claims on numbers, if the settled state does not say enough about them.
    pub fingerprint: Option<u64>,
    /// The goals that its plans had to keep true.
    pub kept: Vec<u32>,
    /// Its plan, if that is only early.
    pub steps: Vec<OperatorId>,
    pub utility: f32,
    /// The evidence held when the running action started. No plan leads on from a dead end, so it will hold afterwards.
    pub survives_action: bool,
}

impl Record {
    /// Whether only claimed changes were in the way, and those have happened.
    fn has_come_true(&self, context: &mut Context<'_>) -> bool {
        let goals = &context.goals;
        self.setback == Setback::Claimed
            && self.evidence.closed.is_empty()
            && self.kept.is_empty()
            && self.fingerprint.is_none()
            && self.left.is_none()
            && self.row.is_none_or(|row| goals.script(row).is_none())
            && self.evidence.holds_in(&mut context.engine, context.state)
    }
}

impl Setbacks {
    /// Lets time pass, and says whether that has made a goal worth another search.
    #[inline]
    pub fn advance(&mut self, time: Duration) -> bool {
        self.shortest_rest.is_some_and(|rest| {
            self.elapsed = self.elapsed.saturating_add(time);
            self.elapsed >= rest
        })
    }

    pub fn records_mut(&mut self) -> &mut [Record] {
        &mut self.records
    }

    fn find(&self, goal: &RawAim, row: Option<u32>) -> Result<usize, usize> {
        let first = self.records.partition_point(|record| record.row < row);
        let mut alike = self.records[first..].iter().take_while(|record| record.row == row);
        let count = alike.clone().count();
        alike.position(|record| record.goal == *goal).map(|offset| first + offset).ok_or(first + count)
    }

    /// The record to fill in for a goal.
    pub fn insert(
        &mut self,
        goal: &RawAim,
        row: Option<u32>,
        setback: Setback,
        listed: usize,
    ) -> &mut Record {
        self.count_time();
        if row.is_none()
            && self.records.partition_point(|record| record.row.is_none()) >= listed + MOST_BUILT_GOALS
        {
            self.remove(0);
        }
        let place = self.find(goal, row).unwrap_or_else(|place| {
            let (evidence, kept, steps) =
                self.spare.pop().map(|old| (old.evidence, old.kept, old.steps)).unwrap_or_default();
            let (is_met, left, fingerprint, utility, survives_action) = Default::default();
            let goal = goal.clone();
            let record = Record {
                goal,
                row,
                setback,
                is_met,
                left,
                evidence,
                fingerprint,
                kept,
                steps,
                utility,
                survives_action,
            };
            self.records.insert(place, record);
            place
        });
        let record = &mut self.records[place];
        record.setback = setback;
        record
    }

    #[inline(never)]
    fn remove(&mut self, place: usize) {
        let record = self.records.remove(place);
        self.spare.push(record);
    }

    pub fn clear(&mut self) {
        self.spare.append(&mut self.records);
        self.shortest_rest = None;
    }

    /// Writes the time that has passed into the records.
    #[inline(never)]
    fn count_time(&mut self) {
        let elapsed = core::mem::take(&mut self.elapsed);
        for left in self.records.iter_mut().filter_map(|record| record.left.as_mut()) {
            *left = left.saturating_sub(elapsed);
        }
    }

    /// Ends a thought: adds to a mask the bits that can make a goal due. Says whether the end of a claim can too.
    pub fn settle(&mut self, mask: &mut [u64]) -> bool {
        self.count_time();
        self.shortest_rest = self.records.iter().filter_map(|record| record.left).min();
        self.records.iter().for_each(|record| record.evidence.mark(mask));
        self.records.iter().any(|record| record.setback.is_blocked() && record.setback != Setback::NotYet)
    }
}

impl RawAgent {
    /// The goals that it has put aside.
    pub fn records(&self) -> &[Record] {
        self.extras.get().map_or(&[], |extras| &extras.setbacks.records)
    }

    pub fn record(&self, goal: &RawAim, row: Option<u32>) -> Option<&Record> {
        let setbacks = &self.extras.get()?.setbacks;
        setbacks.find(goal, row).ok().map(|place| &setbacks.records[place])
    }

    /// The record of the declared goal in a row.
    pub fn record_at(&self, row: u32) -> Option<&Record> {
        let records = self.records();
        records.binary_search_by_key(&Some(row), |record| record.row).ok().map(|place| &records[place])
    }

    /// Forgets the failures that no longer stand. The goals have been ranked.
    pub(super) fn review_setbacks(&mut self, context: &mut Context<'_>) {
        let Some(extras) = self.extras.get_mut() else { return };
        extras.setbacks.count_time();
        for place in (0..self.records().len()).rev() {
            let record = &self.records()[place];
            let is_it = |one: &&super::Candidate| {
                one.row == record.row && self.goal_of(context, **one) == record.goal
            };
            let weighed = || context.scratch.ranking.iter().find(is_it).map(|candidate| candidate.utility);
            let utility = record.setback.is_blocked().then(weighed).flatten().unwrap_or(record.utility);
            if !self.still_stands(context, record, utility) {
                let is_job =
                    record.goal.declared().is_some_and(|goal| context.schema.is_job(goal.declaration));
                self.goals.has_new_options |= is_job;
                self.extras.make().setbacks.remove(place);
            } else if record.has_come_true(context) {
                self.extras.make().setbacks.records[place].setback = Setback::Impossible;
            }
        }
    }

    pub fn still_stands(&self, context: &mut Context<'_>, record: &Record, utility: f32) -> bool {
        if record.left == Some(Duration::ZERO) || !record.goal.is_current(&self.generations) {
            return false;
        }
        if record.setback == Setback::NotYet {
            return context
                .schema
                .punctuality
                .is_some_and(|rules| (rules.is_still_early)(self, context, record));
        }
        if !record.setback.is_blocked() {
            return record.evidence.holds_in(&mut context.engine, context.state);
        }
        let stance = Stance::by_rank(utility, self.rules().margin);
        let binds = |row: &u32| {
            let mut better = context.scratch.ranking.iter().filter(|candidate| candidate.utility >= utility);
            better.any(|candidate| candidate.remark == Remark::Kept && candidate.row == Some(*row))
        };
        if !record.kept.iter().all(binds) {
            return false;
        }
        context.settle(stance);
        let Context { engine, scratch, state, society, schema, .. } = context;
        if let Some((society, fingerprint)) = society.as_ref().zip(record.fingerprint) {
            clear_mask(&mut scratch.spare_mask, state.len());
            record.evidence.mark(&mut scratch.spare_mask);
            if society.fingerprint(engine, state, &scratch.spare_mask) != fingerprint {
                return false;
            }
        }
        // In a crowd, a search that fails for another reason has not looked for hands yet.
        let teamwork = schema.teamwork.filter(|_| record.setback == Setback::NoCrew || society.is_none());
        record.evidence.holds_in(engine, &scratch.settled)
            && record.evidence.closed.iter().all(|operator| {
                self.is_closed(context, stance, *operator)
                    || teamwork.is_some_and(|rules| (rules.is_short_handed)(self, context, *operator))
            })
    }

    fn is_closed(&self, context: &mut Context<'_>, stance: Stance, operator: OperatorId) -> bool {
        let Context { engine, state, society, .. } = context;
        society.as_mut().is_some_and(|society| society.closes(engine, state, stance, operator))
            || self.is_banned(&engine.operators.rows, operator)
    }

    /// Has a goal searched again, if it was put aside for this reason.
    pub(super) fn forget_setback(&mut self, goal: &RawAim, setback: Setback) {
        if let Some(place) =
            self.records().iter().position(|record| record.goal == *goal && record.setback == setback)
        {
            self.extras.make().setbacks.remove(place);
            self.goals.has_new_options = true;
        }
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Impossible => "no plan exists",
            Self::OutOfMemory => "the search reached the planner's memory cap",
            Self::OverLimit => "the search reached the agent's search limit",
            Self::OutOfRange => "no plan keeps every fluent within `i32`",
            Self::Inconclusive => "no method works with the plans that `achieve` took",
            Self::Claimed => "it needs what another has claimed",
            Self::Banned => "it needs an action that has just failed",
            Self::Kept => "its plans would undo what a better goal keeps true",
            Self::NoCrew => "too few others want to join its crew",
            Self::NotYet => "it is too early to set out",
        })
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Setback: Impossible, OutOfMemory, OverLimit, Claimed, Banned, OutOfRange, Inconclusive, Kept, NoCrew, NotYet);
    image!(Record: goal, row, setback, is_met, left, evidence, fingerprint, kept, steps, utility, survives_action);
    image!(Setbacks: records, elapsed, shortest_rest; spare);
}
