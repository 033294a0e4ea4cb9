//! Finds the least fixpoint of a group of recursive conditions, in time that follows the group's rules.

use super::Engine;
use super::memory::weigh;
use crate::effort;
use crate::list::List;
use bitplan_tables::Derived;

/// The members that are true in the memo's state.
#[derive(Clone, Debug, Default)]
pub(super) struct Fixpoints {
    /// For each group, the epoch in which it was solved.
    solved: List<u64>,
    members: List<bool>,
    /// For each rule, how many members it still waits for.
    waits: List<u32>,
    /// Rules that wait for nothing. An input may solve another group on top of these.
    ready: List<u32>,
}

weigh!(Fixpoints: solved, members, waits, ready);

impl Fixpoints {
    /// Makes every member of a group false, and readies the rules that wait for none.
    fn begin(&mut self, derived: &Derived<'_>, group: u32) -> u32 {
        let [first, first_rule, end, end_rule] =
            [0, 1, 2, 3].map(|offset| derived.starts.get(2 * group + offset));
        self.members.resize(self.members.len().max(end as usize), false);
        self.waits.resize(self.waits.len().max(end_rule as usize), 0);
        self.members[first as usize..end as usize].fill(false);
        for rule in first_rule..end_rule {
            self.waits[rule as usize] = derived.waits.get(rule);
            if self.waits[rule as usize] == 0 {
                self.ready.push(rule);
            }
        }
        end_rule - first_rule
    }

    fn conclude(&mut self, derived: &Derived<'_>, member: u32) {
        self.members[member as usize] = true;
        for rule in derived.waiting.get(member) {
            self.waits[rule as usize] -= 1;
            if self.waits[rule as usize] == 0 {
                self.ready.push(rule);
            }
        }
    }
}

impl Engine<'_> {
    /// Whether a member is true in a state.
    #[inline(never)]
    pub(super) fn member(&mut self, member: u32, state: &[u64]) -> bool {
        self.enter(state);
        let derived = self.tables.derived();
        let (group, (epoch, fixpoints)) = (derived.group.get(member), self.fixpoints());
        fixpoints.solved.resize(fixpoints.solved.len().max(group as usize + 1), 0);
        if fixpoints.solved[group as usize] != epoch {
            let outer = fixpoints.ready.len();
            self.effort += u64::from(fixpoints.begin(&derived, group)) * effort::engine::NODE;
            while self.fixpoints().1.ready.len() > outer {
                let rule = self.fixpoints().1.ready.pop().unwrap_or_default();
                let head = derived.head.get(rule);
                if !self.fixpoints().1.members[head as usize]
                    && self.exact(derived.input.get(rule), state) != 0
                {
                    self.fixpoints().1.conclude(&derived, head);
                }
            }
            self.fixpoints().1.solved[group as usize] = epoch;
        }
        self.fixpoints().1.members[member as usize]
    }
}
