//! Carries an agent over to another level.

use super::memory::Ban;
use super::{Agent, watch::Watch};
use crate::typed::domain::rows_of;
use crate::{Domain, Level};
use alloc::vec::Vec;
use bitplan_tables::OperatorId;
use core::time::Duration;

impl<D: Domain> Agent<D> {
    /// Keeps the plan if objects mean the same in `level`, and otherwise starts afresh.
    #[cold]
    pub(crate) fn relocate(&mut self, level: &Level<D>) {
        self.start_over();
        (self.watch, self.routine, self.flags.has_claimed) = (Watch::default(), 0, false);
        let (steps, bans): (Vec<_>, Vec<_>) = (self.upcoming().collect(), self.bans().collect());
        self.memory.iter_mut().for_each(|memory| memory.bans.clear());
        match self.level.replace(level.clone()) {
            Some(old) if has_same_objects(&old, level) => {
                if self.ongoing().is_some() {
                    let outcome = self.outcome_facts(&old);
                    self.set_outcome_facts(level, &outcome);
                }
                self.set_steps(level, steps);
                bans.into_iter().for_each(|(action, left)| self.ban(action, left));
            }
            Some(_) => {
                self.interrupt();
                self.drop_plan();
                self.goal.take_if(|_| !self.flags.on_errand);
            }
            None => {}
        }
    }

    /// Any operator of an action will do, since the next check picks the right one.
    pub(crate) fn set_steps(&mut self, level: &Level<D>, actions: Vec<D::Action>) {
        let rows = level.tables().operators().rows;
        self.steps =
            actions.into_iter().filter_map(|action| rows_of(&rows, action).next().map(OperatorId)).collect();
    }

    pub(crate) fn ban(&mut self, action: D::Action, left: Duration) {
        let Some(level) = self.level.as_ref().filter(|_| !left.is_zero()) else { return };
        let operators = rows_of(&level.tables().operators().rows, action);
        self.memory().bans.push(Ban { action, operators, left });
    }
}

/// Whether one level is the other ground again: it has the same name, and each id that both know names the
/// same object.
fn has_same_objects<D: Domain>(a: &Level<D>, b: &Level<D>) -> bool {
    let [a_objects, b_objects] = [a, b].map(|level| level.tables().names().objects.iter());
    a.name() == b.name() && a_objects.zip(b_objects).all(|(a, b)| a == b)
}
