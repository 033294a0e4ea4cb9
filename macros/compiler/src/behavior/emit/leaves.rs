//! Nodes without children.

use super::node::{Emitter, Parts, at};
use crate::behavior::error;
use crate::behavior::fingerprint::node_id;
use crate::behavior::tree::{Achieve, Action};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Pat};

impl<'a> Emitter<'a> {
    pub fn check(&self, condition: &Expr) -> Parts {
        let (status, condition) = (&self.status, self.call("condition", condition));
        Parts {
            tick: quote!(if #condition { #status::Success } else { #status::Failure }),
            halt: quote!(),
            memory: quote!(Instant),
        }
    }

    pub fn act(&self, action: &Action) -> Parts {
        let start = action.start.iter().map(|start| self.call("effect", start));
        let halt = action.halt.iter().map(|halt| self.call("effect", halt));
        let tick = self.convert(quote!(Outcome), quote!(to_status), &action.tick);
        Parts {
            tick: quote!(#(if !__resumed { #start; })* #tick),
            halt: quote!(#(#halt;)*),
            memory: quote!(Stateless),
        }
    }

    pub fn achieve(&self, Achieve { goal, context, wait }: &Achieve) -> Parts {
        let (status, support) = (&self.status, &self.support);
        let actor = match (context, &self.tree.context.pattern) {
            (Some(context), _) => context.to_token_stream(),
            (None, Pat::Ident(pattern)) => pattern.ident.to_token_stream(),
            _ => {
                let cause = "`achieve` needs a context with a name";
                let error = error(goal, cause, "write `achieve(goal, context)`").into_compile_error();
                return Parts {
                    tick: quote!(#error #status::Failure),
                    halt: quote!(),
                    memory: quote!(Instant),
                };
            }
        };
        // Each call borrows the context anew, so that the goal may borrow from it too.
        let call = |method| {
            quote_spanned!(at(goal)=> #support::value(|| {
                #[allow(unused_imports)]
                use #support::{Character as _, MaybeCharacter as _};
                let __result = (#actor).__if_present().map(|__character| {
                    #[allow(unused_imports)]
                    use #support::Achieve as _;
                    __character.#method
                });
                __result
            }))
        };
        let node = node_id(&self.tree.name.to_string(), self.descriptions.len());
        let last = call(quote_spanned!(at(goal)=> __goal()));
        let tick = call(quote_spanned!(at(goal)=> __tick_achieve(__command)));
        let halt = call(quote_spanned!(at(goal)=> __halt_achieve(#node)));
        let goal = quote_spanned!(at(goal)=> #support::owned_goal(__last, #support::value(|| #goal)));
        let wait = wait.as_ref().map_or(quote!(0), |wait| self.call("duration", wait));
        let tick = quote! {
            if let ::core::option::Option::Some(__last) = #last {
                let __command = #support::Command {
                    node: #node,
                    goal: #goal,
                    is_resumed: __resumed,
                    wait: ::core::time::Duration::from_nanos(#wait),
                    frame_time: __frame_time,
                };
                #tick.unwrap_or(#status::Failure)
            } else {
                #status::Failure
            }
        };
        Parts { tick, halt: quote!(#halt;), memory: quote!(Stateless) }
    }

    pub fn wait(&mut self, duration: &Expr) -> Parts {
        let (timer, expired) = self.timer(duration);
        let status = &self.status;
        Parts {
            tick: quote!(if #expired { #status::Success } else { #status::Running }),
            halt: quote!(#timer.set(__state, 0);),
            memory: quote!(Timer(#timer)),
        }
    }
}
