//! The typed API, and the ways in which a level gets into a game.

mod allocations;
mod build_api;
mod build_script;
mod changing;
mod derived;
mod explaining;
mod fixtures;
mod fluents;
mod keys;
mod load;
mod names;
mod planning;
mod same_plan;
mod simplefps;
mod states;
mod tasks;
mod text_formats;

use bitplan::{AnsweredBy, Objective, Plan, Search, State};

const SEARCHES: [Search; 3] = [Search::Fast, Search::Cheapest, Search::Anytime];

/// Carries a plan out, checks its cost, and says whether it met the goal.
fn reaches<D: AnsweredBy<H>, H>(
    state: &State<D>,
    plan: &Plan<'_, D>,
    goal: impl Objective<D>,
    hooks: &mut H,
) -> bool {
    let mut state = state.clone();
    let cost: u64 = plan.iter().map(|action| u64::from(state.apply(action, hooks).unwrap())).sum();
    assert_eq!(cost, plan.cost());
    state.holds(goal, hooks)
}
