//! What observers hear about actions and decisions.

use bevy_ecs::prelude::*;
use bitplan::{AgentEvent, Domain};

/// A [`Brain`](crate::Brain) has begun an action. Observers run before [`Act`](crate::BitplanSystems::Act).
///
/// Each start has exactly one end: your [report](crate::Brain::report), or an [`ActionHalted`].
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionStarted<D: Domain> {
    /// The character.
    pub entity: Entity,
    /// What it begins.
    pub action: D::Action,
    /// The action was already running when the brain got its agent, as after a save is loaded. Play its animation,
    /// but do not pay its price again.
    pub is_resumed: bool,
}

/// A [`Brain`](crate::Brain) that keeps an [event log](bitplan::Agent::with_event_log) has decided something.
///
/// Observers run before [`Act`](crate::BitplanSystems::Act), so they hear of a report in the frame after it.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decided<D: Domain> {
    /// The character.
    pub entity: Entity,
    /// What it has decided.
    pub decision: AgentEvent<D>,
}

/// An action is cut short, because the plan has changed or the [`Brain`](crate::Brain) is gone.
///
/// It comes before the next [`ActionStarted`]. After a despawn the entity no longer exists, so only observers
/// of the whole app hear it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionHalted<D: Domain> {
    /// The character.
    pub entity: Entity,
    /// What it must stop.
    pub action: D::Action,
}
