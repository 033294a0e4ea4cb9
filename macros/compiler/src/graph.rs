//! Walks over a graph that lists each vertex's successors.

use crate::Pace;
use alloc::{vec, vec::Vec};
use bitplan_tables::OwnedLists;

/// About how many instructions it takes to follow an edge, and to visit a vertex.
const EDGE_EFFORT: usize = 20;
const VERTEX_EFFORT: usize = 60;

/// For each of `count` items, the lists that hold it, in ascending order.
pub(crate) async fn inverted(pace: &Pace, lists: &OwnedLists, count: usize) -> OwnedLists {
    // A counting sort. `ends` holds each item's count, then its start, and at last its end.
    let mut ends = vec![0; count];
    pace.each(EDGE_EFFORT, 0..lists.items().len(), |at| ends[lists.items()[at] as usize] += 1).await;
    let mut total = 0;
    pace.each(EDGE_EFFORT, 0..count, |item| total += core::mem::replace(&mut ends[item], total)).await;
    let mut holders = vec![0; total];
    for list in 0..lists.len() {
        for item in lists.get(list) {
            holders[ends[*item as usize]] = list;
            ends[*item as usize] += 1;
        }
        pace.spend(EDGE_EFFORT * (1 + lists.get(list).len())).await;
    }
    let mut inverted = OwnedLists::default();
    let mut start = 0;
    for end in ends {
        inverted.push(&holders[start..end]);
        start = end;
        pace.spend(VERTEX_EFFORT).await;
    }
    inverted
}

/// The strongly connected components, each after those that it leads to (Kosaraju).
pub(crate) fn components(successors: &OwnedLists) -> OwnedLists {
    let pace = Pace::new();
    pace.finish(components_at(&pace, successors))
}

/// As [`components`], stopping whenever `pace` is used up.
pub(crate) async fn components_at(pace: &Pace, successors: &OwnedLists) -> OwnedLists {
    let count = successors.len();
    let predecessors = inverted(pace, successors, count as usize).await;
    let (mut seen, mut finished) = (vec![false; count as usize], Vec::new());
    let mut stack: Vec<_> = (0..count).map(|vertex| (vertex, false)).collect();
    while let Some((vertex, is_done)) = stack.pop() {
        if is_done {
            finished.push(vertex);
        } else if !core::mem::replace(&mut seen[vertex as usize], true) {
            stack.push((vertex, true));
            stack.extend(predecessors.get(vertex).iter().map(|predecessor| (*predecessor, false)));
        }
        pace.spend(VERTEX_EFFORT).await;
    }
    let (mut components, mut component, mut stack) = (OwnedLists::default(), Vec::new(), Vec::new());
    for root in finished.into_iter().rev() {
        component.clear();
        stack.push(root);
        while let Some(vertex) = stack.pop() {
            if core::mem::replace(&mut seen[vertex as usize], false) {
                component.push(vertex);
                stack.extend(successors.get(vertex));
            }
            pace.spend(VERTEX_EFFORT).await;
        }
        if !component.is_empty() {
            pace.sort_by(&mut component, 10, u32::cmp).await;
            components.push(&component);
        }
    }
    components
}
