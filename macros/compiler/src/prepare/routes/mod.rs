//! Charts the level: which bits are a position, how it changes, and where each action is done.

mod alike;
mod graph;
mod position;

use crate::Pace;
use crate::ground::Task;
use crate::model::Domain;
use alloc::vec;
use bitplan_tables::{OwnedLists, OwnedRoutes, TRUE};
use fixedbitset::FixedBitSet;

/// The routes, and the actions that are hops of the relaxed task.
pub(super) async fn chart(
    pace: &Pace,
    domain: &Domain,
    task: &mut Task,
) -> (OwnedRoutes<'static>, FixedBitSet) {
    let mut charted = None;
    let mut movers = OwnedLists::default();
    for position in position::candidates(pace, task, &mut movers).await {
        if charted.is_none() {
            charted = graph::chart(pace, task, &position).await;
        }
    }
    let (mut routes, hops) = charted.unwrap_or_else(|| {
        let none = vec![0; task.actions.len() as usize];
        let mut routes = OwnedRoutes { is_edge: none.clone(), place: none, ..OwnedRoutes::default() };
        routes.places.push(&[]);
        routes.guards.push(&[TRUE]);
        (routes, FixedBitSet::new())
    });
    routes.movers = movers;
    let halves = (0..).zip(&routes.position).filter(|(_, half)| **half != 0).map(|(index, _)| index / 2);
    routes.first_word = halves.clone().next().unwrap_or(0);
    routes.end_word = halves.last().map_or(0, |last| last + 1);
    alike::find_siblings(pace, task, &mut routes).await;
    alike::find_variants(domain, task, &mut routes);
    (routes, hops)
}
