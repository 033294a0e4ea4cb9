//! What an agent holds in shared places, in a form that lapses when the agent halts or is dropped.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
pub(crate) use alloc::sync::Arc as Shared;

/// What a lease is for. All of an owner's leases of one purpose are revoked together.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    /// A search that is paused in a planner.
    Search,
    /// Objects that the plan uses.
    Plan,
    /// Objects that a fact holds.
    Fact,
    /// Objects that the game claimed for the agent.
    Game,
    /// The job that it has, or bids for.
    Job,
}

/// For each purpose, how often its leases were revoked. Only the owner writes them.
type Counters = Shared<[AtomicU32; 5]>;

/// An agent's identity. It takes no memory until it gives a lease.
#[derive(Default)]
pub(crate) struct Owner(Option<Counters>);

/// Valid until its owner revokes it.
#[derive(Debug)]
pub(crate) struct Lease {
    counters: Counters,
    purpose: Purpose,
    count: u32,
}

impl Owner {
    pub fn lease(&mut self, purpose: Purpose) -> Lease {
        let counters = self.0.get_or_insert_default().clone();
        Lease { count: counters[purpose as usize].load(Relaxed), counters, purpose }
    }

    pub fn revoke(&mut self, purpose: Purpose) {
        if let Some(counters) = &self.0 {
            let counter = &counters[purpose as usize];
            counter.store(counter.load(Relaxed).wrapping_add(1), Relaxed);
        }
    }

    pub fn revoke_all(&mut self) {
        [Purpose::Search, Purpose::Plan, Purpose::Fact, Purpose::Game, Purpose::Job]
            .into_iter()
            .for_each(|purpose| self.revoke(purpose));
    }

    pub fn holds(&self, lease: &Lease) -> bool {
        self.0.as_ref().is_some_and(|counters| Shared::ptr_eq(counters, &lease.counters)) && lease.is_valid()
    }
}

/// A clone is another character.
impl Clone for Owner {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.revoke_all();
    }
}

impl Lease {
    pub fn is_valid(&self) -> bool {
        self.counters[self.purpose as usize].load(Relaxed) == self.count
    }

    pub fn has_same_owner(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.counters, &other.counters)
    }
}
