//! Dijkstra's search on a level's tables, with no heuristic and no pruning that could be wrong.

use crate::problem::Problem;
use bitplan::__private::{DefaultHooks, Engine, Target};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// The least cost of a plan, given that one costs `known`. `None` if that takes over `most` states.
pub fn least_cost(problem: &Problem, known: u64, most: usize) -> Option<u64> {
    let (tables, mut target) = (problem.tables(), Target::default());
    target.declare(&tables.goals(), problem.goal_row());
    let hooks = &mut DefaultHooks::new(tables);
    let mut engine = Engine::new(tables, hooks, None);
    let mut costs = HashMap::from([(problem.state.clone(), 0)]);
    let mut open = BinaryHeap::from([Reverse((0, problem.state.clone()))]);
    let mut next = problem.state.clone();
    while let Some(Reverse((cost, state))) = open.pop() {
        if cost > costs[&state] {
            continue;
        }
        if engine.reached(&target, &state) {
            return Some(cost);
        }
        if costs.len() > most {
            return None;
        }
        for operator in tables.operators().ids() {
            if engine.applicable(operator, &state) {
                engine.apply(operator, &state, &mut next);
                let cost = cost + u64::from(engine.cost(operator, &state));
                if cost < known && costs.get(&next).is_none_or(|old| cost < *old) {
                    costs.insert(next.clone(), cost);
                    open.push(Reverse((cost, next.clone())));
                }
            }
        }
    }
    Some(known)
}
