//! Finds the actions that can stand in for each other.

use crate::Pace;
use crate::ground::{Interner, Task};
use crate::model::{Domain, Range, TypeId};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Effect, OwnedLists, OwnedRoutes};

/// A type with more objects than this is not tried one by one.
const MOST_VARIANTS: usize = 8;

/// Who writes a bit or a field.
#[derive(Clone, Copy, PartialEq)]
enum Writers {
    None,
    /// One action, or actions that are all done in one place.
    Local {
        action: u32,
        place: u32,
    },
    Many,
}

/// Siblings are actions of one verb that do the same, apart from what only their own place has.
///
/// So `gather(north)` and `gather(south)` are siblings: each adds a log, and takes it from its own stand of trees.
pub(super) async fn find_siblings(pace: &Pace, task: &Task, routes: &mut OwnedRoutes<'_>) {
    let (actions, bits) = (&task.actions, task.facts.row_of_bit.len());
    let variable = |effect| match effect {
        Effect::Clear(_, cleared) => cleared.first as usize,
        Effect::Set(_, literal) => literal.bit() as usize,
        Effect::Store(field, _) => bits + field.index(),
    };
    let is_position =
        |at: usize| at < bits && routes.position.get(at / 32).is_some_and(|word| word >> (at % 32) & 1 != 0);
    let errands = || {
        (0..actions.len()).filter(|action| routes.has_effects == 1 || routes.is_edge[*action as usize] == 0)
    };
    let mut writers = vec![Writers::None; bits + task.nodes.fields.len()];
    for (action, place) in errands().map(|action| (action, routes.place[action as usize])) {
        pace.spend(400).await;
        actions.effects(action).for_each(|effect| {
            writers[variable(effect)] = match writers[variable(effect)] {
                Writers::None => Writers::Local { action, place },
                local @ Writers::Local { action: first, place: same }
                    if first == action || place == same && place != 0 =>
                {
                    local
                }
                Writers::Local { .. } | Writers::Many => Writers::Many,
            }
        });
    }
    let (mut families, mut members, mut key) = (Interner::default(), Vec::new(), Vec::new());
    for action in errands() {
        pace.spend(600).await;
        key.clear();
        key.push(actions.rows.ends.partition_point(|end| *end <= action) as u32);
        actions.effects(action).for_each(|effect| {
            let value = if let Effect::Set(_, literal) = effect { literal.0 } else { u32::MAX };
            if writers[variable(effect)] == Writers::Many && !is_position(variable(effect)) {
                key.extend([variable(effect) as u32, effect.node(), value]);
            }
        });
        if key.len() > 1 {
            members.push((families.insert(&key).0, action));
        }
    }
    let mut family = vec![0; actions.len() as usize];
    routes.siblings.push(&[]);
    for siblings in
        OwnedLists::grouped(families.len() as usize, &members).iter().filter(|list| list.len() > 1)
    {
        let index = routes.siblings.push(siblings);
        siblings.iter().for_each(|action| family[*action as usize] = index);
    }
    routes.family = family;
}

/// Variants are actions in one place that differ in one object of a type that the level says nothing about.
pub(super) fn find_variants(domain: &Domain, task: &Task, routes: &mut OwnedRoutes<'_>) {
    let is_anonymous = |ty: TypeId| {
        let is_related = |other: TypeId| domain.is_subtype(ty, other) || domain.is_subtype(other, ty);
        let mut fixed = domain.facts.iter().filter(|fact| fact.fixed);
        let mut hooked = domain.hooks.iter().flat_map(|hook| &hook.parameters);
        (2..=MOST_VARIANTS).contains(&task.facts.members.get(ty.0).len())
            && !hooked.any(|parameter| is_related(parameter.ty))
            && !fixed.any(|fact| {
                fact.parameters.iter().any(|ty| is_related(*ty))
                    || matches!(fact.range, Range::Object { ty, .. } if is_related(ty))
            })
    };
    let actions = &task.actions;
    routes.variant = vec![0; actions.len() as usize];
    let starts = [0].into_iter().chain(actions.rows.ends.iter().copied());
    for ((verb, start), end) in domain.verbs.iter().zip(starts).zip(&actions.rows.ends) {
        let Some(free) =
            verb.variables[..verb.arity].iter().rposition(|parameter| is_anonymous(parameter.ty))
        else {
            continue;
        };
        let (mut rings, mut members) = (Interner::default(), Vec::new());
        for action in (start..*end).filter(|action| routes.is_edge[*action as usize] == 0) {
            let mut key = actions.bindings.get(action).to_vec();
            key[free] = routes.place[action as usize];
            members.push((rings.insert(&key).0, action));
        }
        for ring in OwnedLists::grouped(rings.len() as usize, &members).iter().filter(|ring| ring.len() > 1) {
            ring.iter()
                .zip(ring.iter().cycle().skip(1))
                .for_each(|(action, next)| routes.variant[*action as usize] = next + 1);
        }
    }
}
