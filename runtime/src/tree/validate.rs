//! Whether bytes are a state that a tree can be in. Generated code trusts its state, so saves pass here first.

use super::memory::{Cell, Memory};
use super::order::Order;
use super::view::View;
use alloc::vec::Vec;

/// Whether the node and all below it are in a possible state.
pub(super) fn is_valid(view: View<'_>) -> bool {
    // A node's own memory comes first, since finding its running children relies on it.
    are_flags(&view.state[..1], true) && memory_is_valid(view) && view.children().all(is_valid)
}

fn memory_is_valid(view: View<'_>) -> bool {
    let View { state, running, .. } = view;
    let width = || view.children().count();
    let set_while_running = |slot: Cell, most: u64| match slot.get(state) {
        0 => !running,
        value => running && value <= most,
    };
    match view.node().memory {
        Memory::Instant => !running,
        Memory::Stateless | Memory::Guard => true,
        Memory::Cursor(cursor) => set_while_running(cursor, width() as u64),
        Memory::Priority { cursor, rests } => {
            let rests = &state[rests..][..width()];
            let is_resting = |child: u64| rests[child as usize - 1] != 0;
            set_while_running(cursor, width() as u64)
                && are_flags(rests, running)
                && !(running && is_resting(cursor.get(state)))
        }
        Memory::Reactive { cursor, rests } => {
            let is_resting = |child: u64| Cell(rests + 8 * (child as usize - 1), 8).get(state) != 0;
            set_while_running(cursor, width() as u64) && !(running && is_resting(cursor.get(state)))
        }
        Memory::Quorum { needed, flags } => {
            let flags = &state[flags..][..width()];
            are_flags(flags, running) && set_while_running(needed, flags.iter().copied().map(u64::from).sum())
        }
        Memory::Running(flag) => state[flag] == u8::from(running),
        Memory::Beat { child_running, left } => {
            are_flags(&state[child_running..][..1], running) && (running || left.get(state) == 0)
        }
        Memory::Order(order) => order_is_valid(order, state, running),
        Memory::Parallel(flags) => {
            let flags = &state[flags..][..width()];
            are_flags(flags, running) && flags.contains(&1) == running
        }
        Memory::Loop { child_running, left, most } => {
            are_flags(&state[child_running..][..1], running) && (most == 0 || set_while_running(left, most))
        }
        Memory::Limit { entries, most } => (u64::from(running)..=most).contains(&entries.get(state)),
        Memory::Timer(left) => set_while_running(left, u64::MAX),
        Memory::Cooldown(left) => !running || left.get(state) == 0,
        Memory::Subtree(_) => view.children().all(|root| root.running == running),
    }
}

fn are_flags(flags: &[u8], may_be_set: bool) -> bool {
    flags.iter().all(|&flag| flag <= u8::from(may_be_set))
}

fn order_is_valid(order: Order, state: &[u8], running: bool) -> bool {
    let position = order.position.get(state);
    let mut children: Vec<u64> = (0..order.length).map(|position| order.entry(position).get(state)).collect();
    if !running {
        return position == 0 && children.iter().all(|&child| child == 0);
    }
    children.sort_unstable();
    position < order.length as u64 && children.into_iter().eq(0..order.length as u64)
}
