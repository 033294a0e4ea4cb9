//! Decomposition against two plain readings of the ungrounded model: backtracking, and a least fixpoint.

use crate::case::{Case, ensure};
use bitplan::__private::{Engine, Explainer, Progress, Searcher, Settings};
use bitplan_compiler::model::{Goal, ObjectId, Subtask};
use bitplan_tables::replay::{Bound, Recognition, World};
use bitplan_tables::{MethodId, TaskId};
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

type Action = (usize, Vec<ObjectId>);
type Call = (usize, Vec<ObjectId>, World);

/// The oracles give up after this many steps.
const MOST_STEPS: u64 = 3_000;

/// One goal from one state.
struct Question<'a> {
    case: &'a Case<'a>,
    goal: &'a Goal,
    arguments: Vec<ObjectId>,
    row: Option<u32>,
    state: Vec<u64>,
    world: World,
}

fn questions<'a>(case: &'a Case<'a>) -> Result<Vec<Question<'a>>, String> {
    let (rng, mut all) = (&mut Rng::with_seed(case.seed), Vec::new());
    for (goal, arguments, row) in case.goals().into_iter().take(3) {
        let (state, world) = case.start(rng, all.len() * 3)?;
        all.push(Question { case, goal, arguments, row, state, world });
    }
    Ok(all)
}

/// Without recursion, the plan is the one that plain backtracking finds.
pub fn find_the_first(case: &Case) -> Result<usize, String> {
    let mut compared = 0;
    for question in questions(case)? {
        let (mut plan, mut steps) = (Vec::new(), MOST_STEPS);
        let (progress, ours) = question.search()?;
        if let Some(is_found) =
            question.backtrack(&[(question.script(), 0)], &question.world, &mut plan, &mut steps)
        {
            let expected = if is_found { Progress::Found } else { Progress::Impossible };
            ensure!(
                (progress, &ours) == (expected, &plan),
                "{progress:?} {ours:?}, not {expected:?} {plan:?}"
            );
            compared += usize::from(!plan.is_empty());
        }
    }
    Ok(compared)
}

/// A plan is found, or proved not to exist, as the fixpoint says. After an `achieve` the search may leave it open.
pub fn decide(case: &Case) -> Result<usize, String> {
    let has_holes = case
        .domain
        .methods()
        .flat_map(|method| &method.steps)
        .any(|step| matches!(step, Subtask::Achieve(..)));
    let mut compared = 0;
    for question in questions(case)? {
        let Some(is_solvable) = question.is_solvable() else { continue };
        let (progress, _) = question.search()?;
        let expected = if is_solvable { Progress::Found } else { Progress::Impossible };
        ensure!(
            progress == expected || has_holes && progress == Progress::Inconclusive,
            "{progress:?}, not {expected:?}"
        );
        compared += 1;
    }
    Ok(compared)
}

/// The `while:` and the utility of each ground method mean what the model says.
pub fn have_their_invariants(case: &Case) -> Result<usize, String> {
    let (hierarchy, mut game) = (case.tables.hierarchy(), case.game());
    let mut engine = Engine::new(case.tables, &mut game, None);
    let (state, world) = case.start(&mut Rng::with_seed(case.seed), case.instances.len())?;
    let mut compared = 0;
    for task in 0..hierarchy.rows.count() {
        let declared = case.domain.ways(None, hierarchy.rows.get(task).0 as usize).1;
        for id in hierarchy.methods_of(TaskId(task)).map(MethodId) {
            let (index, objects) = hierarchy.binding(id);
            let bound = Bound::new(&declared[index as usize], objects.map(ObjectId));
            let holds = |part| case.replay.false_in(&world, &bound, part, &mut case.hooks(), 1).is_empty();
            let right = bound.method.invariant.iter().all(holds);
            let ours = engine.test(hierarchy.method(id).invariant, &state);
            ensure!(ours == right, "the `while:` of {bound:?} is {ours}, not {right}");
            let right = case.replay.method_utility(&world, &bound, &mut case.hooks());
            let ours = engine.real(hierarchy.utility(id), &state);
            ensure!(
                crate::transitions::same_utility(ours, right),
                "the utility of {bound:?} is {ours}, not {right}"
            );
            compared += usize::from(bound.method.invariant.is_some());
        }
    }
    Ok(compared)
}

impl<'a> Question<'a> {
    fn script(&self) -> Bound<'a> {
        Bound::new(self.goal.script.as_ref().unwrap(), self.arguments.clone())
    }

    /// Searches in one go, and in slices with other thresholds. Checks the plan, and that it can be explained.
    fn search(&self) -> Result<(Progress, Vec<Action>), String> {
        let (case, tables, searcher) = (self.case, self.case.tables, &mut Searcher::default());
        let mut tuning = random_tuning(&mut Rng::with_seed(case.seed));
        // These searches are too short to turn the tables on by themselves.
        tuning.untabled *= (case.seed % 2) as u32;
        let settings = Settings { tuning, ..Settings::default() };
        let mut outcomes = Vec::new();
        for slice in [u64::MAX, 1] {
            let game = &mut case.game();
            searcher.start(&self.state, settings).declare(&tables.goals(), self.row);
            let progress = std::iter::repeat_with(|| searcher.run(tables, game, slice))
                .find(|now| *now != Progress::Paused);
            ensure!(game.repeats == 0, "a hook was asked twice");
            outcomes.push((progress.unwrap(), searcher.work(), searcher.outline().to_vec()));
        }
        ensure!(outcomes[0] == outcomes[1], "slices changed {:?} to {:?}", outcomes[0], outcomes[1]);
        let rows = searcher.best().operators.iter().map(|operator| tables.operators().rows.get(operator.0));
        let plan: Vec<Action> =
            rows.map(|(verb, objects)| (verb as usize, objects.map(ObjectId).collect())).collect();
        let (explainer, game) = (Explainer::new(tables, &self.state), &mut case.game());
        if outcomes[0].0 == Progress::Found {
            self.check(&plan, searcher.best().cost)?;
            let tree = explainer.decomposition(game, searcher.outline(), plan.len().checked_sub(1));
            let marked = tree.iter().flat_map(|tree| &tree.nodes).filter(|node| node.is_running).count();
            ensure!(marked == plan.len().min(1), "the tree lacks the last action: {tree:?}");
        }
        Ok((outcomes[0].0, plan))
    }

    fn check(&self, plan: &[Action], cost: u64) -> Result<(), String> {
        let (replay, hooks) = (&self.case.replay, &mut self.case.hooks());
        let (mut worlds, mut total) = (vec![self.world.clone()], 0);
        for (verb, arguments) in plan {
            let step =
                replay.apply(&worlds[worlds.len() - 1], &self.case.domain.verbs[*verb], arguments, hooks);
            let step = step.map_err(|refusal| format!("{plan:?} is invalid: {refusal:?}"))?;
            total += u64::from(step.cost);
            worlds.push(step.world);
        }
        ensure!(total == cost, "{plan:?} costs {total}, not {cost}");
        ensure!(self.is_met(&worlds[plan.len()]), "{plan:?} misses the goal");
        let verdict =
            replay.recognize((self.script().method, &self.arguments), plan, &worlds, hooks, 10 * MOST_STEPS);
        ensure!(!matches!(verdict, Ok(Recognition::Prefix(_))), "no decomposition gives {plan:?}");
        Ok(())
    }

    fn is_met(&self, world: &World) -> bool {
        let (replay, hooks) = (&self.case.replay, &mut self.case.hooks());
        replay.holds(world, self.goal, &self.arguments, hooks)
            && replay.may_last(&self.world, self.goal, &self.arguments, hooks)
    }

    fn apply(&self, world: &World, (verb, arguments): &Action) -> Option<World> {
        let verb = &self.case.domain.verbs[*verb];
        self.case.replay.apply(world, verb, arguments, &mut self.case.hooks()).ok().map(|step| step.world)
    }

    /// The methods that can start, in the order in which they are to be tried.
    fn methods(&self, task: usize, arguments: &[ObjectId], world: &World) -> Vec<Bound<'a>> {
        self.case.replay.choices(world, (task, arguments), &mut self.case.hooks(), &mut { u64::MAX }).unwrap()
    }

    /// `open` has each method that has begun, with its next step.
    fn backtrack(
        &self,
        open: &[(Bound<'a>, usize)],
        world: &World,
        plan: &mut Vec<Action>,
        steps: &mut u64,
    ) -> Option<bool> {
        *steps = steps.checked_sub(1)?;
        let Some(((bound, next), outer)) = open.split_last() else { return Some(self.is_met(world)) };
        let Some(step) = bound.method.steps.get(*next) else {
            return self.backtrack(outer, world, plan, steps);
        };
        let (rest, arguments) =
            ([outer, &[(bound.clone(), next + 1)]].concat(), bound.ground(step.arguments()));
        match *step {
            Subtask::Verb(verb, ..) => {
                plan.push((verb, arguments));
                match self.apply(world, &plan[plan.len() - 1]) {
                    Some(after) if self.backtrack(&rest, &after, plan, steps)? => return Some(true),
                    _ => drop(plan.pop()),
                }
            }
            Subtask::Task(task, ..) => {
                for method in self.methods(task, &arguments, world) {
                    if self.backtrack(&[&rest[..], &[(method, 0)]].concat(), world, plan, steps)? {
                        return Some(true);
                    }
                }
            }
            Subtask::Achieve(..) => unreachable!("these hierarchies have no holes"),
        }
        Some(false)
    }

    /// Grows the worlds in which each call can end, until no call gains one.
    fn is_solvable(&self) -> Option<bool> {
        let (mut known, steps) = (BTreeMap::new(), &mut { MOST_STEPS });
        loop {
            let before = known.clone();
            if self
                .ends(&self.script(), &self.world, &mut known, steps)?
                .iter()
                .any(|world| self.is_met(world))
            {
                return Some(true);
            }
            for call @ (task, arguments, world) in before.keys() {
                for method in self.methods(*task, arguments, world) {
                    *steps = steps.checked_sub(1)?;
                    let ends = self.ends(&method, world, &mut known, steps)?;
                    known.entry(call.clone()).or_default().extend(ends);
                }
            }
            if known == before {
                return Some(false);
            }
        }
    }

    fn ends(
        &self,
        bound: &Bound<'a>,
        start: &World,
        known: &mut BTreeMap<Call, BTreeSet<World>>,
        steps: &mut u64,
    ) -> Option<BTreeSet<World>> {
        let mut worlds = BTreeSet::from([start.clone()]);
        for step in &bound.method.steps {
            let arguments = bound.ground(step.arguments());
            *steps = steps.checked_sub(worlds.len() as u64)?;
            worlds = match step {
                Subtask::Verb(verb, ..) => {
                    worlds.iter().filter_map(|world| self.apply(world, &(*verb, arguments.clone()))).collect()
                }
                Subtask::Task(task, ..) => worlds
                    .into_iter()
                    .flat_map(|world| known.entry((*task, arguments.clone(), world)).or_default().clone())
                    .collect(),
                Subtask::Achieve(condition, _) => {
                    let holds = |world: &World| {
                        self.case
                            .replay
                            .false_in(world, bound, condition, &mut self.case.hooks(), 1)
                            .is_empty()
                    };
                    self.reachable(worlds, steps)?.into_iter().filter(holds).collect()
                }
            };
        }
        Some(worlds)
    }

    fn reachable(&self, mut worlds: BTreeSet<World>, steps: &mut u64) -> Option<BTreeSet<World>> {
        let mut open = Vec::from_iter(worlds.clone());
        while let Some(world) = open.pop() {
            for (index, verb) in self.case.domain.verbs.iter().enumerate() {
                for arguments in self
                    .case
                    .replay
                    .argument_lists(verb.variables[..verb.arity].iter().map(|variable| variable.ty))
                {
                    *steps = steps.checked_sub(1)?;
                    open.extend(
                        self.apply(&world, &(index, arguments)).filter(|next| worlds.insert(next.clone())),
                    );
                }
            }
        }
        Some(worlds)
    }
}
