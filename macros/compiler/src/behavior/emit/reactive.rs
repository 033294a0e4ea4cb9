//! `reactive_selector` and `priority`: selectors that go back to an earlier child as soon as it is ready.
//!
//! A child that fails while it is ready rests, so that it cannot interrupt the others on every tick. Its cell is then not zero.

use super::composites::halt_one;
use super::node::{Code, Emitter, Parts};
use super::ready::Gate;
use crate::behavior::tree::{Kind, Needs, Node};
use proc_macro2::TokenStream;
use quote::quote;
use std::ptr;
use syn::Expr;

/// How long a failed child rests.
#[derive(Clone, Copy)]
pub enum Rest<'a> {
    /// For this time, or else for a second.
    Timed(Option<&'a Expr>),
    /// Until it has been unready, or the selector has ended.
    UntilUnready,
}

/// The code of one child.
struct Child {
    code: Code,
    /// Looks at it before any child is ticked, and sets `__first` if it is to interrupt.
    watch: TokenStream,
    /// Ticks it unless it rests.
    tick: TokenStream,
}

impl<'a> Emitter<'a> {
    pub fn reactive(&mut self, node: &'a Node, rest: Rest<'_>) -> Parts {
        let cursor = self.cell(node.children.len() as u64);
        let first_rest = self.size;
        let most = if let Rest::Timed(_) = rest { u64::MAX } else { 1 };
        let rests: Vec<TokenStream> = node.children.iter().map(|_| self.cell(most)).collect();
        let (memory, forget) = match rest {
            Rest::Timed(_) => {
                self.cooldowns.extend(rests.clone());
                (quote!(Reactive { cursor: #cursor, rests: #first_rest }), quote!())
            }
            Rest::UntilUnready => {
                let end = self.size;
                (
                    quote!(Priority { cursor: #cursor, rests: #first_rest }),
                    quote!(__state[#first_rest..#end].fill(0);),
                )
            }
        };
        self.gates.insert(ptr::from_ref(node), Gate::Rests(rests.clone()));

        let mut children = Vec::new();
        let mut watches = TokenStream::new();
        let mut ticks = Vec::new();
        for (index, cell) in rests.iter().enumerate() {
            let Child { code, watch, tick } = self.child(node, index, cell, rest);
            children.push(code);
            watches.extend(watch);
            ticks.push(tick);
        }
        let steps = self.steps(Needs::Any, &cursor, ticks);
        let unless_locked = unless_locked(&children);
        let halt = halt_one(&quote!(#cursor.get(__state)), 1, &children);
        let status = &self.status;
        let at_the_end = (!forget.is_empty()).then(|| quote!(if __status != #status::Running { #forget }));
        let tick = quote! {
            let mut __running = #cursor.get(__state);
            #[allow(unused_mut)]
            let mut __first = __running;
            #watches
            #unless_locked
            let __preempted = __first != __running;
            if __preempted {
                #halt
                __running = 0;
            }
            let __status = #steps;
            #at_the_end
            __status
        };
        Parts { tick, halt: quote!(#halt #cursor.set(__state, 0); #forget), memory }
    }

    fn child(&mut self, parent: &'a Node, index: usize, cell: &TokenStream, rest: Rest<'_>) -> Child {
        let node = &parent.children[index];
        let number = index as u64 + 1;
        let is_last = index + 1 == parent.children.len();
        // The failure of the last child ends a `priority`, and with it every rest.
        if is_last && matches!(rest, Rest::UntilUnready) {
            let code = self.node(node);
            return Child { watch: quote!(), tick: code.tick(quote!(__running == #number)), code };
        }
        let (code, ask) = self.asked_on_its_turn(node, number, rest);
        let (status, ready) = (&self.status, self.ready(node));
        let watch = match rest {
            _ if is_last => quote!(),
            Rest::Timed(_) => {
                quote!(if #number < __first && #cell.get(__state) == 0 && #ready { __first = #number; })
            }
            Rest::UntilUnready => quote! {
                if #number < __first || #cell.get(__state) != 0 {
                    if !#ready {
                        #cell.set(__state, 0);
                    } else if #cell.get(__state) == 0 {
                        __first = #number;
                    }
                }
            },
        };
        let tick = code.tick(quote!(__running == #number));
        let length = match rest {
            Rest::Timed(time) => time.map_or(quote!(1_000_000_000), |time| self.call("duration", time)),
            Rest::UntilUnready => quote!(1),
        };
        let tick = quote! {
            if #cell.get(__state) != 0 { #status::Failure } else {
                #ask
                let __status = #tick;
                if __was_ready && __status == #status::Failure {
                    #cell.set(__state, #length);
                }
                __status
            }
        };
        Child { code, watch, tick }
    }

    /// Compiles a child, and gives the statements that set `__was_ready` before its tick.
    ///
    /// A guard's condition serves both that and the tick, so it is evaluated once.
    fn asked_on_its_turn(&mut self, node: &'a Node, number: u64, rest: Rest<'_>) -> (Code, TokenStream) {
        let Kind::Guard(guard) = &node.kind else {
            let code = self.node(node);
            let ready = self.ready(node);
            return (code, quote!(let __was_ready = #ready;));
        };
        let code = self.described(node, |emitter| emitter.guard(&quote!(__holds), &node.children[0]));
        let holds = self.guard_holds(guard, &quote!(__running == #number));
        // `priority` enters the guard that made it halt a child, whatever a second look would say.
        let has_held =
            matches!(rest, Rest::UntilUnready).then(|| quote!(__preempted && __first == #number ||));
        let would_start = guard.until.as_ref().map(|_| {
            let condition = self.call("condition", &guard.condition);
            quote!(&& (__running != #number || #condition))
        });
        let below = self.ready(&node.children[0]);
        (code, quote!(let __holds = #has_held #holds; let __was_ready = __holds #would_start && #below;))
    }
}

/// Calls off an interruption while a part of the running child is uninterruptible.
fn unless_locked(children: &[Code]) -> Option<TokenStream> {
    let locks: TokenStream = children.iter().map(|child| child.or_is_locked.clone()).collect();
    (!locks.is_empty()).then(|| quote!(if __first != __running && (false #locks) { __first = __running; }))
}
