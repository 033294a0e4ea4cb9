//! Preparation: from ground actions to the tables that search reads.

mod compact;
mod equalities;
mod factor;
mod goal_masks;
mod hierarchy;
mod hindrance;
mod linear;
mod merge;
mod numbers;
mod operators;
mod relaxed;
mod relaxed_table;
mod relevance;
mod routes;
mod rules;
mod supplies;

use crate::Pace;
use crate::ground::Task;
use crate::model::{self, Domain, Level};
use alloc::{string::String, vec, vec::Vec};
use bitplan_tables::{OwnedNames, OwnedPools, OwnedTables};
use relevance::Wanted;

pub(crate) async fn prepare(
    pace: &Pace,
    domain: &Domain,
    level: &Level,
    mut task: Task,
) -> OwnedTables<'static> {
    let (operators, indexes) = operators::index(pace, &task).await;
    goal_masks::write(pace, &mut task, &indexes).await;
    let hierarchy = hierarchy::tabulate(pace, &mut task).await;
    let for_goals = Wanted::by_goals(pace, &task, &indexes).await;
    let for_all = Wanted::by_any_goal(pace, &task, &for_goals).await;
    let (routes, hops) = routes::chart(pace, domain, &mut task).await;
    let mut rules = rules::Rules::new(pace, &mut task, &for_all, &routes.is_edge, &hops).await;
    let names = names(domain, level);
    pace.spend(100_000 + 300 * names.objects.len()).await;
    let mut tables = OwnedTables {
        names,
        declared: relaxed::relax(pace, &mut task, &indexes, &mut rules, &for_goals).await,
        general: relaxed::relax(pace, &mut task, &indexes, &mut rules, &for_all).await,
        facts: task.facts,
        derived: task.derived,
        goals: task.goals,
        invariants: task.invariants,
        claims: task.claims,
        timing: task.timing,
        pools: pools(domain),
        operators,
        indexes,
        routes,
        hierarchy,
        ..OwnedTables::default()
    };
    rules.discard(pace).await;
    compact::keep_used_nodes(pace, &task.nodes, &mut tables).await;
    let hooks = (0..).zip(&domain.hooks);
    tables.expressions.bounds = hooks.filter(|(_, hook)| hook.is_bound).map(|(id, _)| id).collect();
    tables
}

fn pools(domain: &Domain) -> OwnedPools<'static> {
    let column = |part: fn(&model::Pool) -> u32| domain.pools.iter().map(part).collect();
    OwnedPools {
        ty: column(|pool| pool.ty.0),
        first: column(|pool| pool.first.0),
        size: column(|pool| pool.size),
        fact: column(|pool| pool.fact.0),
    }
}

fn names(domain: &Domain, level: &Level) -> OwnedNames<'static> {
    fn texts<'n>(names: impl Iterator<Item = &'n model::Name>) -> Vec<String> {
        names.map(|name| name.text.clone()).collect()
    }
    OwnedNames {
        level: vec![level.name.text.clone()],
        objects: texts(level.all_objects(domain).map(|object| &object.name)),
        object_types: level.all_objects(domain).map(|object| object.ty.map_or(0, |ty| ty.0 + 1)).collect(),
        ids: level.ids.clone(),
        facts: texts(domain.facts.iter().map(|fact| &fact.name)),
        verbs: texts(domain.verbs.iter().map(|verb| &verb.name)),
        goals: texts(domain.goals.iter().chain(&level.goal).map(|goal| &goal.name)),
        domain: model::encode(domain),
        problem: model::encode(&(level.goal.clone(), level.unit_costs)),
    }
}
