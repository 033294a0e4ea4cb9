//! Why an action cannot run.

use super::part::Binding;
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use bitplan_tables::model::{Condition, Effect, Number, ObjectId, Verb};
use bitplan_tables::replay::{Hooks, Refusal, Replay, World};

const MOST_REASONS: usize = 32;
/// The interpreter tries every list of objects. It is given no formula that takes more steps than this.
const MOST_STEPS: u64 = 1_000_000;

/// The action must not be applicable.
pub(super) fn reasons(
    replay: &Replay<'_>,
    world: &World,
    verb: &Verb,
    arguments: &[ObjectId],
    hooks: &mut dyn Hooks,
) -> Vec<String> {
    let steps = Steps { replay, binding: Binding::new(&verb.variables, arguments) };
    let conjuncts = match &verb.pre {
        Condition::And(parts) => parts.clone(),
        other => vec![other.clone()],
    };
    let (small, large): (Vec<_>, Vec<_>) =
        conjuncts.into_iter().partition(|part| steps.of_condition(part) <= MOST_STEPS);
    let fire = large.is_empty() && steps.of_effects(&verb.effects) <= MOST_STEPS;
    let effects = if fire { verb.effects.clone() } else { Vec::new() };
    let verb = &Verb { pre: Condition::And(small), effects, ..verb.clone() };
    match replay.apply(world, verb, arguments, hooks) {
        Err(Refusal::Precondition) => {
            let parts = replay.false_preconditions(world, verb, arguments, hooks, MOST_REASONS);
            parts.iter().map(ToString::to_string).collect()
        }
        Err(refusal) => vec![replay.describe(&refusal, verb)],
        Ok(_) if fire => vec!["the game does not allow it".into()],
        Ok(_) => {
            let show = |part| replay.show_condition(part, true, &verb.variables, &steps.binding.objects);
            let suspects: String = large.iter().map(|part| format!("`{}` or in ", show(part))).collect();
            vec![format!("the cause is in {suspects}its effects; there are too many objects to go through")]
        }
    }
}

/// Counts the steps that interpreting a formula can take.
struct Steps<'a> {
    replay: &'a Replay<'a>,
    binding: Binding<'a>,
}

impl Steps<'_> {
    fn of_condition(&self, condition: &Condition) -> u64 {
        match condition {
            Condition::Not(inner) => self.of_condition(inner),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().map(|part| self.of_condition(part)).fold(1, u64::saturating_add)
            }
            Condition::Exists(variables, body) | Condition::Forall(variables, body) => {
                self.binding.ways(self.replay, variables).saturating_mul(self.of_condition(body))
            }
            Condition::Compare(_, a, b, _) => self.of_number(a).saturating_add(self.of_number(b)),
            Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => 1,
        }
    }

    fn of_number(&self, number: &Number) -> u64 {
        match number {
            Number::Binary(_, a, b) => self.of_number(a).saturating_add(self.of_number(b)),
            Number::If(condition, a, b) => {
                self.of_condition(condition).saturating_add(self.of_number(a).max(self.of_number(b)))
            }
            Number::Sum(variables, body) => {
                self.binding.ways(self.replay, variables).saturating_mul(self.of_number(body))
            }
            Number::Integer(_) | Number::Real(_) | Number::Fact(_) | Number::Hook(_) | Number::Of(_) => 1,
        }
    }

    fn of_effects(&self, effects: &[Effect]) -> u64 {
        let steps = effects.iter().map(|effect| match effect {
            Effect::If(condition, body) => self.of_condition(condition).saturating_add(self.of_effects(body)),
            Effect::For(variables, body) => {
                self.binding.ways(self.replay, variables).saturating_mul(self.of_effects(body))
            }
            Effect::Update(_, _, number) => self.of_number(number),
            Effect::Set(..) | Effect::Assign(..) => 1,
        });
        steps.fold(1, u64::saturating_add)
    }
}
