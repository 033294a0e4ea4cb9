//! A tree as a list of nodes.

use super::shape::Shape;
use super::view::View;
use alloc::vec;

/// One node of a tree or its subtrees. A tree's `outline` method lists them as they are written.
///
/// ```
/// # use core::time::Duration;
/// bitplan::behavior! {
///     tree Nap(pause: Duration) { sequence { subtree(Doze, pause); check(true); } }
///     tree Doze(pause: Duration) { wait(pause); }
/// }
///
/// let mut tree = Nap::new(0);
/// tree.tick(Duration::from_secs(2), Duration::ZERO);
/// assert!(tree.outline().map(|node| (node.depth, node.label, node.is_running)).eq([
///     (0, "sequence", true),
///     (1, "subtree(Doze, pause)", true),
///     (2, "wait(pause)", true),
///     (1, "check(true)", false),
/// ]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OutlineNode {
    /// Its [`Event::id`](super::Event::id), which is less than the number of nodes.
    pub id: usize,
    /// How many nodes stand above it.
    pub depth: usize,
    /// The node as written, without its children.
    pub label: &'static str,
    /// Whether it has been entered and has not ended.
    pub is_running: bool,
}

/// The nodes of a tree with this state.
pub fn outline(shape: &'static Shape, state: &[u8]) -> impl Iterator<Item = OutlineNode> {
    let mut pending = vec![(0, View::root(shape, state))];
    core::iter::from_fn(move || {
        let (depth, view) = pending.pop()?;
        let first_child = pending.len();
        pending.extend(view.children().map(|child| (depth + 1, child)));
        pending[first_child..].reverse();
        Some(OutlineNode { id: view.id(), depth, label: view.node().label, is_running: view.running })
    })
}
