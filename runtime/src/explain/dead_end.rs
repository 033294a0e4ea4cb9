//! Finds why a method leads nowhere, by following it and what comes after it along the first way that can start.

use super::action;
use super::model::{Asking, Explainer};
use crate::engine::{Engine, Game};
use crate::search::{Progress, Searcher, Settings, Strategy};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use bitplan_tables::model::{Goal, Method, ObjectId, Subtask};
use bitplan_tables::replay::{Bound, FalseCondition, Replay, World};
use bitplan_tables::{Hierarchy, MethodId, OperatorId, Step, TaskId};

/// The most steps that are followed, bindings that are compared, and units of work for one `achieve`.
const MOST_STEPS: usize = 256;
const MOST_BINDINGS: usize = 256;
const HOLE_BUDGET: u64 = 20_000;
/// The most steps that one explanation follows in all.
pub(super) const STEP_BUDGET: usize = 16 * MOST_STEPS;

/// One state, as the interpreter and as the engine hold it.
#[derive(Clone)]
pub(super) struct Situation {
    pub world: World,
    pub words: Vec<u64>,
}

/// A method that has begun.
#[derive(Clone)]
pub(super) struct Open<'m> {
    pub bound: Bound<'m>,
    /// The tables lack a method that can never end.
    pub ground: Option<MethodId>,
    /// The index of its next step.
    pub next: usize,
}

/// Follows methods for one goal.
pub(super) struct Follower<'a> {
    pub explainer: &'a Explainer<'a>,
    pub replay: &'a Replay<'a>,
    pub hierarchy: Hierarchy<'a>,
    pub goal: &'a Goal,
    pub arguments: Vec<ObjectId>,
    pub game: &'a mut dyn Game,
    pub searcher: Searcher,
    pub steps_left: usize,
}

/// A method's best binding, and what is false of its `pre:`.
pub(super) struct Nearest<'m> {
    pub open: Open<'m>,
    pub faults: Vec<FalseCondition>,
    is_promising: bool,
}

impl<'a> Follower<'a> {
    pub fn methods(&self, declaration: usize) -> &'a [Method] {
        self.explainer.domain.ways(self.explainer.level.goal.as_ref(), declaration).1
    }

    pub fn open(&self, id: MethodId) -> Open<'a> {
        let declaration = self.hierarchy.rows.get(self.hierarchy.owner(id).0).0;
        let (index, objects) = self.hierarchy.binding(id);
        let bound = Bound::new(&self.methods(declaration as usize)[index as usize], objects.map(ObjectId));
        Open { bound, ground: Some(id), next: 0 }
    }

    /// A method with the objects of the parameters that its task does not give it.
    pub fn show(&self, bound: &Bound<'_>) -> String {
        let (method, given) = (bound.method, bitplan_tables::model::Term::Variable);
        let own = method.parameters().take(method.arity).filter(|id| !method.head.contains(&given(*id)));
        self.replay
            .show_call(&method.name, &own.filter_map(|id| bound.objects[id.index()]).collect::<Vec<_>>())
    }

    /// The binding of a task's method that comes nearest to starting.
    pub fn nearest(
        &mut self,
        task: (usize, &[ObjectId]),
        index: usize,
        now: &Situation,
    ) -> Option<Nearest<'a>> {
        let (hierarchy, method) = (self.hierarchy, &self.methods(task.0)[index]);
        let ground =
            hierarchy.rows.find(task.0 as u32, task.1).flat_map(|row| hierarchy.methods_of(TaskId(row)));
        let unmet = |id: MethodId| {
            hierarchy.method(id).needs.filter(|need| !hierarchy.need(*need).0.holds(&now.words)).count()
        };
        let mut ground: Vec<_> =
            ground.map(MethodId).filter(|id| hierarchy.binding(*id).0 as usize == index).collect();
        ground.sort_by_cached_key(|id| unmet(*id));
        let mut candidates: Vec<_> = ground.iter().take(MOST_BINDINGS).map(|id| self.open(*id)).collect();
        let mut partial = Bound::new(method, []);
        if candidates.is_empty() && self.replay.unify(&mut partial, &method.head, task.1) {
            let free: Vec<_> =
                method.parameters().filter(|id| partial.objects[id.index()].is_none()).collect();
            for objects in self
                .replay
                .argument_lists(free.iter().map(|id| method.variables[id.index()].ty))
                .take(MOST_BINDINGS)
            {
                free.iter().zip(objects).for_each(|(id, object)| partial.objects[id.index()] = Some(object));
                candidates.push(Open { bound: partial.clone(), ground: None, next: 0 });
            }
        }
        let mut best: Option<Nearest<'a>> = None;
        for open in candidates {
            let faults =
                self.replay.false_in(&now.world, &open.bound, &method.pre, &mut Asking(self.game), 8);
            if best.as_ref().is_none_or(|best| faults.len() < best.faults.len()) {
                let is_promising = faults.is_empty() && open.ground.is_some_and(|id| unmet(id) == 0);
                if best.insert(Nearest { open, faults, is_promising }).faults.is_empty() {
                    break;
                }
            }
        }
        best
    }

    /// Why a method that starts `now` was not taken. `outer` are the methods that would go on after it.
    pub fn reason(&mut self, nearest: Nearest<'a>, outer: &[Open<'a>], now: &Situation) -> String {
        if let Some(fault) = nearest.faults.first() {
            return fault.to_string();
        }
        let hooks = &mut Asking(self.game);
        if self
            .replay
            .bindings(&now.world, nearest.open.bound.clone(), hooks, 1, &mut 1)
            .is_ok_and(|all| all.is_empty())
        {
            return "its utility rules it out".into();
        }
        let (mut open, mut now) = (outer[outer.len().saturating_sub(MOST_STEPS)..].to_vec(), now.clone());
        open.push(nearest.open);
        for _ in 0..MOST_STEPS {
            let Some(steps_left) = self.steps_left.checked_sub(1) else {
                return "it can start, but leads to a dead end".into();
            };
            self.steps_left = steps_left;
            let Some(last) = open.last_mut() else { return self.at_the_end(&now) };
            let Some(step) = last.bound.method.steps.get(last.next) else {
                open.pop();
                continue;
            };
            let outcome = self.step(last, step, &mut now);
            let text = self.replay.show_step(&last.bound, step);
            last.next += 1;
            match outcome {
                Ok(inner) => open.extend(inner),
                Err(cause) => return format!("it leads to `{text}`, {cause}"),
            }
        }
        "no way through its steps comes to an end".into()
    }

    fn at_the_end(&mut self, now: &Situation) -> String {
        match self.replay.false_wants(&now.world, self.goal, &self.arguments, &mut Asking(self.game), 1).pop()
        {
            Some(fault) => format!("at the goal's end {fault}"),
            None => "it could work from here, but was closed to the agent or has opened since".into(),
        }
    }

    /// Takes a step, and gives the method that it begins.
    fn step(
        &mut self,
        open: &Open<'a>,
        step: &Subtask,
        now: &mut Situation,
    ) -> Result<Option<Open<'a>>, String> {
        let (tables, arguments) = (self.explainer.tables, open.bound.ground(step.arguments()));
        match step {
            Subtask::Verb(verb, ..) => {
                let mut engine = Engine::new(tables, self.game, None);
                let mut rows = engine.operators.rows.find(*verb as u32, &arguments).map(OperatorId);
                let Some(operator) = rows.find(|operator| engine.applicable(*operator, &now.words)) else {
                    let verb = &self.explainer.domain.verbs[*verb];
                    let reasons =
                        action::reasons(self.replay, &now.world, verb, &arguments, &mut Asking(self.game));
                    return Err(format!("where {}", reasons[0]));
                };
                self.apply(operator, now);
                Ok(None)
            }
            Subtask::Task(task, ..) => {
                let all = (0..self.methods(*task).len())
                    .filter_map(|index| self.nearest((*task, &arguments), index, now));
                match all.min_by_key(|nearest| (!nearest.is_promising, nearest.faults.len())) {
                    Some(Nearest { open, faults, .. }) => match faults.first() {
                        None => Ok(Some(open)),
                        Some(fault) => Err(format!(
                            "where no method can start: for `{}`, {fault}",
                            self.show(&open.bound)
                        )),
                    },
                    None => Err("which has no method for these objects".into()),
                }
            }
            Subtask::Achieve(condition, _) => {
                if self
                    .replay
                    .false_in(&now.world, &open.bound, condition, &mut Asking(self.game), 1)
                    .is_empty()
                {
                    return Ok(None);
                }
                let step = open.ground.and_then(|id| self.hierarchy.written_steps(id).nth(open.next));
                let Some(Step::Achieve(row)) = step.map(|step| self.hierarchy.step(step)) else {
                    return Err("and in this level that or a later step can never be done".into());
                };
                self.searcher
                    .start(&now.words, Settings::new(Strategy::for_any(tables)))
                    .declare(&tables.goals(), Some(row));
                match self.searcher.run(tables, self.game, HOLE_BUDGET) {
                    Progress::Found => {
                        self.searcher.best().operators.to_vec().into_iter().for_each(|id| self.apply(id, now))
                    }
                    Progress::Impossible => return Err("which has no plan".into()),
                    _ => return Err("for which a short search finds no plan".into()),
                }
                Ok(None)
            }
        }
    }

    pub fn apply(&mut self, operator: OperatorId, now: &mut Situation) {
        let mut engine = Engine::new(self.explainer.tables, self.game, None);
        // A hook may have changed its mind since the plan was made.
        if !engine.applicable(operator, &now.words) {
            return;
        }
        let (verb, arguments) = engine.operators.rows.get(operator.0);
        engine.apply(operator, &now.words.clone(), &mut now.words);
        let (verb, arguments) =
            (&self.explainer.domain.verbs[verb as usize], Vec::from_iter(arguments.map(ObjectId)));
        if let Ok(step) = self.replay.apply(&now.world, verb, &arguments, &mut Asking(self.game)) {
            now.world = step.world;
        }
    }
}
