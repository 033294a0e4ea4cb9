//! Orders a sketch so that a step comes after those whose preconditions it would destroy.

use super::sketch::{MOST_STEPS, Sketch};
use crate::search::scratch::weigh;
use crate::search::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::{Effect, TRUE};

/// A set of steps. Lower bits are dearer steps.
type Steps = u64;

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    prerequisites: Steps,
    /// Its prerequisites, theirs, and so on.
    ancestors: Steps,
    consumers: Steps,
    /// The steps that need something which it deletes.
    threatened: Steps,
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// Indexes into the sketch's steps.
    pub sequence: Vec<u8>,
    links: Vec<Links>,
    /// For each fact, the steps that need it. All empty between calls.
    needed_by: Vec<Steps>,
    goals: Steps,
    visited: Steps,
}

weigh!(Order: sequence, links, needed_by);

impl Order {
    pub fn arrange(&mut self, task: &Task<'_>, sketch: &Sketch) {
        self.link(task, sketch);
        self.sequence.clear();
        self.visited = 0;
        let mut roots = [(0, 0); MOST_STEPS];
        for (root, step) in roots.iter_mut().zip(ones(self.goals)) {
            *root = (self.links[step as usize].threatened.count_ones() as u8, step as u8);
        }
        let roots = &mut roots[..self.goals.count_ones() as usize];
        roots.sort_unstable();
        roots.iter().for_each(|(_, step)| self.visit((*step).into(), 0));
    }

    fn link(&mut self, task: &Task<'_>, sketch: &Sketch) {
        let steps = &sketch.steps;
        self.needed_by.resize(task.relaxed.facts as usize, 0);
        for (index, step) in steps.iter().enumerate() {
            sketch.leaves(step).iter().for_each(|fact| self.needed_by[*fact as usize] |= 1 << index);
        }
        self.links.clear();
        self.links.resize(steps.len(), Links::default());
        self.goals = 0;
        for (index, step) in steps.iter().enumerate().rev() {
            let this = 1 << index;
            let deleted =
                task.engine.operators.get(step.operator).effects().filter_map(|effect| match effect {
                    Effect::Set(TRUE, literal) => Some(literal.negated().0),
                    Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => None,
                });
            let deleted =
                deleted.filter_map(|literal| task.relaxed.fact_of_literal.get(literal).checked_sub(1));
            let links = &mut self.links[index];
            links.threatened = deleted.fold(0, |all, fact| all | self.needed_by[fact as usize]) & !this;
            links.consumers = self.needed_by[step.fact as usize] & !this;
            let Links { consumers, ancestors, .. } = *links;
            for consumer in ones(consumers) {
                self.links[consumer as usize].prerequisites |= this;
                self.links[consumer as usize].ancestors |= this | ancestors;
            }
            if step.is_goal || consumers == 0 {
                self.goals |= this;
            }
        }
        steps.iter().flat_map(|step| sketch.leaves(step)).for_each(|fact| self.needed_by[*fact as usize] = 0);
    }

    /// Emits a step after its victims and its prerequisites. `waiting` are the steps that wait for it.
    fn visit(&mut self, step: u32, mut waiting: Steps) {
        if self.visited >> step & 1 != 0 {
            return;
        }
        self.visited |= 1 << step;
        waiting |= 1 << step;
        let links = self.links[step as usize];
        for victim in ones(links.threatened) {
            let Links { threatened, ancestors, consumers, .. } = self.links[victim as usize];
            let follows_anyway = self.goals >> victim & 1 == 0 && consumers & !links.threatened == 0;
            if (threatened | ancestors) & waiting == 0 && !follows_anyway {
                self.visit(victim, waiting);
            }
        }
        ones(links.prerequisites).for_each(|prerequisite| self.visit(prerequisite, waiting));
        self.sequence.push(step as u8);
    }
}
