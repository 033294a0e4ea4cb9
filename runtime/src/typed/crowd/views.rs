//! One agent of a crowd, lent to the game.

use super::Crowd;
use crate::crowd::RawCrowd;
use crate::typed::agent::{controls, reported};
use crate::typed::raw::raw;
use crate::{Achieve, Agent, AgentId, Aim, Domain, Setback};
use core::{fmt, marker::PhantomData, ops::Deref};

/// One agent of a [`Crowd`], which it dereferences to.
#[derive(Clone, Copy)]
pub struct AgentRef<'a, D: Domain> {
    crowd: &'a RawCrowd,
    slot: usize,
    domain: PhantomData<D>,
}

/// One agent of a [`Crowd`], to be changed or to be commanded by a tree's `achieve`.
///
/// It dereferences to the [`Agent`], and has its setters. The crowd alone ticks it and takes its reports.
pub struct AgentMut<'a, D: Domain> {
    crowd: &'a mut RawCrowd,
    slot: usize,
    domain: PhantomData<D>,
}

impl<D: Domain> Crowd<D> {
    /// An agent, to see what it does and why.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    #[track_caller]
    pub fn agent(&self, id: AgentId) -> AgentRef<'_, D> {
        self.member(id);
        AgentRef { crowd: &self.raw, slot: id.index(), domain: PhantomData }
    }

    /// An agent, to change its goals and rules or to take its events.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    #[track_caller]
    pub fn agent_mut(&mut self, id: AgentId) -> AgentMut<'_, D> {
        self.member(id);
        AgentMut { crowd: &mut self.raw, slot: id.index(), domain: PhantomData }
    }
}

impl<'a, D: Domain> AgentRef<'a, D> {
    fn agent(self) -> &'a Agent<D> {
        Agent::from_ref(&self.crowd.members[self.slot].agent)
    }

    /// The goal that it pursues.
    pub fn goal(self) -> Option<&'a Aim<D>> {
        self.agent().goal()
    }

    /// The goals that it has put aside for want of a plan, and why. Those include the open jobs that are beyond it.
    pub fn setbacks(self) -> impl Iterator<Item = (&'a Aim<D>, Setback)> {
        let jobs = self.crowd.jobs_beyond(self.slot).into_iter();
        self.agent().setbacks().chain(jobs.map(|(job, setback)| (Aim::from_ref(job), reported::<D>(setback))))
    }
}

impl<D: Domain> AgentMut<'_, D> {
    fn as_agent(&mut self) -> &mut Agent<D> {
        let member = &mut self.crowd.members[self.slot];
        member.is_touched = true;
        Agent::from_mut(&mut member.agent)
    }

    /// As [`AgentRef::setbacks`].
    pub fn setbacks(&self) -> impl Iterator<Item = (&Aim<D>, Setback)> {
        AgentRef { crowd: self.crowd, slot: self.slot, domain: PhantomData }.setbacks()
    }

    controls!();
}

/// When the node ends, the next tick gives the order that halts its action.
impl<D: Domain> Achieve for AgentMut<'_, D> {
    type Domain = D;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<D>) -> R) -> R {
        borrow(self.as_agent())
    }

    fn stop_action(&mut self, action: D::Action) {
        let member = &mut self.crowd.members[self.slot];
        member.owed_halt = Some((raw(action), member.agent.executor().starts()));
    }
}

impl<D: Domain> Deref for AgentRef<'_, D> {
    type Target = Agent<D>;

    fn deref(&self) -> &Agent<D> {
        self.agent()
    }
}

impl<D: Domain> Deref for AgentMut<'_, D> {
    type Target = Agent<D>;

    fn deref(&self) -> &Agent<D> {
        Agent::from_ref(&self.crowd.members[self.slot].agent)
    }
}

impl<D: Domain> fmt::Debug for AgentRef<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Agent::fmt(self, f)
    }
}

impl<D: Domain> fmt::Debug for AgentMut<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Agent::fmt(self, f)
    }
}
