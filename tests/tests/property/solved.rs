//! The compiler's lists against Dijkstra's search backward over every world of the ungrounded model.

use crate::case::{Case, ensure};
use crate::searches::replayed;
use bitplan::__private::{Progress, Quality, Searcher, Settings, Strategy};
use bitplan_compiler::Limits;
use bitplan_compiler::model::{Domain, Goal, Level, ObjectId, Range, Value};
use bitplan_compiler::solve::{self, Request};
use bitplan_tables::replay::World;
use bitplan_tables::{Slot, Tables};
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::problem::Problem;
use fastrand::Rng;
use std::collections::{BTreeSet, HashMap};

/// In a model with more worlds than this, only those are tried that some random starts lead to.
const MOST_WORLDS: usize = 512;

/// Counts the states that need a step or more.
pub fn agree(case: &Case) -> Result<usize, String> {
    let compile = |demanded: &[usize]| {
        solve::compile(case.domain, case.level, &Limits::default(), Request { demanded, levels: 1 })
    };
    let worlds = every_world(case).map_or_else(|| reachable_worlds(case), Ok)?;
    let bytes = compile(&Vec::from_iter(0..case.domain.goals.len())).map_err(|error| error.message)?;
    let tables = Tables::new(&bytes);
    let arrivals = arrivals(case, &worlds);
    let searcher = &mut Searcher::default();
    let mut substantial = 0;
    for (goal, arguments, row) in case.goals() {
        for ((state, world), least) in
            worlds.iter().zip(least_costs(case, &worlds, &arrivals, goal, &arguments))
        {
            // Only the list can answer without a solver.
            let strategy = if row.is_some() { Strategy::NONE } else { Strategy::UNIFORM };
            searcher.start(state, Settings::new(strategy)).declare(&tables.goals(), row);
            let progress = searcher.run(tables, &mut case.game(), 1);
            let best = searcher.best();
            let context = || format!("{best:?} for {goal:?} {arguments:?}\nfrom {}", case.show(world));
            let Some(least) = least else {
                ensure!(progress == Progress::Impossible, "there is no plan, but {}", context());
                continue;
            };
            ensure!(
                best.quality == Quality::Cheapest && best.cost == least,
                "the least is {least}, but {}",
                context()
            );
            let (end, cost) = replayed(case, world, best.operators)?;
            ensure!(cost == least, "it replays at {cost}: {}", context());
            ensure!(case.replay.holds(&end, goal, &arguments, &mut case.hooks()), "it misses: {}", context());
            substantial += usize::from(!best.operators.is_empty());
        }
    }
    Ok(substantial)
}

/// A domain of flags and objects, with all that a solved goal may rest on.
pub fn model_with_objects(seed: u64) -> (Domain, Level) {
    let rng = &mut Rng::with_seed(seed);
    // Past eight values, a fact is cleared by one effect.
    let rooms = if seed.is_multiple_of(4) { "A, B, C, D, E, F, G, H, I" } else { "A, B, C" };
    for _ in 0..100 {
        let verb = |index| {
            let cost = pick(rng, &["0", "1", "2", "5", "paces(at, room)", "if x { 4 } else { 1 }"]);
            let [pre, when] = [0; 2].map(|_| condition(rng));
            let [always, sometimes] = [0; 2].map(|_| pick(rng, EFFECTS));
            let sometimes = if rng.bool() { format!(", if {when} {{ {sometimes} }}") } else { String::new() };
            format!(
                "verb v{index}(room: Room) {{ pre: {pre}; effect: {always} {sometimes}; cost: {cost}; }}\n"
            )
        };
        let verbs: String = (0..5).map(verb).collect();
        let [first, second] = [0; 2].map(|_| condition(rng));
        let text = format!(
            "bitplan::domain! {{ mod random; type Room = [{rooms}]; fixed paces(Room, Room): 0..=9;
                sensed at: Room; sensed key: Option<Room>; sensed x; sensed y; derived is_calm = !x && at != C;
                {verbs} goal end(room: Room) {{ want: room == A || room == B, {first}, {second}; }}
                init: paces(A, B) = 3, paces(B, C) = 1, paces(C, A) = 7; }}"
        );
        // The compiler refuses a verb that contradicts itself.
        if let Some(problem) = Problem::try_from_rust(&text) {
            return (problem.domain, problem.level);
        }
    }
    panic!("the compiler refuses every domain");
}

const EFFECTS: &[&str] =
    &["at = room", "at = A", "key = Some(at)", "key = Some(room)", "key = None", "x", "!x", "y", "!y"];
const CONDITIONS: &[&str] = &[
    "at == room",
    "at != room",
    "at == B",
    "key == Some(at)",
    "key != Some(at)",
    "key == None",
    "key != Some(room)",
    "x",
    "!x",
    "y",
    "!y",
    "is_calm",
    "paces(at, room) > 0",
    "(if x { 2 } else { 0 }) + (if y { 1 } else { 3 }) > 2",
];

fn pick(rng: &mut Rng, options: &[&'static str]) -> &'static str {
    options[rng.u32(..options.len() as u32) as usize]
}

fn condition(rng: &mut Rng) -> String {
    let [first, second] = [0; 2].map(|_| pick(rng, CONDITIONS));
    if rng.bool() { first.into() } else { format!("({first} {} {second})", pick(rng, &["&&", "||"])) }
}

/// Every state that the tables accept, each with its world.
fn every_world(case: &Case) -> Option<Vec<(Vec<u64>, World)>> {
    let facts = case.tables.facts();
    let mut worlds = vec![(facts.initial_state().collect::<Vec<_>>(), case.replay.start())];
    for instance @ (fact, arguments) in &case.instances {
        let slot = facts.slot(*fact, arguments);
        let values: Vec<_> = match case.domain.facts[fact.index()].range {
            _ if matches!(slot, Slot::Constant(_)) => continue,
            Range::Bool => [false, true].map(Value::Bool).into(),
            Range::Integer { min, max } => (min..=max).take(MOST_WORLDS + 1).map(Value::Integer).collect(),
            Range::Object { ty, optional } => {
                let objects = case.replay.members(ty).iter().copied().map(Some);
                objects.chain(optional.then_some(None)).map(Value::Object).collect()
            }
        };
        (worlds.len() * values.len() <= MOST_WORLDS).then_some(())?;
        for (state, world) in std::mem::take(&mut worlds) {
            for value in &values {
                let mut next = (state.clone(), world.clone());
                facts.set(slot, *value, &mut next.0).expect("the value is in range");
                case.replay.set(&mut next.1, instance.clone(), *value);
                worlds.push(next);
            }
        }
    }
    Some(worlds)
}

fn reachable_worlds(case: &Case) -> Result<Vec<(Vec<u64>, World)>, String> {
    let rng = &mut Rng::with_seed(case.seed);
    let facts = case.tables.facts();
    let mut worlds = BTreeSet::new();
    for _ in 0..4 {
        let (_, start) = case.start(rng, case.instances.len())?;
        let reachable =
            Reachable::explore(case.domain, &case.replay, &start, &mut case.hooks(), MOST_WORLDS / 4);
        worlds.extend(reachable.into_iter().flat_map(|reachable| reachable.0).map(|(_, world)| world));
    }
    let with_state = |world: World| {
        let mut state: Vec<_> = facts.initial_state().collect();
        for instance @ (fact, arguments) in &case.instances {
            let value = case.replay.get(&world, instance);
            facts
                .set(facts.slot(*fact, arguments), value, &mut state)
                .map_err(|refusal| format!("{refusal:?}"))?;
        }
        Ok((state, world))
    };
    worlds.into_iter().map(with_state).collect()
}

/// For each world, those from which an action leads to it, with that action's cost.
fn arrivals(case: &Case, worlds: &[(Vec<u64>, World)]) -> Vec<Vec<(usize, u32)>> {
    let indexes: HashMap<_, _> = worlds.iter().map(|(_, world)| world).zip(0..).collect();
    let mut arrivals = vec![Vec::new(); worlds.len()];
    for verb in &case.domain.verbs {
        for arguments in
            case.replay.argument_lists(verb.variables[..verb.arity].iter().map(|parameter| parameter.ty))
        {
            for (from, (_, world)) in worlds.iter().enumerate() {
                if let Ok(step) = case.replay.apply(world, verb, &arguments, &mut case.hooks()) {
                    let to: usize = indexes[&step.world];
                    arrivals[to].push((from, step.cost));
                }
            }
        }
    }
    arrivals
}

fn least_costs(
    case: &Case,
    worlds: &[(Vec<u64>, World)],
    arrivals: &[Vec<(usize, u32)>],
    goal: &Goal,
    arguments: &[ObjectId],
) -> Vec<Option<u64>> {
    let is_goal = |index: &usize| case.replay.holds(&worlds[*index].1, goal, arguments, &mut case.hooks());
    let mut open: BTreeSet<_> = (0..worlds.len()).filter(is_goal).map(|index| (0, index)).collect();
    let mut least = vec![None; worlds.len()];
    while let Some((cost, index)) = open.pop_first() {
        if least[index].is_none() {
            least[index] = Some(cost);
            open.extend(arrivals[index].iter().map(|(from, step)| (cost + u64::from(*step), *from)));
        }
    }
    least
}
