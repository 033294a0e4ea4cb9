//! Orders the steps so that a step comes after those whose preconditions it would destroy.

use super::steps::{MOST_STEPS, Steps};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use crate::sort::sort;
use bitplan_tables::{Effect, Literal, TRUE, ones};

/// A set of steps. Lower bits are dearer steps.
type StepSet = u64;

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    prerequisites: StepSet,
    /// Its prerequisites, theirs, and so on.
    ancestors: StepSet,
    consumers: StepSet,
    /// The steps that need something which it deletes.
    threatened: StepSet,
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// Indexes into the steps.
    pub sequence: List<u8>,
    links: List<Links>,
    /// For each fact, the steps that need it. All empty between calls.
    needed_by: List<StepSet>,
    goals: StepSet,
    visited: StepSet,
}

weigh!(Order: sequence, links, needed_by);

impl Order {
    pub fn arrange(&mut self, task: &mut Task<'_>, drawn: &Steps) {
        self.link(task, drawn);
        self.sequence.clear();
        self.visited = 0;
        let mut roots = [(0, 0); MOST_STEPS];
        for (root, step) in roots.iter_mut().zip(ones(self.goals)) {
            *root = (self.links[step as usize].threatened.count_ones() as u8, step as u8);
        }
        let roots = &mut roots[..self.goals.count_ones() as usize];
        sort(roots);
        roots.iter().for_each(|(_, step)| self.visit((*step).into(), 0));
    }

    fn link(&mut self, task: &mut Task<'_>, drawn: &Steps) {
        let steps = &drawn.list;
        self.needed_by.resize(task.relaxed.facts as usize, 0);
        for (index, step) in steps.iter().enumerate() {
            drawn.leaves(step).iter().for_each(|fact| self.needed_by[*fact as usize] |= 1 << index);
        }
        self.links.clear();
        self.links.resize(steps.len(), Links::default());
        self.goals = 0;
        for (index, step) in steps.iter().enumerate().rev() {
            let this = 1 << index;
            let needing = |literal: Literal| {
                task.relaxed.fact_of(literal).map_or(0, |fact| self.needed_by[fact as usize])
            };
            let operator = task.engine.operators.get(step.operator);
            let threatened = match operator.plain_effects() {
                Some(literals) => literals.fold(0, |all, literal| all | needing(literal.negated())),
                None => operator.effects().fold(0, |all, effect| match effect {
                    Effect::Set(TRUE, literal) => all | needing(literal.negated()),
                    Effect::Clear(TRUE, bits) => {
                        let needed =
                            drawn.leaves.iter().map(|fact| Literal(task.relaxed.literals.get(*fact)));
                        let lost = needed.filter(|literal| {
                            literal.value() && bits.contains(literal.bit()) && *literal != step.literal
                        });
                        lost.fold(all, |all, literal| all | needing(literal))
                    }
                    Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => all,
                }),
            };
            task.spend(effort::lookahead::LINK_STEP);
            let links = &mut self.links[index];
            links.threatened = threatened & !this;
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
        steps.iter().flat_map(|step| drawn.leaves(step)).for_each(|fact| self.needed_by[*fact as usize] = 0);
    }

    /// Whether one of some prerequisites needs only what another needs too, so that it does no harm to take them dearest first.
    ///
    /// Say that to take a gun needs light and being beside it. Going to the gun first would mean going there again from the switch.
    fn can_wait(&self, step: u32, prerequisites: StepSet) -> bool {
        let own = self.links[step as usize].ancestors;
        prerequisites >> step & 1 != 0
            && ones(prerequisites & !(1 << step)).any(|other| {
                let ancestors = self.links[other as usize].ancestors;
                own & !ancestors == 0 && ancestors >> step & 1 == 0
            })
    }

    /// Emits a step after its victims and its prerequisites. `waiting` are the steps that wait for it.
    fn visit(&mut self, step: u32, mut waiting: StepSet) {
        if self.visited >> step & 1 != 0 {
            return;
        }
        self.visited |= 1 << step;
        waiting |= 1 << step;
        let links = self.links[step as usize];
        for victim in ones(links.threatened) {
            let Links { threatened, ancestors, consumers, .. } = self.links[victim as usize];
            let follows_anyway = self.goals >> victim & 1 == 0 && consumers & !links.threatened == 0;
            if (threatened | ancestors) & waiting == 0
                && !follows_anyway
                && !self.can_wait(victim, links.prerequisites)
            {
                self.visit(victim, waiting);
            }
        }
        ones(links.prerequisites).for_each(|prerequisite| self.visit(prerequisite, waiting));
        self.sequence.push(step as u8);
    }
}
