//! Walks a tree's nodes together with their state, across subtrees.

use super::memory::Memory;
use super::shape::{Node, Shape};
use core::iter;

/// One node of one tree instance.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    shape: &'static Shape,
    /// The state of the tree or subtree that declares the node.
    pub state: &'a [u8],
    index: usize,
    root_id: usize,
    pub running: bool,
}

impl<'a> View<'a> {
    pub fn root(shape: &'static Shape, state: &'a [u8]) -> Self {
        Self { shape, state, index: 0, root_id: 0, running: state[0] != 0 }
    }

    pub fn tree_name(self) -> &'static str {
        self.shape.name
    }

    pub fn node(self) -> &'static Node {
        &self.shape.nodes[self.index]
    }

    pub fn id(self) -> usize {
        self.root_id + self.index
    }

    /// The children in written order. A `subtree` node's child is the root of that tree.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index: usize| (index < self.node().end).then_some(index);
        iter::successors(inside(self.index + 1), move |&index| inside(self.shape.nodes[index].end))
            .enumerate()
            .map(move |(child, index)| Self { index, running: self.runs(child), ..self })
            .chain(self.subtree_root())
    }

    fn subtree_root(self) -> Option<Self> {
        let Memory::Subtree(subtree) = self.node().memory else { return None };
        let root =
            Self::root(self.shape.subtrees[subtree], &self.state[self.shape.subtree_offset(subtree)..]);
        Some(Self { root_id: self.root_id + self.shape.subtree_id(subtree), ..root })
    }

    fn runs(self, child: usize) -> bool {
        self.running
            && match self.node().memory {
                Memory::Cursor(cursor)
                | Memory::Priority { cursor, .. }
                | Memory::Reactive { cursor, .. } => cursor.get(self.state) == child as u64 + 1,
                Memory::Order(order) => order.current(self.state) == child as u64,
                Memory::Parallel(flags) | Memory::Quorum { flags, .. } => self.state[flags + child] != 0,
                Memory::Loop { child_running, .. } | Memory::Beat { child_running, .. } => {
                    self.state[child_running] != 0
                }
                Memory::Instant
                | Memory::Stateless
                | Memory::Guard
                | Memory::Running(_)
                | Memory::Limit { .. }
                | Memory::Timer(_)
                | Memory::Cooldown(_)
                | Memory::Subtree(_) => true,
            }
    }
}
