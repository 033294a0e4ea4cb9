//! `#[at_least(..)]` on a hook.
//!
//! Each call of such a hook becomes the greater of its answer and its bound's. So a bound holds by definition, and a search
//! that trusts it comes to the same costs as one that asks every question.

use super::Resolver;
use super::names::Callable;
use crate::model::{Arithmetic, Call, Hook, HookId, Name, Number, Returns};
use crate::syntax::{Reference, tree};

impl Resolver<'_> {
    pub(super) fn bounds(&mut self, hooks: &[tree::Hook]) {
        for hook in hooks {
            if let (Some(name), Some(Callable::Hook(id))) =
                (&hook.bound, self.names.callables.get(&hook.name.text))
                && !self.names.ambiguous.contains(&hook.name.text)
                && let Some(bound) = self.bound(id, name, hooks)
            {
                self.domain.hooks[bound.index()].is_bound = true;
                self.bounds.push([id, bound]);
            }
        }
    }

    /// The hook that `name` stands for, if it can be a bound on `id`.
    fn bound(&mut self, id: HookId, name: &Name, hooks: &[tree::Hook]) -> Option<HookId> {
        let hook = self.domain.hooks[id.index()].clone();
        if !matches!(hook.returns, Returns::Cost(_)) {
            let message = format!("`{}` returns no `Cost`, so it cannot have a lower bound", hook.name);
            return self.fail(name.span, message, "declare it `-> Cost`, or remove `#[at_least(..)]`");
        }
        let declaration = self.declaration_like(&hook, name);
        let bound = match self.names.callables.get(&name.text) {
            _ if self.names.ambiguous.contains(&name.text) || self.names.excused.contains(&name.text) => {
                return None;
            }
            Some(Callable::Hook(bound)) => bound,
            Some(Callable::Fact(_)) => {
                let help = "name a second hook with the same parameters, and answer it with a quick guess that is never too high";
                return self.fail(
                    name.span,
                    format!("`{name}` is a fact, and a lower bound is a hook"),
                    help,
                );
            }
            None => {
                let known = hooks.iter().map(|other| other.name.text.as_str());
                let help = self.suggestion(name, known).unwrap_or_else(|| format!("declare `{declaration}`"));
                return self.fail(name.span, format!("unknown hook `{name}`"), help);
            }
        };
        self.refer(name, Reference::Hook(bound));
        if hooks.iter().any(|other| other.name.text == name.text && other.bound.is_some()) {
            let message = format!("`{name}` has a lower bound itself, so it cannot be one");
            return self.fail(
                name.span,
                message,
                "name a hook without `#[at_least(..)]` that is quick to answer",
            );
        }
        let other = &self.domain.hooks[bound.index()];
        let types = |hook: &Hook| hook.parameters.iter().map(|parameter| parameter.ty).collect::<Vec<_>>();
        if !matches!(other.returns, Returns::Cost(_)) || types(other) != types(&hook) {
            let message = format!("`{name}` must have the parameters and the result of `{}`", hook.name);
            return self.fail(name.span, message, format!("declare it as `{declaration}`"));
        }
        Some(bound)
    }

    fn declaration_like(&self, hook: &Hook, name: &Name) -> String {
        let parameters =
            hook.parameters.iter().map(|own| format!("{}: {}", own.name, self.type_name(own.ty)));
        format!("hook {name}({}) -> Cost;", parameters.collect::<Vec<_>>().join(", "))
    }

    /// What a call of a hook comes to.
    pub(super) fn bounded(&self, call: Call) -> Number {
        let Some(&[_, bound]) = self.bounds.iter().find(|[hook, _]| *hook == call.hook) else {
            return Number::Hook(call);
        };
        let bound = Number::Hook(Call { hook: bound, ..call.clone() });
        Number::binary(Arithmetic::Max, Number::Hook(call), bound)
    }
}
