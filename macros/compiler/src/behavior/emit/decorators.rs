//! Nodes with one child.

use super::node::{Code, Emitter, Parts};
use super::ready::Gate;
use crate::behavior::tree::{Count, Guard, Node};
use proc_macro2::TokenStream;
use quote::quote;
use std::ptr;
use syn::Expr;

impl<'a> Emitter<'a> {
    /// Renames the child's results.
    pub fn map(&mut self, child: &'a Node, on_success: TokenStream, on_failure: TokenStream) -> Parts {
        let child = self.node(child);
        let (status, tick) = (&self.status, child.tick(quote!(__resumed)));
        let tick = quote! {
            let __status = #tick;
            match __status {
                #status::Success => #status::#on_success,
                #status::Failure => #status::#on_failure,
                #status::Running => #status::Running,
            }
        };
        Parts { tick, halt: child.halt, memory: quote!(Stateless) }
    }

    /// A test of whether a guard lets its child start, or go on if it is `resumed`.
    pub fn guard_holds(&self, guard: &Guard, resumed: &TokenStream) -> TokenStream {
        let condition = self.call("condition", &guard.condition);
        let Some(until) = &guard.until else { return condition };
        let until = self.call("condition", until);
        quote!(((#resumed || #condition) && !#until))
    }

    pub fn guard(&mut self, holds: &TokenStream, child: &'a Node) -> Parts {
        let child = self.node(child);
        let or_is_locked = &child.or_is_locked;
        Parts { memory: quote!(Guard), ..self.only_while(&quote!(#holds #or_is_locked), child) }
    }

    pub fn uninterruptible(&mut self, child: &'a Node) -> Parts {
        let flag = self.reserve(1);
        self.locks.push(quote!(__state[#flag] != 0));
        let (tick, halt) = self.flagged(flag, child);
        Parts { tick: quote!(#tick __status), halt, memory: quote!(Running(#flag)) }
    }

    pub fn every(&mut self, period: &Expr, child: &'a Node) -> Parts {
        let timer = self.cell(u64::MAX);
        let (child_running, tick, halt) = self.looped(child);
        let (status, period, elapsed) = (&self.status, self.call("duration", period), self.elapsed());
        let tick = quote! {
            let __lateness = if __resumed { #timer.lateness(__state, #elapsed) } else { ::core::option::Option::Some(0) };
            if let ::core::option::Option::Some(__lateness) = __lateness {
                #timer.set_next_beat(__state, __lateness, #period);
            }
            if __lateness.is_some() || __state[#child_running] != 0 { #tick }
            #status::Running
        };
        Parts {
            tick,
            halt: quote!(#halt #timer.set(__state, 0);),
            memory: quote!(Beat { child_running: #child_running, left: #timer }),
        }
    }

    /// Halts the child and fails once the condition is false.
    fn only_while(&self, condition: &TokenStream, child: Code) -> Parts {
        let (status, tick, halt) = (&self.status, child.tick(quote!(__resumed)), child.halt);
        let tick = quote! {
            if #condition #tick else {
                if __resumed { #halt }
                #status::Failure
            }
        };
        Parts { tick, halt, memory: quote!(Stateless) }
    }

    /// `repeat` and `retry`: a round is counted when the child ends with `counted`.
    pub fn counted_loop(&mut self, count: &Count, counted: TokenStream, child: &'a Node) -> Parts {
        let (most, rounds) = (count.most(), self.count(count));
        let left = self.cell(most);
        let (child_running, tick, halt) = self.looped(child);
        let status = &self.status;
        let may_be_zero = matches!(count, Count::Computed(_));
        let tick = quote! {
            if !__resumed {
                #left.set(__state, #rounds);
            }
            if #may_be_zero && #left.get(__state) == 0 {
                #status::#counted
            } else {
                #tick
                match __status {
                    #status::Running => __status,
                    #status::#counted => if #left.count_down(__state, 1) == 0 { __status } else { #status::Running },
                    _ => { #left.set(__state, 0); __status }
                }
            }
        };
        Parts {
            tick,
            halt: quote!(#halt #left.set(__state, 0);),
            memory: quote!(Loop { child_running: #child_running, left: #left, most: #most }),
        }
    }

    /// `until_fail` and `forever`.
    pub fn endless_loop(&mut self, on_failure: TokenStream, child: &'a Node) -> Parts {
        let (child_running, tick, halt) = self.looped(child);
        let (status, left) = (&self.status, self.cell_at(0, 0));
        Parts {
            tick: quote!(#tick if __status == #status::Failure { #status::#on_failure } else { #status::Running }),
            halt,
            memory: quote!(Loop { child_running: #child_running, left: #left, most: 0 }),
        }
    }

    /// A loop's child, which is idle between rounds: its flag, and the code that ticks and halts it.
    fn looped(&mut self, child: &'a Node) -> (usize, TokenStream, TokenStream) {
        let flag = self.reserve(1);
        let (tick, halt) = self.flagged(flag, child);
        (flag, tick, halt)
    }

    /// Statements that tick a node into `__status`, and that halt it if it runs. The flag tracks whether it does.
    pub fn flagged(&mut self, flag: usize, node: &'a Node) -> (TokenStream, TokenStream) {
        let node = self.node(node);
        let (status, tick, halt) = (&self.status, node.tick(quote!(__state[#flag] != 0)), node.halt);
        let tick = quote! {
            let __status = #tick;
            __state[#flag] = (__status == #status::Running) as ::core::primitive::u8;
        };
        (tick, quote!(if __state[#flag] != 0 { __state[#flag] = 0; #halt }))
    }

    pub fn limit(&mut self, node: &'a Node, count: &Count) -> Parts {
        let (most, allowed) = (count.most(), self.count(count));
        let entries = self.cell(most);
        self.gates.insert(ptr::from_ref(node), Gate::Open(quote!(#entries.get(__state) < #allowed)));
        let child = self.node(&node.children[0]);
        let (status, tick) = (&self.status, child.tick(quote!(__resumed)));
        let tick = quote! {
            let __entries = #entries.get(__state);
            if __resumed || __entries < #allowed {
                if !__resumed {
                    #entries.set(__state, __entries + 1);
                }
                #tick
            } else {
                #status::Failure
            }
        };
        Parts { tick, halt: child.halt, memory: quote!(Limit { entries: #entries, most: #most }) }
    }

    /// A timer that is set on entry and runs down on later ticks: its cell, and a test of whether it has expired.
    pub fn timer(&mut self, duration: &Expr) -> (TokenStream, TokenStream) {
        let timer = self.cell(u64::MAX);
        let (duration, elapsed) = (self.call("duration", duration), self.elapsed());
        let expired = quote!({
            let __left = if __resumed { #timer.get(__state).saturating_sub(#elapsed) } else { #duration };
            #timer.set(__state, __left);
            __left == 0
        });
        (timer, expired)
    }

    pub fn timeout(&mut self, duration: &Expr, child: &'a Node) -> Parts {
        let (timer, expired) = self.timer(duration);
        let child = self.node(child);
        let Parts { tick, halt, .. } = self.only_while(&quote!(!#expired), child);
        let status = &self.status;
        let tick = quote! {
            let __status = #tick;
            if __status != #status::Running {
                #timer.set(__state, 0);
            }
            __status
        };
        Parts { tick, halt: quote!(#halt #timer.set(__state, 0);), memory: quote!(Timer(#timer)) }
    }

    pub fn cooldown(&mut self, node: &'a Node, duration: &Expr) -> Parts {
        let timer = self.cell(u64::MAX);
        self.cooldowns.push(timer.clone());
        self.gates.insert(ptr::from_ref(node), Gate::Open(quote!(#timer.get(__state) == 0)));
        let child = self.node(&node.children[0]);
        let (status, tick, halt) = (&self.status, child.tick(quote!(__resumed)), child.halt);
        let duration = self.call("duration", duration);
        let begin = quote!(#timer.set(__state, #duration););
        let tick = quote! {
            if #timer.get(__state) == 0 {
                let __status = #tick;
                if __status != #status::Running { #begin }
                __status
            } else {
                #status::Failure
            }
        };
        Parts { tick, halt: quote!(#halt #begin), memory: quote!(Cooldown(#timer)) }
    }
}
