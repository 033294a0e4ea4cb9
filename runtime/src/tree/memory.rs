//! Where each node keeps what it must remember between ticks.
//!
//! No node stores whether it is running itself: its parent knows. An idle node's memory is zero, but for
//! `limit`, `cooldown` and the rests of `reactive_selector`.

use super::order::Order;

/// A little-endian number in a tree's state: its offset, and its width of up to eight bytes.
#[derive(Clone, Copy, Debug)]
pub struct Cell(pub usize, pub usize);

// Generated code passes constant cells, so that once inlined each access is one instruction.
impl Cell {
    /// Reads the number.
    #[inline(always)]
    pub fn get(self, state: &[u8]) -> u64 {
        let Self(offset, width) = self;
        let mut bytes = [0; 8];
        bytes[..width].copy_from_slice(&state[offset..offset + width]);
        u64::from_le_bytes(bytes)
    }

    /// Writes the number.
    #[inline(always)]
    pub fn set(self, state: &mut [u8], value: u64) {
        let Self(offset, width) = self;
        state[offset..offset + width].copy_from_slice(&value.to_le_bytes()[..width]);
    }

    /// Subtracts, stopping at zero, and returns what is left.
    #[inline(always)]
    pub fn count_down(self, state: &mut [u8], amount: u64) -> u64 {
        let left = self.get(state).saturating_sub(amount);
        self.set(state, left);
        left
    }

    /// Counts a timer down. If that ends it, returns how long ago it ran out.
    #[inline(always)]
    pub fn lateness(self, state: &mut [u8], elapsed: u64) -> Option<u64> {
        let lateness = elapsed.checked_sub(self.get(state));
        self.count_down(state, elapsed);
        lateness
    }

    /// Sets a timer to the next multiple of `period` after the moment at which it ran out.
    #[inline(always)]
    pub fn set_next_beat(self, state: &mut [u8], lateness: u64, period: u64) {
        self.set(state, period - lateness.checked_rem(period).unwrap_or(0));
    }
}

/// What a node remembers. A flag is one byte, named by its offset.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Memory {
    /// Nothing, and it never outlasts a tick.
    Instant,
    /// Nothing. Its child, if it has one, runs when it does.
    Stateless,
    /// The same for a `guard`.
    Guard,
    /// The running child, counted from one.
    Cursor(Cell),
    /// The running child, and from `rests` on a flag per child: it has failed, and has been ready ever since.
    Priority { cursor: Cell, rests: usize },
    /// The running child, and from `rests` on eight bytes per child: the nanoseconds for which it still rests.
    Reactive { cursor: Cell, rests: usize },
    /// The order of the children, and how far it has got.
    Order(Order),
    /// From this offset on a flag per child: it is running.
    Parallel(usize),
    /// The successes that are still needed, and from `flags` on a flag per child: it is running.
    Quorum { needed: Cell, flags: usize },
    /// A flag that is set while it runs, for the guards above it to read.
    Running(usize),
    /// Whether the child is running, and the nanoseconds until the next beat.
    Beat { child_running: usize, left: Cell },
    /// Whether the child is running, and the rounds left, which are at most `most`. An endless loop has a
    /// `most` of zero.
    Loop { child_running: usize, left: Cell, most: u64 },
    /// The entries so far, which are at most `most`.
    Limit { entries: Cell, most: u64 },
    /// Nanoseconds until it ends.
    Timer(Cell),
    /// Nanoseconds until it can be entered again.
    Cooldown(Cell),
    /// Nothing but the state of the subtree with this index.
    Subtree(usize),
}

/// The state of a subtree, within that of its parent.
#[inline(always)]
pub fn part<const SIZE: usize>(state: &mut [u8], offset: usize) -> &mut [u8; SIZE] {
    state[offset..].first_chunk_mut().expect("a tree's state includes its subtrees")
}
