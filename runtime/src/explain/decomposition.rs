//! A decomposition as a tree, and why a goal with `do:` has none.

use super::dead_end::{Follower, Open, STEP_BUDGET, Situation};
use super::model::{Asking, Explainer, cannot_begin};
use super::report::{Cause, Decomposition, Impossibility, Node, Rejection};
use crate::engine::Game;
use crate::search::{Entry, Searcher, Visit, Walk};
use alloc::{format, string::String, vec::Vec};
use bitplan_tables::model::{Method, ObjectId, Subtask};
use bitplan_tables::replay::{Bound, Replay};

impl Explainer<'_> {
    /// The tree of a plan that starts in this state. `running` counts the actions before the one to mark.
    pub fn decomposition(
        &self,
        game: &mut dyn Game,
        outline: &[Entry],
        running: Option<usize>,
    ) -> Option<Decomposition> {
        let (Entry::Method(root) | Entry::Resumed(crate::search::Place { method: root, .. })) =
            *outline.first()?
        else {
            return None;
        };
        let (hierarchy, replay, actions) =
            (self.tables.hierarchy(), &self.replay(), self.tables.operators().rows);
        let call = |method| {
            let (declaration, arguments) = hierarchy.rows.get(hierarchy.owner(method).0);
            (declaration as usize, Vec::from_iter(arguments.map(ObjectId)))
        };
        let (declaration, arguments) = call(root);
        let mut follower = self.follower(replay, game, declaration - self.domain.tasks.len(), &arguments)?;
        let mut now = Situation { world: replay.start(), words: self.state.to_vec() };
        let (mut nodes, mut walk, mut open) = (Vec::new(), Walk::default(), Vec::<Open<'_>>::new());
        let (mut taken, mut is_in_hole) = (0, false);
        while let Some(visit) = walk.next(&hierarchy, outline) {
            let depth = open.len();
            let step = open.last().and_then(|last| Some((last, last.bound.method.steps.get(last.next)?)));
            if let Some((last, step @ Subtask::Achieve(..))) = step
                && !core::mem::replace(&mut is_in_hole, true)
            {
                nodes.push(node(depth, replay.show_step(&last.bound, step)));
            }
            let passes_step = match visit {
                Visit::Enter(..) | Visit::Achieved(_) => true,
                Visit::Action(_) => !is_in_hole,
                Visit::Leave(_) => false,
            };
            if passes_step {
                open.last_mut().into_iter().for_each(|last| last.next += 1);
            }
            match visit {
                Visit::Enter(method, _) => {
                    let ((task, arguments), mut own) = (call(method), follower.open(method));
                    let rejected = follower.passed_over(
                        (task, &arguments),
                        hierarchy.binding(method).0 as usize,
                        &own,
                        &open,
                        &now,
                    );
                    nodes.push(Node {
                        method: (depth > 0).then(|| follower.show(&own.bound)),
                        rejected,
                        ..node(
                            depth,
                            replay.show_call(self.domain.ways(self.level.goal.as_ref(), task).0, &arguments),
                        )
                    });
                    // Of a method that was resumed, the outline has only what is left.
                    own.next =
                        hierarchy.written_steps(method).take_while(|id| *id < walk.path[depth].step).count();
                    let done = own.bound.method.steps[..own.next].iter();
                    nodes.extend(done.map(|step| node(depth + 1, replay.show_step(&own.bound, step))));
                    open.push(own);
                }
                Visit::Action(operator) => {
                    let (verb, arguments) = actions.get(operator.0);
                    let text = replay.show_action(
                        &self.domain.verbs[verb as usize],
                        &Vec::from_iter(arguments.map(ObjectId)),
                    );
                    nodes.push(Node {
                        is_running: running == Some(taken),
                        ..node(depth + usize::from(is_in_hole), text)
                    });
                    follower.apply(operator, &mut now);
                    taken += 1;
                }
                Visit::Achieved(_) => is_in_hole = false,
                Visit::Leave(_) => drop(open.pop()),
            }
        }
        Some(Decomposition { nodes })
    }

    /// For a goal with `do:` whose search has failed: the dead ends of the methods of its first task, or else its own.
    pub fn dead_ends(&self, game: &mut dyn Game, goal: u32, arguments: &[ObjectId]) -> Option<Impossibility> {
        let replay = &self.replay();
        let mut follower = self.follower(replay, game, goal as usize, arguments)?;
        if let Some(why) = cannot_begin(replay, follower.goal, arguments, follower.game) {
            return Some(why);
        }
        let now = &Situation { world: replay.start(), words: self.state.to_vec() };
        let own = (self.domain.tasks.len() + goal as usize, arguments);
        let root = follower
            .nearest(own, 0, now)
            .filter(|root| root.faults.is_empty())
            .map(|root| Open { next: 1, ..root.open });
        let rejected = match root.as_ref().and_then(|root| Some((root, root.bound.method.steps.first()?))) {
            Some((root, Subtask::Task(task, terms, _))) if !follower.methods(*task).is_empty() => {
                let (task, outer) = ((*task, &root.bound.ground(terms)[..]), core::slice::from_ref(root));
                (0..follower.methods(task.0).len())
                    .map(|index| follower.rejection(task, index, outer, now))
                    .collect()
            }
            _ => Vec::from([follower.rejection(own, 0, &[], now)]),
        };
        Some(Impossibility::outright(Cause::NoMethod(rejected)))
    }

    /// `None` unless the goal has a `do:`.
    fn follower<'f>(
        &'f self,
        replay: &'f Replay<'f>,
        game: &'f mut dyn Game,
        goal: usize,
        arguments: &[ObjectId],
    ) -> Option<Follower<'f>> {
        let goal = self
            .domain
            .goals
            .iter()
            .chain(&self.level.goal)
            .nth(goal)
            .filter(|goal| goal.script.is_some())?;
        let (hierarchy, arguments, searcher) =
            (self.tables.hierarchy(), arguments.to_vec(), Searcher::default());
        Some(Follower {
            explainer: self,
            replay,
            hierarchy,
            goal,
            arguments,
            game,
            searcher,
            steps_left: STEP_BUDGET,
        })
    }
}

impl<'a> Follower<'a> {
    /// Why the method with the index `own` was taken, and none before it or ranked with it.
    fn passed_over(
        &mut self,
        task: (usize, &[ObjectId]),
        own: usize,
        taken: &Open<'a>,
        outer: &[Open<'a>],
        now: &Situation,
    ) -> Vec<Rejection> {
        let run = Method::run(self.methods(task.0), own);
        let mut rejected = Vec::new();
        for index in (0..run.end).filter(|index| *index != own) {
            let outranked =
                run.contains(&index).then(|| self.outranked(task, index, (own, taken), now)).flatten();
            rejected.push(outranked.unwrap_or_else(|| self.rejection(task, index, outer, now)));
        }
        rejected
    }

    /// Says so if a method can start, and all of its bindings rank below the one that was taken.
    fn outranked(
        &mut self,
        task: (usize, &[ObjectId]),
        index: usize,
        (own, taken): (usize, &Open<'a>),
        now: &Situation,
    ) -> Option<Rejection> {
        let method = &self.methods(task.0)[index];
        let (replay, hooks) = (self.replay, &mut Asking(self.game));
        let mut partial = Bound::new(method, []);
        replay.unify(&mut partial, &method.head, task.1).then_some(())?;
        let bindings =
            replay.bindings(&now.world, partial, hooks, usize::MAX, &mut (STEP_BUDGET as u64)).ok()?;
        let best = bindings.first()?;
        let utility = replay.method_utility(&now.world, best, hooks);
        let rival = replay.method_utility(&now.world, &taken.bound, hooks);
        let reason = if utility < rival {
            format!("its utility of {utility} is below {rival}")
        } else if utility == rival && index > own {
            format!("its utility of {utility} is no higher, and it is written later")
        } else {
            return None;
        };
        Some(Rejection { method: self.show(best), reason })
    }

    fn rejection(
        &mut self,
        task: (usize, &[ObjectId]),
        index: usize,
        outer: &[Open<'a>],
        now: &Situation,
    ) -> Rejection {
        match self.nearest(task, index, now) {
            Some(nearest) => {
                Rejection { method: self.show(&nearest.open.bound), reason: self.reason(nearest, outer, now) }
            }
            None => Rejection {
                method: self.methods(task.0)[index].name.text.clone(),
                reason: "no objects fit its parameters".into(),
            },
        }
    }
}

fn node(depth: usize, step: String) -> Node {
    Node { depth, step, method: None, rejected: Vec::new(), is_running: false }
}
