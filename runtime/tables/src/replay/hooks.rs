//! How a replay asks the game its questions.

use crate::model::{Domain, HookId, ObjectId, Returns};

/// Answers a domain's hooks.
pub trait Hooks {
    /// A hook that returns `bool`.
    fn condition(&mut self, hook: HookId, arguments: &[ObjectId]) -> bool;
    /// A hook that returns `Cost`.
    fn cost(&mut self, hook: HookId, arguments: &[ObjectId]) -> u32;
    /// A hook that returns `Utility`.
    fn utility(&mut self, hook: HookId, arguments: &[ObjectId]) -> f32;
}

/// Answers with each hook's declared default, or else with `true`, 1 and 0.
#[derive(Clone, Copy, Debug)]
pub struct Defaults<'a>(pub &'a Domain);

impl Hooks for Defaults<'_> {
    fn condition(&mut self, hook: HookId, _: &[ObjectId]) -> bool {
        self.0.hooks[hook.index()].returns != Returns::Bool(Some(false))
    }

    fn cost(&mut self, hook: HookId, _: &[ObjectId]) -> u32 {
        if let Returns::Cost(Some(cost)) = self.0.hooks[hook.index()].returns { cost } else { 1 }
    }

    fn utility(&mut self, hook: HookId, _: &[ObjectId]) -> f32 {
        if let Returns::Utility(Some(utility)) = self.0.hooks[hook.index()].returns { utility } else { 0.0 }
    }
}
