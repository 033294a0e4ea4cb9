//! What an agent holds in shared places, in a form that lapses when the agent halts or is dropped.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
pub(crate) use alloc::sync::Arc as Shared;

/// What a lease is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// A search that is paused in a planner.
    Search,
    /// Objects that the plan uses.
    Plan,
    /// Objects that the game claimed for the agent.
    Keep,
}

/// For each purpose, how often its leases were revoked. Only the owning agent writes them.
type Counters = Shared<[AtomicU32; 3]>;

/// An agent's identity. It takes no memory until it gives a lease.
#[derive(Default)]
pub(super) struct Badge(Option<Counters>);

/// Valid until its badge revokes it.
#[derive(Debug)]
pub(super) struct Lease {
    counters: Counters,
    purpose: usize,
    count: u32,
}

impl Badge {
    pub fn issue(&mut self) -> &Counters {
        self.0.get_or_insert_default()
    }

    pub fn lease(&mut self, purpose: Purpose) -> Lease {
        let (counters, purpose) = (self.issue().clone(), purpose as usize);
        Lease { count: counters[purpose].load(Relaxed), counters, purpose }
    }

    pub fn revoke(&mut self, purpose: Purpose) {
        if let Some(counters) = &self.0 {
            let counter = &counters[purpose as usize];
            counter.store(counter.load(Relaxed).wrapping_add(1), Relaxed);
        }
    }

    pub fn revoke_all(&mut self) {
        [Purpose::Search, Purpose::Plan, Purpose::Keep].into_iter().for_each(|purpose| self.revoke(purpose));
    }

    /// Whether it has yet to be issued.
    #[inline]
    pub fn is_new(&self) -> bool {
        self.0.is_none()
    }

    pub fn holds(&self, lease: &Lease) -> bool {
        self.0.as_ref().is_some_and(|counters| Shared::ptr_eq(counters, &lease.counters)) && lease.is_valid()
    }
}

/// A clone is another character.
impl Clone for Badge {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Drop for Badge {
    fn drop(&mut self) {
        self.revoke_all();
    }
}

impl Lease {
    pub fn is_valid(&self) -> bool {
        self.counters[self.purpose].load(Relaxed) == self.count
    }
}
