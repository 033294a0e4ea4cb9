//! The goals that an agent weighs, and the one that it pursues.

use super::decision::Standing;
use super::{RawAgent, RawAim};
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub(super) struct GoalSelector {
    /// The goals that the game gave.
    pub listed: Vec<Listed>,
    pub scope: Scope,
    current: Option<RawAim>,
    /// What its latest goal was worth when it was last weighed, or zero once it is idle. `None` until then.
    pub utility: Option<f32>,
    /// The utility with which it took up the current goal, if that has a `when:`.
    pub commitment: Option<f32>,
    /// The current goal has a `do:`, and the agent's `methods` are its.
    pub is_under_way: bool,
    /// Its goals or its means have changed, so jobs that it has passed over are worth another look.
    pub has_new_options: bool,
}

/// Which goals count.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those of the level, and the listed ones.
    #[default]
    All,
    Listed,
}

#[derive(Clone)]
pub(crate) struct Listed {
    pub goal: RawAim,
    /// It takes the place of the declared utility.
    pub utility: Option<f32>,
}

impl GoalSelector {
    pub fn current(&self) -> Option<&RawAim> {
        self.current.as_ref()
    }

    pub fn is_current(&self, goal: &RawAim) -> bool {
        self.current() == Some(goal)
    }

    #[inline(never)]
    pub fn take_up(&mut self, goal: &RawAim) {
        if !self.is_current(goal) {
            self.drop_current();
            self.current = Some(goal.clone());
        }
    }

    #[inline(never)]
    pub fn drop_current(&mut self) {
        self.current = None;
        self.commitment = None;
        self.is_under_way = false;
    }
}

impl RawAgent {
    pub fn scope(&self) -> Scope {
        self.goals.scope
    }

    pub fn listed(&self) -> &[Listed] {
        &self.goals.listed
    }

    /// Changes the goals that the game gave. Call it only if that makes a difference.
    pub fn edit_goals(&mut self, scope: Scope) -> &mut Vec<Listed> {
        self.decision.choice = Standing::Stale;
        self.goals.has_new_options = true;
        self.goals.scope = scope;
        &mut self.goals.listed
    }

    /// Says whether jobs that it has passed over are worth another look, since the last call.
    pub fn take_new_options(&mut self) -> bool {
        core::mem::take(&mut self.goals.has_new_options)
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Scope: All, Listed);
    image!(Listed: goal, utility);
    image!(GoalSelector: listed, scope, current, utility, commitment, is_under_way, has_new_options);
}
