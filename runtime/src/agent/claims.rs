//! Which agent may use which object.

use super::Agent;
use super::lease::{Badge, Lease, Purpose};
use super::rules::verb_index;
use crate::{Domain, Id, Instance, Object};
use alloc::vec::Vec;
use bitplan_tables::Facts;
use bitplan_tables::model::{ObjectId, TypeId};
use core::marker::PhantomData;

/// The objects that agents have reserved, so that two do not run for one medikit.
///
/// An agent claims what its plan needs in [`Agent::commit`], and others then plan without those actions. A claim
/// ends when the plan no longer needs it, or when the agent is [halted](Agent::halt) or dropped.
///
/// ```
/// use bitplan::{Agent, Claims, Planner};
/// use core::time::Duration;
///
/// bitplan::domain! {
///     mod ward;
///     type Kit = [Red];
///     var healed;
///     verb take(kit: Kit) { effect: healed; }
///     goal heal { want: healed; }
/// }
///
/// let mut claims = Claims::new().with::<ward::Kit>(ward::Verb::Take);
/// let (state, mut planner) = (ward::DEFAULT.initial_state(), Planner::new());
/// let mut agents = [Agent::new(), Agent::new()];
/// for agent in &mut agents {
///     agent.think(&state, &mut planner, &mut (), &claims, Duration::ZERO);
/// }
/// assert!(agents[0].commit(&mut claims).start.is_some());
/// assert!(agents[1].commit(&mut claims).start.is_none());
/// drop(agents);
/// assert!(!claims.is_claimed(ward::Kit::Red));
/// ```
#[derive(Debug)]
pub struct Claims<D: Domain> {
    pub(super) ledger: Ledger,
    domain: PhantomData<D>,
}

/// Claims without their types.
#[derive(Debug)]
pub(super) struct Ledger {
    /// Verbs, each with the type of the arguments that it claims.
    rules: Vec<(usize, TypeId)>,
    /// For each object: the lease of a plan, and one that the game asked for.
    holders: Vec<[Option<Lease>; 2]>,
}

impl<D: Domain> Claims<D> {
    /// No action claims anything.
    pub const fn new() -> Self {
        Self { ledger: Ledger { rules: Vec::new(), holders: Vec::new() }, domain: PhantomData }
    }

    /// Makes each action of `verb` claim those of its arguments that are a `T`.
    #[must_use]
    pub fn with<T: Object<Domain = D>>(mut self, verb: D::Verb) -> Self {
        self.ledger.rules.push((verb_index(verb), TypeId(T::TYPE)));
        self
    }

    /// Whether some agent holds the object.
    pub fn is_claimed(&self, object: impl Into<Id>) -> bool {
        self.ledger.leases(object.into().0).next().is_some()
    }

    /// Whether this agent holds the object.
    pub fn is_held_by(&self, agent: &Agent<D>, object: impl Into<Id>) -> bool {
        self.ledger.leases(object.into().0).any(|lease| agent.badge.holds(lease))
    }

    /// Claims an object for an agent, whatever its plan, unless another holds it. Says whether it did.
    pub fn claim(&mut self, agent: &mut Agent<D>, object: impl Object<Domain = D>) -> bool {
        let is_free = !self.ledger.is_taken(object.id().0, &agent.badge);
        if is_free {
            self.ledger.holder(object.id().0)[1] = Some(agent.badge.lease(Purpose::Keep));
        }
        is_free
    }

    /// Ends a claim that [`claim`](Self::claim) made.
    pub fn release(&mut self, object: impl Into<Id>) {
        if let Some([_, kept]) = self.ledger.holders.get_mut(object.into().index()) {
            *kept = None;
        }
    }
}

impl<D: Domain> Default for Claims<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl Ledger {
    fn leases(&self, object: u32) -> impl Iterator<Item = &Lease> {
        self.holders.get(object as usize).into_iter().flatten().flatten().filter(|lease| lease.is_valid())
    }

    fn holder(&mut self, object: u32) -> &mut [Option<Lease>; 2] {
        if self.holders.len() <= object as usize {
            self.holders.resize_with(object as usize + 1, Default::default);
        }
        &mut self.holders[object as usize]
    }

    /// Whether another agent holds the object.
    pub fn is_taken(&self, object: u32, badge: &Badge) -> bool {
        self.leases(object).any(|lease| !badge.holds(lease))
    }

    /// Whether some action may be closed to this agent.
    pub fn restricts(&self, badge: &Badge) -> bool {
        !self.rules.is_empty() && (0..self.holders.len() as u32).any(|object| self.is_taken(object, badge))
    }

    pub fn concerns(&self, verb: usize) -> bool {
        self.rules.iter().any(|(claiming, _)| *claiming == verb)
    }

    /// Whether a verb claims this argument.
    pub fn is_needed(&self, facts: &Facts<'_>, verb: usize, object: u32) -> bool {
        self.rules.iter().any(|(claiming, ty)| *claiming == verb && facts.is_member(*ty, ObjectId(object)))
    }

    /// Claims what an action needs, and says whether all of it was free.
    fn take(&mut self, facts: &Facts<'_>, action: impl Instance, badge: &mut Badge) -> bool {
        action.with_parts(|verb, arguments| {
            arguments.iter().all(|&ObjectId(object)| {
                if !self.is_needed(facts, verb as usize, object) {
                    return true;
                }
                let is_free = !self.is_taken(object, badge);
                if is_free {
                    self.holder(object)[0] = Some(badge.lease(Purpose::Plan));
                }
                is_free
            })
        })
    }
}

impl<D: Domain> Agent<D> {
    /// Makes its claims those of its plan. If another agent was first, it drops the plan.
    #[inline]
    pub(super) fn renew_claims(&mut self, ledger: &mut Ledger) {
        // A clone has the flag, but none of the claims.
        if !ledger.rules.is_empty() && (!self.flags.has_claimed || self.badge.is_new()) {
            self.take_claims(ledger);
            self.flags.has_claimed = true;
        }
    }

    fn take_claims(&mut self, ledger: &mut Ledger) {
        self.badge.issue();
        self.badge.revoke(Purpose::Plan);
        let Some(level) = self.level.clone() else { return };
        let (facts, mut badge) = (level.tables().facts(), core::mem::take(&mut self.badge));
        let ongoing = self.ongoing().map(|running| running.action);
        let has_all =
            ongoing.into_iter().chain(self.upcoming()).all(|action| ledger.take(&facts, action, &mut badge));
        if !has_all {
            badge.revoke(Purpose::Plan);
            if !ongoing.is_none_or(|action| ledger.take(&facts, action, &mut badge)) && !self.is_committed() {
                self.interrupt();
            }
            self.drop_plan();
            self.unsettle();
            self.activity = super::Activity::Searching;
        }
        self.badge = badge;
    }
}
