//! The node that runs another tree.

use super::node::{Emitter, Parts, at};
use super::ready::Gate;
use crate::behavior::tree::Node;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::ptr;
use syn::{Block, Expr, Ident, Path, Stmt};

impl<'a> Emitter<'a> {
    pub fn subtree(&mut self, node: &Node, tree: &'a Path, context: &Expr) -> Parts {
        let index = self.subtrees.len();
        self.subtrees.push(tree);
        let (status, support) = (&self.status, &self.support);
        let offset = quote!(const { <Self as #support::Tree>::SHAPE.subtree_offset(#index) });
        let (state, observer) = (
            quote!(#support::part(__state, #offset)),
            quote!(&mut #support::Observer::subtree(__observer, #index)),
        );
        let abandon = quote!(#support::abandon(<Self as #support::Tree>::SHAPE, #index, __state, __observer));
        // The three stand in functions that return different types, so a `return` in the context does not compile.
        let call = |function: &str, observer: &TokenStream, if_gone: TokenStream| {
            let function = Ident::new(function, at(tree));
            if !may_be_option(context) {
                return quote_spanned!(at(tree)=> <#tree>::#function(#state, #observer, __frame_time, #context));
            }
            quote_spanned!(at(tree)=> ({
                #[allow(unused_imports)]
                use #support::context::{Coerced as _, Exact as _, Optional as _, TakesOption as _};
                let (__run, mut __given) = (<#tree>::#function, ::core::marker::PhantomData);
                if false {
                    #support::context::note_type(&mut __given, #context);
                }
                let __passing = (&&&&#support::context::Types::of(__given, &__run)).__passing();
                let __result = match __passing.pass(#support::context::wanted(&__run), #context) {
                    ::core::option::Option::Some(__context) => __run(#state, #observer, __frame_time, __context),
                    ::core::option::Option::None => { #if_gone }
                };
                __result
            }))
        };
        let ready = call("__ready", &quote!(&mut #support::Unobserved), quote!(false));
        let tick = call("__tick", &observer, quote!(#abandon; #status::Failure));
        let halt = call("__halt", &observer, abandon.clone());
        self.locks.push(quote_spanned!(at(tree)=> <#tree as #support::Tree>::is_locked(&__state[#offset..])));
        self.gates.insert(ptr::from_ref(node), Gate::Open(ready));
        Parts { tick, halt: quote!(#halt;), memory: quote!(Subtree(#index)) }
    }
}

/// False if its form shows that it is not. Such an expression is left to be typed by the subtree's parameter.
fn may_be_option(context: &Expr) -> bool {
    let last =
        |block: &Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if may_be_option(last));
    match context {
        Expr::Group(inner) => may_be_option(&inner.expr),
        Expr::Paren(inner) => may_be_option(&inner.expr),
        Expr::Block(block) => last(&block.block),
        Expr::If(choice) => {
            last(&choice.then_branch)
                && choice.else_branch.as_ref().is_some_and(|(_, other)| may_be_option(other))
        }
        Expr::Match(choice) => choice.arms.iter().all(|arm| may_be_option(&arm.body)),
        Expr::Array(_)
        | Expr::Cast(_)
        | Expr::Closure(_)
        | Expr::Lit(_)
        | Expr::Range(_)
        | Expr::Reference(_)
        | Expr::Repeat(_)
        | Expr::Struct(_)
        | Expr::Tuple(_) => false,
        _ => true,
    }
}
