//! dogoap, with the shortest keys that it can have.

use super::masks::{Masks, Pattern};
use crate::case::Case;
use crate::measure::{Run, cold, repeated};
use bitplan_tables::OperatorId;
use dogoap::planner::{get_effects_from_plan, make_plan};
use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator};

fn entries(Pattern { mask, bits }: Pattern) -> impl Iterator<Item = (String, Datum)> {
    let facts = (0..u32::BITS).filter(move |bit| mask >> bit & 1 != 0);
    facts.map(move |bit| (bit.to_string(), Datum::Bool(bits >> bit & 1 != 0)))
}

pub fn dogoap(case: &Case) -> Run {
    let task = Masks::of(case);
    let start = entries(Pattern { mask: (1 << task.facts) - 1, bits: task.start })
        .fold(LocalState::new(), |state, (key, value)| state.with_datum(&key, value));
    let goal = entries(task.goal)
        .fold(Goal::new(), |goal, (key, value)| goal.with_req(&key, Compare::Equals(value)));
    let mut actions = Vec::new();
    for (index, masks) in task.actions.iter().enumerate() {
        let action = entries(masks.pre).fold(Action::new(&index.to_string()), |action, (key, value)| {
            action.with_precondition(&key, Compare::Equals(value))
        });
        let action = entries(masks.effect)
            .fold(action, |action, (key, value)| action.add_mutator(Mutator::Set(key, value)));
        actions.push(action.set_cost(masks.cost as usize));
    }
    let plan = || make_plan(&start, &actions, &goal);
    let cost = plan().map(|(nodes, _)| {
        let steps = get_effects_from_plan(nodes)
            .into_iter()
            .map(|step| OperatorId(step.action.parse().expect("an index")));
        case.validate_operators(&steps.collect::<Vec<_>>())
    });
    Run { cost, cold: Some(cold(3, plan)), warm: repeated(plan), ..Run::default() }
}
