//! Grounds tasks from the top down: the goals' scripts, then each task that a ground method calls.
//!
//! A method's parameters are joined over its task's arguments, its `pre:` and the ground actions of its verbs.

use super::action::Action;
use super::interner::Interner;
use super::join::{self, Join};
use super::limit::Excess;
use super::schema::{Pattern, Schema};
use super::task::Actions;
use super::world::World;
use super::{ACTION_EFFORT, Grounder, ITEM_EFFORT};
use crate::model::{self, Level, Method};
use crate::report::Diagnostic;
use alloc::{boxed::Box, vec, vec::Vec};
use bitplan_tables::{Node, NodeId, OwnedGoals, OwnedLists};
use core::ops::Range;

/// A step of a ground method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subtask {
    /// The first ground action with its verb and arguments, and the one after the last.
    Act(u32, u32),
    Call(u32),
    /// A row of the goals.
    Achieve(u32),
}

pub(crate) struct GroundMethod {
    pub task: u32,
    /// The first declared method of its [run](Method::run).
    pub run: u32,
    /// What its `pre:` needs beyond literals.
    pub condition: NodeId,
    pub invariant: NodeId,
    pub utility: NodeId,
    steps: Range<usize>,
}

/// Ground tasks in the order in which they were met, and their methods. Some of those may never end.
#[derive(Default)]
pub(crate) struct Network {
    /// For each task, its declaration and its arguments.
    pub tasks: Interner,
    /// For each declaration, how many arguments it has.
    pub arities: Vec<usize>,
    /// For each row of the goals, its task.
    pub scripts: Vec<Option<u32>>,
    /// By task, then as declared, then by binding.
    pub methods: Vec<GroundMethod>,
    /// For each method: its place in its declaration, and its parameters' objects.
    pub bindings: OwnedLists,
    /// For each method, the literals of its `pre:`.
    pub needs: OwnedLists,
    steps: Vec<Subtask>,
}

impl Network {
    pub fn methods_of(&self, task: u32) -> Range<u32> {
        let before = |task: u32| self.methods.partition_point(|method| method.task < task) as u32;
        before(task)..before(task + 1)
    }

    pub fn steps(&self, method: u32) -> &[Subtask] {
        &self.steps[self.methods[method as usize].steps.clone()]
    }

    pub fn calls(&self, method: u32) -> impl Iterator<Item = u32> {
        self.steps(method)
            .iter()
            .filter_map(|step| if let Subtask::Call(task) = step { Some(*task) } else { None })
    }
}

pub(super) struct MethodSchema<'m> {
    pub schema: Schema<'m>,
    run: u32,
    head: Vec<Pattern>,
    steps: Vec<StepSchema<'m>>,
}

enum StepSchema<'m> {
    Verb(usize, Vec<Pattern>),
    Task(usize, Vec<Pattern>),
    Achieve(Box<Schema<'m>>),
}

/// The methods of each task, then of each goal. There are none unless some goal has a `do:`.
pub(super) fn schemas<'m>(level: &'m Level, world: &World<'m>) -> Vec<Vec<MethodSchema<'m>>> {
    let (domain, goals) = (world.domain, world.domain.goals.iter().chain(&level.goal));
    if goals.clone().all(|goal| goal.script.is_none()) {
        return Vec::new();
    }
    let schema = |method: &'m Method, run: usize| {
        let schema = Schema::method(method, world);
        let steps = method.steps.iter().map(|step| match step {
            model::Subtask::Verb(verb, arguments, _) => StepSchema::Verb(*verb, schema.patterns(arguments)),
            model::Subtask::Task(task, arguments, _) => StepSchema::Task(*task, schema.patterns(arguments)),
            model::Subtask::Achieve(condition, _) => {
                StepSchema::Achieve(Schema::hole(method, condition).into())
            }
        });
        MethodSchema { run: run as u32, head: schema.patterns(&method.head), steps: steps.collect(), schema }
    };
    let ways = |declaration| {
        let methods = domain.ways(level.goal.as_ref(), declaration).1;
        (0..methods.len()).map(|index| schema(&methods[index], Method::run(methods, index).start)).collect()
    };
    (0..domain.tasks.len() + goals.count()).map(ways).collect()
}

/// A network while it is being ground.
struct Draft<'g> {
    network: Network,
    goals: &'g mut OwnedGoals<'static>,
    /// The condition and the literals of each `achieve`, which has a row of the goals however often it is written.
    holes: Interner,
    first_hole: u32,
    /// From this tuple on, each is a verb with arguments, and `action_starts` has its first ground action.
    first_action_tuple: u32,
    action_starts: Vec<u32>,
    conditions: Action,
    hole: Action,
}

impl Grounder<'_> {
    /// Adds the holes to `goals`.
    pub(super) async fn network(
        &mut self,
        schemas: &[Vec<MethodSchema<'_>>],
        actions: &Actions,
        goals: &mut OwnedGoals<'static>,
    ) -> Result<Option<Network>, Diagnostic> {
        if schemas.is_empty() {
            return Ok(None);
        }
        let mut draft = Draft {
            network: self.roots(schemas, goals).await,
            first_hole: goals.literals.len(),
            goals,
            holes: Interner::default(),
            first_action_tuple: self.relations.tuples.len(),
            action_starts: self.admit_actions(actions).await,
            conditions: Action::default(),
            hole: Action::default(),
        };
        let mut task = 0;
        while task < draft.network.tasks.len() {
            let key = draft.network.tasks.get(task).to_vec();
            for (index, method) in schemas[key[0] as usize].iter().enumerate() {
                self.join_given(&mut Join::new(index, &method.schema), &method.head, &key[1..]).await;
                self.check_limit(&method.schema, &[])?;
                for binding in join::sorted(self.pace, &core::mem::take(&mut self.bindings)).await {
                    self.method(&mut draft, task, method, binding);
                    let count = draft.network.methods.len().max(draft.network.tasks.len() as usize);
                    self.exceed(count > self.limit, Excess::Bindings);
                    self.check_limit(&method.schema, &[])?;
                    self.pace.spend(ACTION_EFFORT).await;
                    self.rest().await;
                }
                self.rest().await;
            }
            task += 1;
        }
        Ok(Some(draft.network))
    }

    /// A task for each ground goal that has a `do:`.
    async fn roots(&self, schemas: &[Vec<MethodSchema<'_>>], goals: &OwnedGoals<'static>) -> Network {
        let tasks = &self.world.domain.tasks;
        let arities = tasks.iter().map(|task| task.parameters.len());
        let arities = arities.chain(goals.rows.arity.iter().map(|arity| *arity as usize)).collect();
        let mut network = Network { arities, ..Network::default() };
        for (goal, arguments) in goals.rows.iter() {
            let declaration = tasks.len() + goal as usize;
            let key = [&[declaration as u32], arguments].concat();
            network.scripts.push((!schemas[declaration].is_empty()).then(|| network.tasks.insert(&key).0));
            self.pace.spend(ITEM_EFFORT).await;
        }
        network
    }

    /// Shows joins the ground actions. Gives the first action of each new tuple, and then their count.
    async fn admit_actions(&mut self, actions: &Actions) -> Vec<u32> {
        let mut starts = Vec::new();
        for ((verb, arguments), action) in actions.rows.iter().zip(0..) {
            self.key.clear();
            self.key.push(self.world.relation_of_verb(verb as usize).0);
            self.key.extend(arguments);
            starts.extend(self.relations.tuples.insert(&self.key).1.then_some(action));
            self.relations.admit();
            self.rest().await;
        }
        starts.push(actions.len());
        starts
    }

    /// Adds a method with this binding, unless its conditions or the types of its steps rule it out.
    fn method(
        &mut self,
        draft: &mut Draft<'_>,
        task: u32,
        method: &MethodSchema<'_>,
        binding: &[u32],
    ) -> Option<()> {
        let objects = &binding[1..];
        self.scope.enter(&method.schema, objects);
        self.conditions(&method.schema, &mut draft.conditions).then_some(())?;
        let Action { condition, guard, utility, .. } = draft.conditions;
        let mut parts = vec![condition, guard];
        match self.nodes.real_constant(utility) {
            Some(utility) => (utility > f32::NEG_INFINITY).then_some(())?,
            None => parts.push(self.nodes.add(Node::Allowed(utility))),
        }
        let first = draft.network.steps.len();
        for step in &method.steps {
            let Some(step) = self.subtask(draft, step, objects) else {
                draft.network.steps.truncate(first);
                return None;
            };
            draft.network.steps.push(step);
        }
        self.spend_on(method.steps.len() as u64);
        let invariant = self.invariant(&method.schema);
        let network = &mut draft.network;
        let (condition, steps) = (self.nodes.and(&parts), first..network.steps.len());
        network.methods.push(GroundMethod { task, run: method.run, condition, invariant, utility, steps });
        network.bindings.push(binding);
        network.needs.push_all(draft.conditions.needs.iter().map(|literal| literal.0));
        Some(())
    }

    fn subtask(&mut self, draft: &mut Draft<'_>, step: &StepSchema<'_>, objects: &[u32]) -> Option<Subtask> {
        match step {
            StepSchema::Verb(verb, patterns) => {
                self.call_key(self.world.relation_of_verb(*verb).0, patterns, objects);
                let index = (self.relations.tuples.find(&self.key)? - draft.first_action_tuple) as usize;
                Some(Subtask::Act(draft.action_starts[index], draft.action_starts[index + 1]))
            }
            StepSchema::Task(task, patterns) => {
                self.call_key(*task as u32, patterns, objects);
                let mut arguments = self.world.domain.tasks[*task].parameters.iter().zip(&self.key[1..]);
                let fits = arguments.all(|(parameter, object)| self.world.is_member(parameter.ty, *object));
                fits.then(|| Subtask::Call(draft.network.tasks.insert(&self.key).0))
            }
            StepSchema::Achieve(schema) => {
                self.conditions(schema, &mut draft.hole).then_some(())?;
                let mut key = vec![self.nodes.and(&[draft.hole.condition, draft.hole.guard])];
                key.extend(draft.hole.needs.iter().map(|literal| literal.0));
                let (hole, is_new) = draft.holes.insert(&key);
                if is_new {
                    draft.goals.condition.push(key[0]);
                    draft.goals.literals.push(&key[1..]);
                }
                Some(Subtask::Achieve(draft.first_hole + hole))
            }
        }
    }

    fn call_key(&mut self, head: u32, patterns: &[Pattern], objects: &[u32]) {
        self.key.clear();
        self.key.push(head);
        self.key.extend(patterns.iter().map(|pattern| match *pattern {
            Pattern::Parameter(at) => objects[at],
            Pattern::Object(object) => object,
        }));
    }
}
