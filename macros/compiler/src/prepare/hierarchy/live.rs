//! The part of a network that a search can use: the methods that can end, of the tasks that goals come to.

use super::ITEM_EFFORT;
use crate::ground::Network;
use crate::{Pace, graph};
use alloc::{vec, vec::Vec};
use bitplan_tables::OwnedLists;

pub(super) struct Live<'n> {
    pub network: &'n Network,
    /// For each task, its methods that can end. A task that no goal comes to has none.
    pub methods: OwnedLists,
    /// For each task, the tasks that those call.
    pub callees: OwnedLists,
    /// The tasks that call each other, each group after those that it calls.
    pub components: OwnedLists,
}

impl<'n> Live<'n> {
    pub async fn of(pace: &Pace, network: &'n Network) -> Self {
        let unended = unended_calls(pace, network).await;
        let is_reached = reached_tasks(pace, network, &unended).await;
        let mut methods = OwnedLists::default();
        let mut callees = OwnedLists::default();
        for task in 0..network.tasks.len() {
            let mut own = Vec::new();
            let mut called = Vec::new();
            for method in network.methods_of(task) {
                if is_reached[task as usize] && unended[method as usize] == 0 {
                    own.push(method);
                    called.extend(network.calls(method));
                }
                pace.spend(ITEM_EFFORT).await;
            }
            pace.sort_by(&mut called, 10, u32::cmp).await;
            called.dedup();
            methods.push(&own);
            callees.push(&called);
            pace.spend(4 * ITEM_EFFORT).await;
        }
        Self { network, methods, components: graph::components_at(pace, &callees).await, callees }
    }

    /// For each task, the number of its component if it can come round to itself.
    pub async fn cycles(&self, pace: &Pace) -> Vec<Option<u32>> {
        let mut cycles = vec![None; self.methods.len() as usize];
        for index in 0..self.components.len() {
            let component = self.components.get(index);
            if component.len() > 1 || self.callees.get(component[0]).binary_search(&component[0]).is_ok() {
                component.iter().for_each(|task| cycles[*task as usize] = Some(index));
            }
            pace.spend(ITEM_EFFORT).await;
        }
        cycles
    }
}

/// For each method, how many of its calls are to tasks that no decomposition brings to an end.
async fn unended_calls(pace: &Pace, network: &Network) -> Vec<u32> {
    let mut calls = OwnedLists::default();
    let mut unended = Vec::with_capacity(network.methods.len());
    let mut ending = Vec::new();
    for method in 0..network.methods.len() as u32 {
        calls.push_all(network.calls(method));
        unended.push(calls.get(method).len() as u32);
        ending.extend(calls.get(method).is_empty().then_some(method));
        pace.spend(ITEM_EFFORT).await;
    }
    let callers = graph::inverted(pace, &calls, network.tasks.len() as usize).await;
    let mut ends = vec![false; network.tasks.len() as usize];
    while let Some(method) = ending.pop() {
        let task = network.methods[method as usize].task;
        if !core::mem::replace(&mut ends[task as usize], true) {
            for caller in callers.get(task) {
                unended[*caller as usize] -= 1;
                ending.extend((unended[*caller as usize] == 0).then_some(*caller));
                pace.spend(ITEM_EFFORT).await;
            }
        }
        pace.spend(ITEM_EFFORT).await;
    }
    unended
}

/// For each task, whether a goal comes to it through methods that can end.
async fn reached_tasks(pace: &Pace, network: &Network, unended: &[u32]) -> Vec<bool> {
    let mut is_reached = vec![false; network.tasks.len() as usize];
    let mut open = Vec::from_iter(network.scripts.iter().flatten().copied());
    while let Some(task) = open.pop() {
        if !core::mem::replace(&mut is_reached[task as usize], true) {
            for method in network.methods_of(task) {
                if unended[method as usize] == 0 {
                    open.extend(network.calls(method));
                }
                pace.spend(ITEM_EFFORT).await;
            }
        }
        pace.spend(ITEM_EFFORT).await;
    }
    is_reached
}
