//! Makes the likeliest children of a state.

use super::{Cyclic, Node, Stage, Status, Step};
use crate::effort;
use crate::engine::memory::stored;
use crate::search::folded::{NONE, Role};
use crate::search::registry::{Arrival, StateId};
use crate::search::task::Task;
use crate::search::tour::{MOST_USES, Walker};
use crate::search::workspace::Workspace;
use bitplan_tables::OperatorId;

/// A step that may work, before it has been tried.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    step: Step,
    /// What the way is likely to add to the estimate, and each use to take off it.
    shift: f32,
    gain: f32,
    rank: f32,
}

stored!(Candidate = 24);

impl Cyclic {
    /// The estimator must have evaluated the state last.
    pub(super) fn expand(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        id: StateId,
        estimate: f32,
    ) {
        self.stage = Stage::Choose;
        self.reach.begin(&self.map, self.registry.state(id));
        let has_intent = self.registry.state(id)[task.start.len()] != NONE.into();
        self.list_candidates(task, &mut workspace.walker, has_intent);
        if !has_intent {
            self.list_intents(task);
        }
        let mut branches = 0;
        while branches < task.tuning.branches && !self.candidates.is_empty() {
            let mut best = (f32::INFINITY, 0);
            for (index, candidate) in self.candidates.iter().enumerate() {
                if candidate.rank < best.0 {
                    best = (candidate.rank, index);
                }
            }
            task.spend(effort::folded::COMPARE * self.candidates.len());
            let (candidate, known) = (self.candidates.swap_remove(best.1), self.nodes.len());
            self.branch(task, workspace, id, estimate, candidate);
            branches += u32::from(self.nodes.len() > known);
        }
        self.nodes[id as usize].status = Status::Expanded;
    }

    /// Lists the steps that may work now. On the way to an upgrade, those are only the steps of its bill.
    fn list_candidates(&mut self, task: &mut Task<'_>, walker: &mut Walker, has_intent: bool) {
        self.candidates.clear();
        task.spend(effort::folded::FILTER * self.model.steps.len());
        for index in 0..self.model.steps.len() {
            let (recipe, bill) = (self.model.steps[index], &self.estimator.bill);
            if self.model.may_apply(recipe, &bill.values) && (!has_intent || bill.uses[recipe as usize] > 0.0)
            {
                self.consider(task, walker, Step { recipe, count: 0, is_intent: false });
            }
        }
    }

    fn list_intents(&mut self, task: &mut Task<'_>) {
        let bill = &self.estimator.bill;
        task.spend(effort::folded::CONSIDER * self.model.upgrades.len());
        for &recipe in self.model.upgrades.iter().filter(|upgrade| bill.uses[**upgrade as usize] == 0.0) {
            if !self.model.may_apply(recipe, &bill.values) && self.model.may_come(recipe, &bill.values) {
                let step = Step { recipe, count: 0, is_intent: true };
                let learnt = self.gains[step.kind(&self.model)];
                let gain = if learnt.is_nan() { 0.0 } else { learnt };
                self.candidates.push(Candidate { step, shift: 0.0, gain, rank: -gain });
            }
        }
    }

    /// Adds a step to the candidates, if its movers can get there.
    #[inline]
    fn consider(&mut self, task: &mut Task<'_>, walker: &mut Walker, step: Step) -> Option<()> {
        let recipe = &self.model.recipes[step.recipe as usize];
        let (mut cost, mut shift) = (recipe.cost, 0.0);
        task.spend(effort::folded::CONSIDER);
        for &place in recipe.places.of(&self.model.places) {
            cost += self.reach.find(task, walker, &mut self.map, place, recipe.mode)?.1 as f32;
            shift += self.estimator.shift(&self.map, place);
        }
        // A step that has not been tried yet is hoped to pay for itself.
        let learnt = self.gains[step.kind(&self.model)];
        let is_planned = self.estimator.bill.uses[step.recipe as usize] > 0.0;
        let gain = if learnt.is_nan() || is_planned && learnt < recipe.cost { recipe.cost } else { learnt };
        let rank = cost + (shift - gain) * task.tuning.estimate_percent as f32 / 100.0;
        self.candidates.push(Candidate { step, shift, gain, rank });
        Some(())
    }

    /// Takes the movers of `state` to where a step needs them, and lists the `way`.
    pub(super) fn arrive(&mut self, task: &mut Task<'_>, walker: &mut Walker, step: Step) -> Option<()> {
        self.way.clear();
        let Some(recipe) = self.model.recipes.get(step.recipe as usize) else { return Some(()) };
        for &place in recipe.places.of(&self.model.places) {
            let (stop, _) = self.reach.find(task, walker, &mut self.map, place, recipe.mode)?;
            self.reach.travel(task, walker, &self.map, stop, &mut self.state, &mut self.way)?;
        }
        Some(())
    }

    /// Adds the state after one use, and after as many of those in the bill as can be done in a row.
    fn branch(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        parent: StateId,
        estimate: f32,
        candidate: Candidate,
    ) -> Option<()> {
        let Candidate { mut step, shift, gain, .. } = candidate;
        task.spend(effort::folded::BRANCH);
        self.state.assign(self.registry.state(parent));
        let (mut cost, status) = (self.registry.arrival(parent).cost, Status::Guessed(estimate + shift));
        let intent = self.state.last_mut()?;
        if step.is_intent {
            *intent = step.recipe.into();
            return self.add_child(task, workspace, parent, cost, Node { step, status }, estimate - gain);
        }
        if *intent == step.recipe.into() {
            *intent = NONE.into();
        }
        self.arrive(task, &mut workspace.walker, step)?;
        cost += self.way.cost;
        let Role::Step(operator) = self.model.recipes[step.recipe as usize].role else {
            return self.add_child(task, workspace, parent, cost, Node { step, status }, estimate + shift);
        };
        let slot = workspace.walker.slot(task, operator);
        let most = (self.estimator.bill.uses[step.recipe as usize] as u32).clamp(1, MOST_USES);
        let mut goes_on = workspace.walker.decoder.applicable(&mut task.engine, slot, &self.state);
        while goes_on {
            let decoder = &mut workspace.walker.decoder;
            cost += u64::from(decoder.cost(&mut task.engine, slot, &self.state));
            decoder.apply(&mut task.engine, slot, &mut self.state, 1);
            task.spend(effort::folded::USE);
            step.count += 1;
            goes_on = step.count < most && decoder.applicable(&mut task.engine, slot, &self.state);
            if step.count == 1 || !goes_on {
                let guess = estimate + shift - gain * step.count as f32;
                self.add_child(task, workspace, parent, cost, Node { step, status }, guess);
            }
        }
        Some(())
    }

    fn add_child(
        &mut self,
        task: &mut Task<'_>,
        workspace: &Workspace,
        parent: StateId,
        cost: u64,
        node: Node,
        guess: f32,
    ) -> Option<()> {
        let bound =
            self.chain.first().map_or(workspace.best.bound(), |goal| self.registry.arrival(*goal).cost);
        (cost < bound).then_some(())?;
        let id = self.register(task, parent, cost, node)?;
        if workspace.walker.is_goal(task, &self.state) {
            self.chain.clear();
            self.chain.push(id);
        } else {
            self.contours.push(task, id, cost, guess.max(0.0));
        }
        Some(())
    }

    /// The id of `state`, unless it has been reached as cheaply before.
    pub(super) fn register(
        &mut self,
        task: &mut Task<'_>,
        parent: StateId,
        cost: u64,
        node: Node,
    ) -> Option<StateId> {
        task.spend(effort::folded::REGISTER);
        let arrival = Arrival { parent, operator: OperatorId::default(), cost };
        let (id, is_new) = self.registry.insert(&self.state, arrival);
        if is_new {
            self.nodes.push(node);
        } else {
            (cost < self.registry.arrival(id).cost).then_some(())?;
            *self.registry.arrival(id) = arrival;
            self.nodes[id as usize] = node;
        }
        Some(id)
    }
}
