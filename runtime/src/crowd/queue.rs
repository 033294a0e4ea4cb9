//! Who is next, and how much work is left in this tick.
//!
//! All that costs work waits in one queue, by deadline. The more urgent a task, the nearer its deadline, and a task that has
//! waited long comes before any new one. Only urgent tasks go ahead of overdue ones, and not in every tick. So nothing starves.

use crate::search::UNIT;
use crate::sorted_map::SortedMap;

/// The default budget is this many units, or one for each agent if that is more.
const LEAST_DEFAULT_BUDGET: u64 = 112;
/// After so many ticks in a row that have left urgent tasks undone, one tick goes to those that have waited longest.
const LONGEST_RUSH: u32 = 3;
/// The deadlines of spare tasks are so many ticks apart. If all fell due together, they would make characters stand.
const SPARE_SPACING: u64 = 20;
/// Spare tasks get one part in so many of a tick's budget at most.
const SPARE_SHARE: u64 = 4;
/// Long work that cannot pause does not begin in a tick's last so many units, or in the last quarter of a small budget.
const RESERVE: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// A better goal may have come up.
    Urgent,
    /// A character stands still.
    Standing,
    /// Long work that lets others go first.
    Yielding,
    /// A character has something to go on with.
    Acting,
    /// It would only make things better.
    Spare,
}

impl Urgency {
    /// The ticks until a task's deadline.
    fn slack(self) -> u64 {
        match self {
            Self::Urgent => 0,
            Self::Standing => 2,
            Self::Yielding => 12,
            Self::Acting => 20,
            Self::Spare => 120,
        }
    }
}

/// A place in the queue. Tickets are ordered as they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    deadline: u64,
    /// Lower for a higher utility.
    rank: u32,
    number: u64,
    pub urgency: Urgency,
}

pub(super) struct Queue<T> {
    tasks: SortedMap<Ticket, T>,
    tick: u64,
    /// How many ticks in a row have left urgent tasks undone.
    rush: u32,
    tickets: u64,
}

/// A number that sorts the highest utility first.
pub(super) fn rank_of(utility: f32) -> u32 {
    let bits = (utility + 0.0).to_bits();
    if utility < 0.0 { bits } else { bits ^ u32::MAX >> 1 }
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { tasks: SortedMap::default(), tick: 0, rush: 0, tickets: 0 }
    }
}

impl<T: Copy> Queue<T> {
    pub fn begin_tick(&mut self) {
        self.tick += 1;
    }

    /// Ends a tick that had some budget.
    pub fn end_tick(&mut self) {
        let is_rushed =
            self.tasks.first_key_value().is_some_and(|(first, _)| first.urgency == Urgency::Urgent);
        self.rush = if is_rushed && self.rush < LONGEST_RUSH { self.rush + 1 } else { 0 };
    }

    pub fn push(&mut self, task: T, urgency: Urgency, utility: f32) -> Ticket {
        let mut deadline = if urgency == Urgency::Urgent { 0 } else { self.tick + urgency.slack() };
        if let Some((last, _)) = self.tasks.iter().next_back()
            && urgency == Urgency::Spare
            && last.urgency == Urgency::Spare
        {
            deadline = deadline.max(last.deadline + SPARE_SPACING);
        }
        self.tickets += 1;
        let ticket = Ticket { deadline, rank: rank_of(utility), number: self.tickets, urgency };
        self.tasks.insert(ticket, task);
        ticket
    }

    /// Makes sure that a task waits with at least this urgency. It never moves back.
    pub fn demand(&mut self, ticket: &mut Option<Ticket>, task: T, urgency: Urgency, utility: f32) {
        let is_outranked = |old: Ticket| urgency == Urgency::Urgent && rank_of(utility) < old.rank;
        if ticket.is_some_and(|old| old.urgency <= urgency && !is_outranked(old)) {
            return;
        }
        let new = self.push(task, urgency, utility);
        if let Some(old) = ticket.replace(new) {
            self.tasks.remove(&old);
            self.tasks.remove(&new);
            // A character that stands must not wait for the share of spare tasks.
            let is_spare = old.urgency == Urgency::Spare && urgency <= Urgency::Standing;
            let kept = if is_spare { Ticket { urgency, ..old.min(new) } } else { old.min(new) };
            self.tasks.insert(*ticket.insert(kept), task);
        }
    }

    /// Moves a task up to the deadline of one whose work it carries on.
    pub fn inherit(&mut self, ticket: &mut Option<Ticket>, from: Ticket) {
        let Some(ticket) = ticket.as_mut().filter(|ticket| ticket.deadline > from.deadline) else { return };
        if let Some(task) = self.tasks.remove(ticket) {
            ticket.deadline = from.deadline;
            self.tasks.insert(*ticket, task);
        }
    }

    #[inline(never)]
    pub fn withdraw(&mut self, ticket: &mut Option<Ticket>) {
        if let Some(ticket) = ticket.take() {
            self.tasks.remove(&ticket);
        }
    }

    /// The next task and its urgency. Without `may_be_spare`, spare ones are passed over.
    pub fn first(&self, may_be_spare: bool) -> Option<(T, Urgency)> {
        let mut tasks =
            self.tasks.iter().filter(|(ticket, _)| may_be_spare || ticket.urgency != Urgency::Spare);
        let first = if self.rush < LONGEST_RUSH {
            tasks.next()
        } else {
            let urgent =
                self.tasks.iter().take_while(|(ticket, _)| ticket.urgency == Urgency::Urgent).count();
            tasks.take(urgent + 1).min_by_key(|(ticket, _)| ticket.number)
        };
        first.map(|(ticket, task)| (*task, ticket.urgency))
    }

    /// The tasks in the order in which they are served.
    #[cfg(any(test, feature = "std"))]
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.tasks.values().copied()
    }
}

/// Counts work in instructions, so that many small thoughts add up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    /// In units. `None` stands for the default.
    pub limit: Option<u64>,
    /// What earlier ticks have overrun by, and have yet to pay.
    pub debt: u64,
    /// The same for work that could not wait or pause. It takes half of a tick at most, so that emergencies are still seen.
    pub loan: u64,
    /// What this tick may spend, and has.
    granted: u64,
    pub(super) spent: u64,
    /// What spare tasks may still spend in this tick.
    pub(super) spare: u64,
}

impl Budget {
    pub fn units(&self, agents: usize) -> u64 {
        self.limit.unwrap_or(LEAST_DEFAULT_BUDGET.max(agents as u64))
    }

    pub(super) fn begin_tick(&mut self, agents: usize) {
        let full = self.units(agents).saturating_mul(UNIT);
        self.granted = full.saturating_sub(self.debt);
        self.debt = self.debt.saturating_sub(full);
        let repaid = self.loan.min(self.granted / 2);
        self.granted -= repaid;
        self.loan -= repaid;
        self.spent = 0;
        self.spare = full / SPARE_SHARE;
    }

    /// The instructions that are left.
    pub(super) fn left(&self) -> u64 {
        self.granted.saturating_sub(self.spent)
    }

    /// The units that are left, rounded up.
    pub(super) fn allowance(&self) -> u64 {
        self.left().div_ceil(UNIT)
    }

    /// Whether long work that cannot pause had better wait for the next tick.
    pub(super) fn is_nearly_spent(&self) -> bool {
        self.left() < (RESERVE * UNIT).min(self.granted / 4)
    }

    /// The units that are left for a task of some urgency.
    pub(super) fn allowance_for(&self, urgency: Urgency) -> u64 {
        if urgency == Urgency::Spare { self.left().min(self.spare).div_ceil(UNIT) } else { self.allowance() }
    }

    pub(super) fn charge(&mut self, instructions: u64) {
        self.debt = self.debt.saturating_add(instructions.saturating_sub(self.left()));
        self.spent = self.spent.saturating_add(instructions);
    }

    #[cfg(any(test, feature = "load"))]
    pub(super) fn borrow(&mut self, instructions: u64) {
        self.loan = self.loan.saturating_add(instructions.saturating_sub(self.left()));
        self.spent = self.spent.saturating_add(instructions);
    }

    /// The units that the last tick has used.
    pub fn work(&self) -> u64 {
        self.spent.div_ceil(UNIT)
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Urgency: Urgent, Standing, Yielding, Acting, Spare);
    image!(Ticket: deadline, rank, number, urgency);
    image!(Queue<crate::crowd::Task>: tasks, tick, rush, tickets);
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    fn serve(queue: &mut Queue<u32>) -> Option<u32> {
        let (first, _) = queue.first(true)?;
        let ticket = *queue.tasks.iter().find(|(_, task)| **task == first)?.0;
        queue.end_tick();
        queue.tasks.remove(&ticket)
    }

    #[test]
    fn tasks_go_by_urgency_then_utility_then_arrival() {
        let mut queue = Queue::default();
        queue.begin_tick();
        queue.push(5, Urgency::Spare, 99.0);
        queue.push(3, Urgency::Standing, -1.0);
        queue.push(4, Urgency::Standing, -1.0);
        queue.push(2, Urgency::Standing, 0.5);
        queue.push(1, Urgency::Standing, f32::INFINITY);
        queue.push(0, Urgency::Urgent, f32::NEG_INFINITY);
        assert_eq!(queue.iter().collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn an_urgent_task_goes_ahead_of_overdue_ones() {
        let mut queue = Queue::default();
        queue.push(1, Urgency::Standing, 0.0);
        (0..500).for_each(|_| queue.begin_tick());
        queue.push(0, Urgency::Urgent, 0.0);
        assert_eq!(serve(&mut queue), Some(0));
    }

    #[test]
    fn the_best_urgent_task_goes_ahead_of_those_that_are_left_over() {
        let (mut queue, mut ticket) = (Queue::default(), None);
        queue.push(2, Urgency::Standing, 0.0);
        (0..50).for_each(|_| queue.begin_tick());
        queue.push(1, Urgency::Urgent, 2.0);
        queue.demand(&mut ticket, 0, Urgency::Urgent, 1.0);
        queue.begin_tick();
        queue.demand(&mut ticket, 0, Urgency::Urgent, 100.0);
        assert_eq!(queue.iter().collect::<Vec<_>>(), [0, 1, 2]);
    }

    #[test]
    fn a_flood_of_urgent_tasks_starves_nobody() {
        let mut queue = Queue::default();
        queue.push(1, Urgency::Spare, 0.0);
        let is_served = (0..1000).any(|_| {
            queue.begin_tick();
            queue.push(0, Urgency::Urgent, 9.0);
            queue.push(0, Urgency::Urgent, 9.0);
            serve(&mut queue) == Some(1)
        });
        assert!(is_served);
    }

    #[test]
    fn a_flood_of_better_urgent_tasks_starves_no_urgent_one() {
        let mut queue = Queue::default();
        queue.push(1, Urgency::Urgent, 1.0);
        let is_served = (0..=LONGEST_RUSH).any(|_| {
            queue.begin_tick();
            queue.push(0, Urgency::Urgent, 9.0);
            serve(&mut queue) == Some(1)
        });
        assert!(is_served);
    }

    #[test]
    fn a_demand_moves_a_task_forward_and_never_back() {
        let (mut queue, mut ticket) = (Queue::default(), None);
        queue.demand(&mut ticket, 0, Urgency::Spare, 0.0);
        queue.push(1, Urgency::Acting, 0.0);
        queue.demand(&mut ticket, 0, Urgency::Standing, 0.0);
        (0..50).for_each(|_| queue.begin_tick());
        queue.demand(&mut ticket, 0, Urgency::Acting, 0.0);
        assert_eq!(queue.iter().collect::<Vec<_>>(), [0, 1]);
        queue.withdraw(&mut ticket);
        assert_eq!(queue.iter().collect::<Vec<_>>(), [1]);
    }

    #[test]
    fn a_loan_leaves_half_of_each_tick() {
        let mut budget = Budget { limit: Some(10), ..Budget::default() };
        budget.begin_tick(1);
        budget.borrow(22 * UNIT);
        let allowances = [(); 4].map(|()| {
            budget.begin_tick(1);
            budget.allowance()
        });
        assert_eq!(allowances, [5, 5, 8, 10]);
    }

    #[test]
    fn an_overrun_comes_out_of_later_ticks() {
        let mut budget = Budget { limit: Some(10), ..Budget::default() };
        budget.begin_tick(1);
        budget.charge(35 * UNIT);
        assert_eq!(budget.work(), 35);
        let allowances = [(); 4].map(|()| {
            budget.begin_tick(1);
            budget.allowance()
        });
        assert_eq!(allowances, [0, 0, 5, 10]);
    }
}
