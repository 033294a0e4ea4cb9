//! In any state that the tables accept, every action and goal means what the model says.

use crate::case::{Case, ensure};
use bitplan::__private::Engine;
use bitplan_compiler::model::{FactId, ObjectId};
use bitplan_tables::OperatorId;
use bitplan_tables::replay::{Claimed, World};
use fastrand::Rng;

const STARTS: usize = 4;
const WALK: usize = 4;

pub fn agree(case: &Case) -> Result<usize, String> {
    let mut rng = Rng::with_seed(case.seed);
    let mut game = case.game();
    let engine = &mut Engine::new(case.tables, &mut game, None);
    let mut steps = 0;
    for start in 0..STARTS {
        let mut here = case.start(&mut rng, start * case.instances.len())?;
        same_values(case, &here.0, &here.1)?;
        for _ in 0..WALK {
            let next = successors(case, engine, &here.0, &here.1).and_then(|next| {
                same_goals(case, engine, &here.0, &here.1)?;
                same_derived(case, engine, &here.0, &here.1)?;
                Ok(next)
            });
            let next = next.map_err(|fault| format!("{fault}\nin {}", case.show(&here.1)))?;
            let Some(next) = rng.choice(next) else { break };
            (here, steps) = (next, steps + 1);
        }
    }
    Ok(steps)
}

fn same_values(case: &Case, state: &[u64], world: &World) -> Result<(), String> {
    let facts = case.tables.facts();
    for instance in &case.instances {
        let (ours, right) =
            (facts.get(facts.slot(instance.0, &instance.1), state), case.replay.get(world, instance));
        ensure!(ours == right, "{} is {ours:?}, not {right:?}", case.replay.show_instance(instance));
    }
    Ok(())
}

fn same_derived(case: &Case, engine: &mut Engine, state: &[u64], world: &World) -> Result<(), String> {
    for (index, fact) in case.domain.facts.iter().enumerate().filter(|(_, fact)| fact.derived.is_some()) {
        for arguments in case.replay.argument_lists(fact.parameters.iter().copied()) {
            let instance = (FactId::new(index), arguments);
            let ours = case
                .tables
                .derived()
                .node(instance.0, &instance.1)
                .map_or(0, |node| engine.integer(node, state));
            let right = case.replay.derive(world, &instance, &mut case.hooks());
            ensure!(ours == right, "{} is {ours}, not {right}", case.replay.show_instance(&instance));
        }
    }
    Ok(())
}

pub fn same_utility(ours: f32, right: f32) -> bool {
    // The terms of a sum may be added in another order.
    ours == right || (ours - right).abs() <= 1e-5 * right.abs().min(1e12) || ours.is_nan() && right.is_nan()
}

fn same_goals(case: &Case, engine: &mut Engine, state: &[u64], world: &World) -> Result<(), String> {
    let goals = case.tables.goals();
    for (goal, arguments, row) in case.goals() {
        let right = case.replay.holds(world, goal, &arguments, &mut case.hooks());
        let ours = row.is_some_and(|row| engine.goal_holds(&goals, row, state));
        ensure!(ours == right, "{}{arguments:?} holds: {ours}, not {right}", goal.name);
        let Some(row) = row else { continue };
        let right = case.replay.may_last(world, goal, &arguments, &mut case.hooks());
        let ours = goals.invariant(row).is_none_or(|invariant| engine.test(invariant, state));
        ensure!(ours == right, "the `while:` of {}{arguments:?} is {ours}, not {right}", goal.name);
        let kind = goals.kind(row);
        ensure!(
            (kind == bitplan_tables::GoalKind::Keep) == goal.is_kept,
            "{} is of the kind {kind:?}",
            goal.name
        );
    }
    Ok(())
}

fn successors(
    case: &Case,
    engine: &mut Engine,
    state: &[u64],
    world: &World,
) -> Result<Vec<(Vec<u64>, World)>, String> {
    let mut found = Vec::new();
    for (index, verb) in case.domain.verbs.iter().enumerate() {
        for arguments in
            case.replay.argument_lists(verb.variables[..verb.arity].iter().map(|variable| variable.ty))
        {
            let next = successor(case, engine, state, world, index, &arguments);
            found.extend(next.map_err(|fault| format!("{}{arguments:?}: {fault}", verb.name))?);
        }
    }
    Ok(found)
}

fn successor(
    case: &Case,
    engine: &mut Engine,
    state: &[u64],
    world: &World,
    verb: usize,
    arguments: &[ObjectId],
) -> Result<Option<(Vec<u64>, World)>, String> {
    let rows = case.tables.operators().rows.find(verb as u32, arguments).map(OperatorId);
    let operators: Vec<_> = rows.filter(|operator| engine.applicable(*operator, state)).collect();
    let (verb, hooks) = (&case.domain.verbs[verb], &mut case.hooks());
    let right = case.replay.apply(world, verb, arguments, hooks);
    ensure!(
        operators.is_empty() == right.is_err(),
        "operators {operators:?} apply, but the model gives {right:?}"
    );
    let Ok(step) = right else { return Ok(None) };
    let mut next = state.to_vec();
    for operator in operators {
        let (cost, utility) = (engine.cost(operator, state), engine.utility(operator, state));
        ensure!(cost == step.cost, "it costs {cost}, not {}", step.cost);
        let right = case.replay.utility(world, verb, arguments, hooks);
        ensure!(same_utility(utility, right), "its utility is {utility}, not {right}");
        let (ours, right) = (claims(case, operator), case.replay.claims(world, verb, arguments));
        ensure!(ours == right, "it claims {ours:?}, not {right:?}");
        engine.apply(operator, state, &mut next);
        same_values(case, &next, &step.world)?;
    }
    Ok(Some((next, step.world)))
}

fn claims(case: &Case, operator: OperatorId) -> Claimed {
    let (claims, facts) = (case.tables.claims(), case.tables.facts());
    if claims.places.is_empty() {
        return Claimed::default();
    }
    let instance = |field| {
        let (fact, arguments) = facts.rows.get(facts.row_of_field.get(field));
        (FactId(fact), arguments.map(ObjectId).collect())
    };
    Claimed {
        places: claims.places.get(operator.0).map(ObjectId).collect(),
        numbers: claims.numbers.get(operator.0).map(instance).collect(),
    }
}
