//! Strongly connected components.

use alloc::{vec, vec::Vec};
use bitplan_tables::OwnedLists;

/// The components of a graph that lists each vertex's successors, each after those that it leads to (Kosaraju).
pub(crate) fn components(successors: &OwnedLists) -> OwnedLists {
    let count = successors.len();
    let predecessors = successors.inverted(count as usize);
    let (mut seen, mut finished) = (vec![false; count as usize], Vec::new());
    let mut stack: Vec<_> = (0..count).map(|vertex| (vertex, false)).collect();
    while let Some((vertex, is_done)) = stack.pop() {
        if is_done {
            finished.push(vertex);
        } else if !core::mem::replace(&mut seen[vertex as usize], true) {
            stack.push((vertex, true));
            stack.extend(predecessors.get(vertex).iter().map(|predecessor| (*predecessor, false)));
        }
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
        }
        if !component.is_empty() {
            component.sort_unstable();
            components.push(&component);
        }
    }
    components
}
