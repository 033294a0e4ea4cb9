//! Nodes with any number of children.

use super::node::{Code, Emitter, Parts, width};
use crate::behavior::tree::{Kind, Needs, Node};
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Emitter<'a> {
    pub fn in_order(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let cursor = self.slot(children.len() as u64);
        let children: Vec<Code> = children.iter().map(|child| self.node(child)).collect();
        let steps = self.steps(needs, &cursor, &children);
        let halt = halt_one(&quote!(#cursor.get(__state)), 1, &children);
        Parts {
            tick: quote!(let __running = #cursor.get(__state); let __first = __running; #steps),
            halt: quote!(#halt #cursor.set(__state, 0);),
            memory: quote!(Cursor(#cursor)),
        }
    }

    /// Ticks the children from `__first` on, of which `__running` is resumed. Both count from one.
    fn steps(&mut self, needs: Needs, cursor: &TokenStream, children: &[Code]) -> TokenStream {
        let (done, status, goes_on) = (self.block_label(), &self.status, self.goes_on(needs));
        let steps = (1u64..).zip(children).map(|(number, child)| {
            let tick = child.tick(quote!(__running == #number));
            quote! {
                if __first <= #number {
                    let __status = #tick;
                    if __status != #goes_on {
                        #cursor.set(__state, if __status == #status::Running { #number } else { 0 });
                        break #done __status;
                    }
                }
            }
        });
        quote!(#done: { #(#steps)* #cursor.set(__state, 0); #goes_on })
    }

    pub fn priority(&mut self, children: &'a [Node]) -> Parts {
        let cursor = self.slot(children.len() as u64);
        let seen_true = self.reserve(children.len());
        let end = self.size;
        let (watches, children): (Vec<TokenStream>, Vec<Code>) = (1u64..)
            .zip(seen_true..)
            .zip(children)
            .map(|((number, seen_true), child)| self.watched(number, seen_true, child))
            .unzip();
        let (steps, status) = (self.steps(Needs::Any, &cursor, &children), &self.status);
        let halt = halt_one(&quote!(#cursor.get(__state)), 1, &children);
        let forget = quote!(__state[#seen_true..#end].fill(0););
        let tick = quote! {
            let mut __running = #cursor.get(__state);
            let mut __first = __running;
            #(#watches)*
            let __preempted = __first != __running;
            if __preempted {
                #halt
                // It was halted and did not fail, so it need not wait for its guard to be false.
                __state[#seen_true + __running as ::core::primitive::usize - 1] = 0;
                __running = 0;
            }
            let __status = #steps;
            if __status != #status::Running { #forget }
            __status
        };
        Parts {
            tick,
            halt: quote!(#halt #cursor.set(__state, 0); #forget),
            memory: quote!(Priority { cursor: #cursor, seen_true: #seen_true }),
        }
    }

    /// A child of `priority`, and the code that watches its guard while another child runs.
    fn watched(&mut self, number: u64, seen_true: usize, child: &'a Node) -> (TokenStream, Code) {
        let Kind::Guard(condition) = &child.kind else { return (quote!(), self.node(child)) };
        let condition = self.call("condition", condition);
        let watch = quote! {
            if #number < __first || (__running != #number && __state[#seen_true] != 0) {
                if !#condition {
                    __state[#seen_true] = 0;
                } else if __state[#seen_true] == 0 {
                    __first = #number;
                }
            }
        };
        let admits = quote!({
            let __holds = (__preempted && __first == #number) || #condition;
            let __has_failed = !__resumed && __state[#seen_true] != 0;
            __state[#seen_true] = __holds as ::core::primitive::u8;
            __holds && !__has_failed
        });
        (watch, self.described(child, |emitter| emitter.guard(&admits, &child.children[0])))
    }

    pub fn random(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let offset = self.generator.unwrap_or_else(|| self.reserve(8));
        self.generator = Some(offset);
        let generator = self.slot_at(offset, 8);
        self.reordered(needs, &quote!(shuffle(__state, #generator)), children)
    }

    pub fn utility(&mut self, children: &'a [Node]) -> Parts {
        let scores = children.iter().map(|child| match &child.kind {
            Kind::Score(score) => self.call("score", score),
            _ => quote!(0.0),
        });
        let rank = quote!(rank(__state, [#(#scores),*]));
        self.reordered(Needs::Any, &rank, children)
    }

    /// Tries the children in the order that `arrange`, a method call on the runtime's `Order`, sets on entry.
    fn reordered(&mut self, needs: Needs, arrange: &TokenStream, children: &'a [Node]) -> Parts {
        let length = children.len();
        let position = self.slot(length as u64);
        self.reserve(length * width(length as u64));
        let children: Vec<Code> = children.iter().map(|child| self.node(child)).collect();
        let (status, support, goes_on) = (&self.status, &self.support, self.goes_on(needs));
        let order = quote!((#support::Order { position: #position, length: #length }));
        let (indices, ticks) = (0..length as u64, children.iter().map(|child| child.tick(quote!(__resumes))));
        let tick = quote! {
            if !__resumed {
                #order.#arrange;
            }
            let mut __resumes = __resumed;
            loop {
                let __status = match #order.current(__state) { #(#indices => #ticks)* _ => #goes_on };
                if __status == #status::Running {
                    break __status;
                }
                if __status != #goes_on || !#order.advance(__state) {
                    #order.clear(__state);
                    break __status;
                }
                __resumes = false;
            }
        };
        let halt = halt_one(&quote!(#order.current(__state)), 0, &children);
        Parts { tick, halt: quote!(#halt #order.clear(__state);), memory: quote!(Order(#order)) }
    }

    pub fn parallel(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let first_flag = self.reserve(children.len());
        let flags = first_flag..self.size;
        let (ticks, halts): (Vec<_>, Vec<_>) =
            flags.clone().zip(children).map(|(flag, child)| self.flagged(flag, child)).unzip();
        let (done, status, goes_on) = (self.block_label(), &self.status, self.goes_on(needs));
        let halt = quote!(#(#halts)*);
        let tick = quote! {
            let __status = #done: {
                let mut __so_far = #goes_on;
                #(if !__resumed || __state[#flags] != 0 {
                    #ticks
                    match __status {
                        #goes_on => {}
                        #status::Running => __so_far = __status,
                        _ => break #done __status,
                    }
                })*
                __so_far
            };
            if __status != #status::Running && __status != #goes_on { #halt }
            __status
        };
        Parts { tick, halt, memory: quote!(Parallel(#first_flag)) }
    }

    /// The result of a child that does not decide the composite's.
    fn goes_on(&self, needs: Needs) -> TokenStream {
        let status = &self.status;
        match needs {
            Needs::All => quote!(#status::Success),
            Needs::Any => quote!(#status::Failure),
        }
    }
}

/// Halts the child that `running` names, where the first child is `first`.
fn halt_one(running: &TokenStream, first: u64, children: &[Code]) -> TokenStream {
    let (numbers, halts) = (first.., children.iter().map(|child| &child.halt));
    quote!(match #running { #(#numbers => { #halts })* _ => {} })
}
