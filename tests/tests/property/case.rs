//! One model, compiled, beside its interpreter.

use crate::Property;
use bitplan::__private::{Game, Target};
use bitplan_compiler::Limits;
use bitplan_compiler::model::{Assignment, Comparison, Domain, FactId, Goal, HookId, Level, ObjectId, Value};
use bitplan_tables::replay::{Hooks, Instance, Replay, World};
use bitplan_tables::{Items, Tables};
use bitplan_tests::random_model::{RandomHooks, random_value};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Returns the formatted fault unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($fault:tt)*) => {
        match $condition {
            true => {}
            false => return Err(format!($($fault)*)),
        }
    };
}
pub(crate) use ensure;

pub struct Case<'a> {
    pub seed: u64,
    pub domain: &'a Domain,
    pub level: &'a Level,
    pub replay: Replay<'a>,
    pub tables: Tables<'a>,
    pub instances: Vec<Instance>,
}

impl<'a> Case<'a> {
    /// A panic counts as a fault, so that it is shrunk like any other.
    pub fn run((domain, level): &(Domain, Level), seed: u64, property: Property) -> Result<usize, String> {
        let run = || {
            let bytes = bitplan_compiler::compile(domain, level, &Limits::default())
                .map_err(|error| error.message)?;
            let replay = Replay::new(domain, level);
            let mut instances = Vec::new();
            for (index, fact) in domain.facts.iter().enumerate().filter(|(_, fact)| fact.derived.is_none()) {
                let lists = replay.argument_lists(fact.parameters.iter().copied());
                instances.extend(lists.map(|arguments| (FactId::new(index), arguments)));
            }
            property(&Case { seed, domain, level, replay, tables: Tables::new(&bytes), instances })
        };
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("a panic".into()))
    }

    pub fn hooks(&self) -> RandomHooks {
        RandomHooks(self.seed)
    }

    pub fn game(&self) -> CountingGame {
        CountingGame { hooks: self.hooks(), asked: BTreeSet::new(), repeats: 0 }
    }

    /// The level's start after `changes` random attempts to set a fact, of which the tables refuse some.
    pub fn start(&self, rng: &mut Rng, changes: usize) -> Result<(Vec<u64>, World), String> {
        let facts = self.tables.facts();
        let (mut state, mut world): (Vec<_>, _) = (facts.initial_state().collect(), self.replay.start());
        for _ in 0..changes {
            let Some(instance @ (fact, arguments)) = rng.choice(&self.instances) else { break };
            let value = random_value(rng, &self.replay, self.domain.facts[fact.index()].range);
            if value == self.replay.get(&world, instance) {
                continue;
            }
            match facts.set(facts.slot(*fact, arguments), value, &mut state) {
                Ok(()) => self.replay.set(&mut world, instance.clone(), value),
                Err(refusal) => {
                    ensure!(!self.is_sensed(instance), "sensed {instance:?} refused: {refusal:?}")
                }
            }
        }
        // Little can happen while the pools are empty.
        for pool in &self.domain.pools {
            for slot in self.replay.members(pool.ty).iter().filter(|_| rng.u8(..4) != 0) {
                let filled = facts.set(facts.slot(pool.fact, &[*slot]), Value::Bool(true), &mut state);
                ensure!(filled.is_ok(), "{slot:?} cannot be filled");
                self.replay.set(&mut world, (pool.fact, vec![*slot]), Value::Bool(true));
            }
        }
        Ok((state, world))
    }

    fn is_sensed(&self, (fact, arguments): &Instance) -> bool {
        let mut slices = self.domain.facts[fact.index()].sensed.iter();
        slices.any(|types| {
            types.iter().zip(arguments).all(|(ty, object)| self.replay.members(*ty).contains(object))
        })
    }

    /// Each goal with each list of arguments, and its row in the tables.
    pub fn goals(&self) -> Vec<(&'a Goal, Vec<ObjectId>, Option<u32>)> {
        let mut goals = Vec::new();
        for (index, goal) in (0..).zip(&self.domain.goals) {
            for arguments in
                self.replay.argument_lists(goal.variables[..goal.arity].iter().map(|variable| variable.ty))
            {
                let row = self.tables.goals().rows.find(index, &arguments).next();
                goals.push((goal, arguments, row));
            }
        }
        goals
    }

    /// A goal as a game builds it at run time.
    pub fn target(&self, wants: &[(Assignment, Comparison)]) -> Target {
        let (mut target, facts) = (Target::default(), self.tables.facts());
        for (entry, comparison) in wants {
            target.require(&facts, facts.slot(entry.fact, &entry.arguments), *comparison, entry.value);
        }
        target
    }

    /// What the tables and the model say of a world, for a fault's message.
    pub fn show(&self, world: &World) -> String {
        let show = |instance| {
            format!("{} = {:?}", self.replay.show_instance(instance), self.replay.get(world, instance))
        };
        self.instances.iter().map(show).collect::<Vec<_>>().join(", ")
    }
}

/// Answers as [`RandomHooks`] does, and counts the questions that it has heard before.
pub struct CountingGame {
    hooks: RandomHooks,
    asked: BTreeSet<(u32, Vec<ObjectId>)>,
    pub repeats: usize,
}

impl CountingGame {
    fn ask<T>(
        &mut self,
        hook: u32,
        arguments: Items<'_>,
        answer: fn(&mut RandomHooks, HookId, &[ObjectId]) -> T,
    ) -> T {
        let arguments: Vec<_> = arguments.map(ObjectId).collect();
        let answer = answer(&mut self.hooks, HookId(hook), &arguments);
        self.repeats += usize::from(!self.asked.insert((hook, arguments)));
        answer
    }
}

impl Game for CountingGame {
    fn condition(&mut self, hook: u32, arguments: Items<'_>) -> bool {
        self.ask(hook, arguments, RandomHooks::condition)
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        self.ask(hook, arguments, RandomHooks::cost)
    }

    fn utility(&mut self, hook: u32, arguments: Items<'_>) -> f32 {
        self.ask(hook, arguments, RandomHooks::utility)
    }
}
