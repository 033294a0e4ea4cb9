//! Nodes without children.

use super::node::{Emitter, Parts, at};
use crate::behavior::tree::Action;
use quote::{quote, quote_spanned};
use syn::{Expr, Path};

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

    pub fn wait(&mut self, duration: &Expr) -> Parts {
        let (timer, expired) = self.timer(duration);
        let status = &self.status;
        Parts {
            tick: quote!(if #expired { #status::Success } else { #status::Running }),
            halt: quote!(#timer.set(__state, 0);),
            memory: quote!(Timer(#timer)),
        }
    }

    pub fn subtree(&mut self, tree: &'a Path, context: &Expr) -> Parts {
        let index = self.subtrees.len();
        self.subtrees.push(tree);
        let (status, support) = (&self.status, &self.support);
        let arguments = quote! {
            #support::part(__state, const { <Self as #support::Tree>::SHAPE.subtree_offset(#index) }),
            &mut #support::Observer::subtree(__observer, #index),
            __frame_time,
            #context,
        };
        // The two closures return different types, so a `return` in the context does not compile.
        Parts {
            tick: quote_spanned!(at(tree)=> #support::value::<#status>(|| <#tree>::__tick(#arguments))),
            halt: quote_spanned!(at(tree)=> #support::value::<()>(|| <#tree>::__halt(#arguments));),
            memory: quote!(Subtree(#index)),
        }
    }
}
