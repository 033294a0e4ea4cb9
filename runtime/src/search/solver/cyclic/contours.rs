//! The open states, in a queue for each share of the way that is left.
//!
//! A state that has cost 30 and is estimated at 70 has seven tenths left. Going by the share, and not by the estimate alone,
//! lets a sweep get on through steps that the estimate sees no gain in.

use crate::engine::memory::Weigh;
use crate::list::List;
use crate::search::registry::StateId;
use crate::search::task::Task;
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

const FEWEST: usize = 4;
const MOST: usize = 128;
/// Until there is a plan, cost counts half after this many sweeps. Otherwise dead ends that look cheap can fill every contour.
const HALF_LIFE: f32 = 4.0;
/// Estimates of like states differ by a few percent.
const CLEARLY_LESS: f32 = 0.97;

#[derive(Debug, Default)]
pub(super) struct Contours {
    /// Each entry is a rank and then a state. The queue for the start is the last that is in use.
    queues: List<BinaryHeap<Reverse<u64>>>,
    count: usize,
    /// For each contour, the least cost plus estimate that it has had.
    leaders: List<f32>,
    /// This sweep is done with the queues from here on.
    cursor: usize,
    /// The first child of the state that has just been expanded.
    first_child: Option<StateId>,
    /// How many of such children in a row the sweep has stayed in its contour for.
    stays: u32,
    pushes: usize,
    pub sweeps: u32,
    /// There is no plan yet, so cost counts for less with each sweep.
    is_seeking: bool,
}

impl Weigh for Contours {
    fn bytes(&self) -> usize {
        self.leaders.bytes() + self.queues.bytes() + self.queues.iter().map(Weigh::bytes).sum::<usize>()
    }
}

impl Contours {
    pub fn clear(&mut self) {
        self.pushes = 0;
        self.sweeps = 0;
    }

    /// Starts on a task whose plan has about so many folded steps.
    pub fn begin(&mut self, steps: usize, is_seeking: bool) {
        self.is_seeking = is_seeking;
        self.count = (steps + steps / 3).clamp(FEWEST, MOST);
        self.queues.iter_mut().for_each(BinaryHeap::clear);
        self.queues.ensure(self.count);
        self.leaders.reset(self.count, f32::INFINITY);
        self.cursor = self.count;
        self.first_child = None;
        self.stays = 0;
    }

    /// The memory that it may take with `more` states.
    pub fn demand(&self, more: usize) -> usize {
        16 * (self.pushes + more) + 96 * MOST
    }

    pub fn is_empty(&self) -> bool {
        self.queues.iter().all(BinaryHeap::is_empty)
    }

    fn discounted(&self, cost: u64) -> f32 {
        cost as f32 / if self.is_seeking { 1.0 + self.sweeps as f32 / HALF_LIFE } else { 1.0 }
    }

    /// The cost plus the weighted estimate. The bits of a positive float are in its order.
    fn rank(&self, task: &Task<'_>, cost: u64, estimate: f32) -> u64 {
        let weighted = self.discounted(cost) + estimate * task.tuning.estimate_percent as f32 / 100.0;
        u64::from(weighted.to_bits()) << 32
    }

    fn contour(&self, cost: u64, estimate: f32) -> usize {
        let share = estimate / (estimate + self.discounted(cost));
        ((share * self.count as f32) as usize).min(self.count - 1)
    }

    pub fn push(&mut self, task: &Task<'_>, id: StateId, cost: u64, estimate: f32) {
        let (contour, rank) = (self.contour(cost, estimate), self.rank(task, cost, estimate));
        self.queues[contour].push(Reverse(rank | u64::from(id)));
        self.pushes += 1;
    }

    /// The next state of the sweep, with its contour. `None` at the end of each sweep.
    pub fn pop(&mut self, task: &Task<'_>) -> Option<(StateId, usize)> {
        if let Some(first_child) = self.first_child.take() {
            // Cheap steps stay in their contour, and would each have to wait a sweep.
            let is_child = |Reverse(entry): &Reverse<u64>| *entry as StateId >= first_child;
            let stays =
                self.stays < task.tuning.stays && self.queues[self.cursor].peek().is_some_and(is_child);
            self.stays = if stays { self.stays + 1 } else { 0 };
            self.cursor += usize::from(stays);
        }
        let Some(contour) = self.queues[..self.cursor].iter().rposition(|queue| !queue.is_empty()) else {
            self.cursor = self.count;
            self.sweeps += 1;
            return None;
        };
        self.queues[contour].pop().map(|Reverse(entry)| (entry as StateId, contour))
    }

    /// Whether a state that was taken from a contour belongs in an earlier one, or behind another state.
    pub fn is_outranked(&self, task: &Task<'_>, taken_from: usize, cost: u64, estimate: f32) -> bool {
        let contour = self.contour(cost, estimate);
        contour > taken_from
            || self.queues[contour]
                .peek()
                .is_some_and(|Reverse(next)| *next < self.rank(task, cost, estimate))
    }

    /// Says whether a state looks clearly better than any before it in its contour.
    pub fn note_total(&mut self, cost: u64, estimate: f32) -> bool {
        let (contour, total) = (self.contour(cost, estimate), cost as f32 + estimate);
        let leader = self.leaders[contour];
        self.leaders[contour] = leader.min(total);
        leader.is_finite() && total < leader * CLEARLY_LESS
    }

    /// The sweep has had its state of this contour.
    pub fn note_expansion(&mut self, contour: usize, first_child: StateId) {
        self.cursor = contour;
        self.first_child = Some(first_child);
    }
}
