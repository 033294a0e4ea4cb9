//! The phases that find a first plan.

use super::{Machine, Phase};
use crate::search::pairs::Pairs;
use crate::search::scratch::grown;
use crate::search::shorten::Shortener;
use crate::search::task::Task;
use crate::search::{Progress, greedy};

/// A second opinion may multiply the work so far by this.
const SECOND_OPINION: u64 = 8;

impl Machine {
    pub(super) fn step_probe(&mut self, task: &mut Task<'_>) -> Option<Phase> {
        self.record.probe_work += u64::from(self.record.has_fallen_back);
        // The path is also copied, as the partial plan and as the plan.
        let has_room =
            self.has_room(self.fallback_demand() + 3 * grown::<u32>(self.probe.path().operators.len() + 32));
        if has_room && self.probe.advance(task, &mut self.additive, &mut self.estimate, &mut self.partial)? {
            self.plan.copy_from(self.probe.path());
            return Some(self.shorten(task));
        }
        Some(if self.record.has_fallen_back { Phase::Greedy } else { self.find_relevant(task) })
    }

    pub(super) fn step_greedy(&mut self, task: &mut Task<'_>) -> Option<Phase> {
        if !self.has_room(self.fallback_demand()) {
            return Some(Phase::Over(Progress::OutOfMemory));
        }
        if self.record.work > self.settings.patience && self.try_pairs(task) {
            return Some(Phase::Refute);
        }
        match self.advance_greedy(task)? {
            greedy::Event::Exhausted => Some(Phase::Over(Progress::Impossible)),
            greedy::Event::Goal(id) => {
                self.registry.trace(id, &mut self.plan);
                Some(self.shorten(task))
            }
            greedy::Event::Best(id, estimate) => {
                self.partial.offer(estimate, |path| self.registry.trace(id, path));
                (self.settings.probes && id != 0 && 2 * self.record.probe_work <= self.record.work).then(
                    || {
                        self.registry.trace(id, self.probe.begin(self.registry.state(id)));
                        Phase::Probe
                    },
                )
            }
        }
    }

    fn advance_greedy(&mut self, task: &mut Task<'_>) -> Option<greedy::Event> {
        self.greedy.advance(
            task,
            (&mut self.additive, &mut self.estimate),
            &mut self.registry,
            &self.relevance,
        )
    }

    fn try_pairs(&mut self, task: &Task<'_>) -> bool {
        if core::mem::replace(&mut self.record.has_tried_pairs, true) {
            return false;
        }
        let Some(bytes) = Pairs::demand(task).filter(|bytes| self.has_room(self.fallback_demand() + bytes))
        else {
            return false;
        };
        self.record.fixed_bytes += bytes;
        self.pairs.begin(task);
        true
    }

    pub(super) fn step_second_opinion(&mut self, task: &mut Task<'_>) -> Option<Phase> {
        let done = Some(Phase::Over(Progress::Found));
        if self.record.work > self.record.deadline || !self.has_room(self.fallback_demand()) {
            return done;
        }
        match self.advance_greedy(task)? {
            greedy::Event::Exhausted => done,
            greedy::Event::Best(..) => None,
            greedy::Event::Goal(id) => {
                self.registry.trace(id, &mut self.rival);
                self.shortener.begin(task, self.partial.first_estimate);
                let has_room = self.has_room(self.fallback_demand() + Shortener::demand(task, &self.rival));
                if has_room { Some(Phase::ShortenRival) } else { done }
            }
        }
    }

    /// Whether a probe's plan costs so much more than expected that it has probably gone the long way round.
    pub(super) fn is_suspect(&self) -> bool {
        // The estimate leaves out most of the trips that repeats take.
        !self.record.has_fallen_back
            && !self.shortener.found_repeats
            && self.plan.cost / 2 > self.partial.first_estimate
    }

    pub(super) fn ask_second_opinion(&mut self, task: &mut Task<'_>) -> Phase {
        self.record.deadline = self.record.work * SECOND_OPINION;
        self.find_relevant(task)
    }
}
