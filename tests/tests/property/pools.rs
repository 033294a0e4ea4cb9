//! A pool means what a plain type would, if the level had just the slots that exist.

use bitplan_compiler::model::{Domain, FactId, ObjectId, Value, Variable};
use bitplan_tables::replay::{Instance, Replay, World};
use bitplan_tests::random_model::{Language, Options, Pools, RandomHooks, random_model_with, random_value};
use bitplan_tests::seeds;
use fastrand::Rng;

fn instances(replay: &Replay<'_>, is_derived: bool) -> Vec<Instance> {
    let facts = replay.domain().declared_facts().iter().zip((0..).map(FactId));
    let of_fact = |(fact, id): (&bitplan_compiler::model::Fact, FactId)| {
        Vec::from_iter(replay.argument_lists(fact.parameters.clone()).map(|arguments| (id, arguments)))
    };
    facts.filter(|(fact, _)| fact.derived.is_some() == is_derived).flat_map(of_fact).collect()
}

fn argument_lists(replay: &Replay<'_>, parameters: &[Variable]) -> Vec<Vec<ObjectId>> {
    replay.argument_lists(parameters.iter().map(|parameter| parameter.ty)).collect()
}

/// Fills some slots in the first world, and takes the others out of the plain domain.
fn fill(rng: &mut Rng, pooled: &Replay<'_>, plain: &mut Domain) -> World {
    let mut world = World::default();
    for pool in &pooled.domain().pools {
        for slot in pooled.members(pool.ty) {
            match rng.bool() {
                true => pooled.set(&mut world, (pool.fact, vec![*slot]), Value::Bool(true)),
                false => plain.objects[slot.index()].ty = None,
            }
        }
    }
    world
}

#[test]
fn a_slot_that_does_not_exist_is_in_nothing() {
    let mut steps = 0;
    for seed in seeds(300) {
        let model = |pools| random_model_with(seed, Language::Derived, Options { pools, ..Options::ALL });
        let (domain, level) = model(Pools::Lowered);
        let (mut plain_domain, _) = model(Pools::Plain);
        let (rng, hooks) = (&mut Rng::with_seed(seed), &mut RandomHooks(seed));
        let pooled = Replay::new(&domain, &level);
        let mut world = fill(rng, &pooled, &mut plain_domain);
        let plain = Replay::new(&plain_domain, &level);
        let mut plain_world = World::default();
        for instance in instances(&plain, false) {
            let value = random_value(rng, &plain, domain.facts[instance.0.index()].range);
            pooled.set(&mut world, instance.clone(), value);
            plain.set(&mut plain_world, instance, value);
        }

        for instance in instances(&pooled, true) {
            let right = plain.derive(&plain_world, &instance, hooks);
            assert_eq!(pooled.derive(&world, &instance, hooks), right, "seed {seed}: {instance:?}");
        }
        for (goal, plain_goal) in domain.goals.iter().zip(&plain_domain.goals) {
            let present = argument_lists(&plain, &goal.variables[..goal.arity]);
            for arguments in argument_lists(&pooled, &goal.variables[..goal.arity]) {
                let exists = present.contains(&arguments);
                let holds = exists && plain.holds(&plain_world, plain_goal, &arguments, hooks);
                assert_eq!(pooled.holds(&world, goal, &arguments, hooks), holds, "seed {seed}");
                let lasts = exists && plain.may_last(&plain_world, plain_goal, &arguments, hooks);
                assert_eq!(pooled.may_last(&world, goal, &arguments, hooks), lasts, "seed {seed}");
            }
        }
        let stored = instances(&pooled, false);
        for (verb, plain_verb) in domain.verbs.iter().zip(&plain_domain.verbs) {
            for arguments in argument_lists(&pooled, &verb.variables[..verb.arity]) {
                let mut outcome = |replay: &Replay<'_>, world, verb| {
                    let step = replay.apply(world, verb, &arguments, hooks).ok()?;
                    Some((step.cost, Vec::from_iter(stored.iter().map(|one| replay.get(&step.world, one)))))
                };
                let right = outcome(&plain, &plain_world, plain_verb);
                assert_eq!(outcome(&pooled, &world, verb), right, "seed {seed}: {}{arguments:?}", verb.name);
                steps += usize::from(right.is_some());
            }
        }
    }
    assert!(steps >= seeds(300).count(), "only {steps} actions could run");
}
