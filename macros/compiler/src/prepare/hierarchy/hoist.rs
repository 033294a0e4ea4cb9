//! Moves the literals that steps need to the earliest place where they are settled.
//!
//! In `do: drive_to(depot), load(crate, depot)`, no way of driving moves the crate. So `at(crate, depot)` must hold where
//! the method starts, and is tested there, before any route is tried. A task needs what all its methods need.

use super::Live;
use crate::ground::{Subtask, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Effect, Literal};

/// The most words that say what all tasks may write. Past that, literals share bits, and fewer are hoisted.
const MOST_WORDS: usize = 1 << 21;
/// The most steps that a literal is moved past, and the most literals that a task hands to its callers.
const MOST_PASSED: usize = 256;
const MOST_NEEDS: usize = 64;

/// The literals that one method tests.
#[derive(Clone, Default)]
pub(super) struct Hoisted {
    /// At its start. They are sorted.
    pub needs: Vec<u32>,
    /// Before the step in this place. They are sorted.
    pub checks: Vec<(usize, u32)>,
}

pub(super) struct Hoister<'h> {
    ground: &'h Task,
    live: &'h Live<'h>,
    /// For each task, `words` words with a bit for each literal that it may make true.
    writes: Vec<u64>,
    words: usize,
    /// For each task, the literals that hold wherever it starts and can end.
    needs: Vec<Vec<u32>>,
}

impl<'h> Hoister<'h> {
    pub fn new(ground: &'h Task, live: &'h Live<'h>) -> Self {
        let tasks = live.methods.len() as usize;
        let words = (2 * ground.facts.words as usize).min(MOST_WORDS / tasks.max(1)).max(1);
        Self { ground, live, writes: vec![0; tasks * words], words, needs: vec![Vec::new(); tasks] }
    }

    /// One for each method of the network.
    pub fn run(mut self) -> Vec<Hoisted> {
        let (live, goals) = (self.live, &self.ground.goals);
        let mut wants = vec![&[][..]; self.needs.len()];
        for (root, row) in live.network.scripts.iter().zip(0..) {
            root.iter().for_each(|root| wants[*root as usize] = goals.literals.get(row));
        }
        let mut hoisted = vec![Hoisted::default(); live.network.methods.len()];
        for component in live.components.iter() {
            self.gather_writes(component);
            // Within a cycle, a task that has not had its turn is taken to need nothing.
            for &task in component {
                let methods = live.methods.get(task);
                methods.iter().for_each(|id| hoisted[*id as usize] = self.hoist(*id, wants[task as usize]));
                let mut needs = common(methods.iter().map(|id| &hoisted[*id as usize].needs[..]));
                needs.truncate(MOST_NEEDS);
                self.needs[task as usize] = needs;
            }
        }
        hoisted
    }

    /// The tasks of a cycle may all write the same.
    fn gather_writes(&mut self, component: &[u32]) {
        let (live, words) = (self.live, self.words);
        let mut all = vec![0; words];
        for step in
            component.iter().flat_map(|task| live.methods.get(*task)).flat_map(|id| live.network.steps(*id))
        {
            match *step {
                Subtask::Act(first, end) => self.written(first, end).for_each(|literal| {
                    all[literal.0 as usize / 64 % words] |= 1 << (literal.0 % 64);
                }),
                Subtask::Achieve(_) => all.fill(u64::MAX),
                Subtask::Call(_) => {}
            }
        }
        for callee in component.iter().flat_map(|task| live.callees.get(*task)) {
            all.iter_mut().zip(&self.writes[*callee as usize * words..]).for_each(|(all, own)| *all |= own);
        }
        component
            .iter()
            .for_each(|task| self.writes[*task as usize * words..][..words].copy_from_slice(&all));
    }

    /// The literals that these ground actions may make true.
    fn written(&self, first: u32, end: u32) -> impl Iterator<Item = Literal> {
        (first..end).flat_map(|action| self.ground.actions.effects(action)).flat_map(|effect| {
            let (bits, value) = match effect {
                Effect::Set(_, literal) => (literal.bit()..literal.bit() + 1, literal.value()),
                Effect::Clear(_, bits) => (bits.first..bits.end, false),
                Effect::Store(..) => (0..0, false),
            };
            bits.map(move |bit| Literal::new(bit, value))
        })
    }

    fn may_write(&self, step: Subtask, literal: u32) -> bool {
        match step {
            Subtask::Act(first, end) => self.written(first, end).any(|written| written.0 == literal),
            Subtask::Call(task) => {
                self.writes[task as usize * self.words + literal as usize / 64 % self.words] >> (literal % 64)
                    & 1
                    != 0
            }
            Subtask::Achieve(_) => true,
        }
    }

    /// `wants` must hold after the last step.
    fn hoist(&self, method: u32, wants: &[u32]) -> Hoisted {
        let (network, actions) = (self.live.network, &self.ground.actions);
        let steps = network.steps(method);
        let mut hoisted = Hoisted { needs: network.needs.get(method).to_vec(), checks: Vec::new() };
        let mut raise = |place: usize, literals: &[u32]| {
            for &literal in literals {
                let passed = steps[..place].iter().rev().take(MOST_PASSED);
                let earliest = place - passed.take_while(|step| !self.may_write(**step, literal)).count();
                if earliest == 0 {
                    hoisted.needs.push(literal);
                } else if steps[earliest..place].iter().any(|step| !matches!(step, Subtask::Act(..))) {
                    // Between actions alone there is no choice for an early test to spare.
                    hoisted.checks.push((earliest, literal));
                }
            }
        };
        for (place, step) in steps.iter().enumerate() {
            match *step {
                Subtask::Act(first, end) => {
                    raise(place, &common((first..end).map(|action| actions.needs.get(action))))
                }
                Subtask::Call(task) => raise(place, &self.needs[task as usize]),
                Subtask::Achieve(_) => {}
            }
        }
        raise(steps.len(), wants);
        hoisted.needs.sort_unstable();
        hoisted.needs.dedup();
        hoisted.checks.sort_unstable();
        hoisted.checks.dedup();
        hoisted
    }
}

/// What all of some sorted lists hold.
fn common<'l>(mut lists: impl Iterator<Item = &'l [u32]>) -> Vec<u32> {
    let mut common = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| common.retain(|literal| list.binary_search(literal).is_ok()));
    common
}
