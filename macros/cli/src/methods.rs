//! The part of `bitplan validate` for a goal with `do:`: whether the methods give the plan's actions.

use crate::output::{Failure, counted};
use bitplan::__private::tables::replay::{Bound, Defaults, OverBudget, Recognition, Replay, World};
use bitplan_compiler::model::{Method, ObjectId, Span, Subtask};
use bitplan_compiler::pddl::{Call, Node, Step};
use bitplan_compiler::report::Diagnostic;

/// The most bindings and steps of methods that are tried.
const BUDGET: u64 = 5_000_000;

/// Actions that can run, with the worlds before and after each.
pub struct Course<'a> {
    replay: &'a Replay<'a>,
    steps: &'a [Step],
    actions: Vec<(usize, Vec<ObjectId>)>,
    worlds: Vec<World>,
}

enum Fault {
    Invalid(Diagnostic),
    OverBudget,
}

impl From<OverBudget> for Fault {
    fn from(_: OverBudget) -> Self {
        Self::OverBudget
    }
}

fn invalid<T>(span: Span, cause: impl std::fmt::Display, help: &str) -> Result<T, Fault> {
    Err(Fault::Invalid(Diagnostic::error(span, cause.to_string(), help)))
}

impl<'a> Course<'a> {
    pub fn new(replay: &'a Replay<'a>, steps: &'a [Step]) -> Self {
        Self { replay, steps, actions: Vec::new(), worlds: vec![replay.start()] }
    }

    /// Takes the next action, if it can run.
    pub fn take(&mut self, verb: usize, arguments: &[ObjectId]) -> Option<()> {
        let domain = self.replay.domain();
        let worlds = [self.worlds.first()?, self.worlds.last()?];
        let step =
            self.replay.apply_in_time(worlds, &domain.verbs[verb], arguments, &mut Defaults(domain)).ok()?;
        self.actions.push((verb, arguments.to_vec()));
        self.worlds.push(step.world);
        Some(())
    }

    /// Where the plan leaves the methods, if it does. Without `tasks`, any decomposition will do.
    pub fn check(
        &self,
        script: (&Method, &[ObjectId]),
        tasks: Option<&[Node]>,
    ) -> Result<Option<Diagnostic>, Failure> {
        match tasks.map_or_else(|| self.recognize(script), |tasks| self.follow(script, tasks)) {
            Ok(()) => Ok(None),
            Err(Fault::Invalid(error)) => Ok(Some(error)),
            Err(Fault::OverBudget) => Err(Failure::OutOfBudget(format!(
                "no answer: the actions can run, but matching them with the methods takes over {BUDGET} tries"
            ))),
        }
    }

    fn recognize(&self, script: (&Method, &[ObjectId])) -> Result<(), Fault> {
        let (hooks, help) = (&mut Defaults(self.replay.domain()), "compare the plan with the goal's `do:`");
        match self.replay.recognize(script, &self.actions, &self.worlds, hooks, BUDGET)? {
            Recognition::Whole => Ok(()),
            Recognition::Prefix(done) if done < self.steps.len() => {
                invalid(self.steps[done].span, format!("no method leads to step {}", done + 1), help)
            }
            Recognition::Prefix(done) => {
                let span = self.steps.last().map_or(script.0.name.span, |step| step.span);
                invalid(span, format!("the goal's tasks are not done after {}", counted(done, "step")), help)
            }
        }
    }

    /// Goes through the tree from left to right. No node has two parents, so it meets no cycle.
    fn follow(&self, (script, arguments): (&Method, &[ObjectId]), tasks: &[Node]) -> Result<(), Fault> {
        let (count, domain, mut budget) = (self.steps.len(), self.replay.domain(), BUDGET);
        let (mut open, mut done, mut is_reached) = (vec![count], 0, vec![false; tasks.len()]);
        while let Some(index) = open.pop() {
            let Some(place) = index.checked_sub(count) else {
                if index != done {
                    let cause = format!("the tasks put step {} where step {} is", index + 1, done + 1);
                    return invalid(
                        self.steps[index].span,
                        cause,
                        "list the actions in the order of the methods",
                    );
                }
                done += 1;
                continue;
            };
            let node = &tasks[place];
            let (method, arguments) = match called(node)? {
                Some((task, arguments, _)) if !self.replay.fits_task(*task, arguments) => {
                    return invalid(
                        node.span,
                        "an argument has the wrong type",
                        "check the order of the arguments",
                    );
                }
                Some((task, arguments, method)) => (&domain.tasks[*task].methods[*method], &arguments[..]),
                None => (script, arguments),
            };
            let bound = self.bind(method, arguments, node, tasks)?;
            self.check_start(bound, node.span, &self.worlds[done], &mut budget)?;
            is_reached[place] = true;
            open.extend(node.children.iter().rev());
        }
        let stray =
            tasks.iter().zip(is_reached).find(|(node, is_reached)| !is_reached && node.task.is_some());
        match self.steps.get(done).map(|step| step.span).or(stray.map(|(node, _)| node.span)) {
            Some(span) => {
                invalid(span, "this is no part of the root's tasks", "list it as a subtask, or remove it")
            }
            None => Ok(()),
        }
    }

    /// Binds a method's parameters to the arguments of its task and of its subtasks.
    fn bind<'m>(
        &self,
        method: &'m Method,
        arguments: &[ObjectId],
        node: &Node,
        tasks: &[Node],
    ) -> Result<Bound<'m>, Fault> {
        let (mut bound, help) = (Bound::new(method, []), "compare the line with the method");
        let mismatch = |cause: String| {
            let error = Diagnostic::error(node.span, cause, help);
            Fault::Invalid(error.also(method.name.span, "declared here"))
        };
        let name = node.task.as_ref().map_or("the root".into(), |_| format!("`{}`", method.name));
        if !self.replay.unify(&mut bound, &method.head, arguments) {
            return Err(mismatch(format!("{name} is not for a task with these arguments")));
        }
        if method.steps.len() != node.children.len() {
            let (wanted, given) = (counted(method.steps.len(), "subtask"), node.children.len());
            return Err(mismatch(format!("{name} has {wanted}, and this line has {given}")));
        }
        for ((step, child), number) in method.steps.iter().zip(&node.children).zip(1..) {
            let given = match (step, child.checked_sub(self.steps.len())) {
                (Subtask::Verb(verb, ..), None) => {
                    Some(&self.actions[*child]).filter(|own| own.0 == *verb).map(|own| &own.1)
                }
                (Subtask::Task(task, ..), Some(child)) => {
                    called(&tasks[child])?.filter(|own| own.0 == *task).map(|own| &own.1)
                }
                _ => None,
            };
            if !given.is_some_and(|objects| self.replay.unify(&mut bound, step.arguments(), objects)) {
                return Err(mismatch(format!("subtask {number} is not the one that {name} has there")));
            }
        }
        Ok(bound)
    }

    fn check_start(
        &self,
        bound: Bound<'_>,
        span: Span,
        world: &World,
        budget: &mut u64,
    ) -> Result<(), Fault> {
        let (method, hooks) = (bound.method, &mut Defaults(self.replay.domain()));
        if !self.replay.bindings(world, bound.clone(), hooks, 1, budget)?.is_empty() {
            return Ok(());
        }
        let is_whole = method.parameters().all(|id| bound.objects[id.index()].is_some());
        let part =
            is_whole.then(|| self.replay.false_in(world, &bound, &method.pre, hooks, 1).pop()).flatten();
        let cause = part.map_or("no objects meet its precondition".into(), |part| part.to_string());
        invalid(span, format!("`{}` cannot start here: {cause}", method.name), "choose another method")
    }
}

/// A node's task, arguments and method, unless it is the root.
fn called(node: &Node) -> Result<Option<&Call>, Fault> {
    match &node.task {
        Some(Err(cause)) => invalid(node.span, cause, "check that the plan is for this domain and level"),
        task => Ok(task.as_ref().and_then(|task| task.as_ref().ok())),
    }
}
