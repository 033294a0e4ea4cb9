//! The phases that look for a cheaper plan.

use super::{Machine, Phase};
use crate::search::astar::{self, EXACT, SUCCESSORS_PER_UNIT};
use crate::search::task::Task;
use crate::search::{Progress, Search};

/// The weights that the anytime search goes through, moving on at each cheaper plan.
const ANYTIME_WEIGHTS: [u64; 3] = [2 * EXACT, EXACT + 1, EXACT];

impl Machine {
    fn weight(&self) -> u64 {
        let weight =
            ANYTIME_WEIGHTS.get(self.record.restarts - 1).filter(|_| self.settings.search == Search::Anytime);
        weight.copied().unwrap_or(EXACT)
    }

    pub(super) fn restart_astar(&mut self, task: &Task<'_>) -> Phase {
        self.record.restarts += 1;
        self.registry.begin(task.start, &self.relevance.mask);
        self.astar.begin(task, self.weight());
        Phase::Improve
    }

    pub(super) fn step_astar(&mut self, task: &mut Task<'_>) -> Option<Phase> {
        let left_over = if self.record.has_fallen_back { self.greedy.demand() } else { 0 };
        if !self.has_room(left_over + self.registry.demand(SUCCESSORS_PER_UNIT) + self.astar.demand()) {
            return Some(Phase::Over(Progress::OutOfMemory));
        }
        match self.astar.advance(task, &mut self.registry, &self.relevance, &mut self.plan)? {
            astar::Event::Improved if self.weight() != EXACT => Some(self.shorten(task)),
            astar::Event::Improved => {
                self.record.is_rough = true;
                None
            }
            astar::Event::Proved => {
                self.record.is_proved = true;
                Some(if self.record.is_rough { self.shorten(task) } else { Phase::Over(Progress::Found) })
            }
        }
    }
}
