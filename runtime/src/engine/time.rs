//! The clock: how long a step must wait, and how far it moves the time on.

use super::{Engine, Target, Write};
use crate::effort;
use bitplan_tables::{Field, GoalKind, Node, NodeId, OperatorId, TRUE, Tables};
use smallvec::SmallVec;

/// A copy of a state in which to try other times. Only one of over 8,192 bits allocates.
type Trial = SmallVec<[u64; 128]>;

/// What an engine makes of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Time {
    /// Every window is open, and no time passes. So it is in a domain without a clock.
    Ignored,
    /// Windows must be open now, and no time passes.
    Present,
    /// A step waits until its window opens, pays for that, and moves the clock on.
    Planned,
}

/// The field that holds the time. Its methods wrap around.
#[derive(Clone, Copy)]
pub(crate) struct Clock(pub Field);

impl Clock {
    pub fn of(tables: Tables<'_>) -> Option<Self> {
        tables.timing().field().map(|field| Self(tables.expressions().field(field)))
    }

    /// How long one turn lasts.
    pub fn turn(self) -> i64 {
        i64::from(self.0.max) - i64::from(self.0.min) + 1
    }

    pub fn read(self, state: &[u64]) -> i64 {
        self.0.get(state)
    }

    /// What it will show after some time.
    pub fn after(self, state: &[u64], time: i64) -> i64 {
        let min = i64::from(self.0.min);
        min + (self.read(state) - min + time).rem_euclid(self.turn())
    }

    pub fn advance(self, state: &mut [u64], time: i64) {
        self.0.set(state, self.after(state, time));
    }

    /// How long it is until it shows `time`.
    pub fn until(self, state: &[u64], time: i64) -> i64 {
        time.saturating_sub(self.read(state)).rem_euclid(self.turn())
    }

    /// How much time has passed between two states.
    pub fn between(self, earlier: &[u64], later: &[u64]) -> i64 {
        self.until(earlier, self.read(later))
    }
}

impl Engine<'_> {
    /// The same engine, with another view of the clock if there is one.
    #[inline]
    pub(crate) fn at(mut self, time: Time) -> Self {
        if self.has_clock {
            self.time = time;
        }
        self
    }

    #[inline]
    pub(crate) fn clock(&self) -> Option<Clock> {
        if self.has_clock { Clock::of(self.tables) } else { None }
    }

    /// The condition of an operator's window, and the node of its `takes:`.
    #[inline(never)]
    pub(crate) fn timing_of(&self, operator: OperatorId) -> [NodeId; 2] {
        let (window, takes) = self.tables.timing().of(operator);
        [self.window(window), takes]
    }

    /// The condition of a window.
    #[inline]
    pub(crate) fn window(&self, window: u32) -> NodeId {
        if window == 0 { TRUE } else { self.tables.timing().windows.get(window) }
    }

    /// The same for a row of the goals.
    #[inline(never)]
    pub(crate) fn goal_window(&self, row: u32) -> NodeId {
        self.window(self.tables.goals().window(row))
    }

    #[inline(never)]
    pub(super) fn is_timely(&mut self, operator: OperatorId, state: &[u64]) -> bool {
        match self.time {
            Time::Ignored => true,
            Time::Present => self.wait(operator, state) == Some(0),
            Time::Planned => {
                let turn = self.clock().map_or(1, Clock::turn);
                self.wait(operator, state).is_some_and(|wait| wait + self.takes(operator, state) < turn)
            }
        }
    }

    /// How long an operator takes.
    #[inline(never)]
    pub(crate) fn takes(&mut self, operator: OperatorId, state: &[u64]) -> i64 {
        self.integer(self.tables.timing().of(operator).1, state).clamp(0, u32::MAX.into())
    }

    /// How long an operator must wait for its window, if that ever opens.
    #[inline(never)]
    pub(crate) fn wait(&mut self, operator: OperatorId, state: &[u64]) -> Option<i64> {
        self.wait_for(self.tables.timing().of(operator).0, state)
    }

    /// The write that moves the clock on by an operator's wait and the time that it takes.
    #[inline(never)]
    pub(super) fn pass_time(&mut self, operator: OperatorId, state: &[u64]) -> Option<Write> {
        let (clock, duration) =
            (self.clock()?, self.wait(operator, state).unwrap_or(0) + self.takes(operator, state));
        Some((clock.0.word(), clock.0.mask(), clock.0.bits(clock.after(state, duration))))
    }

    /// Whether an operator may be one that began its `takes:` ago, and is ending now.
    pub(crate) fn may_be_ending(&mut self, operator: OperatorId, state: &[u64]) -> bool {
        let Some(clock) = self.clock() else { return false };
        let mut earlier = Trial::from_slice(state);
        clock.advance(&mut earlier, -self.takes(operator, state));
        self.applicable(operator, &earlier)
    }

    /// How long it is until a window opens, if it ever does. It tries only the times at which a comparison turns.
    #[inline(never)]
    pub(crate) fn wait_for(&mut self, window: u32, state: &[u64]) -> Option<i64> {
        self.effort += effort::engine::WINDOW;
        let condition = self.window(window);
        if condition == TRUE || self.test(condition, state) {
            return Some(0);
        }
        let (clock, comparisons) = (self.clock()?, self.tables.timing().comparisons);
        let (mut trial, mut wait) = (Trial::from_slice(state), 0);
        loop {
            let now = clock.read(&trial);
            let turns =
                comparisons.get(window).map(|comparison| self.next_turn(clock, comparison, now, &mut trial));
            let step = turns.min().unwrap_or(i64::from(clock.0.max) + 1) - now;
            wait += step;
            if wait >= clock.turn() {
                return None;
            }
            clock.0.set(&mut trial, clock.after(state, wait));
            if self.test(condition, &trial) {
                return Some(wait);
            }
        }
    }

    /// The first time after `now` at which the sides of a comparison stand in another order, or else the end of the turn.
    ///
    /// The compiler has checked that their difference only rises or only falls, so bisection finds that time.
    fn next_turn(&mut self, clock: Clock, comparison: NodeId, now: i64, trial: &mut [u64]) -> i64 {
        let end = i64::from(clock.0.max) + 1;
        let Node::Compare(_, a, b) = self.expressions.node(comparison) else { return end };
        let is_clock = |side| matches!(self.expressions.node(side), Node::Field(id) if self.expressions.field(id) == clock.0);
        if let Some(other) =
            [(a, b), (b, a)].into_iter().find_map(|(side, other)| is_clock(side).then_some(other))
        {
            clock.0.set(trial, now);
            let time = self.integer(other, trial);
            return if time < now { end } else { time.clamp(now + 1, end) };
        }
        let mut order_at = |time: i64| {
            clock.0.set(trial, time);
            self.integer(a, trial).cmp(&self.integer(b, trial))
        };
        let (order, mut same, mut other) = (order_at(now), now, end);
        while other - same > 1 {
            let middle = same.midpoint(other);
            if order_at(middle) == order { same = middle } else { other = middle }
        }
        other
    }

    /// How long a plan must wait at its end until the target holds, if it ever does.
    #[inline]
    pub(crate) fn finish(&mut self, target: &Target, state: &[u64]) -> Option<i64> {
        if !self.reached_but_for_time(target, state) {
            return None;
        }
        let row = target.row.filter(|_| self.has_clock);
        row.map_or(Some(0), |row| self.wait_for(self.tables.goals().window(row), state))
    }

    /// How long it is until the goal's `by:`. That is less than zero if it has passed, by up to half a turn.
    pub(crate) fn time_to_deadline(&mut self, target: &Target, state: &[u64]) -> Option<i64> {
        let (clock, deadline) = (self.clock()?, self.tables.goals().deadline(target.row?)?);
        let ahead = clock.until(state, self.integer(deadline, state));
        Some(if 2 * ahead > clock.turn() { ahead - clock.turn() } else { ahead })
    }

    /// How long a plan from `state` may last, and how much of that it may wait.
    #[inline(never)]
    pub(crate) fn time_limits(&mut self, target: &Target, state: &[u64]) -> [i64; 2] {
        let longest = target.time_left.unwrap_or(self.clock().map_or(1, Clock::turn) - 1);
        if target.row.is_none_or(|row| self.tables.goals().kind(row) != GoalKind::Most) {
            return [longest; 2];
        }
        self.time_to_deadline(target, state).map_or([longest, longest / 2], |left| [left; 2])
    }
}
