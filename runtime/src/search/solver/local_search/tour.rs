//! A tour with the state before each errand, on which changes are tried.

use crate::effort;
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, Later, Mark, VISIT, Walker, append};

/// What may be put off when a changed tour is run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leniency {
    /// Only the rest of an errand that was begun, and errands that can be done anywhere.
    Strict,
    /// Any errand.
    Lenient,
}

#[derive(Debug, Default)]
pub(super) struct Tour {
    pub errands: List<Errand>,
    /// Before each errand and after the last, as far as they have been worked out.
    pub marks: List<Mark>,
    states: List<u64>,
    /// The errands to try in place of those from some index on.
    pub trial: List<Errand>,
    /// Uses that have been put off to the first chance that needs no travel.
    pub owed: List<Errand>,
    /// The index in `trial` of the first errand that fell short in the last try.
    pub first_short: usize,
    done: List<Errand>,
}

weigh!(Tour: errands, marks, states, trial, owed, done);

impl Tour {
    pub fn demand(&self, words: usize) -> usize {
        let errands = self.errands.len().max(self.done.len()) + 16;
        3 * grown::<Errand>(errands) + grown::<Mark>(errands) + grown::<u64>(errands * words)
    }

    /// Drops the states, and starts from the walker's.
    pub fn restart(&mut self, walker: &Walker) {
        self.marks.clear();
        self.states.clear();
        self.record(walker);
    }

    fn record(&mut self, walker: &Walker) {
        self.marks.push(walker.mark);
        self.states.extend_from_slice(&walker.state);
    }

    pub fn is_replayed(&self) -> bool {
        self.marks.len() > self.errands.len()
    }

    pub fn cost(&self) -> u64 {
        self.marks.last().map_or(0, |mark| mark.cost)
    }

    #[inline]
    pub fn state(&self, index: usize, words: usize) -> &[u64] {
        &self.states[index * words..][..words]
    }

    /// Puts the walker before an errand.
    #[inline]
    pub fn rewind(&self, walker: &mut Walker, index: usize) {
        let words = walker.state.len();
        walker.state.copy_from_slice(self.state(index, words));
        walker.mark = self.marks[index];
    }

    /// Works out further states for a slice. What cannot be done is dropped.
    pub fn replay(&mut self, task: &mut Task<'_>, walker: &mut Walker) -> Result<(), Later> {
        let end = task.slice_end();
        self.rewind(walker, self.marks.len() - 1);
        while !self.is_replayed() && task.engine.effort < end {
            let index = self.marks.len() - 1;
            self.errands[index] = walker.run(task, self.errands[index])?;
            task.spend(effort::local_search::REPLAY_ERRAND);
            match self.errands[index].count {
                0 => _ = self.errands.remove(index),
                _ => self.record(walker),
            }
        }
        Ok(())
    }

    /// Forgets the states after the one before an errand.
    pub fn invalidate(&mut self, index: usize, words: usize) {
        self.marks.truncate(index + 1);
        self.states.truncate((index + 1) * words);
    }

    /// Runs `trial` in place of the errands from `from` on, and keeps it if it reaches the goal for less.
    pub fn attempt(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        from: usize,
        leniency: Leniency,
    ) -> Result<bool, Later> {
        let bound = self.cost();
        self.rewind(walker, from);
        self.done.clear();
        self.first_short = self.trial.len();
        task.spend(
            effort::local_search::ATTEMPT + effort::local_search::ATTEMPT_PER_ERRAND * self.trial.len(),
        );
        for index in 0..self.trial.len() {
            let errand = self.trial[index];
            if errand.count == 0 {
                continue;
            }
            let mut left = errand.count - self.run(task, walker, errand)?;
            if left > 0 && errand.spot != ANYWHERE && self.pull_forward(task, walker, index)? {
                left -= self.run(task, walker, Errand { count: left, ..errand })?;
            }
            if left < errand.count && !self.owed.is_empty() {
                self.repay(task, walker, errand)?;
            }
            if left > 0 && errand.slot != VISIT {
                self.first_short = self.first_short.min(index);
                let is_missed =
                    leniency == Leniency::Strict && left == errand.count && errand.spot != ANYWHERE;
                if is_missed || self.owed.len() >= task.tuning.owed as usize {
                    return Ok(false);
                }
                self.owed.push(Errand { count: left, ..errand });
            }
            if walker.mark.cost > bound {
                return Ok(false);
            }
        }
        let uses = |errands: &[Errand]| errands.iter().map(|errand| u64::from(errand.count)).sum::<u64>();
        let is_better = (walker.mark.cost < bound || uses(&self.done) < uses(&self.errands[from..]))
            && walker.reached(task);
        if is_better {
            self.errands.truncate(from);
            self.done.iter().for_each(|errand| append(&mut self.errands, *errand));
            self.invalidate(from.saturating_sub(1), walker.state.len());
        }
        Ok(is_better)
    }

    #[inline(always)]
    fn run(&mut self, task: &mut Task<'_>, walker: &mut Walker, errand: Errand) -> Result<u32, Later> {
        let done = walker.run(task, errand)?;
        task.spend(effort::local_search::RUN_ERRAND);
        if done.count > 0 {
            self.done.push(done);
        }
        Ok(done.count)
    }

    /// Does now what can be done of the later errands that need no place, and says whether there was any.
    fn pull_forward(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        index: usize,
    ) -> Result<bool, Later> {
        let before = self.done.len();
        let later = index + 1..self.trial.len().min(index + task.tuning.window as usize);
        task.spend(effort::local_search::PULL_FORWARD_PER_ERRAND * later.len());
        for later in later {
            let errand = self.trial[later];
            if errand.spot == ANYWHERE && errand.count > 0 {
                self.trial[later].count -= self.run(task, walker, errand)?;
            }
        }
        Ok(self.done.len() > before)
    }

    /// Does what is owed and can be done here, if need be by the sibling that has just run.
    fn repay(&mut self, task: &mut Task<'_>, walker: &mut Walker, last: Errand) -> Result<(), Later> {
        task.spend(effort::local_search::REPAY_PER_ERRAND * self.owed.len());
        for index in 0..self.owed.len() {
            let mut owed = self.owed[index];
            if owed.spot != ANYWHERE && owed.spot != walker.mark.spot {
                if last.slot == VISIT || !walker.are_siblings(owed.slot, last.slot) {
                    continue;
                }
                owed = Errand { count: owed.count, ..last };
            }
            self.owed[index].count -= self.run(task, walker, owed)?;
        }
        self.owed.retain(|owed| owed.count > 0);
        Ok(())
    }
}
