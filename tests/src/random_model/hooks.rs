//! Hooks with arbitrary but repeatable answers.

use bitplan_compiler::model::{HookId, ObjectId};
use bitplan_tables::replay::Hooks;
use fastrand::Rng;

/// Answers that depend only on this seed, the hook and its arguments. Some are extreme.
#[derive(Clone, Copy, Debug)]
pub struct RandomHooks(pub u64);

impl RandomHooks {
    fn pick<T: Copy>(self, hook: HookId, arguments: &[ObjectId], answers: &[T]) -> T {
        let parts = arguments.iter().map(|object| object.0).chain([hook.0]);
        let seed = parts.fold(self.0, |seed, part| Rng::with_seed(seed ^ u64::from(part)).u64(..));
        answers[Rng::with_seed(seed).u32(..answers.len() as u32) as usize]
    }
}

impl Hooks for RandomHooks {
    fn condition(&mut self, hook: HookId, arguments: &[ObjectId]) -> bool {
        self.pick(hook, arguments, &[true, true, false])
    }

    fn cost(&mut self, hook: HookId, arguments: &[ObjectId]) -> u32 {
        self.pick(hook, arguments, &[0, 0, 1, 1, 2, 2, 3, 5, 9, 40, 100_000, u32::MAX])
    }

    fn utility(&mut self, hook: HookId, arguments: &[ObjectId]) -> f32 {
        self.pick(
            hook,
            arguments,
            &[0.0, 0.0, 1.0, 2.5, -3.0, 8.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN],
        )
    }
}
