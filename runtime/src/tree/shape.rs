//! The static description of a tree.

use super::memory::Memory;
use crate::random::combine;

/// A type that `behavior!` declared.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a behavior tree",
    label = "not declared by `behavior!`"
)]
pub trait Tree {
    /// Its description.
    const SHAPE: &'static Shape = Self::A_TREE_CANNOT_CONTAIN_ITSELF;

    /// The same, under the name that rustc is to quote when trees of separate macro calls form a cycle.
    const A_TREE_CANNOT_CONTAIN_ITSELF: &'static Shape;

    /// Lets time pass for every `cooldown` and resting child, whether or not this tick will reach it.
    fn cool_down(state: &mut [u8], nanoseconds: u64);

    /// Whether an `uninterruptible` is running.
    fn is_locked(state: &[u8]) -> bool;

    /// Its `new`.
    fn fresh(seed: u64) -> Self;

    /// Its bytes.
    fn state(&mut self) -> &mut [u8];
}

/// One node. Nodes are listed parents first, so a node's descendants follow it.
#[derive(Debug)]
pub struct Node {
    /// The node as written, without its children.
    pub label: &'static str,
    /// The index after its last descendant.
    pub end: usize,
    /// What it remembers.
    pub memory: Memory,
}

/// A tree's nodes, and the layout of its state.
///
/// The state begins with a flag that says whether the root is running. Then come the nodes' memories, and
/// last each subtree's state. Node ids likewise count the tree's own nodes, then each subtree's.
#[derive(Debug)]
pub struct Shape {
    pub(crate) name: &'static str,
    pub(super) nodes: &'static [Node],
    pub(super) subtrees: &'static [&'static Shape],
    generator: Option<usize>,
    own_size: usize,
    /// Bytes of state, with subtrees.
    pub size: usize,
    node_count: usize,
    pub(super) fingerprint: u64,
}

impl Shape {
    /// Completes a tree's own size and fingerprint with those of its subtrees. `generator` is the offset of the
    /// random seed, if the tree has random nodes.
    pub const fn new(
        name: &'static str,
        nodes: &'static [Node],
        subtrees: &'static [&'static Shape],
        generator: Option<usize>,
        own_size: usize,
        mut fingerprint: u64,
    ) -> Self {
        let (mut size, mut node_count) = (own_size, nodes.len());
        let mut index = 0;
        while index < subtrees.len() {
            size += subtrees[index].size;
            node_count += subtrees[index].node_count;
            fingerprint = combine(fingerprint, subtrees[index].fingerprint);
            index += 1;
        }
        Self { name, nodes, subtrees, generator, own_size, size, node_count, fingerprint }
    }

    /// A constant may have several addresses, so those do not tell.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.name, self.fingerprint, self.size) == (other.name, other.fingerprint, other.size)
    }

    /// Where a subtree's state begins.
    pub const fn subtree_offset(&self, mut subtree: usize) -> usize {
        let mut offset = self.own_size;
        while subtree > 0 {
            subtree -= 1;
            offset += self.subtrees[subtree].size;
        }
        offset
    }

    /// The id of a subtree's root, counted from this tree's.
    pub(super) fn subtree_id(&self, subtree: usize) -> usize {
        self.nodes.len() + self.subtrees[..subtree].iter().map(|shape| shape.node_count).sum::<usize>()
    }

    /// The state of a tree that has never been ticked.
    #[inline]
    pub const fn fresh_state<const SIZE: usize>(&self, seed: u64) -> [u8; SIZE] {
        let mut state = [0; SIZE];
        self.sow(&mut state, seed);
        state
    }

    // Each subtree gets a seed of its own, so that two uses of one tree do not choose alike.
    const fn sow(&self, state: &mut [u8], seed: u64) {
        if let Some(offset) = self.generator {
            state.split_at_mut(offset).1.split_at_mut(8).0.copy_from_slice(&seed.to_le_bytes());
        }
        let (mut index, mut offset) = (0, self.own_size);
        while index < self.subtrees.len() {
            self.subtrees[index].sow(state.split_at_mut(offset).1, combine(seed, index as u64));
            offset += self.subtrees[index].size;
            index += 1;
        }
    }
}
