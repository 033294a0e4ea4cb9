//! Nodes without children.

use super::node::{Emitter, Parts, at};
use crate::behavior::error;
use crate::behavior::tree::Action;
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

    pub fn achieve(&self, goal: &Expr, context: Option<&Expr>) -> Parts {
        let (status, support) = (&self.status, &self.support);
        let actor = match (context, self.context) {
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
        let call = |method| quote_spanned!(at(goal)=> #support::value(|| { use #support::Achieve as _; (#actor).#method }));
        let last = call(quote_spanned!(at(goal)=> __goal()));
        let tick = call(quote_spanned!(at(goal)=> __achieve(__goal, __frame_time)));
        let halt = call(quote_spanned!(at(goal)=> __stand_down()));
        let errand = quote_spanned!(at(goal)=> #support::errand(#last, #support::value(|| #goal)));
        Parts { tick: quote!(let __goal = #errand; #tick), halt: quote!(#halt;), memory: quote!(Stateless) }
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
