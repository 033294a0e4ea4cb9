//! Makes a tree idle without its context, and so without evaluating any `halt:`.

use super::memory::Memory;
use super::observer::Observer;
use super::shape::{Shape, Tree};
use core::iter;

/// Ends a subtree whose character is gone.
#[cold]
pub fn abandon(parent: &Shape, subtree: usize, state: &mut [u8], observer: &mut impl Observer) {
    let state = &mut state[parent.subtree_offset(subtree)..];
    observer.subtree(subtree).abandoned(state);
    make_idle(parent.subtrees[subtree], state);
}

/// Forgets what runs in a tree. For engine plugins.
pub fn forget<T: Tree>(tree: &mut T) {
    make_idle(T::SHAPE, tree.state());
}

/// Seeds, limits, cooldowns and rests stay, as they do after a halt.
fn make_idle(shape: &Shape, state: &mut [u8]) {
    if core::mem::take(&mut state[0]) == 0 {
        return;
    }
    for (index, node) in shape.nodes.iter().enumerate() {
        let inside = |child: usize| (child < node.end).then_some(child);
        let width = iter::successors(inside(index + 1), |child| inside(shape.nodes[*child].end)).count();
        match node.memory {
            Memory::Instant
            | Memory::Stateless
            | Memory::Guard
            | Memory::Limit { .. }
            | Memory::Cooldown(_) => {}
            Memory::Cursor(cell) | Memory::Reactive { cursor: cell, .. } | Memory::Timer(cell) => {
                cell.set(state, 0)
            }
            Memory::Priority { cursor: cell, rests: flags } | Memory::Quorum { needed: cell, flags } => {
                cell.set(state, 0);
                state[flags..][..width].fill(0);
            }
            Memory::Order(order) => order.clear(state),
            Memory::Parallel(flags) | Memory::Running(flags) => state[flags..][..width].fill(0),
            Memory::Loop { child_running, left, .. } | Memory::Beat { child_running, left } => {
                left.set(state, 0);
                state[child_running] = 0;
            }
            Memory::Subtree(subtree) => {
                make_idle(shape.subtrees[subtree], &mut state[shape.subtree_offset(subtree)..]);
            }
        }
    }
}
