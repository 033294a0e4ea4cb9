//! Dijkstra's search on the ungrounded model: the judge of every other search.

use bitplan_compiler::model::{Domain, Goal, ObjectId};
use bitplan_tables::replay::{Hooks, Replay, World};
use std::collections::{BTreeSet, HashSet};

/// Every world that can be reached from one start, with the least cost of reaching it, cheapest first.
#[derive(Debug)]
pub struct Reachable(pub Vec<(u64, World)>);

impl Reachable {
    /// Returns `None` if there are more than `most` worlds.
    pub fn explore(
        domain: &Domain,
        replay: &Replay,
        start: &World,
        hooks: &mut dyn Hooks,
        most: usize,
    ) -> Option<Self> {
        Self::explore_with(domain, replay, start, hooks, most, |_, _| Some(0))
    }

    /// The same with only the actions that have a `surcharge`, given a verb's index and the arguments.
    pub fn explore_with(
        domain: &Domain,
        replay: &Replay,
        start: &World,
        hooks: &mut dyn Hooks,
        most: usize,
        surcharge: impl Fn(usize, &[ObjectId]) -> Option<u32>,
    ) -> Option<Self> {
        let mut actions = Vec::new();
        for (index, verb) in domain.verbs.iter().enumerate() {
            let types = verb.variables[..verb.arity].iter().map(|parameter| parameter.ty);
            actions.extend(
                replay
                    .argument_lists(types)
                    .filter_map(|arguments| Some((verb, surcharge(index, &arguments)?, arguments))),
            );
        }
        let mut open = BTreeSet::from([(0, start.clone())]);
        let (mut closed, mut found) = (HashSet::new(), Vec::new());
        while let Some((cost, world)) = open.pop_first() {
            if !closed.insert(world.clone()) {
                continue;
            }
            if closed.len() > most {
                return None;
            }
            for (verb, surcharge, arguments) in &actions {
                if let Ok(step) = replay.apply(&world, verb, arguments, hooks)
                    && !closed.contains(&step.world)
                {
                    open.insert((cost + u64::from(step.cost.saturating_add(*surcharge)), step.world));
                }
            }
            found.push((cost, world));
        }
        Some(Self(found))
    }

    /// The cost of the cheapest plan for a goal, if it has a plan.
    pub fn optimum(
        &self,
        replay: &Replay,
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> Option<u64> {
        self.0.iter().find(|(_, world)| replay.holds(world, goal, arguments, hooks)).map(|(cost, _)| *cost)
    }
}
