//! No change outside a goal's relevant bits alters its least cost.

use crate::case::{Case, ensure};
use bitplan_compiler::model::{Goal, ObjectId};
use bitplan_tables::replay::World;
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::random_model::random_value;
use fastrand::Rng;

const MOST_WORLDS: usize = 200;

/// Counts the goals that are not met, and for which something could be changed.
pub fn is_sound(case: &Case) -> Result<usize, String> {
    let (facts, rng) = (case.tables.facts(), &mut Rng::with_seed(case.seed));
    let (state, world) = case.start(rng, case.instances.len().min(8))?;
    let Some(before) = explore(case, &world) else { return Ok(0) };
    let mut compared = 0;
    for (declaration, goal) in (0..).zip(&case.domain.goals) {
        let relevant: Vec<u64> = case.tables.goals().relevant(Some(declaration)).collect();
        ensure!(relevant.len() == state.len(), "the mask has {} words", relevant.len());
        let mut changed = world.clone();
        for instance in &case.instances {
            let value = random_value(rng, &case.replay, case.domain.facts[instance.0.index()].range);
            let mut other = state.clone();
            let is_set = facts.set(facts.slot(instance.0, &instance.1), value, &mut other).is_ok();
            if is_set && (0..state.len()).all(|word| (state[word] ^ other[word]) & relevant[word] == 0) {
                case.replay.set(&mut changed, instance.clone(), value);
            }
        }
        let Some(after) = (changed != world).then(|| explore(case, &changed)).flatten() else { continue };
        for arguments in
            case.replay.argument_lists(goal.variables[..goal.arity].iter().map(|variable| variable.ty))
        {
            let old = optimum(case, &before, goal, &arguments);
            let new = optimum(case, &after, goal, &arguments);
            ensure!(
                old == new,
                "{} costs {old:?} in {}\nand {new:?} in {}",
                goal.name,
                case.show(&world),
                case.show(&changed)
            );
            compared += usize::from(old != Some(0));
        }
    }
    Ok(compared)
}

fn explore(case: &Case, start: &World) -> Option<(World, Reachable)> {
    Some((
        start.clone(),
        Reachable::explore(case.domain, &case.replay, start, &mut case.hooks(), MOST_WORLDS)?,
    ))
}

fn optimum(
    case: &Case,
    (start, reachable): &(World, Reachable),
    goal: &Goal,
    arguments: &[ObjectId],
) -> Option<u64> {
    let hooks = &mut case.hooks();
    reachable
        .optimum(&case.replay, goal, arguments, hooks)
        .filter(|_| case.replay.may_last(start, goal, arguments, hooks))
}
