//! Moves the literals that steps need to the earliest place where they are settled.
//!
//! In `do: drive_to(depot), load(crate, depot)`, no way of driving moves the crate. So `at(crate, depot)` must hold where
//! the method starts, and is tested there, before any route is tried. A task needs what all its methods need.

use super::live::Live;
use super::{ITEM_EFFORT, METHOD_EFFORT};
use crate::Pace;
use crate::ground::{Subtask, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Effect, Literal, OwnedLists};

/// The most words that say what all tasks may write. Past that, literals share bits, and fewer are hoisted.
const MOST_WORDS: usize = 1 << 21;
/// The most steps that a literal is moved past, and the most literals that a task hands to its callers.
const MOST_PASSED: usize = 256;
const MOST_NEEDS: usize = 64;

/// Lists that are filled in any order. They share two allocations, which are quick to free.
pub(super) struct Scattered {
    lists: OwnedLists,
    /// For each index, its list. The first list is empty.
    places: Vec<u32>,
}

impl Scattered {
    fn new(count: usize) -> Self {
        let mut lists = OwnedLists::default();
        lists.push(&[]);
        Self { lists, places: vec![0; count] }
    }

    fn set(&mut self, index: u32, list: &[u32]) {
        self.places[index as usize] = self.lists.push(list);
    }

    pub fn get(&self, index: u32) -> &[u32] {
        self.lists.get(self.places[index as usize])
    }
}

/// The literals that each method tests.
pub(super) struct Hoisted {
    /// At its start. They are sorted.
    pub needs: Scattered,
    /// Pairs of a step's place and a literal to test before it. They are sorted.
    pub checks: Scattered,
}

pub(super) struct Hoister<'h> {
    pace: &'h Pace,
    ground: &'h Task,
    live: &'h Live<'h>,
    /// For each task, `words` words with a bit for each literal that it may make true.
    writes: Vec<u64>,
    words: usize,
    /// For each task, the literals that hold wherever it starts and can end.
    needs: Scattered,
}

impl<'h> Hoister<'h> {
    pub fn new(pace: &'h Pace, ground: &'h Task, live: &'h Live<'h>) -> Self {
        let tasks = live.methods.len() as usize;
        let words = (2 * ground.facts.words as usize).min(MOST_WORDS / tasks.max(1)).max(1);
        Self { pace, ground, live, writes: vec![0; tasks * words], words, needs: Scattered::new(tasks) }
    }

    /// One for each method of the network.
    pub async fn run(mut self) -> Hoisted {
        let (pace, live, goals) = (self.pace, self.live, &self.ground.goals);
        let mut wants = vec![&[][..]; live.methods.len() as usize];
        for (root, row) in live.network.scripts.iter().zip(0..) {
            if let Some(root) = root {
                wants[*root as usize] = goals.literals.get(row);
            }
            pace.spend(ITEM_EFFORT).await;
        }
        let count = live.network.methods.len();
        let mut hoisted = Hoisted { needs: Scattered::new(count), checks: Scattered::new(count) };
        for index in 0..live.components.len() {
            let component = live.components.get(index);
            self.gather_writes(component).await;
            // Within a cycle, a task that has not had its turn is taken to need nothing.
            for &task in component {
                let mut shared: Option<Vec<u32>> = None;
                for &method in live.methods.get(task) {
                    self.hoist(method, wants[task as usize], &mut hoisted);
                    let own = hoisted.needs.get(method);
                    shared.get_or_insert_with(|| own.to_vec()).retain(|need| own.binary_search(need).is_ok());
                    pace.spend(METHOD_EFFORT * (1 + live.network.steps(method).len())).await;
                }
                let shared = shared.unwrap_or_default();
                self.needs.set(task, &shared[..shared.len().min(MOST_NEEDS)]);
            }
        }
        hoisted
    }

    /// The tasks of a cycle may all write the same.
    async fn gather_writes(&mut self, component: &[u32]) {
        let (pace, live, words) = (self.pace, self.live, self.words);
        let mut all = vec![0; words];
        for &task in component {
            for &method in live.methods.get(task) {
                let steps = live.network.steps(method);
                steps.iter().for_each(|step| self.add_writes(*step, &mut all));
                pace.spend(ITEM_EFFORT * (1 + 3 * steps.len())).await;
            }
            for &callee in live.callees.get(task) {
                all.iter_mut()
                    .zip(&self.writes[callee as usize * words..])
                    .for_each(|(all, own)| *all |= own);
                pace.spend(ITEM_EFFORT + 4 * words).await;
            }
        }
        for &task in component {
            self.writes[task as usize * words..][..words].copy_from_slice(&all);
            pace.spend(ITEM_EFFORT + words).await;
        }
    }

    fn add_writes(&self, step: Subtask, writes: &mut [u64]) {
        match step {
            Subtask::Act(first, end) => self.written(first, end).for_each(|literal| {
                writes[literal.0 as usize / 64 % self.words] |= 1 << (literal.0 % 64);
            }),
            Subtask::Achieve(_) => writes.fill(u64::MAX),
            Subtask::Call(_) => {}
        }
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
    fn hoist(&self, method: u32, wants: &[u32], hoisted: &mut Hoisted) {
        let (network, actions) = (self.live.network, &self.ground.actions);
        let steps = network.steps(method);
        let mut needs = network.needs.get(method).to_vec();
        let mut checks = Vec::new();
        let mut raise = |place: usize, literals: &[u32]| {
            for &literal in literals {
                let passed = steps[..place].iter().rev().take(MOST_PASSED);
                let earliest = place - passed.take_while(|step| !self.may_write(**step, literal)).count();
                if earliest == 0 {
                    needs.push(literal);
                } else if steps[earliest..place].iter().any(|step| !matches!(step, Subtask::Act(..))) {
                    // Between actions alone there is no choice for an early test to spare.
                    checks.push([earliest as u32, literal]);
                }
            }
        };
        for (place, step) in steps.iter().enumerate() {
            match *step {
                Subtask::Act(first, end) => {
                    raise(place, &common((first..end).map(|action| actions.needs.get(action))))
                }
                Subtask::Call(task) => raise(place, self.needs.get(task)),
                Subtask::Achieve(_) => {}
            }
        }
        raise(steps.len(), wants);
        needs.sort_unstable();
        needs.dedup();
        checks.sort_unstable();
        checks.dedup();
        hoisted.needs.set(method, &needs);
        hoisted.checks.set(method, checks.as_flattened());
    }
}

/// What all of some sorted lists hold.
fn common<'l>(mut lists: impl Iterator<Item = &'l [u32]>) -> Vec<u32> {
    let mut common = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| common.retain(|literal| list.binary_search(literal).is_ok()));
    common
}
